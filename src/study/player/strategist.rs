//! Minimax over the steps of a procedure, with searches at its leaves.
//!
//! Nothing here knows any one procedure. A stone that a swap follows comes out balanced because the
//! opponent is assumed to take the better side, and offers are worth the last of them because the
//! opponent is assumed to keep that one.

use std::cmp::Reverse;

use ahash::AHashMap;
use fastrand::Rng;

use super::Player;
use super::budget::DecisionBudget;
use super::candidates::{book_proposal, placings, zones};
use super::choice::{Choice, FifthMove};
use crate::book::{self, Book};
use crate::engine::Engine;
use crate::eval::Score;
use crate::games::procedure::{Action, ProcedureGame, Step, Zone};
use crate::position::board::{Colour, Point};
use crate::position::game::Game;
use crate::position::symmetry::{are_twins, duplicates};
use crate::position::threats::hash_of;
use crate::search::{Limits, Line};

/// With fewer nodes than this, the stones of a later step are not tried one by one.
const NODES_TO_BRANCH: u64 = 12_000;
const NODES_PER_PLACING: u64 = 300;
/// Each round of a knockout between placings keeps one in this many, down to this many.
const CUT: usize = 3;
/// What a proposal may gain by luck, so that the same one is not always made.
const WHIM: i32 = 20;
/// The same for a player that has to vary its games, and for its stones that no swap follows.
const VARYING_WHIM: i32 = 50;
const FREE_WHIM: i32 = 100;
/// No stone balances exactly, and whoever then chooses a side gains by that.
const CHOOSERS_EDGE: i32 = 30;
/// The fifth moves that are ranked beyond those needed, for someone who asks for several choices.
const SPARE_FIFTHS: usize = 2;
/// A smaller search takes less time than it would to save it.
const NODES_TO_SAVE: u64 = 20_000;

/// The best moves of a position, as far as they are known.
#[derive(Clone)]
struct Ranking {
    lines: Vec<Line>,
    /// How many lines were asked for.
    width: usize,
    nodes: u64,
    is_from_book: bool,
}

pub struct Strategist<'a> {
    engine: &'a mut Engine,
    /// The user's.
    book: Option<&'a Book>,
    random: &'a mut Rng,
    budget: DecisionBudget,
    /// The lead of a colour that counts as even.
    bias: (Colour, i32),
    varies: bool,
    spare_fifths: usize,
    analyses: AHashMap<u64, Ranking>,
    /// How many steps lie between the question and the position in hand.
    depth: usize,
}

impl<'a> Strategist<'a> {
    pub fn decide(
        Player { engine, book, random, varies, .. }: &'a mut Player,
        procedure_game: &ProcedureGame,
        limits: &Limits,
        bias: i32,
    ) -> Vec<Choice> {
        let game = procedure_game.game();
        let (budget, nodes) = DecisionBudget::new(limits, game.board(), engine.options().threads);
        let (bias, analyses) = ((game.side_to_move(), bias), AHashMap::new());
        let (book, varies) = (book.as_deref(), *varies);
        let spare_fifths =
            if limits.lines > 1 && game.stone_count() == 4 { SPARE_FIFTHS } else { 0 };
        Self { engine, book, random, budget, bias, varies, spare_fifths, analyses, depth: 0 }
            .choices(procedure_game, nodes)
    }

