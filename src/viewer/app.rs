//! The whole interface: where each panel goes, and what becomes of their requests.

use std::path::PathBuf;

use eframe::egui::{CentralPanel, Context, Frame, Panel, ScrollArea, Ui, ViewportCommand};
use eframe::egui_wgpu::RenderState;
use serde::{Deserialize, Serialize};

use super::compare::CompareTab;
use super::files::{self, FilePrompt, Purpose};
use super::panels::{self, Answer, Axes, Gallery, Inspector, Notices, Plots, Scoreboard, TopBar, Transport};
use super::request::{Request, Requests, Tab};
use super::world::WorldView;
use super::{export, shortcuts, theme};
use crate::session::{Command, Devices, Event, Status, Worker};

/// What is remembered from one time to the next, besides the panels' sizes and the theme.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub shows_settings: bool,
    pub shows_scores: bool,
    /// Each new map chooses this afresh.
    #[serde(skip)]
    pub trails: bool,
    pub heat: bool,
    pub shows_hidden: bool,
    /// An index into the speeds on offer.
    pub speed: usize,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            shows_settings: true,
            shows_scores: true,
            trails: true,
            heat: false,
            shows_hidden: true,
            speed: 4,
        }
    }
}

pub struct Viewer {
    worker: Worker,
    devices: Devices,
    status: Option<Status>,
    preferences: Preferences,
    /// As the worker was last told.
    speed: Option<usize>,
    is_comparing: bool,
    /// A request that would lose edits, until the user has answered.
    held: Option<Request>,
    /// One that goes ahead when they have been saved.
    after_saving: Option<Request>,
    may_close: bool,
    shows_keys: bool,
    gallery: Gallery,
    prompt: Option<FilePrompt>,
    notices: Notices,
    world: WorldView,
    axes: Axes,

    plots: Plots,
    transport: Transport,
    compare: CompareTab,
}

impl Viewer {
    /// Without a `screen`, everything works but the world's picture is not shown.
    pub fn new(
        context: &Context,
        devices: Devices,
        screen: Option<RenderState>,
        preferences: Preferences,
        first: Command,
    ) -> Self {
        theme::install(context);
        let context = context.clone();
        let worker = Worker::spawn(devices.clone(), move || context.request_repaint());
        worker.send(Command::Speed(panels::ticks_a_second(preferences.speed)));
        worker.send(first);
        Self {
            worker,
            devices,
            status: None,
            speed: None,
            preferences,
            is_comparing: false,
            held: None,
            after_saving: None,
            may_close: false,
            shows_keys: false,
            gallery: Gallery::default(),
            prompt: None,
            notices: Notices::default(),
            world: WorldView::new(screen),
            axes: Axes::default(),

            plots: Plots::default(),
            transport: Transport::default(),
            compare: CompareTab::default(),
        }
    }

    /// The run as it is on show.
    pub fn status(&self) -> Option<&Status> {
        self.status.as_ref()
    }

    /// The error that is on show.
    pub fn error(&self) -> Option<&crate::Error> {
        self.notices.error.as_ref()
    }

    pub fn preferences(&self) -> &Preferences {
        &self.preferences
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let (context, requests) = (&ui.ctx().clone(), &mut Requests::default());
        self.hear(context, requests);
        let has_dialog =
            self.held.is_some() || self.prompt.is_some() || self.gallery.is_open || self.shows_keys;
        if let Some(status) = self.status.as_ref().filter(|_| !has_dialog) {
            shortcuts::read(context, status, &mut self.preferences, requests);
        }
        let top_bar = TopBar { status: self.status.as_ref(), is_comparing: self.is_comparing };
        let bar = Frame::side_top_panel(ui.style()).inner_margin([10, 6]);
        Panel::top("top").frame(bar).show(ui, |ui| top_bar.ui(ui, &mut self.preferences, requests));
        self.notices.ui(ui);
        self.body(ui, bar, requests);
        self.dialogs(context, requests);
        if self.speed.replace(self.preferences.speed) != self.speed {
            requests.run(Command::Speed(panels::ticks_a_second(self.preferences.speed)));
        }
        for request in requests.0.drain(..) {
            if request.ends_the_run() && self.has_unsaved_edits() {
                self.held = Some(request);
            } else {
                self.carry_out(context, request);
            }
            context.request_repaint();
        }
    }

    fn has_unsaved_edits(&self) -> bool {
        self.status.as_ref().is_some_and(|status| status.has_unsaved_edits)
    }

