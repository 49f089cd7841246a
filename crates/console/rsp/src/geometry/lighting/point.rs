//! The point lights of F3DZEX 2.08.
//!
//! Source: Mr-Wiseguy's disassembly of F3DEX2, and what the microcode does on an emulated RSP.

use std::array::from_fn;

use gfxlens_gbi::{Matrix, PointLight};

use super::f3dex2::cosine;
use super::turned_back;
use crate::fixed::{Fixed, saturate_i16, unit_product, wrap_to_accumulator};

/// How much of a light's colour reaches a vertex, with 15 fraction bits.
pub(super) fn strength(light: &PointLight, position: [i16; 3], normal: [i8; 3], modelview: &Matrix) -> i16 {
    let to_light: [i16; 3] = from_fn(|column| {
        let element = |row: usize| i64::from(modelview.0[row][column]);
        let placed = (0..3).map(|axis| i64::from(position[axis]) * element(axis)).sum::<i64>() + element(3);
        light.position[column].saturating_sub(whole_part(placed))
    });
    // Quirk: z counts twice, so light reaches less far along it.
    let [x, y, z] = to_light.map(|component| Fixed(i32::from(component).pow(2)));
    // The bits are whole units, so this is `32768 / distance`.
    let inverse_distance = ((x + y) + (z + z)).inverse_root_estimate();

    let direction = turned_back(to_light, modelview).map(|bits| stretched(whole_part(bits), inverse_distance));
    let distance = inverse_distance.half_reciprocal_estimate().fraction().cast_signed();
    unit_product(falloff(light, distance), cosine(normal, direction).max(0))
}

fn whole_part(bits: i64) -> i16 {
    saturate_i16(wrap_to_accumulator(bits) >> 16)
}

/// A component of the direction to the light, with 15 fraction bits.
///
/// Quirk: it is four times too long, and saturates from a quarter on. So a surface is fully lit until it has almost
/// turned away. The two bits below come from the product with the fraction alone.
fn stretched(component: i16, inverse_distance: Fixed) -> i16 {
    let unit = inverse_distance.times(component).whole();
    let of_fraction = (i32::from(component) * i32::from(inverse_distance.fraction())) >> 16;
    saturate_i16(4 * i32::from(unit) + i32::from(of_fraction as u16 >> 14))
}

/// `1 / (kc / 16 + kl * d / 32768 + kq * d^2 / 524288 + 1 / 2)`, with 15 fraction bits.
///
/// Quirk: only those bits are kept, so with `kc` below 8 the light wraps to dark near its source. The square stops
/// growing at a distance of 2048.
fn falloff(light: &PointLight, distance: i16) -> i16 {
    let scaled = u32::from(distance.saturating_mul(16).cast_unsigned());
    let square = i32::from(((scaled * scaled) >> 16) as i16);
    let constant = (i32::from(light.constant) << 12) + (1 << 15);
    let linear = 2 * i32::from(light.linear) * i32::from(distance);
    let quadratic = 32 * i32::from(light.quadratic) * square;
    Fixed(constant + linear + quadratic).half_reciprocal_estimate().fraction().cast_signed() & i16::MAX
}
