//! A proof as a tree of moves, for a viewer such as RenLib, and its main line.

use crate::book::{BookError, Finding, Snapshot};
use crate::formats::record::{Builder, Record};
use crate::position::board::Point;
use crate::position::game::Game;
use crate::proof::lemma::Refutation;
use crate::proof::tree::ProofStep;

/// A tree repeats what a proof shares, and can be vastly larger.
const MOST_MOVES: usize = 5_000_000;

#[derive(Debug, thiserror::Error)]
pub enum UnfoldingError {
    #[error(transparent)]
    Book(#[from] BookError),
    #[error("to that depth the proof has over 5 million moves; give a smaller --depth")]
    TooLarge,
}

/// The moves of `game`, and then its proof as far as `depth` plies more. The winner's moves have
/// the label `a`, and the loser's `c`.
pub fn unfold(book: &Snapshot, game: &Game, depth: usize) -> Result<Record, UnfoldingError> {
    let builder = Builder::of_game(game);
    let last_depth = builder.depth().saturating_add(depth);
    let mut tree = Tree { book, builder, game: game.without_moves(), last_depth };
    tree.position()?;
    Ok(tree.builder.finish())
}

/// The winner's moves against the defences that hold out longest, as far as the lemmas go.
pub fn main_line(book: &Snapshot, game: &Game) -> Result<Vec<Option<Point>>, BookError> {
    let mut game = game.without_moves();
    loop {
        let next = match book.finding(&game)? {
            Some(Finding::Win(win)) => Some(Some(win.first)),
            Some(Finding::Loss(refutation)) => longest_link(book, &game, &refutation)?,
            _ => None,
        };
        if next.is_none_or(|point| game.make(point).is_err()) {
            return Ok(game.moves().to_vec());
        }
    }
}

fn longest_link(
    book: &Snapshot,
    game: &Game,
    refutation: &Refutation,
) -> Result<Option<Option<Point>>, BookError> {
    let mut lengths = Vec::new();
    for &(defence, _) in &refutation.lemma.links {
        let next = game.after(defence).map_err(|_| BookError::Incomplete)?;
        lengths.push((book.finding(&next)?.and_then(|it| it.score()?.plies_to_five()), defence));
    }
    Ok(lengths.into_iter().max().map(|longest| longest.1))
}

struct Tree<'a> {
    book: &'a Snapshot,
    builder: Builder,
    game: Game,
    last_depth: usize,
}

type Grown = Result<(), UnfoldingError>;

impl Tree<'_> {
    /// Adds a move with its label, and then what `below` adds. A step may serve for many
    /// positions, and so may list a defence that cannot be played in this one.
    fn branch(
        &mut self,
        point: Option<Point>,
        label: &str,
        below: impl FnOnce(&mut Self) -> Grown,
    ) -> Grown {
        let depth = self.builder.depth();
        let is_foul = point.is_some_and(|point| self.game.foul(point).is_some());
        if depth >= self.last_depth || is_foul || self.game.make(point).is_err() {
            return Ok(());
        }
        if self.builder.record.nodes.len() > MOST_MOVES {
            return Err(UnfoldingError::TooLarge);
        }
        if let Some(point) = point {
            self.builder.note().labels.push((point, label.to_owned()));
        }
        self.builder.play(point).expect("the game took the move");
        if self.game.outcome().is_none() && depth + 1 < self.last_depth {
            below(self)?;
        }
        self.builder.back_to(depth);
        self.game.undo();
        Ok(())
    }

    /// For one that the book has.
    fn position(&mut self) -> Grown {
        match self.book.finding(&self.game)? {
            Some(Finding::Win(win)) => self.branch(Some(win.first), "a", Self::position),
            Some(Finding::Loss(Refutation { lemma, steps, .. })) => {
                for &(defence, _) in &lemma.links {
                    self.branch(defence, "c", Self::position)?;
                }
                self.defences(&lemma.defences, lemma.otherwise, &steps)
            }
            _ => Err(BookError::Incomplete.into()),
        }
    }

    fn defences(
        &mut self,
        listed: &[(Point, usize)],
        otherwise: Option<usize>,
        steps: &[ProofStep],
    ) -> Grown {
        let listed = listed.iter().map(|&(point, next)| (Some(point), next));
        for (defence, next) in listed.chain(otherwise.map(|next| (None, next))) {
            self.branch(defence, "c", |tree| {
                if defence.is_none() {
                    tree.builder.note().say("Any other move");
                }
                if let Some(five) = tree.game.five_point() {
                    return tree.branch(Some(five), "a", |_| Ok(()));
                }
                let ProofStep { play, defences, otherwise } = &steps[next];
                tree.branch(Some(*play), "a", |tree| tree.defences(defences, *otherwise, steps))
            })?;
        }
        Ok(())
    }
}
