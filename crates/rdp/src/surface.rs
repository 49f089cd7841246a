//! An image that the RDP draws to, taken out of RDRAM into the form that the shaders work on.

use std::ops::Range;

use gfxlens_memory::{PhysicalAddr, Rdram};
use gfxlens_shaders::rdp::{CELL_WIDTH, HIDDEN_BITS, WORKGROUP_ROWS};

use crate::scaling::Scaling;
use crate::words::Words;

/// RDRAM has nine bits to a byte. The RDP uses the two extra ones of each 16-bit word for coverage and depth slope.
#[derive(Clone, Debug)]
pub(crate) struct NineBitMemory {
    pub(crate) rdram: Rdram,
    /// A byte for each 16-bit word.
    pub(crate) hidden: Rdram,
    /// Counts the pixels that surfaces have taken and put back.
    pub(crate) moved_pixels: u64,
}

/// Where an image lies in RDRAM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    address: PhysicalAddr,
    pub(crate) width: u32,
    pub(crate) pixel_bytes: u32,
}

impl Layout {
    /// The RDP counts in pixels, so it drops the address bits that would split one.
    pub(crate) fn new(address: u32, width: u32, pixel_bytes: u32) -> Self {
        Self { address: PhysicalAddr::new(address & !(pixel_bytes - 1)), width, pixel_bytes }
    }

    pub(crate) fn first_pixel(self) -> u32 {
        self.address.get() / self.pixel_bytes
    }

    /// The addresses of some rows.
    pub(crate) fn bytes(self, rows: Range<u32>) -> Range<u32> {
        let start_of = |row| self.address.get() + row * self.width * self.pixel_bytes;
        start_of(rows.start)..start_of(rows.end)
    }
}

/// A colour or depth image, at the picture's scale.
#[derive(Clone, Debug)]
pub(crate) struct Surface {
    pub(crate) layout: Layout,
    /// How many of the image's rows in RDRAM it stands for.
    pub(crate) screen_rows: u32,
    scaling: Scaling,
    /// In pixels of the picture.
    width: usize,
    /// In the form of `pixel_format.wgsl`, padded to whole workgroups.
    pub(crate) pixels: Words,
    /// Laid out like `pixels`, or empty.
    pub(crate) authors: Words,
    /// Whether RDRAM lacks something that was drawn.
    pub(crate) is_dirty: bool,
}

impl Surface {
    pub(crate) fn empty(layout: Layout, scaling: Scaling) -> Self {
        let width = scaling.x.side(layout.width) as usize;
        Self {
            layout,
            screen_rows: 0,
            scaling,
            width,
            pixels: Words::default(),
            authors: Words::default(),
            is_dirty: false,
        }
    }

    #[inline]
    pub(crate) fn width(&self) -> usize {
        self.width
    }

    fn height(&self) -> usize {
        self.scaling.y.side(self.screen_rows) as usize
    }

    /// The spare cell takes the lanes of a vector that starts near a row's end.
    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.width().next_multiple_of(CELL_WIDTH as usize) + CELL_WIDTH as usize
    }

    pub(crate) fn row(&self, y: usize) -> &[u32] {
        &self.pixels.words()[y * self.stride()..][..self.width()]
    }

    pub(crate) fn bytes(&self) -> Range<u32> {
        self.layout.bytes(0..self.screen_rows)
    }

    /// Takes more rows from memory, if it has fewer than `screen_rows`.
    pub(crate) fn grow(&mut self, screen_rows: u32, memory: &mut NineBitMemory) {
        if screen_rows <= self.screen_rows {
            return;
        }
        let old_height = self.height();
        self.screen_rows = screen_rows;
        let (width, height, stride) = (self.width(), self.height(), self.stride());
        self.pixels.grow_to(height.next_multiple_of(WORKGROUP_ROWS as usize) * stride);
        memory.moved_pixels += ((height - old_height) * width) as u64;
        let bytes = self.bytes();
        if !memory.rdram.holds_any(PhysicalAddr::new(bytes.start), bytes.len()) {
            return;
        }
        for y in old_height..height {
            let source = self.read_row((self.scaling.y.screen_pixel(y) as u32).min(screen_rows - 1), memory);
            for (x, pixel) in self.pixels.words_mut()[y * stride..][..width].iter_mut().enumerate() {
                let screen_x = if self.scaling.is_native { x } else { self.scaling.x.screen_pixel(x) };
                *pixel = source[screen_x.min(source.len() - 1)];
            }
        }
    }

    fn read_row(&self, row: u32, memory: &NineBitMemory) -> Vec<u32> {
        let range = self.layout.bytes(row..row + 1);
        let bytes = memory.rdram.read_or_zero(PhysicalAddr::new(range.start), range.len());
        match self.layout.pixel_bytes {
            1 => bytes.iter().map(|&byte| byte.into()).collect(),
            2 => {
                let hidden = memory.hidden.read_or_zero(hidden_address(range.start), range.len() / 2);
                let words = bytes.as_chunks().0.iter().map(|&word| u32::from(u16::from_be_bytes(word)));
                words.zip(hidden.iter()).map(|(word, &hidden)| word << HIDDEN_BITS | u32::from(hidden)).collect()
            }
            _ => bytes.as_chunks().0.iter().map(|&word| u32::from_be_bytes(word)).collect(),
        }
    }

    /// Brings memory up to date. A scaled image goes back at the screen's size.
    pub(crate) fn write_back(&mut self, memory: &mut NineBitMemory) {
        if !std::mem::take(&mut self.is_dirty) {
            return;
        }
        memory.moved_pixels += u64::from(self.layout.width * self.screen_rows);
        let columns = (0..self.layout.width as usize).map(|x| self.scaling.x.picture_pixel(x).min(self.width() - 1));
        let columns: Vec<usize> = columns.collect();
        let mut pixels = Vec::with_capacity(columns.len() * self.screen_rows as usize);
        for y in 0..self.screen_rows as usize {
            let row = self.row(self.scaling.y.picture_pixel(y).min(self.height() - 1));
            pixels.extend(columns.iter().map(|&x| row[x]));
        }
        const HIDDEN_MASK: u8 = (1 << HIDDEN_BITS) - 1;
        let bytes: Vec<u8> = match self.layout.pixel_bytes {
            1 => pixels.iter().map(|&pixel| pixel as u8).collect(),
            2 => pixels.iter().flat_map(|pixel| ((pixel >> HIDDEN_BITS) as u16).to_be_bytes()).collect(),
            _ => pixels.iter().flat_map(|pixel| pixel.to_be_bytes()).collect(),
        };
        let hidden: Vec<u8> = match self.layout.pixel_bytes {
            2 => pixels.iter().map(|&pixel| pixel as u8 & HIDDEN_MASK).collect(),
            _ => bytes.as_chunks().0.iter().map(|[_, low]| (low & 1) * HIDDEN_MASK).collect(),
        };
        memory.rdram.write(self.layout.address, &bytes);
        memory.hidden.write(hidden_address(self.layout.address.get()), &hidden);
    }
}

fn hidden_address(byte: u32) -> PhysicalAddr {
    PhysicalAddr::new(PhysicalAddr::new(byte).get() / 2)
}
