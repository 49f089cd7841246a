//! Lighting and texture generation as F3DEX2 and F3DZEX do them.
//!
//! Source: Mr-Wiseguy's disassembly of F3DEX2, and what the microcodes do on an emulated RSP.

use std::array::from_fn;

use gfxlens_gbi::{Matrix, Vertex};

use super::{COLOR_SHIFT, HALF, Lights, Source, normal_of, point, squared_length, turned_back};
use crate::fixed::{Fixed, round_unit_products, saturate_i16, unit_product};

/// What a colour is multiplied by to carry it on to the next sum.
const ALMOST_ONE: i16 = i16::MAX;
/// Linear texture generation takes `g * LINEAR + g^3 * CUBIC` for an arcsine.
const ARCSINE_LINEAR: i64 = 0x44D3;
const ARCSINE_CUBIC: i64 = ALMOST_ONE as i64 + 0x6CB3;

/// The cosine of the angle between a normal and a direction that has 15 fraction bits.
#[inline]
pub(super) fn cosine(normal: [i8; 3], direction: [i16; 3]) -> i16 {
    round_unit_products((0..3).map(|axis| (i64::from(normal[axis]) << 8) * i64::from(direction[axis])).sum())
}

#[inline]
fn incidence(source: &Source, normal: [i8; 3]) -> i16 {
    cosine(normal, source.model_direction.map(|component| i16::from(component) << 8))
}

/// Adds the lights' colours, each times its `strength`, and rounds once.
#[inline]
fn add_lights(sum: [i16; 3], sources: &[Source], from_copy: bool, strength: impl Fn(&Source) -> i16) -> [i16; 3] {
    let mut products = sum.map(|channel| i64::from(channel) * i64::from(ALMOST_ONE));
    for source in sources {
        let (color, strength) = (source.color(from_copy), i64::from(strength(source).max(0)));
        products = from_fn(|channel| products[channel] + i64::from(color[channel]) * strength);
    }
    products.map(round_unit_products)
}

/// The colour and alpha of a vertex. The first of each pair gets the copies of the lights' colours.
///
/// Lights are added from the last to the first. Given the modelview, some of them may be point lights.
#[inline]
pub(super) fn shade(lights: &Lights, vertex: &Vertex, second_of_pair: bool, modelview: Option<&Matrix>) -> [u8; 4] {
    let (normal, from_copy) = (normal_of(vertex), !second_of_pair);
    let mut sum = lights.ambient().color(from_copy);
    if let Some(modelview) = modelview {
        let strength = |source: &Source| match source.as_point_light() {
            Some(light) => point::strength(light, vertex.position, normal, modelview),
            None => incidence(source, normal),
        };
        // The sum is cut back to bytes after each light.
        for source in lights.shining().rchunks(1) {
            sum = add_lights(sum, source, from_copy, strength).map(|channel| channel >> COLOR_SHIFT << COLOR_SHIFT);
        }
    } else {
        for pair in lights.shining().rchunks(2) {
            sum = add_lights(sum, pair, from_copy, |source| incidence(source, normal));
        }
    }
    // Quirk: alpha is carried through the last sum too, so one above 128 loses 1.
    let alpha = unit_product(i16::from(vertex.color[3]) << COLOR_SHIFT, ALMOST_ONE);
    [sum[0], sum[1], sum[2], alpha].map(|channel| (channel >> COLOR_SHIFT) as u8)
}

pub(super) fn generate_st(lights: &Lights, normal: [i8; 3], linear: bool) -> [i16; 2] {
    lights.look_at.map(|source| {
        let centered = incidence(&source, normal) >> 1;
        (if linear { arcsine(centered) } else { centered }).saturating_add(HALF)
    })
}

/// `value` is at most a half.
fn arcsine(value: i16) -> i16 {
    let square = i64::from(unit_product(value, value));
    let cubic_factor = i64::from(round_unit_products(i64::from(value) * ARCSINE_CUBIC));
    saturate_i16((i64::from(value) * ARCSINE_LINEAR + square * cubic_factor) >> 15)
}

/// Undoes the modelview's rotation, and normalises.
pub(super) fn to_model_space(direction: [i8; 3], modelview: &Matrix) -> [i8; 3] {
    let vector = turned_back(direction.map(|component| i16::from(component) << 8), modelview);
    let vector = vector.map(|bits| Fixed((bits >> 16) as i32));
    let factor = squared_length(vector).inverse_root_estimate();
    // The factor brings the vector to length 128, which saturates to 127.
    vector.map(|component| (component * factor).whole().clamp(i8::MIN.into(), i8::MAX.into()) as i8)
}
