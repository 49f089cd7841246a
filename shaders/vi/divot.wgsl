// The divot filter (OS_VI_DIVOT_ON). Anti-aliasing leaves one-pixel notches where silhouettes cross; a median along
// the row fills them.

@compute @workgroup_size(SCAN_GROUP)
fn fill_divots(@builtin(global_invocation_id) id: vec3u) {
    let index = scan.first + id.x;
    let before = source[index - 1u];
    let after = source[index + 1u];
    var pixel = source[index];
    if is_on(FILTER_DIVOT) && coverage_of(before & pixel & after) != STORED_COVERAGE_FULL {
        // median(before, pixel, after)
        pixel = clamp_bytes(pixel, bytes_min(before, after), bytes_max(before, after));
    }
    output[index] = pixel | OPAQUE;
}
