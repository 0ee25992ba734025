//! What the pointer does, and what is drawn over the world.

use eframe::egui::{Slider, Ui};

use super::brush::Brush;
use crate::session::{Dab, Status};
use crate::viewer::request::{Request, Requests};
use crate::viewer::{Preferences, theme, widgets};

pub struct Toolbar<'a> {
    pub status: &'a Status,
    pub brush: &'a mut Brush,
}

impl Toolbar<'_> {
    pub fn ui(self, ui: &mut Ui, preferences: &mut Preferences, requests: &mut Requests) {
        let (cast, brush) = (&self.status.cast, self.brush);
        let facts = &cast.scenario.world.manifest.facts;
        ui.horizontal_wrapped(|ui| {
            ui.selectable_value(&mut brush.fact, None, "Inspect")
                .on_hover_text("Click an agent; drag to pan");
            let paintable =
                cast.paintable.iter().map(|&index| (facts[index].name.as_str(), facts[index].max as u8));
            for (name, value) in std::iter::once((Dab::WALL, 1)).chain(paintable) {
                ui.selectable_value(
                    &mut brush.fact,
                    Some((name.into(), value)),
                    format!("Paint {}", widgets::words(name)),
                );
            }
            ui.separator();
            ui.checkbox(&mut preferences.trails, "Trails");
            ui.checkbox(&mut preferences.heat, "Visits")
                .on_hover_text("A heat map of where agents have been seen");
            if facts.iter().any(|fact| fact.hidden) {
                ui.checkbox(&mut preferences.shows_hidden, "Hidden").on_hover_text("What no sensor shows");
            }
            if ui.button("Whole map").clicked() {
                requests.push(Request::FitMap);
            }
        });
        let Some(is_wall) = brush.fact.as_ref().map(|(fact, _)| fact == Dab::WALL) else { return };
        ui.horizontal_wrapped(|ui| {
            ui.checkbox(&mut brush.erases, "Erase");
            ui.spacing_mut().slider_width = 80.0;
            ui.add(Slider::new(&mut brush.radius, 0..=Dab::GREATEST_RADIUS).show_value(false).text("Size"));
            if !self.status.recipe.dabs.is_empty() && ui.button("Forget painting").clicked() {
                requests.change(|recipe| recipe.dabs.clear());
            }
            ui.label(theme::note(if is_wall { "Walls restart the run." } else { "Recorded at this tick." }));
        });
    }
}
