//! Copies between RDRAM and the RSP's two memories, in rows of whole 64-bit words.

use std::ops::Range;

use gfxlens_gbi::memory::{PhysicalAddr, RDRAM_SIZE};

use crate::dmem::{Dmem, MEMORY_SIZE, WORD};
use crate::execution::Write;
use crate::imem::Imem;
use crate::rdram::{RdramCopy, rest_of_page};

/// The bit of `SP_MEM_ADDR` that picks IMEM.
pub(crate) const IMEM: u32 = 0x1000;
/// Addresses and lengths lose their low three bits.
pub(crate) const WHOLE_WORDS: u32 = !(WORD as u32 - 1);
/// The length and the skip of `SP_RD_LEN` and `SP_WR_LEN`, in whole words.
const LENGTH_MASK: u32 = 0xFFF & WHOLE_WORDS;

/// The three memories, and the DMA engine between them.
pub(crate) struct Memories<'a> {
    pub(crate) dmem: Dmem,
    pub(crate) imem: Imem,
    pub(crate) rdram: RdramCopy<'a>,
    /// `SP_MEM_ADDR`.
    pub(crate) local_address: u32,
    /// `SP_DRAM_ADDR`.
    pub(crate) rdram_address: PhysicalAddr,
    /// The parts of RDRAM that only the task reads.
    pub(crate) scratch: Vec<Range<u32>>,
    /// The writes to other parts.
    pub(crate) writes: Vec<Write>,
}

/// The value of `SP_RD_LEN` or `SP_WR_LEN`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape(pub(crate) u32);

impl Shape {
    pub(crate) fn of_bytes(len: u32) -> Self {
        Self(len.wrapping_sub(1) & LENGTH_MASK)
    }

    fn row_bytes(self) -> usize {
        (self.0 & LENGTH_MASK) as usize + WORD
    }

    fn rows(self) -> usize {
        (self.0 >> 12 & 0xFF) as usize + 1
    }

    /// The bytes of RDRAM between two rows.
    fn skip(self) -> u32 {
        self.0 >> 20 & LENGTH_MASK
    }

    pub(crate) fn words(self) -> usize {
        self.rows() * self.row_bytes() / WORD
    }

    /// What the register reads as afterwards: the counts have run down past zero.
    pub(crate) fn when_done(self) -> u32 {
        self.skip() << 20 | LENGTH_MASK
    }
}

impl Memories<'_> {
    pub(crate) fn read_rdram(&mut self, shape: Shape) {
        self.transfer(shape, |this, start, at, len| {
            let bytes = this.rdram.read(at, len);
            if this.local_address & IMEM != 0 {
                this.imem.write(start, &bytes);
            } else {
                this.dmem.bytes[start..][..len].copy_from_slice(&bytes);
                this.dmem.mark_copied(start, len, at);
            }
        });
    }

    /// `sent_items` is how many commands the RDP has had.
    pub(crate) fn write_rdram(&mut self, shape: Shape, sent_items: usize) {
        self.transfer(shape, |this, start, at, len| {
            let (bytes, authors) = this.rdram.words_mut(at, len);
            for (index, author) in authors.iter_mut().enumerate() {
                *author = this.dmem.take_author((start + index * WORD) as u32);
            }
            let memory = if this.local_address & IMEM != 0 { this.imem.bytes() } else { &this.dmem.bytes };
            bytes.copy_from_slice(&memory[start..][..len]);
            if (at.get() as usize) < RDRAM_SIZE && !this.scratch.iter().any(|part| part.contains(&at.get())) {
                note_write(&mut this.writes, at, bytes, sent_items);
            }
        });
    }

    /// Calls `copy` with the offset in DMEM or IMEM, the address in RDRAM and the length of each stretch that neither
    /// wraps nor leaves a page.
    fn transfer(&mut self, shape: Shape, mut copy: impl FnMut(&mut Self, usize, PhysicalAddr, usize)) {
        for row in 0..shape.rows() {
            if row > 0 {
                self.rdram_address = self.rdram_address.plus(shape.skip());
            }
            let mut left = shape.row_bytes();
            while left > 0 {
                let start = self.local_address as usize % MEMORY_SIZE;
                let len = left.min(MEMORY_SIZE - start).min(rest_of_page(self.rdram_address));
                copy(self, start, self.rdram_address, len);
                self.local_address = self.local_address & IMEM | ((start + len) % MEMORY_SIZE) as u32;
                self.rdram_address = self.rdram_address.plus(len as u32);
                left -= len;
            }
        }
    }
}

fn note_write(writes: &mut Vec<Write>, at: PhysicalAddr, bytes: &[u8], after_items: usize) {
    match writes.last_mut() {
        Some(last) if last.at.plus(last.bytes.len() as u32) == at && last.after_items == after_items => {
            last.bytes.extend_from_slice(bytes);
        }
        _ => writes.push(Write { at, bytes: bytes.to_vec(), after_items }),
    }
}
