//! The planes of the view and of the guard band, and which of them a vertex is beyond.

use gfxlens_gbi::microcode::{NearPlane, Row};

use crate::Problem;
use crate::diagnostic::at_most;
use crate::precision::{Point, Precision};

const X: usize = 0;
const Y: usize = 1;
const Z: usize = 2;
const W: usize = 3;

/// The bit of a set of planes for the low side of an axis, and for the high side.
const fn low(axis: usize) -> u8 {
    1 << axis
}

const fn high(axis: usize) -> u8 {
    0x10 << axis
}

/// The planes that a vertex is not inside of. One that is on a plane counts as outside.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcodes {
    /// Of the view's six.
    view: u8,
    /// Of the six that triangles are cut at: the guard band's sides, near and far.
    pub(super) clip: u8,
}

impl Outcodes {
    /// Whether vertices all lie beyond one plane, so that nothing between them can be seen.
    #[inline]
    pub(super) fn share_view_plane(all: impl IntoIterator<Item = Self>) -> bool {
        all.into_iter().fold(u8::MAX, |shared, outcodes| shared & outcodes.view) != 0
    }

    #[inline]
    pub(super) fn needs_clipping(self) -> bool {
        self.clip != 0
    }

    /// The same with another near plane than the projection's.
    #[inline]
    pub(super) fn with_near_plane(self, near_plane: NearPlane, is_behind_eye: bool, second_of_pair: bool) -> Self {
        let (rejects, clips) = match near_plane {
            NearPlane::OfProjection => return self,
            NearPlane::AtEye | NearPlane::AtEyeWithNoFarPlane => (is_behind_eye, is_behind_eye),
            NearPlane::AtEyeForSecondOfPair => (false, is_behind_eye && second_of_pair),
        };
        let dropped = if near_plane == NearPlane::AtEyeWithNoFarPlane { low(Z) | high(Z) } else { low(Z) };
        let with = |planes: u8, is_beyond: bool| planes & !dropped | (u8::from(is_beyond) * low(Z));
        Self { view: with(self.view, rejects), clip: with(self.clip, clips) }
    }
}

/// The sides of `-bound..bound` that a coordinate is beyond.
///
/// Behind the eye, where the bound is negative, it may be beyond both. Quirk: zero is only above a bound of zero.
#[inline]
fn sides_beyond(axis: usize, coordinate: i64, bound: i64) -> u8 {
    let (below, above) = (coordinate < i64::from(bound != 0) - bound, coordinate >= bound);
    (u8::from(below) * low(axis)) | (u8::from(above) * high(axis))
}

/// How far triangles may reach beyond the viewport before they are cut, as multiples of its size.
pub(crate) struct GuardBand {
    /// For -x, -y, +x and +y; the last two are negated.
    ratios: [i16; 4],
    near_plane: NearPlane,
}

impl GuardBand {
    pub(super) fn new(&Row { clip_ratio: ratio, near_plane, .. }: &Row) -> Self {
        Self { ratios: [ratio, ratio, -ratio, -ratio], near_plane }
    }

    pub(crate) fn set(&mut self, side: u8, ratio: i16) -> Result<(), Problem> {
        self.ratios[at_most(self.ratios.len() - 1, "clip plane", side)?] = ratio;
        Ok(())
    }

    /// Quirk: the ratio of -x decides for all four sides whether a vertex is outside.
    #[inline(always)]
    pub(super) fn outcodes<P: Precision>(&self, position: Point<P>) -> Outcodes {
        let [x, y, z, w] = position.map(Into::into);
        let depth = sides_beyond(Z, z, w);
        let within = |bound| sides_beyond(X, x, bound) | sides_beyond(Y, y, bound) | depth;
        let view = within(w);
        let clip = if self.ratios[0] == 1 { view } else { within(P::times(position[W], self.ratios[0]).into()) };
        Outcodes { view, clip }
    }

    /// Whether points all lie beyond one plane of the view grown by the ratio, in depth too. Only behind the eye can
    /// one be beyond such a plane and not beyond the view's own.
    pub(super) fn share_scaled_plane<P: Precision>(&self, positions: impl Iterator<Item = Point<P>>) -> bool {
        let mut shared = u8::MAX;
        for position in positions {
            let bound = P::times(position[W], self.ratios[0]).into();
            let [x, y, z] = [X, Y, Z].map(|axis| sides_beyond(axis, position[axis].into(), bound));
            shared &= x | y | z;
        }
        shared != 0
    }

    /// The planes in the order of cutting, each with its outcode. A point on a plane has a zero dot product with it.
    pub(super) fn planes(&self) -> [(u8, [i16; 4]); 6] {
        let [low_x, low_y, high_x, high_y] = self.ratios;
        [
            (low(Z), if self.near_plane == NearPlane::OfProjection { [0, 0, 1, 1] } else { [0, 0, 0, 1] }),
            (high(Z), [0, 0, 1, -1]),
            (high(Y), [0, 1, 0, high_y]),
            (high(X), [1, 0, 0, high_x]),
            (low(Y), [0, 1, 0, low_y]),
            (low(X), [1, 0, 0, low_x]),
        ]
    }
}
