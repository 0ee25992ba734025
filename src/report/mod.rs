//! Results as tables and files.

mod classification;
mod run;
pub mod text;

pub use classification::classification_text;
pub use run::{run_table, write_run};
