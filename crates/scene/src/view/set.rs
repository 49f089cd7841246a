//! From options to the views that they stand for.

use std::hash::Hash;

use indexmap::IndexSet;

use super::Switch;
use super::keys::*;
use super::{Camera, Direction, Lists, MapCamera, Parallel, ViewSpec};
use crate::{Error, Key, Options};

/// The views that some options stand for: one, or as many as `all`, ranges and repeated options make.
#[derive(Clone, Debug)]
pub struct ViewSet {
    /// The levels, by id or name. Without any, the first.
    pub tracks: Choice<String>,
    /// Whether they are loaded in mirror mode.
    pub mirror: bool,
    /// Whether to apply the VI's filters, if not as is usual for the input.
    pub vi: Option<Switch>,
    /// What the views have in common. With a camera that does not stand in the level, it is the only one.
    pub common: ViewSpec,
    /// `None` is the start.
    sections: Choice<Option<u32>>,
    /// `None` is the usual direction.
    facings: Choice<Option<Direction>>,
}

/// All that there is of something, or some.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice<T> {
    /// Whatever the input has.
    All,
    /// These, each once.
    These(Vec<T>),
}

impl<T: Clone + Eq + Hash> Choice<T> {
    /// `None` stands for all, which would hide a mistake in any value beside it.
    fn of(key: &Key, values: impl IntoIterator<Item = Option<T>>) -> Result<Self, Error> {
        let values = distinct(values);
        match values.iter().cloned().collect() {
            Some(these) => Ok(Self::These(these)),
            None if values.len() == 1 => Ok(Self::All),
            None => Err(Error::Usage(format!("{key} is either `all` or other values, and not both"))),
        }
    }

    fn is_single(&self) -> bool {
        matches!(self, Self::These(these) if these.len() <= 1)
    }
}

impl<T: Clone + Eq + Hash> Choice<Option<T>> {
    fn among(&self, all: impl Iterator<Item = Option<T>>) -> Vec<Option<T>> {
        match self {
            Self::All => distinct(all),
            Self::These(these) if these.is_empty() => vec![None],
            Self::These(these) => these.clone(),
        }
    }
}

fn distinct<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    IndexSet::<T>::from_iter(items).into_iter().collect()
}

impl Default for ViewSet {
    /// The usual view of the first level.
    fn default() -> Self {
        Self::resolve(&Options::default()).expect("no options are always valid")
    }
}

impl ViewSet {
    /// Checks that some options go together, and reads those that pick views.
    pub fn resolve(options: &Options) -> Result<Self, Error> {
        options.check_together()?;
        let options = options.filtered(|key| key.is_view);
        let spell_out = |OrAll(sections)| match sections {
            None => vec![None],
            Some(Sections(None)) => vec![Some(None)],
            Some(Sections(Some(range))) => range.map(|section| Some(Some(section))).collect(),
        };
        let sections = Choice::of(&SECTION, options.all(&SECTION).into_iter().flat_map(spell_out))?;
        let facings = Choice::of(&FACING, options.all(&FACING).into_iter().map(|OrAll(facing)| facing.map(Some)))?;
        let tracks = Choice::of(&TRACK, options.all(&TRACK).into_iter().map(|OrAll(track)| track))?;

        let named: Vec<String> = options.all(&LIST);
        let named = named.iter().flat_map(|lists| lists.split(',')).map(|list| list.trim().to_owned());
        let lists = match named.collect::<Vec<_>>() {
            named if !named.is_empty() => Lists::Named(named),
            _ if options.is_on(&WHOLE) => Lists::Whole,
            _ => Lists::Usual,
        };
        let camera = fixed_camera(&options, &sections)?.unwrap_or_default();
        let (mirror, vi) = (options.is_on(&MIRROR), options.get(&VI));
        let common =
            ViewSpec { camera, lists, tick: options.get(&TICK).unwrap_or(0), size: options.get(&SIZE), options };
        Ok(Self { tracks, mirror, vi, common, sections, facings })
    }

