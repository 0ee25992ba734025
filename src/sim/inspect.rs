//! Why an agent is about to do what it does: its next decision, made again on a copy.

use super::{Position, Simulation};
use crate::Result;
use crate::backend::{Backend, Batch, Device};
use crate::kernel::{self, Buffer, Params, Stage, Table};
use crate::scenario::{Manifest, Scenario};

/// `CERTAIN` of the shaders.
const CERTAIN: f32 = (1 << 30) as f32;

/// An agent's next decision. Actions go by name.
#[derive(Debug, Clone, PartialEq)]
pub struct Inspection {
    /// What it senses, a phrase for each thing.
    pub percept: Vec<String>,
    /// The names of the facts in [`CellBelief::chances`]: `wall`, `agent`, then the world's.
    pub facts: Vec<String>,
    /// The cells that it sees or remembers, at most 128 by 128 around it.
    pub cells: Vec<CellBelief>,
    /// For a program that follows the world's rules.
    pub advice: Option<Advice>,
    /// What is left of its plan: each action, and the cell that it should lead to.
    pub plan: Vec<(String, Position)>,
    /// What the plan is for, if the program has goals.
    pub goal: Option<String>,
    /// The expected score of the best course that begins with each action, if the program weighs them.
    /// Where it searches, that is net of the price that it puts on time.
    pub utilities: Vec<(String, f64)>,
    /// `think`, if it is still paying for its thought.
    pub action: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CellBelief {
    pub cell: Position,
    pub is_in_sight: bool,
    /// From 1 for a cell in sight, to 0 for one never seen or seen too long ago.
    pub freshness: f32,
    pub chances: Vec<f32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Advice {
    pub rule: Option<String>,
    /// The actions among which the program chooses.
    pub actions: Vec<String>,
}

/// Inspects the agents of one scenario, on the CPU whatever runs the simulation.
pub struct Inspector {
    scenario: Scenario,
    copy: Option<Box<dyn Backend>>,
}

impl Inspector {
    /// Compiles nothing until the first inspection.
    pub fn new(scenario: &Scenario) -> Result<Self> {
        Ok(Self { scenario: scenario.clone(), copy: None })
    }

    /// Leaves the simulation untouched. `replica` counts within the batch.
    ///
    /// # Panics
    ///
    /// If there is no such agent, or the simulation is of another scenario.
    pub fn inspect(&mut self, simulation: &Simulation, replica: usize, agent: u32) -> Result<Inspection> {
        let (engine, scenario) = (simulation.engine(), &self.scenario);
        let (layout, id) = (engine.layout(), agent as usize);
        assert!(id < layout.agents && replica < engine.replicas().len(), "there is no such agent");
        let params =
            Params { round: agent, ..Params::new(scenario.seed, engine.replicas().start + replica as u32) };
        let batch = Batch { replicas: 1, params };
        let copy = match &mut self.copy {
            Some(copy) => copy,
            empty => empty.insert(prepare_copy(scenario, batch)?),
        };
        assert_eq!(copy.kernels().layout.replica_bytes(), layout.replica_bytes(), "another scenario");

        // Only an accessible environment shows timers and other agents' bodies, which may be many.
        let population = layout.populations.partition_point(|own| own.first_agent <= id) - 1;
        let own = layout.populations[population];
        let row = |index: usize, words: usize| index * words..(index + 1) * words;
        let whole = |table: Table| (table.into(), 0..layout.replica_words(table.into()));
        let mut parts: Vec<(Buffer, _)> = vec![whole(Table::Headers), whole(Table::Planes)];
        parts.push((Table::Minds.of(Some(population)), row(id - own.first_agent, own.mind_words)));
        if scenario.class.accessible {
            parts.extend([whole(Table::Cells), whole(Table::Agents)]);
        } else {
            parts.push((Table::Agents.into(), row(id, layout.agent.words)));
        }
        for (buffer, words) in parts {
            let first = replica * layout.replica_words(buffer);
            copy.write(
                buffer,
                words.start,
                &engine.backend.read(buffer, first + words.start..first + words.end)?,
            );
        }
        let passes: Vec<_> = copy.kernels().stage(Stage::Inspect).collect();
        copy.execute(&passes, batch)?;

        let module = &copy.kernels().modules[population + 1];
        let [first, end] = ["SLOT_EXPLANATION", "SLOT_WORDS"].map(|name| module.constant(name) as usize);
        let words = copy.read(Table::Scratch.of(Some(population)), first..end)?;
        Ok(Explanation { words: &words, module, scenario }.read())
    }
}

fn prepare_copy(scenario: &Scenario, batch: Batch) -> Result<Box<dyn Backend>> {
    let mut copy = Device::inspecting(scenario)?;
    copy.write(Table::Terrain.into(), 0, &kernel::terrain(scenario, &copy.kernels().layout));
    let passes: Vec<_> = copy.kernels().stage(Stage::Prepare).collect();
    copy.execute(&passes, batch)?;
    Ok(copy)
}

/// What `shaders/agents/shared/explain.wgsl` wrote.
struct Explanation<'a> {
    words: &'a [u32],
    module: &'a kernel::Kernel,
    scenario: &'a Scenario,
}

fn position(word: u32) -> Position {
    Position { x: word & 0xffff, y: word >> 16 }
}

impl Explanation<'_> {
    fn from(&self, name: &str) -> &[u32] {
        &self.words[self.module.constant(&format!("EXPLAINED_{name}")) as usize..]
    }

