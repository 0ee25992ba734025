//! The simulation: a `bevy_ecs` World, whose Schedule runs the tick.

mod agents;
mod digest;
mod engine;
mod inspect;
mod snapshot;
mod tally;
mod tick;
mod watch;

use std::ops::Range;

use bevy_ecs::prelude::*;
use bevy_ecs::system::ScheduleSystem;

pub use agents::{Agent, LastAction, Life, MemberOf, Metrics, Position, Score};
pub use engine::Engine;
pub use inspect::{Advice, CellBelief, Inspection, Inspector};
pub use snapshot::{Field, Snapshot};
pub use tally::{Counts, Tally};
pub use tick::{Clock, Population};
pub use watch::AgentState;

use crate::Result;
use crate::backend::Device;
use crate::scenario::Scenario;

/// One batch of a scenario's replicas, on a device.
pub struct Simulation {
    world: World,
    schedule: Schedule,
    has_user_systems: bool,
}

impl Simulation {
    /// A simulation of all the scenario's replicas, or as many as the device can hold, at tick 0.
    pub fn new(scenario: &Scenario, device: &Device) -> Result<Self> {
        let mut simulation = Self::compile(scenario, device, Some(scenario.replicas))?;
        simulation.start(0..simulation.capacity())?;
        Ok(simulation)
    }

    /// A simulation with room for `batch` replicas, or what suits the device, and none in it until
    /// [`Self::start`].
    pub fn compile(scenario: &Scenario, device: &Device, batch: Option<u32>) -> Result<Self> {
        let mut world = World::new();
        let engine = Engine::new(scenario, device.load(scenario, batch)?);
        tick::spawn_populations(&mut world, &engine);
        world.insert_resource(engine);
        world.init_resource::<Clock>();
        Ok(Self { schedule: tick::schedule(&mut world), world, has_user_systems: false })
    }

    /// The most replicas that [`Self::start`] takes.
    pub fn capacity(&self) -> u32 {
        self.engine().backend.capacity()
    }

    /// Puts these replicas at tick 0, in place of the present ones.
    ///
    /// # Panics
    ///
    /// If there are none, or more than [`Self::capacity`].
    pub fn start(&mut self, replicas: Range<u32>) -> Result<()> {
        assert!(
            (1..=self.capacity() as usize).contains(&replicas.len()),
            "{replicas:?} does not fit the batch"
        );
        agents::despawn(&mut self.world);
        self.world.insert_resource(Clock::default());
        self.world.resource_mut::<Engine>().start(replicas)
    }

    /// Adds systems that run before every tick. They see each agent as an entity, and a change to its
    /// [`Position`] takes effect. Ticks then go one at a time, through the host.
    pub fn add_systems<M>(&mut self, systems: impl IntoScheduleConfigs<ScheduleSystem, M>) {
        self.schedule.add_systems(systems.in_set(tick::UserSystems));
        self.has_user_systems = true;
    }

    /// Runs for `ticks` more, or until the scenario's last tick, or until every agent is done.
    pub fn advance(&mut self, ticks: u32) -> Result<()> {
        let until = self.clock().tick.saturating_add(ticks).min(self.engine().scenario.ticks);
        while self.clock().tick < until && !self.clock().is_over {
            let tick = self.clock().tick;
            agents::write_back(&mut self.world)?;
            if self.has_user_systems {
                agents::mirror(&mut self.world)?;
            }
            self.world.resource_mut::<Clock>().until = if self.has_user_systems { tick + 1 } else { until };
            self.schedule.run(&mut self.world);
            if let Some(error) = self.world.resource_mut::<tick::Failure>().0.take() {
                return Err(error);
            }
        }
        Ok(())
    }

    /// The ECS world, with every agent as an up-to-date entity. Moves take effect at the next
    /// [`Self::advance`].
    pub fn world(&mut self) -> Result<&mut World> {
        agents::write_back(&mut self.world)?;
        agents::mirror(&mut self.world)?;
        Ok(&mut self.world)
    }

    pub fn clock(&self) -> Clock {
        *self.world.resource::<Clock>()
    }

    pub fn engine(&self) -> &Engine {
        self.world.resource::<Engine>()
    }

    /// A copy of the batch's state.
    pub fn snapshot(&self) -> Result<Snapshot> {
        Snapshot::take(self.engine(), self.clock())
    }

    /// Goes back to a snapshot that this simulation took.
    pub(crate) fn restore(&mut self, snapshot: &Snapshot) {
        agents::despawn(&mut self.world);
        snapshot.restore(&mut self.engine_mut());
        self.world.insert_resource(snapshot.clock);
    }

    pub(crate) fn engine_mut(&mut self) -> Mut<'_, Engine> {
        self.world.resource_mut()
    }

    /// A hash of the state of all replicas in the batch. The digests of batches add up, wrapping.
    pub fn digest(&self) -> Result<u64> {
        Ok(self.replica_digests()?.into_iter().fold(0, u64::wrapping_add))
    }

    pub fn replica_digests(&self) -> Result<Vec<u64>> {
        digest::replica_digests(self.engine())
    }

    /// What each population of each replica has achieved so far.
    pub fn tally(&self) -> Result<Tally> {
        Tally::take(self.engine())
    }
}
