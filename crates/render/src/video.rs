//! From a colour image to a picture, through the video interface's stages.

use std::ops::Range;

use gfxlens_rdp::Picture;
use gfxlens_shaders::vi::{SCAN_GROUP, Scan};
use image::RgbaImage;
use rayon::prelude::*;

use crate::{Device, DeviceError};

const BYTES_PER_PIXEL: usize = 4;
/// Strips overlap, so very flat ones would mostly repeat each other's work.
const LEAST_STRIP_ROWS: usize = 32;

/// What happens between the colour image and the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Video {
    /// Nothing: the picture shows memory.
    Off,
    /// The VI's anti-aliasing, dither filter and divot filter.
    On,
}

/// An entry point of the VI's shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the shader documents them")]
pub enum Stage {
    Fetch,
    Widen,
    Smooth,
    FillDivots,
}

/// Some rows of an image as one long row, with a margin of the pixels around them.
#[derive(Debug)]
pub struct Strip {
    pub(crate) pixels: Vec<u32>,
    /// The strip's own pixels.
    own: Range<usize>,
    width: usize,
    format: u32,
}

impl Strip {
    /// The divot filter looks one pixel aside, and from there the others look a row and a pixel, or two pixels, away.
    fn margin(width: usize) -> usize {
        width + 3
    }

    /// Above and below the image lies black with no coverage.
    fn new(picture: &Picture, rows: Range<usize>) -> Self {
        let (width, format) = (picture.width(), picture.format);
        // The last workgroup of a stage runs past its end.
        let margin_rows = (Self::margin(width) + SCAN_GROUP as usize).div_ceil(width);
        let mut pixels = Vec::with_capacity((rows.len() + 2 * margin_rows) * width);
        for y in (rows.start..rows.end + 2 * margin_rows).map(|y| y.checked_sub(margin_rows)) {
            match y.filter(|&y| y < picture.height) {
                Some(y) => pixels.extend_from_slice(picture.row(y)),
                None => pixels.resize(pixels.len() + width, 0),
            }
        }
        Self { pixels, own: margin_rows * width..(margin_rows + rows.len()) * width, width, format }
    }

    /// What a stage must work on, so that the later ones have what they read.
    pub(crate) fn work(&self, stage: Stage) -> (Scan, [u32; 2]) {
        let margin = match stage {
            Stage::Fetch => Self::margin(self.width),
            Stage::Smooth => 1,
            Stage::Widen | Stage::FillDivots => 0,
        };
        let scan = Scan { width: self.width as u32, first: (self.own.start - margin) as u32, format: self.format };
        (scan, [((self.own.len() + 2 * margin) as u32).div_ceil(SCAN_GROUP), 1])
    }
}

impl dyn Device + '_ {
    /// Turns a colour image into 8-bit colours.
    pub fn scan_out(&self, picture: &Picture, video: Video) -> Result<RgbaImage, DeviceError> {
        let stages: &[Stage] = match video {
            Video::Off => &[Stage::Widen],
            Video::On => &[Stage::Fetch, Stage::Smooth, Stage::FillDivots],
        };
        let mut image = RgbaImage::new(picture.width() as u32, picture.height as u32);
        let row_bytes = picture.width() * BYTES_PER_PIXEL;
        let strip_rows = (self.strip_pixels() / picture.width()).max(LEAST_STRIP_ROWS);
        let scan_strip = |(index, bytes): (usize, &mut [u8])| {
            let top = index * strip_rows;
            let mut strip = Strip::new(picture, top..top + bytes.len() / row_bytes);
            self.run_stages(stages, &mut strip)?;
            for (bytes, pixel) in bytes.as_chunks_mut().0.iter_mut().zip(&strip.pixels[strip.own]) {
                *bytes = pixel.to_le_bytes();
            }
            Ok(())
        };
        if self.uses_threads() {
            image.par_chunks_mut(strip_rows * row_bytes).enumerate().try_for_each(scan_strip)?;
        } else {
            image.chunks_mut(strip_rows * row_bytes).enumerate().try_for_each(scan_strip)?;
        }
        Ok(image)
    }
}
