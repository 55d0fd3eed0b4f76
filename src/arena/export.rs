//! A match game as a record.

use super::Definition;
use super::play::Played;
use crate::game::Game;
use crate::procedure::{Action, Contest, StepError};
use crate::record::Record;

pub fn record(definition: &Definition, game: &Played) -> Result<Record, StepError> {
    let conditions = definition.conditions;
    let mut contest =
        Contest::new(conditions.procedure, Game::new(conditions.rule, conditions.size));
    game.steps.iter().try_for_each(|&step| contest.apply(step))?;
    for timed in game.moves.iter().skip(contest.game().moves().len()) {
        contest.apply(Action::Place(timed.point))?;
    }
    let mut builder = contest.record(|index| match index < game.opening {
        true => "opening move".to_owned(),
        false => format!("{}ms", game.moves[index].ms),
    });
    builder.record.times = game.moves.iter().map(|timed| timed.ms).collect();
    let result = game.winner.map_or("0".to_owned(), |winner| {
        format!(
            "{}+{}",
            if winner == game.black { 'B' } else { 'W' },
            if game.forfeit { "F" } else { "" }
        )
    });
    let [black, white] = [game.black, game.white].map(|engine| &definition.names[engine]);
    let number = (game.number + 1).to_string();
    for (name, value) in
        [("GN", &number), ("PB", black), ("PW", white), ("RE", &result), ("GC", &game.reason)]
    {
        builder.info().set(name, value);
    }
    Ok(builder.finish())
}
