//! Errors, work in progress, and the question about unsaved edits.

use std::path::{Path, PathBuf};

use eframe::egui::{Align2, Area, Button, Context, Frame, Id, Label, Order, Panel, RichText, Ui};

use crate::Error;
use crate::viewer::job::Job;
use crate::viewer::{theme, widgets};

const NEWS_SECONDS: f64 = 4.0;

#[derive(Default)]
pub struct Notices {
    /// Stays until it is dismissed, or the run is changed.
    pub error: Option<Error>,
    pub busy: Option<String>,
    pub exports: Vec<Option<Job<PathBuf>>>,
    /// With the time at which it goes.
    news: Option<(String, f64)>,
}

impl Notices {
    pub fn saved(&mut self, context: &Context, path: &Path) {
        self.news =
            Some((format!("Saved {}", path.display()), context.input(|input| input.time) + NEWS_SECONDS));
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        for result in self.exports.iter_mut().filter_map(Job::finish).collect::<Vec<_>>() {
            match result {
                Ok(path) => self.saved(ui.ctx(), &path),
                Err(error) => self.error = Some(error),
            }
        }
        self.exports.retain(Option::is_some);
        self.error_bar(ui);
        let now = ui.input(|input| input.time);
        self.news.take_if(|(_, until)| *until <= now);
        if let Some((_, until)) = &self.news {
            ui.ctx().request_repaint_after_secs((until - now) as f32);
        }
        let progress = self.exports.iter().flatten().map(Job::done).find(|done| *done > 0.0);
        let is_hovered = ui.input(|input| !input.raw.hovered_files.is_empty());
        let message = (is_hovered
            .then(|| "Drop a scenario, a map, a saved run or a results folder".to_owned()))
        .or_else(|| self.busy.as_ref().map(|work| format!("{work}…")))
        .or_else(|| progress.map(|done| format!("Recording… {:.0}%", 100.0 * done)))
        .or_else(|| self.news.as_ref().map(|(news, _)| news.clone()));
        let Some(message) = message else { return };
        let toast = Area::new(Id::unique("toast"))
            .order(Order::Foreground)
            .anchor(Align2::CENTER_BOTTOM, [0.0, -90.0]);
        toast.show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.add(Label::new(message).extend());
                    if progress.is_some() && ui.button("Cancel").clicked() {
                        self.exports.clear();
                    }
                })
            })
        });
    }

    fn error_bar(&mut self, ui: &mut Ui) {
        let Some(error) = &self.error else { return };
        let tint = ui.visuals().panel_fill.lerp_to_gamma(ui.visuals().error_fg_color, 0.16);
        let bar = Panel::top("error").frame(Frame::new().fill(tint).inner_margin([12, 8])).show(ui, |ui| {
            let message = |ui: &mut Ui| drop(ui.add(Label::new(RichText::new(format!("⚠ {error}"))).wrap()));
            widgets::row(ui, message, |ui| ui.button("Dismiss").clicked())
        });
        self.error.take_if(|_| bar.inner);
    }
}

pub enum Answer {
    Save,
    Discard,
    Cancel,
}

pub fn ask_about_edits(context: &Context) -> Option<Answer> {
    let modal = widgets::dialog(context, "edits").show(context, |ui| {
        ui.label(theme::title("Keep your edits?"));
        ui.label("This run has changed settings or painting that you have not saved.");
        ui.add_space(6.0);
        let answers = [("Save…", Answer::Save), ("Discard", Answer::Discard), ("Cancel", Answer::Cancel)];
        let buttons = |ui: &mut Ui| {
            let clicked = answers.map(|(name, answer)| {
                ui.add(Button::new(name).selected(matches!(answer, Answer::Save))).clicked().then_some(answer)
            });
            clicked.into_iter().flatten().next()
        };
        ui.horizontal(buttons).inner
    });
    let is_dismissed = modal.should_close();
    modal.inner.or(is_dismissed.then_some(Answer::Cancel))
}
