//! Makes a glTF model of the triangles that a frame's lists submit.

mod camera;
mod collector;
mod combiner;
mod glb;
mod limits;
mod material;
mod wrapping;

use gfxlens::{Camera, Diagnostic, Parallel, Projection, Renderer, Scene};

use crate::Error;

/// A binary glTF file, and what came up while it was made.
#[derive(Clone, Debug)]
pub struct Model {
    /// The file.
    pub glb: Vec<u8>,
    /// How many triangles it has.
    pub triangles: usize,
    /// What is left out of it, or only like the original.
    pub notes: Vec<String>,
    /// Warnings; with `keep_going`, errors too.
    pub diagnostics: Vec<Diagnostic>,
}

impl Model {
    /// The camera for a model of a whole track. Any other gets only the actors that the game draws for it.
    pub fn all_seeing_camera() -> Camera {
        // A plan would lean the billboards back.
        Camera::Map(Parallel::from(Projection::Isometric).into())
    }

    /// Takes every triangle that the scene's lists submit, seen by its camera or not. `renderer` draws the textures.
    pub fn of(scene: &Scene, renderer: &Renderer, keep_going: bool) -> Result<Self, Error> {
        let recording = scene.record_unculled();
        recording.ensure_interpreted()?;
        let mut diagnostics = recording.diagnostics(keep_going)?;
        Diagnostic::merge(&mut diagnostics, scene.check(keep_going)?);
        let content = collector::collect(&recording, renderer)?;
        let notes = content.losses.iter().map(|(loss, count)| format!("{}: {count}", loss.text())).collect();
        Ok(Self { glb: glb::encode(&content, scene, &recording.run), triangles: content.triangles, notes, diagnostics })
    }
}
