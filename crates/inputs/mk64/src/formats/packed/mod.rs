//! Packed display lists: a one-byte opcode and a few arguments stand for up to five F3DEX commands.
//!
//! `form` is the one table. Packing reads an opcode's arguments back out of the commands, and accepts them only if
//! they unpack to those very commands, so it never changes anything silently. The decompilation's own [`Packer`] does.

mod packer;

use gfxlens_gbi::COMMAND_SIZE;
use gfxlens_gbi::memory::RDRAM_SIZE;

pub use self::packer::{Built, Loss, LossKind, Packer};

const END_OF_STREAM: u8 = 0xFF;
const LAST_OPCODE: u8 = 0x58;

const TILE_SYNC: u64 = 0xE800_0000_0000_0000;
const LOAD_SYNC: u64 = 0xE600_0000_0000_0000;
const ONE_TRIANGLE: u32 = 0xBF00_0000;
const TWO_TRIANGLES: u32 = 0xB100_0000;
const QUADRANGLE: u32 = 0xB500_0000;
/// The count and the byte length of a vertex load both grow with each vertex.
const PER_VERTEX: u32 = 0x410;
const LIGHT_SET_SIZE: u32 = 24;

/// Why a stream cannot be unpacked, or lists cannot be packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum PackedError {
    #[error("the packed lists have no end mark (0xFF) before the end of their segment")]
    Unterminated,
    #[error("the packed lists unpack to more than the console's memory")]
    TooLarge,
    #[error("no packed opcode stands for the command {command:016X} at offset {offset:#X}")]
    Unpackable { offset: usize, command: u64 },
    #[error("{0} bytes are not a whole number of commands")]
    PartialCommand(usize),
}

/// One of the six textures that packed lists can load and use.
#[derive(Clone, Copy)]
struct TextureShape {
    /// Format and texel size, in place for `G_SETTIMG` and `G_SETTILE`.
    format: u32,
    width: u32,
    height: u32,
}

const TEXTURES: [TextureShape; 6] = {
    let (rgba16, ia16) = (0x10 << 16, 0x70 << 16);
    [
        TextureShape { format: rgba16, width: 32, height: 32 },
        TextureShape { format: rgba16, width: 64, height: 32 },
        TextureShape { format: rgba16, width: 32, height: 64 },
        TextureShape { format: ia16, width: 32, height: 32 },
        TextureShape { format: ia16, width: 64, height: 32 },
        TextureShape { format: ia16, width: 32, height: 64 },
    ]
};

/// What an opcode stands for.
#[derive(Clone, Copy)]
enum Form {
    Fixed(u64),
    /// One of the sets of one light at the start of segment 9.
    Lights(u32),
    /// Sets up the render tile for a texture at this word of texture memory.
    Tile(TextureShape, u32),
    Load(TextureShape),
    /// Loads this many vertices into the slots from 0.
    Vertices(u32),
    VerticesAtSlot,
    Triangle,
    TrianglePair,
    Quadrangle,
    Call,
}

/// The game skips the opcodes that have no form.
fn form(opcode: u8) -> Option<Form> {
    Some(match opcode {
        0x00..=0x14 => Form::Lights(opcode.into()),
        0x15 => Form::Fixed(0xFC12_1824_FF33_FFFF), // texel x shade, alpha too
        0x16 | 0x2E => Form::Fixed(0xFC12_7E24_FFFF_F3F9), // texel x shade, texel alpha
        0x17 => Form::Fixed(0xFCFF_FFFF_FFFE_793C), // shade only
        0x18 => Form::Fixed(0xB900_031D_0055_2078), // opaque
        0x19 => Form::Fixed(0xB900_031D_0055_3078), // cut-out
        0x1A..=0x1F => Form::Tile(TEXTURES[usize::from(opcode - 0x1A)], 0),
        0x20..=0x25 => Form::Load(TEXTURES[usize::from(opcode - 0x20)]),
        0x26 => Form::Fixed(0xBB00_0001_FFFF_FFFF), // texture on
        0x27 => Form::Fixed(0xBB00_0000_0001_0001), // texture off
        0x28 => Form::VerticesAtSlot,
        0x29 => Form::Triangle,
        0x2A => Form::Fixed(0xB800_0000_0000_0000), // end of list
        0x2B => Form::Call,
        0x2C => Form::Tile(TEXTURES[0], 0x100),
        0x2D => Form::Fixed(0xBE00_0000_0000_0140), // cull by slots 0 to 7
        0x2F => Form::Fixed(0xB900_031D_0050_49D8), // translucent
        0x30 => Form::Quadrangle,
        0x33..=0x52 => Form::Vertices((opcode - 0x32).into()),
        0x53 => Form::Fixed(0xFCFF_FFFF_FFFC_F279), // texel only
        0x54 => Form::Fixed(0xB900_031D_0044_2D58), // opaque decal
        0x55 => Form::Fixed(0xB900_031D_0040_4DD8), // translucent decal
        0x56 => Form::Fixed(0xB700_0000_0000_2000), // cull back faces
        0x57 => Form::Fixed(0xB600_0000_0000_2000), // keep back faces
        0x58 => Form::TrianglePair,
        _ => return None,
    })
}

fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn split(command: u64) -> (u32, u32) {
    ((command >> 32) as u32, command as u32)
}

/// Where the doubled slots of corners a, b, c and d lie in a command's word. Packed, each takes five bits from bit 0.
const CORNER_SHIFTS: [u32; 4] = [17, 9, 1, 25];

fn spread_corners(packed: u32, corners: usize) -> u32 {
    (0..corners).map(|corner| (packed >> (5 * corner) & 31) << CORNER_SHIFTS[corner]).sum()
}

fn gather_corners(word: u32, corners: usize) -> u32 {
    (0..corners).map(|corner| (word >> CORNER_SHIFTS[corner] & 31) << (5 * corner)).sum()
}

impl Form {
    fn argument_size(self) -> usize {
        match self {
            Self::Fixed(_) | Self::Lights(_) => 0,
            Self::Tile(..) | Self::Vertices(_) | Self::Triangle | Self::Call => 2,
            Self::Load(_) | Self::Quadrangle => 3,
            Self::VerticesAtSlot | Self::TrianglePair => 4,
        }
    }

    /// Appends the commands. `arguments` holds the argument bytes as one little-endian number.
    fn unpack(self, arguments: u32, out: &mut Vec<u64>) {
        let nibble = |index: u32| arguments >> (4 * index) & 15;
        let half = arguments & 0xFFFF;
        let load_vertices = |count: u32, slot: u32| {
            join(0x0400_0000 | slot << 17 | (count * PER_VERTEX).wrapping_sub(1), 0x0400_0000 + 16 * half)
        };
        match self {
            Self::Fixed(command) => out.push(command),
            Self::Lights(set) => {
                let ambient = 0x0900_0000 + LIGHT_SET_SIZE * set;
                out.extend([0xBC00_0002_8000_0040, join(0x0386_0010, ambient + 8), join(0x0388_0010, ambient)]);
            }
            Self::Tile(TextureShape { format, width, height }, tmem) => {
                let wrapping = nibble(2) << 18 | nibble(3) << 14 | nibble(0) << 8 | nibble(1) << 4;
                let tile = join(0xF500_0000 | format | (width / 4) << 9 | tmem, wrapping);
                out.extend([TILE_SYNC, tile, join(0xF200_0000, (width - 1) << 14 | (height - 1) << 2)]);
            }
            Self::Load(TextureShape { format, width, height }) => {
                let image = join(0xFD00_0000 | format, 0x0500_0000 + ((arguments & 0xFF) << 11));
                let (tmem, tile) = (nibble(4), nibble(5) << 24);
                let block = join(0xF300_0000, tile | (width * height - 1) << 12 | (0x2000 / width));
                out.extend([image, TILE_SYNC, join(0xF500_0000 | format | tmem, tile), LOAD_SYNC, block]);
            }
            Self::Vertices(count) => out.push(load_vertices(count, 0)),
            Self::VerticesAtSlot => out.push(load_vertices(arguments >> 16 & 63, arguments >> 24 & 63)),
            Self::Triangle => out.push(join(ONE_TRIANGLE, spread_corners(half, 3))),
            Self::TrianglePair => {
                out.push(join(TWO_TRIANGLES | spread_corners(half, 3), spread_corners(arguments >> 16, 3)));
            }
            Self::Quadrangle => out.push(join(QUADRANGLE, spread_corners(arguments, 4))),
            Self::Call => out.push(join(0x0600_0000, 0x0700_0000 + 8 * half)),
        }
    }

