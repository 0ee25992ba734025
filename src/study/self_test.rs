//! Checks that a device computes what it should: WGSL's integer corner cases, and whole runs.

use serde::Serialize;

use crate::Result;
use crate::backend::Device;
use crate::kernel::Table;
use crate::scenario::{self, Class, Overrides, Scenario, Source, builtin};
use crate::sim::Simulation;

const OPERANDS: [i32; 14] = [0, 1, 2, 7, 31, 32, 33, 100, -1, -2, -7, -100, i32::MAX, i32::MIN];

/// An expression over the `i32`s `a` and `b`, with the answer that WGSL prescribes.
type Operation = (&'static str, fn(i32, i32) -> i32);

const OPERATIONS: [Operation; 13] = [
    ("a / b", |a, b| a.checked_div(b).unwrap_or(a)),
    ("a % b", |a, b| a.checked_rem(b).unwrap_or(0)),
    ("u32(a) / u32(b)", |a, b| (a as u32).checked_div(b as u32).map_or(a, |quotient| quotient as i32)),
    ("u32(a) % u32(b)", |a, b| (a as u32).checked_rem(b as u32).unwrap_or(0) as i32),
    ("a << u32(b)", |a, b| a.wrapping_shl(b as u32)),
    ("a >> u32(b)", |a, b| a.wrapping_shr(b as u32)),
    ("u32(a) >> u32(b)", |a, b| (a as u32).wrapping_shr(b as u32) as i32),
    ("a + b", i32::wrapping_add),
    ("a * b", i32::wrapping_mul),
    ("-a", |a, _| a.wrapping_neg()),
    ("abs(a)", |a, _| a.wrapping_abs()),
    ("firstLeadingBit(u32(a))", |a, _| 31 - a.leading_zeros() as i32),
    ("firstTrailingBit(a)", |a, _| if a == 0 { -1 } else { a.trailing_zeros() as i32 }),
];

#[derive(Debug, Clone, Serialize)]
pub struct Check {
    pub name: &'static str,
    /// What went wrong, or `None` if the check passed.
    pub fault: Option<String>,
}

/// Short runs, with their digests on one thread of the CPU.
pub struct SelfTest {
    runs: Vec<(&'static str, Scenario, u64)>,
}

impl SelfTest {
    pub fn new() -> Result<Self> {
        let one_thread = Device::cpu(Some(1))?;
        let usual = crowded_vacuum(Vec::new())?;
        let switches = Class::AXES.iter().zip(usual.class.values());
        let opposite =
            crowded_vacuum(switches.map(|(axis, on)| format!("environment.{axis}={}", !on)).collect())?;
        let runs = [("digest of vacuum", usual), ("digest with every switch turned", opposite)]
            .map(|(name, scenario)| finish(&scenario, &one_thread)?.digest().map(|it| (name, scenario, it)));
        Ok(Self { runs: runs.into_iter().collect::<Result<_>>()? })
    }

    /// An error of the device counts as a fault.
    pub fn check(&self, device: &Device) -> Vec<Check> {
        let check = |name, outcome: Result<Option<String>>| Check {
            name,
            fault: outcome.unwrap_or_else(|error| Some(error.to_string())),
        };
        let mut checks =
            vec![check("integer corner cases", calculate(device).map(|answers| wrong_answers(&answers)))];
        for (name, scenario, expected) in &self.runs {
            let digest = finish(scenario, device).and_then(|simulation| simulation.digest());
            let compare = |digest| {
                (digest != *expected).then(|| format!("{digest:016x}, but {expected:016x} on one CPU thread"))
            };
            checks.push(check(name, digest.map(compare)));
        }
        checks
    }
}

/// All the programs, with agents enough for threads to share a replica.
fn crowded_vacuum(set: Vec<String>) -> Result<Scenario> {
    let programs = builtin::programs().into_iter().map(|program| program.name).collect();
    let (agents, replicas, ticks) = (Some(128), Some(1), Some(12));
    scenario::load("vacuum", &Overrides { programs, agents, replicas, ticks, set, ..Overrides::default() })
}

fn finish(scenario: &Scenario, device: &Device) -> Result<Simulation> {
    let mut simulation = Simulation::new(scenario, device)?;
    simulation.advance(scenario.ticks)?;
    Ok(simulation)
}

/// Each tick takes another pair of operands, so that no compiler can work the answers out beforehand.
fn calculator() -> Source {
    let (operands, operations) = (OPERANDS.len(), OPERATIONS.len());
    let list = OPERANDS.map(|operand| format!("{}u", operand as u32)).join(", ");
    let mut text = format!(
        "const OPERANDS = array({list});
        const MEMORY_WORDS = {operands}u * {operands}u * {operations}u;
        fn decide() -> Action {{
            let a = i32(OPERANDS[percept.tick / {operands}u]);
            let b = i32(OPERANDS[percept.tick % {operands}u]);\n"
    );
    for (index, (expression, _)) in OPERATIONS.iter().enumerate() {
        text += &format!("set_memory(percept.tick * {operations}u + {index}u, u32({expression}));\n");
    }
    Source { path: "the self-test".to_owned(), text: text + "return WAIT; }" }
}

fn calculate(device: &Device) -> Result<Vec<u32>> {
    let ticks = Some(OPERANDS.len().pow(2) as u32);
    let mut scenario = scenario::load(
        "vacuum-two-squares",
        &Overrides { replicas: Some(1), ticks, ..Overrides::default() },
    )?;
    scenario.populations[0].program = calculator();
    let simulation = finish(&scenario, device)?;
    let (engine, mut answers) = (simulation.engine(), Vec::new());
    let mind = engine.layout().populations[0];
    engine.for_each_row(Table::Minds.of(Some(0)), mind.mind_words, |_, _, words| {
        answers.extend(&words[mind.belief_words..]);
    })?;
    Ok(answers)
}

/// The first wrong answer of each operation, if there are any.
fn wrong_answers(answers: &[u32]) -> Option<String> {
    let first_wrong = |(index, (expression, answer)): (usize, &Operation)| {
        let pairs = OPERANDS.iter().flat_map(|&a| OPERANDS.map(|b| (a, b)));
        pairs.enumerate().find_map(|(pair, (a, b))| {
            let (found, expected) = (answers[pair * OPERATIONS.len() + index] as i32, answer(a, b));
            (found != expected)
                .then(|| format!("`{expression}` is {found}, not {expected}, for a = {a}, b = {b}"))
        })
    };
    let faults: Vec<_> = OPERATIONS.iter().enumerate().filter_map(first_wrong).collect();
    (!faults.is_empty()).then(|| faults.join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_answer_is_named() {
        let mut answers = calculate(&Device::cpu(Some(1)).unwrap()).unwrap();
        assert_eq!(wrong_answers(&answers), None);
        answers[OPERANDS.len() * OPERATIONS.len()] = u32::MAX;
        assert_eq!(wrong_answers(&answers).unwrap(), "`a / b` is -1, not 1, for a = 1, b = 0");
    }

    #[test]
    fn a_wrong_digest_is_a_fault() {
        let (scenario, device) = (
            scenario::load("vacuum-two-squares", &Overrides::default()).unwrap(),
            Device::cpu(None).unwrap(),
        );
        let digest = finish(&scenario, &device).unwrap().digest().unwrap();
        let test = SelfTest { runs: vec![("right", scenario.clone(), digest), ("wrong", scenario, !digest)] };
        let failed: Vec<_> =
            test.check(&device).into_iter().filter_map(|check| check.fault.map(|_| check.name)).collect();
        assert_eq!(failed, ["wrong"]);
    }
}
