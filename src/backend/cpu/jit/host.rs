//! Rust functions that kernels call where Cranelift has no instruction.

use naga::MathFunction;

/// The address of an `extern "C" fn(f32, f32) -> f32`. Functions of one argument ignore the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Host(pub usize);

macro_rules! host {
    ($body:expr) => {{
        extern "C" fn call(x: f32, y: f32) -> f32 {
            let body: fn(f32, f32) -> f32 = $body;
            body(x, y)
        }
        Host(call as *const () as usize)
    }};
}

pub fn float_function(function: MathFunction) -> Option<Host> {
    Some(match function {
        MathFunction::Sin => host!(|x, _| x.sin()),
        MathFunction::Cos => host!(|x, _| x.cos()),
        MathFunction::Tan => host!(|x, _| x.tan()),
        MathFunction::Sinh => host!(|x, _| x.sinh()),
        MathFunction::Cosh => host!(|x, _| x.cosh()),
        MathFunction::Tanh => host!(|x, _| x.tanh()),
        MathFunction::Asin => host!(|x, _| x.asin()),
        MathFunction::Acos => host!(|x, _| x.acos()),
        MathFunction::Atan => host!(|x, _| x.atan()),
        MathFunction::Asinh => host!(|x, _| x.asinh()),
        MathFunction::Acosh => host!(|x, _| x.acosh()),
        MathFunction::Atanh => host!(|x, _| x.atanh()),
        MathFunction::Exp => host!(|x, _| x.exp()),
        MathFunction::Exp2 => host!(|x, _| x.exp2()),
        MathFunction::Log => host!(|x, _| x.ln()),
        MathFunction::Log2 => host!(|x, _| x.log2()),
        MathFunction::Atan2 => host!(f32::atan2),
        MathFunction::Pow => host!(f32::powf),
        MathFunction::Ldexp => host!(|x, exponent| (f64::from(x) * f64::from(exponent).exp2()) as f32),
        _ => return None,
    })
}

/// # Safety
///
/// `words` is valid for `count` writes.
pub unsafe extern "C" fn clear(words: *mut u32, count: u32) {
    // SAFETY: this is what the caller promises.
    unsafe { words.write_bytes(0, count as usize) }
}
