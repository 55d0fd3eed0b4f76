//! What a search shows as it goes.

use std::time::{Duration, Instant};

use super::host::Host;
use super::host_board::HostBoard;
use super::settings::HostSettings;
use crate::eval::Score;
use crate::games::notation::names;
use crate::position::board::{Bitboard, Point};
use crate::search::{Analysis, Line, Progress};

/// The first iterations pass too quickly to be read, and drawing them would hold the search up.
const BLUR: Duration = Duration::from_millis(200);
/// The original Yixin-Board draws its whole board for each mark. A mark for every move that is
/// tried would freeze it, and the full pipe would then stall the search.
const MARK_INTERVAL: Duration = Duration::from_millis(40);
/// The bits of `INFO show_detail`.
const REALTIME: i64 = 1;
const INFO: i64 = 2;
const MOST_MOVES: usize = 16;
/// While the search goes on, the log gets no more lines than this for an iteration.
const MOST_LOGGED: usize = 5;

pub struct SearchDisplay<'a> {
    board: &'a HostBoard,
    host: Host,
    detail: i64,
    /// When the next move that is tried may be marked.
    next_mark: Instant,
    /// The move that is marked as being tried.
    marked: Option<Point>,
    marked_lost: Bitboard,
    /// The scores of the last report.
    reported: Vec<Score>,
}

impl<'a> SearchDisplay<'a> {
    pub fn new(board: &'a HostBoard, settings: &HostSettings) -> Self {
        let HostSettings { host, detail, .. } = *settings;
        let (next_mark, marked_lost) = (Instant::now() + BLUR, Bitboard::EMPTY);
        Self { board, host, detail, next_mark, marked: None, marked_lost, reported: Vec::new() }
    }

    pub fn progress(&mut self, progress: Progress) -> Vec<String> {
        match progress {
            Progress::Tried { point, is_lost: true } if !self.marked_lost.contains(point) => {
                self.marked_lost.insert(point);
                self.mark("LOSE", point)
            }
            Progress::Trying(point) if self.detail != 0 && Instant::now() >= self.next_mark => {
                (self.next_mark, self.marked) = (Instant::now() + MARK_INTERVAL, Some(point));
                self.mark("POS", point)
            }
            Progress::Tried { point, is_lost: false } if self.marked == Some(point) => {
                self.marked = None;
                self.mark("DONE", point)
            }
            // An answer from the book comes at once, with the time that it once took.
            Progress::Iteration(analysis) if self.detail != 0 && analysis.time >= BLUR => {
                self.report_news(analysis)
            }
            _ => Vec::new(),
        }
    }

    /// Once all is proven, a hundred iterations may pass in a moment, each saying the same.
    fn report_news(&mut self, analysis: &Analysis) -> Vec<String> {
        let scores: Vec<Score> = analysis.lines.iter().map(|line| line.score).collect();
        if scores == self.reported && scores.iter().all(|score| score.is_proven()) {
            return Vec::new();
        }
        self.reported = scores;
        self.report(analysis, MOST_LOGGED)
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
                format!("INFO BESTLINE {}", self.board.name(start_of(line))),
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
        if !self.host.is_yixin_board() {
            // Clients take the last such line for the result, so the best comes last.
            let ranks = (0..lines.len().min(logged)).rev();
            report.extend(ranks.map(|rank| self.in_yixin_form(analysis, rank)));
        }
        report
    }

    /// A line as Yixin and Rapfi print it, which is all that clients such as pygomo can parse.
    /// Its points are numbers, because those clients count the rows of `h8` from the top. The
    /// capital letter keeps it from programs that look for `MESSAGE depth`.
    fn in_yixin_form(&self, analysis: &Analysis, rank: usize) -> String {
        let Analysis { depth, nodes, time, lines } = analysis;
        let (line, ms) = (&lines[rank], time.as_millis());
        let rank = if lines.len() > 1 { format!(" multipv {}", rank + 1) } else { String::new() };
        format!(
            "MESSAGE Depth {depth}-{}{rank} ev {} n {nodes} n/ms {} tm {ms} pv {}",
            line.moves.len().max(*depth as usize),
            line.score,
            u128::from(*nodes) / ms.max(1),
            self.board.name(start_of(line)),
        )
    }

    fn mark(&self, kind: &str, point: Point) -> Vec<String> {
        let line = || format!("MESSAGE REALTIME {kind} {}", self.board.name(&[point]));
        (self.detail & REALTIME != 0).then(line).into_iter().collect()
    }
}

fn start_of(line: &Line) -> &[Point] {
    &line.moves[..line.moves.len().min(MOST_MOVES)]
}
