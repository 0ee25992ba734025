//! What a panel may ask for. Panels only ask; the [`Viewer`](super::Viewer) acts, after the frame's layout.

use std::path::PathBuf;

use super::files::Purpose;
use crate::Error;
use crate::session::{Command, Recipe};

pub enum Request {
    Run(Command),
    AskForFile(Purpose),
    UseFile(Purpose, PathBuf),
    Show(Tab),
    ShowGallery,
    ShowKeys,
    FitMap,
    Report(Error),
    Quit,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    World,
    Race,
    Compare,
}

#[derive(Default)]
pub struct Requests(pub Vec<Request>);

impl Requests {
    pub fn push(&mut self, request: Request) {
        self.0.push(request);
    }

    pub fn run(&mut self, command: Command) {
        self.push(Request::Run(command));
    }

    pub fn open(&mut self, recipe: Recipe) {
        self.run(Command::Open(Box::new(recipe)));
    }

    /// Starts the run again, with the same seed and this change.
    pub fn change(&mut self, edit: impl FnOnce(&mut Recipe) + Send + 'static) {
        self.run(Command::change(edit));
    }

    /// As `--set KEY=VALUE`.
    pub fn set(&mut self, key: String, value: impl ToString) {
        let value = value.to_string();
        self.change(move |recipe| recipe.set(&key, value));
    }
}

impl Request {
    pub fn ends_the_run(&self) -> bool {
        matches!(self, Self::Run(Command::Open(_) | Command::OpenSaved(_)) | Self::Quit)
    }
}
