//! The shaders on the CPU, one pixel to a SIMD lane.

mod pieces;
#[cfg(test)]
mod preset_tests;

use std::fmt;
use std::ops::RangeInclusive;

use gfxlens_kernels as kernels;
use gfxlens_rdp::{Pass, RECIPROCALS, Target};
use gfxlens_shaders::rdp::{Band, Primitive, TEXTURE_MEMORY_WORDS};
use gfxlens_simd::{Level, Scratch};
use rayon::prelude::*;

use crate::spans::Walker;
use crate::video::{Stage, Strip};
use crate::{Device, DeviceError};
use pieces::Pieces;

/// A band's colour and depth should stay in the second level of cache. Each band sets its primitives up anew.
const BAND_PIXELS: RangeInclusive<usize> = 5 << 10..=80 << 10;
/// Some bands take far longer than others.
const BANDS_PER_THREAD: usize = 4;
/// A strip of the VI overlaps its neighbours by two rows, and is held twice.
const STRIP_PIXELS: usize = 20 << 10;

/// The device that needs no driver.
#[derive(Clone, Copy, Debug)]
pub struct Cpu {
    /// The SIMD instructions to use.
    pub level: Level,
    /// Whether to spread one picture over rayon's threads. With many pictures, it is faster to spread those.
    pub uses_threads: bool,
}

impl Default for Cpu {
    fn default() -> Self {
        Self { level: Level::best(), uses_threads: true }
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CPU ({})", self.level)
    }
}

/// What a thread needs to draw bands with this many pixels to a row.
fn room_for(level: Level, stride: usize) -> (Pieces, Scratch) {
    (Pieces::new(stride, level.lanes()), Scratch::default())
}

impl Cpu {
    /// Gives a bit for each of the kernel's presets that ran.
    fn draw_band(&self, pass: &Pass, mut target: Target, (pieces, scratch): &mut (Pieces, Scratch)) -> u64 {
        let mut presets = 0;
        let (band, mut walker) = (target.band, Walker::new(self.level, &target, self.level.lanes()));
        let [color, depth, authors] = target.images();
        walker.walk(pass, |index, spans| {
            // The kernel sees one primitive with only its own data, which its presets are checked against.
            let in_pass = &pass.primitives[index];
            let [[first_tile, first_count], [second_tile, second_count]] = in_pass.tile_ranges;
            let tile_ranges = [[0, first_count], [second_tile - first_tile, second_count]];
            let primitive = [Primitive { tile_ranges, texture_memory: 0, ..*in_pass }];
            let tiles = &pass.tiles[first_tile as usize..(second_tile + second_count) as usize];
            let memory =
                pass.texture_memories()[in_pass.texture_memory as usize..].get(..TEXTURE_MEMORY_WORDS as usize);
            for (pieces, flags) in pieces.of(spans) {
                presets |= 1
                    << kernels::draw_pieces(
                        self.level,
                        scratch,
                        pieces.len(),
                        &Band { flags: band.flags | flags, ..band },
                        &primitive,
                        std::slice::from_ref(&pass.modes[in_pass.mode as usize]),
                        tiles,
                        memory.unwrap_or_default(),
                        &RECIPROCALS,
                        color,
                        depth,
                        authors,
                        &spans.spans.0,
                        pieces,
                        &(spans.first_row as u32),
                    );
            }
        });
        presets
    }
}

impl Device for Cpu {
    fn draw_pass(&self, pass: &Pass, target: Target) -> Result<(), DeviceError> {
        let stride = target.stride();
        let room = || room_for(self.level, stride);
        let least_bands = if self.uses_threads { BANDS_PER_THREAD * rayon::current_num_threads() } else { 1 };
        let pixels = (target.rows() * stride / least_bands).clamp(*BAND_PIXELS.start(), *BAND_PIXELS.end());
        let bands = target.bands(pixels);
        if self.uses_threads {
            bands.into_par_iter().for_each_init(room, |room, band| _ = self.draw_band(pass, band, room));
        } else {
            let mut room = room();
            bands.into_iter().for_each(|band| _ = self.draw_band(pass, band, &mut room));
        }
        Ok(())
    }

    fn run_stages(&self, stages: &[Stage], strip: &mut Strip) -> Result<(), DeviceError> {
        let mut output = vec![0; strip.pixels.len()];
        for stage in stages {
            let kernel = match stage {
                Stage::Fetch => kernels::fetch,
                Stage::Widen => kernels::widen,
                Stage::Smooth => kernels::smooth_out,
                Stage::FillDivots => kernels::fill_divots,
            };
            let (scan, workgroups) = strip.work(*stage);
            kernel(self.level, workgroups, &scan, &strip.pixels, &mut output);
            std::mem::swap(&mut strip.pixels, &mut output);
        }
        Ok(())
    }

    fn strip_pixels(&self) -> usize {
        STRIP_PIXELS
    }

    fn uses_threads(&self) -> bool {
        self.uses_threads
    }
}
