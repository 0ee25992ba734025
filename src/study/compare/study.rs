//! What to compare, as the command line or a TOML file says it.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::scenario::{self, Overrides};
use crate::{Error, Result};

const DEFAULT_MARGIN: f64 = 0.05;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
pub struct Study {
    /// Built-in scenarios or .toml files [default: the standard suite, one for each world]
    #[arg(value_name = "SCENARIO")]
    pub scenarios: Vec<String>,
    /// Run every class that the world supports
    #[arg(long)]
    pub cube: bool,
    /// Sweep a key of --set, or `agents`, as in environment.sensor_range=1,2,4 or
    /// 'population.*.memory=8,32' (repeatable: every combination is run)
    #[arg(long, value_name = "KEY=A,B,...")]
    pub vary: Vec<String>,
    /// Put the programs in one world, instead of each alone
    #[arg(long)]
    pub mixed: bool,
    /// Check the ranking under other memory and thought budgets, and wrong models
    #[arg(long)]
    pub sensitivity: bool,
    /// A program is good enough within this share of the gap from the best score to the worst
    #[arg(long, value_name = "SHARE", default_value_t = DEFAULT_MARGIN)]
    pub margin: f64,
    /// Where relative paths start, if not in the working directory.
    #[arg(skip)]
    pub directory: Option<PathBuf>,
    #[command(flatten)]
    pub options: Overrides,
}

impl Default for Study {
    fn default() -> Self {
        Self {
            scenarios: Vec::new(),
            cube: false,
            vary: Vec::new(),
            mixed: false,
            sensitivity: false,
            margin: DEFAULT_MARGIN,
            directory: None,
            options: Overrides::default(),
        }
    }
}

impl Study {
    /// Reads a study file, whose relative paths start in its own folder.
    pub fn load(path: &Path) -> Result<Self> {
        let source = scenario::read_source(path)?;
        let study: Self = toml::from_str(&source.text).map_err(|error| {
            let before = &source.text.as_bytes()[..error.span().unwrap_or_default().start];
            Error::input(
                source.place(1 + before.iter().filter(|&&byte| byte == b'\n').count()),
                error.message(),
            )
        })?;
        if source.text.trim().is_empty() {
            return Err(Error::input(path.display(), "the study is empty; write one with --save-study"));
        }
        let beside = path.parent().unwrap_or(Path::new(""));
        Ok(Self { directory: Some(beside.join(study.directory.clone().unwrap_or_default())), ..study })
    }

    /// Writes a new study file. An existing one with other contents is refused.
    pub fn save(&self, path: &Path) -> Result<()> {
        let text = self.to_toml()?;
        if path.exists() && scenario::read_source(path)?.text != text {
            return Err(Error::input(path.display(), "it already holds something else; choose another file"));
        }
        std::fs::write(path, text).map_err(|cause| super::folder::cannot_write(path, cause))
    }

    pub(super) fn to_toml(&self) -> Result<String> {
        toml::to_string(&self.anchored()).map_err(|error| Error::input("the study", error))
    }

    /// The same study from any working directory. One that names no file has no `directory`.
    pub(super) fn anchored(&self) -> Self {
        let directory = self.directory.as_deref().unwrap_or(Path::new("")).join(".").canonicalize().ok();
        let probe = Self { directory, ..self.clone() };
        let options = &self.options;
        let texts = self.scenarios.iter().chain(&self.vary).chain(&options.programs).chain(&options.set);
        let mut words = texts.flat_map(|text| text.split(['=', ',', ':']).chain([text.as_str()]));
        let names_files =
            options.map.is_some() || options.scen.is_some() || words.any(|word| probe.locate(word) != word);
        if names_files { probe } else { Self { directory: None, ..probe } }
    }

    /// `word` as seen from the working directory, if it is the path of something in [`Self::directory`].
    pub(super) fn locate(&self, word: &str) -> String {
        let path = self.directory.as_ref().filter(|_| word.contains(['.', '/', '\\'])).map(|d| d.join(word));
        path.filter(|path| path.exists()).map_or_else(|| word.to_owned(), |path| path.display().to_string())
    }

    /// The options that load an environment's populations, with its own assignments after the study's.
    pub(super) fn overrides(&self, set: Vec<String>) -> Overrides {
        let file = |path: &PathBuf| self.directory.clone().unwrap_or_default().join(path);
        let value = |text: &str| match text.split_once('=') {
            Some((key, value)) => format!("{key}={}", self.locate(value)),
            None => self.locate(text),
        };
        let program = |text: &String| match text.split_once(".wgsl:") {
            Some((stem, settings)) => format!("{}:{settings}", value(&format!("{stem}.wgsl"))),
            None => value(text),
        };
        Overrides {
            programs: self.options.programs.iter().map(program).collect(),
            map: self.options.map.as_ref().map(file),
            scen: self.options.scen.as_ref().map(file),
            set: set.iter().map(|text| value(text)).collect(),
            every_program: true,
            apart: !self.mixed,
            ..self.options.clone()
        }
    }
}
