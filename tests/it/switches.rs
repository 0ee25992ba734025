//! Each of the five switches has its own effect, and accidents happen as often as their settings say.

use percepta::scenario::Class;
use percepta::sim::Simulation;

use crate::common::runs::*;

/// Moves, sucks, and then watches the floor for a tick, noting any sign of each axis.
const PROBE: &str = "
    const SAW_FAR = 0u;
    const SUCK_FAILED = 1u;
    const CALLS = 2u;
    const FLOOR_CHANGED = 3u;
    const MOVED_IN_CELL = 4u;
    const LAST_PATCH = 5u;
    const LAST_PLACE = 6u;
    const MEMORY_WORDS = 7u;
    fn mark(word: u32, sign: bool) { set_memory(word, memory(word) | u32(sign)); }
    fn decide() -> Action {
        let phase = percept.tick % 4u;
        mark(SAW_FAR, see(WALL, percept.situation.at + 50) != 0u);
        mark(SUCK_FAILED, phase == 2u && see(DIRT, percept.situation.at) != 0u && (memory(LAST_PATCH) & PATCH_MIDDLE) != 0u);
        mark(FLOOR_CHANGED, phase == 3u && nearby(DIRT) != memory(LAST_PATCH));
        mark(MOVED_IN_CELL, phase == 1u && pack_cell(percept.within_cell) != memory(LAST_PLACE));
        set_memory(CALLS, memory(CALLS) + 1u);
        set_memory(LAST_PATCH, nearby(DIRT));
        set_memory(LAST_PLACE, pack_cell(percept.within_cell));
        return array(NORTH + random_below(4u), SUCK, WAIT, WAIT)[phase];
    }";

#[test]
fn an_agent_can_tell_all_32_classes_apart() {
    for class in all_classes() {
        let scenario = scripted(PROBE, &format!("--replicas 64 --set map.size=16 {}", switches(class)));
        let mut simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
        simulation.advance(48).unwrap();
        let signs = memories(&simulation);
        let noted = |word: usize| signs.iter().any(|memory| memory[word] != 0);
        simulation.advance(12).unwrap();
        let calls = memories(&simulation)[0][2];
        // An episode lasts 50 ticks, and minds do not outlast it.
        assert!([10, 60].contains(&calls), "{calls} calls in {class:?}");
        assert_eq!(Class::from_values([noted(0), !noted(1), calls == 10, !noted(3), !noted(4)]), class);
    }
}

#[test]
fn thought_takes_world_time_only_in_a_dynamic_world() {
    let program = "const MEMORY_WORDS = 1u;
        fn decide() -> Action {
            set_memory(0u, 1u - memory(0u));
            spend_thought(memory(0u) * 30u, false);
            return SUCK;
        }";
    let sucks = |options| {
        run(&scripted(program, &format!("--ticks 100 --set {options}")), &cpu(1)).results[0].metrics["time"]
    };
    assert_eq!(sucks("environment.static=true"), 100.0);
    assert_eq!(sucks("environment.thought_per_tick=31"), 100.0);
    // Three ticks of thought, then one of work.
    assert_eq!(sucks("environment.thought_per_tick=10"), 25.0);
}

#[test]
fn dirt_returns_after_exactly_its_delay() {
    for delay in [1u32, 7, 256, 300] {
        let options = format!(
            "--set map.size=20 --set environment.dirt=1 --set environment.dirt_returns_after={delay}"
        );
        for ticks in [3 * delay, 3 * delay + 1] {
            let run = run(&scripted(&always("SUCK"), &format!("{options} --ticks {ticks}")), &cpu(1));
            assert_eq!(run.results[0].metrics["cleaned"], f64::from(ticks.div_ceil(delay)), "delay {delay}");
        }
    }
}

/// Asserts that a metric's mean over 4,000 replicas is within four standard errors of `expected`.
#[track_caller]
fn assert_mean(program: &str, options: &str, metric: &str, expected: f64) {
    let measure = format!("--set measure.cleaned=0 --set measure.energy=0 --set measure.{metric}=1");
    let scenario = scripted(program, &format!("--replicas 4000 {measure} {options}"));
    let score = run(&scenario, &cpu(2)).results[0].score;
    let standard_error = (score.ci95.unwrap()[1] - score.mean) / 1.96;
    assert!((score.mean - expected).abs() <= 4.0 * standard_error, "{options}: {score:?}, not {expected}");
}

#[test]
fn squares_start_dirty_at_the_stated_rate() {
    let options = "--ticks 1 --set map.size=10 --set environment.dirt=0.3";
    assert_mean(&always("WAIT"), options, "clean_squares", 70.0);
}

#[test]
fn dirt_strikes_at_the_stated_rate() {
    for (chance, ticks) in [(0.0002f64, 100), (0.005, 50), (0.1, 10), (0.9, 3), (1.0, 3)] {
        let options = format!(
            "--ticks {ticks} --set map.size=45x3 --set environment.dirt=0 --set environment.dirt_chance={chance}"
        );
        let expected = (0..ticks).map(|tick| 135.0 * (1.0 - chance).powi(tick)).sum();
        assert_mean(&always("WAIT"), &options, "clean_squares", expected);
    }
}

#[test]
fn sucks_and_moves_fail_at_the_stated_rates() {
    let options =
        "--ticks 2 --agents 25 --set map.size=5 --set environment.dirt=1 --set environment.suck_fails=0.25";
    assert_mean(&always("SUCK"), options, "cleaned", 1.0 - 0.25 * 0.25);
    // A move that does not fail bumps into the wall, which makes 2 more noise.
    let options = "--ticks 100 --set map.size=1 --set environment.move_fails=0.3";
    assert_mean(&always("NORTH"), options, "noise", 100.0 * (1.0 + 2.0 * 0.7));
}

#[test]
fn the_sensor_errs_at_the_stated_rate_both_ways() {
    let moves_on_seeing_dirt = always("select(WAIT, NORTH, see(DIRT, percept.situation.at) != 0u)");
    for (dirt, expected) in [(0, 10.0), (1, 90.0)] {
        let floor = format!("--set map.size=1 --set environment.static=true --set environment.dirt={dirt}");
        assert_mean(
            &moves_on_seeing_dirt,
            &format!("--ticks 100 {floor} --set environment.sensor_noise=0.1"),
            "moves",
            expected,
        );
    }
}
