//! The inspector tells the truth about the next decision, and changes nothing.

use percepta::scenario::builtin;
use percepta::sim::{Inspector, LastAction, Life, Position, Simulation};

use crate::common::runs::{ALL_PROGRAMS, builtin as load, components, cpu, vacuum};

#[test]
fn the_explained_action_is_the_one_taken_in_every_world() {
    for world in builtin::worlds() {
        // A refused agent of Sugarscape chooses again, so it gets room to itself.
        let scenario = load(&world.name, &format!("{ALL_PROGRAMS} --agents 1 --replicas 2"));
        let mut simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
        let mut inspector = Inspector::new(&scenario).unwrap();
        let actions = &scenario.world.manifest.actions;
        for tick in 0..5 {
            let before = simulation.digest().unwrap();
            let lives = components::<Life>(&mut simulation);
            let said: Vec<_> = (0..5).map(|id| inspector.inspect(&simulation, 1, id).unwrap()).collect();
            assert_eq!(simulation.digest().unwrap(), before);
            simulation.advance(1).unwrap();
            let taken = components::<LastAction>(&mut simulation);
            for id in (0..5).filter(|id| lives[5 + id] == Life::Active) {
                let name = taken[5 + id].0.map_or("wait", |action| &actions[action].name);
                assert_eq!(
                    said[id].action.replace("think", "wait"),
                    name,
                    "{}, tick {tick}, agent {id}",
                    world.name
                );
                let advice = said[id].advice.as_ref();
                assert_eq!(advice.is_some(), id == 1 || id == 2, "{}", world.name);
                assert!(
                    advice.is_none_or(
                        |advice| advice.rule.is_some() && advice.actions.contains(&said[id].action)
                    )
                );
                assert_eq!(said[id].utilities.is_empty(), id != 4);
            }
        }
    }
}

#[test]
fn what_is_in_sight_is_believed_and_the_rest_fades() {
    let scenario = vacuum("--agent goal-based --replicas 1");
    let mut simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
    simulation.advance(120).unwrap();
    let inspection = Inspector::new(&scenario).unwrap().inspect(&simulation, 0, 3).unwrap();
    let (truth, at) = (simulation.snapshot().unwrap(), components::<Position>(&mut simulation)[3]);
    assert_eq!(inspection.cells.len(), 32 * 32);
    for belief in &inspection.cells {
        assert_eq!(belief.is_in_sight, belief.cell.x.abs_diff(at.x).max(belief.cell.y.abs_diff(at.y)) <= 2);
        if belief.is_in_sight {
            assert_eq!(
                (belief.freshness, belief.chances[2]),
                (1.0, truth.fact(0, "dirt", belief.cell) as f32)
            );
        } else if belief.freshness == 0.0 {
            assert!((belief.chances[2] - 0.5).abs() < 1e-3);
        }
    }
    assert!(inspection.cells.iter().any(|belief| belief.freshness > 0.0 && belief.freshness < 1.0));
    assert_eq!(inspection.plan.last().unwrap().0, "suck");
    assert!(inspection.goal.unwrap().starts_with("Clean"));
}

#[test]
fn expected_utilities_on_the_4x3_grid_are_the_textbooks() {
    let scenario = load("four-by-three", "--replicas 1");
    let simulation = Simulation::new(&scenario, &cpu(1)).unwrap();
    let inspection = Inspector::new(&scenario).unwrap().inspect(&simulation, 0, 0).unwrap();
    // Each move's outcomes, weighed by the utilities of Russell & Norvig's figure 17.3.
    let (here, above, right) = (0.7053, 0.7616, 0.6553);
    let expected = [
        0.8 * above + 0.1 * here + 0.1 * right,
        0.8 * right + 0.1 * here + 0.1 * above,
        0.9 * here + 0.1 * right,
        0.9 * here + 0.1 * above,
    ];
    assert_eq!(inspection.utilities.len(), 4);
    for ((action, utility), expected) in inspection.utilities.iter().zip(expected) {
        assert!((utility - (expected - 0.04)).abs() < 1e-3, "{action}: {utility}");
    }
}
