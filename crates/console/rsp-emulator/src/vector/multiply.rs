//! The multipliers and the accumulator.
//!
//! `VMUD*` and `VMUL*` replace the accumulator, and `VMAD*` and `VMAC*` add to it. The four partial products of two
//! 16.16 numbers are L (fractions), M and N (an integer and a fraction) and H (integers).

use bytemuck::must_cast;
use wide::i32x8;

use super::VectorUnit;
use super::lanes::{LANES, Lanes, ZERO, add_with_carry, sign, unsigned};
use crate::instruction::Operands;

/// A signed 48-bit number for each lane.
#[derive(Clone, Copy, Default)]
pub(super) struct Accumulator {
    high: Lanes,
    middle: Lanes,
    pub(super) low: Lanes,
}

/// Half of the middle part's lowest bit.
const ROUNDING: Accumulator = Accumulator { high: ZERO, middle: ZERO, low: Lanes::splat(i16::MIN) };

impl Accumulator {
    /// `2 * s * t`, both signed.
    fn of_fractions(s: Lanes, t: Lanes) -> Self {
        let (upper, lower) = (s.mul_keep_high(t), s * t);
        Self { high: sign(upper), middle: (upper << 1) - sign(lower), low: lower << 1 }
    }

    /// `s * t >> 16`, both unsigned.
    fn of_low(s: Lanes, t: Lanes) -> Self {
        Self { high: ZERO, middle: ZERO, low: unsigned(s).mul_keep_high(unsigned(t)).cast_signed() }
    }

    /// `integer * fraction`, of which only the first is signed.
    fn of_middle(integer: Lanes, fraction: Lanes) -> Self {
        let upper = integer.mul_keep_high(fraction) + (integer & sign(fraction));
        Self { high: sign(upper), middle: upper, low: integer * fraction }
    }

    /// `s * t << 16`, both signed.
    fn of_high(s: Lanes, t: Lanes) -> Self {
        Self { high: s.mul_keep_high(t), middle: s * t, low: ZERO }
    }

    /// A carry's flag is -1, so it is subtracted.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        let (low, low_carry) = add_with_carry(self.low, other.low);
        let (middle, middle_carry) = add_with_carry(self.middle, other.middle);
        let carried_through = low_carry & middle.simd_eq(Lanes::splat(-1));
        Self { high: self.high + other.high - middle_carry - carried_through, middle: middle - low_carry, low }
    }

    /// The upper 32 bits, clamped to a signed lane.
    #[inline(always)]
    fn signed(self) -> Lanes {
        let (first, second) =
            if cfg!(target_endian = "big") { (self.high, self.middle) } else { (self.middle, self.high) };
        let upper: i32x8 = must_cast([first.interleave_low(second), first.interleave_high(second)]);
        Lanes::from_i32x8_saturate(upper)
    }

    /// The upper 32 bits, but 0 below zero and 0xFFFF above 0x7FFF.
    fn unsigned(self) -> Lanes {
        (self.middle | sign(self.middle) | self.high.simd_gt(ZERO)) & !sign(self.high)
    }

    /// The low part, but 0 and 0xFFFF where [`signed`](Self::signed) clamps.
    #[inline(always)]
    fn fraction(self) -> Lanes {
        self.high.simd_eq(sign(self.middle)).bitselect(self.low, !sign(self.high))
    }

    fn to_integers(self) -> [i64; LANES] {
        let [high, middle, low] = [self.high, self.middle, self.low].map(Lanes::to_array);
        std::array::from_fn(|it| {
            i64::from(high[it]) << 32 | i64::from(middle[it] as u16) << 16 | i64::from(low[it] as u16)
        })
    }

    fn of_integers(values: [i64; LANES]) -> Self {
        let part = |shift: u32| Lanes::from_array(values.map(|value| (value >> shift) as i16));
        Self { high: part(32), middle: part(16), low: part(0) }
    }
}

impl VectorUnit {
    #[inline(always)]
    fn replace(&mut self, product: Accumulator) -> Accumulator {
        self.accumulator = product;
        product
    }

