//! Runs a scenario's passes: on a GPU through wgpu, or on the CPU through Cranelift.

pub mod cpu;
pub mod gpu;
mod memory;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::Result;
use crate::kernel::{Buffer, Kernels, Params, PassId, Target};
use crate::scenario::Scenario;

/// Below these, a GPU's slower start and its cost per dispatch are expected to outweigh its speed.
const GPU_WORTHY_AGENTS: f64 = 5e4;
const GPU_WORTHY_STEPS: f64 = 1e8;

/// Which back end the user asked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Choice {
    /// A hardware GPU for a large run, and otherwise the CPU
    #[default]
    Auto,
    /// The CPU, which needs no driver
    Cpu,
    /// Any wgpu adapter, a software one included
    Gpu,
}

/// Where simulations run. Clones share the threads or the adapter.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "a process has only a few")]
pub enum Device {
    Cpu(Arc<rayon::ThreadPool>),
    Gpu(gpu::Gpu),
}

impl Device {
    /// The CPU, with this many threads or one for each core.
    pub fn cpu(threads: Option<usize>) -> Result<Self> {
        thread_pool(threads).map(Self::Cpu)
    }

    /// The best wgpu adapter.
    pub fn gpu() -> Result<Self> {
        gpu::Gpu::open(false).map(Self::Gpu)
    }

    pub fn choose(choice: Choice, threads: Option<usize>, scenario: &Scenario) -> Result<Self> {
        let agents = f64::from(scenario.agents()) * f64::from(scenario.replicas);
        let is_large = agents >= GPU_WORTHY_AGENTS && agents * f64::from(scenario.ticks) >= GPU_WORTHY_STEPS;
        match choice {
            Choice::Gpu => Self::gpu(),
            Choice::Auto if is_large => gpu::Gpu::open(true).map(Self::Gpu).or_else(|_| Self::cpu(threads)),
            Choice::Auto | Choice::Cpu => Self::cpu(threads),
        }
    }

    /// `cpu` or `gpu`.
    pub fn backend(&self) -> &'static str {
        match self {
            Self::Cpu(_) => "cpu",
            Self::Gpu(_) => "gpu",
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Cpu(pool) if pool.current_num_threads() == 1 => "1 thread".to_owned(),
            Self::Cpu(pool) => format!("{} threads", pool.current_num_threads()),
            Self::Gpu(gpu) => gpu.describe(),
        }
    }

    /// A back end with room for one replica, whose passes explain decisions.
    pub(crate) fn inspecting(scenario: &Scenario) -> Result<Box<dyn Backend>> {
        let target = Target { inspects: true, ..Target::default() };
        Ok(Box::new(cpu::CpuBackend::new(&thread_pool(Some(1))?, scenario, Some(1), &target)?))
    }

    /// Compiles a scenario and makes room for a batch of its replicas: `batch` of them, or what suits.
    pub fn load(&self, scenario: &Scenario, batch: Option<u32>) -> Result<Box<dyn Backend>> {
        Ok(match self {
            Self::Cpu(pool) => Box::new(cpu::CpuBackend::new(pool, scenario, batch, &Target::default())?),
            Self::Gpu(gpu) => Box::new(gpu::GpuBackend::new(gpu, scenario, batch)?),
        })
    }
}

fn thread_pool(threads: Option<usize>) -> Result<Arc<rayon::ThreadPool>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).stack_size(8 << 20).build();
    let pool = pool.map_err(|error| crate::Error::input("--threads", format!("{error}; ask for fewer")))?;
    Ok(Arc::new(pool))
}

/// The replicas that are in the buffers.
#[derive(Debug, Clone, Copy)]
pub struct Batch {
    pub replicas: u32,
    pub params: Params,
}

/// A compiled scenario with its buffers. Only the engine's own stages keep its kernels within them,
/// so this is for [`crate::sim`], which is the interface to use.
pub trait Backend: Send + Sync {
    fn kernels(&self) -> &Kernels;

    /// The most replicas in a batch.
    fn capacity(&self) -> u32;

    fn bytes(&self) -> usize;

    /// Zeroes the replicas' state.
    fn clear(&mut self);

    /// Runs each pass once, or for its rounds.
    fn execute(&mut self, passes: &[PassId], batch: Batch) -> Result<()>;

    /// Runs the passes of a tick until every replica has been through `ticks`, or is over.
    /// Returns whether all are over.
    fn advance(&mut self, passes: &[PassId], batch: Batch, ticks: Range<u32>) -> Result<bool>;

    fn read(&self, buffer: Buffer, words: Range<usize>) -> Result<Cow<'_, [u32]>>;

    fn write(&mut self, buffer: Buffer, first_word: usize, words: &[u32]);

    /// The pieces of device memory that hold `words`, in order, if they are on this very `gpu`.
    fn resident(&self, _: &gpu::Gpu, _: Buffer, _words: Range<usize>) -> Option<Vec<wgpu::BufferSlice<'_>>> {
        None
    }
}

/// Whether the world is drawn afresh after `tick`.
fn ends_episode(episode_length: u32, tick: u32) -> bool {
    episode_length > 0 && (tick + 1).is_multiple_of(episode_length)
}

fn episode_length(scenario: &Scenario) -> u32 {
    scenario.settings.get("episode_length").unwrap_or(0.0) as u32
}
