//! What every level does in the same way, by passing its lanes through an array.

/// The number of each lane of the widest vector.
pub(crate) const COUNTING: [i32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Defines those functions in a level's module. `$attributes` is a macro that gives them the level's attributes.
macro_rules! through_arrays {
    ($attributes:path) => {
        $attributes! {
            fn per_lane(a: Vector, b: Vector, operator: fn(i32, i32) -> i32) -> Vector {
                let [a, b]: [[i32; COUNT]; 2] = bytemuck::cast([a, b]);
                bytemuck::cast(std::array::from_fn::<_, COUNT, _>(|lane| operator(a[lane], b[lane])))
            }
            pub fn div_signed(a: Vector, b: Vector) -> Vector { per_lane(a, b, crate::scalar::div_signed) }
            pub fn div_unsigned(a: Vector, b: Vector) -> Vector { per_lane(a, b, crate::scalar::div_unsigned) }
            pub fn ramp(first: i32) -> Vector {
                add(splat(first), load(&crate::arrays::COUNTING, 0))
            }
            pub fn load(words: &[i32], first: i32) -> Vector {
                bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[first as u32 as usize..][..COUNT]))
            }
            pub fn store(words: &mut [i32], first: i32, lanes: Vector) {
                words[first as u32 as usize..][..COUNT].copy_from_slice(&bytemuck::cast::<_, [i32; COUNT]>(lanes));
            }
            pub fn store_where(words: &mut [i32], first: i32, lanes: Vector, mask: Mask) {
                store(words, first, select(mask, lanes, load(words, first)));
            }
            fn shift_count(count: Vector) -> Vector { and(count, splat(31)) }
        }
    };
}
pub(crate) use through_arrays;

/// Defines what the two x86 levels share besides.
#[cfg(target_arch = "x86_64")]
macro_rules! x86_common {
    ($attributes:path) => {
        crate::arrays::through_arrays!($attributes);
        $attributes! {
            pub fn shl_all(a: Vector, count: i32) -> Vector { shl(a, splat(count)) }
            pub fn shr_signed_all(a: Vector, count: i32) -> Vector { shr_signed(a, splat(count)) }
            pub fn shr_unsigned_all(a: Vector, count: i32) -> Vector { shr_unsigned(a, splat(count)) }
            /// Brings indices inside `words`, which must not be empty.
            fn within(words: &[i32], index: Vector) -> Vector {
                min_unsigned(index, splat(i32::try_from(words.len() - 1).unwrap_or(i32::MAX)))
            }
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(crate) use x86_common;
