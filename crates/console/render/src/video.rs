//! From a colour image to a picture, through the video interface's stages.

use std::ops::Range;

use gfxlens_gbi::VideoFilters;
use gfxlens_rdp::Picture;
use gfxlens_shaders::vi::{
    COVERAGE_SHIFT, FILTER_ANTIALIAS, FILTER_DITHER, FILTER_DIVOT, PIXEL_I8, SCAN_GROUP, STORED_COVERAGE_FULL, Scan,
};
use image::RgbaImage;
use rayon::prelude::*;

use crate::{Device, DeviceError};

const BYTES_PER_PIXEL: usize = 4;
/// Strips overlap, so very flat ones would mostly repeat each other's work.
const MIN_STRIP_ROWS: usize = 32;

/// What happens between the colour image and the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Video {
    /// Nothing: the picture shows memory.
    Off,
    /// The VI's anti-aliasing, dither filter and divot filter.
    On,
    /// The VI with these filters, such as a save state's.
    With(VideoFilters),
}

impl Video {
    fn filters(self) -> Option<VideoFilters> {
        match self {
            Self::Off => None,
            Self::On => Some(VideoFilters::USUAL),
            Self::With(filters) => Some(filters),
        }
    }
}

/// The value of `Scan::filters`.
fn filter_bits(filters: VideoFilters) -> u32 {
    let bit = |is_on: bool, bit: u32| if is_on { bit } else { 0 };
    // Without anti-aliasing the VI reads no coverage, so it finds no divots.
    bit(filters.antialiasing, FILTER_ANTIALIAS)
        | bit(filters.dither_filter, FILTER_DITHER)
        | bit(filters.divot_filter && filters.antialiasing, FILTER_DIVOT)
}

/// `OS_VI_GAMMA_ON`: the square root of each channel as a fraction of 256, rounded down to seven bits. So 64 gives 128,
/// and 255 gives 254. Source: the reference emulator's pictures; not measured on a console.
fn apply_gamma(image: &mut RgbaImage) {
    let roots: [u8; 256] = std::array::from_fn(|channel| ((channel * 256).isqrt() & !1) as u8);
    for pixel in image.pixels_mut() {
        for channel in &mut pixel.0[..3] {
            *channel = roots[usize::from(*channel)];
        }
    }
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

impl Stage {
    /// Such a stage comes first. The others read what the one before wrote.
    pub(crate) fn reads_picture(self) -> bool {
        matches!(self, Self::Fetch | Self::Widen)
    }
}

/// Some rows of a picture. The VI works on them as one long row, with a margin of the rows around them.
#[derive(Debug)]
pub struct Strip<'a> {
    /// The picture's rows among those, with their padding.
    pub(crate) source: &'a [u32],
    /// From one row to the next in the stages' output. Only the VI needs the padding gone.
    pitch: usize,
    /// Where the picture's rows lie there, and where the strip's own do.
    from_picture: Range<usize>,
    own: Range<usize>,
    len: usize,
    scan: Scan,
}

impl<'a> Strip<'a> {
    fn new(picture: &'a Picture, rows: Range<usize>, filters: Option<VideoFilters>) -> Self {
        let (width, stride) = (picture.width(), picture.stride());
        // The divot filter looks one pixel aside, and from there the others look a row and a pixel, or two pixels,
        // away.
        let (pitch, margin_rows) = if filters.is_some() { (width, (width + 3).div_ceil(width)) } else { (stride, 0) };
        let source_rows = rows.start.saturating_sub(margin_rows)..(rows.end + margin_rows).min(picture.height);
        let in_strip = |row: usize| (row + margin_rows - rows.start) * pitch;
        Self {
            source: picture.padded_rows(source_rows.clone()),
            pitch,
            from_picture: in_strip(source_rows.start)..in_strip(source_rows.end),
            own: in_strip(rows.start)..in_strip(rows.end),
            // The last workgroup of a stage runs past its end.
            len: in_strip(rows.end + margin_rows) + SCAN_GROUP as usize,
            scan: Scan {
                width: width as u32,
                first: 0,
                format: picture.format,
                stride: stride as u32,
                filters: filters.map_or(0, filter_bits),
            },
        }
    }

    /// What a stage must work on, so that the later ones have what they read: some rows of some pixels.
    pub(crate) fn work(&self, stage: Stage) -> (Scan, [usize; 2]) {
        let (first, pixels, rows) = match stage {
            Stage::Fetch => (self.from_picture.start, self.pitch, self.from_picture.len() / self.pitch),
            Stage::Smooth => (self.own.start - 1, self.own.len() + 2, 1),
            Stage::Widen => (0, self.own.len(), 1),
            Stage::FillDivots => (self.own.start, self.own.len(), 1),
        };
        (Scan { first: first as u32, ..self.scan }, [pixels, rows])
    }

    fn prepare(&self, buffers: &mut [Vec<u32>]) {
        for buffer in buffers.iter_mut() {
            buffer.resize(self.len, 0);
        }
        // Above and below the image lie zeroes. They are black, and have no coverage unless the format stores none.
        let outside = if self.scan.format == PIXEL_I8 { (STORED_COVERAGE_FULL as u32) << COVERAGE_SHIFT } else { 0 };
        buffers[0][..self.from_picture.start].fill(outside);
        buffers[0][self.from_picture.end..].fill(outside);
    }
}

impl dyn Device + '_ {
    /// Turns a colour image into 8-bit colours.
    pub fn scan_out(&self, picture: &Picture, video: Video) -> Result<RgbaImage, DeviceError> {
        let filters = video.filters();
        let stages: &[Stage] = match filters {
            None => &[Stage::Widen],
            Some(_) => &[Stage::Fetch, Stage::Smooth, Stage::FillDivots],
        };
        let (width, height) = (picture.width(), picture.height);
        let row_bytes = width * BYTES_PER_PIXEL;
        let strip_rows = (self.strip_pixels() / width).max(MIN_STRIP_ROWS);
        let scan_strip = |buffers: &mut [Vec<u32>; 2], top: usize, take_row: &mut dyn FnMut(usize, &[u8])| {
            let strip = Strip::new(picture, top..height.min(top + strip_rows), filters);
            strip.prepare(&mut buffers[..stages.len().min(2)]);
            self.run_stages(stages, &strip, buffers)?;
            for (index, row) in buffers[0][strip.own].chunks(strip.pitch).enumerate() {
                take_row(index, bytemuck::cast_slice(&row[..width]));
            }
            Ok(())
        };
        let mut bytes;
        if self.uses_threads() {
            bytes = vec![0; height * row_bytes];
            let strips = bytes.par_chunks_mut(strip_rows * row_bytes).enumerate();
            strips.try_for_each_init(Default::default, |buffers, (number, bytes)| {
                let mut take_row = |index, row: &[u8]| bytes[index * row_bytes..][..row_bytes].copy_from_slice(row);
                scan_strip(buffers, number * strip_rows, &mut take_row)
            })?;
        } else {
            // Rows come in order, so nothing needs clearing first.
            bytes = Vec::with_capacity(height * row_bytes);
            let mut buffers = Default::default();
            for top in (0..height).step_by(strip_rows) {
                scan_strip(&mut buffers, top, &mut |_, row| bytes.extend_from_slice(row))?;
            }
        }
        let mut image =
            RgbaImage::from_raw(width as u32, height as u32, bytes).expect("the strips have given every row");
        if filters.is_some_and(|filters| filters.gamma) {
            apply_gamma(&mut image);
        }
        Ok(image)
    }
}
