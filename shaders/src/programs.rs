//! Which files make up each shader. WGSL has no imports, so they are joined in this order.

/// A shader as the name and text of each of its files.
pub type Program = &'static [(&'static str, &'static str)];

macro_rules! program {
    ($($path:literal),* $(,)?) => {
        &[$((concat!("shaders/", $path), include_str!(concat!("../", $path)))),*]
    };
}

/// The RDP's pixel pipeline. Its entry point is `draw`.
pub const RDP: Program = program![
    "common/bits.wgsl",
    "common/pixel_format.wgsl",
    "rdp/buffers.wgsl",
    "rdp/mode.wgsl",
    "rdp/coverage.wgsl",
    "rdp/interpolation.wgsl",
    "rdp/perspective.wgsl",
    "rdp/level_of_detail.wgsl",
    "rdp/tile.wgsl",
    "rdp/texture_memory.wgsl",
    "rdp/texture_filter.wgsl",
    "rdp/texture_unit.wgsl",
    "rdp/dither.wgsl",
    "rdp/combiner.wgsl",
    "rdp/depth.wgsl",
    "rdp/blender.wgsl",
    "rdp/fill_and_copy.wgsl",
    "rdp/watch.wgsl",
    "rdp/pipeline.wgsl",
];

/// The video interface. Its entry points are stages, each of which reads what the one before wrote.
pub const VI: Program =
    program!["common/bits.wgsl", "common/pixel_format.wgsl", "vi/fetch.wgsl", "vi/filter.wgsl", "vi/divot.wgsl"];
