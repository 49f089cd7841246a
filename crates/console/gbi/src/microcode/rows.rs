//! The microcodes. Each is its parent, and what differs.

use super::encoding::Encoding;
use super::row::{COMMON, ClipOrder, CornerOrder, Dialect, Family, Loading, NearPlane, Pipeline, Row};
use crate::{GeometryMode, Viewport};

/// Defines [`Microcode`]. A row reads `Variant: Parent { field: value, .. }`.
///
/// A variant's name also names its [`Row`], as a constant.
macro_rules! microcodes {
    ($($(#[$doc:meta])* $variant:ident: $parent:ident { $($field:ident: $value:expr),* $(,)? })*) => {
        /// A program for the RSP, which fixes how a display list is encoded and what it does.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        // The interpreter copies it beside two addresses for each command, and padding there costs 1% of a run.
        #[repr(u32)]
        pub enum Microcode {
            #[default]
            $($(#[$doc])* $variant,)*
        }

        $(
            #[expect(non_upper_case_globals)]
            const $variant: Row = Row { $($field: $value,)* ..$parent };
        )*

        impl Microcode {
            /// Every microcode, the default first.
            pub const ALL: [Self; [$(Self::$variant),*].len()] = [$(Self::$variant),*];

            /// Its limits, quirks and names.
            #[inline]
            pub const fn row(self) -> &'static Row {
                const ROWS: &[Row] = &[$($variant),*];
                &ROWS[self as usize]
            }
        }
    };
}

microcodes! {
    /// F3DEX 0.95, of Mario Kart 64.
    F3dex095: F3dex {
        names: &["f3dex-0.95"],
        releases: "0".."1",
        exact_release: "0.95",
        encoding: Encoding::F3dex095,
        build_macros: &["F3DEX_GBI", "F3D_OLD"],
        cull_macro_wraps: true,
        loading: Loading::Unable,
    }

    /// Fast3D 2.0H, as the later SDKs have it.
    Fast3d: COMMON {
        names: &["fast3d", "fast3d-2.0h"],
        builds: &["Fast3D"],
        releases: "2.0E".."~",
        exact_release: "2.0H",
        build_macros: &["F3D_NEW"],
        cull_macro_wraps: true,
        vertex_slots: 16,
        call_depth: 10,
        matrix_depth: 10,
        spare_opcodes: &[0x02..=0x02, 0x05..=0x05, 0x07..=0x09, 0x40..=0x7F],
    }

    /// Fast3D 2.0D, of Super Mario 64 (`F3D_OLD`).
    Fast3dOld: Fast3d {
        names: &["fast3d-old", "fast3d-2.0d"],
        releases: "".."2.0E",
        exact_release: "2.0D",
        encoding: Encoding::Fast3dOld,
        build_macros: &["F3D_OLD"],
        pop_moves_lights: false,
        culls_lists_by_guard_band: true,
    }

    /// F3DEX 1.23.
    F3dex: COMMON {
        names: &["f3dex", "f3dex-1.23"],
        builds: &["F3DEX"],
        releases: "1".."2",
        exact_release: "1.23",
        family: Family::F3dex,
        encoding: Encoding::F3dex,
        build_macros: &["F3DEX_GBI"],
        loading: Loading::StartsAfresh,
        corner_order: CornerOrder::F3dex,
    }

    /// F3DLX 1.23.
    F3dlx: F3dex {
        names: &["f3dlx", "f3dlx-1.23"],
        builds: &["F3DLX", "F3DLP"],
        clips_under: GeometryMode::CLIPPING,
        rounds_y_to_rows: true,
    }

    /// F3DEX2 2.08.
    F3dex2: COMMON {
        names: &["f3dex2", "f3dex2-2.08"],
        builds: &["F3DEX", "F3DLX"],
        releases: "2".."3",
        exact_release: "2.08",
        family: Family::F3dex2,
        encoding: Encoding::F3dex2,
        build_macros: &["F3DEX_GBI_2"],
        clip_ratio: 2,
        loading: Loading::KeepsTransforms,
        pipeline: Pipeline::F3dex2,
        corner_order: CornerOrder::F3dex2,
        fogs_cut_vertices: false,
        needs_a_light: true,
        guards_stacks: false,
        texture_is_geometry_flag: false,
        tracks_raw_other_mode: true,
        full_width_mode_clears_nothing: false,
        branches_at_equal_depth: false,
    }

    /// F3DZEX 2.06H without near clipping, of Ocarina of Time.
    F3dzex: F3dex2 {
        names: &["f3dzex", "f3dzex-2.06h-non"],
        builds: &["F3DZEX"],
        releases: "2".."2.07",
        exact_release: "2.06H",
        encoding: Encoding::F3dzex,
        near_plane: NearPlane::AtEye,
        has_early_slopes: true,
    }

    /// F3DEX 1.23 without near clipping.
    F3dexNoN: F3dex {
        names: &["f3dex-1.23-non"],
        builds: &["F3DEX.NoN"],
        near_plane: NearPlane::AtEyeForSecondOfPair,
    }

    /// F3DLX 0.95, of Mario Kart 64's split screen.
    F3dlx095: F3dex095 {
        names: &["f3dlx-0.95"],
        builds: F3dlx.builds,
        clips_under: GeometryMode::CLIPPING,
        rounds_y_to_rows: true,
    }

    /// F3DZEX 2.08I without near clipping, of Majora's Mask.
    F3dzex208: F3dzex {
        names: &["f3dzex-2.08i-non"],
        releases: "2.07".."3",
        exact_release: "2.08I",
        has_early_slopes: false,
        has_point_lights: true,
    }

    /// F3DLX 1.23 without near clipping.
    F3dlxNoN: F3dlx {
        names: &["f3dlx-1.23-non"],
        builds: &["F3DLX.NoN"],
        near_plane: NearPlane::AtEyeForSecondOfPair,
    }

    /// F3DEX2 2.08 without near clipping.
    F3dex2NoN: F3dex2 {
        names: &["f3dex2-2.08-non"],
        builds: &["F3DEX.NoN"],
        near_plane: NearPlane::AtEye,
    }

    /// F3DEX3, built so that it branches by depth.
    F3dex3: F3dex2 {
        names: &["f3dex3"],
        builds: &["F3DEX3_BrZ"],
        releases: "".."~",
        dialect: Dialect::F3dex3,
        encoding: Encoding::F3dex3,
        build_macros: &["F3DEX_GBI_3"],
        vertex_slots: 56,
        lights: 9,
        near_plane: NearPlane::AtEyeWithNoFarPlane,
        clip_order: ClipOrder::XThenY,
        fogs_cut_vertices: true,
        flips_y: false,
        depth_units: Viewport::F3DEX3_DEPTH_UNITS,
        steepens_decals: true,
        own_effects: GeometryMode::F3DEX3_EFFECTS,
        needs_a_light: false,
        keeps_directions_in_lights: true,
        skips_repeated_materials: true,
    }

    /// F3DEX3, built so that it branches by w, as the Zelda games need.
    F3dex3BrW: F3dex3 { names: &["f3dex3-brw"], builds: &["F3DEX3_BrW"], encoding: Encoding::F3dex3BrW }

    /// L3DEX 1.23.
    L3dex: F3dex { names: &["l3dex-1.23"], builds: &["L3DEX"], dialect: Dialect::Lines }

    /// L3DEX2 2.08.
    L3dex2: F3dex2 { names: &["l3dex2-2.08"], builds: &["L3DEX", "L3DZEX"], dialect: Dialect::Lines }

    /// S2DEX 1.07.
    S2dex: F3dex { names: &["s2dex-1.07"], builds: &["S2DEX"], dialect: Dialect::Sprites, encoding: Encoding::S2dex }

    /// S2DEX2 2.08.
    S2dex2: F3dex2 { names: &["s2dex2-2.08"], builds: &["S2DEX"], dialect: Dialect::Sprites, encoding: Encoding::S2dex2 }
}
