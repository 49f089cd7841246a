// The video interface's first stage, and what its stages share.
//
// The VI finds a pixel's neighbours by address, so the left and right edges see the ends of the rows around them. Each
// stage therefore treats the image as one long row. Between stages, a pixel is a packed colour below its coverage.

struct Scan {
    // The distance to the pixel below.
    width: u32,
    // Where the stage starts to write. The filters also read around that.
    first: u32,
    // PIXEL_*
    format: u32,
    // The distance to the pixel below in the picture, whose rows have padding.
    stride: u32,
    // FILTER_*: those that are on.
    filters: u32,
}

const FILTER_ANTIALIAS = 1u;
const FILTER_DITHER = 2u;
const FILTER_DIVOT = 4u;

// A workgroup works on this many pixels.
const SCAN_GROUP = 64u;
// A 1 in each of the three low bytes. Times a value, it puts that value in red, green and blue.
const EACH_COLOR = 0x010101u;
const COVERAGE_SHIFT = 24u;
const OPAQUE = 0xff000000u;

@group(0) @binding(0) var<uniform> scan: Scan;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

fn is_on(filter_bit: u32) -> bool {
    return (scan.filters & filter_bit) != 0u;
}

fn coverage_of(pixel: u32) -> i32 {
    return i32(pixel >> COVERAGE_SHIFT);
}

fn clamp_bytes(bytes: u32, low: u32, high: u32) -> u32 {
    return bytes_min(bytes_max(bytes, low), high);
}

// Takes the picture by rows, and leaves their padding out.
@compute @workgroup_size(SCAN_GROUP)
fn fetch(@builtin(global_invocation_id) id: vec3u) {
    if i32(id.x) < i32(scan.width) {
        let pixel = decode_pixel(scan.format, source[id.x + id.y * scan.stride]);
        let index = id.x + (scan.first + id.y * scan.width);
        let coverage = select(STORED_COVERAGE_FULL, pixel.coverage, is_on(FILTER_ANTIALIAS));
        output[index] = pack_color(pixel.color) | (u32(coverage) << COVERAGE_SHIFT);
    }
}

// In place of all other stages: shows memory as it is, with five-bit channels widened so that white is 255.
@compute @workgroup_size(SCAN_GROUP)
fn widen(@builtin(global_invocation_id) id: vec3u) {
    var pixel = pack_color(decode_pixel(scan.format, source[id.x]).color);
    if scan.format == PIXEL_RGBA16 {
        pixel |= (pixel >> 5u) & (7u * EACH_COLOR);
    }
    output[id.x] = pixel | OPAQUE;
}

