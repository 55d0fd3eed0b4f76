//! One game of a list, with what PlayOK adds: tags, and the choice of colours.
//!
//! PlayOK's tags and result name the first and the second seat. Every word of the game alternates
//! between the seats, be it a stone, a colour or `--`, while the stones alternate black and white.

use super::words::Word;
use crate::formats::record::builder::Builder;
use crate::formats::record::findings::{Place, Reading};
use crate::formats::record::swaps::{self, SwapsAndOffers};
use crate::games::notation::excerpt;
use crate::games::procedure::{Action, Procedure};
use crate::position::board::{Colour, Point};
use crate::position::rules::Rule;

/// The first number of `GameType` for a game under Swap2.
const SWAP2: &str = "61";

/// The name and value of a tag such as `[Black "Ann"]`, and the rest of its line.
pub fn split_tag(line: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = line.trim_start().strip_prefix('[')?.split_once(' ')?;
    let (value, rest) = match rest.trim_start().strip_prefix('"') {
        Some(quoted) => quoted.split_once("\"]")?,
        None => rest.split_once(']')?,
    };
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphabetic()) && name != "pass";
    (is_name && !name.is_empty()).then_some((name, value.trim(), rest))
}

/// What has been read of a game.
#[derive(Default)]
pub struct Transcript<'a> {
    pub likely_rule: Rule,
    pub tags: Vec<(&'a str, &'a str)>,
    pub caption: &'a str,
    /// Each with the index of its line.
    pub words: Vec<(usize, Word<'a>)>,
    pub result: Option<&'static str>,
    pub is_numbered: bool,
}

/// The choice of a colour, after so many stones.
struct ColourChoice {
    stones: usize,
    is_swap: bool,
}

impl<'a> Transcript<'a> {
    pub fn new(likely_rule: Rule) -> Self {
        Self { likely_rule, ..Self::default() }
    }

    pub fn has_begun(&self) -> bool {
        !self.words.is_empty()
    }

