//! The part of a description that says what each pass draws.

use std::fmt;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::Direction;
use serde::Deserialize;

use super::{Place, Scale, Span, Views, Words};

/// A step of a pass: its actions, in the order of these fields, happen if all of its conditions hold.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Issues one command.
    pub cmd: Option<Words>,
    /// Loads the model-view matrix.
    pub matrix: Option<ModelView>,
    /// Calls a list.
    pub call: Option<Place>,
    /// Calls the view's entry of this section table.
    pub master: Option<Place>,
    /// A label for readers.
    pub note: Option<String>,

    /// Only in these views.
    pub views: Option<Views>,
    /// Replaces `views` in mirror mode.
    pub mirror_views: Option<Views>,
    /// Only with so many players.
    pub players: Option<Span>,
    /// Only when there is no floor under the camera, or a wall is too close to it.
    #[serde(default)]
    pub camera_outside: bool,
    /// Only when the camera is lower than this.
    pub camera_below: Option<f32>,
    /// Only when the kart, or a free camera, is higher than this.
    pub kart_above: Option<f32>,
}

impl Step {
    /// Whether it asks where the camera or the kart is.
    pub(crate) fn depends_on_position(&self) -> bool {
        self.camera_outside || self.camera_below.is_some() || self.kart_above.is_some()
    }

    /// Whether it is taken for a section and direction, if the camera and the kart are in position. An arena has none.
    pub(crate) fn is_for(&self, view: Option<(u8, Direction)>, is_mirrored: bool) -> bool {
        let views = if is_mirrored { self.mirror_views.as_ref().or(self.views.as_ref()) } else { self.views.as_ref() };
        views.is_none_or(|views| view.is_some_and(|(section, direction)| views.contains(section, direction)))
    }

    /// The list that it calls, once a script has made that an address.
    pub(crate) fn called(&self) -> Option<SegmentedAddr> {
        self.call.as_ref()?.address
    }
}

/// A model-view matrix that a step can load.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ModelView {
    /// No change of place.
    Identity,
    /// Moves along y by 0.1 a tick, from 0 to this level and back to a step above 0.
    Tide(f32),
    /// Moves the origin to the camera's x and z, at this height.
    UnderCamera(f32),
    /// That of an [`Object`], with the same fields.
    #[serde(skip)]
    #[expect(missing_docs)]
    Placed { pos: [f32; 3], rotation: [u16; 3], scale: [f32; 3] },
}

/// A model at a place.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Object {
    /// The list that draws it.
    pub list: Place,
    /// Its origin.
    #[serde(default)]
    pub pos: [f32; 3],
    /// About x, y and z, with 0x10000 to a turn. It is turned about z first, then x, then y.
    #[serde(default)]
    pub rotation: [u16; 3],
    /// Applied before the rotation.
    #[serde(default)]
    pub scale: Scale,
}

/// One of the two passes over the track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Before the actors.
    Opaque,
    /// After them.
    Translucent,
}

impl Pass {
    pub(crate) const ALL: [Self; 2] = [Self::Opaque, Self::Translucent];

    /// The key under which a description has its steps.
    pub(crate) fn key(self) -> &'static str {
        if self == Self::Opaque { "opaque" } else { "translucent" }
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} pass", self.key())
    }
}
