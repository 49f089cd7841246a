// The order of work on a CPU: one primitive at a time, on pieces of its spans that are as long as a vector. No two
// pieces share a pixel. `primitives` and `modes` hold only that primitive's, and y counts its spans.

@group(0) @binding(10) var<storage> spans: array<Span, BLOCK_ROWS>;
// The row in the band of the first span.
@group(0) @binding(11) var<uniform> first_row: u32;

@compute @workgroup_size(CELL_WIDTH)
fn draw_pieces(@builtin(global_invocation_id) id: vec3u) {
    draw_pixel(modes[0], spans[id.y & (BLOCK_ROWS - 1u)], primitives[0], vec2u(id.x, first_row + id.y));
}
