//! The axes that concern what agents sense and do: accessible and discrete.

use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::rig::{OTHER_STREAM, Order, Report, Rig};
use super::{Evidence, Verdict};
use crate::Result;
use crate::scenario::Map;
use crate::sim::{Field, Position, Snapshot};

const PERTURBED_TICKS: u32 = 4;
const PLAYED_TICKS: u32 = 16;
const FEW_VALUES: u32 = 256;
/// The fields of a [`Report`].
const FIELD_NAMES: [&str; 10] = [
    "the percept's x within the cell",
    "the percept's y within the cell",
    "the percept's facing",
    "the percept's inventory",
    "the percept's cues",
    "signal 0",
    "signal 1",
    "signal 2",
    "signal 3",
    "the action",
];

/// Changes one field of the state at a time, and then the sensor stream, and looks at the first agent's
/// percept. The degree is the share of all fields that it shows, times the share of percepts without noise.
pub(super) fn accessible(rig: &mut Rig) -> Result<Verdict> {
    let kinds = kinds_of_field(rig);
    let mut evidence = Evidence::default();
    // For each kind of field, and last for the sensor stream: probes, and failures.
    let mut counts = vec![(0, 0); kinds.len() + 1];
    let mut state = rig.start.clone();
    for tick in 0..PERTURBED_TICKS {
        for (index, count) in counts.iter_mut().enumerate() {
            let before = (evidence.probes, evidence.failures);
            match kinds.get(index) {
                Some(&kind) => {
                    perturb(rig, &state, kind, u64::from(tick) << 32 | index as u64, &mut evidence)?
                }
                None => resample(rig, &state, &mut evidence)?,
            }
            *count = (count.0 + evidence.probes - before.0, count.1 + evidence.failures - before.1);
        }
        state = rig.run(&state, Order::Play, 1, 0)?;
    }
    let passed = |&(probes, failures): &(u64, u64)| 1.0 - failures as f64 / probes.max(1) as f64;
    let cells = rig.scenario().map.cells.len() as f64;
    let weighted = kinds.iter().zip(&counts).filter(|(_, count)| count.0 > 0);
    let (seen, all) = weighted.fold((0.0, 0.0), |(seen, all), (kind, count)| {
        let fields = if matches!(kind, Field::Global { .. } | Field::Body { .. }) { 1.0 } else { cells };
        (seen + fields * passed(count), all + fields)
    });
    let shown = if all > 0.0 { seen / all } else { 1.0 };
    Ok(Verdict { degree: shown * passed(&counts[kinds.len()]), ..evidence.verdict() })
}

/// One field of each kind. Those on a cell stand for the same on every cell.
fn kinds_of_field(rig: &Rig) -> Vec<Field> {
    let (layout, cell) = (rig.layout(), Position { x: 0, y: 0 });
    let (body, map) = (layout.agent, &rig.scenario().map);
    let mut kinds: Vec<_> =
        (1..layout.changing_planes.len()).map(|plane| Field::Changing { plane, cell }).collect();
    kinds.extend(layout.has_rivals.then_some(Field::Changing { plane: 0, cell }));
    // On a map of one cell the agent knows that it does not stand in a wall.
    kinds.extend(
        (usize::from(map.cells.len() == 1)..layout.fixed_planes.len())
            .map(|plane| Field::Fixed { plane, cell }),
    );
    kinds.extend((layout.timer_words > 0).then_some(Field::Timer { cell }));
    kinds.extend((0..layout.header.metrics - layout.header.globals).map(|index| Field::Global { index }));
    for agent in 0..layout.agents.min(2) {
        let pose = body.facing_bit.into_iter().chain(body.held_bit).map(|bit| (body.status, bit));
        // Where agents are rivals, their places are in a plane.
        let place = (agent > 0 && !layout.has_rivals && map.width > 1).then_some((body.cell, 1));
        let parts = pose.chain(place).chain((body.within_cell..body.words).map(|word| (word, 1)));
        kinds.extend(parts.map(|(word, bit)| Field::Body { agent, word, bit }));
    }
    kinds
}

