// Makes one tile's part of the table in `texel_table.wgsl`. Each invocation owns a column.

// No table has more columns.
const MAX_TABLE_COLUMNS = 0x8000u;

@group(0) @binding(0) var<uniform> decoded_tile: Tile;
// Which copy of the palette to use.
@group(0) @binding(1) var<uniform> palette_bank: u32;
@group(0) @binding(2) var<storage> texture_memories: array<u32>;
// The two words of each column.
@group(0) @binding(3) var<storage, read_write> reds_and_blues: array<u32>;
@group(0) @binding(4) var<storage, read_write> greens_and_alphas: array<u32>;

@compute @workgroup_size(1)
fn decode_texels(@builtin(global_invocation_id) id: vec3u) {
    let index = i32(id.x & (MAX_TABLE_COLUMNS - 1u));
    let strides = unsigned_halves(decoded_tile.table_strides);
    let row_length = max(strides.y >> 1u, 1);
    let around = footprint(decoded_tile, make_pair(vec2i(index % row_length, index / row_length)));
    let column = fetch_column(0u, decoded_tile, around.near, around.far, vec2u(palette_bank));
    reds_and_blues[id.x] = column.x;
    greens_and_alphas[id.x] = column.y;
}
