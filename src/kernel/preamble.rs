//! Writes a scenario and its world's manifest as WGSL, so that compilers see them as constants.

use super::Target;
use crate::scenario::{Class, Manifest, MetricKind, Scenario, SettingKind, Settings};

/// The utility of one unit of the metric that weighs most.
const UTILITY_SCALE: f64 = (1 << 18) as f64;

/// `WALL` and `AGENT` come before the world's facts.
pub(super) const ENGINE_FACTS: usize = 2;

pub(super) fn constants(
    scenario: &Scenario,
    population: Option<usize>,
    target: &Target,
    can_stall: bool,
) -> String {
    let manifest = &scenario.world.manifest;
    let index = population.unwrap_or(0);
    let own = &scenario.populations[index];
    let count_of = |kind| manifest.metrics.iter().filter(|metric| metric.kind == kind).count();
    let numbers = [
        ("WIDTH", scenario.map.width as usize),
        ("HEIGHT", scenario.map.height as usize),
        ("PASSABLE", scenario.map.passable()),
        ("START_CELLS", super::terrain::start_cells(scenario).max(1)),
        ("PROBLEMS", scenario.problems.len()),
        ("TICKS", scenario.ticks as usize),
        ("AGENTS", scenario.agents() as usize),
        ("POPULATION", own.count as usize),
        ("FIRST_AGENT", scenario.populations[..index].iter().map(|other| other.count as usize).sum()),
        ("OWN_METRICS", count_of(MetricKind::Own)),
        ("SHARED_METRICS", count_of(MetricKind::Shared)),
    ];
    let flags = [
        ("EXCLUSIVE", scenario.exclusive),
        ("ENUMERATES", scenario.enumerate_starts),
        ("CAN_WAIT", manifest.can_wait),
        ("CROSS_SIGHT", manifest.cross_sight),
        ("SPENDS_THOUGHT", super::assemble::spends_thought(own)),
        ("ON_GPU", target.on_gpu),
        ("CAN_STALL", can_stall),
    ];
    let mut lines: Vec<_> = numbers.into_iter().map(|(name, value)| number(name, value)).collect();
    let switches = Class::AXES.into_iter().zip(scenario.class.values());
    lines.extend(switches.chain(flags).map(|(name, on)| format!("const {} = {on};", name.to_uppercase())));
    lines.extend([
        settings_type("Settings", &scenario.settings),
        settings_value("settings", "Settings", &scenario.settings),
        settings_value("assumed", "Settings", population.map_or(&scenario.settings, |_| &own.assumed)),
        settings_type("PopulationSettings", &own.settings),
        settings_value("population", "PopulationSettings", &own.settings),
    ]);
    lines.extend(actions(manifest));
    lines.extend(facts(manifest));
    lines.extend(cues(manifest));
    lines.extend(
        manifest.rules.iter().zip(0..).map(|((name, _), code)| number(&format!("rule_{name}"), code)),
    );
    lines.extend(measure(scenario));
    lines.join("\n")
}

fn number(name: &str, value: usize) -> String {
    format!("const {} = {value}u;", name.to_uppercase())
}

fn settings_type(name: &str, settings: &Settings) -> String {
    let field = |setting: &crate::scenario::Setting| {
        format!("{}: {},", setting.name, if setting.kind == SettingKind::Flag { "bool" } else { "u32" })
    };
    format!("struct {name} {{ {} }}", settings.0.iter().map(field).collect::<String>())
}

fn settings_value(name: &str, type_name: &str, settings: &Settings) -> String {
    // A negative fraction keeps its bits, so that `i32` of it is the number.
    let fixed = |value: f64, one: u32| format!("{}u,", (value * f64::from(one)).round() as i64 as u32);
    let values = settings.0.iter().map(|setting| match setting.kind {
        SettingKind::Flag => format!("{},", setting.value != 0.0),
        SettingKind::Count => fixed(setting.value, 1),
        SettingKind::Chance => fixed(setting.value, 1 << 30),
        SettingKind::Fraction => fixed(setting.value, 4096),
    });
    format!("const {name} = {type_name}({});", values.collect::<String>())
}

fn actions(manifest: &Manifest) -> Vec<String> {
    let names: Vec<_> = manifest.actions.iter().map(|action| action.name.as_str()).collect();
    let first_move = names.windows(4).position(|four| four == ["north", "east", "south", "west"]);
    let mut lines: Vec<_> = names.iter().zip(1..).map(|(name, code)| number(name, code)).collect();
    lines.push(number("ACTIONS", names.len() + 1));
    // For each small set of actions, its members, four bits each.
    let members =
        |set: u32| (0..8).rev().filter(|bit| set >> bit & 1 == 1).fold(0u32, |list, bit| list << 4 | bit);
    let lists: String = (0..1 << (names.len() + 1).min(8)).map(|set| format!("{}u,", members(set))).collect();
    lines.push(format!("const SET_BITS = array({lists});"));
    lines.push(number("FIRST_MOVE", first_move.map_or(0, |position| position + 1)));
    lines
}

