//! `kagetsu book`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::arguments::{EvaluationArguments, PoolArguments, print, progress_bar};
use super::source::SourceArguments;
use super::wording::{board, caption, joined, position_json, score_json, verdict};
use crate::book::growth::Plan;
use crate::book::{Book, Entry};
use crate::engine::Options;
use crate::eval::Score;
use crate::formats::record::notation::move_list;
use crate::games::opening::{Recipe, named, set};
use crate::games::procedure::Procedure;
use crate::position::board::Point;
use crate::position::game::Game;
use crate::support::lock;

/// The least time between two saves during an analysis.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// The search that picks the proposals to analyse has this many times fewer nodes.
const SCREEN_RATIO: u64 = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a new book from game files or, with none, by the engine's own analysis
    Build(Growth),
    /// Add game files to a book or, with none, go on analysing
    Extend(Growth),
    /// Print what a book holds for a position
    Show {
        book: PathBuf,
        /// The moves from the empty board, such as h8 i9
        moves: Vec<String>,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
struct Growth {
    book: PathBuf,
    /// Games or libraries, in any format that `convert` reads
    files: Vec<PathBuf>,
    /// Leave out the moves after this many stones
    #[arg(long, default_value_t = 12)]
    plies: usize,
    /// Analyse until the book has this many analysed positions [default: 100 more, or none with files]
    #[arg(long)]
    positions: Option<usize>,
    /// The size of each search
    #[arg(long, default_value_t = 500_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The moves that each search scores
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    lines: u8,
    /// Analyse from the position after these moves [default: the empty board]
    #[arg(long, value_name = "MOVES")]
    from: Option<String>,
    /// Analyse from this procedure's first three stones: the 26 openings, or balanced proposals
    #[arg(long, value_name = "NAME", conflicts_with = "from")]
    procedure: Option<Procedure>,
    /// Decides those proposals
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    source: SourceArguments,
    #[command(flatten)]
    pool: PoolArguments,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

pub fn run(Arguments { command }: Arguments) -> Result<()> {
    match command {
        Command::Build(growth) => grow(growth, true),
        Command::Extend(growth) => grow(growth, false),
        Command::Show { book, moves, json } => show(
            &Book::load(&book).with_context(|| book.display().to_string())?,
            &move_list(&moves.join(" "))?,
            json,
        ),
    }
}

fn grow(mut growth: Growth, is_new: bool) -> Result<()> {
    let name = growth.book.display().to_string();
    ensure!(
        !is_new || !growth.book.exists(),
        "{name} exists; `kagetsu book extend` adds to a book, and resumes an analysis"
    );
    let _lock = lock::lock_beside(&growth.book).with_context(|| name.clone())?;
    let mut book =
        (!is_new).then(|| Book::load(&growth.book)).transpose().with_context(|| name.clone())?;
    if let Some(book) = &book {
        let game = &mut growth.source.game;
        book.check_is_for(game.rule()?.unwrap_or(book.rule), *game.size.get_or_insert(book.size))
            .with_context(|| name.clone())?;
    }
    for path in &growth.files {
        let records = growth.source.all_of(path, book.as_ref().map(|book| book.rule))?;
        let book =
            book.get_or_insert_with(|| Book::new(records[0].rule_or_likely(), records[0].size));
        let (fitting, others): (Vec<_>, Vec<_>) = records
            .iter()
            .partition(|record| book.check_is_for(record.rule_or_likely(), record.size).is_ok());
        if !others.is_empty() {
            let (count, file) = (others.len(), path.display());
            eprintln!(
                "warning: {file}: {count} games are not {} on {}, and are left out",
                book.rule, book.size
            );
        }
        fitting.into_iter().for_each(|record| book.add_record(record, growth.plies));
    }
    let (rule, size) = growth.source.game.under(growth.procedure)?;
    let mut book = book.unwrap_or(Book::new(rule, size));
    let save = |book: &Book| book.save(&growth.book).with_context(|| name.clone());
    let wanted = growth
        .positions
        .unwrap_or(book.analysed_count() + if growth.files.is_empty() { 100 } else { 0 });
    let pool = growth.pool.pool()?;
    let plan = pool.install(|| plan(&growth, &book, wanted))?;
    save(&book)?;
    let (bar, mut saved) =
        (progress_bar(wanted as u64, book.analysed_count() as u64), Instant::now());
    while let Some(count @ 1..) = wanted.checked_sub(book.analysed_count())
        && pool.install(|| plan.grow(&mut book, count.min(pool.current_num_threads()))) > 0
    {
        bar.set_position(book.analysed_count() as u64);
        if saved.elapsed() >= SAVE_INTERVAL {
            save(&book)?;
            saved = Instant::now();
        }
    }
    bar.finish_and_clear();
    save(&book)?;
    print(summary(&book))
}

fn plan(growth: &Growth, book: &Book, wanted: usize) -> Result<Plan> {
    let (&Book { rule, size, .. }, options): (_, Options) = (book, growth.evaluation.options()?);
    let roots = match growth.procedure {
        Some(procedure) if procedure.has_free_start() => {
            let recipe = Recipe {
                rule,
                size,
                stones: 3..=3,
                nodes: growth.nodes / SCREEN_RATIO,
                even: Score::DRAW,
                tolerance: 20,
            };
            set::generate(&recipe, &options, growth.seed, wanted.min(10_000) as u32, || {})
        }
        Some(_) => {
            ensure!(size == crate::Size::default(), "the 26 openings are analysed on 15x15 only");
            named::ALL.iter().map(|named| named.moves().to_vec()).collect()
        }
        None => {
            let moves = move_list(growth.from.as_deref().unwrap_or_default())?;
            Game::from_moves(rule, size, &moves)?.check_in_progress()?;
            vec![moves]
        }
    };
    Ok(Plan {
        roots,
        plies: growth.plies,
        nodes: growth.nodes,
        lines: growth.lines.into(),
        options,
    })
}

fn summary(book: &Book) -> String {
    let (all, analysed) = (book.position_count(), book.analysed_count());
    format!(
        "The book is for {} on {}, and has {all} positions, {analysed} of them analysed.",
        book.rule, book.size
    )
}

fn show(book: &Book, moves: &[Point], as_json: bool) -> Result<()> {
    let game = Game::from_moves(book.rule, book.size, moves)?;
    let entry = book.get(&game).unwrap_or_default();
    let (Entry { nodes, lines, played }, choice) = (&entry, entry.choice());
    if as_json {
        let lines: Vec<_> = lines
            .iter()
            .map(|&(point, score)| joined(json!({ "move": point }), score_json(score)))
            .collect();
        let found = json!({
            "positions": book.position_count(), "analysed": book.analysed_count(),
            "choice": choice, "nodes": nodes, "lines": lines, "played": played,
        });
        return print(joined(position_json(&game), found));
    }
    let mut text = vec![board(&game), String::new(), summary(book), caption(&game)];
    text.extend(
        lines.iter().map(|&(point, score)| {
            format!("  {point:<3} {:>11}, from {nodes} nodes", verdict(score))
        }),
    );
    text.extend(played.iter().map(|tally| {
        format!(
            "  {:<3} played {} times, won {} and lost {}",
            tally.point, tally.games, tally.wins, tally.losses
        )
    }));
    text.push(
        choice.map_or("It has no move here.".to_owned(), |point| format!("It plays {point}.")),
    );
    print(text.join("\n"))
}
