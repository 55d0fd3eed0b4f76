//! The session with a store in memory. tests/browser has the page's side.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use fastrand::Rng;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::job::Event;
use super::*;
use crate::book::Book;
use crate::engine::Options;
use crate::position::board::testing::for_seeds;
use crate::support::stop::Stop;

/// Clones share their files.
#[derive(Clone, Default)]
struct Memory {
    files: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    is_full: Rc<Cell<bool>>,
}

impl Store for Memory {
    fn names(&self) -> io::Result<Vec<String>> {
        Ok(self.files.borrow().keys().cloned().collect())
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.files.borrow().get(name).cloned())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if self.is_full.get() {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.files.borrow_mut().insert(name.to_owned(), bytes.to_vec());
        Ok(())
    }

    fn remove(&mut self, name: &str) -> io::Result<()> {
        self.files.borrow_mut().remove(name);
        Ok(())
    }
}

struct Page {
    session: Session,
    /// The latest of each type.
    messages: BTreeMap<String, Value>,
}

impl Page {
    fn open(store: &Memory) -> Self {
        let mut session = Session::new(Box::new(store.clone()), None);
        session.resume();
        let mut page = Self { session, messages: BTreeMap::new() };
        page.send(&json!({ "type": "attend", "analyses": false }));
        page
    }

    fn send_with(&mut self, request: &Value, file: &str) {
        let outputs = self.session.receive(format!("{request}\n{file}").as_bytes());
        self.read(outputs);
    }

    fn read(&mut self, outputs: Vec<Output>) {
        for output in outputs.into_iter().chain(self.session.save()) {
            let Output::Message(text) = output else { continue };
            let message: Value = text.parse().unwrap();
            self.messages.insert(message["type"].as_str().unwrap().to_owned(), message);
        }
    }

    fn send(&mut self, request: &Value) {
        self.send_with(request, "");
    }

    fn play(&mut self, points: &str) {
        points.split(' ').for_each(|point| self.send(&json!({ "type": "point", "point": point })));
    }

    fn ask(&mut self, request: &Value, answer: &str) -> Value {
        self.send(request);
        self.messages.remove(answer).unwrap_or_else(|| panic!("{:?}", self.messages.get("error")))
    }

    /// What the user would miss if it were lost.
    fn work(&mut self) -> [Value; 4] {
        let file = self.ask(&json!({ "type": "export", "format": "all-sgf" }), "file");
        let view = &self.messages["view"];
        [&file["base64"], &view["position"], &view["study"]["line"], &view["rule"]]
            .map(Value::clone)
    }

    fn works(&mut self) -> Vec<Value> {
        self.ask(&json!({ "type": "recent" }), "recent")["works"].as_array().unwrap().clone()
    }
}

const FILE: &str = "(;SZ[7]PB[A];B[dd]LB[cc:a](;W[de]C[one];B[ee])(;W[ee]))(;SZ[6]AB[aa];W[bb])";

/// Its numbers and points are often out of range.
fn random_request(random: &mut Rng) -> Value {
    let point = format!("{}{}", random.char('a'..='h'), random.u8(1..9));
    let (number, by) =
        (random.choice([0, 1, 1, 2, 3, usize::MAX]), random.choice([-1, 1, i32::MIN]));
    let kind = random.choice([
        "point", "point", "point", "point", "point", "point", "step", "go", "branch", "sibling",
        "line", "promote", "delete", "undo", "comment", "label", "rule", "turn", "exclude",
        "choose", "retry", "reviewed", "games", "solve", "review", "cancel", "side", "set-up",
    ]);
    json!({
        "type": kind, "point": point, "moves": [point, "a1"], "by": by, "ply": number, "rank": number,
        "number": number, "first": number, "text": random.choice(["", "好]\\"]), "colour": "white",
        "rule": random.choice(["renju", "caro"]), "turning": random.choice(["rotate", "mirror"]),
        "player": "a", "opening": "", "byPosition": random.bool(),
    })
}

#[test]
fn a_refusal_changes_nothing_and_a_restart_loses_nothing() {
    for_seeds(30, |random| {
        let store = Memory::default();
        let mut page = Page::open(&store);
        page.send_with(&json!({ "type": "open", "name": "mine.sgf" }), FILE);
        page.send(&json!({ "type": "accept" }));
        for _ in 0..80 {
            let (before, request) = (page.work(), random_request(random));
            page.send(&request);
            if let Some(error) = page.messages.remove("error") {
                assert!(error["code"] != "request" && page.work() == before, "{request}: {error}");
            }
            let copy = Memory { files: Rc::new((*store.files).clone()), ..Memory::default() };
            assert_eq!(Page::open(&copy).work(), page.work(), "{request}");
        }
    });
}

