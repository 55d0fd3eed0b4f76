//! All that the trainer in gpu/ knows of the rules, the network's inputs and the search's numbers.
//!
//! Only gpu/tables.py of the same revision reads this, so it is no stored format.

use serde_json::{Map, Value, json};

use crate::eval::network::features::{FIRST_INDIVIDUAL, Features};
use crate::eval::network::layout::Role;
use crate::position::board::{Cell, Colour};
use crate::position::rules::Rule;
use crate::position::threats::{Code, Half, Shapes, Tables};
use crate::search::Parameters;

pub fn to_json() -> Value {
    let parameters: Map<_, _> = (Parameters::default().entries().into_iter())
        .map(|(name, value, _)| (name.to_owned(), (*value).into()))
        .collect();
    json!({
        "halves": Half::tables(),
        "first_individual": FIRST_INDIVIDUAL,
        "parameters": parameters,
        "rules": Rule::ALL.map(tables_of),
    })
}

fn by_code<T>(entry: impl Fn(Code) -> T) -> Vec<T> {
    Code::all().map(entry).collect()
}

fn tables_of(rule: Rule) -> Value {
    let (tables, features) = (Tables::of(rule), Features::of(rule));
    let threats = |colour| -> Vec<u8> {
        let threat = |bits| tables.threat(Shapes(bits), rule.has_fouls(colour));
        (0..=u16::MAX).map(|bits| threat(bits) as u8).collect()
    };
    let factors = |row| Colour::BOTH.map(|viewer| features.factors(row, viewer));
    json!({
        "has_fouls": rule.has_fouls(Colour::Black),
        "ends_block": rule.ends_block(),
        "shapes": Colour::BOTH.map(|colour| by_code(|code| tables.shape(code, colour) as u8)),
        "gains": Colour::BOTH.map(|colour| by_code(|code| tables.gains(code, colour).0)),
        "spoilers": Colour::BOTH.map(|colour| by_code(|code| tables.spoilers(code, colour).0)),
        "threats": Colour::BOTH.map(threats),
        "lines": Cell::ALL.map(|centre| by_code(|code| features.line(centre, code))),
        "factors": features.rows().map(factors).collect::<Vec<_>>(),
        "is_blank": features.rows().map(|row| features.is_blank(row)).collect::<Vec<_>>(),
        "roles": Colour::BOTH.map(|side| Role::of(rule, side) as u8),
    })
}
