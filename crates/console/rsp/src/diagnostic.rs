//! What can go wrong in a display list.

use std::fmt;
use std::mem::discriminant;

use gfxlens_gbi::Microcode;
use gfxlens_gbi::memory::{PhysicalAddr, SegmentedAddr};
use gfxlens_gbi::microcode::Dialect;
use gfxlens_gbi::rdp::Scale;

use crate::{MAX_STREAM_ITEMS, MAX_WORK, Origin, Run};

/// How a problem ends on the console.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The microcode survives it, and the picture is the console's unless the message says otherwise.
    Warning,
    /// The console would hang or crash, or what it would draw cannot be known.
    Error,
}

/// A rule that a command breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
pub enum Problem {
    #[error("is skipped: calls nest only {limit} deep")]
    CallsTooDeep { limit: usize },
    #[error("does not push: the modelview stack is full at {limit} matrices")]
    MatrixStackFull { limit: usize },
    #[error("pops an empty modelview stack")]
    MatrixStackEmpty,
    #[error("does nothing in {microcode}; check that the list is written for this microcode")]
    Ignored { microcode: Microcode },
    #[error("uses vertex slot {slot}, which nothing has loaded")]
    UnloadedSlot { slot: u32 },
    #[error(
        "tests vertex slot {slot} against the view, but it was loaded without G_CLIPPING, so the console has only \
         left-overs to go by; gfxlens tests its position"
    )]
    LoadedWithoutClipping { slot: u32 },
    #[error(
        "lights vertices with a point light, which {microcode} takes for a directional one; f3dzex-2.08i-non has them"
    )]
    NoPointLights { microcode: Microcode },
    #[error(
        "has a length, a slot or another operand that no usual macro makes; gfxlens reads it as the nearest usual \
         command, and the console may not"
    )]
    StrayOperand,
    #[error("loads a microcode that {caveat}")]
    ApproximateMicrocode { caveat: &'static str },

    #[error("is no command of {microcode}; check the list's address, its end and the choice of microcode")]
    UnknownOpcode { microcode: Microcode },
    #[error(
        "needs {len} bytes at {address} (RDRAM {physical}), which the input does not supply; \
         check the address and the base of segment {}", address.segment()
    )]
    Unsupplied { address: SegmentedAddr, physical: PhysicalAddr, len: usize },
    #[error("overflows a stack of {limit} entries, and this microcode then overwrites the memory behind it")]
    StackOverflow { limit: usize },
    #[error("uses vertex slot {slot}, but the last slot is {last_slot}")]
    SlotOutOfRange { slot: u32, last_slot: u32 },
    #[error("names no vertex: its range of slots, from {first} on, is empty")]
    EmptySlotRange { first: u32 },
    #[error("has {operand} {value}, but the most is {limit}")]
    OperandOutOfRange { operand: &'static str, value: u32, limit: u32 },
    #[error(
        "draws with geometry mode {mode:#010X}, whose bits 4 and 5 turn a triangle's opcode into another; clear them"
    )]
    CorruptTriangleOpcode { mode: u32 },
    #[error("lights vertices with a light count of 0, which hangs this microcode; gsSPNumLights must come first")]
    NoLightCount,
    #[error(
        "clips a triangle into more vertices than the microcode has room for, so it overwrites RDP commands; \
         look for a matrix that takes the triangle beyond the range of s15.16"
    )]
    ClippingOverflow,
    #[error("starts an RDP command of several words, and the list ends before the rest is sent")]
    UnfinishedRdpCommand,
    #[error("{what}, which only {microcode} itself can do; give its binary with --ucode-text and --ucode-data")]
    NeedsBinary { what: &'static str, microcode: Microcode },
    #[error("{what}, which gfxlens does not model")]
    NotModelled { what: &'static str },
    #[error(
        "is reached after {MAX_WORK} commands, vertices and clipped edges, the limit of a run; \
         look for a list that has no end, branches in a circle or calls itself"
    )]
    TooMuchWork,
    #[error(
        "goes past {MAX_STREAM_ITEMS} RDP commands, the limit of a run; \
         look for a list that branches in a circle or calls itself"
    )]
    TooMuchOutput,
    #[error("cannot be scaled from {:?} to {:?}: each size must be 1 to {}", scale.from, scale.to, Scale::MAX_SIZE)]
    InvalidScale { scale: Scale },
}

