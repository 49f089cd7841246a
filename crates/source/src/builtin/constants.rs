//! The named numbers that display-list macros take.

use gfxlens_gbi::{Command, Field, GeometryMode, Microcode, ModeHalf, other_mode as mode};

use super::list::Family;
use super::{MOST_LIGHTS, combiner, render_modes, textures};

type Values = &'static [(&'static str, u32)];

/// A prefix, and the names that follow it.
const PLAIN: &[(&str, Values)] = &[
    ("", &[("NULL", 0), ("FALSE", 0), ("TRUE", 1), ("false", 0), ("true", 1), ("_LANGUAGE_C", 1)]),
    ("G_", &[("OFF", 0), ("ON", 1), ("MAXZ", 0x3FF), ("MAXFBZ", 0x3FFF), ("TEXTURE_IMAGE_FRAC", 2)]),
    ("G_IM_FMT_", &[("RGBA", 0), ("YUV", 1), ("CI", 2), ("IA", 3), ("I", 4)]),
    ("G_TX_", &[("RENDERTILE", 0), ("LOADTILE", 7), ("NOMASK", 0), ("NOLOD", 0), ("DXT_FRAC", 11)]),
    ("G_TX_", &[("NOMIRROR", 0), ("WRAP", 0), ("MIRROR", 1), ("CLAMP", 2)]),
    ("G_BL_CLR_", &[("IN", 0), ("MEM", 1), ("BL", 2), ("FOG", 3)]),
    ("G_BL_", &[("A_IN", 0), ("A_FOG", 1), ("A_SHADE", 2), ("0", 3), ("1MA", 0), ("A_MEM", 1), ("1", 2)]),
    ("G_SC_", &[("NON_INTERLACE", 0), ("EVEN_INTERLACE", 2), ("ODD_INTERLACE", 3)]),
    ("G_MWO_POINT_", &[("RGBA", 0x10), ("ST", 0x14), ("XYSCREEN", 0x18), ("ZSCREEN", 0x1C)]),
    ("G_MTX_", &[("MODELVIEW", 0), ("MUL", 0), ("NOPUSH", 0), ("LOAD", 2)]),
    ("G_DL_", &[("PUSH", 0), ("NOPUSH", 1)]),
    // The microcode always has at least one directional light.
    ("NUMLIGHTS_", &[("0", 1)]),
];

/// A field of the other-mode word: its name after `G_MDSFT_`, and the prefix and names of its values.
const OTHER_MODES: &[(Field, &str, &str, Values)] = &[
    (mode::ALPHA_COMPARE_MODE, "ALPHACOMPARE", "G_AC_", &[("NONE", 0), ("THRESHOLD", 1), ("DITHER", 3)]),
    (mode::DEPTH_SOURCE, "ZSRCSEL", "G_ZS_", &[("PIXEL", 0), ("PRIM", 1)]),
    (mode::RENDER_MODE, "RENDERMODE", "", &[]),
    (mode::ALPHA_DITHER, "ALPHADITHER", "G_AD_", &[("PATTERN", 0), ("NOTPATTERN", 1), ("NOISE", 2), ("DISABLE", 3)]),
    (
        mode::RGB_DITHER,
        "RGBDITHER",
        "G_CD_",
        &[("MAGICSQ", 0), ("BAYER", 1), ("NOISE", 2), ("ENABLE", 2), ("DISABLE", 3)],
    ),
    (mode::CHROMA_KEY, "COMBKEY", "G_CK_", &[("NONE", 0), ("KEY", 1)]),
    (mode::TEXTURE_CONVERT, "TEXTCONV", "G_TC_", &[("CONV", 0), ("FILTCONV", 5), ("FILT", 6)]),
    (mode::TEXTURE_FILTER, "TEXTFILT", "G_TF_", &[("POINT", 0), ("BILERP", 2), ("AVERAGE", 3)]),
    (mode::TEXTURE_LUT, "TEXTLUT", "G_TT_", &[("NONE", 0), ("RGBA16", 2), ("IA16", 3)]),
    (mode::TEXTURE_LOD, "TEXTLOD", "G_TL_", &[("TILE", 0), ("LOD", 1)]),
    (mode::TEXTURE_DETAIL, "TEXTDETAIL", "G_TD_", &[("CLAMP", 0), ("SHARPEN", 1), ("DETAIL", 2)]),
    (mode::TEXTURE_PERSPECTIVE, "TEXTPERSP", "G_TP_", &[("NONE", 0), ("PERSP", 1)]),
    (mode::CYCLE_TYPE, "CYCLETYPE", "G_CYC_", &[("1CYCLE", 0), ("2CYCLE", 1), ("COPY", 2), ("FILL", 3)]),
    (mode::ATOMIC_PRIMITIVE, "PIPELINE", "G_PM_", &[("NPRIMITIVE", 0), ("1PRIMITIVE", 1)]),
];

