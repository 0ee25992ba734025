//! Builds arithmetic nodes, folding constants and identities on the way.

use cranelift_codegen::ir::condcodes::{CondCode, FloatCC, IntCC};

use super::graph::{Binary, Graph, Kind, Op, Term, Unary};

const ALL_ONES: u32 = u32::MAX;
/// How far into a chain of `&&` to look for the other end of a range.
const FUSE_DEPTH: u32 = 3;
/// How far into an expression to look for what bounds it.
const BOUND_DEPTH: u32 = 7;

impl Graph {
    /// The `x` of a term `!x`.
    pub fn negated(&self, term: Term) -> Option<Term> {
        self.definition(term).filter(|node| node.op == Op::Unary(Unary::Not)).map(|node| node.args[0])
    }

    pub fn unary(&mut self, op: Unary, a: Term) -> Term {
        use Unary::*;
        let kind = match op {
            ToBits if self.kind(a) == Kind::Int => return a,
            ToBits | FloatToSigned | FloatToUnsigned => Kind::Int,
            FloatFromBits | SignedToFloat | UnsignedToFloat => Kind::Float,
            _ => self.kind(a),
        };
        let inner = match a {
            Term::Known(_, bits) => return Term::Known(kind, evaluate_unary(op, kind, bits)),
            Term::Node(id) => self.nodes[id as usize],
        };
        match (op, inner.op) {
            (Not, Op::Unary(Not)) | (ToBits, Op::Unary(FloatFromBits)) => inner.args[0],
            (Not, Op::Binary(Binary::Compare(test))) => {
                self.binary(Binary::Compare(test.complement()), inner.args[0], inner.args[1])
            }
            _ => self.pure(Op::Unary(op), kind, &[a]),
        }
    }

    pub fn binary(&mut self, op: Binary, a: Term, b: Term) -> Term {
        use Binary::*;
        let kind = if matches!(op, Compare(_) | FloatCompare(_)) { Kind::Bool } else { self.kind(a) };
        let folded = match (a.known(), b.known(), op) {
            (Some(a), Some(b), _) => Some(Term::Known(kind, evaluate_binary(op, a, b))),
            // Constants go on the right, where the rules look for them.
            (Some(_), _, Add | Multiply | And | Or | Xor | Min { .. } | Max { .. }) => {
                Some(self.binary(op, b, a))
            }
            (Some(_), _, Compare(test)) => Some(self.binary(Compare(test.swap_args()), b, a)),
            (Some(0), _, ShiftLeft | ShiftRight { .. } | Divide { .. } | Remainder { .. }) => Some(a),
            (_, Some(bits), _) => self.fold_with_constant(op, a, bits),
            (_, _, Divide { signed } | Remainder { signed }) => Some(self.guarded_division(op, signed, a, b)),
            (_, _, And | Or | Min { .. } | Max { .. }) if a == b => Some(a),
            (_, _, Subtract | Xor | Compare(_)) if a == b => {
                Some(Term::Known(kind, evaluate_binary(op, 0, 0)))
            }
            (_, _, And | Or) if kind == Kind::Bool => self.fuse_bounds(op, a, b),
            (_, _, Or | Xor) => (self.rotation(a, b).or_else(|| self.rotation(b, a)))
                .or_else(|| self.straddling_load(a, b))
                .or_else(|| self.factor(op, a, b)),
            (_, _, Add) => self.add_constant_last(a, b).or_else(|| self.add_constant_last(b, a)),
            _ => None,
        };
        folded.unwrap_or_else(|| self.pure(Op::Binary(op), kind, &[a, b]))
    }

