//! Goes through the views of a run.

use std::path::Path;
use std::time::Instant;

use gfxlens::{Renderer, Size};

use crate::suite::{Case, Role};
use crate::{Error, Status, ViewOutcome};

/// How to follow a run.
#[derive(Clone, Copy, Default)]
pub struct Watch<'a> {
    /// A folder for an HTML report.
    pub report: Option<&'a Path>,
    /// A file for JUnit XML.
    pub junit: Option<&'a Path>,
    /// Called after each view, from any thread.
    pub progress: Option<&'a (dyn Fn() + Sync)>,
}

impl Watch<'_> {
    /// Calls `work` for each job and its index, in parallel. A job that fails is a view with an error and nothing more,
    /// unless it is a runaway, which ends them all.
    pub(crate) fn each<Job: Sync, T: Send>(
        &self,
        renderer: &Renderer,
        jobs: &[Job],
        case_of: fn(&Job) -> &Case,
        work: impl Fn(&Renderer, usize, &Job) -> Result<(ViewOutcome, T), Error> + Sync,
    ) -> Result<Vec<(ViewOutcome, Option<T>)>, Error> {
        let largest = Size::largest(jobs.iter().map(|job| case_of(job).size));
        renderer.try_map(&jobs.iter().enumerate().collect::<Vec<_>>(), largest, |renderer, &(index, job)| {
            let start = Instant::now();
            let (view, more) = match work(renderer, index, job) {
                Ok((view, more)) => (view, Some(more)),
                Err(error @ Error::Runaway { .. }) => return Err(error),
                Err(error) => (ViewOutcome::of_case(case_of(job), Status::Error).with_message(error), None),
            };
            if let Some(progress) = self.progress.filter(|_| case_of(job).role != Role::Rest) {
                progress();
            }
            Ok((ViewOutcome { time: start.elapsed(), ..view }, more))
        })
    }
}
