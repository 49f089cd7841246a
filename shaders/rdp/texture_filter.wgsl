// The texture filter. It weighs three texels, not four: the corners of that half of the footprint which holds the
// point.

// Chroma has one sample to two texels.
fn chroma_footprint(luma: Footprint) -> Footprint {
    let far_s = (2 * luma.far.x - luma.near.x) >> 1u;
    let fraction_s = ((luma.near.x & 1) << 4u) | (luma.fraction.x >> 1u);
    return Footprint(vec2i(luma.near.x >> 1u, luma.near.y), vec2i(far_s, luma.far.y), vec2i(fraction_s, luma.fraction.y));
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
    let in_far_half = around.fraction.x + around.fraction.y >= ONE_TEXEL;
    let corner = fetch_texel(mode, memory, tile, select(around.near, around.far, in_far_half), 0u);
    if !(filters && uses_fraction) {
        return corner;
    }
    let across = fetch_texel(mode, memory, tile, vec2i(around.far.x, around.near.y), select(1u, 2u, in_far_half));
    let below = fetch_texel(mode, memory, tile, vec2i(around.near.x, around.far.y), select(2u, 1u, in_far_half));
    let weights = vec2u(select(around.fraction, ONE_TEXEL - around.fraction.yx, in_far_half));
    // Differences borrow between the halves of a word, but each half's sum is positive, so the borrows cancel.
    var sum = (corner << vec2u(5u)) + (across - corner) * weights.x + (below - corner) * weights.y;
    if has(mode, MODE_MID_TEXEL) {
        if all(around.fraction == vec2i(ONE_TEXEL / 2)) {
            sum = (corner + across + below + fetch_texel(mode, memory, tile, around.near, 3u)) << vec2u(3u);
        }
    }
    return ((sum + u32(ONE_TEXEL / 2) * BOTH_CHANNELS) >> vec2u(5u)) & Texel(0xffu * BOTH_CHANNELS);
}

