//! Opening, dropping, saving and exporting.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use image::AnimationDecoder;
use percepta::session::SavedRun;

use super::Window;
use crate::cli::command;
use crate::common::runs::cpu;
use crate::common::workshop::Workshop;

#[derive(Debug)]
struct Dropped(PathBuf);

impl eframe::egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

fn drop_file(window: &mut Window, workshop: &Workshop, name: &str, contents: &str) {
    workshop.write(name, contents);
    window.0.input_mut().dropped_files.push(Arc::new(Dropped(workshop.path(name))));
}

#[test]
fn a_bad_file_shows_its_error_and_leaves_the_run() {
    let (Some(mut window), workshop) = (Window::small(), Workshop::new()) else { return };
    window.click("Step");
    window.until(|status| status.tick == 1);
    let cast = Arc::clone(&window.status().cast);
    for (name, contents, place) in [
        ("bad.toml", "world = 'vacuum'\nseed = ", "bad.toml:2"),
        ("bad.txt", "..\n.?", "bad.txt:2"),
        ("bad.json", "[", "bad.json:1"),
    ] {
        drop_file(&mut window, &workshop, name, contents);
        window.until_shown(place);
        assert!(Arc::ptr_eq(&cast, &window.status().cast) && window.status().tick == 1);
    }
    drop_file(&mut window, &workshop, "good.toml", "world = 'vacuum'\n[[population]]\nagent = 'reflex'");
    window.until(|status| status.cast.scenario.name == "good");
    drop_file(&mut window, &workshop, "hall.txt", ".....\n.###.");
    window.until(|status| status.cast.scenario.map.passable() == 7);
    assert!(!window.shows("Dismiss"));
}

#[test]
fn painting_is_not_lost_without_asking_and_comes_back_from_its_file() {
    let (Some(mut window), workshop) = (Window::small(), Workshop::new()) else { return };
    let passable = window.status().cast.scenario.map.passable();
    window.click("Paint wall");
    window.stroke();
    window.until(|status| status.cast.scenario.map.passable() < passable);
    window.type_number("Tick", "12");
    window.until(|status| status.tick == 12);
    window.click("Paint dirt");
    window.stroke();
    window.until(|status| status.recipe.dabs.iter().filter(|dab| dab.tick == 12).count() >= 3);

    for answer in ["Cancel", "Save…"] {
        window.click("Gallery");
        window.click("Open lake");
        assert!(window.shows("Keep your edits?") && window.status().has_unsaved_edits);
        window.click(answer);
    }
    let file = workshop.path("painted.json");
    window.enter(&file.display().to_string());
    window.until(|status| status.cast.scenario.name == "lake");
    let saved = SavedRun::read(&file).unwrap();
    assert_eq!(SavedRun::of(&saved.replay(&cpu(1)).unwrap()).unwrap(), saved);

    window.file_menu("Open…", &file);
    window.until(|status| status.tick == 12 && *status.recipe == saved.recipe);
    assert!(!window.shows("Dismiss") && !window.status().has_unsaved_edits);
}

#[test]
fn plots_and_animations_are_exported() {
    let Some(mut window) = Window::open(crate::session::recipe("vacuum-two-squares", "--ticks 40")) else {
        return;
    };
    let workshop = Workshop::new();
    window.type_number("Tick", "37");
    window.until(|status| status.tick == 37);
    for (entry, name) in [("Export the plot…", "plot.svg"), ("Save an animation…", "film.gif")] {
        window.file_menu(entry, &workshop.path(name));
        window.until_shown(&format!("Saved {}", workshop.path(name).display()));
    }
    assert!(std::fs::read_to_string(workshop.path("plot.svg")).unwrap().contains("reflex"));
    let film = std::io::Cursor::new(std::fs::read(workshop.path("film.gif")).unwrap());
    assert_eq!(image::codecs::gif::GifDecoder::new(film).unwrap().into_frames().count(), 4);
    window.file_menu("Export the plot…", &workshop.path("missing/plot.svg"));
    window.until_shown("cannot write it");
}

#[test]
fn with_no_adapter_or_display_the_message_gives_the_headless_command() {
    let workshop = Workshop::new();
    let says = |command: &mut std::process::Command, words: [&str; 2]| {
        let output = command.output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && words.iter().all(|words| message.contains(words)),
            "{message}"
        );
    };
    says(command(&workshop, "").env("WGPU_BACKEND", "gl"), ["mesa-vulkan-drivers", "percepta run vacuum"]);
    if cfg!(target_os = "linux") && crate::common::adapter().is_some() {
        says(command(&workshop, "lake").env_remove("DISPLAY"), ["libxkbcommon", "percepta run lake"]);
    }
}
