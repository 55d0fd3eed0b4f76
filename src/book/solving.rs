//! The solver with a book: a question is solved once, and each win becomes a proven result.

use std::time::Duration;

use super::entry::{Assessment, Solved};
use super::key::Stones;
use super::store::Book;
use crate::engine::solver::{Problem, Solution, SolverSettings, Verdict};
use crate::eval::Score;

/// A failing book never costs the answer: its error waits for [`Book::check`].
pub fn solve(book: Option<&Book>, problem: &Problem, settings: &SolverSettings) -> Solution {
    let Some(book) = book.filter(|_| Stones::of(&problem.game).is_some()) else {
        return problem.solve(settings);
    };
    recall(book, problem, settings).unwrap_or_else(|| {
        let solution = problem.solve(settings);
        if solution.verdict != Verdict::Unknown && !book.is_read_only() {
            save(book, problem, &solution);
        }
        solution
    })
}

fn recall(book: &Book, problem: &Problem, settings: &SolverSettings) -> Option<Solution> {
    let entry = book.entry(&problem.game)?;
    let plies = entry.proof().and_then(|proof| proof.score.plies_to_five());
    let solved = entry.solved.into_iter().find(|it| it.answers(problem.attacker, problem.mode))?;
    let (verdict, line, plies) = match solved.line {
        // The book holds one line of a win, and not its whole proof.
        Some(_) if settings.wants_proof || settings.shortest => return None,
        Some(line) => (Verdict::Win, line, plies),
        None => (Verdict::NoWin, Vec::new(), None),
    };
    Some(Solution { verdict, line, proof: None, plies, nodes: 0, time: Duration::ZERO })
}

fn save(book: &Book, &Problem { ref game, attacker, mode }: &Problem, solution: &Solution) {
    let proof = solution.plies.map(|plies| match attacker == game.side_to_move() {
        true => Assessment::proof(Score::win_in(plies), solution.line.first().copied()),
        false => Assessment::proof(Score::loss_in(plies), None),
    });
    let solved = Solved { attacker, mode, line: proof.map(|_| solution.line.clone()) };
    book.defer(book.edit(|editor| {
        editor.save_proof(game, proof)?;
        editor.update(game, |entry| entry.add_solved(solved))
    }));
}
