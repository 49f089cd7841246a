//! The arithmetic in s15.16 that both of the console's pipelines have.

use gfxlens_gbi::rdp::Edge;

use super::Way;
use crate::arrays::from_fn;
use crate::fixed::{Fixed, Fraction, saturate_i16};

/// The RDP steps an edge without the lowest three bits of its slope.
pub(super) const SLOPE_STEP_MASK: i32 = !7;

/// The bits of a dot product. Each term is rounded down by itself.
#[inline(always)]
pub(super) fn sum_of_products(row: [Fixed; 4], column: [Fixed; 4]) -> i64 {
    row.iter().zip(column).map(|(a, b)| a.product_bits(b)).sum()
}

/// The bits of one coordinate of a transformed position.
#[inline(always)]
pub(super) fn transformed(position: [i16; 3], matrix: &[[Fixed; 4]; 4], column: usize) -> i64 {
    let rotated: i64 = (0..3).map(|axis| i64::from(position[axis]) * matrix[axis][column].wide()).sum();
    rotated + matrix[3][column].wide()
}

/// From one screen position to another.
#[inline]
pub(super) fn step(from: [i32; 2], to: [i32; 2]) -> [i16; 2] {
    from_fn(|axis| saturate_i16(to[axis] - from[axis]))
}

/// [`Precision::doubled_area`](super::Precision::doubled_area), which wraps at 32 bits.
#[inline]
pub(super) fn doubled_area([a, b, c]: [[i32; 2]; 3]) -> i32 {
    let ([_, ab_y], [ac_x, ac_y], [ba_x, _]) = (step(a, b), step(a, c), step(b, a));
    (i32::from(ac_x) * i32::from(ab_y)).wrapping_add(i32::from(ba_x) * i32::from(ac_y))
}

#[inline(always)]
pub(super) fn pixels(quarters: i32) -> Fixed {
    Fixed(quarters << 14)
}

/// How far above a screen y its pixel row starts.
#[inline(always)]
pub(super) fn within_row(y: i32) -> Fraction {
    Fraction(pixels(y).fraction())
}

/// Holds the whole part of a slope to `limit` pixels per row, and one more to the left. The fraction stays.
#[inline(always)]
pub(super) fn limit_slope(slope: Fixed, limit: i16) -> Fixed {
    slope.with_whole(slope.whole().clamp(!limit, limit))
}

#[inline(always)]
pub(super) fn edge(x: Fixed, slope: Fixed) -> Edge {
    Edge { x: x.0, slope: slope.0 }
}

/// Adds up the terms of a distance from a clipping plane.
#[inline]
pub(super) fn sum_in_pairs([x, y, z, w]: [Fixed; 4]) -> Fixed {
    (x + y) + (z + w)
}

/// `part / whole`. The reciprocal of a large number has few bits, so the divisor is first brought near to 1.
#[inline]
pub(super) fn quotient(part: Fixed, whole: Fixed, reciprocal: impl Fn(Fixed) -> Fixed) -> Fixed {
    let estimate = whole.reciprocal_estimate();
    let shrink = fraction_or_most(if whole < Fixed::ZERO { estimate.times(-1) } else { estimate });
    part * reciprocal(whole * shrink) * shrink
}

/// The number if it is from 0 to below 1. Any other, even a negative one, gives the greatest fraction.
#[inline]
pub(super) fn fraction_or_most(number: Fixed) -> Fraction {
    if number.whole() == 0 { Fraction(number.fraction()) } else { Fraction::ALMOST_ONE }
}

/// The point that lies `way` along an edge, where `way` is not zero.
#[inline]
pub(super) fn point_along(from: [Fixed; 4], to: [Fixed; 4], way: Fraction) -> ([Fixed; 4], Way) {
    let rest = Fraction(way.0.wrapping_neg());
    let point = from_fn(|axis| Fixed::saturating((from[axis] * rest).wide() + (to[axis] * way).wide()));
    (point, Way(u32::from(way.0) << 16))
}
