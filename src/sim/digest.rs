//! A hash of each replica's state that does not depend on how it was stored or scheduled.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Engine;
use crate::Result;
use crate::kernel::Table;

pub(super) fn replica_digests(engine: &Engine) -> Result<Vec<u64>> {
    let layout = engine.layout();
    let first_replica = u64::from(engine.replicas().start);
    let mut digests = vec![0u64; engine.replicas().len()];
    let mut timers = Vec::new();
    for buffer in layout.buffers() {
        let (table, population) = buffer.table();
        let row_words = match table {
            Table::Agents => layout.agent.words,
            Table::Minds => population.map_or(0, |index| layout.populations[index].mind_words),
            _ => layout.replica_words(buffer),
        };
        engine.for_each_row(buffer, row_words, |replica, index, row| {
            let state = match table {
                Table::Headers => &row[layout.header.tick..],
                Table::Cells => {
                    timers.clear();
                    timers.extend(
                        row[..layout.timer_words].iter().map(|timer| timer & layout.timer_state_bits),
                    );
                    &timers
                }
                _ => row,
            };
            // Replicas and agents each number less than 2^29, and buffers less than 2^6.
            let place = (first_replica + replica as u64) << 35 | (index as u64) << 6 | buffer.0 as u64;
            digests[replica] =
                digests[replica].wrapping_add(xxh3_64_with_seed(bytemuck::cast_slice(state), place));
        })?;
    }
    Ok(digests)
}
