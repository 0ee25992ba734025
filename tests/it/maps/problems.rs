//! `--scen` and `--problems`.

use percepta::Result;
use percepta::scenario::{Problem, Scenario};

use crate::common::workshop::{Workshop, assert_refused, mangle};

const PROBLEMS: &str =
    "version 1\n0\tmaps/my yard.map\t3\t2\t0\t0\t2\t1\t3\n0\tmaps/my yard.map\t3\t2\t2\t0\t0\t1\t3\n";

fn load(problems: impl AsRef<[u8]>, options: &[&str]) -> Result<Scenario> {
    let workshop = Workshop::new();
    workshop.write("my yard.map", "height 2\nwidth 3\nmap\n.@.\n...\n");
    let file =
        "world = 'pond'\nticks = 5\nreplicas = 9\nmap.size = 8\n[[population]]\nagent = 'reflex'\ncount = 4";
    workshop.load(file, &[&["--scen", &workshop.write("p.scen", problems)], options].concat())
}

#[test]
fn each_problem_is_a_replica_with_one_agent() {
    let all = load(PROBLEMS, &[]).unwrap();
    assert_eq!(
        all.problems,
        [Problem { start: [0, 0], goal: [2, 1] }, Problem { start: [2, 0], goal: [0, 1] }]
    );
    assert_eq!((all.replicas, all.agents(), all.ticks, all.map.passable()), (2, 1, 10_000, 5));
    let first = load(PROBLEMS, &["--problems=1", "--replicas=1", "--ticks=20"]).unwrap();
    assert_eq!((first.replicas, first.ticks, first.problems.len()), (1, 20, 1));
    let spaced = load("0 elsewhere 3 2 1 0 2 1", &["--set=map.text=['...', '...']"]).unwrap();
    assert_eq!(spaced.problems, [Problem { start: [1, 0], goal: [2, 1] }]);
}

#[test]
fn bad_problems_are_refused_with_their_line() {
    for (right, wrong, line, words) in [
        ("2\t0\t0\t1", "1\t0\t0\t1", 3, "start (1, 0) is in a wall"),
        ("0\t0\t2\t1", "0\t0\t1\t0", 2, "goal (1, 0) is in a wall"),
        ("0\t0\t2\t1", "0\t0\t3\t1", 2, "off the 3x2 map"),
        ("0\t0\t2\t1", "-1\t0\t2\t1", 2, "`start x` must be a whole number"),
        ("3\t2\t2", "2\t3\t2", 3, "for a map of 2x3"),
        ("0\t1\t3\n", "0", 3, "this line has 7"),
        ("my yard", "lost", 2, "give --map"),
        ("yard.map\t3\t2\t2", "lawn.map\t3\t2\t2", 3, "another map"),
    ] {
        assert_refused(load(PROBLEMS.replace(right, wrong), &[]), &format!("p.scen:{line}"), words);
    }
    assert_refused(load("version 1\n", &[]), "p.scen", "no problems");
}

#[test]
fn options_that_conflict_with_problems_are_refused() {
    assert_refused(load(PROBLEMS, &["--problems=3"]), "--problems", "only 2 problems");
    assert_refused(load(PROBLEMS, &["--problems=0"]), "--problems", "at least 1");
    assert_refused(load(PROBLEMS, &["--replicas=3"]), "--replicas", "--problems");
    assert_refused(load(PROBLEMS, &["--agents=2"]), "--agents", "one agent");
    assert_refused(load(PROBLEMS, &["--set=starts=enumerate"]), "enumerate", "gives the starts");
    assert_refused(load(PROBLEMS, &["--set=world=vacuum"]), "--scen", "takes no starts");
    assert_refused(Workshop::new().pond("", &["--problems=1"]), "--problems", "add --scen");
}

#[test]
fn mangled_problems_never_panic() {
    let mut random = fastrand::Rng::with_seed(4);
    let accepted: Vec<_> =
        (0..300).filter_map(|_| load(mangle(PROBLEMS.as_bytes(), &mut random), &[]).ok()).collect();
    assert!((1..300).contains(&accepted.len()));
    for scenario in accepted {
        assert_eq!(scenario.problems.len(), scenario.replicas as usize);
        let mut ends = scenario.problems.iter().flat_map(|problem| [problem.start, problem.goal]);
        assert!(ends.all(|[x, y]| scenario.map.cell(x, y) == Some(b'.')));
    }
}
