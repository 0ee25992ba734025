//! Figures of scores against a number: time, a varied setting, a threshold, a cost.

use indexmap::IndexMap;

use super::Figure;
use super::canvas::Canvas;
use super::panel::{self, Panel, Plot};
use super::scale::{Scale, tick_label};
use super::series::Look;
use crate::report::comparison::names::{self, CLASS_CODE};
use crate::study::Estimate;
use crate::study::compare::{Aggregate, Comparison, Cost, Description, Environment};

const MOST_PANELS: usize = 32;
const MOST_POINTS: usize = 1000;

type Curve = Vec<(f64, Estimate)>;

pub fn score_over_time(comparison: &Comparison) -> Figure {
    let panel = |environment: &Environment| {
        let runs = environment.results.iter().map(|result| &result.outcome.run);
        let mut curves: Vec<(_, Curve)> = runs
            .map(|run| {
                (&run.agent, run.score_over_time.iter().map(|at| (f64::from(at.tick), at.score)).collect())
            })
            .collect();
        // Where every agent is done early, the rest of the run is a flat line.
        let last_change =
            |curve: &Curve| curve.windows(2).rposition(|pair| pair[0].1 != pair[1].1).unwrap_or(0);
        let kept = curves.iter().map(|(_, curve)| last_change(curve) + 3).max().unwrap_or_default();
        for (_, curve) in &mut curves {
            curve.truncate(kept);
            curve.insert(0, (0.0, Estimate { mean: 0.0, ci95: None }));
        }
        let x = Scale::linear("tick", curves.iter().flat_map(|(_, curve)| curve).map(|point| point.0), 0.02);
        score_panel(comparison, title(&environment.description), x, curves)
    };
    let panels = on_one_scale(comparison, comparison.unchanged().take(MOST_PANELS).map(panel).collect());
    let caption = format!("The mean score so far, in a band of its 95% interval over replicas. {CLASS_CODE}");
    Figure::new("score_over_time", "Score over time", &caption, small_multiples(&panels, comparison))
        .showing(panels.len(), comparison.unchanged().count())
}

/// A figure for each varied key, with a panel for each combination of everything else.
pub fn sweeps(comparison: &Comparison) -> impl Iterator<Item = Figure> {
    let keys = comparison.environments.first().into_iter().flat_map(|first| first.description.varied.keys());
    keys.enumerate().map(|(number, key)| {
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        // The sweep is run afresh in each class of the cube, and a varied switch is part of the sweep.
        let first_point = &comparison.environments[0].description.varied;
        let mut case = 0;
        for environment in &comparison.environments {
            let mut others = environment.description.varied.clone();
            case += usize::from(others == *first_point);
            others.shift_remove(key);
            groups.entry((case, Vec::from_iter(others))).or_default().push(environment);
        }
        let panel = |group: &Vec<_>| sweep_panel(comparison, key, &group[..group.len().min(MOST_POINTS)]);
        let panels = on_one_scale(comparison, groups.values().take(MOST_PANELS).map(panel).collect());
        let title = format!("Score against {}", names::short_key(key));
        let caption = "Means, in bands of their 95% intervals over replicas.";
        Figure::new(&format!("sweep_{}", number + 1), &title, caption, small_multiples(&panels, comparison))
            .showing(panels.len(), groups.len())
    })
}

fn sweep_panel(comparison: &Comparison, key: &str, group: &[&Environment]) -> Panel {
    let values: Vec<_> =
        group.iter().map(|own| own.description.varied.get(key).cloned().unwrap_or_default()).collect();
    let places = places(&values);
    let mut ticks: Vec<_> = places.iter().copied().zip(values).collect();
    ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
    let curve = |agent: &String| {
        let point = |(&x, own): (&f64, &&Environment)| Some((x, own.result(agent)?.outcome.run.score));
        let mut curve: Curve = places.iter().zip(group).filter_map(point).collect();
        curve.sort_by(|a, b| a.0.total_cmp(&b.0));
        curve
    };
    let curves = comparison.agents.iter().map(|agent| (agent, curve(agent))).collect();
    let mut rest = group[0].description.clone();
    rest.varied.shift_remove(key);
    let has_one_class = group.iter().all(|own| own.description.class == rest.class);
    let title = if has_one_class { title(&rest) } else { names::environment(&rest) };
    let x = Scale::with_ticks(names::short_key(key), places.iter().copied(), 0.06, ticks);
    score_panel(comparison, title, x, curves)
}

