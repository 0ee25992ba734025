//! TOML and maps in, a validated [`Scenario`] out.

pub mod builtin;
mod class;
mod document;
mod environment;
pub mod limits;
mod manifest;
mod map;
pub(crate) mod names;
mod overrides;
mod population;
mod problems;
mod record;
mod resolve;
mod settings;
mod source;
mod world;

use std::path::Path;
use std::sync::Arc;

pub use class::Class;
pub use manifest::{Action, Cue, Fact, Manifest, Metric, MetricKind, Switch, Symbol};
pub use map::{Layout, Map};
pub use overrides::Overrides;
pub use population::Population;
pub use problems::Problem;
pub use settings::{Declaration, Setting, SettingKind, Settings};
pub use source::Source;
pub use world::World;

use crate::Result;
use source::Location;

/// Everything that a run needs, checked and with defaults filled in.
#[derive(Debug, Clone)]
pub struct Scenario {
    /// The built-in name, or the file's stem.
    pub name: String,
    pub about: String,
    pub world: Arc<World>,
    pub seed: u64,
    pub ticks: u32,
    pub replicas: u32,
    /// Replica k gets the k-th starting state, instead of a random one.
    pub enumerate_starts: bool,
    pub map: Arc<Map>,
    /// Replica k's start and goal, from a Moving AI `.scen` file; otherwise empty.
    pub problems: Vec<Problem>,
    pub class: Class,
    /// Whether a cell holds one agent at most.
    pub exclusive: bool,
    /// The engine's settings and the world's.
    pub settings: Settings,
    pub populations: Vec<Population>,
    /// The measure: a weight for each of the world's metrics, in the manifest's order.
    pub weights: Vec<f64>,
    pub places: Places,
    /// The scenario file, before any overrides.
    pub source: Source,
}

/// Where the values that size a run were given, for the errors of later stages: `FILE:LINE`, an
/// option, or the scenario file alone when the value is a default.
#[derive(Debug, Clone, Default)]
pub struct Places {
    /// The count of the largest population.
    pub agents: String,
    pub replicas: String,
    pub ticks: String,
    pub map: String,
    pub starts: String,
}

impl Scenario {
    /// The agents of all populations in one replica.
    pub fn agents(&self) -> u32 {
        self.populations.iter().map(|population| population.count).sum()
    }

    /// The same scenario with only this one of its populations.
    pub fn alone(&self, population: usize) -> Self {
        Self { populations: vec![self.populations[population].clone()], ..self.clone() }
    }
}

/// Loads a built-in scenario by name, or a scenario file.
pub fn load(name_or_path: &str, overrides: &Overrides) -> Result<Scenario> {
    let path = Path::new(name_or_path);
    let location = match builtin::SCENARIOS.find(name_or_path) {
        Ok(location) => location,
        Err(_) if path.exists() || source::looks_like_path(name_or_path) => Location::on_disk(path),
        Err(unknown) => return Err(crate::Error::input(name_or_path, unknown)),
    };
    resolve::scenario(&location.source(&location)?, &location, overrides)
}

/// The text of a file on disk, within the limit for a scenario.
pub fn read_source(path: &Path) -> Result<Source> {
    Location::on_disk(path).source(path.display())
}

/// Reads a scenario held in memory. Files that it names are looked for beside `source.path`.
pub fn parse(source: &Source, overrides: &Overrides) -> Result<Scenario> {
    resolve::scenario(source, &Location::on_disk(&source.path), overrides)
}
