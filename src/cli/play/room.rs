//! A game with people in it: its history, its clocks, and what has been said.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::command::{Command, HELP};
use super::opponent::{Opponent, Thought};
use crate::agent::Choice;
use crate::arena::Control;
use crate::cli::wording::verdict;
use crate::files;
use crate::level::Level;
use crate::procedure::Action;
use crate::record::notation::one_line;
use crate::record::{self, Format, Hints};
use crate::search::Limits;
use crate::sitting::{Conclusion, Sitting};

pub struct Terms {
    /// By seat.
    pub humans: [bool; 3],
    pub level: Level,
    pub control: Control,
    pub draw_after: Option<usize>,
}

#[derive(Clone)]
struct Moment {
    sitting: Sitting,
    /// By seat: the time used, and the turns finished.
    used: [Duration; 3],
    turns: [u32; 3],
}

pub struct Room {
    pub terms: Terms,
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

fn untimed(states: Vec<Sitting>) -> Vec<Moment> {
    states
        .into_iter()
        .map(|sitting| Moment { sitting, used: [Duration::ZERO; 3], turns: [0; 3] })
        .collect()
}

impl Room {
    pub fn new(terms: Terms, states: Vec<Sitting>) -> Self {
        let (history, since) = (untimed(states), Instant::now());
        Self {
            terms,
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

    pub fn sitting(&self) -> &Sitting {
        &self.now().sitting
    }

    pub fn name(&self, seat: usize) -> String {
        match self.terms.humans[seat] {
            true => "You".to_owned(),
            false => format!("Kagetsu level {}", self.terms.level),
        }
    }

    /// The time that is left, or without `--match` that has been used.
    pub fn clock(&self, seat: usize) -> Duration {
        let (now, Control { game, increment, .. }) = (self.now(), self.terms.control);
        let is_running = seat == now.sitting.actor() && self.conclusion_on_board().is_none();
        let used = now.used[seat] + if is_running { self.since.elapsed() } else { Duration::ZERO };
        let earned = increment.saturating_mul(now.turns[seat]);
        game.map_or(used, |game| game.saturating_add(earned).saturating_sub(used))
    }

    fn conclusion_on_board(&self) -> Option<Conclusion> {
        let count = self.sitting().moves().len();
        let drawn = || Conclusion { winner: None, reason: format!("a draw after {count} stones") };
        self.sitting().conclusion().or(self
            .terms
            .draw_after
            .filter(|&most| count >= most)
            .map(|_| drawn()))
    }

    pub fn conclusion(&self) -> Option<Conclusion> {
        let (sitting, seat) = (self.sitting(), self.sitting().actor());
        let is_late = self.terms.control.game.is_some() && self.clock(seat).is_zero();
        self.conclusion_on_board().or(is_late.then(|| Conclusion {
            winner: (sitting.rule().players() == 2).then(|| sitting.side_of(1 - seat)),
            reason: format!("{} loses on time", sitting.acting_side()),
        }))
    }

    /// The result, or what is to be done, a sentence each.
    pub fn status(&self) -> Vec<String> {
        let result =
            self.conclusion().map(|conclusion| vec![format!("Result: {}", conclusion.reason)]);
        result
            .unwrap_or_else(|| self.sitting().tasks())
            .into_iter()
            .map(|text| text + ".")
            .collect()
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.terms.humans[self.sitting().actor()] && self.conclusion().is_none()
    }

    pub fn is_thinking(&self) -> bool {
        self.is_engines_turn() || self.thought.is_some()
    }

    /// Lets the engine think for up to `wait`, and takes its turn or its hint if that is ready.
    pub fn advance(&mut self, opponent: &Opponent, wait: Duration) -> Result<()> {
        if self.is_engines_turn() && self.thought.is_none() {
            self.think(opponent, self.terms.level);
        }
        let Some(thought) = &self.thought else { return Ok(()) };
        let Some(Choice { actions, worth, is_from_book }) = thought.answer(wait)? else {
            return Ok(());
        };
        self.thought = None;
        let (names, side) = (Action::names(&actions), self.sitting().acting_side());
        let source = if is_from_book { ", from the book" } else { "" };
        if self.is_engines_turn() {
            self.act(&actions)?;
            self.messages.push(format!("{side}: {names}{source}"));
        } else if self.conclusion().is_none() {
            let has_rate = self.sitting().rule().players() == 2;
            let worth = if has_rate { format!(" ({})", verdict(worth)) } else { String::new() };
            self.messages.push(format!("Hint: {names}{worth}{source}"));
            self.hint = actions;
        }
        Ok(())
    }

    fn think(&mut self, opponent: &Opponent, level: Level) {
        let control = self.terms.control;
        let left = control.game.map(|_| self.clock(self.sitting().actor()));
        let limits = Limits { started: Some(Instant::now()), ..control.limits(left) };
        self.thought = Some(opponent.think(self.sitting().clone(), level, limits));
    }

    /// A command that fails changes nothing.
    pub fn obey(&mut self, command: Command, opponent: &Opponent) -> Result<()> {
        if let Command::Act(_) | Command::Hint = command {
            if let Some(Conclusion { reason, .. }) = self.conclusion() {
                bail!("the game is over: {reason}; try undo or new");
            }
            ensure!(!self.is_engines_turn(), "it is the engine's turn");
        }
        match command {
            Command::Act(actions) => self.act(&actions)?,
            Command::Hint => self.think(opponent, Level::FULL),
            Command::Undo => {
                let earlier = &self.history[..self.history.len() - 1];
                let turn =
                    earlier.iter().rposition(|moment| self.terms.humans[moment.sitting.actor()]);
                self.go_to(
                    self.history[..=turn.context("there is no turn of yours to undo")?].to_vec(),
                );
            }
            Command::New => {
                let now = self.sitting();
                self.go_to(untimed(vec![Sitting::new(
                    now.rule(),
                    now.board().size(),
                    now.procedure(),
                )?]));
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
        let (mut next, seat) = (self.now().clone(), self.sitting().actor());
        let mut history = self.history.clone();
        next.used[seat] += self.since.elapsed();
        for &action in actions {
            ensure!(next.sitting.actor() == seat, "{action} would come after the end of the turn");
            next.sitting.enter(action)?;
            next.turns[seat] += u32::from(next.sitting.actor() != seat);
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
        ensure!(
            self.saved.as_deref() == Some(path) || !path.exists(),
            "it exists; give another name"
        );
        let (sitting, mut builder) = (self.sitting(), self.sitting().record(|_| String::new()));
        for seat in 0..sitting.rule().players() {
            builder.set_player(sitting.side_of(seat) as usize, &self.name(seat));
        }
        if let Some(Conclusion { winner, reason }) = self.conclusion() {
            builder.set_result(winner.map(|side| side as usize), "", &reason);
        }
        files::replace(path, &record::write(&[builder.finish()], Format::Sgf, None)?.bytes)?;
        self.messages.push(format!("Saved as SGF in {}.", one_line(&path.display().to_string())));
        self.saved = Some(path.to_owned());
        Ok(())
    }

    fn load(&mut self, path: &Path) -> Result<()> {
        let mut reading = record::read(&files::read(path)?, Hints::default())?;
        let (count, record) = (reading.records.len(), &mut reading.records[0]);
        let rule = *record.rule.get_or_insert(self.sitting().rule().base());
        let states = Sitting::replay(record)?;
        let is_plain = states[0].rule().plain().is_ok();
        self.go_to(untimed(states));
        self.saved = None;
        self.messages.extend(reading.warnings.iter().map(|warning| format!("Warning: {warning}")));
        let under = if is_plain { format!(", under {rule}") } else { String::new() };
        self.messages.push(format!("Loaded game 1 of {count}{under}."));
        Ok(())
    }
}
