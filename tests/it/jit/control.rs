//! Control flow, variables, buffers and atomics.

use percepta::backend::cpu::jit::{Atomics, Binding};

use super::{bind, compile, kernel, map, run};

/// Checks that `body` turns each `x` into the `y` that `expected` gives.
fn check(items: &str, body: &str, expected: impl Fn(u32) -> u32) {
    let inputs: Vec<u32> = (0..70).chain([1000, 1 << 31, u32::MAX]).collect();
    let outputs = map(items, &format!("let x = data[id]; var y = 0u; {body} data[id] = y;"), &inputs);
    assert_eq!(outputs, inputs.into_iter().map(expected).collect::<Vec<_>>(), "{body}");
}

#[test]
fn loops_agree_whether_unrolled_or_kept() {
    for rounds in [0, 1, 6, 8, 9, 32, 33, 100] {
        let body = format!(
            "for (var i = 0u; i < {rounds}; i++) {{ if i == x {{ break; }} if (i + x) % 3 == 0 {{ continue; }} y += i; }}"
        );
        check("", &body, |x| (0..rounds.min(x)).filter(|i| !i.wrapping_add(x).is_multiple_of(3)).sum());
    }
    check("", "loop { let old = y; continuing { y += 2; break if old >= x % 64; } }", |x| {
        (x % 64).next_multiple_of(2) + 2
    });
}

#[test]
fn a_change_that_takes_rounds_to_arrive_is_not_folded_away() {
    let body =
        "var a = 0u; var b = 0u; for (var i = 0u; i < x % 8; i++) { y = b; b = a; if i == 1 { a = 9; } }";
    check("", body, |x| if x % 8 >= 4 { 9 } else { 0 });
}

#[test]
fn a_variable_in_a_loop_starts_afresh_each_round() {
    check(
        "",
        "for (var i = 0u; i < x % 8; i++) { var a: array<u32, 40>; a[x % 40] += 1; y += a[x % 40]; }",
        |x| x % 8,
    );
}

#[test]
fn a_loop_on_a_flag_keeps_its_loads_after_its_stores() {
    let body = "var again = true; while again { data[id] += 2; again = data[id * params.a] < 9; }";
    assert_eq!(map("", body, &[0, 7, 20]), [10, 9, 22]);
}

#[test]
fn a_store_reaches_every_index_that_may_be_the_same() {
    let body = "let same = id * params.a; let old = data[id]; data[same] = 5; data[id] += old;";
    assert_eq!(map("", body, &[1, 2]), [6, 7]);
    check("", "var a: array<u32, 9>; a[2] = 1; a[x] = 7; a[3] = 4; y = a[2] + a[x];", |x| match x {
        2 => 14,
        3 => 5,
        _ => 8,
    });
}

#[test]
fn switches_and_early_returns() {
    let items = "fn find(x: u32) -> u32 {
        for (var i = 0u; i < 4; i++) {
            switch x + i { case 3, 9: { return 10 + i; } case 1, default: { continue; } case 20: { if i > 1 { break; } return 7; } }
            return 99;
        }
        return 0;
    }";
    check(items, "y = find(x);", |x| match (0..4).find(|&i| [3, 9, 20].contains(&x.wrapping_add(i))) {
        Some(i) if x == 20 - i => [7, 7, 99, 99][i as usize],
        Some(i) => 10 + i,
        None => 0,
    });
}

#[test]
fn private_variables_start_afresh_and_pointers_reach_them() {
    let items = "struct Tally { total: u32, bins: array<vec2<u32>, 3> }
        var<private> tally = Tally(5, array<vec2<u32>, 3>());
        fn bump(p: ptr<private, u32>, by: u32) { *p += by; }
        fn double(p: ptr<function, u32>) { *p *= 2; }";
    let body = "bump(&tally.total, 1); tally.bins[x % 3][x % 2] += 10; y = tally.total + tally.bins[1].y; double(&y);";
    check(items, body, |x| if x % 6 == 1 { 32 } else { 12 });
}

#[test]
fn indexes_are_clamped() {
    check("const T = array(5u, 6, 7, 8, 9, 10);", "y = T[x];", |x| 5 + x.min(5));
    check("", "y = vec3(x, 1, 2)[i32(x)];", |x| x.min(2));
    check("", "let a = array(x, 1, 2, 3, 4, 5, 6); y = a[x];", |x| x.min(6));
    check("", "var a: array<u32, 1000>; a[x] = 3; y = a[999] + a[1];", |x| {
        if x == 1 || x >= 999 { 3 } else { 0 }
    });
    check("", "var a: array<array<bool, 2>, 3>; a[x][x] = true; let b = a; y = u32(b[2][1]);", |x| {
        u32::from(x >= 2)
    });
}

#[test]
fn a_frame_of_many_pages_works() {
    check("", "var a: array<u32, 100000>; a[x] = 1; a[99999] += 2; y = a[x];", |x| {
        if x > 99_999 { 3 } else { 1 }
    });
}

