//! The five switches, each with what it means and what probing the environment found.

use std::sync::Arc;

use eframe::egui::{Button, RichText, Ui, vec2};

use crate::backend::Device;
use crate::scenario::Class;
use crate::session::{Cast, Status};
use crate::study::{self, Classification};
use crate::viewer::job::Job;
use crate::viewer::request::Requests;
use crate::viewer::{theme, widgets};
use crate::{Result, report::names};

/// Where the axis holds, and where it does not.
const MEANINGS: [[&str; 2]; 5] = [
    ["Sensors show the whole world.", "Sensors show only part of the world."],
    ["The same action has the same result.", "Actions may fail, and chance strikes."],
    ["Each episode starts afresh.", "What an agent does now matters later."],
    ["The world waits while agents think.", "The world moves on while agents think."],
    ["Whole cells, and a few actions.", "Any position, heading and speed."],
];

#[derive(Default)]
pub struct Axes {
    /// The run that is being measured, or has been.
    subject: Option<Arc<Cast>>,
    job: Option<Job<Classification>>,
    measured: Option<Result<Classification>>,
}

impl Axes {
    pub fn ui(&mut self, ui: &mut Ui, status: &Status, requests: &mut Requests) {
        self.measure(ui, &status.cast);
        let scenario = &status.cast.scenario;
        widgets::section(ui, "Environment", true, |ui| {
            for (axis, holds) in scenario.class.values().into_iter().enumerate() {
                let fixed = scenario.world.manifest.switches[axis].fixed.as_deref();
                if switch(ui, axis, holds, fixed) {
                    let world = Arc::clone(&scenario.world);
                    requests.change(move |recipe| recipe.set_switch(axis, !holds, &world.manifest.settings));
                }
                ui.scope(|ui| {
                    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.y) = (14.0, 0.0);
                    ui.label(theme::note(MEANINGS[axis][usize::from(!holds)]));
                    self.verdict(ui, axis);
                });
                ui.add_space(2.0);
            }
        });
    }

    /// One probe runs at a time, because none can be cancelled.
    fn measure(&mut self, ui: &Ui, cast: &Arc<Cast>) {
        self.measured = Job::finish(&mut self.job).or(self.measured.take());
        if self.subject.as_ref().is_some_and(|subject| Arc::ptr_eq(subject, cast)) {
            return;
        }
        self.measured = None;
        if self.job.is_none() {
            let cast = Arc::clone(self.subject.insert(Arc::clone(cast)));
            self.job =
                Some(Job::spawn(ui.ctx(), move |_| study::classify(&cast.lanes[0], &Device::cpu(Some(1))?)));
        }
    }

    fn verdict(&self, ui: &mut Ui, axis: usize) {
        let verdict = match &self.measured {
            Some(Ok(classification)) => &classification.axes[axis],
            Some(Err(error)) => {
                return drop(ui.label(theme::note("Not measured")).on_hover_text(error.to_string()));
            }
            None => return drop(ui.label(theme::note("Measuring…"))),
        };
        let (mark, colour) = match verdict.holds == verdict.declared {
            true => ("✔", theme::pick(ui, theme::GOOD)),
            false => ("⚠", ui.visuals().warn_fg_color),
        };
        let mut evidence = vec![format!(
            "{:.0}% of {} probes agree with “{}”.",
            100.0 * verdict.degree,
            verdict.probes,
            Class::AXES[axis]
        )];
        evidence.extend(verdict.witness.iter().chain(&verdict.note).cloned());
        let text = RichText::new(format!("{mark} measured as {}", names::side(axis, verdict.holds)));
        ui.label(text.small().color(colour)).on_hover_text(evidence.join("\n"));
    }
}

/// Both sides of an axis. Returns whether the other one was chosen.
fn switch(ui: &mut Ui, axis: usize, holds: bool, fixed: Option<&str>) -> bool {
    let size = vec2((ui.available_width() - 2.0) / 2.0, 22.0);
    let sides = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 2.0;
        let mut side = |value: bool| {
            let button = Button::new(names::side(axis, value)).selected(value == holds);
            let response =
                ui.add_enabled_ui(value == holds || fixed.is_none(), |ui| ui.add_sized(size, button)).inner;
            let reason = format!("This world cannot be so: {}", fixed.unwrap_or_default());
            response.on_disabled_hover_text(reason).clicked() && value != holds
        };
        side(true) | side(false)
    };
    ui.horizontal(sides).inner
}
