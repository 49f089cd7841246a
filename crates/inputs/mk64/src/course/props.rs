//! Makes the props and the sky's sprites ready to draw, and leaves out those whose data the input lacks.

use std::collections::{BTreeMap, BTreeSet};

use gfxlens_gbi::memory::SegmentedAddr;
use glam::Vec3;

use super::load::Loader;
use super::reflect;
use super::route::{self, Line, Trip};
use super::scenery::address_of;
use super::skeleton::Armature;
use super::timeline::Timeline;
use crate::description::{Frames, Instance, Palette, Part, Place, Prop, Route, SkySprites};
use crate::formats::{PathPoint, read_array};
use crate::script::LeftOut;

/// The stops, frames and angles that all props together may hold. The busiest retail track has under a quarter.
const MAX_PROP_VALUES: usize = 1 << 21;
/// The commands, calls and timelines of all copies together, which bound the work of a frame.
const MAX_PROP_STEPS: usize = 1 << 16;
/// About the bytes of one of those values.
pub(super) const PROP_VALUE_WEIGHT: usize = 24;

/// A prop whose data is all there.
pub(crate) struct ReadyProp {
    /// Its index in the track's `props`.
    pub(crate) index: usize,
    /// The points of its route as they are stored, in this mode.
    pub(super) path: Vec<Vec3>,
    pub(crate) timelines: BTreeMap<String, Timeline>,
    /// For each copy.
    pub(crate) trips: Vec<Option<Trip>>,
    /// For each part.
    pub(crate) armatures: Vec<Option<Armature>>,
    pub(crate) shadow: Option<SegmentedAddr>,
    /// By the id of a copy, a clip and a frame for each texture and palette that it shows.
    pub(crate) looks: BTreeMap<u8, Vec<(u8, u8)>>,
}

/// What the props of a course have taken so far.
#[derive(Default)]
pub(super) struct Budget {
    pub(super) values: usize,
    steps: usize,
}

impl Budget {
    fn add(&mut self, values: usize, steps: usize) -> Result<(), String> {
        (self.values, self.steps) = (self.values.saturating_add(values), self.steps.saturating_add(steps));
        self.check()
    }

    fn check(&self) -> Result<(), String> {
        if self.values > MAX_PROP_VALUES || self.steps > MAX_PROP_STEPS {
            return Err(format!(
                "a track's props are limited to {MAX_PROP_STEPS} steps of drawing, and to {MAX_PROP_VALUES} places on \
                 routes, frames and angles"
            ));
        }
        Ok(())
    }
}

/// The clips and frames that a copy can show.
fn frames_of(copy: &Instance, timelines: &BTreeMap<String, Timeline>) -> impl Iterator<Item = (u8, u8)> {
    let played = copy.plays.iter().flat_map(|name| timelines[name].frames());
    [(0, copy.frame)].into_iter().chain(played).filter(|&(_, frame)| frame != Frames::OFF)
}

/// Each array of texels or colours that a part loads: its place, its stride and its size.
fn images_of(part: &Part) -> impl Iterator<Item = (&Place, u16, usize)> {
    let palette = part.palette.iter().map(|it| (&it.at, it.stride, Palette::SIZE));
    palette.chain(part.texture.iter().map(|it| (&it.at, it.stride, it.byte_size())))
}

