//! The desktop visualiser. It only shows what a [`Worker`](crate::session::Worker) last published, and
//! sends it commands, so nothing here can change a run or wait for one.

mod app;
mod compare;
mod export;
mod files;
mod job;
mod panels;
mod request;
mod shortcuts;
mod theme;
mod widgets;
mod window;
mod world;

pub use app::{Preferences, Viewer};
pub use files::is_saved_run;
pub use window::{FrameTimes, run};

pub const OPENING_SCENARIO: &str = "vacuum-showcase";
