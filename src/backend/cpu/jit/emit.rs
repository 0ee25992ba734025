//! Translates the graph to Cranelift's IR.

use std::mem::offset_of;

use cranelift_codegen::cursor::{Cursor, FuncCursor};
use cranelift_codegen::ir::types::{F32, I8, I32, I64};
use cranelift_codegen::ir::{
    self, AbiParam, BlockArg, Function, InstBuilder, MemFlagsData, Signature, StackSlot, StackSlotData,
    StackSlotKind, Type, Value,
};
use naga::FastHashMap;

use super::graph::{Binary, BlockId, Exit, Graph, Kind, Node, Op, Place, Space, Term, Unary};
use super::schedule::schedule;
use super::{Binding, host};

/// Cranelift has back ends for 64-bit hosts only.
const POINTER: Type = I64;
/// In words. More would not fit in an instruction.
const MOST_DISPLACEMENT: u32 = 1 << 28;

/// Fills `function` with the kernel, and says how many bindings it needs.
pub fn emit(graph: &Graph, function: &mut Function) -> usize {
    function.signature.params = [POINTER, I32, I32].map(AbiParam::new).to_vec();
    let stack = StackSlotData::new(StackSlotKind::ExplicitSlot, graph.stack_words * 4, 4);
    let stack = function.create_sized_stack_slot(stack);
    let blocks: Vec<_> = graph.blocks.iter().map(|_| function.dfg.make_block()).collect();
    let arguments = [POINTER, I32, I32].map(|ty| function.dfg.append_block_param(blocks[0], ty));
    let mut emitter = Emitter {
        graph,
        cursor: FuncCursor::new(function),
        blocks,
        values: vec![None; graph.nodes.len()],
        arguments,
        stack,
        buffers: FastHashMap::default(),
        widened: FastHashMap::default(),
        bindings_needed: 0,
    };
    for (block, nodes) in schedule(graph) {
        emitter.block(block, &nodes);
    }
    emitter.bindings_needed
}

fn type_of(kind: Kind) -> Type {
    match kind {
        Kind::Bool => I8,
        Kind::Int => I32,
        Kind::Float => F32,
    }
}

struct Emitter<'a> {
    graph: &'a Graph,
    cursor: FuncCursor<'a>,
    blocks: Vec<ir::Block>,
    values: Vec<Option<Value>>,
    arguments: [Value; 3],
    stack: StackSlot,
    /// The address of each buffer, loaded once.
    buffers: FastHashMap<u32, Value>,
    /// Indexes that this block has already extended to 64 bits.
    widened: FastHashMap<Term, Value>,
    bindings_needed: usize,
}

