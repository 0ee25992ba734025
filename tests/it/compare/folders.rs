//! Resuming, merging and reproducing.

use std::fs;
use std::process::Stdio;

use percepta::study::compare::{Folder, open};

use super::*;

fn sweep() -> String {
    format!("{SMALL} {QUICK} --vary environment.sensor_range=0,1,2,3,4")
}

#[test]
fn killing_sharding_and_threads_change_no_file() {
    let (workshop, study) = (Workshop::new(), format!("compare {}", sweep()));
    text_of(&workshop, &format!("{study} --out whole --threads 1"));
    let expected = contents(&workshop.path("whole"));
    assert!(expected.contains_key(Path::new("report.html")));

    let mut child =
        command(&workshop, &format!("{study} --out killed")).stdout(Stdio::null()).spawn().unwrap();
    let first = workshop.path("killed/runs/000001/0.json");
    while !first.exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let written = || first.metadata().unwrap().modified().unwrap();
    let before = written();
    workshop.write("killed/.writing/half", "{");
    text_of(&workshop, &format!("{study} --out killed --threads 3"));
    assert_eq!((contents(&workshop.path("killed")), written()), (expected.clone(), before));

    for (shard, out) in [("1/3", "a"), ("2/3", "b"), ("3/3", "a")] {
        text_of(&workshop, &format!("{study} --shard {shard} --out {out}"));
    }
    refuse(&workshop, "merge a", "environment 2 of 5 is not finished");
    refuse(&workshop, "reproduce a", "not finished");
    text_of(&workshop, "merge b a --out merged");
    assert_eq!(contents(&workshop.path("merged")), expected);
}

#[test]
fn an_opened_folder_gives_the_comparison_that_filled_it() {
    let (workshop, plan) = (Workshop::new(), plan(&sweep()).unwrap());
    let folder = Folder::create(&workshop.path("out"), &plan, false).unwrap();
    let comparison = compare(&plan, &cpu(2), Some(&folder), &mut ()).unwrap();
    assert_eq!(open(&Folder::open(folder.path()).unwrap()).unwrap(), comparison);
    refuse(&workshop, &format!("compare {} --out out", sweep()), "another comparison is writing");
}

#[test]
fn a_folder_with_something_else_in_it_is_left_alone() {
    let workshop = Workshop::new();
    for map in ["a.txt", "b.txt"] {
        workshop.write(map, "...\n");
    }
    let study =
        format!("compare vacuum {QUICK} --agents 1 --ticks 5 --replicas 2 --vary map.file=a.txt,b.txt");
    text_of(&workshop, &format!("{study} --out one"));
    text_of(&workshop, &format!("{study} --seed 2 --shard 1/2 --out two"));
    text_of(&workshop, "run vacuum-two-squares --out three");
    let all = || ["one", "two", "three"].map(|name| contents(&workshop.path(name)));
    let before = all();
    refuse(&workshop, &format!("{study} --seed 2 --out one"), "different study");
    refuse(&workshop, &format!("{study} --out three"), "but no study");
    refuse(&workshop, "merge one two --out four", "differs");
    refuse(&workshop, "merge one --out two", "different study");
    refuse(&workshop, "reproduce three", "no study.json");
    workshop.write("b.txt", "....\n");
    refuse(&workshop, &format!("{study} --out one"), "other files");
    assert_eq!(all(), before);

    workshop.write("one/runs/000001/0.json", "{");
    refuse(&workshop, "merge one", "0.json: it is damaged");
    workshop.write("one/study.json", r#"{"format": 2}"#);
    refuse(&workshop, "merge one", "format 2");
}

#[test]
fn reproduce_notices_another_digest_and_a_changed_program() {
    let workshop = Workshop::new();
    workshop.write("mine.wgsl", "fn decide() -> Action { return WAIT; }");
    text_of(&workshop, &format!("compare {SMALL} --agent random --agent mine.wgsl --out out"));
    assert!(text_of(&workshop, "reproduce out --threads 1").contains("all 2 digests"));
    let mismatches = || {
        let output = command(&workshop, "reproduce out --json").output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        found["mismatches"]
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own["found"]["agent"].clone())
            .collect::<Vec<_>>()
    };
    workshop.write("mine.wgsl", "fn decide() -> Action { return SUCK; }");
    assert_eq!(mismatches(), ["mine"]);
    let manifest = fs::read_to_string(workshop.path("out/manifest.json")).unwrap();
    workshop.write("out/manifest.json", manifest.replacen(r#""digest": ""#, r#""digest": "0"#, 1));
    assert_eq!(mismatches(), ["random", "mine"]);
}

#[test]
fn an_unwritable_folder_is_refused() {
    let workshop = Workshop::new();
    workshop.write("file", "");
    refuse(&workshop, "compare vacuum --out file/out", "cannot write here");
}

/// A limit on the size of files makes writes fail part way, as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_finished_results_whole_and_the_study_resumes() {
    let workshop = Workshop::new();
    let study =
        format!("compare vacuum-two-squares {QUICK} --ticks 5 --set starts=random --vary replicas=4,4000");
    let limited = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {study} --threads 1 --out out");
    let mut shell = Command::new("sh");
    shell.current_dir(workshop.path("")).args(["-c", &limited, env!("CARGO_BIN_EXE_percepta")]);
    assert_bad_input(shell.output().unwrap(), "cannot write here");

    let folder = Folder::open(&workshop.path("out")).unwrap();
    assert!(folder.environments().map(|finished| finished.is_ok()).eq([true, false]));
    text_of(&workshop, &format!("{study} --out out"));
    text_of(&workshop, &format!("{study} --out fresh"));
    assert_eq!(contents(&workshop.path("out")), contents(&workshop.path("fresh")));
}
