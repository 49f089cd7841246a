//! The `G_RM_` render modes, and the flags that they are made of.

use gfxlens_gbi::other_mode as mode;

const AA: u64 = mode::ANTIALIAS.mask();
const Z_TEST: u64 = mode::DEPTH_COMPARE.mask();
const Z_WRITE: u64 = mode::DEPTH_UPDATE.mask();
const READ: u64 = mode::IMAGE_READ.mask();
const ON_WRAP: u64 = mode::COLOR_ON_COVERAGE.mask();
const TIMES_ALPHA: u64 = mode::COVERAGE_TIMES_ALPHA.mask();
const COVERAGE: u64 = mode::ALPHA_FROM_COVERAGE.mask();
const BLEND: u64 = mode::FORCE_BLEND.mask();
const DITHER: u64 = mode::ALPHA_COMPARE_MODE.mask();
const WRAP: u64 = mode::COVERAGE_DESTINATION.put(1);
const FULL: u64 = mode::COVERAGE_DESTINATION.put(2);
const SAVE: u64 = mode::COVERAGE_DESTINATION.put(3);
const Z_INTER: u64 = mode::DEPTH_MODE.put(1);
const Z_XLU: u64 = mode::DEPTH_MODE.put(2);
const Z_DECAL: u64 = mode::DEPTH_MODE.put(3);

const Z: u64 = Z_TEST | Z_WRITE;
const SMOOTH: u64 = AA | READ;
const CUT_OUT: u64 = TIMES_ALPHA | COVERAGE;
const TRANSLUCENT: u64 = SMOOTH | WRAP | ON_WRAP | BLEND;

/// The blender's P, A, M and B.
type Blender = [u32; 4];
const BY_COVERAGE: Blender = [0, 0, 1, 1];
const BY_ALPHA: Blender = [0, 0, 1, 0];
const PASS: Blender = [0, 3, 0, 2];

const FLAGS: [(&str, u64); 17] = [
    ("AA_EN", AA),
    ("Z_CMP", Z_TEST),
    ("Z_UPD", Z_WRITE),
    ("IM_RD", READ),
    ("CLR_ON_CVG", ON_WRAP),
    ("CVG_DST_CLAMP", 0),
    ("CVG_DST_WRAP", WRAP),
    ("CVG_DST_FULL", FULL),
    ("CVG_DST_SAVE", SAVE),
    ("ZMODE_OPA", 0),
    ("ZMODE_INTER", Z_INTER),
    ("ZMODE_XLU", Z_XLU),
    ("ZMODE_DEC", Z_DECAL),
    ("CVG_X_ALPHA", TIMES_ALPHA),
    ("ALPHA_CVG_SEL", COVERAGE),
    ("FORCE_BL", BLEND),
    ("TEX_EDGE", 0),
];

/// Anti-aliased modes that come as `AA_` and, with these further bits, as `AA_ZB_`.
const PAIRS: [(&str, u64, u64, Blender); 9] = [
    ("OPA_SURF", SMOOTH | COVERAGE, Z, BY_COVERAGE),
    ("OPA_TERR", SMOOTH | COVERAGE, Z, BY_ALPHA),
    ("TEX_EDGE", SMOOTH | CUT_OUT, Z, BY_COVERAGE),
    ("TEX_TERR", SMOOTH | CUT_OUT, Z, BY_ALPHA),
    ("SUB_SURF", SMOOTH | FULL | COVERAGE, Z, BY_COVERAGE),
    ("SUB_TERR", SMOOTH | FULL | COVERAGE, Z, BY_ALPHA),
    ("PCL_SURF", SMOOTH | DITHER, Z, BY_ALPHA),
    ("XLU_SURF", TRANSLUCENT, Z_TEST | Z_XLU, BY_ALPHA),
    ("XLU_LINE", SMOOTH | CUT_OUT | BLEND, Z_TEST | Z_XLU, BY_ALPHA),
];

