//! How another engine is started: its command, its folder and its own `INFO` keys.

use std::env::consts::EXE_SUFFIX;
use std::path::{self, Path, PathBuf};
use std::process::Command;

#[derive(Clone, Debug)]
pub struct Program {
    /// The program and its arguments, as the user wrote them. There is at least the program.
    words: Vec<String>,
    /// Where it starts, if not in its own folder.
    pub folder: Option<PathBuf>,
    /// Keys and values that follow the match's own, and so override them.
    pub info: Vec<(String, String)>,
}

impl Program {
    /// `None` if the command is empty, or a quotation mark is not closed.
    pub fn parse(text: &str) -> Option<Self> {
        // A path alone needs no quoting, whatever spaces and backslashes it has.
        let words = if local_file(text).is_some() { vec![text.to_owned()] } else { split(text)? };
        (!words.is_empty()).then_some(Self { words, folder: None, info: Vec::new() })
    }

    pub fn path(&self) -> &str {
        &self.words[0]
    }

    /// The command without its folders.
    pub fn name(&self) -> String {
        let file_name = |word: &String| {
            Path::new(word).file_name().map_or(word.clone(), |name| name.display().to_string())
        };
        self.words.iter().map(file_name).collect::<Vec<_>>().join(" ")
    }

    /// A program on the `PATH`, such as `python3` or `wine`, has no folder of its own.
    pub fn command(&self) -> Command {
        let file = local_file(self.path());
        let mut command = Command::new(file.as_deref().unwrap_or(self.path().as_ref()));
        let arguments = &self.words[1..];
        match (&self.folder, file.as_deref().and_then(Path::parent)) {
            (Some(folder), _) => command.current_dir(folder).args(arguments),
            (None, Some(own)) => command.current_dir(own).args(arguments.iter().map(anchored)),
            (None, None) => command.args(arguments),
        };
        command
    }
}

/// The absolute path of a program, if `name` leads to it from the current folder.
fn local_file(name: &str) -> Option<PathBuf> {
    let paths = [name.to_owned(), format!("{name}{EXE_SUFFIX}")].map(path::absolute);
    paths.into_iter().flatten().find(|path| path.is_file())
}

/// An argument that names a file of the current folder must still name it from the engine's.
fn anchored(argument: &String) -> PathBuf {
    let path = Path::new(argument);
    let is_path = path.is_file() || path.is_dir() && argument.contains(path::is_separator);
    path::absolute(path).ok().filter(|_| is_path).unwrap_or(path.to_owned())
}

/// As a shell splits a command, except that the backslashes of Windows paths escape nothing.
fn split(text: &str) -> Option<Vec<String>> {
    /// A noncharacter, which no text holds.
    const STAND_IN: &str = "\u{fdd0}";
    if !cfg!(windows) && !text.contains(":\\") {
        return shlex::split(text);
    }
    let words = shlex::split(&text.replace('\\', STAND_IN))?;
    Some(words.iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        let words = split(r#""C:\My Engines\pbrain.exe" --net ..\nets\a.bin \\server\b"#);
        assert_eq!(
            words.unwrap(),
            [r"C:\My Engines\pbrain.exe", "--net", r"..\nets\a.bin", r"\\server\b"]
        );
        #[cfg(unix)]
        assert_eq!(split(r"./my\ engine 'a b'").unwrap(), ["./my engine", "a b"]);
    }
}
