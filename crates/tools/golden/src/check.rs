//! Sets one view against its golden, and accepts it if asked.

use std::collections::HashSet;

use gfxlens::{Renderer, RgbaImage, Scene};
use gfxlens_scene::Notes;

use crate::explain::{self, Evidence, Live, Outline, Past};
use crate::inventory::Fingerprint;
use crate::pixels::PixelHash;
use crate::report::Reports;
use crate::store::{Expected, Goldens, Pool, Record};
use crate::stored_name::StoredName;
use crate::suite::{Case, Role};
use crate::{Compare, Difference, Error, Side, Status, ViewOutcome};

const NO_GOLDEN: &str = "it has no golden";
const NO_FINGERPRINT: &str = "the hash file has no line for all that it submits";
const UPGRADED: &str = "it now has what 0.1.0 did not draw, such as moving objects or the marks of stand-in textures";

pub(crate) struct Checker<'a> {
    goldens: &'a Goldens<'a>,
    update: bool,
    reports: &'a Reports<'a>,
    pool: Pool,
    /// The views whose goldens are of version 1, and their scopes.
    old_views: HashSet<&'a StoredName>,
    old_levels: HashSet<&'a str>,
}

/// What there is to explain, and to store, about a view.
#[derive(Default)]
pub(crate) struct Checked {
    pub(crate) evidence: Evidence,
    pub(crate) accepted: Option<(Record, Fingerprint, Outline)>,
    /// Whether only its pixels could be checked, as its golden is of version 1.
    pub(crate) is_pixels_only: bool,
    /// What a microcode's run has to say. A track's frame is built too late for the plan to know that.
    pub(crate) notes: Notes,
}

/// A view's picture, set against its golden.
struct Picture {
    scene: Scene,
    image: RgbaImage,
    expected: Expected,
}

