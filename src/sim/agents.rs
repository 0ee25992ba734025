//! Agents as entities. They are spawned and refreshed only when a system or a caller asks.

use std::collections::HashSet;

use bevy_ecs::prelude::*;

use super::{Engine, Population, tally};
use crate::kernel::{AgentLayout, Table};
use crate::scenario::{Map, MetricKind};
use crate::{Error, Result};

#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct Agent {
    pub replica: u32,
    /// Counts through the populations in the scenario's order.
    pub id: u32,
}

/// The entity of the agent's [`Population`], which names its program.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct MemberOf(pub Entity);

/// The agent's cell. Change it to move the agent.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub x: u32,
    pub y: u32,
}

#[derive(Component, Debug, Clone, Copy, PartialEq)]
pub struct Score(pub f64);

/// The agent's totals, in the manifest's order. A Gini coefficient belongs to no one agent, and is 0.
#[derive(Component, Debug, Clone, PartialEq)]
pub struct Metrics(pub Vec<f64>);

/// An index into the manifest's actions, or `None` if the agent did none of them.
#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub struct LastAction(pub Option<usize>);

#[derive(Component, Debug, Clone, Copy, PartialEq, Eq)]
pub enum Life {
    Active,
    Finished,
    Died,
}

impl Life {
    pub(crate) fn of(layout: &AgentLayout, row: &[u32]) -> Self {
        match row[layout.status] & layout.life_bits {
            0 => Self::Active,
            1 => Self::Finished,
            _ => Self::Died,
        }
    }
}

/// Every agent's entity, in the order of the rows, and where the back end last had it.
#[derive(Resource, Default)]
struct Mirror(Vec<(Entity, Position)>);

pub(super) fn despawn(world: &mut World) {
    for (entity, _) in world.remove_resource::<Mirror>().unwrap_or_default().0 {
        let _ = world.try_despawn(entity);
    }
}

/// Spawns the agents if need be, and brings their components up to date.
pub(super) fn mirror(world: &mut World) -> Result<()> {
    let mut populations: Vec<_> =
        world.query::<(Entity, &Population)>().iter(world).map(|(entity, own)| (own.index, entity)).collect();
    populations.sort();
    let mut mirror = world.remove_resource::<Mirror>().unwrap_or_default();
    let result = world.resource_scope(|world, engine: Mut<Engine>| {
        let (layout, manifest) = (engine.layout(), &engine.scenario.world.manifest);
        let (shared, own) =
            (tally::shared_totals(&engine)?, tally::indices(&manifest.metrics, MetricKind::Own));
        engine.for_each_row(Table::Agents.into(), layout.agent.words, |replica, id, row| {
            let position = Position { x: row[layout.agent.cell] & 0xffff, y: row[layout.agent.cell] >> 16 };
            let index = replica * layout.agents + id;
            if index == mirror.0.len() {
                let population = layout.populations.partition_point(|own| own.first_agent <= id) - 1;
                let agent = Agent { replica: engine.replicas().start + replica as u32, id: id as u32 };
                mirror.0.push((world.spawn((agent, MemberOf(populations[population].1))).id(), position));
            }
            let mut metrics = vec![0.0; manifest.metrics.len()];
            own.iter()
                .zip(&row[layout.agent.metrics..])
                .for_each(|(&at, &total)| metrics[at] = f64::from(total as i32));
            let score = Score(tally::complete(&engine, &shared, replica, &mut metrics));
            let action = (row[layout.agent.action] as usize & 0xff).checked_sub(1);
            let action = LastAction(action.filter(|&action| action < manifest.actions.len()));
            mirror.0[index].1 = position;
            if let Ok(mut entity) = world.get_entity_mut(mirror.0[index].0) {
                entity.insert((position, score, Metrics(metrics), action, Life::of(&layout.agent, row)));
            }
        })
    });
    world.insert_resource(mirror);
    result
}

struct Move {
    entity: Entity,
    row: usize,
    from: Position,
    to: Position,
    takes_up_room: bool,
}

/// Sends changed positions to the back end: all of them, or if one is impossible, none.
pub(super) fn write_back(world: &mut World) -> Result<()> {
    let Some(mirror) = world.get_resource::<Mirror>() else { return Ok(()) };
    let has_rivals = world.resource::<Engine>().layout().has_rivals;
    let moves: Vec<_> = (mirror.0.iter().enumerate())
        .filter_map(|(row, &(entity, from))| {
            let to = *world.get::<Position>(entity).filter(|&&to| to != from)?;
            Some(Move {
                entity,
                row,
                from,
                to,
                takes_up_room: has_rivals && world.get(entity) == Some(&Life::Active),
            })
        })
        .collect();
    let result = apply(&mut world.resource_mut::<Engine>(), &moves);
    for Move { entity, row, from, to, .. } in moves {
        let position = if result.is_ok() { to } else { from };
        world.resource_mut::<Mirror>().0[row].1 = position;
        world.entity_mut(entity).insert(position);
    }
    result
}

fn apply(engine: &mut Engine, moves: &[Move]) -> Result<()> {
    let (layout, map) = (engine.layout().clone(), std::sync::Arc::clone(&engine.scenario.map));
    // The agents are the first of a replica's planes, and are marked only where they can be in the way.
    let occupancy = |row: usize, at: Position| {
        let (word, bit) = layout.plane_bit(at.x as isize, at.y as isize);
        (row / layout.agents * layout.planes_words + word, bit)
    };
    let read =
        |engine: &Engine, word| Ok::<_, Error>(engine.backend.read(Table::Planes.into(), word..word + 1)?[0]);
    let marked = || moves.iter().filter(|edit| edit.takes_up_room);
    let refuse = |edit: &Move, why| {
        let message =
            format!("it cannot move to ({}, {}), which {why}; choose a free cell", edit.to.x, edit.to.y);
        Err(Error::input(format!("agent {}", edit.row % layout.agents), message))
    };

    for edit @ Move { to, .. } in moves {
        if to.x >= map.width
            || to.y >= map.height
            || map.cells[(to.y * map.width + to.x) as usize] == Map::WALL
        {
            return refuse(edit, "is a wall or off the map");
        }
    }
    let vacated: HashSet<_> = marked().map(|edit| occupancy(edit.row, edit.from)).collect();
    let mut entered = HashSet::new();
    for edit in marked() {
        let cell @ (word, bit) = occupancy(edit.row, edit.to);
        if !entered.insert(cell) || (read(engine, word)? & bit != 0 && !vacated.contains(&cell)) {
            return refuse(edit, "is taken");
        }
    }
    for &(word, bit) in vacated.symmetric_difference(&entered) {
        let flipped = read(engine, word)? ^ bit;
        engine.backend.write(Table::Planes.into(), word, &[flipped]);
    }
    for Move { row, to, .. } in moves {
        engine.backend.write(
            Table::Agents.into(),
            row * layout.agent.words + layout.agent.cell,
            &[to.x | to.y << 16],
        );
    }
    Ok(())
}
