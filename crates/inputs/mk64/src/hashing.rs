//! Numbers that look random, and are the same on every run.

/// Sixty-four well-mixed bits for each number; 0 for 0.
pub(crate) fn scatter(number: u64) -> u64 {
    let product = number.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (product ^ product >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}
