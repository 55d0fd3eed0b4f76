use super::*;
use crate::position::board::testing::for_seeds;
use crate::{Colour, Game, Level, Limits, Mode, Network, Options, Rule, Size, Stop};

fn state(game: &ProcedureGame) -> String {
    format!("{:?} {:?} {} {}", game.steps(), game.game().moves(), game.actor(), game.task())
}

#[test]
fn every_state_of_a_procedure_survives_a_record_and_an_undo() {
    for procedure in Procedure::ALL {
        for_seeds(10, |random| {
            let mut game = ProcedureGame::new(procedure, Rule::Renju, Size::default()).unwrap();
            let mut states = Vec::new();
            while game.game().moves().len() < 8 {
                states.push(state(&game));
                if random.u8(..4) > 0
                    || game.game().moves().last() == Some(&None)
                    || game.pass().is_err()
                {
                    game.play(game.0.random_action(random)).unwrap();
                }
                let file = Record::write(&[Record::from(&game)], Format::Sgf).unwrap().bytes;
                let read = Record::read(&file, None, None).unwrap().records[0].game().unwrap();
                assert_eq!(state(&read), state(&game));
            }
            while game.undo() {
                assert_eq!(Some(state(&game)), states.pop());
            }
            assert!(states.is_empty());
        });
    }
}

#[test]
fn a_player_goes_through_a_procedure_to_the_end_of_the_game() {
    let mut player = Player::new(Options { level: Level::new(4).unwrap(), ..Options::default() });
    let mut game = ProcedureGame::new(Procedure::SOOSORV_8, Rule::Renju, Size::default()).unwrap();
    while game.game().outcome().is_none() {
        let actions = player.choose(&game, &Limits::nodes(200)).unwrap();
        actions.into_iter().for_each(|action| game.play(action).unwrap());
    }
    assert!(game.steps().iter().any(|step| matches!(step, Action::Keep(_))));
    assert!(Record::from(&game).result().is_some());
}

#[test]
fn a_record_keeps_its_variations_when_it_gets_a_name_or_a_rule() {
    let file = b"(;PB[old];B[hh](;W[hg]C[direct])(;W[ig]))";
    let mut record = Record::read(file, None, None).unwrap().records.remove(0);
    let text = |record: &Record| {
        String::from_utf8(Record::write(std::slice::from_ref(record), Format::Sgf).unwrap().bytes)
    };
    record.set_rule(Rule::Renju);
    assert!(text(&record).unwrap().contains("RU[Renju]"));
    record.set_player(Colour::Black, "new]");
    let again = &Record::read(text(&record).unwrap().as_bytes(), None, None).unwrap().records[0];
    assert_eq!((again.player(Colour::Black), again.rule()), (Some("new]"), Rule::Renju));
    assert_eq!(again.comments().collect::<Vec<_>>(), ["", "", "direct"]);
    assert!(text(again).unwrap().contains("W[ig]"));
}

#[test]
fn a_proof_names_its_position_and_a_changed_one_fails() {
    let game = Record::read(b"h8 h9 i9 a1 j8 a15", None, None).unwrap().records[0].game().unwrap();
    let (_, file) = prove(game.game(), Mode::Vct, &Options::default(), &Limits::default()).unwrap();
    let text = String::from_utf8(file.unwrap()).unwrap();
    assert_eq!(verify(text.as_bytes(), &Stop::when(|| true)).err(), Some(ProofError::Stopped));
    let verify = |file| verify(file, &Stop::default());
    assert_eq!(verify(text.as_bytes()).unwrap().game.board(), game.game().board());
    let changed = text.replacen("\"j8\"", "\"o15\"", 1);
    assert!(matches!(verify(changed.as_bytes()), Err(ProofError::Flawed(_))));
    assert!(matches!(verify("h8".as_bytes()), Err(ProofError::Unreadable(_))));
}

#[test]
fn a_condition_stops_a_search_with_a_network_from_bytes() {
    let network = Network::from_bytes(include_bytes!("../../nets/kagetsu.knet")).unwrap();
    let evaluation = crate::Evaluation::Network(network);
    let mut player = Player::new(Options { evaluation, ..Options::default() });
    let game = Game::from_moves(Rule::Renju, Size::default(), &["h8".parse().unwrap()]).unwrap();
    let limits = Limits { stop: Stop::when(|| true), ..Limits::default() };
    assert!(player.engine().search(&game, &limits).unwrap().nodes < 10_000);
}
