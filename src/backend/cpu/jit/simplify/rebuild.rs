//! Copies what is reachable and used into a new graph, folding it again on the way.

use std::mem::take;

use crate::backend::cpu::jit::graph::{Exit, Graph, Op, Term};
use crate::backend::cpu::jit::schedule::reverse_postorder;

pub fn rebuild(mut old: Graph) -> Graph {
    let mut blocks = take(&mut old.blocks);
    let order = reverse_postorder(&blocks);
    old.blocks.resize_with(blocks.len(), Default::default);
    for block in order {
        old.blocks[block] = take(&mut blocks[block]);
    }
    let live = find_live(&old);
    let mut new = Graph::default();
    new.blocks.resize_with(old.blocks.len(), Default::default);
    let copies = copy_nodes(&old, &live, &mut new);
    let copy = |term: Term| term.node().map_or(term, |id| copies[id].expect("what an exit uses is live"));
    for (index, block) in old.blocks.iter().enumerate() {
        new.blocks[index].exit = match block.exit {
            Exit::Return => Exit::Return,
            Exit::Jump(target, ref args) => {
                let used = args.iter().zip(&old.blocks[target].params).filter(|&(_, &param)| live[param]);
                Exit::Jump(target, used.map(|(&arg, _)| copy(arg)).collect())
            }
            Exit::Branch(condition, [yes, no]) => new.branch_exit(copy(condition), yes, no),
        };
    }
    (new.tables, new.stack_words) = (old.tables, old.stack_words);
    new
}

fn copy_nodes(old: &Graph, live: &[bool], new: &mut Graph) -> Vec<Option<Term>> {
    let mut pinned = vec![false; old.nodes.len()];
    for &id in old.blocks.iter().flat_map(|block| &block.pinned) {
        pinned[id] = true;
    }
    let mut copies = vec![None; old.nodes.len()];
    let mut pending: Vec<usize> = (0..old.nodes.len()).rev().filter(|&id| live[id]).collect();
    while let Some(&id) = pending.last() {
        let node = old.nodes[id];
        // Only an alias or a select made by flattening can come before its arguments.
        if let Some(missing) = node.inputs().find(|&input| copies[input].is_none()) {
            pending.push(missing);
            continue;
        }
        pending.pop();
        let args @ [a, b, c] = node.args.map(|arg| arg.node().and_then(|id| copies[id]).unwrap_or(arg));
        new.current = old.origins[id];
        copies[id].get_or_insert_with(|| match node.op {
            Op::Param => new.param(node.kind),
            Op::Alias => a,
            Op::Binary(op) if b.known().is_some() || !pinned[id] => new.binary(op, a, b),
            op if pinned[id] => new.pinned(op, node.kind, &args),
            Op::Unary(op) => new.unary(op, a),
            Op::Select => new.select(a, b, c),
            op => new.pure(op, node.kind, &args),
        });
    }
    copies
}

fn find_live(graph: &Graph) -> Vec<bool> {
    let mut incoming = vec![Vec::new(); graph.blocks.len()];
    let mut param_of = vec![None; graph.nodes.len()];
    let mut pending = Vec::new();
    for (index, block) in graph.blocks.iter().enumerate() {
        for (position, &id) in block.params.iter().enumerate() {
            param_of[id] = Some((index, position));
        }
        pending.extend(block.pinned.iter().filter(|&&id| graph.nodes[id].op.writes()));
        match &block.exit {
            Exit::Jump(target, args) => incoming[*target].push(args),
            Exit::Branch(condition, _) => pending.extend(condition.node()),
            Exit::Return => {}
        }
    }
    let mut live = vec![false; graph.nodes.len()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut live[id], true) {
            continue;
        }
        match param_of[id] {
            Some((block, position)) => {
                pending.extend(incoming[block].iter().filter_map(|args| args[position].node()))
            }
            None => pending.extend(graph.nodes[id].inputs()),
        }
    }
    live
}
