//! An engine as the command line names it.

use std::path::Path;
use std::str::FromStr;

use super::competitor::Competitor;
use super::external::External;
use super::internal::{Internal, Style};
use super::process::Process;
use crate::book::{Book, BookError};
use crate::engine::{Evaluation, Options};
use crate::eval::network::{Network, NetworkError};
use crate::games::TimeControl;

#[derive(Debug, thiserror::Error)]
pub enum EntrantError {
    #[error("the command is empty, or a quotation mark is not closed")]
    Command,
    #[error("cannot start {0}: {1}")]
    Start(String, std::io::Error),
    #[error("{0:?} is not a setting; `kagetsu match --help` lists them")]
    Key(String),
    #[error("{key}={value}: expected {expected}")]
    Value { key: String, value: String, expected: String },
    #[error("{0}: {1}")]
    Network(String, NetworkError),
    #[error("{0}: {1}")]
    Book(String, BookError),
    #[error("it has no limit: give --turn, --match, --nodes or --depth")]
    NoLimit,
}

#[derive(Clone, Debug)]
enum EntrantKind {
    Internal(Box<Style>),
    External(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Entrant {
    pub name: String,
    pub control: TimeControl,
    kind: EntrantKind,
}

impl Entrant {
    /// Reads `self`, `self:key=value,…` or a command, and makes sure that it can play.
    pub fn parse(text: &str, control: TimeControl) -> Result<Self, EntrantError> {
        let entrant = match text.strip_prefix("self:").or((text == "self").then_some("")) {
            Some(settings) => Self::with_settings(text, settings, control)?,
            None => Self::program(text, control)?,
        };
        if entrant.control.has_limit() { Ok(entrant) } else { Err(EntrantError::NoLimit) }
    }

    pub fn internal(options: Options, control: TimeControl) -> Self {
        Self {
            name: "self".to_owned(),
            control,
            kind: EntrantKind::Internal(Box::new(Style { options, ..Style::default() })),
        }
    }

    fn program(text: &str, control: TimeControl) -> Result<Self, EntrantError> {
        // A path needs no quoting of its own, whatever spaces and backslashes it has.
        let words = if Path::new(text).is_file() {
            Some(vec![text.to_owned()])
        } else {
            shlex::split(text)
        };
        let words = words.filter(|words| !words.is_empty()).ok_or(EntrantError::Command)?;
        Process::start(&words).map_err(|error| EntrantError::Start(words[0].clone(), error))?;
        let file_name = |word: &String| {
            Path::new(word).file_name().map_or(word.clone(), |name| name.display().to_string())
        };
        let name = words.iter().map(file_name).collect::<Vec<_>>().join(" ");
        Ok(Self { name, control, kind: EntrantKind::External(words) })
    }

    fn with_settings(
        text: &str,
        settings: &str,
        mut control: TimeControl,
    ) -> Result<Self, EntrantError> {
        let (mut name, mut options) = (text.to_owned(), Options::default());
        let (mut book, mut opens_at_random, mut is_greedy) = (None, false, false);
        for setting in settings.split(',').filter(|setting| !setting.is_empty()) {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let setting = Setting { key: key.trim(), value: value.trim() };
            match setting.key {
                "name" => setting.value.clone_into(&mut name),
                "nodes" => control.nodes = Some(setting.number(1..=u64::MAX)?),
                "depth" => control.depth = Some(setting.number(1..=100)?),
                "threads" => control.threads = Some(setting.number(1..=Options::MAX_THREADS)?),
                "hash" => control.hash_mebibytes = Some(setting.number(1..=4096)?),
                "turn" => {
                    let turn = humantime::parse_duration(setting.value);
                    control.turn =
                        Some(turn.map_err(|_| setting.expected("a time such as 300ms"))?);
                }
                "net" => {
                    let network = Network::load(Path::new(setting.value));
                    let failure = |error| EntrantError::Network(setting.value.to_owned(), error);
                    options.evaluation = Evaluation::Network(network.map_err(failure)?);
                }
                "book" => {
                    let failure = |error| EntrantError::Book(setting.value.to_owned(), error);
                    book = Some(Book::load(Path::new(setting.value)).map_err(failure)?.into());
                }
                "level" => {
                    options.level = setting
                        .value
                        .parse()
                        .map_err(|_| setting.expected("a number from 1 to 10"))?;
                    control.nodes = control.nodes.or(options.level.nodes());
                }
                "opening" if ["random", "search"].contains(&setting.value) => {
                    opens_at_random = setting.value == "random"
                }
                "opening" => return Err(setting.expected("search or random")),
                "reds" if ["greedy", "search"].contains(&setting.value) => {
                    is_greedy = setting.value == "greedy"
                }
                "reds" => return Err(setting.expected("search or greedy")),
                "evaluation" if setting.value == "patterns" => {
                    options.evaluation = Evaluation::Patterns
                }
                "evaluation" if setting.value == "network" => {}
                "evaluation" => return Err(setting.expected("network or patterns")),
                key => {
                    let entry =
                        options.parameters.entries().into_iter().find(|entry| entry.0 == key);
                    let (_, value, range) =
                        entry.ok_or_else(|| EntrantError::Key(key.to_owned()))?;
                    *value = setting.number(range)?;
                }
            }
        }
        Ok(Self {
            name,
            control,
            kind: EntrantKind::Internal(Box::new(Style {
                options,
                book,
                opens_at_random,
                is_greedy,
            })),
        })
    }

    /// A checksum of the files that it plays with, which their names alone do not fix.
    pub fn checksum(&self) -> Option<u32> {
        let EntrantKind::Internal(style) = &self.kind else { return None };
        let network = match &style.options.evaluation {
            Evaluation::Network(network) => Some(network.weights().checksum()),
            _ => None,
        };
        network.into_iter().chain(self.book().map(Book::checksum)).reduce(u32::wrapping_add)
    }

    pub fn book(&self) -> Option<&Book> {
        let EntrantKind::Internal(style) = &self.kind else { return None };
        style.book.as_deref()
    }

    pub(super) fn player(&self) -> Box<dyn Competitor> {
        match &self.kind {
            EntrantKind::Internal(style) => Box::new(Internal::new(style, self.control)),
            EntrantKind::External(words) => Box::new(External::new(words.clone(), self.control)),
        }
    }
}

struct Setting<'a> {
    key: &'a str,
    value: &'a str,
}

impl Setting<'_> {
    fn expected(&self, expected: &str) -> EntrantError {
        EntrantError::Value {
            key: self.key.to_owned(),
            value: self.value.to_owned(),
            expected: expected.to_owned(),
        }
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
