//! Results as tables and files.

mod comparison;
pub mod figures;
pub mod palette;
mod run;
pub mod text;
mod tidy;

pub use comparison::{comparison_text, reproduction_text, write_comparison};
pub use run::{run_table, write_run};
