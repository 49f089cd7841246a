//! Models of our own for the game's shared ones, which only a ROM has. They show where things are, and no more.
//!
//! They lie at the start of segment 0xD, which is empty when they are needed.

use gfxlens_gbi::combiner::Cycle;
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::other_mode::RenderMode;
use gfxlens_gbi::{COMMAND_SIZE, Combiner, Command, GeometryMode, Vertex, rdp};

use super::mode_lists;
use crate::description::{Place, TexelFormat, Track};
use crate::lists::{MICROCODE, TEXTURE_ON, Walker};
use crate::segments::{SHARED, Segments};

const TEXTURE_OFF: Command = Command::Texture { scale: [u16::MAX; 2], level: 0, tile: 0, on: false };
const SYNC: Command = Command::Rdp(rdp::Command::SyncPipe);
const SHADOW_COLOR: [u8; 4] = [0, 0, 0, 110];
/// The width and height of the star's I4 texels.
const STAR_SIDE: u8 = 16;

/// A flat face: its corners, anticlockwise from the front, and its colour.
type Face = ([[i16; 3]; 4], [u8; 4]);

/// The bytes of the stand-ins, and where each is.
#[derive(Default)]
struct Block {
    bytes: Vec<u8>,
}

pub(super) fn encoded(commands: &[Command]) -> Vec<u8> {
    commands.iter().flat_map(|command| MICROCODE.encode(command).expect("F3DEX has these").to_be_bytes()).collect()
}

impl Block {
    fn add(&mut self, bytes: &[u8]) -> SegmentedAddr {
        let at = SHARED.at(self.bytes.len() as u32);
        self.bytes.extend(bytes);
        at
    }

    /// A list that shades faces. Without a render mode it takes its caller's.
    fn model(&mut self, mode: Option<RenderMode>, faces: &[Face]) -> SegmentedAddr {
        let mut list = vec![SYNC, TEXTURE_OFF, Combiner::new([Cycle::SHADE; 2]).into()];
        list.extend(mode.map(Command::from));
        list.push(Command::clear_geometry_mode(GeometryMode::LIGHTING));
        for batch in faces.chunks(MICROCODE.row().vertex_slots / 4) {
            let corners = batch
                .iter()
                .flat_map(|&(corners, color)| corners.map(|position| Vertex { position, color, ..Vertex::default() }));
            let address = self.add(&corners.flat_map(|corner| corner.encode()).collect::<Vec<_>>());
            list.push(Command::Vertices { address, first: 0, count: 4 * batch.len() as u8 });
            for at in (0..).step_by(4).take(batch.len()) {
                list.push(Command::TrianglePair { first: [at, at + 1, at + 2], second: [at, at + 2, at + 3] });
            }
        }
        // The next model may count on the modes of a textured one.
        list.extend([SYNC, TEXTURE_ON, Combiner::new([Cycle::MODULATE; 2]).into(), Command::End]);
        self.add(&encoded(&list))
    }
}

fn reversed((mut corners, color): Face) -> Face {
    corners.reverse();
    (corners, color)
}

/// Two rows of checks where the game's cloth hangs, facing +z.
fn banner() -> Vec<Face> {
    const CHECK: [i16; 2] = [16, 15];
    let mut faces = Vec::new();
    for (row, y) in [85, 100].into_iter().enumerate() {
        for (column, x) in (-80..80).step_by(CHECK[0] as usize).enumerate() {
            let (right, top) = (x + CHECK[0], y + CHECK[1]);
            let color = if (row + column).is_multiple_of(2) { [240, 240, 240, 255] } else { [200, 48, 40, 255] };
            faces.push(([[x, y, 0], [right, y, 0], [right, top, 0], [x, top, 0]], color));
        }
    }
    faces
}

/// With a colour for each axis.
fn cube(half: i16, colors: [[u8; 4]; 3]) -> Vec<Face> {
    let mut faces = Vec::new();
    for (axis, color) in colors.into_iter().enumerate() {
        let corners =
            [[half, -half, -half], [half, half, -half], [half, half, half], [half, -half, half]].map(|mut corner| {
                corner.rotate_right(axis);
                corner
            });
        faces.extend([(corners, color), reversed((corners.map(|corner| corner.map(|it| -it)), color))]);
    }
    faces
}

/// An octagon in the x-y plane, facing -z.
fn blot() -> Vec<Face> {
    let strips = [
        [[-7, 3], [-3, 7], [3, 7], [7, 3]],
        [[-7, -3], [-7, 3], [7, 3], [7, -3]],
        [[-3, -7], [-7, -3], [7, -3], [3, -7]],
    ];
    strips.map(|corners| (corners.map(|[x, y]| [x, y, 0]), SHADOW_COLOR)).into()
}

