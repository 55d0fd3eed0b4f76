//! In JSON, points, sizes, rules and the like are the text that the command line takes for them.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::engine::level::Level;
use crate::games::any_game::AnyRule;
use crate::games::procedure::{Action, Procedure};
use crate::position::board::{Colour, Point, Size};
use crate::position::rules::Rule;

macro_rules! as_text {
    ($($type:ty),+) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.to_string().to_lowercase())
            }
        }

        impl<'a> Deserialize<'a> for $type {
            fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )+};
}

as_text!(Point, Size, Rule, Colour, Procedure, Action, AnyRule, Level);
