//! Stores of vector registers. The element counts in bytes, and a store wraps round the register.

use super::VectorUnit;
use super::lanes::{BYTES, LANES, to_bytes};
use super::load::{on_diagonal, quad, window};
use crate::dmem::Dmem;
use crate::instruction::Operands;

/// Writes bytes `stride` apart, round the window of an address.
fn scatter(dmem: &mut Dmem, address: u32, stride: usize, bytes: &[u8]) {
    let (start, offset) = window(address);
    for (index, &byte) in bytes.iter().enumerate() {
        dmem.write(start.wrapping_add(((offset + index * stride) % BYTES) as u32), [byte]);
    }
}

impl VectorUnit {
    /// A register's bytes, starting with byte `first`.
    fn rotated(&self, number: u8, first: usize) -> [u8; BYTES] {
        let bits = u128::from_be_bytes(to_bytes(*self.register(number)));
        bits.rotate_left(first as u32 * u8::BITS).to_be_bytes()
    }

    /// `N` bytes.
    #[inline(always)]
    pub(crate) fn store<const N: usize>(&self, operands: &Operands, address: u32, dmem: &mut Dmem) {
        let (&Operands { t, e, .. }, first) = (operands, usize::from(operands.e) % BYTES);
        if N == size_of::<i16>() && first.is_multiple_of(N) {
            return dmem.write(address, self.lane(t, e / 2).to_be_bytes());
        }
        match to_bytes(*self.register(t))[first..].first_chunk::<N>() {
            Some(&bytes) => dmem.write(address, bytes),
            None => self.store_slowly(t, e, address, N, dmem),
        }
    }

    #[cold]
    #[inline(never)]
    fn store_slowly(&self, t: u8, e: u8, address: u32, len: usize, dmem: &mut Dmem) {
        dmem.write_each(address, &self.rotated(t, e.into())[..len]);
    }

    /// From the address to the end of its quad.
    #[inline(always)]
    pub(crate) fn sqv(&self, operands: &Operands, address: u32, dmem: &mut Dmem) {
        match quad(address).1 {
            0 => self.store::<BYTES>(operands, address, dmem),
            offset => self.store_slowly(operands.t, operands.e, address, BYTES - offset, dmem),
        }
    }

    /// The rest: the register's end, from the quad's start up to the address.
    pub(crate) fn srv(&self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &mut Dmem) {
        let (start, offset) = quad(address);
        dmem.write_each(start, &self.rotated(t, e.into())[BYTES - offset..]);
    }

    /// Eight signed bytes.
    #[inline(always)]
    pub(crate) fn spv(&self, operands: &Operands, address: u32, dmem: &mut Dmem) {
        dmem.write(address, self.pack(operands, [8, 7]));
    }

    /// Eight unsigned bytes.
    #[inline(always)]
    pub(crate) fn suv(&self, operands: &Operands, address: u32, dmem: &mut Dmem) {
        dmem.write(address, self.pack(operands, [7, 8]));
    }

    /// Quirk: here the element counts in lanes, and from 8 to 15 `SPV` and `SUV` have each other's shift.
    #[inline(always)]
    fn pack(&self, &Operands { t, e, .. }: &Operands, shifts: [u32; 2]) -> [u8; LANES] {
        if e == 0 {
            return (*self.register(t) >> shifts[0]).to_array().map(|lane| lane as u8);
        }
        std::array::from_fn(|index| {
            let lane = e + index as u8;
            (self.lane(t, lane) >> shifts[usize::from(lane) / LANES % 2]) as u8
        })
    }

    /// Every second byte.
    pub(crate) fn shv(&self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &mut Dmem) {
        let bytes = self.rotated(t, e.into());
        let packed: [u8; LANES] =
            std::array::from_fn(|lane| (u16::from_be_bytes(bytes.as_chunks().0[lane]) >> 7) as u8);
        scatter(dmem, address, 2, &packed);
    }

    /// Every fourth byte, from half of the register.
    pub(crate) fn sfv(&self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &mut Dmem) {
        // Quirk: only 0 and 8 are meant. Six more elements start within a half and go round it, and the rest store 0.
        let lanes = match e {
            0 | 15 => Some([0, 1, 2, 3]),
            1 => Some([6, 7, 4, 5]),
            4 => Some([1, 2, 3, 0]),
            5 => Some([7, 4, 5, 6]),
            8 => Some([4, 5, 6, 7]),
            11 => Some([3, 0, 1, 2]),
            12 => Some([5, 6, 7, 4]),
            _ => None,
        };
        scatter(dmem, address, 4, &lanes.map_or([0; 4], |lanes| lanes.map(|lane| (self.lane(t, lane) >> 7) as u8)));
    }

    /// The whole register, round the window.
    pub(crate) fn swv(&self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &mut Dmem) {
        scatter(dmem, address, 1, &self.rotated(t, e.into()));
    }

    /// One lane from each of a group of eight registers, along a diagonal.
    pub(crate) fn stv(&self, &Operands { t, e, .. }: &Operands, address: u32, dmem: &mut Dmem) {
        let lanes: [_; LANES] =
            std::array::from_fn(|lane| self.lane(on_diagonal(t, e, lane), lane as u8).to_be_bytes());
        scatter(dmem, address, 1, lanes.as_flattened());
    }
}
