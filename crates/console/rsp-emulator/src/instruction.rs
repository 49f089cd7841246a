//! The fields of an instruction.

/// Stands for `$zero` as a destination. No instruction reads it.
pub(crate) const DISCARD: u8 = 32;

/// An instruction's fields, taken apart once. Those that it lacks hold other bits of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Operands {
    /// `rs`, `base` or `vs`.
    pub(crate) s: u8,
    /// `rt` or `vt`.
    pub(crate) t: u8,
    /// The register that is written.
    pub(crate) d: u8,
    /// The element of a vector instruction.
    pub(crate) e: u8,
    /// A constant, an offset in bytes, or the index in IMEM of a branch's target.
    pub(crate) immediate: i16,
    /// Its own address in IMEM.
    pub(crate) pc: u16,
}

impl Operands {
    pub(crate) fn signed(self) -> u32 {
        self.immediate as u32
    }

    pub(crate) fn unsigned(self) -> u32 {
        u32::from(self.immediate as u16)
    }

    /// With a scalar register for its destination.
    pub(crate) fn writing(self, register: u8) -> Self {
        Self { d: if register == 0 { DISCARD } else { register }, ..self }
    }
}

/// The five bits of an instruction from bit `lowest` up.
pub(crate) fn field(word: u32, lowest: u32) -> u8 {
    (word >> lowest & 0x1F) as u8
}
