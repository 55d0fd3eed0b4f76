//! `kagetsu book build` and `extend`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::importing::add_records;
use super::sections;
use crate::app::cli::arguments::{EvaluationArguments, PoolArguments, print, progress_bar};
use crate::app::cli::book_argument;
use crate::app::cli::source::SourceArguments;
use crate::book::growth::Plan;
use crate::book::library::ImportSettings;
use crate::book::{Book, BookError, Section};
use crate::games::notation::move_list;
use crate::games::opening::{Recipe, named, set};
use crate::games::procedure::Procedure;
use crate::position::game::Game;

/// The search that picks the proposals to analyse has this many times fewer nodes.
const SCREEN_RATIO: u64 = 10;
const USUAL_PLIES: usize = 12;
/// How far beyond `--from` an analysis reaches at least, unless `--plies` is given.
const PLIES_BEYOND: usize = 8;
const USUAL_SEARCHES: u64 = 100;

#[derive(clap::Args)]
pub struct Growth {
    book: PathBuf,
    /// Games or libraries, in any format that `convert` reads
    files: Vec<PathBuf>,
    /// Leave out the moves after this many stones [default: 12, and at least 8 beyond --from]
    #[arg(long)]
    plies: Option<usize>,
    /// Analyse until the book has this many analysed positions
    #[arg(long)]
    positions: Option<u64>,
    /// Make this many searches [default: 100, or none with files]
    #[arg(long, conflicts_with = "positions")]
    searches: Option<u64>,
    /// The size of each search. A position that had a smaller one is searched again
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

pub fn run(mut growth: Growth, is_new: bool) -> Result<()> {
    let name = growth.book.display().to_string();
    ensure!(
        !is_new || !growth.book.exists(),
        "{name} exists; `kagetsu book extend` adds to a book, and resumes an analysis"
    );
    let (rule, size) = growth.source.game.under(growth.procedure)?;
    let mut section = Section { rule, size, positions: 0, analysed: 0 };
    let mut likely_rule = None;
    if !is_new {
        let book = book_argument::open_read_only(&growth.book)?.snapshot()?;
        section = sections::chosen(&book, &growth.source.game)?;
        likely_rule =
            Some(section.rule).filter(|_| book.sections().is_ok_and(|all| all.len() == 1));
        growth.source.game.size = Some(section.size);
    }
    let read = |path: &PathBuf| growth.source.all_of(path, likely_rule);
    let files: Vec<_> = growth.files.iter().map(read).collect::<Result<_>>()?;
    if let Some(first) = files.iter().flatten().next().filter(|_| is_new) {
        (section.rule, section.size) = (first.rule_or_likely(), first.size);
    }
    let pool = growth.pool.pool()?;
    let plan = pool.install(|| plan(&growth, section))?;
    let book = book_argument::open(&growth.book)?;
    let plies = growth.plies.unwrap_or(USUAL_PLIES);
    let settings = ImportSettings { plies, counts_variations: true, ..ImportSettings::default() };
    let added = book.edit(|editor| {
        editor.add_section(section.rule, section.size);
        files.iter().try_for_each(|records| add_records(editor, records, &settings).map(drop))
    });
    added.and_then(|()| pool.install(|| analyse(&growth, &plan, &book))).context(name)?;
    print(sections::summary(&book.snapshot()?)?)
}

impl Growth {
    fn searches(&self) -> u64 {
        self.searches.unwrap_or(if self.files.is_empty() { USUAL_SEARCHES } else { 0 })
    }
}

fn analyse(growth: &Growth, plan: &Plan, book: &Book) -> Result<(), BookError> {
    let done = |searches| match growth.positions {
        Some(_) => Ok(book.snapshot()?.section(plan.rule, plan.size)?.analysed),
        None => Ok::<_, BookError>(searches),
    };
    let (wanted, mut searches) = (growth.positions.unwrap_or(growth.searches()), 0);
    let (bar, threads) = (progress_bar(wanted, done(0)?), rayon::current_num_threads() as u64);
    while let Some(count @ 1..) = wanted.checked_sub(done(searches)?)
        && let made @ 1.. = plan.grow(book, count.min(threads) as usize)?
    {
        searches += made as u64;
        bar.set_position(done(searches)?);
    }
    bar.finish_and_clear();
    Ok(())
}

fn plan(growth: &Growth, Section { rule, size, analysed, .. }: Section) -> Result<Plan> {
    let wanted = growth.positions.unwrap_or(analysed.saturating_add(growth.searches()));
    let options = growth.evaluation.options()?;
    let from = move_list(growth.from.as_deref().unwrap_or_default())?;
    let plies = growth.plies.unwrap_or(USUAL_PLIES.max(from.len() + PLIES_BEYOND));
    let roots = match growth.procedure {
        Some(procedure) if procedure.has_free_start() => {
            let recipe = Recipe {
                rule,
                size,
                stones: 3..=3,
                nodes: growth.nodes / SCREEN_RATIO,
                tolerance: 20,
            };
            set::generate(&recipe, &options, growth.seed, wanted.min(10_000) as u32, || {})
        }
        Some(_) => {
            ensure!(size == crate::Size::default(), "the 26 openings are analysed on 15x15 only");
            named::ALL.iter().map(|named| named.moves().to_vec()).collect()
        }
        None => {
            Game::from_moves(rule, size, &from)?.check_in_progress()?;
            vec![from]
        }
    };
    Ok(Plan { rule, size, roots, plies, nodes: growth.nodes, lines: growth.lines.into(), options })
}
