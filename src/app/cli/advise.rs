//! `kagetsu advise`

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use super::arguments::{GameArguments, PROCEDURE_HELP, SearchArguments, print};
use super::player::PlayerArguments;
use super::wording::{board, caption, joined, position_json, score_json, verdict};
use crate::games::procedure::{Action, Procedure, ProcedureGame, Step};
use crate::search::Limits;
use crate::study::player::{Choice, FifthMove};

const USUAL_TIME: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
#[command(after_help = "With no limit, it thinks for up to 4 s.")]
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
    let book = arguments.player.book.open_for(game.rule(), game.size())?;
    let mut player = arguments.player.player(arguments.search.options()?, book.clone());
    let choices = player.choices(&procedure_game, &Limits { lines: 3, ..limits })?;
    report(arguments, &procedure_game, &choices)?;
    arguments.player.book.check(&book)
}

fn report(arguments: &Arguments, procedure_game: &ProcedureGame, choices: &[Choice]) -> Result<()> {
    let (game, fifths) = (procedure_game.game(), fifth_moves(procedure_game, choices));
    let reason = reason(procedure_game, &choices[0]);
    if arguments.json {
        let choice = |choice: &Choice| {
            joined(
                json!({ "actions": choice.actions, "book": choice.is_from_book }),
                score_json(choice.worth),
            )
        };
        let fifths = fifths.iter().map(|fifth| {
            let alone = score_json(fifth.alone);
            joined(json!({ "move": fifth.point, "alone": alone }), score_json(fifth.worth))
        });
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
    for Choice { actions, worth, is_from_book, .. } in choices {
        lines.push(format!(
            "{:>11}  {}{}",
            verdict(*worth),
            Action::names(actions),
            if *is_from_book { "  (book)" } else { "" }
        ));
    }
    if !fifths.is_empty() {
        lines.push("\nThe fifth moves, with Black's win rate:".to_owned());
        lines.push(format!("{:>29} {:>11}", "as the worst offer", "alone"));
        lines.extend(fifths.iter().zip(1..).map(|(FifthMove { point, alone, worth }, rank)| {
            format!("{rank:3}. {point:<3} {:>20} {:>11}", verdict(*worth), verdict(*alone))
        }));
    }
    print(lines.join("\n"))
}

/// The ranking behind the choices, if it is of the four stones that stand once the advice is taken.
fn fifth_moves<'a>(procedure_game: &ProcedureGame, choices: &'a [Choice]) -> &'a [FifthMove] {
    let placed = choices[0].actions.iter().filter_map(|action| action.stone()).count();
    let ranked = match (procedure_game.game().stone_count(), placed) {
        (4, _) => choices.iter().find(|choice| !choice.fifth_moves.is_empty()),
        (3, 1) => choices.first(),
        _ => None,
    };
    ranked.map_or(&[], |choice| &choice.fifth_moves)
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
