//! The whole track from one stop.

use std::cell::OnceCell;

use gfxlens::{Error, Recording, Renderer, RgbaImage, Scene, Video};
use gfxlens_rdp::{Options, Picture};
use gfxlens_rsp::Run;

/// A frame that has been drawn with the author of each pixel, and is recorded only on demand. Its log would hold every
/// triangle of the track, and a stop needs one only where a missing list may be another version of a drawn one.
pub(super) struct Whole {
    scene: Scene,
    pub(super) run: Run,
    pub(super) picture: Picture,
    pub(super) image: RgbaImage,
    recording: OnceCell<Recording>,
}

impl Whole {
    /// The scene must be of the console's size.
    pub(super) fn draw(renderer: &Renderer, scene: Scene, video: Video) -> Result<Self, Error> {
        if scene.emulation().is_some_and(|emulation| !emulation.is_followed()) {
            return Err(scene.lack_of_lists());
        }
        let run = scene.run(None, false);
        let (picture, _) = renderer.draw(&scene, &run, Options { authors: true, ..Options::default() })?;
        let image = renderer.device().scan_out(&picture, video).map_err(Error::device)?;
        Ok(Self { scene, run, picture, image, recording: OnceCell::new() })
    }

    pub(super) fn recording(&self) -> &Recording {
        self.recording.get_or_init(|| self.scene.record_as(|task| task))
    }
}
