//! The buffers on the device, each split into banks that fit a binding.

use std::ops::Range;

use wgpu::BufferUsages;

use super::Gpu;
use crate::Result;
use crate::kernel::Buffer;

pub(super) struct Storage {
    bank_words: usize,
    buffers: Vec<Vec<wgpu::Buffer>>,
}

impl Storage {
    pub fn new(gpu: &Gpu, buffer_words: &[usize], bank_words: usize) -> Self {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let banks = |&words: &usize| {
            (0..words)
                .step_by(bank_words)
                .map(|start| gpu.buffer((words - start).min(bank_words), usage))
                .collect()
        };
        Self { bank_words, buffers: buffer_words.iter().map(banks).collect() }
    }

    pub fn banks(&self, buffer: Buffer) -> &[wgpu::Buffer] {
        &self.buffers[buffer.0]
    }

    pub fn bytes(&self) -> usize {
        self.buffers.iter().flatten().map(|bank| bank.size() as usize).sum()
    }

    /// Each bank that holds some of `words`, with their range in it.
    pub fn pieces(
        &self,
        buffer: Buffer,
        words: Range<usize>,
    ) -> impl Iterator<Item = (&wgpu::Buffer, Range<usize>)> {
        self.banks(buffer).iter().enumerate().filter_map(move |(index, bank)| {
            let within = |word: usize| word.saturating_sub(index * self.bank_words).min(self.bank_words);
            Some((bank, within(words.start)..within(words.end))).filter(|(_, range)| !range.is_empty())
        })
    }

    pub fn read(&self, gpu: &Gpu, buffer: Buffer, words: Range<usize>) -> Result<Vec<u32>> {
        let mut read = Vec::with_capacity(words.len());
        self.pieces(buffer, words).try_for_each(|(bank, range)| gpu.download(bank, range, &mut read))?;
        Ok(read)
    }

    pub fn write(&self, gpu: &Gpu, buffer: Buffer, first_word: usize, mut words: &[u32]) {
        for (bank, range) in self.pieces(buffer, first_word..first_word + words.len()) {
            let (piece, rest) = words.split_at(range.len());
            gpu.queue.write_buffer(bank, 4 * range.start as u64, bytemuck::cast_slice(piece));
            words = rest;
        }
    }
}
