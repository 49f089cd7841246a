// The pixel pipeline. Each invocation owns one pixel, and runs through the spans that may cover it in draw order.

// What memory holds for the pixel.
struct Pixel {
    color: u32,
    depth: u32,
    author: u32,
}

// Where a pixel is.
struct Position {
    // As the rasteriser counts, which may be past the image's right edge.
    screen: vec2i,
    // In pixels from the start of RDRAM.
    address: i32,
}

fn combine_first(mode: Mode, inputs: CombinerInputs) -> vec4i {
    if mode.cycle_type != CYCLE_TWO {
        return vec4i(0);
    }
    return combiner_result(combiner_sum(combiner_terms(mode.combiner[0], inputs)));
}

// A pixel as it leaves the combiner.
struct Fragment {
    color: vec3i,
    alpha: i32,
    coverage: i32,
    // For each cycle of the blender.
    shade_alphas: vec2i,
    // What alpha compare looks at.
    compared_alpha: i32,
}

fn shade_fragment(mode: Mode, span: Span, primitive: Primitive, at: vec2i, coverage: Coverage, noise: i32) -> Fragment {
    let texels = sample_textures(mode, span, primitive, at.x, false);
    var inputs = CombinerInputs(shade_at(span, primitive, at.x, coverage.offset), texels, vec4i(0), vec4i(0), noise);
    inputs.combined = combine_first(mode, inputs);
    let dither = alpha_dither_at(mode, at, noise);
    var fragment: Fragment;
    fragment.shade_alphas = vec2i(min(inputs.shade.a + dither, 255));

    // Quirk: the stages overlap, so by the last cycle some values are already those of the next pixel in the span. In
    // 2-cycle mode that goes for the shade alpha, and for the alpha that is compared, which is the first cycle's too.
    if has(mode, MODE_NEEDS_NEXT_PIXEL) {
        let next_x = at.x + primitive.direction;
        let next_coverage = cover(span, next_x);
        let is_last = pixels_left(span, primitive, at.x) == 0;
        let between_rows = (mode.cycle_type == CYCLE_TWO && span.run_length >= LEAST_TWO_CYCLE_RUN) & is_last;
        var next = inputs;
        next.shade = shade_at(span, primitive, next_x, next_coverage.offset);
        next.texels = sample_textures(mode, span, primitive, next_x, between_rows);
        inputs.next_texel = next.texels.first;
        if mode.cycle_type == CYCLE_TWO {
            let next_alpha = saturate_channels(combine_first(mode, next)).a;
            fragment.compared_alpha = settle_alpha(mode, next_alpha, next_coverage.count, dither).alpha;
            fragment.shade_alphas.y = min(next.shade.a + dither, 255);
        }
    }

    let terms = combiner_terms(mode.combiner[1], inputs);
    let sum = combiner_sum(terms);
    let combined = saturate_channels(combiner_result(sum));
    let settled = settle_alpha(mode, combined.a, coverage.count, dither);
    fragment.color = combined.rgb;
    fragment.alpha = settled.alpha;
    fragment.coverage = settled.coverage;
    if has(mode, MODE_CHROMA_KEY) {
        fragment.color = saturate_channels(terms.a).rgb;
        fragment.alpha = select(key_alpha(mode, sum.rgb), settled.alpha, has(mode, MODE_ALPHA_FROM_COVERAGE));
    }
    if mode.cycle_type == CYCLE_ONE {
        fragment.compared_alpha = fragment.alpha;
    }
    return fragment;
}

fn passes_alpha_compare(mode: Mode, alpha: i32, noise: i32) -> bool {
    if !has(mode, MODE_ALPHA_COMPARE) {
        return true;
    }
    return alpha >= select(mode.blend_color.a, (noise >> 16u) & 0xff, has(mode, MODE_NOISY_THRESHOLD));
}

fn write_color(pixel: ptr<function, Pixel>, primitive: Primitive, color: u32) {
    (*pixel).color = color;
    (*pixel).author = primitive.author;
    if band_is(BAND_DEPTH_IS_COLOR) {
        (*pixel).depth = color;
    }
}

fn write_depth(pixel: ptr<function, Pixel>, depth: u32) {
    (*pixel).depth = depth;
    if band_is(BAND_DEPTH_IS_COLOR) {
        (*pixel).color = depth;
    }
}

