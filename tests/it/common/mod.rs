//! Helpers for the integration tests.

pub mod runs;
pub mod workshop;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use percepta::backend::gpu::Gpu;

/// Passes on what a test needs. If that is missing the test should return: it is reported as skipped,
/// or fails where `CI` is set.
fn needed<T>(found: Option<T>, what: &str) -> Option<T> {
    if found.is_none() {
        assert!(std::env::var_os("CI").is_none(), "{what} is missing, and CI may not skip tests");
        // The harness hides what a passing test prints with `eprintln!`.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        writeln!(std::io::stderr(), "skipped {test}: {what} is missing").expect("standard error is open");
    }
    found
}

/// The file or folder at `path` under `../shared`, as in `shared("data/ros")`.
pub fn shared(path: &str) -> Option<PathBuf> {
    let full = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    needed(full.exists().then_some(full), &format!("../shared/{path}"))
}

/// The best wgpu adapter. Each call opens its own device, so that one test never sees another's errors.
pub fn adapter() -> Option<Gpu> {
    static ADAPTERS: LazyLock<Vec<wgpu::Adapter>> = LazyLock::new(percepta::backend::gpu::adapters);
    needed(ADAPTERS.first(), "a wgpu adapter").map(|adapter| Gpu::on(adapter).unwrap())
}

pub fn is_exhaustive() -> bool {
    std::env::var_os("PERCEPTA_EXHAUSTIVE").is_some()
}
