//! What the game's code knows about a track, as data: the schema of a track description in TOML.

mod actors;
mod built_in;
mod props;
mod sky;
mod steps;
mod values;

use std::num::NonZeroU8;

use gfxlens_scene::Title;
use serde::Deserialize;

pub(crate) use actors::Manner;
pub use actors::{ActorKind, Actors, Circle, Models, Shadow};
pub use built_in::{built_in, built_in_folders};
pub use props::{
    Anchor, Driving, FrameRun, Frames, Helm, Instance, Lights, Move, Palette, Part, Pose, Prop, Quad, Route, Skeleton,
    TexelFormat, Texture, Way, When,
};
pub use sky::{SkySprite, SkySprites};
pub use steps::{ModelView, Object, Pass, Step};
pub use values::{ById, Color, Directions, Place, Scale, Sources, Span, Symbol, Views, Words};
pub(crate) use values::{loadable_segment, whole_number};

use crate::formats::BankOffset;
use crate::rom::{Layout, Row};

/// A description that does not follow the schema.
#[derive(Clone, Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum DescriptionError {
    #[error("the track description is not valid: {0}")]
    Toml(Box<toml::de::Error>),
    #[error("the track description is not valid: {0}")]
    Rule(&'static str),
}

/// One track.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Track {
    /// Its row in the course table.
    #[serde(default)]
    pub id: u8,
    /// The name that players know.
    #[serde(default)]
    pub name: String,
    /// Its folder under `courses/` in the decompilation, and its name in file names.
    #[serde(default)]
    pub dir: String,
    /// The C files of a course of one's own.
    pub sources: Option<Sources>,
    /// Its course-table entry in the US ROM. Only the writer of images reads this; the loader reads the image's.
    pub row: Option<Row>,
    /// The layout of the image that holds it, unless that is a ROM of the game.
    pub image: Option<Layout>,
    /// The first blocks of segment 3, which several tracks share.
    #[serde(default)]
    pub common_seg3: Vec<BankOffset>,
    /// The blocks that follow them.
    #[serde(default)]
    pub seg3: Vec<BankOffset>,
    /// Models and palettes that several kinds of actor need.
    #[serde(default)]
    pub models: Models,

    /// Sections per table, where no symbol gives the table's size.
    pub sections: Option<NonZeroU8>,
    /// The array of surface records.
    pub surface_map: Option<Place>,
    /// Lists, each with its surface type, that join the surface mesh first and have no section.
    #[serde(default)]
    pub surface_lists: Vec<(Place, u8)>,
    /// Driving lines. The first is the main one.
    #[serde(default)]
    pub paths: Vec<Place>,

    /// The distance of the near plane.
    #[serde(default = "usual_near")]
    pub near: f32,
    /// The distance of the far plane.
    #[serde(default = "usual_far")]
    pub far: f32,
    /// At the top, just above the horizon, just below it, and at the bottom.
    #[serde(default = "usual_sky")]
    pub sky: [Color; 4],
    /// Clouds or stars.
    pub sky_sprites: Option<SkySprites>,
    /// The fog that lists get if they turn it on.
    pub fog: Option<Fog>,
    /// Where a race begins. By default that is on the main driving line, or else on the floor.
    pub start: Option<Start>,
    /// The banner over the finish line.
    pub banner: Option<Banner>,
    /// Actors placed by arrays of spawn records, in the order of drawing.
    #[serde(default)]
    pub spawns: Vec<Actors>,
    /// Actors placed by the game's code, drawn after those.
    #[serde(default)]
    pub fixed: Vec<Actors>,
    /// Things that move with the ticks, drawn after those.
    #[serde(default)]
    pub props: Vec<Prop>,

    /// Changes to vertex colours after loading.
    #[serde(default)]
    pub recolour: Vec<Recolour>,
    /// Changes to lights after loading.
    #[serde(default)]
    pub relight: Vec<Relight>,
    /// Lists whose first command becomes an end after loading.
    #[serde(default)]
    pub nullify: Vec<Place>,
    /// Lists that are, or call, coarse copies of other lists for seeing from afar. Maps draw them behind the rest.
    #[serde(default)]
    pub far_copies: Vec<Place>,
    /// Textures that move with the ticks.
    #[serde(default)]
    pub scrolls: Vec<Scroll>,

    /// The pass before the actors.
    pub opaque: Vec<Step>,
    /// Models drawn at the end of that pass.
    #[serde(default)]
    pub objects: Vec<Object>,
    /// The pass after the actors and before the item boxes.
    #[serde(default)]
    pub translucent: Vec<Step>,
}

