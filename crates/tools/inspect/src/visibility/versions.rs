//! Tells a missing list from another version of one that is drawn.
//!
//! Tracks keep coarse copies of their parts for distant views. The whole track has both, and the coarse one pokes
//! through the fine one. Such a pair lies in the same place, and few views call the two together. A track's
//! description may name the coarse ones, as `far_copies`.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use gfxlens::{Course, Renderer, SegmentedAddr, Size, View};
use gfxlens_gbi::Walk;
use gfxlens_mk64::MICROCODE;
use gfxlens_rdp::Picture;
use glam::{DVec3, Vec3};

use super::whole::Whole;
use crate::{Error, Inspection};

/// Two versions of a surface are within this many units of each other, and this share of their distance from the eye.
const GAP: f64 = 25.0;
const GAP_PER_UNIT: f64 = 0.05;
/// Two versions are called together in fewer than one in this many of their views.
const VIEWS_PER_CARELESS_ONE: usize = 4;
/// A vote needs only one pixel in this many each way.
const SPACING: usize = 2;

/// Which lists are called together.
pub(super) struct CalledTogether {
    /// The views that call each list.
    views: HashMap<SegmentedAddr, BTreeSet<usize>>,
    /// The description's `far_copies`, and all that they call.
    far_copies: HashSet<SegmentedAddr>,
}

impl CalledTogether {
    pub(super) fn of(renderer: &Renderer, course: &Course) -> Result<Self, Error> {
        let lists_of_views = renderer.try_map(&course.every_camera(), Size::CONSOLE, |_, &camera| {
            let scene = course.frame_to_read(&View { camera, ..View::default() })?.scene;
            let run = scene.run_unculled();
            scene.diagnostics(&run, true)?;
            Ok::<Vec<_>, gfxlens::Error>(run.calls.visits().iter().map(|it| it.list.segmented).collect())
        })?;
        let mut views = HashMap::<_, BTreeSet<_>>::new();
        for (view, lists) in lists_of_views.into_iter().enumerate() {
            for list in lists {
                views.entry(list).or_default().insert(view);
            }
        }
        Ok(Self { views, far_copies: far_copies(course) })
    }

    pub(super) fn is_far_copy(&self, list: SegmentedAddr) -> bool {
        self.far_copies.contains(&list)
    }

    /// Whether a list that is `drawn` may stand in for one that is `absent`. A careless view or two may call both.
    fn may_stand_in(&self, drawn: SegmentedAddr, absent: SegmentedAddr) -> bool {
        let (Some(a), Some(b)) = (self.views.get(&drawn), self.views.get(&absent)) else { return false };
        self.is_far_copy(drawn) || a.intersection(b).count() * VIEWS_PER_CARELESS_ONE < a.len().min(b.len())
    }

    /// The `missing` lists of the whole track most of whose pixels lie on another version in the game's frame.
    /// `solids` is that frame's picture without what is translucent.
    pub(super) fn other_versions(
        &self,
        game: &Inspection,
        solids: &Picture,
        whole: &Whole,
        missing: &[Option<SegmentedAddr>],
    ) -> Result<BTreeSet<SegmentedAddr>, Error> {
        let eye = game.scene().lens().map_or(DVec3::ZERO, |lens| Vec3::from(lens.eye).as_dvec3());
        let drawn = game.recording();
        let (mut votes, mut stands_in) = (BTreeMap::new(), HashMap::new());
        for (x, y) in whole.picture.positions().filter(|(x, y)| x % SPACING == 0 && y % SPACING == 0) {
            let Some((item, list)) = whole.picture.author(x, y).and_then(|it| Some((it, missing[it]?))) else {
                continue;
            };
            let mut lies_on_a_version = || {
                let other_item = solids.author(x, y)?;
                let lists = (drawn.list_of(other_item), whole.run.list_of(whole.run.origins[item]));
                if !*stands_in.entry(lists).or_insert_with(|| self.may_stand_in(lists.0, lists.1)) {
                    return None;
                }
                let [a, b, c] = drawn.corners_of(drawn.triangle_of(other_item)?)?;
                let absent = whole.recording();
                let point = absent.point_at(absent.triangle_of(item)?, (x as u32, y as u32))?;
                let gap = (b - a).cross(c - a).try_normalize()?.dot(point - a).abs();
                Some(gap < GAP + GAP_PER_UNIT * point.distance(eye))
            };
            *votes.entry(list).or_insert(0) += if lies_on_a_version() == Some(true) { 1 } else { -1 };
        }
        Ok(votes.into_iter().filter(|&(_, votes)| votes > 0).map(|(list, _)| list).collect())
    }
}

/// A named list often just gathers copies, and no view calls it, so its calls are followed here. Each word is read
/// once.
fn far_copies(course: &Course) -> HashSet<SegmentedAddr> {
    let (rdram, segments) = course.unpatched_memory();
    let (mut lists, mut seen) = (HashSet::new(), HashSet::new());
    let mut read_once = |at| {
        let at = segments.resolve(at);
        rdram.read_array(at).ok().filter(|_| seen.insert(at)).map(u64::from_be_bytes).ok_or(())
    };
    for list in course.track().far_copies.iter().filter_map(|place| place.address) {
        lists.insert(list);
        lists.extend(Walk::new(MICROCODE, list, &mut read_once).filter_map(|step| step.ok()?.command.target()));
    }
    lists
}
