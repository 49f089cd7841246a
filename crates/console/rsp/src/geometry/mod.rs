//! The way from a vertex in memory to a triangle for the RDP. Nothing here sees a command word or an address.

mod clip;
mod lighting;
mod matrices;
mod outcodes;
mod sort;
mod triangle;
mod vertex;

use gfxlens_gbi::microcode::{Dialect, Loading, Pipeline, Row};
use gfxlens_gbi::{GeometryMode, Matrix, Microcode, Viewport};

use crate::fixed::Fixed;
use crate::precision::{Precision, View};
use crate::{Problem, Shading, Transform};
use lighting::{Lights, POINT_LIGHTING};
use matrices::Matrices;
use outcodes::GuardBand;
pub(crate) use triangle::AlphaCulling;
pub(crate) use vertex::Loaded;

/// The most vertex slots and the most directional lights of any microcode.
const CAPACITY: (usize, usize) = {
    let (mut slots, mut lights, mut index) = (0, 0, 0);
    while index < Microcode::ALL.len() {
        let row = Microcode::ALL[index].row();
        slots = if row.vertex_slots > slots { row.vertex_slots } else { slots };
        lights = if row.lights > lights { row.lights } else { lights };
        index += 1;
    }
    assert!(slots < u64::BITS as usize, "a set of slots is a u64");
    (slots, lights)
};
const MAX_SLOTS: usize = CAPACITY.0;
const MAX_LIGHTS: usize = CAPACITY.1;

/// The operands of `G_TEXTURE`. The scale applies when a vertex loads, the rest when a triangle is drawn.
#[derive(Clone, Copy, Default)]
pub(crate) struct Texture {
    pub(crate) scale: [u16; 2],
    pub(crate) level: u8,
    pub(crate) tile: u8,
    pub(crate) on: bool,
}

pub(crate) struct Geometry<P: Precision> {
    pub(crate) matrices: Matrices<P>,
    pub(crate) lights: Lights,
    view: View,
    pub(crate) guard_band: GuardBand,
    pub(crate) alpha_culling: AlphaCulling,
    /// Whether the RSP's copy of the other modes has `ZMODE_DEC`.
    pub(crate) draws_decals: bool,
    precision: P,
    /// The microcode in force.
    pub(crate) row: &'static Row,
    mode: GeometryMode,
    /// Whether that mode has triangles rejected and clipped.
    clips: bool,
    texture: Texture,
    fog_multiplier: i16,
    fog_offset: i16,
    slots: [Loaded<P>; MAX_SLOTS],
    /// A bit for each slot that has held a vertex.
    loaded_slots: u64,
    /// A bit for each whose projection has been put off.
    unprojected_slots: u64,
    /// A bit for each that was loaded while clipping was on. The microcode has outcodes for no others.
    tested_slots: u64,
}

impl<P: Precision> Geometry<P> {
    pub(crate) fn new(precision: P, row: &'static Row) -> Self {
        Self {
            matrices: Matrices::new(),
            lights: Lights::new(row),
            view: View::INITIAL,
            guard_band: GuardBand::new(row),
            alpha_culling: AlphaCulling::Off,
            draws_decals: false,
            precision,
            row,
            mode: row.clips_under,
            clips: true,
            texture: Texture::default(),
            fog_multiplier: if row.pipeline == Pipeline::Fast3d { 256 } else { 0 },
            fog_offset: 0,
            slots: [Loaded::zero(); MAX_SLOTS],
            loaded_slots: 0,
            unprojected_slots: 0,
            tested_slots: 0,
        }
    }

    /// Starts again in another microcode, with what `G_LOAD_UCODE` leaves.
    pub(crate) fn load_microcode(&mut self, row: &'static Row) {
        let old = std::mem::replace(self, Self::new(self.precision, row));
        if row.loading == Loading::KeepsTransforms {
            (self.matrices, self.view, self.draws_decals) = (old.matrices, old.view, old.draws_decals);
            // Quirk: the new data marks the combined matrix as valid, so a `G_MTX` that no vertex has followed does not
            // count until the next one. Source: Mr-Wiseguy's disassembly of F3DEX2.
            self.matrices.keep_combined(true);
        }
    }

    /// The push flag of a projection is ignored.
    pub(crate) fn apply_matrix(
        &mut self,
        matrix: &Matrix,
        projection: bool,
        load: bool,
        push: bool,
    ) -> Result<(), Problem> {
        self.lights.invalidate_directions();
        let pushed = if push && !projection { self.matrices.push(self.row.matrix_depth) } else { Ok(()) };
        self.matrices.apply(matrix, projection, load);
        pushed
    }

