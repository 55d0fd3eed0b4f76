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
    Database(DatabaseCommand),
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

    /// Whether it may take as long as a search.
    pub fn searches(&self) -> bool {
        self.asks_for_move()
            || matches!(
                self,
                Self::SwapBoard(..)
                    | Self::Steps(..)
                    | Self::ColouredSteps(..)
                    | Self::Swap2Step(_)
                    | Self::SoosorvStep { .. }
            )
    }

    /// Whether a later database command means the same if it is carried out before this one.
    pub fn can_wait(&self) -> bool {
        match self {
            Self::Info(key, _) => key != "rule",
            Self::Block(_) | Self::ShowFouls | Self::Ignored => true,
            Self::ClearHash | Self::DumpHash(_) | Self::LoadHash(_) | Self::ShowHashUsage => true,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DatabaseCommand {
    Use(bool),
    ReadOnly(bool),
    Open(PathBuf),
    Save,
    /// This and the next two end with the moves that lead to its position.
    Query(Query, Vec<Coordinates>),
    Edit(PositionEdit, Vec<Coordinates>),
    /// With no point, the label is for the last move.
    Label(Option<Coordinates>, String, Vec<Coordinates>),
    Transfer(Transfer, PathBuf),
    /// One that only Yixin itself knows the meaning of.
    Unsupported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Children { with_comment: bool },
    Claim,
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PositionEdit {
    /// The bits of `mask` choose among the other three fields, the lowest first.
    Claim {
        mask: u8,
        mark: u8,
        value: i16,
        depth: i16,
    },
    Comment(String),
    /// Whether the last move is the one to play.
    BestMove(bool),
    Delete,
    /// If it is recursive, the children that do not fit are searched for more.
    DeleteChildren {
        filter: Deletion,
        is_recursive: bool,
    },
}

/// Which records to delete, by their result for the player who has just moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deletion {
    All,
    Won,
    Lost,
    WonOrLost,
    Decided,
    NotWonOrLost,
    Undecided,
    /// Won or lost, at a distance that is not known.
    WithoutDistance,
    /// Won or lost within so many plies.
    Within(i64),
}

/// What goes between the database and another file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Merge,
    Split,
    FromLibrary,
    ToLibrary,
    FromCsv,
    ToCsv { is_whole: bool },
}

impl Transfer {
    pub fn is_import(self) -> bool {
        matches!(self, Self::Merge | Self::FromLibrary | Self::FromCsv)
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
    /// A path and a cause.
    #[error("ERROR {0}")]
    File(String),
    /// For what Rapfi passes over in silence, and so is no error to a script.
    #[error("MESSAGE {0}")]
    Remark(&'static str),
    #[error("ERROR expected {0}")]
    Expected(&'static str),
    #[error("ERROR there is no board before START")]
    NotStarted,
    #[error("ERROR rule {0} is not supported")]
    Rule(i64),
    #[error("ERROR {},{} is {}", .0.0, .0.1, .1)]
    Point(Coordinates, &'static str),
}
