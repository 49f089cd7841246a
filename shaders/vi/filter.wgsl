// The VI's two filters: anti-aliasing where a pixel is partly covered, and the dither filter where it is whole
// (OS_VI_DITHER_FILTER_ON).

// Per channel, the two highest and the two lowest values so far.
struct Extremes {
    highest: u32,
    second_highest: u32,
    lowest: u32,
    second_lowest: u32,
}

// Only a whole neighbour counts. The pixel itself, with which the extremes start, changes nothing in its place.
fn with_neighbor(extremes: Extremes, pixel: u32, neighbor: u32) -> Extremes {
    let color = select(pixel, neighbor, coverage_of(neighbor) == STORED_COVERAGE_FULL);
    return Extremes(
        bytes_max(extremes.highest, color),
        clamp_bytes(color, extremes.second_highest, extremes.highest),
        bytes_min(extremes.lowest, color),
        clamp_bytes(color, extremes.lowest, extremes.second_lowest),
    );
}

// Moves two channels an eighth of the way to the background for each sample that is not covered:
//     channel + (((background - channel) * samples + 4) >> 3)
fn mix_background(channels: Pair, background: Pair, samples: i32) -> Pair {
    let change = pair_mul_round(pair_sub(background, channels), in_both_halves(samples << 12u));
    return pair_add(channels, change) & FULL_CHANNELS;
}

// What lay behind a silhouette is gone, so the VI guesses it from six whole neighbours. Their second highest and second
// lowest should be the two surfaces; taking this pixel's colour from their sum leaves the other one.
fn antialias(index: u32, pixel: u32) -> u32 {
    var extremes = Extremes(pixel, pixel, pixel, pixel);
    extremes = with_neighbor(extremes, pixel, source[index - scan.width - 1u]);
    extremes = with_neighbor(extremes, pixel, source[index - scan.width + 1u]);
    extremes = with_neighbor(extremes, pixel, source[index - 2u]);
    extremes = with_neighbor(extremes, pixel, source[index + 2u]);
    extremes = with_neighbor(extremes, pixel, source[index + scan.width - 1u]);
    extremes = with_neighbor(extremes, pixel, source[index + scan.width + 1u]);
    let color = unpack_color(pixel);
    // The pixel lies between those two, so no byte borrows or carries.
    let background = unpack_color(extremes.second_highest - pixel + extremes.second_lowest);
    let uncovered = STORED_COVERAGE_FULL - coverage_of(pixel);
    let red_blue = mix_background(color.x, background.x, uncovered);
    return pack_color(Color(red_blue, mix_background(color.y, background.y, uncovered)));
}

const FIVE_BITS = 0xf8u * EACH_COLOR;
const FIVE_BIT_STEP = 8u * EACH_COLOR;

fn vote(neighbor: u32, limits: vec2u) -> u32 {
    return clamp_bytes(neighbor & FIVE_BITS, limits.x, limits.y);
}

// Dither trades low bits for a pattern. Moving one step towards each of the eight neighbours trades them back:
//     channel + the sum of sign((neighbor >> 3) - (channel >> 3))
fn undo_dither(index: u32, pixel: u32) -> u32 {
    let own = pixel & FIVE_BITS;
    // One five-bit step down and one up, as far as a byte allows.
    let limits = vec2u(
        bytes_max(own, FIVE_BIT_STEP) - FIVE_BIT_STEP,
        bytes_min(own, FIVE_BITS - FIVE_BIT_STEP) + FIVE_BIT_STEP,
    );
    let above = index - scan.width;
    let below = index + scan.width;
    let votes = vote(source[above - 1u], limits)
        + vote(source[above], limits)
        + vote(source[above + 1u], limits)
        + vote(source[index - 1u], limits)
        + vote(source[index + 1u], limits)
        + vote(source[below - 1u], limits)
        + vote(source[below], limits)
        + vote(source[below + 1u], limits);
    // Their mean, above the pixel's own low bits.
    return (votes >> 3u) + (pixel & (7u * EACH_COLOR));
}

@compute @workgroup_size(SCAN_GROUP)
fn smooth_out(@builtin(global_invocation_id) id: vec3u) {
    let index = scan.first + id.x;
    let pixel = source[index];
    var color = pixel;
    if coverage_of(pixel) == STORED_COVERAGE_FULL {
        if is_on(FILTER_DITHER) {
            color = undo_dither(index, pixel);
        }
    } else if is_on(FILTER_ANTIALIAS) {
        color = antialias(index, pixel);
    }
    output[index] = color | (pixel & OPAQUE);
}

