//! The shaders on the CPU, one pixel to a SIMD lane.

use std::fmt;

use gfxlens_rdp::{Batch, Pass, RECIPROCALS, Target};
use gfxlens_simd::Level;
use rayon::prelude::*;

use crate::video::{Stage, Strip};
use crate::{Device, DeviceError};

mod kernels {
    use gfxlens_shaders::rdp::{Band, Mode, Primitive, Span, Tile};
    use gfxlens_shaders::vi::Scan;

    include!(concat!(env!("OUT_DIR"), "/rdp.rs"));
    include!(concat!(env!("OUT_DIR"), "/vi.rs"));
}

/// A band's pixels and spans should stay in the first two levels of cache, and a frame should have several per thread.
const BAND_PIXELS: usize = 5 << 10;
/// Strips overlap by two rows, so they are larger.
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

impl Cpu {
    fn draw_band(&self, pass: &Pass, target: Target, batch: &mut Batch) {
        let workgroups = target.workgroups();
        pass.batches(&target.band, target.rows(), batch, |batch| {
            kernels::draw(
                self.level,
                workgroups,
                &target.band,
                &batch.cells,
                &batch.spans,
                &pass.primitives,
                &pass.modes,
                &pass.tiles,
                &pass.texture_memories,
                &RECIPROCALS,
                target.color,
                target.depth,
                target.authors,
            );
        });
    }
}

impl Device for Cpu {
    fn draw_pass(&self, pass: &Pass, target: Target) -> Result<(), DeviceError> {
        let bands = target.bands(BAND_PIXELS);
        if self.uses_threads {
            bands.into_par_iter().for_each_init(Batch::default, |batch, band| self.draw_band(pass, band, batch));
        } else {
            let mut batch = Batch::default();
            bands.into_iter().for_each(|band| self.draw_band(pass, band, &mut batch));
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
