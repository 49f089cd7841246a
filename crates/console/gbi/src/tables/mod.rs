//! The command tables. A microcode is a stack of them, searched from the left.

pub(crate) mod f3dex2;
pub(crate) mod f3dex3;
pub(crate) mod fast3d;
pub(crate) mod s2dex;

use crate::field::{Field, Linear, OPCODE, Operand, Signed, Value, bits};
use crate::table::Table;
use crate::{Command, rdp};

/// The RDP's own rows, for the opcodes from `FIRST` up.
pub(crate) struct RdpFrom<const FIRST: u32>;

impl<const FIRST: u32> Table<Command> for RdpFrom<FIRST> {
    #[inline(always)]
    fn decode(word: u64, command: &mut Command) -> Option<&'static str> {
        if OPCODE.get(word) < FIRST {
            return None;
        }
        *command = Command::Rdp(rdp::Command::Other { word });
        let Command::Rdp(command) = command else { return None };
        Some(command.decode_named(word))
    }

    fn encode(command: &Command, accept: &impl Fn(u64) -> bool) -> Option<u64> {
        let Command::Rdp(command) = command else { return None };
        Some(command.encode()).filter(|&word| accept(word))
    }
}

const TEXTURE_SCALE: [Field; 2] = [bits(16, 16), bits(0, 16)];
const FOG_MULTIPLIER: Signed = Signed(bits(16, 16));
const LOW_QUARTER: Signed = Signed(bits(0, 16));
/// The slot of a `G_BRANCH_Z`, which the SDK writes a second time, times five.
const BRANCH_SLOT: Linear = bits(32, 12).times(2);

fn branch_slot_copy(slot: u16) -> u64 {
    bits(44, 12).put(u32::from(slot) * 5)
}

/// `N` vertex slots in consecutive bytes, the first at bit `shift` and the rest below it.
struct Slots {
    shift: u8,
    times: i64,
}

impl Slots {
    #[inline(always)]
    fn bytes<const N: usize>(&self) -> [Linear; N] {
        std::array::from_fn(|index| bits(self.shift - 8 * index as u8, 8).times(self.times))
    }
}

impl<const N: usize> Operand<[u8; N]> for Slots {
    #[inline(always)]
    fn read(&self, word: u64) -> [u8; N] {
        self.bytes().read(word)
    }
    fn write(&self, slots: [u8; N], word: u64) -> u64 {
        self.bytes().write(slots, word)
    }
}

const UPPER_SLOTS: Slots = Slots { shift: 48, times: 2 };
const LOWER_SLOTS: Slots = Slots { shift: 16, times: 2 };

/// The offset within a record, where `field` holds `record number * size + offset`.
struct OffsetInRecord {
    field: Field,
    size: u32,
}

impl<T: Value> Operand<T> for OffsetInRecord {
    #[inline(always)]
    fn read(&self, word: u64) -> T {
        T::from_bits((self.field.get(word) % self.size).into())
    }
    fn write(&self, value: T, word: u64) -> u64 {
        self.field.set(word, self.field.get(word) + value.to_bits() as u32)
    }
}

/// Whether an offset into a light is that of the colour's copy.
struct IsColorCopy(OffsetInRecord);

impl IsColorCopy {
    const OFFSET: u8 = 4;
}

impl Operand<bool> for IsColorCopy {
    #[inline(always)]
    fn read(&self, word: u64) -> bool {
        Operand::<u8>::read(&self.0, word) >= Self::OFFSET
    }
    fn write(&self, copy: bool, word: u64) -> u64 {
        self.0.write(u8::from(copy) * Self::OFFSET, word)
    }
}