impl Picture {
    /// The expected pixels if they are others, and their image if there is one.
    fn former(&self) -> Option<(PixelHash, Option<&RgbaImage>)> {
        if let Expected::Different(pixels, image) = &self.expected { Some((*pixels, image.as_ref())) } else { None }
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn new(goldens: &'a Goldens, cases: &'a [Case], update: bool, reports: &'a Reports) -> Self {
        let has_no_fingerprints = goldens.has_no_fingerprints();
        // In version 1, a PNG needed no line.
        let is_old =
            |case: &&Case| goldens.record(&case.key).is_of_version_1() || has_no_fingerprints && goldens.has(case);
        let old_cases = || cases.iter().filter(is_old);
        let old_views = old_cases().map(|case| &case.key).collect();
        let old_levels = old_cases().map(|case| case.scope.as_str()).collect();
        Self { goldens, update, reports, pool: Pool::default(), old_views, old_levels }
    }

    /// Whether a view is one that goldens of version 1 cannot be expected to have.
    pub(crate) fn skips(&self, case: &Case) -> bool {
        let is_old_level = self.old_levels.contains(case.scope.as_str());
        case.role == Role::FurtherView && is_old_level && !self.update && !self.goldens.has(case)
    }

    fn is_of_version_1(&self, case: &Case) -> bool {
        if case.role != Role::Rest {
            return self.old_views.contains(&case.key);
        }
        self.goldens.record(&case.key).fingerprint.is_none() && self.old_levels.contains(case.scope.as_str())
    }

    pub(crate) fn check(
        &self,
        renderer: &Renderer,
        index: usize,
        case: &Case,
    ) -> Result<(ViewOutcome, Checked), Error> {
        let is_old = self.is_of_version_1(case);
        let mut checked = Checked { is_pixels_only: is_old && case.compare == Compare::All, ..Checked::default() };
        let former = if is_old { case.scene_of_version_1()? } else { None };
        let is_drawn_as_before = former.is_some();
        let mut picture = self.picture(renderer, case, if is_drawn_as_before { former } else { case.scene()? })?;
        if let Some(Picture { scene, .. }) = &picture
            && scene.emulation().is_some()
        {
            checked.notes = scene.notes().clone();
        }

        let compares_all = case.compare == Compare::All && !is_old;
        let has_its_pixels = picture.as_ref().is_none_or(|it| matches!(it.expected, Expected::Same(_)));
        if has_its_pixels && !compares_all && !self.update {
            return Ok((ViewOutcome::of_case(case, Status::Passed), checked));
        }
        let inventory = case.inventory(picture.as_ref().map(|it| &it.scene))?;
        let (fingerprint, stored) = (inventory.fingerprint(), self.goldens.record(&case.key).fingerprint);
        let mut view = match picture.as_ref().map(|it| &it.expected) {
            Some(Expected::Missing) => ViewOutcome::of_case(case, Status::Missing).with_message(NO_GOLDEN),
            Some(Expected::Different(..)) => ViewOutcome::of_case(case, Status::Changed),
            _ => self.verdict_beyond_pixels(case, compares_all, fingerprint),
        };
        if view.status == Status::Passed && !self.update {
            return Ok((view, checked));
        }

        let mut live = Live::new(inventory, Side::Actual);
        if let Some(picture) = &picture
            && !self.update
            && stored == Some(fingerprint)
            && self.has_only_moved(renderer, case, &live, picture)?
        {
            return Ok((ViewOutcome::of_case(case, Status::Passed), checked));
        }
        if matches!(view.status, Status::Changed | Status::Unseen) {
            checked.evidence = self.explain(renderer, case, &mut live, picture.as_ref())?;
        }
        if let Some(picture) = &picture
            && matches!(view.status, Status::Changed | Status::Missing)
        {
            let old_image = picture.former().and_then(|(_, image)| image);
            view.difference = old_image.and_then(|old_image| Difference::between(old_image, &picture.image));
            view.pictured = self.reports.add_pictures(index, old_image, Some(&picture.image))?;
        }
        if self.update {
            if is_drawn_as_before {
                picture = self.picture(renderer, case, case.scene()?)?;
            }
            view = updated(view, picture.as_ref().is_some_and(|picture| picture.former().is_some()));
            checked.accepted = Some((self.accept(case, picture)?, fingerprint, self.pool.share(&live.outline)));
        }
        Ok((view, checked))
    }

    /// For a view that has its golden's pixels, or no picture.
    fn verdict_beyond_pixels(&self, case: &Case, compares_all: bool, fingerprint: Fingerprint) -> ViewOutcome {
        match self.goldens.record(&case.key).fingerprint {
            None if compares_all && !self.update => {
                ViewOutcome::of_case(case, Status::Missing).with_message(NO_FINGERPRINT)
            }
            Some(stored) if compares_all && stored != fingerprint => ViewOutcome::of_case(case, Status::Unseen),
            _ => ViewOutcome::of_case(case, Status::Passed),
        }
    }

    fn accept(&self, case: &Case, picture: Option<Picture>) -> Result<Record, Error> {
        match picture {
            None => Ok(Record::default()),
            Some(Picture { expected: Expected::Same(record), .. }) => Ok(record),
            Some(Picture { image, .. }) => self.goldens.accept(case, &image),
        }
    }

    fn picture(&self, renderer: &Renderer, case: &Case, scene: Option<Scene>) -> Result<Option<Picture>, Error> {
        let Some(scene) = scene else { return Ok(None) };
        let image = case.draw(renderer, &scene)?;
        if self.update {
            self.goldens.ensure_unclaimed(case)?;
        }
        let expected = match self.goldens.expect(case, &image) {
            Err(Error::Png { .. }) if self.update => Expected::Missing,
            expected => expected?,
        };
        Ok(Some(Picture { scene, image, expected }))
    }

    /// Whether the view has its golden's pixels once its loose parts are in the order that they had.
    fn has_only_moved(&self, renderer: &Renderer, case: &Case, live: &Live, picture: &Picture) -> Result<bool, Error> {
        let reordered = || {
            let (expected, _) = picture.former()?;
            let outline = self.goldens.manifest().outline(&case.key, self.goldens.record(&case.key).fingerprint?)?;
            Some((live.in_order_of(outline, &picture.scene)?, expected))
        };
        let Some((scene, expected)) = reordered() else { return Ok(false) };
        Ok(PixelHash::of(&case.draw(renderer, &scene)?) == expected)
    }

    fn explain(
        &self,
        renderer: &Renderer,
        case: &Case,
        live: &mut Live,
        picture: Option<&Picture>,
    ) -> Result<Evidence, Error> {
        let (manifest, mut old_lists) = (self.goldens.manifest(), None);
        if let Some(picture @ Picture { scene, image, .. }) = picture
            && let Some((pixels, old_image)) = picture.former()
        {
            live.trace(renderer, case, scene, old_image.map(|old_image| (old_image, image)))?;
            old_lists = manifest.old_lists(&case.key, pixels).map(|lists| (lists, scene));
        }
        let past = match (self.goldens.record(&case.key).fingerprint, &old_lists) {
            (Some(fingerprint), _) => manifest.outline(&case.key, fingerprint).map_or(Past::Unknown, Past::Stored),
            (None, Some((lists, scene))) => Past::Version1(lists, scene),
            (None, None) => Past::Unknown,
        };
        Ok(explain::evidence(past, live, case))
    }
}

/// What an update makes of a verdict.
fn updated(view: ViewOutcome, has_other_pixels: bool) -> ViewOutcome {
    let (status, message) = match view.status {
        Status::Missing => (Status::Created, None),
        Status::Changed => (Status::Updated, None),
        Status::Unseen => (Status::Updated, Some(view.detail())),
        _ if has_other_pixels => (Status::Updated, Some(UPGRADED.to_owned())),
        _ => (Status::Passed, None),
    };
    ViewOutcome { status, message, ..view }
}
