//! Finds the display-list command behind each RDP command, with no knowledge of the microcode.
//!
//! 1. A word of DMEM remembers the address that DMA copied it from, and scalar registers inherit that [`Source`].
//! 2. A microcode picks a command's handler from a table. So a `JR` to a value that was looked up through such a
//!    register starts the command at that address.
//! 3. A store marks its word with the current command, as its [`Author`]. That follows DMA to the RDP.

use gfxlens_gbi::memory::{PhysicalAddr, Rdram};
use gfxlens_gbi::rdp::Item;

use crate::execution::Execution;

/// The word of RDRAM that a value derives from, if any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Source(u32);

impl Source {
    pub(crate) const NONE: Self = Self(0);
    /// Flags above the 24 bits of the address.
    const IS_KNOWN: u32 = 1 << 24;
    const IS_LOOKED_UP: u32 = 1 << 25;

    pub(crate) fn at(address: PhysicalAddr) -> Self {
        Self(address.get() | Self::IS_KNOWN)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        if self == Self::NONE { other } else { self }
    }

    /// That of a table's entry, if this is that of the index.
    pub(crate) fn looked_up(self) -> Self {
        Self(self.0 | (self.0 & Self::IS_KNOWN) << 1)
    }

    /// The command that a jump to the value starts.
    pub(crate) fn command(self) -> Option<PhysicalAddr> {
        (self.0 & Self::IS_LOOKED_UP != 0).then_some(PhysicalAddr::new(self.0))
    }
}

/// How many commands had started when a word was stored, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Author(u32);

impl Author {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn last_of(commands: &[PhysicalAddr]) -> Self {
        Self(commands.len() as u32)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        if self == Self::NONE { other } else { self }
    }

    pub(crate) fn index(self) -> Option<u32> {
        self.0.checked_sub(1)
    }
}

/// A texture rectangle takes three commands of a list. F3DEX2 holds the first two back, and stores all at the last.
pub(crate) fn credit_rectangles(execution: &mut Execution, rdram: &Rdram) {
    const HELD_BACK: u32 = 2;
    for (item, author) in execution.stream.iter().zip(&mut execution.authors) {
        if let (Item::TextureRectangle([word, _]), Some(author)) = (item, author)
            && let Some(first) = author.checked_sub(HELD_BACK)
            && rdram.read_array(execution.commands[first as usize]) == Ok(word.to_be_bytes())
            && rdram.read_array(execution.commands[*author as usize]) != Ok(word.to_be_bytes())
        {
            *author = first;
        }
    }
}
