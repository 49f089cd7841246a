//! Places the static actors, and leaves out those whose data the input lacks.

use std::collections::BTreeMap;

use gfxlens_gbi::memory::SegmentedAddr;
use glam::Vec3;

use super::load::{Loader, TooHeavy};
use super::props::ReadyProp;
use super::reflect;
use super::surface::SurfaceMesh;
use crate::description::{ActorKind, Actors, Color, Manner, Palette, Place, Span, Views};
use crate::formats::{Spawn, point};
use crate::script::{LeftOut, Placement};

/// A piranha plant has this many frames, of 32 by 64 bytes.
pub(crate) const PIRANHA_FRAMES: u32 = 9;
pub(crate) const PIRANHA_FRAME_SIZE: u32 = 0x800;
const PIRANHA_SIZE: usize = (PIRANHA_FRAMES * PIRANHA_FRAME_SIZE) as usize;
/// A tree drops to a floor that is within this distance below its record.
const TREE_RADIUS: f32 = 5.0;
/// An item box looks for its floor from this far above its record, and a rock starts there.
const SPAWN_CLEARANCE: f32 = 10.0;
const ITEM_BOX_HOVER: f32 = 8.66;
/// An item box shows its shadow and its question mark within this distance.
pub(crate) const ITEM_BOX_DETAIL_RANGE: f32 = 316.2;

/// The triangles that all actors together may be tested against.
pub(super) const MAX_PROBE_COST: usize = 1 << 25;

/// The work of finding the floor under every actor, if it is within the limit.
pub(super) fn probe_cost(spawns: &[Placement], mesh: &SurfaceMesh) -> Result<usize, TooHeavy> {
    let mut cost = 0;
    for spawn in spawns.iter().flat_map(|placement| &placement.spawns) {
        cost += mesh.probe_cost(point(spawn.position));
        if cost > MAX_PROBE_COST {
            return Err(TooHeavy::Probes);
        }
    }
    Ok(cost)
}

#[derive(Default)]
pub(crate) struct Scenery {
    pub(crate) banner: Option<PlacedBanner>,
    pub(crate) groups: Vec<Group>,
    pub(crate) places: Vec<(ActorKind, [i16; 3])>,
    pub(crate) props: Vec<ReadyProp>,
    pub(crate) has_sky_sprites: bool,
    /// The models and textures that are our own.
    pub(crate) stand_ins: Vec<SegmentedAddr>,
}

pub(crate) struct PlacedBanner {
    pub(crate) position: Vec3,
    /// As seen from greater z, and from lesser z.
    pub(crate) lists: [SegmentedAddr; 2],
    pub(crate) fog: Option<Color>,
}

/// Actors of one kind, with what they share.
pub(crate) struct Group {
    pub(crate) kind: ActorKind,
    pub(crate) manner: Manner,
    pub(crate) yaw: u16,
    pub(crate) range: f32,
    pub(crate) players: Option<Span>,
    pub(crate) palette: Option<SegmentedAddr>,
    pub(crate) frames: Option<SegmentedAddr>,
    pub(crate) near_views: Option<Views>,
    /// The list, and the distance within which it is drawn.
    pub(crate) shadow: Option<(SegmentedAddr, f32)>,
    pub(crate) question_mark: Option<SegmentedAddr>,
    /// The lists of each spawn id that occurs.
    pub(crate) models: BTreeMap<i16, Vec<SegmentedAddr>>,
    pub(crate) actors: Vec<Actor>,
    /// For each different model, an actor on level ground at the origin.
    pub(crate) samples: Vec<Actor>,
}

pub(crate) struct Actor {
    pub(crate) id: i16,
    pub(crate) position: Vec3,
    /// The point that its shadow lies on, and the floor's normal there.
    pub(crate) ground: (Vec3, Vec3),
    pub(crate) shadow_scale: f32,
}

impl Actor {
    fn new(spawn: Spawn, description: &Actors, mesh: &SurfaceMesh) -> Self {
        let record = point(spawn.position);
        let above = record + Vec3::Y * SPAWN_CLEARANCE;
        let floor = || mesh.floor(record, TREE_RADIUS);
        let slope = || floor().map_or(Vec3::Y, |floor| floor.normal);
        let (position, ground) = match description.kind {
            ActorKind::Billboard => {
                let touched = floor().filter(|floor| floor.distance(record) < TREE_RADIUS);
                let base = touched.map_or(record, |floor| floor.under(record));
                (base, (base, slope()))
            }
            ActorKind::ItemBox => {
                let ground = mesh.floor(above, 0.0).map_or(record, |floor| floor.under(record));
                (record + Vec3::Y * ITEM_BOX_HOVER, (ground, Vec3::Y))
            }
            ActorKind::Palm => (record, (record, slope())),
            ActorKind::Rock => (above, (record, Vec3::Y)),
            _ => (record, (record, Vec3::Y)),
        };
        Self { position, ground, ..Self::at_the_origin(spawn.id, description) }
    }

