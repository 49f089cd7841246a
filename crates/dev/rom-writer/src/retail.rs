//! Writes the 20 tracks where the US ROM has them, so that the ROM reader can be proven without a ROM.
//!
//! Stand-in textures need not compress as well as the originals, nor be the same on every track. What does not fit its
//! retail place goes after the last track, and its row or texture record says so, as in a hack.

use std::collections::BTreeMap;
use std::ops::Range;

use gfxlens_gbi::memory::Segment;
use gfxlens_mk64::assets::Assets;
use gfxlens_mk64::decomp::Checkout;
use gfxlens_mk64::description::{Track, built_in};
use gfxlens_mk64::formats::{BankOffset, TextureRecord, mio0, read_array, write_array};
use gfxlens_mk64::rom::{Image, Layout, Row};
use gfxlens_mk64::segments::{ACTOR_TEXTURES, GEOMETRY_LISTS, OFFSETS, SHARED, TEXTURES, TRACK_DATA};

use crate::{StoredTrack, WriteError, row_bytes};

const RETAIL_SIZE: usize = 12 << 20;

/// A track, with the row that says where it goes.
struct Placed<'a> {
    track: &'a Track,
    row: &'a Row,
    assets: &'a Assets,
    textures: Vec<TextureRecord>,
}

pub(crate) fn segment(assets: &Assets, segment: Segment) -> &[u8] {
    assets.segments.get(&segment).map_or(&[], Vec::as_slice)
}

/// The size of each block of segment 3, in order.
pub fn actor_texture_sizes(assets: &Assets) -> Vec<usize> {
    let (mut sizes, mut next) = (Vec::new(), ACTOR_TEXTURES.at(0));
    while let Some(texture) = assets.symbols.texture_at(next) {
        sizes.push(texture.place.size as usize);
        next = next.plus(texture.place.size);
    }
    sizes
}

/// The consecutive pieces of `bytes` with these sizes.
fn pieces(mut bytes: &[u8], sizes: impl Iterator<Item = usize>) -> impl Iterator<Item = &[u8]> {
    sizes.map_while(move |size| bytes.split_off(..size))
}

/// The [retail image](retail_image) of a checkout's 20 tracks, with the textures that it has or their stand-ins.
pub fn retail_image_of(checkout: &Checkout, shift: u16) -> Result<Vec<u8>, WriteError> {
    let link = |track| checkout.load(track, None).map(|linked| (track, linked.assets));
    retail_image(&(0..).map_while(built_in).map(link).collect::<Result<Vec<_>, _>>()?, shift)
}

/// The image of those tracks that have a [`row`](Track::row).
///
/// Everything lies `shift` bytes later than in the US version, as it does in others. The shift is a multiple of 4.
pub fn retail_image(tracks: &[(&Track, Assets)], shift: u16) -> Result<Vec<u8>, WriteError> {
    let mut placed = Vec::new();
    for (track, assets) in tracks {
        let textures = read_array(segment(assets, OFFSETS))?;
        if let Some(row) = &track.row {
            placed.push(Placed { track, row, assets, textures });
        }
    }
    let mut writer = Writer::new(&placed, shift.into());
    // Blocks at fixed offsets come first, because only the others can move.
    for track in &placed {
        writer.fixed_blocks(track)?;
    }
    for track in &placed {
        writer.track(track)?;
    }
    let mut bytes = writer.image.0;
    bytes.resize(bytes.len().max(RETAIL_SIZE), 0xFF);
    Ok(bytes)
}

struct Writer<'a> {
    image: Image,
    shift: u32,
    /// By US ROM offset: the start of everything that has a place, and for a block, what has been put there.
    places: BTreeMap<u32, Option<&'a [u8]>>,
}

fn us_offset(block: BankOffset) -> u32 {
    Layout::US.bank.saturating_add(block.0)
}

impl<'a> Writer<'a> {
    fn new(tracks: &[Placed], shift: u32) -> Self {
        let end = tracks.iter().map(|placed| placed.row.end()).fold(Layout::US.bank, u32::max);
        let data = tracks.iter().map(|placed| placed.row.track_data.start).fold(end, u32::min);
        let blocks = tracks.iter().flat_map(|placed| {
            placed.track.actor_textures().chain(placed.textures.iter().map(|record| record.block)).map(us_offset)
        });
        let starts = blocks.filter(|&start| start < data).chain([Layout::US.bank, data]).chain(Layout::US.shared);
        let image = Image::new("MARIOKART64", b"NKTE", (end + shift) as usize);
        Self { image, shift, places: starts.map(|start| (start, None)).collect() }
    }

    /// Stores a block at its US offset, unless other bytes have that place or it would run into the next.
    fn put_block(&mut self, offset: u32, bytes: &'a [u8]) -> Result<bool, WriteError> {
        let mut from_here = self.places.range_mut(offset..);
        let (Some((_, content)), Some((&next, _))) = (from_here.next(), from_here.next()) else { return Ok(false) };
        if content.is_none() {
            let block = mio0::encode(bytes)?;
            if block.len() <= (next - offset) as usize {
                self.image.put(offset + self.shift, &block);
                *content = Some(bytes);
            }
        }
        Ok(*content == Some(bytes))
    }

    fn fixed_blocks(&mut self, &Placed { track, assets, .. }: &Placed<'a>) -> Result<(), WriteError> {
        let textures = pieces(segment(assets, ACTOR_TEXTURES), actor_texture_sizes(assets).into_iter());
        let shared = Layout::US.shared.zip(assets.segments.get(&SHARED).map(Vec::as_slice));
        for (offset, bytes) in track.actor_textures().map(us_offset).zip(textures).chain(shared) {
            if !self.put_block(offset, bytes)? {
                return Err(WriteError::FixedBlock { track: track.name.clone(), offset });
            }
        }
        Ok(())
    }

    fn track(&mut self, &Placed { track, row, assets, ref textures }: &Placed<'a>) -> Result<(), WriteError> {
        let mut records = textures.clone();
        let sizes = textures.iter().map(|record| record.decoded_size as usize);
        for (record, texture) in records.iter_mut().zip(pieces(segment(assets, TEXTURES), sizes)) {
            if !self.put_block(us_offset(record.block), texture)? {
                *record =
                    self.image.append_texture(Layout::US.bank + self.shift, &mio0::encode(texture)?, texture.len());
            }
        }
        let mut offsets = segment(assets, OFFSETS).to_vec();
        for (old, new) in offsets.iter_mut().zip(write_array(&records)) {
            *old = new;
        }

        let (lists, track_data) = (segment(assets, GEOMETRY_LISTS), segment(assets, TRACK_DATA));
        let stored = StoredTrack::new(&assets.stored_vertices, lists, track_data, offsets)?;
        let slots = [&row.track_data, &row.geometry, &row.offsets];
        let ranges = std::array::from_fn(|index| self.put_range(slots[index], stored.ranges()[index]));
        let entry = Layout::US.table + self.shift + u32::from(track.id) * Row::SIZE as u32;
        self.image.put(entry, &row_bytes(&Row { unused: row.unused, ..stored.row(ranges) }));
        Ok(())
    }

    fn put_range(&mut self, slot: &Range<u32>, bytes: &[u8]) -> Range<u32> {
        if bytes.len() > slot.len() {
            return self.image.append(bytes);
        }
        self.image.put(slot.start + self.shift, bytes);
        slot.start + self.shift..slot.end + self.shift
    }
}
