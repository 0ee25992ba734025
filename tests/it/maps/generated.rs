//! The three layouts.

use percepta::scenario::{Layout, Map};

use super::{drawing, regions};
use crate::common::workshop::{Workshop, assert_refused};

fn sizes() -> impl Iterator<Item = (u32, u32)> {
    (1..=24).flat_map(|width| (1..=24).map(move |height| (width, height))).chain([
        (64, 64),
        (201, 3),
        (2, 300),
    ])
}

#[test]
fn every_layout_is_one_region_at_every_size() {
    for (seed, (width, height)) in (0..).zip(sizes()) {
        for layout in [Layout::Open, Layout::Rooms, Layout::Maze] {
            let map = layout.generate(width, height, seed);
            assert_eq!(map.cells.len(), (width * height) as usize);
            assert_eq!(regions(&map), 1, "{layout:?} {}", drawing(&map));
            assert!(layout != Layout::Open || map.passable() == map.cells.len());
        }
    }
}

#[test]
fn a_maze_is_a_tree_that_fills_half_the_map() {
    for (seed, (width, height)) in (0..).zip(sizes()) {
        let map = Layout::Maze.generate(width, height, seed);
        let floor = |x, y| map.cell(x, y) == Some(Map::FLOOR);
        let cells = (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).filter(|&(x, y)| floor(x, y));
        let links: usize =
            cells.map(|(x, y)| usize::from(floor(x + 1, y)) + usize::from(floor(x, y + 1))).sum();
        assert_eq!(links, map.passable() - 1, "{}", drawing(&map));
        assert!(2 * map.passable() >= map.cells.len(), "{}", drawing(&map));
    }
}

#[test]
fn rooms_leave_about_85_percent_passable() {
    for seed in 0..20 {
        let share = Layout::Rooms.generate(64, 64, seed).passable() as f64 / 4096.0;
        assert!((0.84..0.87).contains(&share), "{share}");
    }
}

/// Published results depend on these maps staying as they are.
#[test]
fn a_seed_gives_the_same_map_for_ever() {
    for (layout, hash) in [(Layout::Rooms, 0x3a68_ac45_6c62_5ba3), (Layout::Maze, 0x9f74_7337_00ec_29db)] {
        let map = layout.generate(64, 64, 1);
        assert_eq!(xxhash_rust::xxh3::xxh3_64(&map.cells), hash, "{layout:?}");
        assert_ne!(map, layout.generate(64, 64, 2));
    }
}

#[test]
fn each_source_refines_or_replaces_the_map_of_the_last() {
    let workshop = Workshop::new();
    let map = |body, options: &[&str]| (*workshop.pond(body, options).unwrap().map).clone();
    let (rooms, file) = ("[map]\nlayout = 'rooms'\nsize = [20, 30]", "[map]\nfile = 'm.txt'");
    let path = workshop.write("m.txt", ".#");
    assert_eq!(map(rooms, &["--seed=4"]), Layout::Rooms.generate(20, 30, 4));
    for size in ["--set=map.size=32x16", "--set=map.size=[32, 16]", "--set=map.size=32,16"] {
        assert_eq!(map(rooms, &[size]), Layout::Rooms.generate(32, 16, 1));
    }
    assert_eq!(map(rooms, &["--set=map.layout=Maze"]), Layout::Maze.generate(20, 30, 1));
    assert_eq!(map(file, &["--set=map.size=5"]), Layout::Maze.generate(5, 5, 1));
    assert_eq!(drawing(&map(file, &[])), ".#");
    assert_eq!(drawing(&map(rooms, &["--map", &path])), ".#");

    assert_refused(
        workshop.pond(&format!("{rooms}\nfile = 'm.txt'"), &[]),
        "s.toml:5",
        "both `file` and `layout`",
    );
    assert_refused(workshop.pond("", &["--map", &path, "--set=map.size=4"]), "--map", "both");
    assert_refused(workshop.pond("map.size = [0, 4]", &[]), "s.toml:2", "from 1 to 1000");
    assert_refused(workshop.pond("map.size = [4, 4, 4]", &[]), "s.toml:2", "a pair");
    assert_refused(
        workshop.load("world = 'vacuum'\nmap.size = 16385", &["--agent=reflex"]),
        "s.toml:2",
        "to 16384",
    );
}
