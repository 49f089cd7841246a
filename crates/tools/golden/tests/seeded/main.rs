//! Random edits that `test` and `diff` must catch and place, and random rewrites that they must pass.
//!
//! `GFXLENS_SEEDS=N` makes N of each kind on each track, and `--nocapture` prints the counts.

mod edits;
mod rewrites;
mod source;
mod uses;
mod village;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use fastrand::Rng;
use gfxlens::{Input, InputSpec, Renderer, ViewSet};
use gfxlens_golden::{Compare, Comparison, Finding, Options, Outcome, Side, Status, Suite, Watch};
use gfxlens_testkit::{Failed, Trial, copy_track, decomp, write_file};
use tempfile::TempDir;

use self::edits::Edit;
use self::source::Change;
use self::uses::Uses;

const SEEDS_VARIABLE: &str = "GFXLENS_SEEDS";
const SEEDS_FOR_THE_VILLAGE: u64 = 12;
/// Without the variable, a track gets one in this many of the kinds.
const SHARE_FOR_A_TRACK: usize = 10;

fn main() -> ExitCode {
    let seeds = std::env::var(SEEDS_VARIABLE).ok().map(|seeds| seeds.parse().expect("a number of seeds"));
    let mut trials = Vec::new();
    for kind in 0..kinds() {
        trials.push(Trial::test(format!("village::{}", name_of(kind)), move || {
            Bench::new(village::write, "village").run([kind], seeds.unwrap_or(SEEDS_FOR_THE_VILLAGE), true)
        }));
    }
    trials.extend(decomp().trials("decomp", |root| {
        let titles = Input::open(root).unwrap().titles(&ViewSet::default().or_all_tracks()).unwrap();
        let trial = |(index, title): (usize, gfxlens::Title)| {
            let root = root.clone();
            Trial::test(format!("decomp::{}", title.folder), move || {
                let kinds = (0..kinds()).filter(|kind| seeds.is_some() || (kind + index) % SHARE_FOR_A_TRACK == 0);
                let write = |folder: &Path| {
                    copy_track(&root, &title.folder, folder);
                    // With a packer of its own, segment 7 is drawn as it is written.
                    write_file(folder.join("tools/displaylist_packer.c"), "void pack(void) {}");
                };
                let bench = Bench::new(write, &title.folder);
                bench.run(kinds, seeds.unwrap_or(1), false)
            })
        };
        titles.into_iter().enumerate().map(trial).collect()
    }));
    gfxlens_testkit::run(trials)
}

/// The edits, and then the rewrites.
fn kinds() -> usize {
    edits::KINDS.len() + rewrites::KINDS.len()
}

fn name_of(kind: usize) -> &'static str {
    edits::KINDS.get(kind).map_or_else(|| rewrites::KINDS[kind - edits::KINDS.len()].0, |edit| edit.0)
}

/// A track twice over, with the default suite of the copy that is edited.
struct Bench {
    folder: TempDir,
    track: String,
    uses: Uses,
}

