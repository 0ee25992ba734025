//! WGSL's numeric built-in functions, written as the specification defines them.

use std::f32::consts::PI;

use naga::BinaryOperator::{self, *};
use naga::{MathFunction, ScalarKind};

use super::Scalars;
use super::expression::{lanes, operate};
use crate::backend::cpu::jit::graph::{Binary, Graph, Kind, Op, Term, Unary};
use crate::backend::cpu::jit::host;

const ZERO: Term = Term::float(0.0);
const ONE: Term = Term::float(1.0);

/// Calls `function` on operands of which the first has type `kind`. `None` if it is not supported.
pub fn call(
    graph: &mut Graph,
    function: MathFunction,
    kind: ScalarKind,
    operands: &[Scalars],
) -> Option<Scalars> {
    let mut math = Math { graph, kind };
    if let Some(result) = math.on_vectors(function, operands).or_else(|| math.packing(function, operands)) {
        return Some(result);
    }
    let mut supported = true;
    let result = lanes(operands, |lane| {
        let result = match kind {
            ScalarKind::Float => math.on_floats(function, lane),
            _ => math.on_integers(function, lane),
        };
        supported &= result.is_some();
        result.unwrap_or(Term::ZERO)
    });
    supported.then_some(result)
}

/// Arithmetic on scalars of one type.
pub struct Math<'a> {
    pub graph: &'a mut Graph,
    pub kind: ScalarKind,
}

