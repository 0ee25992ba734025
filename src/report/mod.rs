//! Results as tables and files.

mod classification;
mod comparison;
pub mod figures;
pub mod palette;
mod run;
pub mod text;
mod tidy;
mod world;

pub use classification::classification_text;
pub use comparison::{comparison_text, headline, names, reproduction_text, write_comparison};
pub use run::{run_table, write_run};
pub use world::{world_json, world_tables};
