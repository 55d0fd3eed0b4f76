//! A game with people in it: its history, its clocks, and what has been said.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::command::{Command, HELP};
use super::opponent::{Opponent, Thought};
use crate::app::cli::wording::verdict;
use crate::engine::level::Level;
use crate::formats::record::notation::one_line;
use crate::formats::record::{self, Format, Hints};
use crate::games::TimeControl;
use crate::games::any_game::AnyGame;
use crate::games::procedure::Action;
use crate::games::{Ending, GameClock};
use crate::search::Limits;
use crate::study::player::Choice;
use crate::support::files;

pub struct Setup {
    /// By seat.
    pub humans: [bool; 3],
    pub level: Level,
    pub control: TimeControl,
    pub draw_after: Option<usize>,
}

#[derive(Clone)]
struct Moment {
    any_game: AnyGame,
    /// By seat.
    clocks: [GameClock; 3],
}

pub struct Session {
    pub setup: Setup,
    /// Never empty. The last is the present.
    history: Vec<Moment>,
    since: Instant,
    /// The search for the engine's turn, or else for a hint.
    thought: Option<Thought>,
    pub hint: Vec<Action>,
    /// What has not been shown yet.
    pub messages: Vec<String>,
    /// The file that may be overwritten.
    saved: Option<PathBuf>,
}

fn untimed(states: Vec<AnyGame>, control: TimeControl) -> Vec<Moment> {
    states
        .into_iter()
        .map(|any_game| Moment { any_game, clocks: [GameClock::new(control); 3] })
        .collect()
}

impl Session {
    pub fn new(setup: Setup, states: Vec<AnyGame>) -> Self {
        let (history, since) = (untimed(states, setup.control), Instant::now());
        Self {
            setup,
            history,
            since,
            thought: None,
            hint: Vec::new(),
            messages: Vec::new(),
            saved: None,
        }
    }

    fn now(&self) -> &Moment {
        &self.history[self.history.len() - 1]
    }

    pub fn any_game(&self) -> &AnyGame {
        &self.now().any_game
    }

    pub fn name(&self, seat: usize) -> String {
        match self.setup.humans[seat] {
            true => "You".to_owned(),
            false => format!("Kagetsu level {}", self.setup.level),
        }
    }

    /// The time that is left, or without `--match` that has been used.
    pub fn clock(&self, seat: usize) -> Duration {
        let now = self.now();
        let is_running = seat == now.any_game.actor() && self.ending_on_board().is_none();
        let clock =
            now.clocks[seat].after(if is_running { self.since.elapsed() } else { Duration::ZERO });
        clock.left().unwrap_or(clock.used())
    }

    fn ending_on_board(&self) -> Option<Ending> {
        self.any_game().ending(self.setup.draw_after)
    }

    pub fn ending(&self) -> Option<Ending> {
        let (game, seat) = (self.any_game(), self.any_game().actor());
        let is_late = self.setup.control.game.is_some() && self.clock(seat).is_zero();
        let on_time =
            || Ending::OnTime { loser: game.acting_side(), winner: game.opponent_of(seat) };
        self.ending_on_board().or(is_late.then(on_time))
    }

    /// The result, or what is to be done, a sentence each.
    pub fn status(&self) -> Vec<String> {
        let result = self.ending().map(|ending| vec![format!("Result: {ending}")]);
        result
            .unwrap_or_else(|| self.any_game().tasks())
            .into_iter()
            .map(|text| text + ".")
            .collect()
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.setup.humans[self.any_game().actor()] && self.ending().is_none()
    }

    pub fn is_thinking(&self) -> bool {
        self.is_engines_turn() || self.thought.is_some()
    }

    /// Lets the engine think for up to `wait`, and takes its turn or its hint if that is ready.
    pub fn advance(&mut self, opponent: &Opponent, wait: Duration) -> Result<()> {
        if self.is_engines_turn() && self.thought.is_none() {
            self.think(opponent, self.setup.level);
        }
        let Some(thought) = &self.thought else { return Ok(()) };
        let Some(Choice { actions, worth, is_from_book }) = thought.answer(wait)? else {
            return Ok(());
        };
        self.thought = None;
        let (names, side) = (Action::names(&actions), self.any_game().acting_side());
        let source = if is_from_book { ", from the book" } else { "" };
        if self.is_engines_turn() {
            self.act(&actions)?;
            self.messages.push(format!("{side}: {names}{source}"));
        } else if self.ending().is_none() {
            let has_rate = self.any_game().rule().players() == 2;
            let worth = if has_rate { format!(" ({})", verdict(worth)) } else { String::new() };
            self.messages.push(format!("Hint: {names}{worth}{source}"));
            self.hint = actions;
        }
        Ok(())
    }

