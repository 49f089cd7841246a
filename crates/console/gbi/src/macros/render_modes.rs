//! The names of the `G_RM_` render modes, and of the flags that they are made of.

use crate::field::{Field, Names};
use crate::other_mode::{self as mode, BLENDER_BITS, Blender, DepthMode, NAMED_RENDER_MODES, RenderMode};

/// The bits of a render mode that are not the blender's inputs.
pub(super) const FLAG_BITS: u32 = mode::RENDER_MODE.mask() as u32 & !BLENDER_BITS[0] & !BLENDER_BITS[1];

/// The fields among those, with the names of their values.
pub(super) const FLAGS: [(Field, Names); 10] = [
    (mode::ANTIALIAS, &[("AA_EN", 1)]),
    (mode::DEPTH_COMPARE, &[("Z_CMP", 1)]),
    (mode::DEPTH_UPDATE, &[("Z_UPD", 1)]),
    (mode::IMAGE_READ, &[("IM_RD", 1)]),
    (mode::COLOR_ON_COVERAGE, &[("CLR_ON_CVG", 1)]),
    (
        mode::COVERAGE_DESTINATION,
        &[("CVG_DST_CLAMP", 0), ("CVG_DST_WRAP", 1), ("CVG_DST_FULL", 2), ("CVG_DST_SAVE", 3)],
    ),
    (mode::DEPTH_MODE, DepthMode::NAMES),
    (mode::COVERAGE_TIMES_ALPHA, &[("CVG_X_ALPHA", 1)]),
    (mode::ALPHA_FROM_COVERAGE, &[("ALPHA_CVG_SEL", 1)]),
    (mode::FORCE_BLEND, &[("FORCE_BL", 1)]),
];

/// What a mode's name ends with in each cycle.
pub(super) const CYCLE_SUFFIXES: [&str; 2] = ["", "2"];

/// For each cycle, the modes without flags, which go with any mode for the other cycle.
const BLENDER_ONLY: [&[(&str, Blender)]; 2] = [
    &[
        ("G_RM_FOG_SHADE_A", Blender::FOG_BY_SHADE),
        ("G_RM_FOG_PRIM_A", Blender::FOG_BY_FOG_ALPHA),
        ("G_RM_PASS", Blender::PASS),
        ("G_RM_NOOP", Blender::NOOP),
    ],
    &[("G_RM_NOOP", Blender::NOOP)],
];

/// For each cycle, the name (less its suffix) and the bits of a mode that the low half of the other modes holds.
pub(super) fn modes_in(low: u32) -> [Option<(&'static str, u32)>; 2] {
    let with_flags = [0, 1].map(|cycle| {
        let mut modes = NAMED_RENDER_MODES.iter().map(|&(name, mode)| (name, mode.cycle_bits(cycle)));
        // A few modes set the alpha comparison as well.
        modes.find(|&(_, bits)| low & (FLAG_BITS | BLENDER_BITS[cycle] | bits) == bits)
    });
    if let [Some((first, _)), Some((second, _))] = with_flags
        && first == second
    {
        return with_flags;
    }
    [0, 1].map(|cycle| {
        let mut modes = BLENDER_ONLY[cycle].iter().map(|&(name, blender)| (name, blender.bits(cycle) as u32));
        modes.find(|&(_, bits)| low & BLENDER_BITS[cycle] == bits).or(with_flags[cycle])
    })
}

pub(super) fn define_flags(define: &mut dyn FnMut(&[&str], u32)) {
    for (field, names) in FLAGS {
        for &(name, value) in names {
            define(&[name], field.put(value) as u32);
        }
    }
    define(&["TEX_EDGE"], 0);
}

/// Calls `define` with each render mode's name and bits.
pub fn render_modes(define: &mut dyn FnMut(&str, u32)) {
    let never_printed = ("G_RM_CUSTOM_AA_ZB_XLU_SURF", RenderMode::CUSTOM_AA_ZB_XLU_SURF);
    for (cycle, suffix) in CYCLE_SUFFIXES.into_iter().enumerate() {
        for &(name, blender) in BLENDER_ONLY[cycle] {
            define(&[name, suffix].concat(), blender.bits(cycle) as u32);
        }
        for &(name, mode) in NAMED_RENDER_MODES.iter().chain([&never_printed]) {
            define(&[name, suffix].concat(), mode.cycle_bits(cycle));
        }
    }
}