    /// The arguments that `commands` would have had, if they began with this form.
    fn arguments_of(self, commands: &[u64]) -> u32 {
        let words = |index: usize| split(commands.get(index).copied().unwrap_or_default());
        let (high, low) = words(0);
        match self {
            Self::Fixed(_) | Self::Lights(_) => 0,
            Self::Tile(..) => {
                let field = |shift: u32| words(1).1 >> shift & 15;
                field(8) | field(4) << 4 | field(18) << 8 | field(14) << 12
            }
            Self::Load(_) => low >> 11 & 0xFF | (words(2).0 & 15) << 16 | (words(2).1 >> 24 & 15) << 20,
            Self::Vertices(_) => low >> 4 & 0xFFFF,
            Self::VerticesAtSlot => low >> 4 & 0xFFFF | (high >> 10 & 63) << 16 | (high >> 17 & 63) << 24,
            Self::Triangle => gather_corners(low, 3),
            Self::TrianglePair => gather_corners(high, 3) | gather_corners(low, 3) << 16,
            Self::Quadrangle => gather_corners(low, 4),
            Self::Call => low >> 3 & 0xFFFF,
        }
    }
}

/// Unpacks the stream at the start of `stream` into the bytes of segment 7.
pub fn unpack(stream: &[u8]) -> Result<Vec<u8>, PackedError> {
    let mut lists = Vec::new();
    unpack_each(stream, |_, commands| lists.extend(commands.iter().flat_map(|command| command.to_be_bytes())))?;
    Ok(lists)
}

/// Visits the position of each opcode that has a form, with the commands that it stands for.
fn unpack_each(stream: &[u8], mut visit: impl FnMut(usize, &[u64])) -> Result<(), PackedError> {
    let (mut rest, mut commands, mut total) = (stream, Vec::new(), 0);
    loop {
        let position = stream.len() - rest.len();
        let &opcode = rest.split_off_first().ok_or(PackedError::Unterminated)?;
        if opcode == END_OF_STREAM {
            return Ok(());
        }
        let Some(form) = form(opcode) else { continue };
        let arguments = rest.split_off(..form.argument_size()).ok_or(PackedError::Unterminated)?;
        commands.clear();
        form.unpack(arguments.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte)), &mut commands);
        total += commands.len();
        if total * COMMAND_SIZE > RDRAM_SIZE {
            return Err(PackedError::TooLarge);
        }
        visit(position, &commands);
    }
}

/// Packs the bytes of segment 7 into a stream, with its end mark.
pub fn pack(lists: &[u8]) -> Result<Vec<u8>, PackedError> {
    let (commands, []) = lists.as_chunks() else { return Err(PackedError::PartialCommand(lists.len())) };
    let commands: Vec<u64> = commands.iter().copied().map(u64::from_be_bytes).collect();
    let mut forms: Vec<(u8, Form)> = (0..=LAST_OPCODE).filter_map(|opcode| Some((opcode, form(opcode)?))).collect();
    forms.sort_by_key(|(_, form)| form.argument_size());

    let (mut stream, mut unpacked) = (Vec::new(), Vec::new());
    let mut done = 0;
    while let rest @ &[command, ..] = &commands[done..] {
        let found = forms.iter().find(|(_, form)| {
            unpacked.clear();
            form.unpack(form.arguments_of(rest), &mut unpacked);
            rest.starts_with(&unpacked)
        });
        let &(opcode, form) = found.ok_or(PackedError::Unpackable { offset: done * COMMAND_SIZE, command })?;
        stream.push(opcode);
        stream.extend(&form.arguments_of(rest).to_le_bytes()[..form.argument_size()]);
        done += unpacked.len();
    }
    stream.push(END_OF_STREAM);
    Ok(stream)
}

