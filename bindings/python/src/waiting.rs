//! Long work, without the GIL and with an ear for Ctrl-C.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use kagetsu::Stop;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::arguments::within;

/// How long a signal may go unnoticed.
const NAP: Duration = Duration::from_millis(50);

/// Runs `work` on another thread, and gives its news to `hear` on this one. If that or a signal
/// raises an exception, `stop` ends the work first.
pub fn wait_for<T: Send, News: Send>(
    py: Python,
    stop: &Stop,
    work: impl FnOnce(Sender<News>) -> T + Send,
    hear: impl Fn(Python, News) -> PyResult<()> + Send,
) -> PyResult<T> {
    py.detach(move || {
        thread::scope(|scope| {
            let (sender, news) = channel();
            let worker = thread::Builder::new().spawn_scoped(scope, || work(sender))?;
            let heard = std::iter::repeat_with(|| news.recv_timeout(NAP))
                .take_while(|it| !matches!(it, Err(RecvTimeoutError::Disconnected)))
                .try_for_each(|it| {
                    Python::attach(|py| {
                        py.check_signals().and_then(|()| it.map_or(Ok(()), |it| hear(py, it)))
                    })
                });
            stop.raise();
            let result = worker.join().map_err(|_| PyRuntimeError::new_err("an internal fault"));
            heard.and(result)
        })
    })
}

/// For work that has no news.
pub fn wait<T: Send>(py: Python, stop: &Stop, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    // The end of the work is told by dropping the sender.
    wait_for(py, stop, |_sender: Sender<()>| work(), |_, ()| Ok(()))
}

/// One for each call, since a lasting pool would hang a process that is forked. By default it has all cores.
pub fn pool(threads: Option<i64>) -> PyResult<rayon::ThreadPool> {
    let threads = threads.map_or(Ok(0), |threads| within("threads", threads, 256))?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build();
    pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))
}
