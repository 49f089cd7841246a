//! The part of a description that places actors.

use gfxlens_gbi::GeometryMode;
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
    /// The views that draw its first list. The others draw the rest of its lists, as a billboard.
    pub near_views: Option<Views>,
    /// Its turn about y in each tick. This and the next three replace what is usual for its kind.
    pub spin: Option<i16>,
    /// It goes round a point that is one radius south of its record.
    pub circle: Option<Circle>,
    /// Its lists from this one on, counted from 0, are drawn with both faces.
    pub two_sided_from: Option<u8>,
    /// The ids of billboards that are models, and do not turn to the camera.
    pub still_ids: Option<Span>,
}

/// A level circle.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Circle {
    /// Its size.
    pub radius: f32,
    /// The angle that is covered in each tick, with 0x10000 to a turn.
    pub step: f32,
    /// The angle at tick 0. At 0 the point is south of the centre, and at 0x4000 east.
    #[serde(default)]
    pub phase: u16,
}

/// How actors turn, move and are drawn. A kind is a name for one of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Manner {
    pub(crate) faces_camera: bool,
    pub(crate) still_ids: Option<Span>,
    pub(crate) spin: i16,
    pub(crate) circle: Option<Circle>,
    pub(crate) two_sided_from: Option<u8>,
    /// Whether its lists after the first are a billboard for seeing from afar.
    pub(crate) has_far_model: bool,
    /// How far its shadow floats above the floor, to win the depth test.
    pub(crate) shadow_lift: f32,
    /// Whether the game sets the modes of a cut-out before the first actor.
    pub(crate) is_cut_out: bool,
    /// Whether it turns palettes off before each.
    pub(crate) drops_palette: bool,
    /// The geometry modes that it sets before each.
    pub(crate) geometry_modes: Option<GeometryMode>,
    /// Whether it turns lighting off before each.
    pub(crate) is_unlit: bool,
}

impl Manner {
    pub(crate) const USUAL_SHADOW_LIFT: f32 = 2.0;
}

impl Actors {
    /// That of its kind, with what it says itself.
    pub(crate) fn manner(&self) -> Manner {
        let usual = self.kind.manner();
        Manner {
            still_ids: self.still_ids.or(usual.still_ids),
            spin: self.spin.unwrap_or(usual.spin),
            circle: self.circle.or(usual.circle),
            two_sided_from: self.two_sided_from.or(usual.two_sided_from),
            has_far_model: usual.has_far_model || self.near_views.is_some(),
            shadow_lift: self.shadow.as_ref().and_then(|shadow| shadow.lift).unwrap_or(usual.shadow_lift),
            ..usual
        }
    }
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

    /// Stored scripts give only the kind, so these values are a part of their format.
    pub(crate) fn manner(self) -> Manner {
        let (smooth, lit) = (GeometryMode::SHADING_SMOOTH, GeometryMode::LIGHTING);
        let plain = Manner {
            faces_camera: false,
            still_ids: None,
            spin: 0,
            circle: None,
            two_sided_from: None,
            has_far_model: false,
            shadow_lift: Manner::USUAL_SHADOW_LIFT,
            is_cut_out: false,
            drops_palette: false,
            geometry_modes: None,
            is_unlit: false,
        };
        let billboard = Manner { faces_camera: true, ..plain };
        match self {
            Self::Rock | Self::ItemBox | Self::FloatingItemBox => plain,
            Self::Billboard | Self::Piranha => billboard,
            Self::Cow => Manner { is_cut_out: true, ..billboard },
            Self::Jungle => {
                let still_ids = Some(Span { first: 6, last: 6 });
                Manner { still_ids, is_cut_out: true, geometry_modes: Some(smooth), is_unlit: true, ..billboard }
            }
            Self::Palm => Manner { two_sided_from: Some(1), drops_palette: true, geometry_modes: Some(lit), ..plain },
            Self::Sign => Manner { spin: 182, geometry_modes: Some(smooth), is_unlit: true, ..plain },
            Self::Crossing => Manner { two_sided_from: Some(0), geometry_modes: Some(lit), ..plain },
            Self::Egg => {
                let circle = Some(Circle { radius: 70.0, step: 91.0, phase: 0 });
                Manner {
                    spin: -546,
                    circle,
                    has_far_model: true,
                    shadow_lift: 5.0,
                    geometry_modes: Some(smooth | lit),
                    ..plain
                }
            }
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
    /// Its height above the floor, if not the usual one for the kind.
    pub lift: Option<f32>,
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
