//! `gfxlens lint`

use std::path::PathBuf;

use anyhow::anyhow;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgGroup, Args};
use gfxlens_lint::{self as lint, Allowance, Baseline, Finding, Linter, Severity};
use gfxlens_scene::address_of;
use gfxlens_scene::view::PLAYERS;
use serde_json::json;

use crate::options::{InputArgs, Job, KEYS, takes};
use crate::{Status, print};

const EXAMPLES: &str = "\
With no view, it checks every section and direction of --track, or of every track. In source, the comment
`// gfxlens: allow(NAME)` on a command's line or above it allows that one finding.

Examples:
  gfxlens lint course.toml
  gfxlens lint game.st0 --json
  gfxlens lint --list-lints
  gfxlens lint path/to/mk64 --track luigi-raceway --allow redundant-load   # exits with 1
  gfxlens lint path/to/mk64 --write-baseline lints.json
  gfxlens lint path/to/mk64 --baseline lints.json";

/// How many findings of one lint in one track are shown without --verbose.
const SHOWN_OF_A_KIND: usize = 3;
/// The baseline of all retail tracks is a hundredth of this size.
const MAX_BASELINE_MIB: u64 = 32;

/// Finds what hangs, garbles or slows a console; the exit status is 1 if there is an error or a warning
#[derive(Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("subject").args(["input", "list_lints"]).required(true))]
#[command(mut_arg("input", |input| input.required(false).index(1)))]
pub(crate) struct Lint {
    #[command(flatten)]
    input: InputArgs<takes::Lists>,
    /// Passes over a lint: everywhere, or with @ADDR or @SYMBOL at one command or in one list
    #[arg(long, value_name = "NAME[@PLACE]", value_delimiter = ',')]
    allow: Vec<Allowance>,
    /// The mildest findings that give the exit status 1
    #[arg(long, value_name = "SEVERITY", default_value = "warning", value_parser = severities())]
    fail_on: Severity,
    /// Leaves out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Writes a file that accepts all that this run finds, and reports only what it cannot accept
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,
    /// Shows every finding, and not just the first three of each lint in each track
    #[arg(short, long, conflicts_with = "json")]
    verbose: bool,
    /// Skips tracks that do not load, and checks the rest; the exit status is then 2
    #[arg(long)]
    keep_going: bool,
    /// Lists the lints in place of running them
    #[arg(long, conflicts_with_all = ["allow", "fail_on", "baseline", "write_baseline", "verbose", "keep_going", KEYS])]
    list_lints: bool,
    /// Prints an array of all findings
    #[arg(long)]
    json: bool,
}

fn severities() -> impl TypedValueParser<Value = Severity> {
    PossibleValuesParser::new(Severity::ALL.map(Severity::name))
        .try_map(|name| Severity::named(&name).ok_or("no severity"))
}

impl Lint {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        if self.list_lints {
            return self.list().map(|()| Status::Success);
        }
        let job = self.input.open()?;
        let mut baseline = self.read_baseline(&job)?;
        let (mut findings, loading) = self.check(&job)?;
        if let Some(path) = &self.write_baseline {
            let written = Baseline::of(&findings);
            job.files.write(path, written.to_json().as_bytes())?;
            baseline = Some(written);
        }
        if let Some(baseline) = baseline {
            let accepted = baseline.remove_accepted(&mut findings);
            print::note(format!("the baseline accepts {}", print::counted(accepted, "finding")));
        }
        if self.json {
            print::json(&findings)?;
        } else {
            self.print(&findings)?;
        }
        if findings.iter().any(|finding| finding.lint == lint::Lint::RunawayList) {
            print::note("the check of a track stops at the first view with a list that does not end");
        }
        let fails = findings.iter().any(|finding| finding.severity <= self.fail_on);
        Ok(loading.max(if fails { Status::Findings } else { Status::Success }))
    }

    fn read_baseline(&self, job: &Job) -> anyhow::Result<Option<Baseline>> {
        let Some(path) = &self.baseline else { return Ok(None) };
        let text = job.files.read_text(path, MAX_BASELINE_MIB)?;
        Ok(Some(Baseline::from_json(&text).map_err(|error| anyhow!("cannot use {}: {error}", path.display()))?))
    }

    fn check(&self, job: &Job) -> anyhow::Result<(Vec<Finding>, Status)> {
        let is_one_frame = job.picks_a_frame_apart_from(&[&PLAYERS]);
        let (levels, status) = if is_one_frame {
            (vec![job.view()?.0], Status::Success)
        } else {
            let (loaded, status) = job.levels(self.keep_going)?;
            (loaded.levels, status)
        };
        let tables: Vec<_> = levels.iter().filter_map(|level| level.symbols()).collect();
        let owner = if let [only] = &levels[..] { only.title().map(|title| title.name) } else { None };
        for place in self.allow.iter().filter_map(Allowance::place) {
            address_of(place, &tables, owner.as_deref())?;
        }
        let linter = Linter::new(self.allow.clone());
        if is_one_frame {
            let view = job.views.single()?;
            let scene = levels[0].scene_to_read(&view)?;
            print::notes(scene.notes());
            let findings =
                if job.input.has_tracks() { linter.views(&*levels[0], &[view]) } else { linter.scene(&scene) };
            return Ok((findings?, status));
        }
        let (progress, mut findings) = (print::progress_bar(levels.len()), Vec::new());
        for level in progress.wrap_iter(levels.iter()) {
            findings.extend(linter.level_as(&**level, &job.views.common)?);
        }
        progress.finish_and_clear();
        Ok((findings, status))
    }

    fn print(&self, findings: &[Finding]) -> anyhow::Result<()> {
        for kind in findings.chunk_by(|one, other| (one.lint, &one.track) == (other.lint, &other.track)) {
            let shown = if self.verbose { kind.len() } else { kind.len().min(SHOWN_OF_A_KIND) };
            for finding in &kind[..shown] {
                print::line(format_args!("{finding}\n"))?;
            }
            if let [Finding { severity, lint, .. }, ..] = kind[shown..] {
                print::line(format_args!("{severity}[{lint}]: {} more; --verbose shows them\n", kind.len() - shown))?;
            }
        }
        let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
        let [errors, warnings] = [(Severity::Error, "error"), (Severity::Warning, "warning")]
            .map(|(severity, noun)| print::counted(count(severity), noun));
        let waste = print::counted(count(Severity::Waste), "case");
        Ok(print::line(format_args!("{errors}, {warnings}, {waste} of waste"))?)
    }

    fn list(&self) -> anyhow::Result<()> {
        let lints = lint::Lint::ALL.iter();
        if self.json {
            let row = |lint: &lint::Lint| json!({"name": lint, "severity": lint.severity(), "summary": lint.summary()});
            return print::json(&lints.map(row).collect::<Vec<_>>());
        }
        let row = |lint: &lint::Lint| [lint.to_string(), lint.severity().to_string(), lint.summary().replace('`', "")];
        Ok(print::table(["name", "severity", "finds"], &lints.map(row).collect::<Vec<_>>(), &[0, 1, 2])?)
    }
}
