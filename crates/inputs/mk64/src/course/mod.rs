//! A loaded track: its memory, and all that a frame needs to know about it.

mod facts;
mod load;
mod mirror;
mod mode_lists;
mod patches;
pub(crate) mod props;
mod route;
pub(crate) mod scenery;
mod skeleton;
mod stand_ins;
mod start;
pub(crate) mod surface;
mod timeline;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use gfxlens_gbi::memory::{Rdram, Segment, SegmentTable, SegmentedAddr};
use gfxlens_scene::text::joined;
use gfxlens_scene::{Direction, Error, Executable, Notes, SourceLine, Symbols};
use glam::Vec3;

pub(crate) use load::MAX_WEIGHT;
pub use load::TooHeavy;

use self::patches::MovingTile;
use self::scenery::Scenery;
use self::surface::{MeshPart, SurfaceMesh};
use crate::assets::KeyLines;
use crate::build_report::BuildReport;
use crate::description::{ActorKind, Start, Track};
use crate::formats::PathPoint;
use crate::rom::Region;
use crate::script::{Command, MasterList, Mirrored, Placement, SectionTables, TraceStep};
use crate::segments::Segments;

/// The ticks that the game usually takes for a frame. Its vehicles take one step in each.
pub(crate) const FRAME_TICKS: u64 = 2;

/// A track in memory, ready to give [scenes](Self::scene). Clones share it.
#[derive(Clone)]
pub struct Course {
    shared: Arc<Shared>,
    /// What draws its frames in place of the interpreter.
    pub(crate) executable: Option<Executable>,
    /// That of the ROM that it is from.
    pub(crate) region: Region,
    /// Whether its frames are those of release 0.1.0, which goldens of version 1 hold: no props, sky sprites or stand-in
    /// models, and the start, the tide and the shadows as they were then.
    pub(crate) is_as_first_released: bool,
}

impl Deref for Course {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

impl fmt::Debug for Course {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Course").field(&self.name()).finish()
    }
}

/// What the clones of a course share.
pub struct Shared {
    pub(crate) track: Track,
    pub(crate) mirror: bool,
    /// The segments as the level script left them.
    pub(crate) unpatched: Segments,
    pub(crate) mirrored: BTreeMap<Segment, Mirrored>,
    /// Whether mirror mode changes the geometry in the other segments too.
    pub(crate) mirrors_rest: bool,
    /// What the script said of those segments.
    pub(crate) declarations: Vec<Command>,
    trace: Vec<TraceStep>,
    /// Before mirroring.
    pub(crate) start: Start,
    /// The patched segments, which every frame shares.
    pub(crate) rdram: Rdram,
    pub(crate) bases: SegmentTable,
    pub(crate) tables: SectionTables,
    pub(crate) paths: Vec<Vec<PathPoint>>,
    pub(crate) mesh: SurfaceMesh,
    mesh_parts: Vec<MeshPart>,
    placements: Vec<Placement>,
    pub(crate) key_lines: KeyLines,
    pub(crate) moving_tiles: Vec<MovingTile>,
    pub(crate) scenery: Scenery,
    symbols: Option<Arc<dyn Symbols>>,
    notes: Notes,
    pub(crate) build: BuildReport,
    /// A measure, in bytes, of the memory that it holds and of the work that loading it took.
    pub(crate) weight: usize,
}

/// Figures about a loaded track.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facts {
    /// Rows in every section table; 0 for an arena.
    pub sections: u8,
    /// The section tables, in the order of use.
    pub tables: Vec<SegmentedAddr>,
    /// Points in each driving line.
    pub path_points: Vec<usize>,
    /// Triangles in the surface mesh.
    pub surface_triangles: usize,
    /// Static actors that can be drawn, the banner included.
    pub actors: usize,
}

impl Course {
    /// The track's id.
    pub fn id(&self) -> u8 {
        self.track.id
    }

