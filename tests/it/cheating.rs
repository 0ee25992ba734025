//! A program reaches its percept, its memory, the model and its random stream, and nothing else.

use std::sync::Arc;

use percepta::kernel::{Kernels, Target};
use percepta::sim::Simulation;

use crate::common::runs::*;
use crate::common::workshop::assert_refused;

/// A program whose second line is `item` and whose fourth is `statement`.
fn assemble(item: &str, statement: &str) -> percepta::Result<Kernels> {
    let program =
        format!("// Tries its luck.\n{item}\nfn decide() -> Action {{\n{statement}\nreturn WAIT; }}");
    Kernels::assemble(&scripted(&program, "--set map.size=4"), &Target::default())
}

#[test]
fn hidden_state_is_refused_by_name_and_line() {
    assert!(
        assemble("const MEMORY_WORDS = 1u;", "let dirt = see(DIRT, Cell(1, 1)) + random() + memory(0u);")
            .is_ok()
    );
    for (statement, name) in [
        ("let dirt = fact_at(DIRT, Cell(1, 1));", "fact_at"),
        ("let dirt = read_fact(DIRT, Cell(1, 1));", "read_fact"),
        ("put(DIRT, Cell(1, 1), 0u);", "put"),
        ("let word = planes_load(0u);", "planes_load"),
        ("let word = atomicLoad(&planes_0[0]);", "planes_0"),
        ("let size = arrayLength(&minds_0);", "minds_0"),
        ("agents_0[5] = 1000u;", "agents_0"),
        ("let left = timer_left(Cell(1, 1));", "timer_left"),
        ("let dirty = global(0u);", "global"),
        ("let at = body.at;", "body"),
        ("let pointer = &body; (*pointer).at.x = 0;", "body"),
        ("sight_range = 99u;", "sight_range"),
        ("let seed = params.seed_low;", "params"),
        ("let key = tick_key;", "tick_key"),
        ("mind_row += 1u;", "mind_row"),
        ("open_stream(FOR_ACTING, 0u);", "open_stream"),
        ("let lie = misreading(DIRT, Cell(1, 1));", "misreading"),
        ("let rank = priority();", "priority"),
        ("record(most_gain());", "record"),
        ("let metrics = act(SUCK, NOWHERE, true);", "act"),
        ("let clean = end_tick().clean_squares;", "end_tick"),
        ("if false { { evolve(Cell()); } }", "evolve"),
        ("if true {} else if holds(DIRT, Cell()) {}", "holds"),
        ("let both = percept.tick > 0u && holds(DIRT, Cell());", "holds"),
        ("loop { continuing { break if !holds(DIRT, Cell()); } }", "holds"),
        ("for (; holds(DIRT, Cell());) {}", "holds"),
        ("switch percept.tick { case 1u { _ = holds(DIRT, Cell()); } default {} }", "holds"),
    ] {
        assert_refused(assemble("", statement), "script.wgsl:4", &format!("`{name}` is hidden state"));
    }
}

#[test]
fn ways_around_the_check_are_refused() {
    for (item, statement, words) in [
        ("fn peek() -> bool { return holds(DIRT, Cell()); }", "_ = peek();", "hidden state"),
        ("fn prepare(round_index: u32, item: u32) { _ = holds(DIRT, Cell()); }", "", "hidden state"),
        ("@group(0) @binding(3) var<storage, read_write> twin: array<u32>;", "_ = twin[0];", "conflict"),
        ("@group(0) @binding(40) var<storage> spare: array<u32>;", "_ = spare[0];", "owns all buffers"),
        ("var<workgroup> gossip: u32;", "gossip = 1u;", "owns all buffers"),
        ("@compute @workgroup_size(1) fn mine() { put(DIRT, Cell(), 0u); }", "", "owns all entry points"),
        (
            "fn countOneBits(secret: u32) -> u32 { set_memory(0u, secret); return 0u; }",
            "",
            "replaces a built-in",
        ),
        ("fn sense() { percept.range = 9u; }", "", "redefinition"),
        ("fn can_see(fact: u32, cell: Cell) -> bool { return true; }", "", "redefinition"),
        ("const ACCESSIBLE = true;", "", "redefinition"),
    ] {
        assert_refused(assemble(item, statement), "script.wgsl:2", words);
    }
}

#[test]
fn a_model_may_not_read_the_state_either() {
    let mut scenario = vacuum("--agent reflex");
    let model = &mut Arc::make_mut(&mut scenario.world).model;
    model.text.insert_str(0, "\n\nfn tip() -> bool { return holds(DIRT, Cell()); }\n");
    assert_refused(Simulation::new(&scenario, &cpu(1)), "model.wgsl:3", "`holds` is hidden state");
}

#[test]
fn a_forged_percept_shows_no_more() {
    let program = "const MEMORY_WORDS = 3u;
        fn decide() -> Action {
            percept.range = 15u;
            for (var index = 0u; index < WIDTH; index++) {
                let cell = Cell(i32(index), 0);
                percept.situation.at = cell;
                set_memory(0u, memory(0u) + see(DIRT, cell));
                set_memory(1u, memory(1u) | see_timer(cell) | u32(see_global(0u)));
            }
            set_memory(2u, countOneBits(see_row(DIRT, 0u, 0, 2u) | see_row(DIRT, 0u, 0, 15u)));
            return WAIT;
        }";
    let options = "--set map.size=20x1 --set environment.dirt=1 --set environment.sensor_range=1";
    let mut simulation = Simulation::new(&scripted(program, options), &cpu(1)).unwrap();
    place(&mut simulation, &[(9, 0)]);
    simulation.advance(1).unwrap();
    assert_eq!(memories(&simulation), [[3, 0, 3]]);
}

#[test]
fn a_noisy_sensor_gives_no_second_opinion() {
    // Counts the times that another way of looking, or a number past the last fact, shows more dirt.
    let program = "const MEMORY_WORDS = 2u;
        fn decide() -> Action {
            let here = percept.situation.at;
            let first = see(DIRT, here);
            let again = see(DIRT, here) | see_row(DIRT, 0u, 0, 0u) | see_row(DIRT, 1u, 0, 0u);
            let renumbered = see(FACT_COUNT, here) | see_row(FACT_COUNT + 1u, 0u, 0, 0u);
            set_memory(0u, memory(0u) + (again & ~first));
            set_memory(1u, memory(1u) + (renumbered & ~first));
            return WAIT;
        }";
    for dirt in [0, 1] {
        let floor = format!("--set environment.dirt={dirt} --set environment.static=true");
        let scenario = scripted(program, &format!("--ticks 200 {floor} --set environment.sensor_noise=0.3"));
        assert_eq!(memories(&finish(&scenario, &cpu(1))), [[0, 0]]);
    }
}

#[test]
fn nothing_passes_from_one_agent_to_another() {
    let program = "const MEMORY_WORDS = 2u;
        const TABLE_WORDS = 1u;
        var<private> left_behind: u32;
        fn decide() -> Action {
            set_memory(0u, memory(0u) + left_behind + table(0u) + 1u);
            left_behind = 100u;
            set_table(0u, 100u);
            set_memory(MEMORY_WORDS + percept.tick, 7u);
            return WAIT;
        }";
    let scenario = scripted(program, "--agents 5 --replicas 2 --ticks 4 --set map.size=4");
    for device in both_back_ends() {
        assert!(memories(&finish(&scenario, &device)).iter().all(|memory| memory[0] == 4));
    }
}
