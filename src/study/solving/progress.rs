//! How far a run of the full solver has come.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use ahash::AHashMap;
use parking_lot::Mutex;
use serde::Serialize;
use web_time::Instant;

use super::tree::Cost;
use crate::position::board::Point;

type Moves = Vec<Option<Point>>;
type Watcher<'a> = Box<dyn Fn(&Status) + Sync + 'a>;

#[derive(Default)]
pub struct Progress<'a> {
    /// With how often it is called, and when it last was.
    watcher: Option<(Watcher<'a>, Duration, Mutex<Instant>)>,
    lemmas: AtomicU64,
    refuted: AtomicU64,
    /// For each line that is being worked on, its cost and the replies that are open after it.
    lines: Mutex<AHashMap<Moves, (Cost, usize)>>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Status {
    /// The positions that were proven with a lemma each.
    pub lemmas: u64,
    /// The replies that were refuted by threats.
    pub refuted: u64,
    /// The replies that are open after each move of the attacker's in `hardest`.
    pub replies_left: Vec<usize>,
    /// The hardest of the lines that are being worked on.
    pub hardest: Vec<Option<Point>>,
}

impl<'a> Progress<'a> {
    /// The solver's threads call `watcher`, at most once in each `interval`.
    pub fn watched(interval: Duration, watcher: impl Fn(&Status) + Sync + 'a) -> Self {
        let watcher = Some((Box::new(watcher) as Watcher, interval, Mutex::new(Instant::now())));
        Self { watcher, ..Self::default() }
    }

    pub(super) fn tell(&self) {
        if let Some((watcher, interval, told)) = &self.watcher
            && let Some(mut told) = told.try_lock().filter(|told| told.elapsed() >= *interval)
        {
            *told = Instant::now();
            watcher(&self.status());
        }
    }

    pub fn status(&self) -> Status {
        let (lemmas, refuted) = (self.lemmas.load(Relaxed), self.refuted.load(Relaxed));
        let (mut status, lines) =
            (Status { lemmas, refuted, ..Status::default() }, self.lines.lock());
        loop {
            let is_below = |line: &Vec<_>| {
                line.starts_with(&status.hardest)
                    && (line.len() > status.hardest.len() || status.replies_left.is_empty())
            };
            let below = lines.iter().filter(|line| is_below(line.0));
            let next = below.min_by(|a, b| a.0.len().cmp(&b.0.len()).then(b.1.0.total_cmp(&a.1.0)));
            let Some((line, &(_, replies))) = next else { return status };
            status.hardest.clone_from(line);
            status.replies_left.push(replies);
        }
    }

    pub(super) fn count_lemma(&self) {
        self.lemmas.fetch_add(1, Relaxed);
    }

    pub(super) fn count_refuted(&self) {
        self.refuted.fetch_add(1, Relaxed);
    }

    pub(super) fn enter(&self, line: &[Option<Point>], cost: Cost, replies: usize) {
        self.lines.lock().insert(line.to_vec(), (cost, replies));
    }

    pub(super) fn close_reply(&self, line: &[Option<Point>]) {
        if let Some((_, replies)) = self.lines.lock().get_mut(line) {
            *replies = replies.saturating_sub(1);
        }
    }

    pub(super) fn leave(&self, line: &[Option<Point>]) {
        self.lines.lock().remove(line);
    }
}
