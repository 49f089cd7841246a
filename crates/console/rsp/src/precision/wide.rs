//! Transform, projection and edge cutting with 32 fraction bits, for a picture of any size.

use std::array::from_fn;

use gfxlens_gbi::microcode::{Pipeline, Row};
use gfxlens_gbi::rdp::{Scale, Triangle};

use super::{Point, Precision, Projected, Rows, SortedCorners, View, Way, wide_set_up};
use crate::fixed::Fixed;

const FRACTION_BITS: u32 = 32;
/// From these fraction bits to the console's.
const EXTRA_BITS: u32 = FRACTION_BITS - 16;
/// Numbers saturate at 2^23, which leaves room in 128 bits for every product below.
const NUMBER_LIMIT: i128 = 1 << (23 + FRACTION_BITS);
/// Fraction bits of the way along a cut edge.
const WAY_BITS: u32 = 48;
/// Screen x and y are held to this many quarter pixels from the origin: half of what s15.16 holds.
const SCREEN_LIMIT: i128 = (1 << 16) - 4;

#[derive(Clone, Copy)]
pub(crate) struct Wide(pub(crate) Scale);

fn saturate(number: i128) -> i64 {
    number.clamp(-NUMBER_LIMIT, NUMBER_LIMIT) as i64
}

impl Wide {
    /// From the list's quarter pixels, with fraction bits, to the nearest of the picture's.
    fn to_picture(self, xy: [i128; 2]) -> [i32; 2] {
        let Scale { from, to } = self.0;
        [(xy[0], from.0, to.0), (xy[1], from.1, to.1)].map(|(coordinate, from, to)| {
            let scaled = saturate(coordinate) as i128 * i128::from(to) / i128::from(from);
            ((scaled + (1 << (FRACTION_BITS - 1))) >> FRACTION_BITS).clamp(-SCREEN_LIMIT, SCREEN_LIMIT) as i32
        })
    }
}

impl Precision for Wide {
    type Number = i64;

    const PIPELINE: Option<Pipeline> = None;
    const IS_WIDE: bool = true;

    fn widen(number: Fixed) -> i64 {
        number.wide() << EXTRA_BITS
    }

    fn narrow(number: i64) -> Fixed {
        Fixed::saturating(number >> EXTRA_BITS)
    }

    fn times(number: i64, factor: i16) -> i64 {
        saturate(i128::from(number) * i128::from(factor))
    }

    fn dot(_: usize, row: Point<Self>, column: Point<Self>) -> i64 {
        saturate(row.iter().zip(column).map(|(&a, b)| i128::from(a) * i128::from(b)).sum::<i128>() >> FRACTION_BITS)
    }

    fn transform([x, y, z]: [i16; 3], matrix: &Rows<Self>) -> Point<Self> {
        let point = [x, y, z, 1].map(|coordinate| i64::from(coordinate) << FRACTION_BITS);
        from_fn(|column| Self::dot(0, point, matrix.map(|row| row[column])))
    }

    /// The perspective scale cancels, so it is not used.
    fn project(&self, position: Point<Self>, view: &View, _: &Row) -> (Projected, Fixed) {
        // As on the console, a point behind the eye is thrown far out on its own side.
        let w = i128::from(position[3].max(1));
        let normalized: [i128; 3] = from_fn(|axis| (i128::from(position[axis]) << FRACTION_BITS) / w);
        let [x, y, z] = from_fn(|axis| {
            (i128::from(view.center[axis]) << FRACTION_BITS) + normalized[axis] * i128::from(view.scale[axis])
        });
        let screen =
            Projected { xy: self.to_picture([x, y]), depth: Self::narrow(saturate(z.max(0))), ..Projected::default() };
        (screen, Self::narrow(saturate(normalized[2])))
    }

    fn place(&self, xy: [i16; 2]) -> [i32; 2] {
        self.to_picture(xy.map(|coordinate| i128::from(coordinate) << FRACTION_BITS))
    }

    fn cut(inside: Point<Self>, outside: Point<Self>, plane: [i16; 4]) -> (Point<Self>, Way) {
        let distance =
            |point: Point<Self>| (0..4).map(|axis| i128::from(point[axis]) * i128::from(plane[axis])).sum::<i128>();
        let to_plane = distance(inside);
        let way =
            (to_plane << WAY_BITS).checked_div(to_plane - distance(outside)).unwrap_or(0).clamp(0, (1 << WAY_BITS) - 1);
        let point =
            from_fn(|axis| inside[axis] + ((i128::from(outside[axis] - inside[axis]) * way) >> WAY_BITS) as i64);
        (point, Way((way >> (WAY_BITS - u32::BITS)) as u32))
    }

    fn doubled_area(corners: [[i32; 2]; 3]) -> i64 {
        let [[a_x, a_y], [b_x, b_y], [c_x, c_y]] = corners.map(|corner| corner.map(i64::from));
        (c_x - a_x) * (b_y - a_y) - (b_x - a_x) * (c_y - a_y)
    }

    fn set_up(sorted: &SortedCorners<Self>, _: &View, _: &Row, triangle: &mut Triangle) {
        wide_set_up::set_up(sorted, triangle);
    }
}
