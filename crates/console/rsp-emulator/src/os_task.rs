//! The layout of libultra's `OSTask`. A field is the index of its word.

use crate::dmem::MEMORY_SIZE;

/// A whole one.
pub type Words = [u32; 16];
/// Where the RSP finds it: at the end of DMEM.
pub const IN_DMEM: u16 = 0xFC0;

/// `type`.
pub const TYPE: usize = 0;
/// `flags`.
pub const FLAGS: usize = 1;
/// `ucode_boot`.
pub const BOOT: usize = 2;
/// `ucode_boot_size`.
pub const BOOT_SIZE: usize = 3;
/// `ucode`.
pub const TEXT: usize = 4;
pub(crate) const TEXT_SIZE: usize = 5;
/// `ucode_data`.
pub const DATA: usize = 6;
/// `ucode_data_size`.
pub const DATA_SIZE: usize = 7;
pub(crate) const STACK: usize = 8;
pub(crate) const STACK_SIZE: usize = 9;
pub(crate) const FIFO: usize = 10;
/// `output_buff_size`, which microcodes with a FIFO take for its end.
pub(crate) const FIFO_END: usize = 11;
/// `data_ptr`: the display list.
pub const LIST: usize = 12;
/// `data_size`.
pub const LIST_SIZE: usize = 13;
/// `yield_data_ptr`.
pub const YIELD_DATA: usize = 14;

/// The type of a graphics task. Audio tasks have 2.
pub const M_GFXTASK: u32 = 1;
pub(crate) const OS_TASK_YIELDED: u32 = 1;
const SP_UCODE_DATA_SIZE: u32 = 0x800;

/// The size of the microcode's data: the usual one, unless the task gives one that DMEM can hold.
pub fn data_size(words: &Words) -> u32 {
    if (1..=MEMORY_SIZE as u32).contains(&words[DATA_SIZE]) { words[DATA_SIZE] } else { SP_UCODE_DATA_SIZE }
}
