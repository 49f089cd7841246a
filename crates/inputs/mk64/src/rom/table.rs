//! The course table, and where it and the other fixed parts lie in an image.

use std::ops::Range;

use gfxlens_gbi::memory::SegmentedAddr;
use serde::Deserialize;

use super::storage::Storage;
use super::us;
use crate::formats::{TextureRecord, mio0, read_array, read_words};
use crate::segments::{OFFSETS, STORED_GEOMETRY};

/// Rows in the game's course table.
pub(crate) const TRACK_COUNT: usize = 20;
/// Blocks and tables start on a word.
const ALIGNMENT: usize = 4;
/// In the US ROM the shared block is the first MIO0 block after the table, 0x107C0 bytes on.
const SHARED_SEARCH_LENGTH: usize = 0x2_0000;
/// This many textures of the right size at the right distances identify the bank.
const RECORDS_TO_CONFIRM: usize = 64;
/// A texture list that has not ended after this many bytes is no help in finding the bank.
const MAX_TEXTURE_LIST_SIZE: usize = 1 << 20;
/// The bank is sought at this many MIO0 blocks. The largest cartridge would hold as many at 256 bytes each.
const MAX_BLOCKS_TRIED: usize = 1 << 18;
/// A search reads this much at a time.
const SEARCH_STEP: usize = 1 << 15;

/// Where the fixed parts of an image lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// The course table.
    pub table: u32,
    /// The base of the texture bank.
    pub bank: u32,
    /// The MIO0 block of segment 0xD, if the image has one.
    pub shared: Option<u32>,
}

impl Layout {
    /// The US version's.
    pub const US: Self = Self { table: 0x12_2390, bank: 0x64_1F70, shared: Some(0x13_2B50) };
    /// That of an image that only scripts can find their way in.
    pub(crate) const NONE: Self = Self { table: 0, bank: 0, shared: None };
}

/// A track's entry in the course table.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "[u32; 12]")]
pub struct Row {
    /// The MIO0 block of segment 6.
    pub track_data: Range<u32>,
    /// The MIO0 block of the vertices, then the packed lists.
    pub geometry: Range<u32>,
    /// Segment 9.
    pub offsets: Range<u32>,
    /// The vertices' block, once `geometry` is in segment 0xF.
    pub vertices: SegmentedAddr,
    /// How many vertices that block holds.
    pub vertex_count: u32,
    /// The packed lists, once `geometry` is in segment 0xF.
    pub packed_lists: SegmentedAddr,
    /// The offset of the last command of segment 7.
    pub last_command: u32,
    /// The texture list.
    pub texture_list: SegmentedAddr,
    /// Set on two tracks, without effect.
    pub unused: u32,
}

impl From<[u32; 12]> for Row {
    fn from(words: [u32; 12]) -> Self {
        Self {
            track_data: words[0]..words[1],
            geometry: words[2]..words[3],
            offsets: words[4]..words[5],
            vertices: SegmentedAddr(words[6]),
            vertex_count: words[7],
            packed_lists: SegmentedAddr(words[8]),
            last_command: words[9],
            texture_list: SegmentedAddr(words[10]),
            unused: words[11],
        }
    }
}

impl Row {
    /// Its bytes in the table.
    pub const SIZE: usize = 0x30;
    const VERTICES_FIELD: usize = 0x18;

    /// The row that `bytes` begin with.
    pub(crate) fn read(bytes: &[u8]) -> Option<Self> {
        bytes.get(..Self::SIZE).map(read_words).map(Self::from)
    }

    fn has_table_constants(&self) -> bool {
        self.vertices == STORED_GEOMETRY.at(0) && self.texture_list == OFFSETS.at(0)
    }

    fn points_at_blocks(&self, image: &Storage) -> bool {
        [&self.track_data, &self.geometry].iter().all(|range| block_size_at(image, range.start as usize).is_some())
    }

    /// The end of the last of its ranges.
    pub fn end(&self) -> u32 {
        self.track_data.end.max(self.geometry.end).max(self.offsets.end)
    }
}

pub(super) fn block_size_at(image: &Storage, offset: usize) -> Option<usize> {
    mio0::decoded_size(&image.up_to(offset, mio0::HEADER_SIZE))
}

