//! The greatest sizes that the input may ask for.

pub const REPLICAS: u32 = 100_000_000;
pub const TICKS: u32 = 10_000_000;
pub const POPULATIONS: usize = 16;
/// Agents of all populations in one replica.
pub const AGENTS: u32 = 1 << 28;
/// Cells along either side of a map.
pub const MAP_SIDE: u32 = 16_384;

pub const ACTIONS: usize = 31;
pub const FACTS: usize = 8;
pub const CUES: usize = 8;
pub const METRICS: usize = 16;
/// A world's own settings.
pub const SETTINGS: usize = 256;

/// A scenario, manifest, shader, ROS description or `.scen` file.
pub const SOURCE_BYTES: u64 = 16 << 20;
/// A map or its image.
pub const MAP_BYTES: u64 = 1 << 30;
/// Dotted parts in the key of an option.
pub const KEY_DEPTH: usize = 8;
/// The size of a weight in a measure. Scores and their squares then stay finite.
pub const WEIGHT: f64 = 1e12;
