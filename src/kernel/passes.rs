//! The passes of a run, as plain data that a back end executes.

use super::{Kernel, Target};
use crate::scenario::Scenario;

/// An index into [`Kernels::passes`](super::Kernels::passes).
pub type PassId = usize;

/// When a pass runs. `Think` to `Generate` make up a tick, which so ends with the next one's evolving:
/// between ticks, the state is what the agents are about to perceive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// Once for the run: fills the tables that populations share.
    Prepare,
    /// Once for each batch, before `Generate`.
    Open,
    /// Between ticks, when someone paints.
    Paint,
    /// Perceive, think and choose.
    Think,
    Claim,
    Commit,
    Measure,
    Evolve,
    /// Wipes the world and the minds between episodes.
    Clear,
    Generate,
    /// Explains the decision of the agent whose id is the `round`.
    Inspect,
}

impl Stage {
    /// Whether it has work only in a tick that ends an episode.
    pub fn is_redraw(self) -> bool {
        matches!(self, Self::Clear | Self::Generate)
    }
}

#[derive(Debug, Clone)]
pub struct Pass {
    pub stage: Stage,
    pub entry: &'static str,
    /// Whose module has the entry point; `None` for the world's.
    pub population: Option<usize>,
    /// Invocations for each replica, or in `Prepare` for each round.
    pub width: u32,
    pub rounds: u32,
}

impl Pass {
    /// An index into [`Kernels::modules`](super::Kernels::modules).
    pub fn module(&self) -> usize {
        self.population.map_or(0, |index| index + 1)
    }
}

/// `Params` of `shaders/engine/layout.wgsl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Params {
    pub first: u32,
    pub count: u32,
    pub first_slot: u32,
    pub first_replica: u32,
    pub until: u32,
    pub round: u32,
    pub seed: [u32; 2],
    pub sensor_salt: u32,
    pub transition_salt: u32,
    pub slice: u32,
    pub two: u32,
}

impl Params {
    pub fn new(seed: u64, first_replica: u32) -> Self {
        // Hashed, so that neighbouring seeds share no replica.
        let key = xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes());
        Self { seed: [key as u32, (key >> 32) as u32], first_replica, two: 2, ..Self::default() }
    }
}

pub(super) fn list(scenario: &Scenario, modules: &[Kernel], target: &Target) -> Vec<Pass> {
    let world = |stage, entry, width| Pass { stage, entry, population: None, width, rounds: 1 };
    let size = |name| modules[0].constant(name);
    let mut passes = vec![
        world(Stage::Open, "open", 1),
        world(Stage::Paint, "paint_cells", size("PAINTED_FACTS").min(1)),
        world(Stage::Claim, "claim_cells", size("AGENTS") * size("RIVALS")),
        world(Stage::Commit, "commit", size("AGENTS")),
        world(Stage::Measure, "close", 1),
        world(Stage::Evolve, "ring_timers", size("REGIONS")),
        world(Stage::Evolve, "strike", size("STRIKE_WIDTH")),
        world(Stage::Clear, "clear", size("CLEAR_WIDTH")),
        world(Stage::Generate, "generate_cells", size("GENERATE_WIDTH")),
        world(Stage::Generate, "spawn_agents", size("AGENTS")),
    ];
    for (index, module) in modules[1..].iter().enumerate() {
        let own = |stage, entry, width| Pass {
            population: Some(index),
            ..world(stage, entry, module.constant(width))
        };
        passes.extend([
            Pass {
                rounds: module.constant("PREPARE_ROUNDS"),
                ..own(Stage::Prepare, "prepare_table", "PREPARE_WIDTH")
            },
            own(Stage::Think, "think", "POPULATION"),
            Pass { width: 1, ..own(Stage::Inspect, "inspect", "POPULATION") },
            own(Stage::Clear, "forget", "FORGET_WIDTH"),
        ]);
    }
    let is_wanted = |stage| match stage {
        Stage::Prepare => true,
        Stage::Inspect => target.inspects,
        Stage::Clear => !target.inspects && scenario.class.episodic,
        _ => !target.inspects,
    };
    passes.retain(|pass| pass.width > 0 && pass.rounds > 0 && is_wanted(pass.stage));
    passes
}
