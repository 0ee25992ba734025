//! Asks for a path, typed or from the desktop's own dialog, and decides what an opened file is.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Context, Key, TextEdit};

use super::job::Job;
use super::request::{Request, Requests};
use super::{theme, widgets};
use crate::session::{Command, Recipe};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    OpenResults,
    NewResults,
    SaveRun,
    Screenshot,
    Animation,
    Figure,
}

impl Purpose {
    /// The title, a line of help, and how the name of a new file ends.
    fn wording(self) -> (&'static str, &'static str, Option<&'static str>) {
        match self {
            Self::Open => {
                ("Open", "A scenario (.toml), a saved run (.json) or a map. Or drop it on the window.", None)
            }
            Self::OpenResults => ("Open results", "A folder that a comparison wrote.", None),
            Self::NewResults => {
                ("Compare into a folder", "It gets tables, figures and report.html.", Some("-results"))
            }
            Self::SaveRun => {
                ("Save the run", "With its edits. `percepta replay FILE` runs it again.", Some(".json"))
            }
            Self::Screenshot => ("Save a screenshot", "The whole window, as PNG.", Some(".png")),
            Self::Animation => {
                ("Save an animation", "The next 100 ticks of this view, as GIF.", Some(".gif"))
            }
            Self::Figure => ("Export the plot", "As SVG, or as PNG if the name ends in .png.", Some(".svg")),
        }
    }

    fn browse(self, typed: &Path) -> Option<PathBuf> {
        let dialog = rfd::FileDialog::new().set_title(self.wording().0);
        match self {
            Self::Open => dialog.pick_file(),
            Self::OpenResults | Self::NewResults => dialog.pick_folder(),
            _ => dialog.set_file_name(typed.file_name().unwrap_or_default().to_string_lossy()).save_file(),
        }
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn is_saved_run(path: &Path) -> bool {
    has_extension(path, "json")
}

/// Anything that is no folder, run or scenario is tried as a map, whose reader says what it takes.
pub fn open(path: PathBuf) -> Request {
    if path.is_dir() {
        Request::UseFile(Purpose::OpenResults, path)
    } else if is_saved_run(&path) {
        Request::Run(Command::OpenSaved(path))
    } else if has_extension(&path, "toml") {
        Request::Run(Command::Open(Box::new(Recipe::new(&path.to_string_lossy(), Default::default()))))
    } else {
        Request::Run(Command::change(move |recipe| recipe.set_map(&path)))
    }
}

pub struct FilePrompt {
    purpose: Purpose,
    path: String,
    is_new: bool,
    browsing: Option<Job<Option<PathBuf>>>,
}

impl FilePrompt {
    pub fn new(purpose: Purpose, scenario: &str) -> Self {
        let suggested =
            purpose.wording().2.and_then(|ending| std::path::absolute(format!("{scenario}{ending}")).ok());
        Self {
            purpose,
            path: suggested.unwrap_or_default().display().to_string(),
            is_new: true,
            browsing: None,
        }
    }

    /// When it closes, says whether a path was given.
    pub fn ui(&mut self, context: &Context, requests: &mut Requests) -> Option<bool> {
        if let Some(Ok(Some(path))) = Job::finish(&mut self.browsing) {
            self.path = path.display().to_string();
        }
        let (purpose, (title, help, ending)) = (self.purpose, self.purpose.wording());
        let modal = widgets::dialog(context, "file").show(context, |ui| {
            ui.set_width(520.0);
            let label = ui.label(theme::title(title));
            ui.label(theme::note(help));
            let field =
                ui.add(TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY).hint_text("Path"));
            let field = field.labelled_by(label.id);
            if std::mem::take(&mut self.is_new) {
                field.request_focus();
            }
            let path = PathBuf::from(self.path.trim());
            let replaces = ending.is_some() && path.is_file();
            let verb = if replaces { "Replace the file" } else { "OK" };
            let buttons = ui.horizontal(|ui| {
                let is_entered =
                    field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) && !replaces;
                let is_given = !path.as_os_str().is_empty();
                if (ui.add_enabled(is_given, Button::new(verb).selected(true)).clicked() || is_entered)
                    && is_given
                {
                    requests.push(if purpose == Purpose::Open {
                        open(path)
                    } else {
                        Request::UseFile(purpose, path)
                    });
                    return Some(true);
                }
                if ui.add_enabled(self.browsing.is_none(), Button::new("Browse…")).clicked() {
                    self.browsing = Some(Job::spawn(context, move |_| Ok(purpose.browse(&path))));
                }
                ui.button("Cancel").clicked().then_some(false)
            });
            buttons.inner
        });
        modal.inner.or(modal.should_close().then_some(false))
    }
}
