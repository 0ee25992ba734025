//! Gives each pure node a block: as late as its uses allow, but outside any loop that it does not depend on.

use super::graph::{Block, BlockId, Graph};

/// The reachable blocks, each after those that dominate it.
pub fn reverse_postorder(blocks: &[Block]) -> Vec<BlockId> {
    let mut seen = vec![false; blocks.len()];
    let (mut order, mut pending) = (Vec::new(), vec![(0, false)]);
    while let Some((block, finished)) = pending.pop() {
        if finished {
            order.push(block);
        } else if !std::mem::replace(&mut seen[block], true) {
            pending.push((block, true));
            pending.extend(blocks[block].exit.targets().iter().map(|&target| (target, false)));
        }
    }
    order.reverse();
    order
}

/// The reachable blocks in order, each with its nodes in order.
pub fn schedule(graph: &Graph) -> Vec<(BlockId, Vec<usize>)> {
    let order = reverse_postorder(&graph.blocks);
    let flow = Flow::new(&graph.blocks, &order);

    let mut fixed = vec![None; graph.nodes.len()];
    let mut latest: Vec<Option<Rank>> = vec![None; graph.nodes.len()];
    let used_in = |latest: &mut Option<Rank>, rank| {
        *latest = Some(latest.map_or(rank, |other| flow.common_dominator(rank, other)));
    };
    for (rank, block) in order.iter().map(|&block| &graph.blocks[block]).enumerate() {
        for &id in block.params.iter().chain(&block.pinned) {
            fixed[id] = Some(rank);
        }
        for id in block.exit.terms().iter().filter_map(|term| term.node()) {
            used_in(&mut latest[id], rank);
        }
    }
    let mut earliest: Vec<Rank> = Vec::new();
    for (node, fixed) in graph.nodes.iter().zip(&fixed) {
        earliest.push(fixed.or(node.inputs().map(|input| earliest[input]).max()).unwrap_or(0));
    }
    let mut plan: Vec<_> = order.into_iter().map(|block| (block, Vec::new())).collect();
    for (id, node) in graph.nodes.iter().enumerate().rev() {
        let Some(rank) = fixed[id].or(latest[id].map(|latest| flow.hoist(latest, earliest[id]))) else {
            continue;
        };
        node.inputs().for_each(|input| used_in(&mut latest[input], rank));
        plan[rank].1.push(id);
    }
    plan.iter_mut().for_each(|(_, nodes)| nodes.reverse());
    plan
}

/// A block's position in reverse postorder.
type Rank = usize;

struct Flow {
    /// The nearest other block that every path to a block goes through.
    dominators: Vec<Rank>,
    /// The header of the innermost loop around each block.
    loops: Vec<Option<Rank>>,
}

impl Flow {
    fn new(blocks: &[Block], order: &[BlockId]) -> Self {
        let mut ranks = vec![0; blocks.len()];
        order.iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank);
        let mut predecessors = vec![Vec::new(); order.len()];
        for (rank, &block) in order.iter().enumerate() {
            blocks[block].exit.targets().iter().for_each(|&target| predecessors[ranks[target]].push(rank));
        }
        let mut flow = Self { dominators: vec![0; order.len()], loops: vec![None; order.len()] };
        for (rank, predecessors) in predecessors.iter().enumerate() {
            // Structured code has no way into a loop but its header, so edges back can be ignored.
            let forward = predecessors.iter().copied().filter(|&from| from < rank);
            let dominator = forward.rev().reduce(|a, b| flow.common_dominator(a, b));
            flow.dominators[rank] = dominator.unwrap_or(0);
        }
        // Outer loops come first, so inner ones overwrite them.
        for (header, entries) in predecessors.iter().enumerate() {
            let mut pending: Vec<Rank> = entries.iter().copied().filter(|&from| from >= header).collect();
            while let Some(rank) = pending.pop() {
                if rank != header && flow.loops[rank].replace(header) != Some(header) {
                    pending.extend(&predecessors[rank]);
                }
            }
            if entries.iter().any(|&from| from >= header) {
                flow.loops[header] = Some(header);
            }
        }
        flow
    }

    fn common_dominator(&self, mut a: Rank, mut b: Rank) -> Rank {
        while a != b {
            (a, b) = (a.min(b), self.dominators[a.max(b)]);
        }
        a
    }

    /// Moves `rank` out of each loop that starts after `earliest`.
    fn hoist(&self, mut rank: Rank, earliest: Rank) -> Rank {
        while let Some(header) = self.loops[rank].filter(|&header| header > earliest) {
            rank = self.dominators[header];
        }
        rank
    }
}
