// Two 16-bit numbers in one word. A CPU has an instruction for each `pair_` function, which its translation calls in
// place of the body here.

alias Pair = u32;

// Times a value, it puts that value in both halves.
const BOTH_HALVES = 0x00010001u;

fn make_pair(halves: vec2i) -> Pair {
    return u32((halves.x & 0xffff) | (halves.y << 16u));
}

fn low_and_high(low: Pair, high: Pair) -> Pair {
    return (low & 0xffffu) | (high & 0xffff0000u);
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

// The rest are signed.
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

