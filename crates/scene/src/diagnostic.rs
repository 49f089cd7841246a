//! Problems with commands, each with its address, its source line and the calls that led there.

use std::fmt;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_rdp::FaultKind;
use gfxlens_rsp::Problem;
use serde::Serialize;

use crate::SourceLine;
use crate::text::as_text;

/// A problem with one command.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What is wrong, for a program to match on.
    pub kind: DiagnosticKind,
    /// How bad it is.
    pub severity: Severity,
    /// The command's address, and the cause.
    pub message: String,
    /// The command, and then each call that led to it, the innermost first. Empty for ready RDP commands.
    pub calls: Vec<Site>,
}

/// What is wrong with a command. Each has a lint of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DiagnosticKind {
    /// A call is skipped, since calls nest too deep.
    CallDepth,
    /// A matrix is pushed on a full stack, or popped from an empty one.
    MatrixStack,
    /// The microcode passes over the command, or gfxlens does not model it.
    IgnoredCommand,
    /// A vertex slot is used before anything is loaded into it.
    UnloadedVertex,
    /// The command reads memory that the input does not supply.
    BadAddress,
    /// A stack overflows into the microcode's other data.
    StackOverflow,
    /// A vertex slot lies past the last.
    VertexRange,
    /// The lists go on past the limits of a run.
    RunawayList,
    /// The word is no command, or an operand is out of range.
    BadCommand,
    /// A texture load hangs the RDP.
    LoadHang,
    /// The colour image is not set, or cannot be drawn to.
    ColorImage,
    /// The modes hang the RDP.
    ModeHang,
}

/// What a problem does on a console.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The console survives it, and the picture is the console's.
    Warning,
    /// The console would hang or crash, or what it would draw cannot be known.
    Error,
}

/// A command in a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Its address.
    #[serde(serialize_with = "as_text")]
    pub address: SegmentedAddr,
    /// The start of its list.
    #[serde(serialize_with = "as_text")]
    pub list: SegmentedAddr,
    /// Where it was written, if the input is source.
    pub source: Option<SourceLine>,
    /// For a call from the frame's own list: why it is made.
    pub reason: Option<String>,
}

impl Diagnostic {
    /// Adds those of another frame that say something new. One broken list spoils many views, by other calls.
    pub fn merge(known: &mut Vec<Self>, others: impl IntoIterator<Item = Self>) {
        for other in others {
            if known.iter().all(|known| known.message != other.message) {
                known.push(other);
            }
        }
    }
}

impl From<Problem> for DiagnosticKind {
    fn from(problem: Problem) -> Self {
        match problem {
            Problem::CallsTooDeep { .. } => Self::CallDepth,
            Problem::MatrixStackFull { .. } | Problem::MatrixStackEmpty => Self::MatrixStack,
            Problem::Ignored { .. }
            | Problem::NoPointLights { .. }
            | Problem::StrayOperand
            | Problem::NotModelled { .. }
            | Problem::NeedsBinary { .. }
            | Problem::ApproximateMicrocode { .. } => Self::IgnoredCommand,
            Problem::UnloadedSlot { .. } | Problem::LoadedWithoutClipping { .. } => Self::UnloadedVertex,
            Problem::Unsupplied { .. } => Self::BadAddress,
            Problem::StackOverflow { .. } => Self::StackOverflow,
            Problem::SlotOutOfRange { .. } | Problem::EmptySlotRange { .. } => Self::VertexRange,
            Problem::TooMuchWork | Problem::TooMuchOutput => Self::RunawayList,
            Problem::UnknownOpcode { .. }
            | Problem::OperandOutOfRange { .. }
            | Problem::CorruptTriangleOpcode { .. }
            | Problem::NoLightCount
            | Problem::ClippingOverflow
            | Problem::UnfinishedRdpCommand
            | Problem::InvalidScale { .. } => Self::BadCommand,
        }
    }
}

impl From<FaultKind> for DiagnosticKind {
    fn from(fault: FaultKind) -> Self {
        match fault {
            FaultKind::TextureUnsupplied(_) => Self::BadAddress,
            FaultKind::LoadFrom4BitImage | FaultKind::PaletteOfSeveralRows => Self::LoadHang,
            FaultKind::NoColorImage | FaultKind::ColorImageOf4Bits | FaultKind::ImageTooLarge(..) => Self::ColorImage,
            FaultKind::TooMuchWork => Self::RunawayList,
            FaultKind::CopyTo32BitImage | FaultKind::FillReadsMemory => Self::ModeHang,
        }
    }
}

impl From<gfxlens_rsp::Severity> for Severity {
    fn from(severity: gfxlens_rsp::Severity) -> Self {
        match severity {
            gfxlens_rsp::Severity::Warning => Self::Warning,
            gfxlens_rsp::Severity::Error => Self::Error,
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.source, &self.reason) {
            (Some(source), _) => write!(f, "{} in {source}", self.address),
            (None, Some(reason)) => write!(f, "the frame, as the {reason}"),
            (None, None) => write!(f, "{} in the list at {}", self.address, self.list),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        for (index, site) in self.calls.iter().enumerate() {
            write!(f, "\n  {} {site}", if index == 0 { "at" } else { "called from" })?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}
