//! Expressions, operators and conversions.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use naga::{
    Arena, BinaryOperator, Expression, Handle, Literal, RelationalFunction, ScalarKind, Type, TypeInner,
    UnaryOperator,
};

use super::memory::Pointer;
use super::{Lowerer, Result, Scalars, Value};
use crate::backend::cpu::jit::graph::{Binary, Graph, Term, Unary};
use crate::backend::cpu::jit::layout::{Packing, kind_of};

/// The largest floats that fit each type of integer. WGSL saturates to these.
const LARGEST_SIGNED: f32 = 2_147_483_520.0;
const LARGEST_UNSIGNED: f32 = 4_294_967_040.0;

/// Applies `each` lane by lane. A scalar among vectors counts in every lane, and missing operands are zero.
pub fn lanes(operands: &[Scalars], mut each: impl FnMut([Term; 4]) -> Term) -> Scalars {
    let width = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
    let lane =
        |lane: usize| std::array::from_fn(|n| operands.get(n).map_or(Term::ZERO, |x| x[lane % x.len()]));
    (0..width).map(|index| each(lane(index))).collect()
}

impl<'a> Lowerer<'a> {
    pub(super) fn type_of(&self, handle: Handle<Expression>) -> &'a TypeInner {
        self.frame.info[handle].ty.inner_with(&self.module.types)
    }

    pub(super) fn scalar_kind(&self, handle: Handle<Expression>) -> ScalarKind {
        self.type_of(handle).scalar_kind().expect("naga checked that this is a scalar or a vector")
    }

    /// Calls `with` on the type that the pointer `handle` points to.
    fn with_pointee<T>(
        &mut self,
        handle: Handle<Expression>,
        with: impl FnOnce(&mut Self, &TypeInner) -> T,
    ) -> T {
        let pointee = self.type_of(handle).pointer_base_type().expect("naga checked that this is a pointer");
        let module = self.module;
        with(self, pointee.inner_with(&module.types))
    }

    pub(super) fn value(&mut self, handle: Handle<Expression>) -> Result<Value> {
        match &self.frame.values[handle.index()] {
            Some(value) => Ok(value.clone()),
            None if self.frame.function.expressions[handle].needs_pre_emit() => self.evaluate(handle),
            None => self.refuse("a `continuing` block that uses a value which a `continue` skips"),
        }
    }

    pub(super) fn scalars(&mut self, handle: Handle<Expression>) -> Result<Scalars> {
        match self.value(handle)? {
            Value::Scalars(scalars) => Ok(scalars),
            Value::Pointer(_) => self.refuse("a pointer used as a value"),
        }
    }

    pub(super) fn scalar(&mut self, handle: Handle<Expression>) -> Result<Term> {
        Ok(self.scalars(handle)?[0])
    }

    pub(super) fn pointer(&mut self, handle: Handle<Expression>) -> Result<Pointer> {
        match self.value(handle)? {
            Value::Pointer(pointer) => Ok(pointer),
            Value::Scalars(_) => self.refuse("a value used as a pointer"),
        }
    }

    pub(super) fn zero(&mut self, ty: Handle<Type>) -> Result<Scalars> {
        let scalars = self.scalars_of(self.layout.inner(ty), Packing::Tight)?;
        Ok(scalars.into_iter().map(|(_, kind)| Term::Known(kind, 0)).collect())
    }

    /// An expression that naga has already folded.
    pub(super) fn constant(
        &mut self,
        arena: &Arena<Expression>,
        handle: Handle<Expression>,
    ) -> Result<Scalars> {
        Ok(match arena[handle] {
            Expression::Literal(Literal::Bool(value)) => [Term::bool(value)].into(),
            Expression::Literal(Literal::U32(value)) => [Term::int(value)].into(),
            Expression::Literal(Literal::I32(value)) => [Term::int(value as u32)].into(),
            Expression::Literal(Literal::F32(value)) => [Term::float(value)].into(),
            Expression::ZeroValue(ty) => self.zero(ty)?,
            Expression::Splat { size, value } => self.constant(arena, value)?.repeat(size as usize).into(),
            Expression::Compose { ref components, .. } => {
                self.compose(components, |this, part| this.constant(arena, part))?
            }
            Expression::Constant(constant) => {
                if let Some(known) = &self.constants[constant.index()] {
                    return Ok(known.clone());
                }
                let (arena, init) = (&self.module.global_expressions, self.module.constants[constant].init);
                let value = self.nested(|this| this.constant(arena, init))?;
                self.constants[constant.index()].insert(value).clone()
            }
            _ => return self.refuse("this constant expression"),
        })
    }

    fn compose(
        &mut self,
        parts: &[Handle<Expression>],
        evaluate: impl Fn(&mut Self, Handle<Expression>) -> Result<Scalars>,
    ) -> Result<Scalars> {
        let mut all = Vec::new();
        for &part in parts {
            let part = evaluate(self, part)?;
            self.spend(part.len())?;
            all.extend(part.iter());
        }
        Ok(all.into())
    }

    pub(super) fn evaluate(&mut self, handle: Handle<Expression>) -> Result<Value> {
        self.notes.steps += 1;
        Ok(match self.frame.function.expressions[handle] {
            Expression::FunctionArgument(index) => self.frame.arguments[index as usize].clone(),
            Expression::GlobalVariable(global) => Value::Pointer(self.globals[global.index()]),
            Expression::LocalVariable(local) => {
                Value::Pointer(Pointer::to_variable(self.frame.first_variable + local.index()))
            }
            Expression::AccessIndex { base, index } => self.access(handle, base, Term::int(index))?,
            Expression::Access { base, index } => {
                let index = self.scalar(index)?;
                self.access(handle, base, index)?
            }
            _ => Value::Scalars(self.compute(handle)?),
        })
    }

    fn access(&mut self, result: Handle<Expression>, base: Handle<Expression>, index: Term) -> Result<Value> {
        Ok(match self.value(base)? {
            Value::Pointer(pointer) => Value::Pointer(self.with_pointee(base, |this, ty| {
                let index = this.clamp_index(ty, index);
                this.index_pointer(pointer, ty, index)
            })),
            Value::Scalars(scalars) => {
                let (ty, size) = (self.type_of(base), self.layout.size(self.type_of(result)));
                let index = self.clamp_index(ty, index);
                self.spend(size as usize / 16)?;
                Value::Scalars(self.index_value(&scalars, ty, index, size)?)
            }
        })
    }

    fn compute(&mut self, handle: Handle<Expression>) -> Result<Scalars> {
        let arena = &self.frame.function.expressions;
        Ok(match arena[handle] {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => {
                self.constant(arena, handle)?
            }
            Expression::Compose { ref components, .. } => self.compose(components, Self::scalars)?,
            Expression::Splat { size, value } => self.scalars(value)?.repeat(size as usize).into(),
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.scalars(vector)?;
                pattern[..size as usize].iter().map(|&lane| vector[lane as usize]).collect()
            }
            Expression::Load { pointer } => {
                let source = self.pointer(pointer)?;
                self.with_pointee(pointer, |this, ty| this.load(source, ty))?
            }
            Expression::ArrayLength(pointer) => {
                let array = self.pointer(pointer)?;
                [self.with_pointee(pointer, |this, ty| this.array_length(array, ty))?].into()
            }
            Expression::Unary { op, expr } => {
                let kind = self.scalar_kind(expr);
                lanes(&[self.scalars(expr)?], |[x, ..]| match (op, kind) {
                    (UnaryOperator::Negate, ScalarKind::Float) => self.graph.unary(Unary::FloatNegate, x),
                    (UnaryOperator::Negate, _) => self.graph.binary(Binary::Subtract, Term::ZERO, x),
                    _ => self.graph.unary(Unary::Not, x),
                })
            }
            Expression::Binary { op, left, right } => {
                let kind = self.scalar_kind(left);
                let operands = [self.scalars(left)?, self.scalars(right)?];
                lanes(&operands, |[x, y, ..]| operate(&mut self.graph, op, kind, x, y))
            }
            Expression::Select { condition, accept, reject } => {
                let operands = [self.scalars(condition)?, self.scalars(accept)?, self.scalars(reject)?];
                lanes(&operands, |[condition, yes, no, _]| self.graph.select(condition, yes, no))
            }
            Expression::Relational {
                fun: fun @ (RelationalFunction::All | RelationalFunction::Any),
                argument,
            } => {
                let op = if fun == RelationalFunction::All { Binary::And } else { Binary::Or };
                let argument = self.scalars(argument)?;
                [argument[1..].iter().fold(argument[0], |all, &one| self.graph.binary(op, all, one))].into()
            }
            Expression::As { expr, kind, convert } => {
                let from = self.scalar_kind(expr);
                lanes(&[self.scalars(expr)?], |[x, ..]| match convert {
                    Some(_) => convert_scalar(&mut self.graph, x, from, kind),
                    None => {
                        let word = self.graph.unary(Unary::ToBits, x);
                        self.graph.reinterpret(word, kind_of(kind))
                    }
                })
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let handles = [Some(arg), arg1, arg2, arg3].into_iter().flatten();
                let operands = handles.map(|handle| self.scalars(handle)).collect::<Result<Vec<_>>>()?;
                let kind = self.scalar_kind(arg);
                match super::math::call(&mut self.graph, fun, kind, &operands) {
                    Some(result) => result,
                    None => return self.refuse(format!("the built-in function {fun:?}")),
                }
            }
            _ => return self.refuse("this expression"),
        })
    }
}

