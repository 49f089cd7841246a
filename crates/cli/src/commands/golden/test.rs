//! `gfxlens test`

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use gfxlens::SegmentedAddr;
use gfxlens_golden::{Options, Store, Suite};

use super::{OutputOptions, program};
use crate::options::{DeviceOptions, LoadOptions};
use crate::{Status, print};

const EXAMPLES: &str = "\
Examples:
  gfxlens test --init course.toml   # writes gfxlens.toml, which covers every view
  gfxlens test --update             # accepts the pictures as they are now
  gfxlens test --report report      # checks them, and writes report/index.html
  gfxlens test -f causeway/02       # checks the four views of section 2";

/// Checks a suite's views against their goldens, and says what changed and why
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Test {
    /// The suite's file, or the folder with its gfxlens.toml
    #[arg(default_value = Suite::DEFAULT_FILE)]
    suite: PathBuf,
    /// Only the views whose names contain this; may be repeated
    #[arg(short, long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Writes the goldens that are missing or whose pixels changed
    #[arg(short, long)]
    update: bool,
    /// Removes the goldens that this suite wrote and no view uses
    #[arg(long, conflicts_with = "filter")]
    prune: bool,
    /// Prints the views' names, and draws nothing
    #[arg(long, conflicts_with_all = ["update", "prune", "report", "junit"])]
    list_views: bool,
    /// Lets the suite use this file or folder outside its repository; ROMs, checkouts and courses need no leave
    #[arg(long, value_name = "PATH")]
    allow_path: Vec<PathBuf>,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    init: InitOptions,
}

#[derive(Args)]
#[command(next_help_heading = "A new suite")]
struct InitOptions {
    /// Writes a suite that covers every view of this input; with --update, its goldens too
    #[arg(long, value_name = "INPUT")]
    init: Option<PathBuf>,
    /// Keeps hashes in place of pictures
    #[arg(long, requires = "init")]
    hashes: bool,
    /// Takes a checkout's textures and shared models from this ROM
    #[arg(long, value_name = "FILE", requires = "init")]
    rom: Option<PathBuf>,
    #[command(flatten)]
    loading: LoadOptions,
    /// For a memory image: the complete display list to run
    #[arg(long, value_name = "ADDR", requires = "init", conflicts_with = "task")]
    entry: Option<SegmentedAddr>,
    /// For a memory image: the file of RDP commands to run
    #[arg(long, value_name = "FILE", requires = "init", conflicts_with_all = ["entry", "task", "ucode"])]
    rdp: Option<PathBuf>,
}

impl Test {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        let InitOptions { init, hashes, rom, loading, entry, rdp } = &self.init;
        let has_options = *loading != LoadOptions::default();
        ensure!(init.is_some() || !has_options, "a suite says how its input is opened; these options go with --init");
        let with_leave = |suite| self.allow_path.iter().fold(suite, Suite::allowing);
        let suite = match init {
            None => with_leave(Suite::load(&self.suite)?),
            Some(input) => {
                let source = loading.source(input, rom.as_ref());
                let store = if *hashes { Store::Hashes } else { Store::Png };
                let suite =
                    Suite::init(&self.suite, &source, program(*entry, loading.ucode, rdp.as_ref()).as_ref(), store)?;
                print::aside("wrote", suite.title());
                if let Err(refusal) = suite.check_inputs() {
                    print::note(format_args!("in later runs, {refusal}"));
                }
                if !self.update && !self.list_views {
                    print::aside("help", "run `gfxlens test --update` on it to store the goldens");
                    return Ok(Status::Success);
                }
                // What the command line names is the user's own choice.
                source.files().chain(rdp).fold(with_leave(suite), Suite::allowing)
            }
        };
        let plan = suite.plan(&self.filter)?;
        if self.list_views {
            let names: Vec<_> = plan.names().collect();
            if self.output.json {
                print::json(&names)?
            } else {
                print::line(names.join("\n"))?
            }
            return Ok(Status::Success);
        }
        let renderer = self.device.renderer(plan.pixels())?;
        let run = |watch: gfxlens_golden::Watch| {
            plan.run(&renderer, Options { update: self.update, prune: self.prune, watch })
        };
        let outcome = self.output.watch(plan.names().len(), run)?;
        let status = self.output.tell(&outcome)?;
        if status == Status::Findings {
            let show = if self.output.report.is_none() { "; --report DIR shows them" } else { "" };
            print::aside("help", format_args!("--update accepts the pictures{show}"));
        } else if !self.prune && !outcome.orphans.is_empty() {
            print::aside("help", "--prune removes the orphans");
        }
        Ok(status)
    }
}
