//! F3DEX2's triangle set-up: edge slopes and attribute gradients.

use gfxlens_gbi::microcode::Row;
use gfxlens_gbi::rdp::{Gradient, Triangle};

use super::console::{SLOPE_STEP_MASK, edge, limit_slope, pixels, step, within_row};
use super::{DEPTH_UNITS, F3dex2, SortedCorners, UNIT_W};
use crate::arrays::from_fn;
use crate::fixed::{Fixed, Fraction};

/// How a release works out the slopes of edges.
struct Slopes {
    /// The reciprocal of the height keeps this many bits more than it needs, and the width as many fewer.
    extra_bits: u32,
    /// The most whole pixels per row.
    limit: i16,
    /// The bits that count when an edge is stepped back to the start of its row.
    start_mask: i32,
}

const EARLY_SLOPES: Slopes = Slopes { extra_bits: 0, limit: 0x1CC, start_mask: !0 };
const LATE_SLOPES: Slopes = Slopes { extra_bits: 2, limit: 0x100, start_mask: SLOPE_STEP_MASK };

impl Slopes {
    /// Pixels across per row. The division is a bare table look-up, so long edges miss their far ends a little.
    #[inline(always)]
    fn of(&self, [across, down]: [i16; 2]) -> Fixed {
        // The bits of `down` stand for 1/65536 of it, so without the extra bits this is `4 / down`.
        let inverse_height = Fixed(down.into()).half_reciprocal_estimate() * Fraction(8 << self.extra_bits);
        limit_slope(Fixed(pixels(across.into()).0 >> self.extra_bits) * inverse_height, self.limit)
    }
}

/// `inverse_area` is four times the reciprocal of the doubled area's bits.
pub(super) fn set_up(sorted: &SortedCorners<F3dex2>, inverse_area: Fixed, row: &Row, triangle: &mut Triangle) {
    let [top, middle, bottom] = sorted.corners.map(|corner| corner.screen.xy);
    let (to_middle, to_bottom) = (step(top, middle), step(top, bottom));
    let to_row_start = Fixed(-i32::from(within_row(top[1]).0));
    let slopes = if row.has_early_slopes { &EARLY_SLOPES } else { &LATE_SLOPES };
    let edge_from_top = |step| {
        let slope = slopes.of(step);
        edge(Fixed(slope.0 & slopes.start_mask).mul_add(to_row_start, pixels(top[0])), slope)
    };
    triangle.major = edge_from_top(to_bottom);
    triangle.upper = edge_from_top(to_middle);
    triangle.lower = edge(pixels(middle[0]), slopes.of(step(middle, bottom)));

    let frame = Frame {
        across: [to_middle[1], step(bottom, top)[1]].map(i64::from),
        down: [step(middle, top)[0], to_bottom[0]].map(i64::from),
        inverse_area,
        major_slope: Fixed(triangle.major.slope),
        to_row_start,
    };
    if triangle.has_shade {
        triangle.shade = from_fn(|channel| frame.gradient(sorted.channel(channel)));
    }
    let depth = frame.gradient(sorted.corners.map(|corner| corner.screen.depth));
    if triangle.has_texture {
        // Depth rides along in the lane that the RDP ignores.
        let [s, t, w] = perspective_attributes(sorted);
        triangle.texture = [frame.gradient(s), frame.gradient(t), frame.gradient(w), depth];
    }
    if triangle.has_depth {
        triangle.depth = in_depth_units(depth, to_row_start);
    }
}

/// What all of a triangle's attributes share.
struct Frame {
    /// In quarter pixels: the weights of an attribute's changes to the bottom and to the middle in its x gradient.
    across: [i64; 2],
    /// The same for its y gradient.
    down: [i64; 2],
    inverse_area: Fixed,
    major_slope: Fixed,
    /// From the top corner to the start of its pixel row, so at most 0.
    to_row_start: Fixed,
}

impl Frame {
    #[inline(always)]
    fn gradient(&self, [top, middle, bottom]: [Fixed; 3]) -> Gradient {
        // Many triangles have one colour, and most have one alpha.
        if top == middle && top == bottom {
            return Gradient { start: top.0, ..Gradient::default() };
        }
        let (to_bottom, to_middle) = ((bottom - top).wide(), (middle - top).wide());
        // The sum loses its fraction here, and wraps.
        let weighed = |weights: [i64; 2]| Fixed(((to_bottom * weights[0] + to_middle * weights[1]) >> 16) as i32);
        let (across, down) = (weighed(self.across), weighed(self.down));
        let (dx, dy) = (across * self.inverse_area, down * self.inverse_area);
        // The step along the edge starts from the y gradient as it was before it saturated.
        let de = dx.mul_add_bits(self.major_slope, down.product_bits(self.inverse_area));
        Gradient { start: de.mul_add(self.to_row_start, top).0, dx: dx.0, de: de.0, dy: dy.0 }
    }
}

/// `s / w`, `t / w` and `1 / w` at the corners, all over twice the greatest `1 / w`.
///
/// Unlike Fast3D, it does not shrink them further where a gradient would overflow.
#[inline(always)]
fn perspective_attributes(sorted: &SortedCorners<F3dex2>) -> [[Fixed; 3]; 3] {
    let inverse_ws @ [a, b, c] = sorted.corners.map(|corner| corner.screen.inverse_w);
    let greater = |one: Fixed, other: Fixed| if one.0.wrapping_sub(other.0) < 0 { other } else { one };
    let half_least_w = greater(greater(a, b), c).half_reciprocal_estimate();
    let nearness = inverse_ws.map(|inverse_w| inverse_w * half_least_w);
    let [s, t] = from_fn(|axis| sorted.corners.map(|corner| corner.st[axis].whole()));
    [s, t, [UNIT_W; 3]].map(|values| from_fn(|corner| nearness[corner].saturating_times(values[corner])))
}

/// Scales a gradient of depth to the RDP's units. The start regains the bits that its step back had dropped.
#[inline(always)]
fn in_depth_units(Gradient { start, dx, de, dy }: Gradient, to_row_start: Fixed) -> Gradient {
    let dropped = Fraction(Fixed(de).fraction().wrapping_mul(to_row_start.fraction()));
    let regained = (Fixed(DEPTH_UNITS.into()) * dropped).0;
    let [start, dx, de, dy] = [start, dx, de, dy].map(|value| Fixed(value).times(DEPTH_UNITS).0);
    Gradient { start: start | regained, dx, de, dy }
}
