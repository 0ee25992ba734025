//! Results as tables and files.

mod run;
pub mod text;
mod world;

pub use run::{run_table, write_run};
pub use world::{world_json, world_tables};
