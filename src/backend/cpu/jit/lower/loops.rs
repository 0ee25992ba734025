//! Loops: unrolled when their exit test is known each round and the result is small, and otherwise kept.

use std::mem::{replace, take};

use naga::{Block, Expression, Handle, Statement};

use super::recent::Recent;
use super::{Lowerer, Path, Result, Site};
use crate::backend::cpu::jit::graph::{Checkpoint, Exit, Unary};

/// A loop of up to `FEW_ROUNDS` is unrolled while its rounds average at most `ROUND_SIZE` nodes and blocks,
/// counted before pruning. One more round is allowed for, as the first is often the largest.
const FEW_ROUNDS: usize = 8;
const ROUND_SIZE: usize = 1_200;
/// A loop of up to `MANY_ROUNDS` is unrolled if all of it fits in `MANY_ROUNDS_SIZE`. Longer ones are kept.
const MANY_ROUNDS: usize = 32;
const MANY_ROUNDS_SIZE: usize = 1_000;
/// The most work spent on unrolling a loop, however little it leaves.
const UNROLL_STEPS: usize = 400_000;
/// Nothing is unrolled in a graph that is already this large.
const CROWDED_SIZE: usize = 40_000;

#[derive(Clone, Copy)]
pub struct Loop<'a> {
    pub site: Site,
    pub body: &'a Block,
    pub continuing: &'a Block,
    pub break_if: Option<Handle<Expression>>,
}

/// Remembered so that nested loops are not tried an exponential number of times.
#[derive(Default)]
pub struct LoopNotes {
    too_large: bool,
    /// The cells that change from one round to the next.
    varying: Vec<usize>,
}

/// The state on entering a loop.
struct Entry {
    checkpoint: Checkpoint,
    path: Path,
    returns: usize,
}

/// The condition of `if condition { break; }`, or of the test that `for` and `while` begin with.
fn exit_test(statement: &Statement) -> Option<Handle<Expression>> {
    let Statement::If { condition, accept, reject } = statement else { return None };
    [accept, reject].iter().any(|arm| matches!(arm.last(), Some(Statement::Break))).then_some(*condition)
}

impl<'a> Lowerer<'a> {
    pub(super) fn lower_loop(&mut self, the_loop: Loop<'a>) -> Result<()> {
        let outer = (take(&mut self.frame.breaks), take(&mut self.frame.continues));
        let entry = Entry {
            checkpoint: self.graph.checkpoint(),
            path: self.copy_path(self.graph.current),
            returns: self.frame.returns.len(),
        };
        if !self.unroll(the_loop)? {
            self.go_back_to(&entry);
            while !self.keep(the_loop)? {
                self.go_back_to(&entry);
            }
        }
        self.frame.continues = outer.1;
        let breaks = replace(&mut self.frame.breaks, outer.0);
        self.join(breaks);
        Ok(())
    }

    fn go_back_to(&mut self, entry: &Entry) {
        self.graph.roll_back(entry.checkpoint);
        self.resume(entry.path.clone());
        self.frame.returns.truncate(entry.returns);
        self.frame.breaks.clear();
        self.frame.continues.clear();
    }

    fn loop_notes(&mut self, the_loop: Loop) -> &mut LoopNotes {
        self.notes.loops.entry(the_loop.site).or_default()
    }

    /// Lowers one round after another until none is left. False if the loop is better kept.
    fn unroll(&mut self, the_loop: Loop<'a>) -> Result<bool> {
        let (size, steps) = (self.graph.size(), self.notes.steps);
        let test = the_loop.break_if.or_else(|| the_loop.body.iter().find_map(exit_test));
        if test.is_none() || self.loop_notes(the_loop).too_large || size > CROWDED_SIZE {
            return Ok(false);
        }
        for round in 1..=MANY_ROUNDS + 1 {
            if !self.round(the_loop, test)? {
                return Ok(false);
            }
            if !self.reachable {
                return Ok(true);
            }
            let budget = if round <= FEW_ROUNDS { (round + 1) * ROUND_SIZE } else { MANY_ROUNDS_SIZE };
            if self.graph.size() - size > budget || self.notes.steps - steps > UNROLL_STEPS {
                break;
            }
        }
        self.loop_notes(the_loop).too_large = true;
        Ok(false)
    }

    /// Lowers the loop as a loop, guessing that only the cells seen to vary so far do, so that the others
    /// keep their known values. False if the guess was wrong; the next one is then better.
    fn keep(&mut self, the_loop: Loop<'a>) -> Result<bool> {
        let varying = self.loop_notes(the_loop).varying.clone();
        let header = self.graph.jump_to_new_block(varying.iter().map(|&cell| self.cells[cell]).collect());
        for &cell in &varying {
            self.cells[cell] = self.graph.param(self.graph.kind(self.cells[cell]));
        }
        self.recent = Recent::default();
        let mut expected = self.cells.clone();
        self.round(the_loop, None)?;
        let Some(end) = self.suspend() else { return Ok(true) };
        for &cell in &varying {
            expected[cell] = end.cells[cell];
        }
        let missed = (0..expected.len()).filter(|&cell| expected[cell] != end.cells[cell]);
        self.loop_notes(the_loop).varying.extend(missed);
        let args = varying.iter().map(|&cell| end.cells[cell]).collect();
        self.graph.blocks[end.block].exit = Exit::Jump(header, args);
        Ok(expected == end.cells)
    }

    /// Lowers one round. Gives up, with false, as soon as `must_know` proves to depend on run-time values.
    fn round(&mut self, the_loop: Loop<'a>, must_know: Option<Handle<Expression>>) -> Result<bool> {
        let mut never_skipped = 0;
        let completed = self.nested(|this| {
            for (statement, &span) in the_loop.body.span_iter() {
                if this.reachable
                    && let Some(test) = must_know.filter(|&test| exit_test(statement) == Some(test))
                    && this.scalar(test)?.known().is_none()
                {
                    return Ok(false);
                }
                never_skipped += usize::from(this.frame.continues.is_empty());
                this.statement(statement, span)?;
            }
            Ok(true)
        })?;
        if !completed {
            return Ok(false);
        }
        self.forget_values(&the_loop.body[never_skipped..]);
        let continues = take(&mut self.frame.continues);
        self.join(continues);
        self.block(the_loop.continuing)?;
        if let Some(test) = the_loop.break_if.filter(|_| self.reachable) {
            let leave = self.scalar(test)?;
            if must_know.is_some() && leave.known().is_none() {
                return Ok(false);
            }
            let stay = self.graph.unary(Unary::Not, leave);
            let left = self.fork(stay);
            self.frame.breaks.extend(left);
        }
        Ok(true)
    }

    /// WGSL forbids `continuing` to use a value that a `continue` skips, but naga lets that through.
    fn forget_values(&mut self, statements: &[Statement]) {
        for statement in statements {
            match statement {
                Statement::Emit(range) => {
                    range.clone().for_each(|value| self.frame.values[value.index()] = None)
                }
                Statement::Call { result: Some(value), .. }
                | Statement::Atomic { result: Some(value), .. } => {
                    self.frame.values[value.index()] = None;
                }
                _ => {}
            }
        }
    }
}
