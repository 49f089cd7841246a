//! The RSP's geometry-mode flags.

use std::ops::BitOr;

/// A set of geometry-mode flags, in the bit positions of Fast3D and F3DEX 1.x.
///
/// F3DEX2 moves three of them. Decoding and encoding translate, so the constants hold for every microcode;
/// [`Microcode::geometry_bits`](crate::Microcode::geometry_bits) gives a microcode's own numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GeometryMode(pub u32);

crate::field::wrapped_value!(GeometryMode);

/// Bit positions in Fast3D and in F3DEX2. The last two pairs move unused bits, so that no bit is lost.
const F3DEX2_MOVES: [(u32, u32); 5] = [(9, 21), (12, 9), (13, 10), (21, 12), (10, 13)];

fn move_bits(bits: u32, moves: [(u32, u32); 5]) -> u32 {
    let mut moved = bits;
    for (from, to) in moves {
        moved = moved & !(1 << to) | (bits >> from & 1) << to;
    }
    moved
}

impl GeometryMode {
    /// No flag.
    pub const NONE: Self = Self(0);
    /// `G_ZBUFFER`: triangles carry depth.
    pub const ZBUFFER: Self = Self(0x1);
    /// `G_TEXTURE_ENABLE`: triangles carry texture coordinates. `G_TEXTURE` sets it.
    pub const TEXTURE_ENABLE: Self = Self(0x2);
    /// `G_SHADE`: triangles carry colour.
    pub const SHADE: Self = Self(0x4);
    /// `G_SHADING_SMOOTH`.
    pub const SHADING_SMOOTH: Self = Self(0x200);
    /// `G_CULL_FRONT`.
    pub const CULL_FRONT: Self = Self(0x1000);
    /// `G_CULL_BACK`.
    pub const CULL_BACK: Self = Self(0x2000);
    /// `G_CULL_BOTH`.
    pub const CULL_BOTH: Self = Self(0x3000);
    /// `G_FOG`: fog replaces vertex alpha.
    pub const FOG: Self = Self(0x1_0000);
    /// `G_LIGHTING`: a vertex's colour bytes are its normal.
    pub const LIGHTING: Self = Self(0x2_0000);
    /// `G_TEXTURE_GEN`.
    pub const TEXTURE_GEN: Self = Self(0x4_0000);
    /// `G_TEXTURE_GEN_LINEAR`.
    pub const TEXTURE_GEN_LINEAR: Self = Self(0x8_0000);
    /// `G_LOD`, which no microcode reads.
    pub const LOD: Self = Self(0x10_0000);
    /// `G_LIGHTING_POSITIONAL`, in the builds of F3DEX2 that have point lights.
    pub const LIGHTING_POSITIONAL: Self = Self(0x40_0000);
    /// `G_CLIPPING`, which only F3DLX reads.
    pub const CLIPPING: Self = Self(0x80_0000);

    /// The flags of F3DEX3's own effects, from `G_ATTROFFSET_ST_ENABLE` to `G_FRESNEL_ALPHA`.
    pub const F3DEX3_EFFECTS: Self = Self(0x20_CD80);

    /// Whether all of `flags` are set.
    pub const fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }

    /// These flags and `flags`.
    pub const fn with(self, flags: Self) -> Self {
        Self(self.0 | flags.0)
    }

    /// These flags less `flags`.
    pub const fn without(self, flags: Self) -> Self {
        Self(self.0 & !flags.0)
    }

    pub(crate) fn from_f3dex2(bits: u32) -> Self {
        Self(move_bits(bits, F3DEX2_MOVES.map(|(fast3d, f3dex2)| (f3dex2, fast3d))))
    }

    pub(crate) fn to_f3dex2(self) -> u32 {
        move_bits(self.0, F3DEX2_MOVES)
    }
}

impl BitOr for GeometryMode {
    type Output = Self;

    fn bitor(self, flags: Self) -> Self {
        self.with(flags)
    }
}
