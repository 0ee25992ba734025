//! The visualiser's real controls, driven through egui_kittest.

mod files;
mod watching;

use std::path::Path;
use std::time::{Duration, Instant};

use eframe::egui::{Key, Modifiers, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use percepta::backend::Choice;
use percepta::session::{Command, Devices, Recipe, SavedRun, Status};
use percepta::viewer::{Preferences, Viewer};

use crate::common::adapter;
use crate::session::{SMALL, recipe};

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(300);

struct Window(Harness<'static, Option<Viewer>>);

impl Window {
    /// Paused at tick 0, and tall enough to need no scrolling.
    fn open(recipe: Recipe) -> Option<Self> {
        let devices = Devices::new(adapter()?, Choice::Cpu, Some(1)).unwrap();
        let harness = Harness::builder().with_size([1280.0, 2200.0]).with_step_dt(0.02).build_ui_state(
            |ui, viewer: &mut Option<Viewer>| viewer.iter_mut().for_each(|viewer| viewer.ui(ui)),
            None,
        );
        let mut window = Self(harness);
        let first = Command::Open(Box::new(recipe));
        *window.0.state_mut() =
            Some(Viewer::new(&window.0.ctx, devices, None, Preferences::default(), first));
        window.until(|status| status.is_playing && status.tick > 0);
        window.0.key_press(Key::Space);
        window.until(|status| !status.is_playing);
        window.click("Reset");
        window.until(|status| status.tick == 0);
        Some(window)
    }

    fn small() -> Option<Self> {
        Self::open(recipe("vacuum", SMALL))
    }

    fn status(&self) -> &Status {
        self.0.state().as_ref().and_then(Viewer::status).unwrap()
    }

    #[track_caller]
    fn wait(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        self.0.run_steps(2);
        while !is_done(self) {
            let error = self.0.query_by_label_contains("⚠ ").map(|node| format!("{node:?}"));
            assert!(start.elapsed() < PATIENCE, "it never happened; the window shows {error:?}");
            std::thread::sleep(Duration::from_millis(10));
            self.0.step();
        }
        self.0.run_steps(3);
    }

    #[track_caller]
    fn until(&mut self, is_so: impl Fn(&Status) -> bool) {
        self.wait(|window| window.0.state().as_ref().and_then(Viewer::status).is_some_and(&is_so));
    }

    fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    fn until_shown(&mut self, words: &str) {
        self.wait(|window| window.shows(words));
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        let label = label.to_owned();
        self.0.get_by_label(&label).click();
        self.0.run_steps(3);
    }

    /// Replaces what is in the field that has the focus, and presses Enter.
    fn enter(&mut self, text: &str) {
        self.0.run_steps(3);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(eframe::egui::Event::Text(text.into()));
        self.0.key_press(Key::Enter);
        self.0.run_steps(3);
    }

    #[track_caller]
    fn type_number(&mut self, label: &str, text: &str) {
        self.0.get_by_role_and_label(Role::SpinButton, label).focus();
        self.enter(text);
    }

    #[track_caller]
    fn file_menu(&mut self, entry: &str, path: &Path) {
        self.click("File");
        self.click(entry);
        self.enter(&path.display().to_string());
    }

    fn save(&mut self, path: &Path) -> SavedRun {
        self.file_menu("Save the run…", path);
        self.until_shown(&format!("Saved {}", path.display()));
        SavedRun::read(path).unwrap()
    }

    /// Drags across the middle of the map.
    fn stroke(&mut self) {
        let middle = self.0.get_by_label("Map 1").rect().center();
        self.0.hover_at(middle);
        self.0.drag_at(middle);
        self.0.step();
        self.0.hover_at(middle + [90.0, 0.0].into());
        self.0.step();
        self.0.drop_at(middle + [90.0, 0.0].into());
        self.0.run_steps(3);
    }
}
