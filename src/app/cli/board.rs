//! `kagetsu board`. docs/board.md is its manual.

use std::ffi::OsString;
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::arguments::{EvaluationArguments, pool, print, thread_count};
use super::book_argument::BookArgument;
use super::position::file_among;
use super::source::{SourceArguments, link};
use crate::app::server::{self, Folder, Guard, Host};
use crate::engine::Options;
use crate::formats::record::{Builder, sgf};
use crate::games::any_game::AnyGame;
use crate::games::opening::named::Named;
use crate::games::procedure::Action;
use crate::study::board::{MOST_FILE_BYTES, Reading, Session, Thinker};
use crate::support::files::{self, Temporary};

#[derive(clap::Args)]
pub struct Arguments {
    /// A game file, a link, or the first moves [default: the work of last time]
    #[arg(value_name = "FILE|MOVES")]
    moves: Vec<OsString>,
    #[command(flatten)]
    book: BookArgument,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// Where the work is kept [default: kagetsu/board in your data folder]
    #[arg(long, value_name = "FOLDER", env = "KAGETSU_BOARD")]
    keep: Option<PathBuf>,
    /// Search threads [default: all cores]
    #[arg(long, value_parser = thread_count)]
    threads: Option<NonZeroUsize>,
    /// The hash table, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 256, value_parser = clap::value_parser!(u32).range(1..=4096))]
    hash: u32,
    #[command(flatten)]
    source: SourceArguments,
    #[command(flatten)]
    evaluation: EvaluationArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let port = arguments.port.unwrap_or(0);
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
    let guard = Guard::new(listener.local_addr()?.port()).map_err(anyhow::Error::msg)?;
    let usual = || Some(dirs::data_local_dir()?.join("kagetsu").join("board"));
    let path =
        arguments.keep.clone().or_else(usual).context("give a folder for the work with --keep")?;
    let folder = Folder::open(&path).with_context(|| path.display().to_string())?;
    let book = arguments.book.open()?;
    let mut session = Session::new(Box::new(folder), book.clone());
    begin(arguments, &mut session)?;

    let hash_bytes = (arguments.hash as usize).saturating_mul(1 << 20);
    let options = Options { hash_bytes, ..arguments.evaluation.options()? };
    let (host, inputs) = in_background(|| {
        let pool = pool(arguments.threads)?;
        let options = Options { threads: pool.current_num_threads(), ..options };
        Ok(Host::new(Thinker::new(options, book, fastrand::u64(..)), pool))
    })?;
    print(format_args!(
        "The board is at {}\nCtrl-C ends it. Your work is kept in {}.",
        guard.address(),
        path.display()
    ))?;
    let _door = (!arguments.no_open).then(|| open_browser(&guard.address()));
    let server = std::thread::spawn(move || server::serve(listener, guard, inputs));
    host.run(session);
    server.join().expect("the server does not panic")
}

/// The threads that `start` starts give way to the browser, which on Windows any background program does.
fn in_background<T: Send>(start: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let lowered = || {
        #[cfg(unix)]
        rustix::process::nice(15).ok();
        start()
    };
    std::thread::scope(|scope| scope.spawn(lowered).join().expect("starting does not panic"))
}

fn begin(Arguments { moves, source, .. }: &Arguments, session: &mut Session) -> Result<()> {
    let Some(path) = file_among(moves) else {
        ensure!(source.number.is_none(), "--game needs a file");
        let text = moves.join(" ".as_ref()).to_string_lossy().into_owned();
        let (rule, size) = source.game.any_under(None);
        if text.is_empty() && !source.game.is_given() {
            session.resume();
            return Ok(());
        }
        let mut game = AnyGame::new(rule, size, None)?;
        Action::list(&Named::spell_out(&text, size))?
            .into_iter()
            .try_for_each(|it| game.apply(it))?;
        let record = Builder::finish(game.record(|_| String::new()));
        return Ok(session
            .begin("", sgf::write(&record).as_bytes(), Reading::default(), 0)
            .map(drop)?);
    };
    let encoding = source.encoding.map(|encoding| encoding.name().to_owned());
    let reading = Reading { rule: source.game.rule()?, size: source.game.size, encoding };
    let game = source.number.map_or(0, |number| number.get() - 1);
    let open = || {
        let (name, bytes) = match link(path) {
            Some(link) => ("".into(), link.into()),
            None => (path.file_name().unwrap_or_default().to_string_lossy(), read(path)?),
        };
        Ok::<_, anyhow::Error>(session.begin(&name, &bytes, reading, game)?)
    };
    let warnings = { open }().with_context(|| path.display().to_string())?;
    warnings.iter().for_each(|warning| eprintln!("warning: {}: {warning}", path.display()));
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let check = |length| {
        ensure!(length <= MOST_FILE_BYTES as u64, "the board opens files of up to 128 MiB");
        Ok(())
    };
    check(path.metadata()?.len())?;
    let bytes = files::read(path)?;
    check(bytes.len() as u64).map(|()| bytes)
}

/// Other users can read a command line, so the browser gets the address through a private file.
fn open_browser(address: &str) -> Option<Temporary> {
    let open = || {
        let (mut file, path) =
            tempfile::Builder::new().prefix("kagetsu-").suffix(".html").tempfile()?.keep()?;
        let (door, _) = Temporary::open(&path, |_| file.try_clone())?;
        write!(file, "<!DOCTYPE html><meta http-equiv=\"refresh\" content=\"0; url={address}\">")?;
        opener::open_browser(&path)?;
        Ok::<_, anyhow::Error>(door)
    };
    open()
        .inspect_err(|error| {
            eprintln!("note: no browser could be started ({error:#}); open the address in one")
        })
        .ok()
}
