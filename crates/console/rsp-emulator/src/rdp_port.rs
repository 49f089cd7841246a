//! The RDP's command registers. It reads from a FIFO in RDRAM, or straight from DMEM over the XBUS.

use gfxlens_gbi::memory::PhysicalAddr;
use gfxlens_gbi::rdp::{Assembler, Item};
use gfxlens_rsp::MAX_STREAM_ITEMS;

use crate::dma::{Memories, WHOLE_WORDS};
use crate::dmem::WORD;
use crate::provenance::Author;
use crate::rdram::rest_of_page;

// `DPC_STATUS`, as it is read.
const XBUS_DMEM_DMA: u32 = 1 << 0;
const FREEZE: u32 = 1 << 1;
const FLUSH: u32 = 1 << 2;
const CBUF_READY: u32 = 1 << 7;
const START_VALID: u32 = 1 << 10;

/// Room for a usual frame, so that the stream is seldom moved.
const USUAL_STREAM_ITEMS: usize = 2048;

#[derive(Default)]
pub(crate) struct RdpPort {
    /// `DPC_START`.
    pub(crate) start: u32,
    /// `DPC_END`.
    pub(crate) end: u32,
    /// `DPC_CURRENT`.
    pub(crate) current: u32,
    status: u32,
    assembler: Assembler,
    /// That of the first of the assembler's words.
    opener: Author,
    pub(crate) stream: Vec<Item>,
    pub(crate) authors: Vec<Option<u32>>,
}

/// Applies a write to a status register, in which one bit clears a flag and the next sets it. Both do nothing.
pub(crate) fn with_flag(status: u32, flag: u32, clear_and_set: u32) -> u32 {
    match clear_and_set & 0b11 {
        0b01 => status & !flag,
        0b10 => status | flag,
        _ => status,
    }
}

fn address(value: u32) -> u32 {
    PhysicalAddr::new(value).get() & WHOLE_WORDS
}

impl RdpPort {
    pub(crate) fn new() -> Self {
        Self { stream: Vec::with_capacity(USUAL_STREAM_ITEMS), ..Self::default() }
    }

    pub(crate) fn status(&self) -> u32 {
        self.status | CBUF_READY
    }

    pub(crate) fn set_status(&mut self, value: u32) {
        for (index, flag) in [XBUS_DMEM_DMA, FREEZE, FLUSH].into_iter().enumerate() {
            self.status = with_flag(self.status, flag, value >> (2 * index));
        }
    }

    /// A start waits for its end, and until then no other is taken.
    pub(crate) fn set_start(&mut self, value: u32) {
        if self.status & START_VALID == 0 {
            self.start = address(value);
        }
        self.status |= START_VALID;
    }

    pub(crate) fn set_end(&mut self, value: u32) {
        self.end = address(value);
        if self.status & START_VALID != 0 {
            self.current = self.start;
        }
        self.status &= !START_VALID;
    }

    pub(crate) fn is_mid_command(&self) -> bool {
        !self.assembler.pending().is_empty()
    }

    pub(crate) fn is_overfull(&self) -> bool {
        self.stream.len() > MAX_STREAM_ITEMS
    }

    /// Takes the words up to the end, and says how many those were.
    pub(crate) fn drain(&mut self, memories: &mut Memories) -> usize {
        let first = self.current;
        while self.current < self.end && self.status & FREEZE == 0 && !self.is_overfull() {
            if self.status & XBUS_DMEM_DMA != 0 {
                let author = memories.dmem.take_author(self.current);
                self.take(memories.dmem.read(self.current), || author);
                continue;
            }
            let at = PhysicalAddr::new(self.current);
            let bytes = memories.rdram.read(at, rest_of_page(at).min((self.end - self.current) as usize));
            for &word in bytes.as_chunks().0 {
                // The RDP may be pointed at ready commands, which no store has marked.
                let at = PhysicalAddr::new(self.current);
                self.take(word, || memories.rdram.author(at).or(memories.dmem.author));
            }
        }
        (self.current - first) as usize / WORD
    }

    #[inline(always)]
    fn take(&mut self, word: [u8; WORD], author: impl FnOnce() -> Author) {
        if !self.is_mid_command() {
            self.opener = author();
        }
        if let Some(item) = self.assembler.push(u64::from_be_bytes(word)) {
            self.stream.push(item);
            self.authors.push(self.opener.index());
        }
        self.current += WORD as u32;
    }
}
