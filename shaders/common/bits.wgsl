// Bit fields.

// WGSL takes a shift's count modulo 32, but naga leaves that to the driver, for which more is undefined. So the
// translator refuses a count that it cannot see to be in range.
fn shift_count(count: i32) -> u32 {
    return u32(count & 31);
}

fn sign_extend(value: i32, bits: u32) -> i32 {
    return (value << (32u - bits)) >> (32u - bits);
}

