//! Helpers for the integration tests.

use std::io::Write;
use std::path::{Path, PathBuf};

/// The file or folder at `path` under `../shared`, as in `shared("data/ros")`. If it is missing, the
/// calling test should return: it is reported as skipped, or fails where `CI` is set.
pub fn shared(path: &str) -> Option<PathBuf> {
    let full = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    if full.exists() {
        return Some(full);
    }
    assert!(std::env::var_os("CI").is_none(), "../shared/{path} is missing, and CI may not skip tests");
    // The harness hides what a passing test prints with `eprintln!`.
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    writeln!(std::io::stderr(), "skipped {test}: ../shared/{path} is missing")
        .expect("standard error is open");
    None
}
