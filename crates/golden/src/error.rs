//! What stops a whole run. A single view that cannot be drawn is part of the outcome instead.

use std::io;
use std::path::{Path, PathBuf};

use crate::store::FORMAT_VERSION;

/// Why there is no outcome.
#[derive(thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Library(#[from] gfxlens::Error),
    #[error("there is no suite at {}; `gfxlens test --init INPUT` writes one", .0.display())]
    NoSuite(PathBuf),
    #[error("{} exists already; edit it, or name another file", .0.display())]
    SuiteExists(PathBuf),
    #[error(
        "{}; say what to run in it with `entry` or `rdp` (on the command line, --entry or --rdp)",
        gfxlens::Error::NotAGame
    )]
    NoProgram,
    #[error("{}:{line}: {problem}", path.display())]
    InFile { path: PathBuf, line: usize, problem: String },
    /// A view that no file describes.
    #[error("{0}")]
    InView(String),
    #[error("{} has format version {found}, and this gfxlens reads up to {FORMAT_VERSION}; install a newer one", path.display())]
    NewerFormat { path: PathBuf, found: u64 },
    #[error("no view's name contains `{0}`; `gfxlens test --list` shows the names")]
    NoMatch(String),
    #[error("a filtered run cannot tell which goldens are orphans, so it cannot prune them")]
    FilteredPrune,
    #[error("{} belongs to the suite {}; rename this suite's file, or give it another `goldens` folder", path.display(), owner.display())]
    OtherSuite { path: PathBuf, owner: PathBuf },
    #[error("{} is not a report of gfxlens, and would be replaced; choose another folder", .0.display())]
    ForeignReport(PathBuf),
    #[error("{} is not a readable PNG: {cause}", path.display())]
    Png { path: PathBuf, cause: image::ImageError },
}

impl Error {
    pub(crate) fn in_file(path: &Path, line: usize, problem: impl ToString) -> Self {
        Self::InFile { path: path.to_owned(), line, problem: problem.to_string() }
    }

    pub(crate) fn write(path: &Path, cause: io::Error) -> Self {
        gfxlens::Error::Write { path: path.to_owned(), cause }.into()
    }
}

/// The message, since this is what a failing test shows.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}
