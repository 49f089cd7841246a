//! What stops a whole run. A single view that cannot be drawn is part of the outcome instead.

use std::path::{Path, PathBuf};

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
    #[error("{}:{line}: {problem}", path.display())]
    InFile { path: PathBuf, line: usize, problem: String },
    /// A view that no file describes.
    #[error("{0}")]
    InView(String),
    #[error(
        "{} has format version {found}, and this gfxlens reads up to {newest}; install a newer one",
        path.display()
    )]
    NewerFormat { path: PathBuf, found: u64, newest: u64 },
    #[error("no view's name contains `{0}`; `gfxlens test --list-views` shows the names")]
    NoMatch(String),
    #[error("a filtered run cannot tell which goldens are orphans, so it cannot prune them")]
    FilteredPrune,
    #[error(
        "{} belongs to the suite {}; rename this suite's file, or give it another `goldens` folder",
        path.display(), owner.display()
    )]
    OtherSuite { path: PathBuf, owner: PathBuf },
    #[error("{} is not a report of gfxlens, and would be replaced; choose another folder", .0.display())]
    ForeignReport(PathBuf),
    #[error("{} is no JUnit file, and would be replaced; write to another file", .0.display())]
    ForeignJunit(PathBuf),
    #[error(
        "{} lies outside the suite's project, which is {} without its .git; if you trust the suite, \
         give `--allow-path {}`",
        path.display(), project.display(), real.display()
    )]
    Outside { path: PathBuf, real: PathBuf, project: PathBuf },
    #[error("{} leads through a link to {}; if you mean that, give that path", path.display(), real.display())]
    LinkOut { path: PathBuf, real: PathBuf },
    #[error(
        "{} reads {}, which is the other side's, and not its own {}; compare two whole copies of the project, so that \
         each finds its own",
        input.display(), read.display(), own.display()
    )]
    CrossedTrees { input: PathBuf, read: PathBuf, own: PathBuf },
    #[error(
        "only one side has {}; copy it to {} if both use it, or put an empty one there if not",
        path.display(), absent.display()
    )]
    OnlyOneSideHas { path: PathBuf, absent: PathBuf },
    #[error("{} is past the limit of {limit} {unit}", path.display())]
    TooLarge { path: PathBuf, limit: u64, unit: &'static str },
    /// Each such view takes as long as a run may, so the first ends the whole job.
    #[error("in {view}: {cause}")]
    Runaway { view: String, cause: gfxlens::Error },
    #[error("{} is not a readable PNG: {cause}", path.display())]
    Png { path: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn in_file(path: &Path, line: usize, problem: impl ToString) -> Self {
        Self::InFile { path: path.to_owned(), line, problem: problem.to_string() }
    }
}

impl From<gfxlens_files::Error> for Error {
    fn from(error: gfxlens_files::Error) -> Self {
        Self::Library(error.into())
    }
}

/// The message, since this is what a failing test shows.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&gfxlens_scene::text::printable(&self.to_string()))
    }
}
