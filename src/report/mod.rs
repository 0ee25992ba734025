//! Results as tables and files.

mod classification;
mod run;
pub mod text;
mod world;

pub use classification::classification_text;
pub use run::{run_table, write_run};
pub use world::{world_json, world_tables};
