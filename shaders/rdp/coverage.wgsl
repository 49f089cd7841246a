// Coverage: how much of a pixel a span covers, and what is stored of that.
//
// A pixel has eight samples, on a chequerboard of quarter pixels:
//     0 . 1 .
//     . 2 . 3
//     4 . 5 .
//     . 6 . 7

const SAMPLES_PER_PIXEL = 8;

// CVG_DST_*
const COVERAGE_CLAMP = 0u;
const COVERAGE_WRAP = 1u;
const COVERAGE_FULL = 2u;
const COVERAGE_SAVE = 3u;

struct Coverage {
    // 0 to 8.
    count: i32,
    // Without anti-aliasing, sample 0 alone decides whether the pixel is drawn.
    has_corner: bool,
    // The first covered sample, in quarter pixels. Shade and depth are taken there, so they never leave the primitive.
    offset: vec2i,
}

// Adding up `ONE_SAMPLE | bit` gives the count above a mask of the samples.
const ONE_SAMPLE = 0x100;

fn cover_sub_row(so_far: i32, x: i32, row: u32, left: i32, length: u32) -> i32 {
    let first = u32((x << 3u) - (left - i32(row & 1u) * 2));
    let with_first = select(so_far, so_far + (ONE_SAMPLE | (1 << (row * 2u))), first < length);
    return select(with_first, with_first + (ONE_SAMPLE | (2 << (row * 2u))), first + 4u < length);
}

fn cover(span: Span, x: i32) -> Coverage {
    var samples = cover_sub_row(0, x, 0u, span.left.x, span.length.x);
    samples = cover_sub_row(samples, x, 1u, span.left.y, span.length.y);
    samples = cover_sub_row(samples, x, 2u, span.left.z, span.length.z);
    samples = cover_sub_row(samples, x, 3u, span.left.w, span.length.w);
    // With no sample covered, this gives sample 0.
    let first = firstTrailingBit(samples | ONE_SAMPLE) & 7;
    let row = first >> 1u;
    return Coverage(samples >> 8u, (samples & 1) != 0, vec2i(((first & 1) << 1u) | (row & 1), row));
}

fn coverage_to_store(mode: Mode, count: i32, stored: i32, blends: bool) -> i32 {
    switch mode.coverage_destination {
        case COVERAGE_CLAMP: {
            // Unsigned, because a count of 0 without blending is stored as full.
            return i32(min(u32(count + select(-1, stored, blends)), u32(STORED_COVERAGE_FULL)));
        }
        case COVERAGE_WRAP: {
            return (count + stored) & STORED_COVERAGE_FULL;
        }
        case COVERAGE_FULL: {
            return STORED_COVERAGE_FULL;
        }
        default: {
            return stored;
        }
    }
}

