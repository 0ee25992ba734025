//! Results as tables and files.

mod run;
pub mod text;

pub use run::{run_table, write_run};
