//! A review in words.

use super::findings::Worth;
use super::judgement::{Blame, Review, ReviewedMove, ReviewedStep};
use crate::games::notation::names;
use crate::games::procedure::Action;
use crate::position::board::Colour;

impl Review {
    /// Whoever ends with `colour`. After a swap, a colour alone would not say who that is.
    fn name(&self, colour: Colour) -> &str {
        &self.players[colour]
    }

    /// Where the game was lost, in a sentence.
    pub fn conclusion(&self) -> String {
        let marks = self.steps.iter().map(|step| step.mark);
        let is_faultless =
            marks.chain(self.moves.iter().map(|each| each.mark)).all(|mark| mark.is_none());
        match (self.losing_move(), self.lost_in_opening()) {
            (Some(losing), _) => {
                format!("{} lost the game at move {}.", self.name(losing.side), losing.number)
            }
            (None, Some(loser)) => format!(
                "{} was already lost after the opening, at move {}.",
                self.name(loser),
                self.opening.length
            ),
            (None, None) if is_faultless => "No mistakes were found.".to_owned(),
            (None, None) => "No one move lost the game.".to_owned(),
        }
    }

    /// What is to be said of a move, if it is marked.
    pub fn remark(&self, reviewed: &ReviewedMove) -> Option<String> {
        let ReviewedMove { number, side, worth, mark, better, win, .. } = reviewed;
        let (title, better) = (title((*mark)?, Some(self.name(*side))), names(better));
        let mut remark = match win {
            Some(win) => format!(
                "{title}: there was a {}, and the win rate is now {:.0}%. The win: {better}.",
                win.mode,
                100.0 * worth.played.win_rate()
            ),
            None => format!("{title}: {}. Better: {better}.", fall(*worth)),
        };
        if let Some(win) = self.win_after(*number) {
            remark +=
                &format!(" It gives {} a {}: {}.", self.name(!*side), win.mode, names(&win.line));
        }
        Some(remark)
    }

    /// What is to be said of a step of the procedure, if it is marked.
    pub fn step_remark(&self, step: &ReviewedStep) -> Option<String> {
        let title = title(step.mark?, step.player.map(|colour| self.name(colour)));
        Some(format!("{title}: {}. Better: {}.", fall(step.worth), Action::names(&step.better)))
    }

    /// Which first moves are not judged at all, and why.
    pub fn opening_remark(&self) -> Option<String> {
        let unjudged = (1..=self.opening.length).filter(|&number| !self.is_judged(number));
        let numbers: Vec<usize> = unjudged.collect();
        let moves = match numbers[..] {
            [] => return None,
            [only] => format!("Move {only} is"),
            [first, .., last] if last - first < numbers.len() => {
                format!("Moves {first} to {last} are")
            }
            _ => format!("{} moves of the opening are", numbers.len()),
        };
        let cause = match self.opening.procedure {
            Some(_) => "the record does not tell what choice the players had",
            None => "the opening may have been given, or played under a procedure",
        };
        Some(format!("{moves} not judged, since {cause}."))
    }

    /// Whether move `number` is judged, by itself or as part of a step.
    pub fn is_judged(&self, number: usize) -> bool {
        let places_it = |step: &ReviewedStep| {
            let stones = step.actions.iter().filter_map(|action| action.stone()).count();
            step.number - stones < number && number <= step.number
        };
        number > self.opening.length || self.steps.iter().any(places_it)
    }
}

fn title(mark: Blame, player: Option<&str>) -> String {
    let title = match mark {
        Blame::Mistake => "A mistake",
        Blame::Blunder => "A blunder",
        Blame::MissedWin => "A missed win",
        Blame::LosingMove => "The losing move",
    };
    player.map_or(title.to_owned(), |player| format!("{title} by {player}"))
}

fn fall(Worth { best, played }: Worth) -> String {
    let [from, to] = [best, played].map(|score| 100.0 * score.win_rate());
    format!("the win rate falls from {from:.0}% to {to:.0}%")
}
