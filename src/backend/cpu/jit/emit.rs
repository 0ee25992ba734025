//! Translates the graph to Cranelift's IR.
//!
//! A pure node is put in the first block that has its arguments. Cranelift's optimiser then moves it down
//! to where it is used, or out of a loop.

use std::mem::offset_of;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{F32, I8, I32, I64};
use cranelift_codegen::ir::{
    self, AbiParam, AliasRegionData, BlockArg, Function, InstBuilder, MemFlagsData, Signature, StackSlot,
    StackSlotData, StackSlotKind, Type, Value,
};

use super::graph::{Binary, BlockId, Exit, Graph, Kind, Node, Op, Place, Space, Term, Unary};
use super::{Binding, host};

/// Cranelift has back ends for 64-bit hosts only.
const POINTER: Type = I64;

/// Fills `function` with the kernel, and says how many bindings it needs.
pub fn emit(graph: &Graph, function: &mut Function) -> usize {
    function.signature.params = [POINTER, I32, I32].map(AbiParam::new).to_vec();
    let stack = StackSlotData::new(StackSlotKind::ExplicitSlot, graph.stack_words * 4, 4);
    let stack = function.create_sized_stack_slot(stack);
    let blocks: Vec<_> = graph.blocks.iter().map(|_| function.dfg.make_block()).collect();
    let arguments = [POINTER, I32, I32].map(|ty| function.dfg.append_block_param(blocks[0], ty));
    let order = reverse_postorder(graph);
    let mut emitter = Emitter {
        graph,
        cursor: FuncCursor::new(function),
        blocks,
        order: &order,
        values: vec![None; graph.nodes.len()],
        arguments,
        stack,
        bindings_needed: 0,
    };
    let exits: Vec<_> = (0..order.len()).map(|rank| emitter.body(rank)).collect();
    // Exits go last because pure nodes are appended to earlier blocks until then.
    for (&block, values) in order.iter().zip(exits) {
        emitter.exit(block, values);
    }
    emitter.bindings_needed
}

/// The reachable blocks, each after those that dominate it.
fn reverse_postorder(graph: &Graph) -> Vec<BlockId> {
    let mut seen = vec![false; graph.blocks.len()];
    let (mut order, mut pending) = (Vec::new(), vec![(0, false)]);
    while let Some((block, finished)) = pending.pop() {
        if finished {
            order.push(block);
        } else if !std::mem::replace(&mut seen[block], true) {
            pending.push((block, true));
            match graph.blocks[block].exit {
                Exit::Return => {}
                Exit::Jump(target, _) => pending.push((target, false)),
                Exit::Branch(_, arms) => pending.extend(arms.map(|arm| (arm, false))),
            }
        }
    }
    order.reverse();
    order
}

fn type_of(kind: Kind) -> Type {
    match kind {
        Kind::Bool => I8,
        Kind::Int => I32,
        Kind::Float => F32,
    }
}

fn constant_memory() -> MemFlagsData {
    MemFlagsData::trusted().with_readonly().with_can_move()
}

struct Emitter<'a> {
    graph: &'a Graph,
    cursor: FuncCursor<'a>,
    blocks: Vec<ir::Block>,
    order: &'a [BlockId],
    /// Each node's value so far, and its block's rank in `order`.
    values: Vec<Option<(Value, usize)>>,
    arguments: [Value; 3],
    stack: StackSlot,
    bindings_needed: usize,
}

