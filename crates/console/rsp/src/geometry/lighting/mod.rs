//! The lights, and the generation of texture coordinates, which treats its two axes as lights.
//!
//! Normals, directions and colours have 15 fraction bits here. Vertices are lit in pairs.

mod f3dex2;
mod fast3d;
mod point;

use std::array::from_fn;

use gfxlens_gbi::microcode::{Pipeline, Row};
use gfxlens_gbi::{GeometryMode, Light, LookAtAxis, Matrix, PointLight, Vertex};

use super::MAX_LIGHTS;
use crate::Problem;
use crate::diagnostic::at_most;
use crate::fixed::Fixed;

pub(super) const POINT_LIGHTING: GeometryMode = GeometryMode::LIGHTING.with(GeometryMode::LIGHTING_POSITIONAL);

const HALF: i16 = 1 << 14;
/// From a colour byte to 15 fraction bits.
const COLOR_SHIFT: u32 = 7;

/// By convention the look-at directions have these colours.
const LOOK_AT_X: Light = Light::new([0, 0, 0], [0, 127, 0]);
const LOOK_AT_Y: Light = Light::new([0, 0x80, 0], [127, 0, 0]);
/// Fast3D starts with one black light, and red for the ambient light.
const INITIAL_AMBIENT: Light = Light::new([0xFF, 0, 0], [0; 3]);

#[derive(Clone, Copy, Default)]
struct Source {
    light: Light,
    /// The same bytes, as the microcodes with point lights may read them.
    point: PointLight,
    /// The light's direction in model space, as last worked out.
    model_direction: [i8; 3],
}

impl Source {
    #[inline]
    fn color(&self, from_copy: bool) -> [i16; 3] {
        let bytes = if from_copy { self.light.color_copy } else { self.light.color };
        bytes.map(|byte| i16::from(byte) << COLOR_SHIFT)
    }

    fn as_point_light(&self) -> Option<&PointLight> {
        (self.point.constant != 0).then_some(&self.point)
    }
}

pub(crate) struct Lights {
    /// The first `count` shine, and the next is the ambient light.
    sources: [Source; MAX_LIGHTS + 1],
    count: usize,
    look_at: [Source; 2],
    row: &'static Row,
    directions_are_stale: bool,
    /// The modelview when the directions were last worked out.
    modelview: Matrix,
}

impl Lights {
    /// F3DEX2 starts with nothing but zeros.
    pub(super) fn new(row: &'static Row) -> Self {
        let (sources, look_at, modelview) = Default::default();
        let mut lights = Self { sources, count: 0, look_at, row, directions_are_stale: true, modelview };
        if row.pipeline == Pipeline::Fast3d {
            lights.count = 1;
            lights.sources[1].light = INITIAL_AMBIENT;
            (lights.look_at[0].light, lights.look_at[1].light) = (LOOK_AT_X, LOOK_AT_Y);
        }
        lights
    }

    /// Quirk: the new direction does not count until the next matrix, pop or light count. Until then F3DEX3 has
    /// the padding of the new record for a direction, since it keeps its own there.
    pub(crate) fn load(&mut self, index: u8, record: &[u8; Light::SIZE]) -> Result<(), Problem> {
        let source = &mut self.sources[at_most(self.row.lights, "light index", index)?];
        (source.light, source.point) = (Light::decode(record), PointLight::decode(record));
        if self.row.keeps_directions_in_lights {
            source.model_direction = [record[12], record[13], record[14]].map(u8::cast_signed);
        }
        Ok(())
    }

    pub(crate) fn load_look_at(&mut self, axis: LookAtAxis, record: &[u8; Light::SIZE]) {
        let (index, convention) = match axis {
            LookAtAxis::X => (0, LOOK_AT_X),
            LookAtAxis::Y => (1, LOOK_AT_Y),
        };
        let light = Light::decode(record);
        self.look_at[index].light = match self.row.pipeline {
            Pipeline::Fast3d => light,
            // The colours do not count, so a log shows no change in them.
            Pipeline::F3dex2 => Light { direction: light.direction, ..convention },
        };
    }

    pub(crate) fn set_count(&mut self, count: u32) -> Result<(), Problem> {
        self.count = at_most(self.row.lights, "light count", count)?;
        self.invalidate_directions();
        Ok(())
    }

