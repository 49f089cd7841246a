//! What can go wrong in a level script.

use std::fmt;

use gfxlens_gbi::memory::SegmentedAddr;

use super::{MAX_SCRIPT_SIZE, MAX_TEXT_FORM_SIZE, SyntaxError};
use crate::description::DescriptionError;
use crate::formats::Unterminated;
use crate::formats::mio0::Mio0Error;
use crate::formats::packed::PackedError;
use crate::lists::ListError;
use crate::rom::RomError;
use crate::segments::{NoRoom, NotLoaded};

/// A command of a level script that could not be read or carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ScriptError {
    /// Bytes from the start of the script.
    pub offset: usize,
    /// The command's line, if the script was read from text.
    pub line: Option<usize>,
    /// The command as text, if it could be read.
    pub command: Option<String>,
    /// What went wrong.
    pub fault: Fault,
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "level script offset {:#X}", self.offset)?;
        if let Some(line) = self.line {
            write!(f, " (line {line})")?;
        }
        if let Some(command) = &self.command {
            write!(f, ", `{command}`")?;
        }
        write!(f, ": {}", self.fault)
    }
}

/// A file that is not a script in either form.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ParseError {
    #[error(transparent)]
    Text(#[from] SyntaxError),
    #[error(transparent)]
    Binary(#[from] ScriptError),
    #[error("the text of a script is limited to {} MiB; is this file a level script?", MAX_TEXT_FORM_SIZE >> 20)]
    TextTooLong,
}

/// What is wrong with a command.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Fault {
    #[error("no command has the opcode {0:#04X}; the script is damaged, or needs a later gfxlens")]
    UnknownOpcode(u8),
    #[error("command {opcode:#04X} states a length of {stated} bytes, but it has {length}")]
    Length { opcode: u8, stated: u8, length: usize },
    #[error("the script ends within the command")]
    CutShort,
    #[error("a byte between the command's operands is not zero")]
    Padding,
    #[error("{0}")]
    Operand(String),
    #[error("a script is limited to {} KiB", MAX_SCRIPT_SIZE >> 10)]
    TooLong,
    #[error("the script has reached its limit of {0}")]
    Limit(&'static str),
    #[error("the command reads a ROM, but the input is source; `bind` takes a segment from that")]
    NoRom,
    #[error("the input links no such segment")]
    NotLinked,
    #[error("item id {item} is not in the item table, which has {count} entries; --skip-unknown goes on without it")]
    UnknownItem { item: u8, count: usize },
    #[error(
        "routine {0} is not one that gfxlens implements, and it runs no MIPS code; --skip-unknown goes on without it"
    )]
    UnknownRoutine(SegmentedAddr),
    /// For a routine of one's own to fail with.
    #[error("{0}")]
    Routine(String),
    #[error("the course has no {0} to place; define them with an `actor` command first")]
    NoActor(&'static str),
    #[error("players are counted from 1 to 4, with the lesser number first")]
    Players,
    #[error("the prop has no timeline \"{0}\"")]
    NoTimeline(String),
    #[error(
        "a texture needs rows of a multiple of 8 bytes and 4096 bytes at most, or 2048 with a palette; a mirrored one's \
         width is a power of two"
    )]
    TextureShape,
    #[error("only the first moves of a timeline can be played `once`")]
    LateOnce,
    #[error("it completes {0}, and none comes before it")]
    Orphan(&'static str),
    #[error("an actor has its lists either all by record id or none of them")]
    MixedLists,
    #[error("the near plane must be above 0 and below the far plane")]
    ClipPlanes,
    #[error("the fog must begin before it is complete, within 0 to 1000")]
    FogRange,
    #[error("an object's position and scale must be within 32767 of 0, since the console's matrices hold no more")]
    ObjectRange,
    #[error("a table has 1 to 254 sections, and the same number each time it is used")]
    SectionCount,
    #[error("{count} vertices are wanted, but the segment holds {held}")]
    TooFewVertices { count: u32, held: usize },
    #[error("the texture at ROM offset {start:#X} has {found:#X} bytes, but its stated size is {stated:#X}")]
    TextureSize { start: u32, stated: u32, found: usize },
    #[error(
        "point {index} is in section {section}, but sections end at 254, and 255 means none, so this is not a path"
    )]
    NotAPath { index: usize, section: u16 },
    #[error("entry {index} does not lead to a display list: {cause}")]
    Entry { index: usize, cause: ListError },
    #[error("{0}, where the game's code expects one; this version or hack has rearranged the track")]
    Mismatch(ListError),
    #[error(transparent)]
    NoRoom(#[from] NoRoom),
    #[error(transparent)]
    Rom(#[from] RomError),
    #[error(transparent)]
    Mio0(#[from] Mio0Error),
    #[error(transparent)]
    Packed(#[from] PackedError),
    #[error(transparent)]
    Unterminated(#[from] Unterminated),
    #[error(transparent)]
    NotLoaded(#[from] NotLoaded),
}

/// Why a description does not make a script.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum DeriveError {
    #[error("the source does not define `{0}`, which the track needs; check its spelling, or restore the name")]
    MissingSymbol(String),
    #[error("the section table at {at} has {sections} sections, but it needs 1 to 254; check its size, or `sections`")]
    SectionCount { at: SegmentedAddr, sections: usize },
    #[error("the section table at {at} has {entries} entries, but each section needs four, in the order N, E, S, W")]
    PartialRow { at: SegmentedAddr, entries: usize },
    #[error("the track description is not valid: {0}")]
    Unscriptable(Fault),
    #[error(transparent)]
    Description(#[from] DescriptionError),
    #[error(transparent)]
    Rom(#[from] RomError),
}
