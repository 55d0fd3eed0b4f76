//! Legal and illegal sequences of every procedure.

use super::*;
use crate::formats::record::{self, Hints, sgf};
use crate::position::board::testing::for_seeds;
use crate::{Colour, Game, Rule, Size};

fn start(procedure: Procedure) -> ProcedureGame {
    ProcedureGame::new(Some(procedure), Game::new(procedure.usual_rule, Size::default()))
}

/// The seat that took each action, then the one that holds Black and the one that is to move.
fn seats(name: &str, actions: &str) -> Result<String, String> {
    let (mut procedure_game, mut seats) = (start(name.parse().unwrap()), String::new());
    for action in Action::list(actions).unwrap() {
        assert!(procedure_game.is_opening(), "{name}: {action}");
        seats += &procedure_game.actor().to_string();
        procedure_game.apply(action).map_err(|error| error.to_string())?;
    }
    assert!(!procedure_game.is_opening(), "{name}: {actions}");
    Ok(format!("{seats} {} {}", procedure_game.holder(Colour::Black), procedure_game.actor()))
}

#[test]
fn the_right_player_takes_each_step() {
    let ten: String = (1..=10).map(|row| format!("offer:a{row} ")).collect();
    for (name, actions, expected) in [
        ("pro", "h8 a1 k8", "010 0 1"),
        ("long-pro", "h8 h9 l4", "010 0 1"),
        ("swap1", "b2 swap", "01 1 0"),
        ("swap", "a1 o15 h8 stay", "0001 0 1"),
        ("swap2", "a1 o15 h8 swap", "0001 1 0"),
        ("swap2", "a1 o15 h8 b2 c3 stay", "000110 0 1"),
        ("swap2", "a1 o15 h8 b2 c3 swap", "000110 1 0"),
        ("rif", "h8 i9 f6 swap a1 offer:g7 offer:b9 keep:b9", "00010110 1 0"),
        ("yamaguchi", "h8 h9 j10 1 stay a1 offer:g7 keep:g7", "00001101 0 1"),
        ("soosorv-8", "h8 h9 h10 swap h7 2 swap offer:g8 offer:g9 keep:g8", "0001001001 0 1"),
        ("soosorv-4", "h8 h9 h10 stay h7 1 stay offer:g8 keep:g8", "000111001 0 1"),
        ("tarannikov", "h8 swap i9 swap j10 stay k11 stay l12 swap", "0101011001 1 0"),
        ("taraguchi-10", "h8 stay i9 stay j10 stay k11 swap d4 stay", "0110011010 1 0"),
        (
            "taraguchi-10",
            &format!("h8 swap i9 stay j8 stay k11 {ten} keep:a3"),
            "010110011111111110 1 0",
        ),
        ("lianhuan", "a1 stay b1 stay c1 stay d1 stay e1", "001100110 0 1"),
        ("lianhuan", "a1 b1 swap c1 d1 swap e1", "0011100 0 1"),
        ("lianhuan", "a1 stay b1 c1 stay d1 e1 swap", "00110110 1 0"),
    ] {
        assert_eq!(seats(name, actions).as_deref(), Ok(expected), "{name}: {actions}");
    }
}

#[test]
fn an_illegal_step_is_refused_with_its_reason() {
    for (name, actions, reason) in [
        ("pro", "h9", "h9 is outside the zone: move 1 goes on the centre"),
        ("pro", "h8 h9 j10", "j10 is outside the zone: move 3 goes outside the central 5x5"),
        ("long-pro", "h8 h9 k8", "k8 is outside the zone: move 3 goes outside the central 7x7"),
        ("swap1", "swap", "swap is not allowed here: Black is to place move 1 anywhere"),
        ("swap", "a1 a2 a3 a4", "a4 is not allowed here: White is to swap or stay"),
        (
            "swap2",
            "a1 a2 a3 a4 swap",
            "swap is not allowed here: White is to place move 5 anywhere",
        ),
        ("swap2", "a1 a1", "a1 is occupied"),
        ("rif", "h8 h10", "h10 makes none of the 26 openings: move 2 goes within the central 3x3"),
        (
            "rif",
            "h8 h9 h11",
            "h11 makes none of the 26 openings: move 3 goes within the central 5x5",
        ),
        (
            "rif",
            "h8 h9 h10 stay h7 offer:g8 offer:i8",
            "i8 is symmetric to g8, which has been offered",
        ),
        ("rif", "h8 h9 h10 stay h7 offer:g8 offer:g8", "g8 has been offered already"),
        (
            "rif",
            "h8 h9 h10 stay h7 offer:g8 keep:g8",
            "keep:g8 is not allowed here: Black is to offer 1 more",
        ),
        ("rif", "h8 h9 h10 stay h7 offer:g8 offer:g9 keep:i8", "i8 was not offered"),
        ("yamaguchi", "h8 h9 h10 0", "from 1 to 55 fifth moves may be declared"),
        ("yamaguchi", "h8 h9 h10 1 stay h7 offer:h7", "h7 is occupied"),
        ("soosorv-8", "h8 h9 h10 stay h7 9", "from 1 to 8 fifth moves may be declared"),
        ("soosorv-4", "h8 h9 h10 stay h7 5", "from 1 to 4 fifth moves may be declared"),
        (
            "tarannikov",
            "h8 stay h9 stay h10 stay h12",
            "h12 is outside the zone: move 4 goes within the central 7x7",
        ),
        (
            "taraguchi-10",
            "h8 stay h9 stay h10 stay h11 stay h13",
            "h13 is outside the zone: move 5 goes within the central 9x9",
        ),
        (
            "taraguchi-10",
            "h8 stay h9 stay h10 stay h11 swap offer:a1",
            "offer:a1 is not allowed here: Black is to place move 5 within the central 9x9",
        ),
        (
            "lianhuan",
            "a1 swap",
            "swap is not allowed here: Black is to place move 2 anywhere, or stay at one stone",
        ),
        ("lianhuan", "a1 a2 a3", "a3 is not allowed here: White is to swap or stay"),
    ] {
        assert_eq!(seats(name, actions), Err(reason.to_owned()), "{name}: {actions}");
    }
    for name in ["soosorv-0", "soosorv-", "swap3", "rif2", "balance"] {
        assert!(name.parse::<Procedure>().is_err(), "{name}");
    }
    assert!("long-pro".parse::<Procedure>().unwrap().check_fits("8".parse().unwrap()).is_err());
}

