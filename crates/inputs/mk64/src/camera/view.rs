//! What a caller asks to see, and where the camera came to be.

use std::fmt;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::view::{PLAYERS, Players, Window};
use gfxlens_scene::{Camera, Direction, Lists, Size, ViewSpec};

use crate::angle::Angle;
use crate::lists::ListError;

/// What to draw of a course.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// Where from. A map draws [`Content::Whole`] in the place of [`Content::AsTheGame`].
    pub camera: Camera,
    /// Which lists.
    pub content: Content,
    /// The time, for water and all that moves. The game has 60 ticks to a second.
    pub tick: u64,
    /// The picture's size. At [`Size::CONSOLE`], the pixels are the console's.
    pub size: Size,
    /// How many share the screen. Each of them sees this view.
    pub players: Players,
}

impl Default for View {
    /// From the start line, as the console draws it.
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            content: Content::AsTheGame,
            tick: 0,
            size: Size::CONSOLE,
            players: Players::One,
        }
    }
}

impl View {
    /// From behind a kart in the middle of a section, along the driving line.
    pub fn section(section: u32) -> Self {
        Self { camera: Camera::Section { section, facing: None }, ..Self::default() }
    }

    /// The same section or the start, in a direction.
    #[must_use]
    pub fn facing(self, direction: Direction) -> Self {
        Self { camera: Camera::standing(self.camera.section(), Some(direction)), ..self }
    }
}

impl From<View> for ViewSpec {
    fn from(View { camera, content, tick, size, players }: View) -> Self {
        let lists = match content {
            Content::AsTheGame => Lists::Usual,
            Content::Whole => Lists::Whole,
            Content::List(list) => Lists::Named(vec![list.to_string()]),
        };
        let mut spec = Self { camera, lists, tick, size: Some(size), ..Self::default() };
        if players != Players::One {
            spec.options.add(&PLAYERS, players.to_string()).expect("the key takes every number of players");
        }
        spec
    }
}

/// Which of a track's lists a view draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Content {
    /// Those of the camera's section and direction.
    #[default]
    AsTheGame,
    /// Those of every section and direction, each once.
    Whole,
    /// This one alone. [`Camera::Start`] then stands for a camera that frames it.
    List(SegmentedAddr),
}

/// Where the camera came to be, and what it sees from there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The camera's position.
    pub eye: [f32; 3],
    /// The point in the middle of the picture.
    pub look_at: [f32; 3],
    /// The row of the section tables and how it was found. An arena has none.
    pub section: Option<(u8, SectionRule)>,
    /// The column.
    pub direction: Direction,
    /// The distances of the near and the far plane.
    pub depth_range: [f32; 2],
    /// What a map shows. Its eye is only some far point on the middle line of sight.
    pub map: Option<Window>,
    pub(crate) yaw: Angle,
    /// That of the eye, for a free camera.
    pub(crate) kart_height: f32,
}

/// How a view's section was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SectionRule {
    /// The view named it.
    Given,
    /// It is that of the floor below.
    Floor,
    /// No floor below has a section, and this is the nearest path point's.
    NearestPathPoint,
    /// Neither a floor nor a path gives one.
    First,
}

/// For example `section 3 (from the floor below), facing N`.
impl fmt::Display for Viewpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(window) = self.map {
            return write!(f, "the {} map", window.parallel.projection);
        }
        if let Some((section, rule)) = self.section {
            let reason = match rule {
                SectionRule::Given => "",
                SectionRule::Floor => " (from the floor below)",
                SectionRule::NearestPathPoint => " (from the nearest path point)",
                SectionRule::First => " (no floor or path gives one)",
            };
            write!(f, "section {section}{reason}, ")?;
        }
        write!(f, "facing {}", self.direction)
    }
}

/// A view that cannot be drawn.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ViewError {
    #[error("{track} has no section {section}; its sections are 1 to {sections}")]
    NoSuchSection { track: String, section: u32, sections: u8 },
    #[error("{track} is an arena and has no sections; choose a direction from the start, or a free camera")]
    NoSections { track: String },
    #[error("section {section} of {track} has no floor and no path point to stand on; use a free camera")]
    EmptySection { track: String, section: u8 },
    #[error("the camera's eye and the point that it looks at must be finite and differ")]
    NoLineOfSight,
    #[error("the camera at {eye:?} is too far out for the console's 16-bit matrices; keep it within about 10000 units")]
    TooFar { eye: [f32; 3] },
    #[error("a track has no such camera; choose a section, a direction, a free camera or a map")]
    OtherCamera,
    #[error("a map has no split screen; leave out --players, or choose a camera in the track")]
    SplitMap,
    #[error("a map cannot turn by {0} degrees; give a finite number")]
    Rotation(f64),
    #[error("the frame's steps, actors and props, for all players, overflow the 1 MiB that its list and matrices have")]
    TooMuchToDraw,
    #[error("the track's lists call each other too often to be taken apart; draw one section at a time")]
    TooMuchToFollow,
    #[error("the list at {0} draws no triangles, so there is nothing to frame")]
    NothingToFrame(SegmentedAddr),
    #[error("cannot frame the list: {0}")]
    List(#[from] ListError),
}

impl From<ViewError> for gfxlens_scene::Error {
    fn from(error: ViewError) -> Self {
        Self::input(error)
    }
}
