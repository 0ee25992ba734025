//! Keeps agents from cheating: checks who calls and reads what, on naga's call graph.
//!
//! Each use is checked on its own. That covers whole chains of calls, because the engine's functions
//! that are open to a zone are exactly those that give nothing away.

use naga::{AddressSpace, Block, Expression, Function, Handle, Module, Span, Statement};

use super::listing::{Listing, Zone};
use crate::Result;

fn is_authored(zone: Zone) -> bool {
    matches!(zone, Zone::World | Zone::Knowledge | Zone::Program)
}

fn may_use(user: Zone, owner: Zone, is_hook: bool) -> bool {
    use Zone::*;
    match user {
        Program | Knowledge => matches!(owner, Common | ForAgents | Knowledge | Program),
        World => matches!(owner, Common | ForWorlds | Knowledge | World),
        // Otherwise a function named like a built-in one would be handed the engine's secrets.
        Engine | Common | ForWorlds | ForAgents => !is_authored(owner) || is_hook,
    }
}

pub(super) fn check(module: &Module, listing: &Listing, hooks: &[&str]) -> Result<()> {
    for (handle, global) in module.global_variables.iter() {
        let span = module.global_variables.get_span(handle);
        if is_authored(listing.zone(span)) && global.space != AddressSpace::Private {
            return Err(listing.error([span], "the engine owns all buffers; use `var<private>` or `memory`"));
        }
    }
    for point in &module.entry_points {
        let spans = point.function.body.span_iter().map(|(_, span)| *span);
        if let Some(span) = spans.into_iter().find(|&span| is_authored(listing.zone(span))) {
            return Err(listing.error([span], "the engine owns all entry points; write a plain function"));
        }
        check_uses(module, listing, hooks, &point.function, Zone::Engine)?;
    }
    module.functions.iter().try_for_each(|(handle, function)| {
        check_uses(module, listing, hooks, function, listing.zone(module.functions.get_span(handle)))
    })
}

fn check_uses(
    module: &Module,
    listing: &Listing,
    hooks: &[&str],
    function: &Function,
    user: Zone,
) -> Result<()> {
    let mut calls = Vec::new();
    collect_calls(&function.body, &mut calls);
    let called = (calls.into_iter())
        .map(|(callee, span)| (&module.functions[callee].name, module.functions.get_span(callee), span));
    let globals = function.expressions.iter().filter_map(|(handle, expression)| match *expression {
        Expression::GlobalVariable(global) => Some((
            &module.global_variables[global].name,
            module.global_variables.get_span(global),
            function.expressions.get_span(handle),
        )),
        _ => None,
    });
    for (name, declared, used) in called.chain(globals) {
        let name = name.as_deref().unwrap_or_default();
        if !may_use(user, listing.zone(declared), hooks.contains(&name)) {
            return Err(match (user, is_authored(listing.zone(declared))) {
                (Zone::Program | Zone::Knowledge, _) => listing.error(
                    [used],
                    format!(
                        "`{name}` is hidden state; an agent may use only its percept, `see`, its own memory, \
                         the world's model and `random`"
                    ),
                ),
                (_, true) => listing.error([declared], format!("`{name}` replaces a built-in; rename it")),
                (_, false) => listing.error([used], format!("`{name}` is not open to worlds")),
            });
        }
    }
    Ok(())
}

pub(super) fn collect_calls(block: &Block, calls: &mut Vec<(Handle<Function>, Span)>) {
    for (statement, span) in block.span_iter() {
        match statement {
            Statement::Call { function, .. } => calls.push((*function, *span)),
            Statement::Block(inner) => collect_calls(inner, calls),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { body: first, continuing: second, .. } => {
                collect_calls(first, calls);
                collect_calls(second, calls);
            }
            Statement::Switch { cases, .. } => cases.iter().for_each(|case| collect_calls(&case.body, calls)),
            _ => {}
        }
    }
}
