//! Sets two inputs, or two pictures, against each other, with nothing stored.

mod pngs;
mod trees;

use std::collections::HashMap;

use gfxlens::{Files, InputSpec, Lists, Notes, Renderer, RgbaImage, Scene, ViewSet};

pub use self::pngs::{compare_pngs, is_png};
use self::trees::Trees;
use crate::base_rom::sharing_base_roms;
use crate::builds::broken_builds;
use crate::explain::{self, Evidence, Live, Past};
use crate::report::Reports;
use crate::suite::{Case, Cases, Entry, Role, Subject};
use crate::{Compare, Difference, Error, Outcome, Side, Status, Store, ViewOutcome, Watch};

/// Two loaded inputs, with their views in pairs.
pub struct Comparison {
    inputs: [String; 2],
    pairs: Vec<Pair>,
    notes: Notes,
    files: Files,
}

enum Pair {
    Both(Box<[Case; 2]>),
    /// With the index of the input that has it.
    Only(Box<Case>, usize),
}

impl Pair {
    fn case(&self) -> &Case {
        match self {
            Self::Both(cases) => &cases[1],
            Self::Only(case, _) => case,
        }
    }
}

/// The track's part of a view's name, and the rest.
fn split(case: &Case) -> (&str, &str) {
    case.name.rsplit_once('/').unwrap_or((case.name.split('+').next().unwrap_or_default(), ""))
}

fn pair_up(old: Vec<Case>, new: Vec<Case>) -> Vec<Pair> {
    // Two single tracks are compared whatever their names.
    let is_one_track = |cases: &[Case]| cases.iter().all(|case| split(case).0 == split(&cases[0]).0);
    let ignores_tracks = is_one_track(&old) && is_one_track(&new);
    let track_of = |case: &Case| if ignores_tracks { String::new() } else { split(case).0.to_owned() };
    let label = |case: &Case| (track_of(case), split(case).1.to_owned());
    // A track that does not load is one error, and not a missing view for each on the other side.
    let broken: Vec<_> = old.iter().chain(&new).filter(|case| case.is_broken()).map(track_of).collect();

    let mut unmatched: HashMap<_, usize> = old.iter().map(label).zip(0..).collect();
    let mut old: Vec<_> = old.into_iter().map(Some).collect();
    let mut pairs = Vec::new();
    for case in new {
        pairs.push(match unmatched.remove(&label(&case)).and_then(|index| old[index].take()) {
            Some(earlier) => Pair::Both(Box::new([earlier, case])),
            None => Pair::Only(Box::new(case), 1),
        });
    }
    pairs.extend(old.into_iter().flatten().map(|case| Pair::Only(Box::new(case), 0)));
    pairs.retain(|pair| pair.case().is_broken() || !broken.contains(&track_of(pair.case())));
    // The views of a level that only one side has say enough.
    pairs.retain(|pair| !matches!(pair, Pair::Only(case, _) if case.role == Role::Rest));
    pairs.sort_by_key(|pair| pair.case().role == Role::Rest);
    pairs
}

impl Comparison {
    /// Loads both inputs. `expected` is the earlier one. Where `views` name no track or camera, all are compared, but
    /// lists that they name are seen from one camera, in the first track.
    pub fn new(expected: &InputSpec, actual: &InputSpec, views: &ViewSet) -> Result<Self, Error> {
        let views = match views.common.lists {
            Lists::Named(_) => views.clone(),
            _ => views.clone().or_all_tracks().or_every_camera(),
        };
        let mut rom_notes = Notes::default();
        let inputs = sharing_base_roms([expected, actual], &mut rom_notes)?;
        let (inputs, files) = (inputs.each_ref(), Files::default());
        let trees = Trees::of(inputs);
        let load = |side: usize| {
            let (mut notes, own_files) = (Notes::default(), Files::default());
            let input = trees.own_input(inputs[side], side, &mut notes)?;
            let subject = Subject::Views(input.clone(), Box::new(views.clone()));
            let entry = Entry { line: 0, name: None, subject, store: Store::Png, compare: Compare::All };
            let cases = Cases::of(&[entry], &[], None, &own_files)?;
            trees.check_reads(&input, &views, side, &own_files)?;
            files.protect_inputs_of(&own_files);
            notes.merge(&cases.notes);
            Ok::<_, Error>((cases.cases, notes))
        };
        let (old, new) = rayon::join(|| load(0), || load(1));
        let ((old, old_notes), (new, new_notes)) = (old?, new?);
        let (inputs, notes) =
            (inputs.map(|it| it.path.display().to_string()), Notes::from_iter([rom_notes, old_notes, new_notes]));
        Ok(Self { inputs, pairs: pair_up(old, new), notes, files })
    }

    /// Says what is compared. By default, all is.
    #[must_use]
    pub fn comparing(mut self, compare: Compare) -> Self {
        for pair in &mut self.pairs {
            if let Pair::Both(cases) = pair {
                (cases[0].compare, cases[1].compare) = (compare, compare);
            }
        }
        self
    }

    /// How many views there are.
    pub fn views(&self) -> usize {
        self.pairs.partition_point(|pair| pair.case().role != Role::Rest)
    }

    /// About how many pixels a run draws, for [`Renderer::for_job`].
    pub fn pixels(&self) -> u64 {
        self.pairs[..self.views()].iter().map(|pair| 2 * pair.case().size.pixels()).sum()
    }

