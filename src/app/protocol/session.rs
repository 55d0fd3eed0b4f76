//! Carries out commands.

use std::io::{self, Write};
use std::time::Instant;

use super::blocks::Blocks;
use super::command::{Command, Coordinates, Owner, Refusal};
use super::display::Display;
use super::dump::{self, DumpError};
use super::host_board::HostBoard;
use super::input::Request;
use super::settings::Settings;
use crate::engine::Options;
use crate::formats::record::notation::one_line;
use crate::position::board::Size;
use crate::position::rules::Rule;
use crate::search::{self, Analysis, Exclusions, Limits};
use crate::study::player::Player;
use crate::support::stop::Stop;

const ABOUT: &str = concat!(
    "name=\"Kagetsu\", version=\"",
    env!("CARGO_PKG_VERSION"),
    "\", author=\"The Kagetsu developers\""
);

/// The lines to send.
pub type Reply = Result<Vec<String>, Refusal>;

pub struct Session<W> {
    output: W,
    pub(super) settings: Settings,
    pub(super) player: Player,
    board: Option<HostBoard>,
    blocks: Blocks,
    /// Those below the root that the hash table's entries assume.
    assumed: Exclusions,
    /// When the clock of the current request began to run.
    pub(super) started: Instant,
    stop: Stop,
    /// Whether the last stone on the board is the engine's answer.
    has_moved: bool,
    /// Only qpiskvork sends `ABOUT` after `START`. To it, a continuous game means self-play.
    is_qpiskvork: bool,
}

impl<W: Write> Session<W> {
    pub fn new(output: W, player: Player) -> Self {
        Self {
            output,
            settings: Settings::default(),
            player,
            board: None,
            blocks: Blocks::default(),
            assumed: Exclusions::default(),
            started: Instant::now(),
            stop: Stop::default(),
            has_moved: false,
            is_qpiskvork: false,
        }
    }

    pub fn run(mut self, requests: impl IntoIterator<Item = Request>) -> io::Result<()> {
        let mut last_search_ended = Instant::now();
        for Request { command, received, stop, superseded } in requests {
            if command == Ok(Command::End) {
                break;
            }
            // A piped command's time does not run while it waits for earlier ones.
            (self.started, self.stop) = (received.max(last_search_ended), stop);
            let reply = command.and_then(|command| self.execute(command));
            for line in reply.unwrap_or_else(|refusal| vec![refusal.to_string()]) {
                send(&mut self.output, line)?;
                last_search_ended = Instant::now();
            }
            if self.settings.pondering && self.has_moved && !superseded.is_raised() {
                self.ponder(superseded).ok();
            }
        }
        Ok(())
    }

    fn execute(&mut self, command: Command) -> Reply {
        let line = |text: &str| Ok(vec![text.to_owned()]);
        match command {
            Command::Start(size) => self.start(HostBoard::new(size, self.settings.is_yixin)),
            Command::Restart => self.start(self.board()?.emptied()),
            Command::Begin => self.think(self.board()?, 1),
            Command::BestLines(lines) => self.think(self.board()?, lines),
            Command::Turn(coordinates) => self.think(self.after(coordinates)?, 1),
            Command::Play(coordinates) => {
                let (board, point) = (self.after(coordinates)?, self.board()?.vacant(coordinates)?);
                let name = board.name(&[point]);
                self.set_board(board);
                line(&name)
            }
            Command::Takeback(coordinates) => {
                let mut board = self.board()?;
                board.take_back(coordinates)?;
                self.set_board(board);
                line("OK")
            }
            Command::Board { stones, think: true } => self.think(self.lay_out(&stones)?, 1),
            Command::Board { stones, think: false } => {
                self.set_board(self.lay_out(&stones)?);
                Ok(vec![])
            }
            Command::SwapBoard(procedure, moves) => self.swap_board(procedure, &moves),
            Command::Steps(procedure, actions) => self.steps(procedure, &actions),
            Command::ColouredSteps(rule, actions) => self.coloured_steps(rule, &actions),
            Command::Swap2Step(step) => self.swap2_step(step),
            Command::SoosorvStep { step, offers, points } => {
                self.soosorv_step(step, offers, &points)
            }
            Command::Balance { stones, score } => self.balance(stones, score),
            Command::Block(block) => self.blocks.change(block).map(|()| vec![]),
            Command::Database => line("MESSAGE Kagetsu does not support the database"),
            Command::Info(key, value) => {
                self.settings.set(&key, value);
                // In self-play, qpiskvork asks for the next move with nothing but this.
                let is_asked = key == "time_left" && self.plays_both_sides() && self.has_moved;
                if is_asked { self.think(self.board()?, 1) } else { Ok(vec![]) }
            }
            Command::About => {
                self.is_qpiskvork = self.board.is_some();
                line(ABOUT)
            }
            Command::YixinGreeting => {
                self.settings.is_yixin = true;
                Ok(vec![
                    format!("MESSAGE INFO MAX_THREAD_NUM {}", Settings::most_threads()),
                    format!(
                        "MESSAGE INFO MAX_HASH_SIZE {}",
                        (Options::MAX_HASH_BYTES / 1024).ilog2()
                    ),
                ])
            }
            Command::ShowFouls => line(&self.fouls()?),
            Command::ClearHash => {
                self.player.engine.clear();
                Ok(vec![])
            }
            Command::DumpHash(path) => self.with_hash(|table, rule, size| {
                Ok(format!("saved {} positions", dump::save(table, rule, size, &path)?))
            }),
            Command::LoadHash(path) => self.with_hash(|table, rule, size| {
                Ok(format!("loaded {} positions", dump::load(table, rule, size, &path)?))
            }),
            Command::ShowHashUsage => self.with_hash(|table, _, _| {
                Ok(format!("the hash table is {:.1}% full", 100.0 * table.usage()))
            }),
            Command::Stop | Command::End | Command::Ignored => Ok(vec![]),
        }
    }