impl Math<'_> {
    pub fn with_kind(&mut self, kind: ScalarKind) -> Math<'_> {
        Math { graph: self.graph, kind }
    }

    pub fn op(&mut self, x: Term, op: BinaryOperator, y: Term) -> Term {
        operate(self.graph, op, self.kind, x, y)
    }

    /// Applies each operator in turn, from left to right.
    pub fn chain<const N: usize>(&mut self, x: Term, steps: [(BinaryOperator, Term); N]) -> Term {
        steps.into_iter().fold(x, |x, (op, y)| self.op(x, op, y))
    }

    fn choose(&mut self, (x, test, y): (Term, BinaryOperator, Term), yes: Term, no: Term) -> Term {
        let condition = self.op(x, test, y);
        self.graph.select(condition, yes, no)
    }

    fn min(&mut self, x: Term, y: Term) -> Term {
        match self.kind {
            ScalarKind::Float => self.choose((y, Less, x), y, x),
            kind => self.graph.binary(Binary::Min { signed: kind == ScalarKind::Sint }, x, y),
        }
    }

    pub fn max(&mut self, x: Term, y: Term) -> Term {
        match self.kind {
            ScalarKind::Float => self.choose((x, Less, y), y, x),
            kind => self.graph.binary(Binary::Max { signed: kind == ScalarKind::Sint }, x, y),
        }
    }

    pub fn clamp(&mut self, x: Term, low: Term, high: Term) -> Term {
        let x = self.max(x, low);
        self.min(x, high)
    }

    fn on_integers(&mut self, function: MathFunction, [x, y, z, w]: [Term; 4]) -> Option<Term> {
        let signed = self.kind == ScalarKind::Sint;
        Some(match function {
            MathFunction::Abs if signed => self.graph.unary(Unary::Abs, x),
            MathFunction::Abs => x,
            MathFunction::Sign => self.clamp(x, Term::int(u32::MAX), Term::int(1)),
            MathFunction::CountLeadingZeros => self.graph.unary(Unary::LeadingZeros, x),
            MathFunction::CountTrailingZeros => self.graph.unary(Unary::TrailingZeros, x),
            MathFunction::CountOneBits => self.graph.unary(Unary::CountOnes, x),
            MathFunction::ReverseBits => self.graph.unary(Unary::ReverseBits, x),
            MathFunction::FirstTrailingBit => {
                let zeros = self.graph.unary(Unary::TrailingZeros, x);
                self.choose((x, Equal, Term::ZERO), Term::int(u32::MAX), zeros)
            }
            MathFunction::FirstLeadingBit => {
                let unlike_sign =
                    if signed { self.chain(x, [(ShiftRight, Term::int(31)), (ExclusiveOr, x)]) } else { x };
                let zeros = self.graph.unary(Unary::LeadingZeros, unlike_sign);
                self.op(Term::int(31), Subtract, zeros)
            }
            MathFunction::ExtractBits => self.extract_bits(x, y, z),
            MathFunction::InsertBits => {
                let (offset, count) = self.bit_field(z, w);
                let ones =
                    self.with_kind(ScalarKind::Uint).extract_bits(Term::int(u32::MAX), Term::ZERO, count);
                let mask = self.op(ones, ShiftLeft, offset);
                self.chain(y, [(ShiftLeft, offset), (ExclusiveOr, x), (And, mask), (ExclusiveOr, x)])
            }
            _ => return self.on_numbers(function, [x, y, z]),
        })
    }

    /// Cuts a field's offset and count down to fit a word.
    fn bit_field(&mut self, offset: Term, count: Term) -> (Term, Term) {
        let mut unsigned = self.with_kind(ScalarKind::Uint);
        let offset = unsigned.min(offset, Term::int(32));
        let room = unsigned.op(Term::int(32), Subtract, offset);
        (offset, unsigned.min(count, room))
    }

    pub fn extract_bits(&mut self, x: Term, offset: Term, count: Term) -> Term {
        let (offset, count) = self.bit_field(offset, count);
        let unused = self.op(Term::int(32), Subtract, count);
        let above = self.op(unused, Subtract, offset);
        let field = self.chain(x, [(ShiftLeft, above), (ShiftRight, unused)]);
        self.choose((count, Equal, Term::ZERO), Term::ZERO, field)
    }

    fn on_numbers(&mut self, function: MathFunction, [x, y, z]: [Term; 3]) -> Option<Term> {
        match function {
            MathFunction::Min => Some(self.min(x, y)),
            MathFunction::Max => Some(self.max(x, y)),
            MathFunction::Clamp => Some(self.clamp(x, y, z)),
            _ => None,
        }
    }

    fn on_floats(&mut self, function: MathFunction, [x, y, z, _]: [Term; 4]) -> Option<Term> {
        if let Some(host) = host::float_function(function) {
            let y =
                if self.graph.kind(y) == Kind::Int { self.graph.unary(Unary::SignedToFloat, y) } else { y };
            return Some(self.graph.pinned(Op::Host(host), Kind::Float, &[x, y]));
        }
        Some(match function {
            MathFunction::Abs => self.graph.unary(Unary::FloatAbs, x),
            MathFunction::Sqrt => self.graph.unary(Unary::Sqrt, x),
            MathFunction::Ceil => self.graph.unary(Unary::Ceil, x),
            MathFunction::Floor => self.graph.unary(Unary::Floor, x),
            MathFunction::Trunc => self.graph.unary(Unary::Trunc, x),
            MathFunction::Round => self.graph.unary(Unary::Round, x),
            MathFunction::Saturate => self.clamp(x, ZERO, ONE),
            MathFunction::Radians => self.op(x, Multiply, Term::float(PI / 180.0)),
            MathFunction::Degrees => self.op(x, Multiply, Term::float(180.0 / PI)),
            MathFunction::Fma => self.chain(x, [(Multiply, y), (Add, z)]),
            MathFunction::Step => self.choose((x, LessEqual, y), ONE, ZERO),
            MathFunction::Fract => {
                let floor = self.graph.unary(Unary::Floor, x);
                self.op(x, Subtract, floor)
            }
            MathFunction::InverseSqrt => {
                let root = self.graph.unary(Unary::Sqrt, x);
                self.op(ONE, Divide, root)
            }
            MathFunction::Sign => {
                let unless_positive = self.choose((x, Less, ZERO), Term::float(-1.0), ZERO);
                self.choose((x, Greater, ZERO), ONE, unless_positive)
            }
            MathFunction::Mix => {
                let first = self.chain(ONE, [(Subtract, z), (Multiply, x)]);
                self.chain(y, [(Multiply, z), (Add, first)])
            }
            MathFunction::SmoothStep => {
                let width = self.op(y, Subtract, x);
                let t = self.chain(z, [(Subtract, x), (Divide, width)]);
                let t = self.clamp(t, ZERO, ONE);
                self.chain(
                    t,
                    [(Multiply, Term::float(-2.0)), (Add, Term::float(3.0)), (Multiply, t), (Multiply, t)],
                )
            }
            _ => return self.on_numbers(function, [x, y, z]),
        })
    }

    fn each(&mut self, a: &Scalars, op: BinaryOperator, b: &Scalars) -> Scalars {
        lanes(&[a.clone(), b.clone()], |[x, y, ..]| self.op(x, op, y))
    }

    pub fn dot(&mut self, a: &Scalars, b: &Scalars) -> Term {
        let products = self.each(a, Multiply, b);
        products[1..].iter().fold(products[0], |sum, &product| self.op(sum, Add, product))
    }

    fn length(&mut self, a: &Scalars) -> Term {
        if let [x] = **a {
            return self.graph.unary(Unary::FloatAbs, x);
        }
        let square = self.dot(a, a);
        self.graph.unary(Unary::Sqrt, square)
    }

    /// The functions that do not work lane by lane.
    fn on_vectors(&mut self, function: MathFunction, operands: &[Scalars]) -> Option<Scalars> {
        Some(match (function, operands) {
            (MathFunction::Dot, [a, b]) => [self.dot(a, b)].into(),
            (MathFunction::Length, [a]) => [self.length(a)].into(),
            (MathFunction::Distance, [a, b]) => {
                let between = self.each(a, Subtract, b);
                [self.length(&between)].into()
            }
            (MathFunction::Normalize, [a]) => {
                let length = [self.length(a)].into();
                self.each(a, Divide, &length)
            }
            (MathFunction::Cross, [a, b]) => Scalars::from([(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
                let other = self.op(a[j], Multiply, b[i]);
                self.chain(a[i], [(Multiply, b[j]), (Subtract, other)])
            })),
            (MathFunction::Modf, [a]) => {
                let whole = a.iter().map(|&x| self.graph.unary(Unary::Trunc, x)).collect();
                [self.each(a, Subtract, &whole), whole].concat().into()
            }
            (MathFunction::FaceForward, [a, b, c]) => {
                let dot = self.dot(b, c);
                let sign = [self.choose((dot, Less, ZERO), ONE, Term::float(-1.0))].into();
                self.each(a, Multiply, &sign)
            }
            (MathFunction::Reflect, [ray, normal]) => {
                let dot = self.dot(normal, ray);
                let twice = [self.op(dot, Add, dot)].into();
                let turn = self.each(normal, Multiply, &twice);
                self.each(ray, Subtract, &turn)
            }
            (MathFunction::Refract, [ray, normal, ratio]) => {
                let (dot, eta) = (self.dot(normal, ray), ratio[0]);
                let k = self.chain(
                    dot,
                    [(Multiply, dot), (Subtract, ONE), (Multiply, eta), (Multiply, eta), (Add, ONE)],
                );
                let root = self.graph.unary(Unary::Sqrt, k);
                let bend = self.chain(eta, [(Multiply, dot), (Add, root)]);
                lanes(&[ray.clone(), normal.clone()], |[ray, normal, ..]| {
                    let turn = self.op(bend, Multiply, normal);
                    let bent = self.chain(eta, [(Multiply, ray), (Subtract, turn)]);
                    self.choose((k, Less, ZERO), ZERO, bent)
                })
            }
            _ => return None,
        })
    }
}
