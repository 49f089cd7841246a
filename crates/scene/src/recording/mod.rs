//! One run of a scene as plain data, which every tool reads in place of running the frame itself.

mod combining;
mod replay;
mod state;
mod texture_memory;
mod tile;

use std::ops::Range;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::rdp::Scale;
use gfxlens_gbi::{Matrix, Vertex};
use gfxlens_rsp::{LoadedVertex, Log, Run, Submitted, Task, Transform};
use glam::{DMat4, DVec2, DVec3, DVec4, Vec4Swizzles};

pub use self::combining::{CombinerInputs, in_shares};
pub use self::replay::{Cause, Event, Position, Primitive, Shape};
pub use self::state::{Register, RspSetting, Set, State};
pub use self::texture_memory::{PALETTE_START, TEXTURE_MEMORY_WORDS, TextureLoad, TextureUnit};
pub use self::tile::{Axis, Sampled};
use crate::{Diagnostic, Error, Scene};

/// Screen coordinates count in quarter pixels.
const SUBPIXELS: f64 = 4.0;

/// A run of a scene: its steps, calls, vertices and triangles. [`replay`](Self::replay) gives the state at each.
#[derive(Clone, Debug)]
pub struct Recording {
    /// What was run.
    pub scene: Scene,
    /// From the frame's own size to that of its RDP commands.
    pub scale: Option<Scale>,
    /// The RDP commands with their origins, the calls and the interpreter's diagnostics.
    pub run: Run,
    /// The steps, vertices and triangles. Empty unless the run [is interpreted](Self::is_interpreted).
    pub log: Log,
    /// The modelview matrix of each of the log's transforms.
    modelviews: Vec<DMat4>,
    is_interpreted: bool,
}

/// Asks for all that the lists hold, seen or not: past any errors, with `G_CULLDL` never culling, and with no triangle
/// going on to the RDP.
pub fn unculled(task: Task) -> Task {
    Task { keep_going: true, cull_lists: false, draws_triangles: false, ..task }
}

impl Scene {
    /// Records the run that draws the picture.
    pub fn record(&self, keep_going: bool) -> Result<Recording, Error> {
        let scale = self.scale()?;
        Ok(Recording { scale, ..self.record_as(|task| Task { scale, keep_going, ..task }) })
    }

    /// Records an [`unculled`] run.
    pub fn record_unculled(&self) -> Recording {
        self.record_as(unculled)
    }

    /// The same run, for a tool that needs only its calls and its costs.
    pub fn run_unculled(&self) -> Run {
        self.run_by(self.task().map(unculled), |task| gfxlens_rsp::run(self.rdram(), &task))
    }

    /// Records a run at the frame's own size, with its task adjusted.
    pub fn record_as(&self, adjust: impl FnOnce(Task) -> Task) -> Recording {
        let task = self.task().map(adjust);
        let mut log = self.emulation_for(task).and_then(|emulation| emulation.log.clone());
        let run = self.run_by(task, |task| {
            let (run, own_log) = gfxlens_rsp::run_logged(self.rdram(), &task);
            log = Some(own_log);
            run
        });
        let (is_interpreted, log): (_, Log) = (log.is_some(), log.unwrap_or_default());
        let modelviews = log.transforms.iter().map(|transform| in_floats(&transform.modelview)).collect();
        Recording { scene: self.clone(), scale: None, run, log, modelviews, is_interpreted }
    }
}

/// A range of a log, for indexing.
pub fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

/// One of the RSP's matrices, for points as columns.
pub fn in_floats(matrix: &Matrix) -> DMat4 {
    DMat4::from_cols_array_2d(&matrix.to_floats())
}

impl Recording {
    /// What the interpreter found wrong. It fails as [`Diagnostic::check`] does.
    pub fn diagnostics(&self, keep_going: bool) -> Result<Vec<Diagnostic>, Error> {
        self.scene.diagnostics(&self.run, keep_going)
    }