    fn fold_with_constant(&mut self, op: Binary, a: Term, b: u32) -> Option<Term> {
        use Binary::*;
        if self.kind(a) == Kind::Bool {
            return match (op, b) {
                (And, 0) | (Or, 1) => Some(Term::Known(Kind::Bool, b)),
                (And, _) | (Or | Xor | Compare(IntCC::NotEqual), 0) | (Compare(IntCC::Equal), 1) => Some(a),
                _ => Some(self.unary(Unary::Not, a)),
            };
        }
        Some(match (op, b) {
            (Add | Subtract | Or | Xor | Max { signed: false }, 0) => a,
            (Multiply, 1) | (Divide { .. }, 0 | 1) | (And | Min { signed: false }, ALL_ONES) => a,
            (ShiftLeft | ShiftRight { .. }, _) if b.is_multiple_of(32) => a,
            (Multiply | And | Min { signed: false }, 0) | (Or, ALL_ONES) => Term::int(b),
            (Remainder { .. }, 0 | 1) | (Remainder { signed: true }, ALL_ONES) => Term::ZERO,
            (Divide { signed: true }, ALL_ONES) => self.binary(Subtract, Term::ZERO, a),
            (Compare(IntCC::UnsignedLessThan), 0) => Term::bool(false),
            (Compare(IntCC::UnsignedGreaterThanOrEqual), 0) => Term::bool(true),
            (Multiply, ALL_ONES) => self.binary(Subtract, Term::ZERO, a),
            (Multiply, _) if b.is_power_of_two() => self.binary(ShiftLeft, a, Term::int(b.ilog2())),
            (Divide { signed: false }, _) if b.is_power_of_two() => {
                self.binary(ShiftRight { signed: false }, a, Term::int(b.ilog2()))
            }
            (Remainder { signed: false }, _) if b.is_power_of_two() => self.binary(And, a, Term::int(b - 1)),
            (Remainder { signed }, _) => {
                let quotient = self.binary(Divide { signed }, a, Term::int(b));
                let whole = self.binary(Multiply, quotient, Term::int(b));
                self.binary(Subtract, a, whole)
            }
            (Min { signed: false }, _) if self.upper_bound(a, BOUND_DEPTH) <= b => a,
            (And, _) if b.wrapping_add(1).is_power_of_two() && self.upper_bound(a, BOUND_DEPTH) <= b => a,
            (Compare(IntCC::UnsignedLessThan), _) if self.upper_bound(a, BOUND_DEPTH) < b => Term::bool(true),
            (Subtract, _) => self.binary(Add, a, Term::int(b.wrapping_neg())),
            _ => return self.fold_into_operand(op, a, b),
        })
    }

    /// Folds `a op b`, where `a` has constants of its own.
    fn fold_into_operand(&mut self, op: Binary, a: Term, b: u32) -> Option<Term> {
        use Binary::*;
        let inner = self.definition(a)?;
        let [x, y, z] = inner.args;
        match (op, inner.op) {
            (Add | Multiply | And | Or | Xor, Op::Binary(same)) if same == op => {
                Some(self.binary(op, x, Term::int(evaluate_binary(op, y.known()?, b))))
            }
            // Neighbouring rows then share `x op b`.
            (Multiply | ShiftLeft, Op::Binary(Add)) => {
                let constant = Term::int(evaluate_binary(op, y.known()?, b));
                let scaled = self.binary(op, x, Term::int(b));
                Some(self.binary(Add, scaled, constant))
            }
            (Add | Multiply | ShiftLeft | Compare(_), Op::Select) if y.known().and(z.known()).is_some() => {
                let [yes, no] = [y, z].map(|a| self.binary(op, a, Term::int(b)));
                Some(self.select(x, yes, no))
            }
            (Compare(_), Op::Unary(Unary::ToBits)) if self.kind(x) == Kind::Bool => {
                let [yes, no] = [1, 0].map(|a| Term::bool(evaluate_binary(op, a, b) != 0));
                Some(self.select(x, yes, no))
            }
            _ => None,
        }
    }

