//! What the host has said with `INFO`, and what follows for limits and memory.

use std::time::Duration;

use super::command::Refusal;
use super::host::Host;
use crate::engine::Options;
use crate::engine::level::Level;
use crate::position::rules::Rule;
use crate::search::{Clock, Limits};
use crate::support::memory::{FIXED_MEMORY, THREAD_MEMORY};

const CONTINUOUS: i64 = 2;
/// What `time_left` is when there is no limit.
const UNLIMITED: i64 = i32::MAX as i64;
/// For a host that sets no limit of any kind.
const DEFAULT_TURN: Duration = Duration::from_secs(5);
/// The times for a move and for the game that stand for "unlimited" in both Yixin-Boards.
const YIXIN_UNLIMITED: [Option<Duration>; 2] =
    [Some(Duration::from_secs(2000)), Some(Duration::from_secs(100_000))];

const MIB: u64 = 1 << 20;
const DEFAULT_HASH: u64 = 256 * MIB;
/// A table larger than a move can fill only costs page faults and cache misses.
const HASH_PER_SECOND: u64 = 32 * MIB;

#[derive(Default)]
pub struct HostSettings {
    pub host: Host,
    pub pondering: bool,
    /// From 0 to 3. Yixin-Board sends 1, and its fork 3.
    pub detail: i64,
    strength: Option<i64>,
    rule: i64,
    turn: Option<Duration>,
    /// `Some(ZERO)` means that there is no game clock.
    game: Option<Duration>,
    left: Option<Duration>,
    increment: Duration,
    depth: Option<u32>,
    nodes: Option<u64>,
    threads: u64,
    memory: Option<u64>,
    hash: Option<u64>,
}

impl HostSettings {
    pub fn set(&mut self, key: &str, value: i64) {
        let positive = u64::try_from(value).ok().filter(|&value| value > 0);
        let time = Duration::from_millis(value.clamp(0, UNLIMITED) as u64);
        match key {
            "rule" => self.rule = value,
            "timeout_turn" => self.turn = Some(time),
            "timeout_match" => self.game = Some(time),
            "time_left" => self.left = (value < UNLIMITED).then_some(time),
            "time_increment" => self.increment = time,
            "max_depth" => self.depth = positive.map(|depth| depth.try_into().unwrap_or(u32::MAX)),
            "max_node" => self.nodes = positive,
            "thread_num" => self.threads = positive.unwrap_or(1),
            "max_memory" => self.memory = positive,
            "hash_size" => self.hash = positive.map(|kibibytes| kibibytes.saturating_mul(1024)),
            "pondering" => self.pondering = value != 0,
            "show_detail" => self.detail = value.clamp(0, 3),
            "strength" => self.strength = Some(value),
            _ => log::debug!("INFO {key} has no effect"),
        }
    }

    pub fn rule(&self) -> Result<Rule, Refusal> {
        if self.host.speaks_yixin() && self.rule == 2 {
            return Ok(Rule::Renju);
        }
        // Renju says for itself which fives count, so "exactly five" adds nothing to it.
        let code = match self.rule & !CONTINUOUS {
            5 => 4,
            code => code,
        };
        code.try_into().ok().and_then(Rule::from_code).ok_or(Refusal::Rule(self.rule))
    }

    pub fn level(&self) -> Level {
        self.strength.map_or(Level::FULL, Level::from_strength)
    }

    pub fn is_continuous(&self) -> bool {
        !self.host.speaks_yixin() && self.rule & CONTINUOUS != 0
    }

    pub fn reset_clock(&mut self) {
        self.left = None;
    }

    /// Runs the game clock, for a host that does not repeat `time_left`.
    pub fn charge(&mut self, used: Duration) {
        self.left = self.clock().map(|clock| clock.left.saturating_sub(used) + clock.increment);
    }

    fn clock(&self) -> Option<Clock> {
        let left = self.left.or(self.game).filter(|_| self.game != Some(Duration::ZERO))?;
        Some(Clock { left, increment: self.increment })
    }

