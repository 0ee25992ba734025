//! What every built-in world must do. Worlds, switches and flags are discovered, so a new one is covered.

use percepta::backend::Device;
use percepta::scenario::{self, Class, Overrides, Scenario, SettingKind, Source, World};
use percepta::sim::Simulation;

use super::forecast::check_model;
use crate::common::runs::*;
use crate::common::workshop::{assert_refused, overrides};
use crate::common::{adapter, is_exhaustive};

fn worlds() -> Vec<World> {
    let worlds: Vec<_> =
        scenario::builtin::worlds().iter().map(|entry| World::load(&entry.name).unwrap()).collect();
    assert!(worlds.len() >= 8);
    worlds
}

fn load(world: &World, options: &str) -> percepta::Result<Scenario> {
    let text = format!("world = '{}'\n[[population]]\nagent = 'random'", world.name);
    scenario::parse(&Source { path: "s.toml".into(), text }, &overrides(options.split_whitespace()))
}

/// Options for the default class; then for each switch on offer flipped, and each flag that needs no switch.
fn variants(world: &World) -> Vec<String> {
    let map = load(world, "").unwrap().map;
    // Agents meet goals and each other sooner on a small map.
    let size = if map.width > 32 && map.count("#.") == map.cells.len() { "--set map.size=13x10" } else { "" };
    let offered =
        Class::AXES.into_iter().zip(&world.manifest.switches).filter(|(_, switch)| switch.fixed.is_none());
    let flags =
        world.manifest.settings.iter().filter(|it| it.kind == SettingKind::Flag && it.when.is_empty());
    let flips = (offered.map(|(axis, switch)| (axis, !switch.default)))
        .chain(flags.map(|flag| (flag.name.as_str(), flag.default == 0.0)))
        .map(|(key, value)| format!("{size} --set environment.{key}={value}"));
    [size.to_owned()].into_iter().chain(flips).collect()
}

/// All five programs together, for longer than an episode. Returns each replica's digest.
fn digests_alone_and_in_a_batch(world: &World, variant: &str, device: &Device) -> Vec<u64> {
    let scenario =
        load(world, &format!("{ALL_PROGRAMS} --agents 2 --replicas 5 --ticks 60 {variant}")).unwrap();
    let mut simulation = finish(&scenario, device);
    let digests = simulation.replica_digests().unwrap();
    for k in [3, 0] {
        simulation.start(k..k + 1).unwrap();
        simulation.advance(scenario.ticks).unwrap();
        let alone = simulation.replica_digests().unwrap();
        assert_eq!(
            alone,
            [digests[k as usize]],
            "replica {k} of {} {variant} on {}",
            world.name,
            device.describe()
        );
    }
    digests
}

#[test]
fn a_replica_is_the_same_alone_in_a_batch_and_on_both_back_ends() {
    let gpu = adapter().map(Device::Gpu);
    for world in worlds() {
        for (index, variant) in variants(&world).iter().enumerate() {
            let expected = digests_alone_and_in_a_batch(&world, variant, &cpu(2));
            if let Some(gpu) = gpu.as_ref().filter(|_| index == 0 || is_exhaustive()) {
                assert_eq!(
                    digests_alone_and_in_a_batch(&world, variant, gpu),
                    expected,
                    "{} {variant}",
                    world.name
                );
            }
        }
    }
}

#[test]
fn predict_agrees_with_real_transitions() {
    let (replicas, mut complaints) = (if is_exhaustive() { 5000 } else { 400 }, Vec::new());
    for world in worlds() {
        for mut variant in variants(&world) {
            let plain = load(&world, &variant).unwrap();
            // A replacement is another agent, of which the model of the dead one says nothing.
            if plain.settings.get("replacement") == Some(1.0) {
                variant += " --set environment.least_endowment=500 --set environment.most_endowment=500";
            }
            let crowd =
                plain.exclusive.then(|| format!("--agents {} --replicas 10", plain.map.passable() / 5));
            for size in [format!("--replicas {replicas}")].into_iter().chain(crowd) {
                let scenario = load(&world, &format!("{variant} {size} --ticks 55")).unwrap();
                complaints.extend(
                    check_model(&scenario).err().map(|why| format!("{} {variant} {size}: {why}", world.name)),
                );
            }
        }
    }
    assert!(complaints.is_empty(), "{complaints:#?}");
}

#[test]
fn a_refused_switch_or_setting_gives_its_reason() {
    let mut refusals = 0;
    for world in worlds() {
        let switches =
            (Class::AXES.into_iter().zip(&world.manifest.switches)).filter_map(|(axis, switch)| {
                Some((format!("{axis}={}", !switch.default), switch.fixed.as_ref()?))
            });
        let settings = world.manifest.settings.iter().filter_map(|setting| {
            Some((format!("{}={}", setting.name, setting.range?[1]), setting.refused.as_ref()?))
        });
        for (assignment, reason) in switches.chain(settings) {
            assert!(reason.len() > 10, "{}: {assignment}", world.name);
            assert_refused(load(&world, &format!("--set environment.{assignment}")), &assignment, reason);
            refusals += 1;
        }
    }
    assert!(refusals > 0);
}

#[test]
fn every_world_has_a_scenario_that_starts_and_a_page() {
    for world in worlds() {
        let scenario =
            scenario::load(&world.name, &Overrides { replicas: Some(1), ..Overrides::default() }).unwrap();
        assert_eq!(scenario.world.name, world.name);
        Simulation::new(&scenario, &cpu(1)).unwrap();
        let page = format!("{}/docs/worlds/{}.md", env!("CARGO_MANIFEST_DIR"), world.name);
        let page = std::fs::read_to_string(&page).expect(&page);
        let headings: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("## ")).collect();
        let shape = ["Performance measure", "Environment", "Actuators", "Sensors", "Settings", "Results"];
        assert_eq!(headings[..shape.len()], shape, "{}", world.name);
        let own = world.manifest.settings.iter().filter(|it| world.manifest_source.text.contains(&it.help));
        for name in own.map(|setting| &setting.name).chain(world.manifest.metrics.iter().map(|it| &it.name)) {
            assert!(page.contains(&format!("`{name}`")), "the page of {} lacks `{name}`", world.name);
        }
    }
}
