//! A temporary folder with a user's world and scenario in it.

use std::path::PathBuf;

use clap::Parser;
use percepta::scenario::{self, Overrides, Scenario};
use percepta::{Error, Result};

/// A world that uses every key of a manifest, except those that ask for marks on the map.
pub const MANIFEST: &str = r##"about = "A pond"
ticks = 77
exclusive = "solid"
can_wait = true
sight = "cross"
takes_problems = true

[switches]
accessible = { default = false }
deterministic = { default = true }
episodic = { default = false }
static = { default = false }
discrete = { default = true, fixed = "frogs hop" }

[map]
default = { layout = "maze", size = [9, 7] }
floor = "F0"
max_side = 1000

[actions]
hop = "Jump"

[facts]
hole = { help = "No ice", marks = "H", hidden = true, colour = "#0080ff" }
food = { marks = "123" }
goal = { marks = "G", max = 9 }
heron = { unique = true }

[cues.shadow]
cause = "heron"
beside = true

[metrics]
gained = { weight = 2, yes_or_no = true }
offered = { shared = true, weight = -1 }
share = { ratio = ["gained", "offered"] }
unfairness = { gini = "gained" }

[defaults]
sensor_range = 4
memory = "full"

[refuses]
planning_cost = "frogs do not plan"

[settings]
solid = { kind = "flag", default = true }
slip = { kind = "chance", default = 0.1, when = { deterministic = false } }
miss = { kind = "chance", default = 0.2, when = { deterministic = false } }
regrows_after = { kind = "count", range = [1, 999], default = 200, when = { static = false, deterministic = true } }
regrows_chance = { kind = "chance", default = 0.3, when = { static = false, deterministic = false } }
least_life = { kind = "count", range = [1, 99], default = 5 }
most_life = { kind = "count", range = [1, 99], default = 9, at_least = "least_life" }
season = { kind = "count", names = { summer = 1, late-winter = 4 }, default = "summer" }
depth = { kind = "fraction", range = [-1, 2.5], default = 0.5 }
"##;

pub struct Workshop(tempfile::TempDir);

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    overrides: Overrides,
}

pub fn overrides<'a>(options: impl IntoIterator<Item = &'a str>) -> Overrides {
    Arguments::try_parse_from(["percepta"].into_iter().chain(options)).unwrap().overrides
}

impl Workshop {
    /// A folder that holds the world `pond`.
    pub fn new() -> Self {
        let workshop = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(workshop.path("pond")).unwrap();
        workshop.write("pond/world.toml", MANIFEST);
        workshop.write("pond/world.wgsl", "// rules");
        workshop.write("pond/model.wgsl", "// model");
        workshop
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file and gives its path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name).display().to_string()
    }

    /// Loads `s.toml` with these contents, under these command-line options.
    pub fn load(&self, contents: impl AsRef<[u8]>, options: &[&str]) -> Result<Scenario> {
        scenario::load(&self.write("s.toml", contents), &overrides(options.iter().copied()))
    }

    /// Loads a pond with one reflex agent, whose scenario has `body` from its second line on.
    pub fn pond(&self, body: &str, options: &[&str]) -> Result<Scenario> {
        self.load(format!("world = 'pond'\n{body}\n[[population]]\nagent = 'reflex'\n"), options)
    }
}

/// Asserts that the input was refused at a place ending in `at`, with a message that holds `words`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T>, at: &str, words: &str) {
    match result.map(|_| "accepted") {
        Err(Error::Input { place, message }) if place.ends_with(at) && message.contains(words) => {}
        other => panic!("expected a refusal at {at:?} with {words:?}, but got {other:?}"),
    }
}

/// `original` with a few random cuts, copies and insertions.
pub fn mangle(original: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    const PIECES: &str =
        "0|-1|9|4294967296|1e999|nan|\"|'''|[|]|[]|{}|=|.|,|:|\n|\r|\t| |#|é|\u{feff}|\0|true|x";
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..=3) {
        let start = random.usize(..=bytes.len());
        let end = (start + random.usize(..4)).min(bytes.len());
        let patch = match random.u8(..8) {
            0 => {
                bytes.truncate(start);
                continue;
            }
            1 => Vec::new(),
            2 => vec![random.u8(..)],
            3 => bytes[start..end].repeat(2),
            _ => pieces[random.usize(..pieces.len())].into(),
        };
        bytes.splice(start..end, patch);
    }
    bytes
}
