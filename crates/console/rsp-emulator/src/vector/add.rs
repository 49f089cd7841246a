//! The adders. The accumulator gets each result before it is clamped. A flag is -1, so a carry is subtracted.

use super::VectorUnit;
use super::lanes::{Lanes, ZERO, add_with_carry, is_below, sign};

impl VectorUnit {
    /// `s + t + carry`.
    #[inline(always)]
    pub(crate) fn vadd(&mut self, s: Lanes, t: Lanes) -> Lanes {
        let carry = self.take_carry();
        self.accumulator.low = s + t - carry;
        // The lesser has room for the carry, unless the sum is clamped anyway.
        s.min(t).saturating_sub(carry).saturating_add(s.max(t))
    }

    /// `s - t - carry`.
    #[inline(always)]
    pub(crate) fn vsub(&mut self, s: Lanes, t: Lanes) -> Lanes {
        let carry = self.take_carry();
        self.accumulator.low = s - t + carry;
        let with_carry = t.saturating_sub(carry);
        let unspent_carry = carry & with_carry.simd_eq(t);
        s.saturating_sub(with_carry).saturating_add(unspent_carry)
    }

    /// Clears all of `VCO`.
    pub(super) fn take_carry(&mut self) -> Lanes {
        self.not_equal = ZERO;
        std::mem::take(&mut self.carry)
    }

    /// `t` times the sign of `s`.
    #[inline(always)]
    pub(crate) fn vabs(&mut self, s: Lanes, t: Lanes) -> Lanes {
        let complemented = (t & !s.simd_eq(ZERO)) ^ sign(s);
        self.accumulator.low = complemented - sign(s);
        complemented.saturating_sub(sign(s))
    }

    #[inline(always)]
    pub(crate) fn vaddc(&mut self, s: Lanes, t: Lanes) -> Lanes {
        let (sum, carry) = add_with_carry(s, t);
        (self.carry, self.not_equal) = (carry, ZERO);
        self.through_accumulator(sum)
    }

    #[inline(always)]
    pub(crate) fn vsubc(&mut self, s: Lanes, t: Lanes) -> Lanes {
        (self.carry, self.not_equal) = (is_below(s, t), !s.simd_eq(t));
        self.through_accumulator(s - t)
    }

    /// Quirk: the functions that the manual leaves out, such as `VSUBB`, give zero and put the sum in the accumulator.
    pub(crate) fn reserved(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.accumulator.low = s + t;
        ZERO
    }
}