/// Reverses the corners of every face in `lists`, as mirror mode does so that faces still point outwards.
pub fn mirror(lists: &mut [u8]) {
    for command in lists.as_chunks_mut::<COMMAND_SIZE>().0 {
        let swaps: &[(usize, usize)] = match u32::from(command[0]) << 24 {
            ONE_TRIANGLE => &[(5, 7)],
            TWO_TRIANGLES => &[(1, 3), (5, 7)],
            QUADRANGLE => &[(4, 5), (6, 7)],
            _ => &[],
        };
        for &(first, second) in swaps {
            command.swap(first, second);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn bytes_of(commands: &[u64]) -> Vec<u8> {
        commands.iter().flat_map(|command| command.to_be_bytes()).collect()
    }

    #[test]
    fn each_form_has_its_literal_commands() {
        let cases: [(&[u8], &[u64]); 12] = [
            (&[0x02], &[0xBC000002_80000040, 0x03860010_09000038, 0x03880010_09000030]),
            (&[0x16], &[0xFC127E24_FFFFF3F9]),
            (&[0x1B, 0x61, 0x52], &[TILE_SYNC, 0xF5102000_00094160, 0xF2000000_000FC07C]),
            (&[0x1F, 0x50, 0x60], &[TILE_SYNC, 0xF5701000_00018050, 0xF2000000_0007C0FC]),
            (&[0x2C, 0x50, 0x50], &[TILE_SYNC, 0xF5101100_00014050, 0xF2000000_0007C07C]),
            (
                &[0x24, 3, 0, 0x71],
                &[0xFD700000_05001800, TILE_SYNC, 0xF5700001_07000000, LOAD_SYNC, 0xF3000000_077FF080],
            ),
            (&[0x28, 0x02, 0x01, 3, 4], &[0x04080C2F_04001020]),
            (&[0x52, 0x02, 0x01], &[0x040081FF_04001020]),
            (&[0x29, 0x41, 0x0C], &[0xBF000000_00020406]),
            (&[0x58, 0x41, 0x0C, 0xFF, 0x7F], &[0xB1020406_003E3E3E]),
            (&[0x30, 0x41, 0x0C, 0x02], &[0xB5000000_08020406]),
            (&[0x2B, 0x02, 0x01], &[0x06000000_07000810]),
        ];
        for (packed, commands) in cases {
            let stream = [packed, &[END_OF_STREAM]].concat();
            assert_eq!(unpack(&stream).unwrap(), bytes_of(commands), "{packed:02X?}");
            assert_eq!(pack(&bytes_of(commands)).unwrap(), stream);
        }
    }

    #[test]
    fn unknown_opcodes_are_skipped_and_the_end_mark_is_required() {
        assert_eq!(unpack(&[0x31, 0x59, 0xFE, 0x2A, 0xFF]).unwrap(), bytes_of(&[0xB8 << 56]));
        assert_eq!(unpack(&[0x2A]), Err(PackedError::Unterminated));
        assert_eq!(unpack(&[0x29, 0xFF]), Err(PackedError::Unterminated));
    }

    #[test]
    fn what_packing_would_change_is_refused() {
        let moved_origin = bytes_of(&[0xB8 << 56, TILE_SYNC, 0xF5101000_00014050, 0xF2000004_0007C07C]);
        assert_eq!(pack(&moved_origin), Err(PackedError::Unpackable { offset: 8, command: TILE_SYNC }));
    }

    #[test]
    fn mirroring_reverses_corners() {
        let mut lists = bytes_of(&[0xBF000000_00020406, 0xB1020406_00080A0C, 0xB5000000_08020406, 0x06000000_07020406]);
        mirror(&mut lists);
        assert_eq!(
            lists,
            bytes_of(&[0xBF000000_00060402, 0xB1060402_000C0A08, 0xB5000000_02080604, 0x06000000_07020406])
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn whatever_unpacks_packs_again(opcode in 0..=LAST_OPCODE, mut arguments: [u8; 4]) {
            if opcode == 0x28 {
                arguments[2] = arguments[2] % 32 + 1;
            }
            let size = form(opcode).map_or(0, Form::argument_size);
            let lists = unpack(&[&[opcode], &arguments[..size], &[END_OF_STREAM]].concat()).unwrap();
            prop_assert_eq!(unpack(&pack(&lists).unwrap()).unwrap(), lists);
        }
    }
}
