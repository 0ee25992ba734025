//! The engine against a vacuum world written in plain Rust.

use percepta::study;

use crate::common::runs::{cpu, vacuum};
use crate::plain_vacuum::{self, EngineMetrics};

#[test]
fn every_replicas_metrics_equal_the_plain_vacuums() {
    for (seed, (layout, size, agents, returns_after)) in (1..).zip([
        ("rooms", "32x32", 16, 200),
        ("open", "7x5", 30, 3),
        ("maze", "61x45", 600, 300),
        ("open", "3x1", 1, 1),
    ]) {
        let scenario = vacuum(&format!(
            "--agent reflex --agents {agents} --replicas 12 --ticks 700 --seed {seed} --set map.layout={layout} \
             --set map.size={size} --set environment.dirt_returns_after={returns_after}"
        ));
        let mut engine = EngineMetrics::default();
        study::run(&scenario, &cpu(2), &mut engine).unwrap();
        assert_eq!(engine.0, plain_vacuum::run(&scenario), "{layout} {size}");
    }
}
