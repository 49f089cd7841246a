// Fill and copy modes. They write 64 bits at a time, past the combiner, the depth unit and the blender.

// The fill colour repeats through memory, whatever the size of a pixel.
fn fill_pixel(mode: Mode, address: i32) -> u32 {
    switch band.format {
        case PIXEL_RGBA32: {
            return mode.fill_color;
        }
        case PIXEL_I8: {
            return (mode.fill_color << (u32(address) << 3u)) >> 24u;
        }
        default: {
            return with_hidden_bits((mode.fill_color << (u32(address) << 4u)) >> 16u);
        }
    }
}

struct Copied {
    pixel: u32,
    is_visible: bool,
}

// Texture coordinates step once for each 64 bits, and the texels between follow one another. Nothing is clamped.
fn copy_pixel(mode: Mode, span: Span, primitive: Primitive, x: i32) -> Copied {
    let is_8_bit = band.format == PIXEL_I8;
    let step_log = select(2u, 3u, is_8_bit);
    let walked = (select(span.last_x - x, x - span.first_x, primitive.direction > 0) * band.source_step) >> 16u;
    let within_step = walked & ((1 << step_log) - 1);
    let st = project(mode, stw_at(span, primitive, (walked >> step_log) * primitive.direction)).st;

    let tile = tiles[primitive.tile_ranges[0].x];
    let first_texel = (shift_coordinates(tile, st) - tile.origin) >> vec2u(5u);
    var address = texel_address(tile, wrap_texel(tile, first_texel + vec2i(within_step, 0)));
    if !is_8_bit && !has(mode, MODE_PALETTE) {
        address &= ~3u;
    }
    var bits = read_nibbles(primitive.texture_memory, address);
    if has(mode, MODE_PALETTE) {
        bits = read_palette(primitive.texture_memory, tile, bits, u32(within_step & 3));
    }

    let compares = has(mode, MODE_ALPHA_COMPARE);
    if is_8_bit {
        return Copied(bits >> 24u, !compares | (i32(bits >> 24u) >= mode.blend_color.a));
    }
    return Copied(with_hidden_bits(bits >> 16u), !compares | ((bits & 0x10000u) != 0u));
}

