//! Stores textures, and writes the commands that load them.

use gfxlens_gbi::other_mode::TEXTURE_LOD;
use gfxlens_gbi::{GeometryMode, rdp};
use gfxlens_memory::{Segment, SegmentedAddr};
use gfxlens_mk64::segments::TEXTURES;
use glam::{Vec2, vec2};

use super::Writer;
use super::list::{self, Blend, List};
use crate::art::{self, Texture};
use crate::material::Material;

const MIP_LEVELS: usize = 3;
/// A mipmap of a larger texture than this does not fit in texture memory.
const MOST_MIPMAPPED_TEXELS: usize = 32 * 32;
const LOAD_TILE: u64 = 7 << 24;
const BYTES_PER_WORD: u64 = 8;

/// The format and texel size, as `G_SETTIMG` and `G_SETTILE` hold them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Rgba16 = 0x10,
    Ci8 = 0x48,
    Ia16 = 0x70,
}

/// Texels in a segment.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub(super) address: SegmentedAddr,
    pub(super) format: Format,
    pub(super) size: [u64; 2],
    pub(super) repeats: [bool; 2],
}

/// Adds a block to those that lie end to end in a segment.
pub(super) fn append(segment: Segment, blocks: &mut Vec<Vec<u8>>, block: Vec<u8>) -> SegmentedAddr {
    let offset: usize = blocks.iter().map(Vec::len).sum();
    blocks.push(block);
    segment.at(offset as u32)
}

impl Stored {
    pub(super) fn new(segment: Segment, blocks: &mut Vec<Vec<u8>>, texture: &Texture, format: Format) -> Self {
        let bytes = if format == Format::Ia16 { texture.ia16() } else { texture.rgba16() };
        let size = [texture.width as u64, texture.height as u64];
        Self { address: append(segment, blocks, bytes), format, size, repeats: texture.repeats }
    }

    pub(super) fn texels(self) -> Vec2 {
        vec2(self.size[0] as f32, self.size[1] as f32)
    }
}

impl List {
    /// Loads the levels of a texture into the tiles from 0, each as `gsDPLoadTextureBlock` does, and turns texturing
    /// on.
    pub(super) fn load(&mut self, levels: &[Stored]) -> &mut Self {
        let command = |opcode: u64, high: u64, low: u64| opcode << 56 | high << 32 | low;
        let mut memory = 0;
        for (tile, &Stored { address, format, size: [width, height], repeats }) in (0..).zip(levels) {
            let line = width * if format == Format::Ci8 { 1 } else { 2 } / BYTES_PER_WORD;
            // Blocks are always loaded as 16-bit texels.
            let as_loaded = (format as u64 & 0xE0 | 0x10) << 16;
            let axis = |repeats: bool, size: u64| u64::from(!repeats) << 9 | u64::from(size.ilog2()) << 4 | tile;
            let wrapping = axis(repeats[1], height) << 10 | axis(repeats[0], width);
            self.word(command(0xFD, as_loaded, address.0.into()))
                .push(rdp::Command::SyncTile)
                .word(command(0xF5, as_loaded | memory, LOAD_TILE))
                .push(rdp::Command::SyncLoad)
                .word(command(0xF3, 0, LOAD_TILE | (4 * line * height - 1) << 12 | (0x800 / line)))
                .sync()
                .word(command(0xF5, (format as u64) << 16 | line << 9 | memory, tile << 24 | wrapping))
                .word(command(0xF2, 0, tile << 24 | (width - 1) << 14 | (height - 1) << 2));
            memory += line * height;
        }
        self.texturing(levels.len() as u8)
    }
}

impl Writer {
    pub(super) fn texture(&mut self, texture: &Texture, format: Format) -> Stored {
        Stored::new(TEXTURES, &mut self.data.textures, texture, format)
    }

    /// Writes the list that sets up a material, whatever came before. Also gives the size of its texture.
    pub(super) fn material(&mut self, material: Material) -> (SegmentedAddr, Vec2) {
        let texture = art::texture(material);
        // A scroll moves only one tile, so the water cannot have more.
        let is_mipmapped = material != Material::Water
            && texture.as_ref().is_some_and(|texture| texture.texels.len() <= MOST_MIPMAPPED_TEXELS);
        let format = if material == Material::Dapple { Format::Ia16 } else { Format::Rgba16 };
        let levels = std::iter::successors(texture, |level| is_mipmapped.then(|| level.halved())).take(MIP_LEVELS);
        let levels: Vec<_> = levels.map(|level| self.texture(&level, format)).collect();

        let blend = if material.is_cut_out() { Blend::FoggedCutOut } else { Blend::FoggedOpaque };
        let mut list = List::default();
        match levels.len() {
            // Fog would replace the alpha of the vertices of these two.
            _ if material == Material::Dapple => list.pipeline(Blend::Shadow, &[list::TEXEL_BY_SHADE]),
            _ if material == Material::Water => list.pipeline(Blend::Translucent, &[list::TEXEL_BY_SHADE]),
            0 => list.pipeline(blend, &[list::SHADE, list::COMBINED]),
            1 => list.pipeline(blend, &[list::TEXEL_BY_SHADE_COLOUR, list::COMBINED]),
            _ => list.pipeline(blend, &[list::BETWEEN_MIP_LEVELS, list::COMBINED_BY_SHADE]),
        };
        list.mode(TEXTURE_LOD, is_mipmapped.into()).geometry(GeometryMode::CULL_BACK, !material.is_two_sided());
        (self.store(&list.load(&levels).end()), levels.first().map_or(Vec2::ZERO, |level| level.texels()))
    }
}
