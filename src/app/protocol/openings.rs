//! The hosts' dialogues for opening procedures, each a translation to and from a [`ProcedureGame`], and
//! our extension, which also carries the three-colour games.

use super::command::{Coordinates, Refusal};
use super::host::Host;
use super::host_board::HostBoard;
use super::session::{HostSession, Reply};
use crate::games::procedure::{Action, Procedure, ProcedureGame};
use crate::games::tricolour::{ColouredGame, ColouredRule};
use crate::position::board::{Colour, Point};
use crate::position::game::Game;
use crate::study::player::Choice;

/// The engine's turn, and the messages that go before its reply.
struct OpeningRequest {
    actions: Vec<Action>,
    messages: Vec<String>,
}

impl OpeningRequest {
    fn stones(&self) -> Vec<Point> {
        self.actions.iter().filter_map(|action| action.stone()).collect()
    }

    fn reply(self, lines: impl IntoIterator<Item = String>) -> Reply {
        Ok(self.messages.into_iter().chain(lines).collect())
    }
}

impl HostSession {
    /// Hosts differ over zones and symmetry, so theirs are not checked.
    fn procedure_game(
        &self,
        procedure: Procedure,
        actions: impl IntoIterator<Item = Action>,
    ) -> Result<ProcedureGame, Refusal> {
        let size = self.board()?.size();
        procedure.check_fits(size)?;
        let mut procedure_game =
            ProcedureGame::new(Some(procedure), Game::new(self.settings.rule()?, size));
        actions.into_iter().try_for_each(|action| procedure_game.force(action))?;
        Ok(procedure_game)
    }

    fn points(&self, places: &[Coordinates]) -> Result<Vec<Point>, Refusal> {
        let board = self.board()?;
        board.with_moves(places)?;
        places.iter().map(|&place| board.point(place)).collect()
    }

    /// Decides, and leaves the position after at most `most` actions on the board.
    fn take_turn(
        &mut self,
        procedure_game: &mut ProcedureGame,
        most: usize,
        bias: i32,
    ) -> Result<OpeningRequest, Refusal> {
        let board = self.board()?.showing(procedure_game.game());
        let limits = self.prepare(&board);
        let mut choice = self.player.choices_for(procedure_game, &limits, bias)?.swap_remove(0);
        self.settings.charge(self.started.elapsed());
        choice.actions.truncate(most);
        choice.actions.iter().try_for_each(|&action| procedure_game.force(action))?;
        self.set_board(board.showing(procedure_game.game()));
        Ok(OpeningRequest { messages: vec![message(&choice)], actions: choice.actions })
    }

    pub(super) fn steps(&mut self, procedure: Procedure, actions: &[Action<Coordinates>]) -> Reply {
        let (board, mut procedure_game) = (self.board()?, self.procedure_game(procedure, [])?);
        for action in actions {
            procedure_game.apply(action.try_map(|place| board.point(place))?)?;
        }
        let turn = self.take_turn(&mut procedure_game, usize::MAX, 0)?;
        let words = board.words(&turn.actions);
        turn.reply([words])
    }

    /// The board is left as it was: it has no place for what these games must remember.
    pub(super) fn coloured_steps(
        &mut self,
        rule: ColouredRule,
        actions: &[Action<Coordinates>],
    ) -> Reply {
        let board = self.board()?;
        let mut game = ColouredGame::new(rule, board.size())?;
        for action in actions {
            game.apply(action.try_map(|place| board.point(place))?)?;
        }
        let limits = self.prepare(&board);
        let choice = self.player.coloured_choices(&game, &limits)?.swap_remove(0);
        self.settings.charge(self.started.elapsed());
        Ok(vec![message(&choice), board.words(&choice.actions)])
    }

    pub(super) fn swap_board(&mut self, procedure: Procedure, moves: &[Coordinates]) -> Reply {
        match moves.len() {
            0 | 3 => {}
            5 if procedure == Procedure::SWAP2 => {}
            _ => return Err(Refusal::Expected("0 or 3 stones, or under Swap2 5")),
        }
        let mut procedure_game =
            self.procedure_game(procedure, self.points(moves)?.into_iter().map(Action::Place))?;
        let turn = self.take_turn(&mut procedure_game, usize::MAX, 0)?;
        // Whoever takes White has the next move, so no stone means that the engine takes Black.
        let answer = if turn.stones().is_empty() {
            "SWAP".to_owned()
        } else {
            self.board()?.name(&turn.stones())
        };
        turn.reply([answer])
    }

