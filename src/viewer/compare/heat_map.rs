//! Each program's score in each environment.

use eframe::egui::{Align, Button, Color32, Label, Layout, RichText, ScrollArea, Ui, vec2};

use super::findings::{Choice, Findings};
use crate::report::{names, text};
use crate::viewer::{theme, widgets};

const ROW: f32 = 30.0;
const SPACING: f32 = 3.0;
/// From the worst program of a row to the best.
const SHADES: [Color32; 2] = [Color32::from_rgb(0xee, 0xf3, 0xfa), Color32::from_rgb(0x1c, 0x4f, 0x94)];

pub struct HeatMap<'a> {
    pub findings: &'a Findings,
    pub selected: &'a mut usize,
}

impl HeatMap<'_> {
    pub fn ui(mut self, ui: &mut Ui) -> Option<Choice> {
        let comparison = &self.findings.comparison;
        ui.label(theme::bold(&self.findings.headline));
        ui.label(theme::note(format!(
            "Darker is better within a row, and ★ marks the simplest program that is good enough. Click a cell to \
             watch a typical replica, or a name to see them all. {}",
            names::CLASS_CODE
        )));
        ui.spacing_mut().item_spacing = vec2(SPACING, SPACING);
        let name_width = 0.25 * ui.available_width();
        let width = (ui.available_width() - name_width - 14.0) / comparison.agents.len() as f32 - SPACING;
        ui.horizontal(|ui| {
            ui.add_space(name_width + SPACING);
            for label in &comparison.agents {
                ui.allocate_ui_with_layout(vec2(width, ROW), Layout::left_to_right(Align::Center), |ui| {
                    ui.set_width(width);
                    widgets::symbol(
                        ui,
                        widgets::shape_of(label, &comparison.agents),
                        crate::report::palette::colour(label, &comparison.agents),
                    );
                    ui.add(Label::new(theme::bold(label)).truncate());
                });
            }
        });
        let mut choice = None;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW,
            comparison.environments.len(),
            |ui, rows| {
                for index in rows {
                    choice =
                        ui.horizontal(|ui| self.row(ui, index, [name_width, width])).inner.or(choice.take());
                }
            },
        );
        choice
    }

    fn row(&mut self, ui: &mut Ui, index: usize, [name_width, width]: [f32; 2]) -> Option<Choice> {
        let (comparison, mut choice) = (&self.findings.comparison, None);
        let environment = &comparison.environments[index];
        let (description, class) = (&environment.description, environment.description.class);
        let name = Button::selectable(*self.selected == index, names::environment(description));
        let name = name.right_text(RichText::new(names::class_code(class)).monospace()).truncate();
        if ui.add_sized([name_width, ROW], name).on_hover_text(names::class_words(class)).clicked() {
            *self.selected = index;
        }
        for label in &comparison.agents {
            let Some(place) = environment.results.iter().position(|own| own.outcome.run.agent == *label)
            else {
                ui.add_space(width + SPACING);
                continue;
            };
            let (result, ranking) = (&environment.results[place], &self.findings.rankings[index][place]);
            // Squared, because the differences that matter are near the best.
            let (shade, replica) =
                (result.normalised.unwrap_or(0.0).powi(2) as f32, ranking[ranking.len() / 2].0);
            let star = if environment.good_enough.agent == *label && environment.tells_apart() {
                "★ "
            } else {
                ""
            };
            let score = RichText::new(format!("{star}{}", text::estimate(&result.outcome.run.score)));
            let score = score.color(if shade > 0.65 { Color32::WHITE } else { Color32::BLACK });
            let cell = Button::new(score).fill(SHADES[0].lerp_to_gamma(SHADES[1], shade)).truncate();
            let cell = ui
                .add_sized([width, ROW], cell)
                .on_hover_text(format!("Watch replica {replica}, a typical one"));
            widgets::name_for_readers(&cell, &format!("Watch {label} in row {}", index + 1));
            if cell.clicked() {
                *self.selected = index;
                choice = Some(Choice { environment: index, label: label.clone(), replica });
            }
        }
        choice
    }
}
