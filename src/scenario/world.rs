//! A world's folder: its manifest, rules and model.

use super::Manifest;
use super::builtin::{self, Catalogue};
use super::document::{Node, Place};
use super::source::Source;
use crate::Result;

#[derive(Debug, Clone)]
pub struct World {
    pub name: String,
    pub manifest: Manifest,
    /// `world.toml`
    pub manifest_source: Source,
    /// `world.wgsl`
    pub rules: Source,
    /// `model.wgsl`
    pub model: Source,
}

impl World {
    /// Loads a built-in world by name, or a world's folder.
    pub fn load(name_or_path: &str) -> Result<Self> {
        Self::named_by(&Node::scalar("world", name_or_path, &Place::option(name_or_path)))
    }

    pub(super) fn named_by(node: &Node) -> Result<Self> {
        let (name, own) = (node.text()?, node.location()?);
        let (name, folder) = match builtin::WORLDS.find(name) {
            Ok(folder) => (Catalogue::name(&folder), folder),
            Err(_) if own.path.is_dir() || name.contains(['/', '\\']) => {
                // The folder may be given as `.`, which is no name.
                let path = own.join(".").path.canonicalize().unwrap_or_else(|_| own.path.clone());
                (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), own)
            }
            Err(unknown) => return Err(node.error(unknown)),
        };
        let manifest_file = folder.join("world.toml");
        let manifest_source = manifest_file.source(&node.place)?;
        let root = Node::parse(&manifest_source, &manifest_file)?;
        let code = match root.get("code") {
            Some(other) => builtin::WORLDS.find(other.text()?).map_err(|unknown| other.error(unknown))?,
            None => folder,
        };
        Ok(Self {
            name,
            manifest: Manifest::read(&root)?,
            manifest_source,
            rules: code.join("world.wgsl").source(&node.place)?,
            model: code.join("model.wgsl").source(&node.place)?,
        })
    }
}
