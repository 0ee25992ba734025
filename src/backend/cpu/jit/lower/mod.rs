//! A partial evaluator: runs an entry point on what is known, and records the rest in a graph.

mod control;
mod expression;
mod loops;
mod math;
mod memory;
mod packing;
mod recent;

use std::ops::Range;
use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, FastHashMap, Function, Module, Span};

use super::graph::{Binary, BlockId, Exit, Graph, Kind, Op, Space, Term};
use super::layout::Layout;
use super::{Atomics, Unsupported};
use loops::LoopNotes;
use memory::{Pointer, Variable};
use recent::Recent;

/// The most nodes and blocks in a kernel once calls are inlined.
const MAX_GRAPH_SIZE: usize = 200_000;
/// The most work spent on a kernel, counted in scalars and statements evaluated.
const MAX_STEPS: usize = 8_000_000;
/// The most cells at once. Each may become a parameter of one block, and Cranelift counts those in 16 bits.
const MAX_CELLS_IN_SCOPE: usize = 60_000;
/// The deepest nesting of blocks and calls together, which bounds this module's recursion.
const MAX_DEPTH: usize = 200;

type Result<T> = std::result::Result<T, Unsupported>;

/// The scalars of a vector, struct or array, flattened.
type Scalars = Rc<[Term]>;

#[derive(Clone)]
enum Value {
    Scalars(Scalars),
    Pointer(Pointer),
}

/// A statement or variable together with the chain of calls that reached it.
type Site = usize;

/// A path of control that waits to be joined with others.
#[derive(Clone)]
struct Path {
    block: BlockId,
    cells: Vec<Term>,
    recent: Recent,
}

/// One inlined call.
struct Frame<'a> {
    function: &'a Function,
    info: &'a FunctionInfo,
    site: Site,
    arguments: Vec<Value>,
    values: Vec<Option<Value>>,
    first_variable: usize,
    first_cell: usize,
    /// Paths that have returned. Each has the result in place of the function's own cells.
    returns: Vec<Path>,
    breaks: Vec<Path>,
    continues: Vec<Path>,
}

/// What has been learnt about the program. It outlives rolling back and starting again.
#[derive(Default)]
struct Notes {
    sites: FastHashMap<(Site, usize), Site>,
    loops: FastHashMap<Site, LoopNotes>,
    /// The parts of each variable that are indexed at run time, and so have to be in memory.
    indexed: FastHashMap<Site, Vec<Range<u32>>>,
    steps: usize,
}

struct Lowerer<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    layout: Layout<'a>,
    atomics: Atomics,
    graph: Graph,
    notes: &'a mut Notes,
    /// A variable turned out to need memory, so the graph must be built again.
    stale: bool,
    frame: Frame<'a>,
    /// Whether control can get here.
    reachable: bool,
    /// The current value of each scalar of each variable in scope.
    cells: Vec<Term>,
    recent: Recent,
    variables: Vec<Variable>,
    stack_top: u32,
    globals: Vec<Pointer>,
    constants: Vec<Option<Scalars>>,
    table_offsets: FastHashMap<Scalars, u32>,
    depth: usize,
    /// The statement being lowered, for errors.
    span: Span,
}

pub fn lower(module: &Module, info: &ModuleInfo, entry: usize, atomics: Atomics) -> Result<Graph> {
    let mut notes = Notes::default();
    let (function, function_info) = (&module.entry_points[entry].function, info.get_entry_point(entry));
    loop {
        let mut lowerer = Lowerer {
            module,
            info,
            layout: Layout::new(module),
            atomics,
            graph: Graph::default(),
            notes: &mut notes,
            stale: false,
            frame: Frame::new(function, function_info, 0, Vec::new()),
            reachable: true,
            cells: Vec::new(),
            recent: Recent::default(),
            variables: Vec::new(),
            stack_top: 0,
            globals: Vec::new(),
            constants: vec![None; module.constants.len()],
            table_offsets: FastHashMap::default(),
            depth: 0,
            span: Span::UNDEFINED,
        };
        lowerer.kernel()?;
        if !lowerer.stale {
            return Ok(lowerer.graph);
        }
    }
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function, info: &'a FunctionInfo, site: Site, arguments: Vec<Value>) -> Self {
        Self {
            function,
            info,
            site,
            arguments,
            values: vec![None; function.expressions.len()],
            first_variable: 0,
            first_cell: 0,
            returns: Vec::new(),
            breaks: Vec::new(),
            continues: Vec::new(),
        }
    }
}

impl Lowerer<'_> {
    /// Wraps the entry point in a loop over the invocations.
    fn kernel(&mut self) -> Result<()> {
        let graph = &mut self.graph;
        graph.current = graph.new_block();
        let [first, end] = [Op::FirstInvocation, Op::EndInvocation].map(|op| graph.pure(op, Kind::Int, &[]));
        let header = graph.jump_to_new_block(vec![first]);
        let invocation = graph.param(Kind::Int);
        let more = graph.binary(Binary::Compare(IntCC::UnsignedLessThan), invocation, end);
        graph.current = graph.branch(more)[0];

        self.declare_globals()?;
        let id = Value::Scalars(Rc::new([invocation, Term::ZERO, Term::ZERO]));
        self.frame.arguments = vec![id; self.frame.function.arguments.len()];
        self.function_body()?;
        if self.reachable {
            let next = self.graph.binary(Binary::Add, invocation, Term::int(1));
            self.graph.blocks[self.graph.current].exit = Exit::Jump(header, vec![next]);
        }
        self.spend(0)
    }

    fn declare_globals(&mut self) -> Result<()> {
        let module = self.module;
        for (handle, global) in module.global_variables.iter() {
            self.span = module.global_variables.get_span(handle);
            let binding = global.binding.map_or(0, |binding| binding.binding);
            let pointer = match global.space {
                AddressSpace::Private if !self.frame.info[handle].is_empty() => {
                    let site = self.site(global);
                    self.declare(site, global.ty, &module.global_expressions, global.init)?
                }
                AddressSpace::Uniform => Pointer::to_buffer(Space::Uniform(binding)),
                // Storage, or a private variable that this entry point never names.
                _ => Pointer::to_buffer(Space::Storage(binding)),
            };
            self.globals.push(pointer);
        }
        Ok(())
    }

    /// Identifies a part of the module as reached through the current calls.
    fn site<T>(&mut self, part: &T) -> Site {
        let next = self.notes.sites.len() + 1;
        *self.notes.sites.entry((self.frame.site, std::ptr::from_ref(part).addr())).or_insert(next)
    }

    fn refuse<T>(&self, what: impl Into<String>) -> Result<T> {
        Err(Unsupported::new(what, self.span))
    }

    /// Counts work, and stops a kernel that inlining has blown up.
    fn spend(&mut self, steps: usize) -> Result<()> {
        self.notes.steps += steps;
        if self.cells.len() > MAX_CELLS_IN_SCOPE {
            return self.refuse(format!(
                "more than {MAX_CELLS_IN_SCOPE} scalars at once in results and small variables"
            ));
        }
        if self.notes.steps > MAX_STEPS || self.graph.size() > MAX_GRAPH_SIZE {
            return self.refuse(format!(
                "kernels this large once every call is inlined (at most {MAX_GRAPH_SIZE} operations, from \
                 {MAX_STEPS} before folding); call big functions from fewer places"
            ));
        }
        Ok(())
    }
}
