//! The two ways to store RDRAM in a file, and how to tell them apart.

use std::fmt;
use std::str::FromStr;

use gfxlens_gbi::memory::RDRAM_SIZE;

use crate::{Error, header};

/// Words that the boot code leaves in low memory: `osRomBase`, and the two values of `osMemSize`.
const BOOT_WORDS: [(usize, u32); 3] =
    [(0x308, 0xB000_0000), (0x318, RDRAM_SIZE as u32 / 2), (0x318, RDRAM_SIZE as u32)];

/// The order of the bytes in each 32-bit word of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WordOrder {
    /// The console's.
    Big,
    /// Reversed, as most emulators hold memory.
    Little,
}

impl WordOrder {
    /// Converts from this order to the console's, or back.
    pub fn convert(self, bytes: &mut [u8]) {
        if self == Self::Little {
            for word in bytes.as_chunks_mut().0 {
                *word = u32::from_le_bytes(*word).to_be_bytes();
            }
        }
    }
}

impl fmt::Display for WordOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Big { "big" } else { "little" })
    }
}

impl FromStr for WordOrder {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let found = [Self::Big, Self::Little].into_iter().find(|order| order.to_string().eq_ignore_ascii_case(text));
        found.ok_or("a word order is `big` or `little`")
    }
}

/// What speaks for memory being in the console's order, the strongest sign first.
pub(crate) fn signs(memory: &[u8]) -> [bool; 3] {
    let has_word = |&(at, word): &(usize, u32)| memory.get(at..).is_some_and(|it| it.starts_with(&word.to_be_bytes()));
    [
        !header::find(memory).is_empty(),
        header::version_starts(memory).next().is_some(),
        BOOT_WORDS.iter().filter(|word| has_word(word)).count() == 2,
    ]
}

/// `None` if nothing speaks for either order. The words are reversed twice, which is faster than making a copy.
pub(crate) fn detect(file: &mut [u8]) -> Result<Option<WordOrder>, Error> {
    let big = signs(file);
    WordOrder::Little.convert(file);
    let little = signs(file);
    WordOrder::Little.convert(file);
    match big.cmp(&little) {
        std::cmp::Ordering::Greater => Ok(Some(WordOrder::Big)),
        std::cmp::Ordering::Less => Ok(Some(WordOrder::Little)),
        std::cmp::Ordering::Equal if big.contains(&true) => Err(Error::AmbiguousOrder),
        std::cmp::Ordering::Equal => Ok(None),
    }
}
