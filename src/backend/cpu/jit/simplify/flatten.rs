//! Turns small branches into selects, and two branches into one.

use std::mem::take;

use crate::backend::cpu::jit::graph::{Binary, BlockId, Exit, Graph, Op, Place, Space, Term, Unary};

/// The most instructions, selects included, that are run regardless to avoid a branch.
const SELECT_BUDGET: u32 = 24;
/// The same, to make two branches into one.
const COMBINE_BUDGET: u32 = 8;
/// The cost of what must stay in its branch.
const NEVER: u32 = u32::MAX;

pub fn flatten(graph: &mut Graph) {
    Flattener::new(graph).run();
}

/// Roughly the instructions in running `op` when its branch was not taken.
fn speculation_cost(op: Op, second: Term) -> u32 {
    match op {
        Op::Param | Op::Alias | Op::FirstInvocation | Op::EndInvocation => 0,
        // The branch may be what keeps the index in range.
        Op::Load(Place { space: Space::Storage(_), .. })
        | Op::LoadBits(_)
        | Op::AtomicLoad(_)
        | Op::Host(_) => NEVER,
        _ if op.writes() => NEVER,
        Op::Binary(Binary::Divide { .. } | Binary::Remainder { .. }) => match second.known() {
            Some(_) => 4,
            None => 20,
        },
        Op::Binary(Binary::FloatDivide) | Op::Unary(Unary::Sqrt | Unary::ReverseBits) => 12,
        _ => 1,
    }
}

struct Flattener<'a> {
    graph: &'a mut Graph,
    costs: Vec<u32>,
    /// How many jumps lead to each block.
    jumps: Vec<u32>,
    /// The block that took over each block's work, which is itself if none did.
    heirs: Vec<BlockId>,
}

impl<'a> Flattener<'a> {
    fn new(graph: &'a mut Graph) -> Self {
        let mut costs = vec![0u32; graph.blocks.len()];
        for (node, &block) in graph.nodes.iter().zip(&graph.origins) {
            costs[block] = costs[block].saturating_add(speculation_cost(node.op, node.args[1]));
        }
        let jumps = super::count_jumps(graph);
        Self { heirs: (0..jumps.len()).collect(), graph, costs, jumps }
    }

    fn run(mut self) {
        // Backwards, so that inner branches go before the ones around them.
        for block in (0..self.heirs.len()).rev() {
            while self.absorb_successor(block) || self.select_arms(block) || self.combine_branches(block) {}
        }
        for block in 0..self.heirs.len() {
            self.heirs[block] = self.heirs[self.heirs[block]];
        }
        for origin in &mut self.graph.origins {
            *origin = self.heirs[*origin];
        }
    }

    /// Moves the work of `from` to the end of `block`, and gives the exit that `from` had.
    fn inherit(&mut self, block: BlockId, from: BlockId) -> Exit {
        let taken = take(&mut self.graph.blocks[from]);
        self.graph.blocks[block].pinned.extend(taken.pinned);
        self.costs[block] = self.costs[block].saturating_add(self.costs[from]);
        self.heirs[from] = block;
        taken.exit
    }

    /// Joins `block` with a successor that has no other way in.
    fn absorb_successor(&mut self, block: BlockId) -> bool {
        let Exit::Jump(target, _) = self.graph.blocks[block].exit else { return false };
        if self.jumps[target] != 1 {
            return false;
        }
        self.graph.alias_params(block);
        self.graph.blocks[block].exit = self.inherit(block, target);
        true
    }

    /// If both arms jump to one block, the cost of running both and selecting their results.
    fn merge_cost(&self, arms: [BlockId; 2]) -> u32 {
        match arms.map(|arm| &self.graph.blocks[arm].exit) {
            [Exit::Jump(a, these), Exit::Jump(b, those)] if a == b => {
                let differ = |(a, b): &(&Term, &Term)| self.graph.resolve(**a) != self.graph.resolve(**b);
                let selects = these.iter().zip(those).filter(differ).count() as u32;
                selects.saturating_add(self.costs[arms[0]]).saturating_add(self.costs[arms[1]])
            }
            _ => NEVER,
        }
    }

    /// Makes one jump at the end of `block` out of two with the same target.
    fn merge_jumps(&mut self, block: BlockId, condition: Term, exits: [Exit; 2]) {
        let [Exit::Jump(target, yes), Exit::Jump(_, no)] = exits else {
            unreachable!("`merge_cost` was finite")
        };
        let graph = &mut *self.graph;
        graph.current = block;
        let before = graph.nodes.len();
        let select =
            |(yes, no)| graph.select(graph.resolve(condition), graph.resolve(yes), graph.resolve(no));
        let args = yes.into_iter().zip(no).map(select).collect();
        graph.blocks[block].exit = Exit::Jump(target, args);
        self.costs[block] = self.costs[block].saturating_add((graph.nodes.len() - before) as u32);
        self.jumps[target] -= 1;
    }

    /// Replaces a branch whose arms meet again at once.
    fn select_arms(&mut self, block: BlockId) -> bool {
        let Exit::Branch(condition, arms) = self.graph.blocks[block].exit else { return false };
        if self.merge_cost(arms) > SELECT_BUDGET {
            return false;
        }
        let exits = arms.map(|arm| self.inherit(block, arm));
        self.merge_jumps(block, condition, exits);
        true
    }

    /// Turns `if a { if b { .. } }`, or two early exits in a row, into one branch.
    fn combine_branches(&mut self, block: BlockId) -> bool {
        let Exit::Branch(outer, outer_arms) = self.graph.blocks[block].exit else { return false };
        for (outer_side, inner_side) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let (middle, first_out) = (outer_arms[outer_side], outer_arms[1 - outer_side]);
            let Exit::Branch(inner, inner_arms) = self.graph.blocks[middle].exit else { continue };
            let (onward, second_out) = (inner_arms[inner_side], inner_arms[1 - inner_side]);
            if self.merge_cost([second_out, first_out]).saturating_add(self.costs[middle]) > COMBINE_BUDGET {
                continue;
            }
            self.graph.current = block;
            let [outer, inner] = [(outer, outer_side), (inner, inner_side)].map(|(condition, side)| {
                let condition = self.graph.resolve(condition);
                if side == 0 { condition } else { self.graph.unary(Unary::Not, condition) }
            });
            let both = self.graph.binary(Binary::And, outer, inner);
            self.inherit(block, middle);
            self.costs[block] = self.costs[block].saturating_add(1);
            // The way out that stays is the one with the lower number, so that heirs come first.
            let exits = [self.inherit(first_out, second_out), take(&mut self.graph.blocks[first_out].exit)];
            self.merge_jumps(first_out, outer, exits);
            self.graph.blocks[block].exit = self.graph.branch_exit(both, onward, first_out);
            while self.absorb_successor(first_out) {}
            return true;
        }
        false
    }
}
