//! The work that benches/engine.rs times. It is here because it reaches inside the library.

use crate::eval::network::simd::InstructionSet;
use crate::eval::network::{Network, NetworkEvaluator};
use crate::eval::{Candidate, Evaluator, PatternEvaluator, Score};
use crate::position::board::Colour;
use crate::position::rules::{Renju, Rule};
use crate::position::threats::Position;
use crate::proof::find_vcf;

/// One pass over the renju positions of `kagetsu bench`. It returns a number that depends on all
/// its work, so that none is optimised away.
pub type Workload = Box<dyn FnMut() -> i32>;

/// Each workload's name, its number of operations, and its work.
pub fn all() -> Vec<(&'static str, u64, Workload)> {
    vec![
        after_each_move("make and undo", |_| |_| 1),
        each_position("foul detection", |position| {
            position.empty().into_iter().filter(|&point| position.is_foul(point)).count()
        }),
        each_position("move generation", |position| {
            position
                .replies()
                .map_or_else(|| position.neighbourhood(), |replies| replies.points)
                .into_iter()
                .count()
        }),
        after_each_move("make, VCF and undo", |_| {
            |position| find_vcf(position, 24).map_or(0, |win| win.plies as i32)
        }),
        evaluation("make, pattern value and undo", || PatternEvaluator, false),
        evaluation("make, network value and undo", network, false),
        evaluation("make, network policy and undo", network, true),
    ]
}

fn network() -> NetworkEvaluator {
    NetworkEvaluator::new(InstructionSet::fastest(), &Network::embedded(), Rule::Renju)
}

fn positions() -> Vec<Position<Renju>> {
    let games = super::bench::games().expect("the bench positions are legal");
    let renju = games.iter().filter(|game| game.rule() == Rule::Renju);
    renju.map(|game| Position::new(game.board(), Colour::Black)).collect()
}

fn each_position(
    name: &'static str,
    work: fn(&Position<Renju>) -> usize,
) -> (&'static str, u64, Workload) {
    let positions = positions();
    (
        name,
        positions.len() as u64,
        Box::new(move || positions.iter().map(work).sum::<usize>() as i32),
    )
}

/// `worker` makes the work for one position, which is then done after each move near a stone.
fn after_each_move<W: FnMut(&mut Position<Renju>) -> i32 + 'static>(
    name: &'static str,
    worker: impl Fn(&Position<Renju>) -> W,
) -> (&'static str, u64, Workload) {
    let mut pairs: Vec<_> =
        positions().into_iter().map(|position| (worker(&position), position)).collect();
    let moves = pairs.iter().flat_map(|(_, position)| position.neighbourhood()).count();
    let workload = move || {
        let mut total = 0;
        for (work, position) in &mut pairs {
            for point in position.neighbourhood() {
                position.make(point);
                total += work(position);
                position.undo();
            }
        }
        total
    };
    (name, moves as u64, Box::new(workload))
}

fn evaluation<E: Evaluator>(
    name: &'static str,
    evaluator: impl Fn() -> E,
    ranks: bool,
) -> (&'static str, u64, Workload) {
    after_each_move(name, |root| {
        let (mut evaluator, mut candidates) = (evaluator(), Vec::new());
        evaluator.reset(root);
        move |position: &mut Position<Renju>| {
            if !ranks {
                return evaluator.evaluate(position).value - Score::DRAW;
            }
            candidates.clear();
            candidates.extend(
                position.neighbourhood().into_iter().map(|point| Candidate { point, logit: 0 }),
            );
            evaluator.policy(position, &mut candidates);
            candidates.iter().map(|candidate| i32::from(candidate.logit)).sum()
        }
    })
}
