//! `gfxlens render --all`

use std::path::Path;

use gfxlens::{Camera, Diagnostic, Direction, Error, Input, Model, ModelView, Severity, Size, View};

use super::Render;
use crate::options::load_tracks;
use crate::{Status, print};

impl Render {
    pub(super) fn render_sides(&self, model: &Model, folder: &Path) -> anyhow::Result<Status> {
        self.map.apply_to(self.view.camera())?;
        let common = self.view.model_view(self.size)?;
        let renderer = self.device.renderer(Direction::ALL.len() as u64 * common.size.pixels())?;
        let mut outcomes = Vec::new();
        for facing in Direction::ALL {
            let camera = ModelView::camera_for(Camera::Start { facing: Some(facing) })?;
            let scene = model.scene(&ModelView { camera, ..common.clone() })?;
            let name = format!("{}/{}", self.stem(), facing.to_string().to_lowercase());
            outcomes.push((name.clone(), self.draw(&renderer, &scene, &folder.join(name + ".png"))));
        }
        let written = outcomes.iter().filter(|(_, outcome)| outcome.is_ok()).count();
        let status = report(outcomes.into_iter());
        print::written_many(written, Direction::ALL.len(), folder);
        Ok(status)
    }

    pub(super) fn render_all(&self, input: &Input, folder: &Path) -> anyhow::Result<Status> {
        let (courses, loading) = load_tracks(input, self.view.track.as_deref(), self.view.mirror, self.keep_going)?;
        print::notices(&courses);
        let (mut jobs, is_map) = (Vec::new(), self.map.apply_to(self.view.camera())?);
        for course in &courses {
            let common = self.view.view(course, self.size)?;
            let cameras = if is_map { vec![common.camera] } else { course.every_camera() };
            jobs.extend(cameras.into_iter().map(|camera| (course, View { camera, ..common })));
        }
        let size = jobs.iter().map(|(_, view)| view.size).max_by_key(|size| size.pixels()).unwrap_or(Size::CONSOLE);

        let renderer = self.device.renderer(jobs.len() as u64 * size.pixels())?;
        let progress = print::progress_bar(jobs.len());
        let outcomes = renderer.try_map(&jobs, size, |renderer, (course, view)| {
            let path = folder.join(course.file_name()).join(view.name() + ".png");
            let outcome = if is_map {
                self.draw_map(renderer, course, *view, &path)
            } else {
                course.scene(view).map_err(Into::into).and_then(|scene| self.draw(renderer, &scene, &path))
            };
            progress.inc(1);
            match outcome {
                Err(error) if matches!(error.downcast_ref(), Some(Error::Runaway(_))) => Err(error),
                outcome => Ok(outcome),
            }
        });
        progress.finish_and_clear();
        let outcomes = outcomes?;

        let written = outcomes.iter().filter(|outcome| outcome.is_ok()).count();
        let names = jobs.iter().map(|(course, view)| format!("{}/{}", course.file_name(), view.name()));
        let status = report(names.zip(outcomes));
        print::written_many(written, jobs.len(), folder);
        Ok(status.max(loading))
    }
}

/// One broken list spoils many views, so each cause is told once, with the views that have it.
fn report(outcomes: impl Iterator<Item = (String, anyhow::Result<Vec<Diagnostic>>)>) -> Status {
    let mut causes: Vec<(Diagnostic, String, usize)> = Vec::new();
    for (view, outcome) in outcomes {
        let of_view = |message| vec![Diagnostic { severity: Severity::Error, message, calls: Vec::new() }];
        let diagnostics = outcome.unwrap_or_else(|error| match error.downcast_ref() {
            Some(Error::Command(diagnostic)) => vec![Diagnostic::clone(diagnostic)],
            Some(Error::Write { cause, .. }) => of_view(format!("cannot write the picture: {cause}")),
            _ => of_view(error.to_string()),
        });
        for diagnostic in diagnostics {
            match causes.iter_mut().find(|(known, ..)| known.message == diagnostic.message) {
                Some((.., others)) => *others += 1,
                None => causes.push((diagnostic, view.clone(), 0)),
            }
        }
    }
    let summarise = |(diagnostic, view, others): (Diagnostic, String, usize)| {
        let others = if others == 0 { String::new() } else { format!(" and {}", print::counted(others, "other view")) };
        Diagnostic { message: format!("in {view}{others}: {}", diagnostic.message), ..diagnostic }
    };
    print::diagnostics(&causes.into_iter().map(summarise).collect::<Vec<_>>())
}
