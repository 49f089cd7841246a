//! The data memory. Addresses wrap round it, and no access needs to be aligned.

use gfxlens_gbi::memory::PhysicalAddr;

use crate::provenance::{Author, Source};

/// Bytes in DMEM, and in IMEM.
pub(crate) const MEMORY_SIZE: usize = 0x1000;
/// Bytes in the unit of DMA and of RDP commands.
pub(crate) const WORD: usize = 8;
const WORDS: usize = MEMORY_SIZE / WORD;

pub(crate) struct Dmem {
    pub(crate) bytes: [u8; MEMORY_SIZE],
    tags: [Tag; WORDS],
    /// The command being carried out, with which stores are marked.
    pub(crate) author: Author,
}

/// Where a word's content comes from: DMA or a store.
#[derive(Clone, Copy, Default)]
struct Tag {
    source: Source,
    author: Author,
}

fn offset(address: u32) -> usize {
    address as usize % MEMORY_SIZE
}

impl Dmem {
    pub(crate) fn new() -> Self {
        Self { bytes: [0; MEMORY_SIZE], tags: [Tag::default(); WORDS], author: Author::NONE }
    }

    #[inline(always)]
    pub(crate) fn read<const N: usize>(&self, address: u32) -> [u8; N] {
        self.read_unwrapped(address).unwrap_or_else(|| self.read_each(address))
    }

    /// `None` if the bytes wrap.
    #[inline(always)]
    pub(crate) fn read_unwrapped<const N: usize>(&self, address: u32) -> Option<[u8; N]> {
        self.bytes[offset(address)..].first_chunk().copied()
    }

    #[cold]
    #[inline(always)]
    fn read_each<const N: usize>(&self, address: u32) -> [u8; N] {
        std::array::from_fn(|index| self.bytes[(offset(address) + index) % MEMORY_SIZE])
    }

    #[inline(always)]
    pub(crate) fn write<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        let start = offset(address);
        let Some(place) = self.bytes[start..].first_chunk_mut() else { return self.write_wrapped(address, bytes) };
        *place = bytes;
        for word in 0..N.div_ceil(WORD) {
            self.tags[(start / WORD + word) % WORDS] = Tag { source: Source::NONE, author: self.author };
        }
    }

    #[cold]
    #[inline(never)]
    fn write_wrapped<const N: usize>(&mut self, address: u32, bytes: [u8; N]) {
        self.write_each(address, &bytes);
    }

    /// A write of any number of bytes.
    pub(crate) fn write_each(&mut self, address: u32, bytes: &[u8]) {
        for (index, &byte) in bytes.iter().enumerate() {
            let at = (offset(address) + index) % MEMORY_SIZE;
            self.bytes[at] = byte;
            self.tags[at / WORD] = Tag { source: Source::NONE, author: self.author };
        }
    }

    #[inline(always)]
    pub(crate) fn source(&self, address: u32) -> Source {
        self.tags[offset(address) / WORD].source
    }

    /// Notes that DMA has filled `len` bytes, which do not wrap.
    pub(crate) fn mark_copied(&mut self, start: usize, len: usize, from: PhysicalAddr) {
        for (index, tag) in self.tags[start / WORD..][..len / WORD].iter_mut().enumerate() {
            *tag = Tag { source: Source::at(from.plus((index * WORD) as u32)), author: Author::NONE };
        }
    }

    pub(crate) fn forget_sources(&mut self) {
        self.tags.fill(Tag::default());
    }

    /// The author of a word that is on its way out. One that has not been stored since it last left is a ready-made
    /// word, and belongs to the command that sends it.
    pub(crate) fn take_author(&mut self, address: u32) -> Author {
        std::mem::take(&mut self.tags[offset(address) / WORD].author).or(self.author)
    }
}
