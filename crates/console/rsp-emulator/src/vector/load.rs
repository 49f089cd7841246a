//! Loads of vector registers. The element counts in bytes, and what would go past the register's end is dropped.

use bytemuck::must_cast;
use wide::{u32x4, u64x2};

use super::VectorUnit;
use super::lanes::{BYTES, LANES, Lanes, from_bytes, replace_lanes, to_bytes};
use crate::dmem::Dmem;
use crate::instruction::Operands;

/// Packed and transposed accesses wrap round in 16 bytes, which start at the 64-bit word that holds their address.
/// Gives that start, and the address's offset from it.
pub(super) fn window(address: u32) -> (u32, usize) {
    (address & !7, address as usize % 8)
}

/// The start of the aligned 16 bytes that hold an address, and its offset from there.
pub(super) fn quad(address: u32) -> (u32, usize) {
    (address & !15, address as usize % BYTES)
}

/// A lane for each byte that `offset_of` gives, counted round the window from the address less the element.
#[inline(never)]
fn unpack(e: u8, address: u32, dmem: &Dmem, shift: u32, offset_of: impl Fn(usize) -> usize) -> Lanes {
    let (start, offset) = window(address);
    let (bytes, first) = (dmem.read::<BYTES>(start), offset + BYTES - usize::from(e));
    Lanes::from_array(std::array::from_fn(|lane| bytes[(first + offset_of(lane)) % BYTES].into())) << shift
}

/// The same for bytes in a row. With no element, they do not reach the end of the window.
#[inline(always)]
fn unpack_eight(e: u8, address: u32, dmem: &Dmem, shift: u32) -> Lanes {
    match dmem.read_unwrapped::<LANES>(address) {
        Some(bytes) if e == 0 => Lanes::from_array(bytes.map(i16::from)) << shift,
        _ => unpack(e, address, dmem, shift, |lane| lane),
    }
}

impl VectorUnit {
    /// `N` bytes.
    #[inline(always)]
    pub(crate) fn load<const N: usize>(&mut self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &Dmem) {
        let (register, lane) = (self.register_mut(t), usize::from(e / 2));
        match dmem.read_unwrapped::<N>(address).filter(|_| usize::from(e).is_multiple_of(N)).as_ref().map(|it| &it[..])
        {
            Some(&[high, low]) => replace_lanes::<1>(register, lane, Lanes::splat(i16::from_be_bytes([high, low]))),
            Some(bytes) if let Ok(bytes) = bytes.try_into() => {
                replace_lanes::<2>(register, lane, from_bytes(must_cast(u32x4::splat(u32::from_ne_bytes(bytes)))));
            }
            Some(bytes) if let Ok(bytes) = bytes.try_into() => {
                replace_lanes::<4>(register, lane, from_bytes(must_cast(u64x2::splat(u64::from_ne_bytes(bytes)))));
            }
            _ => self.load_slowly(t, e, address, N, dmem),
        }
    }

    #[cold]
    #[inline(never)]
    fn load_slowly(&mut self, t: u8, e: u8, address: u32, len: usize, dmem: &Dmem) {
        self.replace_bytes(t, e.into(), &dmem.read::<BYTES>(address)[..len]);
    }

    /// From the address to the end of its quad.
    #[inline(always)]
    pub(crate) fn lqv(&mut self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &Dmem) {
        match quad(address) {
            (start, 0) if e == 0 => *self.register_mut(t) = from_bytes(dmem.read(start)),
            (_, offset) => self.load_slowly(t, e, address, BYTES - offset, dmem),
        }
    }

    /// The rest: from the quad's start up to the address, into the register's end.
    pub(crate) fn lrv(&mut self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &Dmem) {
        let (start, offset) = quad(address);
        self.replace_bytes(t, BYTES - offset + usize::from(e), &dmem.read::<BYTES>(start));
    }

    /// Eight signed bytes.
    #[inline(always)]
    pub(crate) fn lpv(&mut self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &Dmem) {
        *self.register_mut(t) = unpack_eight(e, address, dmem, 8);
    }

    /// Eight unsigned bytes.
    #[inline(always)]
    pub(crate) fn luv(&mut self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &Dmem) {
        *self.register_mut(t) = unpack_eight(e, address, dmem, 7);
    }

    /// Every second byte.
    pub(crate) fn lhv(&mut self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &Dmem) {
        *self.register_mut(t) = unpack(e, address, dmem, 7, |lane| 2 * lane);
    }

    /// Every fourth byte, into half of the register.
    pub(crate) fn lfv(&mut self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &Dmem) {
        const OFFSETS: [usize; LANES] = [0, 4, 8, 12, 8, 12, 0, 4];
        let (bytes, first) = (to_bytes(unpack(e, address, dmem, 7, |lane| OFFSETS[lane])), usize::from(e));
        self.replace_bytes(t, first, &bytes[first..BYTES.min(first + BYTES / 2)]);
    }

    /// The counterpart of `SWV` loads nothing.
    pub(crate) fn lwv(&mut self, _: &Operands, _: u32, _: &Dmem) {}

    /// One lane into each of a group of eight registers, along a diagonal.
    pub(crate) fn ltv(&mut self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &Dmem) {
        let (start, _) = window(address);
        let (bytes, first) = (dmem.read::<BYTES>(start), usize::from(e) + quad(start).1);
        for lane in 0..LANES {
            let value = i16::from_be_bytes([0, 1].map(|byte| bytes[(first + 2 * lane + byte) % BYTES]));
            self.register_mut(on_diagonal(t, e, lane)).as_mut_array()[lane] = value;
        }
    }
}

/// The register of which `LTV` and `STV` move a lane.
pub(super) fn on_diagonal(t: u8, e: u8, lane: usize) -> u8 {
    t / 8 * 8 + (e / 2 + lane as u8) % 8
}