impl Emitter<'_> {
    fn block(&mut self, block: BlockId, nodes: &[usize]) {
        let graph = self.graph;
        self.cursor.func.layout.append_block(self.blocks[block]);
        self.cursor.goto_bottom(self.blocks[block]);
        self.widened.clear();
        for &id in nodes {
            self.values[id] = self.node(graph.nodes[id]);
        }
        let values: Vec<_> = graph.blocks[block].exit.terms().iter().map(|&term| self.value(term)).collect();
        let ins = self.cursor.ins();
        match self.graph.blocks[block].exit {
            Exit::Return => ins.return_(&[]),
            Exit::Jump(target, _) => {
                ins.jump(self.blocks[target], &values.into_iter().map(BlockArg::Value).collect::<Vec<_>>())
            }
            Exit::Branch(_, [yes, no]) => ins.brif(values[0], self.blocks[yes], &[], self.blocks[no], &[]),
        };
    }

    fn value(&mut self, term: Term) -> Value {
        match term {
            Term::Known(Kind::Float, bits) => self.cursor.ins().f32const(f32::from_bits(bits)),
            Term::Known(kind, bits) => self.cursor.ins().iconst(type_of(kind), i64::from(bits)),
            Term::Node(id) => self.values[id as usize].expect("a node is scheduled before its uses"),
        }
    }

    fn node(&mut self, node: Node) -> Option<Value> {
        let ([a, b, c], flags) = (node.args, MemFlagsData::trusted());
        Some(match node.op {
            Op::FirstInvocation => self.arguments[1],
            Op::EndInvocation => self.arguments[2],
            Op::Param => {
                let block = self.cursor.current_block().expect("the cursor is in a block");
                self.cursor.func.dfg.append_block_param(block, type_of(node.kind))
            }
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
                let (address, offset) = self.split_address(place, a);
                self.cursor.ins().load(I32, flags, address, offset)
            }
            Op::LoadBits(place) => {
                let ((address, offset), shift) = (self.split_address(place, a), self.value(b));
                let pair = self.cursor.ins().load(I64, MemFlagsData::new().with_notrap(), address, offset);
                let bits = self.cursor.ins().ushr(pair, shift);
                self.cursor.ins().ireduce(I32, bits)
            }
            Op::Store(place) => {
                let (address, value) = (self.address(place, a), self.value(b));
                self.cursor.ins().store(flags, value, address, 0);
                return None;
            }
            Op::AtomicLoad(place) => {
                let address = self.address(place, a);
                self.cursor.ins().atomic_load(I32, flags, address)
            }
            Op::Atomic(place, op) => {
                let (address, value) = (self.address(place, a), self.value(b));
                self.cursor.ins().atomic_rmw(I32, flags, op, address, value)
            }
            Op::CompareExchange(place) => {
                let (address, expected, value) = (self.address(place, a), self.value(b), self.value(c));
                self.cursor.ins().atomic_cas(flags, address, expected, value)
            }
            Op::Clear(place) => {
                let args = [self.address(place, a), self.value(b)];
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
        self.cursor.ins().load(POINTER, MemFlagsData::trusted(), address, 0)
    }

    fn buffer(&mut self, binding: u32) -> Value {
        if let Some(&address) = self.buffers.get(&binding) {
            return address;
        }
        let here = self.cursor.position();
        self.cursor.goto_first_insertion_point(self.blocks[0]);
        let address = self.binding_field(binding, offset_of!(Binding, words));
        self.cursor.set_position(here);
        self.buffers.insert(binding, address);
        address
    }

    fn address(&mut self, place: Place, index: Term) -> Value {
        let (address, offset) = self.split_address(place, index);
        if offset == 0 { address } else { self.cursor.ins().iadd_imm_u(address, i64::from(offset)) }
    }

    /// An address as a value and a displacement in bytes.
    fn split_address(&mut self, place: Place, index: Term) -> (Value, i32) {
        let mut address = match place.space {
            Space::Stack if index == Term::ZERO => {
                return (self.cursor.ins().stack_addr(POINTER, self.stack, place.offset as i32 * 4), 0);
            }
            Space::Stack => self.cursor.ins().stack_addr(POINTER, self.stack, 0),
            Space::Tables => self.cursor.ins().iconst(POINTER, self.graph.tables.as_ptr() as i64),
            Space::Uniform(binding) | Space::Storage(binding) => self.buffer(binding),
        };
        let mut offset = i64::from(place.offset);
        if index != Term::ZERO {
            let words = match self.graph.with_constant(index, Binary::Add) {
                // The constant goes in the instruction. What is left may then be negative.
                Some((base, constant)) if constant < MOST_DISPLACEMENT => {
                    offset += i64::from(constant);
                    let narrow = self.value(base);
                    *self.widened.entry(base).or_insert_with(|| self.cursor.ins().sextend(POINTER, narrow))
                }
                _ => {
                    let narrow = self.value(index);
                    self.cursor.ins().uextend(POINTER, narrow)
                }
            };
            let two = self.value(Term::int(2));
            let bytes = self.cursor.ins().ishl(words, two);
            address = self.cursor.ins().iadd(address, bytes);
        }
        match i32::try_from(offset * 4) {
            Ok(bytes) => (address, bytes),
            Err(_) => (self.cursor.ins().iadd_imm_u(address, offset * 4), 0),
        }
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

    /// Multiplies by the reciprocal of `divisor`, which is at least 2 in size.
    fn divide_by_constant(&mut self, x: Value, divisor: u32, signed: bool) -> Value {
        let cursor = &mut self.cursor;
        if !signed {
            let wide = cursor.ins().uextend(I64, x);
            let reciprocal = cursor.ins().iconst(I64, (u64::MAX / u64::from(divisor) + 1) as i64);
            let quotient = cursor.ins().umulhi(wide, reciprocal);
            return cursor.ins().ireduce(I32, quotient);
        }
        // Granlund and Montgomery, "Division by invariant integers using multiplication", section 5.
        let size = (divisor as i32).unsigned_abs();
        let shift = 31 + i64::from(size.next_power_of_two().ilog2());
        let wide = cursor.ins().sextend(I64, x);
        let product = cursor.ins().imul_imm_u(wide, (1 << shift) / i64::from(size) + 1);
        let floor = cursor.ins().sshr_imm_u(product, shift);
        let (floor, sign) = (cursor.ins().ireduce(I32, floor), cursor.ins().sshr_imm_u(x, 31));
        if divisor as i32 > 0 { cursor.ins().isub(floor, sign) } else { cursor.ins().isub(sign, floor) }
    }

    fn binary(&mut self, op: Binary, a: Term, b: Term) -> Value {
        if let (Binary::Divide { signed }, Some(divisor)) = (op, b.known()) {
            let x = self.value(a);
            return self.divide_by_constant(x, divisor, signed);
        }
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
            Binary::RotateLeft => ins.rotl(x, y),
            Binary::Compare(test) => ins.icmp(test, x, y),
            Binary::FloatAdd => ins.fadd(x, y),
            Binary::FloatSubtract => ins.fsub(x, y),
            Binary::FloatMultiply => ins.fmul(x, y),
            Binary::FloatDivide => ins.fdiv(x, y),
            Binary::FloatCompare(test) => ins.fcmp(test, x, y),
        }
    }
}
