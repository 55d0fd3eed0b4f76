//! Carries out commands.

use std::io::{self, Write};
use std::sync::mpsc::Receiver;
use std::time::Instant;

use fastrand::Rng;

use super::command::{Command, Coordinates, Owner, Refusal};
use super::input::Request;
use super::settings::Settings;
use super::table::Table;
use crate::engine::{Engine, Options};
use crate::opening::swap2::{self, Decision};
use crate::search::{Analysis, Limits};
use crate::stop::Stop;

const ABOUT: &str = concat!(
    "name=\"Kagetsu\", version=\"",
    env!("CARGO_PKG_VERSION"),
    "\", author=\"The Kagetsu developers\""
);

/// The lines to send.
type Reply = Result<Vec<String>, Refusal>;

pub struct Session<W> {
    output: W,
    settings: Settings,
    engine: Engine,
    table: Option<Table>,
    random: Rng,
    /// When the clock of the current request began to run.
    started: Instant,
    stop: Stop,
    /// Whether the last stone on the table is the engine's answer.
    has_moved: bool,
    /// Only qpiskvork sends `ABOUT` after `START`. To it, a continuous game means self-play.
    is_qpiskvork: bool,
}

impl<W: Write> Session<W> {
    pub fn new(output: W, options: Options) -> Self {
        Self {
            output,
            settings: Settings::default(),
            engine: Engine::new(Options { hash_bytes: 0, ..options }),
            table: None,
            random: Rng::new(),
            started: Instant::now(),
            stop: Stop::default(),
            has_moved: false,
            is_qpiskvork: false,
        }
    }

