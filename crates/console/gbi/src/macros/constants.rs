//! The named numbers that display-list macros take.

use crate::field::{Field, Names};
use crate::memory::SEGMENT_COUNT;
use crate::microcode::Dialect;
use crate::other_mode::{self as mode, BlendColor, BlendFactor, SecondBlendFactor};
use crate::rdp::ImageFormat;
use crate::{Command, GeometryMode, Matrix, Microcode, ModeHalf, VertexAttribute};

use super::list::Family;
use super::{combiner, dialects, opcodes, render_modes, textures};

pub(crate) const SWITCHES: Names = &[("G_OFF", 0), ("G_ON", 1)];
pub(crate) const TILES: Names = &[("G_TX_RENDERTILE", 0), ("G_TX_LOADTILE", 7)];
pub(crate) const MASKS: Names = &[("G_TX_NOMASK", 0)];
pub(crate) const SHIFTS: Names = &[("G_TX_NOLOD", 0)];
pub(crate) const MIRRORING: Names = &[("G_TX_NOMIRROR", 0), ("G_TX_MIRROR", 1)];
pub(crate) const CLAMPING: Names = &[("G_TX_WRAP", 0), ("G_TX_CLAMP", 2)];
pub(crate) const INTERLACING: Names =
    &[("G_SC_NON_INTERLACE", 0), ("G_SC_EVEN_INTERLACE", 2), ("G_SC_ODD_INTERLACE", 3)];
pub(crate) const CLIP_SIDES: Names =
    &[("G_MWO_CLIP_RNX", 0x04), ("G_MWO_CLIP_RNY", 0x0C), ("G_MWO_CLIP_RPX", 0x14), ("G_MWO_CLIP_RPY", 0x1C)];
pub(crate) const MOVE_TARGETS: Names = &[
    ("G_MW_MATRIX", 0),
    ("G_MW_NUMLIGHT", 2),
    ("G_MW_CLIP", 4),
    ("G_MW_SEGMENT", 6),
    ("G_MW_FOG", 8),
    ("G_MW_LIGHTCOL", 10),
    ("G_MW_PERSPNORM", 14),
];
pub(crate) const CONVERSIONS: Names = &[
    ("G_CV_K0", 175),
    ("G_CV_K1", -43_i32 as u32),
    ("G_CV_K2", -89_i32 as u32),
    ("G_CV_K3", 222),
    ("G_CV_K4", 114),
    ("G_CV_K5", 42),
];
pub(crate) const MATRIX_LOAD_FLAG: u32 = 2;
const MATRIX_SIZE: u32 = Matrix::SIZE as u32;

const PLAIN: &[Names] = &[
    SWITCHES,
    ImageFormat::NAMES,
    TILES,
    MASKS,
    SHIFTS,
    MIRRORING,
    CLAMPING,
    BlendColor::NAMES,
    BlendFactor::NAMES,
    SecondBlendFactor::NAMES,
    INTERLACING,
    VertexAttribute::NAMES,
    CLIP_SIDES,
    MOVE_TARGETS,
    CONVERSIONS,
    &[("NULL", 0), ("FALSE", 0), ("TRUE", 1), ("false", 0), ("true", 1), ("_LANGUAGE_C", 1)],
    &[("G_MAXFBZ", 0x3FFF), ("G_TEXTURE_IMAGE_FRAC", 2), ("G_TX_DXT_FRAC", 11)],
    &[("G_TEXTURE_SCALE_FRAC", 16), ("G_SCALE_FRAC", 8), ("G_ROTATE_FRAC", 16), ("G_TX_LDBLK_MAX_TXL", 2047)],
    &[("G_MDSFT_BLENDMASK", 0), ("G_MDSFT_BLENDER", 16), ("G_MDSFT_COLORDITHER", 22)],
    &[("G_MWO_NUMLIGHT", 0), ("G_MWO_FOG", 0)],
    &[("G_BZ_PERSP", 0), ("G_BZ_ORTHO", 1)],
    &[("G_DL_PUSH", 0), ("G_DL_NOPUSH", 1)],
    // The microcode always has at least one directional light.
    &[("NUMLIGHTS_0", 1)],
];

