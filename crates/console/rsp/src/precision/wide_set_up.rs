//! Triangle set-up with exact division, for a picture of any size. Values are s15.16 bits in wider integers.

use std::array::from_fn;

use gfxlens_gbi::rdp::{Edge, Gradient, Triangle};

use super::console::SLOPE_STEP_MASK;
use super::{DEPTH_UNITS, SortedCorners, UNIT_W, Wide};

/// With x within 16384 pixels, an edge of this slope still starts within s15.16 three quarters of a row further up.
const SLOPE_LIMIT: i64 = 20480 << 16;
/// The unit of the least slope that the RDP steps by.
const SLOPE_STEP: i64 = -SLOPE_STEP_MASK as i64;

pub(super) fn set_up(sorted: &SortedCorners<Wide>, triangle: &mut Triangle) {
    let [top, middle, bottom] = sorted.corners.map(|corner| corner.screen.xy.map(i64::from));
    let above_top = top[1] & 3;
    triangle.major = edge(top, bottom, above_top);
    triangle.upper = edge(top, middle, above_top);
    triangle.lower = edge(middle, bottom, 0);

    let frame = Frame {
        to_middle: from_fn(|axis| middle[axis] - top[axis]),
        to_bottom: from_fn(|axis| bottom[axis] - top[axis]),
        doubled_area: sorted.doubled_area,
        major_slope: triangle.major.slope.into(),
        above_top,
    };
    if triangle.has_shade {
        triangle.shade = from_fn(|channel| frame.gradient(frame.plane(sorted.channel(channel).map(i64::from))));
    }
    if triangle.has_texture {
        let [s, t, w] = texture_planes(sorted, &frame).map(|plane| frame.gradient(plane));
        triangle.texture = [s, t, w, Gradient::default()];
    }
    if triangle.has_depth {
        let depths = sorted.corners.map(|corner| corner.screen.depth.saturating_times(DEPTH_UNITS).wide());
        triangle.depth = frame.gradient(frame.plane(depths));
    }
}

/// Rounds to the nearest.
fn divide(dividend: i64, divisor: i64) -> i64 {
    (2 * dividend * divisor.signum() + divisor.abs()).div_euclid(2 * divisor.abs())
}

/// The edge between two corners, starting `lead` quarter rows above the first.
///
/// The slope has only the bits that the RDP steps by, and the start is a whole number of those steps from the corner.
/// So an edge has the same x on each quarter row in both triangles that share it, whichever of their three it is.
fn edge(from: [i64; 2], to: [i64; 2], lead: i64) -> Edge {
    let slope = match to[1] - from[1] {
        // Only the first quarter row of such an edge is drawn, so its slope, which may be vast, is not needed.
        ..=1 => 0,
        down => (divide((to[0] - from[0]) << 16, down * SLOPE_STEP) * SLOPE_STEP).clamp(-SLOPE_LIMIT, SLOPE_LIMIT),
    };
    Edge { x: ((from[0] << 14) - slope / 4 * lead) as i32, slope: slope as i32 }
}

/// An attribute across the triangle.
#[derive(Clone, Copy)]
struct Plane {
    at_top: i64,
    dx: i64,
    dy: i64,
}

/// What all of a triangle's attributes share. Lengths are in quarter pixels.
struct Frame {
    to_middle: [i64; 2],
    to_bottom: [i64; 2],
    doubled_area: i64,
    major_slope: i64,
    /// How far above the top corner its pixel row starts.
    above_top: i64,
}

impl Frame {
    fn plane(&self, [top, middle, bottom]: [i64; 3]) -> Plane {
        let ([middle_x, middle_y], [bottom_x, bottom_y]) = (self.to_middle, self.to_bottom);
        let per_pixel = |sum: i64| divide(4 * sum, self.doubled_area);
        Plane {
            at_top: top,
            dx: per_pixel((bottom - top) * middle_y - (middle - top) * bottom_y),
            dy: per_pixel((middle - top) * bottom_x - (bottom - top) * middle_x),
        }
    }

    /// The start and the step along the edge may wrap: the RDP's sums wrap back by the time it is inside the triangle.
    fn gradient(&self, plane: Plane) -> Gradient {
        let [dx, dy] = [plane.dx, plane.dy].map(|slope| slope.clamp(i32::MIN.into(), i32::MAX.into()));
        let de = dy + ((dx * self.major_slope + (1 << 15)) >> 16);
        Gradient { start: (plane.at_top - de * self.above_top / 4) as i32, dx: dx as i32, de: de as i32, dy: dy as i32 }
    }
}

/// `s / w`, `t / w` and `1 / w`, all times half the least w.
///
/// That is the console's scale, which shows when the RDP's perspective correction is off. The nearest corner's w
/// attribute is then 2^14, which leaves one bit for the pixels whose centres lie outside the triangle.
fn texture_planes(sorted: &SortedCorners<Wide>, frame: &Frame) -> [Plane; 3] {
    let ws = sorted.corners.map(|corner| corner.position[3].max(1));
    let least_w = ws[0].min(ws[1]).min(ws[2]);
    let corners: [[i64; 3]; 3] = from_fn(|corner| {
        let nearness = ((i128::from(least_w) << 31) / i128::from(ws[corner])) as i64;
        let [s, t] = sorted.corners[corner].st.map(i64::from);
        [s, t, i64::from(UNIT_W) << 16].map(|value| (value * nearness) >> 32)
    });
    let lanes: [[i64; 3]; 3] = from_fn(|lane| corners.map(|corner| corner[lane]));
    let planes = lanes.map(|values| frame.plane(values));

    // Like the microcode, shrink all three if one would overflow two pixels across and one down from the triangle.
    let reach = |lane: usize| {
        let peak = lanes[lane].iter().fold(0, |peak, value| value.abs().max(peak));
        peak + 2 * planes[lane].dx.abs() + planes[lane].dy.abs()
    };
    let (reach, room) = (reach(0).max(reach(1)).max(reach(2)), i64::from(i32::MAX));
    if reach <= room {
        return planes;
    }
    let shrink = |value: i64| (i128::from(value) * i128::from(room) / i128::from(reach)) as i64;
    planes.map(|plane| Plane { at_top: shrink(plane.at_top), dx: shrink(plane.dx), dy: shrink(plane.dy) })
}
