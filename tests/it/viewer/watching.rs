//! Playing, inspecting, changing and comparing.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use percepta::scenario::builtin;

use super::Window;
use crate::common::runs::{cpu, vacuum};
use crate::common::workshop::Workshop;
use crate::session::{SMALL, recipe};

#[test]
fn watching_inspecting_and_scrubbing_leave_the_headless_digest() {
    let Some(mut window) = Window::small() else { return };
    window.type_number("Tick", "90");
    window.until(|status| status.tick == 90);
    window.click("Spread of scores");
    window.until_shown("It decides");
    let followed = window.status().followed.clone().unwrap();
    assert!(followed.history.iter().map(|moment| moment.tick).eq(66..=90));
    assert!(window.shows(&format!("Next: {}", followed.inspection.action)));

    window.click("Step");
    window.until(|status| status.tick == 91);
    let done = window.status().followed.as_ref().unwrap().state.last_action;
    let actions = &window.status().cast.scenario.world.manifest.actions;
    assert_eq!(
        done.map(|index| &actions[index]).map(|action| &action.name),
        actions.iter().map(|own| &own.name).find(|name| **name == followed.inspection.action)
    );
    window.click("Timeline");
    window.until(|status| (45..55).contains(&status.tick));
    window.type_number("Tick", "71");
    window.until(|status| status.tick == 71);
    window.0.key_press(Key::ArrowLeft);
    window.until(|status| status.tick == 70);

    let headless = percepta::sim::Simulation::new(&vacuum(&format!("{SMALL} --replicas 1")), &cpu(1));
    let mut headless = headless.unwrap();
    headless.advance(70).unwrap();
    let saved = window.save(&Workshop::new().path("run.json"));
    assert_eq!(saved.digest, format!("{:016x}", headless.digest().unwrap()));
}

#[test]
fn a_paused_window_asks_for_no_frames() {
    let Some(mut window) = Window::small() else { return };
    window.until_shown("measured as inaccessible");
    window.0.remove_cursor();
    window.wait(|window| !window.0.ctx.has_requested_repaint());
    for _ in 0..20 {
        window.0.step();
        assert!(!window.0.ctx.has_requested_repaint(), "{:?}", window.0.ctx.repaint_causes());
    }
}

#[test]
fn controls_change_the_scenario_and_keep_the_seed() {
    let Some(mut window) = Window::open(recipe("vacuum", &format!("{SMALL} --seed 7"))) else { return };
    window.type_number("sensor range", "4");
    window.until(|status| status.cast.scenario.settings.get("sensor_range") == Some(4.0));
    window.click("accessible");
    window.until(|status| status.cast.scenario.class.accessible);
    window.until_shown("measured as accessible");
    assert!(!window.shows("sensor range"));
    window.type_number("moves", "-2.5");
    window.until(|status| status.cast.scenario.weights[3] == -2.5);
    window.type_number("Agents of goal-based", "5");
    window.until(|status| status.cast.scenario.agents() == 14);
    window.click("Add a program");
    window.click("random");
    window.until(|status| status.cast.labels.len() == 5);

    window.type_number("Agents of reflex", "100000");
    window.until_shown("use fewer agents");
    assert_eq!((window.status().cast.scenario.agents(), window.status().cast.scenario.seed), (17, 7));
    window.click("Race");
    window.until(|status| status.frames.len() == 5);
    assert!(window.shows("Map 5"));
}

#[test]
fn every_built_in_world_opens_from_the_gallery_and_can_be_inspected() {
    let Some(mut window) = Window::small() else { return };
    for world in builtin::worlds() {
        window.click("Gallery");
        window.click(&format!("Open {}", world.name));
        window.until(|status| {
            status.cast.scenario.name == world.name && status.recipe.options == Default::default()
        });
        window.click(if window.shows("Spread of scores") {
            "Spread of scores"
        } else {
            "See what an agent thinks"
        });
        window.until_shown("Recent history");
        assert!(!window.shows("Dismiss"), "{}", world.name);
    }
}

#[test]
fn a_comparison_can_be_cancelled_and_its_cells_lead_to_replicas() {
    let Some(mut window) = Window::open(recipe("vacuum-unreliable", "")) else { return };
    window.click("Compare");
    window.type_number("Replicas", "9000000");
    window.click("Run the comparison");
    window.click("Cancel");
    window.type_number("Replicas", "9");
    window.type_number("Ticks", "30");
    window.click("Run the comparison");
    window.until_shown("Watch goal-based in row 1");
    assert!(window.0.query_by_label("Scores of replicas").is_some());
    window.click("Watch goal-based in row 1");
    window.until(|status| status.cast.labels == ["goal-based"] && status.cast.scenario.ticks == 30);
    assert!(window.shows("Map 1"));
}
