//! The edge walker: turns a triangle into a span for each row. It follows the edges down four sub-rows to a row.

use std::array::from_fn;
use std::ops::Range;

use gfxlens_gbi::rdp::{Edge, Gradient, Triangle};
use gfxlens_shaders::rdp::{CYCLE_COPY, Span};

use crate::scaling::{Bounds, SUBPIXELS};

/// Red, green, blue, alpha, s, t, w and z.
pub(crate) type Attributes<T> = [T; 8];
const FIRST_TEXTURE: usize = 4;
const DEPTH: usize = 7;

/// Spans count x in eighths of a pixel. An odd value stands for anything between two quarters.
const EIGHTHS_LOG: u32 = 3;
const QUARTER_FRACTION_BITS: u32 = 14;
/// The console's x has 12 whole bits.
const X_BITS: u32 = 28;
/// The RSP writes 16 bits of each y, and the console's RDP reads only these.
const Y_BITS: u32 = 14;

pub(crate) fn sign_extend(value: i32, bits: u32) -> i32 {
    value << (32 - bits) >> (32 - bits)
}

/// An edge from the sub-row `y` down.
#[derive(Clone, Copy, Debug)]
struct Line {
    x: i32,
    y: i32,
    slope: i32,
}

impl Line {
    fn at(self, sub_row: i32) -> i32 {
        self.x.wrapping_add(((i64::from(self.slope) * i64::from(sub_row - self.y)) >> 2) as i32)
    }
}

/// What limits a primitive, besides its edges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clip {
    pub(crate) scissor: Bounds,
    pub(crate) field: Option<i32>,
    pub(crate) cycle_type: u32,
    pub(crate) is_native: bool,
}

/// A primitive, ready to give the span of any row.
#[derive(Clone, Debug)]
pub(crate) struct EdgeWalker {
    /// The sub-rows inside both the primitive and the scissor.
    sub_rows: Range<i32>,
    clip: Clip,
    left_major: bool,
    major: Line,
    upper: Line,
    lower: Line,
    /// The sub-row, 0 or 3, on which the major edge lies furthest out. Attributes are taken there.
    outermost: i32,
    start: Attributes<i32>,
    along_edge: Attributes<i32>,
    to_outermost: Attributes<i32>,
    /// The change across 1/256 pixel.
    fine_step: Attributes<i32>,
    pub(crate) step: Attributes<i32>,
    /// Whether a span must tell of the next one.
    pub(crate) looks_past_spans: bool,
}

impl EdgeWalker {
    pub(crate) fn new(triangle: &Triangle, gradients: &Attributes<Gradient>, clip: Clip) -> Self {
        let [y_top, y_middle, y_bottom] = [triangle.y_top, triangle.y_middle, triangle.y_bottom]
            .map(|y| if clip.is_native { sign_extend(y, Y_BITS) } else { y });
        let first_sub_row = y_top & !3;
        let line = |edge: Edge, y| match clip.is_native {
            true => Line { x: edge.x & !1, y, slope: edge.slope & !7 },
            false => Line { x: edge.x, y, slope: edge.slope },
        };
        // Quirk: the walker changes edge when it steps onto the middle, so never if that lies above its start.
        let middle = if y_middle < first_sub_row { i32::MAX } else { y_middle };
        let leans_out = clip.is_native && (triangle.major.slope < 0) == triangle.left_major;
        let three_quarters = |change: i32| (change & !0x1FF).wrapping_sub((change & !0x1FF) >> 2);
        Self {
            sub_rows: y_top.max(clip.scissor.top)..y_bottom.min(clip.scissor.bottom),
            clip,
            left_major: triangle.left_major,
            major: line(triangle.major, first_sub_row),
            upper: line(triangle.upper, first_sub_row),
            lower: line(triangle.lower, middle),
            outermost: if leans_out { SUBPIXELS - 1 } else { 0 },
            start: gradients.map(|gradient| gradient.start),
            along_edge: gradients.map(|gradient| gradient.de),
            // Three sub-rows down the edge, and straight back up to the top of the row.
            to_outermost: gradients.map(|gradient| {
                if leans_out { three_quarters(gradient.de).wrapping_sub(three_quarters(gradient.dy)) } else { 0 }
            }),
            fine_step: gradients.map(|gradient| if clip.cycle_type == CYCLE_COPY { 0 } else { gradient.dx >> 8 & !1 }),
            step: from_fn(|index| gradients[index].dx & if clip.is_native && index != DEPTH { !0x1F } else { !0 }),
            looks_past_spans: false,
        }
    }

    /// The rows that may have a span.
    pub(crate) fn rows(&self) -> Range<i32> {
        if self.sub_rows.is_empty() { 0..0 } else { self.sub_rows.start >> 2..(self.sub_rows.end + 3) >> 2 }
    }

    /// No pixel to the right of this one is drawn.
    pub(crate) fn rightmost_pixel(&self) -> i32 {
        // Fill and copy modes include the pixel that the right edge lies on, even when that edge is the scissor's.
        let is_inclusive = self.clip.cycle_type >= CYCLE_COPY;
        let scissor = (self.clip.scissor.right - i32::from(!is_inclusive)) >> 2;
        let edges = [self.major, self.upper, self.lower];
        if edges.iter().any(|edge| edge.slope != 0) {
            return scissor;
        }
        edges.iter().map(|edge| self.in_eighths(edge.x) >> EIGHTHS_LOG).max().map_or(scissor, |edge| edge.min(scissor))
    }