    /// A number that `term`, as an unsigned integer, cannot exceed. It makes most clamps of indexes needless.
    fn upper_bound(&self, term: Term, depth: u32) -> u32 {
        use Binary::*;
        let Some(node) = self.definition(term).filter(|_| depth > 0) else {
            return term.known().unwrap_or(ALL_ONES);
        };
        let bound = |arg: usize| self.upper_bound(node.args[arg], depth - 1);
        match (node.op, node.args[1].known()) {
            (Op::Binary(And | Min { signed: false }), _) => bound(0).min(bound(1)),
            (Op::Binary(Add), _) => bound(0).saturating_add(bound(1)),
            (Op::Binary(Or | Xor), _) => ALL_ONES.unbounded_shr((bound(0) | bound(1)).leading_zeros()),
            (Op::Binary(Multiply), Some(factor)) => bound(0).saturating_mul(factor),
            (Op::Binary(ShiftLeft), Some(shift)) => bound(0).saturating_mul(1 << (shift % 32)),
            (Op::Binary(op @ (ShiftRight { signed: false } | Divide { signed: false })), Some(by)) => {
                evaluate_binary(op, bound(0), by)
            }
            (Op::Select, _) => bound(1).max(bound(2)),
            (Op::Unary(Unary::ToBits), _) if self.kind(node.args[0]) == Kind::Bool => 1,
            _ => ALL_ONES,
        }
    }

    /// The operands of `term`, if it is made by `op`.
    fn operands(&self, term: Term, op: Binary) -> Option<(Term, Term)> {
        self.definition(term)
            .filter(|node| node.op == Op::Binary(op))
            .map(|node| (node.args[0], node.args[1]))
    }

    /// The `x` and `c` of a term `x op c`.
    pub fn with_constant(&self, term: Term, op: Binary) -> Option<(Term, u32)> {
        self.operands(term, op).and_then(|(x, constant)| Some((x, constant.known()?)))
    }

    /// `(x + c) + b` as `(x + b) + c`, so that neighbouring indexes share `x + b`.
    fn add_constant_last(&mut self, a: Term, b: Term) -> Option<Term> {
        let (x, constant) = self.with_constant(a, Binary::Add)?;
        let sum = self.binary(Binary::Add, x, b);
        Some(self.binary(Binary::Add, sum, Term::int(constant)))
    }

    /// `(x & m) | (y & m)` as `(x | y) & m`, and likewise for shifts.
    fn factor(&mut self, op: Binary, a: Term, b: Term) -> Option<Term> {
        [Binary::And, Binary::ShiftLeft, Binary::ShiftRight { signed: false }].into_iter().find_map(|outer| {
            let ((x, by), (y, same)) = (self.operands(a, outer)?, self.operands(b, outer)?);
            let joined = (by == same).then(|| self.binary(op, x, y))?;
            Some(self.binary(outer, joined, by))
        })
    }

    /// `(words[i] >> s) | (words[i + 1] * (2 << (31 - s)))`, which reads bits across two words, as one load.
    fn straddling_load(&mut self, low: Term, high: Term) -> Option<Term> {
        let (low, shift) = self.operands(low, Binary::ShiftRight { signed: false })?;
        let (high, factor) = self.operands(high, Binary::Multiply)?;
        let (two, rest) = self.operands(factor, Binary::ShiftLeft)?;
        let (first, second) = (self.definition(low)?, self.definition(high)?);
        let Op::Load(place) = first.op else { return None };
        let split = |index| self.with_constant(index, Binary::Add).unwrap_or((index, 0));
        let ((base, offset), next) = (split(first.args[0]), split(second.args[0]));
        // Both must have been read since the last write, for the new load to find the same.
        let pinned = self.blocks[self.current].pinned.iter().rev();
        let unchanged = pinned.take_while(|&&id| !self.nodes[id].op.writes());
        let fits = cfg!(target_endian = "little")
            && (two, self.operands(rest, Binary::Subtract)?) == (Term::int(2), (Term::int(31), shift))
            && (second.op, next) == (first.op, (base, offset.wrapping_add(1)))
            && unchanged.filter(|&&id| [low.node(), high.node()].contains(&Some(id))).count() == 2;
        let shift = fits.then(|| self.binary(Binary::And, shift, Term::int(31)))?;
        Some(self.pinned(Op::LoadBits(place), Kind::Int, &[first.args[0], shift]))
    }

    fn rotation(&mut self, high: Term, low: Term) -> Option<Term> {
        let (x, left) = self.with_constant(high, Binary::ShiftLeft)?;
        let (same, right) = self.with_constant(low, Binary::ShiftRight { signed: false })?;
        (x == same && left % 32 + right % 32 == 32)
            .then(|| self.binary(Binary::RotateLeft, x, Term::int(left)))
    }

