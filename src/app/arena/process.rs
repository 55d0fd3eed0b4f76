//! An engine's process: talking to it without ever blocking on it, and making sure that it dies.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::competitor::Fault;
use crate::app::protocol::{LineTooLong, read_line};
use crate::games::notation::one_line;

/// Output with no line of text in this many bytes is a flood.
const LONGEST_WAIT_FOR_A_LINE: u64 = 1 << 20;
/// How long an engine gets to leave after `END`.
const FAREWELL: Duration = Duration::from_millis(200);
/// How much of a dead engine's standard error is shown.
const LAST_LINES: usize = 4;
const LAST_BYTES: usize = 600;

pub struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<Result<String, LineTooLong>>,
    errors: ErrorTail,
    _leash: leash::Leash,
}

impl Process {
    pub fn start(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let (mut child, _leash) = leash::spawn(&mut command)?;
        let (mut stdin, stdout) =
            child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (input, texts) = channel::<String>();
        let (lines, output) = sync_channel(64);
        let errors = ErrorTail::follow(child.stderr.take().expect("it is piped"))?;
        let process = Self { child, input, output, errors, _leash };
        thread::Builder::new()
            .spawn(move || texts.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::new(stdout).take(LONGEST_WAIT_FOR_A_LINE);
            while let Some(line) =
                read_line(&mut stdout).or((stdout.limit() == 0).then_some(Err(LineTooLong)))
                && lines.send(line).is_ok()
            {
                stdout.set_limit(LONGEST_WAIT_FOR_A_LINE);
            }
        })?;
        Ok(process)
    }

    /// A dead engine is noticed when its answer is read.
    pub fn send(&self, lines: &[String]) {
        log::debug!("{} > {}", self.child.id(), lines.join(" / "));
        self.input.send(lines.iter().map(|line| format!("{line}\n")).collect()).ok();
    }

    pub fn receive(&self, deadline: Instant) -> Result<String, Fault> {
        let wait = deadline.checked_duration_since(Instant::now()).ok_or(Fault::Late(None))?;
        match self.output.recv_timeout(wait) {
            Ok(line) => line
                .map_err(|_| Fault::Flood)
                .inspect(|line| log::debug!("{} < {line}", self.child.id())),
            Err(RecvTimeoutError::Timeout) => Err(Fault::Late(None)),
            Err(RecvTimeoutError::Disconnected) => Err(Fault::Crash(self.errors.last_words())),
        }
    }

    /// Asks the engine to leave, and waits a little for it.
    pub fn end(self) {
        self.send(&["END".to_owned()]);
        let deadline = Instant::now() + FAREWELL;
        while self.receive(deadline).is_ok() {}
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// The end of what an engine has written to its standard error.
struct ErrorTail {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// Nothing is sent on it. It is disconnected once all has been read.
    end: Receiver<()>,
}

impl ErrorTail {
    /// Reads all that comes, for an engine would block on a full pipe.
    fn follow(mut stderr: ChildStderr) -> io::Result<Self> {
        let (bytes, (reading, end)) = (Arc::new(Mutex::new(Vec::new())), channel());
        let tail = Self { bytes: bytes.clone(), end };
        thread::Builder::new().spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(count @ 1..) = stderr.read(&mut buffer) {
                let mut bytes = bytes.lock();
                bytes.extend_from_slice(&buffer[..count]);
                let excess = bytes.len().saturating_sub(LAST_BYTES);
                bytes.drain(..excess);
            }
            drop(reading);
        })?;
        Ok(tail)
    }

    /// As one line. A process that the engine started may keep the pipe open, so the wait is short.
    fn last_words(&self) -> Option<String> {
        self.end.recv_timeout(FAREWELL).ok();
        let text = String::from_utf8_lossy(&self.bytes.lock()).into_owned();
        let lines: Vec<&str> =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines.rchunks(LAST_LINES).next().map(|last| one_line(&last.join(" / ")))
    }
}

/// Ties an engine, and all that it starts, to this process: they die even if we are killed.
#[cfg(unix)]
mod leash {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};

    /// A shell that leads the engine's process group, and kills it when our pipe to it closes.
    /// Being in another group also keeps Ctrl-C from the engine, where it would count as a crash.
    pub struct Leash(Child);

    pub fn spawn(command: &mut Command) -> io::Result<(Child, Leash)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r line; kill -s KILL 0"]).process_group(0);
        let leash =
            Leash(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        Ok((command.process_group(leash.0.id().cast_signed()).spawn()?, leash))
    }

    impl Drop for Leash {
        fn drop(&mut self) {
            // Waiting closes the pipe first.
            self.0.wait().ok();
        }
    }
}

/// Ties an engine, and all that it starts, to this process: they die even if we are killed.
#[cfg(windows)]
mod leash {
    use std::io;
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;
    use std::process::{Child, Command};

    use win32job::ExtendedLimitInfo;
    pub use win32job::Job as Leash;

    /// Keeps Ctrl-C from the engine, where it would count as a crash.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    pub fn spawn(command: &mut Command) -> io::Result<(Child, Leash)> {
        let job =
            Leash::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        job.assign_process(child.as_raw_handle() as isize).inspect_err(|_| drop(child.kill()))?;
        Ok((child, job))
    }
}
