//! Operators and built-in functions, each with its operands known and unknown when compiling.

use percepta::backend::cpu::jit::Atomics;

use super::{compile, kernel, map, run};

const INTEGERS: [u32; 12] = [0, 1, 2, 7, 31, 32, 33, 0x1234_f680, i32::MAX as u32, 1 << 31, !6, u32::MAX];

/// Evaluates `expression`, in which `a` and `b` have type `ty`, on each pair of `values`. Each pair gives
/// four results: with neither operand known, with one, with the other, and with both.
fn evaluate(ty: &str, expression: &str, values: &[u32]) -> Vec<(u32, u32, u32)> {
    let items = format!(
        "fn f(x: u32, y: u32) -> u32 {{
            let a = bitcast<{ty}>(x); let b = bitcast<{ty}>(y); return bitcast<u32>({expression});
        }}
        fn four(at: u32, x: u32, y: u32) {{
            let p = data[at]; let q = data[at + 1];
            data[at] = f(p, q); data[at + 1] = f(x, q); data[at + 2] = f(p, y); data[at + 3] = f(x, y);
        }}"
    );
    let pairs: Vec<_> = values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))).collect();
    let calls: Vec<_> =
        pairs.iter().enumerate().map(|(n, (a, b))| format!("four({n} * 4, {a}, {b});")).collect();
    let compiled = compile(&kernel(&items, &calls.concat()), Atomics::Exclusive).unwrap();
    let data = pairs.iter().flat_map(|&(a, b)| [a, b, 0, 0]).collect();
    let [data, ..] = run(&compiled, [data, vec![], vec![], vec![]], 0..1);
    data.iter().enumerate().map(|(n, &result)| (pairs[n / 4].0, pairs[n / 4].1, result)).collect()
}

fn unsigned(expression: &str, expected: impl Fn(u32, u32) -> u32) {
    for (a, b, result) in evaluate("u32", expression, &INTEGERS) {
        assert_eq!(result, expected(a, b), "{expression} for {a}, {b}");
    }
}

/// `expected` works in 64 bits, where nothing overflows.
fn signed(expression: &str, expected: impl Fn(i64, i64) -> i64) {
    for (a, b, result) in evaluate("i32", expression, &INTEGERS) {
        let (a, b) = (i64::from(a as i32), i64::from(b as i32));
        assert_eq!(result as i32, expected(a, b) as i32, "{expression} for {a}, {b}");
    }
}

fn float(expression: &str, expected: impl Fn(f64, f64) -> f64) {
    for (a, b, result) in evaluate("f32", expression, &[-2.5, -0.75, 0.5, 1.5, 3.25].map(f32::to_bits)) {
        let [a, b, result] = [a, b, result].map(|bits| f64::from(f32::from_bits(bits)));
        let expected = expected(a, b);
        let close = (result - expected).abs() <= 1e-5 * expected.abs().max(1.0);
        assert!(
            close || (result.is_nan() && expected.is_nan()),
            "{expression} for {a}, {b}: {result}, {expected}"
        );
    }
}

#[test]
fn division_never_traps() {
    unsigned("a / b", |a, b| a / b.max(1));
    unsigned("a % b", |a, b| a % b.max(1));
    signed("a / b", |a, b| if b == 0 { a } else { a / b });
    signed("a % b", |a, b| if b == 0 { 0 } else { a % b });
}

#[test]
fn division_by_any_constant_is_exact() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..40 {
        let d = (rng.i32(..) >> rng.u32(..31)) as u32 | 2;
        // The largest multiples and their neighbours are where a reciprocal is first too coarse.
        let tops = [u32::MAX / d * d, (i32::MAX / d as i32 * d as i32) as u32, 1 << 31, d, 0];
        let near = tops.iter().flat_map(|top| [top.wrapping_sub(1), *top, top.wrapping_add(1)]);
        let inputs: Vec<u32> = near.flat_map(|x| [x, x.wrapping_neg()]).collect();
        let divide =
            |ty| map("", &format!("var d = {d}u; data[id] = u32({ty}(data[id]) / {ty}(d));"), &inputs);
        assert_eq!(divide("u32"), inputs.iter().map(|x| x / d).collect::<Vec<_>>(), "by {d}");
        let signed = inputs.iter().map(|&x| (x as i32).wrapping_div(d as i32) as u32);
        assert_eq!(divide("i32"), signed.collect::<Vec<_>>(), "by {}", d as i32);
    }
}

