//! Work on a thread of its own, with progress. Dropping a job cancels it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, TryRecvError};

use eframe::egui::Context;

use crate::study::Observer;
use crate::{Error, Result};

pub struct Job<T> {
    result: Receiver<Result<T>>,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    percent: AtomicU32,
    is_cancelled: AtomicBool,
}

struct Progress(Arc<Shared>, Context);

impl Observer for Progress {
    fn progress(&mut self, done: f64) -> Result<()> {
        let percent = (100.0 * done) as u32;
        if self.0.percent.swap(percent, Relaxed) != percent {
            self.1.request_repaint();
        }
        if self.0.is_cancelled.load(Relaxed) { Err(Error::Backend("cancelled".into())) } else { Ok(()) }
    }
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(
        context: &Context,
        work: impl FnOnce(&mut dyn Observer) -> Result<T> + Send + 'static,
    ) -> Self {
        let ((sender, result), shared) = (mpsc::channel(), Arc::<Shared>::default());
        let mut progress = Progress(Arc::clone(&shared), context.clone());
        let thread = std::thread::Builder::new().stack_size(8 << 20).spawn(move || {
            let _ = sender.send(work(&mut progress));
            progress.1.request_repaint();
        });
        thread.expect("a thread starts");
        Self { result, shared }
    }

    /// From 0 to 1.
    pub fn done(&self) -> f32 {
        self.shared.percent.load(Relaxed) as f32 / 100.0
    }

    /// If the job in `slot` has ended, empties the slot and gives its result.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T>> {
        let result = match slot.as_ref()?.result.try_recv() {
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => {
                Err(Error::Backend("the work broke off; see the terminal".into()))
            }
            Ok(result) => result,
        };
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.shared.is_cancelled.store(true, Relaxed);
    }
}
