//! What a search shows as it goes.

use std::time::{Duration, Instant};

use super::host_board::HostBoard;
use crate::eval::Score;
use crate::formats::record::notation::names;
use crate::position::board::{Bitboard, Point};
use crate::search::{Analysis, Line, Progress};

/// The first iterations pass too quickly to be read, and drawing them would hold the search up.
const BLUR: Duration = Duration::from_millis(200);
/// The bits of `INFO show_detail`.
const REALTIME: i64 = 1;
const INFO: i64 = 2;
const MOST_MOVES: usize = 16;
/// While the search goes on, the log gets no more lines than this for an iteration.
const MOST_LOGGED: usize = 5;

pub struct Display<'a> {
    table: &'a HostBoard,
    detail: i64,
    started: Instant,
    marked_lost: Bitboard,
}

impl<'a> Display<'a> {
    pub fn new(table: &'a HostBoard, detail: i64) -> Self {
        Self { table, detail, started: Instant::now(), marked_lost: Bitboard::EMPTY }
    }

    pub fn progress(&mut self, progress: Progress) -> Vec<String> {
        let is_readable = || self.detail != 0 && self.started.elapsed() >= BLUR;
        match progress {
            Progress::Tried { point, is_lost: true } if !self.marked_lost.contains(point) => {
                self.marked_lost.insert(point);
                self.mark("LOSE", point)
            }
            Progress::Trying(point) if is_readable() => self.mark("POS", point),
            Progress::Tried { point, is_lost: false } if is_readable() => self.mark("DONE", point),
            Progress::Iteration(analysis) if is_readable() => self.report(analysis, MOST_LOGGED),
            _ => Vec::new(),
        }
    }

    /// The marks on the board, and a message for each of the first `logged` lines.
    pub fn report(&self, analysis: &Analysis, logged: usize) -> Vec<String> {
        let Analysis { depth, nodes, time, lines } = analysis;
        let mut report = Vec::new();
        for (index, line) in lines.iter().enumerate().filter(|_| self.detail & INFO != 0) {
            report.extend([
                format!("INFO PV {index}"),
                format!("INFO NUMPV {}", lines.len()),
                format!("INFO DEPTH {depth}"),
                format!("INFO EVAL {}", line.score),
                format!("INFO WINRATE {:.4}", line.score.win_rate()),
                format!("INFO BESTLINE {}", self.table.name(start_of(line))),
                "INFO PV DONE".to_owned(),
            ]);
        }
        if self.detail & REALTIME != 0 {
            report.extend([
                "MESSAGE REALTIME REFRESH".to_owned(),
                format!("MESSAGE REALTIME VAL {}", analysis.score() - Score::DRAW),
                format!("MESSAGE REALTIME PV {}", names(start_of(&lines[0]))),
            ]);
            report.extend(self.mark("BEST", analysis.best_move()));
        }
        report.extend(lines.iter().take(logged).map(|line| {
            let (score, ms, moves) = (line.score, time.as_millis(), names(start_of(line)));
            format!("MESSAGE depth {depth} score {score} nodes {nodes} ms {ms} line {moves}")
        }));
        report
    }

    fn mark(&self, kind: &str, point: Point) -> Vec<String> {
        let line = || format!("MESSAGE REALTIME {kind} {}", self.table.name(&[point]));
        (self.detail & REALTIME != 0).then(line).into_iter().collect()
    }
}

fn start_of(line: &Line) -> &[Point] {
    &line.moves[..line.moves.len().min(MOST_MOVES)]
}
