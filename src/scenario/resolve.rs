//! Puts the manifest, the scenario file and the options together, each taking precedence over the last.

use std::sync::Arc;

use super::document::Node;
use super::manifest::Exclusive;
use super::problems::ProblemFile;
use super::source::Location;
use super::{
    Manifest, Overrides, Places, Population, Scenario, Source, World, environment, limits, map, names,
    population,
};
use crate::{Error, Result};

const KEYS: [&str; 10] =
    ["about", "world", "seed", "ticks", "replicas", "starts", "map", "environment", "population", "measure"];
const DEFAULT_SEED: u64 = 1;
const DEFAULT_REPLICAS: u32 = 30;
/// A lone agent's score varies far more than a crowd's mean, and costs far less.
const DEFAULT_REPLICAS_OF_LONE_AGENTS: u32 = 10_000;

pub fn scenario(source: &Source, location: &Location, overrides: &Overrides) -> Result<Scenario> {
    let file = Node::parse(source, location)?;
    let (options, to_populations) = overrides.document()?;
    let given = |key| options.get(key).or(file.get(key));
    let place = |node: Option<&Node>| node.unwrap_or(&file).place.to_string();

    let Some(world) = given("world") else {
        // A misspelt `world` is the likelier mistake.
        file.allow(&KEYS)?;
        return Err(
            file.error("the scenario names no world; add a line such as `world = \"vacuum\"` at the top")
        );
    };
    let world = World::named_by(world)?;
    let manifest = &world.manifest;
    check_keys(&file, manifest)?;
    check_keys(&options, manifest)?;

    let (class, settings) = environment::resolve(manifest, &file, &options)?;
    let tables = population::tables(&file, overrides, &to_populations, manifest)?;
    let populations: Vec<_> = tables
        .iter()
        .map(|table| Population::read(table, manifest, class, &settings))
        .collect::<Result<_>>()?;
    let largest = (0..tables.len()).rev().max_by_key(|&index| populations[index].count).unwrap_or_default();
    let lone_agents = populations[largest].count == 1;
    let default_replicas = if lone_agents { DEFAULT_REPLICAS_OF_LONE_AGENTS } else { DEFAULT_REPLICAS };
    let seed = given("seed").map_or(Ok(DEFAULT_SEED), |seed| seed.whole(0..=u64::MAX))?;
    let ticks = given("ticks").map_or(Ok(manifest.ticks), |ticks| ticks.whole(1..=limits::TICKS))?;
    let replicas =
        given("replicas").map_or(Ok(default_replicas), |replicas| replicas.whole(1..=limits::REPLICAS))?;
    let starts =
        given("starts").map_or(Ok(0), |starts| starts.one_of("kind of starts", &["random", "enumerate"]))?;
    let weights = weights(manifest, &file, &options)?;

    let problems = ProblemFile::read(overrides, &world)?;
    let map_of_problems =
        problems.as_ref().filter(|_| options.get("map").is_none()).map(ProblemFile::map_table).transpose()?;
    let map_tables =
        [options.get("map"), map_of_problems.as_ref(), file.get("map"), manifest.default_map.as_ref()];
    let (map, map_place) = map::load(map_tables.into_iter().flatten(), &manifest.legend, seed)?
        .ok_or_else(|| file.error("this world has no map of its own; add a [map], or give --map"))?;

    let mut scenario = Scenario {
        name: location.stem(),
        about: given("about").map_or(Ok(manifest.about.as_str()), Node::text)?.to_owned(),
        seed,
        ticks,
        replicas,
        enumerate_starts: starts == 1,
        map: Arc::new(map),
        problems: Vec::new(),
        class,
        exclusive: match &manifest.exclusive {
            Exclusive::Always(exclusive) => *exclusive,
            Exclusive::Setting(name) => settings.get(name) == Some(1.0),
        },
        settings,
        populations,
        weights,
        places: Places {
            agents: place(tables[largest].get("count").or(Some(&tables[largest]))),
            replicas: place(given("replicas")),
            ticks: place(given("ticks")),
            map: map_place,
            starts: place(given("starts")),
        },
        source: source.clone(),
        world: Arc::new(world),
    };
    match problems {
        Some(problems) => problems.apply(&mut scenario, &options)?,
        None => scenario.world.manifest.legend.check_marks(&scenario.map, &scenario.places.map)?,
    }
    if overrides.apart { check_room(&scenario.alone(largest)) } else { check_room(&scenario) }?;
    Ok(scenario)
}

/// Refuses unknown keys at the top, and says where one that belongs in a table should go.
fn check_keys(root: &Node, manifest: &Manifest) -> Result<()> {
    let homes = [
        ("environment", environment::keys(&manifest.settings)),
        ("map", map::KEYS.to_vec()),
        ("measure", metric_names(manifest)),
        ("population.LABEL", population::keys(manifest)),
    ];
    for entry in root.entries()? {
        entry.key_among("key", &KEYS).map_err(|unknown| {
            let key = &entry.key;
            let home = homes.iter().find(|(_, keys)| names::position(key, keys).is_some());
            home.map_or(unknown, |(home, _)| {
                entry.error(format!("unknown key `{key}`; did you mean `{home}.{key}`?"))
            })
        })?;
    }
    Ok(())
}

fn metric_names(manifest: &Manifest) -> Vec<&str> {
    manifest.metrics.iter().map(|metric| metric.name.as_str()).collect()
}

/// The file's `[measure]` replaces the manifest's weights, and each option changes one.
fn weights(manifest: &Manifest, file: &Node, options: &Node) -> Result<Vec<f64>> {
    let replaced = file.get("measure").is_some();
    let mut weights: Vec<_> =
        manifest.metrics.iter().map(|metric| if replaced { 0.0 } else { metric.weight }).collect();
    for entry in file.section("measure")?.iter().chain(options.section("measure")?) {
        weights[entry.key_among("metric", &metric_names(manifest))?] = entry.weight()?;
    }
    Ok(weights)
}

/// Checks that the agents fit in a replica.
fn check_room(scenario: &Scenario) -> Result<()> {
    let agents: u64 = scenario.populations.iter().map(|population| u64::from(population.count)).sum();
    let too_many = |room: String| {
        let each = if scenario.populations.len() > 1 { " (all populations together)" } else { "" };
        Err(Error::input(
            &scenario.places.agents,
            format!("a replica would hold {agents} agents{each}, but {room}"),
        ))
    };
    if agents > limits::AGENTS.into() {
        return too_many(format!("the limit is {}; use fewer", limits::AGENTS));
    }
    if !scenario.exclusive {
        return Ok(());
    }
    let marks = &scenario.world.manifest.start_marks;
    let (cells, kind) = if marks.is_empty() || !scenario.problems.is_empty() {
        (scenario.map.passable(), "free")
    } else {
        (scenario.map.count(marks), "start")
    };
    if agents > cells as u64 {
        return too_many(format!(
            "each needs a cell and the map has {cells} {kind} cells; use fewer agents or a larger map"
        ));
    }
    Ok(())
}