/// The offset of each aligned occurrence of `word` in a range that starts on a word.
fn occurrences(image: &Storage, range: Range<usize>, word: [u8; ALIGNMENT]) -> impl Iterator<Item = usize> {
    range.clone().step_by(SEARCH_STEP).flat_map(move |start| {
        let piece = image.up_to(start, SEARCH_STEP.min(range.end - start));
        let words = piece.as_chunks().0.iter().zip((start..).step_by(ALIGNMENT));
        words.filter(|(found, _)| **found == word).map(|(_, offset)| offset).collect::<Vec<_>>()
    })
}

/// Where MIO0 blocks seem to start, in a range that starts on a word.
pub(super) fn block_starts(image: &Storage, range: Range<usize>) -> impl Iterator<Item = usize> {
    occurrences(image, range, *b"MIO0")
}

/// A track's texture list, if it can be read.
pub(super) fn texture_list(image: &Storage, row: &Row) -> Option<Vec<TextureRecord>> {
    if row.offsets.end as usize > image.size {
        return None;
    }
    read_array(&image.up_to(row.offsets.start as usize, row.offsets.len().min(MAX_TEXTURE_LIST_SIZE))).ok()
}

/// The rows of the table at an offset.
pub(super) fn rows(image: &Storage, table: usize) -> Vec<Row> {
    image.up_to(table, TRACK_COUNT * Row::SIZE).chunks(Row::SIZE).filter_map(Row::read).collect()
}

/// Looks at the US offset, then everywhere, for 20 rows that point at MIO0 blocks.
///
/// Failing that, rows at the US offset with the right constants will do, so that a damaged track spoils no other.
pub(super) fn find_table(image: &Storage) -> Option<usize> {
    let all_rows = |table, test: &dyn Fn(&Row) -> bool| {
        let rows = image.up_to(table, TRACK_COUNT * Row::SIZE);
        let is_sound = |row| Row::read(row).is_some_and(|row| row.has_table_constants() && test(&row));
        rows.len() == TRACK_COUNT * Row::SIZE && rows.chunks(Row::SIZE).all(is_sound)
    };
    let us = Layout::US.table as usize;
    let elsewhere = occurrences(image, 0..image.size, STORED_GEOMETRY.at(0).0.to_be_bytes())
        .filter_map(|field| field.checked_sub(Row::VERTICES_FIELD));
    let whole = std::iter::once(us).chain(elsewhere).find(|&table| all_rows(table, &|row| row.points_at_blocks(image)));
    whole.or_else(|| all_rows(us, &|_| true).then_some(us))
}

/// Finds the base from which the records of a texture list land on MIO0 blocks of their stated sizes.
pub(super) fn find_bank(image: &Storage, rows: &[Row]) -> Option<usize> {
    let texture_list = |row: &Row| {
        let mut records = texture_list(image, row)?;
        records.truncate(RECORDS_TO_CONFIRM);
        (!records.is_empty()).then_some(records)
    };
    let confirms = |records: &[TextureRecord], bank: usize| {
        let size = |record: &TextureRecord| block_size_at(image, bank + record.block.0 as usize);
        records.iter().all(|record| size(record) == Some(record.decoded_size as usize))
    };
    let us = Layout::US.bank as usize;
    let longest = rows.iter().filter_map(texture_list).max_by_key(Vec::len)?;
    let blocks = block_starts(image, 0..image.size).take(MAX_BLOCKS_TRIED);
    let mut elsewhere = blocks.filter_map(|block| block.checked_sub(longest[0].block.0 as usize));
    if confirms(&longest, us) {
        return Some(us);
    }
    let damaged_us = || rows.iter().filter_map(texture_list).any(|records| confirms(&records, us)).then_some(us);
    elsewhere.find(|&bank| confirms(&longest, bank)).or_else(damaged_us)
}

/// The block of segment 0xD: at the US offset, or the first one soon after the table. A build with shorter code may have
/// a kart's picture at the first, and a hack that moves the table anything at the second, so the size decides.
pub(super) fn find_shared(image: &Storage, table: usize) -> Option<usize> {
    let us = Layout::US.shared.map(|offset| offset as usize..offset as usize + ALIGNMENT);
    let places = us.into_iter().chain(std::iter::once(table..table + SHARED_SEARCH_LENGTH));
    let blocks = places.filter_map(|range| block_starts(image, range).next());
    blocks.min_by_key(|&start| block_size_at(image, start).unwrap_or_default().abs_diff(us::SHARED_SIZE))
}