    fn think(&mut self, opponent: &Opponent, level: Level) {
        let control = self.setup.control;
        let left = control.game.map(|_| self.clock(self.any_game().actor()));
        let limits = Limits { started: Some(Instant::now()), ..control.limits(left) };
        self.thought = Some(opponent.think(self.any_game().clone(), level, limits));
    }

    /// A command that fails changes nothing.
    pub fn obey(&mut self, command: Command, opponent: &Opponent) -> Result<()> {
        if let Command::Act(_) | Command::Hint = command {
            if let Some(ending) = self.ending() {
                bail!("the game is over: {ending}; try undo or new");
            }
            ensure!(!self.is_engines_turn(), "it is the engine's turn");
        }
        match command {
            Command::Act(actions) => self.act(&actions)?,
            Command::Hint => self.think(opponent, Level::FULL),
            Command::Undo => {
                let earlier = &self.history[..self.history.len() - 1];
                let turn =
                    earlier.iter().rposition(|moment| self.setup.humans[moment.any_game.actor()]);
                self.go_to(
                    self.history[..=turn.context("there is no turn of yours to undo")?].to_vec(),
                );
            }
            Command::New => {
                let now = self.any_game();
                self.go_to(untimed(
                    vec![AnyGame::new(now.rule(), now.board().size(), now.procedure())?],
                    self.setup.control,
                ));
                self.saved = None;
            }
            Command::Save(path) => {
                let path = path.or(self.saved.clone()).context("give a name: save FILE")?;
                self.save(&path).with_context(|| one_line(&path.display().to_string()))?;
            }
            Command::Load(path) => {
                self.load(&path).with_context(|| one_line(&path.display().to_string()))?
            }
            Command::Help => self.messages.push(HELP.to_owned()),
            Command::Quit => {}
        }
        Ok(())
    }

    /// All of them are the actor's.
    fn act(&mut self, actions: &[Action]) -> Result<()> {
        let (mut next, seat) = (self.now().clone(), self.any_game().actor());
        let mut history = self.history.clone();
        next.clocks[seat] = next.clocks[seat].after(self.since.elapsed());
        for &action in actions {
            ensure!(next.any_game.actor() == seat, "{action} would come after the end of the turn");
            next.any_game.enter(action)?;
            if next.any_game.actor() != seat {
                next.clocks[seat] = next.clocks[seat].incremented();
            }
            history.push(next.clone());
        }
        self.go_to(history);
        Ok(())
    }

    fn go_to(&mut self, history: Vec<Moment>) {
        (self.history, self.since, self.thought) = (history, Instant::now(), None);
        self.hint.clear();
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        crate::app::cli::outputs::check_name(path, &["sgf"])?;
        ensure!(
            self.saved.as_deref() == Some(path) || !path.exists(),
            "it exists; give another name"
        );
        let (any_game, mut builder) = (self.any_game(), self.any_game().record(|_| String::new()));
        for seat in 0..any_game.rule().players() {
            builder.set_player(any_game.side_of(seat) as usize, &self.name(seat));
        }
        if let Some(ending) = self.ending() {
            builder.set_result(ending.winner().map(|side| side as usize), "", &ending.to_string());
        }
        files::replace(path, &record::write(&[builder.finish()], Format::Sgf, None)?.bytes)?;
        self.messages.push(format!("Saved as SGF in {}.", one_line(&path.display().to_string())));
        self.saved = Some(path.to_owned());
        Ok(())
    }

    fn load(&mut self, path: &Path) -> Result<()> {
        let mut reading = record::read(&files::read(path)?, Hints::default())?;
        let (count, record) = (reading.records.len(), &mut reading.records[0]);
        let rule = *record.rule.get_or_insert(self.any_game().rule().base());
        let states = AnyGame::replay(record)?;
        let is_plain = states[0].rule().plain().is_ok();
        self.go_to(untimed(states, self.setup.control));
        self.saved = None;
        self.messages.extend(reading.warnings.iter().map(|warning| format!("Warning: {warning}")));
        let under = if is_plain { format!(", under {rule}") } else { String::new() };
        self.messages.push(format!("Loaded game 1 of {count}{under}."));
        Ok(())
    }
}
