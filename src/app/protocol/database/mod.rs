//! Yixin-Board's database, and the book that searches use, which are one and the same.

mod branches;
mod edits;
mod file;
mod queries;
mod transfers;

use std::fmt::Display;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use file::DatabaseFile;
pub use file::names_yixin_database;

use super::command::{Coordinates, DatabaseCommand, PositionEdit, Query, Refusal, Transfer};
use super::host::Host;
use super::host_board::HostBoard;
use super::output::HostOutput;
use crate::book::{Book, BookError, Lookup};
use crate::games::notation::one_line;
use crate::position::rules::Rule;

/// What is opened if the user has named no file.
const USUAL_FILE: &str = "kagetsu.book";
/// Both Yixin-Boards overrun a buffer of 8 KiB with a longer line for their log.
const MOST_LOGGED_LETTERS: usize = 1000;

/// What the host has said so far, as far as a database command depends on it.
pub struct HostState {
    pub host: Host,
    pub rule: Result<Rule, Refusal>,
    pub board: Result<HostBoard, Refusal>,
}

pub struct HostDatabase {
    output: HostOutput,
    /// The file that was named last.
    path: Option<PathBuf>,
    open: Option<DatabaseFile>,
    /// Those that were open, and that a search may still be writing to.
    closing: Vec<DatabaseFile>,
    /// False until the host shows that it is no Gomocup host, under which no file is written.
    may_write: bool,
    is_read_only: bool,
    /// Whether what the hash table has learnt from the database may no longer hold.
    is_hash_stale: bool,
}

impl HostDatabase {
    /// `book` is the one at `path`, open for reading, if there is one.
    pub fn new(output: HostOutput, path: Option<PathBuf>, book: Option<Arc<Book>>) -> Self {
        let open = book.map(|book| DatabaseFile::of_book(&path.clone().unwrap_or_default(), book));
        Self {
            output,
            path,
            open,
            closing: Vec::new(),
            may_write: false,
            is_read_only: false,
            is_hash_stale: false,
        }
    }

    pub fn book(&self) -> Option<Arc<Book>> {
        self.open.as_ref().map(|file| Arc::clone(&file.book))
    }

    pub fn may_write(&self) -> bool {
        self.may_write
    }

    /// A tournament should not be played without the book because of a mistyped name.
    pub fn check_book_exists(&self) -> Result<(), Refusal> {
        match &self.path {
            Some(path) if self.open.is_none() && !self.may_write => {
                let hint = "it is no book; `kagetsu book import` makes one of it";
                Err(refusal(path, if path.exists() { hint } else { "there is no such file" }))
            }
            _ => Ok(()),
        }
    }

    /// Opens the book of the command line anew, for writing. Nothing else may hold it.
    pub fn allow_writing(&mut self) {
        if !std::mem::replace(&mut self.may_write, true)
            && let Some(path) = &self.path
        {
            self.open = None;
            let open = if names_yixin_database(path) {
                DatabaseFile::open
            } else {
                DatabaseFile::open_book
            };
            match open(path) {
                Ok(file) => self.open = Some(file),
                Err(error) => self.say(refusal(path, error)),
            }
        }
    }

    /// Carries the command out, and sends its reply.
    pub fn answer(&mut self, command: DatabaseCommand, state: &HostState) {
        let result = match command {
            DatabaseCommand::Use(true) => {
                self.open(self.path.clone().unwrap_or(USUAL_FILE.into()), state.host)
            }
            DatabaseCommand::Use(false) => {
                self.replace(None);
                Ok(())
            }
            DatabaseCommand::ReadOnly(is_read_only) => {
                self.is_read_only = is_read_only;
                Ok(())
            }
            DatabaseCommand::Open(path) => self.open(path, state.host),
            DatabaseCommand::Save => self.file().and_then(|file| self.save_now(file, state.host)),
            DatabaseCommand::Query(query, moves) => self.query(query, &moves, state),
            DatabaseCommand::Edit(edit, moves) => self.edit(&edit, &moves, state),
            DatabaseCommand::Label(point, text, moves) => self.label(point, &text, &moves, state),
            DatabaseCommand::Transfer(transfer, path) => self.transfer(transfer, &path, state),
            DatabaseCommand::Unsupported => {
                Err(Refusal::Remark("only Yixin itself has that command"))
            }
        };
        result.unwrap_or_else(|refusal| self.say(refusal));
        self.open.iter().for_each(|file| file.set_read_only(self.is_read_only));
    }