const GEOMETRY_MODES: [(&str, GeometryMode); 11] = [
    ("ZBUFFER", GeometryMode::ZBUFFER),
    ("SHADE", GeometryMode::SHADE),
    ("SHADING_SMOOTH", GeometryMode::SHADING_SMOOTH),
    ("CULL_FRONT", GeometryMode::CULL_FRONT),
    ("CULL_BACK", GeometryMode::CULL_BACK),
    ("CULL_BOTH", GeometryMode::CULL_BOTH),
    ("FOG", GeometryMode::FOG),
    ("LIGHTING", GeometryMode::LIGHTING),
    ("TEXTURE_GEN", GeometryMode::TEXTURE_GEN),
    ("TEXTURE_GEN_LINEAR", GeometryMode::TEXTURE_GEN_LINEAR),
    ("LOD", GeometryMode::LOD),
];

/// The opcode with which a microcode sets a half of the other-mode word.
pub(super) fn other_mode_opcode(microcode: Microcode, half: ModeHalf) -> u32 {
    let word = microcode.encode(&Command::OtherMode { half, shift: 0, width: 1, data: 0 });
    word.expect("every microcode sets other modes").to_be_bytes()[0].into()
}

/// Calls `define` with each constant's name and value.
pub(crate) fn constants(microcode: Microcode, define: &mut dyn FnMut(&str, u32)) {
    let mut name = String::new();
    let define = &mut |parts: &[&str], value| {
        name.clear();
        name.extend(parts.iter().copied());
        define(&name, value);
    };
    for &(prefix, values) in PLAIN {
        values.iter().for_each(|&(name, value)| define(&[prefix, name], value));
    }
    for &(field, field_name, prefix, values) in OTHER_MODES {
        let shift = u32::from(field.shift) % u32::BITS;
        define(&["G_MDSFT_", field_name], shift);
        values.iter().for_each(|&(name, value)| define(&[prefix, name], value << shift));
    }
    for number in 1..=MOST_LIGHTS as u32 + 1 {
        for prefix in ["LIGHT_", "NUMLIGHTS_", "FRUSTRATIO_"] {
            define(&[prefix, &number.to_string()], number);
        }
    }
    for (name, colour, alpha) in combiner::INPUTS {
        define(&["G_CCMUX_", name], colour.into());
        alpha.into_iter().for_each(|alpha| define(&["G_ACMUX_", name], alpha.into()));
    }
    render_modes::define_all(define);
    textures::define_sizes(define);

    let family = Family::of(microcode);
    GEOMETRY_MODES.iter().for_each(|&(name, flags)| define(&["G_", name], microcode.geometry_bits(flags)));
    define(&["G_TEXTURE_ENABLE"], if family == Family::F3dex2 { 0 } else { GeometryMode::TEXTURE_ENABLE.0 });
    define(&["G_CLIPPING"], if family == Family::Fast3d { 0 } else { GeometryMode::CLIPPING.0 });
    define(&["G_MTX_PROJECTION"], family.projection_flag());
    define(&["G_MTX_PUSH"], family.push_flag());
    define(&["G_SETOTHERMODE_H"], other_mode_opcode(microcode, ModeHalf::High));
    define(&["G_SETOTHERMODE_L"], other_mode_opcode(microcode, ModeHalf::Low));
    // What a build for this microcode would define, for sources that test it.
    let build_flags = [
        ("F3DEX_GBI", family != Family::Fast3d),
        ("F3DEX_GBI_2", family == Family::F3dex2),
        ("F3D_OLD", matches!(microcode, Microcode::F3dex095 | Microcode::Fast3dOld)),
    ];
    build_flags.iter().filter(|(_, is_set)| *is_set).for_each(|(name, _)| define(&[name], 1));
}
