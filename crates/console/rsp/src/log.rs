//! What a run did step by step, as plain data.

use std::ops::Range;

use gfxlens_gbi::{Command, GeometryMode, Light, Matrix, PointLight, Vertex};

use crate::{Location, Origin, Task};

/// A slot's number is a byte.
pub const SLOT_NUMBERS: usize = 1 << u8::BITS;
/// Room for the vertices and the triangles of a whole track. Moving a log as it grows costs as much as the run.
const USUAL_LEN: usize = 1 << 16;

/// Every command that a run carried out, with the vertices that it loaded and the triangles that it submitted.
#[derive(Clone, Debug, Default)]
pub struct Log {
    /// The commands, in order. One that cannot be read is not among them.
    pub steps: Vec<Step>,
    /// Each vertex, once for each time that it was loaded.
    pub vertices: Vec<LoadedVertex>,
    /// What those went through.
    pub transforms: Vec<Transform>,
    /// What gave them their colours and texture coordinates.
    pub shadings: Vec<Shading>,
    /// Each triangle, whatever became of it.
    pub triangles: Vec<Submitted>,
}

/// One execution of one command.
#[derive(Clone, Debug)]
pub struct Step {
    /// Where it is.
    pub origin: Origin,
    /// Its word.
    pub word: u64,
    /// The geometry mode after it.
    pub geometry_mode: GeometryMode,
    /// If triangles are textured after it: their first tile, and the number of mip levels less one.
    pub texture: Option<(u8, u8)>,
    /// What it added to [`Log::vertices`].
    pub vertices: Range<u32>,
    /// What it added to [`Log::triangles`].
    pub triangles: Range<u32>,
    /// What it added to [`Run::stream`](crate::Run::stream).
    pub items: Range<u32>,
}

impl Step {
    /// What its word means.
    pub fn command(&self) -> Command {
        self.origin.microcode.decode(self.word)
    }
}

/// A vertex that a `G_VTX` put into a slot.
#[derive(Clone, Copy, Debug)]
pub struct LoadedVertex {
    /// Where memory holds it.
    pub at: Location,
    /// The index of the `G_VTX` among [`Log::steps`].
    pub step: u32,
    /// An index into [`Log::transforms`].
    pub transform: u32,
    /// An index into [`Log::shadings`].
    pub shading: u32,
}

/// How the RSP works out the colours and the texture coordinates of vertices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shading {
    /// That of `G_TEXTURE`, for s and t.
    pub texture_scale: [u16; 2],
    /// The multiplier and the offset of `G_MW_FOG`.
    pub fog: [i16; 2],
    /// Under `G_LIGHTING`: look-at X and Y, the directional lights and the ambient light. Their directions are in model
    /// space, as last worked out.
    pub lights: Vec<Light>,
    /// Those of them that are point lights, in the same order. Their directions mean nothing.
    pub point_lights: Vec<PointLight>,
}

/// How the RSP takes vertices to the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transform {
    /// The top of the modelview stack.
    pub modelview: Matrix,
    /// From there to clip space.
    pub projection: Matrix,
    /// From model space to clip space.
    pub combined: Matrix,
    /// Whether a list has overwritten the combined matrix, so that the modelview says nothing.
    pub is_forced: bool,
    /// The viewport's half width and height in quarter pixels of the list's screen, with y running down.
    pub scale: [i16; 2],
    /// The viewport's middle.
    pub center: [i16; 2],
}

/// A triangle that a list asked for.
#[derive(Clone, Debug)]
pub struct Submitted {
    /// In the order of the command.
    pub corners: [Corner; 3],
    /// What became of it.
    pub fate: Fate,
    /// Its pieces in [`Run::stream`](crate::Run::stream).
    pub items: Range<u32>,
}

/// A corner of a triangle, as the RSP has prepared it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner {
    /// Its slot.
    pub slot: u8,
    /// An index into [`Log::vertices`], unless the slot was never loaded.
    pub vertex: Option<u32>,
    /// After lighting and flat shading. Under fog, the alpha of a triangle that is in view is the fog's share.
    pub color: [u8; 4],
    /// In 1/32 texel, after generation and scaling.
    pub st: [i16; 2],
}

/// What became of a triangle. That of a clipped one is the greatest of its pieces'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// It lies outside the view, or the task [draws no triangles](crate::Task::draws_triangles).
    OutOfView,
    /// It has no area on the screen.
    NoArea,
    /// The geometry mode culls the side that it shows.
    FaceCulled,
    /// F3DEX3 drops it for its corners' alphas.
    AlphaCulled,
    /// It went to the RDP, in several pieces if it was clipped.
    Sent,
}

/// Fills a log as a run goes on.
pub(crate) struct Logger {
    pub(crate) log: Log,
    /// The most steps that it takes down.
    capacity: usize,
    slots: [Option<u32>; SLOT_NUMBERS],
    /// The length of the stream after the last step or triangle.
    items: u32,
}

impl Logger {
    pub(crate) fn new(task: &Task, capacity: usize) -> Self {
        // A picture's log is kept beside others, where spare room costs more than it saves.
        let room = if task.cull_lists { 0 } else { USUAL_LEN };
        let log = Log {
            steps: Vec::with_capacity(room / 2),
            vertices: Vec::with_capacity(room),
            transforms: Vec::new(),
            shadings: Vec::new(),
            triangles: Vec::with_capacity(room),
        };
        Self { log, capacity, slots: [None; SLOT_NUMBERS], items: 0 }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.log.steps.len() == self.capacity
    }

    /// The slots must have been checked.
    pub(crate) fn vertices(&mut self, mut at: Location, slots: Range<usize>, transform: Transform, shading: Shading) {
        let Log { steps, vertices, transforms, shadings, .. } = &mut self.log;
        let (transform, shading) = (index_as_last(transforms, transform), index_as_last(shadings, shading));
        for slot in &mut self.slots[slots] {
            *slot = Some(vertices.len() as u32);
            vertices.push(LoadedVertex { at, step: steps.len() as u32, transform, shading });
            at = at.plus(Vertex::SIZE as u32);
        }
    }

    pub(crate) fn triangle(&mut self, corners: [Corner; 3], fate: Fate, stream_len: usize) {
        let corners = corners.map(|corner| Corner { vertex: self.slots[usize::from(corner.slot)], ..corner });
        let items = std::mem::replace(&mut self.items, stream_len as u32)..self.items;
        self.log.triangles.push(Submitted { corners, fate, items });
    }

    /// Takes down a command that has run or failed. Its ranges are filled in here.
    pub(crate) fn step(&mut self, mut step: Step, stream_len: usize) {
        let Log { steps, vertices, triangles, .. } = &mut self.log;
        if let Some(last) = steps.last() {
            (step.vertices.start, step.triangles.start) = (last.vertices.end, last.triangles.end);
            step.items.start = last.items.end;
        }
        self.items = stream_len as u32;
        (step.vertices.end, step.triangles.end) = (vertices.len() as u32, triangles.len() as u32);
        step.items.end = self.items;
        steps.push(step);
    }
}

/// Adds an item unless the last one equals it, and gives the index of the last.
fn index_as_last<T: PartialEq>(items: &mut Vec<T>, item: T) -> u32 {
    if items.last() != Some(&item) {
        items.push(item);
    }
    items.len() as u32 - 1
}