const OTHERS: [(&str, u64, Blender); 27] = [
    ("AA_ZB_OPA_DECAL", SMOOTH | Z_TEST | WRAP | COVERAGE | Z_DECAL, BY_COVERAGE),
    ("AA_ZB_OPA_INTER", SMOOTH | Z | COVERAGE | Z_INTER, BY_COVERAGE),
    ("AA_ZB_TEX_INTER", SMOOTH | Z | CUT_OUT | Z_INTER, BY_COVERAGE),
    ("AA_ZB_XLU_DECAL", TRANSLUCENT | Z_TEST | Z_DECAL, BY_ALPHA),
    ("AA_ZB_XLU_INTER", TRANSLUCENT | Z_TEST | Z_INTER, BY_ALPHA),
    ("AA_ZB_DEC_LINE", SMOOTH | Z_TEST | SAVE | CUT_OUT | BLEND | Z_DECAL, BY_ALPHA),
    ("AA_DEC_LINE", SMOOTH | FULL | CUT_OUT | BLEND, BY_ALPHA),
    ("RA_OPA_SURF", AA | COVERAGE, BY_COVERAGE),
    ("RA_ZB_OPA_SURF", AA | Z | COVERAGE, BY_COVERAGE),
    ("RA_ZB_OPA_DECAL", AA | Z_TEST | WRAP | COVERAGE | Z_DECAL, BY_COVERAGE),
    ("RA_ZB_OPA_INTER", AA | Z | COVERAGE | Z_INTER, BY_COVERAGE),
    ("ZB_OPA_SURF", Z | FULL | COVERAGE, BY_COVERAGE),
    ("ZB_OPA_DECAL", Z_TEST | FULL | COVERAGE | Z_DECAL, BY_COVERAGE),
    ("ZB_XLU_SURF", Z_TEST | READ | FULL | BLEND | Z_XLU, BY_ALPHA),
    ("ZB_XLU_DECAL", Z_TEST | READ | FULL | BLEND | Z_DECAL, BY_ALPHA),
    ("ZB_CLD_SURF", Z_TEST | READ | SAVE | BLEND | Z_XLU, BY_ALPHA),
    ("ZB_OVL_SURF", Z_TEST | READ | SAVE | BLEND | Z_DECAL, BY_ALPHA),
    ("ZB_PCL_SURF", Z | FULL | DITHER, PASS),
    ("OPA_SURF", BLEND, PASS),
    ("OPA_CI", 0, PASS),
    ("PCL_SURF", FULL | BLEND | DITHER, PASS),
    ("TEX_EDGE", AA | CUT_OUT | BLEND, PASS),
    ("XLU_SURF", READ | FULL | BLEND, BY_ALPHA),
    ("CLD_SURF", READ | SAVE | BLEND, BY_ALPHA),
    ("ADD", READ | SAVE | BLEND, [0, 1, 1, 2]),
    ("VISCVG", READ | BLEND, [0, 3, 2, 1]),
    ("NOOP", 0, [0; 4]),
];

const FIRST_CYCLE_ONLY: [(&str, Blender); 3] =
    [("G_RM_FOG_SHADE_A", [3, 2, 0, 0]), ("G_RM_FOG_PRIM_A", [3, 1, 0, 0]), ("G_RM_PASS", PASS)];

fn blender_bits(inputs: Blender, cycle: usize) -> u64 {
    let fields = [mode::BLEND_P, mode::BLEND_A, mode::BLEND_M, mode::BLEND_B];
    fields.iter().zip(inputs).map(|(field, input)| field[cycle].put(input)).sum()
}

pub(super) fn define_all(define: &mut dyn FnMut(&[&str], u32)) {
    FLAGS.iter().for_each(|&(name, bits)| define(&[name], bits as u32));
    FIRST_CYCLE_ONLY.iter().for_each(|&(name, blender)| define(&[name], blender_bits(blender, 0) as u32));
    let mut both_cycles = |prefix, name, flags: u64, blender| {
        for (cycle, suffix) in ["", "2"].into_iter().enumerate() {
            define(&[prefix, name, suffix], (flags | blender_bits(blender, cycle)) as u32);
        }
    };
    for (name, flags, depth, blender) in PAIRS {
        both_cycles("G_RM_AA_", name, flags, blender);
        both_cycles("G_RM_AA_ZB_", name, flags | depth, blender);
    }
    OTHERS.iter().for_each(|&(name, flags, blender)| both_cycles("G_RM_", name, flags, blender));
}
