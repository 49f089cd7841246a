//! `gfxlens diff`

use std::path::PathBuf;

use anyhow::bail;
use clap::Args;
use gfxlens::{InputSpec, ViewSet};
use gfxlens_golden::{Compare, Comparison, compare_pngs, is_png};
use gfxlens_mk64::input::ROM;

use super::OutputOptions;
use crate::Status;
use crate::options::{DeviceOptions, KeyArgs, takes};

const EXAMPLES: &str = "\
With no --track, it compares every track; with no camera, every section and direction. The options apply to both
inputs, but --rom only to source, and each side takes -I and --with from its own tree.

Examples:
  gfxlens diff course.toml edited/course.toml --report report   # exits with 1
  gfxlens render demo --tick 0 -o before.png
  gfxlens render demo --tick 30 -o after.png
  gfxlens diff before.png after.png                             # exits with 1
  gfxlens diff mk64.z64 path/to/mk64 --rom mk64.z64 --track royal-raceway";

/// Compares two inputs view by view and names the edits, or compares two PNGs or films
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Diff {
    /// The earlier input or PNG
    #[arg(value_name = "A")]
    expected: PathBuf,
    /// The later one
    #[arg(value_name = "B")]
    actual: PathBuf,
    /// Passes a view whose pixels are the same, whatever changed out of sight
    #[arg(long)]
    pixels_only: bool,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    keys: KeyArgs<takes::Picture>,
}

impl Diff {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        self.output.watch().clear()?;
        let (expected, actual, options) = (&self.expected, &self.actual, &self.keys.options);
        if is_png(expected) || is_png(actual) {
            if expected.is_dir() || actual.is_dir() {
                bail!("a PNG can be compared only with another PNG");
            }
            if let Some(key) = options.asked().next() {
                bail!("PNGs are compared as they are; drop {key}");
            }
            return self.output.tell(&compare_pngs(expected, actual, self.output.watch())?);
        }
        let [old, new] = self.inputs()?;
        let compare = if self.pixels_only { Compare::Pixels } else { Compare::All };
        let comparison = Comparison::new(&old, &new, &ViewSet::resolve(options)?)?.comparing(compare);
        let renderer = self.device.renderer(comparison.pixels())?;
        self.output.tell(&self.output.with_progress(comparison.views(), |watch| comparison.run(&renderer, watch))?)
    }

    /// Source can be set against the very ROM that it takes its textures from.
    fn inputs(&self) -> Result<[InputSpec; 2], gfxlens::Error> {
        let mut inputs =
            [&self.expected, &self.actual].map(|path| InputSpec::new(path).with_options(&self.keys.options));
        if self.keys.options.has(&ROM) {
            let takes_it = [inputs[0].kind()?.takes(&ROM), inputs[1].kind()?.takes(&ROM)];
            if takes_it[0] != takes_it[1] {
                let other = &mut inputs[usize::from(takes_it[0])];
                other.options = other.options.filtered(|key| *key != ROM);
            }
        }
        Ok(inputs)
    }
}
