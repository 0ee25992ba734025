//! The worlds, programs, scenarios and shaders inside the binary, found by looking through its folders.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::document::Node;
use super::names;
use super::source::{Location, Source};

static FOLDERS: [(&str, Dir); 2] = [
    ("shaders", include_dir!("$CARGO_MANIFEST_DIR/shaders")),
    ("scenarios", include_dir!("$CARGO_MANIFEST_DIR/scenarios")),
];

/// The textbook's order, in which each type adds one capability. Other names follow alphabetically.
const LADDER: [&str; 5] = ["random", "reflex", "model-based", "goal-based", "utility-based"];

/// A built-in world, program or scenario.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Entry {
    pub name: String,
    pub about: String,
}

pub fn worlds() -> Vec<Entry> {
    WORLDS.entries(|folder| about(&folder.join("world.toml")))
}

pub fn programs() -> Vec<Entry> {
    PROGRAMS.entries(|file| {
        let source = file.source(file).ok()?;
        let comment = source.filled_lines().find_map(|(_, line)| line.strip_prefix("//"))?;
        Some(comment.trim_start_matches(['/', '!']).trim().to_owned())
    })
}

pub fn scenarios() -> Vec<Entry> {
    SCENARIOS.entries(about)
}

/// The file at `path` under `shaders/`, such as `engine/random.wgsl`.
pub fn shader(path: &str) -> Option<Source> {
    Location::embedded("shaders").join(path).source(path).ok()
}

fn about(file: &Location) -> Option<String> {
    let document = Node::parse(&file.source(file).ok()?, file).ok()?;
    document.get("about")?.text().ok().map(str::to_owned)
}

/// The embedded folder that holds `path`, and the path within it.
fn locate(path: &Path) -> Option<(&'static Dir<'static>, &Path)> {
    FOLDERS.iter().find_map(|(name, folder)| Some((folder, path.strip_prefix(name).ok()?)))
}

pub(super) fn file(path: &Path) -> Option<&'static [u8]> {
    let (folder, path) = locate(path)?;
    Some(folder.get_file(path)?.contents())
}

/// The members of one embedded folder.
pub(super) struct Catalogue {
    what: &'static str,
    folder: &'static str,
    /// Empty if the members are folders.
    extension: &'static str,
}

pub(super) const WORLDS: Catalogue = Catalogue { what: "world", folder: "shaders/worlds", extension: "" };
pub(super) const PROGRAMS: Catalogue =
    Catalogue { what: "program", folder: "shaders/agents", extension: "wgsl" };
pub(super) const SCENARIOS: Catalogue =
    Catalogue { what: "scenario", folder: "scenarios", extension: "toml" };

impl Catalogue {
    /// The member of this name, or a message that suggests one.
    pub fn find(&self, name: &str) -> Result<Location, String> {
        let (names, mut locations): (Vec<_>, Vec<_>) = self.members().into_iter().unzip();
        Ok(locations.swap_remove(names::find(self.what, name, &names)?))
    }

    pub fn name(member: &Location) -> String {
        member.stem().replace('_', "-")
    }

    fn members(&self) -> Vec<(String, Location)> {
        let folder = locate(Path::new(self.folder)).and_then(|(root, path)| {
            if path.as_os_str().is_empty() { Some(root) } else { root.get_dir(path) }
        });
        let mut members: Vec<_> = (folder.map_or(&[][..], Dir::entries).iter())
            .filter(|entry| entry.as_dir().is_some() == self.extension.is_empty())
            .filter_map(|entry| Some(Location::embedded(self.folder).join(entry.path().file_name()?)))
            .filter(|member| member.extension() == self.extension)
            .map(|member| (Self::name(&member), member))
            .collect();
        members
            .sort_by_key(|(name, _)| (names::position(name, &LADDER).unwrap_or(LADDER.len()), name.clone()));
        members
    }

    fn entries(&self, about: impl Fn(&Location) -> Option<String>) -> Vec<Entry> {
        let entry = |(name, member)| Entry { name, about: about(&member).unwrap_or_default() };
        self.members().into_iter().map(entry).collect()
    }
}