    /// The actor's, the best first. Below the top, one may be an estimate with no actions.
    fn choices(&mut self, procedure_game: &ProcedureGame, nodes: u64) -> Vec<Choice> {
        let game = procedure_game.game();
        if let Some(outcome) = game.outcome() {
            let lead = |winner| Score::win_in(0).between(winner, procedure_game.acting_colour());
            let worth = outcome.winner().map_or(Score::DRAW, lead);
            return vec![Choice::new(Vec::new(), worth, false)];
        }
        if !procedure_game.is_opening() {
            return self.best_moves(game, 1, nodes);
        }
        let mut ways = procedure_game.ways();
        // To hand over the choice of colours is worth a draw at best, and to take it, at least that.
        if ways.iter().any(|way| matches!(way.0, Step::Swap(_))) {
            ways.retain(|way| !matches!(way.0, Step::Place(..)));
        }
        let (way_count, mut choices) = (ways.len(), Vec::new());
        let nodes = nodes / way_count as u64;
        for (step, rest) in ways {
            choices.extend(match step {
                Step::Place(..) => self.place(procedure_game, &zones(step, rest), rest, nodes),
                Step::Swap(_) => self.swap_or_stay(procedure_game, nodes),
                Step::Stop => vec![self.follow(procedure_game, &[Action::Stay], nodes)],
                Step::Declare => self.declare(procedure_game, nodes),
                Step::Offer => vec![self.offer(procedure_game, nodes)],
                Step::Keep | Step::Either(_) => self.keep(procedure_game, nodes),
            });
        }
        if way_count > 1 { ranked(choices) } else { choices }
    }

    /// The best choice after `actions`, and the seat that has it.
    fn best_after(
        &mut self,
        procedure_game: &ProcedureGame,
        actions: &[Action],
        nodes: u64,
    ) -> (usize, Choice) {
        let mut after = procedure_game.clone();
        actions
            .iter()
            .for_each(|&action| after.force(action).expect("only legal actions are tried"));
        self.depth += 1;
        let best = self.choices(&after, nodes).swap_remove(0);
        self.depth -= 1;
        (after.actor(), best)
    }

    fn follow(&mut self, procedure_game: &ProcedureGame, actions: &[Action], nodes: u64) -> Choice {
        let (seat, best) = self.best_after(procedure_game, actions, nodes);
        preceded(actions, seat == procedure_game.actor(), best)
    }

    /// A swap changes only whose each later choice is, so one look serves for both.
    fn swap_or_stay(&mut self, procedure_game: &ProcedureGame, nodes: u64) -> Vec<Choice> {
        let (seat, best) = self.best_after(procedure_game, &[Action::Stay], nodes);
        let is_ours = seat == procedure_game.actor();
        ranked(vec![
            preceded(&[Action::Stay], is_ours, best.clone()),
            preceded(&[Action::Swap], !is_ours, best),
        ])
    }

    /// From the most down, so that one search of the fifth moves serves for all.
    fn declare(&mut self, procedure_game: &ProcedureGame, nodes: u64) -> Vec<Choice> {
        // Before the fourth move, each number makes other fourth moves worth a closer look.
        let nodes = if procedure_game.game().stone_count() < 4 { nodes / 3 } else { nodes };
        let counts = (1..=procedure_game.offer_count()).rev();
        ranked(
            counts
                .map(|count| self.follow(procedure_game, &[Action::Declare(count)], nodes))
                .collect(),
        )
    }

    fn offer(&mut self, procedure_game: &ProcedureGame, nodes: u64) -> Choice {
        let (game, count) = (procedure_game.game(), usize::from(procedure_game.offer_count()));
        let best = self.analysis(game, count, count + self.spare_fifths, nodes);
        let scored = |choice: &Choice| Some((choice.actions[0].stone()?, choice.worth));
        let mut moves: Vec<(Point, Score)> = best.iter().filter_map(scored).collect();
        // A person may have offered moves that the search did not rank.
        for point in procedure_game.offers() {
            match moves.iter().position(|&(other, _)| are_twins(game, point, other)) {
                Some(twin) => moves[twin].0 = point,
                None => moves.push((point, self.score_of(game, point, nodes / count as u64))),
            }
        }
        moves.sort_by_key(|&(_, score)| Reverse(score));
        // Where a win is plain, the search names no other moves.
        let spare = game.legal_moves().map(|point| (point, best[best.len() - 1].worth));
        let (mut after, mut actions) = (procedure_game.clone(), Vec::new());
        for (point, _) in moves.iter().copied().chain(spare) {
            if after.offers().count() < count && after.apply(Action::Offer(point)).is_ok() {
                actions.push(Action::Offer(point));
            }
        }
        let is_offered = |point| after.offers().any(|offer| offer == point);
        let worst = moves.iter().rposition(|&(point, _)| is_offered(point)).unwrap_or(0);
        let fifth = |(index, (point, score))| {
            FifthMove::new(point, score, if index == worst { count } else { index + 1 })
        };
        let fifth_moves: Vec<FifthMove> = moves.into_iter().enumerate().map(fifth).collect();
        let (worth, is_from_book) = (fifth_moves[worst].worth, best[0].is_from_book);
        Choice { actions, worth, is_from_book, fifth_moves }
    }