// 1- and 2-cycle modes.
fn draw_shaded(
    pixel: ptr<function, Pixel>,
    touch: ptr<function, Touch>,
    mode: Mode,
    span: Span,
    primitive: Primitive,
    position: Position,
) {
    let at = position.screen;
    let coverage = cover(span, at.x);
    let antialias = has(mode, MODE_ANTIALIAS);
    var depth = 0;
    var relation = UNTESTED_DEPTH;
    if has(mode, MODE_DEPTH_COMPARE | MODE_DEPTH_UPDATE) {
        depth = depth_at(span, primitive, at.x, coverage.offset);
    }
    if has(mode, MODE_DEPTH_COMPARE) {
        relation = relate_depth(primitive, depth, (*pixel).depth);
    }

    let is_inside = select(coverage.has_corner, coverage.count != 0, antialias);
    if watches() {
        let unshaded = select(select(VERDICT_MISSED, VERDICT_CORNER_UNCOVERED, coverage.count != 0), VERDICT_BEHIND, is_inside);
        *touch = Touch(unshaded, coverage.count, depth, relation.stored, 0u);
    }

    if is_inside & may_be_visible(relation) {
        let noise = noise_at(mode, at);
        let fragment = shade_fragment(mode, span, primitive, at, coverage, noise);
        // Without a read, the console's blender still holds the last colour that it did read. Ours holds black.
        var memory = StoredPixel(vec3i(0), STORED_COVERAGE_FULL);
        if has(mode, MODE_IMAGE_READ) {
            memory = decode_pixel(band.format, (*pixel).color);
        }
        let overflows = fragment.coverage + memory.coverage >= SAMPLES_PER_PIXEL;
        let verdict = test_depth(mode, relation, depth, fragment.coverage, overflows);
        let is_covered = !antialias | (verdict.coverage != 0);
        if watches() {
            let is_off_surface = mode.depth_mode == DEPTH_DECAL;
            let by_depth = select(VERDICT_BEHIND, VERDICT_OFF_SURFACE, is_off_surface);
            (*touch).verdict = select(by_depth, select(VERDICT_NO_COVERAGE, VERDICT_ALPHA_TOO_LOW, is_covered), verdict.passes);
            (*touch).color = pack_rgba(fragment.color, fragment.alpha);
        }

        if verdict.passes & is_covered & passes_alpha_compare(mode, fragment.compared_alpha, noise) {
            // Anti-aliasing blends only within one surface. The VI deals with silhouettes, from the stored coverage.
            let blends = has(mode, MODE_FORCE_BLEND) | (antialias & !overflows & relation.not_ahead);
            if watches() {
                (*touch).verdict = select(VERDICT_DRAWN, VERDICT_BLENDED, blends & has(mode, MODE_IMAGE_READ));
            }
            let steepness = primitive.depth_slope_log - relation.stored_slope_log;
            var inputs = BlenderInputs(fragment.color, fragment.alpha, fragment.shade_alphas.x, memory, steepness);
            if mode.cycle_type == CYCLE_TWO {
                inputs.color = blend_first(mode, inputs);
                inputs.shade_alpha = fragment.shade_alphas.y;
            }
            let color = dither_color(mode, blend_last(mode, inputs, blends, overflows), at, noise);
            let stored = StoredPixel(color, coverage_to_store(mode, verdict.coverage, memory.coverage, blends));
            write_color(pixel, primitive, encode_pixel(band.format, stored, position.address));
            if has(mode, MODE_DEPTH_UPDATE) {
                write_depth(pixel, encode_depth(depth, primitive.depth_slope_log));
            }
        }
    }
}

fn draw_span(pixel: ptr<function, Pixel>, touch: ptr<function, Touch>, span: Span, in_image: vec2i) {
    let primitive = primitives[span.primitive];
    let mode = modes[primitive.mode];
    let screen = in_image + vec2i(span.wraps * band.width, -span.wraps);
    let position = Position(screen, in_image.x + (band.first_address + in_image.y * band.width));
    if mode.cycle_type <= CYCLE_TWO {
        draw_shaded(pixel, touch, mode, span, primitive, position);
    } else if (screen.x >= span.first_x) & (screen.x <= span.last_x) {
        (*touch).verdict = VERDICT_DRAWN;
        (*touch).coverage = SAMPLES_PER_PIXEL;
        if mode.cycle_type == CYCLE_FILL {
            write_color(pixel, primitive, fill_pixel(mode, position.address));
        } else {
            let copied = copy_pixel(mode, span, primitive, screen.x);
            if copied.is_visible {
                write_color(pixel, primitive, copied.pixel);
            } else {
                (*touch).verdict = VERDICT_ALPHA_TOO_LOW;
            }
        }
    }
}

@compute @workgroup_size(CELL_WIDTH, WORKGROUP_ROWS)
fn draw(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) workgroup: vec3u) {
    let cell = id.y * band.cells_per_row + workgroup.x;
    let first = cells[cell];
    let end = cells[cell + 1u];
    if first == end {
        return;
    }
    let index = id.y * band.cells_per_row * CELL_WIDTH + id.x;
    var pixel = Pixel(color_image[index], 0u, 0u);
    if band_is(BAND_DEPTH_IS_COLOR) {
        pixel.depth = pixel.color;
    } else if band_is(BAND_HAS_DEPTH) {
        pixel.depth = depth_image[index];
    }

    for (var entry = first; entry < end; entry++) {
        let span = spans[cells[entry]];
        var touch = Touch(VERDICT_MISSED, 0, 0, 0, 0u);
        draw_span(&pixel, &touch, span, vec2i(i32(id.x), band.top + i32(id.y)));
        if watches() {
            note_touch(touch, span, pixel.color, cell, index, id.x - workgroup.x * CELL_WIDTH);
        }
    }

    color_image[index] = pixel.color;
    if band_is(BAND_HAS_DEPTH) {
        depth_image[index] = pixel.depth;
    }
    if band_is(BAND_HAS_AUTHORS) && pixel.author != 0u {
        authors[index] = pixel.author;
    }
}
