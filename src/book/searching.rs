//! A search with a book: it uses what is known near the root, and saves what it finds.

use std::time::Duration;

use web_time::Instant;

use super::advice::Family;
use super::backup::Coverage;
use super::claim::Mark;
use super::entry::StoredSearch;
use super::error::{BookError, Result};
use super::key::Stones;
use super::seeding::{self, Tree};
use super::store::Book;
use crate::engine::Engine;
use crate::engine::level::Level;
use crate::eval::Score;
use crate::position::board::Point;
use crate::position::game::{Game, MoveError};
use crate::position::symmetry::duplicates;
use crate::search::{Analysis, Budget, Limits, Progress};

/// The least time between two saves during one search.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// The most time that a move in a game sets aside for saving.
const SAVE_RESERVE: Duration = Duration::from_millis(40);
/// How long an analysis waits for another program's edit before it gives up saving.
const PATIENCE: Duration = Duration::from_secs(30);
/// For so many nodes of a search, the children of one position are looked up beforehand.
const NODES_PER_LOOKUP: u64 = 100_000;
const MOST_LOOKUPS: u64 = 64;
/// For so many nodes of an analysis, one entry of the hash table is kept.
const NODES_PER_TWIG: u64 = 1000;
const TWIGS: std::ops::RangeInclusive<u64> = 100..=16_000;

/// Answers at once if the book holds a search with at least these limits. A failing book never
/// costs the answer: its error waits for [`Book::check`].
pub fn search(
    book: Option<&Book>,
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    progress: &mut dyn FnMut(Progress),
) -> std::result::Result<Analysis, MoveError> {
    game.check_in_progress()?;
    let started = limits.started.unwrap_or_else(Instant::now);
    let limits = Limits { started: Some(started), ..limits.clone() };
    // A weak level must not learn from the book, and blocked points make it another game.
    let is_plain = engine.options().level == Level::FULL && !limits.exclusions.reach_below_root();
    match book.filter(|_| is_plain).and_then(|book| Question::new(book, game, &limits)) {
        Some(question) => question.answer(engine, progress),
        None => engine.search_watched(game, &limits, progress),
    }
}

struct Question<'a> {
    book: &'a Book,
    game: &'a Game,
    limits: &'a Limits,
    stones: Stones,
    family: Family,
    width: usize,
    /// Whether the asker left out the mirror images of moves, or there are none.
    is_distinct: bool,
    coverage: Coverage,
}

impl<'a> Question<'a> {
    fn new(book: &'a Book, game: &'a Game, limits: &'a Limits) -> Option<Self> {
        let stones = Stones::of(game)?;
        let family = book.defer(book.snapshot().and_then(|it| Family::of(&it, game)))?;
        let (orientation, excluded) = (&family.orientation, &limits.exclusions.first_moves);
        let is_distinct = *excluded == duplicates(game);
        let has_twin = |&point: &Point| orientation.twins(point).any(|it| !excluded.contains(&it));
        let coverage = match excluded.iter().all(has_twin) {
            _ if !is_distinct && !excluded.is_empty() => Coverage::Chosen,
            true if family.shunned().is_empty() => Coverage::All,
            _ => Coverage::Worthwhile,
        };
        let width = limits.lines.max(1);
        Some(Self { book, game, limits, stones, family, width, is_distinct, coverage })
    }