/// Where a sweep's values go: numbers by size, or by its logarithm if they span much, and words in order.
fn places(values: &[String]) -> Vec<f64> {
    let numbers = values.iter().map(|value| value.parse().ok().filter(|number: &f64| number.is_finite()));
    let Some(numbers) = numbers.collect::<Option<Vec<_>>>() else {
        return (0..values.len()).map(|place| place as f64).collect();
    };
    let mut sorted = numbers.clone();
    sorted.sort_by(f64::total_cmp);
    let (least, middle, most) = (sorted[0], sorted[(sorted.len() - 1) / 2], sorted[sorted.len() - 1]);
    let is_geometric = least > 0.0 && most >= 16.0 * least && middle <= most / 4.0;
    numbers.into_iter().map(|number| if is_geometric { number.ln() } else { number }).collect()
}

pub fn profiles(comparison: &Comparison, aggregate: &Aggregate) -> Figure {
    // Only the thresholds between which some curve moves.
    let profiles = || aggregate.results.iter().map(|result| &result.pooled.profile);
    let moving =
        profiles().flat_map(|profile| profile.windows(2)).filter(|pair| pair[0].share != pair[1].share);
    let x =
        Scale::linear("normalised score, τ", moving.flatten().map(|at| at.threshold).chain([0.0, 1.0]), 0.04);
    let plots = aggregate.results.iter().map(|result| {
        let shown =
            result.pooled.profile.iter().filter(|at| (x.range[0]..=x.range[1]).contains(&at.threshold));
        let points = shown.map(|at| (at.threshold, at.share)).collect();
        (Look::of(&result.agent, &comparison.agents), Plot::Curve(points))
    });
    let y = Scale::linear("share of replicas that score at least τ", [0.0, 1.0], 0.03);
    let panels = [Panel { plots: plots.collect(), title: String::new(), x, y, has_rows: false }];
    let caption = "Over all environments, each of which counts the same. A curve above another belongs to the \
                   better program; bands are 95% intervals from a stratified bootstrap.";
    Figure::new("performance_profiles", "Performance profiles", caption, small_multiples(&panels, comparison))
}

pub fn score_against_cost(comparison: &Comparison, aggregate: &Aggregate) -> Figure {
    let panel = |label: &str, cost: fn(Cost) -> f64| {
        // A logarithmic axis that has a place for zero.
        let place = |cost: f64| (2.0 * cost).asinh();
        let results = aggregate.results.iter();
        let points: Vec<_> =
            results.map(|own| (&own.agent, cost(comparison.cost(&own.agent)), own.pooled.mean)).collect();
        let most = points.iter().map(|point| point.1).fold(1.0, f64::max).log10().ceil() as i32;
        let ticks = [0.0].into_iter().chain((0..=most).map(|power| 10f64.powi(power)));
        let ticks: Vec<_> = ticks.map(|tick| (place(tick), tick_label(tick))).collect();
        let x = Scale::with_ticks(label, [0.0, ticks[ticks.len() - 1].0], 0.06, ticks);
        let y = Scale::around("mean normalised score", points.iter().map(|point| point.2));
        let plot = |(agent, cost, score): (&String, _, _)| {
            (Look::of(agent, &comparison.agents), Plot::Up(place(cost), score))
        };
        Panel { title: String::new(), x, y, has_rows: false, plots: points.into_iter().map(plot).collect() }
    };
    let panels = [
        panel("thought, in search steps a tick", |cost| cost.thought),
        panel("memory, in bytes an agent", |cost| cost.mind_bytes),
    ];
    let caption = "Means over environments, with costs on a logarithmic axis. Bars are 95% intervals.";
    Figure::new("score_against_cost", "Score against cost", caption, small_multiples(&panels, comparison))
}

fn title(description: &Description) -> String {
    format!("{}, {}", names::environment(description), names::class_code(description.class))
}

fn score_panel(comparison: &Comparison, title: String, x: Scale, curves: Vec<(&String, Curve)>) -> Panel {
    let y = Scale::around("score", curves.iter().flat_map(|(_, curve)| curve).map(|point| point.1));

    let plot = |(agent, points): (&String, _)| (Look::of(agent, &comparison.agents), Plot::Curve(points));
    Panel { title, x, y, has_rows: false, plots: curves.into_iter().map(plot).collect() }
}

/// Panels of one scenario are there to be compared, so they share their axis of scores.
fn on_one_scale(comparison: &Comparison, mut panels: Vec<Panel>) -> Vec<Panel> {
    if comparison.environments.chunk_by(|a, b| a.description.scenario == b.description.scenario).count() == 1
    {
        let scale = Scale::linear("score", panels.iter().flat_map(|panel| panel.y.range), 0.0);
        panels.iter_mut().for_each(|panel| panel.y = scale.clone());
    }
    panels
}

fn small_multiples(panels: &[Panel], comparison: &Comparison) -> Canvas {
    let (columns, size) = match panels.len() {
        1 => (1, (620.0, 360.0)),
        2 | 4 => (2, (420.0, 290.0)),
        3 | 5 | 6 | 9 => (3, (315.0, 240.0)),
        _ => (4, (240.0, 195.0)),
    };
    panel::grid(panels, &comparison.agents, columns, size)
}
