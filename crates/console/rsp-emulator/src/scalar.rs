//! The scalar unit: a 32-bit MIPS with no multiplier and no exceptions.

use crate::dmem::{Dmem, MEMORY_SIZE};
use crate::imem::{INSTRUCTION_SIZE, INSTRUCTIONS};
use crate::instruction::Operands;
use crate::provenance::Source;

/// Only 32 and [`DISCARD`](crate::instruction::DISCARD) are used. With one for each byte, no index needs a check.
const REGISTERS: usize = 1 << u8::BITS;

pub(crate) struct ScalarUnit {
    values: [u32; REGISTERS],
    sources: [Source; REGISTERS],
    /// The index in IMEM at which the run goes on after the current block. A branch that is taken changes it.
    pub(crate) next: usize,
}

impl ScalarUnit {
    pub(crate) fn new() -> Self {
        Self { values: [0; REGISTERS], sources: [Source::NONE; REGISTERS], next: 0 }
    }

    pub(crate) fn get(&self, register: u8) -> u32 {
        self.values[usize::from(register)]
    }

    fn source(&self, register: u8) -> Source {
        self.sources[usize::from(register)]
    }

    pub(crate) fn set(&mut self, register: u8, value: u32) {
        self.set_derived(register, value, Source::NONE);
    }

    fn set_derived(&mut self, register: u8, value: u32, source: Source) {
        self.values[usize::from(register)] = value;
        self.sources[usize::from(register)] = source;
    }

    /// `d = operation(s, t)`.
    #[inline(always)]
    pub(crate) fn binary(&mut self, &Operands { s, t, d, .. }: &Operands, operation: impl Fn(u32, u32) -> u32) {
        self.set_derived(d, operation(self.get(s), self.get(t)), self.source(s).or(self.source(t)));
    }

    /// `d = operation(s)`.
    #[inline(always)]
    pub(crate) fn unary(&mut self, &Operands { s, d, .. }: &Operands, operation: impl Fn(u32) -> u32) {
        self.set_derived(d, operation(self.get(s)), self.source(s));
    }

    /// That of a load or a store.
    #[inline(always)]
    pub(crate) fn address(&self, operands: &Operands) -> u32 {
        self.get(operands.s).wrapping_add(operands.signed())
    }

    #[inline(always)]
    pub(crate) fn load<const N: usize>(&mut self, operands: &Operands, dmem: &Dmem, widen: impl Fn([u8; N]) -> u32) {
        let address = self.address(operands);
        let (copied, looked_up) = (dmem.source(address), self.source(operands.s).looked_up());
        // Both are known when `G_LOAD_UCODE` has copied a table in, or a list's buffer is filled as its call hints.
        // Commands are read in whole words, and tables of handlers have smaller entries.
        let source = if N == size_of::<u32>() { copied.or(looked_up) } else { looked_up.or(copied) };
        self.set_derived(operands.d, widen(dmem.read(address)), source);
    }

    #[inline(always)]
    pub(crate) fn store<const N: usize>(&self, operands: &Operands, dmem: &mut Dmem, narrow: impl Fn(u32) -> [u8; N]) {
        dmem.write(self.address(operands), narrow(self.get(operands.t)));
    }

    #[inline(always)]
    pub(crate) fn branch(&mut self, operands: &Operands, condition: impl Fn(i32, i32) -> bool) {
        if condition(self.get(operands.s) as i32, self.get(operands.t) as i32) {
            self.next = operands.unsigned() as usize;
        }
    }

    /// The link is written whether or not the branch is taken.
    #[inline(always)]
    pub(crate) fn branch_and_link(&mut self, operands: &Operands, condition: impl Fn(i32, i32) -> bool) {
        self.branch(operands, condition);
        self.link(operands);
    }

    /// Gives the source of the target.
    #[inline(always)]
    pub(crate) fn jump_to_register(&mut self, operands: &Operands) -> Source {
        let source = self.source(operands.s);
        self.next = self.get(operands.s) as usize / INSTRUCTION_SIZE % INSTRUCTIONS;
        self.link(operands);
        source
    }

    fn link(&mut self, operands: &Operands) {
        let after_delay_slot = usize::from(operands.pc) + 2 * INSTRUCTION_SIZE;
        self.set(operands.d, (after_delay_slot % MEMORY_SIZE) as u32);
    }
}
