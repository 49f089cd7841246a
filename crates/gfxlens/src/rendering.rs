//! What a renderer is told, and what it gives.

use std::fmt;
use std::path::Path;

use gfxlens_rdp::Picture;
use gfxlens_scene::view::Switch;

use crate::{Diagnostic, Error, Files, Recording, RgbaImage, Severity, Site, Video, ViewSet, encode_png};

/// How to draw a scene.
#[derive(Clone, Copy, Debug, Default)]
pub struct RenderOptions {
    /// Whether to apply the VI's filters. By default they are a save state's own, on for a frame that gfxlens built, and
    /// else off.
    pub video: Option<Video>,
    /// Skips what is faulty and draws the rest, in place of failing. The errors are among the diagnostics.
    pub keep_going: bool,
    /// Records which command wrote each pixel, for [`Rendering::author`].
    pub authors: bool,
}

impl From<&ViewSet> for RenderOptions {
    fn from(views: &ViewSet) -> Self {
        Self { video: views.vi.map(|vi| if vi == Switch::On { Video::On } else { Video::Off }), ..Self::default() }
    }
}

/// A picture, and what came up while it was drawn.
#[non_exhaustive]
pub struct Rendering {
    /// The picture.
    pub image: RgbaImage,
    /// Warnings; with [`RenderOptions::keep_going`], errors too.
    pub diagnostics: Vec<Diagnostic>,
    /// With [`RenderOptions::authors`].
    pub authors: Option<Authors>,
}

/// What lies behind a picture.
#[non_exhaustive]
pub struct Authors {
    /// The run that drew it.
    pub recording: Recording,
    /// The colour image before the VI, with the item of that run's stream that last wrote each pixel.
    pub picture: Picture,
}

impl Rendering {
    /// Writes the picture as [`write_png`] does.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_png(path.as_ref(), &self.image)
    }

    /// Whether something was skipped.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The command that last wrote a pixel, and then the calls that led to it. It needs [`RenderOptions::authors`] and
    /// a display list. The VI's filters mix in a little of the neighbours, which this leaves out.
    pub fn author(&self, x: u32, y: u32) -> Option<Vec<Site>> {
        let Authors { recording: Recording { scene, run, .. }, picture } = self.authors.as_ref()?;
        Some(scene.calls(run, *run.origins.get(picture.author(x as usize, y as usize)?)?))
    }
}

impl fmt::Debug for Rendering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.image.dimensions();
        f.debug_struct("Rendering").field("size", &size).field("diagnostics", &self.diagnostics).finish()
    }
}

/// Writes an image as a PNG, so that the file is either whole or as it was. Missing folders are made.
pub fn write_png(path: &Path, image: &RgbaImage) -> Result<(), Error> {
    Ok(Files::default().write(path, &encode_png(image))?)
}
