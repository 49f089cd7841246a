//! Level scripts: the bytecode through which every track is loaded.
//!
//! A command is its opcode, its length in bytes, a zero, a one-byte operand, and then whole words.

mod derive;
mod run;

use gfxlens_memory::{Segment, SegmentedAddr};

pub(crate) use derive::{for_image, for_source};
pub(crate) use run::{Loaded, Origin, SectionTable, run};

use crate::course::ListError;
use crate::formats::mio0::Mio0Error;
use crate::formats::packed::PackedError;
use crate::formats::{BankOffset, Unterminated};
use crate::rom::RomError;
use crate::segments::{CAPACITY, NotLoaded};

const WORD_SIZE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    /// Copies a range of the ROM.
    Copy { to: Segment, start: u32, end: u32 },
    /// Decodes a MIO0 block of the ROM.
    DecodeRom { to: Segment, start: u32, end: u32 },
    /// Decodes a MIO0 block that is already loaded.
    Decode { to: Segment, from: SegmentedAddr },
    /// Unpacks packed lists.
    Unpack { to: Segment, from: SegmentedAddr },
    /// Adds a driving line.
    Path { at: SegmentedAddr },
    /// Places actors; `item` indexes the description's `spawns`.
    Objects { item: u8, at: SegmentedAddr },
    /// Fills segment 5 from a texture list.
    TextureList { at: SegmentedAddr },
    /// Sets the ROM offset that bank offsets count from.
    TextureBank { base: u32 },
    /// Decodes a block of the bank onto the end of a segment.
    AppendBlock { to: Segment, block: BankOffset },
    /// Turns a segment of stored vertices into one that the RSP can load.
    ExpandVertices { segment: Segment, count: u32 },
    /// Takes a segment as linked from source.
    Bind { segment: Segment },
    /// The same for lists that mirror mode treats as if they had been unpacked.
    BindGeometry { segment: Segment },
    /// Forgets a segment.
    Release { segment: Segment },
    /// Adds a table of master lists.
    SectionTable { sections: u8, at: SegmentedAddr },
    /// Adds the lists of a surface map to the surface mesh.
    SurfaceMap { at: SegmentedAddr },
    /// Adds one list to the surface mesh, with no section.
    SurfaceList { surface: u8, list: SegmentedAddr },
}

impl Command {
    /// The opcode, the one-byte operand and the words.
    fn fields(self) -> (u8, u8, Vec<u32>) {
        match self {
            Self::Copy { to, start, end } => (0x02, to.number(), vec![start, end]),
            Self::DecodeRom { to, start, end } => (0x03, to.number(), vec![start, end]),
            Self::Decode { to, from } => (0x04, to.number(), vec![from.0]),
            Self::Unpack { to, from } => (0x05, to.number(), vec![from.0]),
            Self::Path { at } => (0x06, 0, vec![at.0]),
            Self::Objects { item, at } => (0x07, item, vec![at.0]),
            Self::TextureList { at } => (0x08, 0, vec![at.0]),
            Self::TextureBank { base } => (0x10, 0, vec![base]),
            Self::AppendBlock { to, block } => (0x11, to.number(), vec![block.0]),
            Self::ExpandVertices { segment, count } => (0x12, segment.number(), vec![count]),
            Self::Bind { segment } => (0x13, segment.number(), vec![]),
            Self::BindGeometry { segment } => (0x14, segment.number(), vec![]),
            Self::Release { segment } => (0x15, segment.number(), vec![]),
            Self::SectionTable { sections, at } => (0x16, sections, vec![at.0]),
            Self::SurfaceMap { at } => (0x17, 0, vec![at.0]),
            Self::SurfaceList { surface, list } => (0x18, surface, vec![list.0]),
        }
    }

    fn from_fields(opcode: u8, byte: u8, [first, second]: [u32; 2]) -> Option<Self> {
        let (segment, address) = (Segment::new(byte), SegmentedAddr(first));
        Some(match opcode {
            0x02 => Self::Copy { to: segment, start: first, end: second },
            0x03 => Self::DecodeRom { to: segment, start: first, end: second },
            0x04 => Self::Decode { to: segment, from: address },
            0x05 => Self::Unpack { to: segment, from: address },
            0x06 => Self::Path { at: address },
            0x07 => Self::Objects { item: byte, at: address },
            0x08 => Self::TextureList { at: address },
            0x10 => Self::TextureBank { base: first },
            0x11 => Self::AppendBlock { to: segment, block: BankOffset(first) },
            0x12 => Self::ExpandVertices { segment, count: first },
            0x13 => Self::Bind { segment },
            0x14 => Self::BindGeometry { segment },
            0x15 => Self::Release { segment },
            0x16 => Self::SectionTable { sections: byte, at: address },
            0x17 => Self::SurfaceMap { at: address },
            0x18 => Self::SurfaceList { surface: byte, list: address },
            _ => return None,
        })
    }

    fn encode(self) -> Vec<u8> {
        let (opcode, byte, words) = self.fields();
        let length = (1 + words.len()) * WORD_SIZE;
        [opcode, length as u8, 0, byte].into_iter().chain(words.into_iter().flat_map(u32::to_be_bytes)).collect()
    }

