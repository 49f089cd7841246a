//! The vertex buffer: loading, changing and testing its slots.

use std::ops::Range;

use gfxlens_gbi::microcode::{NearPlane, Pipeline};
use gfxlens_gbi::{GeometryMode, Vertex, VertexAttribute};

use super::Geometry;
use super::outcodes::Outcodes;
use crate::Problem;
use crate::arrays::from_fn;
use crate::fixed::{Fixed, saturate_i16};
use crate::output::Output;
use crate::precision::{Point, Precision, Projected};

/// A vertex as the RSP holds it: transformed, lit and projected with the state at the time that it was loaded.
///
/// Most vertices belong only to triangles outside the view. So projection and fog are put off until something needs
/// them, or their state is about to change.
#[derive(Clone, Copy)]
pub(crate) struct Loaded<P: Precision> {
    /// In clip space.
    pub(crate) position: Point<P>,
    pub(crate) screen: Projected,
    pub(crate) color: [u8; 4],
    /// The whole parts are s and t in 1/32 texel.
    pub(crate) st: [Fixed; 2],
    pub(super) outcodes: Outcodes,
}

impl<P: Precision> Loaded<P> {
    pub(super) fn zero() -> Self {
        Self {
            position: Point::<P>::default(),
            screen: Projected::default(),
            color: [0; 4],
            st: [Fixed::ZERO; 2],
            outcodes: Outcodes::default(),
        }
    }

    /// Corrects its outcodes, which are for the projection's near plane.
    #[inline]
    pub(super) fn move_near_plane(&mut self, near_plane: NearPlane, second_of_pair: bool) {
        self.outcodes = self.outcodes.with_near_plane(near_plane, self.position[3].into() < 0, second_of_pair);
    }
}

impl<P: Precision> Geometry<P> {
    /// Checks that `first..end` are slots, and at least one.
    pub(crate) fn slot_range(&self, first: u32, end: u32) -> Result<Range<usize>, Problem> {
        if end <= first {
            return Err(Problem::EmptySlotRange { first });
        }
        let last_slot = self.row.vertex_slots as u32 - 1;
        if end - 1 > last_slot {
            return Err(Problem::SlotOutOfRange { slot: end - 1, last_slot });
        }
        Ok(first as usize..end as usize)
    }

    /// Checks a slot that is about to be read.
    #[inline]
    pub(super) fn used_slot(&self, slot: impl Into<u32>, output: &mut Output) -> Result<usize, Problem> {
        let slot = slot.into();
        if self.loaded_slots.checked_shr(slot).is_none_or(|bits| bits & 1 == 0) {
            self.slot_range(slot, slot + 1)?;
            output.report(Problem::UnloadedSlot { slot });
        }
        Ok(slot as usize)
    }

    /// The slots from `first` on must have been checked with [`slot_range`](Self::slot_range).
    pub(crate) fn load_vertices(&mut self, first: usize, records: &[[u8; Vertex::SIZE]]) -> Result<(), Problem> {
        let combined = self.matrices.combined();
        let lit = self.mode.contains(GeometryMode::LIGHTING);
        if lit {
            self.lights.prepare(|| self.matrices.modelview())?;
        }
        for (index, record) in records.iter().enumerate() {
            let mut vertex = Vertex::decode(record);
            if lit {
                (vertex.color, vertex.st) = self.lights.light(record, index % 2 == 1, self.mode);
            }
            let st = from_fn(|axis| {
                Fixed(i32::from(vertex.st[axis]) * i32::from(self.texture.scale[axis])).with_fraction(0)
            });
            self.slots[first + index] = self.unprojected(P::transform(vertex.position, &combined), vertex.color, st);
        }
        let slots = ((1 << records.len()) - 1) << first;
        self.loaded_slots |= slots;
        self.unprojected_slots |= slots;
        let is_tested = self.clips && self.row.dialect.has_triangles();
        self.tested_slots = if is_tested { self.tested_slots | slots } else { self.tested_slots & !slots };
        if self.row.near_plane != NearPlane::OfProjection {
            for (index, vertex) in self.slots[first..][..records.len()].iter_mut().enumerate() {
                vertex.move_near_plane(self.row.near_plane, index % 2 == 1);
            }
        }
        Ok(())
    }

