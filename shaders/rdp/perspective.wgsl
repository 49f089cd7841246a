// The perspective divider: s/w and t/w, by way of a table of reciprocals.

// An entry of `reciprocals` holds 1/w in its high half, and in its low half the fall to the next entry.
const RECIPROCAL_COUNT = 64u;

struct Projected {
    // In 1/32 texel. The quotient has 17 bits, of which the tile unit later keeps 16.
    st: vec2i,
    // The quotient did not fit, or w was not positive.
    overflowed: bool,
}

// The divider sees only the whole parts. That is coarse enough to show as steps in a large picture, so there all three
// values first move up as far as they fit.
fn whole_parts(stw: vec3i) -> vec3i {
    var raised = stw;
    if band_is(BAND_SCALED) {
        let magnitudes = stw ^ (stw >> vec3u(31u));
        raised <<= vec3u(shift_count(countLeadingZeros(magnitudes.x | magnitudes.y | magnitudes.z) - 1));
    }
    return raised >> vec3u(16u);
}

fn project(mode: Mode, stw: vec3i) -> Projected {
    if !has(mode, MODE_PERSPECTIVE) {
        return Projected(stw.xy >> vec2u(16u), false);
    }
    let whole = whole_parts(stw);
    let w = whole.z;
    // With its highest bit moved to bit 14, w's next six bits pick an entry, and the last eight lie between two.
    let highest_bit = i32(firstLeadingBit(u32(w)));
    let mantissa = w << shift_count(14 - highest_bit);
    let entry = reciprocals[u32(mantissa >> 8u) & (RECIPROCAL_COUNT - 1u)];
    let reciprocal = (entry >> 16u) + ((-(entry & 0xffff) * (mantissa & 0xff)) >> 8u);
    let quotient = (whole.xy * (reciprocal << 1u)) >> vec2u(shift_count(highest_bit));
    let st = select(quotient, vec2i(0x7fff), w <= 0);
    return Projected(st, (w <= 0) | any(vec2u(quotient + 0x10000) > vec2u(0x1ffffu)));
}

