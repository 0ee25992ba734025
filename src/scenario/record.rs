//! A scenario as the record of a result holds it: every resolved value, and a hash of each file.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::{Population, Scenario, SettingKind, Settings, Source};

impl Serialize for Scenario {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (world, map) = (&self.world, &self.map);
        let names = world.manifest.metrics.iter().map(|metric| metric.name.as_str());
        let record = json!({
            "name": self.name,
            "world": {
                "name": world.name,
                "manifest": file(&world.manifest_source),
                "rules": file(&world.rules),
                "model": file(&world.model),
            },
            "seed": self.seed,
            "ticks": self.ticks,
            "replicas": self.replicas,
            "starts": if self.enumerate_starts { "enumerate" } else { "random" },
            "map": { "width": map.width, "height": map.height, "passable": map.passable(),
                     "hash": hash(&map.cells) },
            "problems": self.problems,
            "class": self.class,
            "exclusive": self.exclusive,
            "settings": self.settings,
            "populations": self.populations.iter().map(population).collect::<Value>(),
            "measure": names.zip(self.weights.iter().copied()).collect::<Value>(),
        });
        record.serialize(serializer)
    }
}

impl Serialize for Settings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|setting| {
            let value = match setting.kind {
                SettingKind::Count => json!(setting.value as u32),
                SettingKind::Flag => json!(setting.value != 0.0),
                SettingKind::Chance | SettingKind::Fraction => json!(setting.value),
            };
            (&setting.name, value)
        }))
    }
}

fn population(population: &Population) -> Value {
    json!({
        "label": population.label,
        "program": file(&population.program),
        "count": population.count,
        "settings": population.settings,
        "model": population.assumed,
    })
}

fn file(source: &Source) -> Value {
    json!({ "path": source.path, "hash": hash(source.text.trim_end().as_bytes()) })
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}
