//! One game of the engine against itself.

use fastrand::Rng;

use super::record::{SearchedMove, SelfPlayGame};
use super::relabel::relabel;
use crate::engine::Engine;
use crate::games::opening::{Recipe, named};
use crate::position::board::{Cell, Point, Size};
use crate::position::game::Game;
use crate::position::rules::Rule;
use crate::position::threats::Threat;
use crate::search::Limits;
use crate::support::random::item_random;

/// The shares of the rules and sizes, in percent. The rest are any rule on any board.
const MIXTURE: [(u32, Rule, usize); 6] = [
    (25, Rule::Freestyle, 15),
    (24, Rule::Freestyle, 20),
    (18, Rule::Standard, 15),
    (23, Rule::Renju, 15),
    (4, Rule::Caro, 15),
    (3, Rule::Caro8, 15),
];
/// Most openings are roughly even. Some are not, since users bring those too.
const TOLERANCES: [i32; 4] = [80, 120, 200, 500];
/// One move in this many is a random one, for the search meets mostly bad moves.
const MOVES_PER_BLUNDER: u32 = 40;
/// A game is given up as a draw after so many moves. In renju it goes on, since White wins late.
const LONGEST: usize = 110;
const LONGEST_IN_RENJU: usize = 170;
/// The prover's nodes for a position that it relabels, for each of the search's.
const PROVER_SHARE: u64 = 8;
/// How often an opening is tried again before an uneven one is taken.
const ATTEMPTS: usize = 500;

#[derive(Clone, Debug)]
pub struct SelfPlaySettings {
    pub seed: u64,
    pub nodes: u64,
    /// `None` for the mixture.
    pub game: Option<(Rule, Size)>,
}

impl SelfPlaySettings {
    /// The rule and the board of game `number`.
    pub fn board_of(&self, number: u32) -> (Rule, Size) {
        self.pick_board(&mut item_random(self.seed, number))
    }

    fn pick_board(&self, random: &mut Rng) -> (Rule, Size) {
        self.game.unwrap_or_else(|| pick_from_mixture(random))
    }
}

/// Plays game `number`. It depends on the settings and the engine's options alone.
pub fn play(engine: &mut Engine, settings: &SelfPlaySettings, number: u32) -> SelfPlayGame {
    let random = &mut item_random(settings.seed, number);
    let (rule, size) = settings.pick_board(random);
    let tolerance = TOLERANCES[random.usize(..TOLERANCES.len())];
    let recipe = Recipe { rule, size, stones: 2..=8, nodes: settings.nodes / 2, tolerance };
    engine.clear();
    let opening = opening(&recipe, engine, random);
    let mut game = Game::from_moves(rule, size, &opening).expect("openings are legal");
    let mut turns: Vec<SearchedMove> = Vec::new();
    let longest = if rule == Rule::Renju { LONGEST_IN_RENJU } else { LONGEST };
    while turns.len() < longest
        && let Ok(analysis) =
            engine.search_raw(&game, &Limits::nodes(nodes_for(&game, settings)), &mut |_| {})
    {
        let (best, score) = (analysis.best_move(), analysis.score());
        let is_free = !score.is_proven() && random.u32(..MOVES_PER_BLUNDER) == 0;
        let played = is_free.then(|| random_move(&game, random)).flatten().unwrap_or(best);
        turns.push(SearchedMove { played, best, score });
        game.play(played).expect("the move is on an empty point of a game in progress");
    }
    let winner = game.outcome().and_then(|outcome| outcome.winner());
    relabel(game, &mut turns, engine.options(), settings.nodes.saturating_mul(PROVER_SHARE));
    SelfPlayGame { seed: settings.seed, number, rule, size, winner, opening, turns }
}

/// Half of all renju games begin as players' games do. The others are clusters of stones anywhere
/// on the board, as in Swap2 and Gomocup.
fn opening(recipe: &Recipe, engine: &mut Engine, random: &mut Rng) -> Vec<Point> {
    let is_named = (recipe.rule, recipe.size) == (Rule::Renju, Size::default()) && random.bool();
    let found = if is_named {
        (0..ATTEMPTS).map(|_| named_start(random)).find(|moves| recipe.accepts(engine, moves))
    } else {
        recipe.find(engine, random, ATTEMPTS)
    };
    found.unwrap_or_else(|| recipe.cluster(random, 2))
}

/// One of the 26 openings, with a fourth and perhaps a fifth move near it, as in Soosõrv.
fn named_start(random: &mut Rng) -> Vec<Point> {
    let (size, mut moves) = (Size::default(), named::ALL[random.usize(..26)].moves().to_vec());
    let is_near = |point: &Point| point.distance(size.centre()) <= 3 && !moves.contains(point);
    let mut near: Vec<Point> = size.points().filter(is_near).collect();
    random.shuffle(&mut near);
    moves.extend(&near[..random.usize(1..=2)]);
    moves
}

fn pick_from_mixture(random: &mut Rng) -> (Rule, Size) {
    let size = |width, height| Size::new(width, height).expect("the sides are in range");
    let mut roll = random.u32(..100);
    for (share, rule, side) in MIXTURE {
        match roll.checked_sub(share) {
            Some(rest) => roll = rest,
            None => return (rule, size(side, side)),
        }
    }
    (Rule::ALL[random.usize(..Rule::ALL.len())], size(random.usize(7..=26), random.usize(7..=26)))
}

/// The block of a four teaches nothing, so it gets no time.
fn nodes_for(game: &Game, settings: &SelfPlaySettings) -> u64 {
    if game.greatest_threat(!game.side_to_move()) == Threat::Five { 1 } else { settings.nodes }
}

/// A point near one of the last stones, if that is legal and nothing has to be answered.
fn random_move(game: &Game, random: &mut Rng) -> Option<Point> {
    let stone = random.choice(game.moves().iter().rev().take(4))?.as_ref()?;
    let mut near = |place: usize| (place + random.usize(0..=4)).checked_sub(2);
    let point = Point::new(near(stone.column())?, near(stone.row())?)?;
    let is_legal = game.cell(point) == Cell::Empty && game.foul(point).is_none();
    (is_legal && game.greatest_threat(!game.side_to_move()) < Threat::OpenFour).then_some(point)
}
