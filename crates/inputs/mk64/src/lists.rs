//! Follows display lists while a track loads, as the game's own loading code does: with no state and no culling.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::{COMMAND_SIZE, Command, Microcode, Step, Vertex, Walk, rdp};

use crate::segments::{GEOMETRY_LISTS, NotLoaded, Segments};

/// The microcode of a race for one player.
pub const MICROCODE: Microcode = Microcode::F3dex095;
pub(crate) const TEXTURE_ON: Command = Command::Texture { scale: [u16::MAX; 2], level: 0, tile: 0, on: true };
const VERTEX_SLOTS: usize = MICROCODE.row().vertex_slots;
/// Commands that one load may follow in all. The largest retail track needs about 1% of them.
const COMMAND_BUDGET: usize = 1 << 20;
/// Vertices that those commands may load. Patches and mirror mode visit each.
const VERTEX_BUDGET: usize = 1 << 22;
/// Triangles of the surface mesh: twice what the segments can hold of a real course. More come from a list that is
/// called again and again.
pub(crate) const MAX_FACES: usize = 1 << 19;

/// Why a list cannot be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ListError {
    #[error("no display list starts at {0}")]
    NoStart(SegmentedAddr),
    #[error("{word:016X} at {at} is not a command of {MICROCODE}")]
    Unknown { at: SegmentedAddr, word: u64 },
    #[error(
        "the lists are still running at {0} after {COMMAND_BUDGET} commands or {VERTEX_BUDGET} vertices; \
         do they call each other in a loop?"
    )]
    Runaway(SegmentedAddr),
    #[error("the list at {0} takes it past {MAX_FACES} triangles; does it call another again and again?")]
    TooManyFaces(SegmentedAddr),
    #[error("the list at {0} sets no tile size")]
    NoTileSize(SegmentedAddr),
    #[error(transparent)]
    NotLoaded(#[from] NotLoaded),
}

fn word_at(segments: &Segments, at: SegmentedAddr) -> Result<u64, NotLoaded> {
    Ok(u64::from_be_bytes(segments.read(at, COMMAND_SIZE)?.as_chunks().0[0]))
}

/// Checks that `at` looks like the start of a list. Segment 7 holds nothing but lists, so there it must follow an end.
pub(crate) fn check_list_start(segments: &Segments, at: SegmentedAddr) -> Result<(), ListError> {
    let command_at = |at| word_at(segments, at).map(|word| MICROCODE.decode(word));
    let is_command = !matches!(command_at(at)?, Command::NoOp | Command::Unknown { .. });
    let follows_an_end = match at.offset().checked_sub(COMMAND_SIZE as u32) {
        Some(before) if at.segment() == GEOMETRY_LISTS => command_at(GEOMETRY_LISTS.at(before))? == Command::End,
        _ => true,
    };
    let is_aligned = (at.offset() as usize).is_multiple_of(COMMAND_SIZE);
    if is_command && follows_an_end && is_aligned { Ok(()) } else { Err(ListError::NoStart(at)) }
}

/// The microcode's vertex buffer, with vertices in any form.
#[derive(Default)]
pub(crate) struct Slots<V>([V; VERTEX_SLOTS]);

impl<V: Copy> Slots<V> {
    pub(crate) fn load(&mut self, first: u8, vertices: impl Iterator<Item = V>) {
        for (slot, vertex) in self.0.iter_mut().skip(first.into()).zip(vertices) {
            *slot = vertex;
        }
    }

    /// Visits the corners of each triangle that a command draws.
    pub(crate) fn draw(&self, command: Command, mut visit: impl FnMut([V; 3])) {
        let triangles: &[[u8; 3]] = match command {
            Command::Triangle { slots, .. } => &[slots],
            Command::TrianglePair { first, second } => &[first, second],
            Command::Quad { slots: [a, b, c, d] } => &[[a, b, c], [a, c, d]],
            _ => &[],
        };
        for slots in triangles {
            visit(slots.map(|slot| self.0[usize::from(slot) % VERTEX_SLOTS]));
        }
    }
}

/// Follows lists within one budget, so that no input can make loading slow.
pub(crate) struct Walker {
    commands_left: usize,
    vertices_left: usize,
}

impl Walker {
    pub(crate) fn new() -> Self {
        Self { commands_left: COMMAND_BUDGET, vertices_left: VERTEX_BUDGET }
    }

    /// The commands and vertices so far.
    pub(crate) fn steps_taken(&self) -> usize {
        COMMAND_BUDGET - self.commands_left + VERTEX_BUDGET - self.vertices_left
    }

    /// Visits every command that `list` runs.
    pub(crate) fn walk(
        &mut self,
        segments: &Segments,
        list: SegmentedAddr,
        mut visit: impl FnMut(SegmentedAddr, Command) -> Result<(), NotLoaded>,
    ) -> Result<(), ListError> {
        for step in Walk::new(MICROCODE, list, |at| word_at(segments, at)) {
            let Step { at, word, command } = step?;
            self.commands_left = self.commands_left.checked_sub(1).ok_or(ListError::Runaway(at))?;
            match command {
                Command::Unknown { .. } => return Err(ListError::Unknown { at, word }),
                Command::Vertices { count, .. } => {
                    self.vertices_left = self.vertices_left.checked_sub(count.into()).ok_or(ListError::Runaway(at))?;
                }
                _ => {}
            }
            visit(at, command)?;
        }
        Ok(())
    }

    /// Visits the command and the corners of every triangle that `list` draws.
    pub(crate) fn triangles(
        &mut self,
        segments: &Segments,
        list: SegmentedAddr,
        mut visit: impl FnMut(SegmentedAddr, [Vertex; 3]),
    ) -> Result<(), ListError> {
        let mut slots = Slots::default();
        self.walk(segments, list, |at, command| {
            if let Command::Vertices { address, first, count } = command {
                let loaded = segments.read(address, usize::from(count) * Vertex::SIZE)?;
                slots.load(first, loaded.as_chunks().0.iter().map(Vertex::decode));
            }
            slots.draw(command, |corners| visit(at, corners));
            Ok(())
        })
    }

    /// Checks that a list is there, with the vertices and textures that it loads.
    pub(crate) fn check_model(&mut self, segments: &Segments, list: SegmentedAddr) -> Result<(), ListError> {
        check_list_start(segments, list)?;
        self.walk(segments, list, |_, command| match command {
            Command::Vertices { address, count, .. } => {
                segments.read(address, usize::from(count) * Vertex::SIZE).map(drop)
            }
            Command::Rdp(rdp::Command::SetTextureImage { image }) => segments.read(image.address, 1).map(drop),
            _ => Ok(()),
        })
    }
}
