//! The same scenario and seed give the same bits, however the work is done.

use std::collections::HashSet;

use percepta::backend::Device;
use percepta::kernel::Table;
use percepta::scenario::{Class, Scenario};
use percepta::sim::Simulation;
use percepta::study;

use crate::common::adapter;
use crate::common::runs::*;

/// All five programs together. It is long enough for a redraw, and wider than an agent's memory.
fn in_class(class: Class, size: &str) -> Scenario {
    let noise = if class.accessible { "" } else { "--set environment.sensor_noise=0.02" };
    let episodes = if class.episodic { "--set environment.episode_length=13" } else { "" };
    vacuum(&format!(
        "{ALL_PROGRAMS} --ticks 30 --set map.size=40x36 {size} {noise} {episodes} {}",
        switches(class)
    ))
}

/// With 520 agents, one thread has the replicas to itself, and several share each of them.
const CROWD: &str = "--agents 104 --replicas 2";

#[test]
fn all_32_classes_give_one_digest_at_1_2_and_7_threads() {
    let (devices, mut seen) = ([1, 2, 7].map(cpu), HashSet::new());
    for class in all_classes() {
        let scenario = in_class(class, CROWD);
        let digests = devices.each_ref().map(|device| digest(&scenario, device));
        assert_eq!(digests, [digests[0]; 3], "{class:?}");
        assert!(seen.insert(digests[0]), "{class:?} runs just like another class");
    }
}

#[test]
fn classes_give_one_digest_on_both_back_ends() {
    let Some(gpu) = adapter().map(Device::Gpu) else { return };
    for class in covering_classes() {
        let scenario = in_class(class, CROWD);
        assert_eq!(digest(&scenario, &gpu), digest(&scenario, &cpu(2)), "{class:?}");
    }
}

#[test]
fn threads_with_replicas_of_their_own_give_one_digest() {
    for class in [[false; 5], [true; 5]].map(Class::from_values) {
        let scenario = in_class(class, "--agents 2 --replicas 45");
        let digests = [1, 2, 7].map(|threads| digest(&scenario, &cpu(threads)));
        assert_eq!(digests, [digests[0]; 3], "{class:?}");
    }
}

#[test]
fn a_packed_crowd_repeats_exactly() {
    let scenario = vacuum(
        "--agent random --agent reflex --agents 1200 --replicas 1 --ticks 150 --set environment.dirt_returns_after=5",
    );
    let expected = digest(&scenario, &cpu(1));
    for device in both_back_ends().into_iter().chain([cpu(7)]) {
        let mut simulation = Simulation::new(&scenario, &device).unwrap();
        for _ in 0..3 {
            simulation.start(0..1).unwrap();
            simulation.advance(scenario.ticks).unwrap();
            assert_eq!(simulation.digest().unwrap(), expected, "{}", device.describe());
        }
    }
}

fn small_run(options: &str) -> Scenario {
    vacuum(&format!(
        "--agent reflex --agent goal-based --agents 3 --replicas 7 --ticks 60 --set map.size=16 \
         --set environment.deterministic=false {options}"
    ))
}

#[test]
fn a_replica_alone_equals_itself_in_a_batch_and_differs_from_the_others() {
    let scenario = small_run("");
    for device in both_back_ends() {
        let mut simulation = finish(&scenario, &device);
        let (digests, together) = (simulation.replica_digests().unwrap(), simulation.tally().unwrap());
        // A digest includes the replica's number, so only their results can show that replicas differ.
        let results: HashSet<_> = (0..7).map(|k| format!("{:?}", together.metrics(2 * k))).collect();
        assert_eq!(results.len(), 7);
        for k in [6, 0, 3] {
            simulation.start(k as u32..k as u32 + 1).unwrap();
            simulation.advance(scenario.ticks).unwrap();
            assert_eq!(simulation.replica_digests().unwrap(), [digests[k]]);
            assert_eq!(simulation.tally().unwrap().scores, together.scores[2 * k..][..2]);
        }
    }
}

#[test]
fn the_batch_size_changes_nothing() {
    let scenario = small_run("");
    let expected = run(&scenario, &cpu(1));
    for device in both_back_ends() {
        for batch in [1, 3, 7] {
            let run = study::run_in_batches(&scenario, &device, Some(batch), &mut ()).unwrap();
            assert_eq!((run.batch, &run.digest, &run.results), (batch, &expected.digest, &expected.results));
        }
    }
}

#[test]
fn neighbouring_seeds_share_no_replica() {
    let starts = |seed| {
        let scenario = scripted(&always("WAIT"), &format!("--agents 8 --replicas 50 --seed {seed}"));
        positions(&mut Simulation::new(&scenario, &cpu(1)).unwrap())
    };
    let all = [0, 1, 2, 1u64 << 32].map(starts).concat();
    assert_eq!(all.chunks(8).collect::<HashSet<_>>().len(), 200);
}

#[test]
fn pausing_and_measuring_change_nothing() {
    let scenario = small_run("");
    let expected = digest(&scenario, &cpu(1));
    for device in both_back_ends() {
        let mut simulation = Simulation::new(&scenario, &device).unwrap();
        for ticks in [1, 0, 29, 7, 23] {
            simulation.advance(ticks).unwrap();
            simulation.tally().unwrap();
            simulation.digest().unwrap();
            simulation.world().unwrap();
        }
        assert_eq!(simulation.digest().unwrap(), expected);
    }
}

/// Where the agents and the dirt are.
fn scene(simulation: &mut Simulation) -> (Vec<(u32, u32)>, Vec<u32>) {
    let (engine, mut planes) = (simulation.engine(), Vec::new());
    engine.for_each_row(Table::Planes.into(), 1, |_, _, word| planes.extend(word)).unwrap();
    (positions(simulation), planes)
}

#[test]
fn every_program_gets_the_same_starts_in_every_episode() {
    let episodes = |program| {
        let options = "--agents 5 --replicas 3 --set map.size=20 --set environment.episode_length=9";
        let mut simulation =
            Simulation::new(&vacuum(&format!("--agent {program} {options}")), &cpu(2)).unwrap();
        [0, 9, 9].map(|ticks| {
            simulation.advance(ticks).unwrap();
            scene(&mut simulation)
        })
    };
    let expected = episodes("random");
    assert!(expected[0] != expected[1] && expected[1] != expected[2]);
    for program in ["reflex", "model-based", "goal-based", "utility-based"] {
        assert!(episodes(program) == expected, "{program}");
    }
}

#[test]
fn a_programs_own_draws_leave_the_worlds_luck_alone() {
    let digest_with = |draws| {
        let program = format!(
            "fn decide() -> Action {{
                for (var i = 0u; i < {draws}u; i++) {{ random(); }}
                return select(NORTH + percept.tick / 3u % 4u, SUCK, see(DIRT, percept.situation.at) != 0u);
            }}"
        );
        let options =
            "--agents 9 --ticks 200 --set environment.deterministic=false --set environment.sensor_noise=0.2";
        digest(&scripted(&program, options), &cpu(1))
    };
    assert_eq!(digest_with(0), digest_with(5));
}
