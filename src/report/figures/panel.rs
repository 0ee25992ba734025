//! One pair of axes, and a grid of them under a legend.

use super::canvas::{Canvas, FAINT, GRID, Lettering, Point};
use super::scale::{Scale, bounds};
use super::series::{self, Look};
use crate::study::Estimate;

const TITLE_ROOM: f64 = 26.0;
const FOOT_ROOM: f64 = 44.0;
const MARK_RADIUS: f64 = 3.8;
/// A curve with more points has only two marks.
const MOST_MARKS: usize = 16;

pub struct Panel {
    pub title: String,
    pub x: Scale,
    pub y: Scale,
    /// The ticks of `y` name rows, which get no grid lines through them.
    pub has_rows: bool,
    pub plots: Vec<(Look, Plot)>,
}

pub enum Plot {
    /// A line in a band of its intervals.
    Curve(Vec<(f64, Estimate)>),
    /// A point with an interval in `x`.
    Across(Estimate, f64),
    /// A point with an interval in `y`.
    Up(f64, Estimate),
    /// A normalised score in figures, on the side of its point that has more room.
    Value(Estimate, f64),
}

/// Lays out panels of this size in rows of `columns`.
pub fn grid(panels: &[Panel], agents: &[String], columns: usize, (width, height): Point) -> Canvas {
    let columns = columns.min(panels.len()).max(1);
    let mut canvas = Canvas::new(width * columns as f64 + 8.0, 0.0);
    let top = series::legend(&mut canvas, agents);
    let widest =
        |panel: &Panel| panel.row_style().widest(panel.y.ticks.iter().map(|(_, text)| text), 0.45 * width);
    let tick_room = panels.iter().map(widest).fold(0.0, f64::max);
    for (index, panel) in panels.iter().enumerate() {
        let (left, top) = (width * (index % columns) as f64, top + height * (index / columns) as f64);
        panel.draw(&mut canvas, (left, top), (left + width, top + height), tick_room);
        canvas.size.1 = top + height + 4.0;
    }
    canvas
}

impl Panel {
    fn row_style(&self) -> Lettering {
        if self.has_rows { Lettering::LABEL } else { Lettering::SMALL }.right()
    }

    fn draw(&self, canvas: &mut Canvas, corner: Point, far: Point, tick_room: f64) {
        let left = corner.0 + tick_room + if self.y.label.is_empty() { 20.0 } else { 36.0 };
        let top = corner.1 + if self.title.is_empty() { 8.0 } else { TITLE_ROOM };
        let (right, bottom) = (far.0 - 14.0, far.1 - FOOT_ROOM);
        let at = |x: f64, y: f64| {
            (left + self.x.share(x) * (right - left), bottom - self.y.share(y) * (bottom - top))
        };

        let title_style = if Lettering::TITLE.width(&self.title) > far.0 - left {
            Lettering { size: 11.0, ..Lettering::TITLE }
        } else {
            Lettering::TITLE
        };
        canvas.text(&title_style.fit(&self.title, far.0 - left), (left, top - 12.0), title_style);
        let label = Lettering::LABEL.centred();
        canvas.text(&label.fit(&self.x.label, right - left), ((left + right) / 2.0, bottom + 30.0), label);
        canvas.text(&self.y.label, (corner.0 + 16.0, (top + bottom) / 2.0), label.upright());
        for (index, (tick, text)) in self.y.ticks.iter().enumerate() {
            let y = at(0.0, *tick).1;
            if !self.has_rows {
                canvas.line([(left, y), (right, y)], GRID, 0.7);
            } else if index % 2 == 0 {
                canvas.rectangle(
                    (left, at(0.0, tick + 0.5).1),
                    (right, at(0.0, tick - 0.5).1),
                    [0xf5, 0xf6, 0xf8],
                );
            }
            canvas.text(&self.row_style().fit(text, tick_room), (left - 7.0, y), self.row_style());
        }
        let mut free_from = f64::MIN;
        for (tick, text) in &self.x.ticks {
            let (x, text) = (at(*tick, 0.0).0, Lettering::SMALL.fit(text, 80.0));
            let half = Lettering::SMALL.width(&text) / 2.0;
            if x - half < free_from {
                continue;
            }
            if self.has_rows {
                canvas.line([(x, top), (x, bottom)], if *tick == 0.0 { FAINT } else { GRID }, 0.7);
            }
            canvas.line([(x, bottom), (x, bottom + 4.0)], FAINT, 0.7);
            canvas.text(&text, (x.min(far.0 + 6.0 - half), bottom + 13.0), Lettering::SMALL.centred());
            free_from = x + half + 6.0;
        }
        canvas.line([(left, bottom), (right, bottom)], FAINT, 0.7);
        // All the intervals first, so that no band lies over a line.
        self.plots.iter().for_each(|(look, plot)| plot.draw_interval(canvas, *look, &at));
        for (turn, (look, plot)) in self.plots.iter().enumerate() {
            plot.draw_mean(canvas, *look, [turn, self.plots.len()], &at);
        }
    }
}

impl Plot {
    fn draw_interval(&self, canvas: &mut Canvas, look: Look, at: &impl Fn(f64, f64) -> Point) {
        match self {
            Self::Curve(points) => {
                let edge = |side: usize| points.iter().map(move |&(x, y)| at(x, bounds(y)[side]));
                canvas.area(edge(0).chain(edge(1).rev()).collect::<Vec<_>>(), look.colour, 0.2);
            }
            Self::Across(x, y) => canvas.line(bounds(*x).map(|x| at(x, *y)), look.colour, 1.7),
            Self::Up(x, y) => canvas.line(bounds(*y).map(|y| at(*x, y)), look.colour, 1.7),
            Self::Value(..) => {}
        }
    }

    fn draw_mean(
        &self,
        canvas: &mut Canvas,
        look: Look,
        [turn, turns]: [usize; 2],
        at: &impl Fn(f64, f64) -> Point,
    ) {
        match self {
            Self::Curve(points) => {
                let means: Vec<_> = points.iter().map(|(x, y)| at(*x, y.mean)).collect();
                canvas.line(means.clone(), look.colour, 1.7);
                // Curves take turns to have marks, so that one hidden under another still shows.
                let (skipped, stride) = if means.len() > MOST_MARKS {
                    (means.len() * turn / (2 * turns), means.len() / 2)
                } else {
                    (0, 1)
                };
                let marked = means.iter().skip(usize::from(stride > 1)).rev().skip(skipped).step_by(stride);
                marked.for_each(|&point| look.mark(canvas, point, 0.85 * MARK_RADIUS));
            }
            Self::Across(x, y) => look.mark(canvas, at(x.mean, *y), MARK_RADIUS),
            Self::Up(x, y) => look.mark(canvas, at(*x, y.mean), 1.4 * MARK_RADIUS),
            Self::Value(x, y) => {
                let [low, high] = bounds(*x).map(|x| at(x, *y));
                let text = format!("{:.2}", (x.mean * 100.0).round() / 100.0 + 0.0).replace('-', "−");
                if x.mean > 0.5 {
                    canvas.text(&text, (low.0 - 9.0, low.1), Lettering::SMALL.right());
                } else {
                    canvas.text(&text, (high.0 + 9.0, high.1), Lettering::SMALL);
                }
            }
        }
    }
}
