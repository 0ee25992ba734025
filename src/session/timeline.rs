//! A run in which any tick can be reached exactly: from a checkpoint, with the dabs applied on the way.

use std::sync::Arc;

use super::scores::Samples;
use super::{Dab, Recipe, Sample};
use crate::backend::Device;
use crate::scenario::Scenario;
use crate::sim::{Simulation, Snapshot};
use crate::{Error, Result};

const FIRST_SPACING: u32 = 32;
const MOST_CHECKPOINTS: usize = 256;

/// What stays the same throughout a run.
#[derive(Debug)]
pub struct Cast {
    pub scenario: Scenario,
    /// What runs side by side: the scenario itself, or in a race each population alone.
    pub lanes: Vec<Scenario>,
    /// The populations of all lanes.
    pub labels: Vec<String>,
    /// Indices into the manifest's facts.
    pub paintable: Vec<usize>,
    pub device: String,
}

/// The lanes on reaching a tick, before its dabs.
struct Checkpoint {
    tick: u32,
    lanes: Vec<Snapshot>,
}

pub struct Timeline {
    recipe: Arc<Recipe>,
    cast: Arc<Cast>,
    lanes: Vec<Simulation>,
    tick: u32,
    horizon: u32,
    checkpoints: Vec<Checkpoint>,
    checkpoint_bytes: usize,
    most_checkpoints: usize,
    spacing: u32,
    samples: Samples,
}

impl Timeline {
    /// `scenario` is the recipe's, and checkpoints take at most `budget_bytes`.
    pub fn new(recipe: Recipe, scenario: Scenario, device: &Device, budget_bytes: usize) -> Result<Self> {
        let scenarios = recipe.lanes(&scenario);
        let compile = |lane| Simulation::compile(lane, device, Some(1));
        let lanes: Vec<_> = scenarios.iter().map(compile).collect::<Result<_>>()?;
        let layouts = lanes.iter().map(|lane| lane.engine().layout());
        let checkpoint_bytes: usize =
            layouts.map(|layout| layout.replica_bytes() + 4 * layout.terrain_words).sum();
        let populations = scenarios.iter().flat_map(|lane| &lane.populations);
        let cast = Cast {
            labels: populations.map(|population| population.label.clone()).collect(),
            paintable: lanes[0].paintable_facts(),
            device: format!("{}, {}", device.backend().to_uppercase(), device.describe()),
            lanes: scenarios,
            scenario,
        };
        recipe.dabs.iter().try_for_each(|dab| cast.fact_of(dab).map(drop))?;
        if !recipe.dabs.is_sorted_by_key(|dab| dab.tick) {
            return Err(Error::input("dabs", "they must be in the order of their ticks; sort them"));
        }
        let mut timeline = Self {
            recipe: Arc::new(recipe),
            cast: Arc::new(cast),
            lanes,
            tick: 0,
            horizon: 0,
            checkpoints: Vec::new(),
            checkpoint_bytes,
            most_checkpoints: (budget_bytes / checkpoint_bytes).min(MOST_CHECKPOINTS),
            spacing: FIRST_SPACING,
            samples: Samples { kept: Vec::new(), stride: 1 },
        };
        timeline.rewind(0)?;
        Ok(timeline)
    }

    pub fn recipe(&self) -> &Arc<Recipe> {
        &self.recipe
    }

    pub fn cast(&self) -> &Arc<Cast> {
        &self.cast
    }

    pub fn lanes(&self) -> &[Simulation] {
        &self.lanes
    }

    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The furthest tick that has been reached.
    pub fn horizon(&self) -> u32 {
        self.horizon
    }

    /// Whether the ticks have run out, or every agent is done.
    pub fn is_over(&self) -> bool {
        self.tick >= self.cast.scenario.ticks || self.lanes.iter().all(|lane| lane.clock().is_over)
    }

    pub fn checkpoint_bytes(&self) -> usize {
        self.checkpoints.len() * self.checkpoint_bytes
    }

    /// The sum of the lanes' digests.
    pub fn digest(&self) -> Result<u64> {
        self.lanes.iter().try_fold(0u64, |sum, lane| Ok(sum.wrapping_add(lane.digest()?)))
    }

    /// Goes to a tick, or to the scenario's last if that is earlier.
    pub fn seek(&mut self, tick: u32) -> Result<()> {
        let tick = tick.min(self.cast.scenario.ticks);
        self.approach(tick)?;
        self.advance(tick - self.tick)
    }

    /// The tick at which [`Self::approach`] would stop.
    pub(super) fn nearest_before(&self, tick: u32) -> u32 {
        let checkpoint = self.checkpoints.iter().rfind(|own| own.tick <= tick).map_or(0, |own| own.tick);
        if (checkpoint..=tick).contains(&self.tick) { self.tick } else { checkpoint }
    }

