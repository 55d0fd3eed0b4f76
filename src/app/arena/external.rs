//! A Gomocup program as a player.

use std::thread;
use std::time::{Duration, Instant};

use super::competitor::{Competitor, Fault, MoveRequest};
use super::process::Process;
use super::program::Program;
use crate::games::TimeControl;
use crate::games::any_game::AnyGame;
use crate::games::procedure::{Action, Procedure, ProcedureGame};
use crate::position::board::{Colour, Point, Size};

/// How long the answer to `START` may take: from a new process, and from one that has played.
const FIRST_START_WAIT: Duration = Duration::from_secs(10);
const NEXT_START_WAIT: Duration = Duration::from_secs(1);
/// How long a move may take when there is no clock, before the engine counts as hung.
const PATIENCE: Duration = Duration::from_secs(60);
/// For the trial of an opening command: the time that the engine is given, how long it may really
/// take, and how long after a complaint, which may have been about an `INFO` key.
const TRIAL_TURN: Duration = Duration::from_millis(100);
const TRIAL_WAIT: Duration = Duration::from_secs(10);
const TRIAL_GRACE: Duration = Duration::from_secs(2);
/// How long an engine is left alone after an answer. Embryo prints its move before its search has
/// wound down, and drops the commands that come until then.
const REST: Duration = Duration::from_millis(10);
/// More output than this for one answer is a flood. Each line counts as 100 bytes or more.
const MOST_OUTPUT: usize = 8 << 20;
/// Gomocup's limit, which the runner announces but does not check.
const MEMORY: u64 = 350 << 20;

pub struct External {
    program: Program,
    control: TimeControl,
    process: Option<Process>,
    /// How many of the game's moves the engine has on its board, if that is known.
    moves_known: Option<usize>,
    /// When it may be asked again.
    rested: Instant,
}

impl External {
    pub fn new(program: Program, control: TimeControl) -> Self {
        Self { program, control, process: None, moves_known: None, rested: Instant::now() }
    }

    /// If a game from `start` opens with a command that not every engine knows, tries it once.
    pub fn check_can_open(program: &Program, start: &AnyGame) -> Result<(), Fault> {
        if stepwise(start).is_none() {
            return Ok(());
        }
        let (turn, game) = (Some(TRIAL_TURN), Some(PATIENCE));
        let control = TimeControl { turn, game, ..TimeControl::default() };
        let mut engine = Self::new(program.clone(), control);
        engine.begin(start, 0)?;
        let answer = |line: &str| actions(line, start.board().size()).map(|_| Ok(()));
        let complaint = |line: &str| as_complaint(line).map(|line| Err(Fault::Refusal(line)));
        let request = engine.position(start);
        let reply = engine.ask(&request, TRIAL_WAIT, |line| answer(line).or(complaint(line)));
        let reaction = match reply {
            Ok(()) => return Ok(()),
            Err(Fault::Refusal(_)) if engine.ask(&[], TRIAL_GRACE, answer).is_ok() => return Ok(()),
            Err(Fault::Refusal(line)) => format!("it answered {line}"),
            Err(fault) => fault.to_string(),
        };
        let command = request[0].split(' ').next().unwrap_or_default().to_owned();
        Err(Fault::Unknown { command, reaction })
    }

    /// Sends `lines`, and reads until `interpret` finds the answer.
    fn ask<T>(
        &self,
        lines: &[String],
        wait: Duration,
        interpret: impl Fn(&str) -> Option<Result<T, Fault>>,
    ) -> Result<T, Fault> {
        let process = self.process.as_ref().ok_or(Fault::Crash(None))?;
        process.send(lines);
        let deadline = Instant::now() + wait.min(Duration::from_secs(u32::MAX.into()));
        let (mut output, mut complaint) = (0, None);
        while output < MOST_OUTPUT {
            let line = match process.receive(deadline) {
                Err(Fault::Late(_)) => Err(Fault::Late(complaint.take())),
                other => other,
            }?;
            if let Some(answer) = interpret(&line) {
                return answer;
            }
            if let Some(point) = suggestion(&line) {
                process.send(&[format!("PLAY {point}")]);
            }
            output += line.len().max(100);
            complaint = as_complaint(&line).or(complaint);
        }
        Err(Fault::Flood)
    }

