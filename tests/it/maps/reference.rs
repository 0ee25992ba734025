//! Published maps, against counts that other programs made.

use std::collections::HashMap;
use std::path::Path;

use percepta::scenario::{Map, Problem};

use super::{drawing, regions};
use crate::common::shared;
use crate::common::workshop::{MANIFEST, Workshop, assert_refused};

type Row = HashMap<String, String>;

fn rows(path: &Path) -> Vec<Row> {
    let rows: Vec<Row> = csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect();
    assert!(!rows.is_empty());
    rows
}

fn numbers<const N: usize>(row: &Row, columns: [&str; N]) -> [u32; N] {
    columns.map(|column| row[column].parse().unwrap())
}

fn load(workshop: &Workshop, file: &Path) -> Map {
    (*workshop.pond("", &["--map", file.to_str().unwrap()]).unwrap().map).clone()
}

#[test]
fn moving_ai_maps_have_their_passable_counts() {
    let Some(folder) = shared("data/movingai") else { return };
    for folder in [folder.join("odd"), folder] {
        for row in rows(&folder.join("maps.csv")) {
            let map = load(&Workshop::new(), &folder.join(&row["map"]));
            let found = [map.width, map.height, map.passable() as u32, regions(&map) as u32];
            assert_eq!(
                found,
                numbers(&row, ["width", "height", "passable", "components_4"]),
                "{}",
                row["map"]
            );
        }
    }
}

#[test]
fn moving_ai_problems_find_their_maps_and_cells() {
    let Some(folder) = shared("data/movingai") else { return };
    let workshop = Workshop::new();
    let load = |file: &str, options: &[&str]| {
        workshop.pond("", &[&["--scen", folder.join(file).to_str().unwrap()], options].concat())
    };
    for row in rows(&folder.join("maps.csv")) {
        let scenario = load(&row["scen"], &[]).unwrap();
        assert_eq!(
            [scenario.replicas, scenario.map.passable() as u32],
            numbers(&row, ["problems_in_scen", "passable"])
        );
        for expected in rows(&folder.join(row["map"].replace(".map", ".expected.csv"))) {
            let [index, x, y, goal_x, goal_y] =
                numbers(&expected, ["index", "start_x", "start_y", "goal_x", "goal_y"]);
            assert_eq!(scenario.problems[index as usize], Problem { start: [x, y], goal: [goal_x, goal_y] });
        }
    }
    // Its sixth problem ends one row below the map.
    let odd = "odd/Instance-16-0-7.map.scen";
    assert_eq!(load(odd, &["--problems=5"]).unwrap().problems[4], Problem { start: [13, 6], goal: [10, 1] });
    assert_refused(load(odd, &[]), ".scen:7", "(15, 16) is off");
}

#[test]
fn ros_maps_have_their_free_counts() {
    let Some(folder) = shared("data/ros") else { return };
    for row in rows(&folder.join("expected.csv")) {
        let map = load(&Workshop::new(), &folder.join(&row["yaml"]));
        assert_eq!(
            [map.width, map.height, map.passable() as u32],
            numbers(&row, ["width", "height", "free"])
        );
    }
}

#[test]
fn lakes_and_sugar_are_read_as_they_are_published() {
    let Some(data) = shared("data") else { return };
    let workshop = Workshop::new();
    workshop.write("pond/world.toml", MANIFEST.replace("\"123\"", "\"1234S\""));
    assert_eq!(drawing(&load(&workshop, &data.join("mdp/frozenlake-4x4.txt"))), "S.../.H.H/...H/H..G");
    let file = data.join("findings/sugar-map.txt");
    let sugar: usize =
        std::fs::read_to_string(&file).unwrap().split_whitespace().map(|n| n.parse::<usize>().unwrap()).sum();
    let map = load(&workshop, &file);
    assert_eq!((map.width, map.height, map.passable()), (50, 50, 2500));
    assert_eq!((1..=4).map(|n| n * map.count(&n.to_string())).sum::<usize>(), sugar);
}
