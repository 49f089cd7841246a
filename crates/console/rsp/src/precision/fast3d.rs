//! Transform, projection and edge cutting in the s15.16 of Fast3D and the first F3DEX family.

use gfxlens_gbi::microcode::{Pipeline, Row};
use gfxlens_gbi::rdp::Triangle;

use super::console::{self, fraction_or_most, point_along, quotient, sum_in_pairs, sum_of_products, transformed};
use super::{Point, Precision, Projected, Rows, SortedCorners, View, Way, fast3d_set_up};
use crate::arrays::from_fn;
use crate::fixed::{Fixed, Fraction, wrap_to_accumulator};

/// Screen x and y are held to this many quarter pixels from the origin.
const SCREEN_LIMIT: i16 = 4090;
/// Added to the way along a cut edge, in 1/65536, against the rounding down before it.
const CUT_BIAS: i32 = 3;

#[derive(Clone, Copy)]
pub(crate) struct Fast3d;

impl Precision for Fast3d {
    type Number = Fixed;

    const PIPELINE: Option<Pipeline> = Some(Pipeline::Fast3d);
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

    #[inline]
    fn dot(_: usize, row: Point<Self>, column: Point<Self>) -> Fixed {
        Fixed::saturating(wrap_to_accumulator(sum_of_products(row, column)))
    }

    /// The translation is the last term.
    #[inline]
    fn transform(position: [i16; 3], matrix: &Rows<Self>) -> Point<Self> {
        from_fn(|column| {
            Fixed::sum_with_early_fraction(transformed(position, matrix, column), matrix[3][column].whole().into())
        })
    }

    #[inline(always)]
    fn project(&self, position: Point<Self>, view: &View, row: &Row) -> (Projected, Fixed) {
        let inverse_w = (position[3] * view.perspective_scale).reciprocal();
        // A point behind the eye is thrown far out on its own side, not mirrored.
        let factor = if inverse_w < Fixed::ZERO { inverse_w.with_whole(i16::MAX) } else { inverse_w };
        let normalized: [Fixed; 3] = from_fn(|axis| position[axis] * factor * view.perspective_scale);
        let [x, y, z] = from_fn(|axis| {
            Fixed::saturating(
                (i64::from(view.center[axis]) << 16) + normalized[axis].wide() * i64::from(view.scale[axis]),
            )
        });
        let mut xy = [x, y].map(|coordinate| coordinate.whole().clamp(-SCREEN_LIMIT, SCREEN_LIMIT).into());
        if row.rounds_y_to_rows {
            xy[1] = (xy[1] + 2) & !3;
        }
        (Projected { xy, depth: z.with_whole(z.whole().max(0)), inverse_w }, normalized[2])
    }

    fn place(&self, xy: [i16; 2]) -> [i32; 2] {
        xy.map(i32::from)
    }

    fn cut(inside: Point<Self>, outside: Point<Self>, plane: [i16; 4]) -> (Point<Self>, Way) {
        let sum = |terms: [i64; 4]| sum_in_pairs(terms.map(Fixed::saturating));
        let to_plane: [i64; 4] = from_fn(|axis| inside[axis].wide() * i64::from(plane[axis]));
        let to_outside =
            from_fn(|axis| to_plane[axis] + outside[axis].wide() * i64::from(plane[axis].saturating_neg()));
        let way = quotient(sum(to_plane), sum(to_outside), Fixed::reciprocal);
        point_along(inside, outside, Fraction(fraction_or_most(Fixed(way.0.saturating_add(CUT_BIAS))).0.max(1)))
    }

    #[inline]
    fn doubled_area(corners: [[i32; 2]; 3]) -> i64 {
        console::doubled_area(corners).into()
    }

    #[inline]
    fn set_up(sorted: &SortedCorners<Self>, view: &View, row: &Row, triangle: &mut Triangle) {
        fast3d_set_up::set_up(sorted, view, row, triangle);
    }
}
