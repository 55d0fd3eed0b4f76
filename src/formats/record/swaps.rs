//! The swaps and offers that other formats state, as the steps of an opening procedure.
//!
//! What a file says always becomes comments and labels. It also becomes steps that can be replayed,
//! if nothing is missing and the procedure allows it all.

use super::builder::Builder;
use crate::games::notation::{move_list, one_line};
use crate::games::procedure::{Action, Procedure, ProcedureGame, Step};
use crate::position::board::Point;
use crate::position::game::Game;

/// The move that is offered, and the last of any procedure.
const FIFTH: usize = 5;
/// Where a file names no procedure, it is the first of these that its marks fit.
const USUAL: [&str; 4] = ["rif", "yamaguchi", "soosorv-8", "taraguchi-10"];

pub struct SwapsAndOffers {
    /// For each chance to swap, whether it was taken.
    pub swaps: Vec<bool>,
    /// The fifth moves that were offered and not kept, if that is known.
    pub rejected: Option<Vec<Point>>,
}

/// At most `count`, and none after a pass.
pub fn first_stones(builder: &Builder, count: usize) -> Vec<Point> {
    builder.record.main_line().iter().take(count).map_while(|node| node.point).collect()
}

/// For RenjuNet's way of writing: `swaps` has `R` for each swap and `-` for each that was declined,
/// and `offers` lists other fifth moves. `rule` is the name of the procedure, or is empty.
pub fn tell_written(builder: &mut Builder, rule: &str, swaps: &str, offers: &str) {
    let (swaps, offers) = (swaps.trim(), offers.trim());
    let is_swap = |mark| match mark {
        'R' | 'r' | '+' => Some(true),
        '-' => Some(false),
        _ => None,
    };
    let (stones, size) = (first_stones(builder, FIFTH), builder.record.size);
    let is_other = |point: &Point| stones.get(FIFTH - 1) != Some(point);
    let rejected = move_list(if offers == "-" { "" } else { offers }).ok().filter(|points| {
        !offers.is_empty() && stones.len() == FIFTH && points.iter().all(|&at| size.contains(at))
    });
    let marks = SwapsAndOffers {
        swaps: swaps.chars().map(is_swap).collect::<Option<_>>().unwrap_or_default(),
        rejected: rejected.map(|points| points.into_iter().filter(is_other).collect()),
    };
    let fits = |procedure: &Procedure| {
        let (actions, is_whole, used) = actions(builder, *procedure, &marks);
        is_whole && used == marks.swaps.len() && replays(builder, *procedure, &actions)
    };
    let procedure = match rule {
        "" if marks.swaps.is_empty() => None,
        "" => USUAL.iter().filter_map(|name| name.parse().ok()).find(fits),
        _ => procedure_called(rule),
    };
    if procedure.is_none() {
        builder.info().set("RU", rule);
    }
    let used = tell_marks(builder, procedure, &marks);
    let is_blank = |text: &str| ["", "?", "-"].contains(&text);
    if !is_blank(swaps) && (marks.swaps.is_empty() || marks.swaps[used..].contains(&true)) {
        builder.info().say(&format!("The file marks the swaps as {}.", one_line(swaps)));
    }
    if !is_blank(offers) && marks.rejected.is_none() {
        builder.info().say(&format!("Other fifth moves: {}", one_line(offers)));
    }
}

fn procedure_called(rule: &str) -> Option<Procedure> {
    match rule.to_lowercase().trim_start_matches("gomoku").trim_matches([' ', '-', '(', ')']) {
        "classic" => "rif",
        "linhuan" => "lianhuan",
        name => name,
    }
    .parse()
    .ok()
}

/// Gives the number of swap marks that found their place. No move can be added afterwards.
pub fn tell_marks(
    builder: &mut Builder,
    procedure: Option<Procedure>,
    marks: &SwapsAndOffers,
) -> usize {
    let found = procedure.map(|procedure| (procedure, actions(builder, procedure, marks)));
    if let Some(rejected) = marks.rejected.as_ref().filter(|_| builder.depth() >= FIFTH) {
        builder.back_to(FIFTH);
        builder.say_rejected(rejected);
    }
    let Some((procedure, (actions, is_whole, used))) = found else { return 0 };
    tell(builder, procedure, &actions, is_whole);
    used
}

/// No move can be added afterwards.
pub fn tell(builder: &mut Builder, procedure: Procedure, actions: &[Action], is_whole: bool) {
    if procedure.check_fits(builder.record.size).is_ok() {
        let is_known = is_whole && replays(builder, procedure, actions);
        builder.set_procedure(procedure, if is_known { actions } else { &[] });
    }
    // A builder only goes back, so the last stone comes first.
    let turns: Vec<_> = actions.chunk_by(|_, next| next.stone().is_none()).collect();
    for (index, turn) in turns.iter().enumerate().rev() {
        builder.back_to(index + 1);
        for action in *turn {
            match *action {
                Action::Swap => builder.say_swap(),
                Action::Declare(count) => builder.say_declared(count),
                _ => {}
            }
        }
    }
}

fn start(builder: &Builder, procedure: Procedure) -> ProcedureGame {
    ProcedureGame::new(Some(procedure), Game::new(procedure.usual_rule, builder.record.size))
}

fn replays(builder: &Builder, procedure: Procedure, actions: &[Action]) -> bool {
    let mut game = start(builder, procedure);
    actions.iter().all(|&action| game.is_opening() && game.apply(action).is_ok())
}

