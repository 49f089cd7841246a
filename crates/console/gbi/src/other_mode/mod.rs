//! The RDP's other modes: the word, its fields, and types for the fields that hold a choice.

mod fields;
mod render_mode;

use std::ops::Range;

pub use self::fields::*;
pub(crate) use self::render_mode::{BLENDER_BITS, NAMED_RENDER_MODES};
pub use self::render_mode::{BlendColor, BlendFactor, Blender, RenderMode, SecondBlendFactor};
use crate::field::{Field, Operand};

/// The other modes, as `G_RDPSETOTHERMODE` holds them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OtherMode(pub u64);

crate::field::wrapped_value!(OtherMode);

impl OtherMode {
    /// A field's value.
    #[inline]
    pub const fn get(self, field: Field) -> u32 {
        field.get(self.0)
    }

    /// Whether any bit of a field is set.
    #[inline]
    pub const fn has(self, field: Field) -> bool {
        field.is_set(self.0)
    }

    /// These modes with one field replaced.
    pub const fn with(self, field: Field, value: u32) -> Self {
        Self(field.set(self.0, value))
    }

    /// These modes after a [`Command::OtherMode`](crate::Command::OtherMode).
    ///
    /// Quirk: the microcodes do not mask `data` to the field, so its stray bits set other modes. Source: F3DEX 0.95
    /// on an emulated RSP.
    #[inline]
    pub const fn changed(self, half: ModeHalf, shift: u8, width: u8, data: u32) -> Self {
        Self(self.0 & !half.mask(shift, width) | half.place(data))
    }

    /// The blender's setting for cycle 0 or 1.
    #[inline]
    pub fn blender(self, cycle: usize) -> Blender {
        let Self(word) = self;
        let [p, a, m, b] = [BLEND_P, BLEND_A, BLEND_M, BLEND_B].map(|field| field[cycle]);
        Blender { p: p.read(word), a: a.read(word), m: m.read(word), b: b.read(word) }
    }

    /// The blender's settings that are in use. 1-cycle mode uses the first.
    pub fn blender_cycles(self) -> impl Iterator<Item = Blender> {
        (0..self.cycle_type().combiner_cycles().len()).map(move |cycle| self.blender(cycle))
    }

    /// Whether the combiner and the blender are at work, as they are not in fill and copy mode.
    #[inline]
    pub fn combines(self) -> bool {
        matches!(self.cycle_type(), CycleType::One | CycleType::Two)
    }

    /// Whether pixels read or write the depth image.
    #[inline]
    pub fn uses_depth(self) -> bool {
        self.combines() && (self.has(DEPTH_COMPARE) || self.has(DEPTH_UPDATE))
    }

    /// Whether every pixel is mixed with the colour in memory, as water and glass are.
    pub fn is_translucent(self) -> bool {
        self.has(FORCE_BLEND) && self.has(IMAGE_READ)
    }

    /// Whether the combiner's alpha can change a pixel.
    pub fn uses_alpha(self) -> bool {
        let cancels_out = |cycle: Blender| cycle.p == cycle.m && cycle.b == SecondBlendFactor::Rest;
        let blends_by_it = |cycle: Blender| cycle.a == BlendFactor::PixelAlpha && !cancels_out(cycle);
        self.has(ALPHA_COMPARE)
            || self.has(COVERAGE_TIMES_ALPHA)
            || !self.has(ALPHA_FROM_COVERAGE) && self.blender_cycles().any(blends_by_it)
    }
}

/// A 32-bit half of the other-mode word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeHalf {
    /// Cycle type, texture and dither settings.
    High,
    /// Alpha compare, depth source and render mode.
    Low,
}

impl ModeHalf {
    /// The half that holds a field of the other modes, and the field as counted within it.
    pub(crate) const fn of(field: Field) -> (Self, Field) {
        (if field.shift < 32 { Self::Low } else { Self::High }, Field { shift: field.shift % 32, ..field })
    }

    /// The bits of the other modes that a [`Command::OtherMode`](crate::Command::OtherMode) names.
    #[inline]
    pub const fn mask(self, shift: u8, width: u8) -> u64 {
        let ones = 1_u32.unbounded_shl(width as u32).wrapping_sub(1);
        self.place(ones.wrapping_shl(shift as u32))
    }

    /// Moves 32 bits into this half of the word.
    #[inline]
    pub const fn place(self, bits: u32) -> u64 {
        match self {
            Self::High => (bits as u64) << 32,
            Self::Low => bits as u64,
        }
    }
}

/// Defines the type of a field, the method that reads it, and its conversion to the command that sets it.
macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident = $getter:ident($field:ident) { $($variants:tt)* })*) => {$(
        packed_enum! {
            $(#[$doc])*
            pub enum $name { $($variants)* }
        }

        impl OtherMode {
            $(#[$doc])*
            #[inline]
            pub fn $getter(self) -> $name {
                $field.read(self.0)
            }
        }

        impl $name {
            /// The field that holds it.
            pub const FIELD: Field = $field;
        }
    )*};
}

choices! {
    /// How the RDP works on a pixel.
    CycleType = cycle_type(CYCLE_TYPE) {
        One = 0 as "G_CYC_1CYCLE",
        Two = 1 as "G_CYC_2CYCLE",
        Copy = 2 as "G_CYC_COPY",
        Fill = 3 as "G_CYC_FILL",
    }

    /// How a pixel's depth is compared with the depth image.
    DepthMode = depth_mode(DEPTH_MODE) {
        Opaque = 0 as "ZMODE_OPA",
        Interpenetrating = 1 as "ZMODE_INTER",
        Translucent = 2 as "ZMODE_XLU",
        Decal = 3 as "ZMODE_DEC",
    }

    /// The palette that texels go through.
    TextureLut = texture_lut(TEXTURE_LUT) {
        None = 0 as "G_TT_NONE",
        Rgba16 = 2 as "G_TT_RGBA16",
        Ia16 = 3 as "G_TT_IA16",
    }

    /// How texels are filtered.
    TextureFilter = texture_filter(TEXTURE_FILTER) {
        Point = 0 as "G_TF_POINT",
        Bilinear = 2 as "G_TF_BILERP",
        Average = 3 as "G_TF_AVERAGE",
    }

    /// The threshold below which a pixel's alpha drops it.
    AlphaCompare = alpha_compare(ALPHA_COMPARE_MODE) {
        None = 0 as "G_AC_NONE",
        /// The blend colour's alpha.
        Threshold = 1 as "G_AC_THRESHOLD",
        /// Noise.
        Dither = 3 as "G_AC_DITHER",
    }
}

impl CycleType {
    /// Which of the combiner's two settings run. 1-cycle mode runs the second.
    pub fn combiner_cycles(self) -> Range<usize> {
        match self {
            Self::One => 1..2,
            Self::Two => 0..2,
            Self::Copy | Self::Fill => 0..0,
        }
    }
}
