//! The program between naga and Cranelift: scalars in SSA form.
//!
//! Pure nodes belong to no block, and equal ones are one node. Only nodes whose place matters, such as
//! storage loads, are *pinned* to a block. A block is always numbered after the blocks that dominate it.

use cranelift_codegen::ir::AtomicRmwOp;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use naga::FastHashMap;

use super::host::Host;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bool,
    Int,
    Float,
}

/// A scalar: known bits, or the result of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Known(Kind, u32),
    Node(u32),
}

impl Term {
    pub const ZERO: Self = Self::int(0);

    pub const fn int(bits: u32) -> Self {
        Self::Known(Kind::Int, bits)
    }

    pub const fn float(value: f32) -> Self {
        Self::Known(Kind::Float, value.to_bits())
    }

    pub const fn bool(value: bool) -> Self {
        Self::Known(Kind::Bool, value as u32)
    }

    pub fn known(self) -> Option<u32> {
        match self {
            Self::Known(_, bits) => Some(bits),
            Self::Node(_) => None,
        }
    }

    pub fn node(self) -> Option<usize> {
        match self {
            Self::Known(..) => None,
            Self::Node(id) => Some(id as usize),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Not,
    Abs,
    LeadingZeros,
    TrailingZeros,
    CountOnes,
    ReverseBits,
    /// The bits of a float, or a bool as 0 or 1.
    ToBits,
    FloatFromBits,
    SignedToFloat,
    UnsignedToFloat,
    FloatToSigned,
    FloatToUnsigned,
    FloatNegate,
    FloatAbs,
    Sqrt,
    Ceil,
    Floor,
    Trunc,
    Round,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide { signed: bool },
    Remainder { signed: bool },
    Min { signed: bool },
    Max { signed: bool },
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight { signed: bool },
    RotateLeft,
    Compare(IntCC),
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    FloatCompare(FloatCC),
}

/// A run of words in memory. Buffers go by their binding number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Stack,
    Tables,
    Uniform(u32),
    Storage(u32),
}

/// The constant part of an address. An access adds its first argument to `offset`; both count words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub space: Space,
    pub offset: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    FirstInvocation,
    EndInvocation,
    /// A block's parameter.
    Param,
    /// A former parameter, now the same as its first argument.
    Alias,
    Unary(Unary),
    Binary(Binary),
    Select,
    Host(Host),
    /// The words in the buffer with this binding number.
    BufferLength(u32),
    Load(Place),
    /// The 32 bits that start at the bit which its second argument names, below 32, of a pair of words.
    LoadBits(Place),
    Store(Place),
    AtomicLoad(Place),
    Atomic(Place, AtomicRmwOp),
    CompareExchange(Place),
    /// Zeroes as many words as its second argument says.
    Clear(Place),
}

impl Op {
    pub fn writes(self) -> bool {
        matches!(self, Self::Store(_) | Self::Atomic(..) | Self::CompareExchange(_) | Self::Clear(_))
    }
}

/// An operation. Arguments that it does not take are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub op: Op,
    pub kind: Kind,
    pub args: [Term; 3],
}

impl Node {
    pub fn inputs(self) -> impl Iterator<Item = usize> {
        self.args.into_iter().filter_map(Term::node)
    }
}

pub type BlockId = usize;

#[derive(Clone, Debug, Default)]
pub enum Exit {
    #[default]
    Return,
    Jump(BlockId, Vec<Term>),
    /// To the first block if true. Neither block has parameters, nor, until jumps are threaded, another way in.
    Branch(Term, [BlockId; 2]),
}

impl Exit {
    pub fn terms(&self) -> &[Term] {
        match self {
            Self::Return => &[],
            Self::Jump(_, args) => args,
            Self::Branch(condition, _) => std::slice::from_ref(condition),
        }
    }

    pub fn targets(&self) -> &[BlockId] {
        match self {
            Self::Return => &[],
            Self::Jump(target, _) => std::slice::from_ref(target),
            Self::Branch(_, arms) => arms,
        }
    }
}

