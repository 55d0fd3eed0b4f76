//! What the page can ask. web/messages.js has the same types, and those of the answers.

use serde::Deserialize;

use super::work::{Terms, Turning};
use crate::games::procedure::Action;
use crate::position::board::{Colour, Point, Size};
use crate::position::rules::Rule;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Request {
    /// The first of a page, and whenever it turns the analysis on or off.
    Attend {
        analyses: bool,
    },
    /// A click or a typed move: whatever that point, or `pass`, can mean now.
    Point {
        point: String,
    },
    Undo,
    /// Ends the solving, the review, the hint or the second try.
    Cancel,
    Export {
        format: Export,
    },
    #[serde(untagged)]
    Shelf(ShelfRequest),
    #[serde(untagged)]
    Study(StudyRequest),
    #[serde(untagged)]
    Play(PlayRequest),
}

/// Those that choose what is on the board.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum ShelfRequest {
    New {
        rule: Rule,
        size: Size,
    },
    /// Reads the bytes that come with it. They are shown only after `Accept`, so that the page can
    /// cancel meanwhile.
    Open {
        name: String,
    },
    Accept,
    Discard,
    Start {
        terms: Box<Terms>,
        here: bool,
    },
    Recent,
    Resume {
        id: String,
    },
    Forget {
        id: String,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum StudyRequest {
    Step {
        by: i32,
    },
    Go {
        ply: usize,
    },
    /// To the child `rank` of the position at `ply`.
    Branch {
        ply: usize,
        rank: usize,
    },
    /// To the next or the previous alternative of the last move.
    Sibling {
        by: i32,
    },
    /// Plays these moves after `ply` of the line.
    Line {
        ply: usize,
        moves: Vec<Point>,
    },
    Promote,
    Delete,
    Comment {
        text: String,
    },
    Label {
        point: Point,
        text: String,
    },
    /// Puts a stone on a point, or with no colour takes it off.
    SetUp {
        point: Point,
        colour: Option<Colour>,
    },
    Side {
        colour: Colour,
    },
    Rule {
        rule: Rule,
    },
    Turn {
        turning: Turning,
    },
    Exclude {
        point: Point,
    },
    Deeper,
    BookMove {
        point: Point,
        label: String,
        mark: Option<char>,
    },
    BookComment {
        text: String,
    },
    Solve,
    Review,
    /// To the position after so many moves of the reviewed game.
    Reviewed {
        ply: usize,
    },
    Retry {
        number: usize,
    },
    Games {
        player: String,
        opening: String,
        by_position: bool,
        first: usize,
    },
    Choose {
        number: usize,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum PlayRequest {
    Act {
        action: Action,
    },
    Hint,
    Resign,
    /// A clock has run out, as the page sees it.
    Flag,
    /// Opens the game as a study.
    Study,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Export {
    Sgf,
    /// All games of the file.
    AllSgf,
    Lib,
    Svg,
    Review,
}
