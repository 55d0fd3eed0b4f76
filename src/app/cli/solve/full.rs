//! `kagetsu solve --mode full`

use std::io::{self, BufWriter, IsTerminal};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use serde_json::json;

use super::{Arguments, report};
use crate::app::cli::arguments::{pool, print};
use crate::app::cli::outputs;
use crate::book::{Book, Snapshot};
use crate::engine::Options;
use crate::formats::record::{self, Format};
use crate::games::notation::line_text;
use crate::position::board::{Point, Size};
use crate::position::game::Game;
use crate::study::solving::{self, Conclusion, Progress, Settings, Status, unfolding, writing};
use crate::support::files::{self, Temporary};
use crate::support::memory;

const USUAL_DEPTH: usize = 7;

/// What `--proof` writes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Whole,
    Tree(Format),
    UpperPart,
}

impl Output {
    fn of(path: &Path) -> Self {
        match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            "sgf" => Self::Tree(Format::Sgf),
            "lib" => Self::Tree(Format::Lib),
            "wins" => Self::UpperPart,
            _ => Self::Whole,
        }
    }
}

pub fn run(arguments: &Arguments, book: Option<&Book>) -> Result<()> {
    let game = arguments.position.in_progress()?;
    check(arguments, &game)?;
    if let Some(book) = book {
        return solve(arguments, &game, book);
    }
    // A proof can be larger than the memory.
    let create = |path: &Path| Temporary::open(path, |path| std::fs::File::create_new(path));
    let made = tempfile::Builder::new().disable_cleanup(true).make(create)?;
    let path = made.path().to_owned();
    let (_temporary, _) = made.into_file();
    solve(arguments, &game, &Book::open(&path)?)
}

fn check(arguments: &Arguments, game: &Game) -> Result<()> {
    let Arguments { all, defend, batch, shortest, nodes, .. } = arguments;
    ensure!(
        !(*all || *defend || *shortest || batch.is_some() || nodes.is_some()),
        "--mode full does not take --all, --defend, --batch, --shortest or --nodes"
    );
    let Some(path) = &arguments.proof else { return Ok(()) };
    outputs::check_name(path, &["sgf", "lib"])?;
    let output = Output::of(path);
    ensure!(
        !Book::is_one(path),
        "{} is a book, and writing it would lose what it holds",
        path.display()
    );
    ensure!(
        matches!(output, Output::Tree(_)) || arguments.depth.is_none(),
        "--depth is only for a proof as .sgf or .lib"
    );
    ensure!(
        output != Output::Tree(Format::Lib) || game.size() == Size::default(),
        "a .lib file is for 15x15 only"
    );
    Ok(())
}

fn solve(arguments: &Arguments, game: &Game, book: &Book) -> Result<()> {
    let pool = pool(arguments.threads)?;
    let bytes = (u64::from(arguments.hash) << 20).saturating_sub(book.memory());
    let hash_bytes = memory::for_tables(bytes, pool.current_num_threads());
    let options = Options { hash_bytes, ..arguments.evaluation.options()? };
    let &Arguments { time, shard, .. } = arguments;
    let settings = Settings { options, time, shard, ..Settings::default() };
    let (bar, started) = (ProgressBar::no_length(), Instant::now());
    let progress = progress(&bar);
    let conclusion = pool.install(|| solving::solve(book, game, &settings, &progress))?;
    bar.finish_and_clear();
    let (book, time) = (book.snapshot()?, started.elapsed());
    let is_proven = matches!(conclusion, Conclusion::Proven(_));
    let line = if is_proven { unfolding::main_line(&book, game)? } else { Vec::new() };
    let run = Run { game, conclusion, line, status: progress.status(), time };
    print(if arguments.json {
        run.json().to_string()
    } else {
        run.text(arguments.book.path().is_some())
    })?;
    match &arguments.proof {
        Some(path) if is_proven => {
            let depth = arguments.depth.map_or(USUAL_DEPTH, usize::from);
            write(path, &book, game, depth).with_context(|| path.display().to_string())?;
        }
        Some(path) => eprintln!("nothing was proven, so {} was not written", path.display()),
        None => {}
    }
    Ok(())
}

