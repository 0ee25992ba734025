//! Agents as entities, and systems that read and move them.

#[path = "../../examples/move_an_agent.rs"]
#[expect(dead_code, reason = "the example's `main`")]
mod example;

use percepta::bevy_ecs::prelude::*;
use percepta::sim::{Agent, LastAction, Life, MemberOf, Metrics, Population, Position, Score, Simulation};

use crate::common::runs::*;
use crate::common::workshop::assert_refused;

#[test]
fn the_examples_move_takes_effect_on_both_back_ends() {
    let scenario = vacuum("--agent reflex --agents 4 --replicas 1 --ticks 11 --set map.layout=open");
    let near_corner = |&(x, y): &(u32, u32)| x + y <= 1;
    let mut untouched = finish(&scenario, &cpu(1));
    let usual = positions(&mut untouched);
    assert!(!usual.iter().any(near_corner));

    let mut digests = Vec::new();
    for device in both_back_ends() {
        let mut simulation = Simulation::new(&scenario, &device).unwrap();
        simulation.add_systems(example::carry_off_the_laggard);
        simulation.advance(11).unwrap();
        let moved: Vec<_> = positions(&mut simulation).into_iter().filter(|at| !usual.contains(at)).collect();
        assert!(moved.len() == 1 && near_corner(&moved[0]), "{moved:?}");
        simulation.advance(30).unwrap();
        digests.push(simulation.digest().unwrap());
    }
    untouched.advance(30).unwrap();
    assert!(digests.iter().all(|&digest| digest == digests[0] && digest != untouched.digest().unwrap()));
}

#[test]
fn a_moved_agent_blocks_its_new_cell_and_frees_its_old_one() {
    let program = always("select(WAIT, EAST, percept.situation.at.y == 0 && percept.situation.at.x != 3)");
    let scenario = scripted(&program, "--agents 2 --set map.size=6x2");
    for device in both_back_ends() {
        let mut simulation = Simulation::new(&scenario, &device).unwrap();
        place(&mut simulation, &[(0, 0), (3, 0)]);
        simulation.advance(5).unwrap();
        assert_eq!(positions(&mut simulation), [(2, 0), (3, 0)]);
        place(&mut simulation, &[(2, 0), (3, 1)]);
        simulation.advance(5).unwrap();
        assert_eq!(positions(&mut simulation), [(3, 0), (3, 1)]);
    }
}

#[test]
fn impossible_moves_are_refused_and_change_nothing() {
    let scenario = scripted(&always("WAIT"), "--agents 2 --set map.text=..#..");
    let start = [(0, 0), (1, 0)];
    for device in both_back_ends() {
        let mut simulation = Simulation::new(&scenario, &device).unwrap();
        place(&mut simulation, &start);
        simulation.advance(1).unwrap();
        let before = simulation.digest().unwrap();
        for (cells, why) in [
            ([(4, 0), (2, 0)], "wall"),
            ([(0, 0), (5, 0)], "off the map"),
            ([(0, 0), (0, u32::MAX)], "off the map"),
            ([(0, 0), (0, 0)], "taken"),
            ([(3, 0), (3, 0)], "taken"),
        ] {
            place(&mut simulation, &cells);
            assert_refused(simulation.advance(1), "agent 1", why);
            assert_eq!((positions(&mut simulation), simulation.digest().unwrap()), (start.into(), before));
        }
        simulation
            .add_systems(|mut agents: Query<&mut Position>| agents.iter_mut().for_each(|mut at| at.x = 2));
        assert_refused(simulation.advance(1), "agent 0", "wall");
        assert_eq!((simulation.clock().tick, simulation.digest().unwrap()), (1, before));
    }
}

#[derive(Resource, Default)]
struct Sightings(usize);

#[test]
fn a_system_that_only_looks_leaves_the_digest_unchanged() {
    let scenario =
        vacuum("--agent reflex --agent random --agents 6 --replicas 3 --ticks 25 --set map.size=12");
    let look = |agents: Query<(&Agent, &Position, &Score, &LastAction)>, mut seen: ResMut<Sightings>| {
        seen.0 += agents.iter().count();
    };
    for device in both_back_ends() {
        let mut simulation = Simulation::new(&scenario, &device).unwrap();
        simulation.world().unwrap().init_resource::<Sightings>();
        simulation.add_systems(look);
        simulation.advance(25).unwrap();
        assert_eq!(simulation.world().unwrap().resource::<Sightings>().0, 12 * 3 * 25);
        assert_eq!(simulation.digest().unwrap(), digest(&scenario, &cpu(1)));
    }
}

#[test]
fn components_say_what_each_agent_did() {
    let options = "--agents 2 --replicas 2 --ticks 3 --set map.size=4 --set environment.dirt=1";
    let mut simulation = finish(&scripted(&always("SUCK"), options), &cpu(1));
    // Three sucks, of which the first cleans; between them the two agents keep two squares clean.
    assert_eq!(components::<Metrics>(&mut simulation), vec![Metrics(vec![1.0, 6.0, 3.0, 0.0, 6.0, 9.0]); 4]);
    assert!(components::<Score>(&mut simulation).iter().all(|score| (score.0 - 9.4).abs() < 1e-12));
    assert_eq!(components::<LastAction>(&mut simulation), [LastAction(Some(4)); 4]);
    assert_eq!(components::<Life>(&mut simulation), [Life::Active; 4]);

    let mut simulation =
        Simulation::new(&vacuum("--agent random --agent reflex --agents 2 --replicas 2"), &cpu(1)).unwrap();
    let members = components::<MemberOf>(&mut simulation);
    let world = simulation.world().unwrap();
    let labels: Vec<_> =
        members.iter().map(|of| world.get::<Population>(of.0).unwrap().label.as_str()).collect();
    assert_eq!(labels, ["random", "random", "reflex", "reflex"].repeat(2));
}
