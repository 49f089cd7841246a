// The RDP's other modes and colour registers, decoded by the host. Arrays are indexed by cycle.

struct Mode {
    // 1-cycle mode runs only the second combiner cycle and the first blender cycle. The host puts both in slot 1.
    combiner: array<CombinerCycle, 2>,
    blender: array<BlenderCycle, 2>,
    fog_color: Color,
    blend_color: Color,
    // K0 to K3, doubled and plus one.
    yuv_factors: vec4i,
    // Each channel's width in 4.8.
    key_width: vec3i,
    // MODE_*
    flags: u32,
    // CYCLE_*
    cycle_type: u32,
    // DEPTH_*
    depth_mode: u32,
    // COVERAGE_*
    coverage_destination: u32,
    // DITHER_*
    color_dither: u32,
    // ALPHA_DITHER_*
    alpha_dither: u32,
    // How many of the two texture cycles the combiner has a use for.
    texture_cycles: u32,
    // In 1/32 texel.
    least_detail: i32,
    fill_color: u32,
}

const CYCLE_ONE = 0u;
const CYCLE_TWO = 1u;
const CYCLE_COPY = 2u;
const CYCLE_FILL = 3u;

const MODE_ALPHA_COMPARE = 1u << 0u;
const MODE_NOISY_THRESHOLD = 1u << 1u;
const MODE_ANTIALIAS = 1u << 2u;
const MODE_DEPTH_COMPARE = 1u << 3u;
const MODE_DEPTH_UPDATE = 1u << 4u;
const MODE_IMAGE_READ = 1u << 5u;
const MODE_COLOR_ON_COVERAGE = 1u << 6u;
const MODE_COVERAGE_TIMES_ALPHA = 1u << 7u;
const MODE_ALPHA_FROM_COVERAGE = 1u << 8u;
const MODE_FORCE_BLEND = 1u << 9u;
const MODE_CHROMA_KEY = 1u << 10u;
const MODE_CONVERT_FIRST_TEXEL = 1u << 11u;
// The second cycle's flag is the next bit.
const MODE_FILTERS = 1u << 12u;
const MODE_MID_TEXEL = 1u << 14u;
const MODE_SAMPLE_QUAD = 1u << 15u;
const MODE_PALETTE = 1u << 16u;
const MODE_DETAIL_PICKS_TILE = 1u << 17u;
const MODE_SHARPEN = 1u << 18u;
const MODE_DETAIL_TEXTURE = 1u << 19u;
const MODE_PERSPECTIVE = 1u << 20u;
const MODE_INTERLACED = 1u << 21u;

// The host works these out from the rest, so that unused units can be passed over.
const MODE_NEEDS_DETAIL = 1u << 22u;
const MODE_NEEDS_NOISE = 1u << 23u;
const MODE_NEEDS_NEXT_PIXEL = 1u << 24u;

// Whether any of the flags is set.
fn has(mode: Mode, flags: u32) -> bool {
    return (mode.flags & flags) != 0u;
}