fn write(path: &Path, book: &Snapshot, game: &Game, depth: usize) -> Result<()> {
    match Output::of(path) {
        Output::Whole => files::replace_with(path, |file| {
            Ok(writing::write_proof(book, game, BufWriter::new(file)).map(drop)?)
        })?,
        Output::Tree(format) => {
            let written = record::write(&[unfolding::unfold(book, game, depth)?], format, None)?;
            written.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
            files::replace(path, &written.bytes)?;
        }
        Output::UpperPart => files::replace(path, &writing::upper_part(book, game)?)?,
    }
    Ok(())
}

struct Run<'a> {
    game: &'a Game,
    conclusion: Conclusion,
    line: Vec<Option<Point>>,
    status: Status,
    time: Duration,
}

impl Run<'_> {
    fn json(&self) -> serde_json::Value {
        let (verdict, plies, cause) = match self.conclusion {
            Conclusion::Proven(score) => {
                (if score.is_win() { "win" } else { "loss" }, score.plies_to_five(), None)
            }
            Conclusion::Stopped => ("unknown", None, Some("time")),
            Conclusion::Level => ("unknown", None, Some("level")),
            Conclusion::PartDone => ("unknown", None, Some("shard")),
        };
        json!({
            "verdict": verdict, "cause": cause, "plies": plies, "line": self.line,
            "lemmas": self.status.lemmas, "refuted": self.status.refuted,
            "replies_left": self.status.replies_left, "hardest": self.status.hardest,
            "ms": self.time.as_secs_f64() * 1000.0,
        })
    }

    fn text(&self, has_book: bool) -> String {
        let side = self.game.side_to_move();
        let verdict = match self.conclusion {
            Conclusion::Proven(score) => format!(
                "{} wins, with five in at most {} plies.\nAgainst the longest defence: {}",
                if score.is_win() { side } else { !side },
                score.plies_to_five().unwrap_or_default(),
                if self.line.is_empty() {
                    "by threats".to_owned()
                } else {
                    line_text(&self.line) + ", and then by threats"
                },
            ),
            Conclusion::Stopped => format!(
                "Unknown: the time ran out. {}\n{}",
                if has_book {
                    "The same command goes on."
                } else {
                    "With --book, a later run would go on."
                },
                open_text(&self.status),
            ),
            Conclusion::Level => "Unknown: the engine sees no win for either side.".to_owned(),
            Conclusion::PartDone => {
                "This shard is done. Merge the books, and solve again without --shard.".to_owned()
            }
        };
        let stones: Vec<Point> = self.line.iter().map_while(|&point| point).collect();
        let board = report::numbered_board(self.game, &stones);
        format!("{board}\n\n{verdict}\n({}, {:.1?})", proven_text(&self.status), self.time)
    }
}

/// It is shown on a terminal as it changes, and in a log once a minute.
fn progress(bar: &ProgressBar) -> Progress<'_> {
    if !io::stderr().is_terminal() {
        let log = |status: &Status| eprintln!("{}. {}", proven_text(status), open_text(status));
        return Progress::watched(Duration::from_secs(60), log);
    }
    let style = ProgressStyle::with_template("{elapsed_precise}  {prefix}\n{wide_msg}");
    bar.set_style(style.expect("the template is valid"));
    bar.enable_steady_tick(Duration::from_millis(500));
    Progress::watched(Duration::from_millis(200), |status| {
        bar.set_prefix(proven_text(status));
        bar.set_message(open_text(status));
    })
}

fn proven_text(&Status { lemmas, refuted, .. }: &Status) -> String {
    format!(
        "{} positions proven, {} of them by lemmas",
        HumanCount(lemmas + refuted),
        HumanCount(lemmas)
    )
}

fn open_text(Status { replies_left, hardest, .. }: &Status) -> String {
    let left: Vec<String> = replies_left.iter().map(usize::to_string).collect();
    match left.is_empty() {
        true => "The first move is not chosen yet.".to_owned(),
        false => {
            format!("Replies left: {}. Hardest line: {}", left.join(" + "), line_text(hardest))
        }
    }
}
