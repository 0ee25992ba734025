//! The world's settings and the measure, as its manifest declares them, and the run's own numbers.

use eframe::egui::Ui;

use crate::scenario::limits;
use crate::session::{Recipe, Status};
use crate::viewer::request::Requests;
use crate::viewer::{theme, widgets};

/// Beyond this a seed cannot be dragged exactly; the command line takes any.
const GREATEST_SEED: f64 = 1e15;

pub struct Settings<'a>(pub &'a Status);

impl Settings<'_> {
    pub fn ui(&self, ui: &mut Ui, requests: &mut Requests) {
        widgets::section(ui, "World settings", true, |ui| self.world(ui, requests));
        widgets::section(ui, "Measure", true, |ui| self.measure(ui, requests));
        widgets::section(ui, "Run", true, |ui| self.run(ui, requests));
        ui.label(theme::note("Any change starts the run again, with the same seed."));
    }

    fn world(&self, ui: &mut Ui, requests: &mut Requests) {
        let scenario = &self.0.cast.scenario;
        let settings = scenario.world.manifest.settings.iter().zip(&scenario.settings.0);
        for (declared, setting) in
            settings.filter(|(own, _)| own.applies(scenario.class) && own.refused.is_none())
        {
            if let Some(value) = widgets::setting(ui, self.0.revision, declared, setting.value) {
                requests.set(format!("environment.{}", declared.name), Recipe::written(declared, value));
            }
        }
    }

    fn measure(&self, ui: &mut Ui, requests: &mut Requests) {
        let scenario = &self.0.cast.scenario;
        ui.label(theme::note("The score is the sum of each metric times its weight."));
        for (metric, &weight) in scenario.world.manifest.metrics.iter().zip(&scenario.weights) {
            let key = (metric.name.as_str(), self.0.revision);
            if let Some(weight) = widgets::number(ui, key, &metric.help, weight, [-1e9, 1e9], 0.05) {
                requests.set(format!("measure.{}", metric.name), weight);
            }
        }
    }

    fn run(&self, ui: &mut Ui, requests: &mut Requests) {
        let (status, scenario) = (self.0, &self.0.cast.scenario);
        let mut whole =
            |name, help, value, range| widgets::number(ui, (name, status.revision), help, value, range, 1.0);
        if let Some(seed) =
            whole("seed", "Decides the map and all luck", scenario.seed as f64, [0.0, GREATEST_SEED])
        {
            requests.change(move |recipe| recipe.options.seed = Some(seed as u64));
        }
        let (replica, last) = (status.recipe.replica.into(), f64::from(scenario.replicas - 1));
        if let Some(replica) = whole("replica", "Another copy, with other luck", replica, [0.0, last]) {
            requests.change(move |recipe| recipe.replica = replica as u32);
        }
        if let Some(ticks) =
            whole("ticks", "The length of the run", scenario.ticks.into(), [1.0, limits::TICKS.into()])
        {
            requests.change(move |recipe| recipe.options.ticks = Some(ticks as u32));
        }
    }
}
