//! The commands for the parts of a description that say how things move.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::Symbols;

use super::derive::address;
use super::{Command, Count, DeriveError, LeftOut, Text};
use crate::description::{
    Actors, Circle, DescriptionError, Driving, FrameRun, Helm, Instance, Lights, Move, Part, Place, Pose, Prop, Quad,
    Route, SkySprite, SkySprites, Span, Texture, Track, When,
};

/// Gives the address of a place.
pub(crate) type Locate<'a> = &'a dyn Fn(&Place) -> Result<SegmentedAddr, DeriveError>;

/// What completes an actor, after its shadow.
pub(crate) fn manner(actors: &Actors) -> impl Iterator<Item = Command> {
    let commands = [
        actors.players.map(|Span { first, last }| Command::ActorPlayers { first, last }),
        actors.spin.map(|step| Command::ActorSpin { step }),
        actors.circle.map(|Circle { radius, step, phase }| Command::ActorCircle { phase, radius, step }),
        actors.two_sided_from.map(|from| Command::ActorTwoSided { from }),
        actors.still_ids.map(|Span { first, last }| Command::ActorStillIds { first, last }),
        actors.shadow.as_ref().and_then(|shadow| shadow.lift).map(|height| Command::ActorShadowLift { height }),
    ];
    commands.into_iter().flatten()
}

/// Adds the commands for a track's sky sprites and props, and tells which are left out.
pub(super) fn moving_things(
    track: &Track,
    symbols: Option<&dyn Symbols>,
    commands: &mut Vec<Command>,
) -> Result<Vec<LeftOut>, DeriveError> {
    let locate = |place: &Place| address(place, symbols);
    if let Some(sprites) = &track.sky_sprites {
        commands.extend(sky_sprites(sprites, &locate)?);
    }
    let mut left_out = Vec::new();
    for it in &track.props {
        match prop(it, &locate) {
            Ok(own) => commands.extend(own),
            // As for actors, deleting a model from the decompilation is a fair edit.
            Err(error @ DeriveError::MissingSymbol(_)) if track.sources.is_none() => {
                left_out.push(LeftOut::prop(it, error))
            }
            Err(error) => return Err(error),
        }
    }
    Ok(left_out)
}

impl LeftOut {
    pub(crate) fn prop(prop: &Prop, cause: impl std::fmt::Display) -> Self {
        Self { what: "a prop", cause: format!("the {}: {cause}", prop.name) }
    }
}

pub(crate) fn sky_sprites(sky: &SkySprites, locate: Locate) -> Result<Vec<Command>, DeriveError> {
    let &SkySprites { texture: Texture { ref at, format, size, stride, mirrored }, split_drop, all_round, .. } = sky;
    if mirrored {
        return Err(DescriptionError::Rule("the texture of `sky_sprites` cannot be `mirrored`").into());
    }
    let mut commands = vec![Command::SkySprites { stride, at: locate(at)?, format, size, all_round, split_drop }];
    commands.extend(sky.twinkle.iter().map(|&alphas| Command::SkyTwinkle { alphas }));
    for &SkySprite { bearing, height, percent, picture } in &sky.sprites {
        commands.push(Command::SkySprite { bearing, height, percent, picture });
    }
    Ok(commands)
}

fn name(text: &str) -> Result<Text, DescriptionError> {
    Text::new(text).ok_or(DescriptionError::Rule("the name of a prop or a timeline is one line of up to 248 bytes"))
}

