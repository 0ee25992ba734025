//! Statements, branches and calls.

use std::mem::{replace, take};

use naga::{Block, Expression, Function, Handle, Statement, SwitchCase, SwitchValue};

use super::loops::Loop;
use super::{Frame, Lowerer, MAX_DEPTH, Path, Result, Scalars, Site, Value};
use crate::backend::cpu::jit::graph::{Binary, BlockId, Exit, Term};

impl<'a> Lowerer<'a> {
    /// Sets the current path aside, if there is one.
    pub(super) fn suspend(&mut self) -> Option<Path> {
        replace(&mut self.reachable, false).then(|| Path {
            block: self.graph.current,
            cells: take(&mut self.cells),
            recent: take(&mut self.recent),
        })
    }

    pub(super) fn copy_path(&self, block: BlockId) -> Path {
        Path { block, cells: self.cells.clone(), recent: self.recent.clone() }
    }

    pub(super) fn resume(&mut self, path: Path) {
        (self.graph.current, self.cells, self.recent) = (path.block, path.cells, path.recent);
        self.reachable = true;
    }

    /// Goes on where `condition` holds, and gives the path where it does not. Either may not exist.
    pub(super) fn fork(&mut self, condition: Term) -> Option<Path> {
        match condition.known() {
            Some(0) => self.suspend(),
            Some(_) => None,
            None => {
                let [yes, no] = self.graph.branch(condition);
                self.graph.current = yes;
                self.notes.steps += self.cells.len() / 16;
                Some(self.copy_path(no))
            }
        }
    }

    /// Goes on from the current path and all of `paths`. Only cells that differ become parameters.
    pub(super) fn join(&mut self, mut paths: Vec<Path>) {
        paths.extend(self.suspend());
        let Some(mut last) = paths.pop() else { return };
        if paths.is_empty() {
            return self.resume(last);
        }
        let differing: Vec<usize> = (0..last.cells.len())
            .filter(|&cell| paths.iter().any(|path| path.cells[cell] != last.cells[cell]))
            .collect();
        let block = self.graph.new_block();
        for path in paths.iter().chain([&last]) {
            let args = differing.iter().map(|&cell| path.cells[cell]).collect();
            self.graph.blocks[path.block].exit = Exit::Jump(block, args);
        }
        self.graph.current = block;
        for cell in differing {
            last.cells[cell] = self.graph.param(self.graph.kind(last.cells[cell]));
        }
        paths.iter().for_each(|path| last.recent.intersect(&path.recent));
        self.resume(Path { block, ..last });
    }

