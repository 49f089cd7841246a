//! A loaded track: its memory, and all that a frame needs to know about it.

mod binder;
mod lists;
mod patches;
pub(crate) mod scenery;
pub(crate) mod surface;

use std::sync::Arc;

use gfxlens_memory::{Rdram, Segment, SegmentTable, SegmentedAddr};
use glam::Vec3;

pub(crate) use binder::Binder;
pub(crate) use lists::check_list_start;
pub use lists::{ListError, MICROCODE};
pub use scenery::LeftOut;

use self::lists::Walker;
use self::patches::MovingTile;
use self::scenery::Scenery;
use self::surface::SurfaceMesh;
use crate::LoadError;
use crate::assets::{Assets, SourceLocation, Symbols};
use crate::description::{Direction, Place, Step, Track};
use crate::formats::PathPoint;
use crate::script::{self, Loaded, Origin, SectionTable};
use crate::segments::Segments;

/// A track in memory, ready to give [frames](Self::frame).
pub struct Course {
    pub(crate) track: Track,
    pub(crate) mirror: bool,
    /// The segments as the level script left them.
    unpatched: Segments,
    /// The patched segments, which every frame shares.
    pub(crate) rdram: Rdram,
    pub(crate) bases: SegmentTable,
    pub(crate) tables: Vec<SectionTable>,
    pub(crate) paths: Vec<Vec<PathPoint>>,
    pub(crate) mesh: SurfaceMesh,
    pub(crate) opaque: Vec<BoundStep>,
    pub(crate) translucent: Vec<BoundStep>,
    pub(crate) moving_tiles: Vec<MovingTile>,
    pub(crate) scenery: Scenery,
    symbols: Option<Arc<dyn Symbols>>,
    notes: Vec<String>,
    left_out: Vec<LeftOut>,
}

/// The addresses of the step with the same index in the description.
pub(crate) struct BoundStep {
    pub(crate) call: Option<SegmentedAddr>,
    /// An index into the course's tables.
    pub(crate) table: Option<usize>,
}

