//! Continuous motion in fixed point, against `f64` trigonometry.

use std::f64::consts::TAU;

use crate::common::runs::*;

const UNIT: f64 = 4096.0;

#[test]
fn sines_and_headings_are_as_exact_as_they_claim() {
    let program = "const MEMORY_WORDS = 4u * UNIT;
        fn decide() -> Action {
            let offset = Cell(vec2(random_below(16001u), random_below(16001u))) - 8000;
            set_memory(4u * percept.tick, u32(sine(percept.tick)));
            set_memory(4u * percept.tick + 1u, u32(offset.x));
            set_memory(4u * percept.tick + 2u, u32(offset.y));
            set_memory(4u * percept.tick + 3u, heading_of(offset));
            return WAIT;
        }";
    let memory = &memories(&finish(&scripted(program, "--ticks 4096 --set map.size=1"), &cpu(1)))[0];
    for (angle, words) in (0..).zip(memory.chunks(4)) {
        let [sine, x, y, heading] = std::array::from_fn(|index| f64::from(words[index] as i32));
        assert!(
            (sine / UNIT - (f64::from(angle) / UNIT * TAU).sin()).abs() < 0.002,
            "sine({angle}) = {sine}"
        );
        let turns = heading / UNIT - x.atan2(-y) / TAU;
        let degrees = (turns - turns.round()).abs() * 360.0;
        assert!(degrees <= 0.4, "heading_of({x}, {y}) is {degrees} degrees off");
    }
}

#[test]
fn glides_follow_their_heading_and_stay_on_the_map() {
    let program = "const MEMORY_WORDS = 4u * TICKS;
        fn decide() -> Action {
            let at = percept.situation.at * i32(UNIT) + percept.within_cell;
            let heading = random_below(UNIT);
            let speed = random_between(1u, UNIT);
            set_memory(4u * percept.tick, u32(at.x));
            set_memory(4u * percept.tick + 1u, u32(at.y));
            set_memory(4u * percept.tick + 2u, heading);
            set_memory(4u * percept.tick + 3u, speed);
            return glide(heading, speed);
        }";
    const SIDE: f64 = 6.0;
    let scenario =
        scripted(program, "--ticks 300 --replicas 20 --set map.size=6 --set environment.top_speed=0.9");
    let (mut free, mut stopped) = (0, 0);
    for memory in memories(&finish(&scenario, &cpu(1))) {
        let log: Vec<[f64; 4]> = memory
            .chunks(4)
            .map(|words| std::array::from_fn(|at| f64::from(words[at] as i32) / UNIT))
            .collect();
        for (&[x, y, heading, speed], &[next_x, next_y, ..]) in log.iter().zip(&log[1..]) {
            assert!((0.0..SIDE).contains(&next_x) && (0.0..SIDE).contains(&next_y));
            let (sin, cos) = (heading * TAU).sin_cos();
            let (aim_x, aim_y) = (x + 0.9 * speed * sin, y - 0.9 * speed * cos);
            let crosses = |from: f64, to: f64| from.floor() != to.floor();
            let is_off = !(0.0..SIDE).contains(&aim_x) || !(0.0..SIDE).contains(&aim_y);
            let near = |found: f64, expected: f64| (found - expected).abs() < 0.003;
            if is_off || (crosses(x, aim_x) && crosses(y, aim_y)) {
                // A wall or a corner stops one coordinate, or both, at the edge of the cell.
                let stop = |from: f64, to: f64| to.clamp(from.floor(), from.floor() + 1.0);
                assert!(near(next_x, aim_x) || near(next_x, stop(x, aim_x)));
                assert!(near(next_y, aim_y) || near(next_y, stop(y, aim_y)));
                assert!(!(crosses(x, next_x) && crosses(y, next_y)), "a corner was cut");
                stopped += 1;
            } else {
                assert!(
                    near(next_x, aim_x) && near(next_y, aim_y),
                    "({next_x}, {next_y}) for ({aim_x}, {aim_y})"
                );
                free += 1;
            }
        }
    }
    assert!(free > 3000 && stopped > 300, "{free} free glides and {stopped} stopped");
}
