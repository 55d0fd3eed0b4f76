//! Commands, and why one may be refused.

use std::path::PathBuf;

use super::lines::LineTooLong;
use crate::games::procedure::{Action, Procedure, ProcedureError, StepError};
use crate::games::tricolour::{self, Breach, ColouredRule};
use crate::position::board::{Colour, Size, SizeError};
use crate::position::game::MoveError;

/// Two numbers as the host wrote them.
pub type Coordinates = (i64, i64);

/// A turn without a stone, as Rapfi writes it.
pub const PASS: Coordinates = (-1, -1);

/// Whose a stone of `BOARD` is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Mover,
    Opponent,
    Nobody,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HostCommand {
    Start(Size),
    /// `START` with a width and a height, which only the original Yixin-Board sends.
    StartWithSides(Size),
    Restart,
    Begin,
    Turn(Coordinates),
    Play(Coordinates),
    Takeback(Coordinates),
    Board {
        stones: Vec<(Coordinates, Owner)>,
        think: bool,
    },
    /// `SWAPBOARD` or `SWAP2BOARD`.
    SwapBoard(Procedure, Vec<Coordinates>),
    /// Our extension: the steps so far, of a procedure or of a three-colour game.
    Steps(Procedure, Vec<Action<Coordinates>>),
    ColouredSteps(ColouredRule, Vec<Action<Coordinates>>),
    /// A key in lower case, and its value. Keys with other values than numbers are ignored.
    Info(String, i64),
    About,
    Stop,
    End,
    YixinGreeting,
    ShowFouls,
    ClearHash,
    DumpHash(PathBuf),
    LoadHash(PathBuf),
    ShowHashUsage,
    BestLines(usize),
    Balance {
        stones: usize,
        score: i32,
    },
    Block(BlockChange),
    Swap2Step(usize),
    SoosorvStep {
        step: usize,
        offers: u8,
        points: Vec<Coordinates>,
    },
    /// One that the user typed.
    Database,
    /// Understood, but with no effect and no reply.
    Ignored,
}

impl HostCommand {
    /// Whether its answer is a move line.
    pub fn asks_for_move(&self) -> bool {
        matches!(
            self,
            Self::Begin
                | Self::Turn(_)
                | Self::Board { think: true, .. }
                | Self::BestLines(_)
                | Self::Balance { .. }
        )
    }
}

/// A change to the moves that are ruled out. The flag is false where they are let in again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BlockChange {
    Points(Vec<Coordinates>, bool),
    Path(Vec<Coordinates>, bool),
    Ban(Colour, Coordinates, bool),
    NoPoints,
    NoPaths,
}

/// The reply to a command that was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("UNKNOWN command {0}")]
    Unknown(String),
    #[error("ERROR {0}")]
    Line(#[from] LineTooLong),
    #[error("ERROR {0}")]
    Size(#[from] SizeError),
    #[error("ERROR {0}")]
    Move(#[from] MoveError),
    #[error("ERROR {0}")]
    Procedure(#[from] ProcedureError),
    #[error("ERROR {0}")]
    Step(#[from] StepError),
    #[error("ERROR {0}")]
    Breach(#[from] Breach),
    #[error("ERROR {0}")]
    ColouredSize(#[from] tricolour::ColouredSizeError),
    #[error("ERROR hash dump: {0}")]
    Dump(String),
    #[error("ERROR expected {0}")]
    Expected(&'static str),
    #[error("ERROR there is no board before START")]
    NotStarted,
    #[error("ERROR rule {0} is not supported")]
    Rule(i64),
    #[error("ERROR {},{} is {}", .0.0, .0.1, .1)]
    Point(Coordinates, &'static str),
}
