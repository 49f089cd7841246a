//! From vertex slots to RDP triangles: rejection, clipping, face culling and sorting.

use gfxlens_gbi::GeometryMode;
use gfxlens_gbi::microcode::Pipeline;
use gfxlens_gbi::rdp::{Gradient, Triangle};

use super::clip::Polygon;
use super::outcodes::Outcodes;
use super::{Geometry, Loaded, sort};
use crate::diagnostic::at_most;
use crate::fixed::Fixed;
use crate::output::Output;
use crate::precision::{Precision, SortedCorners};
use crate::{Corner, Fate, Problem};

/// The geometry mode's low byte is ORed into a triangle's opcode, and these bits of it belong to no triangle's.
const FOREIGN_OPCODE_BITS: u32 = 0x30;

/// Which triangles F3DEX3 drops for the alphas of their corners.
#[derive(Clone, Copy)]
pub(crate) enum AlphaCulling {
    Off,
    AllBelow(u8),
    AllAtLeast(u8),
}

impl AlphaCulling {
    pub(crate) fn new(mode: i16, threshold: u8) -> Self {
        match mode {
            0 => Self::Off,
            1.. => Self::AllBelow(threshold),
            ..0 => Self::AllAtLeast(threshold),
        }
    }

    #[inline]
    fn culls<P: Precision>(self, corners: [&Loaded<P>; 3]) -> bool {
        match self {
            Self::Off => false,
            Self::AllBelow(threshold) => corners.iter().all(|corner| corner.color[3] < threshold),
            Self::AllAtLeast(threshold) => corners.iter().all(|corner| corner.color[3] >= threshold),
        }
    }
}

struct Outcome {
    fate: Fate,
    was_clipped: bool,
}

impl<P: Precision> Geometry<P> {
    pub(crate) fn draw_triangle(
        &mut self,
        slots: [u8; 3],
        flat_corner: u8,
        output: &mut Output,
    ) -> Result<(), Problem> {
        let places = self.used_slots(slots, output)?;
        let flat_place = places[at_most(2, "flat-shading corner", flat_corner)?];
        let mut fate = Fate::OutOfView;
        output.costs.triangles += 1;
        if output.draws_triangles && !self.rejects(places.map(|place| &self.slots[place])) {
            self.project_slots(as_bits(places));
            fate = self.draw(places.map(|place| &self.slots[place]), self.slots[flat_place].color, output)?.fate;
        }
        if output.logger.is_some() {
            output.log_triangle(slots.map(|slot| self.corner(slot, self.slots[flat_place].color)), fate);
        }
        Ok(())
    }

    /// Splits along the diagonal that is shorter in screen y.
    pub(crate) fn draw_quad(&mut self, slots: [u8; 4], output: &mut Output) -> Result<(), Problem> {
        let places = self.used_slots(slots, output)?;
        self.project_slots(as_bits(places));
        let corners @ [a, b, c, d] = places.map(|place| &self.slots[place]);
        let height = |from: &Loaded<P>, to: &Loaded<P>| from.screen.xy[1].abs_diff(to.screen.xy[1]);
        let halves = if height(a, c) > height(b, d) { [[0, 1, 3], [2, 3, 1]] } else { [[0, 1, 2], [2, 3, 0]] };
        let mut outcome = Outcome { fate: Fate::OutOfView, was_clipped: false };
        output.costs.triangles += 2;
        for half in halves {
            // Quirk: the quad is taken to be flat, so the first half's facing counts for both.
            if output.draws_triangles && (outcome.fate != Fate::FaceCulled || outcome.was_clipped) {
                outcome = self.draw(half.map(|corner| corners[corner]), a.color, output)?;
            }
            if output.logger.is_some() {
                output.log_triangle(half.map(|corner| self.corner(slots[corner], a.color)), outcome.fate);
            }
        }
        Ok(())
    }

    /// The slot must have been checked.
    fn corner(&self, slot: u8, flat_color: [u8; 4]) -> Corner {
        let Loaded { color, st, .. } = self.slots[usize::from(slot)];
        let color = self.shaded(color, flat_color);
        Corner { slot, vertex: None, color, st: st.map(|coordinate| coordinate.whole()) }
    }

    /// A corner's colour after flat shading. F3DEX2 leaves it its own alpha, so fog stays smooth.
    #[inline]
    fn shaded(&self, own: [u8; 4], flat @ [red, green, blue, _]: [u8; 4]) -> [u8; 4] {
        match self.pipeline() {
            _ if self.mode.contains(GeometryMode::SHADING_SMOOTH) => own,
            Pipeline::Fast3d => flat,
            Pipeline::F3dex2 => [red, green, blue, own[3]],
        }
    }

    #[inline]
    fn rejects(&self, corners: [&Loaded<P>; 3]) -> bool {
        Outcodes::share_view_plane(corners.map(|corner| corner.outcodes)) && self.clips
    }