impl Bench {
    fn new(write: impl Fn(&Path), track: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let [original, edited] = ["original", "edited"].map(|name| folder.path().join(name));
        write(&original);
        write(&edited);
        let views = format!(r#"[{{ track = "{track}", section = "all", facing = "all" }}]"#);
        write_file(folder.path().join("gfxlens.toml"), format!("input = 'edited'\nstore = 'hashes'\nviews = {views}"));
        let uses = Uses::of(&Input::open(edited).unwrap().course(track).unwrap());
        let bench = Self { folder, track: track.to_owned(), uses };
        assert!(bench.test(Compare::All, true).is_success());
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn test(&self, compare: Compare, update: bool) -> Outcome {
        let suite = Suite::load(self.path("")).unwrap().comparing(compare);
        suite.plan(&[]).unwrap().run(&Renderer::cpu(), Options { update, ..Options::default() }).unwrap()
    }

    fn diff(&self) -> Outcome {
        let views = ViewSet::resolve(&gfxlens::options([("track", &*self.track)]).unwrap()).unwrap();
        let [original, edited] = ["original", "edited"].map(|name| InputSpec::new(self.path(name)));
        Comparison::new(&original, &edited, &views).unwrap().run(&Renderer::cpu(), Watch::default()).unwrap()
    }

    /// The outcomes of `test` and of `diff`.
    fn with(&self, change: &Change) -> [Outcome; 2] {
        let mut outcomes = change.while_applied(|| [self.test(Compare::All, false), self.diff()]);
        // Most changes move lists that the game calls by number. The views alone have to tell an edit from a rewrite.
        for outcome in &mut outcomes {
            outcome.views.retain(|view| view.status != Status::Broken);
        }
        outcomes
    }

    /// A track may have nothing for some kinds to work on, unless it `has_everything`.
    fn run(&self, kinds: impl IntoIterator<Item = usize>, seeds: u64, has_everything: bool) -> Result<(), Failed> {
        let mut faults = Vec::new();
        for kind in kinds {
            let mut counts = Counts::default();
            for seed in 0..seeds {
                let rng = &mut Rng::with_seed(seed << 8 | kind as u64);
                let fault = match edits::KINDS.get(kind) {
                    Some((_, make)) => make(&self.uses, rng).and_then(|edit| self.try_edit(&edit, &mut counts)),
                    None => {
                        let rewrite = rewrites::KINDS[kind - edits::KINDS.len()].1(&self.uses, rng);
                        rewrite.and_then(|change| self.try_rewrite(&change, &mut counts))
                    }
                };
                faults.extend(fault.map(|fault| format!("{} with seed {seed}: {fault}", name_of(kind))));
            }
            println!("counts {} {} {counts:?}", self.track, name_of(kind));
            assert!(!has_everything || 2 * counts.made >= seeds, "{} has too little to work on", name_of(kind));
        }
        if faults.is_empty() { Ok(()) } else { Err(faults.join("\n\n").into()) }
    }

    fn try_edit(&self, edit: &Edit, counts: &mut Counts) -> Option<String> {
        let outcomes = self.with(&edit.change);
        let is_right = |outcome: &Outcome| outcome.findings.first().is_some_and(|it| is_right_cause(it, edit));
        counts.made += 1;
        counts.failed += u64::from(outcomes.iter().all(|outcome| !outcome.is_success()));
        counts.in_pixels += u64::from(outcomes[0].count(Status::Changed) > 0);
        counts.right_first += u64::from(outcomes.iter().all(is_right));
        counts.alone += u64::from(outcomes.iter().all(|outcome| outcome.findings.len() == 1));
        let wrong = outcomes.iter().find(|it| it.is_success() || !is_right(it) || it.findings.len() > 1)?;
        Some(format!(
            "{}\nexpected {:?} in {}, but {} gave\n{wrong}",
            edit.change, edit.causes, edit.array, wrong.title
        ))
    }

    fn try_rewrite(&self, change: &Change, counts: &mut Counts) -> Option<String> {
        let alarm = self.with(change).into_iter().find(|outcome| !outcome.is_success());
        counts.made += 1;
        counts.failed += u64::from(alarm.is_some());
        alarm.map(|outcome| format!("{change}\n{outcome}"))
    }
}

#[derive(Debug, Default)]
struct Counts {
    made: u64,
    /// For an edit, by both commands; for a rewrite, by either.
    failed: u64,
    in_pixels: u64,
    right_first: u64,
    /// With no second finding.
    alone: u64,
}

/// It must have the cause, and point into the array that was edited. If the line is still there or `diff` has the old
/// one, it must quote that very line.
fn is_right_cause(finding: &Finding, edit: &Edit) -> bool {
    let quoted = || finding.excerpts.iter().filter_map(|it| Some((it.side, it.place.source.as_ref()?)));
    let has_both_sides = quoted().any(|(side, _)| side == Side::Expected);
    let names_line = quoted().any(|(_, source)| source.symbol == edit.array && edit.lines.contains(&source.line));
    let lists = finding.lists.iter().filter_map(|list| list.source.as_ref());
    let names_array = lists.chain(quoted().map(|(_, source)| source)).any(|source| source.symbol == edit.array);
    edit.causes.contains(&finding.cause) && if edit.is_deletion && !has_both_sides { names_array } else { names_line }
}
