//! What an `Engine` runs in its worker. A game comes to it as SGF.

use std::num::{NonZeroU8, NonZeroU16, NonZeroU64};
use std::time::Duration;

use js_sys::Function;
use kagetsu::{
    Analysis, Evaluation, Level, Limits, Line, Mode, Network, Options, Player, Record, Review, Stop,
};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::values::{Result, bytes, give, listen, take_or_default, tell};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Settings {
    level: Option<u8>,
    hash_mib: Option<NonZeroU16>,
    seed: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Request {
    time_ms: Option<Value>,
    nodes: Option<NonZeroU64>,
    depth: Option<NonZeroU8>,
    lines: Option<NonZeroU16>,
    mode: Option<String>,
    proof: bool,
}

impl Request {
    /// With no limit at all, a search takes `usual_ms`.
    fn limits(&self, usual_ms: u64, stop: Stop) -> Result<Limits> {
        let mut limits = Limits::default();
        limits.turn = match &self.time_ms {
            None => (self.nodes.is_none() && self.depth.is_none())
                .then(|| Duration::from_millis(usual_ms)),
            Some(time) if time == "inf" => None,
            Some(time) => {
                let ms = time.as_f64().filter(|&ms| ms > 0.0);
                let ms =
                    ms.ok_or_else(|| JsError::new("options: timeMs: it must be a number above 0"))?;
                Duration::try_from_secs_f64(ms / 1000.0).ok()
            }
        };
        limits.nodes = self.nodes.map(NonZeroU64::get);
        limits.depth = self.depth.map(|depth| depth.get().into());
        limits.lines = self.lines.map_or(1, |lines| lines.get().into());
        limits.stop = stop;
        Ok(limits)
    }
}

#[wasm_bindgen]
pub struct Searcher(Player);

#[wasm_bindgen]
impl Searcher {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &JsValue, network: &JsValue) -> Result<Self> {
        let Settings { level, hash_mib, seed } = take_or_default("options", settings)?;
        let mut options = Options::default();
        options.level = level.map_or(Ok(Level::FULL), Level::new)?;
        options.hash_bytes =
            hash_mib.map_or(options.hash_bytes, |it| usize::from(it.get()).saturating_mul(1 << 20));
        options.seed = seed.unwrap_or_else(|| fastrand::u64(..));
        if !network.is_undefined() {
            options.evaluation =
                Evaluation::Network(Network::from_bytes(&bytes("network", network)?)?);
        }
        Ok(Self(Player::new(options)))
    }

    /// `task` is the name of the engine's method.
    pub fn run(
        &mut self,
        task: &str,
        file: &JsValue,
        options: &JsValue,
        is_stopped: Function,
        progress: Function,
    ) -> Result<JsValue> {
        let (request, stop): (Request, _) =
            (take_or_default("options", options)?, listen(is_stopped, progress));
        let record = || {
            Ok::<_, JsError>(
                Record::read(&bytes("game", file)?, None, None)?.records.swap_remove(0),
            )
        };
        let engine = self.0.engine();
        Ok(give(match task {
            "search" => {
                let mut limits = request.limits(1000, stop)?;
                limits.is_analysis = request.time_ms.is_some();
                let progress = |so_far: &Analysis| tell(&give(analysis_json(so_far)));
                analysis_json(&engine.search_with_progress(
                    record()?.game()?.game(),
                    &limits,
                    progress,
                )?)
            }
            "choose" => json!(self.0.choose(&record()?.game()?, &request.limits(1000, stop)?)?),
            "policy" => {
                let chances = engine.policy(record()?.game()?.game())?;
                chances.into_iter().map(|(point, chance)| (point.to_string(), chance)).collect()
            }
            "solve" => {
                let mode = request.mode.as_deref().map_or(Ok(Mode::Vct), str::parse)?;
                let (game, limits) = (record()?.game()?, request.limits(10_000, stop)?);
                let (solution, proof) = match request.proof {
                    true => kagetsu::prove(game.game(), mode, engine.options(), &limits)?,
                    false => (kagetsu::solve(game.game(), mode, engine.options(), &limits)?, None),
                };
                json!({
                    "verdict": solution.verdict, "line": solution.line, "nodes": solution.nodes,
                    "timeMs": milliseconds(solution.time), "proof": proof.map(String::from_utf8).transpose()?,
                })
            }
            "review" => Review::of(&record()?, engine.options(), &request.limits(400, stop)?)?
                .to_json()
                .parse()?,
            "verify" => {
                let proven = kagetsu::verify(&*bytes("proof", file)?, &stop)?;
                let sgf = Record::write(&[Record::from(&proven.game)], kagetsu::Format::Sgf)?.bytes;
                json!({ "winner": proven.winner, "sgf": String::from_utf8(sgf)? })
            }
            _ => {
                engine.clear();
                Value::Null
            }
        }))
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

fn analysis_json(analysis: &Analysis) -> Value {
    let line = |Line { score, moves, .. }: &Line| json!({ "moves": moves, "winRate": score.win_rate(), "score": score.to_string(), "pliesToFive": score.plies_to_five() });
    json!({
        "bestMove": analysis.best_move(), "winRate": analysis.score().win_rate(),
        "lines": analysis.lines.iter().map(line).collect::<Vec<_>>(),
        "depth": analysis.depth, "nodes": analysis.nodes, "timeMs": milliseconds(analysis.time),
    })
}
