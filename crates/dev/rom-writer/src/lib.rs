//! Writes images with the game's course table: the demo's, and ones in the retail layout or as a build lays them out,
//! on which the ROM reader is tested. They hold data for a loader and are not bootable.

mod build;
mod course;
mod retail;
mod skeleton;

use std::ops::Range;

use gfxlens_mk64::decomp::DecompError;
use gfxlens_mk64::formats::mio0::{self, Mio0Error};
use gfxlens_mk64::formats::packed::{self, PackedError};
use gfxlens_mk64::formats::{CourseVertex, Unterminated};
use gfxlens_mk64::rom::Row;
use gfxlens_mk64::segments::{OFFSETS, STORED_GEOMETRY};

pub use build::Build;
pub use course::{CourseData, CourseImage};
pub use retail::{actor_texture_sizes, retail_image, retail_image_of};
pub use skeleton::{NoSymbols, places};

const BLOCK_ALIGNMENT: usize = 4;
const COMMAND_SIZE: u32 = gfxlens_gbi::COMMAND_SIZE as u32;

/// Data that the formats, or the retail layout, cannot hold.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum WriteError {
    #[error(
        "{track}: the block for ROM offset {offset:#X}, which the game's code fixes, is too long or not like another track's"
    )]
    FixedBlock { track: String, offset: u32 },
    #[error(transparent)]
    Decomp(#[from] DecompError),
    #[error(transparent)]
    TextureList(#[from] Unterminated),
    #[error(transparent)]
    Mio0(#[from] Mio0Error),
    #[error(transparent)]
    Packed(#[from] PackedError),
}

/// The three ranges of a track, as they are stored.
struct StoredTrack {
    track_data: Vec<u8>,
    geometry: Vec<u8>,
    offsets: Vec<u8>,
    vertex_count: u32,
    packed_offset: u32,
    lists_size: u32,
}

impl StoredTrack {
    fn new(vertices: &[u8], lists: &[u8], track_data: &[u8], offsets: Vec<u8>) -> Result<Self, WriteError> {
        let mut geometry = mio0::encode(vertices)?;
        let packed_offset = geometry.len().next_multiple_of(BLOCK_ALIGNMENT);
        geometry.resize(packed_offset, 0);
        geometry.extend(packed::pack(lists)?);
        Ok(Self {
            track_data: mio0::encode(track_data)?,
            geometry,
            offsets,
            vertex_count: (vertices.len() / CourseVertex::SIZE) as u32,
            packed_offset: packed_offset as u32,
            lists_size: lists.len() as u32,
        })
    }

    /// In the order of a row.
    fn ranges(&self) -> [&[u8]; 3] {
        [&self.track_data, &self.geometry, &self.offsets]
    }

    /// The row for these [ranges](Self::ranges), given where they were put.
    fn row(&self, [track_data, geometry, offsets]: [Range<u32>; 3]) -> Row {
        Row {
            track_data,
            geometry,
            offsets,
            vertices: STORED_GEOMETRY.at(0),
            vertex_count: self.vertex_count,
            packed_lists: STORED_GEOMETRY.at(self.packed_offset),
            last_command: self.lists_size.saturating_sub(COMMAND_SIZE),
            texture_list: OFFSETS.at(0),
            unused: 0,
        }
    }
}

fn row_bytes(row: &Row) -> Vec<u8> {
    let ranges = [&row.track_data, &row.geometry, &row.offsets].map(|range| [range.start, range.end]);
    let rest = [row.vertices.0, row.vertex_count, row.packed_lists.0, row.last_command, row.texture_list.0, row.unused];
    ranges.as_flattened().iter().chain(&rest).flat_map(|word| word.to_be_bytes()).collect()
}
