// The colour combiner: (a - b) * c + d, once or twice, and what then happens to alpha and coverage.

// Where an input comes from. The host turns every register into a constant.
const FROM_ZERO = 0u;
const FROM_SHADE = 1u;
const FROM_FIRST_TEXEL = 2u;
const FROM_SECOND_TEXEL = 3u;
// The texture unit runs ahead, so the last cycle's TEXEL1 is the next pixel's first texel.
const FROM_NEXT_TEXEL = 4u;
const FROM_COMBINED = 5u;
const FROM_DETAIL_FRACTION = 6u;
const FROM_NOISE = 7u;
const FROM_CONSTANT = 8u;

// The sources and constants are those of a, b, c and d.
struct CombinerCycle {
    color_sources: vec4u,
    alpha_sources: vec4u,
    constants: array<vec4i, 4>,
    // Not zero if the colour's c is the alpha of its source.
    scales_by_alpha: u32,
    padding: array<u32, 3>,
}

struct CombinerInputs {
    shade: vec4i,
    texels: Texels,
    next_texel: vec4i,
    combined: vec4i,
    noise: i32,
}

fn combiner_input(inputs: CombinerInputs, source: u32, constant: vec4i) -> vec4i {
    switch source {
        case FROM_ZERO: { return vec4i(0); }
        case FROM_SHADE: { return inputs.shade; }
        case FROM_FIRST_TEXEL: { return inputs.texels.first; }
        case FROM_SECOND_TEXEL: { return inputs.texels.second; }
        case FROM_NEXT_TEXEL: { return inputs.next_texel; }
        case FROM_COMBINED: { return inputs.combined; }
        case FROM_DETAIL_FRACTION: { return vec4i(inputs.texels.detail_fraction); }
        // Three random bits above 0x20.
        case FROM_NOISE: { return unwrap_channels(vec4i(((inputs.noise >> 6u) & 0x1c0) | 0x20)); }
        default: { return constant; }
    }
}

struct CombinerTerms {
    a: vec4i,
    b: vec4i,
    c: vec4i,
    d: vec4i,
}

fn combiner_term(inputs: CombinerInputs, color_source: u32, alpha_source: u32, constant: vec4i) -> vec4i {
    return vec4i(combiner_input(inputs, color_source, constant).rgb, combiner_input(inputs, alpha_source, constant).a);
}

fn combiner_terms(cycle: CombinerCycle, inputs: CombinerInputs) -> CombinerTerms {
    let colors = cycle.color_sources;
    let alphas = cycle.alpha_sources;
    var c = combiner_term(inputs, colors.z, alphas.z, cycle.constants[2]);
    if cycle.scales_by_alpha != 0u {
        c = vec4i(combiner_input(inputs, colors.z, cycle.constants[2]).aaa, c.a);
    }
    // Quirk: c alone is a plain nine-bit signed number, so a value of 256 or more scales by a negative amount.
    c = ((c + 0x100) & vec4i(0x1ff)) - 0x100;
    return CombinerTerms(
        combiner_term(inputs, colors.x, alphas.x, cycle.constants[0]),
        combiner_term(inputs, colors.y, alphas.y, cycle.constants[1]),
        c,
        combiner_term(inputs, colors.w, alphas.w, cycle.constants[3]),
    );
}

// Gives eight fraction bits, rounded.
fn combiner_sum(terms: CombinerTerms) -> vec4i {
    return (terms.a - terms.b) * terms.c + (terms.d << vec4u(8u)) + 0x80;
}

// Not yet saturated: the second cycle sees the first one's overflow.
fn combiner_result(sum: vec4i) -> vec4i {
    return unwrap_channels(sum >> vec4u(8u));
}

// The chroma key: the further the sum is from zero in any channel, the lower the alpha.
fn key_alpha(mode: Mode, sum: vec3i) -> i32 {
    let distance = (sum << vec3u(15u)) >> vec3u(15u);
    // Quirk: a positive sum that lies halfway between two sixteenths counts as the nearer to zero.
    let rounds_up = (distance > vec3i(0)) & ((distance & vec3i(0xf)) == vec3i(8));
    let margin = (mode.key_width << vec3u(4u)) - abs(distance) + select(vec3i(0), vec3i(0x10), rounds_up);
    return clamp(min(margin.r, min(margin.g, margin.b)), 0, 255);
}

struct AlphaAndCoverage {
    alpha: i32,
    coverage: i32,
}

// Cut-out surfaces scale coverage by alpha, and anti-aliased ones give the blender their coverage in place of alpha.
fn settle_alpha(mode: Mode, alpha: i32, coverage: i32, dither: i32) -> AlphaAndCoverage {
    // 255 counts as 256, so that opaque leaves coverage whole.
    let whole_alpha = select(alpha, 256, alpha == 255);
    var coverage_as_alpha = coverage << 5u;
    if has(mode, MODE_COVERAGE_TIMES_ALPHA) {
        coverage_as_alpha = (whole_alpha * coverage + 4) >> 3u;
    }
    let chosen = select(whole_alpha + dither, coverage_as_alpha, has(mode, MODE_ALPHA_FROM_COVERAGE));
    return AlphaAndCoverage(min(chosen, 255), coverage_as_alpha >> 5u);
}

