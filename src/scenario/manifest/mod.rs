//! A world's manifest: its switches, settings, actions, facts, cues and metrics.

mod metrics;
mod read;
mod vocabulary;

use super::document::Node;
use super::map::Legend;
use super::settings::Declaration;

/// What a world declares in its `world.toml`.
#[derive(Debug, Clone)]
pub struct Manifest {
    pub about: String,
    pub can_wait: bool,
    pub cross_sight: bool,
    pub actions: Vec<Action>,
    pub facts: Vec<Fact>,
    pub cues: Vec<Cue>,
    pub metrics: Vec<Metric>,
    /// What the percept's signals tell, in words.
    pub signals: String,
    /// The model's rules, each with its name, and its goals in their order, in words.
    pub rules: Vec<(String, String)>,
    pub goals: Vec<String>,
    /// Map marks on which agents start; empty if they start anywhere.
    pub start_marks: String,
    /// The length of a run, unless the scenario says otherwise.
    pub ticks: u32,
    /// Whether `--scen` may give each replica a start and a goal.
    pub takes_problems: bool,
    /// Whether an agent's first two own words are a cell, to be drawn as its goal.
    pub draws_goal: bool,
    /// In the order of [`Class::AXES`](super::Class::AXES).
    pub switches: Vec<Switch>,
    /// The engine's settings, then the world's.
    pub settings: Vec<Declaration>,
    pub population_settings: Vec<Declaration>,
    pub(super) exclusive: Exclusive,
    pub(super) legend: Legend,
    pub(super) default_map: Option<Node>,
}

/// What a world offers on one axis.
#[derive(Debug, Clone)]
pub struct Switch {
    pub default: bool,
    /// Why the other value is refused, if it is.
    pub fixed: Option<String>,
}

/// Whether a cell holds one agent at most.
#[derive(Debug, Clone)]
pub(super) enum Exclusive {
    Always(bool),
    /// As the flag setting of this name says.
    Setting(String),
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
    /// Red, green and blue.
    pub colour: Option<[u8; 3]>,
    pub symbol: Symbol,
}

/// How a fact is drawn on its cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Tile,
    Disc,
    Blot,
    Star,
    Burst,
    Hexagon,
}

impl Symbol {
    const NAMES: [&str; 6] = ["tile", "disc", "blot", "star", "burst", "hexagon"];
    const ALL: [Self; 6] = [Self::Tile, Self::Disc, Self::Blot, Self::Star, Self::Burst, Self::Hexagon];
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
    /// Its weight in the measure of a scenario that has no `[measure]`.
    pub weight: f64,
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
