// The order of work on a CPU: one primitive at a time, whose spans the host has cut into pieces as long as a vector.
// No two pieces share a pixel. `primitives` and `modes` hold only that primitive's.

// A piece holds its first x, and above that an index into `spans`.
const PIECE_SPAN_SHIFT = 16u;

@group(0) @binding(9) var<storage> spans: array<Span, BLOCK_ROWS>;
@group(0) @binding(10) var<storage> pieces: array<u32>;
// The row in the band of the first span.
@group(0) @binding(11) var<uniform> first_row: u32;

@compute @workgroup_size(CELL_WIDTH)
fn draw_pieces(@builtin(global_invocation_id) id: vec3u) {
    let piece = pieces[id.y];
    let index = (piece >> PIECE_SPAN_SHIFT) & (BLOCK_ROWS - 1u);
    let x = id.x + (piece & ((1u << PIECE_SPAN_SHIFT) - 1u));
    draw_pixel(modes[0], spans[index], primitives[0], vec2u(x, first_row + index));
}
