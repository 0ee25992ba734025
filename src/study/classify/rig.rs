//! An environment with probe agents in it, which can be rewound and given orders.

use std::ops::Range;

use crate::Result;
use crate::backend::Device;
use crate::kernel::{Layout, Table};
use crate::scenario::{Scenario, builtin, limits};
use crate::sim::{Life, Position, Simulation, Snapshot};

/// A salt that swaps a random stream for another.
pub(super) const OTHER_STREAM: u32 = 0x5bd1_e995;
/// Replicas are probed together, as many as have about this many cells between them.
const PROBED_CELLS: u32 = 1 << 16;
const MOST_REPLICAS: u32 = 128;
/// A replica has enough agents to get in each other's way, and more where replicas are few.
const LEAST_AGENTS: u32 = 8;
/// The longest wait covers about this many cell-ticks.
const WATCHED_CELL_TICKS: u32 = 1 << 24;

fn cells(scenario: &Scenario) -> u32 {
    scenario.map.width * scenario.map.height
}

pub(super) fn usual_replicas(scenario: &Scenario) -> u32 {
    (PROBED_CELLS / cells(scenario)).clamp(1, MOST_REPLICAS)
}

/// The constants of `shaders/probes/probe.wgsl` with these names say what an agent is to do.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Wait,
    Play,
    /// The first agent takes another action than it would have; the rest play.
    PlayOtherwise,
    Report,
}

/// What an agent perceived and chose.
#[derive(Clone, PartialEq)]
pub(super) struct Report {
    pub ticks_left: u32,
    pub view: u32,
    /// The percept's fields, then the action.
    pub fields: Vec<u32>,
}

pub(super) struct Rig {
    simulation: Simulation,
    pub replicas: Range<u32>,
    pub start: Snapshot,
    /// The ticks between redraws, if agents are told of any.
    pub episode: Option<u32>,
}

impl Rig {
    pub fn new(scenario: &Scenario, device: &Device, replicas: Range<u32>) -> Result<Self> {
        let mut probed = scenario.clone();
        probed.populations.truncate(1);
        probed.populations[0].count =
            scenario.agents().min(LEAST_AGENTS.max(MOST_REPLICAS / usual_replicas(scenario)));
        probed.populations[0].program = builtin::shader("probes/probe.wgsl").expect("the probe is embedded");
        (probed.replicas, probed.ticks) = (replicas.len() as u32, limits::TICKS + 1);
        let mut simulation = Simulation::compile(&probed, device, Some(probed.replicas))?;
        let replicas = replicas.start..replicas.start + simulation.capacity();
        simulation.start(replicas.clone())?;
        let start = simulation.snapshot()?;
        let mut rig = Self { simulation, replicas, start: start.clone(), episode: None };
        let reports = rig.reports(start, &[], 0)?;
        rig.episode = reports
            .iter()
            .flatten()
            .flatten()
            .map(|report| report.ticks_left)
            .find(|&left| left < probed.ticks);
        Ok(rig)
    }

    pub fn scenario(&self) -> &Scenario {
        &self.simulation.engine().scenario
    }

    pub fn layout(&self) -> &Layout {
        self.simulation.engine().layout()
    }

    /// Each replica's place in the batch, and its number.
    pub fn numbered(&self) -> impl Iterator<Item = (usize, u32)> + use<> {
        self.replicas.clone().enumerate()
    }

    /// As [`Self::numbered`], for the replicas in which some agent is still active.
    pub fn live(&self, state: &Snapshot) -> Vec<(usize, u32)> {
        let agent = self.layout().agent;
        let is_live = |replica| {
            state
                .words(Table::Agents, replica)
                .chunks(agent.words)
                .any(|row| Life::of(&agent, row) == Life::Active)
        };
        self.numbered().filter(|&(replica, _)| is_live(replica)).collect()
    }

    /// How long to wait for something rare. It is the same for a replica probed alone.
    pub fn patience(&self) -> u32 {
        (WATCHED_CELL_TICKS / (cells(self.scenario()) * usual_replicas(self.scenario()))).clamp(16, 1024)
    }

