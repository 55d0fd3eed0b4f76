//! A game with people in it: their commands, the engine's turns, and what has been said.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::command::{HELP, PlayCommand, declines, may_add};
use super::opponent::{Opponent, Thought};
use crate::app::cli::wording::verdict;
use crate::engine::level::Level;
use crate::formats::record::{self, Format, Hints};
use crate::games::any_game::AnyGame;
use crate::games::notation::one_line;
use crate::games::procedure::Action;
use crate::games::timeline::Timeline;
use crate::games::{Ending, Side, TimeControl};
use crate::search::Limits;
use crate::study::player::Choice;
use crate::support::files;

/// The engine agrees to a draw unless its win rate is above this.
const WORTH_PLAYING_ON: f64 = 0.55;

pub struct Setup {
    /// By seat.
    pub humans: [bool; 3],
    pub level: Level,
    pub control: TimeControl,
    pub draw_after: Option<usize>,
}

/// Why the engine is thinking.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Turn,
    Hint,
    DrawOffer,
}

pub struct PlaySession {
    pub setup: Setup,
    history: Timeline,
    /// When the actor's clock began to run.
    since: Instant,
    thought: Option<(Purpose, Thought)>,
    pub hint: Vec<Action>,
    /// Whether the actor has chosen to add Swap2's two stones, and has yet to place the first.
    is_adding: bool,
    /// What has not been shown yet.
    pub messages: Vec<String>,
    /// The file that may be overwritten.
    saved: Option<PathBuf>,
}

impl PlaySession {
    pub fn new(setup: Setup, states: Vec<AnyGame>) -> Self {
        Self {
            history: Timeline::new(states, setup.control),
            setup,
            since: Instant::now(),
            thought: None,
            hint: Vec::new(),
            is_adding: false,
            messages: Vec::new(),
            saved: None,
        }
    }

    pub fn any_game(&self) -> &AnyGame {
        &self.history.now().any_game
    }

    /// The seats that people have, or those that the engine has.
    pub fn seats(&self, of_people: bool) -> Vec<usize> {
        let seats = 0..self.any_game().rule().players();
        seats.filter(|&seat| self.setup.humans[seat] == of_people).collect()
    }

    pub fn name(&self, seat: usize) -> String {
        let (is_person, level, number) = (self.setup.humans[seat], self.setup.level, seat + 1);
        match (is_person, self.seats(is_person).len()) {
            (true, 1) => "You".to_owned(),
            (true, _) => format!("Player {number}"),
            (false, 1) => format!("Kagetsu level {level}"),
            (false, _) => format!("Kagetsu {number} (level {level})"),
        }
    }

    /// The time that is left, or without `--match` that has been used.
    pub fn clock(&self, seat: usize) -> Duration {
        let is_running = seat == self.any_game().actor() && self.ending_in_time().is_none();
        let running = if is_running { self.since.elapsed() } else { Duration::ZERO };
        let clock = self.history.now().clocks[seat].after(running);
        clock.left().unwrap_or(clock.used())
    }

    fn ending_in_time(&self) -> Option<Ending> {
        self.history.now().settled.or(self.any_game().ending(self.setup.draw_after))
    }

    pub fn ending(&self) -> Option<Ending> {
        let (game, seat) = (self.any_game(), self.any_game().actor());
        let is_late = self.setup.control.game.is_some() && self.clock(seat).is_zero();
        let on_time =
            || Ending::OnTime { loser: game.acting_side(), winner: game.opponent_of(seat) };
        self.ending_in_time().or(is_late.then(on_time))
    }

    /// The result, or what is to be done, a sentence each.
    pub fn status(&self) -> Vec<String> {
        let side = self.any_game().acting_side();
        let sentences = match self.ending() {
            Some(ending) => vec![format!("Result: {ending}")],
            None if self.is_adding => {
                vec![format!("{side} is to add a white stone and a black one")]
            }
            None if may_add(self.any_game()) => vec![
                format!("{side} is to swap, stay or add two stones"),
                "A move alone stays, so type add before the two".to_owned(),
            ],
            None => self.any_game().tasks(),
        };
        sentences.into_iter().map(|text| text + ".").collect()
    }

    pub fn is_engines_turn(&self) -> bool {
        !self.setup.humans[self.any_game().actor()] && self.ending().is_none()
    }

    pub fn is_thinking(&self) -> bool {
        self.is_engines_turn() || self.thought.is_some()
    }

