//! The calls that a frame's own list makes, and why.

use std::fmt;

use gfxlens_gbi::memory::{PhysicalAddr, SegmentedAddr};
use gfxlens_scene::Labels;

use crate::description::{ActorKind, Pass};
use crate::script::MasterList;

/// A call from the frame's own list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    /// Where the calling command is.
    pub command: PhysicalAddr,
    /// The list that it calls.
    pub list: SegmentedAddr,
    /// Why.
    pub reason: Reason,
}

/// All of those, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Roots(pub Vec<Root>);

impl Labels for Roots {
    fn label(&self, call: PhysicalAddr) -> Option<&dyn fmt::Display> {
        let index = self.0.binary_search_by_key(&call, |root| root.command).ok()?;
        Some(&self.0[index].reason)
    }
}

/// Why a frame calls a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The track always draws it.
    Fixed(Pass),
    /// The track draws it in some sections and directions.
    ForView(Pass),
    /// The track draws it when the camera is outside, or at some heights.
    ForPosition(Pass),
    /// It is the view's entry in a section table.
    Master(Pass, MasterList),
    /// The whole track is drawn, and this is the first master list to reach it.
    Whole(Pass, MasterList),
    /// The view asks for this list alone.
    Chosen,
    /// It draws the banner.
    Banner,
    /// It draws an actor.
    Actor(ActorKind),
    /// It draws an actor's shadow.
    Shadow(ActorKind),
    /// It draws a part of a prop.
    Prop,
}

impl Reason {
    /// Whether the list is a model that the game places, and no part of the track.
    pub(super) fn is_actor(self) -> bool {
        matches!(self, Self::Banner | Self::Actor(_) | Self::Shadow(_) | Self::Prop)
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(pass) => write!(f, "fixed list of the {pass}"),
            Self::ForView(pass) => write!(f, "list of the {pass} for this section and direction"),
            Self::ForPosition(pass) => write!(f, "list of the {pass} for this camera position"),
            Self::Master(pass, _) if f.alternate() => write!(f, "master list of the {pass}"),
            Self::Master(pass, MasterList { table, section, direction, .. }) => {
                write!(f, "master list of the {pass} for section {section} facing {direction}, from table {table}")
            }
            Self::Whole(pass, MasterList { section, direction, .. }) => {
                write!(f, "list of the {pass} that section {section} facing {direction} is the first to reach")
            }
            Self::Chosen => f.write_str("chosen list"),
            Self::Prop => f.write_str("part of a prop"),
            Self::Banner => f.write_str("banner"),
            Self::Actor(kind) => write!(f, "model of the {}", kind.plural()),
            Self::Shadow(kind) => write!(f, "shadow of the {}", kind.plural()),
        }
    }
}
