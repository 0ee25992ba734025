//! The tick as a Schedule. Each stage's system queues its passes, and the last hands them to the back
//! end, which repeats them for as many ticks as nothing on the host needs to see.

use bevy_ecs::prelude::*;

use super::{Engine, agents};
use crate::Error;
use crate::kernel::{Buffer, PassId, Stage, Table};

#[derive(Resource, Debug, Clone, Copy, Default)]
pub struct Clock {
    pub tick: u32,
    /// Whether every agent of every replica has finished or died.
    pub is_over: bool,
    /// Where this run of the Schedule stops.
    pub(super) until: u32,
}

/// Agents that share a program and its settings.
#[derive(Component, Debug, Clone)]
pub struct Population {
    /// Its place in the scenario.
    pub index: usize,
    pub label: String,
    /// The buffer on the back end that holds its agents' minds.
    pub minds: Buffer,
    think: PassId,
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct UserSystems;

#[derive(Resource, Default)]
struct Queue(Vec<PassId>);

#[derive(Resource, Default)]
pub(super) struct Failure(pub Option<Error>);

pub(super) fn spawn_populations(world: &mut World, engine: &Engine) {
    for (index, think) in engine.passes(Stage::Think).enumerate() {
        let label = engine.scenario.populations[index].label.clone();
        world.spawn(Population { index, label, minds: Table::Minds.of(Some(index)), think });
    }
}

pub(super) fn schedule(world: &mut World) -> Schedule {
    world.init_resource::<Queue>();
    world.init_resource::<Failure>();
    let mut schedule = Schedule::default();
    schedule.add_systems(
        (
            apply_edits,
            think,
            queue(Stage::Claim),
            queue(Stage::Commit),
            retry,
            queue(Stage::Measure),
            queue(Stage::Evolve),
            queue(Stage::Clear),
            queue(Stage::Generate),
            submit,
        )
            .chain()
            .after(UserSystems),
    );
    schedule
}

fn apply_edits(world: &mut World) {
    world.resource_mut::<Failure>().0 = agents::write_back(world).err();
}

fn think(populations: Query<&Population>, mut queue: ResMut<Queue>) {
    queue.0.extend(populations.iter().map(|population| population.think));
}

fn retry(engine: Res<Engine>, mut queue: ResMut<Queue>) {
    queue.0 = queue.0.repeat(1 + engine.backend.kernels().retries());
}

fn queue(stage: Stage) -> impl Fn(Res<Engine>, ResMut<Queue>) {
    move |engine, mut queue| {
        if engine.scenario.class.episodic || !stage.is_redraw() {
            queue.0.extend(engine.passes(stage));
        }
    }
}

fn submit(
    mut engine: ResMut<Engine>,
    mut queue: ResMut<Queue>,
    mut clock: ResMut<Clock>,
    mut failure: ResMut<Failure>,
) {
    let (passes, batch) = (std::mem::take(&mut queue.0), engine.batch);
    if failure.0.is_none() {
        match engine.backend.advance(&passes, batch, clock.tick..clock.until) {
            Ok(is_over) => *clock = Clock { tick: clock.until, is_over, ..*clock },
            Err(error) => failure.0 = Some(error),
        }
    }
}
