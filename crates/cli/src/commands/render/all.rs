//! `gfxlens render --all`

use std::path::Path;

use gfxlens::{Error, Notes, Severity, Size};
use indexmap::IndexMap;

use super::{Drawn, Render};
use crate::options::Job;
use crate::{Status, print};

impl Render {
    pub(super) fn render_all(&self, job: &Job, folder: &Path) -> anyhow::Result<Status> {
        let (loaded, loading) = job.levels(self.keep_going)?;
        let (views, mut pictures, mut sizes) = (job.views.clone().or_every_camera(), Vec::new(), Vec::new());
        for level in &loaded.levels {
            let name = job.input.file_name(&**level);
            gfxlens_files::remove_abandoned(&folder.join(&name));
            for view in views.views_of(&**level) {
                sizes.push(view.picture_size(&**level)?);
                pictures.push((level.view_name(&name, &view), level, view));
            }
        }
        let size = Size::largest(sizes);

        let renderer = self.device.renderer(pictures.len() as u64 * size.pixels())?;
        let progress = print::progress_bar(pictures.len());
        let outcomes = renderer.try_map(&pictures, size, |renderer, (name, level, view)| {
            let outcome = self.draw(job, renderer, level, view, &folder.join(format!("{name}.png")));
            progress.inc(1);
            match outcome {
                Err(error) if matches!(library_error(&error), Some(Error::Runaway(_))) => Err(error),
                outcome => Ok(outcome),
            }
        });
        progress.finish_and_clear();
        let outcomes = outcomes?;

        let told = loaded.notes.sentences();
        let notes = Notes::from_iter(outcomes.iter().flatten().map(|drawn| drawn.notes.clone()));
        for note in notes.sentences().iter().filter(|note| !told.contains(note)) {
            print::note(note);
        }
        let written = outcomes.iter().filter(|outcome| outcome.is_ok()).count();
        let status = report(pictures.iter().map(|(name, ..)| name.as_str()).zip(outcomes));
        print::written_many(written, pictures.len(), folder);
        Ok(status.max(loading))
    }
}

/// The library's error, whether or not a tool has wrapped it.
fn library_error(error: &anyhow::Error) -> Option<&Error> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(gfxlens_map::Error::Library(error)), _) | (_, Some(gfxlens_inspect::Error::Library(error))) => {
            Some(error)
        }
        _ => error.downcast_ref(),
    }
}

/// Something that went wrong in some views.
struct Problem<'a> {
    severity: Severity,
    /// With the calls that led there in the first.
    full_text: String,
    views: Vec<&'a str>,
}

/// One broken list spoils many views, so each cause is told once, with the views that have it.
fn report<'a>(outcomes: impl Iterator<Item = (&'a str, anyhow::Result<Drawn>)>) -> Status {
    let mut problems = IndexMap::new();
    for (view, outcome) in outcomes {
        let mut add = |severity, message: String, full_text| {
            problems.entry(message).or_insert(Problem { severity, full_text, views: Vec::new() }).views.push(view);
        };
        match outcome {
            Ok(drawn) => {
                for diagnostic in drawn.diagnostics {
                    add(diagnostic.severity, diagnostic.message.clone(), diagnostic.to_string());
                }
            }
            Err(error) => {
                let message = match (library_error(&error), error.downcast_ref()) {
                    (Some(Error::Command(diagnostic)), _) => diagnostic.message.clone(),
                    (_, Some(gfxlens_files::Error::Write { cause, .. })) => cause.to_string(),
                    _ => error.to_string(),
                };
                add(Severity::Error, message, error.to_string());
            }
        }
    }
    let mut status = Status::Success;
    for Problem { severity, full_text, views } in problems.into_values() {
        let others = match views.len() - 1 {
            0 => String::new(),
            others => format!(" and {}", print::counted(others, "other view")),
        };
        status = status.max(print::problem(severity, format_args!("in {}{others}: {full_text}", views[0])));
    }
    status
}
