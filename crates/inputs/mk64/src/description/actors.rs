//! The part of a description that places actors.

use serde::Deserialize;

use super::{ById, Place, Span, Views, usual_far};

/// Actors of one kind.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Actors {
    /// How they stand, move and are drawn.
    pub kind: ActorKind,
    /// Under `spawns`: the array of spawn records.
    pub at: Option<Place>,
    /// Under `fixed`: the position.
    pub pos: Option<[i16; 3]>,
    /// The model's turn about y.
    #[serde(default)]
    pub yaw: u16,
    /// They are drawn within this distance in x and z.
    #[serde(default = "usual_far")]
    pub range: f32,
    /// They are there only with so many players.
    pub players: Option<Span>,
    /// The lists to call.
    #[serde(default)]
    pub lists: ById<Vec<Place>>,
    /// A shadow on the floor.
    pub shadow: Option<Shadow>,
    /// Whether to load [`Models::palette`] first.
    #[serde(default)]
    pub palette: bool,
    /// For a piranha plant: the first of nine CI8 frames of 32 by 64.
    pub frames: Option<Place>,
    /// For an egg: the views that draw its first list, and not its second as a billboard.
    pub near_views: Option<Views>,
}

/// The kinds of static actor. Goldens hold a hash of their numbers, so a new one goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActorKind {
    /// Faces the camera, and stands on the floor if its record is close to it.
    Billboard,
    /// Faces the camera, drawn as a cut-out.
    Cow,
    /// The same with 10-byte records, except that id 6 does not turn.
    Jungle,
    /// Lit. Lists after the first are drawn with both faces.
    Palm,
    /// Faces the camera and snaps when it is near.
    Piranha,
    /// Turns about y.
    Sign,
    /// Lit, with both faces.
    Crossing,
    /// Hangs 10 above its record, where it starts to fall.
    Rock,
    /// Spins and circles.
    Egg,
    /// Tumbles 8.66 above its record.
    ItemBox,
    /// Tumbles at its position with its question mark, and has no shadow.
    FloatingItemBox,
}

impl ActorKind {
    /// What messages call them.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Billboard | Self::Jungle | Self::Palm => "trees",
            Self::Cow => "cows",
            Self::Piranha => "piranha plants",
            Self::Sign => "signs",
            Self::Crossing => "crossings",
            Self::Rock => "rocks",
            Self::Egg => "eggs",
            Self::ItemBox | Self::FloatingItemBox => "item boxes",
        }
    }

    pub(crate) fn is_item_box(self) -> bool {
        matches!(self, Self::ItemBox | Self::FloatingItemBox)
    }
}

/// The shadow under an actor.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shadow {
    /// It is drawn within this distance in x and z.
    pub range: f32,
    /// The size, as a multiple of the model's.
    pub scale: ById<f32>,
}

/// Data that belongs to no one actor. An actor that needs something absent is left out.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Models {
    /// 256 RGBA16 colours for the actors that set `palette`.
    pub palette: Option<Place>,
    /// The shadow of trees: a list that draws in the x-y plane.
    pub shadow: Option<Place>,
    /// The banner as seen from greater z, and from lesser z.
    pub banner: Option<[Place; 2]>,
    /// The same for a banner that sets `fog`.
    pub fogged_banner: Option<[Place; 2]>,
    /// The item box.
    pub item_box: Option<Place>,
    /// The question mark inside it.
    pub question_mark: Option<Place>,
    /// Its shadow, which draws in the x-z plane.
    pub item_box_shadow: Option<Place>,
}
