//! The sizes and offsets that the host needs, read from the constants of `shaders/engine/layout.wgsl`.

use super::preamble::bits_for;
use super::{Buffer, Kernel, Table};
use crate::scenario::Scenario;
use crate::{Error, Result};

/// A node keeps its distance from the start in 24 bits.
const MOST_SEARCH_STATES: u64 = 1 << 24;

/// All sizes and offsets are in 32-bit words.
#[derive(Debug, Clone)]
pub struct Layout {
    pub agents: usize,
    /// How many starting states the replicas go through, if they are enumerated.
    pub starting_states: Option<u32>,
    pub margin: usize,
    pub plane_row_words: usize,
    pub plane_words: usize,
    pub terrain_starts: usize,
    pub terrain_ranks: usize,
    pub terrain_landmarks: usize,
    pub terrain_problems: usize,
    pub terrain_words: usize,
    pub planes_words: usize,
    pub cells_words: usize,
    pub timer_words: usize,
    pub timer_state_bits: u32,
    /// What each plane of the terrain holds a bit of, and each of a replica.
    pub fixed_planes: Vec<String>,
    pub changing_planes: Vec<String>,
    /// Whether agents are marked in a replica's first plane.
    pub has_rivals: bool,
    pub header: HeaderLayout,
    pub agent: AgentLayout,
    pub populations: Vec<PopulationLayout>,
}

#[derive(Debug, Clone, Copy)]
pub struct HeaderLayout {
    pub fault: usize,
    pub tick: usize,
    pub over: usize,
    pub globals: usize,
    pub metrics: usize,
    pub words: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct AgentLayout {
    pub cell: usize,
    pub status: usize,
    pub life_bits: u32,
    pub action: usize,
    pub steps: usize,
    pub metrics: usize,
    pub thought: usize,
    /// The status word's lowest bit of facing, and of what is held, where the world uses them.
    pub facing_bit: Option<u32>,
    pub held_bit: Option<u32>,
    /// From here on come the position within the cell, if any, and then the world's own words.
    pub within_cell: usize,
    pub own: usize,
    pub words: usize,
}

#[derive(Debug, Clone, Copy)]
pub struct PopulationLayout {
    pub first_agent: usize,
    pub count: usize,
    pub belief_words: usize,
    pub mind_words: usize,
    pub slot_words: usize,
    pub table_words: usize,
}

impl Layout {
    pub(super) fn read(scenario: &Scenario, modules: &[Kernel]) -> Result<Self> {
        check_starts(scenario, &modules[0])?;
        let word = |name| modules[0].constant(name) as usize;
        let planes = |first: &str, fixed: bool| {
            let facts = scenario.world.manifest.facts.iter().filter(|fact| fact.marks.is_empty() != fixed);
            let names = facts.flat_map(|fact| std::iter::repeat_n(fact.name.clone(), bits_for(fact.max)));
            std::iter::once(first.to_owned()).chain(names).collect()
        };
        Ok(Self {
            agents: word("AGENTS"),
            starting_states: scenario.enumerate_starts.then(|| word("STARTING_STATES") as u32),
            margin: word("MARGIN"),
            plane_row_words: word("PLANE_ROW_WORDS"),
            plane_words: word("PLANE_WORDS"),
            terrain_starts: word("TERRAIN_STARTS"),
            terrain_ranks: word("TERRAIN_RANKS"),
            terrain_landmarks: word("TERRAIN_LANDMARKS"),
            terrain_problems: word("TERRAIN_PROBLEMS"),
            terrain_words: word("TERRAIN_WORDS"),
            planes_words: word("PLANES_WORDS"),
            cells_words: word("CELLS_WORDS"),
            timer_words: word("TIMER_WORDS"),
            timer_state_bits: word("TIMER_STATE_BITS") as u32,
            fixed_planes: planes("wall", true),
            changing_planes: planes("agent", false),
            has_rivals: word("RIVALS") != 0,
            header: HeaderLayout {
                fault: word("HEADER_FAULT"),
                tick: word("HEADER_TICK"),
                over: word("HEADER_OVER"),
                globals: word("HEADER_GLOBALS"),
                metrics: word("HEADER_METRICS"),
                words: word("HEADER_WORDS"),
            },
            agent: AgentLayout {
                cell: word("AGENT_CELL"),
                status: word("AGENT_STATUS"),
                life_bits: word("STATUS_LIFE") as u32,
                action: word("AGENT_ACTION"),
                steps: word("AGENT_STEPS"),
                metrics: word("AGENT_METRICS"),
                thought: word("AGENT_THOUGHT"),
                facing_bit: (word("FACINGS") > 1).then(|| 1 << word("STATUS_FACING_SHIFT")),
                held_bit: (word("HELD_STATES") > 1).then(|| 1 << word("STATUS_HELD_SHIFT")),
                within_cell: word("AGENT_WITHIN_CELL"),
                own: word("AGENT_OWN"),
                words: word("AGENT_WORDS"),
            },
            populations: modules[1..]
                .iter()
                .map(|module| read_population(scenario, module))
                .collect::<Result<_>>()?,
        })
    }

