//! The compare tab: runs a comparison in the background, or opens one, and leads to any of its replicas.

mod findings;
mod heat_map;
mod replicas;

use std::path::PathBuf;

use eframe::egui::{Button, CentralPanel, Context, DragValue, Frame, Panel, ProgressBar, Ui};

use super::files::Purpose;
use super::job::Job;
use super::request::{Request, Requests};
use super::{theme, widgets};
use crate::scenario::{Overrides, limits};
use crate::session::{Devices, Recipe, Status};
use crate::study::compare::{Plan, Study};
use findings::{Choice, Findings};
use heat_map::HeatMap;
use replicas::Replicas;

#[derive(Default)]
pub struct CompareTab {
    whole_suite: bool,
    cube: bool,
    mixed: bool,
    /// Replicas and ticks, and the scenario for which they were chosen.
    size: Option<(String, [u32; 2])>,
    job: Option<Job<Findings>>,
    findings: Option<Findings>,
    /// The environment whose replicas are on show.
    selected: usize,
    /// Finding a replica's scenario reads files.
    looking_up: Option<Job<Recipe>>,
}

impl CompareTab {
    pub fn poll(&mut self, requests: &mut Requests) {
        match Job::finish(&mut self.job) {
            Some(Ok(findings)) => (self.findings, self.selected) = (Some(findings), 0),
            Some(Err(error)) => requests.push(Request::Report(error)),
            None => {}
        }
        match Job::finish(&mut self.looking_up) {
            Some(Ok(recipe)) => requests.open(recipe),
            Some(Err(error)) => requests.push(Request::Report(error)),
            None => {}
        }
    }

    pub fn open(&mut self, context: &Context, folder: PathBuf) {
        self.job = Some(Job::spawn(context, move |_| Findings::open(&folder)));
    }

    /// With no folder, the results last as long as they are on show.
    pub fn start(&mut self, context: &Context, status: &Status, devices: &Devices, folder: Option<PathBuf>) {
        let ([replicas, ticks], recipe) = (*self.size(status), status.recipe.clone());
        let (mut study, whole_suite) =
            (Study { cube: self.cube, mixed: self.mixed, ..Study::default() }, self.whole_suite);
        let devices = devices.clone();
        self.job = Some(Job::spawn(context, move |observer| {
            if !whole_suite {
                study.scenarios = vec![recipe.scenario.clone()];
                let (replicas, ticks) = (Some(replicas.into()), Some(ticks));
                study.options = Overrides { replicas, ticks, apart: false, ..recipe.options_with_walls()? };
                if study.cube {
                    study.options.set.retain(|text| !is_switch(text));
                }
            }
            let plan = Plan::new(study)?;
            Findings::measure(&plan, &devices.for_comparing(&plan.first_run()?)?, folder.as_deref(), observer)
        }));
    }

    /// At first, few enough for an answer within seconds.
    fn size(&mut self, status: &Status) -> &mut [u32; 2] {
        let scenario = &status.cast.scenario;
        self.size.take_if(|(name, _)| *name != scenario.name);
        let replicas = scenario.replicas.min((1000 / scenario.populations[0].count).max(5));
        &mut self.size.get_or_insert_with(|| (scenario.name.clone(), [replicas, scenario.ticks.min(500)])).1
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, devices: &Devices, requests: &mut Requests) {
        let side = Frame::side_top_panel(ui.style()).inner_margin(12);
        Panel::left("study").frame(side).resizable(false).exact_size(270.0).show(ui, |ui| {
            ui.add_enabled_ui(self.job.is_none(), |ui| self.form(ui, status));
            ui.separator();
            self.buttons(ui, status, devices, requests);
        });
        let paper = side.fill(ui.visuals().extreme_bg_color);
        let Some(findings) = &self.findings else {
            let invitation = "One run can be luck. A comparison runs every program on the same replicas,\n\
                              and says which differences are real.";
            CentralPanel::no_frame()
                .frame(paper)
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.label(invitation)));
            return;
        };
        let dots = Replicas { findings, environment: self.selected };
        let outlier = Panel::bottom("replicas").frame(side).show(ui, |ui| dots.ui(ui)).inner;
        let map = HeatMap { findings, selected: &mut self.selected };
        let typical = CentralPanel::no_frame().frame(paper).show(ui, |ui| map.ui(ui)).inner;
        if let Some(Choice { environment, label, replica }) = outlier.or(typical) {
            let study = findings.study.clone();
            let find =
                move || Recipe::from_comparison(&Plan::new(study)?, environment as u64, &label, replica);
            self.looking_up = Some(Job::spawn(ui.ctx(), move |_| find()));
        }
    }

    fn form(&mut self, ui: &mut Ui, status: &Status) {
        ui.label(theme::bold("What to compare"));
        ui.radio_value(&mut self.whole_suite, false, &status.cast.scenario.name);
        ui.add_enabled_ui(!self.whole_suite, |ui| {
            let fields = [("Replicas", limits::REPLICAS), ("Ticks", limits::TICKS)];
            for (value, (name, most)) in self.size(status).iter_mut().zip(fields) {
                let field = |ui: &mut Ui| ui.add_sized([70.0, 20.0], DragValue::new(value).range(1..=most));
                let label = |ui: &mut Ui| drop(ui.label(format!("     {name}")));
                widgets::name_for_readers(&widgets::row(ui, label, field), name);
            }
        });
        ui.radio_value(&mut self.whole_suite, true, "Every world");
        ui.add_space(6.0);
        ui.checkbox(&mut self.cube, "In every class");
        ui.label(theme::note("Both sides of each axis: up to 32 environments for a world."));
        ui.checkbox(&mut self.mixed, "Sharing one world");
        ui.label(theme::note("Otherwise each program runs alone."));
    }

    fn buttons(&mut self, ui: &mut Ui, status: &Status, devices: &Devices, requests: &mut Requests) {
        let wide = |ui: &mut Ui, button: Button| ui.add_sized([ui.available_width(), 26.0], button).clicked();
        if let Some(job) = &self.job {
            let bar = ui.add(ProgressBar::new(job.done()).show_percentage());
            widgets::name_for_readers(&bar, "Progress");
            self.job.take_if(|_| wide(ui, Button::new("Cancel")));
            return;
        }
        if wide(ui, Button::new("Run the comparison").selected(true)) {
            self.start(ui.ctx(), status, devices, None);
        }
        for (name, purpose) in
            [("Run into a folder…", Purpose::NewResults), ("Open a folder…", Purpose::OpenResults)]
        {
            if wide(ui, Button::new(name)) {
                requests.push(Request::AskForFile(purpose));
            }
        }
        if let Some(folder) = self.findings.as_ref().and_then(|findings| findings.folder.as_ref()) {
            ui.label(theme::note(format!("Tables, figures and report.html are in {}", folder.display())));
        }
    }
}

/// A switch that is set would hold its axis still in the cube.
fn is_switch(assignment: &str) -> bool {
    crate::scenario::Class::AXES.iter().any(|axis| assignment.starts_with(&format!("environment.{axis}=")))
}
