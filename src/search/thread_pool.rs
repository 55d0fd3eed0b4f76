//! The threads of one engine, and what happens if one of them panics.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use rayon::ThreadPoolBuilder;

use super::{Analysis, Line, Progress, Refutations, Searcher, Shared};
use crate::eval::Score;
use crate::position::board::{Bitboard, Point};
use crate::position::game::Game;
use crate::position::rules::referee::makes_five;

pub struct ThreadPool {
    /// Empty until `reset` is called, and after a panic, which may have left them in any state.
    searchers: Vec<Box<dyn Searcher>>,
    /// Runs all searchers but the first, which runs on the caller's thread.
    helpers: Option<rayon::ThreadPool>,
}

impl ThreadPool {
    /// If the system refuses more threads, one still plays.
    pub fn new(threads: usize) -> Self {
        let pool = || ThreadPoolBuilder::new().num_threads(threads - 1).build().ok();
        Self { searchers: Vec::new(), helpers: (threads > 1).then(pool).flatten() }
    }

    pub fn is_ready(&self) -> bool {
        !self.searchers.is_empty()
    }

    /// Gives each thread a new searcher.
    pub fn reset(&mut self, searcher: impl FnMut() -> Box<dyn Searcher>) {
        let threads = 1 + self.helpers.as_ref().map_or(0, rayon::ThreadPool::current_num_threads);
        self.searchers.clear();
        self.searchers.resize_with(threads, searcher);
    }

    pub fn clear(&mut self) {
        self.searchers.iter_mut().for_each(|searcher| searcher.clear());
    }

    /// Gives a legal move even if every thread panics. A panic of `progress` is the caller's own,
    /// and is passed on.
    pub fn think(
        &mut self,
        shared: &Shared,
        game: &Game,
        progress: &mut dyn FnMut(Progress),
    ) -> Analysis {
        let think = |searcher: &mut dyn Searcher, thread, progress: &mut dyn FnMut(Progress)| {
            let root = (game.board(), game.side_to_move());
            catch_unwind(AssertUnwindSafe(|| searcher.think(shared, root, thread, progress)))
        };
        let mut searchers = std::mem::take(&mut self.searchers);
        let (main, others) = searchers.split_first_mut().expect("the pool is ready");
        let (mut last_iteration, mut is_reporting) = (None, false);
        let mut lead = || {
            let result = think(&mut **main, 0, &mut |event| {
                if let Progress::Iteration(analysis) = event {
                    last_iteration = Some(analysis.clone());
                }
                is_reporting = true;
                progress(event);
                is_reporting = false;
            });
            shared.finished.store(true, Relaxed);
            result
        };
        let opinions = Mutex::new(Vec::new());
        let first = match &self.helpers {
            None => lead(),
            Some(pool) => pool.in_place_scope(|scope| {
                for (helper, thread) in others.iter_mut().zip(1..) {
                    let opinions = &opinions;
                    scope.spawn(move |_| {
                        let opinion = think(&mut **helper, thread, &mut |_| {});
                        opinions.lock().push(opinion.ok());
                    });
                }
                lead()
            }),
        };
        let opinions = opinions.into_inner();
        if first.is_ok() && opinions.iter().all(Option::is_some) {
            self.searchers = searchers;
        }
        let first = match first {
            Ok(analysis) => Some(analysis),
            Err(panic) if is_reporting => resume_unwind(panic),
            Err(_) => last_iteration,
        };
        let opinions = first.into_iter().chain(opinions.into_iter().flatten());
        let best = opinions.reduce(|best, other| better_opinion(best, other, &shared.refutations));
        let (lines, depth) = best.map_or_else(
            || (vec![Line { score: Score::DRAW, moves: vec![unsearched_move(game)] }], 0),
            |best| (best.lines, best.depth),
        );
        Analysis { lines, depth, nodes: shared.nodes.load(Relaxed), time: shared.budget.elapsed() }
    }
}