    fn at_the_origin(id: i16, description: &Actors) -> Self {
        let scale = description.shadow.as_ref().and_then(|shadow| shadow.scale.get(id));
        Self { id, position: Vec3::ZERO, ground: (Vec3::ZERO, Vec3::Y), shadow_scale: scale.copied().unwrap_or(1.0) }
    }
}

impl Loader<'_> {
    pub(super) fn scenery(&mut self, spawns: &[Placement], mesh: &SurfaceMesh) -> Scenery {
        let track = self.track;
        let mut scenery = Scenery::default();
        if let Some(banner) = track.banner {
            let model = if banner.fog.is_some() { &track.models.fogged_banner } else { &track.models.banner };
            let [front, back] = [0, 1].map(|side| self.model(model.as_ref().map(|lists| &lists[side])));
            let lists = self.keep("the banner", front.and_then(|front| Ok([front, back?])));
            let position = reflect(banner.pos, self.mirror);
            scenery.banner = lists.map(|lists| PlacedBanner { position, lists, fog: banner.fog });
        }
        for Placement { actor, spawns, .. } in spawns {
            let description = &track.spawns[*actor];
            let known = spawns.iter().filter(|spawn| description.lists.get(spawn.id).is_some());
            scenery.places.extend(known.map(|spawn| (description.kind, spawn.position)));
            let group = self.group(description, spawns, mesh);
            if let Some(group) = self.keep(description.kind.plural(), group) {
                scenery.groups.push(group);
            }
        }
        scenery
    }

    fn group(&mut self, description: &Actors, spawns: &[Spawn], mesh: &SurfaceMesh) -> Result<Group, String> {
        let (kind, shared) = (description.kind, &self.track.models);

        let mut models = BTreeMap::new();
        for spawn in spawns {
            let Some(lists) = description.lists.get(spawn.id).filter(|_| !models.contains_key(&spawn.id)) else {
                continue;
            };
            let lists: Result<_, _> = match lists.as_slice() {
                [] if kind.is_item_box() => self.model(shared.item_box.as_ref()).map(|list| vec![list]),
                lists => lists.iter().map(|list| self.model(Some(list))).collect(),
            };
            models.insert(spawn.id, lists?);
        }
        let palette =
            if description.palette { Some(self.texture(shared.palette.as_ref(), Palette::SIZE)?) } else { None };
        let frames = match kind {
            ActorKind::Piranha => Some(self.texture(description.frames.as_ref(), PIRANHA_SIZE)?),
            _ => None,
        };

        let shadow = match kind {
            ActorKind::ItemBox => Some((&shared.item_box_shadow, ITEM_BOX_DETAIL_RANGE)),
            _ => description.shadow.as_ref().map(|shadow| (&shared.shadow, shadow.range)),
        };
        let shadow = shadow.and_then(|(list, range)| Some((self.optional_model("shadows", list)?, range)));
        let question_mark =
            if kind.is_item_box() { self.optional_model("question marks", &shared.question_mark) } else { None };

        let placed = spawns.iter().filter(|spawn| models.contains_key(&spawn.id));
        let mut samples: Vec<_> = models.keys().map(|&id| Actor::at_the_origin(id, description)).collect();
        samples.dedup_by(|a, b| models[&a.id] == models[&b.id] && a.shadow_scale == b.shadow_scale);
        Ok(Group {
            samples,
            kind,
            manner: description.manner(),
            yaw: description.yaw,
            range: description.range,
            players: description.players,
            palette,
            frames,
            near_views: description.near_views.clone(),
            shadow,
            question_mark,
            actors: placed.map(|&spawn| Actor::new(spawn, description, mesh)).collect(),
            models,
        })
    }

    pub(super) fn model(&mut self, place: Option<&Place>) -> Result<SegmentedAddr, String> {
        let list = address_of(place)?;
        let is_absent = super::stand_ins::lacks(&self.segments, list);
        self.walker.check_model(&self.segments, list).map_err(|error| match (is_absent, self.is_source) {
            (true, true) => "only the game's ROM has their models; add --rom FILE to draw them".to_owned(),
            (true, false) => "this image lacks the game's shared models, which go in segment 0x0D".to_owned(),
            (false, _) => error.to_string(),
        })?;
        Ok(list)
    }

    /// A part that an actor can do without. It is missed only if the description names it.
    pub(super) fn optional_model(&mut self, what: &'static str, place: &Option<Place>) -> Option<SegmentedAddr> {
        let list = self.model(Some(place.as_ref()?));
        self.keep(what, list)
    }

    pub(super) fn texture(&self, place: Option<&Place>, size: usize) -> Result<SegmentedAddr, String> {
        let at = address_of(place)?;
        self.segments.read(at, size).map_err(|error| error.to_string())?;
        Ok(at)
    }

    pub(super) fn keep<T>(&mut self, what: &'static str, result: Result<T, String>) -> Option<T> {
        if let Err(cause) = &result
            && self.left_out.iter().all(|known| known.what != what)
        {
            self.left_out.push(LeftOut { what, cause: cause.clone() });
        }
        result.ok()
    }
}

pub(super) fn address_of(place: Option<&Place>) -> Result<SegmentedAddr, &'static str> {
    place.and_then(|place| place.address).ok_or("the track description does not say where the data is")
}
