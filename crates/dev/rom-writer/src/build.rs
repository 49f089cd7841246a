//! Writes the tracks as the decompilation's linker does: each part follows the last, so a repainted texture moves all
//! that comes after it.

use std::collections::HashMap;

use gfxlens_mk64::assets::Assets;
use gfxlens_mk64::formats::{BankOffset, TextureRecord, mio0, read_array, write_array};
use gfxlens_mk64::rom::{Image, Layout, Row, us};
use gfxlens_mk64::segments::{GEOMETRY_LISTS, OFFSETS, TRACK_DATA};

use crate::retail::segment;
use crate::{StoredTrack, WriteError, row_bytes};

/// What a build of the decompilation is made from.
#[derive(Clone)]
pub struct Build {
    /// `NKTE`, `NKTP` or `NKTJ`.
    pub game_code: [u8; 4],
    /// The bank in order. Texture lists and descriptions name each texture by its offset in the US version.
    pub textures: Vec<(BankOffset, Vec<u8>)>,
    /// Segment 0xD.
    pub shared: Vec<u8>,
    /// By id. Their segments 3, 5 and 0xD are not used.
    pub tracks: Vec<Assets>,
}

impl Build {
    /// A US build, in which no two textures are alike.
    pub fn new(tracks: Vec<Assets>, shared: Vec<u8>) -> Self {
        let painted = |block: &us::BankBlock| (block.offset, block.offset.0.to_be_bytes().repeat(block.size / 4));
        Self { game_code: *b"NKTE", textures: us::BANK.iter().map(painted).collect(), shared, tracks }
    }

    /// The texels of some textures, end to end.
    pub fn texels(&self, blocks: impl IntoIterator<Item = BankOffset>) -> Vec<u8> {
        let texture = |block| self.textures.iter().find(|(name, _)| *name == block).expect("the bank has it");
        blocks.into_iter().flat_map(|block| texture(block).1.clone()).collect()
    }

    /// The ROM. Only its course table is at the US offset.
    pub fn image(&self) -> Result<Vec<u8>, WriteError> {
        let table = Layout::US.table;
        let mut image = Image::new("MARIOKART64", &self.game_code, table as usize + self.tracks.len() * Row::SIZE);
        image.append(&mio0::encode(&self.shared)?);
        let (bank, mut stored_at) = (image.0.len() as u32, HashMap::new());
        for (name, texels) in &self.textures {
            stored_at.insert(name.0, image.append_texture(bank, &mio0::encode(texels)?, texels.len()));
        }
        for (id, assets) in self.tracks.iter().enumerate() {
            let mut offsets = segment(assets, OFFSETS).to_vec();
            let listed: Vec<TextureRecord> = read_array(&offsets)?;
            let list = write_array(&listed.iter().map(|record| stored_at[&record.block.0]).collect::<Vec<_>>());
            offsets[..list.len()].copy_from_slice(&list);
            let (lists, track_data) = (segment(assets, GEOMETRY_LISTS), segment(assets, TRACK_DATA));
            let stored = StoredTrack::new(&assets.stored_vertices, lists, track_data, offsets)?;
            let row = stored.row(stored.ranges().map(|bytes| image.append(bytes)));
            image.put(table + (id * Row::SIZE) as u32, &row_bytes(&row));
        }
        Ok(image.0)
    }
}
