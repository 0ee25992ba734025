//! What someone who watches a run asks of it: single agents, and a brush. All of it is for the batch's
//! first replica.

use super::{Engine, Life, Position, Simulation, tally};
use crate::Result;
use crate::kernel::{Stage, Table};
use crate::scenario::MetricKind;

/// `UNIT` of the shaders.
const UNIT: f32 = 4096.0;
/// `wall` and `agent` are numbered before the world's own facts.
const FIRST_FACT: usize = 2;

/// One agent, as it stands.
#[derive(Debug, Clone, PartialEq)]
pub struct AgentState {
    pub id: u32,
    pub cell: Position,
    /// In cells, from the map's upper left corner.
    pub centre: [f32; 2],
    pub life: Life,
    /// An index into the manifest's actions, or `None` if it did none of them.
    pub last_action: Option<usize>,
    pub metrics: Vec<f64>,
    pub score: f64,
}

impl Simulation {
    /// The agents with these ids, which must ascend.
    pub fn agent_states(&self, ids: impl Iterator<Item = u32> + Clone) -> Result<Vec<AgentState>> {
        let (engine, words) = (self.engine(), self.engine().layout().agent.words);
        let (Some(first), Some(last)) = (ids.clone().next(), ids.clone().last()) else { return Ok(vec![]) };
        let rows =
            engine.backend.read(Table::Agents.into(), first as usize * words..(last as usize + 1) * words)?;
        let declared = &engine.scenario.world.manifest.metrics;
        let (shared, own) = (tally::shared_totals(engine)?, tally::indices(declared, MetricKind::Own));
        let layout = engine.layout().agent;
        let state = |id: u32| {
            let row = &rows[(id - first) as usize * words..][..words];
            let mut metrics = vec![0.0; declared.len()];
            for (&index, &total) in own.iter().zip(&row[layout.metrics..]) {
                metrics[index] = f64::from(total as i32);
            }
            let action = (row[layout.action] as usize & 0xff).checked_sub(1);
            AgentState {
                id,
                cell: Position { x: row[layout.cell] & 0xffff, y: row[layout.cell] >> 16 },
                centre: centre(engine, row),
                life: Life::of(&layout, row),
                last_action: action.filter(|&action| action < engine.scenario.world.manifest.actions.len()),
                score: tally::complete(engine, &shared, 0, &mut metrics),
                metrics,
            }
        };
        Ok(ids.map(state).collect())
    }

    /// The agent nearest to a point, if one is within `reach` cells. The living come first.
    pub fn agent_near(&self, point: [f32; 2], reach: f32) -> Result<Option<u32>> {
        let (engine, layout) = (self.engine(), self.engine().layout().agent);
        let mut nearest = None;
        engine.for_each_row(Table::Agents.into(), layout.words, |replica, id, row| {
            let [x, y] = centre(engine, row);
            let (across, down) = (x - point[0], y - point[1]);
            let rank = (Life::of(&layout, row) != Life::Active, across * across + down * down);
            if replica == 0 && rank.1 <= reach * reach && nearest.is_none_or(|(best, _)| rank < best) {
                nearest = Some((rank, id as u32));
            }
        })?;
        Ok(nearest.map(|(_, id)| id))
    }

    /// The facts that the world lets a brush change, as indices into the manifest's.
    pub fn paintable_facts(&self) -> Vec<usize> {
        let engine = self.engine();
        let painted = engine.backend.kernels().modules[0].constant("PAINTED_FACTS");
        let facts = 0..engine.scenario.world.manifest.facts.len();
        facts.filter(|fact| painted >> (FIRST_FACT + fact) & 1 == 1).collect()
    }

    /// Has the world give a fact this value on the passable cells up to `radius` from `at`.
    pub fn paint(&mut self, fact: usize, value: u8, at: [u16; 2], radius: u8) -> Result<()> {
        let mut engine = self.engine_mut();
        let (passes, mut batch): (Vec<_>, _) = (engine.passes(Stage::Paint).collect(), engine.batch);
        batch.replicas = 1;
        // As `paint_cells` reads them.
        batch.params.until = u32::from(at[0]) | u32::from(at[1]) << 16;
        batch.params.sensor_salt = u32::from_le_bytes([(FIRST_FACT + fact) as u8, value, radius, 0]);
        engine.backend.execute(&passes, batch)
    }
}

fn centre(engine: &Engine, row: &[u32]) -> [f32; 2] {
    let layout = &engine.layout().agent;
    let half = |word: usize, shift: u32| (row[word] >> shift & 0xffff) as f32;
    let within =
        |shift| if engine.scenario.class.discrete { 0.5 } else { half(layout.within_cell, shift) / UNIT };
    [0, 16].map(|shift| half(layout.cell, shift) + within(shift))
}
