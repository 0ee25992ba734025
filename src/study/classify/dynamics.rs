//! The axes that concern how the state changes: deterministic, episodic and static.

use super::rig::{OTHER_STREAM, Order, Rig};
use super::{Evidence, Verdict};
use crate::Result;

const SINGLE_STEPS: usize = 12;
/// Probes start from the states after this many ticks of random play.
const WARM_UPS: [u32; 2] = [0, 7];
/// Another action may come to the same, as two steps into walls do, so few replicas need more starts.
const SPARE_WARM_UPS: [u32; 6] = [1, 2, 3, 4, 5, 6];
const ENOUGH_CHANGED_ACTIONS: u64 = 8;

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
        let ticks = span.min(rig.room(&state));
        // A redraw would wipe the difference, so an episode's last tick stops short of it.
        let mut play = |stream| match ticks {
            0 => rig.act(&state, stream),
            _ => rig.run(&state, Order::Play, ticks, stream),
        };
        let (next, other) = (play(0)?, play(OTHER_STREAM)?);
        for (replica, number) in rig.live(&state) {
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
        state = if ticks == 0 { rig.run(&state, Order::Play, 1, 0)? } else { next };
    }
    Ok(evidence.verdict())
}

/// Changes one action. Everyone then waits, so that no later action can undo it.
pub(super) fn episodic(rig: &mut Rig) -> Result<Verdict> {
    let mut evidence = Evidence::default();
    let (mut longest_influence, mut idle_changes) = (0, 0);
    for warm_up in WARM_UPS.into_iter().chain(SPARE_WARM_UPS) {
        let is_settled = evidence.failures > 0 || evidence.probes >= ENOUGH_CHANGED_ACTIONS;
        if is_settled && SPARE_WARM_UPS.contains(&warm_up) {
            break;
        }
        let state = rig.run(&rig.start.clone(), Order::Play, warm_up.min(rig.room(&rig.start)), 0)?;
        let changed_at = state.clock.tick;
        let mut plain = rig.run(&state, Order::Play, 1, 0)?;
        let mut changed = rig.run(&state, Order::PlayOtherwise, 1, 0)?;
        // A change that did nothing, as when both moves failed, is no evidence that influence dies out.
        let (telling, idle): (Vec<_>, Vec<_>) = (rig.live(&state).into_iter()).partition(|&(replica, _)| {
            rig.room(&state) == 0 || plain.difference(&changed, replica).is_some()
        });
        idle_changes += idle.len() as u64;
        if telling.is_empty() {
            continue;
        }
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
            if rig.episode.is_some_and(|length| tick % length >= lasting) {
                rig.skip_to_redraw(&mut plain);
                rig.skip_to_redraw(&mut changed);
            }
            let ticks = (tick - changed_at).min(rig.room(&plain)).clamp(1, rig.patience().min(end - tick));
            plain = rig.run(&plain, Order::Wait, ticks, 0)?;
            changed = rig.run(&changed, Order::Wait, ticks, 0)?;
        }
        for (replica, number) in telling {
            let plain = &plain;
            evidence.add(number, survivors[replica].map(|(field, tick)| move || {
                let what = plain.describe(field);
                format!("tick {changed_at}: after another action by agent 0, {what} still differed at tick {tick}")
            }));
        }
    }
    let note = match (evidence.failures, rig.episode) {
        (0, Some(length)) if longest_influence >= rig.patience() => {
            format!(
                "an action's influence lasted as long as was watched, but past neither of 2 redraws {length} apart"
            )
        }
        (0, Some(length)) => format!(
            "an action's influence was seen for up to {longest_influence} ticks, over 2 redraws {length} apart"
        ),
        (0, None) => format!("an action's influence was seen for up to {longest_influence} ticks"),
        _ => format!("an action's influence lasted all {longest_influence} ticks watched"),
    };
    Ok(Verdict { note: Some(note), probes: evidence.probes + idle_changes, ..evidence.verdict() })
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
    let note =
        (rig.episode == Some(1)).then(|| "an episode of one tick leaves no time for change".to_owned());
    Ok(Verdict { note, ..evidence.verdict() })
}
