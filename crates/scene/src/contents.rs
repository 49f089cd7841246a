//! All that a level gives its game to draw and to play on, whether or not a camera shows it. Golden tests compare this.

use std::sync::Arc;

use gfxlens_gbi::memory::{PhysicalAddr, Segment, SegmentedAddr};

use crate::{Scene, SourceLine};

/// A frame that is to be read and not drawn, with what its commands cannot say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contents {
    /// The frame. If gfxlens built it, its camera does not count.
    pub scene: Scene,
    /// One word for what picked its lists, such as the section and the direction `7N`.
    pub selection: String,
    /// Whether it goes on to draw all again as mirror mode does, because that picks other lists.
    pub has_mirrored_copy: bool,
    /// What order and repetition mean in it.
    pub arrangement: Arrangement,
    /// Whether its lists are ones that the level's usual frame leaves out.
    pub is_outside_frame: bool,
    /// What is known of the calls of the frame's own list, in ascending order.
    pub calls: Vec<OwnCall>,
    /// The commands whose effect changes with time or with the camera.
    pub motions: Vec<(PhysicalAddr, Motion)>,
    /// In ascending order: from each of these commands on, the frame's own list follows this line of a description.
    pub described: Vec<(PhysicalAddr, Option<Arc<SourceLine>>)>,
    /// What no list draws.
    pub facts: Vec<Fact>,
}

impl From<Scene> for Contents {
    fn from(scene: Scene) -> Self {
        let (selection, arrangement, calls, motions, described, facts) = Default::default();
        Self {
            scene,
            selection,
            arrangement,
            has_mirrored_copy: false,
            is_outside_frame: false,
            calls,
            motions,
            described,
            facts,
        }
    }
}

/// How much of a frame's order is its input's doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Arrangement {
    /// All of it.
    #[default]
    AsTheGame,
    /// Each projection that the frame's own list loads starts a part, and gfxlens chose the order of the parts
    /// and the state in which each starts.
    LooseParts,
    /// It is meant to draw each triangle once, so a repeat does not count.
    EachOnce,
}

/// A call that a frame's own list makes.
#[derive(Clone, Copy, Debug)]
pub struct OwnCall {
    /// Where the command is.
    pub command: PhysicalAddr,
    /// The entry of a table that names the list.
    pub table_entry: Option<SegmentedAddr>,
    /// Whether the list is a model that is drawn at the origin, for all the places where the game puts it.
    pub is_sample: bool,
    /// The segments in which mirror mode reflects the list's vertices.
    pub mirrored_vertices: SegmentSet,
    /// Those in which it reverses the list's triangles.
    pub mirrored_faces: SegmentSet,
}

/// Some of the 16 segments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SegmentSet(u16);

impl SegmentSet {
    /// Whether an address lies in one of them.
    pub fn holds(self, address: SegmentedAddr) -> bool {
        self.0 >> address.segment().number() & 1 == 1
    }
}

impl FromIterator<Segment> for SegmentSet {
    fn from_iter<I: IntoIterator<Item = Segment>>(segments: I) -> Self {
        Self(segments.into_iter().fold(0, |bits, segment| bits | 1 << segment.number()))
    }
}

/// How a game changes a matrix or a tile's origin from frame to frame.
#[derive(Clone, Debug)]
pub struct Motion {
    /// The numbers that define it. Goldens hold a hash of them.
    pub settings: Vec<i32>,
    /// Such as `scrolls by 9`.
    pub text: String,
    /// Its line, if a description has it.
    pub line: Option<Arc<SourceLine>>,
}

/// Something that a game reads beside its lists, such as one record of a surface map, or a path.
#[derive(Clone, Debug)]
pub struct Fact {
    /// What it is about.
    pub topic: Topic,
    /// Such as `grass in section 3`.
    pub text: String,
    /// The numbers that hold for all of its spots. Goldens hold a hash of them.
    pub settings: Vec<i32>,
    /// Its record, if it has one in memory.
    pub at: Option<SegmentedAddr>,
    /// Its line, if a description has it.
    pub line: Option<Arc<SourceLine>>,
    /// Its triangles or points. A fact without spots is not compared, so one that has no place takes a default spot.
    pub spots: Vec<Spot>,
}

/// A number as settings hold it, with -0 as 0.
pub fn float_bits(number: f32) -> i32 {
    (number + 0.0).to_bits().cast_signed()
}

/// What facts are about. Goldens hold their numbers, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// The triangles that characters stand on and run into.
    Surface,
    /// The lines that they follow.
    Path,
    /// Where actors and items are.
    Spawn,
    /// Where a player begins.
    Start,
    /// Anything else that goes into a frame, such as the sky.
    Setting,
    /// Code of the game that gfxlens stands in for, and that has been edited.
    Code,
}

impl Topic {
    /// All of them.
    pub const ALL: [Self; 6] = [Self::Surface, Self::Path, Self::Spawn, Self::Start, Self::Setting, Self::Code];
}

/// A triangle or a point of a fact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    /// In the world. Those of a point are equal.
    pub corners: [[f32; 3]; 3],
    /// What else it has of its own: the flag of a triangle, the section of a path point, the id of a spawn, or a yaw.
    pub detail: i32,
    /// Its record or its command, if it has one in memory.
    pub at: Option<SegmentedAddr>,
}

impl Spot {
    /// One that is a point.
    pub fn point(position: [f32; 3], detail: i32, at: Option<SegmentedAddr>) -> Self {
        Self { corners: [position; 3], detail, at }
    }
}
