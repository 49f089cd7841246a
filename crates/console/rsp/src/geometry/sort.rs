//! Sorts a triangle's corners by y. The order of equals decides which edges the RDP is sent, and how they round.

use gfxlens_gbi::microcode::CornerOrder;

/// The indices of top, middle and bottom; and whether that reverses the winding.
#[inline]
pub(super) fn by_y([a, b, c]: [i32; 3], order: CornerOrder) -> ([usize; 3], bool) {
    let (a_before_b, b_before_c, a_before_c) = match order {
        CornerOrder::Stable => (a <= b, b <= c, a <= c),
        CornerOrder::F3dex => (a <= b, b <= c, a < c),
        CornerOrder::F3dex2 if a < b => (true, b <= c, a < c),
        CornerOrder::F3dex2 if b < c => (false, true, a <= c),
        CornerOrder::F3dex2 => (a == b, false, false),
    };
    match (a_before_b, b_before_c, a_before_c) {
        (true, true, _) => ([0, 1, 2], false),
        (false, true, false) => ([1, 2, 0], false),
        (false, true, true) => ([1, 0, 2], true),
        (true, false, false) => ([2, 0, 1], false),
        (true, false, true) => ([0, 2, 1], true),
        (false, false, _) => ([2, 1, 0], true),
    }
}