    /// How many ticks can pass from this state on without a redraw.
    pub fn room(&self, state: &Snapshot) -> u32 {
        self.episode.map_or(u32::MAX, |length| length - 1 - state.clock.tick % length)
    }

    fn constant(&self, name: &str) -> usize {
        self.simulation.engine().constant(0, name)
    }

    fn load(&mut self, mut state: Snapshot, order: Order, cells: &[Position]) {
        let [first, rest] = match order {
            Order::Wait => ["ORDER_WAIT"; 2],
            Order::Play => ["ORDER_PLAY"; 2],
            Order::PlayOtherwise => ["ORDER_PLAY_OTHERWISE", "ORDER_PLAY"],
            Order::Report => ["ORDER_REPORT"; 2],
        }
        .map(|name| self.constant(name) as u32);
        let [order, cell, words] =
            ["PROBE_ORDER", "PROBE_CELL", "MIND_WORDS"].map(|name| self.constant(name));
        for (replica, _) in self.numbered() {
            for (id, mind) in state.words_mut(Table::Minds, replica).chunks_mut(words).enumerate() {
                mind[order] = if id == 0 { first } else { rest };
                mind[cell] = cells.get(replica).map_or(0, |cell| cell.x | cell.y << 16);
            }
        }
        self.simulation.restore(&state);
    }

    /// The state `ticks` later. A `transition` other than 0 swaps the transition stream for another.
    pub fn run(&mut self, state: &Snapshot, order: Order, ticks: u32, transition: u32) -> Result<Snapshot> {
        self.load(state.clone(), order, &[]);
        self.simulation.engine_mut().salt_streams(0, transition);
        self.simulation.advance(ticks)?;
        let mut later = self.simulation.snapshot()?;
        // The clock stops when all agents are done, but probes count on.
        later.clock.tick = state.clock.tick + ticks;
        Ok(later)
    }

    /// The state after one tick of play, but before the world evolves or is redrawn.
    pub fn act(&mut self, state: &Snapshot, transition: u32) -> Result<Snapshot> {
        self.load(state.clone(), Order::Play, &[]);
        self.simulation.engine_mut().salt_streams(0, transition);
        self.simulation.engine_mut().only_act()?;
        let mut later = self.simulation.snapshot()?;
        later.clock.tick += 1;
        Ok(later)
    }

    /// Sets the clock forward to the last tick of the episode, and leaves the rest as it is.
    pub fn skip_to_redraw(&self, state: &mut Snapshot) {
        state.clock.tick += self.room(state);
        let (tick, word) = (state.clock.tick, self.layout().header.tick);
        self.numbered().for_each(|(replica, _)| state.words_mut(Table::Headers, replica)[word] = tick);
    }

    /// For each replica, what each active agent perceives, looking closely at that replica's cell.
    /// A `sensor` other than 0 swaps the sensor stream for another.
    pub fn reports(
        &mut self,
        state: Snapshot,
        cells: &[Position],
        sensor: u32,
    ) -> Result<Vec<Vec<Option<Report>>>> {
        self.load(state, Order::Report, cells);
        let mut engine = self.simulation.engine_mut();
        engine.salt_streams(sensor, 0);
        engine.only_think()?;
        let [awake, ticks_left, view, fields, words] =
            ["PROBE_AWAKE", "PROBE_TICKS_LEFT", "PROBE_VIEW", "PROBE_FIELDS", "MIND_WORDS"]
                .map(|name| self.constant(name));
        let (engine, agent) = (self.simulation.engine(), self.layout().agent);
        let mut reports = vec![Vec::new(); self.replicas.len()];
        engine.for_each_row(Table::Minds.into(), words, |replica, _, mind| {
            let report =
                || Report { ticks_left: mind[ticks_left], view: mind[view], fields: mind[fields..].to_vec() };
            reports[replica].push((mind[awake] != 0).then(report));
        })?;
        engine.for_each_row(Table::Agents.into(), agent.words, |replica, id, row| {
            reports[replica][id].iter_mut().for_each(|report| report.fields.push(row[agent.action]));
        })?;
        Ok(reports)
    }
}
