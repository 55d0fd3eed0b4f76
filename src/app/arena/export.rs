//! A match game as a record.

use super::Definition;
use super::play::Played;
use crate::formats::record::Record;
use crate::games::any_game::AnyGameError;
use crate::games::procedure::Action;

pub fn record(definition: &Definition, game: &Played) -> Result<Record, AnyGameError> {
    let mut any_game = definition.conditions.start()?;
    game.steps.iter().try_for_each(|&step| any_game.apply(step))?;
    for timed in game.moves.iter().skip(any_game.moves().len()) {
        any_game.apply(Action::Place(timed.point))?;
    }
    let mut builder = any_game.record(|index| match index < game.opening {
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