#[test]
fn range_tests_and_rotations_survive_being_fused() {
    let inside = |x| (0..32).contains(&x);
    signed("i32(a >= 0 && b >= 0 && a < 32 && b < 32)", |a, b| i64::from(inside(a) && inside(b)));
    signed("i32(a < 0 || b >= 32 || b < 0 || a >= 32)", |a, b| i64::from(!inside(a) || !inside(b)));
    signed("i32(all(vec2(a, b) >= vec2(0)) && all(vec2(a, b) < vec2(32)))", |a, b| {
        i64::from(inside(a) && inside(b))
    });
    signed("i32(a >= 0 && a < b)", |a, b| i64::from((0..b).contains(&a)));
    unsigned("(a << b) | (a >> (32 - b))", |a, b| a.rotate_left(b));
}

#[test]
fn arithmetic_wraps_and_shifts_are_masked() {
    signed("a * b - b + -a", |a, b| a * b - b - a);
    signed("abs(a) + sign(b)", |a, b| a.abs() + b.signum());
    signed("a >> u32(b)", |a, b| a >> (b & 31));
    signed("clamp(a, b, 7)", |a, b| a.max(b).min(7));
    signed("dot(vec2(a, b), vec2(3, a))", |a, b| 3 * a + a * b);
    signed("i32(a < b) + 2 * i32(a >= b) + 4 * i32(a == b)", |a, b| {
        if a < b { 1 } else { 2 + 4 * i64::from(a == b) }
    });
    unsigned("a << b", |a, b| a << (b % 32));
    unsigned("a >> b", |a, b| a >> (b % 32));
    unsigned("select(min(a, b), ~max(a, b), a > b)", |a, b| if a > b { !a } else { a });
    unsigned("(a & b) + (a | b) * 3 + (a ^ b) * 5", |a, b| {
        (a & b).wrapping_add((a | b).wrapping_mul(3)).wrapping_add((a ^ b).wrapping_mul(5))
    });
}

#[test]
fn bit_functions() {
    let set = |a: u32| (0..32u32).filter(move |bit| a >> bit & 1 == 1);
    unsigned("firstLeadingBit(a)", |a, _| set(a).next_back().unwrap_or(u32::MAX));
    unsigned("firstTrailingBit(a)", |a, _| set(a).next().unwrap_or(u32::MAX));
    unsigned("countLeadingZeros(a)", |a, _| set(a).next_back().map_or(32, |bit| 31 - bit));
    unsigned("countTrailingZeros(a)", |a, _| set(a).next().unwrap_or(32));
    unsigned("countOneBits(a)", |a, _| set(a).count() as u32);
    unsigned("reverseBits(a)", |a, _| set(a).map(|bit| 1 << (31 - bit)).sum());
    signed("firstLeadingBit(a)", |a, _| (0..32).rfind(|bit| (a >> bit & 1 == 1) != (a < 0)).unwrap_or(-1));

    let within = |bit: u32, offset: u32, count: u32| bit >= offset && bit - offset < count;
    unsigned("extractBits(0x9abcdef1u, a, b)", |a, b| {
        set(0x9abc_def1).filter(|&bit| within(bit, a, b)).map(|bit| 1 << (bit - a)).sum()
    });
    unsigned("insertBits(0x9abcdef1u, 0x76543215u, a, b)", |a, b| {
        let bit = |bit| if within(bit, a, b) { 0x7654_3215 >> (bit - a) } else { 0x9abc_def1u32 >> bit };
        (0..32).map(|n| (bit(n) & 1) << n).sum()
    });
    signed("extractBits(a, 8, 8)", |a, _| i64::from((a >> 8) as i8));
}

#[test]
fn packing() {
    let bytes = |a: i64| (a as u32).to_le_bytes().map(|byte| i64::from(byte as i8));
    signed("dot4I8Packed(u32(a), u32(b))", |a, b| bytes(a).iter().zip(bytes(b)).map(|(x, y)| x * y).sum());
    signed("pack4xI8Clamp(vec4(a, 0, b, 0))", |a, b| {
        (a.clamp(-128, 127) & 255) | (b.clamp(-128, 127) & 255) << 16
    });
    unsigned("pack4xU8(unpack4xU8(a).wzyx)", |a, _| a.swap_bytes());
    unsigned("pack4x8unorm(unpack4x8unorm(a).wzyx)", |a, _| a.swap_bytes());
    float("unpack2x16snorm(pack2x16snorm(vec2(a, b))).y", |_, b| {
        (b.clamp(-1.0, 1.0) * 32767.0).round() / 32767.0
    });
}

