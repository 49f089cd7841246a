//! Sorts a triangle's corners by y. The order of equals decides which edges the RDP is sent, and how they round.

use gfxlens_gbi::microcode::CornerOrder;

/// Top, middle and bottom; and whether that reverses the winding.
#[inline(always)]
pub(super) fn by_y<T: Copy>(corners: [T; 3], y: impl Fn(T) -> i32, order: CornerOrder) -> ([T; 3], bool) {
    let [a, b, c] = corners.map(y);
    let (a_before_b, b_before_c, a_before_c) = match order {
        CornerOrder::Stable => (a <= b, b <= c, a <= c),
        CornerOrder::F3dex => (a <= b, b <= c, a < c),
        CornerOrder::F3dex2 if a < b => (true, b <= c, a < c),
        CornerOrder::F3dex2 if b < c => (false, true, a <= c),
        CornerOrder::F3dex2 => (a == b, false, false),
    };
    let [a, b, c] = corners;
    match (a_before_b, b_before_c, a_before_c) {
        (true, true, _) => ([a, b, c], false),
        (false, true, false) => ([b, c, a], false),
        (false, true, true) => ([b, a, c], true),
        (true, false, false) => ([c, a, b], false),
        (true, false, true) => ([a, c, b], true),
        (false, false, _) => ([c, b, a], true),
    }
}
