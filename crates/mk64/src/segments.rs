//! What the game keeps in each segment during a race, and where we put the segments in RDRAM.

use std::collections::BTreeMap;

use gfxlens_memory::{PhysicalAddr, Rdram, SEGMENT_COUNT, Segment, SegmentTable, SegmentedAddr};

/// Textures of actors: blocks of the texture bank, decoded end to end.
pub const ACTOR_TEXTURES: Segment = Segment::new(3);
/// The track's vertices, 16 bytes each.
pub const VERTICES: Segment = Segment::new(4);
/// The track's textures, in the order of its texture list.
pub const TEXTURES: Segment = Segment::new(5);
/// Master lists, paths, spawns, the surface map, and actor models.
pub const TRACK_DATA: Segment = Segment::new(6);
/// The lists that draw the track's geometry.
pub const GEOMETRY_LISTS: Segment = Segment::new(7);
/// The texture list, and on some tracks the section tables.
pub const OFFSETS: Segment = Segment::new(9);
/// Models and palettes that all tracks share.
pub const SHARED: Segment = Segment::new(0xD);
/// The stored vertices and packed lists, during loading only.
pub const STORED_GEOMETRY: Segment = Segment::new(0xF);

/// Segments start above the frame's list and images.
const FIRST_BASE: usize = 0x1C_0000;
/// Segments end below this, and those that are not loaded point here, so that using one is an error.
const UNSUPPLIED: usize = 0x70_0000;
/// The space after each segment makes an offset past its end an error too.
const WIDEST_GAP: usize = 0x4_0000;
const BASE_ALIGNMENT: usize = 0x1000;
/// How many bytes all segments together may hold.
pub(crate) const CAPACITY: usize = 5 << 20;

/// The contents of the loaded segments.
#[derive(Clone, Default)]
pub(crate) struct Segments(pub(crate) BTreeMap<Segment, Vec<u8>>);

/// An address outside the loaded segments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum NotLoaded {
    #[error("{0} is in segment {segment:#X}, which is not loaded", segment = .0.segment().number())]
    Segment(SegmentedAddr),
    #[error("the data at {at} runs past the end of its segment, which has {size:#X} bytes")]
    PastEnd { at: SegmentedAddr, size: usize },
}

impl Segments {
    /// The bytes from `at` to the end of its segment.
    pub(crate) fn rest(&self, at: SegmentedAddr) -> Result<&[u8], NotLoaded> {
        let bytes = self.0.get(&at.segment()).ok_or(NotLoaded::Segment(at))?;
        bytes.get(at.offset() as usize..).ok_or(NotLoaded::PastEnd { at, size: bytes.len() })
    }

    pub(crate) fn read(&self, at: SegmentedAddr, len: usize) -> Result<&[u8], NotLoaded> {
        let rest = self.rest(at)?;
        rest.get(..len).ok_or(NotLoaded::PastEnd { at, size: at.offset() as usize + rest.len() })
    }

    pub(crate) fn write(&mut self, at: SegmentedAddr, bytes: &[u8]) -> Result<(), NotLoaded> {
        self.read(at, bytes.len())?;
        self.0.entry(at.segment()).or_default()[at.offset() as usize..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }

    pub(crate) fn total_size(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    /// Lays the segments out in RDRAM. Segment 0 stays the window on physical memory.
    pub(crate) fn place(&self) -> (Rdram, SegmentTable) {
        let spare = UNSUPPLIED - FIRST_BASE - self.total_size();
        let gap = WIDEST_GAP.min(spare / self.0.len().max(1) - BASE_ALIGNMENT);
        let (mut rdram, mut table) = (Rdram::new(), SegmentTable::default());
        (1..SEGMENT_COUNT as u8).for_each(|number| table.set(Segment::new(number), UNSUPPLIED as u32));
        let mut base = FIRST_BASE;
        for (&segment, bytes) in &self.0 {
            table.set(segment, base as u32);
            rdram.write(PhysicalAddr::new(base as u32), bytes);
            base = (base + bytes.len() + gap).next_multiple_of(BASE_ALIGNMENT);
        }
        (rdram, table)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_full_segments_have_gaps_and_unset_ones_cannot_be_read() {
        let size = CAPACITY / 14;
        let (rdram, table) = Segments((1..15).map(|number| (Segment::new(number), vec![1; size])).collect()).place();
        let is_supplied =
            |number, offset: usize| rdram.supplies(table.resolve(Segment::new(number).at(offset as u32)), 1);
        assert!((1..15).all(|number| is_supplied(number, size - 1) && !is_supplied(number, size)));
        assert!(!is_supplied(15, 0) && rdram.to_image().len() < UNSUPPLIED);
    }
}
