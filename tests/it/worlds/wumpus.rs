//! `wumpus`, against the rules of Russell & Norvig's section 7.2. Rooms are `[x, y]` from the upper left.

use percepta::scenario::Scenario;
use percepta::sim::{Life, Position, Score, Simulation};

use super::{COMPASS, Results, assert_mean, cells, distances, mean, played_by, read_json, rewritten};
use crate::common::runs::*;
use crate::common::shared;

type Room = [i32; 2];
const ENTRANCE: Room = [0, 3];

struct Cave {
    pits: Vec<Room>,
    wumpus: Room,
    gold: Room,
}

fn is_inside(room: Room) -> bool {
    room.iter().all(|at| (0..4).contains(at))
}

fn beside([x, y]: Room) -> impl Iterator<Item = Room> {
    COMPASS.into_iter().map(move |[dx, dy]| [x + dx, y + dy]).filter(|&room| is_inside(room))
}

impl Cave {
    fn all(scenario: &Scenario) -> Vec<Self> {
        let snapshot = Simulation::new(scenario, &cpu(2)).unwrap().snapshot().unwrap();
        let read = |replica| {
            let rooms = |fact| -> Vec<_> {
                let found = cells(&scenario.map).filter(|&cell| snapshot.fact(replica, fact, cell) != 0);
                found.map(|Position { x, y }| [x as i32, y as i32]).collect()
            };
            let [[wumpus], [gold]] = ["wumpus", "gold"].map(|fact| rooms(fact).try_into().expect("just one"));
            Self { pits: rooms("pit"), wumpus, gold }
        };
        (0..scenario.replicas as usize).map(read).collect()
    }

    fn is_fair(&self) -> bool {
        let step = |room| (is_inside(room) && !self.pits.contains(&room)).then_some(room);
        distances(ENTRANCE, step).contains_key(&self.gold)
    }

    /// The percepts before each action, as `RECORDER` packs them, the score and the ending.
    fn play(&self, actions: &[u8]) -> (Vec<u32>, f64, Life) {
        let (mut at, mut facing, mut percepts, mut score) = (ENTRANCE, 1, Vec::new(), 0.0);
        let [mut has_gold, mut has_shot, mut has_killed, mut bump, mut scream] = [false; 5];
        for action in actions {
            let stench = at == self.wumpus || beside(at).any(|room| room == self.wumpus);
            let breeze = beside(at).any(|room| self.pits.contains(&room));
            percepts.push(pack([stench, breeze, at == self.gold && !has_gold, bump, scream]));
            (bump, scream, score) = (false, false, score - 1.0);
            let ahead = |far: i32| [0, 1].map(|axis| at[axis] + far * COMPASS[facing][axis]);
            match action {
                b'F' if is_inside(ahead(1)) => at = ahead(1),
                b'F' => bump = true,
                b'L' => facing = (facing + 3) % 4,
                b'R' => facing = (facing + 1) % 4,
                b'G' => has_gold |= at == self.gold,
                b'S' if !has_shot => {
                    scream = (1..4).any(|far| ahead(far) == self.wumpus);
                    (has_shot, has_killed, score) = (true, scream, score - 10.0);
                }
                b'C' if at == ENTRANCE => {
                    return (percepts, score + 1000.0 * f64::from(has_gold), Life::Finished);
                }
                _ => {}
            }
            if self.pits.contains(&at) || (at == self.wumpus && !has_killed) {
                return (percepts, score - 1000.0, Life::Died);
            }
        }
        (percepts, score, Life::Active)
    }
}

/// In the book's order: stench, breeze, glitter, bump and scream. The bit above them says that it perceived.
fn pack(senses: [bool; 5]) -> u32 {
    senses.into_iter().rev().fold(1, |bits, sense| 2 * bits + u32::from(sense))
}

const RECORDER: &str = "
    const MEMORY_WORDS = TICKS;
    fn decide() -> Action {
        let cues = u32(feels(STENCH)) + 2u * u32(feels(BREEZE)) + 4u * u32(feels(GLITTER));
        set_memory(percept.tick, cues + 8u * u32(percept.signals.z) + 16u * u32(percept.signals.w) + 32u);
        return SCRIPT[percept.tick];
    }";

