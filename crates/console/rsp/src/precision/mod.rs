//! The arithmetic of positions, in three kinds: that of each of the console's two pipelines, and a wider one for
//! pictures that their formats cannot hold.

mod console;
mod f3dex2;
mod f3dex2_set_up;
mod fast3d;
mod fast3d_set_up;
mod wide;
mod wide_set_up;

use gfxlens_gbi::Viewport;
use gfxlens_gbi::microcode::{Pipeline, Row};
use gfxlens_gbi::rdp::Triangle;

use crate::fixed::{Fixed, Fraction};
use crate::geometry::Loaded;
pub(crate) use f3dex2::F3dex2;
pub(crate) use fast3d::Fast3d;
pub(crate) use wide::Wide;

/// x, y, z and w.
pub(crate) type Point<P> = [<P as Precision>::Number; 4];
pub(crate) type Rows<P> = [Point<P>; 4];

/// The RDP's depth has this many units to one of the viewport's.
const DEPTH_UNITS: i16 = 32;
/// The value of the w attribute before it is divided, so that the RDP's `s / w` is s again.
const UNIT_W: i16 = i16::MAX;

pub(crate) trait Precision: Copy {
    /// An element of a matrix, or a coordinate in clip space. As an `i64` it keeps its sign and order.
    type Number: Copy + Default + Into<i64>;

    /// The pipeline that it is the arithmetic of. The wide one serves both.
    const PIPELINE: Option<Pipeline>;
    /// Whether clipping is free of the console's limits: s and t in steps of 1/32 texel, and room that can run out.
    const IS_WIDE: bool;

    fn widen(number: Fixed) -> Self::Number;
    fn narrow(number: Self::Number) -> Fixed;
    fn times(number: Self::Number, factor: i16) -> Self::Number;

    /// An element of a matrix product.
    fn dot(row_index: usize, row: Point<Self>, column: Point<Self>) -> Self::Number;

    /// From model space to clip space.
    fn transform(position: [i16; 3], matrix: &Rows<Self>) -> Point<Self>;

    /// From clip space to the screen. Also gives `z / w`, for fog.
    fn project(&self, position: Point<Self>, view: &View, row: &Row) -> (Projected, Fixed);

    /// The place in the picture of a screen position that a list states, in quarter pixels.
    fn place(&self, xy: [i16; 2]) -> [i32; 2];

    /// Where the edge between two points meets a plane, and how far along it that is.
    fn cut(inside: Point<Self>, outside: Point<Self>, plane: [i16; 4]) -> (Point<Self>, Way);

    /// Twice the area in quarter pixels; negative for a triangle that faces away.
    fn doubled_area(corners: [[i32; 2]; 3]) -> i64;

    /// Fills in the edges, and the gradients of the attributes that `triangle` has.
    fn set_up(sorted: &SortedCorners<Self>, view: &View, row: &Row, triangle: &mut Triangle);
}

/// The state that projection reads.
pub(crate) struct View {
    /// The viewport's half extent, with y turned to run down the screen.
    scale: [i16; 3],
    center: [i16; 3],
    /// Brings w into the range where the console's divider is accurate.
    pub(crate) perspective_scale: Fraction,
}

impl View {
    pub(crate) const INITIAL: Self = Self { scale: [0; 3], center: [0; 3], perspective_scale: Fraction::ALMOST_ONE };

    /// The scale and the centre in x and y.
    pub(crate) fn screen(&self) -> [[i16; 2]; 2] {
        [self.scale, self.center].map(|[x, y, _]| [x, y])
    }

    /// Its y must already run down the screen.
    pub(crate) fn set_viewport(&mut self, &Viewport { scale, translate }: &Viewport) {
        self.scale = [scale[0], scale[1], scale[2]];
        self.center = [translate[0], translate[1], translate[2]];
    }
}

/// A vertex on the screen.
#[derive(Clone, Copy, Default)]
pub(crate) struct Projected {
    /// In quarter pixels of the picture.
    pub(crate) xy: [i32; 2],
    /// In the viewport's units.
    pub(crate) depth: Fixed,
    /// `1 / (w * perspective scale)`. Only the console's set-up reads it.
    inverse_w: Fixed,
}

/// A part of the way along an edge, with 32 fraction bits.
#[derive(Clone, Copy)]
pub(crate) struct Way(u32);

impl Way {
    /// Rounds down.
    pub(crate) fn between(self, from: i32, to: i32) -> i32 {
        (i128::from(from) + (((i128::from(to) - i128::from(from)) * i128::from(self.0)) >> 32)) as i32
    }
}

/// A triangle's corners as top, middle and bottom.
pub(crate) struct SortedCorners<'a, P: Precision> {
    pub(crate) corners: [&'a Loaded<P>; 3],
    /// After flat shading.
    pub(crate) colors: [[u8; 4]; 3],
    /// [`Precision::doubled_area`] in this order. Never zero.
    pub(crate) doubled_area: i64,
}

impl<P: Precision> SortedCorners<'_, P> {
    /// A colour channel at the corners, from the middle of each step so that rounding errors do not show.
    #[inline]
    fn channel(&self, channel: usize) -> [Fixed; 3] {
        self.colors.map(|color| Fixed::from_parts(color[channel].into(), Fraction::HALF.0))
    }
}
