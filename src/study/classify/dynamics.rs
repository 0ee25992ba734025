//! The axes that concern how the state changes: deterministic, episodic and static.

use super::rig::{OTHER_STREAM, Order, Rig};
use super::{Evidence, Verdict};
use crate::Result;

const SINGLE_STEPS: usize = 12;
/// Probes start from the states after this many ticks of random play.
const WARM_UPS: [u32; 2] = [0, 7];

/// Single steps, which measure how often something happens, and then ever longer spans.
fn spans(rig: &Rig) -> impl Iterator<Item = u32> + use<> {
    std::iter::repeat_n(1, SINGLE_STEPS).chain((1..=rig.patience().ilog2()).map(|power| 1 << power))
}

/// Replays the same actions with another transition stream.
pub(super) fn deterministic(rig: &mut Rig) -> Result<Verdict> {
    let mut evidence = Evidence::default();
    let mut state = rig.start.clone();
    for span in spans(rig) {
        if span > 1 && evidence.failures > 0 {
            break;
        }
        let ticks = span.min(rig.room(&state)).max(1);
        let other = rig.run(&state, Order::Play, ticks, OTHER_STREAM)?;
        let next = rig.run(&state, Order::Play, ticks, 0)?;
        for (replica, number) in rig.live(&state) {
            // A redraw wipes the difference from the state, but not from the score.
            let score =
                || next.scored_differently(&other, replica).map(|agent| format!("agent {agent}'s score"));
            let difference =
                next.difference(&other, replica).map(|field| next.describe(field)).or_else(score);
            let (from, to) = (state.clock.tick, next.clock.tick);
            evidence.add(
                number,
                difference.map(|what| {
                    move || {
                        format!(
                            "tick {from} to {to}: the same actions, with other luck, left {what} different"
                        )
                    }
                }),
            );
        }
        state = next;
    }
    Ok(evidence.verdict())
}

/// Changes one action. Everyone then waits, so that no later action can undo it.
pub(super) fn episodic(rig: &mut Rig) -> Result<Verdict> {
    let mut evidence = Evidence::default();
    let mut longest_influence = 0;
    for warm_up in WARM_UPS {
        let state = rig.run(&rig.start.clone(), Order::Play, warm_up.min(rig.room(&rig.start)), 0)?;
        let changed_at = state.clock.tick;
        let mut plain = rig.run(&state, Order::Play, 1, 0)?;
        let mut changed = rig.run(&state, Order::PlayOtherwise, 1, 0)?;
        // Where nothing is redrawn, an influence that outlasts the watch is taken to last.
        let lasting = changed_at + rig.patience();
        let (judged_from, end) = rig.episode.map_or((lasting, lasting), |length| (length, 2 * length));
        let mut survivors = vec![None; rig.replicas.len()];
        loop {
            let tick = plain.clock.tick;
            for (replica, survivor) in survivors.iter_mut().enumerate() {
                if let Some(field) = plain.difference(&changed, replica) {
                    longest_influence = longest_influence.max(tick - changed_at);
                    *survivor = survivor.or((tick >= judged_from).then_some((field, tick)));
                }
            }
            if tick >= end {
                break;
            }
            let ticks = (tick - changed_at).min(rig.room(&plain)).clamp(1, end - tick);
            plain = rig.run(&plain, Order::Wait, ticks, 0)?;
            changed = rig.run(&changed, Order::Wait, ticks, 0)?;
        }
        for (replica, number) in rig.live(&state) {
            let plain = &plain;
            evidence.add(number, survivors[replica].map(|(field, tick)| move || {
                let what = plain.describe(field);
                format!("tick {changed_at}: after another action by agent 0, {what} still differed at tick {tick}")
            }));
        }
    }
    let note = match (evidence.failures, rig.episode) {
        (0, Some(length)) => format!(
            "an action's influence was seen for up to {longest_influence} ticks, over 2 redraws {length} apart"
        ),
        (0, None) => format!("an action's influence was seen for up to {longest_influence} ticks"),
        _ => format!("an action's influence lasted all {longest_influence} ticks watched"),
    };
    Ok(Verdict { note: Some(note), ..evidence.verdict() })
}

/// Has every agent take the null action, which is also what a thinking agent takes.
pub(super) fn r#static(rig: &mut Rig) -> Result<Verdict> {
    let mut evidence = Evidence::default();
    for warm_up in WARM_UPS {
        let mut state = rig.run(&rig.start.clone(), Order::Play, warm_up.min(rig.room(&rig.start) / 2), 0)?;
        for span in spans(rig) {
            let ticks = span.min(rig.room(&state));
            if ticks == 0 || (span > 1 && evidence.failures > 0) {
                break;
            }
            let next = rig.run(&state, Order::Wait, ticks, 0)?;
            for (replica, number) in rig.live(&state) {
                let (from, to, next) = (state.clock.tick, next.clock.tick, &next);
                evidence.add(
                    number,
                    state.difference(next, replica).map(|field| {
                        move || {
                            format!(
                                "tick {from} to {to}: {} changed while every agent waited",
                                next.describe(field)
                            )
                        }
                    }),
                );
            }
            state = next;
        }
    }
    Ok(evidence.verdict())
}
