// The blender: (p * a + m * b) / (a + b), with five-bit factors.

// G_BL_*, for p and m.
const BLEND_PIXEL = 0u;
const BLEND_MEMORY = 1u;
const BLEND_BLEND_COLOR = 2u;
const BLEND_FOG_COLOR = 3u;
// For a.
const BLEND_PIXEL_ALPHA = 0u;
const BLEND_FOG_ALPHA = 1u;
const BLEND_SHADE_ALPHA = 2u;
const BLEND_NO_ALPHA = 3u;
// For b.
const BLEND_ONE_MINUS_A = 0u;
const BLEND_MEMORY_COVERAGE = 1u;
const BLEND_ONE = 2u;

struct BlenderCycle {
    p: u32,
    a: u32,
    m: u32,
    b: u32,
}

struct BlenderInputs {
    color: vec3i,
    alpha: i32,
    shade_alpha: i32,
    memory: StoredPixel,
    // How many times the pixel's depth slope doubles that in memory; negative if it is flatter.
    steepness: i32,
}

fn blender_color(mode: Mode, inputs: BlenderInputs, source: u32) -> vec3i {
    switch source {
        case BLEND_PIXEL: { return inputs.color; }
        case BLEND_MEMORY: { return inputs.memory.color; }
        case BLEND_BLEND_COLOR: { return mode.blend_color.rgb; }
        default: { return mode.fog_color.rgb; }
    }
}

// Gives a and b.
fn blender_factors(mode: Mode, cycle: BlenderCycle, inputs: BlenderInputs) -> vec2i {
    var alpha = 0;
    switch cycle.a {
        case BLEND_PIXEL_ALPHA: { alpha = inputs.alpha; }
        case BLEND_FOG_ALPHA: { alpha = mode.fog_color.a; }
        case BLEND_SHADE_ALPHA: { alpha = inputs.shade_alpha; }
        default: {}
    }
    let a = alpha >> 3u;
    switch cycle.b {
        case BLEND_ONE_MINUS_A: { return vec2i(a, 31 - a); }
        case BLEND_MEMORY_COVERAGE: {
            // Of two faces that meet in a pixel, the one seen more nearly edge-on weighs less. Both weights are
            // multiples of four here, with b counting as one more.
            let shifts = vec2u(clamp(vec2i(inputs.steepness, -inputs.steepness), vec2i(0), vec2i(4)));
            return vec2i((a >> shifts.x) & 0x1c, ((inputs.memory.coverage << 2u) >> shifts.y) | 3);
        }
        case BLEND_ONE: { return vec2i(a, 31); }
        default: { return vec2i(a, 0); }
    }
}

// b counts as one more, so that a and 1 - a add up to 32.
fn weighted_sum(p: vec3i, m: vec3i, factors: vec2i) -> vec3i {
    return p * factors.x + m * (factors.y + 1);
}

// Takes the factors to add up to one. Quirk: a sum past 255 wraps.
fn assume_unit_weight(sum: vec3i) -> vec3i {
    return (sum >> vec3u(5u)) & vec3i(0xff);
}

// The hardware divides 11 bits by 4 without restoring: each step subtracts the divisor if the last one carried, and
// else adds it. Quirk: it keeps three bits of remainder, so a divisor above 8 gives nonsense, which we reproduce.
// The three channels run side by side, a byte each.
fn divide_in_steps(sum: vec3i, divisor: u32) -> vec3i {
    let negated = 16u - divisor;
    let low_bits = pack_color((sum >> vec3u(2u)) & vec3i(0xff));
    var remainders = (pack_color((sum >> vec3u(10u)) & vec3i(7)) + negated * EACH_COLOR) & (7u * EACH_COLOR);
    var carries = 0u;
    var quotients = 0u;
    for (var bit = 7; bit >= 0; bit--) {
        let subtracts = (carries << 8u) - carries;
        let addends = ((negated * EACH_COLOR) & subtracts) | ((divisor * EACH_COLOR) & ~subtracts);
        let totals = (remainders << 1u) + ((low_bits >> u32(bit & 7)) & EACH_COLOR) + addends;
        remainders = totals & (7u * EACH_COLOR);
        carries = (totals >> 4u) & EACH_COLOR;
        quotients = (quotients << 1u) | carries;
    }
    return unpack_color(quotients);
}

// Where the divisor is at most 8 and the quotient fits a byte, those steps come to a plain division.
fn divide_by_weight(sum: vec3i, factors: vec2i) -> vec3i {
    let divisor = (factors.x >> 2u) + (factors.y >> 2u) + 1;
    let plain_divisor = clamp(divisor, 1, 8);
    var quotient = ((sum >> vec3u(2u)) & vec3i(0x7ff)) / plain_divisor;
    if factors.x + factors.y >= 4 * plain_divisor {
        quotient = divide_in_steps(sum, u32(divisor) & 0xfu);
    }
    return quotient & vec3i(0xff);
}

// The first of two cycles always blends. This is where fog goes on.
fn blend_first(mode: Mode, inputs: BlenderInputs) -> vec3i {
    let cycle = mode.blender[0];
    let p = blender_color(mode, inputs, cycle.p);
    let m = blender_color(mode, inputs, cycle.m);
    return assume_unit_weight(weighted_sum(p, m, blender_factors(mode, cycle, inputs)));
}

fn blend_last(mode: Mode, inputs: BlenderInputs, blends: bool, overflows: bool) -> vec3i {
    let cycle = mode.blender[1];
    let p = blender_color(mode, inputs, cycle.p);
    let m = blender_color(mode, inputs, cycle.m);
    // Five-bit factors would let some of m through an opaque pixel.
    let is_opaque = (cycle.a == BLEND_PIXEL_ALPHA && cycle.b == BLEND_ONE_MINUS_A) & (inputs.alpha == 255);
    var color = p;
    if blends & !is_opaque {
        let factors = blender_factors(mode, cycle, inputs);
        let sum = weighted_sum(p, m, factors);
        if has(mode, MODE_FORCE_BLEND) {
            color = assume_unit_weight(sum);
        } else {
            color = divide_by_weight(sum, factors);
        }
    }
    // A translucent mesh adds up coverage along its shared edges, and takes colour only once, when that wraps.
    if has(mode, MODE_COLOR_ON_COVERAGE) {
        color = select(m, color, overflows);
    }
    return color;
}

