// Two 16-bit numbers in one word, or four bytes. A CPU has an instruction or two for each `pair_` and `bytes_`
// function, which its translation calls in place of the body here.

alias Pair = u32;

// Times a value, it puts that value in both halves.
const BOTH_HALVES = 0x00010001u;

// The low half of `a` and the high half of `b`.
fn pair_join(a: Pair, b: Pair) -> Pair {
    return (a & 0xffffu) | (b & 0xffff0000u);
}

fn pair_lows(a: Pair, b: Pair) -> Pair {
    return pair_join(a, b << 16u);
}

fn pair_highs(a: Pair, b: Pair) -> Pair {
    return pair_join(a >> 16u, b);
}

fn pair_of_low(a: Pair) -> Pair {
    return pair_lows(a, a);
}

fn pair_of_high(a: Pair) -> Pair {
    return pair_highs(a, a);
}

fn make_pair(halves: vec2i) -> Pair {
    return pair_lows(u32(halves.x), u32(halves.y));
}

fn in_both_halves(value: i32) -> Pair {
    return pair_of_low(u32(value));
}

fn unsigned_halves(pair: Pair) -> vec2i {
    return vec2i(vec2u(pair & 0xffffu, pair >> 16u));
}

fn signed_halves(pair: Pair) -> vec2i {
    return vec2i(vec2u(pair << 16u, pair)) >> vec2u(16u);
}

fn pair_add(a: Pair, b: Pair) -> Pair {
    return make_pair(unsigned_halves(a) + unsigned_halves(b));
}

fn pair_sub(a: Pair, b: Pair) -> Pair {
    return make_pair(unsigned_halves(a) - unsigned_halves(b));
}

// Unsigned, and never below zero.
fn pair_excess(a: Pair, b: Pair) -> Pair {
    return make_pair(max(unsigned_halves(a) - unsigned_halves(b), vec2i(0)));
}

fn pair_mul(a: Pair, b: Pair) -> Pair {
    return make_pair(unsigned_halves(a) * unsigned_halves(b));
}

// The upper 16 bits of each unsigned product.
fn pair_mul_high(a: Pair, b: Pair) -> Pair {
    return make_pair((unsigned_halves(a) * unsigned_halves(b)) >> vec2u(16u));
}

fn shift_halves_left(a: Pair, count: u32) -> Pair {
    return pair_mul(a, BOTH_HALVES << count);
}

// Unsigned, and by at least one.
fn shift_halves_right(a: Pair, count: u32) -> Pair {
    return pair_mul_high(a, BOTH_HALVES << (16u - count));
}

// The rest of those on pairs are signed.
fn pair_saturate(low: i32, high: i32) -> Pair {
    return make_pair(clamp(vec2i(low, high), vec2i(-0x8000), vec2i(0x7fff)));
}

// Each product, less 15 fraction bits.
fn pair_mul_round(a: Pair, b: Pair) -> Pair {
    return make_pair((signed_halves(a) * signed_halves(b) + 0x4000) >> vec2u(15u));
}

fn pair_min(a: Pair, b: Pair) -> Pair {
    return make_pair(min(signed_halves(a), signed_halves(b)));
}

fn pair_max(a: Pair, b: Pair) -> Pair {
    return make_pair(max(signed_halves(a), signed_halves(b)));
}

// All ones in each half where `a` is greater.
fn pair_greater(a: Pair, b: Pair) -> Pair {
    return make_pair(-vec2i(signed_halves(a) > signed_halves(b)));
}

fn pair_dot(a: Pair, b: Pair) -> i32 {
    let products = signed_halves(a) * signed_halves(b);
    return products.x + products.y;
}

fn unsigned_bytes(word: u32) -> vec4u {
    return (vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
}

fn word_of_bytes(bytes: vec4u) -> u32 {
    return bytes.x | (bytes.y << 8u) | (bytes.z << 16u) | (bytes.w << 24u);
}

fn bytes_min(a: u32, b: u32) -> u32 {
    return word_of_bytes(min(unsigned_bytes(a), unsigned_bytes(b)));
}

fn bytes_max(a: u32, b: u32) -> u32 {
    return word_of_bytes(max(unsigned_bytes(a), unsigned_bytes(b)));
}

// In each half, the sum of its two unsigned bytes, each times a signed one.
fn bytes_dot(bytes: u32, factors: u32) -> Pair {
    let signed_factors = vec4i(vec4u(factors) << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u);
    let products = vec4i(unsigned_bytes(bytes)) * signed_factors;
    return pair_saturate(products.x + products.y, products.z + products.w);
}