    #[inline(always)]
    fn add(&mut self, product: Accumulator) -> Accumulator {
        self.replace(self.accumulator.plus(product))
    }

    #[inline(always)]
    pub(crate) fn vmulf(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.replace(Accumulator::of_fractions(s, t).plus(ROUNDING)).signed()
    }

    #[inline(always)]
    pub(crate) fn vmulu(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.replace(Accumulator::of_fractions(s, t).plus(ROUNDING)).unsigned()
    }

    #[inline(always)]
    pub(crate) fn vmacf(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.add(Accumulator::of_fractions(s, t)).signed()
    }

    #[inline(always)]
    pub(crate) fn vmacu(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.add(Accumulator::of_fractions(s, t)).unsigned()
    }

    #[inline(always)]
    pub(crate) fn vmudl(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.replace(Accumulator::of_low(s, t)).low
    }

    #[inline(always)]
    pub(crate) fn vmadl(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.add(Accumulator::of_low(s, t)).fraction()
    }

    #[inline(always)]
    pub(crate) fn vmudm(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.replace(Accumulator::of_middle(s, t)).middle
    }

    #[inline(always)]
    pub(crate) fn vmadm(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.add(Accumulator::of_middle(s, t)).signed()
    }

    #[inline(always)]
    pub(crate) fn vmudn(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.replace(Accumulator::of_middle(t, s)).low
    }

    #[inline(always)]
    pub(crate) fn vmadn(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.add(Accumulator::of_middle(t, s)).fraction()
    }

    #[inline(always)]
    pub(crate) fn vmudh(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.replace(Accumulator::of_high(s, t)).signed()
    }

    #[inline(always)]
    pub(crate) fn vmadh(&mut self, s: Lanes, t: Lanes) -> Lanes {
        self.add(Accumulator::of_high(s, t)).signed()
    }

    /// Reads a part of the accumulator.
    #[inline(always)]
    pub(crate) fn vsar(&mut self, operands: &Operands) {
        *self.register_mut(operands.d) = match operands.e {
            8 => self.accumulator.high,
            9 => self.accumulator.middle,
            10 => self.accumulator.low,
            _ => ZERO,
        };
    }
}

/// The instructions for MPEG's inverse quantisation. No recorded result that we test against covers them.
impl VectorUnit {
    pub(crate) fn vmulq(&mut self, s: Lanes, t: Lanes) -> Lanes {
        let products = Accumulator::of_high(s, t).to_integers();
        self.quantise(products.map(|product| if product < 0 { product + (31 << 16) } else { product }))
    }

    /// Makes the accumulator's bits from 21 up odd, by a step towards zero.
    pub(crate) fn vmacq(&mut self, _: Lanes, _: Lanes) -> Lanes {
        const STEP: i64 = 1 << 21;
        self.quantise(self.accumulator.to_integers().map(|value| match value {
            _ if value & STEP != 0 => value,
            ..0 => value + STEP,
            STEP.. => value - STEP,
            _ => value,
        }))
    }

    fn quantise(&mut self, values: [i64; LANES]) -> Lanes {
        self.accumulator = Accumulator::of_integers(values);
        Accumulator::of_integers(values.map(|value| value >> 1)).signed() & Lanes::splat(!0xF)
    }

    pub(crate) fn vrndp(&mut self, s_number: u8, t: Lanes) -> Lanes {
        self.round(s_number, t & !sign(self.accumulator.high))
    }

    pub(crate) fn vrndn(&mut self, s_number: u8, t: Lanes) -> Lanes {
        self.round(s_number, t & sign(self.accumulator.high))
    }

    /// Adds `t` to the low part, or to the middle if the number of `vs` is odd.
    fn round(&mut self, s_number: u8, t: Lanes) -> Lanes {
        let (middle, low) = if s_number.is_multiple_of(2) { (sign(t), t) } else { (t, ZERO) };
        self.add(Accumulator { high: sign(t), middle, low }).signed()
    }
}
