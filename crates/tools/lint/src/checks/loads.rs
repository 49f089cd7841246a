//! Loads that do not fit, and loads that are not needed.

use std::collections::HashSet;
use std::ops::Range;

use gfxlens::PhysicalAddr;
use gfxlens_gbi::rdp::Command;
use gfxlens_rdp::LoadKind;
use gfxlens_scene::recording::{PALETTE_START, State, TextureLoad};

use super::overlap;
use crate::Lint;
use crate::found::{CommandId, Found};

const MAX_BLOCK_TEXELS: u16 = 2048;
const WORD_BYTES: u32 = 8;
/// Of more loads than this with no primitive between them, the earliest are taken to be of use.
const MAX_WAITING: usize = 32;
/// More colour images than this are taken as one that covers all memory, which keeps the search short.
const MAX_IMAGES: usize = 32;

#[derive(Default)]
pub(super) struct Loads {
    /// The loads since the last primitive.
    waiting: Vec<TextureLoad>,
    /// The memory of each colour image that has been drawn to. It may differ between two loads.
    drawn: Vec<Range<u32>>,
    /// The loads that nothing unseen can have overwritten.
    certain: HashSet<CommandId>,
}

impl Loads {
    /// The game may run commands here that the frame lacks, which may load a texture or draw with one.
    pub(super) fn interrupt(&mut self, found: &mut Found) {
        self.certain.clear();
        self.take_as_used(found);
    }

    fn take_as_used(&mut self, found: &mut Found) {
        for load in self.waiting.drain(..) {
            found.clear(Lint::UnusedLoad, load.command.by);
        }
    }

    pub(super) fn load(&mut self, load: &TextureLoad, state: &State, found: &mut Found) {
        let (at, destination, source) = (load.command.by, load.load.destination(), load.load.source());
        check_fit(load, found);

        let is_drawn = self.drawn.iter().any(|image| overlap(image, &source));
        let is_certain = |earlier: &&TextureLoad| self.certain.contains(&CommandId::of(earlier.command.by));
        let earlier = state.textures.already_holds(load).filter(is_certain);
        self.certain.insert(CommandId::of(at));
        if let Some(earlier) = earlier.filter(|_| !is_drawn) {
            let message = format!("texture memory already holds these {} bytes; drop the load", load.bytes());
            return found.command(Lint::RedundantLoad, at, &[("first loaded", Some(earlier.command.by))], message);
        }
        found.clear(Lint::RedundantLoad, at);

        let is_covered = |earlier: &mut TextureLoad| {
            let words = earlier.load.destination();
            destination.start <= words.start && words.end <= destination.end && load.room() <= earlier.room()
        };
        for earlier in self.waiting.extract_if(.., is_covered) {
            let message = "nothing is drawn before another load overwrites this one; drop it";
            found.command(Lint::UnusedLoad, earlier.command.by, &[("overwritten", Some(at))], message);
        }
        if self.waiting.len() == MAX_WAITING {
            found.clear(Lint::UnusedLoad, self.waiting.remove(0).command.by);
        }
        self.waiting.push(load.clone());
    }

    pub(super) fn draw(&mut self, state: &State, found: &mut Found) {
        self.take_as_used(found);
        if let Some((image, scissor)) = state.image_and_scissor() {
            let start = PhysicalAddr::new(image.address.0).get();
            let memory = start..start + image.row_bytes() * u32::from(scissor.rows());
            if self.drawn.len() <= MAX_IMAGES && !self.drawn.contains(&memory) {
                self.drawn.push(if self.drawn.len() < MAX_IMAGES { memory } else { 0..u32::MAX });
            }
        }
    }
}

fn check_fit(load: &TextureLoad, found: &mut Found) {
    let (at, destination, related) = (load.command.by, load.load.destination(), [("tile set", Some(load.tile.by))]);
    if load.kind == LoadKind::Palette && destination.start < PALETTE_START {
        let message = format!(
            "this puts a palette at word {:#X} of texture memory, but palettes are read from {PALETTE_START:#X} on",
            destination.start
        );
        found.command(Lint::PaletteMismatch, at, &related, message);
    }
    match load.command.value {
        Command::LoadBlock { s_low, s_high, .. } if s_high.saturating_sub(s_low) >= MAX_BLOCK_TEXELS => {
            let message = format!("a block has at most {MAX_BLOCK_TEXELS} texels, and this one {}", s_high - s_low + 1);
            found.command(Lint::TmemOverflow, at, &[], message);
        }
        _ if destination.end > load.room() => {
            let excess = (destination.end - load.room()) * WORD_BYTES;
            let part = if load.room() == PALETTE_START { "each half of " } else { "" };
            let message = format!(
                "this load runs {excess} bytes past the end of {part}texture memory and wraps round to its start; \
                 load less, or at a lower address"
            );
            found.command(Lint::TmemOverflow, at, &related, message);
        }
        _ => {}
    }
}
