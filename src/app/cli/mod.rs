//! The two programs. This module is theirs alone, and no part of the library's interface.

mod advise;
mod analyze;
mod arguments;
mod bench;
mod board;
mod book;
mod book_argument;
mod branches;
mod coloured;
mod conditions;
mod convert;
mod engines;
mod games;
mod matches;
mod openings;
mod outputs;
mod play;
mod player;
mod position;
mod review;
mod selfplay;
mod show;
mod solve;
mod source;
mod train;
mod tune;
mod values;
mod verify;
mod wording;
pub mod workloads;

use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

use arguments::{EvaluationArguments, write_out};
use player::PlayerArguments;

use crate::app::{protocol, training};
use crate::engine::Options;
use crate::games::notation::one_line;
use crate::support::memory;

/// A Gomoku and Renju engine. To play it in Piskvork or Yixin-Board, load pbrain-kagetsu.
#[derive(Parser)]
#[command(name = "kagetsu", version)]
struct Kagetsu {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logging: Logging,
}

#[derive(Subcommand)]
enum Command {
    /// Study and play on a board in the browser
    Board(board::Arguments),
    /// Play a game on a board in the terminal
    Play(play::Arguments),
    /// Print a position with its move numbers, fouls, threats and result
    Show(show::Arguments),
    /// Search a position for its best lines
    #[command(alias = "analyse")]
    Analyze(analyze::Arguments),
    /// Find the mistakes of each game, and the move that lost it
    Review(review::Arguments),
    /// List the games of a file, or those of a player, an opening or a position
    Games(games::Arguments),
    /// Write games in another format
    Convert(convert::Arguments),
    /// Say what to do at a step of an opening procedure, and why
    Advise(advise::Arguments),
    /// Keep a book: a database of positions, with analysis, games and notes
    Book(book::Arguments),
    /// Prove a win: by fours (VCF), by threats (VCT), or by any moves
    Solve(solve::Arguments),
    /// Check a proof against every legal defence, or the claims of a library
    Verify(verify::Arguments),
    /// Play a match or a tournament between engines
    Match(matches::Arguments),
    /// List the 26 openings, and make and check balanced ones
    Openings(openings::Arguments),
    /// Search a fixed set of positions, and print the speed and a signature
    Bench(bench::Arguments),
    /// Play games to train a network on
    Selfplay(selfplay::Arguments),
    /// Train a network on self-play games
    Train(train::Arguments),
    /// Print the tables that the GPU trainer needs, as JSON
    Tables,
    /// Tune the search's parameters by playing games
    Tune(tune::Arguments),
    /// Print the script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
    /// Write a man page for each command into FOLDER
    Man { folder: PathBuf },
}

/// Kagetsu for Gomocup hosts: it reads commands on standard input.
#[derive(Parser)]
#[command(name = "pbrain-kagetsu", version)]
struct Brain {
    #[command(flatten)]
    player: PlayerArguments,
    #[command(flatten)]
    evaluation: EvaluationArguments,
    #[command(flatten)]
    logging: Logging,
}

#[derive(clap::Args)]
struct Logging {
    /// Append a log to FILE. RUST_LOG sets its level, which is debug by default
    #[arg(long, value_name = "FILE", env = "KAGETSU_LOG", global = true)]
    log: Option<PathBuf>,
}

impl Logging {
    /// Logs only ever go to a file: Piskvork reads standard error as a move.
    fn start(&self) -> Result<()> {
        let Some(path) = &self.log else { return Ok(()) };
        let file = File::options().append(true).create(true).open(path);
        let file = file.with_context(|| format!("cannot open the log {}", path.display()))?;
        env_logger::Builder::from_env(env_logger::Env::new().default_filter_or("debug"))
            .format_timestamp_millis()
            .target(env_logger::Target::Pipe(Box::new(file)))
            .init();
        Ok(())
    }
}

/// Runs `kagetsu`.
pub fn main() -> ExitCode {
    let Kagetsu { command, logging } = outputs::parse();
    exit_code(logging.start().and_then(|()| run(command)))
}

fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Solve(arguments) => return solve::run(&arguments),
        Command::Verify(arguments) => return verify::run(&arguments),
        Command::Board(arguments) => board::run(&arguments),
        Command::Play(arguments) => play::run(&arguments),
        Command::Show(arguments) => show::run(arguments),
        Command::Analyze(arguments) => analyze::run(&arguments),
        Command::Review(arguments) => review::run(arguments),
        Command::Games(arguments) => games::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Advise(arguments) => advise::run(&arguments),
        Command::Book(arguments) => book::run(arguments),
        Command::Match(arguments) => matches::run(&arguments),
        Command::Openings(arguments) => openings::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments),
        Command::Selfplay(arguments) => selfplay::run(&arguments),
        Command::Train(arguments) => train::run(&arguments),
        Command::Tables => write_out(None, training::tables::to_json().to_string().as_bytes()),
        Command::Tune(arguments) => tune::run(&arguments),
        Command::Completions { shell } => print_completions(shell),
        Command::Man { folder } => write_man_pages(&folder),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    // Into memory first, for the generator panics if the pipe is closed.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Kagetsu::command(), "kagetsu", &mut script);
    write_out(None, &script)
}

fn write_man_pages(folder: &Path) -> Result<()> {
    let write = |program| clap_mangen::generate_to(program, folder);
    std::fs::create_dir_all(folder)
        .and_then(|()| [Kagetsu::command(), Brain::command()].into_iter().try_for_each(write))
        .with_context(|| folder.display().to_string())
}

/// Runs `pbrain-kagetsu`.
pub fn brain_main() -> ExitCode {
    // Searches hardly allocate, so its threads lose nothing by this.
    memory::share_one_arena();
    let Brain { player, evaluation, logging } = outputs::parse();
    // The engine survives a panic in a search, but Piskvork would read standard error as a move.
    std::panic::set_hook(Box::new(|panic| {
        log::error!("{panic}");
        let line = format!("MESSAGE internal fault: {}\n", one_line(&panic.to_string()));
        io::stdout().write_all(line.as_bytes()).ok();
    }));
    exit_code(logging.start().and_then(|()| {
        // The host has yet to say how much memory there is, and to show whether it lets us write.
        let options = Options { hash_bytes: 0, ..evaluation.options()? };
        let path = player.book.path().map(Path::to_owned);
        let is_book = |path: &PathBuf| path.exists() && !protocol::names_yixin_database(path);
        let book =
            if path.as_ref().is_some_and(is_book) { player.book.open_read_only()? } else { None };
        protocol::serve(
            BufReader::new(io::stdin()),
            io::stdout(),
            player.player(options, book),
            path,
        )?;
        Ok(ExitCode::SUCCESS)
    }))
}

fn exit_code(result: Result<ExitCode>) -> ExitCode {
    let is_closed_pipe = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match result {
        Err(error) if !error.downcast_ref().is_some_and(is_closed_pipe) => {
            writeln!(io::stderr(), "error: {error:#}").ok();
            ExitCode::from(2)
        }
        result => result.unwrap_or(ExitCode::SUCCESS),
    }
}
