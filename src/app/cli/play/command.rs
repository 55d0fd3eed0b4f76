//! What a player can ask for, by typing or with a button.

use std::path::PathBuf;
use std::str::FromStr;

use crate::engine::level::{Level, LevelError};
use crate::games::any_game::AnyGame;
use crate::games::notation::excerpt;
use crate::games::procedure::{Action, Step};

pub const HELP: &str = "Type a move such as h8, or undo, redo, hint, draw, resign, level N, new, \
    save FILE, load FILE or quit. In an opening: swap, stay, add, or a number to declare. \
    A red stone: red h8.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PlayCommand {
    Act(Vec<Action>),
    /// Chooses to add Swap2's two stones, and places those that are named.
    Add(Vec<Action>),
    Undo,
    Redo,
    Hint,
    Draw,
    Resign,
    Level(Level),
    New,
    /// With no name, to the file that was last saved.
    Save(Option<PathBuf>),
    Load(PathBuf),
    Help,
    Quit,
}

#[derive(Debug, thiserror::Error)]
pub enum ParseCommandError {
    #[error("{0:?} is no move or command. {HELP}")]
    Unknown(String),
    #[error(transparent)]
    Level(#[from] LevelError),
}

impl FromStr for PlayCommand {
    type Err = ParseCommandError;

    fn from_str(text: &str) -> Result<Self, ParseCommandError> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let actions = |text: &str| Action::list(text).map(Self::Act).ok();
        let command = match (word.to_lowercase().as_str(), rest.trim()) {
            ("undo" | "u", "") => Some(Self::Undo),
            ("redo", "") => Some(Self::Redo),
            ("hint" | "?", "") => Some(Self::Hint),
            ("draw", "") => Some(Self::Draw),
            ("resign", "") => Some(Self::Resign),
            ("level", number) => Some(Self::Level(number.parse()?)),
            ("new", "") => Some(Self::New),
            ("help", "") => Some(Self::Help),
            ("quit" | "q" | "exit", "") => Some(Self::Quit),
            ("save", name) => Some(Self::Save((!name.is_empty()).then(|| name.into()))),
            ("load", name) if !name.is_empty() => Some(Self::Load(name.into())),
            ("add", stones) => Action::list(stones).map(Self::Add).ok(),
            ("red" | "declare" | "offer" | "keep", rest) => actions(&format!("{word}:{rest}")),
            _ => actions(text),
        };
        command.ok_or_else(|| ParseCommandError::Unknown(excerpt(text)))
    }
}

/// Whether the actor has Swap2's choice, to take a colour or to add two stones.
pub fn may_add(any_game: &AnyGame) -> bool {
    let AnyGame::Plain(procedure_game) = any_game else { return false };
    let ways = procedure_game.ways();
    ways.iter().any(|way| matches!(way.0, Step::Swap(_)))
        && ways.iter().any(|way| matches!(way.0, Step::Place(..)))
}

/// Whether `typed`, which is all that remains of a line, is a lone move that declines that choice.
pub fn declines(any_game: &AnyGame, typed: &[Action]) -> bool {
    matches!(typed, [Action::Place(_)]) && may_add(any_game)
}
