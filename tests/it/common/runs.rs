//! Setting up runs, scripting their agents, and looking at what came of them.

use percepta::backend::Device;
use percepta::bevy_ecs::prelude::*;
use percepta::kernel::Table;
use percepta::scenario::{self, Class, Scenario};
use percepta::sim::{Agent, Position, Simulation};
use percepta::study::{self, Run};

use super::workshop::{Workshop, overrides};
use super::{adapter, is_exhaustive};

pub const ALL_PROGRAMS: &str =
    "--agent random --agent reflex --agent model-based --agent goal-based --agent utility-based";

/// A built-in scenario under command-line options.
pub fn builtin(name: &str, options: &str) -> Scenario {
    scenario::load(name, &overrides(options.split_whitespace())).unwrap()
}

pub fn vacuum(options: &str) -> Scenario {
    builtin("vacuum", options)
}

/// An open floor of the vacuum world, on which a user's `script.wgsl` runs.
pub fn scripted(program: &str, options: &str) -> Scenario {
    let workshop = Workshop::new();
    workshop.write("script.wgsl", program);
    let scenario =
        "world = 'vacuum'\nreplicas = 1\nmap.layout = 'open'\n[[population]]\nagent = 'script.wgsl'";
    workshop.load(scenario, &options.split_whitespace().collect::<Vec<_>>()).unwrap()
}

/// A program that takes the same action in every tick.
pub fn always(action: &str) -> String {
    format!("fn decide() -> Action {{ return {action}; }}")
}

/// A user's world with these `rules` on this `map`, whose `S` are start cells. It has the one action `go`,
/// the one metric `points`, and `populations` of a single random agent.
pub fn users_world(rules: &str, map: &str, populations: usize, options: &str) -> Scenario {
    let workshop = Workshop::new();
    workshop.write(
        "pond/world.toml",
        "exclusive = true
        map.start = 'S'
        actions.go = 'Go'
        metrics.points.weight = 1
        [switches]
        accessible.default = false
        deterministic.default = true
        episodic.default = false
        static.default = true
        discrete.default = true",
    );
    workshop.write("pond/world.wgsl", rules);
    workshop.write(
        "pond/model.wgsl",
        "const OUTCOMES = 1u;
        fn predict(here: Situation, action: Action, n: u32) -> Outcome { return unchanged(here, CERTAIN); }",
    );
    let agents: String =
        (0..populations).map(|n| format!("[[population]]\nagent = 'random'\nlabel = 'p{n}'\n")).collect();
    let scenario = format!("world = 'pond'\nmap.text = '''{map}'''\n{agents}");
    workshop.load(scenario, &options.split_whitespace().collect::<Vec<_>>()).unwrap()
}

pub fn all_classes() -> Vec<Class> {
    (0..32).map(class).collect()
}

/// Six classes among which every two switches take all four pairs of values; all 32 when exhaustive.
pub fn covering_classes() -> Vec<Class> {
    if is_exhaustive() {
        return all_classes();
    }
    let classes = [0b00000, 0b11111, 0b00111, 0b11001, 0b01010, 0b10100].map(class);
    for (a, b) in (0..5).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let pairs = classes.map(|class| (class.values()[a], class.values()[b]));
        assert_eq!(std::collections::HashSet::from(pairs).len(), 4, "switches {a} and {b}");
    }
    classes.into()
}

fn class(bits: u32) -> Class {
    Class::from_values(std::array::from_fn(|axis| bits >> axis & 1 == 1))
}

/// The options that choose a class.
pub fn switches(class: Class) -> String {
    Class::AXES
        .iter()
        .zip(class.values())
        .map(|(axis, on)| format!(" --set environment.{axis}={on} "))
        .collect()
}

pub fn cpu(threads: usize) -> Device {
    Device::cpu(Some(threads)).unwrap()
}

/// The CPU, and an adapter unless that has to be skipped.
pub fn both_back_ends() -> Vec<Device> {
    [cpu(2)].into_iter().chain(adapter().map(Device::Gpu)).collect()
}

pub fn run(scenario: &Scenario, device: &Device) -> Run {
    study::run(scenario, device, &mut ()).unwrap()
}

/// The simulation after the scenario's last tick.
pub fn finish(scenario: &Scenario, device: &Device) -> Simulation {
    let mut simulation = Simulation::new(scenario, device).unwrap();
    simulation.advance(scenario.ticks).unwrap();
    simulation
}

pub fn digest(scenario: &Scenario, device: &Device) -> u64 {
    finish(scenario, device).digest().unwrap()
}

/// The `memory` of each agent of the first population, replica by replica.
pub fn memories(simulation: &Simulation) -> Vec<Vec<u32>> {
    let (engine, mut rows) = (simulation.engine(), Vec::new());
    let mind = engine.layout().populations[0];
    let keep = |_, _, row: &[u32]| rows.push(row[mind.belief_words..].to_vec());
    engine.for_each_row(Table::Minds.of(Some(0)), mind.mind_words, keep).unwrap();
    assert!(!rows.is_empty());
    rows
}

/// One component of every agent, in the order of replicas and ids.
pub fn components<C: Component + Clone>(simulation: &mut Simulation) -> Vec<C> {
    let world = simulation.world().unwrap();
    let mut found: Vec<_> = world.query::<(&Agent, &C)>().iter(world).collect();
    found.sort_by_key(|(agent, _)| (agent.replica, agent.id));
    found.into_iter().map(|(_, component)| component.clone()).collect()
}

pub fn positions(simulation: &mut Simulation) -> Vec<(u32, u32)> {
    components::<Position>(simulation).iter().map(|at| (at.x, at.y)).collect()
}

/// Moves agent n of every replica to the n-th cell.
pub fn place(simulation: &mut Simulation, cells: &[(u32, u32)]) {
    let world = simulation.world().unwrap();
    for (agent, mut position) in world.query::<(&Agent, &mut Position)>().iter_mut(world) {
        (position.x, position.y) = cells[agent.id as usize];
    }
}
