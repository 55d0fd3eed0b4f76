//! An engine as the command line names it, with its own settings.

use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use super::competitor::{Competitor, Fault};
use super::external::External;
use super::internal::{Internal, Style};
use super::process::Process;
use super::program::Program;
use crate::book::{Book, BookError};
use crate::engine::{Evaluation, Options};
use crate::eval::network::{Network, NetworkError};
use crate::games::TimeControl;
use crate::games::any_game::AnyGame;

#[derive(Debug, thiserror::Error)]
pub enum EntrantError {
    #[error("the command is empty, or a quotation mark is not closed")]
    Command,
    #[error("cannot start {0}: {1}")]
    Start(String, std::io::Error),
    #[error("{0:?} is not a setting; `kagetsu match --help` lists them")]
    Key(String),
    #[error(
        "{0:?} is not a setting of a program; `kagetsu match --help` lists them. \
         A program's own arguments go in quotes with its name"
    )]
    ProgramKey(String),
    #[error("{key}={value}: expected {expected}")]
    Value { key: String, value: String, expected: String },
    #[error("{0}: {1}")]
    Network(String, NetworkError),
    #[error("{0}: {1}")]
    Book(String, BookError),
    #[error("it has no limit: give --turn, --match, --nodes or --depth")]
    NoLimit,
    #[error("it has an increment, but no clock to add it to: give --match or match=")]
    NoClock,
}

#[derive(Clone, Debug)]
enum EntrantKind {
    Internal(Box<Style>),
    External(Program),
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub control: TimeControl,
    kind: EntrantKind,
}

impl Entrant {
    /// `text` is `self`, `self:key=value,…` or a command, and each of `settings` is a `key=value`.
    /// It makes sure that the engine can play.
    pub fn parse(
        text: &str,
        settings: &[String],
        control: TimeControl,
    ) -> Result<Self, EntrantError> {
        let inline = text.strip_prefix("self:").or((text == "self").then_some(""));
        let (name, kind) = match inline {
            Some(_) => (text.to_owned(), EntrantKind::Internal(Box::default())),
            None => {
                let program = Program::parse(text).ok_or(EntrantError::Command)?;
                (program.name(), EntrantKind::External(program))
            }
        };
        let mut entrant = Self { name: [&[name], settings].concat().join(" "), control, kind };
        let inline = inline.unwrap_or_default().split(',').filter(|text| !text.is_empty());
        for text in inline.chain(settings.iter().map(String::as_str)) {
            let (key, value) = text.split_once('=').unwrap_or((text, ""));
            entrant.set(&Setting { key: key.trim(), value: value.trim() })?;
        }
        entrant.check().map(|()| entrant)
    }

    pub fn internal(options: Options, control: TimeControl) -> Self {
        Self {
            name: "self".to_owned(),
            control,
            kind: EntrantKind::Internal(Box::new(Style { options, ..Style::default() })),
        }
    }

    fn set(&mut self, setting: &Setting) -> Result<(), EntrantError> {
        let control = &mut self.control;
        match (setting.key, &mut self.kind) {
            ("name", _) => setting.value.clone_into(&mut self.name),
            ("nodes", _) => control.nodes = Some(setting.number(1..=u64::MAX)?),
            ("depth", _) => control.depth = Some(setting.number(1..=100)?),
            ("threads", _) => control.threads = Some(setting.number(1..=Options::MAX_THREADS)?),
            ("hash", _) => control.hash_mebibytes = Some(setting.number(1..=4096)?),
            ("turn", _) => control.turn = Some(setting.time()?),
            ("match", _) => control.game = Some(setting.time()?),
            ("increment", _) => control.increment = setting.time()?,
            ("level", EntrantKind::Internal(style)) => {
                let level = setting.value.parse();
                style.options.level =
                    level.map_err(|_| setting.expected("a number from 1 to 10"))?;
                control.nodes = control.nodes.or(style.options.level.nodes());
            }
            (_, EntrantKind::Internal(style)) => setting.apply_to_self(style)?,
            (_, EntrantKind::External(program)) => setting.apply_to_program(program)?,
        }
        Ok(())
    }

    fn check(&self) -> Result<(), EntrantError> {
        if let EntrantKind::External(program) = &self.kind {
            let failure = |error| EntrantError::Start(program.path().to_owned(), error);
            Process::start(program.command()).map_err(failure)?;
        }
        match self.control {
            control if !control.has_limit() => Err(EntrantError::NoLimit),
            TimeControl { game: None, increment, .. } if !increment.is_zero() => {
                Err(EntrantError::NoClock)
            }
            _ => Ok(()),
        }
    }

