//! Directional lights, and the generation of texture coordinates, which treats its two axes as lights.
//!
//! Normals, directions and colours have 15 fraction bits here.

use std::array::from_fn;

use gfxlens_gbi::microcode::Row;
use gfxlens_gbi::{Light, LookAtAxis, Matrix};

use super::MAX_LIGHTS;
use crate::Problem;
use crate::diagnostic::at_most;
use crate::fixed::{Fixed, Fraction, round_unit_products, saturate_i16, unit_product};

const HALF: i16 = 1 << 14;
/// From a colour byte to 15 fraction bits.
const COLOR_SHIFT: u32 = 7;
/// Linear texture generation takes `g * LINEAR + g^3 * CUBIC` for an arcsine.
const ARCSINE_LINEAR: i64 = 0x571D;
const ARCSINE_CUBIC: i64 = 0xBA0B;

/// By convention the look-at directions have these colours.
const LOOK_AT_X: Light = Light::new([0, 0, 0], [0, 127, 0]);
const LOOK_AT_Y: Light = Light::new([0, 0x80, 0], [127, 0, 0]);
/// The microcode starts with one black light, and red for the ambient light.
const INITIAL_AMBIENT: Light = Light::new([0xFF, 0, 0], [0; 3]);

#[derive(Clone, Copy, Default)]
struct Source {
    light: Light,
    /// The light's direction in model space, as last worked out.
    model_direction: [i8; 3],
}

impl Source {
    /// The cosine of the angle to `normal`.
    #[inline]
    fn incidence(&self, normal: [i8; 3]) -> i16 {
        let [x, y, z] =
            from_fn(|axis| unit_product(i16::from(normal[axis]) << 8, i16::from(self.model_direction[axis]) << 8));
        x.saturating_add(y).saturating_add(z)
    }

    #[inline]
    fn color(&self, from_copy: bool) -> [i16; 3] {
        let bytes = if from_copy { self.light.color_copy } else { self.light.color };
        bytes.map(|byte| i16::from(byte) << COLOR_SHIFT)
    }
}

pub(crate) struct Lights {
    /// The first `count` are directional, and the next is the ambient light.
    sources: [Source; MAX_LIGHTS + 1],
    count: usize,
    look_at: [Source; 2],
    row: &'static Row,
    directions_are_stale: bool,
}

impl Lights {
    pub(super) fn new(row: &'static Row) -> Self {
        let mut sources = [Source::default(); MAX_LIGHTS + 1];
        sources[1].light = INITIAL_AMBIENT;
        let look_at = [LOOK_AT_X, LOOK_AT_Y].map(|light| Source { light, ..Source::default() });
        Self { sources, count: 1, look_at, row, directions_are_stale: true }
    }

    /// Quirk: the new direction does not count until the next matrix, pop or light count.
    pub(crate) fn load(&mut self, index: u8, light: Light) -> Result<(), Problem> {
        self.sources[at_most(self.row.lights, "light index", index)?].light = light;
        Ok(())
    }

    pub(crate) fn load_look_at(&mut self, axis: LookAtAxis, light: Light) {
        let (index, convention) = match axis {
            LookAtAxis::X => (0, LOOK_AT_X),
            LookAtAxis::Y => (1, LOOK_AT_Y),
        };
        self.look_at[index].light =
            if self.row.look_at_colors_leak { light } else { Light { direction: light.direction, ..convention } };
    }

    pub(crate) fn set_count(&mut self, count: u32) -> Result<(), Problem> {
        self.count = at_most(self.row.lights, "light count", count)?;
        self.invalidate_directions();
        Ok(())
    }

    pub(crate) fn set_color(&mut self, index: u16, copy: bool, color: [u8; 3]) -> Result<(), Problem> {
        let light = &mut self.sources[at_most(self.row.lights, "light index", index)?].light;
        *(if copy { &mut light.color_copy } else { &mut light.color }) = color;
        Ok(())
    }

    pub(super) fn invalidate_directions(&mut self) {
        self.directions_are_stale = true;
    }

    /// Moves the directions into model space if they are stale, so that normals need no transform.
    pub(super) fn refresh_directions(&mut self, modelview: impl FnOnce() -> Matrix) {
        if std::mem::take(&mut self.directions_are_stale) {
            let modelview = modelview();
            for source in self.sources[..self.count].iter_mut().chain(&mut self.look_at) {
                source.model_direction = normalize(to_model_space(source.light.direction, &modelview));
            }
        }
    }

    /// As [`Shading::lights`](crate::Shading::lights) has them.
    pub(super) fn in_use(&self) -> Vec<Light> {
        let in_model_space = |source: &Source| Light { direction: source.model_direction, ..source.light };
        let ambient = Light { direction: [0; 3], ..self.sources[self.count].light };
        self.look_at.iter().chain(&self.sources[..self.count]).map(in_model_space).chain([ambient]).collect()
    }

    /// The colour of a vertex. Vertices are lit in pairs, and the second of each gets the copies of the lights'
    /// colours.
    #[inline]
    pub(super) fn shade(&self, normal: [i8; 3], second_of_pair: bool) -> [u8; 3] {
        let mut sum = self.sources[self.count].color(second_of_pair);
        // Quirk: look-at X shines like any other light.
        for source in self.sources[..self.count].iter().chain(&self.look_at[..1]) {
            let (color, incidence) = (source.color(second_of_pair), source.incidence(normal));
            sum = from_fn(|channel| sum[channel].saturating_add(unit_product(color[channel], incidence).max(0)));
        }
        sum.map(|channel| (channel >> COLOR_SHIFT) as u8)
    }

    /// s and t before the texture scale: 0 to 1 as the normal turns towards each look-at direction.
    pub(super) fn generate_st(&self, normal: [i8; 3], second_of_pair: bool, linear: bool) -> [i16; 2] {
        let [along_x, along_y] = self.look_at.map(|source| i64::from(source.incidence(normal)));
        // Quirk: the half that t is scaled by is look-at Y's green, and its red adds to s.
        let [red, green, _] = self.look_at[1].color(second_of_pair).map(i64::from);
        [along_x * i64::from(HALF) + along_y * red, along_y * green].map(|products| {
            let centered = round_unit_products(products);
            (if linear { arcsine(centered) } else { centered }).saturating_add(HALF)
        })
    }
}

fn arcsine(value: i16) -> i16 {
    let cube = unit_product(unit_product(value, value), value);
    round_unit_products(i64::from(cube) * ARCSINE_CUBIC + i64::from(value) * ARCSINE_LINEAR)
}

/// Multiplies by the transpose of the modelview's upper 3x3, which undoes a rotation.
fn to_model_space(direction: [i8; 3], modelview: &Matrix) -> [Fixed; 3] {
    from_fn(|row| {
        let dot = |half: fn(Fixed) -> i64| -> i64 {
            (0..3).map(|axis| half(Fixed(modelview.0[row][axis])) * (i64::from(direction[axis]) << 7)).sum()
        };
        let of_fractions = saturate_i16(dot(|element| element.fraction().into()) >> 16);
        Fixed::saturating(2 * (i64::from(of_fractions) + dot(|element| element.whole().into())))
    })
}

fn normalize(vector: [Fixed; 3]) -> [i8; 3] {
    /// The vector is brought to length 1/8, which this just fails to reach.
    const LIMIT: i16 = 0x1FFF;
    let [x, y, z] = vector.map(|component| component * component);
    let factor = (x + y + z).inverse_root_estimate() * Fraction::inverse_of(1024);
    vector.map(|component| (component.saturating_mul(factor).fraction().cast_signed().clamp(-LIMIT, LIMIT) >> 6) as i8)
}
