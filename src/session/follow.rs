//! The agent that is being followed, and its recent past.

use std::collections::VecDeque;

use super::Timeline;
use crate::Result;
use crate::sim::{AgentState, Inspection, Inspector};

/// How many ticks of an agent's past are kept.
pub(super) const HISTORY_TICKS: u32 = 24;

#[derive(Debug, Clone, PartialEq)]
pub struct Moment {
    pub tick: u32,
    pub state: AgentState,
}

#[derive(Debug, Clone)]
pub struct Followed {
    pub lane: usize,
    /// Counts through the populations of all lanes.
    pub population: usize,
    pub state: AgentState,
    /// Consecutive ticks, up to the present.
    pub history: Vec<Moment>,
    pub inspection: Inspection,
}

pub(super) struct Follower {
    pub lane: usize,
    id: u32,
    history: VecDeque<Moment>,
}

impl Follower {
    /// `None` if there is no such agent.
    pub fn new(timeline: &Timeline, lane: usize, id: u32) -> Option<Self> {
        (id < timeline.cast().lanes.get(lane)?.agents()).then(|| Self { lane, id, history: VecDeque::new() })
    }

    /// Notes where the agent is now, and forgets any past that does not lead here.
    pub fn note(&mut self, timeline: &Timeline) -> Result<AgentState> {
        let tick = timeline.tick();
        let state = timeline.lanes()[self.lane].agent_states(self.id..self.id + 1)?.remove(0);
        self.history.retain(|moment| moment.tick < tick && tick - moment.tick <= HISTORY_TICKS);
        if self.history.back().is_some_and(|last| last.tick + 1 != tick) {
            self.history.clear();
        }
        self.history.push_back(Moment { tick, state: state.clone() });
        Ok(state)
    }

    pub fn report(&mut self, timeline: &Timeline, inspector: &mut Option<Inspector>) -> Result<Followed> {
        let simulation = &timeline.lanes()[self.lane];
        let inspector = match inspector {
            Some(inspector) => inspector,
            empty => empty.insert(Inspector::new(&simulation.engine().scenario)?),
        };
        let members = &simulation.engine().layout().populations;
        Ok(Followed {
            lane: self.lane,
            population: self.lane + members.partition_point(|own| own.first_agent <= self.id as usize) - 1,
            state: self.note(timeline)?,
            history: self.history.iter().cloned().collect(),
            inspection: inspector.inspect(simulation, 0, self.id)?,
        })
    }
}