    /// Finds out whether it knows the command that opens a game from `start`.
    pub fn check_can_open(&self, start: &AnyGame) -> Result<(), Fault> {
        match &self.kind {
            EntrantKind::Internal(_) => Ok(()),
            EntrantKind::External(program) => External::check_can_open(program, start),
        }
    }

    /// A checksum of the files that it plays with, which their names alone do not fix.
    pub fn checksum(&self) -> Option<u32> {
        let EntrantKind::Internal(style) = &self.kind else { return None };
        let network = match &style.options.evaluation {
            Evaluation::Network(network) => Some(network.weights().checksum()),
            _ => None,
        };
        network.into_iter().chain(style.book.as_ref().map(|book| book.0)).reduce(u32::wrapping_add)
    }

    pub fn book(&self) -> Option<&Book> {
        let EntrantKind::Internal(style) = &self.kind else { return None };
        style.book.as_ref().map(|book| &*book.1)
    }

    pub(super) fn player(&self) -> Box<dyn Competitor> {
        match &self.kind {
            EntrantKind::Internal(style) => Box::new(Internal::new(style, self.control)),
            EntrantKind::External(program) => {
                Box::new(External::new(program.clone(), self.control))
            }
        }
    }
}

struct Setting<'a> {
    key: &'a str,
    value: &'a str,
}

impl Setting<'_> {
    fn apply_to_self(&self, style: &mut Style) -> Result<(), EntrantError> {
        let Style { options, book, yardstick } = style;
        match self.key {
            "net" => {
                let network = Network::load(Path::new(self.value));
                let failure = |error| EntrantError::Network(self.value.to_owned(), error);
                options.evaluation = Evaluation::Network(network.map_err(failure)?);
            }
            "book" => {
                let failure = |error| EntrantError::Book(self.value.to_owned(), error);
                let opened = Book::open_read_only(Path::new(self.value)).map_err(failure)?;
                *book = Some((opened.checksum().map_err(failure)?, opened.into()));
            }
            "opening" => yardstick.opens_at_random = self.is_second("search", "random")?,
            "reds" => yardstick.is_greedy = self.is_second("search", "greedy")?,
            "evaluation" if self.is_second("network", "patterns")? => {
                options.evaluation = Evaluation::Patterns;
            }
            "evaluation" => {}
            key => {
                let entry = options.parameters.entries().into_iter().find(|entry| entry.0 == key);
                let (_, value, range) = entry.ok_or_else(|| EntrantError::Key(key.to_owned()))?;
                *value = self.number(range)?;
            }
        }
        Ok(())
    }

    fn apply_to_program(&self, program: &mut Program) -> Result<(), EntrantError> {
        let is_word = |key: &&str| !key.is_empty() && !key.contains(char::is_whitespace);
        match (self.key, self.key.strip_prefix("info.").filter(is_word)) {
            ("dir", _) if Path::new(self.value).is_dir() => {
                program.folder = Some(self.value.into());
            }
            ("dir", _) => return Err(self.expected("a folder that exists")),
            (_, Some(_)) if self.value.is_empty() || self.value.contains(char::is_control) => {
                return Err(self.expected("one line of text"));
            }
            (_, Some(key)) => program.info.push((key.to_owned(), self.value.to_owned())),
            (key, None) => return Err(EntrantError::ProgramKey(key.to_owned())),
        }
        Ok(())
    }

    fn expected(&self, expected: &str) -> EntrantError {
        EntrantError::Value {
            key: self.key.to_owned(),
            value: self.value.to_owned(),
            expected: expected.to_owned(),
        }
    }

    /// For a setting that has two values.
    fn is_second(&self, first: &str, second: &str) -> Result<bool, EntrantError> {
        match [first, second].contains(&self.value) {
            true => Ok(self.value == second),
            false => Err(self.expected(&format!("{first} or {second}"))),
        }
    }

    fn time(&self) -> Result<Duration, EntrantError> {
        humantime::parse_duration(self.value).map_err(|_| self.expected("a time such as 300ms"))
    }

    fn number<T: FromStr + PartialOrd + std::fmt::Display>(
        &self,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<T, EntrantError> {
        let number = self.value.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.expected(&format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }
}
