//! Four lanes in whatever the target always has, such as SSE2 or NEON.

use bytemuck::cast;
use wide::{i16x8, i32x4, u16x8, u32x4};

use crate::scalar::{self, inlined};

pub const COUNT: usize = 4;
pub type Vector = i32x4;
/// All ones or all zeroes in each lane.
pub type Mask = i32x4;

crate::arrays::through_arrays!(inlined);

inlined! {
    fn unsigned(a: Vector) -> u32x4 { cast(a) }

    pub fn splat(value: i32) -> Vector { Vector::splat(value) }
    pub fn add(a: Vector, b: Vector) -> Vector { a + b }
    pub fn sub(a: Vector, b: Vector) -> Vector { a - b }
    pub fn mul(a: Vector, b: Vector) -> Vector { a * b }
    pub fn div_small(a: Vector, b: Vector) -> Vector { (a.round_float() / b.round_float()).fast_trunc_int() }
    pub fn and(a: Vector, b: Vector) -> Vector { a & b }
    pub fn or(a: Vector, b: Vector) -> Vector { a | b }
    pub fn xor(a: Vector, b: Vector) -> Vector { a ^ b }
    pub fn min_signed(a: Vector, b: Vector) -> Vector { a.min(b) }
    pub fn max_signed(a: Vector, b: Vector) -> Vector { a.max(b) }
    pub fn min_unsigned(a: Vector, b: Vector) -> Vector { cast(unsigned(a).min(unsigned(b))) }
    pub fn max_unsigned(a: Vector, b: Vector) -> Vector { cast(unsigned(a).max(unsigned(b))) }
    pub fn shl(a: Vector, count: Vector) -> Vector { a << shift_count(count) }
    pub fn shr_signed(a: Vector, count: Vector) -> Vector { a >> shift_count(count) }
    pub fn shr_unsigned(a: Vector, count: Vector) -> Vector { cast(unsigned(a) >> unsigned(shift_count(count))) }
    pub fn shl_all(a: Vector, count: i32) -> Vector { a << (count & 31) }
    pub fn shr_signed_all(a: Vector, count: i32) -> Vector { a >> (count & 31) }
    pub fn shr_unsigned_all(a: Vector, count: i32) -> Vector { cast(unsigned(a) >> (count & 31)) }
    pub fn leading_zeros(a: Vector) -> Vector { Vector::from_array(a.to_array().map(scalar::leading_zeros)) }

    fn halves(a: Vector) -> i16x8 { cast(a) }
    fn unsigned_halves(a: Vector) -> u16x8 { cast(a) }
    pub fn pair_add(a: Vector, b: Vector) -> Vector { cast(halves(a) + halves(b)) }
    pub fn pair_sub(a: Vector, b: Vector) -> Vector { cast(halves(a) - halves(b)) }
    pub fn pair_excess(a: Vector, b: Vector) -> Vector { cast(unsigned_halves(a).saturating_sub(unsigned_halves(b))) }
    pub fn pair_mul(a: Vector, b: Vector) -> Vector { cast(halves(a) * halves(b)) }
    pub fn pair_mul_high(a: Vector, b: Vector) -> Vector { cast(unsigned_halves(a).mul_keep_high(unsigned_halves(b))) }
    pub fn pair_min(a: Vector, b: Vector) -> Vector { cast(halves(a).min(halves(b))) }
    pub fn pair_max(a: Vector, b: Vector) -> Vector { cast(halves(a).max(halves(b))) }
    pub fn pair_dot(a: Vector, b: Vector) -> Vector { halves(a).dot(halves(b)) }
    pub fn pair_greater(a: Vector, b: Vector) -> Vector { cast(halves(a).simd_gt(halves(b))) }

    pub fn splat_mask(value: bool) -> Mask { splat(-i32::from(value)) }
    pub fn equal(a: Vector, b: Vector) -> Mask { a.simd_eq(b) }
    pub fn less_signed(a: Vector, b: Vector) -> Mask { a.simd_lt(b) }
    pub fn less_unsigned(a: Vector, b: Vector) -> Mask { cast(unsigned(a).simd_lt(unsigned(b))) }
    pub fn both(a: Mask, b: Mask) -> Mask { a & b }
    pub fn either(a: Mask, b: Mask) -> Mask { a | b }
    pub fn invert(a: Mask) -> Mask { !a }
    pub fn any(mask: Mask) -> bool { mask.any() }
    pub fn select(mask: Mask, accept: Vector, reject: Vector) -> Vector { mask.select(accept, reject) }

    pub fn gather(words: &[i32], index: Vector) -> Vector {
        let [a, b, c, d] = index.to_array();
        let word = |index| scalar::load(words, index);
        Vector::from_array([word(a), word(b), word(c), word(d)])
    }
    pub fn look_up(table: &[i32], index: Vector) -> Vector { gather(table, index) }
}
