//! The thread that owns the run. Its handle never blocks.

mod player;
mod runner;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Cast, Dab, Followed, Recipe, Sample, Spread};
use crate::backend::gpu::Gpu;
use crate::backend::{Choice, Device};
use crate::scenario::Scenario;
use crate::view::{Frame, Renderer};
use crate::{Error, Result};

/// With fewer, a tick on a GPU is mostly waiting for it.
const GPU_WORTHY_AGENTS: u32 = 50_000;

pub enum Command {
    /// Replaces the run, and plays it. If that fails, the present one goes on.
    Open(Box<Recipe>),
    /// As `Open`, for a saved run: it goes to the saved tick, and pauses there.
    OpenSaved(PathBuf),
    /// Starts again from tick 0 with a changed recipe.
    Change(Box<dyn FnOnce(&mut Recipe) + Send>),
    Save(PathBuf),
    Play(bool),
    /// Ticks a second; infinite for as many as possible.
    Speed(f64),
    Seek(u32),
    /// Pauses, and moves this many ticks.
    Step(i32),
    Paint(Vec<Dab>),
    /// Follows the agent nearest to a point, or none if none is within `reach` cells.
    Pick {
        lane: usize,
        point: [f32; 2],
        reach: f32,
    },
    /// A lane and an agent's id.
    Follow(Option<(usize, u32)>),
}

impl Command {
    pub fn change(edit: impl FnOnce(&mut Recipe) + Send + 'static) -> Self {
        Self::Change(Box::new(edit))
    }
}

pub enum Event {
    /// What the worker has set about that may take a while, or `None` when that is done.
    Busy(Option<String>),
    Saved(PathBuf),
    Failed(Error),
}

/// The run at one tick.
pub struct Status {
    pub cast: Arc<Cast>,
    pub recipe: Arc<Recipe>,
    /// Counts the attempts to open or change a run, failed ones included.
    pub revision: u64,
    pub tick: u32,
    pub horizon: u32,
    pub is_playing: bool,
    pub is_over: bool,
    pub has_unsaved_edits: bool,
    /// As measured while playing.
    pub ticks_a_second: f64,
    /// One for each lane.
    pub frames: Vec<Frame>,
    /// The worker makes them, which is slow, and never locks them.
    pub renderers: Arc<Mutex<Vec<Renderer>>>,
    /// While a large run plays, these lag behind the tick.
    pub scores: Sample,
    pub spreads: Vec<Spread>,
    pub samples: Vec<Sample>,
    pub followed: Option<Followed>,
}

/// Where runs are stepped, and where they are drawn.
#[derive(Clone)]
pub struct Devices {
    pub gpu: Gpu,
    cpu: Device,
    threads: usize,
    choice: Choice,
}

impl Devices {
    /// Unless told otherwise, leaves one core to the interface.
    pub fn new(gpu: Gpu, choice: Choice, threads: Option<usize>) -> Result<Self> {
        let spare = || std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let threads = threads.unwrap_or_else(spare);
        Ok(Self { gpu, cpu: Device::cpu(Some(threads))?, threads, choice })
    }

    /// A device of its own, so that a comparison does not hold up the run on show.
    pub fn for_comparing(&self, scenario: &Scenario) -> Result<Device> {
        Device::choose(self.choice, Some(self.threads), scenario)
    }

    pub fn for_watching(&self, scenario: &Scenario) -> Device {
        let is_worthy = !self.gpu.is_software() && scenario.agents() >= GPU_WORTHY_AGENTS;
        match self.choice {
            Choice::Gpu => Device::Gpu(self.gpu.clone()),
            Choice::Auto if is_worthy => Device::Gpu(self.gpu.clone()),
            Choice::Auto | Choice::Cpu => self.cpu.clone(),
        }
    }
}

type Latest = Arc<Mutex<Option<Status>>>;

/// Dropping it ends the thread.
pub struct Worker {
    commands: Sender<Command>,
    events: Receiver<Event>,
    latest: Latest,
}

/// The thread's end of the handle.
struct Outbox {
    events: Sender<Event>,
    latest: Latest,
    wake: Box<dyn Fn() + Send>,
}

impl Worker {
    /// `wake` is called whenever there is a new status or event.
    pub fn spawn(devices: Devices, wake: impl Fn() + Send + 'static) -> Self {
        let ((commands, inbox), (sender, events)) = (mpsc::channel(), mpsc::channel());
        let latest = Latest::default();
        let outbox = Outbox { events: sender, latest: Arc::clone(&latest), wake: Box::new(wake) };
        let thread = std::thread::Builder::new().name("simulation".into()).stack_size(8 << 20);
        thread.spawn(move || runner::Runner::new(devices, outbox).serve(&inbox)).expect("a thread starts");
        Self { commands, events, latest }
    }

    pub fn send(&self, command: Command) {
        // The thread ends only after the handle does.
        let _ = self.commands.send(command);
    }

    /// The newest status, if there has been one since the last call.
    pub fn status(&self) -> Option<Status> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub fn events(&self) -> Vec<Event> {
        self.events.try_iter().collect()
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.tell(Event::Failed(Error::Backend(
                "the simulation broke off; see the terminal, and start Percepta again".into(),
            )));
        }
    }
}

impl Outbox {
    fn tell(&self, event: Event) {
        let _ = self.events.send(event);
        (self.wake)();
    }

    fn publish(&self, status: Status) {
        let unseen = self.latest.lock().unwrap_or_else(PoisonError::into_inner).replace(status);
        drop(unseen);
        (self.wake)();
    }

    fn was_seen(&self) -> bool {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).is_none()
    }
}
