//! What to draw of a level, and from where.

mod camera;
mod keys;
mod parallel;
pub mod perspective;
mod set;
mod values;
mod window;

pub use self::camera::{Camera, Direction};
pub use self::keys::*;
pub use self::parallel::{BACKDROP, MapCamera, Parallel, PicturePoint, ProjectedPoint, Projection, WorldPoint};
pub use self::set::{Choice, ViewSet};
pub use self::values::{Color, Cull, Cycles, DepthRange, Layer, Players, Switch};
pub use self::window::{Lens, WORLD_REACH, Window, bounds, corners};
use crate::{Options, Size};

/// One view of a level, in terms that any input understands. By default, its usual one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewSpec {
    /// Where from.
    pub camera: Camera,
    /// Which lists.
    pub lists: Lists,
    /// The time. A game has 60 ticks to a second.
    pub tick: u64,
    /// The picture's size. By default the frame's own, or for a map that of its [window](Window::natural_size).
    pub size: Option<Size>,
    /// The options that it was made from, among which an input finds those of its own.
    pub options: Options,
}

/// Which of a level's lists a view draws.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lists {
    /// Those that the level picks for the camera.
    #[default]
    Usual,
    /// Those of every camera, each once.
    Whole,
    /// These symbols or addresses, in order.
    Named(Vec<String>),
}

impl ViewSpec {
    /// How many players share the screen.
    pub fn players(&self) -> Players {
        self.options.get(&PLAYERS).unwrap_or(Players::One)
    }

    /// What sets it apart from the plain view of its camera, for a name: `whole`, `mirror`, `tick30`.
    pub fn peculiarities(&self) -> Vec<String> {
        let mut parts = Vec::new();
        if self.lists == Lists::Whole {
            parts.push("whole".to_owned());
        }
        // As they were written, since goldens go by these names.
        let lists = self.options.raw(&LIST);
        if !lists.is_empty() {
            parts.push(crate::text::joined(lists.iter().map(|list| list.display()), ","));
        }
        if self.options.is_on(&MIRROR) {
            parts.push("mirror".to_owned());
        }
        if self.players() != Players::One {
            parts.push(format!("players{}", self.players()));
        }
        if self.tick != 0 {
            parts.push(format!("tick{}", self.tick));
        }
        parts
    }
}

impl From<Camera> for ViewSpec {
    fn from(camera: Camera) -> Self {
        Self { camera, ..Self::default() }
    }
}
