//! A match game as a record.

use super::Definition;
use super::play::Played;
use crate::procedure::Action;
use crate::record::Record;
use crate::sitting::SittingError;

pub fn record(definition: &Definition, game: &Played) -> Result<Record, SittingError> {
    let mut sitting = definition.conditions.start()?;
    game.steps.iter().try_for_each(|&step| sitting.apply(step))?;
    for timed in game.moves.iter().skip(sitting.moves().len()) {
        sitting.apply(Action::Place(timed.point))?;
    }
    let mut builder = sitting.record(|index| match index < game.opening {
        true => "opening move".to_owned(),
        false => format!("{}ms", game.moves[index].ms),
    });
    builder.record.times = game.moves.iter().map(|timed| timed.ms).collect();
    let (engines, cause) = (game.engines(), if game.forfeit.is_some() { "F" } else { "" });
    let winner = engines.iter().position(|&engine| Some(engine) == game.winner);
    builder.info().set("GN", &(game.number + 1).to_string());
    for (colour, &engine) in engines.iter().enumerate() {
        builder.set_player(colour, &definition.names[engine]);
    }
    builder.set_result(winner, cause, &game.reason);
    Ok(builder.finish())
}
