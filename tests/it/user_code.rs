//! Mistakes in users' programs and worlds, and what theirs can do.

use percepta::sim::Simulation;

use crate::common::runs::*;
use crate::common::workshop::assert_refused;

#[track_caller]
fn assert_named(statement: &str, words: &str) {
    let program = format!("fn decide() -> Action {{\n\n{statement}\nreturn WAIT;\n}}");
    assert_refused(Simulation::new(&scripted(&program, ""), &cpu(1)), "script.wgsl:3", words);
}

#[test]
fn mistakes_and_unsupported_wgsl_are_named_with_their_line() {
    for (statement, words) in [
        ("let x = ;", "expected expression"),
        ("let x = dirt_here();", "dirt_here"),
        ("let x: u32 = true;", "`x`"),
        ("// use: telepathy", "no library `telepathy`"),
        ("var m: mat2x2<f32>; m[0].x = f32(percept.tick);", "matrices"),
        ("let parts = frexp(f32(percept.tick));", "frexp"),
    ] {
        assert_named(statement, words);
    }
}

#[test]
fn optional_features_of_wgsl_are_named_with_their_line() {
    assert_named("let big = u64(percept.tick);", "u64");
    assert_named("let wide = f64(percept.tick);", "f64");
    assert_named("let packed = pack2x16float(vec2(f32(percept.tick)));", "pack2x16float");
}

#[test]
fn missing_and_mistyped_declarations_are_named() {
    let compile = |scenario| Simulation::new(&scenario, &cpu(1));
    assert_refused(compile(scripted("fn choose_well() {}", "")), "script.wgsl", "`decide` is missing");
    let untyped = format!("\nconst MEMORY_WORDS = 4;\n{}", always("WAIT"));
    assert_refused(compile(scripted(&untyped, "")), "script.wgsl:2", "`4u`");
    assert_refused(compile(users_world("", "S", 1, "")), "world.wgsl", "`act` is missing");
    let meddling = "fn act(action: Action, cell: Cell, granted: bool) -> Metrics {\nset_memory(0u, 1u); return Metrics(); }";
    assert_refused(compile(users_world(meddling, "S", 1, "")), "world.wgsl:2", "not open to worlds");
}

#[test]
fn only_a_run_with_floats_is_marked_as_not_portable() {
    let with_floats = always("u32(sin(f32(percept.tick)) + 2.0)");
    assert!(!run(&scripted(&with_floats, "--ticks 3"), &cpu(1)).portable);
    assert!(run(&vacuum(&format!("{ALL_PROGRAMS} --ticks 1 --replicas 1")), &cpu(2)).portable);
}

#[test]
fn died_finished_and_cut_off_are_reported_apart() {
    // Of every four replicas, one's agent dies in its third tick and two's finish in their fifth.
    let rules = "fn act(action: Action, cell: Cell, granted: bool) -> Metrics {
        let lot = replica_number() % 4u;
        if lot == 0u && episode_tick() == 2u { body.life = DIED; }
        if lot >= 2u && episode_tick() == 4u { body.life = FINISHED; }
        return Metrics(1);
    }";
    let scenario = users_world(rules, "S", 1, "--replicas 8 --ticks 10");
    for device in both_back_ends() {
        let run = run(&scenario, &device);
        let endings = run.results[0].endings;
        assert_eq!([endings.died, endings.finished, endings.cut_off], [0.25, 0.5, 0.25]);
        assert_eq!((run.agent_steps, run.results[0].score.mean), (2 * (3 + 10 + 5 + 5), 5.75));
    }
}

#[test]
fn mistaken_declarations_are_refused_in_the_authors_file() {
    let wait = "fn decide() -> Action { return WAIT; }";
    for (program, words) in [
        (format!("const SCRATCH_WORDS = 0xffffffffu;\n{wait}"), "may be at most"),
        (format!("const EXPLANATION_WORDS = 9u;\n{wait}"), "the inspector's"),
        ("fn decide() -> Action { return memory(0u); }".into(), "MEMORY_WORDS"),
        ("fn decide() -> i32 { return 0; }".into(), "does not fit"),
    ] {
        let scenario = crate::common::runs::scripted(&program, "--set map.size=4");
        let error =
            percepta::study::run(&scenario, &crate::common::runs::cpu(1), &mut ()).unwrap_err().to_string();
        assert!(
            error.split(": ").next().unwrap().contains("script.wgsl") && error.contains(words),
            "{error}"
        );
    }
}
