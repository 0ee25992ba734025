//! The built-in functions that pack a vector into a word, and unpack it.

use naga::BinaryOperator::{Add, And, Divide, InclusiveOr, Multiply, ShiftLeft};
use naga::ScalarKind::{Float, Sint, Uint};
use naga::{MathFunction, ScalarKind};

use super::Scalars;
use super::math::Math;
use crate::backend::cpu::jit::graph::{Term, Unary};

/// The field that stands for 1.0.
fn full_scale(kind: ScalarKind, fields: u32) -> Term {
    Term::float(((1 << (32 / fields - u32::from(kind == Sint))) - 1) as f32)
}

impl Math<'_> {
    pub fn packing(&mut self, function: MathFunction, operands: &[Scalars]) -> Option<Scalars> {
        use MathFunction::*;
        let a = &operands[0];
        Some(match function {
            Pack4xI8 | Pack4xU8 => self.pack(a),
            Pack4xI8Clamp | Pack4xU8Clamp => {
                let (low, high) = if self.kind == Sint { (-128, 127) } else { (0i32, 255) };
                let clamp = |&x| self.clamp(x, Term::int(low as u32), Term::int(high));
                let fields: Scalars = a.iter().map(clamp).collect();
                self.pack(&fields)
            }
            Pack4x8snorm | Pack2x16snorm => self.pack_normalised(a, Sint),
            Pack4x8unorm | Pack2x16unorm => self.pack_normalised(a, Uint),
            Unpack4xI8 => self.unpack(a[0], Sint, 4),
            Unpack4xU8 => self.unpack(a[0], Uint, 4),
            Unpack4x8snorm => self.unpack_normalised(a[0], Sint, 4),
            Unpack4x8unorm => self.unpack_normalised(a[0], Uint, 4),
            Unpack2x16snorm => self.unpack_normalised(a[0], Sint, 2),
            Unpack2x16unorm => self.unpack_normalised(a[0], Uint, 2),
            Dot4I8Packed | Dot4U8Packed => {
                let kind = if function == Dot4I8Packed { Sint } else { Uint };
                let [a, b] = [a[0], operands[1][0]].map(|word| self.unpack(word, kind, 4));
                [self.dot(&a, &b)].into()
            }
            _ => return None,
        })
    }

    fn pack(&mut self, fields: &[Term]) -> Scalars {
        let width = 32 / fields.len() as u32;
        let mut unsigned = self.with_kind(Uint);
        let add_field = |word, (index, &field)| {
            let (mask, shift) = (Term::int((1 << width) - 1), Term::int(index * width));
            unsigned.chain(field, [(And, mask), (ShiftLeft, shift), (InclusiveOr, word)])
        };
        [(0u32..).zip(fields).fold(Term::ZERO, add_field)].into()
    }

    fn unpack(&mut self, word: Term, kind: ScalarKind, fields: u32) -> Scalars {
        let (mut math, width) = (self.with_kind(kind), 32 / fields);
        (0..fields).map(|index| math.extract_bits(word, Term::int(index * width), Term::int(width))).collect()
    }

    fn pack_normalised(&mut self, values: &[Term], kind: ScalarKind) -> Scalars {
        let (low, scale) = (if kind == Sint { -1.0 } else { 0.0 }, full_scale(kind, values.len() as u32));
        let quantise = |&x| {
            let x = self.clamp(x, Term::float(low), Term::float(1.0));
            let x = self.chain(x, [(Multiply, scale), (Add, Term::float(0.5))]);
            let x = self.graph.unary(Unary::Floor, x);
            self.graph.unary(Unary::FloatToSigned, x)
        };
        let fields: Scalars = values.iter().map(quantise).collect();
        self.pack(&fields)
    }

    fn unpack_normalised(&mut self, word: Term, kind: ScalarKind, fields: u32) -> Scalars {
        let unpacked = self.unpack(word, kind, fields);
        let mut float = self.with_kind(Float);
        let normalise = |&field| {
            let x = float.graph.unary(Unary::SignedToFloat, field);
            let x = float.op(x, Divide, full_scale(kind, fields));
            float.max(x, Term::float(-1.0))
        };
        unpacked.iter().map(normalise).collect()
    }
}
