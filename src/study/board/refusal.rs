//! Why a request changed nothing. The page puts each code into its own language.

use serde_json::{Value, json};

use crate::book::BookError;
use crate::formats::game_record::ReplayError;
use crate::formats::record::{ReadError, WriteError};
use crate::games::any_game::AnyGameError;
use crate::games::procedure::StepError;
use crate::games::timeline::TimelineError;
use crate::games::tricolour::Breach;
use crate::position::board::{ParsePointError, Point};
use crate::position::game::MoveError;

#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Refusal {
    code: &'static str,
    /// Those that the page's text names.
    points: Vec<Point>,
    /// In English.
    detail: String,
}

impl Refusal {
    pub(super) fn new(code: &'static str, detail: impl ToString) -> Self {
        Self { code, points: Vec::new(), detail: detail.to_string() }
    }

    fn at(code: &'static str, points: &[Point], detail: impl ToString) -> Self {
        Self { points: points.to_vec(), ..Self::new(code, detail) }
    }

    pub(super) fn json(&self) -> Value {
        json!({ "type": "error", "code": self.code, "points": self.points, "detail": self.detail })
    }
}

macro_rules! refusals {
    ($($error:ty => $code:literal),+) => {$(
        impl From<$error> for Refusal {
            fn from(error: $error) -> Self {
                Self::new($code, error)
            }
        }
    )+};
}

refusals!(
    serde_json::Error => "request", std::io::Error => "store", BookError => "book",
    WriteError => "unwritable", ReplayError => "damaged", ParsePointError => "no-point"
);

impl From<ReadError> for Refusal {
    fn from(error: ReadError) -> Self {
        let code = match error {
            ReadError::Empty => "empty",
            ReadError::Binary | ReadError::Unknown => "no-game",
            ReadError::Damaged(_) => "damaged",
        };
        Self::new(code, error)
    }
}

impl From<MoveError> for Refusal {
    fn from(error: MoveError) -> Self {
        match error {
            MoveError::OffBoard(point) => Self::at("off-board", &[point], error),
            MoveError::Occupied(point) => Self::at("occupied", &[point], error),
            MoveError::GameOver(_) => Self::new("over", error),
        }
    }
}

impl From<AnyGameError> for Refusal {
    fn from(error: AnyGameError) -> Self {
        use AnyGameError::{Breach as Broken, Step};
        match error {
            Step(StepError::Move(error)) | Broken(Breach::Point(error)) => error.into(),
            Step(StepError::Zone { point, .. } | StepError::Unnamed { point, .. }) => {
                Self::at("zone", &[point], error)
            }
            Step(StepError::Repeated(point)) => Self::at("repeated", &[point], error),
            Step(StepError::Symmetric(point, twin)) => Self::at("symmetric", &[point, twin], error),
            Step(StepError::NotOffered(point)) => Self::at("not-offered", &[point], error),
            Broken(Breach::Duty(point, ..)) => Self::at("duty", &[point], error),
            Broken(Breach::Over(_)) => Self::new("over", error),
            Step(_) | Broken(_) => Self::new("out-of-order", error),
            _ => Self::new("terms", error),
        }
    }
}

impl From<TimelineError> for Refusal {
    fn from(error: TimelineError) -> Self {
        match error {
            TimelineError::Game(error) => error.into(),
            error => Self::new("out-of-order", error),
        }
    }
}