    #[inline]
    fn used_slots<const N: usize>(&self, slots: [u8; N], output: &mut Output) -> Result<[usize; N], Problem> {
        let is_ready = |&slot: &u8| self.tested_slots.checked_shr(slot.into()).is_some_and(|bits| bits & 1 != 0);
        if !slots.iter().all(is_ready) {
            self.check_slots(&slots, output)?;
        }
        Ok(slots.map(usize::from))
    }

    /// A microcode that has no triangles has no tested slots either, so it always comes here.
    #[cold]
    fn check_slots(&self, slots: &[u8], output: &mut Output) -> Result<(), Problem> {
        if !self.row.dialect.has_triangles() {
            return Err(output.needs_binary("draws a triangle as something else"));
        }
        let mut used = 0;
        for &slot in slots {
            used |= 1 << self.used_slot(slot, output)?;
        }
        if self.clips {
            self.check_outcodes(used, output);
        }
        Ok(())
    }

    #[inline]
    fn draw(&self, corners: [&Loaded<P>; 3], flat_color: [u8; 4], output: &mut Output) -> Result<Outcome, Problem> {
        if self.rejects(corners) {
            return Ok(Outcome { fate: Fate::OutOfView, was_clipped: false });
        }
        if !corners.iter().any(|corner| corner.outcodes.needs_clipping()) || !self.clips {
            return Ok(Outcome { fate: self.draw_unclipped(corners, flat_color, output)?, was_clipped: false });
        }
        let mut fate = Fate::OutOfView;
        let mut polygon = Polygon::of(corners, self.pipeline());
        self.clip(&mut polygon, output)?;
        for piece in polygon.triangles(self.pipeline()) {
            // Only F3DEX2 rejects the pieces that lie in the guard band.
            if self.pipeline() == Pipeline::F3dex2 && self.rejects(piece) {
                continue;
            }
            fate = fate.max(self.draw_unclipped(piece, flat_color, output)?);
        }
        Ok(Outcome { fate, was_clipped: true })
    }

    fn draw_unclipped(
        &self,
        corners: [&Loaded<P>; 3],
        flat_color: [u8; 4],
        output: &mut Output,
    ) -> Result<Fate, Problem> {
        let area = P::doubled_area(corners.map(|corner| corner.screen.xy));
        if area == 0 {
            return Ok(Fate::NoArea);
        }
        if self.mode.contains(if area < 0 { GeometryMode::CULL_BACK } else { GeometryMode::CULL_FRONT }) {
            return Ok(Fate::FaceCulled);
        }
        if self.alpha_culling.culls(corners) {
            return Ok(Fate::AlphaCulled);
        }
        if self.mode.0 & FOREIGN_OPCODE_BITS != 0 {
            return Err(Problem::CorruptTriangleOpcode { mode: self.mode.0 });
        }
        if self.mode.contains(GeometryMode::TEXTURE_ENABLE) && !self.texture.on {
            return Err(Problem::NotModelled { what: "sends a textured triangle's opcode without its texture" });
        }

        let (corners, mirrored) = sort::by_y(corners, |corner| corner.screen.xy[1], self.row.corner_order);
        let sorted = SortedCorners {
            corners,
            colors: corners.map(|corner| self.shaded(corner.color, flat_color)),
            doubled_area: if mirrored { -area } else { area },
        };
        let [y_top, y_middle, y_bottom] = corners.map(|corner| corner.screen.xy[1]);
        let mut triangle = Triangle {
            has_shade: self.mode.contains(GeometryMode::SHADE),
            has_texture: self.texture.on,
            has_depth: self.mode.contains(GeometryMode::ZBUFFER),
            left_major: sorted.doubled_area < 0,
            level: self.texture.level,
            tile: self.texture.tile,
            y_top,
            y_middle,
            y_bottom,
            ..Triangle::default()
        };
        P::set_up(&sorted, &self.view, self.row, &mut triangle);
        if self.draws_decals && self.row.steepens_decals {
            steepen(&mut triangle.depth);
        }
        output.send_triangle(&triangle)?;
        Ok(Fate::Sent)
    }
}

/// The RDP lets a decal be as far from what it lies on as its depth changes in a pixel. F3DEX3 raises that change
/// down the screen to at least 511 at the eye, falling to 0 at the greatest depth, or from -512 to -1 if it is negative.
///
/// Source: the binary of HackerN64/F3DEX3.
fn steepen(depth: &mut Gradient) {
    const LEAST_AT_EYE: i16 = 512;
    const DEPTH_PER_STEP: i16 = 64;
    let least = LEAST_AT_EYE - Fixed(depth.start).whole().max(0) / DEPTH_PER_STEP;
    let slope = Fixed(depth.dy);
    let whole = if depth.dy < 0 { slope.whole().min(-least) } else { slope.whole().max(least - 1) };
    depth.dy = slope.with_whole(whole).0;
}

#[inline]
fn as_bits<const N: usize>(slots: [usize; N]) -> u64 {
    slots.into_iter().fold(0, |bits, slot| bits | 1 << slot)
}
