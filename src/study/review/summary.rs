//! How each player did, over any number of games.

use serde::Serialize;

use super::judgement::{Blame, Review};
use crate::position::board::Colour;

#[derive(Clone, Debug, Default, Serialize)]
pub struct PlayerSummary {
    pub name: String,
    pub games: usize,
    /// The moves and steps that were judged.
    pub choices: usize,
    /// The fall in the win rate for each of them.
    pub mean_loss: f64,
    pub mistakes: usize,
    pub blunders: usize,
    pub missed_wins: usize,
    pub losing_moves: usize,
}

/// The players in the order in which they first appear.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary(pub Vec<PlayerSummary>);

impl Summary {
    pub fn add(&mut self, review: &Review) {
        for colour in Colour::BOTH {
            let player = self.player(&review.players[colour]);
            let steps = review.steps.iter().filter(|step| step.player == Some(colour));
            let moves = review.moves[review.opening.length..].iter();
            let moves =
                moves.filter(|each| each.side == colour).map(|each| (each.worth, each.mark));
            player.games += 1;
            for (worth, mark) in steps.map(|step| (step.worth, step.mark)).chain(moves) {
                player.choices += 1;
                player.mean_loss += (worth.loss() - player.mean_loss) / player.choices as f64;
                match mark {
                    Some(Blame::Mistake) => player.mistakes += 1,
                    Some(Blame::Blunder) => player.blunders += 1,
                    Some(Blame::MissedWin) => player.missed_wins += 1,
                    Some(Blame::LosingMove) => player.losing_moves += 1,
                    None => {}
                }
            }
        }
    }

    fn player(&mut self, name: &str) -> &mut PlayerSummary {
        let index = self.0.iter().position(|player| player.name == name).unwrap_or_else(|| {
            self.0.push(PlayerSummary { name: name.to_owned(), ..PlayerSummary::default() });
            self.0.len() - 1
        });
        &mut self.0[index]
    }
}