    pub(crate) fn pop_matrices(&mut self, count: u32) -> Result<(), Problem> {
        // F3DEX2 looks at the stack first, so a pop of an empty one leaves its lights alone.
        let has_effect = self.pipeline() == Pipeline::Fast3d || count > 0 && self.matrices.can_pop();
        if self.row.pop_moves_lights && has_effect {
            self.lights.invalidate_directions();
        }
        for _ in 0..count {
            self.matrices.pop()?;
        }
        Ok(())
    }

    /// Replaces bytes of the combined matrix's RDRAM form. They must lie within it.
    ///
    /// Quirk: F3DEX2 multiplies only when vertices load, so that undoes a change made since the last `G_MTX`.
    pub(crate) fn overwrite_combined(&mut self, offset: usize, bytes: &[u8]) {
        if self.pipeline() == Pipeline::Fast3d {
            self.matrices.combined();
        }
        self.matrices.overwrite_combined(offset, bytes);
    }

    /// The row's, as a constant wherever that can be.
    #[inline(always)]
    fn pipeline(&self) -> Pipeline {
        P::PIPELINE.unwrap_or(self.row.pipeline)
    }

    /// Says if the geometry mode asks for an effect that loaded vertices do not get.
    #[inline]
    pub(crate) fn check_effects(&self, microcode: Microcode) -> Result<(), Problem> {
        if self.pipeline() == Pipeline::Fast3d {
            return Ok(());
        }
        if self.mode.without(self.row.own_effects) != self.mode {
            let what = "loads vertices under a geometry mode of its microcode's own";
            return Err(Problem::NeedsBinary { what, microcode });
        }
        // F3DEX3 takes no point light from the geometry mode.
        if self.mode.contains(POINT_LIGHTING)
            && !self.row.has_point_lights
            && self.row.dialect != Dialect::F3dex3
            && self.lights.point_lights().next().is_some()
        {
            return Err(Problem::NoPointLights { microcode });
        }
        Ok(())
    }

    pub(crate) fn set_viewport(&mut self, mut viewport: Viewport) {
        if self.row.flips_y {
            viewport.scale[1] = viewport.scale[1].saturating_neg();
        }
        self.view_mut().set_viewport(&viewport);
    }

    /// From the microcode's own units of screen depth to those that vertices keep, which end at 1023.
    #[inline(always)]
    pub(crate) fn usual_depth(&self, depth: Fixed) -> Fixed {
        // This spares most microcodes a division for each vertex.
        if self.row.depth_units == 1 {
            return depth;
        }
        Fixed(depth.0 / i32::from(self.row.depth_units))
    }

    /// The geometry mode, and the tile and level of textured triangles.
    pub(crate) fn modes(&self) -> (GeometryMode, Option<(u8, u8)>) {
        (self.mode, self.texture.on.then_some((self.texture.tile, self.texture.level)))
    }

    /// Only for just after a load of vertices, which has brought the combined matrix up to date already.
    pub(crate) fn transform(&mut self) -> Transform {
        let ([scale, center], combined) = (self.view.screen(), matrices::narrow::<P>(&self.matrices.combined()));
        let (modelview, projection) = (self.matrices.modelview(), self.matrices.projection());
        Transform { modelview, projection, combined, is_forced: self.matrices.is_forced, scale, center }
    }

    /// Only for just after a load of vertices, which has worked out the lights' directions.
    pub(crate) fn shading(&self) -> Shading {
        let lights = if self.mode.contains(GeometryMode::LIGHTING) { self.lights.in_use() } else { Vec::new() };
        let point_lights =
            if self.lights.allows_point_lights(self.mode) { self.lights.point_lights().collect() } else { Vec::new() };
        Shading { texture_scale: self.texture.scale, fog: [self.fog_multiplier, self.fog_offset], lights, point_lights }
    }

    /// The state of projection, to be changed.
    pub(crate) fn view_mut(&mut self) -> &mut View {
        self.project_slots(u64::MAX);
        &mut self.view
    }

    pub(crate) fn set_fog(&mut self, multiplier: i16, offset: i16) {
        self.project_slots(u64::MAX);
        (self.fog_multiplier, self.fog_offset) = (multiplier, offset);
    }

    pub(crate) fn set_texture(&mut self, texture: Texture) {
        self.texture = texture;
        if self.row.texture_is_geometry_flag {
            let flag = GeometryMode::TEXTURE_ENABLE;
            self.change_mode(flag, if texture.on { flag } else { GeometryMode::NONE });
        }
    }

    pub(crate) fn change_mode(&mut self, clear: GeometryMode, set: GeometryMode) {
        let mode = self.mode.without(clear).with(set);
        if mode.contains(GeometryMode::FOG) != self.mode.contains(GeometryMode::FOG) {
            self.project_slots(u64::MAX);
        }
        (self.mode, self.clips) = (mode, mode.contains(self.row.clips_under));
        if self.row.texture_is_geometry_flag {
            self.texture.on = self.mode.contains(GeometryMode::TEXTURE_ENABLE);
        }
    }
}
