//! All that a microcode is.

use std::ops::{Range, RangeInclusive};

use super::encoding::Encoding;
use crate::GeometryMode;

/// A microcode's names, limits and quirks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// What `--ucode` calls it. Messages and files have the first.
    pub names: &'static [&'static str],
    /// The names in its [version strings](super::Version). `F3DEX` covers `F3DEX.NoN` too, unless a row names that.
    pub builds: &'static [&'static str],
    /// The releases in its version strings, in alphabetical order.
    pub releases: Range<&'static str>,
    /// Of those, the one whose words the interpreter gives.
    pub exact_release: &'static str,
    /// Whose macros and geometry-mode bits it has.
    pub family: Family,
    /// What it adds to those, or makes of them.
    pub dialect: Dialect,
    /// Its tables of commands.
    pub(super) encoding: Encoding,
    /// The opcodes that are in no table, and that it passes over.
    pub spare_opcodes: &'static [RangeInclusive<u8>],
    /// The macros that a game's build defines to get the `gbi.h` for it.
    pub build_macros: &'static [&'static str],
    /// `gsSPCullDisplayList` keeps four bits of the first slot, and of the one after the last.
    pub cull_macro_wraps: bool,

    /// The size of the vertex buffer.
    pub vertex_slots: usize,
    /// The most directional lights.
    pub lights: usize,
    /// Calls that can be under way at once.
    pub call_depth: usize,
    /// The matrices that can be pushed.
    pub matrix_depth: usize,
    /// The guard band until a list sets it.
    pub clip_ratio: i16,
    /// What `G_LOAD_UCODE` does.
    pub loading: Loading,

    /// Whose arithmetic it has.
    pub pipeline: Pipeline,
    /// Where it cuts what comes towards the eye.
    pub near_plane: NearPlane,
    /// How it sorts a triangle's corners that have the same y.
    pub corner_order: CornerOrder,
    /// The geometry-mode flags without which it neither rejects nor clips a triangle. It starts with them set.
    pub clips_under: GeometryMode,
    /// In which order it clips at the sides of the guard band.
    pub clip_order: ClipOrder,
    /// A vertex that clipping makes has its fog worked out. Otherwise that is interpolated, in clip space.
    pub fogs_cut_vertices: bool,
    /// It turns y down the screen itself. Otherwise the list's viewport must.
    pub flips_y: bool,
    /// The steps of its screen depth to each of F3DEX2's, which end at 1023.
    pub depth_units: i16,
    /// A decal gets a steep slope of depth, which makes the RDP's test for one more lenient.
    pub steepens_decals: bool,
    /// The geometry-mode flags of its own effects, which the interpreter lacks.
    pub own_effects: GeometryMode,
    /// A vertex's y is rounded to a whole pixel, so that nothing needs stepping back to the start of its row.
    pub rounds_y_to_rows: bool,
    /// The slopes of edges are those of F3DEX2 up to 2.06: steeper at most, and from a coarser reciprocal.
    pub has_early_slopes: bool,
    /// `G_LIGHTING_POSITIONAL` turns on [point lights](crate::PointLight).
    pub has_point_lights: bool,
    /// Lighting with a light count of 0 never ends.
    pub needs_a_light: bool,
    /// A light's direction in model space is kept in the padding of its record, so loading one overwrites that.
    pub keeps_directions_in_lights: bool,

    /// It skips the texture loads of a material that is run twice in a row.
    pub skips_repeated_materials: bool,
    /// A call or a matrix push on a full stack is skipped. Otherwise it overwrites what follows the stack.
    pub guards_stacks: bool,
    /// `G_TEXTURE` keeps its on/off bit in the geometry mode, so clearing the whole mode turns texturing off.
    pub texture_is_geometry_flag: bool,
    /// `G_RDPSETOTHERMODE` also updates the RSP's copy, which `G_SETOTHERMODE_H` and `_L` start from.
    pub tracks_raw_other_mode: bool,
    /// A `G_SETOTHERMODE` field of 32 bits clears nothing, since the shift that makes its mask wraps.
    pub full_width_mode_clears_nothing: bool,
    /// `G_POPMTX` has the lights' directions worked out again, as `G_MTX` does.
    pub pop_moves_lights: bool,
    /// `G_CULLDL` also ends a list whose vertices are all beyond one plane of the guard band.
    pub culls_lists_by_guard_band: bool,
    /// `G_BRANCH_Z` also branches for a vertex at the very depth that it names.
    pub branches_at_equal_depth: bool,
}

