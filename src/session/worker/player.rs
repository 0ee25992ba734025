//! Moves a timeline a slice of time at a go, so that commands never wait long.

use std::time::{Duration, Instant};

use crate::Result;
use crate::session::follow::{Follower, HISTORY_TICKS};
use crate::session::{Followed, Sample, Spread, Timeline};
use crate::sim::Inspector;

pub(super) const SLICE: Duration = Duration::from_millis(16);
/// A followed agent's past is run again only if that takes less.
const RECALL_SECONDS: f64 = 0.5;
/// Scores of a large run are measured at most this share of the time.
const MEASURING_SHARE: f64 = 0.1;
const CHEAP: Duration = Duration::from_millis(1);

pub(super) struct Player {
    pub timeline: Timeline,
    /// Where a seek is going.
    pub target: Option<u32>,
    pub scores: Sample,
    pub spreads: Vec<Spread>,
    follower: Option<Follower>,
    /// For each lane, once one of its agents has been followed.
    inspectors: Vec<Option<Inspector>>,
    seconds_a_tick: f64,
    measuring: Budgeted,
    spreading: Budgeted,
}

/// Work that is done only as often as its cost allows.
struct Budgeted {
    ready_at: Instant,
}

impl Budgeted {
    fn run<T>(&mut self, regardless: bool, result: &mut T, work: impl FnOnce() -> Result<T>) -> Result<()> {
        let start = Instant::now();
        if regardless || start >= self.ready_at {
            *result = work()?;
            self.ready_at = start + start.elapsed().saturating_sub(CHEAP).div_f64(MEASURING_SHARE);
        }
        Ok(())
    }
}

impl Player {
    pub fn new(mut timeline: Timeline) -> Result<Self> {
        let ready_at = Instant::now();
        Ok(Self {
            inspectors: timeline.cast().lanes.iter().map(|_| None).collect(),
            scores: timeline.measure()?,
            spreads: Vec::new(),
            timeline,
            target: None,
            follower: None,
            seconds_a_tick: SLICE.as_secs_f64(),
            measuring: Budgeted { ready_at },
            spreading: Budgeted { ready_at },
        })
    }

    /// Where the run is, or will be when the seek ends.
    pub fn destination(&self) -> u32 {
        self.target.unwrap_or(self.timeline.tick())
    }

    pub fn seek(&mut self, tick: u32) -> Result<()> {
        let tick = tick.min(self.timeline.cast().scenario.ticks);
        let earlier = tick.saturating_sub(HISTORY_TICKS);
        let cost = f64::from(tick - self.timeline.nearest_before(earlier)) * self.seconds_a_tick;
        let recalls = self.follower.is_some() && tick != self.timeline.tick() + 1 && cost < RECALL_SECONDS;
        self.target = Some(tick);
        self.timeline.approach(if recalls { earlier } else { tick })
    }

    pub fn follow(&mut self, agent: Option<(usize, u32)>) -> Result<()> {
        self.follower = agent.and_then(|(lane, id)| Follower::new(&self.timeline, lane, id));
        self.seek(self.destination())
    }

    /// Runs towards a tick for about one slice.
    pub fn run_towards(&mut self, tick: u32) -> Result<()> {
        let start = Instant::now();
        let goes_on =
            |own: &Self| own.timeline.tick() < tick && (own.target.is_some() || !own.timeline.is_over());
        while goes_on(self) && start.elapsed() < SLICE {
            let (now, before) = (self.timeline.tick(), Instant::now());
            let mut ticks = (tick - now).min((SLICE.as_secs_f64() / self.seconds_a_tick) as u32);
            if now >= self.timeline.horizon() {
                ticks = ticks.min(self.timeline.samples().stride);
            }
            if let Some(follower) = &mut self.follower {
                follower.note(&self.timeline)?;
                ticks = if self.target.is_some() {
                    ticks.min((tick - now).saturating_sub(HISTORY_TICKS))
                } else {
                    1
                };
            }
            self.timeline.advance(ticks.max(1))?;
            self.seconds_a_tick = before.elapsed().as_secs_f64() / f64::from(ticks.max(1));
            if self.timeline.samples().is_due(self.timeline.tick()) {
                self.measuring.run(false, &mut self.scores, || self.timeline.measure())?;
            }
        }
        self.target.take_if(|target| *target == self.timeline.tick());
        Ok(())
    }

    /// Brings the scores up to date: exactly, or as far as is cheap.
    pub fn measure(&mut self, exactly: bool) -> Result<()> {
        self.measuring.run(exactly, &mut self.scores, || self.timeline.measure())?;
        self.spreading.run(exactly, &mut self.spreads, || Spread::take(self.timeline.lanes()))
    }

    pub fn must_compile_to_inspect(&self) -> bool {
        self.follower.as_ref().is_some_and(|follower| self.inspectors[follower.lane].is_none())
    }

    /// An agent that cannot be inspected is let go, so that the error comes once.
    pub fn followed(&mut self) -> Result<Option<Followed>> {
        let report =
            self.follower.as_mut().map(|own| own.report(&self.timeline, &mut self.inspectors[own.lane]));
        report.transpose().inspect_err(|_| self.follower = None)
    }
}
