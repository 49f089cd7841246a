//! Comparisons and clip tests. Each picks between its operands, and leaves flags.

use super::VectorUnit;
use super::lanes::{Lanes, ZERO, add_with_carry, is_below, sign};

impl VectorUnit {
    /// After `VSUBC` of the low halves of 32-bit numbers: whether those were less.
    fn low_halves_are_less(&self) -> Lanes {
        self.carry & self.not_equal
    }

    #[inline(always)]
    pub(crate) fn vlt(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.pick(s.simd_lt(t) | s.simd_eq(t) & self.low_halves_are_less(), s, t)
    }

    #[inline(always)]
    pub(crate) fn vge(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.pick(s.simd_gt(t) | s.simd_eq(t) & !self.low_halves_are_less(), s, t)
    }

    #[inline(always)]
    pub(crate) fn veq(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.pick(s.simd_eq(t) & !self.not_equal, s, t)
    }

    #[inline(always)]
    pub(crate) fn vne(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.pick(!s.simd_eq(t) | self.not_equal, s, t)
    }

    #[inline(always)]
    fn pick(&mut self, holds: Lanes, s: Lanes, t: Lanes) -> Lanes {
        (self.compare, self.clip) = (holds, ZERO);
        self.vmrg(s, t)
    }

    #[inline(always)]
    pub(crate) fn vmrg(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.take_carry();
        self.through_accumulator(self.compare.bitselect(s, t))
    }

    /// Clips `s` to `-t..=t`, as the high halves of 32-bit numbers. `VCL` goes on from its flags.
    #[inline(always)]
    pub(crate) fn vch(&mut self, s: Lanes, t: Lanes) -> Lanes {
        let signs_differ = sign(s ^ t);
        let bound = (t ^ signs_differ) - signs_differ;
        let past_bound = s - bound;
        self.compare = signs_differ.bitselect(!past_bound.simd_gt(ZERO), sign(t));
        self.clip = signs_differ.bitselect(sign(t), !sign(past_bound));
        self.carry = signs_differ;
        self.extension = signs_differ & past_bound.simd_eq(Lanes::splat(-1));
        self.not_equal = !(past_bound.simd_eq(ZERO) | self.extension);
        self.clipped(signs_differ, s, bound)
    }

    /// The same for the low halves. They decide only where the high ones could not.
    #[inline(always)]
    pub(crate) fn vcl(&mut self, s: Lanes, t: Lanes) -> Lanes {
        let (signs_differ, is_open) = (self.carry, !self.not_equal);
        let (sum, carry) = add_with_carry(s, t);
        let is_zero = sum.simd_eq(ZERO);
        let is_under = self.extension.bitselect(is_zero | !carry, is_zero & !carry);
        self.compare = (is_open & signs_differ).bitselect(is_under, self.compare);
        self.clip = (is_open & !signs_differ).bitselect(!is_below(s, t), self.clip);
        (self.carry, self.not_equal, self.extension) = (ZERO, ZERO, ZERO);
        self.clipped(signs_differ, s, (t ^ signs_differ) - signs_differ)
    }

    /// Clips `s` to `!t..=t`.
    #[inline(always)]
    pub(crate) fn vcr(&mut self, s: Lanes, t: Lanes) -> Lanes {
        let signs_differ = sign(s ^ t);
        let bound = t ^ signs_differ;
        self.compare = signs_differ.bitselect(!s.simd_gt(bound), sign(t));
        self.clip = signs_differ.bitselect(sign(t), !s.simd_lt(bound));
        (self.carry, self.not_equal, self.extension) = (ZERO, ZERO, ZERO);
        self.clipped(signs_differ, s, bound)
    }

    #[inline(always)]
    fn clipped(&mut self, signs_differ: Lanes, s: Lanes, bound: Lanes) -> Lanes {
        self.through_accumulator(signs_differ.bitselect(self.compare, self.clip).bitselect(bound, s))
    }
}