    /// Runs `inside` one level deeper.
    pub(super) fn nested<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return self.refuse(format!("blocks and calls nested more than {MAX_DEPTH} deep"));
        }
        self.depth += 1;
        let result = inside(self);
        self.depth -= 1;
        result
    }

    pub(super) fn block(&mut self, block: &'a Block) -> Result<()> {
        self.nested(|this| {
            block.span_iter().try_for_each(|(statement, &span)| this.statement(statement, span))
        })
    }

    pub(super) fn statement(&mut self, statement: &'a Statement, span: naga::Span) -> Result<()> {
        if !self.reachable {
            return Ok(());
        }
        self.span = span;
        self.spend(1)?;
        match *statement {
            Statement::Block(ref block) => self.block(block),
            Statement::If { condition, ref accept, ref reject } => self.branch(condition, accept, reject),
            Statement::Switch { selector, ref cases } => self.switch(selector, cases),
            Statement::Loop { ref body, ref continuing, break_if } => {
                let site = self.site(statement);
                self.lower_loop(Loop { site, body, continuing, break_if })
            }
            Statement::Call { function, ref arguments, result } => {
                let site = self.site(statement);
                self.call(site, function, arguments, result)
            }
            _ => self.simple_statement(statement),
        }
    }

    fn simple_statement(&mut self, statement: &'a Statement) -> Result<()> {
        match *statement {
            Statement::Emit(ref range) => {
                for handle in range.clone() {
                    self.frame.values[handle.index()] = Some(self.evaluate(handle)?);
                }
            }
            Statement::Break => {
                let path = self.suspend();
                self.frame.breaks.extend(path);
            }
            Statement::Continue => {
                let path = self.suspend();
                self.frame.continues.extend(path);
            }
            Statement::Return { value } => {
                let result = value.map(|value| self.scalars(value)).transpose()?;
                self.leave_function(result.as_deref().unwrap_or(&[]));
            }
            Statement::Store { pointer, value } => {
                let (target, scalars) = (self.pointer(pointer)?, self.scalars(value)?);
                self.store(target, self.type_of(value), &scalars)?;
            }
            Statement::Atomic { pointer, fun, value, result } => {
                let old = self.atomic(pointer, fun, value)?;
                self.define(result, old);
            }
            _ => return self.refuse("this statement"),
        }
        Ok(())
    }

    fn define(&mut self, result: Option<Handle<Expression>>, scalars: Scalars) {
        if let Some(result) = result {
            self.frame.values[result.index()] = Some(Value::Scalars(scalars));
        }
    }

    fn branch(&mut self, condition: Handle<Expression>, accept: &'a Block, reject: &'a Block) -> Result<()> {
        let condition = self.scalar(condition)?;
        let otherwise = self.fork(condition);
        self.block(accept)?;
        if let Some(otherwise) = otherwise {
            let accepted = self.suspend();
            self.resume(otherwise);
            self.block(reject)?;
            self.join(accepted.into_iter().collect());
        }
        Ok(())
    }

    /// A chain of tests, so that small cases can become selects.
    fn switch(&mut self, selector: Handle<Expression>, cases: &'a [SwitchCase]) -> Result<()> {
        let selector = self.scalar(selector)?;
        let outer_breaks = take(&mut self.frame.breaks);
        // `case 1, 2:` is an empty case that falls through to the one with the body.
        let mut clauses: Vec<_> = cases.split_inclusive(|case| !case.fall_through).collect();
        clauses.sort_by_key(|clause| clause.iter().any(|case| case.value == SwitchValue::Default));
        for clause in clauses {
            let mut chosen = Term::bool(false);
            for case in clause {
                let matches = match case.value {
                    SwitchValue::I32(value) => self.graph.equals(selector, value as u32),
                    SwitchValue::U32(value) => self.graph.equals(selector, value),
                    SwitchValue::Default => Term::bool(true),
                };
                chosen = self.graph.binary(Binary::Or, chosen, matches);
            }
            let otherwise = self.fork(chosen);
            self.block(&clause[clause.len() - 1].body)?;
            let finished = self.suspend();
            self.frame.breaks.extend(finished);
            let Some(otherwise) = otherwise else { break };
            self.resume(otherwise);
        }
        let breaks = replace(&mut self.frame.breaks, outer_breaks);
        self.join(breaks);
        self.spend(cases.len())
    }

    fn call(
        &mut self,
        site: Site,
        function: Handle<Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) -> Result<()> {
        let arguments = arguments.iter().map(|&argument| self.value(argument)).collect::<Result<_>>()?;
        let callee = Frame::new(&self.module.functions[function], &self.info[function], site, arguments);
        self.spend(callee.values.len() / 16)?;
        let caller = replace(&mut self.frame, callee);
        let returned = self.function_body()?;
        self.frame = caller;
        self.define(result, returned);
        Ok(())
    }

    /// Lowers the current frame's function, and gives its result.
    pub(super) fn function_body(&mut self) -> Result<Scalars> {
        let (function, stack_top) = (self.frame.function, self.stack_top);
        (self.frame.first_variable, self.frame.first_cell) = (self.variables.len(), self.cells.len());
        for (handle, local) in function.local_variables.iter() {
            self.span = function.local_variables.get_span(handle);
            let site = self.site(local);
            self.declare(site, local.ty, &function.expressions, local.init)?;
        }
        self.block(&function.body)?;
        if self.reachable {
            // naga misses some ways of getting to the end without a result, such as `break` in a `switch`.
            let result = function.result.as_ref().map(|result| self.zero(result.ty)).transpose()?;
            self.leave_function(result.as_deref().unwrap_or(&[]));
        }
        let returns = take(&mut self.frame.returns);
        self.join(returns);
        self.spend(0)?;
        self.variables.truncate(self.frame.first_variable);
        self.stack_top = stack_top;
        Ok(if self.reachable {
            self.cells.drain(self.frame.first_cell..).collect()
        } else {
            Scalars::default()
        })
    }

    fn leave_function(&mut self, result: &[Term]) {
        self.cells.truncate(self.frame.first_cell);
        self.cells.extend(result);
        let path = self.suspend();
        self.frame.returns.extend(path);
    }
}
