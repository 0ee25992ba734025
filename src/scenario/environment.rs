//! Settles the five switches and the settings, from the manifest, the file and the options.

use super::document::Node;
use super::settings::{Declaration, Given, SettingKind, Settings};
use super::{Class, Manifest};
use crate::Result;

const AXES: usize = Class::AXES.len();

/// The `[environment]` of one source: the file, or the options together.
struct Layer<'a> {
    switches: [Option<Demand<'a>>; AXES],
    numbers: Vec<Given<'a>>,
}

/// A value for a switch, and the switch or number that asks for it.
#[derive(Clone, Copy)]
struct Demand<'a> {
    value: bool,
    by: &'a Node,
}

pub fn resolve(manifest: &Manifest, file: &Node, options: &Node) -> Result<(Class, Settings)> {
    let declared = &manifest.settings;
    let (mut file, options) = (Layer::read(file, declared)?, Layer::read(options, declared)?);
    // A file must make sense by itself, whatever the options go on to discard.
    file.demands(manifest)?;
    let reset = |number: &Given| {
        declared[number.index].when.iter().any(|&(axis, _)| options.switches[axis].is_some())
    };
    file.numbers.retain(|number| !reset(number));

    let mut values: [bool; AXES] = std::array::from_fn(|axis| manifest.switches[axis].default);
    let mut turned_by_number = [false; AXES];
    for layer in [&file, &options] {
        for (axis, demand) in layer.demands(manifest)?.into_iter().enumerate() {
            let Some(Demand { value, .. }) = demand else { continue };
            turned_by_number[axis] =
                layer.switches[axis].is_none() && (turned_by_number[axis] || values[axis] != value);
            values[axis] = value;
        }
    }
    let class = Class::from_values(values);

    let given = [file.numbers, options.numbers].concat();
    let settings = Settings::new(declared, |index, declaration| {
        // Asking for one kind of accident must not bring on the others. A chance that another axis
        // depends on is kept, or that axis would change too.
        let unasked = declaration.kind == SettingKind::Chance
            && !declaration.when.is_empty()
            && declaration.when.iter().all(|&(axis, _)| turned_by_number[axis]);
        let default = if unasked { 0.0 } else { declaration.default };
        if declaration.applies(class) { Given::last(&given, index).unwrap_or(default) } else { 0.0 }
    });
    settings.check_order(declared, class, &given)?;
    Ok((class, settings))
}

/// The keys of `[environment]`: the switches, then the settings.
pub fn keys(declared: &[Declaration]) -> Vec<&str> {
    [Class::AXES.to_vec(), Declaration::names_of(declared)].concat()
}

impl<'a> Layer<'a> {
    fn read(scenario: &'a Node, declared: &[Declaration]) -> Result<Self> {
        let mut layer = Self { switches: [None; AXES], numbers: Vec::new() };
        let keys = keys(declared);
        for entry in scenario.section("environment")? {
            match layer.switches.get_mut(entry.key_among("setting", &keys)?) {
                Some(switch) => *switch = Some(Demand { value: entry.flag()?, by: entry }),
                None => layer.numbers.push(Given::read(entry, declared)?),
            }
        }
        Ok(layer)
    }

    /// What the switches and numbers ask of each axis. They must agree, and the world must offer it.
    fn demands(&self, manifest: &Manifest) -> Result<[Option<Demand<'a>>; AXES]> {
        let mut demands = self.switches;
        for number in &self.numbers {
            let declaration = &manifest.settings[number.index];
            let off =
                number.value == 0.0 && matches!(declaration.kind, SettingKind::Chance | SettingKind::Flag);
            if off || declaration.refused.is_some() {
                continue;
            }
            for &(axis, value) in &declaration.when {
                let other = demands[axis].get_or_insert(Demand { value, by: number.node });
                if other.value != value {
                    return Err(number.node.error(format!(
                        "`{}` applies only when {} = {value}, which `{}` ({}) contradicts; \
                         remove one of them",
                        declaration.name,
                        Class::AXES[axis],
                        other.by.key,
                        other.by.place
                    )));
                }
            }
        }
        for ((axis, switch), demand) in Class::AXES.iter().zip(&manifest.switches).zip(demands) {
            if let (Some(reason), Some(Demand { value, by })) = (&switch.fixed, demand)
                && value != switch.default
            {
                let key = &by.key;
                return Err(
                    by.error(format!("this world cannot have {axis} = {value}: {reason}; remove `{key}`"))
                );
            }
        }
        Ok(demands)
    }
}
