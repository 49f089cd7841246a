//! What a model holds.

use gfxlens_model::{Part, State};
use serde::Serialize;

use crate::{Model, ModelView, SourceLine};

/// A summary of a model.
#[derive(Clone, Debug, Serialize)]
pub struct ModelInfo {
    /// What its lists are compiled for.
    pub microcode: &'static str,
    /// How many arrays of `Gfx` it has.
    pub lists: usize,
    /// What is drawn when no list is named, in order.
    pub parts: Vec<PartInfo>,
}

/// Lists that are drawn from one starting state.
#[derive(Clone, Debug, Serialize)]
pub struct PartInfo {
    /// The list that nothing calls, after its material if that is a list apart.
    pub lists: Vec<SourceLine>,
    /// How many triangles they have.
    pub triangles: usize,
    /// The least and the greatest x, y and z.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// What they start from.
    pub state: State,
}

impl Model {
    /// With it, why nothing is drawn by default, if nothing is.
    pub(super) fn info(&self) -> (ModelInfo, Option<String>) {
        let frame = self.frame(&ModelView::default());
        let describe = |part: &Part| PartInfo {
            lists: part.lists.iter().filter_map(|&list| SourceLine::of(self, list)).collect(),
            triangles: part.triangles(),
            bounds: part.bounds(),
            state: part.state,
        };
        let parts = frame.iter().flat_map(|frame| &frame.parts).map(describe).collect();
        let info = ModelInfo { microcode: self.0.microcode().name(), lists: self.0.lists().len(), parts };
        (info, frame.err().map(|error| error.to_string()))
    }
}