    pub fn limits(&self) -> Limits {
        // The original Yixin-Board counts nodes in thousands.
        let unit = if self.host == Host::YixinOriginal { 1000 } else { 1 };
        let nodes = self.nodes.map(|nodes| nodes.saturating_mul(unit));
        let untimed = Limits { nodes, depth: self.depth, ..Limits::default() };
        if self.host.speaks_yixin() && [self.turn, self.game] == YIXIN_UNLIMITED {
            return untimed;
        }
        let clock = self.clock();
        let unlimited = clock.is_none() && self.nodes.is_none() && self.depth.is_none();
        let turn = self.turn.or(unlimited.then_some(DEFAULT_TURN));
        Limits { turn, clock, ..untimed }
    }

    /// More threads than cores would only make the search late. Two are always allowed.
    pub fn most_threads() -> usize {
        std::thread::available_parallelism().map_or(1, usize::from).clamp(2, Options::MAX_THREADS)
    }

    /// The threads, and the bytes of hash, that fit the host's wishes and its memory limit.
    pub fn resources(&self, book_bytes: u64) -> (usize, usize) {
        let taken = FIXED_MEMORY + book_bytes;
        let spare = self.memory.map_or(u64::MAX, |memory| memory.saturating_sub(taken));
        let threads = match self.threads {
            0 | 1 => 1,
            threads => threads.min(spare / 2 / THREAD_MEMORY).clamp(1, Self::most_threads() as u64),
        };
        let game_share = self.game.filter(|time| !time.is_zero()).map(|time| time / 10);
        let useful = (self.turn.into_iter().chain(game_share).min()).map_or(DEFAULT_HASH, |time| {
            (time.as_millis() as u64 * HASH_PER_SECOND / 1000 * threads).max(4 * MIB)
        });
        let wanted = self.hash.unwrap_or(useful.min(self.memory.unwrap_or(DEFAULT_HASH)));
        let bytes =
            wanted.min(spare.saturating_sub(threads * THREAD_MEMORY)).min(Options::MAX_HASH_BYTES);
        (threads as usize, bytes.try_into().unwrap_or(usize::MAX / 4))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(infos: &[(&str, i64)]) -> HostSettings {
        let mut settings = HostSettings::default();
        infos.iter().for_each(|&(key, value)| settings.set(key, value));
        settings
    }

    #[test]
    fn absurd_resources_are_clamped() {
        let greedy = [("thread_num", i64::MAX), ("hash_size", i64::MAX)];
        assert_eq!(settings(&greedy).resources(0), (HostSettings::most_threads(), 1 << 32));
        assert_eq!(settings(&[greedy[0], greedy[1], ("max_memory", 1)]).resources(0), (1, 0));
        assert_eq!(settings(&[greedy[1], ("max_memory", 70 << 20)]).resources(0), (1, 45 << 20));
    }

    #[test]
    fn a_book_counts_against_the_memory_limit() {
        let settings = settings(&[("hash_size", i64::MAX), ("max_memory", 70 << 20)]);
        assert_eq!(settings.resources(32 << 20), (1, 13 << 20));
    }

    #[test]
    fn rule_2_is_renju_only_to_yixin_board() {
        let mut settings = settings(&[("rule", 2)]);
        assert_eq!(settings.rule(), Ok(Rule::Freestyle));
        settings.host = Host::YixinFork;
        assert_eq!(settings.rule(), Ok(Rule::Renju));
    }

    #[test]
    fn yixin_board_has_its_own_units_and_its_own_unlimited() {
        let level = [("timeout_turn", 2_000_000), ("timeout_match", 100_000_000), ("max_node", 10)];
        let limits = |host| {
            let Limits { turn, clock, nodes, .. } =
                HostSettings { host, ..settings(&level) }.limits();
            (turn.is_some(), clock.is_some(), nodes)
        };
        assert_eq!(limits(Host::YixinOriginal), (false, false, Some(10_000)));
        assert_eq!(limits(Host::YixinFork), (false, false, Some(10)));
        assert_eq!(limits(Host::Gomocup), (true, true, Some(10)));
    }

    #[test]
    fn the_clock_runs_without_time_left() {
        let mut settings = settings(&[("timeout_match", 5000)]);
        settings.charge(Duration::from_secs(2));
        assert_eq!(settings.limits().clock.unwrap().left, Duration::from_secs(3));
        settings.set("timeout_match", 0);
        assert_eq!((settings.limits().clock, settings.limits().turn), (None, Some(DEFAULT_TURN)));
    }
}
