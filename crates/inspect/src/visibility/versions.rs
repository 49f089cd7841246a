//! Tells a missing list from another version of one that is drawn.
//!
//! Tracks keep coarse copies of their parts for distant views. The whole track has both, and the coarse one pokes
//! through the fine one. Such a pair lies in the same place, and few views call the two together.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use gfxlens::layers::rdp::Picture;
use gfxlens::layers::{self, rsp};
use gfxlens::{Course, SegmentedAddr, View};
use glam::{DVec3, Vec3};

use crate::callers::scene_of_entry;
use crate::geometry::{self, Geometry, Placed};
use crate::inspection::positions;
use crate::{Error, Inspection};

/// Two versions of a surface are within this many units of each other, and this share of their distance from the eye.
const GAP: f64 = 25.0;
const GAP_PER_UNIT: f64 = 0.05;
/// A vote needs only one pixel in this many each way.
const SPACING: usize = 2;

/// The views that call each list.
pub(super) struct Company(HashMap<SegmentedAddr, BTreeSet<usize>>);

impl Company {
    pub(super) fn of(course: &Course) -> Result<Self, Error> {
        let mut views = HashMap::<_, BTreeSet<_>>::new();
        for (index, camera) in course.every_camera().into_iter().enumerate() {
            let scene = scene_of_entry(course, &View { camera, ..View::default() })?;
            let (_, run) = rsp::measure(layers::rdram(&scene), &layers::task(&scene)?.ok_or(Error::NoLists)?);
            for visit in run.calls.visits() {
                views.entry(visit.list.segmented).or_default().insert(index);
            }
        }
        Ok(Self(views))
    }

    /// A careless view or two may call both versions.
    fn keeps_apart(&self, a: SegmentedAddr, b: SegmentedAddr) -> bool {
        let (Some(a), Some(b)) = (self.0.get(&a), self.0.get(&b)) else { return false };
        a.intersection(b).count() * 4 < a.len().min(b.len())
    }

    /// The `missing` lists of the whole track most of whose pixels lie on another version in the game's frame.
    /// `solids` is that frame's picture without what is translucent.
    pub(super) fn other_versions(
        &self,
        game: &Inspection,
        solids: &Picture,
        whole: &Inspection,
        missing: &[Option<SegmentedAddr>],
    ) -> Result<BTreeSet<SegmentedAddr>, Error> {
        let eye = game.scene.viewpoint().map_or(DVec3::ZERO, |viewpoint| Vec3::from(viewpoint.eye).as_dvec3());
        let (mut drawn, mut absent) = (Triangles::new(game)?, Triangles::new(whole)?);
        let (mut votes, mut apart) = (BTreeMap::new(), HashMap::new());
        for (x, y) in positions(whole.picture()).filter(|(x, y)| x % SPACING == 0 && y % SPACING == 0) {
            let Some((item, list)) = whole.picture().author(x, y).and_then(|it| Some((it, missing[it]?))) else {
                continue;
            };
            let mut lies_on_a_version = || {
                let ((own_list, own), (other_list, other)) = (absent.get(item)?, drawn.get(solids.author(x, y)?)?);
                let point = geometry::point_at(own, [x as u32, y as u32], None)?;
                let [a, b, c] = other.each_ref().map(|corner| corner.world);
                let gap = (b - a).cross(c - a).try_normalize()?.dot(point - a).abs();
                let is_apart =
                    *apart.entry((own_list, other_list)).or_insert_with(|| self.keeps_apart(own_list, other_list));
                Some(is_apart && gap < GAP + GAP_PER_UNIT * point.distance(eye))
            };
            *votes.entry(list).or_insert(0) += if lies_on_a_version() == Some(true) { 1 } else { -1 };
        }
        Ok(votes.into_iter().filter(|&(_, votes)| votes > 0).map(|(list, _)| list).collect())
    }
}

/// A frame's triangles in the world, worked out as they are asked for.
struct Triangles<'a> {
    inspection: &'a Inspection,
    run: &'a rsp::Run,
    geometry: Option<Geometry>,
    placed: HashMap<usize, Option<[Placed; 3]>>,
}

impl<'a> Triangles<'a> {
    fn new(inspection: &'a Inspection) -> Result<Self, Error> {
        Ok(Self { inspection, run: inspection.run()?, geometry: None, placed: HashMap::new() })
    }

    /// An item's own list, and its corners.
    fn get(&mut self, item: usize) -> Option<(SegmentedAddr, &[Placed; 3])> {
        let placed = self.placed.entry(item).or_insert_with(|| {
            let geometry = self.geometry.get_or_insert_with(|| self.inspection.observe(Geometry::default()));
            geometry.place(&geometry.triangles[geometry.triangle_of(item)?], layers::rdram(&self.inspection.scene))
        });
        Some((self.run.calls[self.run.origins[item].visit].list.segmented, placed.as_ref()?))
    }
}