    fn settings(&self, any_game: &AnyGame) -> Vec<String> {
        let TimeControl { turn, game: clock, increment, nodes, depth, threads, hash_mebibytes } =
            self.control;
        let hash = hash_mebibytes.map(u128::from);
        let values = [
            ("rule", Some(any_game.rule().base().code().into())),
            ("timeout_turn", Some(turn.or(clock).unwrap_or(PATIENCE).as_millis())),
            ("timeout_match", Some(clock.unwrap_or_default().as_millis())),
            ("time_increment", Some(increment.as_millis()).filter(|&time| time > 0)),
            ("max_depth", depth.map(u128::from)),
            ("max_node", nodes.map(u128::from)),
            ("max_memory", Some(u128::from(MEMORY).max((hash.unwrap_or(0) + 64) << 20))),
            ("thread_num", threads.map(|threads| threads as u128)),
            ("hash_size", hash.map(|mebibytes| mebibytes << 10)),
        ];
        let common =
            values.into_iter().filter_map(|(key, value)| Some(format!("INFO {key} {}", value?)));
        let own = self.program.info.iter().map(|(key, value)| format!("INFO {key} {value}"));
        common.chain(own).collect()
    }

    fn position(&self, any_game: &AnyGame) -> Vec<String> {
        let name = |point: Point| {
            let (x, y) = any_game.board().size().coordinates_from_top(point);
            format!("{x},{y}")
        };
        let moves: Vec<String> = any_game.moves().into_iter().map(name).collect();
        let list = |command: &str, lines: Vec<String>| {
            [vec![command.to_owned()], lines, vec!["DONE".to_owned()]].concat()
        };
        if let Some((command, _)) = swap_board(any_game) {
            return list(command, moves);
        }
        if let Some(game) = stepwise(any_game) {
            let actions = any_game.actions().into_iter().map(|action| action.write(name));
            return list(&format!("STEPS {game}"), actions.collect());
        }
        match moves.split_last() {
            None => vec!["BEGIN".to_owned()],
            Some((last, earlier)) if self.moves_known == Some(earlier.len()) => {
                vec![format!("TURN {last}")]
            }
            Some(_) => {
                let stone = |(index, point)| format!("{point},{}", 1 + (moves.len() - index) % 2);
                list("BOARD", moves.iter().enumerate().map(stone).collect())
            }
        }
    }
}

impl Competitor for External {
    fn control(&self) -> TimeControl {
        self.control
    }

    fn begin(&mut self, any_game: &AnyGame, _: u64) -> Result<(), Fault> {
        let size = any_game.board().size();
        let start = [match (size.width(), size.height()) {
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        }];
        let acknowledge = |line: &str| match line.eq_ignore_ascii_case("OK") {
            true => Some(Ok(())),
            false => as_complaint(line).map(|line| Err(Fault::Refusal(line))),
        };
        self.rest();
        // Some engines quit after a game, and Rapfi now and then drops the `START` that follows
        // one. Neither is a fault of the new game, so that gets a new process.
        if self.ask(&start, NEXT_START_WAIT, acknowledge).is_err() {
            self.process = None;
            let process = Process::start(self.program.command());
            self.process = Some(process.map_err(|error| Fault::Start(error.to_string()))?);
            self.ask(&start, FIRST_START_WAIT, acknowledge)?;
        }
        self.moves_known = None;
        self.process.iter().for_each(|process| process.send(&self.settings(any_game)));
        Ok(())
    }

    fn rest(&self) {
        thread::sleep(self.rested.saturating_duration_since(Instant::now()));
    }

