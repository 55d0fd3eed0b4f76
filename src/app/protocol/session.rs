//! Carries out commands.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use parking_lot::Mutex;

use super::blocks::Blocks;
use super::command::{Coordinates, HostCommand, Owner, PASS, Refusal};
use super::database::{HostDatabase, HostState};
use super::display::SearchDisplay;
use super::dump::{self, DumpError};
use super::host::Host;
use super::host_board::HostBoard;
use super::inbox::{Inbox, Request};
use super::output::HostOutput;
use super::settings::HostSettings;
use crate::book;
use crate::engine::Options;
use crate::games::notation::one_line;
use crate::position::board::Size;
use crate::position::rules::Rule;
use crate::search::{self, Analysis, Exclusions, Limits, Progress};
use crate::study::player::Player;
use crate::support::stop::Stop;

const ABOUT: &str = concat!(
    "name=\"Kagetsu\", version=\"",
    env!("CARGO_PKG_VERSION"),
    "\", author=\"The Kagetsu developers\""
);

/// The lines to send.
pub type Reply = Result<Vec<String>, Refusal>;

pub struct HostSession {
    output: HostOutput,
    database: Arc<Mutex<HostDatabase>>,
    pub(super) settings: HostSettings,
    pub(super) player: Player,
    board: Option<HostBoard>,
    blocks: Blocks,
    /// Those below the root that the hash table's entries assume.
    assumed: Exclusions,
    /// When the clock of the current request began to run.
    pub(super) started: Instant,
    last_reply: Instant,
    stop: Stop,
    /// Whether the last stone on the board is the engine's answer.
    has_moved: bool,
    /// Whether the host has said `yxstop` since then, which also ends the pondering.
    is_told_to_rest: bool,
}

impl HostSession {
    /// `book_path` is where the player's book is, or is to be made.
    pub fn new(output: HostOutput, player: Player, book_path: Option<PathBuf>) -> Self {
        let database = HostDatabase::new(output.clone(), book_path, player.book.clone());
        Self {
            output,
            database: Arc::new(Mutex::new(database)),
            settings: HostSettings::default(),
            player,
            board: None,
            blocks: Blocks::default(),
            assumed: Exclusions::default(),
            started: Instant::now(),
            last_reply: Instant::now(),
            stop: Stop::default(),
            has_moved: false,
            is_told_to_rest: false,
        }
    }

    /// However the conversation ends, the database is saved.
    pub fn run(mut self, inbox: &Inbox) -> io::Result<()> {
        let result = self.answer_all(inbox);
        self.database.lock().close(self.settings.host);
        result
    }

    fn answer_all(&mut self, inbox: &Inbox) -> io::Result<()> {
        while let Some(Request { command, received, stop, superseded }) = inbox.next()
            && command != Ok(HostCommand::End)
        {
            // A piped command's time does not run while it waits for earlier ones.
            (self.started, self.stop) = (received.max(self.last_reply), stop);
            let searches = command.as_ref().is_ok_and(HostCommand::searches);
            if searches && self.database.lock().may_write() {
                self.answer_beside_database(command, inbox)?;
            } else {
                self.answer(command)?;
            }
            self.follow_database();
            let may_ponder = self.settings.pondering && self.has_moved && !self.is_told_to_rest;
            if may_ponder && !superseded.is_raised() {
                self.ponder(superseded).ok();
            }
        }
        Ok(())
    }

    /// Searches, while another thread answers the database commands that come meanwhile. If the
    /// system has no thread to give, they wait their turn.
    fn answer_beside_database(
        &mut self,
        command: Result<HostCommand, Refusal>,
        inbox: &Inbox,
    ) -> io::Result<()> {
        let (database, state) = (Arc::clone(&self.database), self.state());
        let (search, ended) = inbox.begin_search();
        thread::scope(|scope| {
            let serve = || {
                while let Some(command) = inbox.next_during_search(&ended) {
                    database.lock().answer(command, &state);
                }
            };
            thread::Builder::new().spawn_scoped(scope, serve).ok();
            let result = self.answer(command);
            drop(search);
            result
        })
    }

    fn state(&self) -> HostState {
        HostState { host: self.settings.host, rule: self.settings.rule(), board: self.board() }
    }

    /// Gives the player the book that is now open.
    fn follow_database(&mut self) {
        let mut database = self.database.lock();
        self.player.book = database.book();
        if database.settle(self.settings.host) {
            self.player.engine.clear();
        }
    }

    fn allow_writing(&mut self) {
        self.player.book = None;
        self.database.lock().allow_writing();
    }

    fn answer(&mut self, command: Result<HostCommand, Refusal>) -> io::Result<()> {
        // Yixin-Board thinks on until a move line comes, and takes one off the board for the end
        // of the game.
        let awaits_move = self.settings.host.speaks_yixin()
            && command.as_ref().is_ok_and(HostCommand::asks_for_move);
        let reply = command.and_then(|command| self.execute(command)).unwrap_or_else(|refusal| {
            let no_move = awaits_move.then(|| format!("{},{}", PASS.0, PASS.1));
            [refusal.to_string()].into_iter().chain(no_move).collect()
        });
        if !reply.is_empty() {
            self.output.send(reply)?;
            self.last_reply = Instant::now();
        }
        Ok(())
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
            HostCommand::Database(command) => {
                self.allow_writing();
                self.database.lock().answer(command, &self.state());
                self.follow_database();
                self.last_reply = Instant::now();
                Ok(vec![])
            }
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
                self.allow_writing();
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
        self.database.lock().check_book_exists()?;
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
        let book_bytes = self.player.book.as_ref().map_or(0, |book| book.memory());
        let (threads, hash_bytes) = self.settings.resources(book_bytes);
        let engine = &mut self.player.engine;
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
        let book_move = (!is_analysis).then(|| self.player.book_move(&game, &limits)).flatten();
        let (point, mut reply) = match book_move {
            Some((point, _)) => (point, vec![format!("MESSAGE book move {point}")]),
            None => {
                let mut display = SearchDisplay::new(&board, &self.settings);
                let mut show = |progress: Progress| {
                    // The reply will meet the same error, and end the session.
                    if self.output.send(display.progress(progress)).is_err() {
                        limits.stop.raise();
                    }
                };
                let Player { book, engine, .. } = &mut self.player;
                let analysis = book::search(book.as_deref(), engine, &game, &limits, &mut show)?;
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
