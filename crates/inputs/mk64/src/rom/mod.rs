//! A ROM image: its byte order, its course table and its texture bank.

mod bank;
mod byte_order;
mod directory;
mod image;
mod overkart;
mod storage;
mod table;
pub mod us;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

pub use self::image::Image;
pub use byte_order::ByteOrder;
pub(crate) use directory::Directory;
pub use storage::RomSource;
pub(crate) use table::TRACK_COUNT;
pub use table::{Layout, Row};

use self::storage::Storage;
use crate::formats::mio0::{self, Mio0Error};
use crate::formats::{BankOffset, TextureRecord};

/// The bytes of an image's header.
pub const HEADER_SIZE: usize = 0x40;
const NAME_FIELD: Range<usize> = 0x20..0x34;
const GAME_CODE_FIELD: Range<usize> = 0x3B..0x3F;
const REVISION_FIELD: usize = 0x3F;

/// Why an image cannot be opened, or a part of it cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum RomError {
    #[error(
        "this is not an N64 ROM, which begins with 80 37 12 40 in one of three byte orders; unpack an archive first"
    )]
    NotARom,
    #[error(
        "this ROM of Mario Kart 64 ({name:?}, {size} bytes) has no course table, so it is cut short or damaged; \
         dump or copy it again"
    )]
    NoTable { name: String, size: usize },
    #[error(
        "this is an N64 ROM of another game ({name:?}, code {code:?}): it has no Mario Kart 64 course table; \
         to draw a frame of it, open a save state or a dump of RDRAM from an emulator"
    )]
    OtherGame { name: String, code: String },
    #[error("the ROM ends at {size:#X}, but its course table names data up to {needed:#X}; dump or copy it again")]
    Truncated { size: usize, needed: u32 },
    #[error("the ROM has a course table at {table:#X}, but no texture bank that fits its tracks' texture lists")]
    NoBank { table: usize },
    #[error("the ROM's texture bank lacks the texture that the US version has at bank offset {:#X}", .0.0)]
    NoTexture(BankOffset),
    #[error("the course table at ROM offset {table:#X} has no row for track {id}")]
    NoRow { table: u32, id: u8 },
    #[error("this image is in version {0} of the packed format, and this gfxlens reads up to {latest}; update gfxlens", latest = directory::VERSION)]
    PackVersion(u32),
    #[error("the range {start:#X} to {end:#X} is not within the ROM's {size:#X} bytes")]
    Range { start: u32, end: u32, size: usize },
    #[error("at ROM offset {offset:#X}, {cause}")]
    Block { offset: u32, cause: Mio0Error },
    #[error("the ROM cannot be read: {0}")]
    Unreadable(String),
    #[error("the ROM's file has changed since it was opened; let whatever writes it finish, and try again")]
    Changed,
}

/// What an image's header says of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// `MARIOKART64`, unless a hack has changed it.
    pub name: String,
    /// `NKTE` in the US, `NKTP` in Europe and `NKTJ` in Japan.
    pub game_code: String,
    /// 0 for version 1.0.
    pub revision: u8,
}

/// Where a version of the game was sold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// It also stands for source, and for any image that names no other region.
    America,
    /// Its camera sees further to the sides.
    Europe,
    /// Its tracks are laid out otherwise.
    Japan,
}

impl Header {
    /// By the last letter of the game code.
    pub fn region(&self) -> Region {
        match self.game_code.chars().last() {
            Some('P') => Region::Europe,
            Some('J') => Region::Japan,
            _ => Region::America,
        }
    }

    fn read(image: &[u8]) -> Self {
        let text = |field| String::from_utf8_lossy(&image[field]).trim_matches([' ', '\0']).to_owned();
        Self { name: text(NAME_FIELD), game_code: text(GAME_CODE_FIELD), revision: image[REVISION_FIELD] }
    }
}

/// An image in the game's formats. Opening it decodes nothing.
pub struct Rom {
    storage: Storage,
    header: Header,
    layout: Layout,
    /// Where the bank has each block of [`us::BANK`], once one of them was not in its place.
    moved_blocks: OnceLock<Vec<Option<BankOffset>>>,
}

impl Rom {
    /// Opens any version or hack of the game, by the shape of its data.
    pub fn open(source: impl Into<RomSource>) -> Result<Self, RomError> {
        let mut rom = Self::with_layout(source.into(), Layout::NONE)?;
        let found = rom.find_layout();
        rom.check_reads().and(found)?;
        Ok(rom)
    }

