//! A run that someone watches, with no window: what it is made from, its timeline, the thread that steps
//! it, and the file in which it is saved.

mod follow;
mod recipe;
mod saved;
mod scores;
mod timeline;
mod worker;

pub use follow::{Followed, Moment};
pub use recipe::{Dab, Recipe};
pub use saved::SavedRun;
pub use scores::{Sample, Spread};
pub use timeline::{Cast, Timeline};
pub use worker::{Command, Devices, Event, Status, Worker};
