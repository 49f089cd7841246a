//! The part of a description for things that move with the ticks: what each is made of, and how it moves.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::values::ends_of;
use super::{Circle, Color, Place, Span, Views, Words, usual_far};

/// A model, and the copies of it in the track.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    /// What messages call them, such as `trains`.
    pub name: String,
    /// A copy is drawn within this distance in x and z.
    #[serde(default = "usual_far")]
    pub range: f32,
    /// The same in a split screen, if it differs.
    pub split_range: Option<f32>,
    /// It is drawn within this angle of the camera's yaw, which a wide picture widens.
    #[serde(default = "usual_bearing")]
    pub bearing: u16,
    /// The same in a split screen, if it differs.
    pub split_bearing: Option<u16>,
    /// Within this distance it is drawn at any bearing.
    #[serde(default)]
    pub radius: f32,
    /// With so many players it moves at two thirds of its pace, as the game then takes three ticks for a frame.
    pub slow_with: Option<Span>,
    /// The line that the copies drive along.
    pub route: Option<Route>,
    /// Moves by name, for the copies to play.
    #[serde(default)]
    pub timelines: BTreeMap<String, Vec<Move>>,
    /// What is done to draw one copy, in order.
    pub parts: Vec<Part>,
    /// In the order of drawing.
    pub copies: Vec<Instance>,
}

impl Prop {
    /// 40 degrees, as for actors.
    pub(crate) const USUAL_BEARING: u16 = 0x1C70;

    /// With no parts and no copies.
    pub(crate) fn named(name: String) -> Self {
        Self {
            name,
            range: usual_far(),
            split_range: None,
            bearing: Self::USUAL_BEARING,
            split_bearing: None,
            radius: 0.0,
            slow_with: None,
            route: None,
            timelines: BTreeMap::new(),
            parts: Vec::new(),
            copies: Vec::new(),
        }
    }
}

fn usual_bearing() -> u16 {
    Prop::USUAL_BEARING
}

fn one<T: From<u8>>() -> T {
    1.into()
}

/// The conditions of a part or a copy. All that are given must hold.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct When {
    /// Only in these views.
    pub views: Option<Views>,
    /// Only with so many players.
    pub players: Option<Span>,
    /// Only for the copies with these ids.
    pub ids: Option<Span>,
    /// Only at this distance or more, in x and z.
    pub beyond: Option<f32>,
    /// Only nearer than this.
    pub within: Option<f32>,
}

/// Some of the drawing of a prop: its actions, in the order of these fields, happen if its conditions hold.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    /// Issues commands.
    #[serde(default)]
    pub cmds: Vec<Words>,
    /// Loads one light and the ambient one.
    pub lights: Option<Lights>,
    /// Loads 256 colours.
    pub palette: Option<Palette>,
    /// Loads a texture.
    pub texture: Option<Texture>,
    /// Places what this part and the next ones draw. Until one does, that is at the copy's origin.
    pub pose: Option<Pose>,
    /// Calls the shared shadow, which draws in the x-y plane.
    #[serde(default)]
    pub shadow: bool,
    /// Calls lists.
    #[serde(default)]
    pub calls: Vec<Place>,
    /// Draws a rectangle of the loaded texture.
    pub quad: Option<Quad>,
    /// Draws a jointed model, at the copy's frame.
    pub skeleton: Option<Skeleton>,
    /// Its conditions.
    #[serde(default)]
    pub when: When,
    /// A label for readers.
    pub note: Option<String>,
}

/// A `Lights1`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lights {
    /// The colour of the ambient light.
    pub ambient: Color,
    /// That of the directed one.
    #[serde(rename = "colour")]
    pub color: Color,
    /// Towards that.
    pub direction: [i8; 3],
    /// The direction's turn in each tick, about x and y. It is turned about y first.
    #[serde(default)]
    pub spin: [i16; 2],
}

/// 256 RGBA16 colours.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Palette {
    /// Those of frame 0.
    pub at: Place,
    /// The bytes from one frame's to the next's.
    #[serde(default)]
    pub stride: u16,
}

impl Palette {
    pub(crate) const SIZE: usize = 512;
}

