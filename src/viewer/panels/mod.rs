//! The panels around the world. Each shows the latest status, and asks for changes.

mod axes;
mod gallery;
mod inspector;
mod notices;
mod plots;
mod populations;
mod scoreboard;
mod settings;
mod top_bar;
mod transport;

pub use axes::Axes;
pub use gallery::Gallery;
pub use inspector::Inspector;
pub use notices::{Answer, Notices, ask_about_edits};
pub use plots::Plots;
pub use populations::Populations;
pub use scoreboard::Scoreboard;
pub use settings::Settings;
pub use top_bar::TopBar;
pub use transport::{FASTEST, Transport, ticks_a_second};
