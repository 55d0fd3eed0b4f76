//! `kagetsu advise`

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use super::arguments::{GameArguments, PROCEDURE_HELP, SearchArguments, print};
use super::player::PlayerArguments;
use super::wording::{board, caption, joined, position_json, score_json, verdict};
use crate::games::procedure::{Action, Procedure, ProcedureGame, Step};
use crate::position::symmetry::duplicates;
use crate::search::{Exclusions, Limits, Line};
use crate::study::player::{Choice, Player};

const USUAL_TIME: Duration = Duration::from_secs(4);
/// The fifth moves that are ranked beyond those needed.
const SPARE_FIFTHS: usize = 2;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit, it thinks for up to 4 s, and as long again to rank fifth moves."
)]
pub struct Arguments {
    /// What has happened so far, such as: h8 h9 h10 swap i9 declare:3. A `stay` may be left out
    #[arg(value_name = "MOVES")]
    actions: Vec<String>,
    #[arg(long, value_name = "NAME", help = PROCEDURE_HELP)]
    procedure: Procedure,
    #[command(flatten)]
    game: GameArguments,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    player: PlayerArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut procedure_game = arguments.game.procedure_game(arguments.procedure)?;
    for (action, number) in Action::list(&arguments.actions.join(" "))?.into_iter().zip(1..) {
        procedure_game.enter(action).with_context(|| format!("step {number}"))?;
    }
    let (game, limits) = (procedure_game.game(), arguments.search.limits(USUAL_TIME));
    let mut player =
        arguments.player.player(arguments.search.options()?, Some((game.rule(), game.size())))?;
    let choices = player.choices(&procedure_game, &Limits { lines: 3, ..limits.clone() })?;
    let fifths = fifth_moves(&mut player, &procedure_game, &choices[0], limits)?;
    let reason = reason(&procedure_game, &choices[0]);
    if arguments.json {
        let choice = |choice: &Choice| {
            joined(
                json!({ "actions": choice.actions, "book": choice.is_from_book }),
                score_json(choice.worth),
            )
        };
        let fifths = fifths
            .iter()
            .map(|line| joined(json!({ "move": line.moves[0] }), score_json(line.score)));
        let advice = json!({
            "procedure": arguments.procedure, "steps": procedure_game.steps(), "task": procedure_game.task(), "actor": procedure_game.acting_colour(),
            "advice": choices[0].actions, "reason": reason,
            "choices": choices.iter().map(choice).collect::<Vec<_>>(), "fifth_moves": fifths.collect::<Vec<_>>(),
        });
        return print(joined(position_json(game), advice));
    }
    let mut lines = vec![
        board(game),
        String::new(),
        caption(game),
        format!("Under {}, {}.", arguments.procedure, procedure_game.task()),
    ];
    lines.push(format!(
        "\nAdvice: {}\n{reason}\n\nYour win rate with each choice:",
        Action::names(&choices[0].actions)
    ));
    for Choice { actions, worth, is_from_book } in &choices {
        lines.push(format!(
            "{:>11}  {}{}",
            verdict(*worth),
            Action::names(actions),
            if *is_from_book { "  (book)" } else { "" }
        ));
    }
    if !fifths.is_empty() {
        lines.push("\nThe fifth moves, with Black's win rate:".to_owned());
        lines.extend(fifths.iter().zip(1..).map(|(line, rank)| {
            format!("{rank:3}. {:<3} {:>11}", line.moves[0], verdict(line.score))
        }));
    }
    print(lines.join("\n"))
}

/// Ranked, if the advice leaves four stones and offers are still to come or are being made.
fn fifth_moves(
    player: &mut Player,
    procedure_game: &ProcedureGame,
    advice: &Choice,
    limits: Limits,
) -> Result<Vec<Line>> {
    let mut after = procedure_game.clone();
    advice
        .actions
        .iter()
        .filter(|action| matches!(action, Action::Place(_)))
        .take(usize::from(procedure_game.game().moves().len() == 3))
        .try_for_each(|&action| after.enter(action))?;
    let (game, count) = (after.game(), usize::from(procedure_game.offer_count()));
    if game.moves().len() != 4 || count == 0 {
        return Ok(Vec::new());
    }
    let limits = Limits {
        lines: count + SPARE_FIFTHS,
        exclusions: Exclusions::first_moves(duplicates(game)),
        ..limits
    };
    Ok(player.engine.search(game, &limits)?.lines)
}

fn reason(procedure_game: &ProcedureGame, advice: &Choice) -> String {
    let (colour, worth) = (procedure_game.acting_colour(), verdict(advice.worth));
    let mut after = procedure_game.clone();
    advice.actions.iter().for_each(|&action| after.apply(action).expect("advice is legal"));
    let may_swap =
        after.is_opening() && after.ways().iter().any(|way| matches!(way.0, Step::Swap(_)));
    match advice.actions[0] {
        Action::Stay if procedure_game.ways().iter().any(|way| way.0 == Step::Stop) => {
            format!("One stone gives no swap, and leaves you {worth}.")
        }
        Action::Swap => {
            format!("{} is the better side ({worth}), given the steps that remain.", !colour)
        }
        Action::Stay => {
            format!("{colour} is the better side ({worth}), given the steps that remain.")
        }
        Action::Declare(count) => {
            format!("With {count}, the opponent gains least by choosing a side: you keep {worth}.")
        }
        Action::Offer(_) => format!(
            "These are the best distinct moves. White will keep the worst of them, which leaves you {worth}."
        ),
        Action::Keep(point) => {
            format!("{point} is the worst offer for Black, and leaves you {worth}.")
        }
        Action::Place(_) if may_swap => format!(
            "The opponent will take the better side, so this is the most even: you keep {worth}."
        ),
        Action::Place(_) | Action::Red(_) => {
            format!("No swap follows at once, so this is simply the best: {worth}.")
        }
    }
}
