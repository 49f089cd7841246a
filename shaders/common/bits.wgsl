// Bit fields and packed channels.

// A 1 in each of the three low bytes. Times a value, it puts that value in red, green and blue.
const EACH_COLOR = 0x010101u;

// WGSL takes a shift's count modulo 32, but naga leaves that to the driver, for which more is undefined. So the
// translator refuses a count that it cannot see to be in range.
fn shift_count(count: i32) -> u32 {
    return u32(count & 31);
}

fn sign_extend(value: i32, bits: u32) -> i32 {
    return (value << (32u - bits)) >> (32u - bits);
}

// Red is the lowest byte, as it is in an RGBA image on the host.
fn pack_color(color: vec3i) -> u32 {
    return u32(color.r | (color.g << 8u) | (color.b << 16u));
}

fn unpack_color(packed: u32) -> vec3i {
    return vec3i((vec3u(packed) >> vec3u(0u, 8u, 16u)) & vec3u(0xffu));
}