    /// The same, but of every level if it names none.
    #[must_use]
    pub fn or_all_tracks(mut self) -> Self {
        if !self.common.options.has(&TRACK) {
            self.tracks = Choice::All;
        }
        self
    }

    /// The same, but from every camera of a level if it places none.
    #[must_use]
    pub fn or_every_camera(mut self) -> Self {
        if !self.places_the_camera() {
            (self.sections, self.facings) = (Choice::All, Choice::All);
        }
        self
    }

    /// Whether any option says where the camera is.
    pub fn places_the_camera(&self) -> bool {
        self.has_fixed_camera() || self.common.options.has(&SECTION) || self.common.options.has(&FACING)
    }

    /// Whether its one camera is a map's, a free one or in orbit.
    pub fn has_fixed_camera(&self) -> bool {
        self.common.camera != Camera::default()
    }

    /// Whether it stands for every section that a level has.
    pub fn has_all_sections(&self) -> bool {
        self.sections == Choice::All
    }

    /// Whether it stands for every direction and names no section, and so for a level's
    /// [further cameras](crate::Level::further_cameras) too.
    pub fn has_every_camera(&self) -> bool {
        self.facings == Choice::All && (self.has_all_sections() || !self.common.options.has(&SECTION))
    }

    /// Whether it names one view of one level, whatever the input.
    pub fn is_single(&self) -> bool {
        self.tracks.is_single() && self.sections.is_single() && self.facings.is_single()
    }

    /// The view, for a job that takes one.
    pub fn single(&self) -> Result<ViewSpec, Error> {
        match self.views_among(&[]).pop() {
            Some(view) if self.is_single() => Ok(view),
            _ => Err(Error::Usage(format!(
                "this takes one view, so give {TRACK}, {SECTION} and {FACING} one value each"
            ))),
        }
    }

    /// The views of a level that has these cameras.
    pub fn views_among(&self, every_camera: &[Camera]) -> Vec<ViewSpec> {
        if self.has_fixed_camera() {
            return vec![self.common.clone()];
        }
        let facings = self.facings.among(every_camera.iter().map(|camera| camera.facing()));
        let mut views = Vec::new();
        for section in self.sections.among(every_camera.iter().map(|camera| camera.section())) {
            for &facing in &facings {
                views.push(ViewSpec { camera: Camera::standing(section, facing), ..self.common.clone() });
            }
        }
        views
    }
}

/// The camera, unless it is one that stands at the start or in a section.
fn fixed_camera(options: &Options, sections: &Choice<Option<u32>>) -> Result<Option<Camera>, Error> {
    let one_section = |owner: &str, hint: &str| match sections {
        _ if options.has(&FACING) => Err(Error::Usage(format!("{owner} takes no {FACING}{hint}"))),
        Choice::These(these) if these.len() <= 1 => Ok(these.first().copied().flatten()),
        _ => Err(Error::Usage(format!("{owner} takes one {SECTION} at most"))),
    };
    let point = |key| options.get(key).map(|Numbers::<3, 3>(point)| [0, 1, 2].map(|axis| point[axis] as f32));
    let rotate = options.get(&ROTATE).map(|Numbers::<1, 1>(degrees)| degrees[0]);

    if let Some(CameraName(Some(projection))) = options.get(&CAMERA) {
        let parallel = Parallel { projection, rotate: rotate.unwrap_or(0.0) };
        let section = one_section("a map", &format!("; turn it with {ROTATE}"))?;
        return Ok(Some(Camera::Map(MapCamera { section, ..parallel.into() })));
    }
    if rotate.is_some() {
        return Err(Error::Usage(format!("{ROTATE} turns a map; turn the chase camera with {FACING}")));
    }
    if let (Some(eye), Some(look_at)) = (point(&EYE), point(&LOOK_AT)) {
        return Ok(Some(Camera::Free { eye, look_at, section: one_section("a free camera", "")? }));
    }
    let Some(Numbers::<1, 2>(angles)) = options.get(&ORBIT) else { return Ok(None) };
    one_section("an orbit", "")?;
    Ok(Some(Camera::Orbit { yaw: angles[0] as f32, pitch: angles.get(1).map(|&pitch| pitch as f32) }))
}
