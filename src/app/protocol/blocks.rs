//! The moves that Yixin-Board's user has ruled out.

use ahash::AHashSet;

use super::command::{BlockChange, Coordinates, Refusal};
use super::host_board::HostBoard;
use crate::position::board::Colour;
use crate::search::Exclusions;

/// Of each kind. One "blockpath except" makes about 500 paths.
const MOST: usize = 20_000;

/// They are kept as the host wrote them, since it starts a new board before every position.
#[derive(Default)]
pub struct Blocks {
    points: AHashSet<Coordinates>,
    paths: AHashSet<Vec<Coordinates>>,
    bans: AHashSet<(Colour, Coordinates)>,
}

impl Blocks {
    pub fn change(&mut self, change: BlockChange) -> Result<(), Refusal> {
        match change {
            BlockChange::Points(points, is_added) => {
                return points
                    .into_iter()
                    .try_for_each(|point| set(&mut self.points, point, is_added));
            }
            BlockChange::Path(path, is_added) => return set(&mut self.paths, path, is_added),
            BlockChange::Ban(colour, point, is_added) => {
                return set(&mut self.bans, (colour, point), is_added);
            }
            BlockChange::NoPoints => self.points.clear(),
            BlockChange::NoPaths => self.paths.clear(),
        }
        Ok(())
    }

    /// What cannot be played on this board rules nothing out.
    pub fn exclusions(&self, board: &HostBoard) -> Exclusions {
        let point = |&coordinates| board.vacant(coordinates).ok();
        Exclusions {
            first_moves: self.points.iter().filter_map(point).collect(),
            banned: self
                .bans
                .iter()
                .filter_map(|&(colour, place)| Some((colour, board.point(place).ok()?)))
                .collect(),
            positions: self
                .paths
                .iter()
                .filter_map(|path| Some(board.with_moves(path).ok()?.hash()))
                .collect(),
        }
    }
}

fn set<T: Eq + std::hash::Hash>(
    items: &mut AHashSet<T>,
    item: T,
    is_added: bool,
) -> Result<(), Refusal> {
    match is_added {
        true if items.len() >= MOST => return Err(Refusal::Expected("no more than 20000 blocks")),
        true => items.insert(item),
        false => items.remove(&item),
    };
    Ok(())
}
