//! An engine as Yixin-Board drives it.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

pub const BRAIN: &str = env!("CARGO_BIN_EXE_pbrain-kagetsu");

pub struct Host {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Host {
    /// Returns once `program` is ready for a game of freestyle on 15x15.
    pub fn start(program: &str, folder: &Path) -> Self {
        let mut command = Command::new(program);
        let command = command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut host = Self { output: BufReader::new(child.stdout.take().unwrap()), child };
        host.ask("yxshowinfo\nINFO rule 0\nSTART 15", "OK").expect("it starts");
        host
    }

    /// The first line that starts with `reply`, or `None` if the engine is gone.
    pub fn ask(&mut self, commands: &str, reply: &str) -> Option<String> {
        self.child.stdin.as_ref()?.write_all(format!("{commands}\n").as_bytes()).ok()?;
        (&mut self.output).lines().map_while(Result::ok).find(|line| line.starts_with(reply))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// The most that a running process has held so far. Only Linux tells.
pub fn megabytes(child: &Child) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1000.0)
}
