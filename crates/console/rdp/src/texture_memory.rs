//! Texture memory (TMEM), and how a load's bytes land in it.

use gfxlens_gbi::memory::{Rdram, Unsupplied};
use gfxlens_gbi::rdp::{ImageFormat, TexelSize, Tile};
use gfxlens_shaders::rdp::TEXTURE_MEMORY_WORDS;
use gfxlens_simd::Level;

use crate::load::{BYTES_PER_READ, CELLS, Load, LoadKind};

const WORDS: usize = TEXTURE_MEMORY_WORDS as usize;
const UPPER_HALF: u32 = CELLS / 2;
const MAX_WAITING_LOADS: usize = 8;

/// The 4 KiB that loads fill and tiles read.
pub struct TextureMemory {
    /// Big-endian, as the shader reads them.
    words: [u32; WORDS],
    /// Loads that have been put off. Many are overwritten unused, because their triangles lie outside the view.
    waiting: Vec<Load>,
}

impl Default for TextureMemory {
    fn default() -> Self {
        Self { words: [0; WORDS], waiting: Vec::new() }
    }
}

/// A read as it lies in row `t` of a tile. Odd rows have the halves of each line exchanged.
#[inline(always)]
fn in_row(read: [u8; BYTES_PER_READ], t: u32) -> [u32; 2] {
    let data = u64::from_be_bytes(read);
    let (first, second) = ((data >> 32) as u32, data as u32);
    if t.is_multiple_of(2) { [first, second] } else { [second, first] }
}

gfxlens_simd::kernel! {
    fn store_consecutive_lines(lines: &mut [[u32; 2]], reads: &[[u8; BYTES_PER_READ]], load: &Load, row: u32) {
        for (index, (line, &read)) in lines.iter_mut().zip(reads).enumerate() {
            *line = in_row(read, row + load.rows_before(index as u32));
        }
    }
}

impl TextureMemory {
    /// Carries out a load. The bytes that it reads must not change before the next call of [`words`](Self::words).
    pub fn load(&mut self, load: Load, rdram: &Rdram) -> Result<(), Unsupplied> {
        if self.waiting.len() == MAX_WAITING_LOADS || !rdram.supplies(load.first_byte, load.source().len()) {
            self.words(rdram);
            return self.carry_out(&load, rdram);
        }
        self.waiting.retain(|earlier| !load.overwrites(earlier));
        self.waiting.push(load);
        Ok(())
    }

    /// What it holds after all loads so far, in 32-bit words.
    pub fn words(&mut self, rdram: &Rdram) -> &[u32] {
        let mut waiting = std::mem::take(&mut self.waiting);
        for load in waiting.drain(..) {
            // Only a load that cannot fail is put off.
            _ = self.carry_out(&load, rdram);
        }
        self.waiting = waiting;
        &self.words
    }

    fn carry_out(&mut self, load: &Load, rdram: &Rdram) -> Result<(), Unsupplied> {
        for row in 0..load.rows {
            let start = load.first_byte.plus(row * load.row_stride);
            // The last read may run past the texels, and past the input.
            if !rdram.supplies(start, load.row_bytes) {
                return Err(Unsupplied { at: start, len: load.row_bytes });
            }
            let bytes = rdram.read_or_zero(start, load.bytes_read_per_row());
            if load.is_plain() {
                self.store_lines(load, row, &bytes.as_chunks().0[..load.reads_per_row()]);
                continue;
            }
            // Quirk: a palette at an odd address is not repeated. Source: angrylion's output.
            let repeats = load.kind == LoadKind::Palette && start.get().is_multiple_of(2);
            let reads = bytes.array_windows().step_by(load.read_stride).take(load.reads_per_row());
            for (index, &read) in (0u32..).zip(reads) {
                let data = u64::from_be_bytes(read);
                let data = if repeats { (data >> 48) * 0x0001_0001_0001_0001 } else { data };
                let t = row + load.rows_before(index);
                self.store(&load.tile, load.cells_before(index), t, data);
            }
        }
        Ok(())
    }

    /// What [`store`](Self::store) comes to for a row of a plain load.
    fn store_lines(&mut self, load: &Load, row: u32, reads: &[[u8; BYTES_PER_READ]]) {
        let lines = self.words.as_chunks_mut::<2>().0;
        let first_line = |t: u32| (u32::from(load.tile.address) + u32::from(load.tile.line) * t) as usize;
        // Mostly the lines follow one another without wrapping round, which makes a far shorter loop.
        let keeps_to_row = load.tile.line == 0 || load.rows_before(reads.len() as u32) == 0;
        if let Some(lines) = lines.get_mut(first_line(row)..first_line(row) + reads.len()).filter(|_| keeps_to_row) {
            return store_consecutive_lines(Level::best(), lines, reads, load, row);
        }
        for (index, &read) in (0u32..).zip(reads) {
            let t = row + load.rows_before(index);
            lines[(first_line(t) + index as usize) % (WORDS / 2)] = in_row(read, t);
        }
    }

    /// Stores one read, `offset` cells into row `t` of a tile.
    #[inline]
    fn store(&mut self, tile: &Tile, offset: u32, t: u32, data: u64) {
        let cell = (u32::from(tile.address) + u32::from(tile.line) * t) * 4 + offset;
        // Odd rows have the halves of each line exchanged.
        let exchange = (t & 1) * 2;
        let pick = |bytes: [usize; 4]| u32::from_be_bytes(bytes.map(|index| data.to_be_bytes()[index]));
        let (lower, upper) = match (tile.format, tile.size) {
            (ImageFormat::Yuv, _) => (pick([0, 2, 4, 6]), pick([1, 3, 5, 7])),
            (ImageFormat::Rgba, TexelSize::Bits32) => (pick([0, 1, 4, 5]), pick([2, 3, 6, 7])),
            _ => {
                // Each bank takes its own quarter of the data. From an odd cell, the first bank's goes a line further.
                let line = cell & !3;
                let half = cell & UPPER_HALF;
                self.store_pair((line ^ exchange) % CELLS, cell & 1, half, (data >> 32) as u32);
                self.store_pair(((line + 2) ^ exchange) % CELLS, 0, half, data as u32);
                return;
            }
        };
        let late = u32::from(cell & 3 == 1);
        self.store_pair((cell & !1) ^ exchange, late, 0, lower);
        self.store_pair((cell & !1) ^ exchange, late, UPPER_HALF, upper);
    }

    /// Stores two neighbouring cells in one half of texture memory, the first of them `lines_late` lines further on.
    #[inline]
    fn store_pair(&mut self, cell: u32, lines_late: u32, half: u32, data: u32) {
        let word = |cell: u32| ((half | (cell % UPPER_HALF)) / 2) as usize % WORDS;
        if lines_late == 0 {
            self.words[word(cell)] = data;
        } else {
            for (word, mask) in [(word(cell + 4 * lines_late), 0xFFFF_0000), (word(cell), 0xFFFF)] {
                self.words[word] = self.words[word] & !mask | data & mask;
            }
        }
    }
}
