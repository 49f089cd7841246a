// The tile unit: from texture coordinates to the texels around them.

// A tile descriptor, decoded by the host. Vectors hold s and t.
struct Tile {
    // The shift, as one to the left and then one to the right.
    shift_left: vec2u,
    shift_right: vec2u,
    // In 1/32 texel. Without clamping, `clamp_from` and `least` are out of reach.
    origin: vec2i,
    clamp_from: vec2i,
    clamp_to: vec2i,
    least: vec2i,
    // In texels. Without wrapping, `mask` is all ones; without mirroring, `mirror_bit` is zero.
    mask: vec2i,
    mirror_bit: vec2i,
    // Which of the eight it is.
    number: i32,
    // TEXEL_*
    format: u32,
    // In texture memory, counted in four-bit nibbles. A texel takes `1 << size_log` of them.
    address: i32,
    row_length: i32,
    size_log: u32,
    // Addresses wrap at the end of texture memory, or at its middle when the upper half has another use.
    address_mask: i32,
    // The upper four bits of a four-bit index, in place.
    palette: u32,
    // Not zero if copy mode packs the texels into bytes.
    copies_reds: u32,
}

// The 2x2 texels around a point.
struct Footprint {
    near: vec2i,
    far: vec2i,
    // In 1/32 of the way from `near` to `far`.
    fraction: vec2i,
}

fn shift_coordinates(tile: Tile, st: vec2i) -> vec2i {
    return (clamp(st, vec2i(-0x8000), vec2i(0x7fff)) << tile.shift_left) >> tile.shift_right;
}

fn wrap_texel(tile: Tile, texel: vec2i) -> vec2i {
    return select(texel, ~texel, (texel & tile.mirror_bit) != vec2i(0)) & tile.mask;
}

fn footprint(tile: Tile, st: vec2i) -> Footprint {
    let shifted = shift_coordinates(tile, st);
    let inside = select(max(shifted - tile.origin, tile.least), tile.clamp_to, shifted >= tile.clamp_from);
    let texel = inside >> vec2u(5u);
    var near = wrap_texel(tile, texel);
    var far = wrap_texel(tile, texel + 1);
    // Quirk: the row number has eight bits, and the second row is found by adding a difference to it.
    far.y = (near.y & 0xff) + max(far.y - near.y, -0xff);
    near.y &= 0xff;
    return Footprint(near, far, inside & vec2i(ONE_TEXEL - 1));
}