    /// Makes `x >= 0 && x < limit` one unsigned test, also among other tests, and likewise its opposite.
    fn fuse_bounds(&mut self, op: Binary, a: Term, b: Term) -> Option<Term> {
        if let Some(fused) =
            self.fuse_test(op, a, b, FUSE_DEPTH).or_else(|| self.fuse_test(op, b, a, FUSE_DEPTH))
        {
            return Some(fused);
        }
        let (first, second) = self.operands(b, op)?;
        let fused = self.fuse_test(op, a, second, FUSE_DEPTH)?;
        Some(self.binary(op, fused, first))
    }

    /// `tests op test`, if `test` and one of `tests` are the two ends of a range.
    fn fuse_test(&mut self, op: Binary, tests: Term, test: Term, depth: u32) -> Option<Term> {
        if let Some((first, second)) = self.operands(tests, op).filter(|_| depth > 0) {
            return [(first, second), (second, first)].into_iter().find_map(|(part, rest)| {
                let fused = self.fuse_test(op, part, test, depth - 1)?;
                Some(self.binary(op, fused, rest))
            });
        }
        let sense = |test: IntCC| if op == Binary::And { test } else { test.complement() };
        let [at_least, below] = [IntCC::SignedGreaterThanOrEqual, IntCC::SignedLessThan].map(sense);
        let (x, limit) = [(tests, test), (test, tests)].into_iter().find_map(|(low, high)| {
            let (x, limit) = self.with_constant(high, Binary::Compare(below))?;
            (self.with_constant(low, Binary::Compare(at_least))? == (x, 0) && limit as i32 > 0)
                .then_some((x, limit))
        })?;
        Some(self.binary(Binary::Compare(below.unsigned()), x, Term::int(limit)))
    }

    /// Dividing by 1 instead gives WGSL's answers in the cases where the processor would trap.
    fn guarded_division(&mut self, op: Binary, signed: bool, a: Term, b: Term) -> Term {
        let mut traps = self.equals(b, 0);
        if signed {
            let (smallest, minus_one) = (self.equals(a, i32::MIN as u32), self.equals(b, ALL_ONES));
            let overflows = self.binary(Binary::And, smallest, minus_one);
            traps = self.binary(Binary::Or, traps, overflows);
        }
        let divisor = self.select(traps, Term::int(1), b);
        // Pinned because it is slow, and Cranelift would not move it back into its branch.
        self.pinned(Op::Binary(op), Kind::Int, &[a, divisor])
    }

    pub fn equals(&mut self, a: Term, bits: u32) -> Term {
        self.binary(Binary::Compare(IntCC::Equal), a, Term::int(bits))
    }

    pub fn select(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        if let Some(bits) = condition.known() {
            return if bits != 0 { yes } else { no };
        }
        if yes == no {
            return yes;
        }
        if let Some(opposite) = self.negated(condition) {
            return self.select(opposite, no, yes);
        }
        match (self.kind(yes), yes.known(), no.known()) {
            (Kind::Bool, Some(1), _) => self.binary(Binary::Or, condition, no),
            (Kind::Bool, _, Some(0)) => self.binary(Binary::And, condition, yes),
            (Kind::Bool, Some(_), _) | (Kind::Bool, _, Some(_)) | (Kind::Int, Some(0), Some(1)) => {
                let opposite = self.unary(Unary::Not, condition);
                match (self.kind(yes), yes.known()) {
                    (Kind::Int, _) => self.unary(Unary::ToBits, opposite),
                    (_, Some(0)) => self.binary(Binary::And, opposite, no),
                    _ => self.binary(Binary::Or, opposite, yes),
                }
            }
            (Kind::Int, Some(1), Some(0)) => self.unary(Unary::ToBits, condition),
            (kind, ..) => self.pure(Op::Select, kind, &[condition, yes, no]),
        }
    }

