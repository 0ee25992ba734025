//! The host's half of `shaders/probes/forecast.wgsl`: whether a world does what its model predicts.
//!
//! | Step | Next situation | Metrics and ending |
//! | --- | --- | --- |
//! | A glide that ends within its cell | is unchanged | not checked |
//! | A move that a rival may win | had a chance, or is unchanged | not checked |
//! | The last tick of an episode, whose redraw wipes the forecast | not checked | not checked |
//! | Any other | had a chance | had a chance, and the totals match within sampling error |
//!
//! Chances come from the agent's belief, so a belief that is wrongly certain fails too. Shared metrics and
//! an outcome's `change` and `later` are not checked.

use percepta::kernel::{Kernels, Table, Target};
use percepta::scenario::{self, MetricKind, Scenario};
use percepta::sim::Simulation;

use super::{SIGMAS, rewritten};
use crate::common::runs::*;

const CERTAIN: f64 = (1 << 30) as f64;
/// The utility of one unit of the only metric that has a weight.
const UNIT_UTILITY: f64 = (1 << 18) as f64;
/// Models multiply chances to 15 bits.
const ROUNDING: f64 = 1e-4;

/// A sum of random steps, beside what was forecast for it.
#[derive(Default)]
struct Total {
    real: f64,
    expected: f64,
    variance: f64,
    rounding: f64,
}

impl Total {
    fn add(&mut self, real: f64, [least, expected, most]: [f64; 3]) {
        self.real += real;
        self.expected += expected;
        // Bhatia and Davis's bound, which is exact for two values.
        self.variance += ((most - expected) * (expected - least)).max(0.0);
        self.rounding += ROUNDING * least.abs().max(most.abs());
    }

    fn check(&self, what: &str) -> Result<(), String> {
        let Self { real, expected, .. } = self;
        let agrees = (real - expected).abs() <= SIGMAS * self.variance.sqrt() + self.rounding;
        agrees
            .then_some(())
            .ok_or_else(|| format!("{what} came to {real}, but the model expected {expected:.1}"))
    }
}

/// The first disagreement between the world and the model of the scenario's only population.
pub fn check_model(scenario: &Scenario) -> Result<(), String> {
    let mut scenario = scenario.clone();
    scenario.populations[0].program = scenario::builtin::shader("probes/forecast.wgsl").unwrap();
    let metrics = scenario.world.manifest.metrics.clone();
    let own = metrics.iter().enumerate().filter(|(_, metric)| metric.kind == MetricKind::Own);
    own.enumerate().try_for_each(|(slot, (index, metric))| {
        // A program cannot go through the fields of `Metrics`, so its utility is made one of them at a time.
        scenario.weights = (0..metrics.len()).map(|other| f64::from(other == index)).collect();
        check_metric(&scenario, slot, &metric.name)
    })
}

fn check_metric(scenario: &Scenario, slot: usize, name: &str) -> Result<(), String> {
    let probe = Kernels::assemble(scenario, &Target::default()).unwrap().modules.remove(1);
    let [fault, is_binding, least, mean, most, life] =
        ["FAULT", "IS_BINDING", "LEAST", "MEAN", "MOST", "LIFE"]
            .map(|word| probe.constant(&format!("FORECAST_{word}")) as usize);
    let mut simulation = Simulation::new(scenario, &cpu(1)).unwrap();
    let (mut before, mut steps) = (bodies(&simulation, slot), 0);
    let (mut metric, mut endings) = (Total::default(), <[Total; 3]>::default());
    for tick in 0..scenario.ticks {
        simulation.advance(1).unwrap();
        let after = bodies(&simulation, slot);
        for ((memory, was), is) in memories(&simulation).iter().zip(&before).zip(&after) {
            let complain = |about: &str| Err(format!("tick {tick}: {about}"));
            if memory[fault] != 0 {
                let what = if memory[fault] & 0xff == probe.constant("FAULT_UNFORESEEN_SITUATION") {
                    "led to an unforeseen situation"
                } else {
                    "has chances that do not add up to 1"
                };
                return complain(&format!("action {} {what}", memory[fault] >> 8));
            }
            if was.life != 0 || memory[is_binding] == 0 {
                continue;
            }
            let forecast = [least, mean, most].map(|word| f64::from(memory[word] as i32) / UNIT_UTILITY);
            let gain = f64::from(is.total - was.total);
            if gain < forecast[0] || gain > forecast[2] {
                return complain(&format!(
                    "`{name}` grew by {gain}, not by {} to {}",
                    forecast[0], forecast[2]
                ));
            }
            if memory[life + is.life] == 0 {
                return complain("the agent met an unforeseen end, or missed a sure one");
            }
            metric.add(gain, forecast);
            for (ending, total) in endings.iter_mut().enumerate() {
                total.add(
                    f64::from(is.life == ending),
                    [0.0, f64::from(memory[life + ending]) / CERTAIN, 1.0],
                );
            }
            steps += 1;
        }
        before = after;
    }
    assert!(steps >= scenario.replicas, "only {steps} steps could be checked");
    metric.check(&format!("`{name}`"))?;
    endings[1].check("finishes")?;
    endings[2].check("deaths")
}

struct Body {
    life: usize,
    total: i32,
}

fn bodies(simulation: &Simulation, slot: usize) -> Vec<Body> {
    let (layout, mut bodies) = (simulation.engine().layout().agent, Vec::new());
    let keep = |_, _, row: &[u32]| {
        let life = (row[layout.status] & layout.life_bits) as usize;
        bodies.push(Body { life, total: row[layout.metrics + slot] as i32 });
    };
    simulation.engine().for_each_row(Table::Agents.into(), layout.words, keep).unwrap();
    bodies
}

#[test]
fn a_wrong_model_is_caught() {
    let lake = |options: &str| builtin("lake", &format!("--replicas 2000 --ticks 30 {options}"));
    let rooms = |options: &str| vacuum(&format!("--agent random --ticks 30 --set map.size=12 {options}"));
    let luck = "--agents 1 --replicas 300 --set environment.deterministic=false --set population.random.model.suck_fails=0.3";
    let careless = rewritten(lake(""), "outcome.life = life_after(outcome.metrics);", "");
    let gliding = rooms("--agents 1 --set environment.discrete=false");
    for (scenario, words) in [
        (lake("--set map.text=FSFFFG --set population.utility-based.model.slip=0"), "unforeseen situation"),
        (rewritten(lake(""), "slip / 2u, CERTAIN", "slip / 3u, CERTAIN"), "do not add up"),
        (careless, "unforeseen end"),
        (
            rewritten(rooms("--agents 1"), "outcome.metrics.cleaned = 1;", "outcome.metrics.cleaned = 2;"),
            "`cleaned` grew by 1",
        ),
        (rooms(luck), "`cleaned` came to"),
        (rewritten(gliding, "= step_from(here.at, action);", "= here.at;"), "unforeseen situation"),
        (
            rewritten(rooms("--agents 9"), "step_from(here.at, action);", "here.at + 1;"),
            "unforeseen situation",
        ),
    ] {
        let complaint = check_model(&scenario).expect_err(words);
        assert!(complaint.contains(words), "expected {words:?}, but got {complaint:?}");
    }
}
