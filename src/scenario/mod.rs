//! TOML and maps in, a validated [`Scenario`] out.

use std::sync::Arc;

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
}

/// An environment's place on the five axes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Class {
    pub accessible: bool,
    pub deterministic: bool,
    pub episodic: bool,
    pub r#static: bool,
    pub discrete: bool,
}

/// Agents that share a program and its settings.
#[derive(Debug, Clone)]
pub struct Population {
    pub label: String,
    pub program: Source,
    /// Agents in each replica.
    pub count: u32,
    /// The settings of `shaders/agents/settings.toml`.
    pub settings: Settings,
    /// The environment's settings as these agents believe them to be (`model.KEY`).
    pub assumed: Settings,
}

/// A text file, embedded or the user's, with the path that messages show.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Problem {
    pub start: [u32; 2],
    pub goal: [u32; 2],
}

/// Values for every declared setting, in the order of declaration.
#[derive(Debug, Clone, Default)]
pub struct Settings(pub Vec<Setting>);

#[derive(Debug, Clone)]
pub struct Setting {
    pub name: String,
    pub kind: SettingKind,
    /// Flags are 0 or 1, and a named value is its number.
    pub value: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SettingKind {
    Count,
    Chance,
    Fraction,
    Flag,
}

#[derive(Debug, Clone)]
pub struct World {
    pub name: String,
    pub manifest: Manifest,
    /// `world.wgsl`
    pub rules: Source,
    /// `model.wgsl`
    pub model: Source,
}

#[derive(Debug, Clone)]
pub struct Manifest {
    pub about: String,
    pub can_wait: bool,
    pub cross_sight: bool,
    pub actions: Vec<Action>,
    pub facts: Vec<Fact>,
    pub cues: Vec<Cue>,
    pub metrics: Vec<Metric>,
    /// Map marks on which agents start; empty if they start anywhere.
    pub start_marks: String,
}

#[derive(Debug, Clone)]
pub struct Action {
    pub name: String,
    pub help: String,
}

#[derive(Debug, Clone)]
pub struct Fact {
    pub name: String,
    pub help: String,
    /// The greatest value; 1 for a yes-or-no fact.
    pub max: u32,
    /// Map marks: the n-th character gives the value n, counting from 1. A fact with marks never changes.
    pub marks: String,
    /// Sensors do not show it in an inaccessible environment.
    pub hidden: bool,
    /// It holds on exactly one cell.
    pub unique: bool,
}

#[derive(Debug, Clone)]
pub struct Cue {
    pub name: String,
    pub help: String,
    /// Index into the manifest's facts.
    pub cause: usize,
    /// Felt on the cause's own cell.
    pub here: bool,
    /// Felt on the four cells beside the cause.
    pub beside: bool,
}

#[derive(Debug, Clone)]
pub struct Metric {
    pub name: String,
    pub help: String,
    pub kind: MetricKind,
    /// 0 or 1 for each agent.
    pub yes_or_no: bool,
}

/// Indices refer to the manifest's metrics.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MetricKind {
    /// Each agent's own total.
    Own,
    /// The replica's total, which every agent shares.
    Shared,
    Ratio {
        of: usize,
        to: usize,
    },
    Gini {
        of: usize,
    },
}

/// A grid of cells; (0, 0) is the upper left.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Map {
    pub width: u32,
    pub height: u32,
    /// Row by row: [`Map::WALL`], [`Map::FLOOR`], or one of the world's own marks, which are passable.
    pub cells: Vec<u8>,
}

impl Map {
    pub const WALL: u8 = b'#';
    pub const FLOOR: u8 = b'.';

    pub fn passable(&self) -> usize {
        self.cells.iter().filter(|&&cell| cell != Self::WALL).count()
    }
}