/// Texels, which are clamped at their edges.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Texture {
    /// Those of frame 0.
    pub at: Place,
    /// How they are stored.
    pub format: TexelFormat,
    /// The width and the height.
    pub size: [u8; 2],
    /// The bytes from one frame's to the next's.
    #[serde(default)]
    pub stride: u16,
    /// Whether they repeat across, every other time as a mirror image. The width must be a power of two.
    #[serde(default)]
    pub mirrored: bool,
}

impl Texture {
    /// The bytes of one frame.
    pub(crate) fn byte_size(&self) -> usize {
        let bits = match self.format {
            TexelFormat::Rgba16 => 16,
            TexelFormat::Ci8 => 8,
            TexelFormat::I4 => 4,
        };
        usize::from(self.size[0]) * usize::from(self.size[1]) * bits / 8
    }
}

/// The formats of the textures that the game's code loads for props and for the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "they have the SDK's names")]
pub enum TexelFormat {
    Rgba16,
    Ci8,
    I4,
}

/// The place of a part.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pose {
    /// What the rest is measured from.
    #[serde(default)]
    pub on: Anchor,
    /// Its origin.
    #[serde(default)]
    pub pos: [f32; 3],
    /// About x, y and z. It is turned about z first, then x, then y.
    #[serde(default)]
    pub rotation: [u16; 3],
    /// What each tick adds to that.
    #[serde(default)]
    pub spin: [i16; 3],
    /// Applied before the rotation.
    #[serde(default = "one")]
    pub scale: f32,
}

/// What a part is fixed to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Anchor {
    /// The copy, as it is turned.
    #[default]
    Body,
    /// The point under it at the height that it has before its timelines, with the axes of the world.
    Ground,
    /// Its position, with z pointing away from the camera.
    Sight,
}

/// A rectangle across z, with a texel to each unit.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quad {
    /// The x and y of the first texel.
    pub from: [i8; 2],
    /// Those of the last.
    pub to: [i8; 2],
    /// Its z.
    #[serde(default)]
    pub z: i8,
}

/// A jointed model in the game's format.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Skeleton {
    /// The armature.
    pub bones: Place,
    /// The table of its animations.
    pub clips: Place,
}

/// A closed line to drive along, in steps of two ticks.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    /// Its points, as a driving line has them.
    pub path: Place,
    /// Whether those are the control points of a level curve, whose own points are then 20 units apart.
    #[serde(default)]
    pub smooth: bool,
    /// Which way the copies go.
    #[serde(default)]
    pub way: Way,
    /// The steps that they have taken by tick 0.
    #[serde(default)]
    pub head_start: u8,
    /// Their yaw at tick 0, if they do not face their way. Those that go backward face the opposite.
    pub facing: Option<u16>,
    /// The most that they turn or tilt in a step. At 0 there is no limit.
    #[serde(default)]
    pub turn: u16,
    /// Whether they tilt with the slope.
    #[serde(default)]
    pub tilts: bool,
    /// The most that their lane shifts in a step. At 0 there is no limit.
    #[serde(default)]
    pub drift: f32,
    /// They steer as a boat does.
    pub helm: Option<Helm>,
}

/// A boat faces a point ahead whichever way it moves, and slows down for a sharp bend.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Helm {
    /// How many points past the nearest that one is.
    pub sight: u8,
    /// A bend is sharp while the point is at least this angle off the bow.
    pub sharp: u16,
    /// The most that it turns in a step of a sharp bend.
    pub sharp_turn: u16,
    /// The speed that it loses in such a step.
    pub braking: f32,
    /// The speed at which it stops braking.
    pub slowest: f32,
    /// The speed that it gains in any other step.
    pub gain: f32,
    /// The speed at which it stops gaining.
    pub fastest: f32,
}

/// A way along a route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    /// In the order of its points.
    #[default]
    Forward,
    /// Against it.
    Backward,
    /// Against it in mirror mode only.
    BackwardInMirror,
}

