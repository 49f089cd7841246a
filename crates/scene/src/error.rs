//! Everything that can go wrong, in one type.

use std::path::{Path, PathBuf};

use gfxlens_gbi::memory::ParseAddressError;
use gfxlens_gbi::rdp::Truncated;

use crate::{Diagnostic, DiagnosticKind, Foreign, Severity};

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Why there is no result. Each message is complete, and says what to do where there is something to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    File(#[from] gfxlens_files::Error),
    /// Options that do not go together, or do not suit the input.
    #[error("{0}")]
    Usage(String),
    #[error("{} is {what}", path.display())]
    Foreign { path: PathBuf, what: Foreign },
    #[error("{}: {cause}", path.display())]
    Open { path: PathBuf, cause: Cause },
    /// A level or a view that the input cannot give, in the words of the input's own crate.
    #[error(transparent)]
    Input(Cause),
    #[error("{owner} has no symbol `{name}`; {hint}")]
    MistypedSymbol { owner: String, name: String, hint: String },
    #[error("{owner} has no such symbol, and {not_an_address}")]
    NoSuchSymbol { owner: String, not_an_address: ParseAddressError },
    #[error("this input has no symbols, and {0}")]
    NoSymbols(ParseAddressError),
    #[error(transparent)]
    Truncated(#[from] Truncated),
    /// A command that would hang or crash the console, or that reads what the input does not supply.
    #[error(transparent)]
    Command(Box<Diagnostic>),
    /// Lists that loop, fan out or draw past the limits of a run. Finding that out takes a good part of a second, and
    /// such a list is often in every view, so a job of many frames should stop here.
    #[error(transparent)]
    Runaway(Box<Diagnostic>),
    #[error("there is no picture: the commands must set a colour image (G_SETCIMG) and a scissor (G_SETSCISSOR)")]
    NoPicture,
    #[error(
        "RDP commands come from no lists, and have their triangles in screen pixels; give a list with --entry ADDR"
    )]
    NoLists,
    #[error("RDP commands have their triangles in screen pixels already, so they can be drawn only at their own size")]
    CannotScale,
    #[error(
        "{0} needs the interpreter, which cannot run this frame as its microcode does; if the lists suit a microcode \
         that it knows, name that with --ucode"
    )]
    NotInterpreted(&'static str),
    #[error(transparent)]
    Device(Cause),
}

impl Error {
    /// Wraps the error of an input's own crate.
    pub fn input(cause: impl Into<Cause>) -> Self {
        Self::Input(cause.into())
    }

    /// The same for an error that does not name the file which it is about.
    pub fn opening(path: &Path, cause: impl Into<Cause>) -> Self {
        Self::Open { path: path.to_owned(), cause: cause.into() }
    }

    /// Wraps the error of a device.
    pub fn device(cause: impl Into<Cause>) -> Self {
        Self::Device(cause.into())
    }
}

impl Diagnostic {
    /// Fails for a runaway list, and for the first error unless errors are to be passed over.
    pub fn check(diagnostics: &[Self], keep_going: bool) -> Result<(), Error> {
        if let Some(runaway) = diagnostics.iter().find(|it| it.kind == DiagnosticKind::RunawayList) {
            return Err(Error::Runaway(Box::new(runaway.clone())));
        }
        match diagnostics.iter().find(|it| it.severity == Severity::Error) {
            Some(error) if !keep_going => Err(Error::Command(Box::new(error.clone()))),
            _ => Ok(()),
        }
    }
}