    /// For the player who makes the move, which must leave the game in progress.
    fn score_of(&mut self, game: &Game, point: Point, nodes: u64) -> Score {
        let mut after = game.clone();
        after.play(point).expect("an offer is a legal move");
        -self.best_moves(&after, 1, nodes)[0].worth
    }

    fn keep(&mut self, procedure_game: &ProcedureGame, nodes: u64) -> Vec<Choice> {
        let field = procedure_game.offers().map(|point| (vec![Action::Keep(point)], 0)).collect();
        self.compare(procedure_game, field, nodes)
    }

    fn place(
        &mut self,
        procedure_game: &ProcedureGame,
        zones: &[Zone],
        rest: &[Step],
        nodes: u64,
    ) -> Vec<Choice> {
        let (game, swap_follows) = (procedure_game.game(), swap_follows(&rest[zones.len() - 1..]));
        if self.depth > 0 && (nodes < NODES_TO_BRANCH || self.budget.is_out_of_time()) {
            let nodes = if rest.first() == Some(&Step::Offer) { nodes / 2 } else { nodes };
            let best = self.best_moves(game, 1, nodes).swap_remove(0);
            let worth = match swap_follows {
                // The colour to move can always give up a lead, but it cannot make up a deficit.
                true => best.worth.unproven().min(Score::DRAW) - CHOOSERS_EDGE,
                false if rest.first() == Some(&Step::Offer) => {
                    self.follow(procedure_game, &best.actions, nodes).worth
                }
                false => best.worth.between(game.side_to_move(), procedure_game.acting_colour()),
            };
            return vec![Choice { actions: Vec::new(), worth, ..best }];
        }
        if zones == [Zone::Anywhere; 3]
            && game.stone_count() == 0
            && let Some(actions) = self.known_proposal(game, nodes / 10)
        {
            return vec![self.follow(procedure_game, &actions, 0)];
        }
        let favourites = self.best_moves(game, CUT, nodes / 16);
        let favourites: Vec<Point> =
            favourites.iter().filter_map(|choice| choice.actions[0].stone()).collect();
        let count = (nodes / NODES_PER_PLACING).clamp(12, 300) as usize;
        let mut field = placings(procedure_game, zones, &favourites, count, self.random);
        let blocked = self.budget.blocked();
        let is_allowed = |actions: &Vec<Action>| {
            actions[0].stone().is_none_or(|point| !blocked.contains(&point))
        };
        if self.depth == 0 && field.iter().any(is_allowed) {
            field.retain(is_allowed);
        }
        let whim = match swap_follows {
            _ if self.depth > 0 || game.stone_count() >= 5 => 0,
            true if self.varies => VARYING_WHIM,
            true => WHIM,
            false if self.varies => FREE_WHIM,
            false => 0,
        };
        let field = field.into_iter().map(|actions| (actions, self.random.i32(0..=whim))).collect();
        self.compare(procedure_game, field, nodes)
    }

    /// The built-in proposals are too few for a long match, so half of its games do without them.
    fn known_proposal(&mut self, game: &Game, nodes: u64) -> Option<Vec<Action>> {
        let built_in = Book::built_in(game.rule(), game.size());
        let built_in = built_in.filter(|_| !self.varies || self.random.bool());
        let mut books = self.book.into_iter().chain(built_in);
        books.find_map(|book| book_proposal(book, game, nodes, self.random))
    }

