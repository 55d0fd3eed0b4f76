//! The study board's two halves, for the workers of the static site. The package does not promise them.

use std::io;

use js_sys::Function;
use kagetsu::Options;
use kagetsu::study::board::{Output, Session, Store, Thinker};
use wasm_bindgen::prelude::*;

use crate::values::{Result, listen, tell};

const HASH_BYTES: usize = 64 << 20;

#[wasm_bindgen]
extern "C" {
    /// site/store.js has it.
    #[wasm_bindgen(typescript_type = "object")]
    pub type BrowserStore;
    #[wasm_bindgen(method, js_name = names)]
    fn list(this: &BrowserStore) -> Vec<String>;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn get(this: &BrowserStore, name: &str) -> std::result::Result<Option<Vec<u8>>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = write)]
    fn set(
        this: &BrowserStore,
        name: &str,
        bytes: Option<Vec<u8>>,
    ) -> std::result::Result<(), JsValue>;
}

fn failure(error: JsValue) -> io::Error {
    io::Error::other(String::from(js_sys::Error::from(error).message()))
}

impl Store for BrowserStore {
    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.list())
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.get(name).map_err(failure)
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.set(name, Some(bytes.to_vec())).map_err(failure)
    }

    fn remove(&mut self, name: &str) -> io::Result<()> {
        self.set(name, None).map_err(failure)
    }
}

#[wasm_bindgen]
pub struct BoardSession {
    session: Session,
    /// Get the JSON for the page, and that for the thinker.
    say: Function,
    order: Function,
}

#[wasm_bindgen]
impl BoardSession {
    #[wasm_bindgen(constructor)]
    pub fn new(store: BrowserStore, say: Function, order: Function) -> Self {
        let mut session = Session::new(Box::new(store), None);
        session.resume();
        Self { session, say, order }
    }

    pub fn receive(&mut self, message: &[u8]) -> Result<()> {
        let outputs = self.session.receive(message);
        self.deliver(outputs)
    }

    pub fn hear(&mut self, report: &str) -> Result<()> {
        let outputs = self.session.hear(serde_json::from_str(report)?);
        self.deliver(outputs)
    }

    /// What the page has shown is on its way to the store, so a reload cannot lose it.
    fn deliver(&mut self, outputs: Vec<Output>) -> Result<()> {
        for output in outputs.into_iter().chain(self.session.save()) {
            let (function, text) = match output {
                Output::Message(text) => (&self.say, text),
                Output::Order(order) => (&self.order, serde_json::to_string(&order)?),
            };
            function.call1(&JsValue::NULL, &text.into()).map_err(failure)?;
        }
        Ok(())
    }
}

#[wasm_bindgen]
pub struct BoardThinker(Thinker);

#[wasm_bindgen]
impl BoardThinker {
    pub fn start() -> Self {
        let mut options = Options::default();
        options.hash_bytes = HASH_BYTES;
        Self(Thinker::new(options, None, fastrand::u64(..)))
    }

    pub fn obey(&mut self, order: &str, is_stopped: Function, report: Function) -> Result<()> {
        let tell = |report| tell(&serde_json::to_string(&report).expect("it is plain data").into());
        self.0.obey(serde_json::from_str(order)?, &listen(is_stopped, report), &tell);
        Ok(())
    }
}