    /// Gets as near to a tick as is possible without running or passing it.
    pub(super) fn approach(&mut self, tick: u32) -> Result<()> {
        if self.nearest_before(tick) == self.tick { Ok(()) } else { self.rewind(tick) }
    }

    fn rewind(&mut self, tick: u32) -> Result<()> {
        if let Some(checkpoint) = self.checkpoints.iter().rfind(|own| own.tick <= tick) {
            self.lanes.iter_mut().zip(&checkpoint.lanes).for_each(|(lane, snapshot)| lane.restore(snapshot));
            self.tick = checkpoint.tick;
        } else {
            let replica = self.recipe.replica;
            self.lanes.iter_mut().try_for_each(|lane| lane.start(replica..replica + 1))?;
            self.tick = 0;
        }
        self.apply_due_dabs()
    }

    pub fn advance(&mut self, ticks: u32) -> Result<()> {
        let until = self.tick.saturating_add(ticks).min(self.cast.scenario.ticks);
        while self.tick < until {
            let next_dab = self.recipe.dabs.get(self.dabs_until(self.tick)).map_or(until, |dab| dab.tick);
            let stop = until.min(next_dab).min((self.tick + 1).next_multiple_of(self.spacing));
            self.lanes.iter_mut().try_for_each(|lane| lane.advance(stop - self.tick))?;
            (self.tick, self.horizon) = (stop, self.horizon.max(stop));
            self.keep_checkpoint()?;
            self.apply_due_dabs()?;
        }
        Ok(())
    }

    /// When there is no room for another, they are kept twice as far apart.
    fn keep_checkpoint(&mut self) -> Result<()> {
        let is_new = self.checkpoints.last().is_none_or(|last| last.tick < self.tick);
        while is_new && self.most_checkpoints > 0 && self.tick.is_multiple_of(self.spacing) {
            if self.checkpoints.len() < self.most_checkpoints {
                let lanes = self.lanes.iter().map(Simulation::snapshot).collect::<Result<_>>()?;
                self.checkpoints.push(Checkpoint { tick: self.tick, lanes });
                break;
            }
            self.spacing *= 2;
            self.checkpoints.retain(|own| own.tick.is_multiple_of(self.spacing));
        }
        Ok(())
    }

    /// How many dabs there are up to the end of a tick.
    fn dabs_until(&self, tick: u32) -> usize {
        self.recipe.dabs.partition_point(|dab| dab.tick <= tick)
    }

    fn apply_due_dabs(&mut self) -> Result<()> {
        let (recipe, tick) = (Arc::clone(&self.recipe), self.tick);
        let due = recipe.dabs.partition_point(|dab| dab.tick < tick)..self.dabs_until(tick);
        recipe.dabs[due].iter().try_for_each(|dab| self.apply(dab))
    }

    fn apply(&mut self, dab: &Dab) -> Result<()> {
        let Some(fact) = self.cast.fact_of(dab)? else { return Ok(()) };
        self.lanes.iter_mut().try_for_each(|lane| lane.paint(fact, dab.value, dab.at, dab.radius))
    }

    /// Paints one of the world's facts at the present tick. What had been run beyond it is forgotten,
    /// but later dabs stay.
    pub fn paint(&mut self, dab: Dab) -> Result<()> {
        if dab.is_wall() {
            return Err(Error::input("the brush", "walls are part of the map; add them to the recipe"));
        }
        let (tick, index) = (self.tick, self.dabs_until(self.tick));
        self.apply(&dab)?;
        Arc::make_mut(&mut self.recipe).dabs.insert(index, Dab { tick, ..dab });
        self.checkpoints.retain(|own| own.tick <= tick);
        self.samples.kept.retain(|own| own.tick <= tick);
        self.horizon = tick;
        Ok(())
    }

    /// The present scores, which join [`Self::samples`] if one is due.
    pub fn measure(&mut self) -> Result<Sample> {
        let sample = Sample::take(self.tick, &self.lanes)?;
        self.samples.add(&sample);
        Ok(sample)
    }

    pub(super) fn samples(&self) -> &Samples {
        &self.samples
    }
}

impl Cast {
    /// The index of a dab's fact, or `None` for a wall.
    fn fact_of(&self, dab: &Dab) -> Result<Option<usize>> {
        let facts = &self.scenario.world.manifest.facts;
        let found = self.paintable.iter().copied().find(|&index| facts[index].name == dab.fact);
        let greatest = found.map_or(1, |index| facts[index].max);
        let problem = if found.is_none() && !dab.is_wall() {
            format!("this world has no `{}` that can be painted", dab.fact)
        } else if u32::from(dab.value) > greatest || dab.radius > Dab::GREATEST_RADIUS {
            format!("its value is at most {greatest}, and its radius at most {}", Dab::GREATEST_RADIUS)
        } else {
            return Ok(found);
        };
        Err(Error::input(format!("the dab at tick {}", dab.tick), problem + "; remove it"))
    }
}
