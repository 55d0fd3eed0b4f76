//! A position given on the command line: as moves, as a set-up, or as a file.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::branches::TreePlace;
use super::source::SourceArguments;
use crate::formats::record::{Builder, Record, typed_moves};
use crate::games::notation::{move_list, one_line};
use crate::games::opening::named::Named;
use crate::games::procedure::Action;
use crate::games::tricolour::{ColouredGame, ColouredRule};
use crate::position::board::{Cell, Colour, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::support::files;

/// What a command gets that also takes the three-colour games.
pub enum Given {
    Plain(TreePlace),
    Coloured(Box<ColouredGame>),
}

#[derive(clap::Args)]
pub struct PositionArguments {
    /// The moves from the empty board, such as h8 i9; an opening, such as Kagetsu; a link;
    /// or a game file, which moves may follow to choose a branch
    #[arg(value_name = "MOVES|FILE")]
    pub moves: Vec<OsString>,
    /// Stop after this many moves
    #[arg(long = "move", value_name = "N")]
    move_count: Option<usize>,
    /// Black's stones in a set-up. The counts need not balance
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// White's stones in a set-up
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// Who is to move: black or white [default: as the number of stones implies]
    #[arg(long)]
    side: Option<Colour>,
    #[command(flatten)]
    pub source: SourceArguments,
}

impl PositionArguments {
    pub fn is_given(&self) -> bool {
        !self.moves.is_empty() || self.is_set_up()
    }

    fn is_set_up(&self) -> bool {
        self.black.is_some() || self.white.is_some()
    }

    pub fn text(&self) -> String {
        self.moves.join(" ".as_ref()).to_string_lossy().into_owned()
    }

    pub fn file(&self) -> Option<&Path> {
        file_among(self.moves.get(..1)?)
    }

    /// The file, if all its games are meant.
    fn whole_file(&self) -> Option<&Path> {
        file_among(&self.moves).filter(|_| self.move_count.is_none() && !self.is_set_up())
    }

    /// As [`Self::record`], but all the file's games unless one is named.
    pub fn records(&self) -> Result<Vec<Record>> {
        self.whole_file().map_or_else(|| Ok(vec![self.record()?]), |path| self.source.all(path))
    }

    /// As [`Self::records`], but they may be three-colour games.
    pub fn records_of_any_rule(&self) -> Result<Vec<Record>> {
        Ok(match self.whole_file() {
            Some(path) => self.source.all_of_any_rule(path)?,
            None => vec![match self.given()? {
                Given::Plain(place) => place.into_line(),
                Given::Coloured(game) => game.record(|_| String::new()).finish(),
            }],
        })
    }

    /// The file's game, or the set-up followed by the moves, as far as `--move` says. It has a rule.
    pub fn record(&self) -> Result<Record> {
        self.cut(self.whole_record()?)
    }

    /// As [`Self::record`], or else a three-colour game.
    pub fn given(&self) -> Result<Given> {
        let game =
            match (self.file().filter(|_| !self.is_set_up()), self.source.game.coloured_rule()) {
                (Some(path), _) => {
                    let record = self.source.one_of_any_rule(path)?;
                    let Some(rule) = ColouredRule::stated_in(&record) else {
                        return self.place(record).map(Given::Plain);
                    };
                    ensure!(self.moves.len() == 1, "a game of {rule} has no branches");
                    ColouredGame::from_record(rule, &record)
                        .with_context(|| path.display().to_string())?
                }
                (None, Some(rule)) => {
                    ensure!(
                        !self.is_set_up() && self.side.is_none(),
                        "{rule} takes moves, and no set-up"
                    );
                    let mut game = ColouredGame::new(rule, self.source.game.any_under(None).1)?;
                    game.apply_all(&Action::list(&self.text())?).map(|()| game)?
                }
                (None, None) => return self.place(self.whole_record()?).map(Given::Plain),
            };
        let (count, length) = (self.move_count.unwrap_or(usize::MAX), game.moves().count());
        ensure!(
            self.move_count.is_none() || count <= length,
            "there is no move {count}; the game has {length}"
        );
        let mut earlier = ColouredGame::new(game.rule(), game.board().size())?;
        for &action in game.actions() {
            if earlier.number() <= count {
                earlier.apply(action)?;
            }
        }
        Ok(Given::Coloured(earlier.into()))
    }

    pub fn cut(&self, record: Record) -> Result<Record> {
        self.place(record).map(TreePlace::into_line)
    }

    fn place(&self, record: Record) -> Result<TreePlace> {
        let words = if self.file().is_some() { &self.moves[1..] } else { &[] };
        let moves = moves_of(&words.join(" ".as_ref()).to_string_lossy(), record.size)?;
        TreePlace::new(record, &moves, self.move_count)
    }

    fn whole_record(&self) -> Result<Record> {
        if let Some(path) = self.file() {
            ensure!(!self.is_set_up(), "give a file or a set-up, but not both");
            return self.source.one(path);
        }
        ensure!(self.source.number.is_none(), "--game needs a file");
        let (rule, size) = self.source.game.under(self.source.procedure)?;
        let mut builder = Builder::new(size);
        builder.record.rule = Some(rule);
        let [black, white] =
            [&self.black, &self.white].map(|text| move_list(text.as_deref().unwrap_or_default()));
        let stones = [black.context("--black")?, white.context("--white")?];
        for colour in Colour::BOTH {
            stones[colour].iter().try_for_each(|&point| builder.place(point, colour))?;
        }
        let lead = stones[Colour::Black].len().checked_sub(stones[Colour::White].len());
        builder.record.first = match (self.side.filter(|_| self.is_set_up()), lead) {
            (Some(side), _) => side,
            (None, Some(lead @ (0 | 1))) => Colour::after(lead),
            (None, _) => bail!("the stone counts do not tell who is to move: give --side"),
        };
        moves_of(&self.text(), size)?.into_iter().try_for_each(|point| builder.play(point))?;
        Ok(builder.finish())
    }

    /// The main line of `record`, as far as the rule allows.
    pub fn replay(&self, record: &Record) -> Result<Game> {
        let mut game = record.start()?;
        for (node, number) in record.main_line().iter().zip(1..) {
            match (game.outcome(), self.file()) {
                (Some(outcome), Some(path)) => {
                    let (name, rule) = (path.display(), game.rule());
                    eprintln!(
                        "warning: {name}: under {rule} the game is over before move {number} ({outcome}), so the rest is left out; --rule gives another rule"
                    );
                    break;
                }
                _ => match node.point {
                    Some(point) => game.play(point),
                    None => game.pass(),
                }
                .with_context(|| format!("move {number}"))?,
            }
        }
        if self.side.is_some_and(|side| side != game.side_to_move()) && !self.is_set_up() {
            game = game.passed();
        }
        Ok(game)
    }

    pub fn in_progress(&self) -> Result<Game> {
        self.in_progress_of(&self.record()?)
    }

    pub fn in_progress_of(&self, record: &Record) -> Result<Game> {
        let game = self.replay(record)?;
        match game.check_in_progress() {
            Err(error) if !game.moves().is_empty() => {
                bail!("{error}; --move N gives an earlier position")
            }
            result => Ok(result.map(|()| game)?),
        }
    }
}

fn moves_of(text: &str, size: Size) -> Result<Vec<Option<Point>>> {
    typed_moves(&Named::spell_out(text, size)).map_err(|word| {
        anyhow!("{:?} is neither a move such as h8, nor an opening, nor a file", one_line(&word))
    })
}

/// The file that the words name, if they are no moves. A link is read as a file is.
pub fn file_among(words: &[OsString]) -> Option<&Path> {
    let [word] = words else { return None };
    let (path, text) = (Path::new(word), word.to_string_lossy());
    let looks_like_file = text.contains(['/', '\\'])
        || path.extension().is_some_and(|end| end.len() == 3 && !text.contains(' '));
    // The opening Kagetsu has the name of this program, which may well be in the folder.
    let is_program =
        || std::env::current_exe().is_ok_and(|program| files::are_same(path, &program));
    (looks_like_file || path.exists() && !path.is_dir() && !is_program()).then_some(path)
}

/// The command line, with `pass` for each `--` that follows a move. It would otherwise be taken for
/// the end of the options and dropped, and all later stones would change colour.
pub fn spell_passes(words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let is_moves = |word: &OsString| {
        word.to_str().is_some_and(|word| typed_moves(word).is_ok_and(|moves| !moves.is_empty()))
            && !Path::new(word).exists()
    };
    let mut spelled: Vec<OsString> = Vec::new();
    for word in words {
        let is_pass = word == "--"
            && matches!(&spelled[..], [.., before, last]
                if is_moves(last) && *last != "--" && *before != "--black" && *before != "--white");
        spelled.push(if is_pass { "pass".into() } else { word });
    }
    spelled
}

pub fn set_up(
    rule: Rule,
    size: Size,
    black: &[Point],
    white: &[Point],
    side: Colour,
) -> Result<Game> {
    let stones = black
        .iter()
        .map(|&point| (point, Cell::Black))
        .chain(white.iter().map(|&point| (point, Cell::White)));
    let game = Game::set_up(rule, size, stones, side)?;
    game.check_in_progress()?;
    Ok(game)
}
