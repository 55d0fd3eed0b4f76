//! What a player can ask for, by typing or with a button.

use std::path::PathBuf;
use std::str::FromStr;

use crate::formats::record::notation::excerpt;
use crate::games::procedure::Action;

pub const HELP: &str = "Type a move such as h8, or undo, hint, new, save FILE, load FILE or quit. \
    In an opening: swap, stay, or a number to declare. A red stone: red h8.";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Act(Vec<Action>),
    Undo,
    Hint,
    New,
    /// With no name, to the file that was last saved.
    Save(Option<PathBuf>),
    Load(PathBuf),
    Help,
    Quit,
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is no move or command. {HELP}")]
pub struct ParseCommandError(String);

impl FromStr for Command {
    type Err = ParseCommandError;

    fn from_str(text: &str) -> Result<Self, ParseCommandError> {
        let text = text.trim_start_matches('\u{feff}').trim();
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let actions = |text: &str| Action::list(text).map(Self::Act).ok();
        let command = match (word.to_lowercase().as_str(), rest.trim()) {
            ("undo" | "u", "") => Some(Self::Undo),
            ("hint" | "?", "") => Some(Self::Hint),
            ("new", "") => Some(Self::New),
            ("help", "") => Some(Self::Help),
            ("quit" | "q" | "exit", "") => Some(Self::Quit),
            ("save", name) => Some(Self::Save((!name.is_empty()).then(|| name.into()))),
            ("load", name) if !name.is_empty() => Some(Self::Load(name.into())),
            ("red" | "declare" | "offer" | "keep", rest) => actions(&format!("{word}:{rest}")),
            _ => actions(text),
        };
        command.ok_or_else(|| ParseCommandError(excerpt(text)))
    }
}