    /// Does what had to wait until no search runs, and tells whether to clear the hash table.
    pub fn settle(&mut self, host: Host) -> bool {
        for file in self.closing.iter().chain(&self.open) {
            // Piskvork would take an `ERROR` for the next move.
            if let Err(error) = file.book.check() {
                self.say(format_args!("MESSAGE the book {} failed: {error}", file.path.display()));
            }
        }
        for file in take(&mut self.closing) {
            self.save(&file, host).err().into_iter().for_each(|refusal| self.say(refusal));
        }
        take(&mut self.is_hash_stale)
    }

    pub fn close(&mut self, host: Host) {
        self.replace(None);
        self.settle(host);
    }

    /// If the file cannot be opened, the former one stays.
    fn open(&mut self, path: PathBuf, host: Host) -> Result<(), Refusal> {
        if let Some(file) = self.open.as_ref().filter(|file| file.is_at(&path)) {
            self.is_hash_stale = true;
            return self.in_dialog("LOAD", &path, host, || file.refresh());
        }
        let file = match self.closing.iter().position(|file| file.is_at(&path)) {
            Some(index) => self.closing.remove(index),
            None => self.in_dialog("LOAD", &path, host, || DatabaseFile::open(&path))?,
        };
        if file.is_protected {
            self.say(format_args!("MESSAGE the file {} can only be read", path.display()));
        }
        self.replace(Some(file));
        self.path = Some(path);
        Ok(())
    }

    fn replace(&mut self, file: Option<DatabaseFile>) {
        if let Some(old) = std::mem::replace(&mut self.open, file) {
            self.closing.push(old);
            self.is_hash_stale = true;
        }
    }

    fn file(&self) -> Result<&DatabaseFile, Refusal> {
        self.open.as_ref().ok_or(Refusal::Remark("no database is open"))
    }

    fn file_to_edit(&self) -> Result<&DatabaseFile, Refusal> {
        let file = Some(self.file()?).filter(|file| !file.book.is_read_only());
        file.ok_or(Refusal::Remark("the database is read-only, and was not changed"))
    }

    fn save_now(&self, file: &DatabaseFile, host: Host) -> Result<(), Refusal> {
        self.save(file, host)?;
        self.say(format_args!("MESSAGE saved {}", file.path.display()));
        Ok(())
    }

    fn save(&self, file: &DatabaseFile, host: Host) -> Result<(), Refusal> {
        if file.needs_saving().map_err(|error| refusal(&file.path, error))? {
            let left_out = self.in_dialog("SAVE", &file.path, host, || file.save())?.left_out;
            if left_out > 0 {
                self.say(format_args!(
                    "MESSAGE a .db file cannot hold {left_out} of the positions, so only the book beside it has them"
                ));
            }
        }
        Ok(())
    }

    /// The fork shows a dialog from `START` to `DONE`, so `DONE` follows a failure too.
    fn in_dialog<T>(
        &self,
        verb: &str,
        path: &Path,
        host: Host,
        work: impl FnOnce() -> Result<T, BookError>,
    ) -> Result<T, Refusal> {
        let announce = |stage: &str| {
            if host.reads_database_text() {
                self.say(format_args!("MESSAGE DATABASE {verb} {stage}"));
            }
        };
        announce(&format!("START {}", path.display()));
        let result = work();
        announce("DONE");
        result.map_err(|error| refusal(path, error))
    }