    /// Reads a word as a scalar of `kind`.
    pub fn reinterpret(&mut self, word: Term, kind: Kind) -> Term {
        match kind {
            Kind::Int => word,
            Kind::Float => self.unary(Unary::FloatFromBits, word),
            Kind::Bool => self.binary(Binary::Compare(IntCC::NotEqual), word, Term::ZERO),
        }
    }
}

fn evaluate_unary(op: Unary, kind: Kind, a: u32) -> u32 {
    let x = f32::from_bits(a);
    match op {
        Unary::Not if kind == Kind::Bool => a ^ 1,
        Unary::Not => !a,
        Unary::Abs => (a as i32).unsigned_abs(),
        Unary::LeadingZeros => a.leading_zeros(),
        Unary::TrailingZeros => a.trailing_zeros(),
        Unary::CountOnes => a.count_ones(),
        Unary::ReverseBits => a.reverse_bits(),
        Unary::ToBits | Unary::FloatFromBits => a,
        Unary::SignedToFloat => (a as i32 as f32).to_bits(),
        Unary::UnsignedToFloat => (a as f32).to_bits(),
        Unary::FloatToSigned => x as i32 as u32,
        Unary::FloatToUnsigned => x as u32,
        Unary::FloatNegate => (-x).to_bits(),
        Unary::FloatAbs => x.abs().to_bits(),
        Unary::Sqrt => x.sqrt().to_bits(),
        Unary::Ceil => x.ceil().to_bits(),
        Unary::Floor => x.floor().to_bits(),
        Unary::Trunc => x.trunc().to_bits(),
        Unary::Round => x.round_ties_even().to_bits(),
    }
}

fn evaluate_binary(op: Binary, a: u32, b: u32) -> u32 {
    let (i, j) = (a as i32, b as i32);
    let (x, y) = (f32::from_bits(a), f32::from_bits(b));
    match op {
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Multiply => a.wrapping_mul(b),
        Binary::Divide { signed: true } => i.checked_div(j).unwrap_or(i) as u32,
        Binary::Divide { signed: false } => a.checked_div(b).unwrap_or(a),
        Binary::Remainder { signed: true } => i.checked_rem(j).unwrap_or(0) as u32,
        Binary::Remainder { signed: false } => a.checked_rem(b).unwrap_or(0),
        Binary::Min { signed: true } => i.min(j) as u32,
        Binary::Min { signed: false } => a.min(b),
        Binary::Max { signed: true } => i.max(j) as u32,
        Binary::Max { signed: false } => a.max(b),
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::ShiftLeft => a.wrapping_shl(b),
        Binary::ShiftRight { signed: true } => i.wrapping_shr(b) as u32,
        Binary::ShiftRight { signed: false } => a.wrapping_shr(b),
        Binary::RotateLeft => a.rotate_left(b),
        Binary::Compare(test) => u32::from(match test {
            IntCC::Equal => a == b,
            IntCC::NotEqual => a != b,
            IntCC::SignedLessThan => i < j,
            IntCC::SignedLessThanOrEqual => i <= j,
            IntCC::SignedGreaterThan => i > j,
            IntCC::SignedGreaterThanOrEqual => i >= j,
            IntCC::UnsignedLessThan => a < b,
            IntCC::UnsignedLessThanOrEqual => a <= b,
            IntCC::UnsignedGreaterThan => a > b,
            IntCC::UnsignedGreaterThanOrEqual => a >= b,
        }),
        Binary::FloatAdd => (x + y).to_bits(),
        Binary::FloatSubtract => (x - y).to_bits(),
        Binary::FloatMultiply => (x * y).to_bits(),
        Binary::FloatDivide => (x / y).to_bits(),
        Binary::FloatCompare(test) => u32::from(match test {
            FloatCC::Equal => x == y,
            FloatCC::NotEqual => x != y,
            FloatCC::LessThan => x < y,
            FloatCC::LessThanOrEqual => x <= y,
            FloatCC::GreaterThan => x > y,
            FloatCC::GreaterThanOrEqual => x >= y,
            _ => unreachable!("WGSL has six comparisons"),
        }),
    }
}
