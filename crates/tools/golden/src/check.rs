//! Sets one view against its golden, and accepts it if asked.

use gfxlens::{Renderer, RgbaImage, Scene};

use crate::explain::{self, Evidence, Live, Outline, Past};
use crate::inventory::Fingerprint;
use crate::pixels::PixelHash;
use crate::report::Reports;
use crate::store::{Expected, Goldens, Pool, Record};
use crate::suite::{Case, Role};
use crate::{Compare, Difference, Error, Side, Status, ViewOutcome};

const NO_GOLDEN: &str = "it has no golden";
const NO_CONTENTS: &str = "the hash file has no line for all that it submits";
const MARKED: &str = "its stand-in textures now have marks that tell them apart";

pub(crate) struct Checker<'a> {
    goldens: &'a Goldens<'a>,
    update: bool,
    reports: &'a Reports<'a>,
    pool: Pool,
    has_version_1: bool,
    has_no_contents: bool,
}

/// What there is to explain, and to store, about a view.
#[derive(Default)]
pub(crate) struct Checked {
    pub(crate) evidence: Evidence,
    pub(crate) accepted: Option<(Record, Fingerprint, Outline)>,
    /// Whether only its pixels could be checked, as its golden is of version 1.
    pub(crate) lacks_contents: bool,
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
    pub(crate) fn new(goldens: &'a Goldens, update: bool, reports: &'a Reports) -> Self {
        let (has_version_1, has_no_contents) = (goldens.has_version_1(), goldens.has_no_contents());
        Self { goldens, update, reports, pool: Pool::default(), has_version_1, has_no_contents }
    }

    /// Whether a view is one that goldens of version 1 cannot be expected to have.
    pub(crate) fn passes_over(&self, case: &Case) -> bool {
        case.role == Role::FurtherView && self.has_version_1 && !self.update && !self.goldens.has(case)
    }

    fn is_of_version_1(&self, case: &Case, record: Record) -> bool {
        record.contents.is_none()
            && match case.role {
                Role::Rest => self.has_version_1 || self.has_no_contents,
                _ => record.pixels.is_some() || self.has_no_contents && self.goldens.has(case),
            }
    }

    pub(crate) fn check(
        &self,
        renderer: &Renderer,
        index: usize,
        case: &Case,
    ) -> Result<(ViewOutcome, Checked), Error> {
        let record = self.goldens.record(&case.key);
        let is_old = self.is_of_version_1(case, record);
        let plain = if is_old { case.scene_with_plain_stand_ins()? } else { None };
        let has_plain_stand_ins = plain.is_some();
        let scene = if has_plain_stand_ins { plain } else { case.scene()? };
        let picture = scene.map(|scene| self.picture(renderer, case, scene)).transpose()?;
        let (scene, former) = (picture.as_ref().map(|it| &it.scene), picture.as_ref().and_then(Picture::former));

        let compares_contents = case.compare == Compare::All && !is_old;
        let needs_inventory = self.update || compares_contents || former.is_some();
        let inventory = needs_inventory.then(|| case.inventory(scene)).transpose()?;
        let contents = inventory.as_ref().map(|inventory| inventory.fingerprint());
        let (status, message) = match (picture.as_ref().map(|it| &it.expected), record.contents) {
            (Some(Expected::Missing), _) => (Status::Missing, Some(NO_GOLDEN)),
            (Some(Expected::Different(..)), _) => (Status::Changed, None),
            (_, None) if compares_contents && !self.update => (Status::Missing, Some(NO_CONTENTS)),
            (_, Some(_)) if compares_contents && record.contents != contents => (Status::Unseen, None),
            _ => (Status::Passed, None),
        };
        let mut view = ViewOutcome { message: message.map(str::to_owned), ..ViewOutcome::of_case(case, status) };
        let mut checked = Checked { lacks_contents: is_old && case.compare == Compare::All, ..Checked::default() };

        let needs_cause = matches!(status, Status::Changed | Status::Unseen);
        let mut live = inventory.filter(|_| self.update || needs_cause).map(|it| Live::new(it, Side::Actual));
        if let Some(live) = live.as_mut().filter(|_| needs_cause) {
            if !self.update
                && record.contents == contents
                && self.has_only_moved(renderer, case, live, picture.as_ref())?
            {
                return Ok((ViewOutcome::of_case(case, Status::Passed), checked));
            }
            checked.evidence = self.explain(renderer, case, live, picture.as_ref())?;
        }
        if let Some(Picture { image, .. }) =
            picture.as_ref().filter(|_| matches!(status, Status::Changed | Status::Missing))
        {
            let old_image = former.and_then(|(_, image)| image);
            view.difference = old_image.and_then(|old_image| Difference::between(old_image, image));
            view.pictured = self.reports.add_pictures(index, old_image, Some(image))?;
        }

        let Some((live, contents)) = live.zip(contents).filter(|_| self.update) else { return Ok((view, checked)) };
        let marked = if has_plain_stand_ins { case.scene()? } else { None };
        let picture = marked.map(|scene| self.picture(renderer, case, scene)).transpose()?.or(picture);
        view = updated(view, picture.as_ref().is_some_and(|picture| picture.former().is_some()));
        let record = match picture {
            None => Record::default(),
            Some(Picture { expected: Expected::Same(record), .. }) => record,
            Some(Picture { image, .. }) => self.goldens.accept(case, &image)?,
        };
        checked.accepted = Some((record, contents, self.pool.share(&live.outline)));
        Ok((view, checked))
    }

    fn picture(&self, renderer: &Renderer, case: &Case, scene: Scene) -> Result<Picture, Error> {
        let image = case.draw(renderer, &scene)?;
        if self.update {
            self.goldens.ensure_unclaimed(case)?;
        }
        let expected = match self.goldens.expect(case, &image) {
            Err(Error::Png { .. }) if self.update => Expected::Missing,
            expected => expected?,
        };
        Ok(Picture { scene, image, expected })
    }

    /// Whether the view has its golden's pixels once its loose parts are in the order that they had.
    fn has_only_moved(
        &self,
        renderer: &Renderer,
        case: &Case,
        live: &Live,
        picture: Option<&Picture>,
    ) -> Result<bool, Error> {
        let reordered = || {
            let outline = self.goldens.manifest().outline(&case.key, self.goldens.record(&case.key).contents?)?;
            Some((live.in_order_of(outline, &picture?.scene)?, picture?.former()?.0))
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
        let past = match (self.goldens.record(&case.key).contents, &old_lists) {
            (Some(contents), _) => manifest.outline(&case.key, contents).map_or(Past::Unknown, Past::Stored),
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
        _ if has_other_pixels => (Status::Updated, Some(MARKED.to_owned())),
        _ => (Status::Passed, None),
    };
    ViewOutcome { status, message, ..view }
}
