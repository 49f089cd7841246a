//! The static macros and the constants of the SDK's `gbi.h`, in both directions.
//!
//! The C front end expands a [`CommandMacro`] into words. The [`Printer`] goes the other way: it proposes a macro and
//! its arguments, expands that, and prints it only if the very same words come out.
//!
//! ```
//! use gfxlens_gbi::Microcode;
//! use gfxlens_gbi::macros::command_text;
//!
//! let text = command_text(Microcode::F3dex095, 0xB900_031D_0055_2078);
//! assert_eq!(text, "gsDPSetRenderMode(G_RM_AA_ZB_OPA_SURF, G_RM_AA_ZB_OPA_SURF2)");
//! ```

pub mod combiner;
mod commands;
mod constants;
mod dialects;
mod list;
mod opcodes;
mod print;
mod render_modes;
mod textures;

pub use commands::*;
pub use constants::constants;
pub use dialects::*;
pub use list::{Encoded, List, fog_factors};
pub use print::{
    NameOf, Pointee, Printer, combiner_text, command_text, geometry_mode_text, other_mode_text, render_mode_text,
    texel_format_text,
};
pub use render_modes::render_modes;

/// The most directional lights in the SDK's header.
pub const MAX_LIGHTS: usize = 7;
