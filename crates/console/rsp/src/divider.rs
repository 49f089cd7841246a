//! The divider's two results as plain bits, for an emulator of the processor.

use crate::fixed::Fixed;

/// What `VRCP` gives: about `2^31 / input`.
#[inline]
pub fn reciprocal(input: i32) -> i32 {
    Fixed(input).half_reciprocal_estimate().0
}

/// What `VRSQ` gives: about `2^31 / sqrt(input)`.
#[inline]
pub fn inverse_root(input: i32) -> i32 {
    Fixed(input).inverse_root_estimate().0
}
