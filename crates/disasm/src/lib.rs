//! Prints N64 display lists as `gbi.h` macros.

pub use gfxlens_macros::{
    combiner_text, command_text, geometry_mode_text, other_mode_text, render_mode_text, texel_format_text,
};