    /// The words that each replica adds to a buffer.
    pub fn replica_words(&self, buffer: Buffer) -> usize {
        match buffer.table() {
            (Table::Headers, _) => self.header.words,
            (Table::Planes, _) => self.planes_words,
            (Table::Cells, _) => self.cells_words,
            (Table::Agents, _) => self.agents * self.agent.words,
            (Table::Minds, Some(index)) => self.populations[index].count * self.populations[index].mind_words,
            _ => 0,
        }
    }

    pub fn buffers(&self) -> impl Iterator<Item = Buffer> + use<> {
        Buffer::all(self.populations.len())
    }

    pub fn replica_bytes(&self) -> usize {
        4 * self.buffers().map(|buffer| self.replica_words(buffer)).sum::<usize>()
    }

    /// The size of every buffer, for a batch of `replicas` and `slots(population)` of scratch.
    pub fn buffer_words(&self, replicas: usize, slots: impl Fn(usize) -> usize) -> Vec<usize> {
        let words = |buffer: Buffer| match buffer.table() {
            (Table::Terrain, _) => self.terrain_words,
            (Table::Scratch, Some(index)) => self.populations[index].slot_words * slots(index),
            (Table::Tables, Some(index)) => self.populations[index].table_words,
            _ => self.replica_words(buffer) * replicas,
        };
        // A binding cannot be empty.
        self.buffers().map(|buffer| words(buffer).max(1)).collect()
    }

    /// The word within a plane, and the bit within that, of a cell, which may be in the margin.
    pub fn plane_bit(&self, x: isize, y: isize) -> (usize, u32) {
        let (column, row) = (self.margin.wrapping_add_signed(x), self.margin.wrapping_add_signed(y));
        (row * self.plane_row_words + column / 32, 1 << (column % 32))
    }
}

fn read_population(scenario: &Scenario, module: &Kernel) -> Result<PopulationLayout> {
    let word = |name| module.constant(name) as usize;
    let factors = ["WINDOW_WIDTH", "WINDOW_HEIGHT", "FACINGS", "HELD_STATES"];
    let states: u64 = factors.map(|name| word(name) as u64).iter().product();
    if word("SLOT_WORDS") > 0 && states > MOST_SEARCH_STATES {
        let message = format!(
            "a search would cover {states} situations, and the limit is {MOST_SEARCH_STATES}; \
             use a smaller map, or set the population's `memory` to 32"
        );
        return Err(Error::input(&scenario.places.map, message));
    }
    Ok(PopulationLayout {
        first_agent: word("FIRST_AGENT"),
        count: word("POPULATION"),
        belief_words: word("BELIEF_WORDS"),
        mind_words: word("MIND_WORDS"),
        slot_words: word("SLOT_WORDS"),
        table_words: word("TABLE_WORDS"),
    })
}

fn check_starts(scenario: &Scenario, world: &Kernel) -> Result<()> {
    if scenario.enumerate_starts && world.constant("STARTING_STATES") == 0 {
        let message = "the starting states of this environment cannot be enumerated; \
                       use one agent on a smaller map, or set `starts=random`";
        return Err(Error::input(&scenario.places.starts, message));
    }
    Ok(())
}