/// A bit of `gsSPMatrix`'s flags, and its names when it is clear and when it is set.
pub(crate) fn matrix_flags(family: Family) -> [(u32, [&'static str; 2]); 3] {
    [
        (family.push_flag(), ["G_MTX_NOPUSH", "G_MTX_PUSH"]),
        (MATRIX_LOAD_FLAG, ["G_MTX_MUL", "G_MTX_LOAD"]),
        (family.projection_flag(), ["G_MTX_MODELVIEW", "G_MTX_PROJECTION"]),
    ]
}

/// The name and the offset of each light's colour, and of its copy, for `G_MW_LIGHTCOL`.
pub(crate) fn light_color_offsets(microcode: Microcode) -> impl Iterator<Item = (String, u32)> {
    let places = (0..=microcode.row().lights as u16).flat_map(|index| [(index, false), (index, true)]);
    places.filter_map(move |(index, copy)| {
        let word = microcode.encode(&Command::LightColor { index, copy, color: [0; 4] }).ok()?;
        let (_, offset, _) = moved_word(microcode, word)?;
        Some((format!("G_MWO_{}LIGHT_{}", if copy { 'b' } else { 'a' }, index + 1), offset.into()))
    })
}

/// The target, the offset and the value of a `G_MOVEWORD`.
pub(crate) fn moved_word(microcode: Microcode, word: u64) -> Option<(u32, u16, u32)> {
    let family = Family::of(microcode);
    let (target, offset, value) =
        (family.move_word_target().get(word), family.move_word_offset().get(word), word as u32);
    (family.move_word(target, offset, value) == word).then_some((target, offset as u16, value))
}

/// The one target of `G_MOVEWORD` whose meaning depends on the microcode.
pub(crate) fn own_move_target(family: Family) -> (&'static str, u32) {
    (if family == Family::F3dex2 { "G_MW_FORCEMTX" } else { "G_MW_POINTS" }, 12)
}

/// The name of the four bytes at `offset` in a matrix: the whole or the fractional parts of two elements.
pub(crate) fn matrix_offset_name(offset: u32) -> Option<String> {
    (offset < MATRIX_SIZE && offset.is_multiple_of(4)).then(|| {
        let axis = |index: u32| ['X', 'Y', 'Z', 'W'][index as usize % 4];
        let (row, column, part) = (axis(offset / 8), offset / 2, if offset < 32 { 'I' } else { 'F' });
        format!("G_MWO_MATRIX_{row}{}_{row}{}_{part}", axis(column), axis(column + 1))
    })
}

/// A field of the other-mode word: its name after `G_MDSFT_`, and the names of its values.
pub(crate) const OTHER_MODES: &[(Field, &str, Names)] = &[
    (mode::ALPHA_COMPARE_MODE, "ALPHACOMPARE", mode::AlphaCompare::NAMES),
    (mode::DEPTH_SOURCE, "ZSRCSEL", &[("G_ZS_PIXEL", 0), ("G_ZS_PRIM", 1)]),
    (mode::RENDER_MODE, "RENDERMODE", &[]),
    (
        mode::ALPHA_DITHER,
        "ALPHADITHER",
        &[("G_AD_PATTERN", 0), ("G_AD_NOTPATTERN", 1), ("G_AD_NOISE", 2), ("G_AD_DISABLE", 3)],
    ),
    (
        mode::RGB_DITHER,
        "RGBDITHER",
        &[("G_CD_MAGICSQ", 0), ("G_CD_BAYER", 1), ("G_CD_NOISE", 2), ("G_CD_ENABLE", 2), ("G_CD_DISABLE", 3)],
    ),
    (mode::CHROMA_KEY, "COMBKEY", &[("G_CK_NONE", 0), ("G_CK_KEY", 1)]),
    (mode::TEXTURE_CONVERT, "TEXTCONV", &[("G_TC_CONV", 0), ("G_TC_FILTCONV", 5), ("G_TC_FILT", 6)]),
    (mode::TEXTURE_FILTER, "TEXTFILT", mode::TextureFilter::NAMES),
    (mode::TEXTURE_LUT, "TEXTLUT", mode::TextureLut::NAMES),
    (mode::TEXTURE_LOD, "TEXTLOD", &[("G_TL_TILE", 0), ("G_TL_LOD", 1)]),
    (mode::TEXTURE_DETAIL, "TEXTDETAIL", &[("G_TD_CLAMP", 0), ("G_TD_SHARPEN", 1), ("G_TD_DETAIL", 2)]),
    (mode::TEXTURE_PERSPECTIVE, "TEXTPERSP", &[("G_TP_NONE", 0), ("G_TP_PERSP", 1)]),
    (mode::CYCLE_TYPE, "CYCLETYPE", mode::CycleType::NAMES),
    (mode::ATOMIC_PRIMITIVE, "PIPELINE", &[("G_PM_NPRIMITIVE", 0), ("G_PM_1PRIMITIVE", 1)]),
];

/// The geometry-mode flags after `G_`, in a microcode's own numbers. A flag that it lacks is zero.
pub(crate) fn geometry_modes(microcode: Microcode) -> impl Iterator<Item = (&'static str, u32)> {
    let family = Family::of(microcode);
    let own = if microcode.row().dialect == Dialect::F3dex3 { dialects::F3DEX3_MODES } else { &[] };
    let only_if = |has_them: bool, flags| if has_them { flags } else { GeometryMode::NONE };
    [
        ("ZBUFFER", GeometryMode::ZBUFFER),
        ("TEXTURE_ENABLE", only_if(family != Family::F3dex2, GeometryMode::TEXTURE_ENABLE)),
        ("SHADE", GeometryMode::SHADE),
        ("CULL_BOTH", GeometryMode::CULL_BOTH),
        ("CULL_FRONT", GeometryMode::CULL_FRONT),
        ("CULL_BACK", GeometryMode::CULL_BACK),
        ("FOG", GeometryMode::FOG),
        ("LIGHTING", GeometryMode::LIGHTING),
        ("TEXTURE_GEN", GeometryMode::TEXTURE_GEN),
        ("TEXTURE_GEN_LINEAR", GeometryMode::TEXTURE_GEN_LINEAR),
        ("LOD", GeometryMode::LOD),
        ("SHADING_SMOOTH", GeometryMode::SHADING_SMOOTH),
        ("LIGHTING_POSITIONAL", only_if(family == Family::F3dex2, GeometryMode::LIGHTING_POSITIONAL)),
        ("CLIPPING", only_if(family != Family::Fast3d, GeometryMode::CLIPPING)),
    ]
    .map(|(name, flags)| (name, microcode.geometry_bits(flags)))
    .into_iter()
    .chain(own.iter().copied())
}

/// The opcode with which a microcode sets a half of the other-mode word.
pub(super) fn other_mode_opcode(microcode: Microcode, half: ModeHalf) -> u32 {
    let word = microcode.encode(&Command::OtherMode { half, shift: 0, width: 1, data: 0 });
    word.expect("every microcode sets other modes").to_be_bytes()[0].into()
}

/// Calls `define` with each constant's name and value, but for the [render modes](super::render_modes()).
pub fn constants(microcode: Microcode, define: &mut dyn FnMut(&str, u32)) {
    let mut name = String::new();
    let define = &mut |parts: &[&str], value| {
        name.clear();
        name.extend(parts.iter().copied());
        define(&name, value);
    };
    for &(name, value) in PLAIN.iter().copied().flatten() {
        define(&[name], value);
    }
    // F3DEX3's header withdraws it, so that a viewport made for another range of depth does not compile.
    if microcode.row().dialect != Dialect::F3dex3 {
        define(&["G_MAXZ"], 0x3FF);
    }
    for &(field, field_name, names) in OTHER_MODES {
        let (_, Field { shift, .. }) = ModeHalf::of(field);
        define(&["G_MDSFT_", field_name], shift.into());
        for &(name, value) in names {
            define(&[name], value << shift);
        }
    }
    for number in 1..=microcode.row().lights as u32 + 1 {
        for prefix in ["LIGHT_", "NUMLIGHTS_", "FRUSTRATIO_"] {
            define(&[prefix, &number.to_string()], number);
        }
        define(&["FR_NEG_FRUSTRATIO_", &number.to_string()], number);
        define(&["FR_POS_FRUSTRATIO_", &number.to_string()], (number as u16).wrapping_neg().into());
    }
    combiner::define_inputs(define);
    opcodes::define_all(microcode, define);
    render_modes::define_flags(define);
    textures::define_sizes(define);

    let family = Family::of(microcode);
    for (name, bits) in geometry_modes(microcode) {
        define(&["G_", name], bits);
    }
    for (flag, [clear, set]) in matrix_flags(family) {
        define(&[clear], 0);
        define(&[set], flag);
    }
    for (name, offset) in light_color_offsets(microcode) {
        define(&[&name], offset);
    }
    define(&[own_move_target(family).0], own_move_target(family).1);
    for offset in 0..MATRIX_SIZE {
        if let Some(name) = matrix_offset_name(offset) {
            define(&[&name], offset);
        }
    }
    for number in 0..SEGMENT_COUNT as u32 {
        define(&["G_MWO_SEGMENT_", &format!("{number:X}")], number);
    }
    // What a build for this microcode would define, for sources that test it.
    let build_flags = [
        ("F3DEX_GBI", family != Family::Fast3d),
        ("F3DEX_GBI_2", family == Family::F3dex2),
        ("F3D_OLD", microcode.row().build_macros.contains(&"F3D_OLD")),
    ];
    for (name, is_set) in build_flags {
        if is_set {
            define(&[name], 1);
        }
    }
    for &(name, value) in dialects::constants(microcode).iter().copied().flatten() {
        define(&[name], value);
    }
}