/// One entry of a section table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MasterList {
    /// The table.
    pub table: SegmentedAddr,
    /// The row, from 1.
    pub section: u8,
    /// The column.
    pub direction: Direction,
    /// The list that draws this view.
    pub list: SegmentedAddr,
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
    /// Loads a track that has been linked from source.
    pub fn from_assets(assets: &Assets, track: &Track, mirror: bool) -> Result<Self, LoadError> {
        Self::load(Origin::Source(assets), track, mirror)
    }

    pub(crate) fn load(origin: Origin, track: &Track, mirror: bool) -> Result<Self, LoadError> {
        if !(0.0 < track.near && track.near < track.far && track.far.is_finite()) {
            return Err(LoadError::Description("`near` must be above 0 and below `far`"));
        }
        let (script, symbols, notes) = match origin {
            Origin::Image(rom) => (script::for_image(rom, track)?, None, Vec::new()),
            Origin::Source(assets) => {
                (script::for_source(assets, track)?, Some(assets.symbols.clone()), assets.notes.clone())
            }
        };
        let Loaded { segments: unpatched, paths, spawns, tables, surfaces } =
            script::run(&script, origin, &track.spawns, mirror)?;

        let mut loader = Loader {
            track,
            mirror,
            binder: Binder(symbols.as_deref()),
            segments: unpatched.clone(),
            walker: Walker::new(),
            notes,
            left_out: Vec::new(),
        };
        let (opaque, translucent) = (loader.bind(&track.opaque)?, loader.bind(&track.translucent)?);
        let moving_tiles = loader.patch()?;
        let mut faces = Vec::new();
        for record in &surfaces {
            let result = surface::gather(record, &loader.segments, &mut loader.walker, &mut faces);
            loader.tolerate("the surface mesh is incomplete", result);
        }
        let mesh = SurfaceMesh::new(faces);
        let scenery = loader.scenery(&spawns, &mesh)?;

        let Loader { segments, notes, left_out, .. } = loader;
        let (rdram, bases) = segments.place();
        Ok(Self {
            track: track.clone(),
            mirror,
            unpatched,
            rdram,
            bases,
            tables,
            paths,
            mesh,
            opaque,
            translucent,
            moving_tiles,
            scenery,
            symbols,
            notes,
            left_out,
        })
    }

    /// The description that it was loaded by.
    pub fn track(&self) -> &Track {
        &self.track
    }

    /// Sentences that the user should see once: stand-in textures, or a patch that could not be made.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The actors whose data the input lacks.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// Each segment as the level script loaded it, before the game's patches, in ascending order.
    pub fn segments(&self) -> impl Iterator<Item = (Segment, &[u8])> {
        self.unpatched.0.iter().map(|(&segment, bytes)| (segment, bytes.as_slice()))
    }

    /// Those segments in RDRAM, at the bases that frames use too.
    pub fn unpatched_memory(&self) -> (Rdram, SegmentTable) {
        self.unpatched.place()
    }

    /// Every entry of every section table, in their order.
    pub fn master_lists(&self) -> impl Iterator<Item = MasterList> {
        self.tables.iter().flat_map(|table| {
            (1..=table.rows.len() as u8)
                .flat_map(|section| Direction::ALL.map(|direction| table.entry(section, direction)))
        })
    }

    /// The symbol, file and line behind an address, if the input is source.
    pub fn locate(&self, address: SegmentedAddr) -> Option<SourceLocation> {
        self.symbols.as_ref()?.locate(address)
    }

    /// The texture behind an address, if the input is source that takes it from elsewhere.
    pub fn texture_at(&self, address: SegmentedAddr) -> Option<&crate::assets::TextureAsset> {
        self.symbols.as_ref()?.texture_at(address)
    }

    /// Sections that every table has a row for.
    pub(crate) fn sections(&self) -> u8 {
        self.tables.iter().map(|table| table.rows.len() as u8).min().unwrap_or(0)
    }

    /// The names and source lines, if the input is source.
    pub fn symbols(&self) -> Option<&dyn Symbols> {
        self.symbols.as_deref()
    }

    /// Figures for a summary.
    pub fn facts(&self) -> Facts {
        let actors: usize = self.scenery.groups.iter().map(|group| group.actors.len()).sum();
        Facts {
            sections: self.sections(),
            tables: self.tables.iter().map(|table| table.at).collect(),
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

/// The work that follows the level script.
struct Loader<'a> {
    track: &'a Track,
    mirror: bool,
    binder: Binder<'a>,
    segments: Segments,
    walker: Walker,
    notes: Vec<String>,
    left_out: Vec<LeftOut>,
}

impl Loader<'_> {
    /// The address of a list. Unless a symbol vouches for it, a list must be seen to start there.
    fn list(&self, place: &Place) -> Result<SegmentedAddr, LoadError> {
        let address = self.binder.address(place)?;
        if self.binder.size(place).is_none() {
            check_list_start(&self.segments, address).map_err(LoadError::Mismatch)?;
        }
        Ok(address)
    }

    fn bind(&self, steps: &[Step]) -> Result<Vec<BoundStep>, LoadError> {
        let tables = self.track.tables();
        let bind = |step: &Step| {
            let table = tables.iter().position(|&table| Some(table) == step.master.as_ref());
            Ok(BoundStep { call: step.call.as_ref().map(|list| self.list(list)).transpose()?, table })
        };
        steps.iter().map(bind).collect()
    }

    /// Turns a broken list into a note, once for each consequence. If a frame calls the list, the interpreter reports
    /// it in full.
    fn tolerate<T>(&mut self, consequence: &str, result: Result<T, ListError>) -> Option<T> {
        let prefix = format!("{}: {consequence}", self.track.name);
        let is_new = !self.notes.iter().any(|note| note.starts_with(&prefix));
        result.map_err(|error| self.notes.extend(is_new.then(|| format!("{prefix}: {error}.")))).ok()
    }
}