    /// The fourth byte is a point light's attenuation, so `gSPLightColor` with 0 there makes it a directional light.
    pub(crate) fn set_color(&mut self, index: u16, copy: bool, [color @ .., fourth]: [u8; 4]) -> Result<(), Problem> {
        let Source { light, point, .. } = &mut self.sources[at_most(self.row.lights, "light index", index)?];
        if copy {
            (light.color_copy, point.linear) = (color, fourth);
        } else {
            (light.color, point.constant) = (color, fourth);
        }
        Ok(())
    }

    pub(super) fn invalidate_directions(&mut self) {
        self.directions_are_stale = true;
    }

    /// Gets ready to light vertices. Stale directions move into model space, so that normals need no transform.
    pub(super) fn prepare(&mut self, modelview: impl FnOnce() -> Matrix) -> Result<(), Problem> {
        if self.count == 0 && self.row.needs_a_light {
            return Err(Problem::NoLightCount);
        }
        if std::mem::take(&mut self.directions_are_stale) {
            self.modelview = modelview();
            let to_model_space = match self.row.pipeline {
                Pipeline::Fast3d => fast3d::to_model_space,
                Pipeline::F3dex2 => f3dex2::to_model_space,
            };
            for source in self.sources[..self.count].iter_mut().chain(&mut self.look_at) {
                source.model_direction = to_model_space(source.light.direction, &self.modelview);
            }
        }
        Ok(())
    }

    /// A vertex's colour and its texture coordinates. Under `G_TEXTURE_GEN` those go from 0 to 1 as the normal turns
    /// towards each look-at direction.
    ///
    /// It decodes the record again: a borrowed vertex would have to lie in memory, which costs unlit frames 3%.
    pub(super) fn light(
        &self,
        record: &[u8; Vertex::SIZE],
        second_of_pair: bool,
        mode: GeometryMode,
    ) -> ([u8; 4], [i16; 2]) {
        let mut vertex = Vertex::decode(record);
        let normal = normal_of(&vertex);
        match self.row.pipeline {
            Pipeline::Fast3d => vertex.color[..3].copy_from_slice(&fast3d::shade(self, normal, second_of_pair)),
            Pipeline::F3dex2 => {
                let modelview = self.allows_point_lights(mode).then_some(&self.modelview);
                vertex.color = f3dex2::shade(self, &vertex, second_of_pair, modelview);
            }
        }
        if mode.contains(GeometryMode::TEXTURE_GEN) {
            let linear = mode.contains(GeometryMode::TEXTURE_GEN_LINEAR);
            vertex.st = match self.row.pipeline {
                Pipeline::Fast3d => fast3d::generate_st(self, normal, second_of_pair, linear),
                Pipeline::F3dex2 => f3dex2::generate_st(self, normal, linear),
            };
        }
        (vertex.color, vertex.st)
    }

    /// As [`Shading::lights`](crate::Shading::lights) has them.
    pub(super) fn in_use(&self) -> Vec<Light> {
        let in_model_space = |source: &Source| Light { direction: source.model_direction, ..source.light };
        let ambient = Light { direction: [0; 3], ..self.ambient().light };
        self.look_at.iter().chain(self.shining()).map(in_model_space).chain([ambient]).collect()
    }

    /// Those that would be point lights, if the microcode and the geometry mode allowed it.
    pub(super) fn point_lights(&self) -> impl Iterator<Item = PointLight> {
        self.shining().iter().filter_map(Source::as_point_light).copied()
    }

    pub(super) fn allows_point_lights(&self, mode: GeometryMode) -> bool {
        self.row.has_point_lights && mode.contains(POINT_LIGHTING)
    }

    #[inline]
    fn shining(&self) -> &[Source] {
        &self.sources[..self.count]
    }

    #[inline]
    fn ambient(&self) -> &Source {
        &self.sources[self.count]
    }
}

#[inline]
fn normal_of(vertex: &Vertex) -> [i8; 3] {
    from_fn(|axis| vertex.color[axis].cast_signed())
}

fn squared_length(vector: [Fixed; 3]) -> Fixed {
    let [x, y, z] = vector.map(|component| component * component);
    x + y + z
}

/// The bits of a vector times the transpose of the modelview's upper 3x3, which undoes a rotation.
fn turned_back(vector: [i16; 3], modelview: &Matrix) -> [i64; 3] {
    from_fn(|row| (0..3).map(|axis| i64::from(modelview.0[row][axis]) * i64::from(vector[axis])).sum())
}
