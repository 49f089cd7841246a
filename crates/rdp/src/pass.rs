//! A pass: primitives that draw to one colour image and one depth image, and read nothing that they draw.

use std::ops::Range;

use gfxlens_gbi::other_mode::{DEPTH_COMPARE, DEPTH_UPDATE, PALETTE, TEXTURE_LOD};
use gfxlens_shaders::rdp::{self as shader, Band, Mode, Primitive, Tile};

use crate::edge_walker::EdgeWalker;
use crate::memory::overlap;
use crate::registers::{PixelRegisters, Registers, TILE_COUNT};
use crate::scaling::Scaling;
use crate::surface::Layout;
use crate::texture_memory::TextureMemory;
use crate::{mode, tile};

/// These keep each buffer far below the 128 MiB that every wgpu device can bind.
const MAX_PRIMITIVES: usize = 1 << 15;
const MAX_TEXTURE_MEMORY_WORDS: usize = 1 << 22;

/// The images that a pass draws to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Images {
    pub(crate) color: Layout,
    /// `PIXEL_*`
    pub(crate) format: u32,
    pub(crate) depth: Layout,
}

/// The shader's read-only buffers for a run of primitives. [`Pass::batches`] makes their spans.
#[derive(Debug)]
pub struct Pass {
    /// The `primitives` buffer.
    pub primitives: Vec<Primitive>,
    /// The `modes` buffer.
    pub modes: Vec<Mode>,
    /// The `tiles` buffer.
    pub tiles: Vec<Tile>,
    /// The `texture_memories` buffer.
    pub texture_memories: Vec<u32>,
    pub(crate) walkers: Vec<EdgeWalker>,
    pub(crate) images: Images,
    pub(crate) scaling: Scaling,
    /// The picture's rows, from the top, that hold all that is drawn.
    rows: u32,
    /// The most rows that a span wraps down by.
    pub(crate) wraps: i32,
    pub(crate) uses_depth: bool,
    /// What the last entries of the buffers were made from, while that still holds.
    last_mode: Option<PixelRegisters>,
    last_tiles: Option<(TileChoice, [[u32; 2]; 2])>,
    last_texture_memory: Option<u32>,
}

/// Which tiles a primitive may sample, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct TileChoice {
    first: usize,
    cycles: usize,
    by_detail: bool,
    through_palette: bool,
}

/// Rows of the images that a pass draws to, padded to whole workgroups.
#[derive(Debug)]
pub struct Target<'a> {
    /// The `band` buffer.
    pub band: Band,
    /// The `color_image` buffer.
    pub color: &'a mut [u32],
    /// The `depth_image` buffer; empty if unused.
    pub depth: &'a mut [u32],
    /// The `authors` buffer; empty if unused.
    pub authors: &'a mut [u32],
}

impl<'a> Target<'a> {
    /// Pixels from one row to the next.
    pub fn stride(&self) -> usize {
        (self.band.cells_per_row * shader::CELL_WIDTH) as usize
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.color.len() / self.stride()
    }

    /// The workgroups that cover it, across and down.
    pub fn workgroups(&self) -> [u32; 2] {
        [self.band.cells_per_row, self.rows() as u32 / shader::WORKGROUP_ROWS]
    }

    /// Cuts it into bands of about this many pixels, which can be drawn in any order.
    pub fn bands(self, pixels: usize) -> Vec<Self> {
        let rows = (pixels / self.stride()).max(1).next_multiple_of(shader::WORKGROUP_ROWS as usize);
        // A trace, which is not laid out like the images, stays whole this way.
        if rows >= self.rows() {
            return vec![self];
        }
        let len = rows * self.stride();
        let (mut depth, mut authors) = (self.depth.chunks_mut(len), self.authors.chunks_mut(len));
        let bands = self.color.chunks_mut(len).enumerate().map(|(index, color)| Target {
            band: Band { top: self.band.top + (index * rows) as i32, ..self.band },
            color,
            depth: depth.next().unwrap_or_default(),
            authors: authors.next().unwrap_or_default(),
        });
        bands.collect()
    }
}