/// A passable cell, chosen by a key, so that a replica probed alone gets the same one.
fn some_cell(map: &Map, round: u64, replica: u32) -> Position {
    let first = xxh3_64_with_seed(&replica.to_le_bytes(), round) as usize % map.cells.len();
    let index =
        (first..map.cells.len()).chain(0..first).find(|&index| map.cells[index] != Map::WALL).unwrap_or(0);
    Position { x: index as u32 % map.width, y: index as u32 / map.width }
}

fn perturb(rig: &mut Rig, state: &Snapshot, kind: Field, round: u64, evidence: &mut Evidence) -> Result<()> {
    let is_shared = matches!(kind, Field::Fixed { .. });
    let cells: Vec<_> = (rig.replicas.clone())
        .map(|number| some_cell(&rig.scenario().map, round, if is_shared { 0 } else { number }))
        .collect();
    let mut changed = state.clone();
    let change = |(replica, &cell)| {
        let field = match kind {
            Field::Fixed { plane, .. } => Field::Fixed { plane, cell },
            Field::Changing { plane, .. } => Field::Changing { plane, cell },
            Field::Timer { .. } => Field::Timer { cell },
            other => other,
        };
        ((is_shared && replica > 0) || changed.perturb(replica, field)).then_some(field)
    };
    let fields: Vec<_> = cells.iter().enumerate().map(change).collect();
    let (before, after) = (rig.reports(state.clone(), &cells, 0)?, rig.reports(changed, &cells, 0)?);
    for (replica, number) in rig.numbered() {
        if let (Some(field), Some(unseen)) =
            (fields[replica], looks_the_same(&before[replica], &after[replica]))
        {
            let tick = state.clock.tick;
            evidence.add(
                number,
                unseen.then_some(|| {
                    format!("tick {tick}: agent 0 did not notice a change to {}", state.describe(field))
                }),
            );
        }
    }
    Ok(())
}

fn resample(rig: &mut Rig, state: &Snapshot, evidence: &mut Evidence) -> Result<()> {
    let (one, other) = (rig.reports(state.clone(), &[], 0)?, rig.reports(state.clone(), &[], OTHER_STREAM)?);
    for (replica, number) in rig.numbered() {
        if let Some(same) = looks_the_same(&one[replica], &other[replica]) {
            let tick = state.clock.tick;
            evidence.add(
                number,
                (!same).then_some(|| {
                    format!("tick {tick}: sensor noise gave agent 0 two percepts of one state")
                }),
            );
        }
    }
    Ok(())
}

/// To the first agent, if it is active.
fn looks_the_same(one: &[Option<Report>], other: &[Option<Report>]) -> Option<bool> {
    Some(one[0].as_ref()?.view == other[0].as_ref()?.view)
}

/// Counts the values that each field of the percept and the action take in random play.
pub(super) fn discrete(rig: &mut Rig) -> Result<Verdict> {
    let mut values = vec![HashSet::new(); FIELD_NAMES.len()];
    let mut probes = 0;
    let mut state = rig.start.clone();
    let agents = (rig.replicas.len() * rig.layout().agents) as u32;
    for _ in 0..PLAYED_TICKS.max(4 * FEW_VALUES / agents) {
        for report in rig.reports(state.clone(), &[], 0)?.iter().flatten().flatten() {
            probes += 1;
            values.iter_mut().zip(&report.fields).for_each(|(seen, &value)| _ = seen.insert(value));
        }
        state = rig.run(&state, Order::Play, 1, 0)?;
    }
    // A field that names a cell may take as many values as the map is wide.
    let side = rig.scenario().map.width.max(rig.scenario().map.height);
    let are_many =
        |seen: &HashSet<u32>| seen.len() > FEW_VALUES as usize && seen.iter().any(|&value| value >= side);
    let many: Vec<_> = FIELD_NAMES.iter().zip(&values).filter(|(_, seen)| are_many(seen)).collect();
    let most = values.iter().map(HashSet::len).max().unwrap_or(0);
    Ok(Verdict {
        holds: many.is_empty(),
        degree: 1.0 - many.len() as f64 / FIELD_NAMES.len() as f64,
        probes,
        witness: many
            .first()
            .map(|(name, seen)| format!("{name} took {} values in {probes} percepts", seen.len())),
        note: Some(format!("no field took more than {most} values")),
        ..Verdict::default()
    })
}
