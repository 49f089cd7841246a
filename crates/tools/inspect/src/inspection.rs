//! One drawn frame, with what the questions about it share.

use gfxlens::{Authors, Recording, RenderOptions, Renderer, Rendering, Scene, SegmentedAddr};
use gfxlens_gbi::rdp::{Command, Item};
use gfxlens_rdp::{Options, Picture};
use gfxlens_rsp::Run;

use crate::{Error, ListName};

/// A frame that has been drawn with the author of each pixel.
#[derive(Debug)]
pub struct Inspection {
    pub(crate) renderer: Renderer,
    rendering: Rendering,
    pub(crate) options: Options,
}

impl Inspection {
    /// Draws the scene.
    pub fn new(renderer: &Renderer, scene: &Scene, options: RenderOptions) -> Result<Self, gfxlens::Error> {
        let rendering = renderer.render(scene, RenderOptions { authors: true, ..options })?;
        let scale = rendering.authors.as_ref().and_then(|authors| authors.recording.scale);
        let options = Options { scale, keep_going: options.keep_going, authors: true };
        Ok(Self { renderer: renderer.clone(), rendering, options })
    }

    /// The picture and the diagnostics.
    pub fn rendering(&self) -> &Rendering {
        &self.rendering
    }

    fn authors(&self) -> &Authors {
        self.rendering.authors.as_ref().expect("authors were asked for")
    }

    pub(crate) fn recording(&self) -> &Recording {
        &self.authors().recording
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.recording().scene
    }

    pub(crate) fn run(&self) -> &Run {
        &self.recording().run
    }

    pub(crate) fn items(&self) -> &[Item] {
        &self.run().stream
    }

    pub(crate) fn picture(&self) -> &Picture {
        &self.authors().picture
    }

    pub(crate) fn name_of(&self, address: SegmentedAddr) -> ListName {
        ListName::new(address, self.scene().symbols().map(|symbols| &**symbols))
    }

    /// The picture without water, glass and shadows, whose authors are what shows through those. None if that changes
    /// no author.
    pub(crate) fn beneath_blending(&self) -> Result<Option<Picture>, Error> {
        let (mut blends, mut is_seen) = (false, false);
        let mut items = self.items().to_vec();
        for (item, pixels) in items.iter_mut().zip(pixels_by_item(self.picture(), self.items().len())) {
            match *item {
                Item::Word(word) if let Command::SetOtherMode { mode } = Command::decode(word) => {
                    blends = mode.is_translucent();
                }
                Item::Triangle(_) if blends => {
                    is_seen |= pixels > 0;
                    *item = Item::Word(Command::NoOp.encode());
                }
                _ => {}
            }
        }
        if !is_seen {
            return Ok(None);
        }
        let drawn = self.renderer.device().draw(&items, self.scene().rdram(), self.options);
        Ok(drawn.map_err(gfxlens::Error::device)?.into_picture())
    }
}

/// How many pixels each item of the stream was the last to write.
pub(crate) fn pixels_by_item(picture: &Picture, items: usize) -> Vec<u32> {
    let mut pixels = vec![0; items];
    for item in picture.positions().filter_map(|(x, y)| picture.author(x, y)) {
        pixels[item] += 1;
    }
    pixels
}
