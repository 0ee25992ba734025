//! The menus, the tabs, and what is being watched.

use eframe::egui::{self, Label, Ui};

use crate::session::Status;
use crate::viewer::files::Purpose;
use crate::viewer::request::{Request, Requests, Tab};
use crate::viewer::{Preferences, shortcuts, theme, widgets};

const FILES: [(&str, Purpose); 6] = [
    ("Open…", Purpose::Open),
    ("Open results…", Purpose::OpenResults),
    ("Save the run…", Purpose::SaveRun),
    ("Save a screenshot…", Purpose::Screenshot),
    ("Save an animation…", Purpose::Animation),
    ("Export the plot…", Purpose::Figure),
];
const TABS: [(Tab, &str, &str); 3] = [
    (Tab::World, "World", "All populations share one world"),
    (Tab::Race, "Race", "Each type gets a copy of the same world"),
    (Tab::Compare, "Compare", "Many replicas and environments, with statistics"),
];

pub struct TopBar<'a> {
    pub status: Option<&'a Status>,
    pub is_comparing: bool,
}

impl TopBar<'_> {
    pub fn ui(&self, ui: &mut Ui, preferences: &mut Preferences, requests: &mut Requests) {
        ui.horizontal(|ui| {
            ui.label(theme::title("Percepta"));
            ui.add_space(6.0);
            menus(ui, preferences, requests);
            if ui.button("Gallery").clicked() {
                requests.push(Request::ShowGallery);
            }
            ui.separator();
            let current = match self.status {
                _ if self.is_comparing => Tab::Compare,
                Some(status) if status.recipe.race => Tab::Race,
                _ => Tab::World,
            };
            for (tab, name, help) in TABS {
                if ui.selectable_label(tab == current, theme::bold(name)).on_hover_text(help).clicked() {
                    requests.push(Request::Show(tab));
                }
            }
            ui.separator();
            let other_theme = if ui.visuals().dark_mode { "☀ Light" } else { "☾ Dark" };
            if widgets::row(ui, |ui| self.subject(ui), |ui| ui.button(other_theme).clicked()) {
                shortcuts::switch_theme(ui.ctx());
            }
        });
    }

    fn subject(&self, ui: &mut Ui) {
        let Some(status) = self.status else { return };
        let scenario = &status.cast.scenario;
        ui.label(theme::bold(format!(
            "{}{}",
            scenario.name,
            if status.has_unsaved_edits { " (edited)" } else { "" }
        )));
        ui.add(Label::new(egui::RichText::new(&scenario.about).weak()).truncate());
    }
}

fn menus(ui: &mut Ui, preferences: &mut Preferences, requests: &mut Requests) {
    ui.menu_button("File", |ui| {
        for (name, purpose) in FILES {
            if ui.button(name).clicked() {
                requests.push(Request::AskForFile(purpose));
            }
        }
        ui.separator();
        if ui.button("Quit").clicked() {
            requests.push(Request::Quit);
        }
    });
    ui.menu_button("View", |ui| {
        ui.checkbox(&mut preferences.shows_settings, "Settings");
        ui.checkbox(&mut preferences.shows_scores, "Scores");
        ui.separator();
        egui::gui_zoom::zoom_menu_buttons(ui);
        ui.separator();
        if ui.button("Keys").clicked() {
            requests.push(Request::ShowKeys);
        }
    });
}