/// One copy of a prop. Its motions add up.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    /// For the conditions of parts.
    #[serde(default)]
    pub id: u8,
    /// Its origin; on a route, an offset from that.
    #[serde(default)]
    pub pos: [f32; 3],
    /// Its turn about y.
    #[serde(default)]
    pub yaw: u16,
    /// The same in mirror mode, if that is not the mirror image.
    pub mirror_yaw: Option<u16>,
    /// Whether its timelines keep their left and right in mirror mode.
    #[serde(default)]
    pub handed: bool,
    /// The frame that it shows when no timeline gives one.
    #[serde(default)]
    pub frame: u8,
    /// It walks round its origin, looking ahead.
    pub circle: Option<Circle>,
    /// It drives along the prop's route.
    pub drive: Option<Driving>,
    /// The names of the timelines that it plays, all at once.
    #[serde(default)]
    pub plays: Vec<String>,
    /// The tick at which those begin.
    #[serde(default)]
    pub wait: u16,
    /// Its conditions.
    #[serde(default)]
    pub when: When,
}

/// How one copy drives along a route.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Driving {
    /// Units in a step.
    pub speed: f32,
    /// It starts past this share of the route's points, written as a fraction such as `[2, 7]`.
    #[serde(default)]
    pub share: [u8; 2],
    /// And then this many points further.
    #[serde(default)]
    pub point: i16,
    /// From each of these points on, it keeps this far to the right.
    #[serde(default)]
    pub lanes: Vec<(i16, f32)>,
    /// How far to the right it aims at first.
    #[serde(default)]
    pub lane: f32,
    /// It goes this far to the right of its lane, then as far to the left, and so on.
    #[serde(default)]
    pub weave: f32,
}

/// A stretch of a timeline, at an even pace.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    /// How long it takes.
    pub ticks: u16,
    /// How far the copy goes, along the axes that it has without its timelines: z is ahead.
    #[serde(default)]
    pub by: [f32; 3],
    /// How far it turns about y, which may be several turns.
    #[serde(default)]
    pub turn: i32,
    /// The frames that it shows meanwhile, again and again.
    #[serde(default)]
    pub frames: Frames,
    /// The ticks for which each is shown.
    #[serde(default = "one")]
    pub hold: u8,
    /// The animation of a skeleton that they belong to.
    #[serde(default)]
    pub clip: u8,
    /// Moves at the start of a timeline that set this are left out when it repeats.
    #[serde(default)]
    pub once: bool,
}

/// Frames in order: `"0-4 3*2 off 2-0"` counts up, shows 3 twice, hides the copy, and counts down.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Frames(pub Vec<FrameRun>);

/// Frames that count up or down, some times over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it")]
pub struct FrameRun {
    pub first: u8,
    pub last: u8,
    pub times: u8,
}

impl Frames {
    /// The frame in which a copy is not drawn.
    pub const OFF: u8 = u8::MAX;

    pub(crate) fn iter(&self) -> impl Iterator<Item = u8> {
        self.0.iter().flat_map(|&FrameRun { first, last, times }| {
            let counted =
                (0..=first.abs_diff(last)).map(move |step| if first <= last { first + step } else { first - step });
            std::iter::repeat_n(counted, times.into()).flatten()
        })
    }
}

impl TryFrom<String> for Frames {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let run = |run: &str| {
            let (frames, times) = run.split_once('*').unwrap_or((run, "1"));
            let (first, last) = if frames == "off" { (Self::OFF, Self::OFF) } else { ends_of(frames)? };
            Some(FrameRun { first, last, times: times.parse().ok()? })
        };
        let runs = text.split_whitespace().map(run).collect::<Option<_>>();
        runs.map(Self).ok_or_else(|| format!("`{text}` is not a row of frames; write it as in `0-4 3*2 off`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_count_up_and_down_and_repeat() {
        let frames = Frames::try_from("0-2 7*2 off 4-3*2".to_owned()).unwrap();
        assert_eq!(frames.iter().collect::<Vec<_>>(), [0, 1, 2, 7, 7, Frames::OFF, 4, 3, 4, 3]);
        assert!(["1-", "x", "1*300"].iter().all(|text| Frames::try_from(text.to_string()).is_err()));
    }
}
