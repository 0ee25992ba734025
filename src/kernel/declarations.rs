//! Checks what authors declare, where a mistake would otherwise pass in silence or break a layout.

use naga::Span;

use super::Kernel;
use super::access::collect_calls;
use super::listing::{Zone, declared_names};
use crate::scenario::{MetricKind, Population, Scenario};
use crate::{Error, Result};

/// Sizes add up in 32 bits without a check, so each must stay well short of that.
const LIMITS: [(&str, u32); 10] = [
    ("FACINGS", 4),
    ("HELD_STATES", 1 << 24),
    ("OWN_WORDS", 4),
    ("GLOBAL_WORDS", 1 << 12),
    ("MEMORY_WORDS", 1 << 24),
    ("SCRATCH_WORDS", 1 << 30),
    ("TABLE_WORDS", 1 << 30),
    ("PREPARE_WIDTH", 1 << 30),
    ("PREPARE_ROUNDS", 100_000),
    ("EXPLANATION_WORDS", 1 << 20),
];

fn refuse_constant(kernel: &Kernel, name: &str, message: String) -> Result<()> {
    let start = kernel.listing.text.rfind(&format!("const {name}")).unwrap_or(0) as u32;
    Err(kernel.error_at(Span::new(start, start + 1), message))
}

pub(super) fn check(kernel: &Kernel, hooks: &[&str]) -> Result<()> {
    // The host reads these constants, and an untyped `4` leaves no trace in the module.
    let mut constants = hooks.iter().filter(|name| name.starts_with(char::is_uppercase));
    if let Some(name) = constants.find(|name| kernel.find_constant(name).is_none()) {
        return refuse_constant(
            kernel,
            name,
            format!("`{name}` must be a u32, written as in `4u`, or a bool"),
        );
    }
    match LIMITS.iter().find(|&&(name, most)| kernel.constant(name) > most) {
        Some((name, most)) => {
            let message = format!("`{name}` is {}, and may be at most {most}", kernel.constant(name));
            refuse_constant(kernel, name, message)
        }
        None => Ok(()),
    }
}

pub(super) fn check_population(kernel: &Kernel, scenario: &Scenario, population: &Population) -> Result<()> {
    if declared_names(&population.program.text).contains(&"EXPLANATION_WORDS") {
        return refuse_constant(
            kernel,
            "EXPLANATION_WORDS",
            "`EXPLANATION_WORDS` is the inspector's; remove it".into(),
        );
    }
    // The plan library declares memory for its program.
    let has_memory = kernel.constant("MEMORY_WORDS") > 0 || kernel.find_constant("PLAN_LENGTH").is_some();
    if let Some(span) = program_call(kernel, &["memory", "set_memory"]).filter(|_| !has_memory) {
        return Err(kernel.error_at(
            span,
            "the program has no memory; declare `const MEMORY_WORDS = 4u;` or as many as it needs",
        ));
    }
    let mut settings = population.assumed.0.iter().zip(&scenario.settings.0);
    let is_read = |name: &str| kernel.listing.text.contains(&format!("assumed.{name}"));
    if let Some((unread, _)) =
        settings.find(|(assumed, real)| assumed.value != real.value && !is_read(&assumed.name))
    {
        let message = format!(
            "the model does not use `{0}`, so `model.{0}` would change nothing; remove it",
            unread.name
        );
        return Err(Error::input(format!("population {}", population.label), message));
    }
    let weighed = || {
        scenario.world.manifest.metrics.iter().zip(&scenario.weights).filter(|(_, weight)| **weight != 0.0)
    };
    let ratio = weighed().find(|(metric, _)| matches!(metric.kind, MetricKind::Ratio { .. }));
    match ratio.filter(|_| weighed().count() > 1 && program_call(kernel, &["utility"]).is_some()) {
        Some((ratio, _)) => Err(Error::input(
            format!("population {}", population.label),
            format!(
                "it cannot weigh the ratio `{0}` against other metrics; set `measure.{0}=0`, and weigh totals",
                ratio.name
            ),
        )),
        None => Ok(()),
    }
}

/// Where the program's own file first calls one of these functions.
fn program_call(kernel: &Kernel, names: &[&str]) -> Option<Span> {
    let functions = &kernel.module.functions;
    let mut calls = Vec::new();
    for (handle, function) in functions.iter() {
        if kernel.listing.zone(functions.get_span(handle)) == Zone::Program {
            collect_calls(&function.body, &mut calls);
        }
    }
    let is_named = |name: &Option<String>| name.as_deref().is_some_and(|name| names.contains(&name));
    calls.into_iter().find(|&(callee, _)| is_named(&functions[callee].name)).map(|(_, span)| span)
}
