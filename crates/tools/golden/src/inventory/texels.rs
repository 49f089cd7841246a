//! Hashes what a tile can read of texture memory, wherever that lies and however it came there.

use gfxlens_gbi::memory::Rdram;
use gfxlens_gbi::rdp::TexelSize;
use gfxlens_rdp::TextureMemory;
use gfxlens_scene::recording::{PALETTE_START, Sampled, TEXTURE_MEMORY_WORDS, TextureLoad};
use xxhash_rust::xxh3::xxh3_64;

const PALETTE_ENTRIES: usize = 256;

#[derive(Default)]
pub(super) struct Texels {
    memory: TextureMemory,
    /// What the last tile reached, in halves of a word.
    reached: Vec<[u8; 4]>,
}

impl Texels {
    pub(super) fn load(&mut self, load: &TextureLoad, rdram: &Rdram) {
        // What the input lacks is not loaded, and so differs from what it had.
        _ = self.memory.load(load.load.clone(), rdram);
    }

    /// Hashes of a tile's texels, and of the colours that they pick if they go through a palette.
    pub(super) fn hashes(&mut self, sampled: &Sampled, has_palette: bool, rdram: &Rdram) -> (u64, Option<u64>) {
        let (words, _) = self.memory.words(rdram).as_chunks::<2>();
        let (tile, [width, height]) = (sampled.tile.value, sampled.size.unwrap_or([1, 1]));
        let room = if has_palette || sampled.is_split() { PALETTE_START } else { TEXTURE_MEMORY_WORDS };
        let halves = words.chunks(room as usize).take(if sampled.is_split() { 2 } else { 1 });
        let (mut rows, mut row_len) = (height, width.div_ceil(sampled.texels_per_word()));
        // Rows that follow each other are one stretch, and a tile larger than the room reaches all of it.
        if row_len == u32::from(tile.line) || rows * row_len > room {
            (rows, row_len) = (1, room.min(rows * row_len));
        }
        self.reached.clear();
        for half in halves {
            for row in 0..rows {
                let start = ((u32::from(tile.address) + u32::from(tile.line) * row) % room) as usize;
                let (wrapped, direct) = half.split_at(start);
                let direct = &direct[..direct.len().min(row_len as usize)];
                for stretch in [direct, &wrapped[..row_len as usize - direct.len()]] {
                    self.reached.extend(stretch.as_flattened().iter().map(|half| half.to_be_bytes()));
                }
            }
        }
        let texels = self.reached.as_flattened();
        (xxh3_64(texels), has_palette.then(|| hash_of_colors(texels, sampled, words)))
    }
}

/// An entry that no texel picks may hold whatever an earlier load left, and does not count.
fn hash_of_colors(texels: &[u8], sampled: &Sampled, words: &[[u32; 2]]) -> u64 {
    let mut is_picked = [false; PALETTE_ENTRIES];
    for &byte in texels {
        if sampled.tile.value.size == TexelSize::Bits4 {
            is_picked[usize::from(byte >> 4)] = true;
            is_picked[usize::from(byte & 0xF)] = true;
        } else {
            is_picked[usize::from(byte)] = true;
        }
    }
    let picked = sampled.palette().zip(is_picked).filter(|&(_, is_picked)| is_picked);
    super::hash_of(
        picked.map(|(word, _)| words[word as usize]).map(|[high, low]| u64::from(high) << 32 | u64::from(low)),
    )
}
