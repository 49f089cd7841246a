// The VI's two filters: anti-aliasing where a pixel is partly covered, and the dither filter where it is whole.

// Per channel, the two highest and the two lowest values so far.
struct Extremes {
    highest: vec3i,
    second_highest: vec3i,
    lowest: vec3i,
    second_lowest: vec3i,
}

fn consider(extremes: ptr<function, Extremes>, neighbor: u32) {
    if coverage_of(neighbor) == STORED_COVERAGE_FULL {
        let color = unpack_color(neighbor);
        let old = *extremes;
        *extremes = Extremes(
            max(old.highest, color),
            max(old.second_highest, min(old.highest, color)),
            min(old.lowest, color),
            min(old.second_lowest, max(old.lowest, color)),
        );
    }
}

// What lay behind a silhouette is gone, so the VI guesses it from six whole neighbours. Their second highest and second
// lowest should be the two surfaces; taking this pixel's colour from their sum leaves the other one.
fn antialias(index: u32, pixel: u32) -> u32 {
    let color = unpack_color(pixel);
    var extremes = Extremes(color, color, color, color);
    consider(&extremes, source[index - scan.width - 1u]);
    consider(&extremes, source[index - scan.width + 1u]);
    consider(&extremes, source[index - 2u]);
    consider(&extremes, source[index + 2u]);
    consider(&extremes, source[index + scan.width - 1u]);
    consider(&extremes, source[index + scan.width + 1u]);
    let background = extremes.second_highest + extremes.second_lowest - color;
    let uncovered = STORED_COVERAGE_FULL - coverage_of(pixel);
    return pack_color((color + (((background - color) * uncovered + 4) >> vec3u(3u))) & vec3i(0xff));
}

fn five_bit_channels(pixel: u32) -> u32 {
    return (pixel >> 3u) & (0x1fu * EACH_COLOR);
}

// In each channel's byte: 0 if the neighbour is darker, 1 if it is the same, 2 if it is brighter.
fn compare_channels(own: u32, neighbor: u32) -> u32 {
    let biased = five_bit_channels(neighbor) + (0x80u * EACH_COLOR - own);
    return ((biased >> 7u) & EACH_COLOR) + (((biased - EACH_COLOR) >> 7u) & EACH_COLOR);
}

// Dither trades low bits for a pattern. Moving one step towards each of the eight neighbours trades them back.
fn undo_dither(index: u32, pixel: u32) -> u32 {
    let own = five_bit_channels(pixel);
    let above = index - scan.width;
    let below = index + scan.width;
    let votes = compare_channels(own, source[above - 1u])
        + compare_channels(own, source[above])
        + compare_channels(own, source[above + 1u])
        + compare_channels(own, source[index - 1u])
        + compare_channels(own, source[index + 1u])
        + compare_channels(own, source[below - 1u])
        + compare_channels(own, source[below])
        + compare_channels(own, source[below + 1u]);
    return (pixel & ~OPAQUE) + votes - 8u * EACH_COLOR;
}

@compute @workgroup_size(SCAN_GROUP)
fn smooth_out(@builtin(global_invocation_id) id: vec3u) {
    let index = scan.first + id.x;
    let pixel = source[index];
    var color: u32;
    if coverage_of(pixel) == STORED_COVERAGE_FULL {
        color = undo_dither(index, pixel);
    } else {
        color = antialias(index, pixel);
    }
    output[index] = color | (pixel & OPAQUE);
}

