//! `GameRecord`, and files as bytes.

use js_sys::{Array, Object, Uint8Array};
use kagetsu::{Colour, Record};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::game::Game;
use crate::values::{Result, Sides, bytes, give, parse, take_or_default};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Hints {
    size: Option<Sides>,
    encoding: Option<String>,
}

/// TypeScript has a `Record` of its own.
#[wasm_bindgen]
pub struct GameRecord(Record);

#[wasm_bindgen]
impl GameRecord {
    #[wasm_bindgen(constructor)]
    pub fn new(game: &Game) -> Self {
        Self((&game.0).into())
    }

    pub fn game(&self) -> Result<Game> {
        Ok(Game(self.0.game()?))
    }

    #[wasm_bindgen(getter)]
    pub fn rule(&self) -> JsValue {
        give(self.0.rule())
    }

    #[wasm_bindgen(setter)]
    pub fn set_rule(&mut self, rule: &JsValue) -> Result<()> {
        parse("rule", rule).map(|rule| self.0.set_rule(rule))
    }

    #[wasm_bindgen(getter)]
    pub fn black(&self) -> JsValue {
        give(self.0.player(Colour::Black))
    }

    #[wasm_bindgen(setter)]
    pub fn set_black(&mut self, name: &JsValue) -> Result<()> {
        take_or_default("black", name).map(|name: String| self.0.set_player(Colour::Black, &name))
    }

    #[wasm_bindgen(getter)]
    pub fn white(&self) -> JsValue {
        give(self.0.player(Colour::White))
    }

    #[wasm_bindgen(setter)]
    pub fn set_white(&mut self, name: &JsValue) -> Result<()> {
        take_or_default("white", name).map(|name: String| self.0.set_player(Colour::White, &name))
    }

    #[wasm_bindgen(getter)]
    pub fn event(&self) -> JsValue {
        give(self.0.event())
    }

    #[wasm_bindgen(getter)]
    pub fn date(&self) -> JsValue {
        give(self.0.date())
    }

    #[wasm_bindgen(getter)]
    pub fn result(&self) -> JsValue {
        give(self.0.result())
    }

    #[wasm_bindgen(getter)]
    pub fn comments(&self) -> JsValue {
        give(self.0.comments().collect::<Vec<_>>())
    }
}

fn with_warnings(
    name: &str,
    value: &JsValue,
    warnings: &[String],
) -> std::result::Result<Object, JsValue> {
    let warnings = Array::of2(&"warnings".into(), &give(warnings));
    Object::from_entries(&Array::of2(&Array::of2(&name.into(), value), &warnings))
}

#[wasm_bindgen(js_name = readRecords)]
pub fn read_records(file: &JsValue, options: &JsValue) -> std::result::Result<Object, JsValue> {
    let Hints { size, encoding } = take_or_default("options", options)?;
    let encoding = if file.is_string() { Some("utf-8") } else { encoding.as_deref() };
    let found = Record::read(&bytes("file", file)?, size.map(Sides::size).transpose()?, encoding)
        .map_err(JsError::from)?;
    let records: Array =
        found.records.into_iter().map(|it| JsValue::from(GameRecord(it))).collect();
    with_warnings("records", &records, &found.warnings)
}

/// The records of a file that is to be written. An array of them would be consumed by the call.
#[wasm_bindgen]
#[derive(Default)]
pub struct Draft(Vec<Record>);

#[wasm_bindgen]
impl Draft {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, record: &GameRecord) {
        self.0.push(record.0.clone());
    }

    pub fn write(self, format: &JsValue) -> std::result::Result<Object, JsValue> {
        let written = Record::write(&self.0, parse("format", format)?).map_err(JsError::from)?;
        with_warnings("bytes", &Uint8Array::from(&*written.bytes), &written.warnings)
    }
}