    /// A copy, so that a command that fails changes nothing.
    pub(super) fn board(&self) -> Result<HostBoard, Refusal> {
        self.board.clone().ok_or(Refusal::NotStarted)
    }

    pub(super) fn set_board(&mut self, board: HostBoard) {
        (self.board, self.has_moved) = (Some(board), false);
    }

    fn after(&self, coordinates: Coordinates) -> Result<HostBoard, Refusal> {
        let mut board = self.board()?;
        board.play(board.vacant(coordinates)?);
        Ok(board)
    }

    fn plays_both_sides(&self) -> bool {
        self.is_qpiskvork && self.settings.is_continuous()
    }

    fn lay_out(&self, stones: &[(Coordinates, Owner)]) -> Result<HostBoard, Refusal> {
        if self.plays_both_sides() && stones.iter().all(|stone| stone.1 == Owner::Nobody) {
            self.board()?.with_moves(&stones.iter().map(|stone| stone.0).collect::<Vec<_>>())
        } else {
            self.board()?.with_stones(stones)
        }
    }

    fn start(&mut self, board: HostBoard) -> Reply {
        self.set_board(board);
        // Yixin-Board sends `start` before every position.
        if !self.settings.is_yixin {
            self.player.engine.clear();
            self.settings.reset_clock();
            self.blocks = Blocks::default();
        }
        Ok(vec!["OK".to_owned()])
    }

    /// Gives the engine the threads, memory and level that the settings now call for.
    pub(super) fn prepare(&mut self, board: &HostBoard) -> Limits {
        let (engine, (threads, hash_bytes)) = (&mut self.player.engine, self.settings.resources());
        engine.resize(threads, hash_bytes);
        engine.set_level(self.settings.level());
        let exclusions = self.blocks.exclusions(board);
        let assumed = Exclusions { first_moves: Vec::new(), ..exclusions.clone() };
        if std::mem::replace(&mut self.assumed, assumed) != self.assumed {
            engine.clear();
        }
        Limits {
            started: Some(self.started),
            stop: self.stop.clone(),
            exclusions,
            ..self.settings.limits()
        }
    }

    fn think(&mut self, mut board: HostBoard, lines: usize) -> Reply {
        let game = board.game(self.settings.rule()?);
        let limits = Limits { lines, ..self.prepare(&board) };
        let (point, mut reply) = match self.player.book_move(&game, &limits) {
            Some(point) => (point, vec![format!("MESSAGE book move {point}")]),
            None => {
                let mut display = Display::new(&board, self.settings.detail);
                let analysis =
                    self.player.engine.search_watched(&game, &limits, &mut |progress| {
                        // The reply will meet the same error, and end the session.
                        if display
                            .progress(progress)
                            .into_iter()
                            .any(|line| send(&mut self.output, line).is_err())
                        {
                            limits.stop.raise();
                        }
                    })?;
                (analysis.best_move(), display.report(&analysis, usize::MAX))
            }
        };
        self.settings.charge(self.started.elapsed());
        reply.push(board.name(&[point]));
        board.play(point);
        (self.board, self.has_moved) = (Some(board), true);
        Ok(reply)
    }

    /// Searches the opponent's position, to fill the hash table, until any command comes.
    fn ponder(&mut self, stop: Stop) -> Result<Analysis, Refusal> {
        let game = self.board()?.game(self.settings.rule()?);
        Ok(self.player.engine.search(
            &game,
            &Limits { stop, exclusions: self.assumed.clone(), ..Limits::default() },
        )?)
    }

    /// Does something with the hash table of the present game, and replies with its message.
    fn with_hash(
        &mut self,
        work: impl FnOnce(&mut search::Table, Rule, Size) -> Result<String, DumpError>,
    ) -> Reply {
        let (board, rule) = (self.board()?, self.settings.rule()?);
        self.prepare(&board);
        match work(self.player.engine.table(rule, board.size()), rule, board.size()) {
            Ok(message) => Ok(vec![format!("MESSAGE {message}")]),
            Err(error) => Err(Refusal::Dump(one_line(&error.to_string()))),
        }
    }

    fn fouls(&self) -> Result<String, Refusal> {
        let board = self.board()?;
        let game = board.game(self.settings.rule()?);
        let digits = game
            .fouls()
            .map(|point| board.coordinates(point))
            .map(|(first, second)| format!("{first:02}{second:02}"));
        Ok(format!("FORBID {}.", digits.collect::<String>()))
    }
}

fn send(output: &mut impl Write, line: String) -> io::Result<()> {
    log::debug!("> {line}");
    // One write for each line: qpiskvork loses a line that comes in two.
    output.write_all((line + "\n").as_bytes())?;
    output.flush()
}
