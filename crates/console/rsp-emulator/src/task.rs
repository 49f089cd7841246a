//! What the CPU hands to the RSP: a task's header, and a microcode.

use std::ops::Range;

use gfxlens_gbi::memory::PhysicalAddr;

use crate::dma::{IMEM, WHOLE_WORDS};
use crate::dmem::MEMORY_SIZE;
use crate::os_task::{
    self, BOOT, BOOT_SIZE, DATA, DATA_SIZE, FIFO, FIFO_END, FLAGS, LIST, M_GFXTASK, OS_TASK_YIELDED, STACK, STACK_SIZE,
    TEXT, TEXT_SIZE, TYPE, Words, YIELD_DATA,
};

/// The SDK's boot code puts a microcode's text here, and fills IMEM whatever its size.
const TEXT_START: u32 = 0x80;
/// The SDK's boot code is shorter. A game that names more has a program of its own there.
const LEAST_OWN_BOOT: u32 = 0x200;
/// `SP_DRAM_STACK_SIZE8`.
const USUAL_STACK_SIZE: u32 = 0x400;
const OS_YIELD_DATA_SIZE: u32 = 0xC00;

// What the input does not have goes past the end of RDRAM, where it covers nothing.
const OWN_TEXT: u32 = 0xF0_0000;
const OWN_DATA: u32 = 0xF1_0000;
const OWN_STACK: u32 = 0xF2_0000;
const OWN_FIFO: Range<u32> = 0xF3_0000..0xF3_4000;
const OWN_YIELD_DATA: u32 = 0xF4_0000;

/// A microcode as the SDK builds it: text for IMEM from 0x080 on with its overlays behind, and data for DMEM.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binary {
    text: Vec<u8>,
    data: Vec<u8>,
}

/// Why two files are no microcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum BinaryError {
    #[error(
        "the text is an ELF file; give the bytes of its .text and .data sections, which objcopy -O binary extracts"
    )]
    Elf,
    #[error("the text has {0} bytes, but a microcode's is 1 to {max} instructions of 4", max = Binary::MAX_TEXT / 4)]
    TextSize(usize),
    #[error("the data has {0} bytes, but DMEM holds {MEMORY_SIZE}; check that text and data are not swapped")]
    DataSize(usize),
}

impl Binary {
    /// The most bytes of text, overlays included.
    pub const MAX_TEXT: usize = (OWN_DATA - OWN_TEXT) as usize;

    /// Both parts are big-endian.
    pub fn new(text: Vec<u8>, data: Vec<u8>) -> Result<Self, BinaryError> {
        if text.starts_with(b"\x7FELF") {
            return Err(BinaryError::Elf);
        }
        if !(1..=Self::MAX_TEXT).contains(&text.len()) || !text.len().is_multiple_of(size_of::<u32>()) {
            return Err(BinaryError::TextSize(text.len()));
        }
        if data.len() > MEMORY_SIZE {
            return Err(BinaryError::DataSize(data.len()));
        }
        Ok(Self { text, data })
    }

    /// The data, which holds any version string.
    pub fn data(&self) -> &[u8] {
        &self.data
    }
}

/// What to run.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    header: Words,
    /// Unless the microcode is in RDRAM.
    binary: Option<&'a Binary>,
}

/// A copy into the RSP.
#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    pub(crate) from: PhysicalAddr,
    /// As `SP_MEM_ADDR` has it.
    pub(crate) to: u32,
    pub(crate) len: u32,
}

impl<'a> Task<'a> {
    /// Runs the list at `list` on a microcode that is not in RDRAM.
    pub fn of_binary(binary: &'a Binary, list: PhysicalAddr) -> Self {
        let mut header = Words::default();
        (header[TYPE], header[LIST]) = (M_GFXTASK, list.get());
        (header[TEXT], header[TEXT_SIZE]) = (OWN_TEXT, binary.text.len() as u32);
        (header[DATA], header[DATA_SIZE]) = (OWN_DATA, binary.data.len() as u32);
        Self { binary: Some(binary), ..Self::of_header(header) }
    }

    /// Runs an `OSTask` from its start, even if it has yielded. A buffer that it lacks is supplied.
    pub fn of_header(mut header: Words) -> Self {
        // As `osSpTaskLoad` does.
        for field in [BOOT, TEXT, DATA, STACK, FIFO, FIFO_END, LIST, YIELD_DATA] {
            header[field] = PhysicalAddr::new(header[field]).get();
        }
        header[FLAGS] &= !OS_TASK_YIELDED;
        if header[STACK] == 0 {
            (header[STACK], header[STACK_SIZE]) = (OWN_STACK, USUAL_STACK_SIZE);
        }
        if header[FIFO] == 0 {
            (header[FIFO], header[FIFO_END]) = (OWN_FIFO.start, OWN_FIFO.end);
        }
        if header[YIELD_DATA] == 0 {
            header[YIELD_DATA] = OWN_YIELD_DATA;
        }
        header[DATA_SIZE] = os_task::data_size(&header);
        Self { header, binary: None }
    }

    /// The same task with another first command.
    #[must_use]
    pub fn with_list(mut self, list: PhysicalAddr) -> Self {
        self.header[LIST] = list.get();
        self
    }

    pub(crate) fn header_bytes(&self) -> Vec<u8> {
        self.header.iter().flat_map(|word| word.to_be_bytes()).collect()
    }

    /// What must be put into RDRAM, and where.
    pub(crate) fn binary_parts(&self) -> impl Iterator<Item = (PhysicalAddr, &'a [u8])> {
        let parts = self.binary.into_iter().flat_map(|it| [(OWN_TEXT, &it.text[..]), (OWN_DATA, &it.data[..])]);
        parts.map(|(at, bytes)| (PhysicalAddr::new(at), bytes))
    }

    /// The FIFO, the matrix stack, and the buffer for yielding, in which F3DEX3 leaves its counters.
    pub(crate) fn scratch(&self) -> Vec<Range<u32>> {
        let stack_end = self.header[STACK].saturating_add(self.header[STACK_SIZE].max(USUAL_STACK_SIZE));
        let yield_data = self.header[YIELD_DATA]..self.header[YIELD_DATA] + OS_YIELD_DATA_SIZE;
        vec![self.header[FIFO]..self.header[FIFO_END], self.header[STACK]..stack_end, yield_data]
    }

    /// The text, which is run from its start, and the data unless the text is boot code that loads it.
    pub(crate) fn first_transfers(&self) -> (Transfer, Option<Transfer>) {
        let transfer = |field: usize, to, len| {
            let from = PhysicalAddr::new(self.header[field] & WHOLE_WORDS);
            Transfer { from, to, len }
        };
        if (LEAST_OWN_BOOT..=MEMORY_SIZE as u32).contains(&self.header[BOOT_SIZE]) {
            return (transfer(BOOT, IMEM, self.header[BOOT_SIZE]), None);
        }
        let text = transfer(TEXT, IMEM | TEXT_START, MEMORY_SIZE as u32 - TEXT_START);
        (text, Some(transfer(DATA, 0, self.header[DATA_SIZE].min(os_task::IN_DMEM.into()))))
    }
}