    /// Lets the engine think for up to `wait`, and acts on its answer if that is ready.
    pub fn advance(&mut self, opponent: &Opponent, wait: Duration) -> Result<()> {
        if self.is_engines_turn() && self.thought.is_none() {
            self.think(opponent, Purpose::Turn);
        }
        let Some((purpose, thought)) = &self.thought else { return Ok(()) };
        let Some(Choice { actions, worth, is_from_book, .. }) = thought.answer(wait)? else {
            return Ok(());
        };
        let (names, side) = (Action::names(&actions), self.any_game().acting_side());
        let (purpose, source) = (*purpose, if is_from_book { ", from the book" } else { "" });
        self.thought = None;
        match purpose {
            _ if self.ending().is_some() => {}
            Purpose::Turn => {
                self.messages.push(format!("{side}: {names}{source}"));
                self.act(&actions)?;
            }
            Purpose::Hint => {
                let has_rate = self.any_game().rule().players() == 2;
                let worth = if has_rate { format!(" ({})", verdict(worth)) } else { String::new() };
                self.messages.push(format!("Hint: {names}{worth}{source}"));
                self.hint = actions;
            }
            Purpose::DrawOffer if (-worth).win_rate() > WORTH_PLAYING_ON => {
                self.messages.push("Kagetsu declines the draw.".to_owned())
            }
            Purpose::DrawOffer => self.settle(Ending::AgreedDraw),
        }
        Ok(())
    }

    fn think(&mut self, opponent: &Opponent, purpose: Purpose) {
        let control = self.setup.control;
        let left = control.game.map(|_| self.clock(self.any_game().actor()));
        let limits = Limits { started: Some(Instant::now()), ..control.limits(left) };
        let level = if purpose == Purpose::Turn { self.setup.level } else { Level::FULL };
        self.thought = Some((purpose, opponent.think(self.any_game().clone(), level, limits)));
    }

    /// A command that fails changes nothing.
    pub fn obey(&mut self, command: PlayCommand, opponent: &Opponent) -> Result<()> {
        use PlayCommand::{Act, Add, Draw, Hint, Resign};
        if let Act(_) | Add(_) | Hint | Draw | Resign = command {
            if let Some(ending) = self.ending() {
                bail!("the game is over: {ending}; try undo or new");
            }
            ensure!(!self.is_engines_turn(), "it is the engine's turn");
        }
        let (now, named) = (self.any_game(), |path: &Path| one_line(&path.display().to_string()));
        match command {
            Act(actions) if !self.is_adding && declines(now, &actions) => {
                self.act(&[Action::Stay, actions[0]])?
            }
            Act(actions) => self.act(&actions)?,
            Add(stones) => {
                ensure!(
                    may_add(now),
                    "two stones may be added only after the first three of swap2"
                );
                self.act(&stones)?;
                self.is_adding = stones.is_empty();
            }
            Hint => self.think(opponent, Purpose::Hint),
            Draw if self.seats(false).is_empty() => self.settle(Ending::AgreedDraw),
            Draw => {
                ensure!(now.rule().players() == 2, "among three players, the engine plays on");
                self.think(opponent, Purpose::DrawOffer)
            }
            Resign => self.settle(Ending::Resignation {
                loser: now.acting_side(),
                winner: now.opponent_of(now.actor()),
            }),
            PlayCommand::Undo => self.history.undo(self.setup.humans).map(|()| self.resume())?,
            PlayCommand::Redo => self.history.redo().map(|()| self.resume())?,
            PlayCommand::Level(level) => {
                self.setup.level = level;
                self.thought.take_if(|thought| thought.0 == Purpose::Turn);
                self.messages.push(format!("Kagetsu now plays at level {level}."));
            }
            PlayCommand::New => {
                self.begin(vec![AnyGame::new(now.rule(), now.board().size(), now.procedure())?])
            }
            PlayCommand::Save(path) => {
                let path = path.or(self.saved.clone()).context("give a name: save FILE")?;
                self.save(&path).with_context(|| named(&path))?;
            }
            PlayCommand::Load(path) => self.load(&path).with_context(|| named(&path))?,
            PlayCommand::Help => self.messages.push(HELP.to_owned()),
            PlayCommand::Quit => {}
        }
        Ok(())
    }

    fn act(&mut self, actions: &[Action]) -> Result<()> {
        if !actions.is_empty() {
            self.history.act(actions, self.since.elapsed())?;
            self.resume();
        }
        if actions.contains(&Action::Swap) {
            let [black, white] = [Side::Black, Side::White].map(|side| {
                match self.name(self.any_game().holder(side)).as_str() {
                    "You" => format!("you have {side}"),
                    name => format!("{name} has {side}"),
                }
            });
            self.messages.push(format!("After the swap, {black} and {white}."));
        }
        Ok(())
    }

    fn settle(&mut self, ending: Ending) {
        self.history.settle(ending, self.since.elapsed());
        self.resume();
    }

    fn begin(&mut self, states: Vec<AnyGame>) {
        (self.history, self.saved) = (Timeline::new(states, self.setup.control), None);
        self.resume();
    }

    /// Starts the actor's clock in a new position, and forgets what belonged to the old one.
    fn resume(&mut self) {
        (self.since, self.thought, self.is_adding) = (Instant::now(), None, false);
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
        self.ending().into_iter().for_each(|ending| builder.set_ending(ending));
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
        self.begin(states);
        self.messages.extend(reading.warnings.iter().map(|warning| format!("Warning: {warning}")));
        let under = if is_plain { format!(", under {rule}") } else { String::new() };
        self.messages.push(format!("Loaded game 1 of {count}{under}."));
        Ok(())
    }
}
