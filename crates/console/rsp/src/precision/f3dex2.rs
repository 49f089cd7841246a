//! Transform, projection and edge cutting in the s15.16 of F3DEX2 and F3DZEX.
//!
//! Source: Mr-Wiseguy's disassembly of F3DEX2, and what the microcodes do on an emulated RSP.

use gfxlens_gbi::microcode::{Pipeline, Row};
use gfxlens_gbi::rdp::Triangle;

use super::console::{self, point_along, quotient, step, sum_in_pairs, sum_of_products, transformed};
use super::{Point, Precision, Projected, Rows, SortedCorners, View, Way, f3dex2_set_up};
use crate::arrays::from_fn;
use crate::fixed::{Fixed, Fraction, wrap_to_accumulator};

#[derive(Clone, Copy)]
pub(crate) struct F3dex2;

impl Precision for F3dex2 {
    type Number = Fixed;

    const PIPELINE: Option<Pipeline> = Some(Pipeline::F3dex2);
    const IS_WIDE: bool = false;

    fn widen(number: Fixed) -> Fixed {
        number
    }

    fn narrow(number: Fixed) -> Fixed {
        number
    }

    #[inline]
    fn times(number: Fixed, factor: i16) -> Fixed {
        number.times(factor)
    }

    /// The upper two rows of a product saturate as whole numbers, and the lower two have their fractions read early.
    #[inline]
    fn dot(row_index: usize, row: Point<Self>, column: Point<Self>) -> Fixed {
        let sum = sum_of_products(row, column);
        if row_index < 2 {
            return Fixed::saturating(wrap_to_accumulator(sum));
        }
        Fixed::sum_with_early_fraction(sum, i64::from(row[3].whole()) * i64::from(column[3].whole()))
    }

    /// The translation is the first term, and z the last.
    #[inline]
    fn transform(position: [i16; 3], matrix: &Rows<Self>) -> Point<Self> {
        from_fn(|column| {
            let last_term = i64::from(position[2]) * i64::from(matrix[2][column].whole());
            Fixed::sum_with_early_fraction(transformed(position, matrix, column), last_term)
        })
    }

    /// Unlike Fast3D, it sets no limit to x and y.
    #[inline(always)]
    fn project(&self, position: Point<Self>, view: &View, _: &Row) -> (Projected, Fixed) {
        let inverse_w = reciprocal(position[3] * view.perspective_scale);
        // A point behind the eye is thrown far out on its own side, not mirrored.
        let factor = if position[3] < Fixed::ZERO { inverse_w.with_whole(i16::MAX) } else { inverse_w };
        let normalized: [Fixed; 3] = from_fn(|axis| position[axis] * factor * view.perspective_scale);
        let [x, y, z] = from_fn(|axis| {
            normalized[axis].mul_add(Fixed::from_parts(view.scale[axis], 0), Fixed::from_parts(view.center[axis], 0))
        });
        let xy = [x, y].map(|coordinate| coordinate.whole().into());
        (Projected { xy, depth: z.with_whole(z.whole().max(0)), inverse_w }, normalized[2])
    }

    fn place(&self, xy: [i16; 2]) -> [i32; 2] {
        xy.map(i32::from)
    }

    fn cut(inside: Point<Self>, outside: Point<Self>, plane: [i16; 4]) -> (Point<Self>, Way) {
        let to_plane = from_fn(|axis| inside[axis].times(plane[axis]));
        let to_outside = from_fn(|axis| {
            let away = i64::from(plane[axis].saturating_neg());
            let total = inside[axis].wide() * i64::from(plane[axis]) + outside[axis].wide() * away;
            Fixed::sum_with_early_fraction(total, i64::from(outside[axis].whole()) * away)
        });
        let way = quotient(sum_in_pairs(to_plane), sum_in_pairs(to_outside), reciprocal);
        point_along(inside, outside, Fraction(way.0.clamp(1, Fraction::ALMOST_ONE.0.into()) as u16))
    }

    /// The steps are taken towards the first corner, which shows only where they saturate.
    #[inline]
    fn doubled_area([a, b, c]: [[i32; 2]; 3]) -> i64 {
        let ([ba_x, _], [ca_x, ca_y], [_, ab_y]) = (step(b, a), step(c, a), step(a, b));
        -i64::from((i32::from(ba_x) * i32::from(ca_y)).wrapping_add(i32::from(ca_x) * i32::from(ab_y)))
    }

    #[inline]
    fn set_up(sorted: &SortedCorners<Self>, _: &View, row: &Row, triangle: &mut Triangle) {
        // The area is worked out afresh once the corners are sorted.
        let doubled_area = console::doubled_area(sorted.corners.map(|corner| corner.screen.xy));
        triangle.left_major = doubled_area < 0;
        f3dex2_set_up::set_up(sorted, scaled_reciprocal(Fixed(doubled_area), 4), row, triangle);
    }
}

#[inline(always)]
fn reciprocal(number: Fixed) -> Fixed {
    scaled_reciprocal(number, 1)
}

/// `scale / number`, by one step of Newton's method from an estimate `r` of half the reciprocal:
/// `r * 4 * scale * (1 - number * r)`.
#[inline(always)]
fn scaled_reciprocal(number: Fixed, scale: i16) -> Fixed {
    let estimate = number.half_reciprocal_estimate();
    (number * estimate).mul_add(Fixed::from_parts(-4 * scale, 0), Fixed::from_parts(4 * scale, 0)) * estimate
}
