//! Runs a plan's environments, several small runs at a time, and hands them over in order.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use super::plan::{Planned, content_hash};
use super::record::{EnvironmentRecord, RunRecord};
use super::{Finished, Folder, Plan, Shard, Timing};
use crate::backend::Device;
use crate::scenario::Scenario;
use crate::study::Observer;
use crate::{Error, Result};

/// A run within these limits gains too little from sharing threads, as compiling is partly serial.
const SMALL_STEPS: f64 = 5e5;
const SMALL_CELLS: usize = 1 << 16;
const POLL: Duration = Duration::from_millis(100);
/// The progress of a whole run.
const WHOLE: u64 = 1 << 16;

type Job<'a> = Box<dyn FnOnce(&Device) + Send + 'a>;

/// Calls `visit` with each environment of the shard, in order, whatever order their runs end in.
pub(super) fn each(
    plan: &Plan,
    shard: Shard,
    device: &Device,
    folder: Option<&Folder>,
    observer: &mut dyn Observer,
    mut visit: impl FnMut(Finished) -> Result<()>,
) -> Result<()> {
    let total = shard.size(plan.environments());
    let lanes = match device {
        Device::Cpu(pool) if pool.current_num_threads() > 1 && total > 1 => {
            let count = pool.current_num_threads().min(total as usize * plan.common_agents().len().max(1));
            (0..count).map(|_| Device::cpu(Some(1))).collect::<Result<_>>()?
        }
        _ => vec![device.clone()],
    };
    let shared =
        &Shared { device, folder, turn: RwLock::new(()), stop: AtomicBool::new(false), done: 0.into() };
    let (jobs, queue) = mpsc::channel::<Job>();
    let queue = &Mutex::new(queue);
    std::thread::scope(|scope| {
        for lane in &lanes {
            let next = || queue.lock().ok()?.recv().ok();
            let work = move || std::iter::from_fn(next).for_each(|job| job(lane));
            let thread = std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work);
            thread.map_err(|error| Error::input("--threads", format!("{error}; ask for fewer")))?;
        }
        let jobs = jobs;
        let mut report = || observer.progress(shared.done.load(Relaxed) as f64 / WHOLE as f64 / total as f64);
        let (mut indices, mut window) = (shard.of(plan.environments()), VecDeque::new());
        let mut collect = || loop {
            // A short window keeps every lane busy, and memory flat.
            while window.len() <= lanes.len()
                && let Some(index) = indices.next()
            {
                window.push_back(plan.environment(index).map(|planned| shared.submit(planned, plan, &jobs)));
            }
            let Some(pending) = window.pop_front() else { return Ok(()) };
            let finished = pending?.wait(&mut report)?;
            visit(match folder {
                Some(folder) => folder.check(finished)?,
                None => finished,
            })?;
        };
        let result = collect();
        shared.stop.store(true, Relaxed);
        result
    })
}

struct Shared<'a> {
    device: &'a Device,
    folder: Option<&'a Folder>,
    /// Small runs share this, each on its own thread. A large run has it, and the device, to itself.
    turn: RwLock<()>,
    stop: AtomicBool,
    /// Environments done, in parts of [`WHOLE`].
    done: AtomicU64,
}

struct Pending {
    index: u64,
    environment: Receiver<Result<EnvironmentRecord>>,
    runs: Vec<Receiver<Result<(RunRecord, Timing)>>>,
}

