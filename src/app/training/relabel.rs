//! Tracing a game's win back to where it began.
//!
//! A search of a few thousand nodes sees a forced win only in its last moves, and calls the
//! positions before them calm. The prover can tell that they were already won.

use super::record::SearchedMove;
use crate::engine::Options;
use crate::engine::solver::solve;
use crate::eval::Score;
use crate::position::game::Game;
use crate::position::threats::Threat;
use crate::proof::Mode;
use crate::search::Limits;

/// Goes back through `turns`, which led to `game`, and gives a proven score to each position from
/// which the prover wins within `nodes`. It asks only about a side that wins from its next turn.
pub fn relabel(mut game: Game, turns: &mut [SearchedMove], options: &Options, nodes: u64) {
    let mut wins_from_next_turn = [false; 2];
    for index in (0..turns.len()).rev() {
        game.undo();
        let mover = game.side_to_move();
        // The block of a four was not searched, so its score says nothing.
        if game.greatest_threat(!mover) == Threat::Five {
            continue;
        }
        if wins_from_next_turn[mover]
            && !turns[index].score.is_proven()
            && let Ok(solution) = solve(&game, Mode::Vct, options, &Limits::nodes(nodes))
            && let Some(plies) = solution.plies
        {
            let best = solution.line[0];
            turns[index] = SearchedMove { best, score: Score::win_in(plies), ..turns[index] };
            if turns[index].played == best && !turns[index + 1].score.is_proven() {
                turns[index + 1].score = Score::loss_in(plies - 1);
            }
        }
        wins_from_next_turn[mover] = turns[index].score.is_win();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::position::board::Size;
    use crate::{Engine, Rule};

    #[test]
    fn a_win_that_the_search_saw_late_is_labelled_from_its_start() {
        // Black has a VCT here.
        let opening = ["h8", "h9", "i9", "a1", "j8", "a15"].map(|name| name.parse().unwrap());
        let mut game = Game::from_moves(Rule::Renju, Size::default(), &opening).unwrap();
        let options = Options { hash_bytes: 1 << 20, ..Options::default() };
        let (mut engine, mut turns) = (Engine::new(options.clone()), Vec::new());
        while let Ok(analysis) = engine.search(&game, &Limits::nodes(50_000)) {
            let played = analysis.best_move();
            turns.push(SearchedMove { played, best: played, score: analysis.score() });
            game.play(played).unwrap();
        }
        assert!(turns[0].score.is_win() && turns.len() > 6);
        turns[..4].iter_mut().for_each(|turn| turn.score = Score::DRAW);

        let mut starved = turns.clone();
        relabel(game.clone(), &mut starved, &options, 1);
        assert!(!starved[0].score.is_proven());
        relabel(game, &mut turns, &options, 100_000);
        assert!(turns[0].score.is_win() && turns[2].score.is_win(), "{turns:?}");
        assert!(!turns[1].score.is_win() && !turns[3].score.is_win(), "{turns:?}");
    }
}