    /// Draws each view of both inputs on rayon's threads, and explains the differences.
    pub fn run(&self, renderer: &Renderer, watch: Watch) -> Result<Outcome, Error> {
        let reports = Reports::start(watch, &self.files)?;
        let compare = |renderer: &Renderer, index, pair: &Pair| self.compare(renderer, pair, &reports, index);
        let compared = watch.each(renderer, &self.pairs, Pair::case, compare)?;
        let (mut views, evidence): (Vec<_>, Vec<_>) =
            compared.into_iter().map(|(view, evidence)| (view, evidence.unwrap_or_default())).unzip();
        let cases: Vec<_> = self.pairs.iter().map(Pair::case).collect();
        let findings = reports.findings(renderer, &cases, &mut views, &evidence)?;
        // To mend a broken build is no failure.
        let later = self.pairs.iter().filter(|pair| !matches!(pair, Pair::Only(_, 0)));
        views.extend(broken_builds(later.map(Pair::case)));
        reports.finish(Outcome::new(self.inputs.join(" against "), views, findings, self.notes.sentences()))
    }

    /// Does some work for each side, and says in an error which one failed.
    fn for_both<T>(&self, work: impl Fn(usize) -> Result<T, Error>) -> Result<[T; 2], Error> {
        Ok([self.for_side(0, &work)?, self.for_side(1, &work)?])
    }

    fn for_side<T>(&self, side: usize, work: impl Fn(usize) -> Result<T, Error>) -> Result<T, Error> {
        work(side).map_err(|error| match error {
            Error::Runaway { view, cause } => {
                Error::Runaway { view: format!("{view} of {}", self.inputs[side]), cause }
            }
            error => Error::InView(format!("in {}: {error}", self.inputs[side])),
        })
    }

    fn compare(
        &self,
        renderer: &Renderer,
        pair: &Pair,
        reports: &Reports,
        index: usize,
    ) -> Result<(ViewOutcome, Evidence), Error> {
        let draw = |case: &Case, scene: Option<&Scene>| scene.map(|scene| case.draw(renderer, scene)).transpose();
        let cases = match pair {
            Pair::Both(cases) => &**cases,
            Pair::Only(case, side) => {
                let image = self.for_side(*side, |_| draw(case, case.scene()?.as_ref()))?;
                let message = format!("only {} has it", self.inputs[*side]);
                let [expected, actual] = [0, 1].map(|wanted| image.as_ref().filter(|_| wanted == *side));
                let mut view = ViewOutcome::new(&case.name, Status::Missing).with_message(message);
                view.pictured = reports.add_pictures(index, expected, actual)?;
                return Ok((view, Evidence::default()));
            }
        };
        let scenes = self.for_both(|side| cases[side].scene())?;
        let draw_both = |scenes: &[Option<Scene>; 2]| self.for_both(|side| draw(&cases[side], scenes[side].as_ref()));
        let images = draw_both(&scenes)?;
        let mut view = ViewOutcome::of_case(&cases[1], Status::Passed);
        if cases[1].compare == Compare::Pixels && images[0] == images[1] {
            return Ok((view, Evidence::default()));
        }
        let [old, new] = self.for_both(|side| cases[side].inventory(scenes[side].as_ref()))?;
        let has_other_contents = cases[1].compare == Compare::All && old.fingerprint() != new.fingerprint();
        if !has_other_contents && images[0] == images[1] {
            return Ok((view, Evidence::default()));
        }

        // Each side has placed its own camera, and one that follows an edit hides it or changes every pixel.
        let (mut scenes, mut images) = (scenes, images);
        if let Some(alike) = self.scenes_from_one_camera(cases, &scenes)? {
            (images, scenes) = (draw_both(&alike)?, alike);
        }
        let (mut past, mut present) = (Live::new(old, Side::Expected), Live::new(new, Side::Actual));
        if let Some(reordered) = scenes[1].as_ref().and_then(|scene| present.in_order_of(&past.outline, scene)) {
            images[1] = self.for_side(1, |_| draw(&cases[1], Some(&reordered)))?;
            scenes[1] = Some(reordered);
        }
        if let ([Some(old_scene), Some(new_scene)], [Some(old_image), Some(new_image)]) = (&scenes, &images)
            && old_image != new_image
        {
            view = compare_images(&view.name, old_image, new_image, reports, index)?;
            past.trace(renderer, &cases[0], old_scene, Some((old_image, new_image)))?;
            present.trace(renderer, &cases[1], new_scene, Some((old_image, new_image)))?;
        } else if has_other_contents {
            view.status = Status::Unseen;
        } else {
            return Ok((view, Evidence::default()));
        }
        Ok((view, explain::evidence(Past::Live(&past), &present, &cases[1])))
    }

    /// `None` if the frames have one camera already, or no camera of ours.
    fn scenes_from_one_camera(
        &self,
        cases: &[Case; 2],
        own: &[Option<Scene>; 2],
    ) -> Result<Option<[Option<Scene>; 2]>, Error> {
        let [old_lens, new_lens] = own.each_ref().map(|scene| scene.as_ref().and_then(Scene::lens));
        let (Some(old), Some(new), Some(view)) = (cases[0].level(), cases[1].level(), cases[0].view()) else {
            return Ok(None);
        };
        if old_lens == new_lens {
            return Ok(None);
        }
        self.for_both(|side| Ok(Some([old, new][side].scene_in_pair(view, [old, new])?))).map(Some)
    }
}

fn compare_images(
    name: &str,
    expected: &RgbaImage,
    actual: &RgbaImage,
    reports: &Reports,
    index: usize,
) -> Result<ViewOutcome, Error> {
    let Some(difference) = Difference::between(expected, actual) else {
        return Ok(ViewOutcome::new(name, Status::Passed));
    };
    let pictured = reports.add_pictures(index, Some(expected), Some(actual))?;
    Ok(ViewOutcome { difference: Some(difference), pictured, ..ViewOutcome::new(name, Status::Changed) })
}