    fn answer(
        &self,
        engine: &mut Engine,
        progress: &mut dyn FnMut(Progress),
    ) -> std::result::Result<Analysis, MoveError> {
        let (stored, threads) = (self.stored(), engine.options().threads.max(1) as u32);
        if let Some(stored) = stored {
            let analysis = self.analysis(stored, threads);
            progress(Progress::Iteration(&analysis));
            if self.is_settled_by(stored, threads) {
                return Ok(analysis);
            }
        }
        self.book.defer(self.seed(engine));
        let is_news =
            |search: &StoredSearch| stored.is_none_or(|stored| !stored.is_as_good_as(search));
        let mut saved = Instant::now();
        let found = engine.search_watched(self.game, &self.search_limits(), &mut |event| {
            let Progress::Iteration(found) = event else { return progress(event) };
            let search = self.search_of(found, threads);
            if is_news(&search) {
                progress(Progress::Iteration(&self.analysis(&search, threads)));
                if self.limits.is_analysis && saved.elapsed() >= SAVE_INTERVAL {
                    self.save(&search, None, Duration::ZERO);
                    saved = Instant::now();
                }
            }
        })?;
        let search = self.search_of(&found, threads);
        match self.limits.is_analysis {
            true => self.save(&search, self.tree(engine, &search), PATIENCE),
            false => self.save(&search, None, self.reserve().unwrap_or(PATIENCE) / 2),
        }
        // Read back, so that it is the very answer that the next to ask will get.
        let again = Self::new(self.book, self.game, self.limits);
        let best = again.as_ref().and_then(|again| {
            let stored = again.stored().filter(|stored| stored.is_as_good_as(&search))?;
            Some(again.analysis(stored, threads))
        });
        Ok(best.unwrap_or_else(|| self.analysis(&search, threads)))
    }

    fn budget(&self) -> Budget {
        Budget::new(self.limits, self.game.size().area() - self.game.stone_count())
    }

    /// The time that a move in a timed game leaves for saving.
    fn reserve(&self) -> Option<Duration> {
        let limit = self.budget().limit().filter(|_| !self.limits.is_analysis)?;
        Some(if self.book.is_read_only() { Duration::ZERO } else { SAVE_RESERVE.min(limit / 4) })
    }

    /// The deepest search in the book that answers the question.
    fn stored(&self) -> Option<&StoredSearch> {
        let wants_distinct = self.is_distinct && !self.limits.exclusions.first_moves.is_empty();
        let shunned = self.family.shunned();
        let fits = |search: &&StoredSearch| {
            search.answers(self.width, wants_distinct)
                && !self.family.outdates(search)
                && (self.family.is_lost() || !search.lines[0].score.is_loss())
                && search.lines.iter().take(self.width).all(|it| !shunned.contains(&it.moves[0]))
        };
        self.family.entry.searches.iter().find(fits).filter(|_| self.coverage != Coverage::Chosen)
    }

    fn is_settled_by(&self, stored: &StoredSearch, threads: u32) -> bool {
        let Limits { nodes, depth, is_analysis, .. } = *self.limits;
        let time = self.budget().usual().map(|it| it - self.reserve().unwrap_or_default().min(it));
        nodes.is_some_and(|nodes| stored.nodes >= nodes)
            || depth.is_some_and(|depth| stored.depth >= depth)
            || time.is_some_and(|time| stored.time / threads >= time)
            || !is_analysis && stored.lines.iter().take(self.width).all(|it| it.score.is_win())
    }

    fn seed(&self, engine: &mut Engine) -> Result<()> {
        let (snapshot, game) = (self.book.snapshot()?, self.game);
        let table = engine.table(game.rule(), game.size());
        // A node takes about a microsecond.
        let timed = self.budget().usual().map(|time| time.as_micros() as u64);
        let nodes = timed.into_iter().chain(self.limits.nodes).min().unwrap_or(u64::MAX);
        if nodes >= NODES_PER_LOOKUP
            && let Some(tree) = snapshot.tree::<Tree>(&self.stones.key().0)?
        {
            tree.turned(|point| self.family.orientation.turn_back(point)).plant(table, game);
        }
        let count = (nodes / NODES_PER_LOOKUP).clamp(1, MOST_LOOKUPS);
        seeding::seed(table, &snapshot, game, count as usize)
    }