    /// Gives each round twice the nodes of the one before, and returns the last that was finished. Each
    /// entrant has a bonus, which counts for its rank only.
    fn compare(
        &mut self,
        procedure_game: &ProcedureGame,
        mut field: Vec<(Vec<Action>, i32)>,
        nodes: u64,
    ) -> Vec<Choice> {
        let rounds = (field.len() - 1).max(1).ilog(CUT) + 1;
        let mut round_nodes = nodes / ((1 << rounds) - 1);
        let mut standings: Vec<Choice> = Vec::new();
        loop {
            let (share, mut results) = (round_nodes / field.len() as u64, Vec::new());
            round_nodes *= 2;
            for entrant in field {
                results.push((self.follow(procedure_game, &entrant.0, share), entrant));
                match self.budget.is_out_of_time() {
                    true if standings.is_empty() => break,
                    true => return standings,
                    false => {}
                }
            }
            results.sort_by_key(|(choice, (_, bonus))| Reverse(choice.worth + *bonus));
            (standings, field) = results.into_iter().unzip();
            if field.len() <= CUT || self.budget.is_out_of_time() {
                return standings;
            }
            field.truncate(field.len().div_ceil(CUT).max(CUT));
        }
    }

    /// The `count` best distinct moves, or all that the search tells apart.
    fn best_moves(&mut self, game: &Game, count: usize, nodes: u64) -> Vec<Choice> {
        let mut best = self.analysis(game, count, count, nodes);
        best.truncate(count);
        best
    }

    /// All the moves that are known, if there are `needed` of them, or else those of a search for
    /// `wanted`. A position keeps its analysis, so that all choices rest on the same figures.
    fn analysis(&mut self, game: &Game, needed: usize, wanted: usize, nodes: u64) -> Vec<Choice> {
        let hash = hash_of(game.board(), game.side_to_move());
        let suffices = |known: &Ranking| known.nodes >= nodes && known.width >= needed;
        let from_book = |book: &Book| {
            let searches = book.entry(game)?.searches.into_iter();
            let distinct = searches.filter(|search| search.answers(needed, true));
            let mut rankings =
                distinct.map(|book::StoredSearch { lines, width, nodes, .. }| Ranking {
                    lines,
                    width,
                    nodes,
                    is_from_book: true,
                });
            rankings.find(suffices)
        };
        let known = self.analyses.get(&hash).cloned().filter(suffices);
        let ranking = known.or_else(|| self.books(game).find_map(from_book)).unwrap_or_else(|| {
            let mut limits = self.budget.limits(wanted, nodes);
            limits.exclusions.first_moves = if wanted > 1 { duplicates(game) } else { Vec::new() };
            let book = self.book.filter(|_| nodes >= NODES_TO_SAVE);
            let analysis = book::search(book, self.engine, game, &limits, &mut |_| {});
            let lines = analysis.expect("the game is in progress").lines;
            Ranking { lines, width: wanted, nodes, is_from_book: false }
        });
        self.analyses.insert(hash, ranking.clone());
        let bias = if game.side_to_move() == self.bias.0 { self.bias.1 } else { -self.bias.1 };
        let choice = |&Line { score, ref moves }| {
            let worth = if score.is_proven() { score } else { score - bias };
            Choice::of(Action::Place(moves[0]), worth, ranking.is_from_book)
        };
        ranking.lines.iter().map(choice).collect()
    }

    /// The user's, and then the built-in one.
    fn books(&self, game: &Game) -> impl Iterator<Item = &'a Book> + use<'a> {
        self.book.into_iter().chain(Book::built_in(game.rule(), game.size()))
    }
}

fn ranked(mut choices: Vec<Choice>) -> Vec<Choice> {
    choices.sort_by_key(|choice| Reverse(choice.worth));
    choices
}

/// `actions`, and then `best`, which is the same player's or else the opponent's.
fn preceded(actions: &[Action], is_same_player: bool, best: Choice) -> Choice {
    match is_same_player {
        true => Choice { actions: [actions, &best.actions].concat(), ..best },
        false => Choice { actions: actions.to_vec(), worth: -best.worth, ..best },
    }
}

/// Whether the opponent may swap as soon as this turn is over.
fn swap_follows(steps: &[Step]) -> bool {
    match steps {
        [Step::Declare, rest @ ..] => swap_follows(rest),
        [Step::Either(branches), ..] => swap_follows(branches[0]),
        steps => matches!(steps, [Step::Swap(_), ..]),
    }
}
