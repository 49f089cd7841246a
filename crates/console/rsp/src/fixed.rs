//! The microcode's numbers.
//!
//! The RSP's lanes are 16 bits wide, so it holds an s15.16 number as two halves and sums partial products in a 48-bit
//! accumulator. In range, that is ordinary fixed point that rounds down. Out of range the halves saturate separately,
//! which happens in ordinary scenes, so each operation here says how.

use std::hint::cold_path;
use std::ops::{Add, Mul, Sub};

/// A signed number with 16 whole and 16 fraction bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fixed(pub(crate) i32);

/// An unsigned number below 1, with 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fraction(pub(crate) u16);

impl Fraction {
    pub(crate) const HALF: Self = Self::inverse_of(2);
    pub(crate) const QUARTER: Self = Self::inverse_of(4);
    pub(crate) const ALMOST_ONE: Self = Self(u16::MAX);

    /// `1 / power_of_two`.
    pub(crate) const fn inverse_of(power_of_two: u32) -> Self {
        Self(((1 << 16) / power_of_two) as u16)
    }
}

#[inline(always)]
pub(crate) fn saturate_i16(value: impl Into<i64>) -> i16 {
    value.into().clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

/// Zero if the bits fit a [`Fixed`].
#[inline(always)]
fn excess(bits: i64) -> i64 {
    bits ^ i64::from(bits as i32)
}

/// What the accumulator keeps of a sum.
#[inline(always)]
pub(crate) fn wrap_to_accumulator(sum: i64) -> i64 {
    sum << 16 >> 16
}

/// The rounded product of two signed numbers with 15 fraction bits.
#[inline(always)]
pub(crate) fn unit_product(a: i16, b: i16) -> i16 {
    round_unit_products(i64::from(a) * i64::from(b))
}

/// Brings a sum of products of such numbers back to 15 fraction bits.
#[inline(always)]
pub(crate) fn round_unit_products(sum: i64) -> i16 {
    saturate_i16((sum + (1 << 14)) >> 15)
}

impl Fixed {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self::from_parts(1, 0);

    #[inline(always)]
    pub(crate) const fn from_parts(whole: i16, fraction: u16) -> Self {
        Self((whole as i32) << 16 | fraction as i32)
    }

    #[inline(always)]
    pub(crate) const fn whole(self) -> i16 {
        (self.0 >> 16) as i16
    }

    #[inline(always)]
    pub(crate) const fn fraction(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub(crate) const fn with_whole(self, whole: i16) -> Self {
        Self::from_parts(whole, self.fraction())
    }

    #[inline(always)]
    pub(crate) const fn with_fraction(self, fraction: u16) -> Self {
        Self::from_parts(self.whole(), fraction)
    }

    /// The bits, with room to multiply.
    #[inline(always)]
    pub(crate) const fn wide(self) -> i64 {
        self.0 as i64
    }

    /// The nearest number to one with the same 16 fraction bits and more whole bits.
    #[inline(always)]
    pub(crate) fn saturating(bits: i64) -> Self {
        if excess(bits) != 0 {
            cold_path();
            return Self(if bits < 0 { i32::MIN } else { i32::MAX });
        }
        Self(bits as i32)
    }

    /// A sum whose last term is the whole number `last_term`.
    ///
    /// Quirk: the microcode reads the fraction out before it adds that term. If the sum is out of range at that moment,
    /// the fraction is 0 or 0xFFFF even though the last term brings it back, as a translation does far from the origin.
    #[inline(always)]
    pub(crate) fn sum_with_early_fraction(total: i64, last_term: i64) -> Self {
        let before_last = total - (last_term << 16);
        if excess(total) | excess(before_last) == 0 {
            Self(total as i32)
        } else {
            Self::from_overflowing_sum(total, before_last)
        }
    }

    #[cold]
    fn from_overflowing_sum(total: i64, before_last: i64) -> Self {
        let fraction = Self::saturating(wrap_to_accumulator(before_last)).fraction();
        Self::from_parts(saturate_i16(wrap_to_accumulator(total) >> 16), fraction)
    }

    /// The bits of a product, before anything saturates.
    #[inline(always)]
    pub(crate) const fn product_bits(self, factor: Self) -> i64 {
        (self.wide() * factor.wide()) >> 16
    }

    /// `self * factor + addend`. The product of the whole parts is the last term.
    #[inline(always)]
    pub(crate) fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.mul_add_bits(factor, addend.wide())
    }

    /// The same for an addend that is still in the accumulator, with more whole bits.
    #[inline(always)]
    pub(crate) fn mul_add_bits(self, factor: Self, addend: i64) -> Self {
        let total = self.product_bits(factor) + addend;
        Self::sum_with_early_fraction(total, i64::from(self.whole()) * i64::from(factor.whole()))
    }

    /// The product with a whole number. Like a sum, it saturates in the whole part alone.
    #[inline(always)]
    pub(crate) fn times(self, factor: i16) -> Self {
        Self::from_sum(self.wide() * i64::from(factor))
    }

    /// The product with a whole number, saturated as one number.
    #[inline(always)]
    pub(crate) fn saturating_times(self, factor: i16) -> Self {
        Self::saturating(self.wide() * i64::from(factor))
    }

    /// The product, saturated as one number.
    #[inline(always)]
    pub(crate) fn saturating_mul(self, factor: Self) -> Self {
        Self::saturating(self.product_bits(factor))
    }

    /// A sum or difference: the whole part saturates and the fraction wraps.
    #[inline(always)]
    fn from_sum(sum: i64) -> Self {
        if excess(sum) != 0 {
            cold_path();
            return Self::from_parts(saturate_i16(sum >> 16), sum as u16);
        }
        Self(sum as i32)
    }
}

impl From<Fixed> for i64 {
    fn from(number: Fixed) -> Self {
        number.wide()
    }
}

impl Add for Fixed {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::from_sum(self.wide() + other.wide())
    }
}

impl Sub for Fixed {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_sum(self.wide() - other.wide())
    }
}

impl Mul for Fixed {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Self) -> Self {
        self.mul_add(factor, Self::ZERO)
    }
}

impl Mul<Fraction> for Fixed {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Fraction) -> Self {
        Self(((self.wide() * i64::from(factor.0)) >> 16) as i32)
    }
}
