//! The clipping of a triangle to the guard band and the near and far planes.

use gfxlens_gbi::GeometryMode;
use gfxlens_gbi::microcode::{ClipOrder, Pipeline};

use super::{Geometry, Loaded};
use crate::Problem;
use crate::arrays::from_fn;
use crate::fixed::Fixed;
use crate::output::Output;
use crate::precision::Precision;

/// Each of the six planes adds at most one corner, and makes two vertices.
const MAX_CORNERS: usize = 3 + 6;
const MAX_VERTICES: usize = 3 + 2 * 6;

/// A convex polygon whose corners are indices into all the vertices made so far.
pub(super) struct Polygon<P: Precision> {
    vertices: [Loaded<P>; MAX_VERTICES],
    vertex_count: usize,
    corners: [u8; MAX_CORNERS],
    corner_count: usize,
    /// Those that any of the vertices is outside of.
    planes_reached: u8,
}

impl<P: Precision> Polygon<P> {
    /// Fast3D lists the corners against the triangle's winding, and F3DEX2 with it.
    #[inline(always)]
    pub(super) fn of([a, b, c]: [&Loaded<P>; 3], pipeline: Pipeline) -> Self {
        let mut polygon = Self {
            vertices: [Loaded::zero(); MAX_VERTICES],
            vertex_count: 0,
            corners: [0; MAX_CORNERS],
            corner_count: 3,
            planes_reached: 0,
        };
        let corners = if pipeline == Pipeline::Fast3d { [c, b, a] } else { [a, b, c] };
        for (place, corner) in corners.into_iter().enumerate() {
            polygon.corners[place] = polygon.add_vertex(*corner);
        }
        polygon
    }

    fn corner(&self, index: usize) -> &Loaded<P> {
        &self.vertices[usize::from(self.corners[index])]
    }

    fn is_outside(&self, index: usize, outcode: u8) -> bool {
        self.corner(index).outcodes.clip & outcode != 0
    }

    fn previous(&self, index: usize) -> usize {
        index.checked_sub(1).unwrap_or(self.corner_count - 1)
    }

    /// Whether the edge that ends at a corner crosses a plane.
    fn crosses(&self, index: usize, outcode: u8) -> bool {
        self.is_outside(index, outcode) != self.is_outside(self.previous(index), outcode)
    }

    fn crossings(&self, outcode: u8) -> usize {
        (0..self.corner_count).filter(|&index| self.crosses(index, outcode)).count()
    }

    fn add_vertex(&mut self, vertex: Loaded<P>) -> u8 {
        self.vertices[self.vertex_count] = vertex;
        self.planes_reached |= vertex.outcodes.clip;
        self.vertex_count += 1;
        self.vertex_count as u8 - 1
    }

    /// The polygon as a fan, in the winding of the triangle that it came from.
    pub(super) fn triangles(&self, pipeline: Pipeline) -> impl Iterator<Item = [&Loaded<P>; 3]> {
        (2..self.corner_count).map(move |index| {
            let corners = match pipeline {
                Pipeline::Fast3d => [index, index - 1, 0],
                Pipeline::F3dex2 => [index - 2, index - 1, self.corner_count - 1],
            };
            corners.map(|index| self.corner(index))
        })
    }
}

impl<P: Precision> Geometry<P> {
    pub(super) fn clip(&self, polygon: &mut Polygon<P>, output: &mut Output) -> Result<(), Problem> {
        let mut planes @ [near, far, high_y, high_x, low_y, low_x] = self.guard_band.planes();
        if self.row.clip_order == ClipOrder::XThenY {
            planes = [near, far, high_x, low_x, high_y, low_y];
        }
        for (outcode, plane) in planes {
            if polygon.planes_reached & outcode == 0 {
                continue;
            }
            // Rounding can leave a polygon that a plane crosses more than twice, and only the console follows that.
            if self.pipeline() == Pipeline::Fast3d || P::IS_WIDE && polygon.crossings(outcode) > 2 {
                self.keep_first_run(polygon, outcode, plane);
            } else {
                self.cut_every_edge(polygon, outcode, plane)?;
            }
        }
        output.spend(polygon.vertex_count as u32 - 3)
    }

    /// Keeps the run of inside corners that follows the first outside one, between the cuts of its two end edges.
    fn keep_first_run(&self, polygon: &mut Polygon<P>, outcode: u8, plane: [i16; 4]) {
        let count = polygon.corner_count;
        let is_outside = |index: usize| polygon.is_outside(index, outcode);
        let round_from = |start: usize| (start..count).chain(0..start);

        let Some(first_outside) = (0..count).find(|&index| is_outside(index)) else { return };
        let Some(entry) = round_from(first_outside).find(|&index| !is_outside(index)) else {
            polygon.corner_count = 0;
            return;
        };
        let mut corners = [0; MAX_CORNERS];
        let (mut kept, mut exit) = (0, first_outside);
        for index in round_from(entry) {
            if is_outside(index) {
                exit = index;
                break;
            }
            kept += 1;
            corners[kept] = polygon.corners[index];
        }
        for (place, inside, outside) in [(0, entry, polygon.previous(entry)), (kept + 1, polygon.previous(exit), exit)]
        {
            corners[place] = polygon.add_vertex(self.cut_edge(polygon.corner(inside), polygon.corner(outside), plane));
        }
        (polygon.corners, polygon.corner_count) = (corners, kept + 2);
    }

    /// Sutherland and Hodgman's walk, from the edge that ends at the first corner.
    fn cut_every_edge(&self, polygon: &mut Polygon<P>, outcode: u8, plane: [i16; 4]) -> Result<(), Problem> {
        let crossings = polygon.crossings(outcode);
        let inside = (0..polygon.corner_count).filter(|&index| !polygon.is_outside(index, outcode)).count();
        if inside + crossings > MAX_CORNERS || polygon.vertex_count + crossings > MAX_VERTICES {
            return Err(Problem::ClippingOverflow);
        }
        let (mut corners, mut kept) = ([0; MAX_CORNERS], 0);
        for index in 0..polygon.corner_count {
            let is_outside = polygon.is_outside(index, outcode);
            if polygon.crosses(index, outcode) {
                let (from, to) = (polygon.corner(polygon.previous(index)), polygon.corner(index));
                let cut = if is_outside { self.cut_edge(from, to, plane) } else { self.cut_edge(to, from, plane) };
                corners[kept] = polygon.add_vertex(cut);
                kept += 1;
            }
            if !is_outside {
                corners[kept] = polygon.corners[index];
                kept += 1;
            }
        }
        (polygon.corners, polygon.corner_count) = (corners, kept);
        Ok(())
    }

    /// An edge is always cut from its inside end, so the two triangles that share it get the same vertex.
    fn cut_edge(&self, inside: &Loaded<P>, outside: &Loaded<P>, plane: [i16; 4]) -> Loaded<P> {
        let (position, way) = P::cut(inside.position, outside.position, plane);
        let color = from_fn(|channel| way.between(inside.color[channel].into(), outside.color[channel].into()) as u8);
        let st = from_fn(|axis| {
            let coordinate = Fixed(way.between(inside.st[axis].0, outside.st[axis].0));
            if P::IS_WIDE { coordinate } else { coordinate.with_fraction(0) }
        });
        let fogged = self.mode.contains(GeometryMode::FOG) && self.row.fogs_cut_vertices;
        let mut vertex = self.projected(self.unprojected(position, color, st), fogged);
        vertex.move_near_plane(self.row.near_plane, false);
        vertex
    }
}
