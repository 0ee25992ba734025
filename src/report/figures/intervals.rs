//! Figures of named rows, each with a mean and an interval for some programs.

use super::Figure;
use super::panel::{self, Panel, Plot};
use super::scale::Scale;
use super::series::Look;
use crate::report::comparison::names;
use crate::study::Estimate;
use crate::study::compare::{Aggregate, AxisEffect, Comparison, Environment};
use crate::study::statistics::Pooled;

const MOST_PANELS: usize = 8;
/// The height that one program's mark takes in a row.
const LANE: f64 = 8.0;

type Row<'a> = (String, Vec<(&'a String, Estimate)>);

pub fn aggregate(comparison: &Comparison, aggregate: &Aggregate) -> Figure {
    let panel = |title: &str, pick: fn(&Pooled) -> Estimate| {
        let rows =
            aggregate.results.iter().map(|own| (own.agent.clone(), vec![(&own.agent, pick(&own.pooled))]));
        let mut panel = rows_panel(comparison, title.into(), "normalised score", rows.collect(), true);
        for (row, own) in aggregate.results.iter().enumerate() {
            panel.plots.push((
                Look::of(&own.agent, &comparison.agents),
                Plot::Value(pick(&own.pooled), -(row as f64)),
            ));
        }
        panel
    };
    let panels = [panel("Mean", |own| own.mean), panel("Interquartile mean", |own| own.interquartile_mean)];
    let canvas =
        panel::grid(&panels, &comparison.agents, 2, (420.0, 70.0 + 26.0 * aggregate.results.len() as f64));
    let caption = "In each environment the worst program's mean is 0 and the best's is 1. Bars, where wider \
                   than their marks, are 95% intervals from a stratified bootstrap.";
    Figure::new("normalised_scores", "Normalised scores", caption, canvas)
}

pub fn axis_effects(comparison: &Comparison) -> Option<Figure> {
    let panel = |effects: &[AxisEffect]| {
        let rows = effects.chunk_by(|a, b| a.axis == b.axis).map(|effects| {
            let changes = effects.iter().map(|effect| (&effect.agent, effect.change));
            (names::opposite(&effects[0].axis).to_owned(), changes.collect())
        });
        rows_panel(comparison, effects[0].scenario.clone(), "change in score", rows.collect(), true)
    };
    let groups: Vec<_> = comparison.axis_effects.chunk_by(|a, b| a.scenario == b.scenario).collect();
    let caption = "The change in score when an environment is made so, averaged over the other axes. Bars are \
                   95% intervals over paired replicas.";
    figure(comparison, ["axis_effects", "What each axis changes", caption], &groups, panel)
}

pub fn sensitivity(comparison: &Comparison) -> Option<Figure> {
    let panel = |group: &[Environment]| {
        let rows = group.iter().map(|environment| {
            let scores =
                environment.results.iter().map(|own| (&own.outcome.run.agent, own.outcome.run.score));
            (
                environment.description.variation.clone().unwrap_or_else(|| "unchanged".into()),
                scores.collect(),
            )
        });
        let own = &group[0].description;
        let title = format!("{}, {}", own.scenario, names::class_code(own.class));
        rows_panel(comparison, title, "score", rows.collect(), false)
    };
    let groups = comparison.environments.chunk_by(|_, next| next.description.variation.is_some());
    let groups: Vec<_> = groups.filter(|group| group.len() > 1).collect();
    let caption = "Scores under other budgets of memory and thought, and with a wrong model. Bars are 95% \
                   intervals over replicas.";
    figure(comparison, ["sensitivity", "Sensitivity", caption], &groups, panel)
}

/// A panel for each group, or `None` if there are no groups.
fn figure<T>(
    comparison: &Comparison,
    [name, title, caption]: [&str; 3],
    groups: &[&[T]],
    panel: impl Fn(&[T]) -> Panel,
) -> Option<Figure> {
    let panels: Vec<_> = groups.iter().take(MOST_PANELS).map(|group| panel(group)).collect();
    let rows = panels.iter().map(|panel| panel.y.ticks.len()).max()? as f64;
    let (width, lane) = if panels.len() == 1 { (720.0, LANE) } else { (480.0, 0.6 * LANE) };
    let height = (rows * (lane * comparison.agents.len() as f64 + 10.0)).min(1000.0);
    let canvas = panel::grid(&panels, &comparison.agents, 2, (width, 70.0 + height));
    Some(Figure::new(name, title, caption, canvas).showing(panels.len(), groups.len()))
}

fn rows_panel(
    comparison: &Comparison,
    title: String,
    label: &str,
    rows: Vec<Row>,
    shows_zero: bool,
) -> Panel {
    let zero = shows_zero.then_some(Estimate { mean: 0.0, ci95: None });
    let x = Scale::around(label, rows.iter().flat_map(|(_, own)| own).map(|&(_, value)| value).chain(zero));
    let mut plots = Vec::new();
    for (row, (_, values)) in rows.iter().enumerate() {
        for (lane, &(agent, value)) in values.iter().enumerate() {
            let y = 0.5 - row as f64 - (lane + 1) as f64 / (values.len() + 1) as f64;
            plots.push((Look::of(agent, &comparison.agents), Plot::Across(value, y)));
        }
    }
    let range = [0.5 - rows.len() as f64, 0.5];
    let ticks = rows.into_iter().enumerate().map(|(row, (name, _))| (-(row as f64), name)).collect();
    Panel { title, x, y: Scale::with_ticks("", range, 0.0, ticks), has_rows: true, plots }
}
