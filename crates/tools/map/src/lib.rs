//! Maps: coordinates, overlays and transparent backgrounds.
//!
//! A map is an ordinary scene with a [`Camera::Map`]. This crate adds what only a map has.
//!
//! ```
//! use gfxlens::{Camera, Input, Parallel, Projection, Renderer, Size, View};
//! use gfxlens_map::{Map, Overlay, WorldPoint};
//!
//! let course = Input::demo()?.game()?.course(None, false)?;
//! let isometric = Parallel::from(Projection::Isometric);
//! let view = View { camera: Camera::Map(isometric.into()), size: Size::new(640, 400)?, ..View::default() };
//! let map = Map::new(&course, &view)?;
//! let mut image = map.render_transparent(&Renderer::cpu(), Default::default())?.image;
//! map.overlay(&mut image, &[Overlay::Line]);
//! println!("The origin is at {:?}", map.to_picture(isometric.project(WorldPoint([0.0; 3]))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod floors;
mod font;
mod overlay;
mod pen;
mod transparency;

use std::sync::Arc;

use gfxlens::{Camera, Course, Level, MapCamera, Scene, Size, View, ViewSpec};
pub use gfxlens_scene::Ground;
use gfxlens_scene::view::Window;
pub use gfxlens_scene::view::{PicturePoint, ProjectedPoint, WorldPoint};

pub use font::Font;
pub use overlay::Overlay;
pub use pen::Pen;
pub use transparency::copy_alpha;

/// Why there is no map.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error(transparent)]
    Library(#[from] gfxlens::Error),
    #[error("this needs a map; choose the camera top, isometric, dimetric or great-escape")]
    NotAMap,
}

/// A level, fitted to a picture.
#[derive(Clone)]
pub struct Map {
    level: Arc<dyn Level>,
    view: ViewSpec,
    camera: MapCamera,
    scene: Scene,
    window: Window,
}

impl Map {
    /// Builds the frame of a track's view whose camera is a [`Camera::Map`].
    pub fn new(course: &Course, view: &View) -> Result<Self, Error> {
        Self::of_level(Arc::new(course.clone()), (*view).into())
    }

    /// The same for a view of any level.
    pub fn of_level(level: Arc<dyn Level>, view: ViewSpec) -> Result<Self, Error> {
        let Camera::Map(camera) = view.camera else { return Err(Error::NotAMap) };
        let scene = level.scene(&view)?;
        let window = scene.lens().and_then(|lens| lens.window).ok_or(Error::NotAMap)?;
        Ok(Self { level, view, camera, scene, window })
    }

    /// The frame, to render or to inspect.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The picture's size.
    pub fn size(&self) -> Size {
        self.scene.size().unwrap_or(Size::CONSOLE)
    }

    /// Where a point lies in the picture, or beyond its edges.
    pub fn to_picture(&self, point: ProjectedPoint) -> PicturePoint {
        self.window.to_picture(point, self.size().dimensions())
    }

    /// The point of the projected plane that lies at a place in the picture.
    pub fn to_projected(&self, point: PicturePoint) -> ProjectedPoint {
        self.window.to_projected(point, self.size().dimensions())
    }
}
