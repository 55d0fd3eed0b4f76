//! `kagetsu book show`

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::sections;
use crate::app::cli::arguments::{GameArguments, print};
use crate::app::cli::book_argument;
use crate::app::cli::wording::{board, caption, joined, position_json, score_json, verdict};
use crate::book::{Assessment, Claim, Entry, Family, Lookup, Mark, Snapshot, Tally};
use crate::eval::Score;
use crate::games::notation::{move_list, one_line};
use crate::position::board::Point;
use crate::position::game::Game;
use crate::search::Bound;

#[derive(clap::Args)]
pub struct Arguments {
    book: PathBuf,
    /// The moves from the empty board, such as h8 i9
    moves: Vec<String>,
    #[command(flatten)]
    game: GameArguments,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// All that the book has on one move and its mirror images.
struct MoveRow {
    point: Point,
    label: Option<String>,
    /// For the player who makes it.
    score: Option<Score>,
    tally: Option<Tally>,
    child: Entry,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let name = || arguments.book.display().to_string();
    let book = book_argument::open_read_only(&arguments.book)?;
    let snapshot = book.snapshot().with_context(name)?;
    let section = sections::chosen(&snapshot, &arguments.game)?;
    let moves = move_list(&arguments.moves.join(" "))?;
    let game = Game::from_moves(section.rule, section.size, &moves)?;
    let family = Family::of(&snapshot, &game).with_context(name)?;
    let (rows, entry) = (rows(&snapshot, &game, &family)?, &family.entry);
    let choice = book.choice(&game).map(|choice| choice.0);
    book.check().with_context(name)?;
    if arguments.json {
        let search = entry.searches.first();
        let lines = search.iter().flat_map(|search| &search.lines).map(|line| {
            joined(json!({ "move": line.moves[0], "line": line.moves }), score_json(line.score))
        });
        let found = json!({
            "positions": section.positions, "analysed": section.analysed, "choice": choice,
            "nodes": search.map_or(0, |search| search.nodes), "lines": lines.collect::<Vec<_>>(),
            "played": snapshot.tallies(&game)?, "value": entry.value().map(value_json),
            "claim": claim_json(&entry.claim), "comment": entry.comment,
            "children": rows.iter().map(MoveRow::json).collect::<Vec<_>>(),
        });
        return print(joined(position_json(&game), found));
    }
    let mut text = vec![board(&game), String::new(), sections::summary(&snapshot)?, caption(&game)];
    text.extend(entry.value().map(|value| value_text(&game, value)));
    text.extend(claim_text(&entry.claim).map(|claim| format!("The last move is {claim}.")));
    text.extend(entry.comment.lines().map(|line| format!("> {}", one_line(line))));
    text.extend(rows.iter().map(MoveRow::text));
    text.push(choice.map_or("It has no move here.".to_owned(), |it| format!("It plays {it}.")));
    print(text.join("\n"))
}

/// The best first.
fn rows(book: &Snapshot, game: &Game, family: &Family) -> Result<Vec<MoveRow>> {
    let (Family { entry, children, orientation }, tallies) = (family, book.tallies(game)?);
    let (labels, mut rows) = (book.labels(game)?, Vec::<MoveRow>::new());
    let searched = entry.searches.iter().flat_map(|it| &it.lines).map(|line| line.moves[0]);
    let points = (entry.labels.iter().map(|label| label.0))
        .chain(entry.continuations(game.moves()))
        .chain(tallies.iter().map(|tally| tally.point))
        .chain(searched)
        .chain(children.iter().map(|child| child.0));
    for point in points {
        let is_twin = |other| orientation.are_twins(point, other);
        let has_own_label = entry.label(point).is_some();
        if rows.iter().any(|row| row.point == point || is_twin(row.point) && !has_own_label) {
            continue;
        }
        let child = children.iter().find(|child| child.0 == point);
        rows.push(MoveRow {
            point,
            label: labels.iter().find(|label| label.0 == point).map(|label| label.1.clone()),
            score: orientation.twins(point).find_map(|twin| family.score(twin)),
            tally: tallies.iter().copied().find(|tally| is_twin(tally.point)),
            child: child.map(|child| child.1.clone()).unwrap_or_default(),
        });
    }
    rows.sort_by_key(|row| {
        let claimed = row.child.claim.estimate().map(|score| -score);
        Reverse((row.score.or(claimed).unwrap_or(Score::DRAW), row.tally.map(|it| it.games)))
    });
    Ok(rows)
}

impl MoveRow {
    fn text(&self) -> String {
        let value = self.child.value();
        let result = self.score.map(|score| match value {
            // The child's bound is for the opponent.
            Some(Assessment { bound, depth, .. }) if !score.is_proven() => {
                let bound = ["", "at least ", "at most ", ""][bound as usize];
                let depth =
                    if depth > 0 { format!(" at depth {}", depth + 1) } else { String::new() };
                format!("{bound}{}{depth}", verdict(score))
            }
            _ => verdict(score),
        });
        let played = self.tally.map(|Tally { games, wins, losses, .. }| {
            format!("played {games} times, won {wins} and lost {losses}")
        });
        let label = self.label.as_ref().map(|label| format!("[{}]", one_line(label)));
        let facts = [label, result, claim_text(&self.child.claim), played];
        let facts = facts.into_iter().flatten().collect::<Vec<_>>().join("; ");
        let comment =
            self.child.comment.lines().map(|line| format!("\n      > {}", one_line(line)));
        format!("  {:<3} {facts}", self.point).trim_end().to_owned() + &comment.collect::<String>()
    }

