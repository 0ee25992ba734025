//! Many agents, many ticks and many replicas.

use std::ops::Range;

use percepta::scenario;
use percepta::sim::{Simulation, Tally};
use percepta::study::{self, Observer};
use percepta::{Error, Result};

use crate::common::runs::*;
use crate::common::workshop::overrides;
use crate::common::{is_exhaustive, shared};

#[test]
fn ten_thousand_agents_on_a_game_map_give_one_digest_on_both_back_ends() {
    let Some(map) = shared("data/movingai/den520d.map") else { return };
    let ticks = if is_exhaustive() { "1000" } else { "25" };
    let options = ["--map", map.to_str().unwrap(), "--agents", "2500", "--replicas", "1", "--ticks", ticks];
    let scenario = scenario::load("vacuum", &overrides(options)).unwrap();
    let runs: Vec<_> = both_back_ends().iter().map(|device| run(&scenario, device)).collect();
    for run in &runs {
        assert_eq!((run.map.passable, run.agent_steps), (28_178, 10_000 * u64::from(run.ticks)));
        assert_eq!((&run.digest, &run.results), (&runs[0].digest, &runs[0].results));
    }
}

/// `.ci/full` measures the whole process.
#[test]
fn a_million_agents_have_buffers_of_under_2_gb() {
    let scenario = builtin("vacuum-million", "");
    assert_eq!((scenario.agents(), scenario.map.cells.len() / 1_000_000), (1_000_000, 8));
    for device in both_back_ends() {
        let bytes = Simulation::compile(&scenario, &device, None).unwrap().engine().bytes();
        assert!(bytes < 2_000_000_000, "{bytes} bytes on {}", device.describe());
    }
}

#[test]
fn a_longer_run_keeps_no_more() {
    let size = |ticks| {
        let run =
            run(&vacuum(&format!("--agent model-based --agents 1 --replicas 2 --ticks {ticks}")), &cpu(2));
        (run.bytes, run.results[0].score_over_time.len())
    };
    assert_eq!(size(100_000), size(1000));
}

/// Stops a run after its first batch.
#[derive(Default)]
struct Impatient(Option<Range<u32>>);

impl Observer for Impatient {
    fn progress(&mut self, _: f64) -> Result<()> {
        if self.0.is_some() { Err(Error::Backend("enough".into())) } else { Ok(()) }
    }

    fn batch(&mut self, replicas: Range<u32>, _: &Tally) {
        self.0 = Some(replicas);
    }
}

#[test]
fn ten_million_replicas_start_with_a_small_batch() {
    let (scenario, mut observer) =
        (vacuum("--agent reflex --replicas 10000000 --ticks 5"), Impatient::default());
    assert_eq!(study::run(&scenario, &cpu(2), &mut observer).unwrap_err().to_string(), "enough");
    assert!(observer.0.unwrap().end < 10_000);
}
