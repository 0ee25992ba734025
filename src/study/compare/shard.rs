//! One job's share of a study.

use std::str::FromStr;

/// Every `count`-th environment, starting with the `number`-th.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// Its indices among this many environments.
    pub fn of(self, environments: u64) -> impl Iterator<Item = u64> {
        (u64::from(self.number) - 1..environments).step_by(self.count as usize)
    }

    pub fn size(self, environments: u64) -> u64 {
        (environments + u64::from(self.count - self.number)) / u64::from(self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(i, n): (&str, &str)| Some(Self { number: i.parse().ok()?, count: n.parse().ok()? });
        let shard = text.split_once('/').and_then(parse);
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.number))
            .ok_or("write I/N with I from 1 to N, as in 2/8")
    }
}
