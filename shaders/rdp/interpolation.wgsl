// A span's attributes at one pixel.

// Quirk: the RDP carries one bit more than a value needs, and takes the top quarter of that range as negative. For a
// channel, 256..=383 is too bright and saturates, but 384..=511 is below zero. So a channel that is driven far past
// white turns black. `range` is the number of proper values.
fn unwrap_overflow(value: i32, range: i32) -> i32 {
    return ((value + range / 2) & (2 * range - 1)) - range / 2;
}

fn unwrap_channels(color: vec4i) -> vec4i {
    return vec4i(
        unwrap_overflow(color.r, 256),
        unwrap_overflow(color.g, 256),
        unwrap_overflow(color.b, 256),
        unwrap_overflow(color.a, 256),
    );
}

fn saturate_channels(color: vec4i) -> vec4i {
    return clamp(color, vec4i(0), vec4i(255));
}

fn shade_at(span: Span, primitive: Primitive, x: i32, offset: Pair) -> vec4i {
    let at_corner = (span.shade + primitive.shade_step * x) >> vec4u(14u);
    let steps = primitive.shade_coarse_steps;
    let to_sample = vec4i(
        pair_dot(steps.r, offset),
        pair_dot(steps.g, offset),
        pair_dot(steps.b, offset),
        pair_dot(steps.a, offset),
    );
    return saturate_channels(unwrap_channels(((at_corner << vec4u(2u)) + to_sample) >> vec4u(4u)));
}

// Gives 18 bits: 15.3.
fn depth_at(span: Span, primitive: Primitive, x: i32, offset: Pair) -> i32 {
    let at_corner = (span.stwz.w + primitive.stwz_step.w * x) >> 10u;
    let to_sample = primitive.depth_coarse_step * unsigned_halves(offset);
    let depth = ((at_corner << 2u) + to_sample.x + to_sample.y) >> 5u;
    return clamp(unwrap_overflow(depth, FARTHEST_DEPTH + 1), 0, FARTHEST_DEPTH);
}

// How many pixels the RDP still has to walk in this span, after the one at `x`.
fn pixels_left(span: Span, primitive: Primitive, x: i32) -> i32 {
    return select(x - span.first_x, span.last_x - x, primitive.direction > 0);
}

// Texture coordinates are always taken at the pixel's corner.
fn stw_at(span: Span, primitive: Primitive, x: i32) -> vec3i {
    return span.stwz.xyz + primitive.stwz_step.xyz * x;
}

