//! An ordinary bevy system that reads agents' components and moves one of them.
//!
//! `cargo run --release --example move_an_agent`

use percepta::backend::Device;
use percepta::bevy_ecs::prelude::*;
use percepta::scenario::{self, Overrides};
use percepta::sim::{Agent, Clock, Position, Score, Simulation};

pub const CORNER: Position = Position { x: 0, y: 0 };

/// Before tick 10, carries the agent with the lowest score to the corner, if that is free.
pub fn carry_off_the_laggard(clock: Res<Clock>, mut agents: Query<(&Agent, &Score, &mut Position)>) {
    if clock.tick != 10 || agents.iter().any(|(_, _, position)| *position == CORNER) {
        return;
    }
    let laggard = agents
        .iter_mut()
        .min_by(|(a, a_score, _), (b, b_score, _)| a_score.0.total_cmp(&b_score.0).then(a.id.cmp(&b.id)));
    if let Some((agent, score, mut position)) = laggard {
        println!("agent {} has scored {:.1}, and goes from {:?} to the corner", agent.id, score.0, *position);
        *position = CORNER;
    }
}

fn main() -> percepta::Result<()> {
    let overrides = Overrides {
        programs: vec!["reflex".into()],
        agents: Some(4),
        replicas: Some(1),
        set: vec!["map.layout=open".into()],
        ..Overrides::default()
    };
    let scenario = scenario::load("vacuum", &overrides)?;
    // A machine without an adapter has only the CPU.
    for device in [Device::cpu(None)?].into_iter().chain(Device::gpu()) {
        println!("{}, {}", device.backend(), device.describe());
        let mut simulation = Simulation::new(&scenario, &device)?;
        simulation.add_systems(carry_off_the_laggard);
        simulation.advance(11)?;

        let world = simulation.world()?;
        for (agent, position) in world.query::<(&Agent, &Position)>().iter(world) {
            println!("a tick later, agent {} is at {position:?}", agent.id);
        }
        println!("digest {:016x}\n", simulation.digest()?);
    }
    Ok(())
}
