//! Runs a suite: draws each view, sets it against its golden, and updates that if asked.

use std::collections::HashSet;

use gfxlens::{Files, Renderer};

use crate::builds::broken_builds;
use crate::check::{Checked, Checker};
use crate::explain::advice_on_stand_ins;
use crate::report::Reports;
use crate::store::Goldens;
use crate::suite::{Case, Cases, Role, in_suite_terms};
use crate::{Error, Outcome, Status, Suite, ViewOutcome, Watch};

const PIXELS_ALONE: &str = "Goldens of version 1 have only their pixels checked, and only for what 0.1.0 drew. Run with \
                            --update on an input that passes, so that a change which they do not show fails too.";
const LOST: &str = "it has a golden, but the input has lost its section or its track";

/// What a run may change. By default, nothing.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Writes the goldens that are missing or that differ.
    pub update: bool,
    /// Removes the goldens that the suite wrote and no view uses.
    pub prune: bool,
    /// How to follow the run.
    pub watch: Watch<'a>,
}

/// The chosen views of a suite, with their inputs loaded. It can be run many times.
pub struct Plan<'a> {
    suite: &'a Suite,
    cases: Cases,
    files: Files,
    is_filtered: bool,
}

impl Suite {
    /// Loads the inputs for the views whose names contain one of `filters`; with none, for all views.
    pub fn plan(&self, filters: &[String]) -> Result<Plan<'_>, Error> {
        self.check_inputs()?;
        let files = self.files();
        let cases = Cases::of(&self.entries, filters, self.path.as_deref(), &files)?;
        if cases.cases.is_empty() {
            return Err(Error::InView(format!("the suite {} has no views", self.title())));
        }
        Ok(Plan { suite: self, cases, files, is_filtered: !filters.is_empty() })
    }
}

impl Plan<'_> {
    /// The views' names, in the suite's order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.views().iter().map(|case| case.name.as_str())
    }

    fn views(&self) -> &[Case] {
        let cases = &self.cases.cases;
        &cases[..cases.partition_point(|case| case.role != Role::Rest)]
    }

    /// About how many pixels a run draws, for [`Renderer::for_job`].
    pub fn pixels(&self) -> u64 {
        self.views().iter().map(|case| case.size.pixels()).sum()
    }

    /// Draws the views on rayon's threads, and sets them against their goldens.
    pub fn run(&self, renderer: &Renderer, Options { update, prune, watch }: Options) -> Result<Outcome, Error> {
        if prune && self.is_filtered {
            return Err(Error::FilteredPrune);
        }
        let cases = &self.cases.cases;
        let reports = Reports::start(watch, &self.files)?;
        let mut goldens = Goldens::open(self.suite, &self.files, update || prune)?;
        if update {
            goldens.reserve(cases)?;
        }
        let checker = Checker::new(&goldens, cases, update, &reports);
        let cases: Vec<_> = cases.iter().filter(|case| !checker.skips(case)).collect();
        let check = |renderer: &Renderer, index, case: &&Case| checker.check(renderer, index, case);
        let checked = watch.each(renderer, &cases, |case| case, check)?;
        let (mut views, mut evidence, mut accepted) = (Vec::new(), Vec::new(), Vec::new());
        let mut notes = self.cases.notes.clone();
        let mut has_old_goldens = false;
        let mut faulty_levels = HashSet::new();
        for (case, (mut view, checked)) in cases.iter().zip(checked) {
            let mut checked: Checked = checked.unwrap_or_default();
            if view.status == Status::Error {
                faulty_levels.insert(&case.scope);
            }
            // A list that cannot be drawn gives no surface either, and that is not to be accepted.
            if case.role == Role::Rest && view.status == Status::Updated && faulty_levels.contains(&case.scope) {
                (view.status, checked.accepted) = (Status::Unseen, None);
            }
            has_old_goldens |= checked.is_pixels_only && view.status == Status::Passed && case.role != Role::Rest;
            accepted.extend(checked.accepted.map(|accepted| (&case.key, accepted)));
            notes.merge(&checked.notes);
            evidence.push(checked.evidence);
            views.push(view);
        }
        let mut notes = notes.sentences();
        notes.extend(advice_on_stand_ins(&evidence));
        let findings = reports.findings(renderer, &cases, &mut views, &evidence)?;
        if has_old_goldens && !update {
            notes.push(PIXELS_ALONE.to_owned());
        }
        if let Some(problem) = goldens.manifest_problem() {
            notes.push(format!("The manifest was passed over: {problem}. An update of all views rebuilds it."));
        }

        // A filtered run could put back only a part of a damaged manifest, so it leaves that to be mended.
        let can_write_manifest = !self.is_filtered || goldens.manifest_problem().is_none();
        let mut manifest = ((update || prune) && can_write_manifest).then(|| goldens.manifest().clone());
        if update {
            let mut records = Vec::new();
            for (key, (mut record, fingerprint, outline)) in accepted {
                record.fingerprint = Some(fingerprint);
                records.push((key.clone(), record));
                if let Some(manifest) = &mut manifest {
                    manifest.set(key.clone(), fingerprint, outline);
                }
            }
            goldens.record_all(records.into_iter());
        }
        let lost = goldens.lost(&self.cases);
        for key in &lost {
            let status = if update { Status::Updated } else { Status::Missing };
            views.push(ViewOutcome::new(&key.to_string(), status).with_message(LOST));
            if update {
                goldens.forget(key);
            }
        }
        // The views of a track that does not load have no names, and their goldens would pass for orphans.
        let knows_all_views = !self.is_filtered && !cases.iter().any(|case| case.is_broken());
        let orphans = if knows_all_views { goldens.orphans(&self.cases, prune, &mut notes) } else { Vec::new() };
        if prune && !knows_all_views {
            notes.push("Nothing was pruned, as a track does not load.".to_owned());
        }
        if update || orphans.iter().any(|it| it.removed) {
            goldens.save(manifest)?;
        }

        // A PNG is a golden even if the hash file has lost its line.
        for path in goldens.paths().chain(cases.iter().map(|case| case.key.png_in(&self.suite.folder))) {
            reports.protect(&path);
        }
        for message in views.iter_mut().filter_map(|view| view.message.as_mut()).chain(&mut notes) {
            *message = in_suite_terms(message);
        }
        views.extend(broken_builds(cases.iter().copied()));
        reports.finish(Outcome { orphans, ..Outcome::new(self.suite.title(), views, findings, notes) })
    }
}
