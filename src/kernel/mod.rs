//! Assembles a scenario's WGSL, checks it, and says what it needs: buffers and passes.

mod access;
mod assemble;
mod declarations;
mod layout;
mod listing;
mod passes;
mod preamble;
mod tables;
mod terrain;

use rayon::prelude::*;

pub use assemble::Kernel;
pub use layout::{AgentLayout, HeaderLayout, Layout, PopulationLayout};
pub use passes::{Params, Pass, PassId, Stage};
pub use preamble::score_of_utility;
pub use tables::{Banks, Buffer, Table};
pub use terrain::terrain;

use crate::Result;
use crate::scenario::Scenario;

/// What the assembled text depends on besides the scenario.
#[derive(Debug, Clone, Default)]
pub struct Target {
    pub on_gpu: bool,
    pub banks: Banks,
    /// Whether the kernels explain one agent's decision, instead of running ticks.
    pub inspects: bool,
}

/// A scenario as checked shader modules.
#[derive(Debug)]
pub struct Kernels {
    /// The world's module, then one for each population.
    pub modules: Vec<Kernel>,
    pub layout: Layout,
    pub passes: Vec<Pass>,
    /// Whether a search may hold its replica up for more dispatches.
    pub can_stall: bool,
}

impl Kernels {
    pub fn assemble(scenario: &Scenario, target: &Target) -> Result<Self> {
        let can_stall = target.on_gpu && scenario.populations.iter().any(assemble::borrows_scratch);
        let modules = (0..=scenario.populations.len())
            .into_par_iter()
            .map(|index| assemble::assemble(scenario, index.checked_sub(1), target, can_stall))
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let layout = Layout::read(scenario, &modules)?;
        let passes = passes::list(scenario, &modules, target);
        Ok(Self { modules, layout, passes, can_stall })
    }

    /// The passes of a stage, in order.
    pub fn stage(&self, stage: Stage) -> impl Iterator<Item = PassId> {
        (0..self.passes.len()).filter(move |&id| self.passes[id].stage == stage)
    }

    /// How many more times in a tick the stages from `Think` to `Commit` run, for agents that were refused a cell.
    pub fn retries(&self) -> usize {
        self.modules[0].constant("RETRIES").min(3) as usize
    }

    /// Whether results may differ between devices, as floating-point ones can.
    pub fn uses_floats(&self) -> bool {
        self.modules.iter().any(Kernel::uses_floats)
    }
}
