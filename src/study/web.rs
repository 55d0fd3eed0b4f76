//! The files under web/: the board's page, and the parts that a review's page shares with it.

macro_rules! files {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../web/", $name)))),+]
    };
}

/// Each with its name.
pub type Files = &'static [(&'static str, &'static str)];

pub const SHARED: Files = files![
    "shared.css",
    "dom.js",
    "text.js",
    "text-en.js",
    "text-ja.js",
    "text-zh.js",
    "goban.js",
    "graph.js",
    "remarks.js",
];

pub const REVIEW: Files = files!["review.html", "review.css", "review-page.js"];

#[cfg(feature = "cli")]
pub const BOARD: Files = files![
    "index.html",
    "icon.svg",
    "board.css",
    "main.js",
    "connection.js",
    "session.js",
    "notices.js",
    "table.js",
    "pointing.js",
    "keys.js",
    "moves.js",
    "notes.js",
    "analysis.js",
    "proof.js",
    "review.js",
    "games.js",
    "play.js",
    "clocks.js",
    "files.js",
    "dialogs.js",
];

pub fn find(files: Files, name: &str) -> Option<&'static str> {
    files.iter().find(|file| file.0 == name).map(|file| file.1)
}
