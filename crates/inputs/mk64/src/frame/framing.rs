//! Places a camera so that one list fills the picture.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::view::perspective::{Subject, focal_lengths};
use gfxlens_scene::{Camera, Direction};
use glam::Vec3;

use crate::angle::Angle;
use crate::camera::{ViewError, Viewpoint};
use crate::course::Course;
use crate::course::surface::positions;
use crate::lists::Walker;

const PITCH: f32 = 35_f32.to_radians();

/// Looks down on the list's front, or up if it is a ceiling.
pub(super) fn framing(
    course: &Course,
    list: SegmentedAddr,
    facing: Option<Direction>,
    aspect: f32,
) -> Result<Viewpoint, ViewError> {
    let triangles = triangles_of(course, list)?;
    let subject = Subject::new(&triangles);
    let yaw = match (facing, subject.towards_front()) {
        (None, Some(direction)) => Angle::yaw_of(direction),
        _ => Angle::facing(facing.unwrap_or(Direction::North), course.mirror),
    };
    let pitch = if subject.is_ceiling() { -PITCH } else { PITCH };
    let (eye, distance) = subject.framed(yaw.heading(), pitch, focal_lengths(aspect));
    let camera = Camera::Free { eye: eye.into(), look_at: subject.center.into(), section: None };
    Ok(Viewpoint { depth_range: subject.depth_range(distance), ..course.viewpoint(camera)? })
}

/// At least one triangle of a list. A fault after the first is left for the interpreter to report.
pub(super) fn triangles_of(course: &Course, list: SegmentedAddr) -> Result<Vec<[Vec3; 3]>, ViewError> {
    let mut found = Vec::new();
    let walked = Walker::new().triangles(&course.unpatched, list, |_, corners| found.push(positions(corners)));
    if found.is_empty() {
        walked?;
        return Err(ViewError::NothingToFrame(list));
    }
    Ok(found)
}
