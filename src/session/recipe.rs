//! Everything from which a watched run can be made again.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::scenario::{self, Class, Declaration, Map, Overrides, Population, Scenario, Setting, builtin};
use crate::study::compare::Plan;
use crate::{Error, Result};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// A built-in name or a file.
    pub scenario: String,
    pub options: Overrides,
    pub replica: u32,
    /// Whether each population has a copy of the replica to itself.
    pub race: bool,
    /// In the order of their ticks.
    pub dabs: Vec<Dab>,
}

/// One touch of a square brush.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dab {
    /// Walls are part of the map, so theirs is 0.
    pub tick: u32,
    /// [`Dab::WALL`], or one of the world's facts.
    pub fact: String,
    pub value: u8,
    pub at: [u16; 2],
    pub radius: u8,
}

impl Dab {
    pub const WALL: &str = "wall";
    pub const GREATEST_RADIUS: u8 = 15;

    pub fn is_wall(&self) -> bool {
        self.fact == Self::WALL
    }

    /// Leaves the map's marks alone, because a world may need them.
    fn paint_map(&self, map: &mut Map) {
        let span = |centre: u16, side: u32| {
            let (centre, radius) = (u32::from(centre), u32::from(self.radius));
            centre.saturating_sub(radius)..side.min(centre + radius + 1)
        };
        for y in span(self.at[1], map.height) {
            for x in span(self.at[0], map.width) {
                let cell = &mut map.cells[(y * map.width + x) as usize];
                if [Map::WALL, Map::FLOOR].contains(cell) {
                    *cell = if self.value == 0 { Map::FLOOR } else { Map::WALL };
                }
            }
        }
    }
}

impl Recipe {
    /// Files are named in full, so that a saved run replays from any folder.
    pub fn new(scenario: &str, mut options: Overrides) -> Self {
        let in_full = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let is_file = !builtin::scenarios().iter().any(|entry| entry.name == scenario);
        let scenario = match Path::new(scenario) {
            path if is_file && path.exists() => in_full(path).display().to_string(),
            _ => scenario.to_owned(),
        };
        (options.map, options.scen) =
            (options.map.as_deref().map(in_full), options.scen.as_deref().map(in_full));
        Self { scenario, options, ..Self::default() }
    }

    /// One replica of the run in which a comparison measured this program.
    pub fn from_comparison(plan: &Plan, environment: u64, label: &str, replica: u32) -> Result<Self> {
        let (file, options) = plan.source_of(environment)?;
        let mut scenario = scenario::load(&file, &options)?;
        scenario.populations.retain(|population| plan.study().mixed || population.label == label);
        let mut recipe = Self::new(&file, Overrides { every_program: false, apart: false, ..options });
        recipe.set_populations(&scenario);
        Ok(Self { replica, ..recipe })
    }

    pub fn load(&self) -> Result<Scenario> {
        let scenario = scenario::load(&self.scenario, &self.options_with_walls()?)?;
        if self.replica >= scenario.replicas {
            let message = format!("the scenario's replicas are 0 to {}; choose one", scenario.replicas - 1);
            return Err(Error::input(format!("replica {}", self.replica), message));
        }
        Ok(scenario)
    }

    /// The painted map goes in as text, so that it is checked like any other.
    pub fn options_with_walls(&self) -> Result<Overrides> {
        let mut options = Overrides { apart: self.race, ..self.options.clone() };
        if self.dabs.iter().any(Dab::is_wall) {
            let mut map = Map::clone(&scenario::load(&self.scenario, &options)?.map);
            self.dabs.iter().filter(|dab| dab.is_wall()).for_each(|dab| dab.paint_map(&mut map));
            let rows: Vec<_> = map.cells.chunks(map.width as usize).map(String::from_utf8_lossy).collect();
            forget_map(&mut options);
            options.set.push(format!("map.text={}", serde_json::json!(rows)));
        }
        Ok(options)
    }

