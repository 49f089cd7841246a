//! Runs a track's level script, and then does what the game does once a track is in memory.

use super::lists::Walker;
use super::surface::{self, SurfaceMesh};
use super::{Binder, BoundStep, Course, LeftOut, ListError, mirror, start};
use crate::LoadError;
use crate::assets::Assets;
use crate::description::{Place, Step, Track};
use crate::script::{self, Derived, ItemTable, Loaded, Origin, Routines, SectionTable, Setting};
use crate::segments::Segments;

impl Course {
    /// Loads a track that has been linked from source.
    pub fn from_assets(assets: &Assets, track: &Track, mirror: bool) -> Result<Self, LoadError> {
        let (items, routines) = (&ItemTable::default(), &Routines::default());
        let origin = Origin::Source(assets);
        let setting = Setting { origin, slot: track, is_derived: true, items, routines, skip_unknown: false, mirror };
        Self::load(script::for_source(assets, track)?, setting)
    }

    pub(crate) fn load(Derived { script, left_out }: Derived, setting: Setting) -> Result<Self, LoadError> {
        let mut loaded = script::run(&script, setting)?;
        let (mirror, mut walker) = (setting.mirror, Walker::new());
        if mirror && loaded.mirrors_rest {
            mirror::rest(&mut loaded, &mut walker);
        }
        let Loaded {
            track,
            segments: unpatched,
            mirrored,
            declarations,
            paths,
            spawns,
            tables,
            surfaces,
            mut notes,
            trace,
            ..
        } = loaded;
        let symbols = match setting.origin {
            Origin::Image(_) => None,
            Origin::Source(assets) => {
                notes.extend(assets.notes.iter().cloned());
                Some(assets.symbols.clone())
            }
        };
        if track.steps().all(|step| step.call.is_none() && step.master.is_none()) {
            notes.push(format!("{} draws no list: its level script has no `draw`, `master` or `object`.", track.name));
        }

        let binder = setting.origin.binder();
        let mut loader = Loader { track: &track, mirror, binder, segments: unpatched.clone(), walker, notes, left_out };
        let (opaque, translucent) = (bind(&track.opaque, &tables), bind(&track.translucent, &tables));
        let moving_tiles = loader.patch()?;
        let mut faces = Vec::new();
        for record in &surfaces {
            let result = surface::gather(record, &loader.segments, &mut loader.walker, &mut faces);
            loader.tolerate("the surface mesh is incomplete", result);
        }
        let start = track.start.unwrap_or_else(|| start::guess(&paths, &faces, mirror));
        let mesh = SurfaceMesh::new(faces);
        let scenery = loader.scenery(&spawns, &mesh);

        let Loader { segments, notes, left_out, .. } = loader;
        let (rdram, bases) = segments.place();
        Ok(Self {
            track,
            mirrored,
            declarations,
            trace,
            start,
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
}

fn bind(steps: &[Step], tables: &[SectionTable]) -> Vec<BoundStep> {
    let address = |place: &Option<Place>| place.as_ref()?.address;
    let table = |at| tables.iter().position(|table| table.at == at);
    steps
        .iter()
        .map(|step| BoundStep { call: address(&step.call), table: address(&step.master).and_then(table) })
        .collect()
}

/// The work that follows the level script.
pub(super) struct Loader<'a> {
    pub(super) track: &'a Track,
    pub(super) mirror: bool,
    pub(super) binder: Binder<'a>,
    pub(super) segments: Segments,
    pub(super) walker: Walker,
    pub(super) notes: Vec<String>,
    pub(super) left_out: Vec<LeftOut>,
}

impl Loader<'_> {
    /// Turns a broken list into a note, once for each consequence. If a frame calls the list, the interpreter reports
    /// it in full.
    pub(super) fn tolerate<T>(&mut self, consequence: &str, result: Result<T, ListError>) -> Option<T> {
        let prefix = format!("{}: {consequence}", self.track.name);
        let is_new = !self.notes.iter().any(|note| note.starts_with(&prefix));
        result.map_err(|error| self.notes.extend(is_new.then(|| format!("{prefix}: {error}.")))).ok()
    }
}
