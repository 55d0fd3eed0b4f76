//! Between JavaScript's values and Kagetsu's. Arguments come untyped, and are checked here.

use std::cell::RefCell;
use std::fmt::Display;
use std::str::FromStr;

use js_sys::{Function, JSON, Uint8Array};
use kagetsu::{Size, Stop};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

pub type Result<T> = std::result::Result<T, JsError>;

/// `name` is what an error calls the value.
pub fn take<T: DeserializeOwned>(name: &str, value: &JsValue) -> Result<T> {
    // JSON would make these null, which reads as no value at all.
    let spell_out = &mut |_, value: JsValue| {
        Ok(Some(
            value.as_f64().filter(|it| !it.is_finite()).map_or(value, |it| it.to_string().into()),
        ))
    };
    let text = JSON::stringify_with_replacer_func(value, spell_out, None);
    let text =
        text.map_err(|_| JsError::new(&format!("{name}: it is not plain data")))?.as_string();
    let json: serde_json::Value = serde_json::from_str(text.as_deref().unwrap_or("null"))?;
    serde_path_to_error::deserialize(json)
        .map_err(|error| JsError::new(&format!("{name}: {error}")))
}

/// For options, which may be left out.
pub fn take_or_default<T: DeserializeOwned + Default>(name: &str, value: &JsValue) -> Result<T> {
    take::<Option<T>>(name, value).map(Option::unwrap_or_default)
}

pub fn parse<T: FromStr<Err: Display>>(name: &str, value: &JsValue) -> Result<T> {
    take::<String>(name, value)?.parse().map_err(|error| JsError::new(&format!("{name}: {error}")))
}

pub fn bytes(name: &str, value: &JsValue) -> Result<Vec<u8>> {
    let bytes =
        value.dyn_ref().map(Uint8Array::to_vec).or(value.as_string().map(String::into_bytes));
    bytes.ok_or_else(|| JsError::new(&format!("{name}: it must be a Uint8Array or a string")))
}

pub fn give(value: impl Serialize) -> JsValue {
    let text = serde_json::to_string(&value).expect("the value is plain data");
    JSON::parse(&text).expect("the text is JSON")
}

/// A side, or a width and a height.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a number, or [width, height]")]
pub enum Sides {
    Square(usize),
    Both(usize, usize),
}

impl Sides {
    pub fn size(self) -> Result<Size> {
        let (Self::Square(width @ height) | Self::Both(width, height)) = self;
        Ok(Size::new(width, height)?)
    }
}

thread_local! {
    /// The worker's own functions, for its present work: whether to stop, and where progress goes.
    static LISTENERS: RefCell<[Function; 2]> = RefCell::default();
}

/// Begins a piece of work, and returns its signal.
pub fn listen(is_stopped: Function, tell: Function) -> Stop {
    LISTENERS.set([is_stopped, tell]);
    Stop::when(|| {
        LISTENERS.with_borrow(|it| it[0].call0(&JsValue::NULL).is_ok_and(|it| it.is_truthy()))
    })
}

pub fn tell(progress: &JsValue) {
    LISTENERS.with_borrow(|it| it[1].call1(&JsValue::NULL, progress).ok());
}