    /// What runs side by side. A lone population races against the other types.
    pub fn lanes(&self, scenario: &Scenario) -> Vec<Scenario> {
        if !self.race {
            return vec![scenario.clone()];
        }
        let mut field = scenario.clone();
        if let [own] = &scenario.populations[..] {
            let types = builtin::programs().into_iter().filter(|entry| entry.name != "random");
            field.populations = types.filter_map(|entry| Self::with_program(own, &entry.name)).collect();
            match field.populations.iter_mut().find(|rival| rival.label == own.label) {
                Some(same) => *same = own.clone(),
                None => field.populations.push(own.clone()),
            }
        }
        (0..field.populations.len()).map(|index| field.alone(index)).collect()
    }

    /// A population like `model` that runs the built-in program of this name.
    pub fn with_program(model: &Population, name: &str) -> Option<Population> {
        let program = builtin::shader(&format!("agents/{}.wgsl", name.replace('-', "_")))?;
        Some(Population { label: name.to_owned(), program, ..model.clone() })
    }

    /// As `--set KEY=VALUE`.
    pub fn set(&mut self, key: &str, value: impl std::fmt::Display) {
        self.unset(key);
        self.options.set.push(format!("{key}={value}"));
    }

    fn unset(&mut self, key: &str) {
        self.options.set.retain(|text| text.split_once('=').is_none_or(|(own, _)| own.trim() != key));
    }

    /// Turns a switch, and forgets the numbers that belonged to its other side.
    pub fn set_switch(&mut self, axis: usize, value: bool, declared: &[Declaration]) {
        for setting in declared.iter().filter(|setting| setting.when.iter().any(|when| when.0 == axis)) {
            self.unset(&format!("environment.{}", setting.name));
        }
        self.set(&format!("environment.{}", Class::AXES[axis]), value);
    }

    pub fn set_map(&mut self, file: &Path) {
        forget_map(&mut self.options);
        self.options.map = Some(std::path::absolute(file).unwrap_or_else(|_| file.to_owned()));
    }

    /// Spells out the populations of `scenario`, in place of the file's.
    pub fn set_populations(&mut self, scenario: &Scenario) {
        let manifest = &scenario.world.manifest;
        let spell = |population: &Population| {
            let is_built_in = |entry: &builtin::Entry| {
                Self::with_program(population, &entry.name)
                    .is_some_and(|own| own.program == population.program)
            };
            let built_in = builtin::programs().into_iter().find(is_built_in);
            let program = built_in.map_or_else(|| population.program.path.clone(), |entry| entry.name);
            let own = population.settings.0.iter().zip(&manifest.population_settings);
            let assumed = population.assumed.0.iter().zip(&manifest.settings);
            let wrong = assumed.filter(|(setting, _)| !scenario.settings.0.contains(setting));
            let changed = own.filter(|(setting, declared)| setting.value != declared.default);
            let mut keys = vec![format!("count={}", population.count)];
            keys.extend(
                changed.map(assignment).chain(wrong.map(|pair| format!("model.{}", assignment(pair)))),
            );
            format!("{}={program}:{}", population.label, keys.join(","))
        };
        self.options.programs = scenario.populations.iter().map(spell).collect();
        self.options.agents = None;
        self.options.set.retain(|text| !text.starts_with("population."));
    }

    /// A value as a scenario writes it: by its name, if it has one.
    pub fn written(declared: &Declaration, value: f64) -> String {
        let named = declared.names.iter().find(|(_, number)| f64::from(*number) == value);
        named.map_or_else(|| value.to_string(), |(name, _)| name.clone())
    }
}

fn assignment((setting, declared): (&Setting, &Declaration)) -> String {
    format!("{}={}", setting.name, Recipe::written(declared, setting.value))
}

fn forget_map(options: &mut Overrides) {
    options.map = None;
    options.set.retain(|text| !text.starts_with("map."));
}
