//! An emulated RSP. It runs a graphics task's own microcode, whatever that is, and gives the RDP's commands, each with
//! the display-list command that made it.
//!
//! ```
//! use gfxlens_gbi::memory::{PhysicalAddr, Rdram};
//! use gfxlens_rsp_emulator::{Binary, Task, run};
//!
//! // A microcode of one instruction: BREAK.
//! let binary = Binary::new(vec![0, 0, 0, 0x0D], Vec::new())?;
//! let execution = run(&Rdram::new(), &Task::of_binary(&binary, PhysicalAddr::new(0x1000)));
//! assert!(execution.failure.is_none() && execution.stream.is_empty());
//! # Ok::<(), gfxlens_rsp_emulator::BinaryError>(())
//! ```
//!
//! There is no timing: DMA and the RDP finish at once, and the CPU never asks the task to yield. Unless a quirk names
//! another source, it is in the results that rasky/r64emu recorded on a console.
//!
//! This crate knows no microcode, files or devices.

mod control;
mod decode;
mod dma;
mod dmem;
mod execution;
mod imem;
mod instruction;
mod left_overs;
mod machine;
pub mod os_task;
mod processor;
mod program;
mod provenance;
mod rdp_port;
mod rdram;
mod scalar;
mod task;
mod vector;

use gfxlens_gbi::memory::Rdram;

pub use execution::{Execution, Failure, MAX_WORK, Write};
pub use left_overs::is_same_to_rdp;
pub use processor::Processor;
pub use task::{Binary, BinaryError, Task};

/// Runs a task until it ends or fails. What it writes goes to a copy of `rdram`.
pub fn run(rdram: &Rdram, task: &Task) -> Execution {
    let mut processor = Processor::new(rdram);
    processor.run_task(task);
    let mut execution = processor.finish();
    provenance::credit_rectangles(&mut execution, rdram);
    execution
}
