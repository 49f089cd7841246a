//! The commands that define props and the sky's sprites.

use gfxlens_scene::recording::TEXTURE_MEMORY_WORDS;

use super::{Fault, Machine, drawing};
use crate::description::{
    Circle, Driving, FrameRun, Frames, Helm, Instance, Lights, Move, Palette, Part, Pose, Prop, Quad, Route, Skeleton,
    SkySprite, SkySprites, Span, TexelFormat, Texture, When, Words,
};
use crate::script::{Command, Count};

/// The RDP's rows of texels are whole words of this many bytes.
const TEXEL_WORD: usize = 8;
const TEXTURE_MEMORY: usize = TEXTURE_MEMORY_WORDS as usize * TEXEL_WORD;
const MAX_SKY_SPRITES: usize = 1024;

/// What the commands that complete something apply to, in the last prop.
#[derive(Default)]
pub(super) struct Open {
    timeline: Option<String>,
    /// Whether a copy has come since the last part.
    is_copy: bool,
}

fn ticks(Count(count): Count) -> Result<u16, Fault> {
    count.try_into().map_err(|_| Fault::Limit("65,535 ticks in a move or a wait"))
}

fn loadable(texture: Texture) -> Result<Texture, Fault> {
    let [width, height] = texture.size;
    // A palette takes the upper half.
    let room = if texture.format == TexelFormat::Ci8 { TEXTURE_MEMORY / 2 } else { TEXTURE_MEMORY };
    let is_valid = (1..=room).contains(&texture.byte_size())
        && texture.byte_size().is_multiple_of(TEXEL_WORD * usize::from(height))
        && (width.is_power_of_two() || !texture.mirrored);
    if is_valid { Ok(texture) } else { Err(Fault::TextureShape) }
}