impl Shared<'_> {
    fn submit<'a>(&'a self, planned: Planned, plan: &Plan, jobs: &Sender<Job<'a>>) -> Pending {
        let (index, all) = (planned.index, &planned.scenario);
        let scenarios: Vec<_> = match plan.study().mixed {
            true => vec![all.clone()],
            false => (0..all.populations.len()).map(|population| all.alone(population)).collect(),
        };
        let (count, is_small) = (scenarios.len(), scenarios.iter().all(is_small));
        // Before any run is stored, so that a resumed study notices a file that has changed since.
        let unchanged = self.folder.map_or(Ok(None), |folder| stored_if_unchanged(folder, &planned));
        let (is_refused, probed) = (unchanged.is_err(), scenarios[0].clone());
        let environment = self.queue(jobs, is_small, move |device| {
            unchanged?.map(Ok).unwrap_or_else(|| {
                let record = EnvironmentRecord::measure(&planned, &probed, count, device)?;
                self.folder.map_or(Ok(()), |folder| folder.store_environment(index, &record)).map(|()| record)
            })
        });
        let queue_run = |(number, scenario): (usize, Scenario)| {
            self.queue(jobs, is_small, move |device| self.run(&scenario, device, (index, number), count))
        };
        let runs = scenarios.into_iter().enumerate().filter(|_| !is_refused).map(queue_run).collect();
        Pending { index, environment, runs }
    }

    fn queue<'a, T: Send + 'a>(
        &'a self,
        jobs: &Sender<Job<'a>>,
        is_small: bool,
        work: impl FnOnce(&Device) -> Result<T> + Send + 'a,
    ) -> Receiver<Result<T>> {
        let (reply, answer) = mpsc::channel();
        let job = move |lane: &Device| {
            let _turn = (is_small.then(|| self.turn.read()), (!is_small).then(|| self.turn.write()));
            // Nobody listens once the comparison has stopped.
            reply.send(self.go_on().and_then(|()| work(if is_small { lane } else { self.device }))).ok();
        };
        jobs.send(Box::new(job)).expect("the queue outlives its senders");
        answer
    }

    fn go_on(&self) -> Result<()> {
        if self.stop.load(Relaxed) {
            Err(Error::Backend("the comparison was stopped".into()))
        } else {
            Ok(())
        }
    }

    fn run(
        &self,
        scenario: &Scenario,
        device: &Device,
        (index, number): (u64, usize),
        runs: usize,
    ) -> Result<(RunRecord, Timing)> {
        let mut reported = 0;
        let mut progress = |done: f64| {
            let done = ((done * WHOLE as f64) as u64 / runs as u64).max(reported);
            self.done.fetch_add(done - std::mem::replace(&mut reported, done), Relaxed);
            self.go_on()
        };
        let run = match self.folder.map_or(Ok(None), |folder| folder.run(index, number))? {
            Some(stored) => stored,
            None => {
                let run = RunRecord::measure(scenario, device, &mut progress)?;
                self.folder.map_or(Ok(()), |folder| folder.store_run(index, number, &run))?;
                run
            }
        };
        progress(1.0).map(|()| run)
    }
}

impl Pending {
    fn wait(self, report: &mut impl FnMut() -> Result<()>) -> Result<Finished> {
        let environment = receive(&self.environment, report)?;
        let (runs, timings) = self.runs.iter().map(|run| receive(run, report)).collect::<Result<_>>()?;
        Ok(Finished { index: self.index, environment, runs, timings })
    }
}

fn receive<T>(answer: &Receiver<Result<T>>, report: &mut impl FnMut() -> Result<()>) -> Result<T> {
    loop {
        report()?;
        match answer.recv_timeout(POLL) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(Error::Backend("a run broke off".into())),
        }
    }
}

fn is_small(scenario: &Scenario) -> bool {
    let steps = f64::from(scenario.agents()) * f64::from(scenario.replicas) * f64::from(scenario.ticks);
    steps <= SMALL_STEPS && scenario.map.cells.len() <= SMALL_CELLS
}

fn stored_if_unchanged(folder: &Folder, planned: &Planned) -> Result<Option<EnvironmentRecord>> {
    let now = || content_hash(serde_json::json!(planned.scenario));
    match folder.environment(planned.index)? {
        Some(stored) if content_hash(stored.resolved.clone()) != now() => Err(folder.holds_another_study()),
        stored => Ok(stored),
    }
}
