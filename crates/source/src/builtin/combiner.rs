//! The names of the combiner's inputs, and of the common ways to set it.

/// Inputs in one `G_SETCOMBINE`: a, b, c and d for colour and for alpha, in two cycles.
pub(crate) const COMBINER_INPUTS: usize = 16;

/// Each input's selector for colour, and for alpha if it can be one. `0` is all ones in any field.
pub(super) const INPUTS: [(&str, u8, Option<u8>); 21] = [
    ("COMBINED", 0, Some(0)),
    ("TEXEL0", 1, Some(1)),
    ("TEXEL1", 2, Some(2)),
    ("PRIMITIVE", 3, Some(3)),
    ("SHADE", 4, Some(4)),
    ("ENVIRONMENT", 5, Some(5)),
    ("1", 6, Some(6)),
    ("0", 31, Some(7)),
    ("CENTER", 6, None),
    ("SCALE", 6, None),
    ("NOISE", 7, None),
    ("K4", 7, None),
    ("K5", 15, None),
    ("COMBINED_ALPHA", 7, None),
    ("TEXEL0_ALPHA", 8, None),
    ("TEXEL1_ALPHA", 9, None),
    ("PRIMITIVE_ALPHA", 10, None),
    ("SHADE_ALPHA", 11, None),
    ("ENV_ALPHA", 12, None),
    ("LOD_FRACTION", 13, Some(0)),
    ("PRIM_LOD_FRAC", 14, Some(6)),
];

/// The selector for the input called `name`, as argument `index` of `gsDPSetCombineLERP`.
pub(crate) fn selector(name: &[u8], index: usize) -> Option<u8> {
    let &(_, colour, alpha) = INPUTS.iter().find(|(known, ..)| known.as_bytes() == name)?;
    if index % 8 < 4 { Some(colour) } else { alpha }
}

// The a, b, c and d of `(a - b) * c + d`.
const SHADE: &str = "0,0,0,SHADE";
const TEXEL: &str = "0,0,0,TEXEL0";
const PRIMITIVE: &str = "0,0,0,PRIMITIVE";
const ENVIRONMENT: &str = "0,0,0,ENVIRONMENT";
const COMBINED: &str = "0,0,0,COMBINED";
const ZERO: &str = "0,0,0,0";
const SHADED: &str = "TEXEL0,0,SHADE,0";
const TINTED: &str = "TEXEL0,0,PRIMITIVE,0";
const FADED: &str = "TEXEL0,0,ENVIRONMENT,0";
const SHADED_2: &str = "COMBINED,0,SHADE,0";
const TINTED_2: &str = "COMBINED,0,PRIMITIVE,0";
const HIGHLIGHT: &str = "PRIMITIVE,SHADE,TEXEL0,SHADE";
const HIGHLIGHT_2: &str = "ENVIRONMENT,COMBINED,TEXEL0,COMBINED";
/// Stands for the colour's formula.
const SAME: &str = "";

/// A formula for colour, and the modes that use it, each with its formula for alpha. `*` is both `I` and `RGB`.
const MODES: &[(&str, &[(&str, &str)])] = &[
    (PRIMITIVE, &[("PRIMITIVE", SAME)]),
    (SHADE, &[("SHADE", SAME), ("SHADEDECALA", TEXEL), ("SHADEFADEA", ENVIRONMENT)]),
    (TEXEL, &[("DECALRGB", SHADE), ("DECALRGBA", SAME), ("DECALFADE", ENVIRONMENT), ("DECALFADEA", FADED)]),
    (COMBINED, &[("PASS2", SAME), ("DECALRGB2", SHADE)]),
    (SHADED, &[("MODULATE*", SHADE), ("MODULATE*A", SAME), ("MODULATE*DECALA", TEXEL)]),
    (SHADED, &[("MODULATE*FADE", ENVIRONMENT), ("MODULATE*FADEA", FADED), ("MODULATEFADE", "ENVIRONMENT,0,TEXEL0,0")]),
    (TINTED, &[("MODULATE*_PRIM", PRIMITIVE), ("MODULATE*A_PRIM", SAME), ("MODULATE*DECALA_PRIM", TEXEL)]),
    (SHADED_2, &[("MODULATE*2", SHADE), ("MODULATE*A2", SAME)]),
    (TINTED_2, &[("MODULATE*_PRIM2", PRIMITIVE), ("MODULATE*A_PRIM2", SAME)]),
    (FADED, &[("FADEA", SAME)]),
    ("SHADE,0,ENVIRONMENT,0", &[("FADE", SAME)]),
    ("ENVIRONMENT,SHADE,TEXEL0,SHADE", &[("BLENDI", SHADE), ("BLENDIA", SHADED), ("BLENDIDECALA", TEXEL)]),
    ("ENVIRONMENT,SHADE,COMBINED,SHADE", &[("BLENDI2", SHADE), ("BLENDIA2", SHADED_2)]),
    (
        "TEXEL0,SHADE,TEXEL0_ALPHA,SHADE",
        &[("BLENDRGBA", SHADE), ("BLENDRGBDECALA", TEXEL), ("BLENDRGBFADEA", ENVIRONMENT)],
    ),
    ("PRIMITIVE,ENVIRONMENT,TEXEL0,ENVIRONMENT", &[("BLENDPE", SHADED), ("BLENDPEDECALA", TEXEL)]),
    ("TEXEL0,0,TEXEL0,SHADE", &[("ADDRGB", SHADE), ("ADDRGBDECALA", TEXEL), ("ADDRGBFADE", ENVIRONMENT)]),
    ("ENVIRONMENT,0,TEXEL0,SHADE", &[("REFLECTRGB", SHADE), ("REFLECTRGBDECALA", TEXEL)]),
    (HIGHLIGHT, &[("HILITERGB", SHADE), ("HILITERGBA", SAME), ("HILITERGBDECALA", TEXEL)]),
    (HIGHLIGHT_2, &[("HILITERGB2", SHADE), ("HILITERGBA2", SAME), ("HILITERGBDECALA2", TEXEL)]),
    (HIGHLIGHT_2, &[("HILITERGBPASSA2", COMBINED)]),
    ("TEXEL1,TEXEL0,LOD_FRACTION,TEXEL0", &[("TRILERP", SAME)]),
    ("TEXEL1,TEXEL0,PRIM_LOD_FRAC,TEXEL0", &[("TEMPLERP", SAME)]),
    ("TEXEL0,0,TEXEL1,0", &[("INTERFERENCE", SAME)]),
    ("TEXEL0,K4,K5,TEXEL0", &[("1CYUV2RGB", SHADE)]),
    ("TEXEL1,K4,K5,TEXEL1", &[("YUV2RGB", ZERO)]),
    ("TEXEL0,CENTER,SCALE,0", &[("CHROMA_KEY2", ZERO)]),
];

/// A `#define` for each `G_CC_` mode.
pub(super) fn definitions() -> String {
    let mut text = String::new();
    for &(colour, modes) in MODES {
        for &(name, alpha) in modes {
            let alpha = if alpha == SAME { colour } else { alpha };
            for spelling in if name.contains('*') { &["I", "RGB"][..] } else { &[""] } {
                text.extend(["#define G_CC_", &name.replace('*', spelling), " ", colour, ",", alpha, "\n"]);
            }
        }
    }
    text
}
