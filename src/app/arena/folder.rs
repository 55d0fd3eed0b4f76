//! The folder of a match: its definition, a journal of finished games, and a file for each game.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::play::Played;
use super::{Definition, export};
use crate::formats::record::{self, Format};
use crate::support::{files, lock};

const VERSION: u32 = 1;
const DEFINITION: &str = "match.json";
const JOURNAL: &str = "games.jsonl";

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct FolderError {
    path: PathBuf,
    problem: FolderFault,
}

#[derive(Debug, thiserror::Error)]
enum FolderFault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the folder holds other files, and no match; give a new or empty one")]
    Foreign,
    #[error("the folder is of a different match, with other {}", .0.join(", "))]
    OtherMatch(Vec<String>),
    #[error("the match has format {0}, and this Kagetsu reads format {VERSION}")]
    Version(u32),
    #[error("the file is damaged: {0}")]
    Damaged(#[from] serde_json::Error),
    #[error("line {0} is not a game of this match")]
    Line(usize),
}

/// Runs `work`, and blames `path` for its failure.
fn at<T>(
    path: &Path,
    work: impl FnOnce(&Path) -> Result<T, FolderFault>,
) -> Result<T, FolderError> {
    work(path).map_err(|problem| FolderError { path: path.to_owned(), problem })
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

pub struct Folder {
    path: PathBuf,
    definition: Definition,
    journal: File,
}

impl Folder {
    /// Opens or creates the folder of `definition`, and calls `each` with its finished games.
    pub fn open(
        path: &Path,
        definition: &Definition,
        each: impl FnMut(Played),
    ) -> Result<Self, FolderError> {
        if path.join(DEFINITION).exists() {
            Self::expect(path, definition)?;
        } else {
            at(path, |path| create(path, definition))?;
        }
        let journal = at(&path.join(JOURNAL), |path| {
            let mut journal = lock::open_exclusively(path)?;
            let end = read_journal(&journal, definition, each)?;
            journal.set_len(end)?;
            journal.seek(SeekFrom::Start(end))?;
            Ok(journal)
        })?;
        Ok(Self { path: path.to_owned(), definition: definition.clone(), journal })
    }

    pub fn definition(path: &Path) -> Result<Definition, FolderError> {
        at(&path.join(DEFINITION), |path| {
            let bytes = fs::read(path)?;
            match serde_json::from_slice::<Versioned<serde::de::IgnoredAny>>(&bytes)?.version {
                VERSION => {}
                other => return Err(FolderFault::Version(other)),
            }
            let definition = serde_json::from_slice::<Versioned<Definition>>(&bytes)?.content;
            match definition.engines.len() >= definition.conditions.rule.players()
                && definition.names.len() == definition.engines.len()
            {
                true => Ok(definition),
                false => Err(FolderFault::Damaged(serde::de::Error::custom(
                    "engines and names do not agree",
                ))),
            }
        })
    }

    /// Calls `each` with the games of a folder of `definition`, and changes nothing there.
    pub fn read(
        path: &Path,
        definition: &Definition,
        each: impl FnMut(Played),
    ) -> Result<(), FolderError> {
        Self::expect(path, definition)?;
        at(&path.join(JOURNAL), |path| read_journal(&File::open(path)?, definition, each)).map(drop)
    }

    fn expect(path: &Path, definition: &Definition) -> Result<(), FolderError> {
        let differences = definition.differences(&Self::definition(path)?);
        at(path, |_| {
            if differences.is_empty() { Ok(()) } else { Err(FolderFault::OtherMatch(differences)) }
        })
    }

    /// The journal's line comes last: without it the game is played again, and its files replaced.
    pub fn add(&mut self, game: &Played) -> Result<(), FolderError> {
        let formats = [("sgf", Format::Sgf), ("psq", Format::Psq)];
        // Only SGF can hold the three-colour games.
        let count = if self.definition.conditions.rule.plain().is_ok() { 2 } else { 1 };
        for (extension, format) in formats.into_iter().take(count) {
            at(&self.path.join(format!("game-{:06}.{extension}", game.number + 1)), |path| {
                let record = export::record(&self.definition, game).map_err(io::Error::other)?;
                let written = record::write(&[record], format, None).map_err(io::Error::other)?;
                Ok(fs::write(path, written.bytes)?)
            })?;
        }
        at(&self.path.join(JOURNAL), |_| {
            Ok(self.journal.write_all((serde_json::to_string(game)? + "\n").as_bytes())?)
        })
    }
}

fn create(path: &Path, definition: &Definition) -> Result<(), FolderFault> {
    fs::create_dir_all(path)?;
    for entry in fs::read_dir(path)? {
        // Hidden files are a file manager's, or ours from a run killed at this very step.
        if !entry?.file_name().as_encoded_bytes().starts_with(b".") {
            return Err(FolderFault::Foreign);
        }
    }
    let text =
        serde_json::to_string_pretty(&Versioned { version: VERSION, content: definition })? + "\n";
    Ok(files::replace(&path.join(DEFINITION), text.as_bytes())?)
}

/// Returns where the whole lines end. A last line that was cut off while being written is no game.
fn read_journal(
    journal: &File,
    definition: &Definition,
    mut each: impl FnMut(Played),
) -> Result<u64, FolderFault> {
    let (mut journal, mut line, mut end) = (BufReader::new(journal), Vec::new(), 0);
    let schedule = definition.schedule();
    let belongs = |game: &Played| {
        schedule(game.number).is_some_and(|fixture| fixture.seats[..] == game.seats())
            && game.winner.iter().chain(&game.forfeit).all(|engine| game.engines().contains(engine))
            && game.moves.iter().all(|timed| definition.conditions.size.contains(timed.point))
    };
    for number in 1.. {
        line.clear();
        journal.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            break;
        }
        if !line.trim_ascii().is_empty() {
            each(
                serde_json::from_slice(&line)
                    .ok()
                    .filter(belongs)
                    .ok_or(FolderFault::Line(number))?,
            );
        }
        end += line.len() as u64;
    }
    Ok(end)
}