    fn decide(
        &mut self,
        MoveRequest { any_game, left, allowed }: MoveRequest,
    ) -> Result<Vec<Action>, Fault> {
        let left = left.map_or(i32::MAX as u128, |left| left.as_millis());
        let lines = [vec![format!("INFO time_left {left}")], self.position(any_game)].concat();
        self.moves_known = stepwise(any_game).is_none().then(|| any_game.moves().len() + 1);
        let answer = self.ask(&lines, allowed.unwrap_or(PATIENCE), |line| {
            actions(line, any_game.board().size())
        })?;
        self.rested = Instant::now() + REST;
        match swap_board(any_game) {
            Some((_, procedure_game)) => from_swap_board(procedure_game, answer),
            None => Ok(answer),
        }
    }

    fn restart(&mut self) {
        self.process = None;
    }
}

impl Drop for External {
    fn drop(&mut self) {
        self.process.take().into_iter().for_each(Process::end);
    }
}

/// An `ERROR` or `UNKNOWN` line, made safe to print.
fn as_complaint(line: &str) -> Option<String> {
    let word = line.split_whitespace().next()?;
    let is_complaint = word.eq_ignore_ascii_case("ERROR") || word.eq_ignore_ascii_case("UNKNOWN");
    is_complaint.then(|| line.chars().filter(|letter| !letter.is_control()).take(100).collect())
}

/// The move of a `SUGGEST` line, which the engine does not make until it is told to.
fn suggestion(line: &str) -> Option<String> {
    let (word, point) = line.split_once(' ')?;
    word.eq_ignore_ascii_case("SUGGEST").then(|| point.replace(' ', ""))
}

/// `None` for a line that is not an answer at all.
fn actions(line: &str, size: Size) -> Option<Result<Vec<Action>, Fault>> {
    let coordinates = |word: &str| {
        let (x, y) = word.split_once(',')?;
        Some((x.parse().ok()?, y.parse().ok()?))
    };
    let point = |(x, y)| {
        size.point_from_top(x, y).ok_or_else(|| Fault::Illegal(format!("{x},{y} is off the board")))
    };
    // Engines print bare numbers for other reasons than to declare.
    let action =
        |word: &str| Action::parse(word, coordinates).filter(|_| word.parse::<u8>().is_err());
    line.replace(", ", ",")
        .split_whitespace()
        .map(|word| Some(action(word)?.try_map(point)))
        .collect()
}

/// The name of the procedure or rule, where the ordinary commands cannot ask for the present step.
fn stepwise(any_game: &AnyGame) -> Option<String> {
    match any_game {
        AnyGame::Plain(procedure_game) => {
            Some(procedure_game.procedure().filter(|_| procedure_game.is_opening())?.to_string())
        }
        AnyGame::Coloured(game) => Some(game.rule().to_string()),
    }
}

/// The command that other engines know for the present step, if there is one.
fn swap_board(any_game: &AnyGame) -> Option<(&'static str, &ProcedureGame)> {
    let AnyGame::Plain(procedure_game) = any_game else { return None };
    match procedure_game.procedure().filter(|_| procedure_game.is_opening())? {
        Procedure::SWAP => Some(("SWAPBOARD", procedure_game)),
        Procedure::SWAP2 => Some(("SWAP2BOARD", procedure_game)),
        _ => None,
    }
}

/// To those commands, `SWAP` means taking Black, and one stone means taking White and moving.
fn from_swap_board(
    procedure_game: &ProcedureGame,
    answer: Vec<Action>,
) -> Result<Vec<Action>, Fault> {
    let take = |colour: Colour| {
        if colour == procedure_game.acting_colour() { Action::Stay } else { Action::Swap }
    };
    match (procedure_game.game().moves().len(), &answer[..]) {
        (0, [_, _, _]) | (3, [Action::Place(_), _]) => Ok(answer),
        (3.., [Action::Swap]) => Ok(vec![take(Colour::Black)]),
        (3.., &[stone @ Action::Place(_)]) => Ok(vec![take(Colour::White), stone]),
        _ => Err(Fault::Illegal(format!(
            "{} is not a whole turn: {}",
            Action::names(&answer),
            procedure_game.task()
        ))),
    }
}