    fn in_eighths(&self, x: i32) -> i32 {
        let x = if self.clip.is_native { sign_extend(x, X_BITS) } else { x };
        (x >> QUARTER_FRACTION_BITS) << 1 | i32::from(x & ((1 << QUARTER_FRACTION_BITS) - 1) != 0)
    }

    /// The span of a row, without its `primitive` and `wraps`.
    #[inline]
    pub(crate) fn span(&self, row: i32) -> Option<Span> {
        let mut span = self.extent(row)?;
        let start_x = if self.left_major { span.first_x } else { span.last_x };
        let attributes = self.attributes(row, start_x);
        (span.shade, span.stwz) =
            (from_fn(|index| attributes[index]), from_fn(|index| attributes[FIRST_TEXTURE + index]));
        if self.looks_past_spans && self.extent(row + 1).is_some() {
            let attributes = self.at_edge_pixel(row + 1);
            span.next_row_stw = from_fn(|index| attributes[FIRST_TEXTURE + index]);
            span.run_length = self.skipped_pixels(row, start_x) + span.last_x - span.first_x + 1;
        }
        Some(span)
    }

    /// A span with only the part of its row that it covers.
    #[inline]
    fn extent(&self, row: i32) -> Option<Span> {
        if self.clip.field.is_some_and(|parity| row & 1 != parity) {
            return None;
        }
        let (scissor_left, scissor_right) = (self.clip.scissor.left << 1, self.clip.scissor.right << 1);
        let mut span = Span { first_x: i32::MAX, last_x: -1, ..Span::default() };
        let (mut leftmost, mut rightmost) = (i32::MAX, i32::MIN);
        for index in 0..SUBPIXELS as usize {
            let sub_row = row * SUBPIXELS + index as i32;
            let minor = if sub_row < self.lower.y { self.upper } else { self.lower };
            let (major, minor) = (self.in_eighths(self.major.at(sub_row)), self.in_eighths(minor.at(sub_row)));
            let (left, right) = if self.left_major { (major, minor) } else { (minor, major) };
            (leftmost, rightmost) = (leftmost.min(left).min(right), rightmost.max(left).max(right));
            if self.sub_rows.contains(&sub_row) && left >> 1 <= right >> 1 {
                let [left, right] = [left, right].map(|x| x.max(scissor_left).min(scissor_right));
                span.left[index] = left;
                span.length[index] = (right - left).max(0) as u32;
                span.first_x = span.first_x.min(left >> EIGHTHS_LOG);
                span.last_x = span.last_x.max(right >> EIGHTHS_LOG);
            }
        }
        let meets_scissor = leftmost.max(scissor_left) < scissor_right && rightmost >= scissor_left;
        (span.first_x <= span.last_x && meets_scissor).then_some(span)
    }

    fn edge_x(&self, row: i32) -> i32 {
        self.major.at(row * SUBPIXELS + self.outermost)
    }

    /// 1 if rows are walked from left to right, else -1.
    pub(crate) fn direction(&self) -> i32 {
        if self.left_major { 1 } else { -1 }
    }

    /// The distance that the scissor cut off. It has 12 bits and no sign.
    fn skipped_pixels(&self, row: i32, start_x: i32) -> i32 {
        ((start_x - (self.edge_x(row) >> 16)) * self.direction()) & 0xFFF
    }

    #[inline]
    fn on_edge(&self, row: i32) -> Attributes<i32> {
        let rows_down = row - (self.major.y >> 2);
        from_fn(|index| self.start[index].wrapping_add(self.along_edge[index].wrapping_mul(rows_down)))
    }

    /// The attributes at the corner of the pixel in which the major edge crosses a row, as the console rounds them.
    #[inline]
    fn at_edge_pixel(&self, row: i32) -> Attributes<i32> {
        let (on_edge, edge_fraction) = (self.on_edge(row), self.edge_x(row) >> 8 & 0xFF);
        from_fn(|index| {
            let at_top = (on_edge[index] & !0x1FF).wrapping_add(self.to_outermost[index]);
            at_top.wrapping_sub(self.fine_step[index].wrapping_mul(edge_fraction)) & !0x3FF
        })
    }

    /// The attributes of a row, taken back to x = 0. The RDP starts drawing the row at `start_x`.
    #[inline]
    fn attributes(&self, row: i32, start_x: i32) -> Attributes<i32> {
        let edge_x = self.edge_x(row);
        let copies = self.clip.cycle_type == CYCLE_COPY;
        if !self.clip.is_native {
            let (on_edge, edge_x) = (self.on_edge(row), if copies { 0 } else { i64::from(edge_x) });
            return from_fn(|index| on_edge[index].wrapping_sub(((i64::from(self.step[index]) * edge_x) >> 16) as i32));
        }
        let edge_pixel = if copies { 0 } else { start_x - self.skipped_pixels(row, start_x) * self.direction() };
        let at_edge_pixel = self.at_edge_pixel(row);
        from_fn(|index| at_edge_pixel[index].wrapping_sub(self.step[index].wrapping_mul(edge_pixel)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A triangle comes from the RSP without passing through words, so nothing else cuts its heights down.
    #[test]
    fn heights_wrap_only_at_the_consoles_size() {
        let triangle = Triangle { y_bottom: (1 << Y_BITS) + 10 * SUBPIXELS, ..Triangle::default() };
        let scissor = Bounds { bottom: 240 * SUBPIXELS, ..Bounds::default() };
        let rows = |is_native| {
            let clip = Clip { scissor, field: None, cycle_type: 0, is_native };
            EdgeWalker::new(&triangle, &Attributes::default(), clip).rows()
        };
        assert_eq!(rows(true), 0..10);
        assert_eq!(rows(false), 0..240);
    }
}
