//! Games under an opening rule, and the engine as their player.

use crate::engine::{Engine, Options};
use crate::formats::diagram::Drawing;
use crate::games::notation::words;
use crate::games::procedure::{
    self, Action, ParseActionError, Procedure, ProcedureError, StepError,
};
use crate::position::board::{Colour, Size};
use crate::position::game::{Game, MoveError};
use crate::position::rules::Rule;
use crate::search::Limits;
use crate::study::player;

/// Why an action was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct ActionError(Cause);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error(transparent)]
    Text(ParseActionError),
    #[error(transparent)]
    Step(StepError),
}

/// A game between two seats, which may begin with a procedure. Seat 0 starts with Black.
///
/// ```
/// use kagetsu::{Action, Colour, ProcedureGame, Rule, Size};
///
/// let mut game = ProcedureGame::new("swap2".parse()?, Rule::Standard, Size::default())?;
/// game.play_all("h8 h9 j10")?;
/// game.play(Action::Swap)?;
/// assert_eq!((game.seat_of(Colour::Black), game.actor()), (1, 0));
/// assert_eq!(game.task(), "White is to move");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProcedureGame(pub(super) procedure::ProcedureGame);

impl From<Game> for ProcedureGame {
    /// With no procedure.
    fn from(game: Game) -> Self {
        Self(procedure::ProcedureGame::new(None, game))
    }
}

impl ProcedureGame {
    /// An empty board, before the first step.
    pub fn new(procedure: Procedure, rule: Rule, size: Size) -> Result<Self, ProcedureError> {
        procedure.check_fits(size)?;
        Ok(Self(procedure::ProcedureGame::new(Some(procedure), Game::new(rule, size))))
    }

    /// Takes a step. A point is offered or kept if that is what is due, and placing a stone
    /// declines a swap. An action that is refused changes nothing.
    pub fn play(&mut self, action: Action) -> Result<(), ActionError> {
        self.0.enter(action).map_err(|error| ActionError(Cause::Step(error)))
    }

    /// Gives up the turn, which is possible only after the procedure.
    pub fn pass(&mut self) -> Result<(), ActionError> {
        self.0.pass().map_err(|error| ActionError(Cause::Step(error)))
    }

    /// Plays all that a text holds, such as `h8 h9 j10 swap i9 pass`, or else none of it.
    pub fn play_all(&mut self, text: &str) -> Result<(), ActionError> {
        let mut next = self.clone();
        for word in words(text) {
            if word.eq_ignore_ascii_case("pass") {
                next.pass()?;
                continue;
            }
            let actions = Action::list(word).map_err(|error| ActionError(Cause::Text(error)))?;
            actions.into_iter().try_for_each(|action| next.play(action))?;
        }
        *self = next;
        Ok(())
    }

    /// Takes back the last action or pass, and tells whether there was one.
    pub fn undo(&mut self) -> bool {
        self.0.undo()
    }

    /// The stones so far.
    pub fn game(&self) -> &Game {
        self.0.game()
    }

    /// The opening rule, if there is one.
    pub fn procedure(&self) -> Option<Procedure> {
        self.0.procedure()
    }

    /// The steps of the procedure that have been taken, without the moves that follow it.
    pub fn steps(&self) -> &[Action] {
        self.0.steps()
    }

    /// Whether the procedure is still going on.
    pub fn is_opening(&self) -> bool {
        self.0.is_opening()
    }

    /// The seat that is to act, 0 or 1.
    pub fn actor(&self) -> usize {
        self.0.actor()
    }

    /// The seat that has `colour` now.
    pub fn seat_of(&self, colour: Colour) -> usize {
        self.0.holder(colour)
    }

    /// What is to be done now, or how the game ended, in English.
    pub fn task(&self) -> String {
        self.game().outcome().map_or_else(|| self.0.task(), |outcome| outcome.to_string())
    }
}

impl Game {
    /// A diagram, with the numbers of the moves and Black's fouls.
    pub fn to_svg(&self) -> String {
        Drawing::of_game(self).finish(&[])
    }
}

/// An engine that also takes the steps of a procedure, and plays from the built-in books and proofs.
pub struct Player(player::Player);

impl Player {
    /// `options.level` says how well it plays.
    pub fn new(options: Options) -> Self {
        let seed = options.seed;
        Self(player::Player::new(options, None, seed))
    }

    /// The engine that it thinks with.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.0.engine
    }

    /// What the actor should do next: at least one action, and perhaps the whole turn.
    pub fn choose(
        &mut self,
        game: &ProcedureGame,
        limits: &Limits,
    ) -> Result<Vec<Action>, MoveError> {
        Ok(self.0.choices(&game.0, limits)?.swap_remove(0).actions)
    }
}