#[test]
fn floats_saturate_to_integers() {
    let cases: [(f32, i32, u32); 6] = [
        (3.9, 3, 3),
        (-3.9, -3, 0),
        (3e9, 2_147_483_520, 3_000_000_000),
        (1e20, 2_147_483_520, 4_294_967_040),
        (-1e20, i32::MIN, 0),
        (f32::INFINITY, 2_147_483_520, 4_294_967_040),
    ];
    for (x, signed, unsigned) in cases {
        assert_eq!(evaluate("f32", "i32(a)", &[x.to_bits()]), [(x.to_bits(), x.to_bits(), signed as u32); 4]);
        assert_eq!(evaluate("f32", "u32(a)", &[x.to_bits()]), [(x.to_bits(), x.to_bits(), unsigned); 4]);
    }
    unsigned("f32(a)", |a, _| (a as f32).to_bits());
    signed("f32(a)", |a, _| (a as f32).to_bits().into());
}

#[test]
fn float_functions() {
    float("a % b + a / b - fma(a, b, -a)", |a, b| a % b + a / b - (a * b - a));
    float("floor(a) + 8 * ceil(b)", |a, b| a.floor() + 8.0 * b.ceil());
    float("round(a) + 8 * trunc(b)", |a, b| a.round_ties_even() + 8.0 * b.trunc());
    float("fract(a) + modf(b).fract + 8 * modf(b).whole", |a, b| {
        a.rem_euclid(1.0) + b.fract() + 8.0 * b.trunc()
    });
    float("min(a, b) + 8 * max(a, b) + saturate(a)", |a, b| a.min(b) + 8.0 * a.max(b) + a.clamp(0.0, 1.0));
    float("sign(a) + 4 * step(a, b) + f32(bool(a))", |a, b| a.signum() + if b >= a { 5.0 } else { 1.0 });
    float("sqrt(abs(a)) + inverseSqrt(b)", |a, b| a.abs().sqrt() + b.powf(-0.5));
    float("mix(a, b, 0.25) + radians(a) + degrees(b)", |a, b| {
        a + (b - a) / 4.0 + a.to_radians() + b.to_degrees()
    });
    float("smoothstep(-3.0, 5.0, a)", |a, _| {
        3.0 * ((a + 3.0) / 8.0).powi(2) - 2.0 * ((a + 3.0) / 8.0).powi(3)
    });
    float("sin(a) + 2 * cos(b) + tan(a)", |a, b| a.sin() + 2.0 * b.cos() + a.tan());
    float("sinh(a) + 2 * cosh(b) + tanh(a)", |a, b| a.sinh() + 2.0 * b.cosh() + a.tanh());
    float("asin(a) + 2 * acos(b) + atan(a) + atanh(b)", |a, b| {
        a.asin() + 2.0 * b.acos() + a.atan() + b.atanh()
    });
    float("asinh(a) + acosh(b) + atan2(a, b)", |a, b| a.asinh() + b.acosh() + a.atan2(b));
    float("exp(a) + exp2(b) + ldexp(a, i32(b))", |a, b| a.exp() + b.exp2() + a * b.trunc().exp2());
    float("log(a) + log2(b) + pow(a, b)", |a, b| a.ln() + b.log2() + a.powf(b));
}

#[test]
fn geometry() {
    float("length(vec2(a, b)) + distance(vec2(a, 1), vec2(b, 3))", |a, b| a.hypot(b) + (a - b).hypot(2.0));
    float("normalize(vec2(a, b)).y", |a, b| b / a.hypot(b));
    float("dot(cross(vec3(a, b, 0), vec3(0, 0, 1)), vec3(1, 8, 64))", |a, b| b - 8.0 * a);
    float("dot(reflect(vec2(a, b), vec2(0, 1)), vec2(1, 8))", |a, b| a - 8.0 * b);
    float("faceForward(vec2(a), vec2(b), vec2(1.0)).x", |a, b| -a * b.signum());
    // Snell's law, for a ray whose sine is 0.6.
    float("refract(vec2(0.6, -0.8), vec2(0, 1), abs(a)).y", |a, _| {
        -(1.0 - (0.6 * a).powi(2)).max(0.0).sqrt()
    });
}
