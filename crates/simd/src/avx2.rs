//! Eight lanes in an AVX2 register.

#![allow(clippy::missing_safety_doc, reason = "these are safe to call wherever the features are enabled")]

use std::arch::x86_64::*;

pub const COUNT: usize = 8;
pub type Vector = __m256i;
/// All ones or all zeroes in each lane.
pub type Mask = __m256i;

pub(crate) fn is_detected() -> bool {
    is_x86_feature_detected!("avx2")
}

crate::arrays::x86_common!(crate::with_avx2);

crate::with_avx2! {
    pub fn splat(value: i32) -> Vector { _mm256_set1_epi32(value) }
    pub fn add(a: Vector, b: Vector) -> Vector { _mm256_add_epi32(a, b) }
    pub fn sub(a: Vector, b: Vector) -> Vector { _mm256_sub_epi32(a, b) }
    pub fn mul(a: Vector, b: Vector) -> Vector { _mm256_mullo_epi32(a, b) }
    pub fn div_small(a: Vector, b: Vector) -> Vector {
        _mm256_cvttps_epi32(_mm256_div_ps(_mm256_cvtepi32_ps(a), _mm256_cvtepi32_ps(b)))
    }
    pub fn and(a: Vector, b: Vector) -> Vector { _mm256_and_si256(a, b) }
    pub fn or(a: Vector, b: Vector) -> Vector { _mm256_or_si256(a, b) }
    pub fn xor(a: Vector, b: Vector) -> Vector { _mm256_xor_si256(a, b) }
    pub fn min_signed(a: Vector, b: Vector) -> Vector { _mm256_min_epi32(a, b) }
    pub fn max_signed(a: Vector, b: Vector) -> Vector { _mm256_max_epi32(a, b) }
    pub fn min_unsigned(a: Vector, b: Vector) -> Vector { _mm256_min_epu32(a, b) }
    pub fn max_unsigned(a: Vector, b: Vector) -> Vector { _mm256_max_epu32(a, b) }
    pub fn shl(a: Vector, count: Vector) -> Vector { _mm256_sllv_epi32(a, shift_count(count)) }
    pub fn shr_signed(a: Vector, count: Vector) -> Vector { _mm256_srav_epi32(a, shift_count(count)) }
    pub fn shr_unsigned(a: Vector, count: Vector) -> Vector { _mm256_srlv_epi32(a, shift_count(count)) }

    /// AVX2 has no such instruction, so read the exponent of the value as a float.
    pub fn leading_zeros(a: Vector) -> Vector {
        const MANTISSA_BITS: i32 = 23;
        const EXPONENT_OF_BIT_31: i32 = 127 + 31;
        // Clearing the bit below the highest keeps the conversion from rounding up to the next power of two.
        let sparse = _mm256_andnot_si256(_mm256_srli_epi32::<1>(a), a);
        let sign_and_exponent = _mm256_srli_epi32::<MANTISSA_BITS>(_mm256_castps_si256(_mm256_cvtepi32_ps(sparse)));
        min_signed(max_signed(sub(splat(EXPONENT_OF_BIT_31), sign_and_exponent), splat(0)), splat(32))
    }

    pub fn pair_add(a: Vector, b: Vector) -> Vector { _mm256_add_epi16(a, b) }
    pub fn pair_sub(a: Vector, b: Vector) -> Vector { _mm256_sub_epi16(a, b) }
    pub fn pair_excess(a: Vector, b: Vector) -> Vector { _mm256_subs_epu16(a, b) }
    pub fn pair_mul(a: Vector, b: Vector) -> Vector { _mm256_mullo_epi16(a, b) }
    pub fn pair_mul_high(a: Vector, b: Vector) -> Vector { _mm256_mulhi_epu16(a, b) }
    pub fn pair_min(a: Vector, b: Vector) -> Vector { _mm256_min_epi16(a, b) }
    pub fn pair_max(a: Vector, b: Vector) -> Vector { _mm256_max_epi16(a, b) }
    pub fn pair_dot(a: Vector, b: Vector) -> Vector { _mm256_madd_epi16(a, b) }
    pub fn pair_greater(a: Vector, b: Vector) -> Vector { _mm256_cmpgt_epi16(a, b) }

    pub fn splat_mask(value: bool) -> Mask { splat(-i32::from(value)) }
    pub fn equal(a: Vector, b: Vector) -> Mask { _mm256_cmpeq_epi32(a, b) }
    pub fn less_signed(a: Vector, b: Vector) -> Mask { _mm256_cmpgt_epi32(b, a) }
    pub fn less_unsigned(a: Vector, b: Vector) -> Mask { invert(equal(max_unsigned(a, b), a)) }
    pub fn both(a: Mask, b: Mask) -> Mask { and(a, b) }
    pub fn either(a: Mask, b: Mask) -> Mask { or(a, b) }
    pub fn invert(a: Mask) -> Mask { xor(a, splat_mask(true)) }
    pub fn any(mask: Mask) -> bool { _mm256_movemask_ps(_mm256_castsi256_ps(mask)) != 0 }
    pub fn select(mask: Mask, accept: Vector, reject: Vector) -> Vector {
        let floats = |lanes| _mm256_castsi256_ps(lanes);
        _mm256_castps_si256(_mm256_blendv_ps(floats(reject), floats(accept), floats(mask)))
    }

    /// Single loads are faster than the gather instruction on AMD's processors, and on Intel's since their microcode
    /// was patched against Downfall.
    pub fn gather(words: &[i32], index: Vector) -> Vector {
        if words.is_empty() {
            return splat(0);
        }
        let indices: [u32; COUNT] = bytemuck::cast(within(words, index));
        // Reading them back from memory is faster than taking them out of the register.
        let indices = std::hint::black_box(&indices);
        // SAFETY: `within` has brought each index inside `words`.
        let word = |lane: usize| splat(unsafe { *words.get_unchecked(indices[lane] as usize) });
        let two = |first| _mm256_blend_epi32::<0xAA>(word(first), word(first + 1));
        let four = |first| _mm256_blend_epi32::<0xCC>(two(first), two(first + 2));
        _mm256_blend_epi32::<0xF0>(four(0), four(4))
    }
    pub fn look_up(table: &[i32], index: Vector) -> Vector { gather(table, index) }
}
