//! Coprocessor 0: the registers of DMA, of the RSP's status and of the RDP.

use gfxlens_gbi::memory::PhysicalAddr;

use crate::dma::{IMEM, Shape, WHOLE_WORDS};
use crate::execution::{Failure, MAX_WORK};
use crate::machine::Machine;
use crate::rdp_port::with_flag;

const SP_MEM_ADDR: u8 = 0;
const SP_DRAM_ADDR: u8 = 1;
const SP_RD_LEN: u8 = 2;
const SP_WR_LEN: u8 = 3;
pub(crate) const SP_STATUS: u8 = 4;
const SP_SEMAPHORE: u8 = 7;
const DPC_START: u8 = 8;
const DPC_END: u8 = 9;
const DPC_CURRENT: u8 = 10;
const DPC_STATUS: u8 = 11;
const DPC_CLOCK: u8 = 12;
/// Higher numbers name the same registers again.
pub(crate) const REGISTERS: u8 = 16;

// `SP_STATUS`, as it is read.
const HALT: u32 = 1 << 0;
/// `SP_STATUS_INTR_BREAK`. The eight signals follow it.
const FIRST_FLAG: u32 = 1 << 6;
const FLAGS: u32 = 9;
/// In a write, the bit that clears the first flag.
const FIRST_FLAG_WRITE: u32 = 7;
const CLOCK_MASK: u32 = 0xFF_FFFF;
/// Each [`Write`](crate::Write) is kept, so a run may make only some thousands.
const WORK_OF_A_WRITE: u64 = 2048;

impl Machine<'_> {
    /// `MFC0`.
    #[inline(always)]
    pub(crate) fn read_control(&mut self, register: u8) -> u32 {
        match register {
            SP_MEM_ADDR => self.memories.local_address,
            SP_DRAM_ADDR => self.memories.rdram_address.get(),
            SP_RD_LEN | SP_WR_LEN => self.last_transfer.when_done(),
            SP_STATUS => self.status,
            SP_SEMAPHORE => std::mem::replace(&mut self.semaphore, true).into(),
            DPC_START => self.rdp.start,
            DPC_END => self.rdp.end,
            DPC_CURRENT => self.rdp.current,
            DPC_STATUS => self.rdp.status(),
            // It must move, for a microcode that waits for it.
            DPC_CLOCK => self.work() as u32 & CLOCK_MASK,
            // `SP_DMA_FULL`, `SP_DMA_BUSY` and the RDP's counts of busy cycles.
            _ => 0,
        }
    }

    /// `MTC0`.
    pub(crate) fn write_control(&mut self, register: u8, value: u32) {
        // Limits are checked between blocks, and one block could move a gigabyte.
        if self.work() > MAX_WORK {
            return;
        }
        match register {
            SP_MEM_ADDR => self.memories.local_address = value & (2 * IMEM - 1) & WHOLE_WORDS,
            SP_DRAM_ADDR => self.memories.rdram_address = PhysicalAddr::new(value & WHOLE_WORDS),
            SP_RD_LEN => {
                self.start_transfer(Shape(value));
                self.memories.read_rdram(Shape(value));
            }
            SP_WR_LEN => {
                self.start_transfer(Shape(value));
                let kept = self.memories.writes.len();
                self.memories.write_rdram(Shape(value), self.rdp.stream.len());
                self.transfer_work += (self.memories.writes.len() - kept) as u64 * WORK_OF_A_WRITE;
            }
            SP_STATUS => self.set_status(value),
            SP_SEMAPHORE => self.semaphore = false,
            DPC_START => self.rdp.set_start(value),
            DPC_END => {
                self.rdp.set_end(value);
                self.feed_rdp();
            }
            DPC_STATUS => {
                self.rdp.set_status(value);
                self.feed_rdp();
            }
            _ => {}
        }
    }

    fn start_transfer(&mut self, shape: Shape) {
        self.last_transfer = shape;
        self.transfer_work += shape.words() as u64;
    }

    fn set_status(&mut self, value: u32) {
        for flag in 0..FLAGS {
            self.status = with_flag(self.status, FIRST_FLAG << flag, value >> (FIRST_FLAG_WRITE + 2 * flag));
        }
        self.is_halted |= with_flag(0, HALT, value) != 0;
    }

    fn feed_rdp(&mut self) {
        self.transfer_work += self.rdp.drain(&mut self.memories) as u64;
        if self.rdp.is_overfull() {
            self.fail(Failure::TooMuchOutput);
        }
    }
}