#[derive(Debug, Default)]
pub struct Block {
    pub params: Vec<usize>,
    pub pinned: Vec<usize>,
    pub exit: Exit,
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The block that first asked for each node.
    pub origins: Vec<BlockId>,
    pub blocks: Vec<Block>,
    /// The block being built.
    pub current: BlockId,
    pub tables: Vec<u32>,
    pub stack_words: u32,
    pure: FastHashMap<Node, Term>,
}

/// A point to which building can be rolled back.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    nodes: usize,
    block: BlockId,
}

impl Graph {
    pub fn size(&self) -> usize {
        self.nodes.len() + self.blocks.len()
    }

    pub fn kind(&self, term: Term) -> Kind {
        match term {
            Term::Known(kind, _) => kind,
            Term::Node(id) => self.nodes[id as usize].kind,
        }
    }

    pub fn definition(&self, term: Term) -> Option<Node> {
        term.node().map(|id| self.nodes[id])
    }

    /// Looks through aliases.
    pub fn resolve(&self, mut term: Term) -> Term {
        while let Some(Node { op: Op::Alias, args, .. }) = self.definition(term) {
            term = args[0];
        }
        term
    }

    fn push(&mut self, node: Node) -> Term {
        self.nodes.push(node);
        self.origins.push(self.current);
        Term::Node(self.nodes.len() as u32 - 1)
    }

    pub fn pure(&mut self, op: Op, kind: Kind, args: &[Term]) -> Term {
        let node = Node { op, kind, args: padded(args) };
        if let Some(&term) = self.pure.get(&node) {
            return term;
        }
        let term = self.push(node);
        self.pure.insert(node, term);
        term
    }

    pub fn pinned(&mut self, op: Op, kind: Kind, args: &[Term]) -> Term {
        self.blocks[self.current].pinned.push(self.nodes.len());
        self.push(Node { op, kind, args: padded(args) })
    }

    /// Adds a parameter to the current block.
    pub fn param(&mut self, kind: Kind) -> Term {
        self.blocks[self.current].params.push(self.nodes.len());
        self.push(Node { op: Op::Param, kind, args: padded(&[]) })
    }

    /// Replaces the parameters of the block that `from` jumps to, its only way in, by their arguments.
    pub fn alias_params(&mut self, from: BlockId) {
        let Exit::Jump(target, ref mut args) = self.blocks[from].exit else { return };
        let args = std::mem::take(args);
        for (param, arg) in std::mem::take(&mut self.blocks[target].params).into_iter().zip(args) {
            self.nodes[param].op = Op::Alias;
            self.nodes[param].args[0] = arg;
        }
    }

    pub fn new_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        self.blocks.len() - 1
    }

    /// Ends the current block with a jump to a new one, which becomes current.
    pub fn jump_to_new_block(&mut self, args: Vec<Term>) -> BlockId {
        let next = self.new_block();
        self.blocks[self.current].exit = Exit::Jump(next, args);
        self.current = next;
        next
    }

    /// Ends the current block with a branch, and gives the blocks for true and for false.
    pub fn branch(&mut self, condition: Term) -> [BlockId; 2] {
        let [yes, no] = [self.new_block(), self.new_block()];
        self.blocks[self.current].exit = self.branch_exit(condition, yes, no);
        [yes, no]
    }

    pub fn branch_exit(&self, condition: Term, yes: BlockId, no: BlockId) -> Exit {
        if let Some(bits) = condition.known() {
            return Exit::Jump(if bits != 0 { yes } else { no }, Vec::new());
        }
        match self.negated(condition) {
            Some(opposite) => Exit::Branch(opposite, [no, yes]),
            None => Exit::Branch(condition, [yes, no]),
        }
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        Checkpoint { nodes: self.nodes.len(), block: self.jump_to_new_block(Vec::new()) }
    }

    pub fn roll_back(&mut self, to: Checkpoint) {
        for node in self.nodes.drain(to.nodes..) {
            self.pure.remove(&node);
        }
        self.origins.truncate(to.nodes);
        self.blocks.truncate(to.block);
        self.current = self.new_block();
    }
}

fn padded(args: &[Term]) -> [Term; 3] {
    let mut all = [Term::ZERO; 3];
    all[..args.len()].copy_from_slice(args);
    all
}
