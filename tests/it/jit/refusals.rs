//! What the compiler refuses, and its limits.

use percepta::backend::cpu::jit::{self, Atomics};

use super::{compile, kernel, map, parse};

/// Checks that the refusal mentions `what`, and points at source text that contains `at`.
fn refuses(source: &str, what: &str, at: &str) {
    let refusal = compile(source, Atomics::Shared).err().unwrap_or_else(|| panic!("{what} was accepted"));
    assert!(refusal.what.contains(what), "expected {what}: {refusal}");
    let place = &source[refusal.span.to_range().unwrap_or_else(|| panic!("{what} has no span"))];
    assert!(place.contains(at), "{what} points at `{place}`");
}

#[test]
fn features_are_refused_by_name() {
    let cases = [
        ("", "var m: mat2x2<f32>;", "matrices", "m"),
        ("", "let v = vec2(f32(id)); let w = mat2x2(v, v) * v;", "matrices", "mat2x2"),
        ("enable f16;", "let h = f16(id);", "f16", "f16"),
        ("", "let big = u64(id);", "64-bit", "u64"),
        ("fn wide(x: f64) {}", "", "64-bit", "wide"),
        ("@group(0) @binding(9) var picture: texture_2d<f32>;", "", "textures", "picture"),
        ("var<workgroup> tile: array<u32, 4>;", "", "workgroup memory", "tile"),
        ("@group(1) @binding(0) var<uniform> far: u32;", "", "bind groups", "far"),
        ("override knob: u32 = 1;", "", "overrides", "knob"),
        ("", "workgroupBarrier();", "workgroupBarrier", "workgroupBarrier"),
        ("", "storageBarrier();", "storageBarrier", "storageBarrier"),
        ("", "data[0] = subgroupAdd(id);", "subgroups", "subgroupAdd"),
        ("", "data[0] = pack2x16float(vec2(f32(id)));", "pack2x16float", "pack2x16float"),
        ("", "let parts = frexp(f32(id));", "frexp", "frexp"),
        ("@fragment fn paint() { discard; }", "", "@compute", "discard"),
        ("@compute @workgroup_size(1) fn other(@builtin(workgroup_id) w: vec3u) {}", "", "workgroup_id", "w"),
        (
            "",
            "loop { if id > 1 { continue; } let x = data[0]; continuing { break if x > 0; } }",
            "continuing",
            "",
        ),
    ];
    for (items, body, what, at) in cases {
        refuses(&kernel(items, body), what, at);
    }
}

#[test]
fn a_missing_entry_point_is_named() {
    let (module, info) = parse(&kernel("", ""));
    let refusal = jit::compile(&module, &info, "absent", Atomics::Shared).err().unwrap();
    assert!(refusal.what.contains("`absent`"));
}

/// Functions `f0` to `f{depth}`, each with `body`, in which `inner` calls the one before.
fn call_chain(depth: usize, body: &str) -> String {
    let function =
        |n| format!("fn f{n}(x: u32) -> u32 {{ {} }}\n", body.replace("inner", &format!("f{}", n - 1)));
    (1..=depth).map(function).collect::<String>() + "fn f0(x: u32) -> u32 { return x * x + 1; }"
}

#[test]
fn exponential_inlining_is_refused() {
    let items = call_chain(40, "return inner(inner(x));");
    refuses(&kernel(&items, "data[id] = f40(id);"), "this large", "");
    // Here everything folds, so the graph stays small and only the count of work can stop it.
    refuses(&kernel(&items, "data[id] = f40(1);"), "this large", "");
}

#[test]
fn deep_nesting_is_refused_before_the_stack_overflows() {
    let items = call_chain(300, "loop { return inner(x); } return 0;");
    refuses(&kernel(&items, "data[id] = f300(id);"), "nested more than", "");
    assert_eq!(map(&items, "data[id] = f90(data[id]);", &[3]), [10]);
}

#[test]
fn nested_loops_do_not_take_exponential_time() {
    let items = call_chain(20, "var y = x; for (var i = 0u; i < params.a; i++) { y = inner(y); } return y;");
    assert_eq!(map(&items, "data[id] = f20(data[id]);", &[3]), [10]);
    let items = call_chain(8, "var y = x; for (var i = 0u; i < 4; i++) { y = inner(y); } return y;");
    let expected = (0..4u32.pow(8)).fold(3u32, |x, _| x.wrapping_mul(x).wrapping_add(1));
    assert_eq!(map(&items, "data[id] = f8(data[id]);", &[3]), [expected]);
}

#[test]
fn large_frames_are_refused() {
    refuses(&kernel("", "var huge: array<u32, 100000000>; huge[id] = 1;"), "KiB of variables", "huge");
    let two = "var one: array<u32, 100000>; var two: array<u32, 100000>; one[id] = two[id];";
    refuses(&kernel("", two), "KiB of variables", "two");
}

#[test]
fn huge_results_are_refused() {
    let items = "fn blank() -> array<u32, 70000> { return array<u32, 70000>(); }";
    refuses(&kernel(items, "data[0] = blank()[id];"), "scalars at once", "return");
}