    /// The GUIs ask after every move, so with no database open there is no reply.
    fn query(&self, query: Query, moves: &[Coordinates], state: &HostState) -> Result<(), Refusal> {
        let Some(DatabaseFile { book, path, .. }) = &self.open else { return Ok(()) };
        let board = state.board.clone()?.with_moves(moves)?;
        let game = board.game(state.rule.clone()?);
        let answer = || {
            let snapshot = book.snapshot()?;
            self.output.send(queries::answer(query, &snapshot, &game, &board, state.host)?).ok();
            // As in Rapfi, a position that the user has looked at can be found again from its parent.
            let is_visit = matches!(query, Query::Children { .. }) && !moves.is_empty();
            if is_visit && !book.is_read_only() && snapshot.get(&game)?.is_none() {
                book.edit_within(Some(Duration::from_millis(100)), |it| it.update(&game, |_| ()))?;
            }
            Ok(())
        };
        match answer() {
            Ok(()) | Err(BookError::Busy) => Ok(()),
            Err(error) => Err(refusal(path, error)),
        }
    }

    fn edit(
        &mut self,
        edit: &PositionEdit,
        moves: &[Coordinates],
        state: &HostState,
    ) -> Result<(), Refusal> {
        let DatabaseFile { book, path, .. } = self.file_to_edit()?;
        let game = state.board.clone()?.with_moves(moves)?.game(state.rule.clone()?);
        let deleted = book.edit(|editor| edits::apply(edit, editor, &game));
        let deleted = deleted.map_err(|error| refusal(path, error))?;
        self.is_hash_stale |= !matches!(edit, PositionEdit::Comment(_));
        match edit {
            PositionEdit::Claim { .. } => self.query(Query::Claim, moves, state),
            PositionEdit::DeleteChildren { .. } => {
                self.say(format_args!("MESSAGE deleted {deleted} positions"));
                self.query(Query::Children { with_comment: false }, moves, state)
            }
            _ => Ok(()),
        }
    }

    fn label(
        &self,
        point: Option<Coordinates>,
        text: &str,
        moves: &[Coordinates],
        state: &HostState,
    ) -> Result<(), Refusal> {
        let DatabaseFile { book, path, .. } = self.file_to_edit()?;
        let (&point, moves) = (point.as_ref().map(|point| (point, moves)))
            .or(moves.split_last())
            .ok_or(Refusal::Expected("a point, or a last move to label"))?;
        let board = state.board.clone()?.with_moves(moves)?;
        let (game, point) = (board.game(state.rule.clone()?), board.vacant(point)?);
        book.edit(|editor| edits::label(editor, &game, point, text))
            .map_err(|error| refusal(path, error))
    }

    fn transfer(
        &mut self,
        transfer: Transfer,
        path: &Path,
        state: &HostState,
    ) -> Result<(), Refusal> {
        let file = self.file()?;
        if file.is_at(path) {
            return Err(refusal(path, "that is the open database"));
        }
        // As in Rapfi, the GUI's read-only switch does not stop an import.
        if transfer.is_import() && file.is_protected {
            return Err(refusal(&file.path, "it can only be read"));
        }
        let (rule, board) = (state.rule.clone()?, state.board.as_ref().map_err(Clone::clone));
        let remarks = transfers::carry_out(transfer, &file.book, path, rule, board?);
        for remark in remarks.map_err(|error| refusal(path, error))? {
            self.say(format_args!("MESSAGE {remark}"));
        }
        self.is_hash_stale |= transfer.is_import();
        Ok(())
    }

    /// If the host has gone, the files must still be saved, so that is no error here.
    fn say(&self, line: impl Display) {
        let line = one_line(&line.to_string()).chars().take(MOST_LOGGED_LETTERS).collect();
        self.output.send([line]).ok();
    }
}

fn refusal(path: &Path, cause: impl Display) -> Refusal {
    Refusal::File(one_line(&format!("{}: {cause}", path.display())))
}
