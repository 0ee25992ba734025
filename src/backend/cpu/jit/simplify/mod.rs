//! Passes over the whole graph.
//!
//! Afterwards nodes are numbered in the order of the source, each after its arguments.

mod flatten;
mod rebuild;

use super::graph::{Exit, Graph};

pub fn simplify(mut graph: Graph) -> Graph {
    graph = rebuild::rebuild(graph);
    // A select can fold further, or leave a condition unused, which makes the branches around it smaller.
    for _ in 0..2 {
        flatten::flatten(&mut graph);
        graph = rebuild::rebuild(graph);
    }
    thread_jumps(&mut graph);
    // The first folds what threading found out, and the second drops what that left unused.
    rebuild::rebuild(rebuild::rebuild(graph))
}

/// How many jumps lead to each block.
fn count_jumps(graph: &Graph) -> Vec<u32> {
    let mut jumps = vec![0; graph.blocks.len()];
    for block in &graph.blocks {
        if let Exit::Jump(target, _) = block.exit {
            jumps[target] += 1;
        }
    }
    jumps
}

fn count_uses(graph: &Graph) -> Vec<u32> {
    let mut uses = vec![0; graph.nodes.len()];
    let by_nodes = graph.nodes.iter().flat_map(|node| &node.args);
    let by_exits = graph.blocks.iter().flat_map(|block| block.exit.terms());
    for id in by_nodes.chain(by_exits).filter_map(|term| term.node()) {
        uses[id] += 1;
    }
    uses
}

/// Where a block only branches on its one parameter, as after `inside(cell) && load(cell)`, a jump that
/// passes a constant goes straight to the right arm. It comes last, as arms then have several ways in.
fn thread_jumps(graph: &mut Graph) {
    let uses = count_uses(graph);
    // Entering a loop past its header would put its nodes out of order.
    let mut is_header = vec![false; graph.blocks.len()];
    for (from, block) in graph.blocks.iter().enumerate() {
        block.exit.targets().iter().for_each(|&target| is_header[target] |= target <= from);
    }
    for block in 0..graph.blocks.len() {
        if let Exit::Jump(target, ref args) = graph.blocks[block].exit
            && !is_header[target]
            && let target = &graph.blocks[target]
            && let Exit::Branch(condition, arms) = target.exit
            && let ([arg], &[param], []) = (&args[..], &target.params[..], &target.pinned[..])
            && let Some(bits) = arg.known()
            && condition.node() == Some(param)
            && uses[param] == 1
        {
            graph.blocks[block].exit = Exit::Jump(arms[usize::from(bits == 0)], Vec::new());
        }
    }
    let jumps = count_jumps(graph);
    for block in 0..graph.blocks.len() {
        if matches!(graph.blocks[block].exit, Exit::Jump(target, _) if jumps[target] == 1) {
            graph.alias_params(block);
        }
    }
}