/// As `Cave::play`, in each of the scenario's caves.
fn play(scenario: &Scenario, actions: &[u8]) -> Vec<(Vec<u32>, f64, Life)> {
    let names = "const F = FORWARD; const L = TURN_LEFT; const R = TURN_RIGHT; \
                 const G = GRAB; const S = SHOOT; const C = CLIMB;";
    let script: String = actions.iter().flat_map(|&action| [char::from(action), ',']).collect();
    let scenario = Scenario { ticks: actions.len() as u32, ..scenario.clone() };
    let scenario = played_by(scenario, &format!("{names} const SCRIPT = array({script}); {RECORDER}"));
    let mut simulation = finish(&scenario, &cpu(2));
    let (scores, lives) = (components::<Score>(&mut simulation), components::<Life>(&mut simulation));
    let percepts =
        memories(&simulation).into_iter().map(|words| words.into_iter().filter(|&word| word != 0).collect());
    percepts.zip(scores).zip(lives).map(|((percepts, score), life)| (percepts, score.0, life)).collect()
}

#[test]
fn the_textbooks_cave_plays_as_the_book_tells() {
    let figure_7_2 = "fn generate(cell: Cell) {
            let room = 10 * (cell.x + 1) + 4 - cell.y;
            put(PIT, cell, u32(room == 31 || room == 33 || room == 44));
            put(WUMPUS, cell, u32(room == 13));
            put(GOLD, cell, u32(room == 23));
        }
        fn unused(";
    let scenario = rewritten(builtin("wumpus", "--replicas 1"), "fn generate(", figure_7_2);
    let (nothing, stench, breeze, glitter, bump, scream) = (0, 1, 2, 4, 8, 16);
    for (actions, last_percept, score, life) in [
        ("C", nothing, -1, Life::Finished),
        ("FC", breeze, -2, Life::Active),
        ("FF", breeze, -1002, Life::Died),
        ("RFG", bump, -3, Life::Active),
        ("LFF", stench, -1003, Life::Died),
        ("LSF", scream, -13, Life::Active),
        ("SLSFF", stench, -1015, Life::Died),
        ("LSFFG", stench, -15, Life::Active),
        ("FLFFG", stench + breeze + glitter, -5, Life::Active),
        ("FLFFGG", stench + breeze, -6, Life::Active),
        ("FLFFGLLFFRFC", nothing, 988, Life::Finished),
        ("FLFFLLFFRFC", nothing, -11, Life::Finished),
    ] {
        let (percepts, found_score, found_life) = play(&scenario, actions.as_bytes()).remove(0);
        let found = (percepts[actions.len() - 1] - 32, found_score, found_life);
        assert_eq!(found, (last_percept, f64::from(score), life), "{actions}");
    }
}

#[test]
fn random_scripts_in_random_caves_follow_the_rules() {
    let scenario = builtin("wumpus", "--replicas 500");
    let (caves, mut random, mut endings) = (Cave::all(&scenario), fastrand::Rng::with_seed(7), Vec::new());
    // Chance alone seldom brings gold home, so some scripts begin with a round trip.
    for opening in ["F", "LF", "FGLLF", "LSFGRRF"].repeat(3) {
        let mut actions: Vec<_> = (0..40).map(|_| b"FFFFLLRGGSC"[random.usize(..11)]).collect();
        actions.splice(..0, opening.bytes());
        let expected: Vec<_> = caves.iter().map(|cave| cave.play(&actions)).collect();
        assert!(play(&scenario, &actions) == expected, "{}", String::from_utf8_lossy(&actions));
        endings.extend(expected.into_iter().map(|(_, score, life)| (life, score > 0.0)));
    }
    for ending in
        [(Life::Active, false), (Life::Died, false), (Life::Finished, false), (Life::Finished, true)]
    {
        assert!(endings.contains(&ending), "no script ended as {ending:?}");
    }
}

