//! The chase camera at any distance along a driving line.

use gfxlens_scene::view::Players;
use glam::Vec3;

use super::{Camera, RACE_RIG, Stand};
use crate::course::Course;
use crate::formats::PathPoint;

/// The camera is placed at stops about this far apart, and glides between them.
const STOP_SPACING: f32 = 30.0;
/// The heading at a stop runs from this far before it to as far after.
const HEADING_REACH: f32 = 60.0;
/// A line is a circuit if the gap between its ends is at most this share of its length, or a step like its others.
const CLOSING_SHARE: f32 = 0.1;

/// A driving line, measured.
#[derive(Clone)]
pub struct Drive<'a> {
    course: &'a Course,
    /// Each with its distance from the first. A circuit ends with its first point again.
    points: Vec<(f32, Vec3)>,
    is_circuit: bool,
}

impl Course {
    /// One of the [`paths`](Self::paths). `None` if there is no such line, or it has no length.
    pub fn drive(&self, path: usize) -> Option<Drive<'_>> {
        let mut corners: Vec<Vec3> = self.paths.get(path)?.iter().map(PathPoint::place).collect();
        let steps = || corners.windows(2).map(|pair| pair[0].distance(pair[1]));
        let widest_gap = steps().fold(steps().sum::<f32>() * CLOSING_SHARE, f32::max);
        let is_circuit = corners.len() > 2 && corners[0].distance(*corners.last()?) <= widest_gap;
        if is_circuit {
            corners.push(corners[0]);
        }
        let measured = corners.iter().scan((0.0, *corners.first()?), |last, &corner| {
            *last = (last.0 + last.1.distance(corner), corner);
            Some(*last)
        });
        Some(Drive { course: self, points: measured.collect(), is_circuit }).filter(|drive| drive.length() > 0.0)
    }
}

impl Drive<'_> {
    /// In the track's units.
    pub fn length(&self) -> f32 {
        self.points[self.points.len() - 1].0
    }

    /// The chase camera of a kart that has come so far, with the section that the game picks there.
    ///
    /// A cubic B-spline over the cameras of the nearest stops takes out the corners of the line and of the floor.
    pub fn camera_at(&self, distance: f32) -> Camera {
        // A whole number of stops, so that a circuit's end meets its start.
        let spacing = self.length() / libm::ceilf(self.length() / STOP_SPACING);
        let stop = libm::floorf(distance / spacing);
        let near = |t: f32| (4.0 - 6.0 * t * t + 3.0 * t * t * t) / 6.0;
        let far = |t: f32| t * t * t / 6.0;
        let past = distance / spacing - stop;
        let weights = [(-1.0, far(1.0 - past)), (0.0, near(past)), (1.0, near(1.0 - past)), (2.0, far(past))];
        let rigs = weights.map(|(offset, weight)| self.rig_at((stop + offset) * spacing).map(|point| point * weight));
        let [eye, look_at, kart] = [0, 1, 2].map(|part| rigs.iter().map(|rig| rig[part]).sum::<Vec3>());
        let section = self.course.chase_section(eye, kart).map(|(section, _)| section.into());
        Camera::Free { eye: eye.into(), look_at: look_at.into(), section }
    }

    /// The eye, the point that it looks at, and the kart.
    ///
    /// The eye is above where the kart has just been. So it is clear of walls, and need not close in at a jump as a
    /// still camera does.
    fn rig_at(&self, distance: f32) -> [Vec3; 3] {
        let stands = [distance, distance - RACE_RIG.behind].map(|distance| self.stand_at(distance));
        let [[.., kart], [.., earlier]] = stands.map(|stand| self.course.chase(stand, Players::One));
        [earlier + Vec3::Y * RACE_RIG.above, kart + stands[0].forward * RACE_RIG.ahead, kart]
    }

    fn stand_at(&self, distance: f32) -> Stand {
        let stretch = self.point_at(distance + HEADING_REACH) - self.point_at(distance - HEADING_REACH);
        Stand::along(self.point_at(distance), stretch)
    }

    fn point_at(&self, distance: f32) -> Vec3 {
        let distance = if self.is_circuit { distance.rem_euclid(self.length()) } else { distance.max(0.0) };
        let next = self.points.partition_point(|&(at, _)| at <= distance);
        let (start, from) = self.points[next.saturating_sub(1)];
        self.points.get(next).map_or(from, |&(end, to)| from.lerp(to, (distance - start) / (end - start)))
    }
}
