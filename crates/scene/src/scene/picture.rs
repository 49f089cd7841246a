//! The colour images that a frame draws to.

use std::collections::HashMap;

use gfxlens_gbi::memory::PhysicalAddr;
use gfxlens_gbi::rdp::{Command, Image, Item};
use gfxlens_rsp::Run;

/// A colour image that is drawn to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// Its address.
    pub address: PhysicalAddr,
    /// Pixels in a row.
    pub width: u16,
    /// The rows down to the bottom of the tallest scissor that it is drawn with.
    pub height: u16,
    /// The triangles and rectangles drawn to it.
    pub primitives: usize,
    /// Whether it is a depth image too. Games clear that by filling it as a colour image.
    pub is_depth: bool,
    /// The stream's indices of the `G_SETCIMG` and of that scissor.
    set_by: [usize; 2],
    row_bytes: u32,
}

impl Target {
    /// Whether an address lies within it.
    pub fn holds(&self, address: PhysicalAddr) -> bool {
        let offset = address.get().checked_sub(self.address.get());
        offset.is_some_and(|offset| offset < self.row_bytes * u32::from(self.height))
    }
}

/// The images that a stream draws to, in the order of their first use.
pub fn targets(stream: &[Item]) -> Vec<Target> {
    let (mut found, mut indices) = (Vec::<Target>::new(), HashMap::new());
    let (mut color, mut scissor, mut depths) = (None::<(usize, Image)>, None, Vec::new());
    for (index, item) in stream.iter().enumerate() {
        match (item.command(), color.zip(scissor)) {
            (Some(Command::SetColorImage { image }), _) => color = Some((index, image)),
            (Some(Command::SetDepthImage { address }), _) => depths.push(PhysicalAddr::new(address.0)),
            (Some(Command::SetScissor { bounds, .. }), _) => scissor = Some((index, bounds.rows())),
            (None | Some(Command::FillRectangle { .. }), Some(((image_at, image), (scissor_at, height)))) => {
                let (address, width) = (PhysicalAddr::new(image.address.0), image.width);
                let (row_bytes, set_by) = (image.row_bytes(), [image_at, scissor_at]);
                let new = Target { address, width, height, primitives: 0, is_depth: false, set_by, row_bytes };
                let place = *indices.entry(address).or_insert_with(|| {
                    found.push(new);
                    found.len() - 1
                });
                let target = &mut found[place];
                if (width, height) > (target.width, target.height) {
                    *target = Target { primitives: target.primitives, ..new };
                }
                target.primitives += 1;
            }
            _ => {}
        }
    }
    for &place in depths.iter().filter_map(|address| indices.get(address)) {
        found[place].is_depth = true;
    }
    found
}

/// A stream's picture is its last colour image, as tall as the last scissor. So to show another, the stream must end by
/// setting that image and its scissor again.
pub(super) fn end_on(image: PhysicalAddr, run: &mut Run) {
    let Some(target) = targets(&run.stream).into_iter().find(|target| target.address == image) else { return };
    let kind = |item: &Item| item.command().as_ref().map(std::mem::discriminant);
    for index in target.set_by {
        let item = run.stream[index];
        if run.stream.iter().rfind(|later| kind(later) == kind(&item)) != Some(&item) {
            run.stream.push(item);
            run.origins.extend(run.origins.get(index).copied());
        }
    }
}