#[test]
fn caves_are_drawn_as_the_book_says() {
    let Some(file) = shared("data/mdp/wumpus.json") else { return };
    let (answers, scenario) = (read_json(&file), builtin("wumpus", "--replicas 100000"));
    let caves = Cave::all(&scenario);
    let check = |what: &str, expected: f64, holds: &dyn Fn(&Cave) -> bool| {
        assert_mean(&caves.iter().map(|cave| f64::from(holds(cave))).collect::<Vec<_>>(), expected, what);
    };
    for room in cells(&scenario.map).map(|cell| [cell.x as i32, cell.y as i32]) {
        let open = f64::from(room != ENTRANCE);
        check(&format!("a pit in {room:?}"), open * 0.2, &|cave| cave.pits.contains(&room));
        check(&format!("the wumpus in {room:?}"), open / 15.0, &|cave| cave.wumpus == room);
        check(&format!("the gold in {room:?}"), open / 15.0, &|cave| cave.gold == room);
    }
    check("the gold with the wumpus", 1.0 / 15.0, &|cave| cave.gold == cave.wumpus);
    let exact = |key: &str, holds: &dyn Fn(&Cave) -> bool| check(key, answers[key].as_f64().unwrap(), holds);
    exact("gold_in_pit", &|cave| cave.pits.contains(&cave.gold));
    exact("gold_in_pit_or_every_neighbour_a_pit", &|cave| {
        cave.pits.contains(&cave.gold) || beside(cave.gold).all(|room| cave.pits.contains(&room))
    });
    exact("no_pit_free_path_from_start_to_gold", &|cave| !cave.is_fair());
}

#[test]
fn size_and_pit_chance_are_settings() {
    let options = "--replicas 5000 --set map.size=7x5 --set environment.pit_chance=0.1";
    let caves = Cave::all(&builtin("wumpus", options));
    assert_mean(&caves.iter().map(|cave| cave.pits.len() as f64).collect::<Vec<_>>(), 3.4, "pits");
    let results = Results::of(&builtin("wumpus", &format!("{options} --agent goal-based")), &cpu(2));
    assert!(mean(&results.metric("died")) == 0.0 && mean(&results.metric("gold")) > 0.3);
}

#[test]
fn programs_meet_their_marks_over_100_000_caves() {
    let scenario = |options: &str| builtin("wumpus", &format!("--replicas 100000 {options}"));
    let fair: Vec<_> = Cave::all(&scenario("")).iter().map(|cave| f64::from(cave.is_fair())).collect();
    for program in ["random", "reflex", "model-based", "goal-based", "utility-based"] {
        let results = Results::of(&scenario(&format!("--agent {program}")), &cpu(2));
        let (score, gold, died) =
            (mean(&results.scores), results.metric("gold"), mean(&results.metric("died")));
        println!("{program}: {score}, with gold {} and died {died}", mean(&gold));
        assert!(mean(&gold) <= 0.737 && gold.iter().zip(&fair).all(|(gold, fair)| gold <= fair), "{program}");
        match program {
            "goal-based" => assert!(died == 0.0 && score >= 265.0, "it scores {score}, and {died} die"),
            "utility-based" => assert!(score >= 335.0, "it scores {score}"),
            _ => {}
        }
    }
}

#[test]
fn with_the_cave_in_view_planners_win_just_the_fair_caves() {
    for program in ["goal-based", "utility-based"] {
        let scenario = builtin("wumpus", &format!("--agent {program} --set environment.accessible=true"));
        let results = Results::of(&scenario, &cpu(2));
        let won = Cave::all(&scenario).into_iter().zip(results.metric("gold"));
        let wrong = won.filter(|(cave, gold)| f64::from(cave.is_fair()) != *gold).count();
        assert_eq!((wrong, mean(&results.metric("died"))), (0, 0.0), "{program}");
    }
}

#[test]
fn several_agents_play_one_cave_independently() {
    let options = "--replicas 500 --set map.size=4";
    let together = builtin("wumpus", &format!("{options} --agent goal-based --agent random --agent reflex"));
    let first_scores = finish(&together, &cpu(2)).tally().unwrap().scores.into_iter().step_by(3);
    assert!(first_scores.eq(Results::of(&together.alone(0), &cpu(2)).scores));
}