/// What holds for a microcode unless it or an ancestor says otherwise.
pub(super) const COMMON: Row = Row {
    names: &[],
    builds: &[],
    releases: "".."",
    exact_release: "",
    family: Family::Fast3d,
    dialect: Dialect::Plain,
    encoding: Encoding::Fast3d,
    spare_opcodes: &[],
    build_macros: &[],
    cull_macro_wraps: false,
    vertex_slots: 32,
    lights: 7,
    call_depth: 18,
    // The SDK gives a task 1 KiB for its stack.
    matrix_depth: 16,
    clip_ratio: 1,
    loading: Loading::Unable,
    pipeline: Pipeline::Fast3d,
    near_plane: NearPlane::OfProjection,
    corner_order: CornerOrder::Stable,
    clips_under: GeometryMode::NONE,
    clip_order: ClipOrder::HighThenLow,
    fogs_cut_vertices: true,
    flips_y: true,
    depth_units: 1,
    steepens_decals: false,
    own_effects: GeometryMode::NONE,
    rounds_y_to_rows: false,
    has_early_slopes: false,
    has_point_lights: false,
    needs_a_light: false,
    keeps_directions_in_lights: false,
    skips_repeated_materials: false,
    guards_stacks: true,
    texture_is_geometry_flag: true,
    tracks_raw_other_mode: false,
    full_width_mode_clears_nothing: true,
    pop_moves_lights: true,
    culls_lists_by_guard_band: false,
    branches_at_equal_depth: true,
};

/// Microcodes that share their macros, from the oldest to the newest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// `gbi.h` as it stands.
    Fast3d,
    /// `gbi.h` with `F3DEX_GBI`.
    F3dex,
    /// `gbi.h` with `F3DEX_GBI_2`, which also moves three geometry-mode flags.
    F3dex2,
}

/// What a microcode makes of its family's commands, and so how much of it the interpreter can draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// It draws triangles, and the interpreter gives the same words.
    Plain,
    /// F3DEX3 has other lights, viewports and effects. The interpreter draws what F3DEX2 could, in F3DEX2's arithmetic.
    F3dex3,
    /// L3DEX draws lines, and the edges of triangles. The interpreter draws neither.
    Lines,
    /// S2DEX draws sprites and backgrounds. The interpreter draws neither.
    Sprites,
}

impl Dialect {
    /// Whether it fills triangles.
    #[inline]
    pub const fn has_triangles(self) -> bool {
        matches!(self, Self::Plain | Self::F3dex3)
    }
}

/// The code for matrices, lighting, projection, clipping and triangle set-up, which was written twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pipeline {
    /// That of Fast3D, which F3DEX 0.95 and 1.x and F3DLX keep.
    Fast3d,
    /// That of F3DEX2 and F3DZEX.
    F3dex2,
}

/// What counts as too near.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NearPlane {
    /// `z <= -w`.
    OfProjection,
    /// `w < 0`, in the `.NoN` builds. What is nearer than the projection's plane is drawn at depth 0.
    AtEye,
    /// The same, and nothing is too far either.
    AtEyeWithNoFarPlane,
    /// `w < 0`, but only the second of each two vertices that load is marked so, and the mark rejects nothing. The
    /// sides of the guard band meet at the eye, and cut away the rest.
    ///
    /// Source: the binaries of F3DEX.NoN and F3DLX.NoN 1.23.
    AtEyeForSecondOfPair,
}

/// An order of the guard band's four sides. The near and far planes come before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipOrder {
    /// High y, high x, low y, low x.
    HighThenLow,
    /// High x, low x, high y, low y.
    XThenY,
}

/// A way of sorting three corners by y. They differ only in ties.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CornerOrder {
    /// Ties stay in the order of the command.
    Stable,
    /// By a table of the three comparisons.
    F3dex,
    /// The first two are sorted, and the third is inserted: above the upper if it equals that, else below its equal.
    F3dex2,
}

/// How a microcode hands over to another. Both must do it in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loading {
    /// It can neither load nor be loaded.
    Unable,
    /// The new one starts as a task does, and cannot return from the calls under way.
    ///
    /// Source: the SDK's manual page for `gSPLoadUcode`.
    StartsAfresh,
    /// The matrices, viewport, perspective scale, segments, other modes and both stacks stay, and the rest is reset.
    ///
    /// Source: Mr-Wiseguy's disassembly of F3DEX2, which loads the new data above these.
    KeepsTransforms,
}