    fn tag(&self, name: &str) -> &'a str {
        let tag = self.tags.iter().rfind(|tag| tag.0.eq_ignore_ascii_case(name));
        tag.map(|tag| tag.1).filter(|value| !["?", "-"].contains(value)).unwrap_or_default()
    }

    pub fn finish(mut self, reading: &mut Reading) {
        let (kind, side) = self.tag("GameType").split_once(',').unwrap_or_default();
        let mut builder = Builder::new(side.parse().unwrap_or(reading.size()));
        builder.record.likely_rule =
            if kind.is_empty() { self.likely_rule } else { Rule::Standard };
        let offers = self.take_offers();
        let choice = self.take_choice();
        self.play(&mut builder, reading);
        match (&choice, offers) {
            (Some(choice), Some(rejected)) => {
                builder.record.likely_rule = Rule::Renju;
                let marks =
                    SwapsAndOffers { swaps: vec![choice.is_swap], rejected: Some(rejected) };
                let rif = "rif".parse().expect("it is a procedure");
                swaps::tell_marks(&mut builder, Some(rif), &marks);
            }
            (Some(choice), None) => {
                let stones = swaps::first_stones(&builder, choice.stones).into_iter();
                let last = if choice.is_swap { Action::Swap } else { Action::Stay };
                let is_whole = stones.len() == choice.stones;
                let actions: Vec<Action> = stones.map(Action::Place).chain([last]).collect();
                let is_swap2 = kind.is_empty() || kind == SWAP2 || choice.stones != 3;
                let procedure = if is_swap2 { Procedure::SWAP2 } else { Procedure::SWAP };
                swaps::tell(&mut builder, procedure, &actions, is_whole);
            }
            (None, _) if kind == SWAP2 => swaps::tell(&mut builder, Procedure::SWAP2, &[], false),
            (None, _) => {}
        }
        self.describe(&mut builder, choice.is_some_and(|choice| choice.is_swap));
        reading.records.push(builder.finish());
    }

    /// PlayOK once had renju under the RIF opening, written `h8 -- h9 -- h6 white -- i8 j7 -- i7 i7
    /// -- j7`: a seat waits while the other places two stones, or offers two fifth moves. This takes
    /// out the offers and the waits, but for those that tell who has Black, and gives the rejected.
    fn take_offers(&mut self) -> Option<Vec<Point>> {
        let word = |at: usize| self.words.get(at).map(|word| word.1);
        let waits = word(1)? == Word::Dashes && word(3)? == Word::Dashes;
        matches!(word(5)?, Word::Colour(_)).then_some(()).filter(|()| waits)?;
        let fourth = if word(6) == Some(Word::Dashes) { 7 } else { 6 };
        let point = |at| word(fourth + at).and_then(Word::point);
        let mut rejected = Vec::new();
        if let (Some(first), Some(second), Some(kept)) = (point(1), point(3), point(4)) {
            rejected.extend([first, second].into_iter().filter(|&offer| offer != kept));
            if word(fourth + 5) == Some(Word::Dashes) {
                self.words.remove(fourth + 5);
            }
            self.words.drain(fourth + 1..fourth + 4);
        }
        self.words.remove(3);
        self.words.remove(1);
        Some(rejected)
    }

    /// Takes out the choice, and the turn that the other seat then waited. In a list that is not
    /// PlayOK's, colours only say whose move comes next.
    fn take_choice(&mut self) -> Option<ColourChoice> {
        let mut colours = self.words.iter().enumerate().filter_map(|(at, word)| match word.1 {
            Word::Colour(colour) => Some((at, colour)),
            _ => None,
        });
        let (at, colour) = colours.next().filter(|&(at, _)| at > 0 && colours.next().is_none())?;
        let next = self.words.get(at + 1).map(|word| word.1);
        let waits = next == Some(Word::Dashes);
        let is_playok = waits || self.is_numbered || !self.tags.is_empty();
        if !is_playok || next.is_none() && ![3, 5].contains(&at) {
            return None;
        }
        self.words.drain(at..=at + usize::from(waits));
        let is_swap = if next.is_some() { !waits } else { colour == Colour::Black };
        Some(ColourChoice { stones: at, is_swap })
    }

    fn play(&self, builder: &mut Builder, reading: &mut Reading) {
        let size = builder.record.size;
        for &(index, word) in &self.words {
            let point = match word {
                Word::Move(Some(point)) if !size.contains(point) => {
                    Err(format!("{point} is off the {size} board (--size gives another)"))
                }
                Word::Move(_) | Word::Dashes => Ok(word.point()),
                Word::Text(text) => Err(format!("{:?} is not a move", excerpt(text))),
                Word::Swap => {
                    builder.say_swap();
                    continue;
                }
                Word::Number(_) | Word::Colour(_) | Word::Result(_) => continue,
            };
            reading.play(builder, Place::Line(index), point);
        }
    }

    fn describe(&self, builder: &mut Builder, is_swapped: bool) {
        let [black, white] = if is_swapped { ["White", "Black"] } else { ["Black", "White"] };
        let rating = |seat| self.tag(&format!("{seat}Elo"));
        let tagged = match self.tag("Result") {
            "1-0" => "B+",
            "0-1" => "W+",
            "1/2-1/2" => "0",
            _ => "",
        };
        let result = match self.result.filter(|result| !result.is_empty()).unwrap_or(tagged) {
            "B+" if is_swapped => "W+",
            "W+" if is_swapped => "B+",
            result => result,
        };
        for (property, value) in [
            ("GN", self.caption),
            ("EV", self.tag("Event")),
            ("PC", self.tag("Site")),
            ("DT", &self.tag("Date").replace('.', "-")),
            ("RO", self.tag("Round")),
            ("PB", self.tag(black)),
            ("PW", self.tag(white)),
            ("BR", rating(black)),
            ("WR", rating(white)),
            ("RE", result),
        ] {
            builder.info().set(property, value);
        }
    }
}