pub(crate) fn prop(prop: &Prop, locate: Locate) -> Result<Vec<Command>, DeriveError> {
    let &Prop { range, split_range, bearing, split_bearing, radius, .. } = prop;
    let mut commands = vec![
        Command::Prop { name: name(&prop.name)? },
        Command::PropReach {
            bearing,
            split_bearing: split_bearing.unwrap_or(bearing),
            range,
            split_range: split_range.unwrap_or(range),
            radius,
        },
    ];
    commands.extend(prop.slow_with.map(|Span { first, last }| Command::PropSlow { first, last }));
    if let Some(Route { ref path, smooth, way, head_start, facing, turn, tilts, drift, helm }) = prop.route {
        commands.push(Command::PropRoute { turn, path: locate(path)?, drift, smooth, tilts, way, head_start });
        commands.extend(facing.map(|yaw| Command::RouteFacing { yaw }));
        if let Some(Helm { sight, sharp, sharp_turn, braking, slowest, gain, fastest }) = helm {
            commands.push(Command::RouteHelm { sight, sharp, sharp_turn, braking, slowest, gain, fastest });
        }
    }
    for (timeline, moves) in &prop.timelines {
        commands.push(Command::Timeline { name: name(timeline)? });
        for &Move { ticks, by, turn, ref frames, hold, clip, once } in moves {
            commands.push(Command::Move { ticks: Count(ticks.into()), turn, xyz: by, hold, clip, once });
            commands.extend(frames.0.iter().map(|&FrameRun { first, last, times }| Command::MoveFrames {
                first,
                last,
                times,
            }));
        }
    }
    for it in &prop.parts {
        part(it, locate, &mut commands)?;
    }
    for it in &prop.copies {
        copy(it, &mut commands)?;
    }
    Ok(commands)
}

fn part(part: &Part, locate: Locate, commands: &mut Vec<Command>) -> Result<(), DeriveError> {
    commands.push(Command::Part {});
    commands
        .extend(part.cmds.iter().map(|words| Command::PartGfx { high: (words.0 >> 32) as u32, low: words.0 as u32 }));
    if let Some(Lights { ambient, color, direction, spin }) = part.lights {
        commands.push(Command::PartLights { spin_xy: spin, ambient, colour: color, xyz: direction });
    }
    if let Some(palette) = &part.palette {
        commands.push(Command::PartPalette { stride: palette.stride, at: locate(&palette.at)? });
    }
    if let Some(Texture { ref at, format, size, stride, mirrored }) = part.texture {
        commands.push(Command::PartTexture { stride, at: locate(at)?, format, size, mirrored });
    }
    if let Some(Pose { on, pos, rotation, spin, scale }) = part.pose {
        commands.push(Command::PartPose { on, xyz: pos, scale, turn_xyz: rotation, spin_xyz: spin });
    }
    if part.shadow {
        commands.push(Command::PartShadow {});
    }
    for list in &part.calls {
        commands.push(Command::PartCall { list: locate(list)? });
    }
    if let Some(Quad { from, to, z }) = part.quad {
        commands.push(Command::PartQuad { from_xy: from, to_xy: to, z });
    }
    if let Some(skeleton) = &part.skeleton {
        commands.push(Command::PartSkeleton { bones: locate(&skeleton.bones)?, clips: locate(&skeleton.clips)? });
    }
    conditions(&part.when, commands)
}

fn copy(copy: &Instance, commands: &mut Vec<Command>) -> Result<(), DeriveError> {
    let &Instance { id, pos, yaw, mirror_yaw, frame, wait, handed, .. } = copy;
    let mirror_yaw = mirror_yaw.unwrap_or(yaw.wrapping_neg());
    commands.push(Command::PropCopy { id, frame, xyz: pos, yaw, mirror_yaw, wait: Count(wait.into()), handed });
    if let Some(Circle { radius, step, phase }) = copy.circle {
        commands.push(Command::CopyCircle { phase, radius, step });
    }
    if let Some(Driving { speed, share, point, ref lanes, lane, weave }) = copy.drive {
        commands.push(Command::CopyDrive { speed, lane, weave, share, point });
        commands.extend(lanes.iter().map(|&(point, right)| Command::CopyLane { point, right }));
    }
    for timeline in &copy.plays {
        commands.push(Command::CopyPlays { name: name(timeline)? });
    }
    conditions(&copy.when, commands)
}

fn conditions(when: &When, commands: &mut Vec<Command>) -> Result<(), DeriveError> {
    if let Some(views) = &when.views {
        if views.0.is_empty() {
            return Err(DescriptionError::Rule("the `views` of a part or a copy must name some").into());
        }
        for (rows, directions) in &views.0 {
            commands.push(Command::WhenViews { first: *rows.start(), last: *rows.end(), directions: *directions });
        }
    }
    commands.extend(when.players.map(|Span { first, last }| Command::WhenPlayers { first, last }));
    commands.extend(when.ids.map(|Span { first, last }| Command::WhenIds { first, last }));
    commands.extend(when.beyond.map(|distance| Command::WhenBeyond { distance }));
    commands.extend(when.within.map(|distance| Command::WhenWithin { distance }));
    Ok(())
}