    fn manifest(&self) -> &Manifest {
        &self.scenario.world.manifest
    }

    fn action(&self, code: u32) -> String {
        let own = code.checked_sub(1).and_then(|index| self.manifest().actions.get(index as usize));
        match own {
            Some(action) => &action.name,
            None if code == self.module.constant("THINKING") => "think",
            None if code == self.module.constant("GIVE_UP") && self.module.constant("CAN_GIVE_UP") != 0 => {
                "give up"
            }
            None => "wait",
        }
        .to_owned()
    }

    fn read(&self) -> Inspection {
        let manifest = self.manifest();
        let own_facts = manifest.facts.iter().map(|fact| fact.name.as_str());
        let facts: Vec<_> = ["wall", "agent"].into_iter().chain(own_facts).map(String::from).collect();
        let cells = self.cells();
        let steps = self.from("PLAN").chunks(2).take(self.from("PLAN_LENGTH")[0] as usize);
        let plan: Vec<_> = steps.map(|step| (self.action(step[0]), position(step[1]))).collect();
        let goal = self.from("GOAL")[0] as usize;
        let beyond = (goal == manifest.goals.len()).then(|| "Look beyond what it remembers".to_owned());
        let utilities = (0..).zip(&self.from("UTILITIES")[..=manifest.actions.len()]);
        let known = utilities.filter(|&(_, &utility)| utility as i32 != i32::MIN);
        let unit = kernel::score_of_utility(self.scenario);
        Inspection {
            percept: self.percept(&facts, &cells),
            advice: self.advice(),
            goal: manifest.goals.get(goal).cloned().or(beyond).filter(|_| !plan.is_empty()),
            utilities: known
                .map(|(code, &utility)| (self.action(code), f64::from(utility as i32) * unit))
                .collect(),
            action: self.action(self.from("ACTION")[0]),
            facts,
            cells,
            plan,
        }
    }

    fn cells(&self) -> Vec<CellBelief> {
        let [corner, size] = [0, 1].map(|word| position(self.from("AREA")[word]));
        let (map, words) = (&self.scenario.map, self.module.constant("EXPLAINED_CELL_WORDS") as usize);
        let cell = |(index, words): (u32, &[u32])| CellBelief {
            cell: Position {
                x: (corner.x + index % size.x) % map.width,
                y: (corner.y + index / size.x) % map.height,
            },
            is_in_sight: words[0] != 0,
            freshness: words[1] as f32 / CERTAIN,
            chances: words[2..].iter().map(|&chance| chance as f32 / CERTAIN).collect(),
        };
        (0..size.x * size.y).zip(self.from("CELLS").chunks(words)).map(cell).collect()
    }

    fn advice(&self) -> Option<Advice> {
        let &[best, fallback, rule, ..] = self.from("ADVICE") else { return None };
        let set = if best != 0 { best } else { fallback };
        let actions = (0..32).filter(|code| set >> code & 1 == 1).map(|code| self.action(code)).collect();
        (set != 0).then(|| Advice {
            rule: self.manifest().rules.get(rule as usize).map(|(_, words)| words.clone()),
            actions,
        })
    }

    fn percept(&self, facts: &[String], cells: &[CellBelief]) -> Vec<String> {
        let (manifest, sensed) = (self.manifest(), self.from("PERCEPT"));
        let (at, cues, signals) = (position(sensed[0]), sensed[3], &sensed[5..9]);
        let mut phrases = vec![format!("at ({}, {})", at.x, at.y)];
        if self.module.constant("FACINGS") > 1 {
            phrases.push(format!("facing {}", ["north", "east", "south", "west"][sensed[1] as usize % 4]));
        }
        phrases.extend((sensed[2] != 0).then(|| format!("inventory {}", sensed[2])));
        phrases.extend(
            (0..)
                .zip(&manifest.cues)
                .filter(|(bit, _)| cues >> bit & 1 == 1)
                .map(|(_, cue)| cue.name.clone()),
        );
        let is_hidden =
            |index: usize| !self.scenario.class.accessible && index >= 2 && manifest.facts[index - 2].hidden;
        for (index, fact) in facts.iter().enumerate().skip(1).filter(|&(index, _)| !is_hidden(index)) {
            let showing = cells.iter().filter(|cell| cell.is_in_sight && cell.chances[index] > 0.5);
            let (here, elsewhere): (Vec<_>, Vec<_>) = showing.partition(|cell| cell.cell == at);
            phrases.extend((index > 1 && !here.is_empty()).then(|| format!("{fact} here")));
            let plural = if elsewhere.len() == 1 { "" } else { "s" };
            phrases.extend(
                (!elsewhere.is_empty()).then(|| format!("{fact} on {} other cell{plural}", elsewhere.len())),
            );
        }
        let signals: Vec<_> = signals.iter().map(|&signal| signal as i32).collect();
        phrases.extend(
            (!manifest.signals.is_empty()).then(|| format!("signals {signals:?}, for {}", manifest.signals)),
        );
        phrases
    }
}
