//! What the US version has where. The game's code fixes these places, and no table of a ROM gives them.

use std::sync::LazyLock;

use super::TRACK_COUNT;
use crate::formats::BankOffset;

/// A MIO0 block of a texture bank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BankBlock {
    /// Where it starts.
    pub offset: BankOffset,
    /// Its bytes once decoded.
    pub size: usize,
    /// Bit `id` is set if that track's texture list has it. Only the game's code loads a block that has none.
    pub tracks: u32,
}

/// The blocks of the bank in order, as far as tracks and their actors use it.
pub static BANK: LazyLock<Vec<BankBlock>> = LazyLock::new(|| {
    let lines = include_str!("us_bank.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| parse_block(line).expect("a test parses every line")).collect()
});

fn parse_block(line: &str) -> Option<BankBlock> {
    let mut words = line.split_ascii_whitespace();
    let offset = BankOffset(u32::from_str_radix(words.next()?, 16).ok()?);
    let size = usize::from_str_radix(words.next()?, 16).ok()?;
    let tracks = words.map(|id| Some(1 << id.parse::<u8>().ok()?)).sum::<Option<_>>()?;
    Some(BankBlock { offset, size, tracks })
}

/// By track id: the offset of the last list in segment 7 that the game's code names for one player, and how many lists
/// come before it.
pub const LAST_NAMED_LISTS: [(u32, usize); TRACK_COUNT] = [
    (0x3508, 91),
    (0x5A70, 124),
    (0x6A80, 108),
    (0x7228, 189),
    (0x0000, 0),
    (0x65E0, 138),
    (0xADE0, 300),
    (0xB030, 320),
    (0x9EC0, 263),
    (0x5640, 204),
    (0x00D8, 2),
    (0x8330, 235),
    (0x2B48, 71),
    (0x2068, 31),
    (0xA228, 255),
    (0x15C0, 26),
    (0x1110, 18),
    (0x0738, 7),
    (0x9880, 194),
    (0x1018, 17),
];

/// The decoded size of segment 0xD.
pub(super) const SHARED_SIZE: usize = 0x2_D158;