pub(super) fn bits_for(max: u32) -> usize {
    max.max(1).ilog2() as usize + 1
}

fn facts(manifest: &Manifest) -> Vec<String> {
    // The walls are the first fixed plane and the first believed one; the agents the first changing one.
    let (mut fixed_planes, mut changing_planes, mut belief_planes) = (1, 1, 1);
    let mut table = "Fact(0u, 0u, 1u, true, false, false), Fact(0u, 0u, 1u, false, false, false),".to_owned();
    let mut lines = Vec::new();
    for (fact, code) in manifest.facts.iter().zip(ENGINE_FACTS..) {
        let (bits, fixed) = (bits_for(fact.max), !fact.marks.is_empty());
        let plane = if fixed { &mut fixed_planes } else { &mut changing_planes };
        table +=
            &format!("Fact({plane}u, {belief_planes}u, {bits}u, {fixed}, {}, {}),", fact.hidden, fact.unique);
        *plane += bits;
        belief_planes += if fact.hidden { 1 } else { bits };
        lines.push(number(&fact.name, code));
    }
    lines.extend([
        format!("const FACTS = array({table});"),
        number("FACT_COUNT", ENGINE_FACTS + manifest.facts.len()),
        number("FIXED_PLANES", fixed_planes),
        number("CHANGING_PLANES", changing_planes),
        number("FACT_BELIEF_PLANES", belief_planes),
    ]);
    lines
}

fn cues(manifest: &Manifest) -> Vec<String> {
    let entry = |cue: &crate::scenario::Cue| {
        format!("Cue({}u, {}, {}),", ENGINE_FACTS + cue.cause, cue.here, cue.beside)
    };
    let mut lines: Vec<_> =
        manifest.cues.iter().zip(0..).map(|(cue, code)| number(&cue.name, code)).collect();
    // WGSL has no empty arrays, so the list ends with a spare.
    lines.push(format!("const CUES = array({} Cue());", manifest.cues.iter().map(entry).collect::<String>()));
    lines.push(number("CUE_COUNT", manifest.cues.len()));
    lines
}

/// The weights that an agent can act on, and the size of the heaviest.
fn own_weights(scenario: &Scenario) -> (Vec<f64>, f64) {
    let metrics = &scenario.world.manifest.metrics;
    // An agent can raise a ratio only through its numerator.
    let mut weights = vec![0.0; metrics.len()];
    for (index, metric) in metrics.iter().enumerate() {
        match metric.kind {
            MetricKind::Own | MetricKind::Shared => weights[index] += scenario.weights[index],
            MetricKind::Ratio { of, .. } => weights[of] += scenario.weights[index],
            MetricKind::Gini { .. } => {}
        }
    }
    let heaviest = weights.iter().fold(f64::MIN_POSITIVE, |most, weight| most.max(weight.abs()));
    (weights, heaviest)
}

/// The score that one unit of a program's utility stands for.
pub fn score_of_utility(scenario: &Scenario) -> f64 {
    own_weights(scenario).1 / UTILITY_SCALE
}

fn measure(scenario: &Scenario) -> Vec<String> {
    let (metrics, (weights, heaviest)) = (&scenario.world.manifest.metrics, own_weights(scenario));
    let (mut fields, mut utility, mut ceiling) = (String::new(), String::new(), String::new());
    for (metric, weight) in metrics.iter().zip(weights) {
        if matches!(metric.kind, MetricKind::Own | MetricKind::Shared) {
            // A weight is never rounded away.
            let scaled =
                ((weight.abs() / heaviest * UTILITY_SCALE).round().max(1.0) * weight.signum()) as i32;
            let term = format!("metrics.{} * {}", metric.name, if weight == 0.0 { 0 } else { scaled });
            fields += &format!("{}: i32,", metric.name);
            utility += &format!(" + {term}");
            ceiling += &format!(" + max({term}, 0)");
        }
    }
    vec![
        format!("struct Metrics {{ {fields} }}"),
        format!("fn utility(metrics: Metrics) -> i32 {{ return 0{utility}; }}"),
        format!("fn utility_ceiling(metrics: Metrics) -> i32 {{ return 0{ceiling}; }}"),
    ]
}

/// The functions that add a `Metrics` to an agent's totals and to its replica's.
pub(super) fn recorders(manifest: &Manifest) -> String {
    let body = |kind, statement: fn(usize, &str) -> String| -> String {
        let of_kind = manifest.metrics.iter().filter(|metric| metric.kind == kind);
        of_kind.enumerate().map(|(index, metric)| statement(index, &metric.name)).collect()
    };
    let own = body(MetricKind::Own, |index, name| {
        format!("add_agent_word(AGENT_METRICS + {index}u, u32(metrics.{name}));")
    });
    let shared =
        body(MetricKind::Shared, |index, name| format!("add_shared_metric({index}u, metrics.{name});"));
    format!("fn record(metrics: Metrics) {{ {own} }}\nfn record_shared(metrics: Metrics) {{ {shared} }}")
}
