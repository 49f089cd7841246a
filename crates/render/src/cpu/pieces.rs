//! Lists the pieces of spans for `by_pieces.wgsl`.

use std::ops::Range;

use gfxlens_shaders::rdp::{BAND_ALL_COVERED, BLOCK_ROWS, PIECE_SPAN_SHIFT};

use crate::spans::Spans;

/// Pieces are written this many at a time, wanted or not, because a loop over a few is seldom predicted.
const AT_ONCE: usize = 8;

/// Room for the pieces of a block of spans.
pub(super) struct Pieces {
    partial: Vec<u32>,
    whole: Vec<u32>,
    /// From one piece to each of the next few.
    steps: [u32; AT_ONCE],
    lanes: u32,
}

impl Pieces {
    /// For an image with this many pixels to a row.
    pub(super) fn new(stride: usize, lanes: usize) -> Self {
        let room = vec![0; BLOCK_ROWS as usize * stride / lanes + AT_ONCE];
        let steps = std::array::from_fn(|index| (index * lanes) as u32);
        Self { partial: room.clone(), whole: room, steps, lanes: lanes as u32 }
    }

    /// Gives each list of pieces, with the band's flags that hold for it.
    pub(super) fn of(&mut self, spans: &Spans) -> impl Iterator<Item = (&[u32], u32)> {
        let Self { ref mut partial, ref mut whole, steps, lanes } = *self;
        let (mut partial_len, mut whole_len) = (0, 0);
        for (index, cut) in (0u32..).zip(spans.cuts()) {
            let first = (index << PIECE_SPAN_SHIFT).wrapping_add_signed(cut.first_x);
            let extend = |list: &mut [u32], len: &mut usize, numbers: Range<i32>| {
                let (mut at, mut piece) = (*len, first.wrapping_add(numbers.start as u32 * lanes));
                *len += (numbers.end - numbers.start) as usize;
                loop {
                    list[at..][..AT_ONCE].copy_from_slice(&steps.map(|step| piece.wrapping_add(step)));
                    (at, piece) = (at + AT_ONCE, piece.wrapping_add(AT_ONCE as u32 * lanes));
                    if at >= *len {
                        break;
                    }
                }
            };
            extend(partial, &mut partial_len, 0..cut.whole_start);
            extend(whole, &mut whole_len, cut.whole_start..cut.whole_end);
            extend(partial, &mut partial_len, cut.whole_end..cut.pieces);
        }
        let lists = [(&partial[..partial_len], 0), (&whole[..whole_len], BAND_ALL_COVERED)];
        lists.into_iter().filter(|(pieces, _)| !pieces.is_empty())
    }
}
