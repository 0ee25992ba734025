//! Which programs run, how many agents each has, and their settings.

use eframe::egui::{Button, CollapsingHeader, DragValue, Ui};

use crate::scenario::{Population, builtin, limits};
use crate::session::{Recipe, Status};
use crate::viewer::request::Requests;
use crate::viewer::widgets;

pub struct Populations<'a>(pub &'a Status);

impl Populations<'_> {
    pub fn ui(&self, ui: &mut Ui, requests: &mut Requests) {
        let scenario = &self.0.cast.scenario;
        let labels: Vec<_> = scenario.populations.iter().map(|own| own.label.clone()).collect();
        let mut edit = |change: &dyn Fn(&mut Vec<Population>)| {
            let mut edited = scenario.clone();
            change(&mut edited.populations);
            requests.change(move |recipe| recipe.set_populations(&edited));
        };
        widgets::section(ui, "Populations", true, |ui| {
            for (index, population) in scenario.populations.iter().enumerate() {
                let controls = |ui: &mut Ui| self.count(ui, population);
                match widgets::row(ui, |ui| widgets::badge(ui, &population.label, &labels), controls) {
                    Some(0) => edit(&|all| drop(all.remove(index))),
                    Some(count) => edit(&|all| all[index].count = count),
                    None => {}
                }
            }
            ui.menu_button("Add a program", |ui| {
                for entry in builtin::programs() {
                    let button = ui.add_enabled(!labels.contains(&entry.name), Button::new(&entry.name));
                    if button.on_hover_text(&entry.about).clicked() {
                        edit(&|all| all.extend(Recipe::with_program(&all[0], &entry.name)));
                    }
                }
            });
            for (index, population) in scenario.populations.iter().enumerate() {
                CollapsingHeader::new(format!("Settings of {}", population.label)).show(ui, |ui| {
                    for (at, declared) in scenario.world.manifest.population_settings.iter().enumerate() {
                        if let Some(value) =
                            widgets::setting(ui, self.0.revision, declared, population.settings.0[at].value)
                        {
                            edit(&|all| all[index].settings.0[at].value = value);
                        }
                    }
                });
            }
        });
    }

    /// A new count, which is 0 to remove the population.
    fn count(&self, ui: &mut Ui, population: &Population) -> Option<u32> {
        let has_others = self.0.cast.scenario.populations.len() > 1;
        let remove = ui.add_enabled(has_others, Button::new("✕").frame_when_inactive(false));
        let field = |ui: &mut Ui, count: &mut f64| {
            let speed = (*count / 100.0).max(0.1);
            let field = DragValue::new(count).range(1..=limits::AGENTS).speed(speed).max_decimals(0);
            let response = ui.add_sized([70.0, 20.0], field.update_while_editing(false));
            widgets::name_for_readers(&response, &format!("Agents of {}", population.label));
            response.on_hover_text("Agents; drag or type")
        };
        let count = widgets::staged(ui, (&population.label, self.0.revision), population.count.into(), field);
        if remove.on_hover_text("Remove this population").clicked() {
            Some(0)
        } else {
            count.map(|count| count as u32)
        }
    }
}
