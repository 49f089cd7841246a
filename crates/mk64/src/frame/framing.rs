//! Places a camera so that one list fills the picture.

use gfxlens_memory::SegmentedAddr;
use glam::{Vec3, Vec3Swizzles};

use super::lens::focal_lengths;
use crate::angle::Angle;
use crate::{Camera, Course, Direction, ViewError, Viewpoint};

const PITCH: f32 = 35_f32.to_radians();
/// How much of the way to the picture's edge the list may reach.
const FILL: f32 = 0.92;
/// Triangles face one way if their summed normal is this share of their area.
const AGREEMENT: f32 = 0.2;

impl Course {
    /// Looks down on the list's front, or up if it is a ceiling, since its back may be culled.
    pub(super) fn framing(
        &self,
        list: SegmentedAddr,
        facing: Option<Direction>,
        aspect: f32,
    ) -> Result<Viewpoint, ViewError> {
        let triangles = self.triangles_of(list)?;
        let corners = triangles.as_flattened();
        let (low, high) = corners.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let (centre, radius) = ((low + high) / 2.0, (low.distance(high) / 2.0).max(1.0));

        let normals = triangles.iter().map(|&[a, b, c]| (b - a).cross(c - a));
        let front = normals.clone().sum::<Vec3>() / normals.map(Vec3::length).sum::<f32>().max(1.0);
        let yaw = match facing {
            None if front.xz().length() > AGREEMENT => Angle::yaw_of(-front),
            _ => Angle::facing(facing.unwrap_or(Direction::North), self.mirror),
        };
        let pitch = if front.y < -AGREEMENT { PITCH } else { -PITCH };
        let sight = yaw.heading() * libm::cosf(pitch) + Vec3::Y * libm::sinf(pitch);
        let right = sight.cross(Vec3::Y).normalize();

        let focal = focal_lengths(aspect)? / FILL;
        let needed = |offset: Vec3| {
            (offset.dot(right).abs() * focal.x).max(offset.dot(right.cross(sight)).abs() * focal.y) - offset.dot(sight)
        };
        let distance = corners.iter().map(|&corner| needed(corner - centre)).fold(radius * 1.2, f32::max);
        let camera = Camera::Free { eye: (centre - sight * distance).into(), look_at: centre.into(), section: None };
        // Fog lies just before the far plane, so a distant one keeps the list clear of it.
        let depth_range = [(distance - radius) * 0.9, (distance + radius) * 4.0];
        Ok(Viewpoint { depth_range, ..self.viewpoint(camera)? })
    }
}
