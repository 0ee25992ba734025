//! `sugarscape`, against Epstein & Axtell's findings and a plain account of its sugar.

use std::collections::HashSet;

use percepta::kernel::Table;
use percepta::scenario::Scenario;
use percepta::sim::{Life, Metrics, Simulation};

use super::{Results, cells, mean, with_file};
use crate::common::runs::*;
use crate::common::shared;

/// On the book's landscape, and on the one that is shipped.
fn on_both_maps(options: &str) -> Vec<Scenario> {
    let books =
        shared("data/findings/sugar-map.txt").map(|map| with_file("sugarscape", "--map", &map, options));
    books.map(Result::unwrap).into_iter().chain([builtin("sugarscape", options)]).collect()
}

#[test]
fn four_hundred_agents_settle_at_the_books_carrying_capacity() {
    for scenario in on_both_maps("--replicas 16") {
        let mut simulation = Simulation::new(&scenario, &cpu(2)).unwrap();
        let [earlier, later] = [200, 300].map(|ticks| {
            simulation.advance(ticks).unwrap();
            let counts = simulation.tally().unwrap().counts;
            mean(&counts.iter().map(|counts| 400.0 - counts.died as f64).collect::<Vec<_>>())
        });
        assert!((later - 224.0).abs() <= 15.0 && earlier - later < 5.0, "{earlier}, then {later}");
    }
}

#[test]
fn with_replacement_the_gini_coefficient_nears_a_half() {
    for mut scenario in on_both_maps("--replicas 10 --agents 250 --set environment.replacement=true") {
        let [first, last] = [1, 500].map(|ticks| {
            scenario.ticks = ticks;
            mean(&Results::of(&scenario, &cpu(2)).metric("gini"))
        });
        assert!(first < 0.25 && (last - 0.5).abs() < 0.05, "{first}, then {last}");
    }
}

/// The true state of a single replica.
struct Ledger {
    sugar: Vec<i32>,
    agents: Vec<Holder>,
}

struct Holder {
    cell: usize,
    is_alive: bool,
    metabolism: i32,
    wealth: i32,
    is_newborn: bool,
    /// What the metrics say: gathered, burned, wealth and died.
    reported: [i32; 4],
}

impl Ledger {
    fn read(simulation: &mut Simulation, scenario: &Scenario) -> Self {
        let (snapshot, layout) = (simulation.snapshot().unwrap(), simulation.engine().layout().agent);
        let (places, lives) = (positions(simulation), components::<Life>(simulation));
        let metrics = components::<Metrics>(simulation);
        let holder = |(id, row): (usize, &[u32])| Holder {
            cell: (places[id].1 * scenario.map.width + places[id].0) as usize,
            is_alive: lives[id] == Life::Active,
            metabolism: row[layout.own + 1] as i32,
            wealth: row[layout.own + 2] as i32,
            is_newborn: (row[layout.own + 3] as i32) < 0,
            reported: std::array::from_fn(|metric| metrics[id].0[metric] as i32),
        };
        Self {
            sugar: cells(&scenario.map).map(|cell| snapshot.fact(0, "sugar", cell) as i32).collect(),
            agents: snapshot.words(Table::Agents, 0).chunks(layout.words).enumerate().map(holder).collect(),
        }
    }
}

#[test]
fn every_grain_of_sugar_is_accounted_for_in_every_tick() {
    for (regrowth, replacement) in [(0, false), (1, false), (3, true)] {
        let options = format!(
            "{ALL_PROGRAMS} --agents 120 --replicas 1 --set environment.regrowth={regrowth} \
             --set environment.replacement={replacement} --set environment.least_lifetime=10"
        );
        let scenario = builtin("sugarscape", &options);
        let capacity: Vec<_> = scenario
            .map
            .cells
            .iter()
            .map(|&mark| char::from(mark).to_digit(10).unwrap_or(0) as i32)
            .collect();
        let mut simulation = Simulation::new(&scenario, &cpu(2)).unwrap();
        let mut before = Ledger::read(&mut simulation, &scenario);
        assert_eq!(before.sugar, capacity);
        for tick in 0..40 {
            simulation.advance(1).unwrap();
            let after = Ledger::read(&mut simulation, &scenario);
            let (mut sugar, mut taken) = (before.sugar, HashSet::new());
            let mut actors: Vec<_> =
                before.agents.iter().zip(&after.agents).filter(|(was, _)| was.is_alive).collect();
            // An agent that starves leaves its site, bare, to one that is having a retry.
            actors.sort_by_key(|(was, is)| (is.is_alive, was.reported[0] - is.reported[0]));
            for (was, is) in actors {
                assert!(!is.is_alive || taken.insert(is.cell), "two agents share a site at tick {tick}");
                let gathered = std::mem::take(&mut sugar[is.cell]);
                let (left, died) = (was.wealth + gathered - was.metabolism, !is.is_alive || is.is_newborn);
                assert!(died == (left <= 0) || (died && replacement));
                assert!(if is.is_newborn { (5..=25).contains(&is.wealth) } else { is.wealth == left.max(0) });
                let burned = was.metabolism + if died { left } else { 0 };
                let expected = [gathered, burned, is.wealth - was.wealth, i32::from(died)];
                assert_eq!(
                    std::array::from_fn(|metric| is.reported[metric] - was.reported[metric]),
                    expected
                );
            }
            let regrown: Vec<_> =
                sugar.iter().zip(&capacity).map(|(sugar, &most)| most.min(sugar + regrowth)).collect();
            assert!(after.sugar == regrown, "sugar went astray at tick {tick} with {options}");
            before = after;
        }
        assert!(before.agents.iter().filter(|agent| agent.reported[3] > 0).count() > 100, "few have died");
    }
}