    /// The track's name, such as `Toad's Turnpike`.
    pub fn name(&self) -> &str {
        &self.track.name
    }

    /// A name that suits a file on any system, such as `toads_turnpike`.
    pub fn file_name(&self) -> String {
        self.track.title().file_name()
    }

    /// The course as its script describes it. Every place is an address.
    pub fn track(&self) -> &Track {
        &self.track
    }

    /// What the user should hear once: stand-in textures, missing actors, or a patch that could not be made.
    pub fn notes(&self) -> Notes {
        self.notes.clone()
    }

    /// What each command of its script did.
    pub fn trace(&self) -> &[TraceStep] {
        &self.trace
    }

    /// What its script loaded to absolute addresses, by physical address.
    pub fn absolute_loads(&self) -> impl Iterator<Item = (u32, &[u8])> {
        self.unpatched.absolute.iter().map(|(&start, bytes)| (start, bytes.as_slice()))
    }

    /// Where each static actor is spawned, whether or not the input has its model.
    pub fn actor_places(&self) -> &[(ActorKind, [i16; 3])] {
        &self.scenery.places
    }

    /// Each segment as the level script loaded it, before the game's patches, in ascending order.
    pub fn segments(&self) -> impl Iterator<Item = (Segment, &[u8])> {
        self.unpatched.by_number.iter().map(|(&segment, bytes)| (segment, bytes.as_slice()))
    }

    /// One of those.
    pub fn segment(&self, segment: Segment) -> Result<&[u8], Error> {
        self.unpatched.by_number.get(&segment).map(Vec::as_slice).ok_or_else(|| {
            let loaded = joined(self.unpatched.by_number.keys(), ", ");
            Error::Usage(format!("{} has no segment {segment}; it has {loaded}", self.name()))
        })
    }

    /// Those segments in RDRAM, at the bases that frames use too.
    pub fn unpatched_memory(&self) -> (Rdram, SegmentTable) {
        self.unpatched.place()
    }

    /// Every entry of every section table, in their order.
    pub fn table_entries(&self) -> impl Iterator<Item = MasterList> {
        self.tables.values().flat_map(|table| {
            (1..=table.rows.len() as u8)
                .flat_map(|section| Direction::ALL.map(|direction| table.entry(section, direction)))
        })
    }

    /// The symbol, file and line behind an address, if the input is source.
    pub fn source_line(&self, address: SegmentedAddr) -> Option<SourceLine> {
        self.symbols.as_ref()?.locate(address)
    }

    /// The address of a symbol, if the input is source, or else the address that the text spells: `07003508`.
    pub fn address_of(&self, place: &str) -> Result<SegmentedAddr, Error> {
        gfxlens_scene::address_of(place, self.symbols.as_deref().as_slice(), Some(self.name()))
    }

    /// The names and source lines, if the input is source.
    pub fn source(&self) -> Option<&Arc<dyn Symbols>> {
        self.symbols.as_ref()
    }

    /// How many sections it has. An arena has none.
    pub fn sections(&self) -> u32 {
        self.rows().into()
    }

    /// Sections that every table has a row for.
    pub(crate) fn rows(&self) -> u8 {
        self.tables.values().map(|table| table.rows.len() as u8).min().unwrap_or(0)
    }

    /// Figures for a summary.
    pub fn facts(&self) -> Facts {
        let actors: usize = self.scenery.groups.iter().map(|group| group.actors.len()).sum();
        Facts {
            sections: self.rows(),
            tables: self.tables.keys().copied().collect(),
            path_points: self.paths.iter().map(Vec::len).collect(),
            surface_triangles: self.mesh.len(),
            actors: actors + usize::from(self.scenery.banner.is_some()),
        }
    }
}

/// A point of the description, where it lies in this mode.
pub(crate) fn reflect(point: [f32; 3], mirror: bool) -> Vec3 {
    Vec3::from(point) * Vec3::new(if mirror { -1.0 } else { 1.0 }, 1.0, 1.0)
}
