//! `gfxlens diff`

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::Args;
use gfxlens::{Size, View, layers};
use gfxlens_golden::{Comparison, Lists, Selection, Source, compare_pngs, is_png};

use super::{OutputOptions, program};
use crate::Status;
use crate::options::{DeviceOptions, LoadOptions, OPENING, VideoOptions, ViewOptions};

const EXAMPLES: &str = "\
With no --track, it compares every track; with no camera, every section and direction. The options for scripts, dumps
and models apply to both inputs.

Examples:
  gfxlens diff course.toml edited/course.toml --report report   # exits with 1
  gfxlens render demo --tick 0 -o before.png
  gfxlens render demo --tick 30 -o after.png
  gfxlens diff before.png after.png                             # exits with 1
  gfxlens diff mk64.z64 path/to/mk64 --rom mk64.z64 --track royal-raceway";

/// Compares two inputs view by view and names the edits, or compares two PNGs
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Diff {
    /// The earlier input or PNG
    #[arg(value_name = "A")]
    expected: PathBuf,
    /// The later one
    #[arg(value_name = "B")]
    actual: PathBuf,
    /// Takes the textures and shared models of either checkout or course.toml from this ROM
    #[arg(long, value_name = "FILE", help_heading = OPENING)]
    rom: Option<PathBuf>,
    #[command(flatten)]
    loading: LoadOptions,
    /// Up to 4096x4096 [default: the frame's own size]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    video: VideoOptions,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    view: ViewOptions,
}

impl Diff {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        self.view.checked_camera()?;
        let (expected, actual) = (&self.expected, &self.actual);
        let outcome = match (is_png(expected), is_png(actual)) {
            (false, false) => {
                let (old, new) = (self.source(expected)?, self.source(actual)?);
                ensure!(
                    self.rom.is_none() || old.rom.is_some() || new.rom.is_some(),
                    gfxlens::Error::NeedlessTextureRom
                );
                let comparison = Comparison::new(&old, &new, &self.selection())?;
                let renderer = self.device.renderer(comparison.pixels())?;
                self.output.watch(comparison.views(), |watch| comparison.run(&renderer, watch))?
            }
            _ if expected.is_dir() || actual.is_dir() => bail!("a PNG can be compared only with another PNG"),
            _ => {
                ensure!(
                    !self.chooses_a_picture(),
                    "PNGs are compared as they are; drop the options that choose a view"
                );
                compare_pngs(expected, actual, self.output.report.as_deref())?
            }
        };
        self.output.tell(&outcome)
    }

    fn chooses_a_picture(&self) -> bool {
        let loads = self.rom.is_some() || self.loading != LoadOptions::default();
        loads || self.size.is_some() || self.video.video().is_some() || !self.view.is_empty()
    }

    fn source(&self, path: &Path) -> Result<Source, gfxlens::Error> {
        let takes_rom = self.rom.is_some() && layers::is_source(path)?;
        Ok(self.loading.source(path, self.rom.as_ref().filter(|_| takes_rom)))
    }

    fn selection(&self) -> Selection {
        Selection {
            track: self.view.track.clone(),
            camera: Some(self.view.camera()).filter(|&camera| camera != View::default().camera),
            orbit: self.view.orbit,
            lists: match &self.view.list[..] {
                [] if self.view.whole => Lists::Whole,
                [] => Lists::AsTheGame,
                lists => Lists::One(lists.join(",")),
            },
            mirror: self.view.mirror,
            tick: self.view.tick,
            size: self.size,
            video: self.video.video(),
            program: program(self.view.entry, self.loading.ucode, self.view.rdp.as_ref()),
        }
    }
}