#[test]
fn a_guarded_load_stays_in_its_branch() {
    // Loading regardless would read gigabytes past the buffer.
    let body =
        "let x = data[id]; data[id] = u32(x < arrayLength(&data) && data[x] == 0xf0000000) + params.c;";
    assert_eq!(map("", body, &[2, 0x7000_0000, 0xf000_0000]), [4, 3, 3]);
}

#[test]
fn only_the_given_invocations_run() {
    let compiled = compile(&kernel("", "data[id] = id + invocation.y;"), Atomics::Shared).unwrap();
    let fresh = || [vec![9; 5], vec![], vec![], vec![]];
    assert_eq!(run(&compiled, fresh(), 1..4)[0], [9, 1, 2, 3, 9]);
    assert_eq!(run(&compiled, fresh(), 3..3)[0], [9; 5]);
}

#[test]
fn buffers_have_wgsl_layout() {
    let source = "struct Item { a: u32, b: vec3<u32> }
        struct List { count: u32, items: array<Item> }
        @group(0) @binding(0) var<storage, read_write> list: List;
        @compute @workgroup_size(1) fn main() {
            list.count = arrayLength(&list.items);
            list.items[list.count - 1] = Item(1, vec3(2, 3, 4));
        }";
    let [words, ..] =
        run(&compile(source, Atomics::Shared).unwrap(), [vec![0; 20], vec![], vec![], vec![]], 0..1);
    assert_eq!(words, [2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 3, 4, 0]);
}

#[test]
fn atomics_give_the_old_value() {
    let body = "let c = &counters[0]; let b = &balances[0];
        atomicStore(c, 12);
        data[0] = atomicAdd(c, 3); data[1] = atomicSub(c, 1); data[2] = atomicAnd(c, 7); data[3] = atomicOr(c, 9);
        data[4] = atomicXor(c, 5); data[5] = atomicMax(c, 0xffffffff); data[6] = atomicMin(c, 4);
        data[7] = atomicExchange(c, 8);
        let miss = atomicCompareExchangeWeak(c, 7, 1); let hit = atomicCompareExchangeWeak(c, 8, 2);
        data[8] = miss.old_value + u32(miss.exchanged); data[9] = hit.old_value + u32(hit.exchanged);
        data[10] = atomicLoad(c);
        atomicMin(b, -5); data[11] = u32(atomicMax(b, 6));";
    for atomics in [Atomics::Shared, Atomics::Exclusive] {
        let compiled = compile(&kernel("", body), atomics).unwrap();
        let [data, counters, balances, _] = run(&compiled, [vec![0; 12], vec![0], vec![0], vec![]], 0..1);
        assert_eq!(data, [12, 15, 14, 6, 15, 10, u32::MAX, 4, 8, 9, 2, -5i32 as u32]);
        assert_eq!((counters, balances), (vec![2], vec![6]));
    }
}

#[test]
fn shared_atomics_lose_nothing_between_threads() {
    struct Shared([Binding; 4]);
    // SAFETY: the kernel touches the buffers through atomics alone.
    unsafe impl Sync for Shared {}

    let compiled = compile(&kernel("", "atomicAdd(&counters[0], 1);"), Atomics::Shared).unwrap();
    let mut buffers = [vec![], vec![0], vec![], vec![]];
    let shared = &Shared(bind(&mut buffers));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            // SAFETY: the counter outlives the scope, and is shared through real atomics.
            scope.spawn(|| unsafe { compiled.run(&{ shared }.0, 0..500_000) });
        }
    });
    assert_eq!(buffers[1], [2_000_000]);
}

#[test]
fn what_is_known_leaves_no_code() {
    let items = "struct Settings { noisy: bool, rounds: u32 }
        const settings = Settings(false, 5);
        struct Outcome { gain: u32, unused: u32 }
        fn predict(action: u32, x: u32) -> Outcome {
            if settings.noisy { data[x] = 0; }
            switch action { case 2: { return Outcome(x, data[x] / x); } default: { return Outcome(x * 0, x); } }
        }";
    let search = "var sum = 0u; let x = data[id];
        for (var a = 0u; a < settings.rounds; a++) { sum += predict(a, x).gain; }
        data[id] = sum + 1;";
    let [folded, plain] =
        [search, "data[id] += 1;"].map(|body| compile(&kernel(items, body), Atomics::Exclusive).unwrap());
    assert_eq!(folded.machine_code(), plain.machine_code());
}

#[test]
fn small_branches_become_selects() {
    let items = "fn pick(x: u32) -> u32 { if x > 3 && x < params.a { return x * x; } return 7; }";
    let bodies = [
        "data[id] = pick(data[id]);",
        "let x = data[id]; let c = (x > 3) & (x < params.a); data[id] = select(7, x * x, c);",
    ];
    let [branchy, plain] = bodies.map(|body| compile(&kernel(items, body), Atomics::Exclusive).unwrap());
    assert_eq!(branchy.machine_code(), plain.machine_code());
}
