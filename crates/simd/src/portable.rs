//! Lanes as plain arrays, for any processor. The other levels use it for what they have no instruction for.

use std::array::from_fn;

use crate::scalar::{self, always_inlined};

pub const COUNT: usize = 8;
pub type Vector = [i32; COUNT];
/// All ones or all zeroes in each lane, as SIMD comparisons give it.
pub type Mask = [i32; COUNT];

macro_rules! per_lane {
    ($($name:ident)*) => {always_inlined! {$(
        pub fn $name(a: Vector, b: Vector) -> Vector { zip(a, b, scalar::$name) }
    )*}};
}

per_lane!(add sub mul div_signed div_unsigned and or xor shl shr_signed shr_unsigned);
per_lane!(min_signed max_signed min_unsigned max_unsigned);

always_inlined! {
    pub(crate) fn zip<const N: usize>(mut a: [i32; N], b: [i32; N], operator: impl Fn(i32, i32) -> i32) -> [i32; N] {
        for lane in 0..N {
            a[lane] = operator(a[lane], b[lane]);
        }
        a
    }

    pub(crate) fn read<const N: usize>(words: &[i32], first: i32) -> [i32; N] {
        let mut lanes = [0; N];
        lanes.copy_from_slice(&words[first as u32 as usize..][..N]);
        lanes
    }

    pub(crate) fn write<const N: usize>(words: &mut [i32], first: i32, lanes: [i32; N]) {
        words[first as u32 as usize..][..N].copy_from_slice(&lanes);
    }

    pub fn splat(value: i32) -> Vector { [value; COUNT] }
    pub fn splat_mask(value: bool) -> Mask { splat(-i32::from(value)) }
    pub fn ramp(first: i32) -> Vector { add(splat(first), from_fn(|lane| lane as i32)) }
    pub fn leading_zeros(a: Vector) -> Vector { zip(a, a, |a, _| scalar::leading_zeros(a)) }

    pub fn equal(a: Vector, b: Vector) -> Mask { zip(a, b, |a, b| -i32::from(scalar::equal(a, b))) }
    pub fn less_signed(a: Vector, b: Vector) -> Mask { zip(a, b, |a, b| -i32::from(scalar::less_signed(a, b))) }
    pub fn less_unsigned(a: Vector, b: Vector) -> Mask { zip(a, b, |a, b| -i32::from(scalar::less_unsigned(a, b))) }
    pub fn both(a: Mask, b: Mask) -> Mask { and(a, b) }
    pub fn either(a: Mask, b: Mask) -> Mask { or(a, b) }
    pub fn invert(a: Mask) -> Mask { xor(a, splat_mask(true)) }
    pub fn any(mask: Mask) -> bool { mask != splat_mask(false) }
    pub fn select(mask: Mask, accept: Vector, reject: Vector) -> Vector { xor(reject, and(mask, xor(accept, reject))) }

    pub fn load(words: &[i32], first: i32) -> Vector { read(words, first) }
    pub fn store(words: &mut [i32], first: i32, lanes: Vector) { write(words, first, lanes) }
    pub fn gather(words: &[i32], index: Vector) -> Vector { zip(index, index, |index, _| scalar::load(words, index)) }
    pub fn look_up(table: &[i32], index: Vector) -> Vector { gather(table, index) }
}

/// Defines, for a level whose `Vector` is a register, the functions that pass through an array.
#[cfg(target_arch = "x86_64")]
macro_rules! through_arrays {
    ($with_features:ident) => {
        crate::$with_features! {
            fn per_lane(a: Vector, b: Vector, operator: fn(i32, i32) -> i32) -> Vector {
                bytemuck::cast(crate::portable::zip::<COUNT>(bytemuck::cast(a), bytemuck::cast(b), operator))
            }
            pub fn div_signed(a: Vector, b: Vector) -> Vector { per_lane(a, b, crate::scalar::div_signed) }
            pub fn div_unsigned(a: Vector, b: Vector) -> Vector { per_lane(a, b, crate::scalar::div_unsigned) }
            pub fn ramp(first: i32) -> Vector {
                add(splat(first), bytemuck::cast(std::array::from_fn::<_, COUNT, _>(|lane| lane as i32)))
            }
            pub fn load(words: &[i32], first: i32) -> Vector {
                bytemuck::cast(crate::portable::read::<COUNT>(words, first))
            }
            pub fn store(words: &mut [i32], first: i32, lanes: Vector) {
                crate::portable::write::<COUNT>(words, first, bytemuck::cast(lanes))
            }
            /// The lanes whose index lies inside `words`, and is not negative to a gather instruction.
            fn in_range(words: &[i32], index: Vector) -> Mask {
                less_unsigned(index, splat(i32::try_from(words.len()).unwrap_or(i32::MAX)))
            }
            fn shift_count(count: Vector) -> Vector { and(count, splat(31)) }
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(crate) use through_arrays;
