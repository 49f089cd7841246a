//! The shaders on wgpu, offscreen.

mod batch;
mod context;

use std::fmt;

use gfxlens_rdp::{Pass, RECIPROCALS, Target};
use gfxlens_shaders::programs;
use wgpu::{Buffer, ComputePipeline};

use crate::video::{Stage, Strip};
use crate::{Device, DeviceError};
use batch::Batch;
pub use context::Context;

/// Keeps buffers small, and a strip's workgroups below the 65,535 that every device allows in one direction.
const BAND_PIXELS: usize = 1 << 21;

/// The device that runs on a graphics adapter, hardware or software.
#[derive(Debug)]
pub struct Gpu {
    context: Context,
    draw: ComputePipeline,
    /// In the order of [`Stage`].
    stages: [ComputePipeline; 4],
    reciprocals: Buffer,
}

impl Gpu {
    /// Compiles the shaders for an adapter.
    pub fn new(context: Context) -> Result<Self, DeviceError> {
        let [draw] = context.compile(programs::RDP_BY_CELLS, ["draw_cells"]);
        let stages = context.compile(programs::VI, ["fetch", "widen", "smooth_out", "fill_divots"]);
        let reciprocals = context.upload(&RECIPROCALS);
        context.finish()?;
        Ok(Self { context, draw, stages, reciprocals })
    }
}

impl fmt::Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {}", self.context.info().name, self.context.info().backend)
    }
}

impl Device for Gpu {
    fn draw_pass(&self, pass: &Pass, target: Target) -> Result<(), DeviceError> {
        let context = &self.context;
        let (primitives, modes) = (context.upload(&pass.primitives), context.upload(&pass.modes));
        let (tiles, texture_memories) = (context.upload(&pass.tiles), context.upload(&pass.texture_memories[..]));
        let mut batch = Batch::default();
        for target in target.bands(BAND_PIXELS) {
            let band = context.upload(&[target.band]);
            let [color, depth, authors] =
                [&target.color, &target.depth, &target.authors].map(|words| context.upload(words));
            let (mut outcome, mut is_first) = (Ok(()), true);
            batch.fill(pass, &target, |batch| {
                // Waiting for each batch before the next keeps a crowded scene from piling up buffers.
                if !std::mem::take(&mut is_first) && outcome.is_ok() {
                    outcome = context.finish();
                }
                let (cells, spans) = (context.upload(&batch.cells), context.upload(&batch.spans));
                let shared = [&band, &primitives, &modes, &tiles, &texture_memories, &self.reciprocals];
                context.dispatch(
                    &self.draw,
                    &[&shared[..], &[&color, &depth, &authors, &spans, &cells]].concat(),
                    target.workgroups(),
                );
            });
            outcome?;
            context.download(&mut [(&color, target.color), (&depth, target.depth), (&authors, target.authors)])?;
        }
        Ok(())
    }

    fn run_stages(&self, stages: &[Stage], strip: &mut Strip) -> Result<(), DeviceError> {
        let context = &self.context;
        let (mut source, mut output) = (context.upload(&strip.pixels), context.upload(&strip.pixels));
        for &stage in stages {
            let (scan, workgroups) = strip.work(stage);
            context.dispatch(&self.stages[stage as usize], &[&context.upload(&[scan]), &source, &output], workgroups);
            std::mem::swap(&mut source, &mut output);
        }
        context.download(&mut [(&source, &mut strip.pixels)])
    }

    fn strip_pixels(&self) -> usize {
        BAND_PIXELS
    }

    fn uses_threads(&self) -> bool {
        false
    }
}