    /// Whether the interpreter has read its lists. Otherwise it is RDP commands, ready-made or a real microcode's.
    pub fn is_interpreted(&self) -> bool {
        self.is_interpreted
    }

    /// Refuses a run with no vertices and matrices, for a tool that has nothing to say without them.
    pub fn ensure_interpreted(&self) -> Result<(), Error> {
        if self.is_interpreted { Ok(()) } else { Err(self.scene.lack_of_lists()) }
    }

    /// Refuses a run whose RDP commands have no origins.
    pub fn ensure_lists(&self) -> Result<(), Error> {
        if self.run.calls.visits().is_empty() { self.ensure_interpreted() } else { Ok(()) }
    }

    /// The triangle that an item of the stream is a piece of.
    pub fn triangle_of(&self, item: usize) -> Option<&Submitted> {
        let index = self.log.triangles.partition_point(|triangle| triangle.items.end as usize <= item);
        self.log.triangles.get(index).filter(|triangle| indices(&triangle.items).contains(&item))
    }

    /// The list whose command made an item of the stream. There must [be lists](Self::ensure_lists).
    pub fn list_of(&self, item: usize) -> SegmentedAddr {
        self.run.list_of(self.run.origins[item])
    }

    /// The vertices of a triangle, unless one of its slots was never loaded.
    pub fn vertices_of(&self, triangle: &Submitted) -> Option<[&LoadedVertex; 3]> {
        let [a, b, c] = triangle.corners.map(|corner| self.log.vertices.get(corner.vertex? as usize));
        Some([a?, b?, c?])
    }

    /// A vertex as memory holds it.
    pub fn read_vertex(&self, vertex: &LoadedVertex) -> Vertex {
        Vertex::decode(&self.scene.rdram().read_array(vertex.at.physical).unwrap_or_default())
    }

    /// What a vertex went through.
    pub fn transform_of(&self, vertex: &LoadedVertex) -> &Transform {
        &self.log.transforms[vertex.transform as usize]
    }

    /// Where a vertex is after the modelview matrix. In a level, that is the world.
    pub fn place(&self, vertex: &LoadedVertex) -> DVec3 {
        (self.modelviews[vertex.transform as usize] * self.position_of(vertex)).xyz()
    }

    fn position_of(&self, vertex: &LoadedVertex) -> DVec4 {
        DVec3::from(self.read_vertex(vertex).position.map(f64::from)).extend(1.0)
    }

    /// The same for the corners of a triangle.
    pub fn corners_of(&self, triangle: &Submitted) -> Option<[DVec3; 3]> {
        Some(self.vertices_of(triangle)?.map(|vertex| self.place(vertex)))
    }

    /// The point of a triangle's plane in the middle of a pixel. It holds for corners behind the eye too.
    pub fn point_at(&self, triangle: &Submitted, pixel: (u32, u32)) -> Option<DVec3> {
        let vertices = self.vertices_of(triangle)?;
        // x and y on the list's screen, both times w, and w.
        let on_screen = vertices.map(|vertex| {
            let Transform { combined, scale, center, .. } = self.transform_of(vertex);
            let clip = in_floats(combined) * self.position_of(vertex);
            let [scale, center] = [scale, center].map(|pair| DVec2::from(pair.map(f64::from)) / SUBPIXELS);
            (clip.xy() * scale + center * clip.w).extend(clip.w)
        });
        let as_vector = |(x, y): (u32, u32)| DVec2::new(x.into(), y.into());
        let to_screen = self.scale.map_or(DVec2::ONE, |scale| as_vector(scale.from) / as_vector(scale.to));
        let ray = ((as_vector(pixel) + 0.5) * to_screen).extend(1.0);
        let weights = [0, 1, 2].map(|it| on_screen[(it + 1) % 3].cross(on_screen[(it + 2) % 3]).dot(ray));
        let sum: DVec3 = vertices.iter().zip(weights).map(|(vertex, weight)| self.place(vertex) * weight).sum();
        Some(sum / weights.iter().sum::<f64>()).filter(|point| point.is_finite())
    }
}
