//! What is known of each position, up to symmetry.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::eval::Score;
use crate::formats::record::Record;
use crate::position::board::{Colour, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::position::symmetry::{Canonical, canonical};

/// How often a move was played, and how those games ended for its player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Tally {
    #[serde(rename = "move")]
    pub point: Point,
    pub games: u32,
    pub wins: u32,
    pub losses: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// The size of the search behind `lines`.
    pub nodes: u64,
    /// The engine's moves, the best first. No two are symmetric.
    pub lines: Vec<(Point, Score)>,
    /// In the order of their first appearance.
    pub played: Vec<Tally>,
}

impl Entry {
    /// The engine's best move; or else the most played, with its wins added and its losses taken off.
    pub fn choice(&self) -> Option<Point> {
        let merit = |tally: &&Tally| {
            Reverse(i64::from(tally.games) + i64::from(tally.wins) - i64::from(tally.losses))
        };
        let played =
            self.played.iter().filter(|tally| tally.losses < tally.games).min_by_key(merit);
        self.lines.first().map(|line| line.0).or(played.map(|tally| tally.point))
    }

    pub(super) fn points_mut(&mut self) -> impl Iterator<Item = &mut Point> {
        let lines = self.lines.iter_mut().map(|line| &mut line.0);
        lines.chain(self.played.iter_mut().map(|tally| &mut tally.point))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the book is for {0} on {1}, and the game is {2} on {3}")]
pub struct OtherGame(Rule, Size, Rule, Size);

/// Only positions that alternate moves reach are kept, so the stones tell who is to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    pub rule: Rule,
    pub size: Size,
    pub(super) entries: BTreeMap<Canonical, Entry>,
}

impl Book {
    pub fn new(rule: Rule, size: Size) -> Self {
        Self { rule, size, entries: BTreeMap::new() }
    }

    pub fn position_count(&self) -> usize {
        self.entries.len()
    }

    pub fn analysed_count(&self) -> usize {
        self.entries.values().filter(|entry| !entry.lines.is_empty()).count()
    }

    pub fn check_is_for(&self, rule: Rule, size: Size) -> Result<(), OtherGame> {
        if (rule, size) == (self.rule, self.size) {
            Ok(())
        } else {
            Err(OtherGame(self.rule, self.size, rule, size))
        }
    }

    fn can_hold(&self, game: &Game) -> bool {
        let ([black, white], all) =
            (Colour::BOTH.map(|colour| game.stones(colour).count()), game.stone_count());
        self.check_is_for(game.rule(), game.size()).is_ok()
            && (black, white, game.side_to_move()) == (all.div_ceil(2), all / 2, Colour::after(all))
    }

    /// With its points turned to the game's orientation.
    pub fn get(&self, game: &Game) -> Option<Entry> {
        let (key, symmetries) = self.can_hold(game).then(|| canonical(game))?;
        let mut entry = self.entries.get(&key)?.clone();
        entry.points_mut().for_each(|point| *point = symmetries[0].inverse().apply(*point));
        Some(entry)
    }

    /// The entry of a game that the book can hold, and the way to turn points to its orientation.
    fn entry(&mut self, game: &Game) -> (&mut Entry, impl Fn(Point) -> Point + use<>) {
        let (key, symmetries) = canonical(game);
        let turn = move |point| {
            symmetries.iter().map(|symmetry| symmetry.apply(point)).min().unwrap_or(point)
        };
        (self.entries.entry(key).or_default(), turn)
    }

    pub(super) fn set_analysis(&mut self, game: &Game, nodes: u64, lines: &[(Point, Score)]) {
        let (entry, turn) = self.entry(game);
        (entry.nodes, entry.lines) =
            (nodes, lines.iter().map(|&(point, score)| (turn(point), score)).collect());
    }

    /// Counts each move of each variation, up to `plies` stones. A result counts for the main line.
    /// A line ends at a pass, a foul or a five.
    pub fn add_record(&mut self, record: &Record, plies: usize) {
        let Ok(mut game) = record.start() else { return };
        let winner = record
            .info()
            .get("RE")
            .and_then(|result| result.split_once('+')?.0.parse::<Colour>().ok());
        let winner = winner.or_else(|| {
            let mut end = game.clone();
            record.main_line().iter().try_for_each(|node| end.play(node.point?).ok());
            end.outcome()?.winner()
        });
        let main_line = record.main_line().len();
        for (index, node) in record.nodes.iter().enumerate().skip(1) {
            while game.moves().len() >= node.depth as usize && game.undo() {}
            let follows = game.moves().len() + 1 == node.depth as usize && game.outcome().is_none();
            let is_wanted = |&point: &Point| {
                follows
                    && game.stone_count() < plies
                    && self.can_hold(&game)
                    && game.foul(point).is_none()
            };
            let Some(point) = node.point.filter(is_wanted) else { continue };
            let (winner, mover) = (winner.filter(|_| index <= main_line), game.side_to_move());
            let (Entry { played, .. }, turn) = self.entry(&game);
            let place =
                played.iter().position(|tally| tally.point == turn(point)).unwrap_or_else(|| {
                    played.push(Tally { point: turn(point), games: 0, wins: 0, losses: 0 });
                    played.len() - 1
                });
            let tally = &mut played[place];
            tally.games = tally.games.saturating_add(1);
            tally.wins = tally.wins.saturating_add((winner == Some(mover)).into());
            tally.losses = tally.losses.saturating_add((winner == Some(!mover)).into());
            game.play(point).expect("a record's points are empty");
        }
    }

    /// The analysed positions of three stones, as moves, with their entries.
    pub fn three_stone_positions(&self) -> impl Iterator<Item = ([Point; 3], &Entry)> {
        self.entries.iter().filter(|(_, entry)| !entry.lines.is_empty()).filter_map(
            |([black, white], entry)| {
                let (&[first, third], &[second]) = (&black[..], &white[..]) else { return None };
                Some(([first, second, third], entry))
            },
        )
    }
}