    /// The asker's, without the moves that are known to be bad.
    fn search_limits(&self) -> Limits {
        let mut limits = self.limits.clone();
        let excluded = &mut limits.exclusions.first_moves;
        excluded.extend(self.family.shunned());
        if !self.family.is_lost() {
            excluded.extend(self.family.proven(Score::is_loss).map(|loss| loss.0));
        }
        // With no move left, the search would ignore the asker's own exclusions too.
        if self.game.legal_moves().all(|point| excluded.contains(&point)) {
            limits.exclusions = self.limits.exclusions.clone();
        }
        let earlier = |started: Instant| started.checked_sub(self.reserve()?);
        Limits { started: limits.started.and_then(earlier).or(limits.started), ..limits }
    }

    fn search_of(&self, found: &Analysis, threads: u32) -> StoredSearch {
        let (lines, width, is_distinct) = (found.lines.clone(), self.width, self.is_distinct);
        let (depth, nodes, time) = (found.depth, found.nodes, found.time * threads);
        StoredSearch { lines, width, is_distinct, depth, nodes, time }
    }

    /// A search, completed by the positions after it and by the user's claims.
    fn analysis(&self, search: &StoredSearch, threads: u32) -> Analysis {
        let (family, excluded) = (&self.family, &self.limits.exclusions.first_moves);
        let is_searched = |point| search.lines.iter().any(|line| line.moves[0] == point);
        let is_allowed = |point: &Point| !excluded.contains(point) || is_searched(*point);
        let mut lines = family.combine(&search.lines, search.depth, search.nodes);
        let shunned = family.shunned();
        let is_wanted =
            |point| is_searched(point) || is_allowed(&point) && !shunned.contains(&point);
        lines.retain(|line| is_wanted(line.moves[0]));
        let claimed = |mark| family.marked(mark).into_iter().find(is_allowed);
        let certain = Score::win_in(0).unproven();
        let ordered = claimed(Mark::PLAY).filter(|_| !self.limits.is_analysis);
        let first = match lines[0].score {
            _ if ordered.is_some() => ordered.map(|point| (point, family.score_to_announce(point))),
            score if score.is_win() => None,
            // A move that is only claimed to lose is better than one that is proven to.
            score if score.is_loss() => (claimed(Mark::WIN).map(|point| (point, certain)))
                .or(claimed(Mark::LOSS).map(|point| (point, -certain))),
            _ => claimed(Mark::WIN).map(|point| (point, certain)),
        };
        if let Some((point, score)) = first {
            lines.retain(|line| line.moves[0] != point);
            lines.insert(0, family.line(point, score));
        }
        if lines[0].score.is_loss() && !shunned.is_empty() && !family.is_lost() {
            lines[0].score = -certain;
        }
        lines.truncate(self.width);
        Analysis { lines, depth: search.depth, nodes: search.nodes, time: search.time / threads }
    }

    fn tree(&self, engine: &mut Engine, search: &StoredSearch) -> Option<Tree> {
        let count = (search.nodes / NODES_PER_TWIG).min(*TWIGS.end());
        let is_deepest = self.family.entry.searches.iter().all(|old| search.nodes >= old.nodes);
        (TWIGS.contains(&count) && is_deepest && !self.book.is_read_only()).then(|| {
            let table = engine.table(self.game.rule(), self.game.size());
            Tree::gather(table, self.game, count as usize)
                .turned(|it| self.family.orientation.turn(it))
        })
    }

    fn save(&self, search: &StoredSearch, tree: Option<Tree>, patience: Duration) {
        let is_guess = search.depth == 0 && !search.lines[0].score.is_proven();
        if self.book.is_read_only() || is_guess {
            return;
        }
        let result = self.book.edit_within(Some(patience), |editor| {
            tree.iter().try_for_each(|tree| editor.set_tree(&self.stones.key().0, tree))?;
            editor.save_search(self.game, search, self.coverage)
        });
        // A save in the middle of a search is made up for at its end.
        if !(patience.is_zero() && matches!(result, Err(BookError::Busy))) {
            self.book.defer(result);
        }
    }
}
