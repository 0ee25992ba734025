//! Every program's score in every environment, beside the environment's class.

use super::Figure;
use super::canvas::{Canvas, GRID, INK, Lettering, PAPER, Point};
use super::scale::short;
use super::series::Look;
use crate::report::comparison::names;
use crate::report::palette::Colour;
use crate::scenario::Class;
use crate::study::compare::{Comparison, Environment};

const MOST_ROWS: usize = 64;
const AXIS_WIDTH: f64 = 17.0;
const TOP: f64 = 88.0;
const CIRCLE: (u32, f64) = (24, 0.0);
/// ColorBrewer's yellow-green-blue, which darkens steadily and so reads in grey too.
const RAMP: [Colour; 5] =
    [[0xff, 0xff, 0xd9], [0xc7, 0xe9, 0xb4], [0x7f, 0xcd, 0xbb], [0x1d, 0x91, 0xc0], [0x25, 0x34, 0x94]];

pub fn scores(comparison: &Comparison) -> Figure {
    let (rows, agents) = (comparison.unchanged().take(MOST_ROWS).collect::<Vec<_>>(), &comparison.agents);
    let labels: Vec<_> = rows.iter().map(|own| names::environment(&own.description)).collect();
    let label_room = Lettering::LABEL.widest(&labels, 320.0);
    let (classes, height) = (label_room + 26.0, if rows.len() > 16 { 21.0 } else { 30.0 });
    let (left, width) =
        (classes + 5.0 * AXIS_WIDTH + 10.0, Lettering::LABEL.widest(agents, 130.0).max(76.0) + 14.0);
    let bottom = TOP + height * rows.len() as f64;
    let mut canvas = Canvas::new((left + width * agents.len() as f64 + 14.0).max(620.0), bottom + 50.0);

    let axis_x = |axis: usize| classes + AXIS_WIDTH * (axis as f64 + 0.5);
    for (axis, name) in Class::AXES.iter().enumerate() {
        canvas.text(name, (axis_x(axis), TOP - 6.0), Lettering::SMALL.upright());
    }
    for (column, agent) in agents.iter().enumerate() {
        let x = left + width * (column as f64 + 0.5);
        Look::of(agent, agents).mark(&mut canvas, (x, TOP - 32.0), 5.0);
        canvas.text(&Lettering::LABEL.fit(agent, width - 8.0), (x, TOP - 13.0), Lettering::LABEL.centred());
    }
    for (row, environment) in rows.iter().enumerate() {
        let y = TOP + height * (row as f64 + 0.5);
        if row == 0 || labels[row] != labels[row - 1] {
            canvas.text(&Lettering::LABEL.fit(&labels[row], label_room), (14.0, y), Lettering::LABEL);
        }
        for (axis, holds) in environment.description.class.values().into_iter().enumerate() {
            dot(&mut canvas, (axis_x(axis), y), holds);
        }
        for (column, agent) in agents.iter().enumerate() {
            cell(&mut canvas, environment, agent, (left + width * (column as f64 + 0.5), y), (width, height));
        }
    }
    key(&mut canvas, bottom + 22.0);
    let caption = "Mean scores, shaded from the worst program to the best in each row, or grey where the data do \
                   not tell them apart. A frame marks the simplest program that is good enough. Dots give the \
                   measured class.";
    Figure::new("heat_map", "Scores by class and type", caption, canvas)
        .showing(rows.len(), comparison.unchanged().count())
}

fn dot(canvas: &mut Canvas, at: Point, holds: bool) {
    canvas.polygon(at, 4.5, CIRCLE, if holds { INK } else { [0xb4, 0xb9, 0xc2] });
    if !holds {
        canvas.polygon(at, 3.5, CIRCLE, PAPER);
    }
}

fn cell(canvas: &mut Canvas, environment: &Environment, agent: &str, (x, y): Point, (width, height): Point) {
    let Some(result) = environment.result(agent) else { return };
    let darkness = result.normalised.map(darkness);
    let shade = darkness.map_or(GRID, shade);
    tile(canvas, (x, y), (width, height), shade, environment.good_enough.agent == agent);
    let colour = if darkness.is_some_and(|darkness| darkness > 0.68) { PAPER } else { INK };
    let style = Lettering { colour, size: 11.5, ..Lettering::LABEL }.centred();
    canvas.text(&short(result.outcome.run.score.mean), (x, y), style);
}

fn tile(canvas: &mut Canvas, (x, y): Point, (width, height): Point, colour: Colour, is_framed: bool) {
    let layers: &[_] = if is_framed { &[(0.7, INK), (2.3, PAPER), (3.7, colour)] } else { &[(0.7, colour)] };
    for &(inset, colour) in layers {
        let (across, down) = (width / 2.0 - inset, height / 2.0 - inset);
        canvas.rectangle((x - across, y - down), (x + across, y + down), colour);
    }
}

/// Scores crowd near the best, so the square root gives that end more of the shades.
fn darkness(normalised: f64) -> f64 {
    1.0 - (1.0 - normalised).max(0.0).sqrt()
}

fn shade(share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let low = (place as usize).min(RAMP.len() - 2);
    std::array::from_fn(|channel| {
        let [from, to] = [low, low + 1].map(|stop| f64::from(RAMP[stop][channel]));
        (from + (to - from) * (place - low as f64)).round() as u8
    })
}

fn key(canvas: &mut Canvas, y: f64) {
    const STEPS: u32 = 40;
    let small = Lettering::SMALL;
    for (x, holds, text) in [(20.0, true, "holds"), (76.0, false, "does not")] {
        dot(canvas, (x, y), holds);
        canvas.text(text, (x + 9.0, y), small);
    }
    canvas.text("worst", (204.0, y), small.right());
    for step in 0..STEPS {
        let x = 210.0 + 3.0 * f64::from(step);
        canvas.rectangle((x, y - 6.0), (330.0, y + 6.0), shade(f64::from(step) / f64::from(STEPS - 1)));
    }
    for normalised in [0.0, 0.5, 0.8, 0.95, 1.0] {
        canvas.text(
            &normalised.to_string(),
            (210.0 + 120.0 * darkness(normalised), y + 15.0),
            small.centred(),
        );
    }
    canvas.text("best", (336.0, y), small);
    tile(canvas, (408.0, y), (28.0, 17.0), GRID, true);
    canvas.text("simplest that is good enough", (428.0, y), small);
}
