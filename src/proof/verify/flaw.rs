//! Why a proof does not hold.

use crate::position::board::Point;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{defect}", place(line))]
pub struct Flaw {
    /// The moves that lead to it.
    pub(super) line: Vec<Option<Point>>,
    pub(super) defect: Defect,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Defect {
    #[error("the stone on {0} is off the board, or on another")]
    Stone(Point),
    #[error("the position already holds a five, through {0}")]
    Finished(Point),
    #[error("there is no step {0}")]
    NoStep(usize),
    #[error("the attacker's {0} is not a legal move")]
    Illegal(Point),
    #[error("the defence {0} makes five")]
    Five(Point),
    #[error("the defence {} is not met", name(*.0))]
    Unmet(Option<Point>),
    #[error("no earlier lemma has this position, or a mirror image of it")]
    NoLemma,
    #[error("a lemma stands where the attacker is to move")]
    WrongSide,
}

fn place(line: &[Option<Point>]) -> String {
    let names: Vec<String> = line.iter().copied().map(name).collect();
    if line.is_empty() { String::new() } else { format!("after {}: ", names.join(" ")) }
}

fn name(point: Option<Point>) -> String {
    point.map_or("pass".to_owned(), |point| point.to_string())
}
