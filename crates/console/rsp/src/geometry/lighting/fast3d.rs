//! Lighting and texture generation as Fast3D and the first F3DEX family do them.

use std::array::from_fn;

use gfxlens_gbi::Matrix;

use super::{COLOR_SHIFT, HALF, Lights, Source, squared_length};
use crate::fixed::{Fixed, Fraction, round_unit_products, saturate_i16, unit_product};

/// Linear texture generation takes `g * LINEAR + g^3 * CUBIC` for an arcsine.
const ARCSINE_LINEAR: i64 = 0x571D;
const ARCSINE_CUBIC: i64 = 0xBA0B;

/// The cosine of the angle between a light and a normal.
#[inline]
fn incidence(source: &Source, normal: [i8; 3]) -> i16 {
    let [x, y, z] =
        from_fn(|axis| unit_product(i16::from(normal[axis]) << 8, i16::from(source.model_direction[axis]) << 8));
    x.saturating_add(y).saturating_add(z)
}

/// The colour of a vertex. The second of each pair gets the copies of the lights' colours.
#[inline]
pub(super) fn shade(lights: &Lights, normal: [i8; 3], second_of_pair: bool) -> [u8; 3] {
    let mut sum = lights.ambient().color(second_of_pair);
    // Quirk: look-at X shines like any other light.
    for source in lights.shining().iter().chain(&lights.look_at[..1]) {
        let (color, incidence) = (source.color(second_of_pair), incidence(source, normal));
        sum = from_fn(|channel| sum[channel].saturating_add(unit_product(color[channel], incidence).max(0)));
    }
    sum.map(|channel| (channel >> COLOR_SHIFT) as u8)
}

pub(super) fn generate_st(lights: &Lights, normal: [i8; 3], second_of_pair: bool, linear: bool) -> [i16; 2] {
    let [along_x, along_y] = lights.look_at.map(|source| i64::from(incidence(&source, normal)));
    // Quirk: the half that t is scaled by is look-at Y's green, and its red adds to s.
    let [red, green, _] = lights.look_at[1].color(second_of_pair).map(i64::from);
    [along_x * i64::from(HALF) + along_y * red, along_y * green].map(|products| {
        let centered = round_unit_products(products);
        (if linear { arcsine(centered) } else { centered }).saturating_add(HALF)
    })
}

fn arcsine(value: i16) -> i16 {
    let cube = unit_product(unit_product(value, value), value);
    round_unit_products(i64::from(cube) * ARCSINE_CUBIC + i64::from(value) * ARCSINE_LINEAR)
}

/// Multiplies by the transpose of the modelview's upper 3x3, which undoes a rotation, and normalises.
pub(super) fn to_model_space(direction: [i8; 3], modelview: &Matrix) -> [i8; 3] {
    normalize(from_fn(|row| {
        let dot = |half: fn(Fixed) -> i64| -> i64 {
            (0..3).map(|axis| half(Fixed(modelview.0[row][axis])) * (i64::from(direction[axis]) << 7)).sum()
        };
        let of_fractions = saturate_i16(dot(|element| element.fraction().into()) >> 16);
        Fixed::saturating(2 * (i64::from(of_fractions) + dot(|element| element.whole().into())))
    }))
}

fn normalize(vector: [Fixed; 3]) -> [i8; 3] {
    /// The vector is brought to length 1/8, which this just fails to reach.
    const LIMIT: i16 = 0x1FFF;
    let factor = squared_length(vector).inverse_root_estimate() * Fraction::inverse_of(1024);
    vector.map(|component| (component.saturating_mul(factor).fraction().cast_signed().clamp(-LIMIT, LIMIT) >> 6) as i8)
}
