//! Splitting numbered work among machines.

use std::str::FromStr;

/// Part `I` of `N`, written `I/N` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl Shard {
    pub fn is_whole(self) -> bool {
        self.count == 1
    }

    pub fn owns(self, item: u32) -> bool {
        item % self.count == self.index - 1
    }
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a shard is I/N, with I from 1 to N")]
pub struct ShardError;

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let (index, count) = text.split_once('/').ok_or(ShardError)?;
        match (index.parse(), count.parse()) {
            (Ok(index), Ok(count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            _ => Err(ShardError),
        }
    }
}