/// The actions that are known, whether none is missing, and how many swap marks they use.
fn actions(
    builder: &Builder,
    procedure: Procedure,
    marks: &SwapsAndOffers,
) -> (Vec<Action>, bool, usize) {
    let (stones, mut game) = (first_stones(builder, FIFTH), start(builder, procedure));
    let rejected = marks.rejected.as_deref().unwrap_or_default();
    let (mut known, mut is_whole, mut used) = (Vec::new(), true, 0);
    while game.is_opening() {
        let (ways, stone) = (game.ways(), stones.get(game.game().moves().len()).copied());
        let may_offer = ways.iter().any(|way| way.0 == Step::Offer);
        if may_offer && (ways.len() == 1 || !rejected.is_empty()) {
            let offers = stone.iter().chain(rejected).copied().map(Action::Offer);
            known.extend(offers.chain(stone.map(Action::Keep)));
            return (known, is_whole && !marks.swaps[used..].contains(&true), used);
        }
        let (action, is_known) = match (ways[0].0, stone) {
            (Step::Swap(_), _) => {
                let mark = marks.swaps.get(used);
                used += usize::from(mark.is_some());
                (if mark == Some(&true) { Action::Swap } else { Action::Stay }, mark.is_some())
            }
            (Step::Declare, _) => {
                let count = u8::try_from(rejected.len() + 1).unwrap_or(u8::MAX);
                (Action::Declare(count), marks.rejected.is_some())
            }
            // Marks cannot say whether a player chose to place one stone or two.
            (Step::Place(..), Some(stone)) if ways.len() == 1 => (Action::Place(stone), true),
            _ => break,
        };
        if game.force(action).is_err() {
            break;
        }
        known.extend(is_known.then_some(action));
        is_whole &= is_known;
    }
    let is_cut_short =
        game.is_opening() && game.game().moves().len() < builder.record.main_line().len();
    let is_left = !rejected.is_empty() || marks.swaps[used..].contains(&true);
    (known, is_whole && !is_cut_short && !is_left, used)
}

#[cfg(test)]
mod tests {
    use crate::formats::record::testing::{facts, records};
    use crate::games::procedure::ProcedureGame;

    fn game(rule: &str, swaps: &str, offers: &str) -> String {
        format!(
            r#"<database><rules><rule id="1" name="{rule}"/></rules>
            <players><player id="1" name="Ann"/><player id="2" name="Bo"/></players>
            <game rule="1" black="1" white="2" bresult="1" swap="{swaps}" alt="{offers}">
            <move>h8 h9 i9 g7 g9 j10 a1</move></game></database>"#
        )
    }

    #[test]
    fn marks_give_the_record_that_playing_the_steps_would() {
        let nine = "a2,a3,a4,a5,a6,a7,a8,a9,a10";
        for (rule, swaps, offers, expected) in [
            ("RIF", "R", "i8", "rif|h8 h9 i9 swap g7 offer:g9 offer:i8 keep:g9"),
            ("", "-", "i8", "rif|h8 h9 i9 stay g7 offer:g9 offer:i8 keep:g9"),
            ("Yamaguchi", "R", "-", "yamaguchi|h8 h9 i9 declare:1 swap g7 offer:g9 keep:g9"),
            ("Soosyrv-8", "-R", "i8, g9 f8", "soosorv-8|h8 h9 i9 stay g7 declare:3 swap offer:g9"),
            ("Taraguchi-10", "R--RR", "", "taraguchi-10|h8 swap h9 stay i9 stay g7 swap g9 swap"),
            ("Taraguchi-10", "-R---", nine, "taraguchi-10|h8 stay h9 swap i9 stay g7 offer:g9"),
            ("Gomoku - Swap 2", "R", "", "swap2|h8 h9 i9 swap"),
        ] {
            let text = game(rule, swaps, offers);
            assert!(facts(&text, "KP KS").starts_with(expected), "{}", facts(&text, "KP KS"));
            // RenjuNet names the players by the colours that they ended with.
            assert_eq!(facts(&text, "PB PW RE"), "Ann|Bo|B+");
            let record = &records(&text)[0];
            let played = ProcedureGame::replay(record).unwrap().pop().unwrap();
            assert_eq!(played.record(|_| String::new()).finish().main_line(), record.main_line());
        }
    }

    #[test]
    fn what_is_incomplete_or_against_the_procedure_is_kept_as_comments() {
        for (rule, swaps, offers, procedure, comments) in [
            ("RIF", "R", "", "rif", "3: The players swap."),
            ("RIF", "", "i8", "rif", "5: Rejected offers: i8."),
            ("RIF", "-", "h8", "rif", "5: Rejected offers: h8."),
            ("Soosyrv-8", "-R", "", "soosorv-8", "4: The players swap."),
            ("RIF", "-R", "", "rif", "0: The file marks the swaps as -R."),
            ("RIF", "-", "51", "rif", "0: Other fifth moves: 51"),
            ("Sakata", "R", "", "", "0: The file marks the swaps as R."),
        ] {
            let text = game(rule, swaps, offers);
            assert_eq!(facts(&text, "KP KS"), format!("{procedure}|"));
            let record = &records(&text)[0];
            let said = record.nodes.iter().filter(|node| !node.note().comment.is_empty());
            let said: String =
                said.map(|node| format!("{}: {}", node.depth, node.note().comment)).collect();
            assert_eq!(said, comments);
            assert_eq!(
                ProcedureGame::replay(record).unwrap().pop().unwrap().game().moves().len(),
                7
            );
        }
    }
}