fn usual_near() -> f32 {
    9.0
}

fn usual_far() -> f32 {
    4500.0
}

fn usual_sky() -> [Color; 4] {
    [[0x58, 0x90, 0xE0], [0xD0, 0xE4, 0xF8], [0xD0, 0xE4, 0xF8], [0x88, 0xA0, 0xB8]].map(Color)
}

impl Track {
    /// Its names, as any level has them.
    pub fn title(&self) -> Title {
        let folder = if self.dir.is_empty() { "course" } else { &self.dir };
        Title { id: self.id, name: self.name.clone(), folder: folder.to_owned() }
    }

    /// A track that draws nothing but the default sky.
    pub(crate) fn blank(id: u8, name: &str, dir: &str) -> Self {
        let defaults = Self::parse("opaque = []").expect("no other key is required");
        Self { id, name: name.to_owned(), dir: dir.to_owned(), ..defaults }
    }

    /// Reads a description.
    pub fn parse(toml: &str) -> Result<Self, DescriptionError> {
        toml::from_str(toml).map_err(|error| DescriptionError::Toml(Box::new(error)))
    }

    /// The blocks that fill segment 3, in order.
    pub fn actor_textures(&self) -> impl Iterator<Item = BankOffset> {
        self.common_seg3.iter().chain(&self.seg3).copied()
    }

    /// The steps of both passes, in order.
    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        self.opaque.iter().chain(&self.translucent)
    }

    /// The steps of one pass.
    pub(crate) fn pass(&self, pass: Pass) -> &[Step] {
        if pass == Pass::Opaque { &self.opaque } else { &self.translucent }
    }
}

/// Fog, with distances as `gSPFogPosition` takes them: 0 at the near plane and 1000 at the far one.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fog {
    /// Its colour.
    #[serde(rename = "colour")]
    pub color: Color,
    /// Where it begins.
    pub from: i16,
    /// Where it is complete.
    pub to: i16,
}

/// The kart at the start.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    /// The point of the floor under it.
    pub pos: [f32; 3],
    /// The camera's yaw: 0 looks along +z, 0x4000 along +x.
    pub yaw: u16,
    /// Whether the camera stands at its full distance behind the kart, whatever is under it or near it.
    #[serde(default)]
    pub clear_behind: bool,
}

/// The banner over the finish line.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Banner {
    /// The model's origin.
    pub pos: [f32; 3],
    /// Selects the fogged model, with fog of this colour.
    pub fog: Option<Color>,
}

/// Sets the colour of every vertex that a list loads, at any depth.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recolour {
    /// The list.
    pub list: Place,
    /// The new alpha.
    pub alpha: u8,
    /// The new colour, if it changes too.
    pub rgb: Option<Color>,
}

/// Turns the light of a `Lights1`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relight {
    /// The structure.
    pub lights: Place,
    /// Towards the light.
    pub direction: [i8; 3],
}

/// Moves the origin of the first tile size that a list sets.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scroll {
    /// The list.
    pub list: Place,
    /// Quarter texels along t in each tick.
    #[serde(default)]
    pub step: i16,
    /// Shakes the origin instead.
    #[serde(default)]
    pub jitter: bool,
}
