//! Fast3D's triangle set-up: edge slopes and attribute gradients.

use gfxlens_gbi::microcode::Row;
use gfxlens_gbi::rdp::{Gradient, Triangle};

use super::console::{SLOPE_STEP_MASK, edge, limit_slope, pixels, step, within_row};
use super::{DEPTH_UNITS, Fast3d, SortedCorners, UNIT_W, View};
use crate::arrays::from_fn;
use crate::fixed::{Fixed, Fraction};

/// The most whole pixels per row.
const SLOPE_LIMIT: i16 = 460;

pub(super) fn set_up(sorted: &SortedCorners<Fast3d>, view: &View, row: &Row, triangle: &mut Triangle) {
    let [top, middle, bottom] = sorted.corners.map(|corner| corner.screen.xy);
    let (to_middle, to_bottom) = (step(top, middle), step(top, bottom));
    let above_top = if row.rounds_y_to_rows { Fraction(0) } else { within_row(top[1]) };
    let edge_from_top = |step| {
        let slope = slope(step);
        edge(pixels(top[0]) - Fixed(slope.0 & SLOPE_STEP_MASK) * above_top, slope)
    };
    triangle.major = edge_from_top(to_bottom);
    triangle.upper = edge_from_top(to_middle);
    triangle.lower = edge(pixels(middle[0]), slope(step(middle, bottom)));

    let frame = Frame {
        to_middle: to_middle.map(|quarters| quarters.saturating_mul(4).into()),
        to_bottom: to_bottom.map(|quarters| quarters.saturating_mul(4).into()),
        inverse_area: Fixed::saturating(sorted.doubled_area).reciprocal(),
        major_slope: Fixed(triangle.major.slope),
        above_top,
    };
    if triangle.has_shade {
        triangle.shade = from_fn(|channel| frame.gradient(frame.plane(sorted.channel(channel))));
    }
    let depth = frame.plane(sorted.corners.map(|corner| corner.screen.depth));
    if triangle.has_texture {
        triangle.texture = texture_gradients(sorted, view, &frame, depth);
    }
    if triangle.has_depth {
        triangle.depth = frame.gradient(depth.map(|value| value.saturating_times(DEPTH_UNITS)));
    }
}

/// Pixels across per row. The division is a bare table look-up, so long edges miss their far ends a little.
#[inline(always)]
fn slope([across, down]: [i16; 2]) -> Fixed {
    // The bits of `down` stand for 1/65536 of it, so this is `16 / down`.
    let inverse_height = Fixed(down.into()).half_reciprocal_estimate() * Fraction::inverse_of(2048);
    limit_slope(inverse_height.saturating_mul(pixels(across.into())) * Fraction::QUARTER, SLOPE_LIMIT)
}

/// An attribute across the triangle.
#[derive(Clone, Copy, Default)]
struct Plane {
    at_top: Fixed,
    dx: Fixed,
    de: Fixed,
    dy: Fixed,
}

impl Plane {
    #[inline(always)]
    fn map(self, change: impl Fn(Fixed) -> Fixed) -> Self {
        Self { at_top: change(self.at_top), dx: change(self.dx), de: change(self.de), dy: change(self.dy) }
    }
}

/// What all of a triangle's attributes share.
struct Frame {
    /// From the top corner, in 1/16 pixel.
    to_middle: [i64; 2],
    to_bottom: [i64; 2],
    inverse_area: Fixed,
    major_slope: Fixed,
    /// How far above the top corner its pixel row starts.
    above_top: Fraction,
}

impl Frame {
    #[inline(always)]
    fn plane(&self, [top, middle, bottom]: [Fixed; 3]) -> Plane {
        // Many triangles have one colour, and most have one alpha.
        if top == middle && top == bottom {
            return Plane { at_top: top, ..Plane::default() };
        }
        let ([middle_x, middle_y], [bottom_x, bottom_y]) = (self.to_middle, self.to_bottom);
        // The sum loses its fraction here, and wraps.
        let over_area = |sum: i64| Fixed((sum >> 16) as i32) * self.inverse_area;
        let dx = over_area((bottom - top).wide() * middle_y + (top - middle).wide() * bottom_y);
        let dy = over_area((middle - top).wide() * bottom_x + (top - bottom).wide() * middle_x);
        Plane { at_top: top, dx, de: dx.mul_add(self.major_slope, dy), dy }
    }

    /// Steps back up the major edge to where the RDP starts.
    #[inline(always)]
    fn start(&self, plane: Plane) -> Fixed {
        plane.at_top - plane.de * self.above_top
    }

    #[inline(always)]
    fn gradient(&self, plane: Plane) -> Gradient {
        Gradient { start: self.start(plane).0, dx: plane.dx.0, de: plane.de.0, dy: plane.dy.0 }
    }
}

/// `s / w`, `t / w` and `1 / w`, all times half the least w. Depth rides along in the lane that the RDP ignores.
#[inline(always)]
fn texture_gradients(sorted: &SortedCorners<Fast3d>, view: &View, frame: &Frame, depth: Plane) -> [Gradient; 4] {
    let [a, b, c] = sorted.corners.map(|corner| corner.position[3] * view.perspective_scale);
    let half_least_w = a.min(b).min(c) * Fraction::HALF;
    let [top, middle, bottom] = from_fn(|index| {
        let corner = sorted.corners[index];
        let nearness = corner.screen.inverse_w * half_least_w;
        [corner.st[0].whole(), corner.st[1].whole(), UNIT_W].map(|value| nearness.saturating_times(value))
    });
    let planes: [Plane; 3] = from_fn(|lane| frame.plane([top[lane], middle[lane], bottom[lane]]));

    // Quirk: for w the microcode takes half the least w itself, not the attribute's largest value.
    let [s_peak, t_peak] = from_fn(|lane| largest_magnitude([top[lane], bottom[lane], middle[lane]]));
    let [s, t, w] = planes;
    let shrink = overflow_guard(reach(s, s_peak).max(reach(t, t_peak)).max(reach(w, half_least_w)));
    let planes = [s, t, w, depth];
    from_fn(|lane| {
        let Gradient { start, dx, de, dy } = frame.gradient(planes[lane]);
        let shrunk = |value| if shrink == Fixed::ONE { value } else { (Fixed(value) * shrink).0 };
        Gradient { start: shrunk(start), dx: shrunk(dx), de: shrunk(de), dy: shrunk(dy) }
    })
}

/// The first of the values whose whole part is largest, with that part made positive and the fraction as it was.
#[inline(always)]
fn largest_magnitude(values: [Fixed; 3]) -> Fixed {
    let [first, second, third] = values.map(|value| value.with_whole(value.whole().saturating_abs()));
    let larger = |best: Fixed, next: Fixed| if next.whole() > best.whole() { next } else { best };
    larger(larger(first, second), third)
}

/// 1/32 of the most that an attribute gets to when the RDP steps two pixels across and one down from the triangle.
#[inline(always)]
fn reach(plane: Plane, peak: Fixed) -> Fixed {
    const SHARE: Fraction = Fraction::inverse_of(32);
    let whole_step = |slope: Fixed| i32::from(slope.whole().saturating_abs()) * i32::from(SHARE.0);
    Fixed(2 * whole_step(plane.dx) + whole_step(plane.dy) + (peak * SHARE).0)
}

/// The factor, at most 1, that brings such a reach within 16 bits. It cancels in `s / w`.
#[inline(always)]
fn overflow_guard(reach: Fixed) -> Fixed {
    (reach * Fraction::inverse_of(1024)).reciprocal_estimate().min(Fixed::ONE)
}
