//! Kagetsu for JavaScript. js/index.d.ts has the types, and docs/javascript.md is the manual.

mod board;
mod game;
mod record;
mod searcher;
mod values;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    // A module has no randomness of its own, and would tell a panic only as "unreachable".
    fastrand::seed(js_sys::Math::random().to_bits());
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&format!("an internal fault: {panic}"))
    }));
}