    fn json(&self) -> Value {
        let facts = json!({
            "move": self.point, "label": self.label, "claim": claim_json(&self.child.claim),
            "depth": self.child.value().map(|value| value.depth + 1),
            "played": self.tally, "comment": self.child.comment,
        });
        joined(facts, self.score.map_or(Value::Null, score_json))
    }
}

fn value_text(game: &Game, Assessment { score, bound, depth, nodes, .. }: Assessment) -> String {
    let side = game.side_to_move();
    if score.is_proven() {
        return format!("It is proven that {side} {}.", verdict(score));
    }
    let bound = ["", "at most ", "at least ", ""][bound as usize];
    let depth = if depth > 0 { format!(", at depth {depth}") } else { String::new() };
    let nodes = if nodes > 0 { format!(", from {nodes} nodes") } else { String::new() };
    format!("{side} has {bound}{}{depth}{nodes}.", verdict(score))
}

fn value_json(Assessment { score, bound, depth, nodes, best }: Assessment) -> Value {
    let facts = json!({ "bound": bound.name(), "depth": depth, "nodes": nodes, "move": best });
    joined(facts, score_json(score))
}

/// For the player who made the move.
fn claim_text(claim: &Claim) -> Option<String> {
    let plies = claim.plies().map_or(String::new(), |plies| format!(" in {}", plies + 1));
    Some(match claim.mark {
        mark if mark.is(Mark::WIN) => format!("claimed to win{plies}"),
        mark if mark.is(Mark::LOSS) => format!("claimed to lose{plies}"),
        mark if mark.is(Mark::DRAW) => "claimed to draw".to_owned(),
        mark if mark.is(Mark::PLAY) => "marked to be played".to_owned(),
        mark if mark.is(Mark::AVOID) => "marked never to be played".to_owned(),
        mark if mark.is_set() => format!("marked {}", one_line(&claim.label())),
        _ if claim.bound == Bound::Exact => format!("claimed at {}", claim.label()),
        _ => return None,
    })
}

fn claim_json(claim: &Claim) -> Option<Value> {
    let Claim { mark, value, depth, bound, .. } = *claim;
    let mark = mark.is_set().then(|| char::from(mark.0));
    (mark.is_some() || bound != Bound::None).then(|| {
        json!({ "mark": mark, "label": claim.label(), "value": value, "depth": depth, "bound": bound.name() })
    })
}
