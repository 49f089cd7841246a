//! The bounds that keep any input quick to compile or to refuse.

use std::fmt;

/// Bytes of source in one unit. A file counts each time it is included.
pub(crate) const SOURCE_BYTES: usize = 64 << 20;
pub(crate) const INCLUDES: usize = 10_000;
pub(crate) const INCLUDE_DEPTH: usize = 64;
/// Levels of brackets, operators, declarators or macro arguments. Each is a few frames on the stack.
pub(crate) const NESTING: u32 = 64;
/// Tokens that macros may produce in any unit, and that one use of a macro may hold at a time.
pub(crate) const EXPANSION_TOKENS: usize = 1 << 20;
/// Further tokens that macros may produce for each byte of source.
pub(crate) const EXPANSION_TOKENS_PER_BYTE: usize = 8;
/// Members of a structure, or parameters of a macro.
pub(crate) const MEMBERS: usize = 1024;
/// What the 24-bit offset of a segmented address can reach.
pub(crate) const SEGMENT_BYTES: u32 = 1 << 24;

/// A bound that the input went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The size of a file and all that it includes.
    Source,
    /// The number of `#include`s.
    Includes,
    /// Files that include files.
    IncludeDepth,
    /// Brackets, operators, declarators or macro arguments inside each other.
    Nesting,
    /// What macros expand to.
    Expansion,
    /// The members of a structure or the parameters of a macro.
    Members,
    /// The size of an object or a segment.
    Data,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Source => write!(f, "a file and its includes may hold at most {} MiB", SOURCE_BYTES >> 20),
            Self::Includes => write!(f, "a file may lead to at most {INCLUDES} includes"),
            Self::IncludeDepth => {
                write!(f, "includes nest more than {INCLUDE_DEPTH} deep; look for a file that includes itself")
            }
            Self::Nesting => write!(f, "this is nested more than {NESTING} deep"),
            Self::Expansion => write!(
                f,
                "macros expand to too much: the limit is {EXPANSION_TOKENS} tokens at a time, and that many plus \
                 {EXPANSION_TOKENS_PER_BYTE} per byte of source in all"
            ),
            Self::Members => write!(f, "a structure or a macro may have at most {MEMBERS} members or parameters"),
            Self::Data => write!(f, "the data does not fit in a segment, which holds {} MiB", SEGMENT_BYTES >> 20),
        }
    }
}
