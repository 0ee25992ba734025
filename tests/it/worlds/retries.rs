//! `RETRIES`: an agent that is refused its cell chooses again within the tick.

use percepta::backend::Device;
use percepta::sim::Simulation;

use super::{played_by, rewritten};
use crate::common::adapter;
use crate::common::runs::*;

#[test]
fn each_retry_lets_one_more_rival_have_a_site() {
    // Everyone wants the first free site of the four at the left.
    let program = "fn decide() -> Action {
        var site = 0;
        for (; site < 3 && see(AGENT, Cell(site, 0)) != 0u; site++) {}
        return 4u * u32(percept.situation.at.x - site);
    }";
    let options = "--agents 3 --replicas 20 --set map.text=44400000000000 --set environment.least_vision=6";
    for retries in 0..=3 {
        let scenario = played_by(builtin("sugarscape", options), program);
        let scenario = rewritten(scenario, "RETRIES = 3u", &format!("RETRIES = {retries}u"));
        let mut simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
        place(&mut simulation, &[(4, 0), (5, 0), (6, 0)]);
        simulation.advance(1).unwrap();
        for crowd in positions(&mut simulation).chunks(3) {
            assert_eq!(crowd.iter().filter(|(x, _)| *x < 3).count(), (retries + 1).min(3), "{crowd:?}");
        }
        assert!(simulation.tally().unwrap().counts.iter().all(|counts| counts.steps == 3), "each acts once");
    }
}

#[test]
fn slices_of_any_size_change_nothing() {
    let Some(mut gpu) = adapter() else { return };
    let scenario = builtin(
        "sugarscape",
        "--agent goal-based:memory=8 --agent reflex --agents 250 --replicas 2 --ticks 5",
    );
    let expected = run(&scenario, &cpu(1));
    assert!(expected.results[0].thought > 1.0, "the searches are too short to cut");
    assert_ne!(
        run(&rewritten(scenario.clone(), "RETRIES = 3u", "RETRIES = 2u"), &cpu(1)).results,
        expected.results
    );
    for slice_outcomes in [gpu.cuts.slice_outcomes, 100, 1] {
        gpu.cuts.slice_outcomes = slice_outcomes;
        assert_eq!(
            run(&scenario, &Device::Gpu(gpu.clone())).digest,
            expected.digest,
            "slices of {slice_outcomes}"
        );
    }
}

#[test]
fn threads_that_share_one_replica_change_nothing() {
    for replacement in [false, true] {
        let options =
            format!("--agents 250 --replicas 1 --ticks 40 --set environment.replacement={replacement}");
        let scenario = builtin("sugarscape", &format!("{ALL_PROGRAMS} {options}"));
        let digests = [1, 2, 7].map(|threads| digest(&scenario, &cpu(threads)));
        assert_eq!(digests, [digests[0]; 3], "{options}");
    }
}
