//! The built-in task worlds, against independent answers.

mod conformance;
mod forecast;
mod inspection;
mod lake;
mod navigate;
mod retries;
mod sugarscape;
mod tileworld;
mod torus;
mod wumpus;

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use percepta::backend::Device;
use percepta::scenario::{self, Map, Scenario};
use percepta::sim::{Position, Tally};
use percepta::study::{self, Moments, Observer};
use serde_json::Value;

use crate::common::workshop::overrides;

/// How many standard errors a mean may stray. Seeds are fixed, so this is about changes to the draws.
const SIGMAS: f64 = 4.0;

/// What the only population achieved in each replica.
struct Results {
    names: Vec<String>,
    metrics: Vec<Vec<f64>>,
    scores: Vec<f64>,
}

impl Observer for Results {
    fn batch(&mut self, replicas: Range<u32>, tally: &Tally) {
        assert_eq!(tally.scores.len(), replicas.len());
        self.metrics.extend((0..replicas.len()).map(|row| tally.metrics(row).to_vec()));
        self.scores.extend(&tally.scores);
    }
}

impl Results {
    fn of(scenario: &Scenario, device: &Device) -> Self {
        let names = scenario.world.manifest.metrics.iter().map(|metric| metric.name.clone()).collect();
        let mut results = Self { names, metrics: Vec::new(), scores: Vec::new() };
        study::run(scenario, device, &mut results).unwrap();
        results
    }

    fn metric(&self, name: &str) -> Vec<f64> {
        let index = self.names.iter().position(|own| own == name).unwrap();
        self.metrics.iter().map(|metrics| metrics[index]).collect()
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn margin(values: &[f64]) -> f64 {
    SIGMAS * values.iter().copied().collect::<Moments>().standard_error() + 1e-9
}

#[track_caller]
fn assert_mean(values: &[f64], expected: f64, what: &str) {
    let (mean, margin) = (mean(values), margin(values));
    println!("{what}: {mean:.5} against {expected:.5}");
    assert!((mean - expected).abs() <= margin, "{what}: {mean} is not within {margin} of {expected}");
}

fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// A built-in scenario with one more option, whose value is a path and so may hold spaces.
pub fn with_file(name: &str, option: &str, file: &Path, options: &str) -> percepta::Result<Scenario> {
    let options = [option, file.to_str().unwrap()].into_iter().chain(options.split_whitespace());
    scenario::load(name, &overrides(options))
}

/// The scenario with a passage of its world's WGSL replaced.
fn rewritten(mut scenario: Scenario, old: &str, new: &str) -> Scenario {
    let world = Arc::make_mut(&mut scenario.world);
    assert_eq!(world.rules.text.matches(old).count() + world.model.text.matches(old).count(), 1, "{old}");
    for source in [&mut world.rules, &mut world.model] {
        source.text = source.text.replace(old, new);
    }
    scenario
}

/// The scenario with this program for its first population.
fn played_by(mut scenario: Scenario, program: &str) -> Scenario {
    scenario.populations[0].program = scenario::Source { path: "script.wgsl".into(), text: program.into() };
    scenario
}

/// Row by row.
fn cells(map: &Map) -> impl Iterator<Item = Position> + use<> {
    let width = map.width;
    (0..map.height).flat_map(move |y| (0..width).map(move |x| Position { x, y }))
}

/// North, east, south and west.
const COMPASS: [[i32; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/// The fewest steps to each cell that can be reached, where `step` gives the cell that a step leads to.
fn distances(start: [i32; 2], step: impl Fn([i32; 2]) -> Option<[i32; 2]>) -> HashMap<[i32; 2], u32> {
    let mut found = HashMap::from([(start, 0)]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some(([x, y], steps)) = queue.pop_front() {
        for next in COMPASS.into_iter().filter_map(|[dx, dy]| step([x + dx, y + dy])) {
            found.entry(next).or_insert_with(|| {
                queue.push_back((next, steps + 1));
                steps + 1
            });
        }
    }
    found
}
