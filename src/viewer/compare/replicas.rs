//! One environment's replicas as dots, in which outliers stand out.

use eframe::egui::{CursorIcon, Ui};
use egui_plot::{PlotPoint, Points, uniform_grid_spacer};

use super::findings::{Choice, Findings};
use crate::report::{names, text};
use crate::viewer::{theme, widgets};

/// How near, in points, the pointer must be to a dot.
const REACH: f32 = 16.0;

pub struct Replicas<'a> {
    pub findings: &'a Findings,
    pub environment: usize,
}

/// Dots are scattered a little within their row, so that equal scores do not hide each other.
fn place(row: usize, (replica, score): (u32, f64)) -> [f64; 2] {
    [score, 0.5 * (f64::from(replica) * 0.618).fract() - 0.25 - row as f64]
}

impl Replicas<'_> {
    pub fn ui(&self, ui: &mut Ui) -> Option<Choice> {
        let (comparison, rankings) =
            (&self.findings.comparison, self.findings.rankings.get(self.environment)?);
        let environment = &comparison.environments[self.environment];
        let labels: Vec<_> =
            environment.results.iter().map(|result| result.outcome.run.agent.as_str()).collect();
        let description = &environment.description;
        let title = format!("{}: {}", names::environment(description), names::class_words(description.class));
        let hint = |ui: &mut Ui| ui.label(theme::note("A dot is a replica's score; click one to watch it"));
        widgets::row(ui, |ui| drop(ui.label(theme::bold(title))), hint);

        let series = rankings.iter().zip(&labels).enumerate().map(|(row, (ranking, label))| {
            let dots: Vec<_> = ranking.iter().map(|&own| place(row, own)).collect();
            Points::new(*label, dots)
                .radius(4.0)
                .color(widgets::colour_of(ui, label, &comparison.agents))
                .allow_hover(false)
        });
        let series: Vec<_> = series.collect();
        let row_name = |y: f64| {
            labels.get(-y as usize).filter(|_| y <= 0.0 && y.fract() == 0.0).map(|&own| own.to_owned())
        };
        let plot = widgets::still(ui, "replicas", 0.27 * ui.ctx().content_rect().height());
        let plot =
            plot.y_axis_formatter(|mark, _| row_name(mark.value).unwrap_or_default()).y_axis_min_width(100.0);
        let plot = plot.y_grid_spacer(uniform_grid_spacer(|_| [1.0, 5.0, 25.0])).show_x(false).show_y(false);
        let plot = plot.include_y(0.5).include_y(0.5 - labels.len() as f64);
        let shown = plot.show(ui, |plot| series.into_iter().for_each(|dots| plot.points(dots)));
        widgets::name_for_readers(&shown.response, "Scores of replicas");

        let pointer = shown.response.hover_pos()?;
        let dots =
            rankings.iter().enumerate().flat_map(|(row, ranking)| ranking.iter().map(move |&own| (row, own)));
        let on_screen =
            |&(row, own): &(usize, _)| shown.transform.position_from_point(&PlotPoint::from(place(row, own)));
        let distance = |dot: &_| on_screen(dot).distance(pointer);
        let dot @ (row, (replica, score)) =
            dots.filter(|dot| distance(dot) <= REACH).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        ui.painter().circle_stroke(on_screen(&dot), 7.0, (2.0, theme::pick(ui, theme::ACCENT)));
        let response = shown.response.on_hover_cursor(CursorIcon::PointingHand);
        let response =
            response.on_hover_text_at_pointer(format!("replica {replica}: {}", text::number(score)));
        response.clicked().then(|| Choice {
            environment: self.environment,
            label: labels[row].to_owned(),
            replica,
        })
    }
}
