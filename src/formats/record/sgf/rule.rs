//! The property `RU`.

use crate::position::rules::Rule;

/// Opening rules that only renju has, by how their names begin.
const RENJU: [&str; 7] = ["renju", "rif", "yamaguchi", "soos", "taraguchi", "tarannikov", "sakata"];

/// The rule that `text` names or implies.
pub fn read(text: &str) -> Option<Rule> {
    let lower = text.trim().to_lowercase();
    exactly(text).or(RENJU.iter().any(|name| lower.starts_with(name)).then_some(Rule::Renju))
}

/// The rule of which `text` is the name or the protocol's number, and so says nothing more.
pub fn exactly(text: &str) -> Option<Rule> {
    let text = text.trim().to_lowercase();
    text.parse().ok().and_then(Rule::from_code).or(text.parse().ok())
}

/// The properties for `rule`, or else for the rule that was `stated`. Other programs want `Renju`,
/// `Standard` or `Freestyle`, so any other text that was stated moves to our own `KU`.
pub fn properties(rule: Option<Rule>, stated: Option<&str>) -> Vec<(&'static str, String)> {
    let Some(rule) = rule.or(stated.and_then(read)) else {
        return stated.map(|text| ("RU", text.to_owned())).into_iter().collect();
    };
    let mut name = rule.to_string();
    name[..1].make_ascii_uppercase();
    let more = stated.filter(|text| exactly(text).is_none() && !text.trim().is_empty());
    [("RU", name)].into_iter().chain(more.map(|text| ("KU", text.to_owned()))).collect()
}
