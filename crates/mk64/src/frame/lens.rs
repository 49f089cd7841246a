//! The projection of a view.

use std::f32::consts::PI;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::angle::Angle;
use crate::{ViewError, Viewpoint};

/// The game's vertical field of view when the kart stands still.
const FIELD_OF_VIEW: f32 = 40_f32.to_radians();
/// An actor this far outside the picture may still reach into it.
const ACTOR_MARGIN: f32 = 10_f32.to_radians();
/// No element of an s15.16 matrix reaches this.
const MATRIX_LIMIT: f32 = 32768.0;

pub(super) struct Lens {
    /// The perspective and the look-at matrix.
    pub(super) matrices: [Mat4; 2],
    /// For `G_MW_PERSPNORM`.
    pub(super) scale: u16,
    /// How far the horizon is above the middle, with 1 at the top of the picture.
    pub(super) horizon: f32,
    /// Actors are drawn within this angle of the camera's yaw.
    pub(super) actor_bearing: Angle,
}

/// Across and down. The field of view spans the shorter side, so an upright picture sees more and not less.
pub(super) fn focal_lengths(aspect: f32) -> Result<Vec2, ViewError> {
    if !(aspect.is_normal() && aspect > 0.0) {
        return Err(ViewError::Aspect(aspect));
    }
    let focal_length = 1.0 / libm::tanf(FIELD_OF_VIEW / 2.0);
    Ok(Vec2::new(1.0 / aspect, 1.0) * focal_length * aspect.min(1.0))
}

impl Lens {
    pub(super) fn new(viewpoint: &Viewpoint, aspect: f32) -> Result<Self, ViewError> {
        let focal = focal_lengths(aspect)?;
        let [near, far] = viewpoint.depth_range;
        let perspective = Mat4::from_cols(
            Vec4::X * focal.x,
            Vec4::Y * focal.y,
            Vec4::new(0.0, 0.0, (near + far) / (near - far), -1.0),
            Vec4::Z * (2.0 * near * far / (near - far)),
        );

        let eye = Vec3::from(viewpoint.eye);
        let sight = (Vec3::from(viewpoint.look_at) - eye).normalize();
        // The yaw gives a right-hand side even when the camera looks straight down.
        let right = sight.cross(Vec3::Y).try_normalize().filter(|_| sight.y.abs() < 1.0);
        let right = right.unwrap_or_else(|| viewpoint.yaw.heading().cross(Vec3::Y));
        let axes = Mat3::from_cols(right, right.cross(sight), -sight).transpose();
        let look_at = Mat4::from_mat3(axes) * Mat4::from_translation(-eye);
        let fits = |matrix: Mat4| matrix.to_cols_array().iter().all(|element| element.abs() < MATRIX_LIMIT);
        if !(fits(look_at) && fits(perspective * look_at)) {
            return Err(ViewError::TooFar { eye: viewpoint.eye });
        }

        // The game's angle suits its own camera. A wide picture or a steep camera sees further round, so go by the
        // bearing of the picture's corners; once it holds the ground under the eye, it sees every bearing.
        let ahead = sight.xz().length() - sight.y.abs() / focal.y;
        let corner = if ahead > 0.0 { libm::atan2f(1.0 / focal.x, ahead) + ACTOR_MARGIN } else { PI };
        Ok(Self {
            matrices: [perspective, look_at],
            scale: ((131_072.0 / (near + far)) as u16).max(1),
            // Quirk: the game uses the sine of the pitch where the true horizon has the tangent.
            horizon: -sight.y * focal.y,
            actor_bearing: Angle::from_radians(FIELD_OF_VIEW.max(corner)),
        })
    }
}