impl Emitter<'_> {
    /// Emits a block but for its exit, and gives the values which that needs.
    fn body(&mut self, rank: usize) -> Vec<Value> {
        let graph = self.graph;
        let (block, target) = (&graph.blocks[self.order[rank]], self.blocks[self.order[rank]]);
        self.cursor.func.layout.append_block(target);
        for &id in &block.params {
            let value = self.cursor.func.dfg.append_block_param(target, type_of(graph.nodes[id].kind));
            self.values[id] = Some((value, rank));
        }
        for &id in &block.pinned {
            self.prepare(&graph.nodes[id].args, rank);
            self.values[id] = self.node(graph.nodes[id]).map(|value| (value, rank));
        }
        let needed = match &block.exit {
            Exit::Return => &[][..],
            Exit::Jump(_, args) => args,
            Exit::Branch(condition, _) => std::slice::from_ref(condition),
        };
        self.prepare(needed, rank);
        needed.iter().map(|&term| self.value(term)).collect()
    }

    fn exit(&mut self, block: BlockId, values: Vec<Value>) {
        self.cursor.goto_bottom(self.blocks[block]);
        let ins = self.cursor.ins();
        match self.graph.blocks[block].exit {
            Exit::Return => ins.return_(&[]),
            Exit::Jump(target, _) => {
                ins.jump(self.blocks[target], &values.into_iter().map(BlockArg::Value).collect::<Vec<_>>())
            }
            Exit::Branch(_, [yes, no]) => ins.brif(values[0], self.blocks[yes], &[], self.blocks[no], &[]),
        };
    }

    /// Emits the pure nodes that `terms` need, and leaves the cursor at the end of the block of `rank`.
    fn prepare(&mut self, terms: &[Term], rank: usize) {
        let mut pending: Vec<usize> = terms.iter().filter_map(|term| term.node()).collect();
        while let Some(&id) = pending.last() {
            if self.values[id].is_some() {
                pending.pop();
                continue;
            }
            let node = self.graph.nodes[id];
            let inputs = node.args.iter().filter_map(|arg| arg.node());
            if let Some(missing) = inputs.clone().find(|&input| self.values[input].is_none()) {
                pending.push(missing);
                continue;
            }
            let home = inputs.filter_map(|input| self.values[input]).map(|(_, rank)| rank).max().unwrap_or(0);
            self.cursor.goto_bottom(self.blocks[self.order[home]]);
            self.values[id] = Some((self.node(node).expect("a pure node has a value"), home));
        }
        self.cursor.goto_bottom(self.blocks[self.order[rank]]);
    }

    fn value(&mut self, term: Term) -> Value {
        match term {
            Term::Known(Kind::Float, bits) => self.cursor.ins().f32const(f32::from_bits(bits)),
            Term::Known(kind, bits) => self.cursor.ins().iconst(type_of(kind), i64::from(bits)),
            Term::Node(id) => self.values[id as usize].expect("arguments are prepared first").0,
        }
    }

    fn node(&mut self, node: Node) -> Option<Value> {
        let [a, b, c] = node.args;
        Some(match node.op {
            Op::FirstInvocation => self.arguments[1],
            Op::EndInvocation => self.arguments[2],
            Op::Param => unreachable!("a parameter's block comes before its uses"),
            Op::Alias => self.value(a),
            Op::Unary(op) => self.unary(op, a),
            Op::Binary(op) => self.binary(op, a, b),
            Op::Select => {
                let [condition, yes, no] = node.args.map(|arg| self.value(arg));
                self.cursor.ins().select(condition, yes, no)
            }
            Op::Host(function) => {
                let args = [a, b].map(|arg| self.value(arg));
                return self.call(function.0, &args, &[F32]);
            }
            Op::BufferLength(binding) => {
                let words = self.binding_field(binding, offset_of!(Binding, len));
                self.cursor.ins().ireduce(I32, words)
            }
            Op::Load(place) => {
                let (flags, address) = self.address(place, a);
                self.cursor.ins().load(I32, flags, address, 0)
            }
            Op::Store(place) => {
                let ((flags, address), value) = (self.address(place, a), self.value(b));
                self.cursor.ins().store(flags, value, address, 0);
                return None;
            }
            Op::AtomicLoad(place) => {
                let (flags, address) = self.address(place, a);
                self.cursor.ins().atomic_load(I32, flags, address)
            }
            Op::Atomic(place, op) => {
                let ((flags, address), value) = (self.address(place, a), self.value(b));
                self.cursor.ins().atomic_rmw(I32, flags, op, address, value)
            }
            Op::CompareExchange(place) => {
                let ((flags, address), expected, value) =
                    (self.address(place, a), self.value(b), self.value(c));
                self.cursor.ins().atomic_cas(flags, address, expected, value)
            }
            Op::Clear(place) => {
                let args = [self.address(place, a).1, self.value(b)];
                return self.call(host::clear as *const () as usize, &args, &[]);
            }
        })
    }

    fn call(&mut self, address: usize, args: &[Value], results: &[Type]) -> Option<Value> {
        let function = &mut *self.cursor.func;
        let signature = Signature {
            params: args.iter().map(|&arg| AbiParam::new(function.dfg.value_type(arg))).collect(),
            returns: results.iter().copied().map(AbiParam::new).collect(),
            call_conv: function.signature.call_conv,
        };
        let signature = function.import_signature(signature);
        let callee = self.cursor.ins().iconst(POINTER, address as i64);
        let call = self.cursor.ins().call_indirect(signature, callee, args);
        self.cursor.func.dfg.inst_results(call).first().copied()
    }

    fn binding_field(&mut self, binding: u32, field: usize) -> Value {
        self.bindings_needed = self.bindings_needed.max(binding as usize + 1);
        let offset = binding as usize * size_of::<Binding>() + field;
        let address = self.cursor.ins().iadd_imm_u(self.arguments[0], offset as i64);
        self.cursor.ins().load(POINTER, constant_memory(), address, 0)
    }

    fn address(&mut self, place: Place, index: Term) -> (MemFlagsData, Value) {
        let mut address = match place.space {
            Space::Stack => self.cursor.ins().stack_addr(POINTER, self.stack, 0),
            Space::Tables => self.cursor.ins().iconst(POINTER, self.graph.tables.as_ptr() as i64),
            Space::Uniform(binding) | Space::Storage(binding) => {
                self.binding_field(binding, offset_of!(Binding, words))
            }
        };
        if index != Term::ZERO {
            let index = self.value(index);
            let words = self.cursor.ins().uextend(POINTER, index);
            let two = self.value(Term::int(2));
            let bytes = self.cursor.ins().ishl(words, two);
            address = self.cursor.ins().iadd(address, bytes);
        }
        if place.offset != 0 {
            address = self.cursor.ins().iadd_imm_u(address, i64::from(place.offset) * 4);
        }
        (self.flags(place.space), address)
    }

    /// Each buffer is its own alias region, so that a store to one keeps the loads from the others.
    fn flags(&mut self, space: Space) -> MemFlagsData {
        let user_id = match space {
            Space::Tables | Space::Uniform(_) => return constant_memory(),
            Space::Stack => u32::MAX,
            Space::Storage(binding) => binding,
        };
        let region = AliasRegionData { user_id, description: "words".into() };
        MemFlagsData::trusted().with_alias_region(Some(self.cursor.func.dfg.alias_regions.insert(region)))
    }

    fn unary(&mut self, op: Unary, a: Term) -> Value {
        let (is_bool, x) = (self.graph.kind(a) == Kind::Bool, self.value(a));
        let ins = self.cursor.ins();
        match op {
            Unary::Not if is_bool => ins.bxor_imm_u(x, 1),
            Unary::Not => ins.bnot(x),
            Unary::Abs => ins.iabs(x),
            Unary::LeadingZeros => ins.clz(x),
            Unary::TrailingZeros => ins.ctz(x),
            Unary::CountOnes => ins.popcnt(x),
            Unary::ReverseBits => ins.bitrev(x),
            Unary::ToBits if is_bool => ins.uextend(I32, x),
            Unary::ToBits => ins.bitcast(I32, MemFlagsData::new(), x),
            Unary::FloatFromBits => ins.bitcast(F32, MemFlagsData::new(), x),
            Unary::SignedToFloat => ins.fcvt_from_sint(F32, x),
            Unary::UnsignedToFloat => ins.fcvt_from_uint(F32, x),
            Unary::FloatToSigned => ins.fcvt_to_sint_sat(I32, x),
            Unary::FloatToUnsigned => ins.fcvt_to_uint_sat(I32, x),
            Unary::FloatNegate => ins.fneg(x),
            Unary::FloatAbs => ins.fabs(x),
            Unary::Sqrt => ins.sqrt(x),
            Unary::Ceil => ins.ceil(x),
            Unary::Floor => ins.floor(x),
            Unary::Trunc => ins.trunc(x),
            Unary::Round => ins.nearest(x),
        }
    }

    fn binary(&mut self, op: Binary, a: Term, b: Term) -> Value {
        let (x, y) = (self.value(a), self.value(b));
        let ins = self.cursor.ins();
        match op {
            Binary::Add => ins.iadd(x, y),
            Binary::Subtract => ins.isub(x, y),
            Binary::Multiply => ins.imul(x, y),
            Binary::Divide { signed: true } => ins.sdiv(x, y),
            Binary::Divide { signed: false } => ins.udiv(x, y),
            Binary::Remainder { signed: true } => ins.srem(x, y),
            Binary::Remainder { signed: false } => ins.urem(x, y),
            Binary::Min { signed: true } => ins.smin(x, y),
            Binary::Min { signed: false } => ins.umin(x, y),
            Binary::Max { signed: true } => ins.smax(x, y),
            Binary::Max { signed: false } => ins.umax(x, y),
            Binary::And => ins.band(x, y),
            Binary::Or => ins.bor(x, y),
            Binary::Xor => ins.bxor(x, y),
            // Cranelift masks the amount of a shift, as WGSL does.
            Binary::ShiftLeft => ins.ishl(x, y),
            Binary::ShiftRight { signed: true } => ins.sshr(x, y),
            Binary::ShiftRight { signed: false } => ins.ushr(x, y),
            Binary::Compare(test) => ins.icmp(test, x, y),
            Binary::FloatAdd => ins.fadd(x, y),
            Binary::FloatSubtract => ins.fsub(x, y),
            Binary::FloatMultiply => ins.fmul(x, y),
            Binary::FloatDivide => ins.fdiv(x, y),
            Binary::FloatCompare(test) => ins.fcmp(test, x, y),
        }
    }
}
