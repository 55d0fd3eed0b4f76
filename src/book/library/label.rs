//! The labels by which libraries say who wins.

use crate::book::claim::{Claim, Mark};
use crate::position::board::Colour;
use crate::search::Bound;

/// The values of Rapfi's evaluation lie within this.
const MOST_VALUE: i32 = 6000;

/// What the one-letter labels of a library mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Letters {
    /// `a` wins for the player who makes the move, and `c` loses.
    #[default]
    ForMover,
    /// The letter of a win for Black, and that of a win for White.
    ForWinner([char; 2]),
    /// They are only text.
    Plain,
}

/// What `label` claims of the move that makes `count` stones.
pub fn claim_of(label: &str, letters: Letters, mover: Colour, count: usize) -> Option<Claim> {
    let mut rest = label.trim().chars();
    let (first, rest) = (rest.next()?, rest.as_str());
    let number = rest.parse::<i32>().ok();
    let plies = number.and_then(|length| usize::try_from(length).ok()?.checked_sub(count));
    let [wins, loses] = match letters {
        Letters::ForMover => [Some('a'), Some('c')],
        Letters::ForWinner(letters) => [Some(letters[mover]), Some(letters[!mover])],
        Letters::Plain => [None; 2],
    };
    let valued = |value: i32| {
        let value = value.clamp(-MOST_VALUE, MOST_VALUE) as i16;
        Claim { value, bound: Bound::Exact, is_typed: true, ..Claim::default() }
    };
    match first {
        _ if number.is_none() && !["", "*"].contains(&rest) => None,
        'W' => Some(Claim::decided(Mark::WIN, plies.filter(|&plies| plies > 0))),
        'L' => Some(Claim::decided(Mark::LOSS, plies.filter(|&plies| plies > 0))),
        _ if Some(first) == wins => Some(Claim::decided(Mark::WIN, None)),
        _ if Some(first) == loses => Some(Claim::decided(Mark::LOSS, None)),
        'v' => Some(valued(number?.saturating_neg())),
        'm' => Some(valued(number?)),
        _ => None,
    }
}

/// The reverse of [`claim_of`], as far as a label can say it.
pub fn label_of(claim: &Claim, count: usize) -> Option<String> {
    let length = claim.plies().map_or(String::new(), |plies| (count + plies).to_string());
    match claim.mark {
        mark if mark.is(Mark::WIN) => Some(format!("W{length}")),
        mark if mark.is(Mark::LOSS) => Some(format!("L{length}")),
        mark if mark.is_set() => Some(char::from(mark.0).to_string()),
        _ => (claim.bound == Bound::Exact).then(|| format!("v{}", -i32::from(claim.value))),
    }
}
