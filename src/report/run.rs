//! A run's table and files.

use std::fs::File;
use std::path::Path;

use super::text::{self, estimate, large, number};
use crate::study::{PopulationResult, Run};
use crate::{Error, Result};

pub fn run_table(run: &Run) -> String {
    let ends_early = run.results.iter().any(|result| result.endings.cut_off < 1.0);
    let mut header: Vec<_> = ["agent", "score", "at half time"].map(String::from).into();
    header.extend(run.results[0].metrics.keys().cloned());
    header.extend(ends_early.then(|| "finished/died/cut off".to_owned()));
    let row = |result: &PopulationResult| {
        let half_time = result.score_over_time.iter().rfind(|sample| 2 * sample.tick <= run.ticks);
        let half_time = half_time.map_or("-".to_owned(), |sample| number(sample.score.mean));
        let mut row = vec![result.agent.clone(), estimate(&result.score), half_time];
        row.extend(result.metrics.values().map(|&value| number(value)));
        let shares = [result.endings.finished, result.endings.died, result.endings.cut_off];
        row.extend(ends_early.then(|| shares.map(|share| format!("{:.1}%", 100.0 * share)).join(" / ")));
        row
    };
    let (map, seconds) = (run.map, run.seconds);
    let count = |count: u32, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let uneven = run.starting_states.filter(|&states| !run.replicas.is_multiple_of(states)).map(|states| {
        format!("\nThe means are biased: there are {states} starting states. Use --replicas {states}.")
    });
    [
        format!(
            "{}: {} on {} x {} cells ({} passable), {}, {}, seed {}\n",
            run.scenario,
            count(run.results.iter().map(|result| result.count).sum(), "agent"),
            map.width,
            map.height,
            map.passable,
            count(run.ticks, "tick"),
            count(run.replicas, "replica"),
            run.seed
        ),
        text::table(header, run.results.iter().map(row), 1),
        format!(
            "\nMeans for each agent{}.",
            if run.replicas > 1 { "; ± is a 95% interval over replicas" } else { "" }
        ),
        format!(
            "{}, {}: {} agent-steps in {:.2} s ({} a second), after {:.2} s to compile and set up",
            run.backend,
            run.device,
            large(run.agent_steps as f64),
            seconds.step,
            large(run.agent_steps as f64 / seconds.step),
            seconds.compile + seconds.setup
        ),
        format!(
            "digest {}{}",
            run.digest,
            if run.portable { "" } else { " (uses f32: repeats on this device only)" }
        ),
    ]
    .join("\n")
        + &uneven.unwrap_or_default()
}

const RUN_FILES: [&str; 2] = ["run.json", "score_over_time.csv"];

/// Makes the folder and its files, which must be new, and returns what fills them. That way a bad folder
/// is found before the run, and earlier results are never lost.
pub fn write_run(folder: &Path) -> Result<impl FnOnce(&Run) -> Result<()>> {
    let failed =
        |error: &dyn std::fmt::Display| Error::input(folder.display(), format!("cannot write here: {error}"));
    if let Some(name) =
        RUN_FILES.iter().find(|name| folder.join(name).metadata().is_ok_and(|file| file.len() > 0))
    {
        return Err(Error::input(
            folder.display(),
            format!("it already holds a {name}; choose another --out folder"),
        ));
    }
    std::fs::create_dir_all(folder).map_err(|error| failed(&error))?;
    let [json, scores] =
        RUN_FILES.map(|name| File::create(folder.join(name)).map_err(|error| failed(&error)));
    let (json, mut scores) = (json?, csv::Writer::from_writer(scores?));
    let write = move |run: &Run| -> std::io::Result<()> {
        serde_json::to_writer_pretty(json, run)?;
        scores.write_record(["agent", "tick", "score", "ci95_low", "ci95_high"])?;
        for result in &run.results {
            for sample in &result.score_over_time {
                let bound = |side: usize| sample.score.ci95.map(|bounds| bounds[side]);
                scores.serialize((
                    text::inert(&result.agent),
                    sample.tick,
                    sample.score.mean,
                    bound(0),
                    bound(1),
                ))?;
            }
        }
        scores.flush()
    };
    Ok(move |run: &Run| write(run).map_err(|error| failed(&error)))
}
