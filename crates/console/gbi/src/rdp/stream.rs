//! A stream of RDP commands, as items and as bytes.

use super::{Command, Triangle};
use crate::COMMAND_SIZE;

/// One whole command of an RDP stream. It keeps every bit, so it gives back the words that it was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A one-word command, for [`Command::decode`].
    Word(u64),
    /// For [`TextureRectangle::decode`](super::TextureRectangle::decode).
    TextureRectangle([u64; 2]),
    /// A triangle.
    Triangle(Triangle),
}

impl Item {
    /// What it says, unless it is a triangle or a texture rectangle.
    #[inline]
    pub fn command(&self) -> Option<super::Command> {
        if let Self::Word(word) = *self { Some(super::Command::decode(word)) } else { None }
    }

    /// Whether a command that starts with this word has no more.
    #[inline]
    pub fn is_one_word(first: u64) -> bool {
        word_count(first) == 1
    }

    /// Appends the command's words. A triangle of a [scaled](super::Scale) picture may not fit them.
    pub fn encode(&self, words: &mut impl Extend<u64>) {
        match self {
            Self::Word(word) => words.extend([*word]),
            Self::TextureRectangle(pair) => words.extend(*pair),
            Self::Triangle(triangle) => triangle.encode(words),
        }
    }
}

/// Gathers words into whole commands, as the RDP does.
#[derive(Clone, Debug, Default)]
pub struct Assembler {
    words: [u64; Triangle::MAX_WORDS],
    held: usize,
}

#[inline]
fn word_count(first: u64) -> usize {
    match Command::decode(first) {
        Command::TextureRectangle { .. } => 2,
        _ => Triangle::word_count(first).unwrap_or(1),
    }
}

impl Assembler {
    /// Takes the next word, and gives the command that it completes.
    #[inline]
    pub fn push(&mut self, word: u64) -> Option<Item> {
        self.words[self.held] = word;
        self.held += 1;
        if self.held < word_count(self.words[0]) {
            return None;
        }
        Some(match self.words[..std::mem::take(&mut self.held)] {
            [word] => Item::Word(word),
            [first, second] => Item::TextureRectangle([first, second]),
            ref words => Item::Triangle(Triangle::decode(words)),
        })
    }

    /// The words of a command that is not yet whole.
    #[inline]
    pub fn pending(&self) -> &[u64] {
        &self.words[..self.held]
    }
}

/// A stream that ends in the middle of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the RDP command at byte {offset:#X} takes {needed} bytes, but the stream ends after {found} of them")]
pub struct Truncated {
    /// Where the command starts.
    pub offset: usize,
    /// Its length in bytes.
    pub needed: usize,
    /// How many of them are there.
    pub found: usize,
}

/// Reads big-endian words.
pub fn decode_stream(bytes: &[u8]) -> Result<Vec<Item>, Truncated> {
    let (words, odd_bytes) = bytes.as_chunks();
    let mut assembler = Assembler::default();
    let items = words.iter().filter_map(|&word| assembler.push(u64::from_be_bytes(word))).collect();
    let found = assembler.pending().len() * COMMAND_SIZE + odd_bytes.len();
    if found == 0 {
        return Ok(items);
    }
    let offset = bytes.len() - found;
    Err(Truncated { offset, needed: word_count(u64::from(bytes[offset]) << 56) * COMMAND_SIZE, found })
}

/// Writes big-endian words.
pub fn encode_stream(items: &[Item]) -> Vec<u8> {
    let mut words = Vec::new();
    for item in items {
        item.encode(&mut words);
    }
    words.into_iter().flat_map(u64::to_be_bytes).collect()
}
