//! A vector register as one of the host's, and the operations that `wide` lacks.

use bytemuck::must_cast;
use wide::{i16x8, u16x8};

pub(crate) type Lanes = i16x8;

pub(super) const LANES: usize = 8;
pub(super) const BYTES: usize = 16;
pub(super) const ZERO: Lanes = Lanes::splat(0);

/// All ones where a lane is negative.
pub(super) fn sign(lanes: Lanes) -> Lanes {
    lanes >> 15
}

pub(super) fn unsigned(lanes: Lanes) -> u16x8 {
    lanes.cast_unsigned()
}

/// The flag `a < b`, of unsigned lanes.
pub(super) fn is_below(a: Lanes, b: Lanes) -> Lanes {
    let top_bit = Lanes::splat(i16::MIN);
    (a ^ top_bit).simd_lt(b ^ top_bit)
}

/// The sum of unsigned lanes, and the flag of its carry.
pub(super) fn add_with_carry(a: Lanes, b: Lanes) -> (Lanes, Lanes) {
    let sum = a + b;
    (sum, is_below(sum, b))
}

/// Flags as bits, with lane 0 in the lowest.
pub(super) fn bits_of(flags: Lanes) -> u8 {
    flags.to_bitmask() as u8
}

pub(super) fn from_bits(bits: u8) -> Lanes {
    let each = Lanes::from_array(std::array::from_fn(|lane| 1 << lane));
    (Lanes::splat(bits.into()) & each).simd_eq(each)
}

/// Between the host's byte order and the console's.
fn swapped(lanes: Lanes) -> Lanes {
    if cfg!(target_endian = "big") { lanes } else { lanes << 8 | (unsigned(lanes) >> 8_u32).cast_signed() }
}

pub(super) fn to_bytes(lanes: Lanes) -> [u8; BYTES] {
    must_cast(swapped(lanes))
}

pub(super) fn from_bytes(bytes: [u8; BYTES]) -> Lanes {
    swapped(must_cast(bytes))
}

/// Takes `COUNT` lanes from `new`, from lane `first` on. The register is written whole, since the host stalls on a read
/// of a vector that was just written in part.
#[inline(always)]
pub(super) fn replace_lanes<const COUNT: usize>(register: &mut Lanes, first: usize, new: Lanes) {
    let masks = &const {
        let mut masks = [[0; LANES]; LANES];
        let mut index = 0;
        while index < LANES * LANES {
            let (first, lane) = (index / LANES, index % LANES);
            masks[first][lane] = if first <= lane && lane < first + COUNT { -1 } else { 0 };
            index += 1;
        }
        masks
    };
    *register = Lanes::from_array(masks[first % LANES]).bitselect(new, *register);
}
