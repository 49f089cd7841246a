//! `gfxlens explore`

use std::path::PathBuf;

use clap::Args;

use super::TrackOptions;
use crate::options::{InputOptions, ensure_extension};
use crate::{Status, print};

const EXAMPLES: &str = "\
Examples:
  gfxlens explore demo
  gfxlens explore path/to/mk64 --track royal-raceway -o royal.html";

/// Writes one web page for a track: its map, every view, and the lists behind the pixels
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Explore {
    #[command(flatten)]
    input: InputOptions,
    /// The page to write [default: TRACK.html]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    track: TrackOptions,
}

impl Explore {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let (course, renderer) = self.track.load(&self.input.open()?)?;
        let path = self.output.unwrap_or_else(|| format!("{}.html", course.file_name()).into());
        ensure_extension(&path, &["html", "htm"])?;
        self.input.ensure_spared_with(None, &path)?;
        let (page, diagnostics) = gfxlens_inspect::explore(&renderer, &course)?;
        gfxlens::write_atomically(&path, page.as_bytes())?;
        let status = print::diagnostics(&diagnostics);
        print::written(&path);
        Ok(status)
    }
}
