//! How many replicas go in a batch, and whether they fit.

use indicatif::HumanBytes;

use crate::kernel::Kernels;
use crate::scenario::Scenario;
use crate::{Error, Result};

/// Kernels index buffers and invocations with 31 bits.
const MOST_WORDS: usize = i32::MAX as usize;

/// The largest batch of at most `wanted` that divides the run evenly, with no buffer over `buffer_words`
/// unless a single replica's is.
pub(super) fn batch_size(scenario: &Scenario, kernels: &Kernels, wanted: usize, buffer_words: usize) -> u32 {
    let layout = &kernels.layout;
    let widest_buffer = layout.buffers().map(|buffer| layout.replica_words(buffer)).max().unwrap_or(1);
    let widest_pass = kernels.passes.iter().map(|pass| pass.width as usize).max().unwrap_or(1);
    let most = wanted.min(buffer_words.min(MOST_WORDS) / widest_buffer).min(MOST_WORDS / widest_pass);
    let batches = scenario.replicas.div_ceil(most.clamp(1, scenario.replicas as usize) as u32);
    scenario.replicas.div_ceil(batches)
}

/// The memory that this process could still get.
pub(super) fn available_bytes() -> usize {
    let Ok(mut system) = sysinfo::System::new() else { return usize::MAX };
    system.refresh_memory();
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    system.available_memory().min(limit) as usize
}

/// Refuses buffers that cannot be indexed, or that exceed `available` bytes together.
pub(super) fn check_fits(scenario: &Scenario, buffer_words: &[usize], available: usize) -> Result<()> {
    let needed = HumanBytes(4 * buffer_words.iter().sum::<usize>() as u64);
    if needed.0 > available as u64 {
        Err(too_large(
            scenario,
            &format!("needs {needed} of memory, and {} is free", HumanBytes(available as u64)),
        ))
    } else if buffer_words.iter().any(|&words| words > MOST_WORDS) {
        Err(too_large(scenario, &format!("needs {needed} of memory, with more than 8 GiB in one buffer")))
    } else {
        Ok(())
    }
}

pub(super) fn too_large(scenario: &Scenario, how: &str) -> Error {
    let (agents, map) = (scenario.agents(), &scenario.map);
    let message = format!(
        "a replica of {agents} agents on {} x {} cells {how}; use fewer agents, a smaller map, or a smaller \
         `memory` for the populations",
        map.width, map.height
    );
    Error::input(&scenario.places.agents, message)
}
