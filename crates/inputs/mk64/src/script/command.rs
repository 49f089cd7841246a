//! The one table of commands, from which their bytes and their text are both read and written.
//!
//! A command is its opcode, its length in bytes, some zeroes, its operands in order, and zeroes up to a whole word.
//! People store scripts, so a row of the table never changes; anything new gets a new opcode.

use std::fmt;

use gfxlens_gbi::memory::{Segment, SegmentedAddr};

use super::Fault;
use super::operand::{Count, MatrixKind, Operand, Role, Text, Tokens};
use crate::description::{ActorKind, Anchor, Color, Directions, Pass, TexelFormat, Way};

const WORD_SIZE: usize = 4;
/// The opcode and the length.
const HEADER_SIZE: usize = 2;

macro_rules! commands {
    ($($(#[$doc:meta])* $opcode:literal $name:literal [$zeroes:literal] $variant:ident { $($field:ident: $type:ty),* })*) => {
        /// One command of a level script. Its `Display` is its line in the text form.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        #[expect(missing_docs, reason = "each command's text covers its operands")]
        pub enum Command {
            $($(#[$doc])* $variant { $($field: $type),* },)*
        }

        /// Each command's name, with the names of its operands.
        pub(super) const USAGE: &[(&str, &[&str])] = &[$(($name, &[$(stringify!($field)),*])),*];

        impl Command {
            /// The command without its length and its padding.
            fn write(&self) -> Vec<u8> {
                let mut out = Vec::new();
                match self {
                    $(Self::$variant { $($field),* } => {
                        out.push($opcode);
                        out.resize(HEADER_SIZE + $zeroes, 0);
                        $($field.write(&mut out);)*
                    })*
                }
                out
            }

            fn read(opcode: u8, mut bytes: &[u8]) -> Option<Result<Self, String>> {
                let mut read = || Ok(Some(match opcode {
                    $($opcode => {
                        bytes = bytes.get(HEADER_SIZE + $zeroes..).unwrap_or_default();
                        Self::$variant { $($field: Operand::read(&mut bytes)?),* }
                    })*
                    _ => return Ok(None),
                }));
                read().transpose()
            }

            /// `None` if no command has the name.
            pub(super) fn parse(name: &str, tokens: &mut Tokens) -> Option<Result<Self, String>> {
                let mut parse = || Ok(Some(match name {
                    $($name => Self::$variant { $($field: Operand::parse(tokens)?),* },)*
                    _ => return Ok(None),
                }));
                parse().transpose()
            }

            fn words(&self) -> (&'static str, Vec<String>) {
                match self {
                    $(Self::$variant { $($field),* } => ($name, vec![$($field.print()),*]),)*
                }
            }
        }
    };
}

commands! {
    /// Copies a range of the ROM to an absolute address.
    0x01 "copy_to_ram" [2] CopyToRam { ram: SegmentedAddr, start: u32, end: u32 }
    /// Copies a range of the ROM.
    0x02 "copy" [1] Copy { segment: Segment, start: u32, end: u32 }
    /// Decodes a MIO0 block of the ROM.
    0x03 "decode_rom" [1] DecodeRom { segment: Segment, start: u32, end: u32 }
    /// Decodes a MIO0 block that is already loaded.
    0x04 "decode" [1] Decode { segment: Segment, from: SegmentedAddr }
    /// Unpacks packed lists. Mirror mode reverses their faces.
    0x05 "unpack" [1] Unpack { segment: Segment, from: SegmentedAddr }
    /// Adds a driving line.
    0x06 "path" [2] Path { at: SegmentedAddr }
    /// Gives an array of coordinates to the routine that the item table has for an id.
    0x07 "place" [1] Place { item: u8, at: SegmentedAddr }
    /// Fills segment 5 from a texture list.
    0x08 "texture_list" [2] TextureList { at: SegmentedAddr }
    /// Decodes a MIO0 texture onto the end of segment 5.
    0x09 "texture" [0] Texture { size: u16, start: u32 }
    /// Copies a texture onto the end of segment 5.
    0x0A "raw_texture" [0] RawTexture { size: u16, start: u32 }
    /// Calls a routine.
    0x0B "call" [2] Call { routine: SegmentedAddr }

    /// Sets the ROM offset that bank offsets count from.
    0x10 "bank" [2] Bank { start: u32 }
    /// Decodes a block of the bank onto the end of a segment.
    0x11 "append" [1] Append { segment: Segment, bank_offset: u32 }
    /// Turns a segment of 14-byte vertices into one that the RSP can load. Mirror mode negates their x.
    0x12 "expand" [1] Expand { segment: Segment, count: Count }
    /// Takes a segment as linked from source.
    0x13 "bind" [1] Bind { segment: Segment }
    /// Forgets a segment.
    0x14 "release" [1] Release { segment: Segment }
    /// In mirror mode, negates x in a segment of 16-byte vertices.
    0x15 "mirror_vertices" [1] MirrorVertices { segment: Segment }
    /// In mirror mode, reverses the faces in a segment of lists.
    0x16 "mirror_faces" [1] MirrorFaces { segment: Segment }
    /// In mirror mode, does both to whatever else the steps and surfaces reach.
    0x17 "mirror_rest" [2] MirrorRest {}
    /// Adds the lists of a surface map to the surface mesh.
    0x18 "surface_map" [2] SurfaceMap { at: SegmentedAddr }
    /// Adds one list to the surface mesh, with no section.
    0x19 "surface_list" [1] SurfaceList { surface: u8, list: SegmentedAddr }

    /// Names the course.
    0x20 "name" [2] Name { text: Text }
    /// Gives its name in file names.
    0x21 "file_name" [2] FileName { text: Text }
    /// Sets the clip planes.
    0x22 "clip" [2] Clip { near: f32, far: f32 }
    /// Sets the colours of the sky.
    0x23 "sky" [2] Sky { top: Color, above: Color, below: Color, bottom: Color }
    /// Sets where a race begins.
    0x24 "start" [0] Start { yaw: u16, xyz: [f32; 3] }
    /// Places the banner, with its lists as seen from greater z and from lesser z.
    0x25 "banner" [2] Banner { xyz: [f32; 3], front: SegmentedAddr, back: SegmentedAddr }
    /// Sets the fog colour for the banner.
    0x26 "banner_fog" [2] BannerFog { colour: Color }
    /// Says where a shared model is.
    0x27 "model" [1] Model { role: Role, at: SegmentedAddr }
    /// Keeps the start's camera at its full distance.
    0x28 "start_clear_behind" [2] StartClearBehind {}

    /// Chooses the pass that the next steps belong to.
    0x30 "pass" [1] Pass { pass: Pass }
    /// A step that issues one display-list command.
    0x31 "gfx" [2] Gfx { high: u32, low: u32 }
    /// A step that loads the model-view matrix.
    0x32 "matrix" [1] Matrix { kind: MatrixKind, height: f32 }
    /// A step that calls a list.
    0x33 "draw" [2] Draw { list: SegmentedAddr }
    /// A step that calls the view's entry in a table of master lists.
    0x34 "master" [1] Master { sections: u8, table: SegmentedAddr }
    /// A step that calls a list at a place, turned and scaled.
    0x35 "object" [2] Object { list: SegmentedAddr, xyz: [f32; 3], scale_xyz: [f32; 3], turn_xyz: [u16; 3] }
    /// A step that sets the fog's colour and range.
    0x36 "fog" [0] Fog { from: i16, to: i16, colour: Color }
    /// Limits the last step to some views. Several of these add up.
    0x38 "in_views" [2] InViews { first: u8, last: u8, directions: Directions }
    /// The same, in place of those in mirror mode.
    0x39 "in_mirror_views" [2] InMirrorViews { first: u8, last: u8, directions: Directions }
    /// Limits the last step to a camera with no floor below, or at a wall.
    0x3A "if_outside" [2] IfOutside {}
    /// Limits the last step to a low camera.
    0x3B "if_camera_below" [2] IfCameraBelow { height: f32 }
    /// Limits the last step to a high kart.
    0x3C "if_kart_above" [2] IfKartAbove { height: f32 }
    /// Limits the last step to some numbers of players.
    0x3D "if_players" [0] IfPlayers { first: u8, last: u8 }

    /// After loading, ends a list at once.
    0x40 "nullify" [2] Nullify { list: SegmentedAddr }
    /// After loading, sets the alpha of a list's vertices.
    0x41 "fade" [1] Fade { alpha: u8, list: SegmentedAddr }
    /// After loading, sets their colour too.
    0x42 "recolour" [1] Recolour { alpha: u8, list: SegmentedAddr, colour: Color }
    /// After loading, turns the light of a `Lights1`.
    0x43 "relight" [2] Relight { lights: SegmentedAddr, xyz: [i8; 3] }
    /// Moves a list's first tile in each tick.
    0x44 "scroll" [0] Scroll { step: i16, list: SegmentedAddr }
    /// Shakes it.
    0x45 "jitter" [2] Jitter { list: SegmentedAddr }
    /// On maps, puts a list and all that it calls behind the rest.
    0x46 "far_copy" [2] FarCopy { list: SegmentedAddr }

    /// Defines a kind of actor, which the next commands complete.
    0x50 "actor" [1] Actor { kind: ActorKind, range: f32, yaw: u16 }
    /// Adds a list to its model.
    0x51 "actor_list" [2] ActorList { list: SegmentedAddr }
    /// Adds a list to the model of one record id. Address 0 adds the id alone.
    0x52 "actor_list_for" [0] ActorListFor { id: i16, list: SegmentedAddr }
    /// Gives it a shadow.
    0x53 "actor_shadow" [2] ActorShadow { range: f32, scale: f32 }
    /// Scales the shadow by record id. Ids that get none have 1.
    0x54 "actor_shadow_for" [0] ActorShadowFor { id: i16, scale: f32 }
    /// Has it load the shared palette.
    0x55 "actor_palette" [2] ActorPalette {}
    /// Gives a piranha plant its frames.
    0x56 "actor_frames" [2] ActorFrames { at: SegmentedAddr }
    /// Adds views in which it is its first list.
    0x57 "actor_near_views" [2] ActorNearViews { first: u8, last: u8, directions: Directions }
    /// Places the last actor at each record of an array.
    0x58 "spawn" [2] Spawn { at: SegmentedAddr }
    /// Places the last actor once.
    0x59 "spawn_at" [0] SpawnAt { xyz: [i16; 3] }
    /// Limits the last actor to some numbers of players.
    0x5A "actor_players" [0] ActorPlayers { first: u8, last: u8 }
    /// Turns it about y in each tick.
    0x5B "actor_spin" [0] ActorSpin { step: i16 }
    /// Has it go round a point that is one radius south of its record.
    0x5C "actor_circle" [0] ActorCircle { phase: u16, radius: f32, step: f32 }
    /// Draws its lists from this one on with both faces.
    0x5D "actor_two_sided" [1] ActorTwoSided { from: u8 }
    /// Keeps the records with these ids from turning to the camera.
    0x5E "actor_still_ids" [0] ActorStillIds { first: u8, last: u8 }
    /// Sets the height of its shadow above the floor.
    0x5F "actor_shadow_lift" [2] ActorShadowLift { height: f32 }

    /// Begins a prop, which the next commands complete.
    0x60 "prop" [2] Prop { name: Text }
    /// Says how near and how far round its copies are drawn.
    0x61 "prop_reach" [2] PropReach { bearing: u16, split_bearing: u16, range: f32, split_range: f32, radius: f32 }
    /// Gives it a line to drive along.
    0x62 "prop_route" [0] PropRoute { turn: u16, path: SegmentedAddr, drift: f32, smooth: bool, tilts: bool, way: Way, head_start: u8 }
    /// Begins one of its timelines.
    0x63 "timeline" [2] Timeline { name: Text }
    /// Adds a move to that.
    0x64 "move" [2] Move { ticks: Count, turn: i32, xyz: [f32; 3], hold: u8, clip: u8, once: bool }
    /// Adds frames to that move.
    0x65 "move_frames" [2] MoveFrames { first: u8, last: u8, times: u8 }
    /// Begins a part of the prop.
    0x66 "part" [2] Part {}
    /// Has it issue a command.
    0x67 "part_gfx" [2] PartGfx { high: u32, low: u32 }
    /// Has it load lights.
    0x68 "part_lights" [0] PartLights { spin_xy: [i16; 2], ambient: Color, colour: Color, xyz: [i8; 3] }
    /// Has it load a palette.
    0x69 "part_palette" [0] PartPalette { stride: u16, at: SegmentedAddr }
    /// Has it load a texture.
    0x6A "part_texture" [0] PartTexture { stride: u16, at: SegmentedAddr, format: TexelFormat, size: [u8; 2], mirrored: bool }
    /// Places it.
    0x6B "part_pose" [1] PartPose { on: Anchor, xyz: [f32; 3], scale: f32, turn_xyz: [u16; 3], spin_xyz: [i16; 3] }
    /// Has it call the shared shadow.
    0x6C "part_shadow" [2] PartShadow {}
    /// Has it call a list.
    0x6D "part_call" [2] PartCall { list: SegmentedAddr }
    /// Has it draw a rectangle.
    0x6E "part_quad" [0] PartQuad { from_xy: [i8; 2], to_xy: [i8; 2], z: i8 }
    /// Has it draw a jointed model.
    0x6F "part_skeleton" [2] PartSkeleton { bones: SegmentedAddr, clips: SegmentedAddr }
    /// Adds a copy of the prop.
    0x70 "prop_copy" [0] PropCopy { id: u8, frame: u8, xyz: [f32; 3], yaw: u16, mirror_yaw: u16, wait: Count, handed: bool }
    /// Has it walk in a circle.
    0x71 "copy_circle" [0] CopyCircle { phase: u16, radius: f32, step: f32 }
    /// Has it drive along the route.
    0x72 "copy_drive" [2] CopyDrive { speed: f32, lane: f32, weave: f32, share: [u8; 2], point: i16 }
    /// Has it keep to one side from a point on.
    0x73 "copy_lane" [0] CopyLane { point: i16, right: f32 }
    /// Has it play a timeline.
    0x74 "copy_plays" [2] CopyPlays { name: Text }
    /// Limits the last part or copy to some views. Several of these add up.
    0x75 "when_views" [2] WhenViews { first: u8, last: u8, directions: Directions }
    /// Limits it to some numbers of players.
    0x76 "when_players" [0] WhenPlayers { first: u8, last: u8 }
    /// Limits it to some ids.
    0x77 "when_ids" [0] WhenIds { first: u8, last: u8 }
    /// Limits it to a distance or more.
    0x78 "when_beyond" [2] WhenBeyond { distance: f32 }
    /// Limits it to less than a distance.
    0x79 "when_within" [2] WhenWithin { distance: f32 }
    /// Slows the prop for some numbers of players.
    0x7A "prop_slow" [0] PropSlow { first: u8, last: u8 }
    /// Says which way the copies on its route face at first.
    0x7B "route_facing" [0] RouteFacing { yaw: u16 }
    /// Has them steer as a boat does.
    0x7C "route_helm" [1] RouteHelm { sight: u8, sharp: u16, sharp_turn: u16, braking: f32, slowest: f32, gain: f32, fastest: f32 }

    /// Begins the clouds or the stars.
    0x80 "sky_sprites" [0] SkySprites { stride: u16, at: SegmentedAddr, format: TexelFormat, size: [u8; 2], all_round: bool, split_drop: i16 }
    /// Adds one.
    0x81 "sky_sprite" [0] SkySprite { bearing: u16, height: i16, percent: i16, picture: u8 }
    /// Adds two alphas for a sprite to flicker between.
    0x82 "sky_twinkle" [0] SkyTwinkle { alphas: [u8; 2] }
}

impl Command {
    /// Its bytes in a script.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = self.write();
        bytes.resize(bytes.len().next_multiple_of(WORD_SIZE), 0);
        bytes[1] = bytes.len() as u8;
        bytes
    }

    /// The command at the start of `script`, and its length. Only what encodes to the same bytes is accepted.
    pub(super) fn decode(script: &[u8]) -> Result<(Self, usize), Fault> {
        let &[opcode, stated, ..] = script else { return Err(Fault::CutShort) };
        let bytes = script.get(..stated.into()).unwrap_or(script);
        // Only a text needs the stated length. The other operands are read as far as they go.
        let is_text = matches!(
            Self::read(opcode, &[]),
            Some(Ok(Self::Name { .. }
                | Self::FileName { .. }
                | Self::Prop { .. }
                | Self::Timeline { .. }
                | Self::CopyPlays { .. }))
        );
        let read = Self::read(opcode, if is_text { bytes } else { script }).ok_or(Fault::UnknownOpcode(opcode))?;
        if bytes.len() < stated.into() && (is_text || read.is_err()) {
            return Err(Fault::CutShort);
        }
        let command = read.map_err(Fault::Operand)?;
        let encoded = command.encode();
        match encoded.len() {
            length if length != usize::from(stated) => Err(Fault::Length { opcode, stated, length }),
            length if length > script.len() => Err(Fault::CutShort),
            _ if encoded != bytes => Err(Fault::Padding),
            length => Ok((command, length)),
        }
    }

    /// 0 if it stands alone, 1 if it completes such a command, and 2 if it completes one of those. The text form indents by it.
    pub(super) fn depth(&self) -> usize {
        match self.write()[0] {
            0x26
            | 0x28
            | 0x38..=0x3D
            | 0x51..=0x57
            | 0x5A..=0x5F
            | 0x61..=0x63
            | 0x66
            | 0x70
            | 0x7A..=0x7C
            | 0x81
            | 0x82 => 1,
            0x64..=0x79 => 2,
            _ => 0,
        }
    }

    /// Whether it puts bytes in memory, and says nothing of what they mean.
    pub(super) fn is_load(&self) -> bool {
        matches!(self.write()[0], 0x01..=0x05 | 0x08..=0x0A | 0x10..=0x16)
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, operands) = self.words();
        f.pad(format!("{name} {}", operands.join(", ")).trim_end())
    }
}
