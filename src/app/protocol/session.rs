//! Carries out commands.

use std::io::{self, Write};
use std::time::Instant;

use super::blocks::Blocks;
use super::command::{Coordinates, HostCommand, Owner, PASS, Refusal};
use super::display::SearchDisplay;
use super::dump::{self, DumpError};
use super::host::Host;
use super::host_board::HostBoard;
use super::input::Request;
use super::settings::HostSettings;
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

pub struct HostSession<W> {
    output: W,
    pub(super) settings: HostSettings,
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
    /// Whether the host has said `yxstop` since then, which also ends the pondering.
    is_told_to_rest: bool,
}

impl<W: Write> HostSession<W> {
    pub fn new(output: W, player: Player) -> Self {
        Self {
            output,
            settings: HostSettings::default(),
            player,
            board: None,
            blocks: Blocks::default(),
            assumed: Exclusions::default(),
            started: Instant::now(),
            stop: Stop::default(),
            has_moved: false,
            is_told_to_rest: false,
        }
    }

    pub fn run(mut self, requests: impl IntoIterator<Item = Request>) -> io::Result<()> {
        let mut last_search_ended = Instant::now();
        for Request { command, received, stop, superseded } in requests {
            if command == Ok(HostCommand::End) {
                break;
            }
            // A piped command's time does not run while it waits for earlier ones.
            (self.started, self.stop) = (received.max(last_search_ended), stop);
            for line in self.answer(command) {
                send(&mut self.output, line)?;
                last_search_ended = Instant::now();
            }
            let may_ponder = self.settings.pondering && self.has_moved && !self.is_told_to_rest;
            if may_ponder && !superseded.is_raised() {
                self.ponder(superseded).ok();
            }
        }
        Ok(())
    }

    fn answer(&mut self, command: Result<HostCommand, Refusal>) -> Vec<String> {
        // Yixin-Board thinks on until a move line comes, and takes one off the board for the end
        // of the game.
        let awaits_move = self.settings.host.speaks_yixin()
            && command.as_ref().is_ok_and(HostCommand::asks_for_move);
        command.and_then(|command| self.execute(command)).unwrap_or_else(|refusal| {
            let no_move = awaits_move.then(|| format!("{},{}", PASS.0, PASS.1));
            [refusal.to_string()].into_iter().chain(no_move).collect()
        })
    }

    fn execute(&mut self, command: HostCommand) -> Reply {
        let line = |text: &str| Ok(vec![text.to_owned()]);
        match command {
            HostCommand::Start(size) => {
                self.start(HostBoard::new(size, self.settings.host.speaks_yixin()))
            }
            HostCommand::StartWithSides(size) => {
                if self.settings.host == Host::YixinScript {
                    self.settings.host = Host::YixinOriginal;
                }
                self.execute(HostCommand::Start(size))
            }
            HostCommand::Restart => self.start(self.board()?.emptied()),
            HostCommand::Begin => self.think(self.board()?, None),
            HostCommand::BestLines(lines) => self.think(self.board()?, Some(lines)),
            HostCommand::Turn(coordinates) => self.think(self.after(coordinates)?, None),
            HostCommand::Play(coordinates) => {
                self.set_board(self.after(coordinates)?);
                line(&format!("{},{}", coordinates.0, coordinates.1))
            }
            HostCommand::Takeback(coordinates) => {
                let mut board = self.board()?;
                board.take_back(coordinates)?;
                self.set_board(board);
                line("OK")
            }
            HostCommand::Board { stones, think: true } => self.think(self.lay_out(&stones)?, None),
            HostCommand::Board { stones, think: false } => {
                self.set_board(self.lay_out(&stones)?);
                Ok(vec![])
            }
            HostCommand::SwapBoard(procedure, moves) => self.swap_board(procedure, &moves),
            HostCommand::Steps(procedure, actions) => self.steps(procedure, &actions),
            HostCommand::ColouredSteps(rule, actions) => self.coloured_steps(rule, &actions),
            HostCommand::Swap2Step(step) => self.swap2_step(step),
            HostCommand::SoosorvStep { step, offers, points } => {
                self.soosorv_step(step, offers, &points)
            }
            HostCommand::Balance { stones, score } => self.balance(stones, score),
            HostCommand::Block(block) => self.blocks.change(block).map(|()| vec![]),
            HostCommand::Database => line("MESSAGE Kagetsu does not support the database"),
            HostCommand::Info(key, value) => {
                self.settings.set(&key, value);
                // In self-play, qpiskvork asks for the next move with nothing but this.
                let is_asked = key == "time_left" && self.plays_both_sides() && self.has_moved;
                if is_asked { self.think(self.board()?, None) } else { Ok(vec![]) }
            }
            HostCommand::About => {
                if self.settings.host == Host::Gomocup && self.board.is_some() {
                    self.settings.host = Host::Qpiskvork;
                }
                line(ABOUT)
            }
            HostCommand::YixinGreeting => {
                self.settings.host = Host::greeting_after(self.settings.detail);
                Ok(vec![
                    format!("MESSAGE INFO MAX_THREAD_NUM {}", HostSettings::most_threads()),
                    format!(
                        "MESSAGE INFO MAX_HASH_SIZE {}",
                        (Options::MAX_HASH_BYTES / 1024).ilog2()
                    ),
                ])
            }
            HostCommand::ShowFouls => line(&self.fouls()?),
            HostCommand::ClearHash => {
                self.player.engine.clear();
                Ok(vec![])
            }
            HostCommand::DumpHash(path) => self.with_hash(|table, rule, size| {
                Ok(format!("saved {} positions", dump::save(table, rule, size, &path)?))
            }),
            HostCommand::LoadHash(path) => self.with_hash(|table, rule, size| {
                Ok(format!("loaded {} positions", dump::load(table, rule, size, &path)?))
            }),
            HostCommand::ShowHashUsage => self.with_hash(|table, _, _| {
                Ok(format!("the hash table is {:.1}% full", 100.0 * table.usage()))
            }),
            HostCommand::Stop => {
                self.is_told_to_rest = true;
                Ok(vec![])
            }
            HostCommand::End | HostCommand::Ignored => Ok(vec![]),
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
        board.play_at(coordinates)?;
        Ok(board)
    }

    fn plays_both_sides(&self) -> bool {
        self.settings.host == Host::Qpiskvork && self.settings.is_continuous()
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
        if !self.settings.host.speaks_yixin() {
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

    /// Makes a move in a game or, given a number of lines, analyses for a person who is watching.
    fn think(&mut self, mut board: HostBoard, lines: Option<usize>) -> Reply {
        let game = board.game(self.settings.rule()?);
        let (is_analysis, lines) = (lines.is_some(), lines.unwrap_or(1));
        let limits = Limits { lines, is_analysis, ..self.prepare(&board) };
        let (point, mut reply) = match self.player.book_move(&game, &limits) {
            Some(point) => (point, vec![format!("MESSAGE book move {point}")]),
            None => {
                let mut display = SearchDisplay::new(&board, &self.settings);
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
        (self.board, self.has_moved, self.is_told_to_rest) = (Some(board), true, false);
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