    pub fn run(mut self, requests: Receiver<Request>) -> io::Result<()> {
        let mut last_search_ended = Instant::now();
        for Request { command, received, stop, superseded } in requests {
            if command == Ok(Command::End) {
                break;
            }
            // A piped command's time does not run while it waits for earlier ones.
            (self.started, self.stop) = (received.max(last_search_ended), stop);
            let reply = command.and_then(|command| self.execute(command));
            for line in reply.unwrap_or_else(|refusal| vec![refusal.to_string()]) {
                log::debug!("> {line}");
                // One write for each line: qpiskvork loses a line that comes in two.
                self.output.write_all((line + "\n").as_bytes())?;
                self.output.flush()?;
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
            Command::Start(size) => self.start(Table::new(size, self.settings.is_yixin)),
            Command::Restart => self.start(self.table()?.emptied()),
            Command::Begin => self.think(self.table()?, 1),
            Command::BestLines(lines) => self.think(self.table()?, lines),
            Command::Turn(coordinates) => self.think(self.after(coordinates)?, 1),
            Command::Play(coordinates) => {
                let (table, point) = (self.after(coordinates)?, self.table()?.vacant(coordinates)?);
                let name = table.name(&[point]);
                self.set_table(table);
                line(&name)
            }
            Command::Takeback(coordinates) => {
                let mut table = self.table()?;
                table.take_back(coordinates)?;
                self.set_table(table);
                line("OK")
            }
            Command::Board { stones, think: true } => self.think(self.lay_out(&stones)?, 1),
            Command::Board { stones, think: false } => {
                self.set_table(self.lay_out(&stones)?);
                Ok(vec![])
            }
            Command::Swap2(moves) => self.swap2(&moves),
            Command::Info(key, value) => {
                self.settings.set(&key, value);
                // In self-play, qpiskvork asks for the next move with nothing but this.
                let is_asked = key == "time_left" && self.plays_both_sides() && self.has_moved;
                if is_asked { self.think(self.table()?, 1) } else { Ok(vec![]) }
            }
            Command::About => {
                self.is_qpiskvork = self.table.is_some();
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
                self.engine.clear();
                Ok(vec![])
            }
            Command::Stop | Command::End | Command::Ignored => Ok(vec![]),
        }
    }

    /// A copy, so that a command that fails changes nothing.
    fn table(&self) -> Result<Table, Refusal> {
        self.table.clone().ok_or(Refusal::NotStarted)
    }

    fn set_table(&mut self, table: Table) {
        (self.table, self.has_moved) = (Some(table), false);
    }

    fn after(&self, coordinates: Coordinates) -> Result<Table, Refusal> {
        let mut table = self.table()?;
        table.play(table.vacant(coordinates)?);
        Ok(table)
    }

    fn plays_both_sides(&self) -> bool {
        self.is_qpiskvork && self.settings.is_continuous()
    }

    fn lay_out(&self, stones: &[(Coordinates, Owner)]) -> Result<Table, Refusal> {
        if self.plays_both_sides() && stones.iter().all(|stone| stone.1 == Owner::Nobody) {
            self.table()?.with_moves(&stones.iter().map(|stone| stone.0).collect::<Vec<_>>())
        } else {
            self.table()?.with_stones(stones)
        }
    }

    fn start(&mut self, table: Table) -> Reply {
        self.set_table(table);
        // Yixin-Board sends `start` before every position.
        if !self.settings.is_yixin {
            self.engine.clear();
            self.settings.reset_clock();
        }
        Ok(vec!["OK".to_owned()])
    }

    /// Gives the engine the threads and memory that the settings now call for.
    fn prepare(&mut self) -> Limits {
        let (threads, hash_bytes) = self.settings.resources();
        let options = self.engine.options();
        if (options.threads, options.hash_bytes) != (threads, hash_bytes) {
            self.engine = Engine::new(Options { threads, hash_bytes, ..options.clone() });
        }
        Limits { started: Some(self.started), stop: self.stop.clone(), ..self.settings.limits() }
    }

    fn think(&mut self, mut table: Table, lines: usize) -> Reply {
        let game = table.game(self.settings.rule()?);
        let limits = Limits { lines, ..self.prepare() };
        let analysis = self.engine.search(&game, &limits)?;
        self.settings.charge(self.started.elapsed());
        let mut reply = messages(&analysis);
        reply.push(table.name(&[analysis.best_move()]));
        table.play(analysis.best_move());
        (self.table, self.has_moved) = (Some(table), true);
        Ok(reply)
    }

    /// Searches the opponent's position, to fill the hash table, until any command comes.
    fn ponder(&mut self, stop: Stop) -> Result<Analysis, Refusal> {
        let game = self.table()?.game(self.settings.rule()?);
        Ok(self.engine.search(&game, &Limits { stop, ..Limits::default() })?)
    }

    fn swap2(&mut self, moves: &[Coordinates]) -> Reply {
        let (mut table, rule) = (self.table()?.with_moves(moves)?, self.settings.rule()?);
        let limits = self.prepare();
        let decision = match moves.len() {
            0 => Decision::Place(swap2::propose(
                &mut self.engine,
                rule,
                table.size(),
                &limits,
                &mut self.random,
            )),
            3 | 5 => swap2::choose(&mut self.engine, &table.game(rule), &limits)?,
            _ => return Err(Refusal::Expected("0, 3 or 5 stones")),
        };
        self.settings.charge(self.started.elapsed());
        let answer = match decision {
            Decision::Swap => "SWAP".to_owned(),
            Decision::Place(points) => {
                points.iter().for_each(|&point| table.play(point));
                table.name(&points)
            }
        };
        self.set_table(table);
        Ok(vec![answer])
    }

    fn fouls(&self) -> Result<String, Refusal> {
        let table = self.table()?;
        let game = table.game(self.settings.rule()?);
        let fouls = table.size().points().filter(|&point| game.foul(point).is_some());
        let digits = fouls
            .map(|point| table.coordinates(point))
            .map(|(first, second)| format!("{first:02}{second:02}"));
        Ok(format!("FORBID {}.", digits.collect::<String>()))
    }
}

fn messages(analysis: &Analysis) -> Vec<String> {
    let Analysis { depth, nodes, time, lines } = analysis;
    let message = |line: &crate::search::Line| {
        let moves: String = line.moves.iter().take(16).map(|point| format!(" {point}")).collect();
        format!(
            "MESSAGE depth {depth} score {} nodes {nodes} ms {} line{moves}",
            line.score,
            time.as_millis()
        )
    };
    lines.iter().map(message).collect()
}
