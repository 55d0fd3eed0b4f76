//! What holds for the files that any command writes: none replaces an input, and none has the name
//! of another format.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{ArgMatches, Parser};

use super::position::spell_passes;
use crate::games::notation::one_line;
use crate::support::files;

/// Endings that promise a format to other programs.
const ENDINGS: [&str; 19] = [
    "bdt", "csv", "db", "htm", "html", "jpg", "json", "lib", "pdf", "pgn", "png", "pos", "psq",
    "rec", "rif", "sav", "sgf", "svg", "xml",
];

/// Parses the command line, and refuses it if two arguments name one file. No command reads a file
/// in two roles, so one of them is an output. That way no command has to ask, and none can forget to.
pub fn parse<Program: Parser>() -> Program {
    let matches = Program::command().get_matches_from(spell_passes(std::env::args_os()));
    let arguments = file_arguments(&matches);
    for (index, paths) in arguments.iter().enumerate() {
        let others = || arguments[..index].iter().flatten().copied();
        if let Err(error) = paths.iter().try_for_each(|path| check_apart(path, others())) {
            clap::Error::raw(ErrorKind::ArgumentConflict, format!("{error}\n")).exit();
        }
    }
    Program::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

/// The paths of each argument, in the command and its subcommands.
fn file_arguments(matches: &ArgMatches) -> Vec<Vec<&Path>> {
    let commands = std::iter::successors(Some(matches), |matches| Some(matches.subcommand()?.1));
    let mut arguments: Vec<(&str, Vec<&Path>)> = Vec::new();
    for (matches, id) in commands.flat_map(|matches| matches.ids().map(move |id| (matches, id))) {
        let paths = matches.try_get_many::<PathBuf>(id.as_str()).into_iter().flatten().flatten();
        // These are moves, unless such a file exists.
        let words = matches.try_get_many::<OsString>(id.as_str()).into_iter().flatten().flatten();
        let files = words.map(Path::new).filter(|path| path.exists());
        let argument = (id.as_str(), paths.map(PathBuf::as_path).chain(files).collect());
        // A global argument is repeated for each subcommand.
        if !arguments.contains(&argument) {
            arguments.push(argument);
        }
    }
    arguments.into_iter().map(|(_, paths)| paths).collect()
}

/// For an output whose name is not on the command line.
pub fn check_apart<'a>(path: &Path, others: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let Some(other) = others.into_iter().find(|other| files::are_same(path, other)) else {
        return Ok(());
    };
    let [path, other] = [path, other].map(|path| one_line(&path.display().to_string()));
    bail!(
        "{other} and {path} are the same file, and writing it would lose what it holds; give the output a name of its own"
    )
}

/// A mistyped folder is to be found before the work, and not after.
pub fn check_folder(path: &Path) -> Result<()> {
    match path.parent() {
        Some(folder) if folder != "" && matches!(folder.try_exists(), Ok(false)) => {
            bail!("there is no folder {}", folder.display())
        }
        _ => Ok(()),
    }
}

/// `endings` are those of the formats that are written. An ending that names no format is fine.
pub fn check_name(path: &Path, endings: &[&str]) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let instead = match endings {
        [] => "give it another ending".to_owned(),
        _ => format!("end it in .{}", endings.join(" or .")),
    };
    ensure!(
        endings.contains(&&*ending) || !ENDINGS.contains(&&*ending),
        "the name promises a .{ending} file, which is not what is written here; {instead}"
    );
    Ok(())
}
