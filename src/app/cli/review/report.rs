//! What is printed of a review.

use serde_json::json;

use crate::app::cli::show::players;
use crate::app::cli::wording::{board, caption};
use crate::formats::record::Record;
use crate::games::notation::name;
use crate::games::procedure::Action;
use crate::position::board::Colour;
use crate::study::review::{Review, Summary};

/// `totals` come with the last game.
pub fn json(review: &Review, record: &Record, number: usize, totals: Option<&Summary>) -> String {
    let mut object = review.json(record, number);
    if let Some(totals) = totals {
        object["summary"] = json!(totals);
    }
    object.to_string()
}

/// Only one game of many has a `number`, and `totals` come with the last.
pub fn text(
    review: &Review,
    record: &Record,
    number: Option<usize>,
    totals: Option<&Summary>,
) -> String {
    let mut about = Vec::from_iter(players(record.info()));
    about.push(caption(&review.game));
    about.extend(review.opening.procedure.map(|procedure| match review.opening.first_player {
        Some(colour) => format!(
            "Under {procedure}, {} began. After swapping, {} has Black and {} has White.",
            review.players[colour],
            review.players[Colour::Black],
            review.players[Colour::White]
        ),
        None => format!("The opening is judged under {procedure}."),
    }));
    about.extend(review.opening_remark());
    let paragraphs = [
        number.map(|number| format!("Game {number}")).unwrap_or_default(),
        board(&review.game),
        about.join("\n"),
        marks(review).join("\n"),
        review.conclusion(),
        totals.map(table).unwrap_or_default(),
    ];
    let paragraphs = Vec::from_iter(paragraphs.into_iter().filter(|text| !text.is_empty()));
    paragraphs.join("\n\n") + if totals.is_some() { "" } else { "\n" }
}

/// A line for each step and move that has a mark.
fn marks(review: &Review) -> Vec<String> {
    let steps = review.steps.iter().filter_map(|step| {
        let (number, actions) = (step.number, Action::names(&step.actions));
        Some(format!("{number:3}. {actions:<10} {}", review.step_remark(step)?))
    });
    let moves = review.moves.iter().filter_map(|reviewed| {
        let (number, side, played) = (reviewed.number, reviewed.side, name(reviewed.played));
        Some(format!("{number:3}. {side} {played:<4} {}", review.remark(reviewed)?))
    });
    steps.chain(moves).collect()
}

/// The names come last, so that their width on the screen does not matter.
fn table(summary: &Summary) -> String {
    let header = "Games  Choices  Mean loss  Mistakes  Blunders  Missed wins  Losing moves  Player";
    let rows = summary.0.iter().map(|player| {
        format!(
            "\n{:5}  {:7}  {:9.1}  {:8}  {:8}  {:11}  {:12}  {}",
            player.games,
            player.choices,
            100.0 * player.mean_loss,
            player.mistakes,
            player.blunders,
            player.missed_wins,
            player.losing_moves,
            player.name
        )
    });
    header.to_owned() + &rows.collect::<String>()
}
