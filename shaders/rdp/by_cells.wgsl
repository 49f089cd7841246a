// The order of work on a GPU: each invocation owns one pixel, and runs through the spans that may cover it.

@group(0) @binding(9) var<storage> spans: array<Span>;
// First, for each cell and one more, where its list starts. Then the lists: indices into `spans`, in draw order.
@group(0) @binding(10) var<storage> cells: array<u32>;

fn quad_at(mode: Mode, memory: u32, tile: Tile, point: Point) -> Quad {
    return fetch_quad(mode, memory, tile, point);
}

@compute @workgroup_size(CELL_WIDTH, WORKGROUP_ROWS)
fn draw_cells(@builtin(global_invocation_id) id: vec3u) {
    let cell = (id.y * band.stride + id.x) / CELL_WIDTH;
    for (var entry = cells[cell]; entry < cells[cell + 1u]; entry++) {
        let span = spans[cells[entry]];
        let primitive = primitives[span.primitive];
        draw_pixel(modes[primitive.mode], span, primitive, id.xy);
    }
}
