//! Finds libultra's `OSTask` structures by their shape.

use gfxlens_gbi::memory::{PhysicalAddr, RDRAM_SIZE};
use gfxlens_rsp_emulator::os_task::{
    self, BOOT, BOOT_SIZE, DATA, DATA_SIZE, FLAGS, LIST, LIST_SIZE, M_GFXTASK, TEXT, TYPE, Words, YIELD_DATA,
};

use crate::Version;

/// All the `OS_TASK_*` flags.
const KNOWN_FLAGS: u32 = 0xFF;
/// The size of each of the RSP's two memories.
const RSP_MEMORY: u32 = 0x1000;
/// Of the headers, and of the structures that they point to.
const ALIGNMENT: usize = 8;
/// The search ends here. A program has a handful.
const MAX_HEADERS: usize = 1024;

/// The header of a graphics task.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub(crate) at: PhysicalAddr,
    pub(crate) list: PhysicalAddr,
    /// 0 if the program does not fill it in. The microcodes do not read it.
    pub(crate) list_size: u32,
    pub(crate) version: Option<Version>,
    /// Whether its pointers are physical, as in the copy that `osSpTaskLoad` makes of the task that it starts.
    pub(crate) is_physical: bool,
    pub(crate) words: Words,
}

impl Header {
    /// The microcode's text, unless this is libultra's copy of a task that has yielded, with saved state for its data.
    pub(crate) fn text_at_start(&self) -> Option<PhysicalAddr> {
        pointer(self.words[TEXT]).filter(|_| pointer(self.words[DATA]) != pointer(self.words[YIELD_DATA]))
    }
}

/// A physical, KSEG0 or KSEG1 address of something aligned in RDRAM.
fn pointer(word: u32) -> Option<PhysicalAddr> {
    let physical = PhysicalAddr::new(word);
    let offset = physical.get() as usize;
    let is_valid = matches!(word >> 24, 0x00 | 0x80 | 0xA0) && (1..RDRAM_SIZE).contains(&offset);
    (is_valid && offset.is_multiple_of(ALIGNMENT)).then_some(physical)
}

/// The list, if these words may be a graphics task's header.
pub(crate) fn list_of(words: &Words) -> Option<PhysicalAddr> {
    if words[TYPE] == M_GFXTASK && words[FLAGS] & !KNOWN_FLAGS == 0 { pointer(words[LIST]) } else { None }
}

/// Without a version to vouch for it, a header must have all that the RSP needs to start.
fn is_filled_in(words: &Words) -> bool {
    let [boot, text, data, list] = [BOOT, TEXT, DATA, LIST].map(|field| pointer(words[field]));
    let are_apart = text != data && text != list && data != list;
    let has_sizes = [BOOT_SIZE, DATA_SIZE].iter().all(|&field| (0x40..=RSP_MEMORY).contains(&words[field]));
    boot.and(text).is_some_and(|text| text.get() >= 0x400) && are_apart && has_sizes
}

/// Where version strings start, in ascending order.
pub(crate) fn version_starts(memory: &[u8]) -> impl Iterator<Item = usize> {
    let openings = Version::OPENINGS.into_iter().flat_map(|opening| memchr::memmem::find_iter(memory, opening));
    let mut starts: Vec<_> = openings.filter(|&at| Version::starts(&memory[at..])).collect();
    starts.sort_unstable();
    starts.into_iter()
}

/// The headers in big-endian memory, in order of address.
pub(crate) fn find(memory: &[u8]) -> Vec<Header> {
    let versions: Vec<_> = version_starts(memory).collect();
    let read = |at: usize| {
        let bytes: &[u8; size_of::<Words>()] = memory[at..].first_chunk()?;
        let words: Words = std::array::from_fn(|index| u32::from_be_bytes(bytes.as_chunks().0[index]));
        let list = list_of(&words).filter(|list| (list.get() as usize) < memory.len())?;
        let data = pointer(words[DATA])?.get() as usize;
        let data_end = data + os_task::data_size(&words) as usize;
        let start = versions.get(versions.partition_point(|&start| start < data)).filter(|&&start| start < data_end);
        let version = start.and_then(|&start| Version::read(&memory[start..]));
        let (at, is_physical) = (PhysicalAddr::new(at as u32), words[LIST] == list.get());
        let is_task = version.is_some() || is_filled_in(&words);
        is_task.then_some(Header { at, list, list_size: words[LIST_SIZE], version, is_physical, words })
    };
    let type_word = M_GFXTASK.to_be_bytes();
    let starts = memchr::memmem::find_iter(memory, &type_word).filter(|at| at.is_multiple_of(ALIGNMENT));
    starts.filter_map(read).take(MAX_HEADERS).collect()
}