impl Problem {
    /// Whether the console survives it.
    pub fn severity(&self) -> Severity {
        match self {
            Self::CallsTooDeep { .. }
            | Self::MatrixStackFull { .. }
            | Self::MatrixStackEmpty
            | Self::Ignored { .. }
            | Self::UnloadedSlot { .. }
            | Self::LoadedWithoutClipping { .. }
            | Self::NoPointLights { .. }
            | Self::StrayOperand
            | Self::ApproximateMicrocode { .. } => Severity::Warning,
            _ => Severity::Error,
        }
    }

    /// What it amounts to in a microcode.
    pub(crate) fn in_microcode(self, microcode: Microcode) -> Self {
        match self {
            Self::CallsTooDeep { limit } | Self::MatrixStackFull { limit } if !microcode.row().guards_stacks => {
                Self::StackOverflow { limit }
            }
            Self::ClippingOverflow if microcode.row().dialect == Dialect::F3dex3 => {
                Self::NeedsBinary { what: "clips a triangle into more vertices than F3DEX2 has room for", microcode }
            }
            _ => self,
        }
    }

    /// Whether it stops even a run that keeps going.
    pub(crate) fn is_fatal(&self) -> bool {
        matches!(self, Self::TooMuchWork | Self::TooMuchOutput | Self::InvalidScale { .. })
    }
}

/// Checks that an operand is at most `limit`, and gives it as an index.
pub(crate) fn at_most(limit: usize, operand: &'static str, value: impl Into<u32>) -> Result<usize, Problem> {
    let (value, limit) = (value.into(), limit as u32);
    if value <= limit { Ok(value as usize) } else { Err(Problem::OperandOutOfRange { operand, value, limit }) }
}

/// A problem, and the command that first had it. [`CallTree::callers`](crate::CallTree::callers) gives the way there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub problem: Problem,
    /// Where.
    pub origin: Origin,
    /// The command's word; none if the problem is that the list cannot be read or started.
    pub word: Option<u64>,
    /// The SDK's name for the command, if it has one.
    pub mnemonic: Option<&'static str>,
    /// Further occurrences: at this command or, in the last diagnostic of a common kind, at any other.
    pub repeats: u32,
}

impl Diagnostic {
    /// Whether the console survives it.
    pub fn severity(&self) -> Severity {
        self.problem.severity()
    }

    /// The command at fault. For a list that cannot be read, that is the call.
    pub fn culprit(&self, run: &Run) -> Origin {
        run.calls[self.origin.visit].caller.filter(|_| self.word.is_none()).unwrap_or(self.origin)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.origin.at)?;
        match (self.word, self.mnemonic) {
            (None, _) => write!(f, "the display list")?,
            (Some(word), Some(name)) => write!(f, "{name} ({word:016X})")?,
            (Some(word), None) => write!(f, "opcode {:#04X} ({word:016X})", word >> 56)?,
        }
        write!(f, " {}", self.problem)?;
        if self.repeats > 0 {
            write!(f, " (and {} more like it)", self.repeats)?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// How many commands are reported for one kind of problem.
const MAX_PER_KIND: usize = 8;

/// Adds a diagnostic, or counts it as a repeat.
pub(crate) fn record(diagnostics: &mut Vec<Diagnostic>, new: Diagnostic) {
    let same_kind = diagnostics.iter_mut().filter(|old| discriminant(&old.problem) == discriminant(&new.problem));
    for (index, old) in same_kind.enumerate() {
        if old.origin.at.physical == new.origin.at.physical || index + 1 == MAX_PER_KIND {
            old.repeats += 1;
            return;
        }
    }
    diagnostics.push(new);
}
