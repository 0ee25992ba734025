//! Settings that are legal but unusual still give sensible results, or a clear refusal.

use percepta::study;

use crate::common::runs::{both_back_ends, builtin, cpu, run, scripted, vacuum};

fn refusal(scenario: &percepta::scenario::Scenario) -> String {
    study::run(scenario, &cpu(1), &mut ()).unwrap_err().to_string()
}

#[test]
fn a_rare_slip_costs_little() {
    let score = |options: &str| {
        run(&vacuum(&format!("--agent reflex --replicas 4 {options}")), &cpu(2)).results[0].score.mean
    };
    assert!(score("--set environment.move_fails=0.001") > 0.9 * score(""));
}

#[test]
fn blind_planners_do_not_push_against_each_other() {
    let programs = "--agent model-based --agent goal-based --agent utility-based";
    let scenario = vacuum(&format!("{programs} --agents 10 --replicas 2 --set environment.sensor_range=0"));
    for result in run(&scenario, &cpu(2)).results {
        let [noise, moves, time] = ["noise", "moves", "time"].map(|name| result.metrics[name]);
        let bumps = (noise - moves - 3.0 * (time - moves)) / 2.0;
        assert!(bumps < 0.05 * moves, "{}: {bumps} of {moves}", result.agent);
    }
}

#[test]
fn a_utility_based_navigator_declines_a_trip_that_costs_more_than_it_brings() {
    let scenario =
        builtin("navigate", "--agent goal-based --agent utility-based --replicas 50 --set measure.moves=-50");
    let results = run(&scenario, &cpu(2)).results;
    assert!(results[0].score.mean < 0.0 && results[1].score.mean > 0.0);
}

#[test]
fn the_last_episode_is_measured_as_it_ended() {
    assert_eq!(run(&builtin("inspection", "--replicas 20"), &cpu(1)).results[0].endings.finished, 1.0);
    let options =
        "--set map.layout=open --set map.size=1x1 --set environment.episode_length=1 --ticks 10 --replicas 1";
    assert_eq!(run(&builtin("navigate", options), &cpu(1)).results[0].metrics["arrived"], 10.0);
}

#[test]
fn thinking_without_scratch_is_waiting_on_both_back_ends() {
    let program = "fn decide() -> Action { return select(THINKING, SUCK, is_resuming()); }";
    let scenario = scripted(program, "--set map.size=4 --ticks 3");
    for device in both_back_ends() {
        assert_eq!(run(&scenario, &device).results[0].metrics["energy"], 0.0);
    }
    let undecided = scripted(&format!("const SCRATCH_WORDS = 1u;\n{program}"), "--set map.size=4");
    assert!(refusal(&undecided).contains("returned THINKING"));
}

#[test]
fn settings_that_could_not_take_effect_are_refused() {
    assert!(refusal(&vacuum("--agent goal-based:model.sensor_range=1")).contains("would change nothing"));
    let mixed = builtin("tileworld", "--agent utility-based --set measure.moves=-0.01");
    assert!(refusal(&mixed).contains("cannot weigh the ratio `effectiveness`"));
}

#[test]
fn starting_states_covered_unevenly_are_pointed_out() {
    let table = |options| percepta::report::run_table(&run(&builtin("vacuum-two-squares", options), &cpu(1)));
    assert!(
        table("--replicas 5").contains("there are 8 starting states")
            && !table("--replicas 16").contains("biased")
    );
}

#[test]
fn moves_that_mostly_fail_still_have_lasting_consequences() {
    let classification =
        study::classify(&builtin("navigate", "--set environment.move_fails=0.9"), &cpu(2)).unwrap();
    let episodic = &classification.axes["episodic"];
    assert_eq!((episodic.holds, episodic.degree), (false, 0.0));
}
