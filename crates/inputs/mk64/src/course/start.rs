//! A place to start from, for a course that names none.

use glam::Vec3;

use super::reflect;
use super::surface::Face;
use crate::angle::Angle;
use crate::description::Start;
use crate::formats::PathPoint;

/// The y of a face's normal, above which a kart can stand on it.
const LEVEL_ENOUGH: f32 = 0.7;
/// Without a floor, the kart is this far south of the last face.
const VIEWING_DISTANCE: f32 = 300.0;

/// On the main driving line; else on the southernmost floor, facing north; else south of all faces.
///
/// The paths and faces are as mirror mode has them, and the result is not.
pub(super) fn guess(paths: &[Vec<PathPoint>], faces: &[Face], mirror: bool) -> Start {
    let position = |point: &PathPoint| reflect(point.position.map(f32::from), mirror);
    if let Some([first, second, ..]) = paths.first().map(Vec::as_slice) {
        let yaw = Angle::yaw_of(position(second) - position(first)).0;
        return Start { pos: position(first).into(), yaw, clear_behind: false };
    }
    let southernmost =
        |faces: &mut dyn Iterator<Item = &Face>| faces.map(Face::centre).max_by(|a, b| a.z.total_cmp(&b.z));
    let floor = southernmost(&mut faces.iter().filter(|face| face.normal.y > LEVEL_ENOUGH));
    let point = floor.or_else(|| Some(southernmost(&mut faces.iter())? + Vec3::Z * VIEWING_DISTANCE));
    Start {
        pos: reflect(point.unwrap_or_default().into(), mirror).into(),
        yaw: Angle::HALF_TURN.0,
        clear_behind: false,
    }
}