/// A helper overrules the main thread with a quicker proven win, or with a deeper search. A proof
/// that a move loses counts for more than any depth.
fn better_opinion(best: Analysis, other: Analysis, refutations: &Refutations) -> Analysis {
    let overrules = match (refutations.contradict(&best), refutations.contradict(&other)) {
        (_, true) => false,
        (true, false) => true,
        _ if best.score().is_win() || other.score().is_win() => other.score() > best.score(),
        _ => other.depth > best.depth && !best.score().is_loss(),
    };
    if overrules && best.lines.len() == 1 { other } else { best }
}

/// A five, a block, or a move near the stones, found without any of the code that failed.
fn unsearched_move(game: &Game) -> Point {
    let (board, side) = (game.board(), game.side_to_move());
    let near = game.stones(!side).collect::<Bitboard>().neighbourhood();
    let merit = |&point: &Point| {
        let fives = [side, !side].map(|colour| makes_five(game.rule(), board, point, colour));
        (game.foul(point).is_none(), fives, near.contains(point))
    };
    let empty = game.size().points().filter(|&point| game.check_vacant(point).is_ok());
    empty.max_by_key(merit).expect("the game is in progress")
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::eval::PatternEvaluator;
    use crate::position::board::testing::text_board;
    use crate::position::board::{Board, Colour};
    use crate::position::rules::Renju;
    use crate::search::Worker;
    use crate::{Engine, Limits, Options, Rule};

    /// Panics once it has finished so many iterations, or would have.
    struct Faulty(u32);

    impl Searcher for Faulty {
        fn think(
            &mut self,
            shared: &Shared,
            root: (&Board, Colour),
            thread: usize,
            progress: &mut dyn FnMut(Progress),
        ) -> Analysis {
            assert!(self.0 > 0, "a fault at once");
            Worker::<Renju, _>::new(PatternEvaluator).think(shared, root, thread, &mut |event| {
                progress(event);
                let is_last = matches!(event, Progress::Iteration(done) if done.depth == self.0);
                assert!(!is_last, "a fault in the search");
            });
            panic!("a fault at the end")
        }

        fn clear(&mut self) {}
    }

    fn engine(threads: usize) -> Engine {
        Engine::new(Options { threads, hash_bytes: 0, ..Options::default() })
    }

    #[test]
    fn a_panic_costs_neither_this_move_nor_the_next() {
        let (board, block) = text_board(
            "X O O O O * . . .
             . . . . . . . . .
             . . . . X . . . .
             . . . . . . X . .
             . . X . . . . . .",
        );
        let game = Game::from_board(Rule::Renju, board, Colour::Black);
        let limits = Limits { depth: Some(4), ..Limits::default() };
        // The threads, the one that is faulty, its iterations, and the least depth of the answer.
        for (threads, faulty, iterations, depth) in
            [(1, 0, 0, 0), (1, 0, 2, 2), (2, 0, 0, 1), (2, 0, 3, 3), (2, 1, 0, 4)]
        {
            let mut engine = engine(threads);
            engine.prepare(game.rule(), game.size());
            engine.pool.searchers[faulty] = Box::new(Faulty(iterations));
            let analysis = engine.search(&game, &limits).unwrap();
            assert!(analysis.best_move() == block[0] && analysis.depth >= depth, "{analysis:?}");
            assert!(!engine.pool.is_ready());
            assert_eq!(engine.search(&game, &limits).unwrap().depth, 4);
        }
    }

    /// A thread that thinks by calling a function.
    struct Scripted<F>(F);

    impl<F: FnMut(&Shared, (&Board, Colour)) -> Analysis + Send> Searcher for Scripted<F> {
        fn think(
            &mut self,
            shared: &Shared,
            root: (&Board, Colour),
            _: usize,
            _: &mut dyn FnMut(Progress),
        ) -> Analysis {
            self.0(shared, root)
        }

        fn clear(&mut self) {}
    }

    fn opinion(point: Point, depth: u32) -> Analysis {
        let lines = vec![Line { score: Score::DRAW, moves: vec![point] }];
        Analysis { lines, depth, nodes: 0, time: Default::default() }
    }

    fn renju(moves: &str) -> Game {
        let moves: Vec<Point> = moves.split(' ').map(|name| name.parse().unwrap()).collect();
        Game::from_moves(Rule::Renju, Default::default(), &moves).unwrap()
    }

    #[test]
    fn a_deeper_helper_cannot_play_a_move_that_the_main_thread_has_refuted() {
        let openings = ["h8 h9 j10", "h8 h9 i9", "h8 i9 i7", "h8 h9 i8", "h8 i9 j9", "h8 i9 h7"];
        let temptations: usize = openings.map(renju).map(resist_temptations).iter().sum();
        assert!(temptations > 0, "no move was refuted in an open game");
    }

    /// Plays on beside a helper that offers refuted moves, and counts those that it offered.
    fn resist_temptations(mut game: Game) -> usize {
        let mut temptations = 0;
        while game.outcome().is_none() && game.stone_count() < 30 {
            let (mut engine, tempted) = (engine(2), Arc::new(AtomicBool::new(false)));
            let is_tempted = tempted.clone();
            let helper = move |shared: &Shared, _: (&Board, Colour)| {
                while !shared.finished.load(Relaxed) {
                    std::thread::sleep(std::time::Duration::from_millis(1));
                }
                let refuted = shared.refutations.0.lock().keys().min().copied();
                is_tempted.store(refuted.is_some(), Relaxed);
                refuted.map_or(opinion("a1".parse().unwrap(), 0), |point| opinion(point, 99))
            };
            engine.prepare(game.rule(), game.size());
            engine.pool.searchers[1] = Box::new(Scripted(helper));
            let analysis = engine.search(&game, &Limits::nodes(10_000)).unwrap();
            assert!(analysis.depth < 99, "{:?}: {analysis:?}", game.moves());
            temptations += usize::from(tempted.load(Relaxed) && !analysis.score().is_proven());
            game.play(analysis.best_move()).unwrap();
        }
        temptations
    }

    #[test]
    fn a_thread_gives_up_a_move_that_another_has_refuted() {
        let (game, limits) = (renju("h8 h9 j10"), Limits::nodes(2000));
        let best_move = |refuted: Option<Point>| {
            let mut engine = engine(1);
            engine.prepare(game.rule(), game.size());
            let mut worker = engine.pool.searchers.remove(0);
            let think = move |shared: &Shared, root: (&Board, Colour)| {
                shared
                    .refutations
                    .0
                    .lock()
                    .extend(refuted.map(|point| (point, Score::loss_in(30))));
                worker.think(shared, root, 0, &mut |_| {})
            };
            engine.pool.searchers.push(Box::new(Scripted(think)));
            engine.search(&game, &limits).unwrap().best_move()
        };
        let favourite = best_move(None);
        assert_ne!(best_move(Some(favourite)), favourite);
    }

    #[test]
    fn a_helpers_refutation_overrules_a_deeper_main_thread() {
        let [lost, sound] = ["a1", "b2"].map(|name| name.parse().unwrap());
        let refutations = Refutations::default();
        let choice = || better_opinion(opinion(lost, 20), opinion(sound, 5), &refutations);
        assert_eq!(choice().best_move(), lost);
        refutations.0.lock().insert(lost, Score::loss_in(30));
        assert_eq!(choice().best_move(), sound);
    }

    #[test]
    fn a_panic_of_the_caller_reaches_it_and_ends_the_helpers() {
        let game = Game::from_moves(Rule::Renju, Default::default(), &["h8".parse().unwrap()]);
        let (mut engine, game) = (engine(2), game.unwrap());
        let search = || engine.search_with_progress(&game, &Limits::default(), |_| panic!("mine"));
        let panic = catch_unwind(AssertUnwindSafe(search)).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"mine"));
        assert!(engine.search(&game, &Limits::nodes(100)).is_ok());
    }
}
