// The texture filter. It weighs three texels, not four: the corners of that half of the footprint which holds the
// point.

// Chroma has one sample to two texels.
fn chroma_footprint(luma: Footprint) -> Footprint {
    let near_s = signed_halves(luma.near).x;
    let far_s = (2 * signed_halves(luma.far).x - near_s) >> 1u;
    let fraction_s = ((near_s & 1) << 4u) | (unsigned_halves(luma.fraction).x >> 1u);
    return Footprint(
        low_and_high(u32(near_s >> 1u), luma.near),
        low_and_high(u32(far_s), luma.far),
        low_and_high(u32(fraction_s), luma.fraction),
    );
}

fn weigh(texel: Texel, weight: Pair) -> Texel {
    return Texel(pair_mul(texel.x, weight), pair_mul(texel.y, weight));
}

fn filter_tile(mode: Mode, memory: u32, tile: Tile, st: vec2i, filters: bool) -> Texel {
    var around = footprint(tile, st);
    if tile.format == TEXEL_CHROMA {
        around = chroma_footprint(around);
    }
    // Quirk: point sampling through a palette still filters, between the four copies of one entry.
    let uses_fraction = has(mode, MODE_SAMPLE_QUAD | MODE_PALETTE);
    if !has(mode, MODE_SAMPLE_QUAD) {
        around.far = around.near;
    }
    let fraction = unsigned_halves(around.fraction);
    let in_far_half = fraction.x + fraction.y >= ONE_TEXEL;
    let corner_address = texel_address(tile, select(around.near, around.far, in_far_half));
    let across_address = texel_address(tile, low_and_high(around.far, around.near));
    let below_address = texel_address(tile, low_and_high(around.near, around.far));
    let weights = vec2u(select(fraction, ONE_TEXEL - fraction.yx, in_far_half)) * BOTH_HALVES;
    next_stage();
    let corner = fetch_texel(mode, memory, tile, corner_address, 0u);
    if !(filters && uses_fraction) {
        return corner;
    }
    let across = fetch_texel(mode, memory, tile, across_address, select(1u, 2u, in_far_half));
    let below = fetch_texel(mode, memory, tile, below_address, select(2u, 1u, in_far_half));
    let corner_weight = u32(ONE_TEXEL) * BOTH_HALVES - weights.x - weights.y;
    var sum = weigh(corner, corner_weight) + weigh(across, weights.x) + weigh(below, weights.y);
    if has(mode, MODE_MID_TEXEL) {
        if around.fraction == u32(ONE_TEXEL / 2) * BOTH_HALVES {
            let fourth = fetch_texel(mode, memory, tile, texel_address(tile, around.near), 3u);
            sum = (corner + across + below + fourth) << vec2u(3u);
        }
    }
    return ((sum + u32(ONE_TEXEL / 2) * BOTH_HALVES) >> vec2u(5u)) & Texel(0xffu * BOTH_HALVES);
}

