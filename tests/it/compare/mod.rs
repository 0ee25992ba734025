//! `compare`, `merge` and `reproduce`.

mod files;
mod folders;
mod plans;
mod results;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use clap::Parser;
use percepta::study::compare::{Comparison, Plan, Study, compare};

use crate::cli::{command, text_of};
use crate::common::runs::cpu;
use crate::common::workshop::Workshop;

/// A vacuum world that runs in no time.
const SMALL: &str = "vacuum --set map.size=12x12 --agents 3 --ticks 40 --replicas 12";
/// The two programs that compile fastest.
const QUICK: &str = "--agent random --agent reflex";

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    study: Study,
}

fn plan(arguments: &str) -> percepta::Result<Plan> {
    Plan::new(Arguments::parse_from(["compare"].into_iter().chain(arguments.split_whitespace())).study)
}

fn compared(arguments: &str) -> Comparison {
    compare(&plan(arguments).unwrap(), &cpu(2), None, &mut ()).unwrap()
}

#[track_caller]
fn assert_bad_input(output: Output, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && message.contains(words), "{}: {message}", output.status);
}

#[track_caller]
fn refuse(workshop: &Workshop, arguments: &str, words: &str) {
    assert_bad_input(command(workshop, arguments).output().unwrap(), words);
}

/// A hash of each file in a results folder, but for the timings.
fn contents(folder: &Path) -> BTreeMap<PathBuf, u64> {
    let mut found = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if name.file_stem().is_some_and(|stem| stem == "timings") {
            continue;
        } else if entry.path().is_dir() {
            found.extend(contents(&entry.path()).into_iter().map(|(path, hash)| (name.join(path), hash)));
        } else {
            found.insert(name, xxhash_rust::xxh3::xxh3_64(&std::fs::read(entry.path()).unwrap()));
        }
    }
    found
}
