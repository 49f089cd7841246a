//! `gfxlens test`

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};
use clap::Args;
use gfxlens::{InputSpec, ViewSet};
use gfxlens_golden::{Compare, Options, Store, Suite};

use super::OutputOptions;
use crate::options::{DeviceOptions, KeyArgs, takes};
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
    /// Passes a view whose pixels are the same, whatever changed out of sight
    #[arg(long)]
    pixels_only: bool,
    /// Writes the goldens that are missing or that differ
    #[arg(short, long)]
    update: bool,
    /// Removes the goldens that this suite wrote and no view uses
    #[arg(long, conflicts_with = "filter")]
    prune: bool,
    /// Prints the views' names, and draws nothing
    #[arg(long, conflicts_with_all = ["update", "prune", "report", "junit"])]
    list_views: bool,
    /// Lets the suite use this file or folder outside its repository; ROMs, checkouts and courses may lie anywhere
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
    /// Writes a suite that covers every view of this input, or of its --track; with --update, its goldens too
    #[arg(long, value_name = "INPUT")]
    init: Option<PathBuf>,
    /// Keeps hashes in place of pictures
    #[arg(long, requires = "init")]
    hashes: bool,
    #[command(flatten)]
    keys: KeyArgs<takes::Suite>,
}

impl Test {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        self.output.watch().clear()?;
        let mut allowed = self.allow_path.clone();
        let mut suite = match (&self.init.init, self.init.keys.options.iter().next()) {
            (Some(input), _) => self.write_suite(input, &mut allowed)?,
            (None, Some((key, _))) => {
                bail!("a suite has its own options, so {key} goes with --init; --filter picks views")
            }
            (None, None) => Suite::load(&self.suite)?,
        };
        if self.init.init.is_some() && !self.update && !self.list_views {
            print::aside("help", "run `gfxlens test --update` on it to store the goldens");
            return Ok(Status::Success);
        }
        for path in allowed {
            suite = suite.allowing(path);
        }
        if self.pixels_only {
            suite = suite.comparing(Compare::Pixels);
        }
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
        let outcome = self.output.with_progress(plan.names().len(), run)?;
        let status = self.output.tell(&outcome)?;
        if status == Status::Findings {
            let show = if self.output.report.is_none() { "; --report DIR shows them" } else { "" };
            print::aside("help", format_args!("--update accepts the views as they are{show}"));
        } else if !self.prune && !outcome.orphans.is_empty() {
            print::aside("help", "--prune removes the orphans");
        }
        Ok(status)
    }

    /// What the command line names is the user's own choice, and so is added to what is `allowed`.
    fn write_suite(&self, input: &Path, allowed: &mut Vec<PathBuf>) -> anyhow::Result<Suite> {
        let OutputOptions { report, junit, json, verbose } = &self.output;
        let is_about_a_run = report.is_some() || junit.is_some() || *json || *verbose || self.prune;
        ensure!(
            self.update || self.list_views || !is_about_a_run && self.filter.is_empty(),
            "--init alone runs no view, so it has nothing to filter or report on; add --update"
        );
        let options = &self.init.keys.options;
        let (input, store) =
            (InputSpec::new(input).with_options(options), if self.init.hashes { Store::Hashes } else { Store::Png });
        let suite = Suite::init(&self.suite, &input, &ViewSet::resolve(options)?, store)?;
        print::aside("wrote", suite.title());
        if let Err(refusal) = suite.check_inputs() {
            print::note(format_args!("in later runs, {refusal}"));
        }
        allowed.push(input.path);
        allowed.extend(options.all_paths());
        Ok(suite)
    }
}
