//! An outline whose input is at hand, so that its parts have lines and values.

use std::collections::HashSet;

use gfxlens::{Recording, SegmentedAddr};
use gfxlens_gbi::rdp::encode_stream;
use gfxlens_rsp::{LoadedVertex, Origin};
use gfxlens_scene::contents::{Arrangement, OwnCall};
use gfxlens_scene::recording::{Cause, Position};

use super::builder::{Setter, Sources, outline_of};
use super::calls::SourceLookup;
use super::clue::{MAX_MARKS, Mark};
use super::outline::Outline;
use super::trace::{Drawn, Trace};
use crate::inventory::{Aspect, Inventory};
use crate::{Excerpt, Place, Side};

pub(crate) struct Live {
    pub(crate) outline: Outline,
    pub(super) inventory: Inventory,
    pub(super) sources: Sources,
    side: Side,
    /// Empty unless the view's pixels changed.
    pub(super) trace: Trace,
}

impl Live {
    pub(crate) fn new(inventory: Inventory, side: Side) -> Self {
        let (outline, sources) = outline_of(&inventory);
        Self { outline, inventory, sources, side, trace: Trace::default() }
    }

    pub(super) fn recording(&self) -> &Recording {
        &self.inventory.recording
    }

    pub(super) fn place(&self, address: SegmentedAddr) -> Place {
        Place { address, source: self.recording().scene.source_line(address) }
    }

    /// A command of the frame's own list stands for the line of a description, if it follows one.
    pub(super) fn place_of_command(&self, command: Origin) -> Place {
        if !self.recording().scene.is_own(command) {
            return self.place(command.at.segmented);
        }
        let described = self.inventory.contents.described.iter().rfind(|(from, _)| *from <= command.at.physical);
        Place { address: command.at.segmented, source: described.and_then(|(_, line)| line.as_deref().cloned()) }
    }

    /// Ready RDP commands go by their offsets in their file.
    pub(super) fn place_of(&self, cause: Cause) -> Place {
        match cause.position {
            Position::List(command) | Position::Emitted(_, command) => self.place_of_command(command),
            Position::Stream(item) => {
                let offset = encode_stream(&self.recording().run.stream[..item]).len();
                Place { address: SegmentedAddr(offset as u32), source: None }
            }
        }
    }

    pub(super) fn excerpt(&self, place: Place, text: impl Into<String>) -> Excerpt {
        Excerpt { side: self.side, place, text: text.into() }
    }

    /// A command, as a macro.
    pub(super) fn quote(&self, cause: Cause) -> Excerpt {
        self.excerpt(self.place_of(cause), cause.text())
    }

    pub(super) fn quote_primitive(&self, primitive: usize) -> Excerpt {
        self.quote(self.sources.primitives[primitive].cause)
    }

    pub(super) fn setter(&self, set: usize, aspect: Aspect) -> Option<&Setter> {
        self.sources.sets[set].iter().rfind(|setter| setter.aspects.contains(aspect))
    }

    pub(super) fn vertex(&self, primitive: usize, corner: usize) -> Option<&LoadedVertex> {
        Some(&self.recording().log.vertices[self.sources.primitives[primitive].vertices[corner]? as usize])
    }

    /// The `G_VTX` of a vertex.
    pub(super) fn load_of(&self, vertex: &LoadedVertex) -> Cause {
        Cause::from(&self.recording().log.steps[vertex.step as usize])
    }

    /// What the input says of a visit, if the frame's own list calls it.
    pub(super) fn own_call(&self, visit: usize) -> Option<OwnCall> {
        self.inventory.own_call(self.sources.visits[visit].called_by?)
    }

    pub(super) fn marks(&self, primitives: impl IntoIterator<Item = usize>) -> Vec<Mark> {
        let triangles = primitives.into_iter().filter_map(|it| self.sources.primitives[it].triangle(self.recording()));
        triangles.take(MAX_MARKS).map(|corners| Mark::triangle(self.side, corners.map(|it| it.as_vec3()))).collect()
    }

    /// The pixels that some primitives drew.
    pub(super) fn traced(&self, primitives: impl IntoIterator<Item = usize>) -> Drawn {
        let origins = primitives.into_iter().filter_map(|index| self.sources.primitives[index].cause.origin());
        let commands: HashSet<_> = origins.map(|origin| origin.at.segmented).collect();
        commands.into_iter().map(|at| self.trace.of_command(at)).sum()
    }
}

impl SourceLookup for Live {
    fn defines(&self, symbol: &str) -> bool {
        self.recording().scene.symbols().is_some_and(|symbols| symbols.find(symbol).is_some())
    }

    fn has_loose_parts(&self) -> bool {
        self.inventory.contents.arrangement == Arrangement::LooseParts
    }

    fn is_from_table(&self, visit: usize) -> bool {
        self.own_call(visit).is_some_and(|call| call.table_entry.is_some())
    }
}
