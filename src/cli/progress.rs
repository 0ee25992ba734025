//! A progress bar on standard error, which appears only on a terminal and after a second.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::Result;
use crate::study::Observer;

const STEPS: u64 = 10_000;

pub(super) struct Progress(ProgressBar);

impl Progress {
    pub fn new(label: &str) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
        let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden())
            .with_style(style.expect("the template is valid"))
            .with_message(label.to_owned())
            .with_finish(ProgressFinish::AndClear);
        Self(bar)
    }
}

impl Observer for Progress {
    fn progress(&mut self, done: f64) -> Result<()> {
        if self.0.is_hidden() && self.0.elapsed() > Duration::from_secs(1) {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.set_position((done * STEPS as f64) as u64);
        Ok(())
    }
}
