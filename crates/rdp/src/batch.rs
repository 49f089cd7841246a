//! Walks a pass's primitives over a band of rows, and sorts the spans into the cells that they touch.

use std::ops::Range;

use gfxlens_shaders::rdp::{Band, CELL_WIDTH, Span};

use crate::Pass;

/// Mesa's software driver silently ends an invocation's loops after 65,535 rounds in all, and a span can take 100.
const MAX_SPANS_PER_ROW: u16 = 512;
/// These keep each buffer far below the 128 MiB that every wgpu device can bind.
const MAX_SPANS: usize = 1 << 18;
const MAX_CELL_ENTRIES: usize = 1 << 22;

/// The spans for one run of the shader. It can be used again, to save allocations.
#[derive(Debug, Default)]
pub struct Batch {
    /// The `spans` buffer.
    pub spans: Vec<Span>,
    /// The `cells` buffer.
    pub cells: Vec<u32>,
    /// The cells of each span.
    places: Vec<Range<usize>>,
    spans_per_row: Vec<u16>,
    entries: usize,
}

impl Batch {
    fn clear(&mut self, rows: usize) {
        self.spans.clear();
        self.places.clear();
        self.spans_per_row.clear();
        self.spans_per_row.resize(rows, 0);
        self.entries = 0;
    }

    /// Adds a span over some pixels of a row of the band. Tells whether the batch is now full.
    fn push(&mut self, span: Span, row: usize, pixels: Range<i32>, band: &Band) -> bool {
        let cell = |x: i32| row * band.cells_per_row as usize + x as usize / CELL_WIDTH as usize;
        let place = cell(pixels.start)..cell(pixels.end - 1) + 1;
        self.entries += place.len();
        self.spans_per_row[row] += 1;
        self.places.push(place);
        self.spans.push(span);
        self.spans_per_row[row] >= MAX_SPANS_PER_ROW
            || self.spans.len() >= MAX_SPANS
            || self.entries >= MAX_CELL_ENTRIES
    }

    /// A counting sort, which keeps the draw order within each cell.
    fn sort_into_cells(&mut self, band: &Band) {
        let count = self.spans_per_row.len() * band.cells_per_row as usize;
        self.cells.clear();
        self.cells.resize(count + 1 + self.entries, 0);
        let (starts, lists) = self.cells.split_at_mut(count + 1);
        // First, how many more spans each cell has than the one before it.
        for place in &self.places {
            starts[place.start] = starts[place.start].wrapping_add(1);
            starts[place.end] = starts[place.end].wrapping_sub(1);
        }
        // Then where each list ends. Filling the lists backwards moves that to where they start.
        let (mut len, mut end) = (0u32, count as u32 + 1);
        for start in starts.iter_mut() {
            len = len.wrapping_add(*start);
            end += len;
            *start = end;
        }
        for (index, place) in self.places.iter().enumerate().rev() {
            for start in &mut starts[place.clone()] {
                *start -= 1;
                lists[*start as usize - count - 1] = index as u32;
            }
        }
    }
}

impl Pass {
    /// Calls `draw` with all the spans on the `rows` rows of a band, in order, in as many batches as they need.
    pub fn batches(&self, band: &Band, rows: usize, batch: &mut Batch, mut draw: impl FnMut(&Batch)) {
        let band_rows = band.top..band.top + rows as i32;
        let mut finish = |batch: &mut Batch| {
            if !batch.spans.is_empty() {
                batch.sort_into_cells(band);
                draw(batch);
            }
            batch.clear(rows);
        };
        batch.clear(rows);
        for (primitive, walker) in (0..).zip(&self.walkers) {
            let own_rows = walker.rows();
            for row in own_rows.start.max(band_rows.start - self.wraps)..own_rows.end.min(band_rows.end) {
                let Some(span) = walker.span(row) else { continue };
                // The image's width takes the span apart, and each part lands a row further down.
                for wraps in (band_rows.start - row).max(0)..(band_rows.end - row).min(self.wraps + 1) {
                    let shift = wraps * band.width;
                    let pixels = (span.first_x - shift).max(0)..(span.last_x + 1 - shift).min(band.width);
                    let band_row = (row + wraps - band.top) as usize;
                    if !pixels.is_empty() && batch.push(Span { primitive, wraps, ..span }, band_row, pixels, band) {
                        finish(batch);
                    }
                }
            }
        }
        finish(batch);
    }
}
