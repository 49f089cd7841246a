//! The game's storage formats, each with a reader and a writer. Numbers are big-endian unless marked otherwise.

pub mod mio0;
pub mod packed;
mod records;

use gfxlens_gbi::memory::SegmentedAddr;
pub(crate) use records::read_words;
pub use records::{
    BankOffset, CourseVertex, PathPoint, Record, RestingSpawn, Spawn, SurfaceRecord, TextureRecord, Unterminated,
    read_array, write_array,
};

/// A stored position, for arithmetic.
pub(crate) fn point(position: [i16; 3]) -> glam::Vec3 {
    position.map(f32::from).into()
}

/// The whole words of some bytes.
pub(crate) fn words(bytes: &[u8]) -> impl Iterator<Item = u32> + Clone {
    bytes.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word))
}

/// The word at `offset`, if all of it lies within `bytes`.
pub(crate) fn word_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_be_bytes(*bytes.get(offset..)?.first_chunk()?))
}

/// The address of each record of an array.
pub(crate) fn addresses_from(first: SegmentedAddr, record_size: usize) -> impl Iterator<Item = SegmentedAddr> {
    (0..).step_by(record_size).map(move |offset| first.plus(offset))
}

/// The game rounds up to this whatever it fetches from the ROM or makes room for.
pub(crate) const ROM_ALIGNMENT: usize = 16;
