//! What can be on the board: a study of a file's games, or a game that is being played.

mod edit;
mod play;
mod play_view;
mod spot;
mod study;
mod study_view;

pub use edit::{Edit, Turning};
pub use play::{Play, PlayState, Terms, replay};
pub use spot::Spot;
pub use study::{Reading, Study, StudyState};

pub enum Work {
    Study(Box<Study>),
    Play(Box<Play>),
}

impl Work {
    /// Whether the user has done anything that is not in a file of theirs.
    pub fn is_precious(&self) -> bool {
        match self {
            Self::Study(study) => study.is_precious(),
            Self::Play(play) => !play.state.turns.is_empty(),
        }
    }
}
