//! The instruction memory, which only DMA can write.

use std::ops::Range;

use crate::dmem::MEMORY_SIZE;

/// Bytes in an instruction.
pub(crate) const INSTRUCTION_SIZE: usize = 4;
/// How many instructions it holds.
pub(crate) const INSTRUCTIONS: usize = MEMORY_SIZE / INSTRUCTION_SIZE;

pub(crate) struct Imem {
    bytes: [u8; MEMORY_SIZE],
    /// The indices of the instructions that may have changed since they were decoded.
    pub(crate) changed: Option<Range<usize>>,
}

impl Imem {
    pub(crate) fn new() -> Self {
        Self { bytes: [0; MEMORY_SIZE], changed: Some(0..INSTRUCTIONS) }
    }

    pub(crate) fn bytes(&self) -> &[u8; MEMORY_SIZE] {
        &self.bytes
    }

    pub(crate) fn instruction(&self, index: usize) -> u32 {
        u32::from_be_bytes(self.bytes.as_chunks().0[index])
    }

    /// The bytes must not wrap.
    pub(crate) fn write(&mut self, start: usize, bytes: &[u8]) {
        let place = &mut self.bytes[start..][..bytes.len()];
        // Some microcodes load an overlay each time that they need it.
        if place == bytes {
            return;
        }
        place.copy_from_slice(bytes);
        let new = start / INSTRUCTION_SIZE..(start + bytes.len()).div_ceil(INSTRUCTION_SIZE);
        let old = self.changed.take().unwrap_or(new.clone());
        self.changed = Some(old.start.min(new.start)..old.end.max(new.end));
    }
}
