//! Proof numbers and disproof numbers, and how those of a position follow from its moves.

use crate::position::board::Point;

const INFINITE: u32 = u32::MAX;

/// The estimated work to show that the side to move gets its way, and that it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub success: u32,
    pub failure: u32,
}

impl Numbers {
    pub const SUCCESS: Self = Self { success: 0, failure: INFINITE };
    pub const FAILURE: Self = Self { success: INFINITE, failure: 0 };
    pub const UNLIMITED: Self = Self { success: INFINITE, failure: INFINITE };

    pub fn is_settled(self) -> bool {
        self.success == 0 || self.failure == 0
    }
}

/// A move, with the numbers of the position after it as seen by the side that makes it.
#[derive(Clone, Copy)]
pub struct Child {
    pub point: Point,
    /// Added to the child's `success` for as long as it is open, so that the policy is not forgotten.
    pub toll: u16,
    pub numbers: Numbers,
}

pub fn flipped(numbers: Numbers) -> Numbers {
    Numbers { success: numbers.failure, failure: numbers.success }
}

/// A position's numbers, its most promising child, and the `success` of the next one.
pub fn combine(children: &[Child]) -> (Numbers, usize, u32) {
    // Sums stop well short of infinity, which only a settled position may reach.
    const MOST: u32 = INFINITE / 2;
    let (mut numbers, mut best, mut runner_up) = (Numbers::FAILURE, 0, INFINITE);
    for (index, child) in children.iter().enumerate() {
        if child.numbers.success == 0 {
            return (Numbers::SUCCESS, index, INFINITE);
        }
        if child.numbers.failure == 0 {
            continue;
        }
        let success = (child.numbers.success + u32::from(child.toll)).min(MOST);
        numbers.failure = (numbers.failure + child.numbers.failure).min(MOST);
        runner_up = runner_up.min(success.max(numbers.success));
        if success < numbers.success {
            (numbers.success, best) = (success, index);
        }
    }
    (numbers, best, runner_up)
}
