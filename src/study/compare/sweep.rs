//! `--vary`: every combination of some values, numbered so that none need be listed.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::scenario::names;
use crate::{Error, Result};

const MOST_POINTS: u64 = 1_000_000_000;
/// So that a long list starts at once, only this many values at either end are checked in advance.
const CHECKED_VALUES: usize = 8;

/// A value for each varied key.
pub type Point = IndexMap<String, String>;

#[derive(Debug, Clone)]
pub struct Sweep {
    keys: Vec<(String, Vec<String>)>,
    pub points: u64,
}

impl Sweep {
    pub fn parse(options: &[String]) -> Result<Self> {
        let mut sweep = Self { keys: Vec::new(), points: 1 };
        for option in options {
            let refuse = |why: &str| Err(Error::input(format!("--vary {}", names::excerpt(option)), why));
            let (key, list) = option.split_once('=').unwrap_or_default();
            let values = split(list);
            if key.trim().is_empty() || values.iter().any(String::is_empty) {
                return refuse("write KEY=A,B,C with no empty value, as in environment.sensor_range=1,2,4");
            }
            if values.iter().collect::<HashSet<_>>().len() < values.len() {
                return refuse("a value is given twice; remove one");
            }
            if sweep.keys.iter().any(|(other, _)| names::same(key, other)) {
                return refuse("this key is varied twice; put its values in one list");
            }
            sweep.points = sweep.points.saturating_mul(values.len() as u64);
            if sweep.points > MOST_POINTS {
                return refuse(&format!("a sweep has at most {MOST_POINTS} combinations; use fewer values"));
            }
            sweep.keys.push((key.trim().to_owned(), values));
        }
        Ok(sweep)
    }

    /// The last key changes fastest.
    pub fn point(&self, index: u64) -> Point {
        let mut stride = self.points;
        let value = |(key, values): &(String, Vec<String>)| {
            stride /= values.len() as u64;
            (key.clone(), values[(index / stride % values.len() as u64) as usize].clone())
        };
        self.keys.iter().map(value).collect()
    }

    /// Points that differ from the first in one value, for finding mistakes before anything runs.
    pub fn probes(&self) -> impl Iterator<Item = Point> {
        self.keys.iter().flat_map(move |(key, values)| {
            let at_ends = (1..values.len()).filter(|&at| at.min(values.len() - at) <= CHECKED_VALUES);
            at_ends.map(move |at| {
                let mut point = self.point(0);
                point[key] = values[at].clone();
                point
            })
        })
    }
}

/// Splits at the commas outside brackets, so that a value may be a TOML list or table.
fn split(list: &str) -> Vec<String> {
    let mut depth = 0i64;
    let is_separator = |c: char| {
        depth += i64::from("[{".contains(c)) - i64::from("]}".contains(c));
        c == ',' && depth == 0
    };
    list.split(is_separator).map(|value| value.trim().to_owned()).collect()
}
