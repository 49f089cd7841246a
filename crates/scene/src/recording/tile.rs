//! A tile, as sampling sees it.

use std::ops::Range;

use gfxlens_gbi::rdp::{ImageFormat, TexelSize, Tile, TileAxis};

use super::texture_memory::is_split;
use super::{PALETTE_START, Set};

/// A tile, as far as sampling reaches into it.
#[derive(Clone, Copy, Debug)]
pub struct Sampled {
    /// Its descriptor.
    pub tile: Set<Tile>,
    /// Its width and height in texels, before any repeat. `None` if that takes a tile size, and none was set.
    pub size: Option<[u32; 2]>,
}

impl Sampled {
    /// The words of texture memory that hold its palette, if the other modes turn that on.
    pub fn palette(&self) -> Range<u32> {
        let Tile { size, palette, .. } = self.tile.value;
        let (first, count) = if size == TexelSize::Bits4 { (16 * u32::from(palette), 16) } else { (0, 256) };
        PALETTE_START + first..PALETTE_START + first + count
    }

    /// Whether half of each texel is in the lower half of texture memory and the rest in the upper one.
    pub fn is_split(&self) -> bool {
        is_split(&self.tile.value)
    }

    /// Texels in a word of its rows.
    pub fn texels_per_word(&self) -> u32 {
        let Tile { format, size, .. } = self.tile.value;
        if format == ImageFormat::Yuv { 8 } else { 16 >> (size as u32).min(TexelSize::Bits16 as u32) }
    }
}

/// A tile along s or along t.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    /// Its part of the descriptor.
    pub wrapping: TileAxis,
    /// Its first and last texel, in quarters. `None` if no tile size was set.
    pub bounds: Option<[u16; 2]>,
}

impl Axis {
    /// How many texels its bounds span. Those that were never set are zero.
    pub fn texels(self) -> u32 {
        let [low, high] = self.bounds.unwrap_or_default();
        u32::from((high >> 2).wrapping_sub(low >> 2)) % (1 << TileAxis::COORDINATE_BITS) + 1
    }

    /// How many different texels sampling can reach.
    pub(super) fn reach(self) -> Option<u32> {
        if !self.wrapping.clamps() {
            return self.wrapping.period();
        }
        self.bounds.map(|_| self.texels().min(self.wrapping.period().unwrap_or(u32::MAX)))
    }
}
