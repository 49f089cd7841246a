//! What the game does with a track once its level script has brought it into memory.

use std::sync::Arc;

use gfxlens_scene::Notes;

use super::props::{Budget, PROP_VALUE_WEIGHT};
use super::scenery::{MAX_PROBE_COST, Scenery};
use super::surface::{self, MeshPart, SurfaceMesh};
use super::{Course, Shared, mirror, scenery, stand_ins, start};
use crate::assets::KeyLines;
use crate::build_report::BuildReport;
use crate::description::Track;
use crate::lists::{ListError, Walker};
use crate::script::{LeftOut, Loaded, Origin, Setting};
use crate::segments::Segments;

/// What the courses that are loaded together may [weigh](Shared::weight).
pub(crate) const MAX_WEIGHT: usize = 256 << 20;
/// About the bytes that a command of a script and a triangle of the mesh take in a course.
const COMMAND_WEIGHT: usize = 512;
const FACE_WEIGHT: usize = 64;
/// A step through a list takes about as long as loading this many bytes.
const STEP_WEIGHT: usize = 16;

/// A course that is within the limits of its script, and still too much work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum TooHeavy {
    #[error(
        "the tracks of this input need more than {} MiB together; choose one with --track", MAX_WEIGHT >> 20
    )]
    Together,
    #[error(
        "standing the actors on the ground means looking at more than {MAX_PROBE_COST} triangles of the surface \
         mesh; does a list of the mesh repeat its triangles?"
    )]
    Probes,
}

impl Course {
    pub(crate) fn new(mut loaded: Loaded, left_out: Vec<LeftOut>, setting: Setting) -> Result<Self, TooHeavy> {
        let (mirror, mut walker) = (setting.mirror, Walker::new());
        if mirror && loaded.mirrors_rest {
            mirror::rest(&mut loaded, &mut walker);
        }
        let stand_ins = stand_ins::supply(&mut loaded.track, &mut loaded.segments, &mut walker);
        if !stand_ins.is_empty() {
            let remedy = match setting.origin {
                Origin::Image(_) => "this image lacks the game's, which go in segment 0x0D",
                Origin::Source(_) => "add --rom FILE for the game's",
            };
            loaded.notes.push(format!(
                "Shared models, such as the banner, item boxes and shadows, are drawn as stand-ins; {remedy}."
            ));
        }
        let Loaded {
            track,
            segments: unpatched,
            mirrored,
            mirrors_rest,
            declarations,
            paths,
            spawns,
            tables,
            surfaces,
            mut notes,
            trace,
            bytes_handled,
        } = loaded;
        let mut key_lines = KeyLines::new();
        let mut build = BuildReport::default();
        let symbols = match setting.origin {
            Origin::Image(_) => None,
            Origin::Source(assets) => {
                notes.extend(assets.notes.iter().cloned());
                build.clone_from(&assets.build);
                if setting.is_derived {
                    key_lines.clone_from(&assets.key_lines);
                }
                Some(assets.symbols.clone())
            }
        };
        if track.steps().all(|step| step.call.is_none() && step.master.is_none()) {
            notes.push(format!("{} draws no list: its level script has no `draw`, `master` or `object`.", track.name));
        }

        let is_source = symbols.is_some();
        let mut loader =
            Loader { track: &track, mirror, is_source, segments: unpatched.clone(), walker, notes, left_out };
        let moving_tiles = loader.patch();
        let (mut faces, mut mesh_parts) = (Vec::new(), Vec::new());
        for (record, at) in surfaces {
            let first = faces.len();
            let result = surface::gather(&record, &loader.segments, &mut loader.walker, &mut faces);
            loader.tolerate("the surface mesh is incomplete", result);
            mesh_parts.push(MeshPart { record, at, faces: first..faces.len() });
        }
        let start = track.start.unwrap_or_else(|| start::guess(&paths, &faces, mirror));
        let mesh = SurfaceMesh::new(faces);
        let probe_cost = scenery::probe_cost(&spawns, &mesh)?;
        let (actors, mut budget) = (loader.scenery(&spawns, &mesh), Budget::default());
        let scenery = Scenery {
            props: loader.props(&mut budget),
            has_sky_sprites: loader.has_sky_sprites(),
            stand_ins,
            ..actors
        };
        let steps = loader.walker.steps_taken();
        let weight = bytes_handled + COMMAND_WEIGHT * trace.len() + FACE_WEIGHT * mesh.len() + STEP_WEIGHT * steps;

        let Loader { segments, notes, left_out, .. } = loader;
        let (rdram, bases) = segments.place();
        let mut notes = Notes::of(notes);
        for LeftOut { what, cause } in &left_out {
            notes.leave_out(what, cause);
        }
        build.add_to(&mut notes, &track.name);
        let shared = Arc::new(Shared {
            track,
            mirrored,
            mirrors_rest,
            mesh_parts,
            placements: spawns,
            key_lines,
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
            moving_tiles,
            scenery,
            symbols,
            notes,
            build,
            weight: weight + probe_cost + PROP_VALUE_WEIGHT * budget.values.min(MAX_WEIGHT / PROP_VALUE_WEIGHT),
        });
        Ok(Self { shared, executable: None, region: setting.origin.region(), is_as_first_released: false })
    }
}

/// The work that follows the level script, which has made every place an address.
pub(super) struct Loader<'a> {
    pub(super) track: &'a Track,
    pub(super) mirror: bool,
    pub(super) is_source: bool,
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
        if let Err(error) = &result
            && !self.notes.iter().any(|note| note.starts_with(&prefix))
        {
            self.notes.push(format!("{prefix}: {error}."));
        }
        result.ok()
    }
}