    /// The command at the start of `script`, and its length.
    fn decode(script: &[u8]) -> Result<(Self, usize), Fault> {
        let &[opcode, stated, _, byte] = script.first_chunk().ok_or(Fault::CutShort)?;
        let word = |index| crate::formats::word_at(script, index * WORD_SIZE).unwrap_or_default();
        let command = Self::from_fields(opcode, byte, [word(1), word(2)]).ok_or(Fault::UnknownOpcode)?;
        let length = command.encode().len();
        if usize::from(stated) != length {
            return Err(Fault::Length { stated, length });
        }
        if script.len() < length { Err(Fault::CutShort) } else { Ok((command, length)) }
    }

    /// What the command is for, in the words of an error message.
    fn purpose(self) -> String {
        match self {
            Self::Copy { to: segment, .. }
            | Self::DecodeRom { to: segment, .. }
            | Self::Decode { to: segment, .. }
            | Self::Unpack { to: segment, .. }
            | Self::AppendBlock { to: segment, .. }
            | Self::ExpandVertices { segment, .. }
            | Self::Bind { segment }
            | Self::BindGeometry { segment }
            | Self::Release { segment } => format!("loading segment {:#X}", segment.number()),
            Self::Path { at } => format!("reading the path at {at}"),
            Self::Objects { at, .. } => format!("reading the spawns at {at}"),
            Self::TextureList { at } => format!("loading the textures listed at {at}"),
            Self::TextureBank { .. } => "setting the texture bank".to_owned(),
            Self::SectionTable { at, .. } => format!("reading the section table at {at}"),
            Self::SurfaceMap { at } => format!("reading the surface map at {at}"),
            Self::SurfaceList { list, .. } => format!("adding {list} to the surface mesh"),
        }
    }
}

/// A command of a level script that could not be carried out.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("level script offset {offset:#X}, opcode {opcode:#04X}, {purpose}: {fault}")]
pub struct ScriptError {
    /// Bytes from the start of the script.
    pub offset: usize,
    /// The command's first byte.
    pub opcode: u8,
    /// What the command was for.
    pub purpose: String,
    /// What went wrong.
    pub fault: Fault,
}

/// What can go wrong in a level script.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Fault {
    #[error("no command has this opcode")]
    UnknownOpcode,
    #[error("the command states a length of {stated} bytes, but it has {length}")]
    Length { stated: u8, length: usize },
    #[error("the script ends within the command")]
    CutShort,
    #[error("the command reads a ROM, but the input is source")]
    NoRom,
    #[error("the input links no such segment")]
    NotLinked,
    #[error("the track description has no `spawns` entry {0}")]
    UnknownItem(u8),
    #[error("the segments come to more than the limit of {} MiB", CAPACITY >> 20)]
    TooLarge,
    #[error("{count} vertices are wanted, but the segment holds {held}")]
    TooFewVertices { count: u32, held: usize },
    #[error("the texture at bank offset {:#X} has {found:#X} bytes, but its record says {stated:#X}", block.0)]
    TextureSize { block: BankOffset, stated: u32, found: usize },
    #[error("point {index} is in section {section}, but sections end at 255, so this is not a path")]
    NotAPath { index: usize, section: u16 },
    #[error("entry {index} does not lead to a display list: {cause}")]
    Entry { index: usize, cause: ListError },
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_opcode_survives_a_round_trip() {
        let commands: Vec<_> = (0..=255).filter_map(|opcode| Command::from_fields(opcode, 5, [7, 9])).collect();
        assert_eq!(commands.len(), 16);
        for command in commands {
            let bytes = command.encode();
            assert_eq!(Command::decode(&bytes), Ok((command, bytes.len())));
        }
    }

    #[test]
    fn a_command_has_its_literal_bytes() {
        let command = Command::DecodeRom { to: Segment::new(6), start: 0x82_84D0, end: 0x82_B620 };
        assert_eq!(command.encode(), [3, 0x0C, 0, 6, 0, 0x82, 0x84, 0xD0, 0, 0x82, 0xB6, 0x20]);
    }

    #[test]
    fn a_fault_carries_the_offset_of_its_command() {
        let rom =
            crate::rom::Rom::with_layout([0x80, 0x37, 0x12, 0x40].repeat(16).into(), crate::rom::Layout::US).unwrap();
        let copy = [2, 0x0C, 0, 6, 0, 0, 0, 1, 0, 0, 0, 3];
        let loaded = run(&copy, Origin::Image(&rom), &[], false).unwrap();
        assert_eq!(loaded.segments.0[&Segment::new(6)], [0x37, 0x12]);

        let cases: [(&[u8], Fault); 7] = [
            (&[0x7F, 4, 0, 0], Fault::UnknownOpcode),
            (&[6, 4, 0, 0], Fault::Length { stated: 4, length: 8 }),
            (&[6, 8, 0, 0, 6], Fault::CutShort),
            (&[0x13, 4, 0, 6], Fault::NotLinked),
            (&[7, 8, 0, 3, 6, 0, 0, 0], Fault::UnknownItem(3)),
            (&[4, 8, 0, 4, 0x0F, 0, 0, 0], NotLoaded::Segment(SegmentedAddr(0x0F00_0000)).into()),
            (&[2, 0x0C, 0, 6, 0, 0, 0, 0, 0, 0, 1, 0], RomError::Range { start: 0, end: 0x100, size: 0x40 }.into()),
        ];
        for (command, fault) in cases {
            let error = run(&[&copy, command].concat(), Origin::Image(&rom), &[], false).err().unwrap();
            assert_eq!((error.offset, error.opcode, error.fault), (copy.len(), command[0], fault));
        }
    }
}
