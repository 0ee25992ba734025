//! The five axes.

use serde::{Deserialize, Serialize};

use super::names;

/// An environment's place on the five axes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    pub accessible: bool,
    pub deterministic: bool,
    pub episodic: bool,
    pub r#static: bool,
    pub discrete: bool,
}

impl Class {
    pub const AXES: [&'static str; 5] = ["accessible", "deterministic", "episodic", "static", "discrete"];
    /// What an environment is called where each axis does not hold.
    pub const OPPOSITES: [&'static str; 5] =
        ["inaccessible", "non-deterministic", "non-episodic", "dynamic", "continuous"];

    /// The class with these values, in the order of [`Class::AXES`].
    pub fn from_values([accessible, deterministic, episodic, r#static, discrete]: [bool; 5]) -> Self {
        Self { accessible, deterministic, episodic, r#static, discrete }
    }

    /// The values in the order of [`Class::AXES`].
    pub fn values(self) -> [bool; 5] {
        [self.accessible, self.deterministic, self.episodic, self.r#static, self.discrete]
    }

    /// The value on the axis of this name.
    pub fn get(self, axis: &str) -> Option<bool> {
        names::position(axis, &Self::AXES).map(|axis| self.values()[axis])
    }
}