/// Applies a binary operator to scalars, of which the left has type `kind`.
pub fn operate(graph: &mut Graph, op: BinaryOperator, kind: ScalarKind, x: Term, y: Term) -> Term {
    use BinaryOperator::*;
    let (signed, float) = (kind == ScalarKind::Sint, kind == ScalarKind::Float);
    let compare = |float_test, test: IntCC| match kind {
        ScalarKind::Float => Binary::FloatCompare(float_test),
        ScalarKind::Sint => Binary::Compare(test),
        _ => Binary::Compare(test.unsigned()),
    };
    let op = match op {
        Add if float => Binary::FloatAdd,
        Subtract if float => Binary::FloatSubtract,
        Multiply if float => Binary::FloatMultiply,
        Divide if float => Binary::FloatDivide,
        Modulo if float => {
            let quotient = graph.binary(Binary::FloatDivide, x, y);
            let whole = graph.unary(Unary::Trunc, quotient);
            let taken = graph.binary(Binary::FloatMultiply, y, whole);
            return graph.binary(Binary::FloatSubtract, x, taken);
        }
        Add => Binary::Add,
        Subtract => Binary::Subtract,
        Multiply => Binary::Multiply,
        Divide => Binary::Divide { signed },
        Modulo => Binary::Remainder { signed },
        Equal => compare(FloatCC::Equal, IntCC::Equal),
        NotEqual => compare(FloatCC::NotEqual, IntCC::NotEqual),
        Less => compare(FloatCC::LessThan, IntCC::SignedLessThan),
        LessEqual => compare(FloatCC::LessThanOrEqual, IntCC::SignedLessThanOrEqual),
        Greater => compare(FloatCC::GreaterThan, IntCC::SignedGreaterThan),
        GreaterEqual => compare(FloatCC::GreaterThanOrEqual, IntCC::SignedGreaterThanOrEqual),
        And | LogicalAnd => Binary::And,
        InclusiveOr | LogicalOr => Binary::Or,
        ExclusiveOr => Binary::Xor,
        ShiftLeft => Binary::ShiftLeft,
        ShiftRight => Binary::ShiftRight { signed },
    };
    graph.binary(op, x, y)
}

fn convert_scalar(graph: &mut Graph, x: Term, from: ScalarKind, to: ScalarKind) -> Term {
    use ScalarKind::{Bool, Float, Sint};
    match (from, to) {
        _ if kind_of(from) == kind_of(to) => x,
        (_, Bool) => operate(graph, BinaryOperator::NotEqual, from, x, Term::Known(kind_of(from), 0)),
        (Bool, Float) => graph.select(x, Term::float(1.0), Term::float(0.0)),
        (Bool, _) => graph.unary(Unary::ToBits, x),
        (Sint, _) => graph.unary(Unary::SignedToFloat, x),
        (_, Float) => graph.unary(Unary::UnsignedToFloat, x),
        _ => {
            let (op, largest) = match to {
                Sint => (Unary::FloatToSigned, LARGEST_SIGNED),
                _ => (Unary::FloatToUnsigned, LARGEST_UNSIGNED),
            };
            let above = operate(graph, BinaryOperator::Greater, Float, x, Term::float(largest));
            let x = graph.select(above, Term::float(largest), x);
            graph.unary(op, x)
        }
    }
}