impl Loader<'_> {
    pub(super) fn props(&mut self, budget: &mut Budget) -> Vec<ReadyProp> {
        let mut ready = Vec::new();
        for (index, prop) in self.track.props.iter().enumerate() {
            match self.prop(index, prop, budget) {
                Ok(prop) => ready.push(prop),
                Err(cause) => self.left_out.push(LeftOut::prop(prop, cause)),
            }
        }
        ready
    }

    /// Whether the track has sprites in its sky, and their texels.
    pub(super) fn has_sky_sprites(&mut self) -> bool {
        let Some(SkySprites { texture, sprites, .. }) = &self.track.sky_sprites else { return false };
        let last = sprites.iter().map(|sprite| usize::from(sprite.picture)).max().unwrap_or(0);
        let found = self.texture(Some(&texture.at), last * usize::from(texture.stride) + texture.byte_size());
        self.keep("the sky's clouds or stars", found).is_some()
    }

    fn prop(&mut self, index: usize, prop: &Prop, budget: &mut Budget) -> Result<ReadyProp, String> {
        let mut timelines = BTreeMap::new();
        for (name, moves) in &prop.timelines {
            let frames = moves.iter().flat_map(|it| it.frames.iter());
            budget.add(frames.take(MAX_PROP_VALUES + 1 - budget.values.min(MAX_PROP_VALUES)).count(), 0)?;
            timelines.insert(name.clone(), Timeline::new(moves));
        }
        let mut shown = BTreeMap::<u8, BTreeSet<(u8, u8)>>::new();
        for copy in &prop.copies {
            budget.add(0, copy.plays.len())?;
            for frame in frames_of(copy, &timelines) {
                budget.add(1, 0)?;
                shown.entry(copy.id).or_default().insert(frame);
            }
        }
        let has_pictures = prop.parts.iter().flat_map(images_of).any(|(_, stride, _)| stride > 0);
        let mut looks = BTreeMap::new();
        for (&id, frames) in &shown {
            let mut frames: Vec<_> = frames.iter().copied().collect();
            if !has_pictures {
                frames.truncate(1);
            }
            looks.insert(id, frames);
        }
        let drawings = prop.copies.len() + looks.values().map(Vec::len).sum::<usize>();

        let mut armatures = Vec::new();
        for part in &prop.parts {
            budget.add(0, drawings * (1 + part.cmds.len() + part.calls.len()))?;
            let of_its_copies = shown.iter().filter(|&(&id, _)| part.when.ids.is_none_or(|ids| ids.contains(id)));
            let frames: BTreeSet<_> = of_its_copies.flat_map(|(_, frames)| frames).copied().collect();
            budget.add(shown.values().map(BTreeSet::len).sum(), 0)?;
            let armature = self.part(part, &frames, budget)?;
            budget.add(0, drawings * armature.as_ref().map_or(0, |armature| armature.bones.len()))?;
            armatures.push(armature);
        }

        let (mut path, mut trips) = (Vec::new(), Vec::new());
        if let Some(route) = &prop.route {
            path = self.path_of(route, budget)?;
            let points: Vec<_> =
                if route.smooth { route::smoothed(&path).take(MAX_PROP_VALUES).collect() } else { path.clone() };
            budget.add(points.len(), 0)?;
            if points.is_empty() {
                return Err("its route has no length".to_owned());
            }
            let line = Line::new(points, route, self.mirror);
            for driving in prop.copies.iter().map(|copy| copy.drive.as_ref()) {
                budget.add(if driving.is_some() { route::MAX_STEPS } else { 0 }, 0)?;
                trips.push(driving.map(|driving| Trip::new(&line, driving)));
            }
        }
        trips.resize_with(prop.copies.len(), || None);

        let (has_shadow, track) = (prop.parts.iter().any(|part| part.shadow), self.track);
        let shadow = if has_shadow { self.optional_model("shadows", &track.models.shadow) } else { None };
        Ok(ReadyProp { index, path, timelines, trips, armatures, shadow, looks })
    }

    /// Checks that a part has its data for some clips and frames, and reads its skeleton.
    fn part(
        &mut self,
        part: &Part,
        frames: &BTreeSet<(u8, u8)>,
        budget: &mut Budget,
    ) -> Result<Option<Armature>, String> {
        let last_frame = frames.iter().map(|&(_, frame)| usize::from(frame)).max().unwrap_or(0);
        for (place, stride, size) in images_of(part) {
            self.texture(Some(place), last_frame * usize::from(stride) + size)?;
        }
        for list in &part.calls {
            self.model(Some(list))?;
        }
        let Some(skeleton) = &part.skeleton else { return Ok(None) };
        let mut armature =
            Armature::read(&self.segments, address_of(Some(&skeleton.bones))?).map_err(|error| error.to_string())?;
        for list in armature.bones.iter().filter_map(|bone| bone.list) {
            self.model(Some(&list.into()))?;
        }
        budget.add(frames.len() * (armature.bones.len() + 1), 0)?;
        for &(clip, frame) in frames {
            armature
                .read_frame(&self.segments, address_of(Some(&skeleton.clips))?, clip, frame)
                .map_err(|error| error.to_string())?;
        }
        Ok(Some(armature))
    }

    fn path_of(&self, route: &Route, budget: &mut Budget) -> Result<Vec<Vec3>, String> {
        // A search for the end of an array is work too, so none begins once the limit is passed.
        budget.check()?;
        let bytes = self.segments.rest(address_of(Some(&route.path))?).map_err(|error| error.to_string())?;
        let points = read_array::<PathPoint>(bytes);
        budget.add(points.as_ref().map_or(bytes.len() / size_of::<PathPoint>(), Vec::len), 0)?;
        match points.map_err(|error| error.to_string())?.as_slice() {
            [] | [_] => Err("its route has fewer than two points".to_owned()),
            points => Ok(points.iter().map(|point| reflect(point.place().into(), self.mirror)).collect()),
        }
    }
}
