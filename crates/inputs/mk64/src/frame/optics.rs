//! The projection of a view.

use std::f32::consts::PI;

use gfxlens_gbi::Viewport;
use gfxlens_scene::view::Window;
use gfxlens_scene::view::perspective::{self, FIELD_OF_VIEW, MATRIX_LIMIT, VIEWPORT};
use glam::{DVec3, Mat4, Vec3, Vec3Swizzles};

use crate::angle::Angle;
use crate::camera::{ViewError, Viewpoint};
use crate::rom::Region;

/// An actor this far outside the picture may still reach into it.
const ACTOR_MARGIN: f32 = 10_f32.to_radians();
/// The European game multiplies every camera's aspect by this, since PAL shows its 240 lines in five sixths of the
/// height. Source: the decompilation's `skybox_and_splitscreen.c`.
const EUROPEAN_ASPECT: f32 = 1.2;

pub(super) struct Optics {
    /// The perspective and the look-at matrix.
    pub(super) matrices: [Mat4; 2],
    pub(super) viewport: Viewport,
    /// For `G_MW_PERSPNORM`.
    pub(super) scale: u16,
    /// How far the horizon is above the middle, with 1 at the top of the picture.
    pub(super) horizon: f32,
    /// Actors are drawn within this angle of the camera's yaw.
    pub(super) actor_bearing: Angle,
}

impl Optics {
    /// For a map of all within the box `extent`.
    pub(super) fn parallel(window: &Window, extent: [DVec3; 2]) -> Self {
        let (projection, viewport, scale) = window.projection(extent);
        Self { matrices: [projection, Mat4::IDENTITY], viewport, scale, horizon: 0.0, actor_bearing: Angle::HALF_TURN }
    }

    /// The matrices as the game of a region has them. A map is no camera of the game's, and keeps its scale.
    pub(super) fn matrices_in(&self, region: Region) -> [Mat4; 2] {
        let [mut projection, look_at] = self.matrices;
        let is_perspective = projection.z_axis.w != 0.0;
        if region == Region::Europe && is_perspective {
            projection.x_axis.x /= EUROPEAN_ASPECT;
        }
        [projection, look_at]
    }

    /// A map's viewport for the other half of the depth buffer.
    pub(super) fn viewport_behind(&self) -> Viewport {
        let [x, y, z, unused] = self.viewport.translate;
        Viewport { translate: [x, y, z + VIEWPORT.scale[2], unused], ..self.viewport }
    }

    pub(super) fn new(viewpoint: &Viewpoint, aspect: f32) -> Result<Self, ViewError> {
        let focal = perspective::focal_lengths(aspect);
        let perspective = perspective::perspective(focal, viewpoint.depth_range);
        let eye = Vec3::from(viewpoint.eye);
        let sight = (Vec3::from(viewpoint.look_at) - eye).normalize();
        let look_at = perspective::look_along(eye, sight, viewpoint.yaw.heading());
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
            viewport: VIEWPORT,
            scale: perspective::perspective_scale(viewpoint.depth_range),
            // Quirk: the game uses the sine of the pitch where the true horizon has the tangent.
            horizon: -sight.y * focal.y,
            actor_bearing: Angle::from_radians(FIELD_OF_VIEW.max(corner)),
        })
    }
}
