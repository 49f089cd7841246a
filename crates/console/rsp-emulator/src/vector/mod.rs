//! The vector unit: 32 registers of eight 16-bit lanes, a 48-bit accumulator for each lane, and flags.

mod add;
mod divide;
mod lanes;
mod load;
mod multiply;
mod select;
mod store;

use self::divide::Divider;
use self::lanes::{BYTES, LANES, Lanes, ZERO, bits_of, from_bits, from_bytes, replace_lanes, to_bytes};
use self::multiply::Accumulator;
use crate::instruction::Operands;

const REGISTERS: usize = 32;
/// From this element on, one lane of `vt` stands for all.
pub(crate) const ONE_ELEMENT: u8 = 8;

/// A flag is a lane of all ones or all zeroes.
#[derive(Default)]
pub(crate) struct VectorUnit {
    registers: [Lanes; REGISTERS],
    accumulator: Accumulator,
    /// The low half of `VCO`.
    carry: Lanes,
    /// The high half of `VCO`.
    not_equal: Lanes,
    /// The low half of `VCC`: a comparison's result, or that a clip test found `vs <= -vt`.
    compare: Lanes,
    /// The high half of `VCC`: that a clip test found `vs >= vt`.
    clip: Lanes,
    /// `VCE`: that `VCH` found `vs + vt == -1`.
    extension: Lanes,
    divider: Divider,
}

impl VectorUnit {
    fn register(&self, number: u8) -> &Lanes {
        &self.registers[usize::from(number) % REGISTERS]
    }

    fn register_mut(&mut self, number: u8) -> &mut Lanes {
        &mut self.registers[usize::from(number) % REGISTERS]
    }

    fn lane(&self, number: u8, lane: u8) -> i16 {
        self.register(number).as_array()[usize::from(lane) % LANES]
    }

    /// `vt`, with one lane of each pair (`E` of 2 or 3), of each half (4 to 7) or of all eight in place of the others.
    #[inline(always)]
    fn picked<const E: u8>(&self, operands: &Operands) -> Lanes {
        let group = match E {
            0 => return *self.register(operands.t),
            ONE_ELEMENT => return Lanes::splat(self.lane(operands.t, operands.e)),
            2 | 3 => 2,
            _ => 4,
        };
        let lanes = self.register(operands.t).to_array();
        Lanes::from_array(std::array::from_fn(|lane| lanes[lane / group * group + usize::from(E) % group]))
    }

    /// `vd = operation(vs, vt[e])`.
    #[inline(always)]
    pub(crate) fn compute<const E: u8>(
        &mut self,
        operands: &Operands,
        operation: impl Fn(&mut Self, Lanes, Lanes) -> Lanes,
    ) {
        let (s, t) = (*self.register(operands.s), self.picked::<E>(operands));
        *self.register_mut(operands.d) = operation(self, s, t);
    }

    #[inline(always)]
    pub(crate) fn logical<const E: u8>(&mut self, operands: &Operands, operation: impl Fn(Lanes, Lanes) -> Lanes) {
        self.compute::<E>(operands, |unit, s, t| unit.through_accumulator(operation(s, t)));
    }

    /// What does not multiply leaves its result in the accumulator's low part too.
    fn through_accumulator(&mut self, result: Lanes) -> Lanes {
        self.accumulator.low = result;
        result
    }

    /// `vd[de] = operation(vt[e])`, where `de` takes the place of `vs`.
    #[inline(always)]
    pub(crate) fn compute_one<const E: u8>(&mut self, operands: &Operands, operation: impl Fn(&mut Self, i16) -> i16) {
        self.accumulator.low = self.picked::<E>(operands);
        let result = operation(self, self.lane(operands.t, operands.e));
        replace_lanes::<1>(self.register_mut(operands.d), operands.s.into(), Lanes::splat(result));
    }

    #[inline(always)]
    pub(crate) fn vmov<const E: u8>(&mut self, operands: &Operands) {
        let picked = self.through_accumulator(self.picked::<E>(operands));
        replace_lanes::<1>(self.register_mut(operands.d), operands.s.into(), picked);
    }

    /// The element of a move counts in bytes, and a read wraps round the register.
    #[inline(always)]
    pub(crate) fn mfc2(&self, &Operands { s, e, .. }: &Operands) -> u32 {
        if e.is_multiple_of(2) {
            return self.lane(s, e / 2) as u32;
        }
        i16::from_be_bytes([self.lane(s, e / 2) as u8, (self.lane(s, e / 2 + 1) >> 8) as u8]) as u32
    }

    /// A write ends with the register.
    #[inline(always)]
    pub(crate) fn mtc2(&mut self, &Operands { s, e, .. }: &Operands, value: u32) {
        if e.is_multiple_of(2) {
            replace_lanes::<1>(self.register_mut(s), usize::from(e / 2), Lanes::splat(value as i16));
        } else {
            self.mtc2_across_lanes(s, e, value as u16);
        }
    }

    #[cold]
    #[inline(never)]
    fn mtc2_across_lanes(&mut self, number: u8, first: u8, value: u16) {
        self.replace_bytes(number, first.into(), &value.to_be_bytes());
    }

    /// Overwrites a register from byte `first` on, with as many bytes as fit.
    fn replace_bytes(&mut self, number: u8, first: usize, new: &[u8]) {
        let mut bytes = to_bytes(*self.register(number));
        for (byte, new) in bytes[first.min(BYTES)..].iter_mut().zip(new) {
            *byte = *new;
        }
        *self.register_mut(number) = from_bytes(bytes);
    }

    pub(crate) fn cfc2(&self, operands: &Operands) -> u32 {
        let (high, low) = match operands.s % 4 {
            0 => (self.not_equal, self.carry),
            1 => (self.clip, self.compare),
            _ => (ZERO, self.extension),
        };
        i16::from_be_bytes([bits_of(high), bits_of(low)]) as u32
    }

    pub(crate) fn ctc2(&mut self, operands: &Operands, value: u32) {
        let [high, low] = (value as u16).to_be_bytes().map(from_bits);
        match operands.s % 4 {
            0 => (self.not_equal, self.carry) = (high, low),
            1 => (self.clip, self.compare) = (high, low),
            _ => self.extension = low,
        }
    }
}
