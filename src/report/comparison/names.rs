//! What environments and classes are called in tables and figures.

use crate::scenario::Class;
use crate::study::compare::Description;

/// The scenario, and what was varied in it.
pub fn environment(description: &Description) -> String {
    let changes = description.varied.iter().map(|(key, value)| assignment(key, value));
    let words =
        [description.scenario.clone()].into_iter().chain(changes).chain(description.variation.clone());
    printable(&words.collect::<Vec<_>>().join(" "))
}

pub fn assignment(key: &str, value: &str) -> String {
    format!("{}={value}", short_key(key))
}

pub fn short_key(key: &str) -> &str {
    ["environment.", "population.*.", "population."]
        .iter()
        .find_map(|table| key.strip_prefix(table))
        .unwrap_or(key)
}

/// The initial of each axis that holds, and a dot for each that does not.
pub fn class_code(class: Class) -> String {
    let mark = |(axis, holds): (&str, bool)| if holds { axis[..1].to_uppercase() } else { "·".into() };
    Class::AXES.into_iter().zip(class.values()).map(mark).collect()
}

pub const CLASS_CODE: &str = "A class shows the initial of each axis that holds: Accessible, Deterministic, \
    Episodic, Static, Discrete.";

pub fn side(axis: usize, holds: bool) -> &'static str {
    if holds { Class::AXES[axis] } else { Class::OPPOSITES[axis] }
}

pub fn class_words(class: Class) -> String {
    let words: Vec<_> =
        class.values().into_iter().enumerate().map(|(axis, holds)| side(axis, holds)).collect();
    words.join(", ")
}

/// What turning off the switch of this name makes an environment.
pub fn opposite(axis: &str) -> &str {
    Class::AXES.iter().position(|name| *name == axis).map_or(axis, |axis| Class::OPPOSITES[axis])
}

/// A file's name may hold characters that XML forbids and terminals obey.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
