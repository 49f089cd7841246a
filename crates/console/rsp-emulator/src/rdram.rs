//! The task's own copy of RDRAM. Only the pages that it writes are copied.

use std::borrow::Cow;

use gfxlens_gbi::memory::{PhysicalAddr, Rdram};

use crate::dmem::WORD;
use crate::provenance::Author;

pub(crate) const PAGE_SIZE: usize = 0x1000;
/// DMA and the RDP have addresses of 24 bits.
const PAGES: usize = (1 << 24) / PAGE_SIZE;

pub(crate) struct RdramCopy<'a> {
    original: &'a Rdram,
    pages: Vec<Option<Box<Page>>>,
}

struct Page {
    bytes: [u8; PAGE_SIZE],
    authors: [Author; PAGE_SIZE / WORD],
}

/// An address's page, and its offset there.
fn split(at: PhysicalAddr) -> (usize, usize) {
    (at.get() as usize / PAGE_SIZE, at.get() as usize % PAGE_SIZE)
}

/// The bytes from an address to the end of its page.
pub(crate) fn rest_of_page(at: PhysicalAddr) -> usize {
    PAGE_SIZE - split(at).1
}

impl<'a> RdramCopy<'a> {
    pub(crate) fn new(original: &'a Rdram) -> Self {
        Self { original, pages: std::iter::repeat_with(|| None).take(PAGES).collect() }
    }

    /// Bytes within one page. Microcodes read lists ahead of their ends, so what the input lacks is zero and no error.
    pub(crate) fn read(&self, at: PhysicalAddr, len: usize) -> Cow<'_, [u8]> {
        let (page, offset) = split(at);
        match &self.pages[page] {
            Some(page) => Cow::Borrowed(&page.bytes[offset..][..len]),
            None => self.original.read_or_zero(at, len),
        }
    }

    pub(crate) fn author(&self, at: PhysicalAddr) -> Author {
        let (page, offset) = split(at);
        self.pages[page].as_ref().map_or(Author::NONE, |page| page.authors[offset / WORD])
    }

    /// The bytes and the authors of whole words within one page, to write to.
    pub(crate) fn words_mut(&mut self, at: PhysicalAddr, len: usize) -> (&mut [u8], &mut [Author]) {
        let (index, offset) = split(at);
        let page = self.pages[index].get_or_insert_with(|| {
            let mut page = Box::new(Page { bytes: [0; PAGE_SIZE], authors: [Author::NONE; PAGE_SIZE / WORD] });
            let start = PhysicalAddr::new((index * PAGE_SIZE) as u32);
            page.bytes.copy_from_slice(&self.original.read_or_zero(start, PAGE_SIZE));
            page
        });
        (&mut page.bytes[offset..][..len], &mut page.authors[offset / WORD..][..len / WORD])
    }

    /// Puts bytes in place from the start of a page on.
    pub(crate) fn place(&mut self, start: PhysicalAddr, bytes: &[u8]) {
        for (index, part) in bytes.chunks(PAGE_SIZE).enumerate() {
            self.words_mut(start.plus((index * PAGE_SIZE) as u32), part.len()).0.copy_from_slice(part);
        }
    }
}