    pub(crate) fn find_layout(&mut self) -> Result<(), RomError> {
        let (image, size) = (&self.storage, self.size());
        let table = table::find_table(image).ok_or_else(|| match self.header() {
            Header { name, game_code, .. } if name.contains("KART") || game_code.get(1..3) == Some("KT") => {
                RomError::NoTable { name, size }
            }
            Header { name, game_code: code, .. } => RomError::OtherGame { name, code },
        })?;
        let rows = table::rows(image, table);
        let bank = table::find_bank(image, &rows).ok_or_else(|| match rows.iter().map(Row::end).max() {
            Some(needed) if needed as usize > size => RomError::Truncated { size, needed },
            _ => RomError::NoBank { table },
        })?;
        let shared = table::find_shared(image, table).map(|offset| offset as u32);
        self.layout = Layout { table: table as u32, bank: bank as u32, shared };
        Ok(())
    }

    /// Opens an image whose layout is known.
    pub(crate) fn with_layout(source: RomSource, layout: Layout) -> Result<Self, RomError> {
        let storage = Some(Storage::new(source)?).filter(|it| it.size >= HEADER_SIZE).ok_or(RomError::NotARom)?;
        let header = Header::read(&storage.read(0..HEADER_SIZE)?);
        Ok(Self { storage, header, layout, moved_blocks: OnceLock::new() })
    }

    /// Fails if the file has changed or a read has failed. That outranks whatever was made of the bytes.
    pub(crate) fn check_reads(&self) -> Result<(), RomError> {
        self.storage.check_reads()
    }

    /// The name, game code and revision.
    pub fn header(&self) -> Header {
        self.header.clone()
    }

    /// The order that the file had.
    pub fn byte_order(&self) -> ByteOrder {
        self.storage.order
    }

    /// Where the table, the bank and the shared block were found.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The length in bytes.
    pub fn size(&self) -> usize {
        self.storage.size
    }

    /// The course table's entry for a track.
    pub fn row(&self, id: u8) -> Result<Row, RomError> {
        let table = self.layout.table;
        Row::read(&self.storage.up_to(table as usize + usize::from(id) * Row::SIZE, Row::SIZE))
            .ok_or(RomError::NoRow { table, id })
    }

    /// The texture list of a row. It is empty if it cannot be read.
    pub(crate) fn texture_list(&self, row: &Row) -> Vec<TextureRecord> {
        table::texture_list(&self.storage, row).unwrap_or_default()
    }

    /// A range of the image as it is stored.
    pub fn range(&self, start: u32, end: u32) -> Result<Cow<'_, [u8]>, RomError> {
        self.storage.read(self.within(start, end)?)
    }

    fn within(&self, start: u32, end: u32) -> Result<Range<usize>, RomError> {
        let (range, size) = (start as usize..end as usize, self.size());
        if start <= end && range.end <= size { Ok(range) } else { Err(RomError::Range { start, end, size }) }
    }

    /// Whether a MIO0 block starts at a ROM offset.
    pub(crate) fn has_block_at(&self, offset: u32) -> bool {
        table::block_size_at(&self.storage, offset as usize).is_some()
    }

    /// Decodes the MIO0 block at a ROM offset.
    pub fn block(&self, offset: u32) -> Result<Vec<u8>, RomError> {
        self.decode(offset, usize::MAX)
    }

    /// Decodes a MIO0 block that must lie within a range.
    pub(crate) fn block_within(&self, start: u32, end: u32) -> Result<Vec<u8>, RomError> {
        self.decode(start, self.within(start, end)?.len())
    }

    fn decode(&self, offset: u32, room: usize) -> Result<Vec<u8>, RomError> {
        let read = |len: usize| self.storage.up_to(offset as usize, len.min(room));
        let block = read(mio0::reach(&read(mio0::HEADER_SIZE)));
        mio0::decode(&block).map_err(|cause| RomError::Block { offset, cause })
    }

    /// Where the bank has the texture that the US version has at an offset. Any other offset stands for itself.
    pub(crate) fn find_block(&self, offset: BankOffset) -> Option<BankOffset> {
        let Ok(index) = us::BANK.binary_search_by_key(&offset, |block| block.offset) else { return Some(offset) };
        let (image, base) = (&self.storage, self.layout.bank as usize);
        if bank::is_in_place(image, base, index) {
            return Some(offset);
        }
        self.moved_blocks.get_or_init(|| bank::align(image, base, &table::rows(image, self.layout.table as usize)))
            [index]
    }

    /// Decodes a texture of the bank, wherever it has moved. Its offset is its US ROM offset less the bank of
    /// [`Layout::US`].
    pub fn bank_block(&self, offset: BankOffset) -> Result<Vec<u8>, RomError> {
        let found = self.find_block(offset).ok_or(RomError::NoTexture(offset))?;
        self.block(self.layout.bank.saturating_add(found.0))
    }

    /// Decodes a track's segment 6, which holds some of its textures.
    pub fn track_data(&self, id: u8) -> Result<Vec<u8>, RomError> {
        self.block(self.row(id)?.track_data.start)
    }

    /// Decodes segment 0xD, if the image has one.
    pub fn shared_data(&self) -> Result<Option<Vec<u8>>, RomError> {
        self.layout.shared.map(|offset| self.block(offset)).transpose()
    }
}