/// A spot that fades towards its edge.
fn star() -> Vec<u8> {
    const BRIGHTEST: i16 = 15;
    /// Above that, so that the core is flat.
    const PEAK: i16 = 17;
    /// It loses one level for this much of the squared distance, in half texels.
    const SPREAD: i16 = 6;
    let texel = |x: u8, y: u8| {
        let [across, down] = [x, y].map(|it| (2 * i16::from(it) + 1 - i16::from(STAR_SIDE)).pow(2));
        (PEAK - (across + down) / SPREAD).clamp(0, BRIGHTEST) as u8
    };
    (0..STAR_SIDE).flat_map(|y| (0..STAR_SIDE).step_by(2).map(move |x| texel(x, y) << 4 | texel(x + 1, y))).collect()
}

/// Whether segment 0xD has nothing at an address that is in it.
pub(super) fn lacks(segments: &Segments, at: SegmentedAddr) -> bool {
    at.segment() == SHARED && segments.read(at, 1).ok().is_none_or(|opcode| opcode == [0])
}

/// Writes bytes where segment 0xD has none, zeroes or the same, as a packed image has. Tells whether they are there now.
pub(super) fn put(segments: &mut Segments, at: SegmentedAddr, bytes: &[u8]) -> bool {
    let old = segments.rest(at).unwrap_or_default();
    if !old.starts_with(bytes) && old.iter().take(bytes.len()).any(|&byte| byte != 0) {
        return false;
    }
    let size = segments.by_number.get(&SHARED).map_or(0, Vec::len);
    let growth = (at.offset() as usize + bytes.len()).saturating_sub(size);
    segments.append(SHARED, &vec![0; growth]).is_ok() && segments.write(at, bytes).is_ok()
}

/// Gives a track stand-ins for the shared models that it uses and lacks. Tells where those are.
pub(super) fn supply(track: &mut Track, segments: &mut Segments, walker: &mut Walker) -> Vec<SegmentedAddr> {
    mode_lists::supply(track, segments, walker);

    let mut block = Block::default();
    let (opaque, translucent) = (Some(RenderMode::AA_ZB_OPA_SURF), Some(RenderMode::ZB_CLD_SURF));
    let front = block.model(opaque, &banner());
    let back = block.model(opaque, &banner().into_iter().map(reversed).collect::<Vec<_>>());
    let item_box = block.model(None, &cube(4, [[255, 96, 208, 160], [96, 224, 255, 160], [255, 232, 96, 160]]));
    let mark = block.model(opaque, &cube(1, [[255; 4]; 3]));
    let square = block.model(translucent, &[([[-4, 0, 4], [4, 0, 4], [4, 0, -4], [-4, 0, -4]], SHADOW_COLOR)]);
    let shadow = block.model(translucent, &blot());
    let star = block.add(&star());
    debug_assert!(block.bytes.len().is_multiple_of(COMMAND_SIZE));

    let Track { models, spawns, props, banner, sky_sprites, .. } = track;
    let mut wanted: Vec<(&mut Place, SegmentedAddr)> = Vec::new();
    if banner.is_some() {
        for lists in [&mut models.banner, &mut models.fogged_banner].into_iter().flatten() {
            wanted.extend(lists.iter_mut().zip([front, back]));
        }
    }
    if spawns.iter().any(|actors| actors.kind.is_item_box()) {
        for (place, own) in
            [(&mut models.item_box, item_box), (&mut models.question_mark, mark), (&mut models.item_box_shadow, square)]
        {
            wanted.extend(place.as_mut().map(|place| (place, own)));
        }
    }
    if spawns.iter().any(|it| it.shadow.is_some()) || props.iter().flat_map(|prop| &prop.parts).any(|part| part.shadow)
    {
        wanted.extend(models.shadow.as_mut().map(|place| (place, shadow)));
    }
    wanted.retain(|(place, _)| place.address.is_some_and(|at| lacks(segments, at)));
    // Texels may begin with zeroes, so only the segment's size tells that they are missing.
    if let Some(texture) = sky_sprites.as_mut().map(|sky| &mut sky.texture)
        && (texture.format, texture.size, texture.stride) == (TexelFormat::I4, [STAR_SIDE; 2], 0)
        && texture.at.address.is_some_and(|at| at.segment() == SHARED && segments.read(at, 1).is_err())
    {
        wanted.push((&mut texture.at, star));
    }

    if wanted.is_empty() || !put(segments, SHARED.at(0), &block.bytes) {
        return Vec::new();
    }
    for (place, own) in &mut wanted {
        **place = (*own).into();
    }
    wanted.into_iter().map(|(_, own)| own).collect()
}