    pub(super) fn balance(&mut self, stones: usize, score: i32) -> Reply {
        let board = self.board()?;
        let mut procedure_game = ProcedureGame::new(
            Some(Procedure::BALANCE[stones - 1]),
            board.game(self.settings.rule()?),
        );
        let turn = self.take_turn(&mut procedure_game, stones, score)?;
        // The original reads one move from a line, and the fork two.
        let on_each_line = if self.settings.host == Host::YixinOriginal { 1 } else { 2 };
        let lines: Vec<String> =
            turn.stones().chunks(on_each_line).map(|stones| board.name(stones)).collect();
        turn.reply(lines)
    }

    pub(super) fn swap2_step(&mut self, step: usize) -> Reply {
        let (board, count) = (self.board()?, [0, 3, 5][step - 1]);
        let game =
            if count == 0 { board.emptied() } else { board.clone() }.game(self.settings.rule()?);
        let mut stones = Colour::BOTH.map(|colour| game.stones(colour));
        let moves: Option<Vec<_>> =
            (0..game.stone_count()).map(|index| stones[Colour::after(index)].next()).collect();
        let moves = moves
            .filter(|moves| moves.len() == count)
            .ok_or(Refusal::Expected("3 stones for step 2, and 5 for step 3"))?;
        let mut procedure_game =
            self.procedure_game(Procedure::SWAP2, moves.into_iter().map(Action::Place))?;
        let seat = procedure_game.actor();
        let turn = self.take_turn(&mut procedure_game, if count == 0 { 3 } else { 1 }, 0)?;
        let lines = match count {
            0 => numbered(&board, &turn.stones()),
            _ => vec![format!(
                "SWAP{} {}",
                step - 1,
                yes_or_no(procedure_game.holder(Colour::Black) == seat)
            )],
        };
        turn.reply(lines.iter().map(|line| format!("MESSAGE SWAP2 {line}")))
    }

    pub(super) fn soosorv_step(
        &mut self,
        step: usize,
        declared: u8,
        places: &[Coordinates],
    ) -> Reply {
        let (board, points) = (self.board()?, self.points(places)?);
        let (stones, offers) = points.split_at(points.len().min(4));
        let declared = if step == 6 { offers.len().try_into().unwrap_or(0) } else { declared };
        if stones.len() != [0, 3, 3, 4, 4, 4][step - 1] || step >= 4 && !(1..=8).contains(&declared)
        {
            return Err(Refusal::Expected("the stones of that step, and from 1 to 8 fifth moves"));
        }
        let mut actions: Vec<Action> = stones.iter().copied().map(Action::Place).collect();
        if step >= 3 {
            actions.insert(3, Action::Stay);
        }
        actions.extend(
            [Action::Declare(declared), Action::Stay].into_iter().take(step.saturating_sub(3)),
        );
        actions.extend(offers.iter().copied().map(Action::Offer));
        let mut procedure_game = self.procedure_game(Procedure::SOOSORV_8, actions)?;
        let turn = self.take_turn(
            &mut procedure_game,
            if step.is_multiple_of(2) { 1 } else { usize::MAX },
            0,
        )?;
        let lines = match turn.actions[..] {
            [Action::Place(point), Action::Declare(count)] => {
                vec![format!("MOVE4 {} {count}", spaced(&board, point))]
            }
            [Action::Keep(point)] => vec![format!("MOVE5C {}", spaced(&board, point))],
            [Action::Offer(_), ..] => {
                let offers = procedure_game.offers().map(|point| spaced(&board, point));
                let words =
                    ["REFRESH".to_owned()].into_iter().chain(offers).chain(["DONE".to_owned()]);
                words.map(|word| format!("MOVE5 {word}")).collect()
            }
            [action] => vec![format!("SWAP{} {}", step / 2, yes_or_no(action == Action::Swap))],
            _ => numbered(&board, &turn.stones()),
        };
        turn.reply(lines.iter().map(|line| format!("MESSAGE SOOSORV {line}")))
    }
}

fn message(Choice { actions, worth, is_from_book, .. }: &Choice) -> String {
    let source = if *is_from_book { "book " } else { "" };
    format!("MESSAGE {source}score {worth} for {}", Action::names(actions))
}

fn spaced(board: &HostBoard, point: Point) -> String {
    board.name(&[point]).replace(',', " ")
}

fn numbered(board: &HostBoard, stones: &[Point]) -> Vec<String> {
    stones
        .iter()
        .zip(1..)
        .map(|(&point, number)| format!("MOVE{number} {}", spaced(board, point)))
        .collect()
}

fn yes_or_no(answer: bool) -> &'static str {
    if answer { "YES" } else { "NO" }
}
