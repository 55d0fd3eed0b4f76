//! The full solver: any win, quiet moves included. docs/full-solver.md is the manual.

pub mod audit;
pub mod checking;
mod ledger;
mod progress;
mod search;
#[cfg(test)]
mod tests;
mod tools;
mod tree;
pub mod unfolding;
pub mod writing;

use std::time::Duration;

pub use progress::{Progress, Status};

use web_time::Instant;

use crate::book::{Book, BookError, Finding};
use crate::engine::Options;
use crate::eval::Score;
use crate::position::game::Game;
use crate::support::shard::Shard;
use crate::support::stop::Stop;
use ledger::Ledger;
use search::{Halt, Search, Standing, Task};
use tools::Toolbox;
use tree::{Attack, State, cost_of};

/// The search that tells who is likely to win.
const FIRST_NODES: u64 = 100_000;
/// About how many moves lie put aside at one time, for each thread.
const IDLE_MOVES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The memory for all threads together, and the evaluation.
    pub options: Options,
    pub time: Option<Duration>,
    pub stop: Stop,
    pub shard: Option<Shard>,
}

/// What a run came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// A win or a loss for the side to move. Its proof is in the book.
    Proven(Score),
    /// The time ran out, or the run was stopped.
    Stopped,
    /// The side that stood better has no move left that looks like a win.
    Level,
    /// The shard has done its part.
    PartDone,
}

/// Runs on all threads of the current rayon pool. The game must be in progress. All that is proven
/// goes into `book`, from which a later run goes on.
pub fn solve(
    book: &Book,
    game: &Game,
    settings: &Settings,
    progress: &Progress,
) -> Result<Conclusion, BookError> {
    let Settings { options, time, stop, shard } = settings;
    let (half, threads) = (options.hash_bytes / 2, rayon::current_num_threads());
    let search = Search {
        ledger: Ledger::new(book),
        tools: Toolbox::new(game.rule(), &Options { hash_bytes: half, ..options.clone() }),
        progress,
        stop: stop.clone(),
        deadline: time.and_then(|time| Instant::now().checked_add(time)),
        most_idle_bytes: half / IDLE_MOVES / threads,
    };
    let task = Task {
        // Lines then count from here, and a pass here cannot be the second in a row.
        game: &game.without_moves(),
        limit: cost_of(Score::DRAW + 50),
        shard: shard.filter(|shard| !shard.is_whole()),
        recall: None,
    };
    let unproven = match grow(&search, task) {
        Ok(true) => Conclusion::PartDone,
        Ok(false) => Conclusion::Level,
        Err(Halt::Stopped) => Conclusion::Stopped,
        Err(Halt::Failed(error)) => return Err(error),
    };
    search.ledger.save()?;
    let Some(finding) = search.ledger.get(game)? else { return Ok(unproven) };
    if finding.score().is_some() && !book.is_read_only() {
        book.edit(|editor| editor.conclude(game, &finding))?;
    }
    Ok(finding.score().map_or(unproven, Conclusion::Proven))
}

/// Tells whether the rest is left to other shards.
fn grow(search: &Search, task: Task) -> Result<bool, Halt> {
    let is_attacker = match search.ledger.get(task.game)? {
        Some(finding) => !matches!(finding, Finding::Loss(_)),
        None => search.think(task.game, FIRST_NODES, &[])?.score() >= Score::DRAW,
    };
    if is_attacker {
        let mut root = Attack::new(1.0);
        search.attack(task, &mut root, &Default::default())?;
        Ok(root.state == State::Elsewhere)
    } else {
        Ok(search.defend(task, (&mut None, &mut 0.0), || None, drop)? == Standing::Elsewhere)
    }
}