impl Pass {
    pub(crate) fn new(images: Images, scaling: Scaling) -> Self {
        Self {
            primitives: Vec::new(),
            modes: Vec::new(),
            tiles: Vec::new(),
            texture_memories: Vec::new(),
            walkers: Vec::new(),
            images,
            scaling,
            rows: 0,
            wraps: 0,
            uses_depth: false,
            last_mode: None,
            last_tiles: None,
            last_texture_memory: None,
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.primitives.len() >= MAX_PRIMITIVES || self.texture_memories.len() >= MAX_TEXTURE_MEMORY_WORDS
    }

    /// The images' rows in RDRAM that it may draw to.
    pub(crate) fn screen_rows(&self) -> u32 {
        self.scaling.y.screen_side(self.rows)
    }

    pub(crate) fn draws_to(&self, bytes: &Range<u32>) -> bool {
        let draws_to = |layout: Layout| overlap(&layout.bytes(0..self.screen_rows()), bytes);
        draws_to(self.images.color) || (self.uses_depth && draws_to(self.images.depth))
    }

    pub(crate) fn tiles_changed(&mut self) {
        self.last_tiles = None;
    }

    pub(crate) fn texture_memory_changed(&mut self) {
        self.last_texture_memory = None;
    }

    pub(crate) fn push(
        &mut self,
        mut walker: EdgeWalker,
        mut primitive: Primitive,
        registers: &Registers,
        memory: &TextureMemory,
    ) {
        let pixel = &registers.pixel;
        if self.last_mode.as_ref() != Some(pixel) {
            self.last_mode = Some(*pixel);
            self.modes.push(mode::decode(pixel));
            self.uses_depth |= !pixel.fills_or_copies() && (pixel.is_set(DEPTH_COMPARE) || pixel.is_set(DEPTH_UPDATE));
        }
        primitive.mode = self.modes.len() as u32 - 1;
        let mode = &self.modes[primitive.mode as usize];
        // In a scaled picture the ends of spans are not where the console has them.
        walker.looks_past_spans = self.scaling.is_native && mode::looks_past_spans(mode);
        let cycles = mode.texture_cycles as usize;
        if cycles > 0 {
            let choice = TileChoice {
                first: primitive.first_tile as usize,
                cycles,
                by_detail: pixel.is_set(TEXTURE_LOD) && !pixel.fills_or_copies(),
                through_palette: pixel.is_set(PALETTE),
            };
            primitive.tile_ranges = self.tile_ranges(choice, registers);
            primitive.texture_memory = *self.last_texture_memory.get_or_insert_with(|| {
                self.texture_memories.extend_from_slice(&memory.words);
                self.texture_memories.len() as u32 - shader::TEXTURE_MEMORY_WORDS
            });
        }
        let wraps =
            if self.scaling.is_native { walker.rightmost_pixel().max(0) / self.images.color.width as i32 } else { 0 };
        self.wraps = self.wraps.max(wraps);
        self.rows = self.rows.max((walker.rows().end + wraps) as u32);
        self.primitives.push(primitive);
        self.walkers.push(walker);
    }

    fn tile_ranges(&mut self, choice: TileChoice, registers: &Registers) -> [[u32; 2]; 2] {
        if let Some((_, ranges)) = self.last_tiles.filter(|(last, _)| *last == choice) {
            return ranges;
        }
        let mut offer = |numbers: Range<usize>| {
            let start = self.tiles.len();
            for number in numbers.map(|number| number % TILE_COUNT) {
                tile::decode(number, &registers.tiles[number], choice.through_palette, &mut self.tiles);
            }
            [start as u32, self.tiles.len() as u32]
        };
        let TileChoice { first, cycles, .. } = choice;
        let ranges = if choice.by_detail {
            [offer(0..TILE_COUNT); 2]
        } else {
            [offer(first..first + 1), offer(first + 1..first + cycles)]
        };
        self.last_tiles = Some((choice, ranges));
        ranges
    }
}