impl Machine<'_> {
    fn last_prop(&mut self) -> Result<&mut Prop, Fault> {
        self.loaded.track.props.last_mut().ok_or(Fault::Orphan("a `prop` command"))
    }

    fn route(&mut self) -> Result<&mut Route, Fault> {
        self.last_prop()?.route.as_mut().ok_or(Fault::Orphan("a prop with a route"))
    }

    fn last_timeline(&mut self) -> Result<&mut Vec<Move>, Fault> {
        let name = self.open.timeline.clone().ok_or(Fault::Orphan("a `timeline` command"))?;
        Ok(self.last_prop()?.timelines.entry(name).or_default())
    }

    fn last_part(&mut self) -> Result<&mut Part, Fault> {
        self.last_prop()?.parts.last_mut().ok_or(Fault::Orphan("a `part` command"))
    }

    fn last_copy(&mut self) -> Result<&mut Instance, Fault> {
        self.last_prop()?.copies.last_mut().ok_or(Fault::Orphan("a `prop_copy` command"))
    }

    fn last_conditions(&mut self) -> Result<&mut When, Fault> {
        Ok(if self.open.is_copy { &mut self.last_copy()?.when } else { &mut self.last_part()?.when })
    }

    fn sky_sprites(&mut self) -> Result<&mut SkySprites, Fault> {
        self.loaded.track.sky_sprites.as_mut().ok_or(Fault::Orphan("a `sky_sprites` command"))
    }

    /// Carries out one of the commands from `prop` to `sky_twinkle`.
    pub(super) fn describe_moving_thing(&mut self, command: &Command) -> Result<(), Fault> {
        match *command {
            Command::Prop { ref name } => {
                self.open = Open::default();
                self.loaded.track.props.push(Prop::named(name.to_string()));
            }
            Command::PropReach { bearing, split_bearing, range, split_range, radius } => {
                let prop = self.last_prop()?;
                (prop.bearing, prop.range, prop.radius) = (bearing, range, radius);
                (prop.split_bearing, prop.split_range) = (Some(split_bearing), Some(split_range));
            }
            Command::PropSlow { first, last } => self.last_prop()?.slow_with = Some(drawing::players(first, last)?),
            Command::PropRoute { turn, path, drift, smooth, tilts, way, head_start } => {
                let (path, facing, helm) = (path.into(), None, None);
                self.last_prop()?.route =
                    Some(Route { path, smooth, way, head_start, facing, turn, tilts, drift, helm });
            }
            Command::RouteFacing { yaw } => self.route()?.facing = Some(yaw),
            Command::RouteHelm { sight, sharp, sharp_turn, braking, slowest, gain, fastest } => {
                self.route()?.helm = Some(Helm { sight, sharp, sharp_turn, braking, slowest, gain, fastest });
            }
            Command::Timeline { ref name } => {
                self.open.timeline = Some(name.to_string());
                self.last_timeline()?.clear();
            }
            Command::Move { ticks: count, turn, xyz, hold, clip, once } => {
                let (ticks, frames) = (ticks(count)?, Frames::default());
                let timeline = self.last_timeline()?;
                if once && timeline.last().is_some_and(|before| !before.once) {
                    return Err(Fault::LateOnce);
                }
                timeline.push(Move { ticks, by: xyz, turn, frames, hold, clip, once });
            }
            Command::MoveFrames { first, last, times } => {
                let last_move = self.last_timeline()?.last_mut().ok_or(Fault::Orphan("a `move` command"))?;
                last_move.frames.0.push(FrameRun { first, last, times });
            }

            Command::Part {} => {
                self.open.is_copy = false;
                self.last_prop()?.parts.push(Part::default());
            }
            Command::PartGfx { high, low } => {
                self.last_part()?.cmds.push(Words(u64::from(high) << 32 | u64::from(low)))
            }
            Command::PartLights { spin_xy, ambient, colour, xyz } => {
                self.last_part()?.lights = Some(Lights { ambient, color: colour, direction: xyz, spin: spin_xy });
            }
            Command::PartPalette { stride, at } => self.last_part()?.palette = Some(Palette { at: at.into(), stride }),
            Command::PartTexture { stride, at, format, size, mirrored } => {
                self.last_part()?.texture = Some(loadable(Texture { at: at.into(), format, size, stride, mirrored })?);
            }
            Command::PartPose { on, xyz, scale, turn_xyz, spin_xyz } => {
                self.last_part()?.pose = Some(Pose { on, pos: xyz, rotation: turn_xyz, spin: spin_xyz, scale });
            }
            Command::PartShadow {} => self.last_part()?.shadow = true,
            Command::PartCall { list } => self.last_part()?.calls.push(list.into()),
            Command::PartQuad { from_xy, to_xy, z } => {
                self.last_part()?.quad = Some(Quad { from: from_xy, to: to_xy, z })
            }
            Command::PartSkeleton { bones, clips } => {
                self.last_part()?.skeleton = Some(Skeleton { bones: bones.into(), clips: clips.into() });
            }

            Command::PropCopy { id, frame, xyz, yaw, mirror_yaw, wait, handed } => {
                self.open.is_copy = true;
                let (mirror_yaw, wait) = (Some(mirror_yaw), ticks(wait)?);
                self.last_prop()?.copies.push(Instance {
                    id,
                    pos: xyz,
                    yaw,
                    mirror_yaw,
                    frame,
                    wait,
                    handed,
                    ..Instance::default()
                });
            }
            Command::CopyCircle { phase, radius, step } => {
                self.last_copy()?.circle = Some(Circle { radius, step, phase })
            }
            Command::CopyDrive { speed, lane, weave, share, point } => {
                self.route()?;
                self.last_copy()?.drive = Some(Driving { speed, share, point, lanes: Vec::new(), lane, weave });
            }
            Command::CopyLane { point, right } => {
                self.last_copy()?
                    .drive
                    .as_mut()
                    .ok_or(Fault::Orphan("a `copy_drive` command"))?
                    .lanes
                    .push((point, right));
            }
            Command::CopyPlays { ref name } => {
                let name = name.to_string();
                if !self.last_prop()?.timelines.contains_key(&name) {
                    return Err(Fault::NoTimeline(name));
                }
                self.last_copy()?.plays.push(name);
            }

            Command::WhenViews { first, last, directions } => {
                drawing::add_views(&mut self.last_conditions()?.views, first..=last, directions)?;
            }
            Command::WhenPlayers { first, last } => {
                self.last_conditions()?.players = Some(drawing::players(first, last)?)
            }
            Command::WhenIds { first, last } => self.last_conditions()?.ids = Some(Span { first, last }),
            Command::WhenBeyond { distance } => self.last_conditions()?.beyond = Some(distance),
            Command::WhenWithin { distance } => self.last_conditions()?.within = Some(distance),

            Command::SkySprites { stride, at, format, size, all_round, split_drop } => {
                let texture = loadable(Texture { at: at.into(), format, size, stride, mirrored: false })?;
                let (twinkle, sprites) = Default::default();
                self.loaded.track.sky_sprites = Some(SkySprites { texture, split_drop, all_round, twinkle, sprites });
            }
            Command::SkySprite { bearing, height, percent, picture } => {
                let sprites = &mut self.sky_sprites()?.sprites;
                if sprites.len() == MAX_SKY_SPRITES {
                    return Err(Fault::Limit("1,024 sprites in the sky"));
                }
                sprites.push(SkySprite { bearing, height, percent, picture });
            }
            Command::SkyTwinkle { alphas } => self.sky_sprites()?.twinkle.push(alphas),
            _ => unreachable!("`execute` carries out every other command"),
        }
        Ok(())
    }
}
