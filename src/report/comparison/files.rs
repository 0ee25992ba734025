//! The tidy tables of a results folder. All but `timings` are the same however the study was run.

use crate::Result;
use crate::report::tidy::{self, Row};
use crate::scenario::Class;
use crate::study::Estimate;
use crate::study::compare::{Comparison, Environment, Finished, Folder, Outcome, ProgramResult};

pub fn write_tables(folder: &Folder, comparison: &Comparison) -> Result<()> {
    let write = |name, rows: &mut dyn Iterator<Item = Row>| tidy::write(folder, name, rows.map(Ok));
    let environments = || comparison.environments.iter().enumerate();
    let results =
        || environments().flat_map(|(index, own)| own.results.iter().map(move |result| (index, own, result)));
    let of_agent =
        |index, own, result: &ProgramResult| key(index, own).text("agent", &result.outcome.run.agent);

    write("environments", &mut environments().map(|(index, own)| environment_row(index, own)))?;
    write("results", &mut results().map(|(index, own, result)| result_row(described(index, own), result)))?;
    write(
        "metrics",
        &mut results().flat_map(|(index, own, result)| {
            result.outcome.run.metrics.iter().map(move |(name, &mean)| {
                let ci95 = result.outcome.metric_ci95.get(name).copied().flatten();
                of_agent(index, own, result).text("metric", name).estimate("mean", Estimate { mean, ci95 })
            })
        }),
    )?;
    write(
        "score_over_time",
        &mut results().flat_map(|(index, own, result)| {
            let samples = result.outcome.run.score_over_time.iter();
            samples.map(move |sample| {
                of_agent(index, own, result).whole("tick", sample.tick).estimate("score", sample.score)
            })
        }),
    )?;
    write("pairs", &mut environments().flat_map(|(index, own)| pair_rows(index, own)))?;
    write(
        "aggregates",
        &mut comparison.aggregate.iter().flat_map(|own| &own.results).map(|result| {
            let row = Row::default().text("agent", &result.agent).estimate("mean", result.pooled.mean);
            row.estimate("interquartile_mean", result.pooled.interquartile_mean)
        }),
    )?;
    write(
        "aggregate_pairs",
        &mut comparison.aggregate.iter().flat_map(|own| &own.pairs).map(|pair| {
            let row = Row::default().text("a", &pair.a).text("b", &pair.b);
            row.estimate("difference", pair.difference).estimate("improvement", pair.improvement)
        }),
    )?;
    write(
        "axis_effects",
        &mut comparison.axis_effects.iter().map(|effect| {
            let row = Row::default().text("scenario", &effect.scenario).text("axis", &effect.axis);
            row.text("agent", &effect.agent).estimate("change", effect.change)
        }),
    )?;
    write(
        "sensitivity",
        &mut comparison.sensitivity.iter().map(|found| {
            let row = described(found.environment, &comparison.environments[found.environment]);
            let row = row.whole("base", found.base + 1).flag("survives", found.survives);
            row.whole("reversed_pairs", found.reversed.len()).whole("unsettled_pairs", found.unsettled)
        }),
    )?;
    tidy::write(folder, "replicas", stored(folder, replica_rows))?;
    tidy::write(folder, "timings", stored(folder, timing_rows))
}

/// Rows from the folder's runs, which are read an environment at a time.
fn stored<'a, R: Iterator<Item = Row> + 'a>(
    folder: &'a Folder,
    rows: fn(Finished) -> R,
) -> impl Iterator<Item = Result<Row>> + 'a {
    folder.environments().flat_map(move |finished| {
        let failure = finished.as_ref().err().cloned().map(Err);
        finished.into_iter().flat_map(rows).map(Ok).chain(failure)
    })
}

fn key(index: usize, environment: &Environment) -> Row {
    Row::default().whole("environment", index + 1).text("scenario", &environment.description.scenario)
}

/// The key, the measured class and what was varied.
fn described(index: usize, environment: &Environment) -> Row {
    let own = &environment.description;
    let axes = Class::AXES.into_iter().zip(own.class.values());
    let row = axes.fold(key(index, environment), |row, (axis, holds)| row.flag(axis, holds));
    let row = own.varied.iter().fold(row, |row, (key, value)| row.text(&format!("vary.{key}"), value));
    row.text("variation", own.variation.as_ref())
}

fn environment_row(index: usize, environment: &Environment) -> Row {
    let (own, verdict) = (&environment.description, &environment.good_enough);
    let axes = Class::AXES.into_iter().zip(own.switches.values());
    axes.fold(described(index, environment), |row, (axis, on)| row.flag(&format!("switch.{axis}"), on))
        .text("seed", &own.seed.to_string())
        .whole("ticks", own.ticks)
        .whole("replicas", own.replicas)
        .text("best", &verdict.best)
        .text("good_enough", &verdict.agent)
        .flag("settled", verdict.settled)
}

fn result_row(row: Row, ProgramResult { outcome, normalised }: &ProgramResult) -> Row {
    let run = &outcome.run;
    row.text("agent", &run.agent)
        .text("program", &outcome.program)
        .whole("count", run.count)
        .estimate("score", run.score)
        .number("normalised", *normalised)
        .number("finished", run.endings.finished)
        .number("died", run.endings.died)
        .number("cut_off", run.endings.cut_off)
        .number("thought", run.thought)
        .whole("mind_bytes", run.mind_bytes)
        .text("digest", &outcome.digest)
}

fn pair_rows(index: usize, environment: &Environment) -> impl Iterator<Item = Row> {
    environment.pairs.iter().map(move |pair| {
        key(index, environment)
            .text("a", &pair.a)
            .text("b", &pair.b)
            .text("better", pair.better.as_ref())
            .estimate("difference", pair.test.difference)
            .number("effect_size", pair.test.effect_size)
            .number("wins", pair.test.wins)
            .number("p", pair.test.p)
            .number("p_holm", pair.p_holm)
    })
}

fn replica_rows(finished: Finished) -> impl Iterator<Item = Row> {
    let row = Row::default().whole("environment", finished.index + 1);
    let own = |(outcome, scores): (&Outcome, &[f64])| {
        (row.clone().text("agent", &outcome.run.agent), scores.to_vec())
    };
    finished.programs().map(own).collect::<Vec<_>>().into_iter().flat_map(|(row, scores)| {
        let replicas = scores.into_iter().enumerate();
        replicas.map(move |(replica, score)| row.clone().whole("replica", replica).number("score", score))
    })
}

fn timing_rows(finished: Finished) -> impl Iterator<Item = Row> {
    let row = Row::default().whole("environment", finished.index + 1);
    finished.timings.into_iter().map(move |timing| {
        let row = row.clone().text("agent", &timing.agent).text("device", &timing.device);
        row.whole("agent_steps", timing.agent_steps).number("thread_seconds", timing.seconds)
    })
}
