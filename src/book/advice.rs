//! What a position and the ones after it say together: the best moves, and the move to play.

use std::cmp::Reverse;

use super::claim::Mark;
use super::entry::{Assessment, Entry, StoredSearch, Tally};
use super::error::{BookError, Result};
use super::key::{Key, Orientation, Stones};
use super::lookup::Lookup;
use super::store::Book;
use crate::eval::Score;
use crate::position::board::{Colour, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::proof::Win;
use crate::search::Line;

/// A search is out of date if deeper ones put all its moves this far below its last line.
const DISAPPOINTMENT: i32 = 100;

/// A position's entry, which may be empty, and its children.
pub struct Family {
    pub orientation: Orientation,
    pub entry: Entry,
    pub children: Vec<(Point, Entry)>,
}

impl Family {
    pub fn of(book: &impl Lookup, game: &Game) -> Result<Self> {
        Ok(Self { children: book.children(game)?, ..Self::childless(book, game)? })
    }

    pub fn childless(book: &impl Lookup, game: &Game) -> Result<Self> {
        let stones = Stones::of(game).ok_or(BookError::NeutralStones)?;
        let entry = book.find(&stones)?.unwrap_or_default();
        Ok(Self { orientation: stones.key().1, entry, children: Vec::new() })
    }

    /// The moves whose proven score, for their player, passes `test`.
    pub fn proven(&self, test: fn(Score) -> bool) -> impl Iterator<Item = (Point, Score)> {
        let score = |child: &Entry| Some(for_mover(child.proof()?.score));
        let scored = self.children.iter().filter_map(move |it| Some((it.0, score(&it.1)?)));
        scored.filter(move |&(_, score)| test(score))
    }

    /// The moves that bear `mark`, the best first. A proof overrules a claimed result.
    pub fn marked(&self, mark: Mark) -> Vec<Point> {
        let holds = |child: &Entry| {
            child.claim.mark.is(mark) && !(mark.is_decided() && child.proof().is_some())
        };
        let mut marked: Vec<_> = self.children.iter().filter(|child| holds(&child.1)).collect();
        marked.sort_by_key(|child| child.1.shown().value);
        marked.into_iter().map(|child| child.0).collect()
    }

    /// The moves that the user rules out, or claims to lose.
    pub fn shunned(&self) -> Vec<Point> {
        [self.marked(Mark::LOSS), self.marked(Mark::AVOID)].concat()
    }

    /// A line that begins with `point`, and goes on as the book does.
    pub fn line(&self, point: Point, score: Score) -> Line {
        let child = self.children.iter().find(|child| child.0 == point).map(|child| &child.1);
        let best = child.and_then(|child| child.value()?.best);
        let lines = child.iter().flat_map(|child| &child.searches).flat_map(|it| &it.lines);
        let searched = lines.map(|line| &line.moves).find(|moves| Some(moves[0]) == best);
        let rest = searched.cloned().unwrap_or(best.into_iter().collect());
        Line { score, moves: [vec![point], rest].concat() }
    }

    /// `lines`, which a search of this depth and size gave, with the scores of children that are
    /// known at least as well, and with those children that they lack. The best is first.
    pub fn combine(&self, lines: &[Line], depth: u32, nodes: u64) -> Vec<Line> {
        // What this very search gave a child adds nothing to it.
        let counts = |child: &Entry, value: &Assessment| match depth {
            _ if value.score.is_proven() => true,
            0 => value.depth > 0 && value.nodes >= nodes,
            _ => value.depth + u32::from(value.nodes > 0 || child.backed_up.is_some()) >= depth,
        };
        let own_win = self.entry.proof().filter(|proof| proof.score.is_win());
        let own_win = own_win.and_then(|proof| Some((proof.best?, proof.score)));
        let known = self.children.iter().filter_map(|(point, child)| {
            Some((*point, for_mover(child.searched_value().filter(|it| counts(child, it))?.score)))
        });
        let mut lines = lines.to_vec();
        for (point, score) in known.chain(own_win) {
            let is_twin = |line: &Line| self.orientation.are_twins(point, line.moves[0]);
            if !lines.iter().any(is_twin) {
                lines.push(self.line(point, score));
            }
            for line in lines.iter_mut().filter(|line| is_twin(line) && line.score != score) {
                if !line.score.is_proven() || score.abs() > line.score.abs() {
                    *line = self.line(line.moves[0], score);
                }
            }
        }
        lines.sort_by_key(|line| Reverse(line.score));
        lines
    }

    /// Whether what was found later makes a search unfit to be given as an answer.
    pub fn outdates(&self, search: &StoredSearch) -> bool {
        let is_refuted = |line: &Line| {
            !line.score.is_loss() && self.proven(Score::is_loss).any(|it| it.0 == line.moves[0])
        };
        let best = self.combine(&search.lines, search.depth, search.nodes)[0].score;
        let last = search.lines[search.lines.len() - 1].score;
        search.lines.iter().any(is_refuted) || !last.is_proven() && last - best > DISAPPOINTMENT
    }

    /// The score of a move for its player, as far as the engine knows it.
    pub fn score(&self, point: Point) -> Option<Score> {
        let child = self.children.iter().find(|child| child.0 == point);
        let mut lines = self.entry.searches.iter().flat_map(|search| &search.lines);
        let searched = lines.find(|line| line.moves[0] == point).map(|line| line.score);
        child.and_then(|child| Some(for_mover(child.1.value()?.score))).or(searched)
    }

    /// That a move loses does not mean that the position is lost.
    pub fn score_to_announce(&self, point: Point) -> Score {
        let score = self.score(point).unwrap_or(Score::DRAW);
        if score.is_loss() { score.unproven() } else { score }
    }

    pub fn is_lost(&self) -> bool {
        self.entry.proof().is_some_and(|proof| proof.score.is_loss())
    }

    /// `proven` is the move of a whole proof. No other win is as sure to be played out.
    fn choice(&self, played: &[Tally], proven: Option<Win>) -> Option<(Point, Score)> {
        let scored = |point| (point, self.score(point).unwrap_or(Score::DRAW));
        if let Some(&point) = self.marked(Mark::PLAY).first() {
            return Some((point, self.score_to_announce(point)));
        }
        let shunned = self.shunned();
        if let Some(win) = proven.filter(|win| !shunned.contains(&win.first)) {
            return Some((win.first, Score::win_in(win.plies)));
        }
        let prepared = self.entry.searches.first().filter(|_| self.entry.is_prepared);
        let lines = match prepared {
            Some(search) => self.combine(&search.lines, search.depth, search.nodes),
            None => self.combine(&[], u32::MAX, 0),
        };
        let mut lines = lines.iter().map(|line| (line.moves[0], line.score));
        let best = lines.find(|line| !shunned.contains(&line.0));
        match best {
            Some(best) if best.1.is_win() => return Some(best),
            // A claimed win is played only after a search, which may find a real one.
            _ if !self.marked(Mark::WIN).is_empty() => return None,
            _ if prepared.is_some() => return best.filter(|best| !best.1.is_loss()),
            _ => {}
        }
        let merit = |tally: &&Tally| {
            Reverse(i64::from(tally.games) + i64::from(tally.wins) - i64::from(tally.losses))
        };
        let is_sound = |tally: &&Tally| {
            tally.losses < tally.games
                && !shunned.contains(&tally.point)
                && !scored(tally.point).1.is_loss()
        };
        played.iter().filter(is_sound).min_by_key(merit).map(|tally| scored(tally.point))
    }
}

/// A position's score as that of the move that led to it.
pub fn for_mover(score: Score) -> Score {
    (-score).delayed(1)
}

/// The reverse of [`for_mover`].
pub fn for_opponent(score: Score) -> Score {
    (-score).delayed(-1)
}

/// These report their errors through [`Book::check`].
impl Book {
    /// The move to play with no search, and its score: one that the user marked, a proven win, the
    /// best of a prepared position, or the one that was played most and best.
    pub fn choice(&self, game: &Game) -> Option<(Point, Score)> {
        Stones::of(game)?;
        let choice = self.snapshot().and_then(|book| {
            Ok(Family::of(&book, game)?.choice(&book.tallies(game)?, book.proven_move(game)?))
        });
        let is_legal = |point| game.outcome().is_none() && game.foul(point).is_none();
        self.defer(choice)?.filter(|choice| is_legal(choice.0))
    }

    pub fn entry(&self, game: &Game) -> Option<Entry> {
        self.defer(self.snapshot().and_then(|snapshot| snapshot.get(game)))?
    }

    pub fn has_positions(&self, rule: Rule, size: Size) -> bool {
        let section = self.snapshot().and_then(|snapshot| snapshot.section(rule, size));
        self.defer(section).is_some_and(|section| section.positions > 0)
    }

    /// The searched positions of three stones, as moves, each with its deepest search.
    pub fn three_stone_positions(&self, rule: Rule, size: Size) -> Vec<([Point; 3], StoredSearch)> {
        let mut found = Vec::new();
        let visit = |Stones { points: [black, white], side, .. }, entry: Entry| {
            if let (&[first, third], &[second], Colour::White) = (&black[..], &white[..], side) {
                found.extend(entry.searches.first().map(|it| ([first, second, third], it.clone())));
            }
            Ok(())
        };
        self.defer(self.snapshot().and_then(|it| it.scan(&Key::first(rule, size, 3).0, visit)));
        found
    }
}
