//! Asks the pixel pipeline what it did, through the flags that `watch.wgsl` answers.

use gfxlens_gbi::memory::Rdram;
use gfxlens_gbi::rdp::Item;
use gfxlens_rdp::{Drawn, Options, Pass, Target};
use gfxlens_shaders::rdp::{self as shader, Band};

use crate::{Device, DeviceError};

/// The greatest 18-bit depth.
pub const FARTHEST_DEPTH: u32 = shader::FARTHEST_DEPTH as u32;

/// A figure to take of every pixel. [`Picture::note`](gfxlens_rdp::Picture::note) gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Survey {
    /// How many primitives covered it, whether they won or lost.
    Touches,
    /// The last 18-bit depth written, plus one; zero if none was.
    Depth,
}

/// Why a primitive won or lost a pixel. `watch.wgsl` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the shader documents them")]
pub enum Verdict {
    CornerUncovered,
    Behind,
    NoCoverage,
    OffSurface,
    AlphaTooLow,
    Drawn,
    Blended,
}

impl Verdict {
    fn of(code: u32) -> Option<Self> {
        Some(match code {
            shader::VERDICT_CORNER_UNCOVERED => Self::CornerUncovered,
            shader::VERDICT_BEHIND => Self::Behind,
            shader::VERDICT_NO_COVERAGE => Self::NoCoverage,
            shader::VERDICT_OFF_SURFACE => Self::OffSurface,
            shader::VERDICT_ALPHA_TOO_LOW => Self::AlphaTooLow,
            shader::VERDICT_DRAWN => Self::Drawn,
            shader::VERDICT_BLENDED => Self::Blended,
            _ => return None,
        })
    }
}

/// What one primitive did to one pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// The primitive's index in the stream.
    pub item: usize,
    /// Whether it won.
    pub verdict: Verdict,
    /// Of eight samples, before alpha has a say.
    pub coverage: u32,
    /// Its 18-bit depth, if the mode compares or writes depth.
    pub depth: u32,
    /// The depth in memory, if the mode compares depth.
    pub stored_depth: u32,
    /// RGBA out of the combiner, if it came that far.
    pub color: [u8; 4],
    /// The pixel's colour in memory afterwards.
    pub result: [u8; 3],
}

impl dyn Device + '_ {
    /// Draws a stream, and notes a figure for each pixel in place of its author.
    pub fn survey(
        &self,
        items: &[Item],
        rdram: &Rdram,
        options: Options,
        survey: Survey,
    ) -> Result<Drawn, DeviceError> {
        let flag = if survey == Survey::Touches { shader::BAND_COUNTS_TOUCHES } else { shader::BAND_NOTES_DEPTH };
        self.draw_with(items, rdram, Options { authors: true, ..options }, |pass, mut target| {
            target.band.flags = target.band.flags & !shader::BAND_HAS_AUTHORS | flag;
            self.draw_pass(pass, target)
        })
    }

    /// Every primitive that covers a pixel of the stream's picture, in order.
    pub fn trace(
        &self,
        items: &[Item],
        rdram: &Rdram,
        options: Options,
        pixel: [usize; 2],
    ) -> Result<Vec<Touch>, DeviceError> {
        let mut touches = Vec::new();
        let drawn = self.draw_with(items, rdram, Options { authors: false, ..options }, |pass, mut target| {
            let image = (target.band.first_address as u32, target.band.width as usize);
            touches.extend(self.trace_pass(pass, &mut target, pixel)?.into_iter().map(|touch| (image, touch)));
            self.draw_pass(pass, target)
        });
        let shown = drawn?.into_picture().map(|picture| (picture.first_pixel(), picture.width()));
        Ok(touches.into_iter().filter(|(image, _)| Some(*image) == shown).map(|(_, touch)| touch).collect())
    }

    /// Draws a copy of the workgroups' rows that hold the pixel.
    fn trace_pass(&self, pass: &Pass, target: &mut Target, [x, y]: [usize; 2]) -> Result<Vec<Touch>, DeviceError> {
        const CELL: usize = shader::CELL_WIDTH as usize;
        const ROWS: usize = shader::WORKGROUP_ROWS as usize;
        const RECORD: usize = shader::TRACE_WORDS as usize;
        if x >= target.band.width as usize || y >= target.rows() {
            return Ok(Vec::new());
        }
        let top = y - y % ROWS;
        let words = top * target.stride()..(top + ROWS) * target.stride();
        let band = Band {
            top: top as i32,
            flags: target.band.flags | shader::BAND_TRACES,
            traced_pixel: ((y - top) * target.stride() + x) as u32,
            ..target.band
        };
        let [mut color, mut depth, _] =
            target.images().map(|image| image.get(words.clone()).unwrap_or_default().to_vec());
        let mut trace = vec![0; CELL + pass.primitives.len() * RECORD + CELL];
        self.draw_pass(pass, Target::new(band, [&mut color, &mut depth, &mut trace]))?;

        let touches =
            trace[CELL..].as_chunks::<RECORD>().0.iter().zip(&pass.primitives).filter_map(|(record, primitive)| {
                let [verdict, coverage, depth, stored_depth, color, result] = *record;
                let (item, [result @ .., _]) = (primitive.author as usize - 1, result.to_be_bytes());
                let (verdict, color) = (Verdict::of(verdict)?, color.to_be_bytes());
                Some(Touch { item, verdict, coverage, depth, stored_depth, color, result })
            });
        Ok(touches.collect())
    }
}
