//! What a run leaves behind.

use gfxlens_gbi::memory::PhysicalAddr;
use gfxlens_gbi::rdp::Item;
use gfxlens_rsp::MAX_STREAM_ITEMS;

/// The most instructions and transferred 64-bit words in one run, together. The console does one of either in a cycle
/// at best, so this is over half a second of its time.
pub const MAX_WORK: u64 = 1 << 25;

/// What a task did, up to its end or its failure.
#[derive(Clone, Debug, Default)]
pub struct Execution {
    /// The commands for the RDP.
    pub stream: Vec<Item>,
    /// The display-list commands that the microcode carried out, in order.
    pub commands: Vec<PhysicalAddr>,
    /// For each item of the stream, the index of the command that made it. Those from before the first have none.
    pub authors: Vec<Option<u32>>,
    /// What it wrote to RDRAM outside the task's own buffers.
    pub writes: Vec<Write>,
    /// How many instructions were run.
    pub instructions: u64,
    /// All that counted towards [`MAX_WORK`].
    pub work: u64,
    /// Why the task did not end well.
    pub failure: Option<Failure>,
}

/// A stretch of RDRAM that a microcode wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Write {
    /// Its start.
    pub at: PhysicalAddr,
    /// What was written.
    pub bytes: Vec<u8>,
    /// How many items of the stream the RDP had been given by then.
    pub after_items: usize,
}

/// How a task fails. Each message goes after the name of a microcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Failure {
    #[error(
        "hangs: it is at IMEM {pc:#05X} after {MAX_WORK} instructions and transferred words, the limit of a run; \
         check that the lists end, and are written for this microcode"
    )]
    Hang { pc: u16 },
    #[error("sends more than {MAX_STREAM_ITEMS} RDP commands, the limit of a run")]
    TooMuchOutput,
    #[error("reaches {word:08X} at IMEM {pc:#05X}, which is no instruction of the RSP")]
    NoInstruction { pc: u16, word: u32 },
    #[error("ends in the middle of an RDP command")]
    UnfinishedRdpCommand,
}