#[test]
fn works_keep_their_order_when_the_clock_is_set_back() {
    let store = Memory::default();
    Page::open(&store).play("h8");
    for (_, bytes) in store.files.borrow_mut().iter_mut().filter(|it| it.0.ends_with(".json")) {
        let mut work: Value = serde_json::from_slice(bytes).unwrap();
        work["time"] = json!(work["time"].as_u64().unwrap() + 3_600_000);
        *bytes = work.to_string().into();
    }
    let mut page = Page::open(&store);
    for point in ["a1", "a2", "a3", "a4"] {
        page.send(&json!({ "type": "new", "rule": "renju", "size": "15" }));
        page.play(point);
    }
    let mut page = Page::open(&store);
    let works = page.works();
    let moves: Vec<_> = works.iter().map(|work| work["moves"].as_str().unwrap()).collect();
    assert_eq!(moves, ["a4", "a3", "a2", "a1", "h8"]);
}

#[test]
fn very_many_edits_are_folded_into_the_file() {
    let store = Memory::default();
    let mut page = Page::open(&store);
    page.play("h8");
    for number in 0..1100 {
        page.send(&json!({ "type": "label", "point": format!("a{}", 1 + number % 9), "text": number.to_string() }));
    }
    page.send(&json!({ "type": "undo" }));
    let mut again = Page::open(&store);
    assert_eq!(again.work(), page.work());
    assert!(again.messages["view"]["study"]["labels"].to_string().contains("1090"));
    assert_eq!(store.files.borrow().len(), 2, "{:?}", store.names());
}

#[test]
fn two_programs_on_one_work_each_keep_their_own() {
    let store = Memory::default();
    let mut first = Page::open(&store);
    first.play("h8");
    let mut second = Page::open(&store);
    second.play("a1");
    first.play("o15");
    let mut moves: Vec<_> = first.works().iter().map(|work| work["moves"].to_string()).collect();
    moves.sort();
    assert_eq!(moves, ["\"h8 a1\"", "\"h8 o15\""]);
}

#[test]
fn work_that_cannot_be_kept_stays_on_the_board() {
    let store = Memory::default();
    let mut page = Page::open(&store);
    store.is_full.set(true);
    page.play("h8");
    let (work, new) = (page.work(), json!({ "type": "new", "rule": "renju", "size": "15" }));
    assert_eq!(page.ask(&new, "error")["code"], "store");
    assert_eq!(page.work(), work);
    store.is_full.set(false);
    page.send(&new);
    assert!(page.works().iter().any(|work| work["moves"] == "h8"));
}

#[test]
fn work_of_a_later_format_is_left_alone() {
    let store = Memory::default();
    Page::open(&store).play("h8");
    for bytes in store.files.borrow_mut().values_mut() {
        *bytes = String::from_utf8_lossy(bytes).replace("\"version\":1", "\"version\":2").into();
    }
    let (files, mut page) = (store.files.borrow().clone(), Page::open(&store));
    assert!(page.messages["error"]["detail"].as_str().unwrap().contains("format 2"));
    page.play("a1");
    assert!(files.iter().all(|(name, bytes)| store.files.borrow().get(name) == Some(bytes)));
}

#[test]
fn what_a_stopped_analysis_saves_is_shown_in_the_position_that_the_page_has_gone_to() {
    let book = Some(Arc::new(Book::in_memory()));
    let mut page = Page::open(&Memory::default());
    page.session = Session::new(Box::new(Memory::default()), book.clone());
    page.play("h8 a1 i8 a15");
    let outputs = page.session.receive(br#"{"type":"attend","analyses":true}"#);
    let Some(Output::Order(order)) = outputs.into_iter().next() else { panic!("no order") };
    page.send(&json!({ "type": "step", "by": -1 }));
    let score = |page: &Page| page.messages["view"]["book"]["moves"][0]["score"].clone();
    assert_eq!(score(&page), Value::Null);

    let (stop, last) = (Stop::default(), Mutex::new(None));
    Thinker::new(Options::default(), book, 0).obey(order, &stop, &|report| {
        if matches!(&report.event, Event::Progress(it) if it["lines"][0]["score"]["plies"].is_u64())
        {
            stop.raise();
        }
        *last.lock() = Some(report);
    });
    let outputs = page.session.hear(last.into_inner().unwrap());
    page.read(outputs);
    assert_eq!(score(&page)["winRate"].as_f64().map(f64::round), Some(0.0));
}

#[test]
fn released_work_opens_whole() {
    let mut store = Memory::default();
    for file in std::fs::read_dir("tests/released/board").unwrap().map(Result::unwrap) {
        let bytes = std::fs::read(file.path()).unwrap();
        store.write(file.file_name().to_str().unwrap(), &bytes).unwrap();
    }
    let mut page = Page::open(&store);
    let view = &page.messages["view"];
    let study = &view["study"];
    assert_eq!([&view["rule"], &study["comment"]], ["renju", "花月 wins"]);
    assert_eq!(study["labels"], json!([{ "point": "g7", "text": "a" }]));
    assert_eq!(study["line"][0]["taken"]["move"], "i7");
    assert_eq!(study["line"][0]["others"][0]["move"], "h8");

    let view = page.ask(&json!({ "type": "resume", "id": "1798578396920-a5b8ea60" }), "view");
    assert_eq!(view["play"]["procedure"], "soosorv-8");
    assert_eq!(view["play"]["turns"].as_array().unwrap().len(), 4);
}