    /// Warns if the microcode has no outcodes for one of these slots, given as a bit for each.
    pub(super) fn check_outcodes(&self, slots: u64, output: &mut Output) {
        let untested = slots & self.loaded_slots & !self.tested_slots;
        if untested != 0 {
            output.report(Problem::LoadedWithoutClipping { slot: untested.trailing_zeros() });
        }
    }

    /// Catches up on the projection of these slots, given as a bit for each.
    #[inline]
    pub(super) fn project_slots(&mut self, slots: u64) {
        let mut wanted = slots & self.unprojected_slots;
        self.unprojected_slots &= !slots;
        while wanted != 0 {
            let slot = wanted.trailing_zeros() as usize;
            self.slots[slot] = self.projected(self.slots[slot], self.mode.contains(GeometryMode::FOG));
            wanted &= wanted - 1;
        }
    }

    /// Checks a slot that is about to be read, and projects it.
    fn projected_slot(&mut self, slot: u16, output: &mut Output) -> Result<&mut Loaded<P>, Problem> {
        let slot = self.used_slot(slot, output)?;
        self.project_slots(1 << slot);
        Ok(&mut self.slots[slot])
    }

    #[inline(always)]
    pub(super) fn unprojected(&self, position: Point<P>, color: [u8; 4], st: [Fixed; 2]) -> Loaded<P> {
        Loaded { position, screen: Projected::default(), color, st, outcodes: self.guard_band.outcodes::<P>(position) }
    }

    /// Adds its place on the screen and, if it is `fogged`, its fog.
    #[inline(always)]
    pub(super) fn projected(&self, mut vertex: Loaded<P>, fogged: bool) -> Loaded<P> {
        let normalized_depth;
        (vertex.screen, normalized_depth) = self.precision.project(vertex.position, &self.view, self.row);
        vertex.screen.depth = self.usual_depth(vertex.screen.depth);
        if fogged {
            let product = (normalized_depth.wide() * i64::from(self.fog_multiplier)) >> 16;
            let product = if self.pipeline() == Pipeline::Fast3d { saturate_i16(product).into() } else { product };
            vertex.color[3] = (product + i64::from(self.fog_offset)).clamp(0, u8::MAX.into()) as u8;
        }
        vertex
    }

    /// The clip position and its outcodes stay as they are, so clipping undoes a change of screen position.
    pub(crate) fn modify_vertex(
        &mut self,
        slot: u16,
        attribute: VertexAttribute,
        value: u32,
        output: &mut Output,
    ) -> Result<(), Problem> {
        let (precision, depth) = (self.precision, self.usual_depth(Fixed(value.cast_signed())));
        let vertex = self.projected_slot(slot, output)?;
        let halves = [(value >> 16) as i16, value as i16];
        match attribute {
            VertexAttribute::Color => vertex.color = value.to_be_bytes(),
            VertexAttribute::TextureCoordinates => vertex.st = halves.map(|half| Fixed::from_parts(half, 0)),
            VertexAttribute::ScreenPosition => vertex.screen.xy = precision.place(halves),
            VertexAttribute::ScreenDepth => vertex.screen.depth = depth,
            VertexAttribute::Other => return Err(Problem::NotModelled { what: "changes a private part of a vertex" }),
        }
        Ok(())
    }

    /// Whether slots `first..=last` all lie beyond one plane of the view.
    pub(crate) fn all_beyond_one_plane(&self, first: u16, last: u16, output: &mut Output) -> Result<bool, Problem> {
        // The early encoding holds the slot after the last, and 0 there means that the range wrapped.
        let slots = self.slot_range(first.into(), last.wrapping_add(1).into())?;
        self.used_slot(last, output)?;
        self.check_outcodes((1 << slots.end) - (1 << slots.start), output);
        let vertices = self.slots[slots].iter();
        Ok(Outcodes::share_view_plane(vertices.clone().map(|vertex| vertex.outcodes))
            || self.row.culls_lists_by_guard_band
                && self.guard_band.share_scaled_plane::<P>(vertices.map(|vertex| vertex.position)))
    }

    pub(crate) fn depth_of(&mut self, slot: u16, output: &mut Output) -> Result<Fixed, Problem> {
        Ok(self.projected_slot(slot, output)?.screen.depth)
    }

    pub(crate) fn w_of(&self, slot: u16, output: &mut Output) -> Result<Fixed, Problem> {
        Ok(P::narrow(self.slots[self.used_slot(slot, output)?].position[3]))
    }
}