#[test]
fn names_are_read_as_people_and_servers_spell_them() {
    for (name, spellings) in [
        ("soosorv-8", "soosyrv-8/Soosyrv 8/Soosõrv-8/SOOSÕRV8/soosorv"),
        ("soosorv-5", "Soosyrv-5"),
        ("taraguchi-10", "Taraguchi 10/taraguchi"),
        ("long-pro", "Long Pro/longpro/long_pro"),
        ("swap2", "Swap 2/swap-2/ SWAP2 "),
    ] {
        for spelling in spellings.split('/') {
            assert_eq!(spelling.parse::<Procedure>().unwrap().to_string(), name);
        }
    }
}

#[test]
fn gomoku_procedures_go_on_under_the_standard_rule_but_for_swap1() {
    let rule = |name: &str| name.parse::<Procedure>().unwrap().usual_rule;
    assert_eq!(["pro", "long-pro", "swap", "swap2"].map(rule), [Rule::Standard; 4]);
    assert_eq!(rule("swap1"), Rule::Freestyle);
}

#[test]
fn yamaguchi_takes_as_many_offers_as_the_board_has_room_for() {
    let mut procedure_game = start("yamaguchi".parse().unwrap());
    for action in Action::list("h8 h9 h10 declare:55 stay h7").unwrap() {
        procedure_game.apply(action).unwrap();
    }
    let random = &mut fastrand::Rng::with_seed(0);
    while procedure_game.is_opening() {
        procedure_game.apply(procedure_game.random_action(random)).unwrap();
    }
    assert_eq!(procedure_game.offers().count(), 55);
}

#[test]
fn people_may_leave_out_what_is_plain() {
    let mut procedure_game = start(Procedure::SOOSORV_8);
    Action::list("h8h9h10 h7 2 g8 g9 g9 a1")
        .unwrap()
        .into_iter()
        .for_each(|action| procedure_game.enter(action).unwrap());
    assert_eq!(
        Action::names(procedure_game.steps()),
        "h8 h9 h10 stay h7 declare:2 stay offer:g8 offer:g9 keep:g9"
    );
    assert_eq!(procedure_game.game().moves().len(), 6);
    let text = sgf::write(&procedure_game.record(|_| String::new()).finish());
    assert!(
        text.contains("C[Fifth moves declared: 2.]\n;B[gg]LB[gh:5]C[Rejected offers: g8.]"),
        "{text}"
    );
}

#[test]
fn random_legal_steps_end_every_procedure_and_survive_sgf() {
    for procedure in Procedure::ALL {
        assert_eq!(procedure.to_string().parse(), Ok(procedure));
        for_seeds(20, |random| {
            let mut procedure_game = start(procedure);
            while procedure_game.is_opening() {
                procedure_game.apply(procedure_game.random_action(random)).unwrap();
                let text = sgf::write(&procedure_game.record(|_| String::new()).finish());
                let record = &record::read(text.as_bytes(), Hints::default()).unwrap().records[0];
                let read = ProcedureGame::replay(record).unwrap().pop().unwrap();
                assert_eq!(
                    (read.steps(), read.task()),
                    (procedure_game.steps(), procedure_game.task())
                );
            }
            assert!(procedure_game.game().moves().len() <= 5);
        });
    }
}
