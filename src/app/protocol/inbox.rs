//! The commands that have been read, and wait to be carried out.

use std::collections::VecDeque;
use std::time::Instant;

use parking_lot::{Condvar, Mutex};

use super::command::{DatabaseCommand, HostCommand, Refusal};
use crate::support::stop::Stop;

/// The most commands that may wait.
const BACKLOG: usize = 1024;

pub struct Request {
    pub command: Result<HostCommand, Refusal>,
    pub received: Instant,
    /// Raised by a later command that stops searches. It belongs to this request from the start,
    /// so a stop can neither be lost nor hit a later search.
    pub stop: Stop,
    /// Raised by any later command.
    pub superseded: Stop,
}

#[derive(Default)]
struct Queue {
    requests: VecDeque<Request>,
    is_closed: bool,
}

#[derive(Default)]
pub struct Inbox {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Inbox {
    /// One that holds these requests, and will get no more.
    pub fn holding(requests: impl Iterator<Item = Request>) -> Self {
        let queue = Mutex::new(Queue { requests: requests.collect(), is_closed: true });
        Self { queue, changed: Condvar::new() }
    }

    pub fn is_full(&self) -> bool {
        self.queue.lock().requests.len() >= BACKLOG
    }

    /// Waits for room first.
    pub fn push(&self, request: Request) {
        let mut queue = self.queue.lock();
        self.changed.wait_while(&mut queue, |queue| queue.requests.len() >= BACKLOG);
        queue.requests.push_back(request);
        self.changed.notify_all();
    }

    pub fn close(&self) {
        self.queue.lock().is_closed = true;
        self.changed.notify_all();
    }

    /// The oldest request, or `None` once no more will come.
    pub fn next(&self) -> Option<Request> {
        let mut queue = self.queue.lock();
        self.changed.wait_while(&mut queue, |queue| queue.requests.is_empty() && !queue.is_closed);
        self.changed.notify_all();
        queue.requests.pop_front()
    }

    /// Also gives the signal that the search has ended.
    pub fn begin_search(&self) -> (RunningSearch<'_>, Stop) {
        let ended = Stop::default();
        (RunningSearch { inbox: self, ended: ended.clone() }, ended)
    }

    /// The next database command that need not wait for the search, or `None` once it has `ended`.
    pub fn next_during_search(&self, ended: &Stop) -> Option<DatabaseCommand> {
        let mut queue = self.queue.lock();
        while !ended.is_raised() {
            let holds_up =
                |request: &Request| !request.command.as_ref().is_ok_and(HostCommand::can_wait);
            if let Some(index) = queue.requests.iter().position(holds_up)
                && let Ok(HostCommand::Database(command)) = queue.requests[index].command.clone()
            {
                queue.requests.remove(index);
                self.changed.notify_all();
                return Some(command);
            }
            self.changed.wait(&mut queue);
        }
        None
    }
}

/// Dropping it, even in a panic, ends [`Inbox::next_during_search`].
pub struct RunningSearch<'a> {
    inbox: &'a Inbox,
    ended: Stop,
}

impl Drop for RunningSearch<'_> {
    fn drop(&mut self) {
        // With the lock, the signal cannot fall between the other thread's test and its wait.
        let _queue = self.inbox.queue.lock();
        self.ended.raise();
        self.inbox.changed.notify_all();
    }
}
