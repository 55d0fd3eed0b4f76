//! The folder of a match: its definition, a journal of finished games, and a file for each game.

use std::cmp::Ordering;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::play::Played;
use super::{Definition, export};
use crate::formats::record::{self, Format};
use crate::support::files;
use crate::support::lock::{Lock, lock_beside};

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
    #[error("the match there has {0} games, and --games can only extend it")]
    Longer(u32),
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
    /// It is not on the journal, for on Windows that would keep everyone from reading it.
    _lock: Lock,
}

impl Folder {
    /// Opens, extends or creates the folder of `definition`, and calls `each` with its finished games.
    pub fn open(
        path: &Path,
        definition: &Definition,
        mut each: impl FnMut(Played),
    ) -> Result<Self, FolderError> {
        if !path.join(DEFINITION).exists() {
            at(path, |path| create(path, definition))?;
        }
        let lock = at(&path.join(JOURNAL), |path| Ok(lock_beside(path)?))?;
        let games = Self::expect(path, definition)?.games;
        at(path, |path| match games.cmp(&definition.games) {
            Ordering::Less => write_definition(path, definition),
            Ordering::Equal => Ok(()),
            Ordering::Greater => Err(FolderFault::Longer(games)),
        })?;
        let journal = at(&path.join(JOURNAL), |path| {
            let mut journal =
                File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            let end = read_journal(&journal, definition, |game, _| each(game))?;
            journal.set_len(end)?;
            journal.seek(SeekFrom::Start(end))?;
            Ok(journal)
        })?;
        Ok(Self { path: path.to_owned(), definition: definition.clone(), journal, _lock: lock })
    }

    /// The match that has been begun in a folder, if any.
    pub fn begun(path: &Path) -> Result<Option<Definition>, FolderError> {
        path.join(DEFINITION).exists().then(|| Self::definition(path)).transpose()
    }

    fn definition(path: &Path) -> Result<Definition, FolderError> {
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

    /// The folder's own definition, which must be `definition` but for its length.
    fn expect(path: &Path, definition: &Definition) -> Result<Definition, FolderError> {
        let own = Self::definition(path)?;
        let differences = definition.differences(&own);
        at(path, |_| {
            if differences.is_empty() { Ok(own) } else { Err(FolderFault::OtherMatch(differences)) }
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

/// The folders of a match's shards. They are only read, and may still be growing.
pub struct Parts {
    /// That of the longest.
    pub definition: Definition,
    journals: Vec<PathBuf>,
    /// For each game its number, its journal, and where its line begins.
    index: Vec<(u32, usize, u64)>,
}

impl Parts {
    /// Checks them all. There must be at least one.
    pub fn open(paths: &[PathBuf]) -> Result<Self, FolderError> {
        let mut longest = Folder::definition(&paths[0])?;
        let journals: Vec<PathBuf> = paths.iter().map(|path| path.join(JOURNAL)).collect();
        let mut index = Vec::new();
        for (part, path) in paths.iter().enumerate() {
            let own = Folder::expect(path, &longest)?;
            let note = |game: Played, start| index.push((game.number, part, start));
            at(&journals[part], |path| read_journal(&File::open(path)?, &own, note))?;
            longest = if own.games > longest.games { own } else { longest };
        }
        index.sort_unstable();
        Ok(Self { definition: longest, journals, index })
    }

    /// In the order of their numbers, so that a sequential test goes as it would on one machine.
    pub fn games(&self) -> impl Iterator<Item = Result<Played, FolderError>> {
        self.index.iter().map(|&(_, part, start)| {
            at(&self.journals[part], |path| {
                let (mut journal, mut line) = (BufReader::new(File::open(path)?), Vec::new());
                journal.seek(SeekFrom::Start(start))?;
                journal.read_until(b'\n', &mut line)?;
                Ok(serde_json::from_slice(&line)?)
            })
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
    write_definition(path, definition)
}

fn write_definition(path: &Path, definition: &Definition) -> Result<(), FolderFault> {
    let text =
        serde_json::to_string_pretty(&Versioned { version: VERSION, content: definition })? + "\n";
    Ok(files::replace(&path.join(DEFINITION), text.as_bytes())?)
}

/// Calls `each` with a game and where its line begins, and returns where the whole lines end.
/// A last line that was cut off while being written is no game.
fn read_journal(
    journal: &File,
    definition: &Definition,
    mut each: impl FnMut(Played, u64),
) -> Result<u64, FolderFault> {
    let (mut journal, mut line, mut end) = (BufReader::new(journal), Vec::new(), 0);
    let (schedule, size) = (definition.schedule(), definition.conditions.size);
    let belongs = |game: &Played| {
        schedule(game.number).is_some_and(|fixture| fixture.seats[..] == game.seats())
            && game.winner.iter().chain(&game.forfeit).all(|engine| game.engines().contains(engine))
            && game.moves.iter().all(|timed| size.contains(timed.point))
            && game.reds().all(|(_, point)| size.contains(point))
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
                end,
            );
        }
        end += line.len() as u64;
    }
    Ok(end)
}
