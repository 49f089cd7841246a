//! What one view says of one edit.

use std::ops::Range;

use gfxlens::SegmentedAddr;
use gfxlens_scene::view::bounds;
use glam::Vec3;

use super::trace::Drawn;
use crate::{Cause, Excerpt, Place, Side};

/// A close-up of more would be a picture of everything.
pub(crate) const MAX_MARKS: usize = 512;
/// Of one kind, on each side.
pub(super) const MAX_EXCERPTS: usize = 4;

#[derive(Clone)]
pub(crate) struct Clue {
    pub(super) cause: Cause,
    /// Clues of one cause and level are about one edit if their tags are equal and their spans of addresses meet.
    pub(super) tag: String,
    pub(super) span: Range<u32>,
    pub(super) rank: Rank,
    pub(super) summary: String,
    pub(super) list: Option<Place>,
    pub(super) excerpts: Vec<Excerpt>,
    /// The pixels that it had a hand in, or `None` if it acts through what is no longer drawn.
    pub(super) traced: Option<Drawn>,
    pub(super) focus: Focus,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// An edit that may change the surface mesh too.
    Geometry,
    Edit,
    /// An edit to a texture, of which each level has its own copy.
    Shared,
    /// A change in the surface mesh, which is part of an edit of geometry if there is one.
    Mesh,
    /// A change in what gfxlens puts around the lists. Other edits can cause that, so it comes after them.
    Frame,
    /// It is told only if the level has nothing else. A floor moves the camera, and a render mode cuts holes in a
    /// stand-in texture.
    SideEffect,
}

/// What a close-up shows.
#[derive(Clone, Default)]
pub(crate) struct Focus {
    pub(crate) marks: Vec<Mark>,
    /// The list to draw alone, if the level's own frame would not show it where the marks are.
    pub(crate) list: Option<SegmentedAddr>,
    /// The lists that are no longer called, if the marks only say roughly where they were.
    pub(crate) dropped_lists: Vec<String>,
}

/// A triangle of the world, or a ball if its corners are equal.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(crate) side: Side,
    pub(crate) corners: [Vec3; 3],
    pub(crate) radius: f32,
}

impl Mark {
    pub(crate) fn triangle(side: Side, corners: [Vec3; 3]) -> Self {
        /// About the size of an item box.
        const POINT_RADIUS: f32 = 8.0;
        let is_point = corners[0] == corners[1] && corners[1] == corners[2];
        Self { side, corners, radius: if is_point { POINT_RADIUS } else { 0.0 } }
    }
}

/// A ball for something that is gone, around what was next to it.
pub(super) fn among(neighbours: impl IntoIterator<Item = Mark>) -> Option<Mark> {
    let neighbours = Vec::from_iter(neighbours);
    let [low, high] = bounds(neighbours.iter().flat_map(|mark| mark.corners).map(|corner| corner.as_dvec3()));
    let radius = low.distance(high) as f32 / 2.0 + neighbours.first()?.radius;
    Some(Mark { side: Side::Expected, corners: [low.midpoint(high).as_vec3(); 3], radius })
}

impl Clue {
    pub(super) fn new(cause: Cause, summary: impl Into<String>) -> Self {
        let (tag, excerpts, focus) = Default::default();
        let (summary, rank) = (summary.into(), Rank::Edit);
        Self { cause, tag, span: 0..0, rank, summary, list: None, excerpts, traced: None, focus }
    }

    /// One that says only why there is no better.
    pub(super) fn unknown(summary: &str) -> Self {
        let (tag, rank) = (summary.to_owned(), Rank::SideEffect);
        Self { tag, rank, traced: Some(Drawn::default()), ..Self::new(Cause::Unknown, summary) }
    }

    /// Whether it may have changed a pixel of its view.
    pub(super) fn may_show(&self) -> bool {
        self.traced.is_none_or(|drawn| drawn.changed > 0)
    }

    /// The same, known by one address.
    pub(super) fn at(self, address: SegmentedAddr) -> Self {
        Self { span: address.0..address.0, ..self }
    }
}
