//! Memory as the RDP sees it. Images stay out of RDRAM between passes, and go back only when something reads them.

use std::ops::Range;

use gfxlens_memory::Rdram;

use crate::scaling::Scaling;
use crate::surface::{Layout, NineBitMemory, Surface};

/// More surfaces than this go back to RDRAM, oldest first.
const MAX_SURFACES: usize = 6;

pub(crate) fn overlap(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start < b.end && b.start < a.end
}

#[derive(Debug)]
pub(crate) struct Memory {
    backing: NineBitMemory,
    scaling: Scaling,
    /// The one last used is last.
    surfaces: Vec<Surface>,
}

impl Memory {
    pub(crate) fn new(rdram: Rdram, scaling: Scaling) -> Self {
        Self { backing: NineBitMemory { rdram, hidden: Rdram::new() }, scaling, surfaces: Vec::new() }
    }

    /// Takes an image out to be drawn on, with at least this many rows.
    pub(crate) fn take(&mut self, layout: Layout, screen_rows: u32) -> Surface {
        let held = self.surfaces.iter().position(|surface| surface.layout == layout);
        let mut surface =
            held.map_or_else(|| Surface::empty(layout, self.scaling), |index| self.surfaces.remove(index));
        let bytes = layout.bytes(0..screen_rows);
        for mut other in self.surfaces.extract_if(.., |other| overlap(&other.bytes(), &bytes)) {
            other.write_back(&mut self.backing);
        }
        surface.grow(screen_rows, &self.backing);
        surface
    }

    /// Returns an image that has been drawn on.
    pub(crate) fn put_back(&mut self, mut surface: Surface) {
        surface.is_dirty = true;
        self.surfaces.push(surface);
        if self.surfaces.len() > MAX_SURFACES {
            self.surfaces.remove(0).write_back(&mut self.backing);
        }
    }

    /// RDRAM, which may lack what has been drawn.
    pub(crate) fn rdram(&self) -> &Rdram {
        &self.backing.rdram
    }

    /// RDRAM, up to date at these addresses.
    pub(crate) fn rdram_at(&mut self, bytes: &Range<u32>) -> &Rdram {
        for surface in self.surfaces.iter_mut().filter(|surface| overlap(&surface.bytes(), bytes)) {
            surface.write_back(&mut self.backing);
        }
        &self.backing.rdram
    }
}
