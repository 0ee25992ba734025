//! The score or a metric over time, and the spread of scores among the agents.

use eframe::egui::{ComboBox, Stroke, Ui};
use egui_plot::{BoxElem, BoxPlot, BoxSpread, HoverPosition, Line, VLine};

use crate::report::figures::{self, Figure};
use crate::report::text;
use crate::session::{Command, Status};
use crate::viewer::files::Purpose;
use crate::viewer::request::{Request, Requests};
use crate::viewer::{theme, widgets};

/// What the two headings take.
const HEADINGS: f32 = 72.0;
/// A rate is taken over this share of the samples, which smooths it.
const RATE_WINDOWS: usize = 20;

#[derive(Default)]
pub struct Plots {
    /// 0 for the score, then each metric.
    quantity: usize,
    shows_rate: bool,
}

impl Plots {
    pub fn ui(&mut self, ui: &mut Ui, status: &Status, height: f32, requests: &mut Requests) {
        let metrics = &status.cast.scenario.world.manifest.metrics;
        self.quantity *= usize::from(self.quantity <= metrics.len());
        let choices = |ui: &mut Ui| {
            let menu =
                ComboBox::from_id_salt("quantity").selected_text(theme::bold(name(status, self.quantity)));
            let menu = menu.height(400.0).show_ui(ui, |ui| {
                for quantity in 0..=metrics.len() {
                    ui.selectable_value(&mut self.quantity, quantity, name(status, quantity));
                }
            });
            widgets::name_for_readers(&menu.response, "Plotted");
            ui.checkbox(&mut self.shows_rate, "per tick");
        };
        if widgets::row(ui, choices, |ui| ui.button("Export…").clicked()) {
            requests.push(Request::AskForFile(Purpose::Figure));
        }
        if status.cast.lanes.iter().flat_map(|lane| &lane.populations).all(|population| population.count == 1)
        {
            self.over_time(ui, status, (height - HEADINGS).clamp(130.0, 420.0), requests);
            if ui.button("See what an agent thinks").on_hover_text("Or click one on the map").clicked() {
                requests.run(Command::Follow(Some((0, 0))));
            }
            return;
        }
        let spread_height = (0.3 * (height - HEADINGS)).clamp(90.0, 220.0);
        self.over_time(ui, status, (height - HEADINGS - spread_height).max(130.0), requests);
        let hint = |ui: &mut Ui| ui.label(theme::note("click an end to follow that agent"));
        widgets::row(ui, |ui| drop(ui.label(theme::bold("Spread"))), hint);
        spread(ui, status, spread_height, requests);
    }

    pub fn figure(&self, status: &Status) -> Figure {
        let quantity = name(status, self.quantity) + if self.shows_rate { " per tick" } else { "" };
        figures::over_time(&status.cast.scenario.name, &quantity, &status.cast.labels, &self.curves(status))
    }

    fn curves(&self, status: &Status) -> Vec<Vec<[f64; 2]>> {
        let curve = |population: usize| {
            let points = status.samples.iter().filter_map(|sample| {
                Some([f64::from(sample.tick), *sample.values[population].get(self.quantity)?])
            });
            let points: Vec<_> = points.collect();
            if !self.shows_rate {
                return points;
            }
            let rate = |index: usize| {
                let ([then, before], [now, after]) =
                    (points[index.saturating_sub(1 + points.len() / RATE_WINDOWS)], points[index]);
                [now, (after - before) / (now - then)]
            };
            (1..points.len()).map(rate).collect()
        };
        (0..status.cast.labels.len()).map(curve).collect()
    }

    fn over_time(&self, ui: &mut Ui, status: &Status, height: f32, requests: &mut Requests) {
        let labels = &status.cast.labels;
        let line = |(label, points): (&String, Vec<[f64; 2]>)| {
            Line::new(label, points).color(widgets::colour_of(ui, label, labels)).width(2.2)
        };
        let lines: Vec<_> = labels.iter().zip(self.curves(status)).map(line).collect();
        let now = VLine::new("now", status.tick).color(theme::pick(ui, theme::ACCENT));
        let hover = |at: &HoverPosition| match at {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}\n{} at tick {:.0}", text::number(position.y), position.x))
            }
            HoverPosition::Elsewhere { .. } => None,
        };
        let plot = widgets::still(ui, "over time", height)
            .include_x(0.0)
            .include_x(10.0)
            .include_y(0.0)
            .label_formatter(hover);
        let is_past = status.tick < status.horizon;
        let shown = plot.y_axis_min_width(34.0).show(ui, move |plot| {
            lines.into_iter().for_each(|line| plot.line(line));
            if is_past {
                plot.vline(now);
            }
            plot.pointer_coordinate()
        });
        widgets::name_for_readers(&shown.response, "Over time");
        if let Some(point) = shown.inner.filter(|_| shown.response.clicked()) {
            requests.run(Command::Play(false));
            requests.run(Command::Seek((point.x.round() as u32).min(status.horizon)));
        }
    }
}

fn name(status: &Status, quantity: usize) -> String {
    let metric =
        quantity.checked_sub(1).and_then(|index| status.cast.scenario.world.manifest.metrics.get(index));
    metric.map_or_else(|| "score".to_owned(), |metric| widgets::words(&metric.name))
}

fn spread(ui: &mut Ui, status: &Status, height: f32, requests: &mut Requests) {
    let labels = &status.cast.labels;
    let rows = status.spreads.iter().zip(labels).enumerate().map(|(row, (spread, label))| {
        let ([least, low, median, high, most], colour) =
            (spread.quantiles, widgets::colour_of(ui, label, labels));
        let element = BoxElem::new(-(row as f64), BoxSpread::new(least, low, median, high, most)).name(label);
        element
            .box_width(0.6)
            .whisker_width(0.5)
            .fill(colour.gamma_multiply(0.35))
            .stroke(Stroke::new(1.6, colour))
    });
    let boxes = BoxPlot::new("scores", rows.collect()).horizontal().allow_hover(false);
    let plot =
        widgets::still(ui, "spread", height).show_axes([true, false]).show_grid([true, false]).show_y(false);
    let shown = plot.include_y(0.5).include_y(0.5 - labels.len() as f64).show(ui, move |plot| {
        plot.box_plot(boxes);
        plot.pointer_coordinate()
    });
    widgets::name_for_readers(&shown.response, "Spread of scores");
    if let Some(point) = shown.inner.filter(|_| shown.response.clicked())
        && let Some(spread) = status.spreads.get((-point.y).round() as usize)
    {
        let agent = spread.extremes[usize::from(point.x >= spread.quantiles[2])];
        requests.run(Command::Follow(Some((spread.lane, agent))));
    }
}