    /// Takes in what has come from the worker and the desktop.
    fn hear(&mut self, context: &Context, requests: &mut Requests) {
        if let Some(status) = self.worker.status() {
            self.world.show(&status, &mut self.preferences);
            self.status = Some(status);
        }
        for event in self.worker.events() {
            match event {
                Event::Busy(work) => self.notices.busy = work,
                Event::Failed(error) => (self.notices.error, self.after_saving) = (Some(error), None),
                Event::Saved(path) => {
                    self.notices.saved(context, &path);
                    self.after_saving.take().into_iter().for_each(|request| self.carry_out(context, request));
                }
            }
        }
        if let Some(path) = context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned())) {
            requests.push(files::open(path));
        }
        if context.input(|input| input.viewport().close_requested())
            && !self.may_close
            && self.has_unsaved_edits()
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            requests.push(Request::Quit);
        }
    }

    fn body(&mut self, ui: &mut Ui, bar: Frame, requests: &mut Requests) {
        let Some(status) = &self.status else {
            let words = if self.notices.error.is_some() {
                "Choose a scenario from the gallery."
            } else {
                "Starting…"
            };
            CentralPanel::default_margins().show(ui, |ui| ui.centered_and_justified(|ui| ui.label(words)));
            return;
        };
        self.compare.poll(requests);
        if self.is_comparing {
            return self.compare.ui(ui, status, &self.devices, requests);
        }
        let (preferences, side) = (&mut self.preferences, bar.inner_margin([12, 8]));
        Panel::bottom("transport")
            .frame(bar)
            .show(ui, |ui| self.transport.ui(ui, status, preferences, requests));
        if preferences.shows_settings {
            Panel::left("settings").frame(side).default_size(300.0).size_range(290.0..=480.0).show(
                ui,
                |ui| {
                    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                        self.axes.ui(ui, status, requests);
                        panels::Populations(status).ui(ui, requests);
                        panels::Settings(status).ui(ui, requests);
                    })
                },
            );
        }
        if preferences.shows_scores || status.followed.is_some() {
            Panel::right("scores").frame(side).default_size(340.0).size_range(300.0..=720.0).show(ui, |ui| {
                let scroll = ScrollArea::vertical().id_salt(status.followed.is_some()).auto_shrink(false);
                let bottom = ui.max_rect().height();
                scroll.show(ui, |ui| match &status.followed {
                    Some(followed) => {
                        Inspector { status, followed }.ui(ui, &mut self.world.following, requests)
                    }
                    None => {
                        Scoreboard(status).ui(ui);
                        self.plots.ui(ui, status, bottom - ui.min_rect().height(), requests);
                    }
                })
            });
        }
        CentralPanel::no_frame().show(ui, |ui| self.world.ui(ui, status, preferences, requests));
    }

    fn dialogs(&mut self, context: &Context, requests: &mut Requests) {
        self.gallery.ui(context, &self.devices.gpu, requests);
        self.shows_keys = self.shows_keys && shortcuts::ui(context);
        if let Some(is_confirmed) = self.prompt.as_mut().and_then(|prompt| prompt.ui(context, requests)) {
            self.prompt = None;
            self.after_saving.take_if(|_| !is_confirmed);
        }
        let Some(answer) = self.held.as_ref().and_then(|_| panels::ask_about_edits(context)) else { return };
        match (answer, self.held.take()) {
            (Answer::Discard, Some(request)) => self.carry_out(context, request),
            (Answer::Save, request) => {
                self.after_saving = request;
                requests.push(Request::AskForFile(Purpose::SaveRun));
            }
            _ => {}
        }
    }

    fn carry_out(&mut self, context: &Context, request: Request) {
        match request {
            Request::Run(command) => {
                if matches!(command, Command::Open(_) | Command::OpenSaved(_) | Command::Change(_)) {
                    (self.is_comparing, self.notices.error) = (false, None);
                }
                self.worker.send(command);
            }
            Request::AskForFile(purpose) => {
                let name = self.status.as_ref().map_or("percepta", |status| &status.cast.scenario.name);
                self.prompt = Some(FilePrompt::new(purpose, name));
            }
            Request::UseFile(purpose, path) => self.use_file(context, purpose, path),
            Request::Show(Tab::Compare) => {
                self.is_comparing = true;
                self.worker.send(Command::Play(false));
            }
            Request::Show(tab) => {
                let race = tab == Tab::Race;
                self.is_comparing = false;
                if self.status.as_ref().is_some_and(|status| status.recipe.race != race) {
                    self.worker.send(Command::change(move |recipe| recipe.race = race));
                }
            }
            Request::ShowGallery => self.gallery.is_open = true,
            Request::ShowKeys => self.shows_keys = true,
            Request::FitMap => self.world.fit(),
            Request::Report(error) => self.notices.error = Some(error),
            Request::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    fn use_file(&mut self, context: &Context, purpose: Purpose, path: PathBuf) {
        let Some(status) = &self.status else { return };
        let export = match purpose {
            Purpose::SaveRun => return self.worker.send(Command::Save(path)),
            Purpose::NewResults => return self.compare.start(context, status, &self.devices, Some(path)),
            Purpose::Open | Purpose::OpenResults => {
                self.compare.open(context, path);
                return self.carry_out(context, Request::Show(Tab::Compare));
            }
            Purpose::Screenshot => export::screenshot(context, path),
            Purpose::Figure => export::figure(context, self.plots.figure(status), path),
            Purpose::Animation => {
                let view = self.world.framing(context, &self.preferences);
                export::animation(context, status, &self.devices, view, path)
            }
        };
        self.notices.exports.push(Some(export));
    }
}
