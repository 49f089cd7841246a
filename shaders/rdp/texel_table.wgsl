// A short cut for the CPU, on which scattered reads are dear: a tile's texels, wrapped and decoded beforehand.
//
// The table has a `Column` for each texel, in rows that are one longer than the tile's. So a footprint is four words in
// a row. `decode_texels.wgsl` makes it.

@group(0) @binding(9) var<storage> texel_table: array<u32>;

fn quad_at(mode: Mode, memory: u32, tile: Tile, point: Point) -> Quad {
    if !band_is(BAND_HAS_TEXEL_TABLE) {
        return fetch_quad(mode, memory, tile, point);
    }
    let first = tile.table_start + u32(pair_dot(point.texel & tile.table_mask, tile.table_strides));
    let words = vec4u(texel_table[first], texel_table[first + 1u], texel_table[first + 2u], texel_table[first + 3u]);
    return Quad(words.xy, words.zw, select(0u, point.fraction, has(mode, MODE_SAMPLE_QUAD)));
}

