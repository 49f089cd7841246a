//! What the decompilation's build makes of segment 7.
//!
//! Its `tools/displaylist_packer` picks an opcode by a few bits of a command, takes the commands after it on trust, and
//! exits with success whatever it meets. The linker has fixed each list's address by then, so one command that is
//! dropped makes every call of a later list miss. Source: the behaviour of both versions of that tool.

use gfxlens_gbi::COMMAND_SIZE;

use super::{CORNER_SHIFTS, END_OF_STREAM, Form, PER_VERTEX, TEXTURES, form, join, split, unpack_each};

const G_VTX: u8 = 0x04;
const G_DL: u8 = 0x06;
const G_TRI2: u8 = 0xB1;
const G_QUAD: u8 = 0xB5;
const G_CLEARGEOMETRYMODE: u8 = 0xB6;
const G_SETGEOMETRYMODE: u8 = 0xB7;
const G_ENDDL: u8 = 0xB8;
const G_SETOTHERMODE_L: u8 = 0xB9;
const G_TEXTURE: u8 = 0xBB;
const G_CULLDL: u8 = 0xBE;
const G_TRI1: u8 = 0xBF;
const G_RDPLOADSYNC: u8 = 0xE6;
const G_RDPPIPESYNC: u8 = 0xE7;
const G_RDPTILESYNC: u8 = 0xE8;
const G_SETTILESIZE: u8 = 0xF2;
const G_LOADBLOCK: u8 = 0xF3;
const G_SETTILE: u8 = 0xF5;
const G_SETCOMBINE: u8 = 0xFC;
const G_SETTIMG: u8 = 0xFD;
/// No command has this opcode, and yet the packer takes it without a word.
const UNUSED_COMMAND: u8 = 0xD0;

/// Packed opcodes. The tiles and the loads are in the order of [`TEXTURES`].
const FIRST_TILE: u8 = 0x1A;
const UPPER_TILE: u8 = 0x2C;
const FIRST_LOAD: u8 = 0x20;
const NO_VERTICES: u8 = 0x32;
/// How many of the textures are RGBA16. As many in IA16 follow.
const SHAPES: u8 = 3;
/// Every load goes through tile 7 to the start of texture memory.
const LOAD_ARGUMENTS: u32 = 0x70 << 16;

/// Besides 0, a block may start at this `ult`. The original packer then takes it for IA16.
const IA_ORIGIN: u32 = 3;

/// A version of the decompilation's packer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packer {
    /// That of March 2023.
    Original,
    /// That of December 2025, which takes quadrangles and more render modes, and guesses at more.
    Revised,
}

/// Segment 7 after packing and unpacking.
#[derive(Clone, Debug, Default)]
pub struct Built {
    /// What the packer writes, with the end mark.
    pub stream: Vec<u8>,
    /// What the game unpacks, as far as the stream goes.
    pub lists: Vec<u8>,
    /// For each of those commands, the index of the one in the source that it comes from.
    pub sources: Vec<usize>,
    /// The commands that do not come back as they were written.
    pub losses: Vec<Loss>,
}

/// A command that packing does not keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    /// Its index in the source.
    pub index: usize,
    /// What becomes of it.
    pub kind: LossKind,
}

/// What packing does to a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LossKind {
    /// It comes back as this one.
    Changed(u64),
    /// It is left out in silence, with any that are taken for the rest of its group.
    Dropped,
    /// The packer prints an error.
    Rejected,
}

/// What one or a few commands are packed to.
#[derive(Clone, Copy)]
struct Piece {
    commands: usize,
    /// Without one, any arguments are still written, and the game takes them for opcodes.
    opcode: Option<u8>,
    arguments: u32,
    argument_size: usize,
    is_rejected: bool,
}

impl Piece {
    const DROPPED: Self = Self { commands: 1, opcode: None, arguments: 0, argument_size: 0, is_rejected: false };
    const REJECTED: Self = Self { is_rejected: true, ..Self::DROPPED };

    fn plain(opcode: Option<u8>) -> Self {
        Self { opcode, ..Self::DROPPED }
    }

    /// One command, with the arguments that this form has for it.
    fn of(opcode: u8, form: Form, rest: &[u64]) -> Self {
        Self { arguments: form.arguments_of(rest), argument_size: form.argument_size(), ..Self::plain(Some(opcode)) }
    }

    fn tile(opcode: Option<u8>, commands: usize, rest: &[u64]) -> Self {
        Self { opcode, commands, ..Self::of(FIRST_TILE, Form::Tile(TEXTURES[0], 0), rest) }
    }

    fn load(opcode: Option<u8>, commands: usize, rest: &[u64]) -> Self {
        let piece = Self::of(FIRST_LOAD, Form::Load(TEXTURES[0]), rest);
        Self { opcode, commands, arguments: piece.arguments & 0xFF | LOAD_ARGUMENTS, ..piece }
    }
}

fn opcode_of(command: u64) -> u8 {
    command.to_be_bytes()[0]
}

/// The commands of a packed opcode.
fn commands_of(opcode: u8, arguments: u32) -> Vec<u64> {
    let mut commands = Vec::new();
    if let Some(form) = form(opcode) {
        form.unpack(arguments, &mut commands);
    }
    commands
}

/// Of these opcodes, the one whose command ends with the same 16 bits. The packer looks at no others.
fn by_last_bits(opcodes: &[u8], command: u64) -> Option<u8> {
    let is_alike = |opcode: &u8| matches!(form(*opcode), Some(Form::Fixed(fixed)) if fixed as u16 == command as u16);
    opcodes.iter().copied().find(is_alike)
}

/// A slot past 31 is not cut to its five bits, and spills into the next corner.
fn spilling_corners(word: u32) -> u32 {
    (0..3).fold(0, |packed, corner| packed | (word >> CORNER_SHIFTS[corner] & 0x7F) << (5 * corner)) & 0xFFFF
}

/// Which of the three shapes a `G_LOADBLOCK` with this second word loads.
fn shape_of_block(low: u32) -> Option<u8> {
    (0..SHAPES).find(|shape| commands_of(FIRST_LOAD + shape, LOAD_ARGUMENTS).last().is_some_and(|&it| it as u32 == low))
}

impl Packer {
    /// Packs the bytes of segment 7, and unpacks them as the game does.
    pub fn build(self, lists: &[u8]) -> Built {
        let commands: Vec<u64> = lists.as_chunks().0.iter().copied().map(u64::from_be_bytes).collect();
        let mut built = Built::default();
        // Where each piece begins in the stream, and its commands.
        let mut pieces = Vec::new();
        let (mut done, mut is_tile_ia, mut unpacked) = (0, false, Vec::new());
        while done < commands.len() {
            let piece = self.piece(&commands[done..], is_tile_ia);
            let range = done..commands.len().min(done + piece.commands);
            if opcode_of(commands[done]) == G_RDPTILESYNC
                && let Some(opcode) = piece.opcode
            {
                is_tile_ia = (FIRST_TILE + SHAPES..FIRST_LOAD).contains(&opcode);
            }
            pieces.push((built.stream.len(), range.clone()));
            built.stream.extend(piece.opcode);
            built.stream.extend(&piece.arguments.to_le_bytes()[..piece.argument_size]);

            unpacked.clear();
            if let Some(form) = piece.opcode.and_then(form) {
                form.unpack(piece.arguments, &mut unpacked);
            }
            add_losses(done, &commands[range.clone()], &unpacked, piece.is_rejected, &mut built.losses);
            done = range.end;
        }
        built.stream.push(END_OF_STREAM);

        // A garbled stream may lose its end mark. What the game unpacks beyond it cannot be known.
        let mut piece = 0;
        let _ = unpack_each(&built.stream, |position, commands| {
            while pieces.get(piece + 1).is_some_and(|(start, _)| *start <= position) {
                piece += 1;
            }
            let sources = &pieces[piece].1;
            for (source, command) in (sources.start..).zip(commands) {
                built.lists.extend(command.to_be_bytes());
                built.sources.push(source.min(sources.end - 1));
            }
        });
        debug_assert_eq!(built.lists.len(), built.sources.len() * COMMAND_SIZE);
        built
    }

    /// The piece that `rest` begins with.
    fn piece(self, rest: &[u64], is_tile_ia: bool) -> Piece {
        let (command, is_revised) = (rest[0], self == Self::Revised);
        let (high, low) = split(command);
        match opcode_of(command) {
            G_VTX => {
                let count = ((high & 0xFFFF) + 1) / PER_VERTEX;
                Piece::of(NO_VERTICES + count as u8, Form::Vertices(count), rest)
            }
            G_DL => Piece::of(0x2B, Form::Call, rest),
            G_TRI1 => Piece { arguments: spilling_corners(low), ..Piece::of(0x29, Form::Triangle, rest) },
            G_TRI2 => {
                let arguments = spilling_corners(high) | spilling_corners(low) << 16;
                Piece { arguments, ..Piece::of(0x58, Form::TrianglePair, rest) }
            }
            G_QUAD if is_revised => Piece::of(0x30, Form::Quadrangle, rest),
            G_ENDDL => Piece::plain(Some(0x2A)),
            G_CULLDL => Piece::plain(Some(0x2D)),
            G_SETGEOMETRYMODE => Piece::plain(Some(0x56)),
            G_CLEARGEOMETRYMODE => Piece::plain(Some(0x57)),
            G_SETOTHERMODE_L => Piece::plain(self.render_mode(command)),
            G_SETCOMBINE => Piece::plain(self.combiner(command)),
            G_TEXTURE => match by_last_bits(&[0x26, 0x27], command) {
                // With any other scale, on becomes off and off becomes on.
                None if is_revised => Piece::plain(Some(if high & 0xFF == 0 { 0x26 } else { 0x27 })),
                None => Piece::REJECTED,
                opcode => Piece::plain(opcode),
            },
            G_RDPTILESYNC if is_revised => revised_tile(rest),
            G_RDPTILESYNC => original_tile(rest),
            G_SETTIMG if is_revised => revised_load(rest, is_tile_ia),
            G_SETTIMG => original_load(rest),
            G_RDPLOADSYNC | G_RDPPIPESYNC | G_LOADBLOCK if is_revised => Piece::DROPPED,
            // The game skips both of these.
            UNUSED_COMMAND => Piece::plain(Some(0xDD)),
            _ => Piece { opcode: Some(0xEE), ..Piece::REJECTED },
        }
    }

    fn render_mode(self, command: u64) -> Option<u8> {
        const ZMODE_XLU: u64 = 0x800;
        const ALPHA_CVG_SEL: u64 = 0x2000;
        let exact = by_last_bits(&[0x18, 0x19], command);
        if exact.is_some() || self == Self::Original {
            return exact;
        }
        match (command & ZMODE_XLU != 0, command & ALPHA_CVG_SEL != 0) {
            (true, true) => Some(0x55),
            (true, false) => Some(0x2F),
            (false, true) => Some(0x54),
            (false, false) => None,
        }
    }

    fn combiner(self, command: u64) -> Option<u8> {
        match (self, command as u16) {
            // Neither is the end of the combiner that the game unpacks for it.
            (Self::Revised, 0xFFFD) => Some(0x53),
            (Self::Revised, 0xF9FC) => Some(0x2E),
            _ => by_last_bits(&[0x15, 0x16, 0x17], command),
        }
    }
}

fn add_losses(first: usize, written: &[u64], unpacked: &[u64], is_rejected: bool, losses: &mut Vec<Loss>) {
    if is_rejected {
        losses.push(Loss { index: first, kind: LossKind::Rejected });
    } else if written.len() != unpacked.len() {
        losses.push(Loss { index: first, kind: LossKind::Dropped });
    } else {
        for (index, (written, &unpacked)) in (first..).zip(written.iter().zip(unpacked)) {
            if *written != unpacked {
                losses.push(Loss { index, kind: LossKind::Changed(unpacked) });
            }
        }
    }
}

/// Three commands, known by the first word of the second and the second word of the third.
fn original_tile(rest: &[u64]) -> Piece {
    let key = |commands: &[u64]| Some(join(split(*commands.get(1)?).0, split(*commands.get(2)?).1));
    let mut opcodes = (FIRST_TILE..FIRST_LOAD).chain([UPPER_TILE]);
    Piece::tile(opcodes.find(|&opcode| key(&commands_of(opcode, 0)) == key(rest)), 3, rest)
}

/// Five commands, known by the format in the first and by all of the last.
fn original_load(rest: &[u64]) -> Piece {
    const BLOCK: u32 = (G_LOADBLOCK as u32) << 24;
    let (high, low) = split(rest.get(4).copied().unwrap_or_default());
    let is_ia = split(rest[0]).0 & 0xFF_0000 == TEXTURES[usize::from(SHAPES)].format;
    let first_opcode = match high ^ BLOCK {
        0..=IA_ORIGIN if is_ia => Some(FIRST_LOAD + SHAPES),
        IA_ORIGIN => Some(FIRST_LOAD + SHAPES),
        0 => Some(FIRST_LOAD),
        _ => None,
    };
    let opcode = first_opcode.zip(shape_of_block(low)).map(|(first, shape)| first + shape);
    Piece { is_rejected: opcode.is_none(), ..Piece::load(opcode, 5, rest) }
}

/// A tile and then a size, with a few syncs between them. A texture of no known kind is taken for the first.
fn revised_tile(rest: &[u64]) -> Piece {
    const MAX_SYNCS: usize = 5;
    const FORMAT_BITS: u32 = 0xE0_0000;
    /// The third byte of a tile with rows of 8 words, at word 0x100 of texture memory.
    const UPPER_HALF: u8 = 0x11;
    let Some(&tile) = rest.get(1).filter(|&&command| opcode_of(command) == G_SETTILE) else {
        return Piece { commands: 2, ..Piece::REJECTED };
    };
    let is_sync = |command: &&u64| matches!(opcode_of(**command), G_RDPLOADSYNC | G_RDPPIPESYNC);
    let commands = 3 + rest[2..].iter().take(MAX_SYNCS).take_while(is_sync).count();
    let Some(&size) = rest.get(commands - 1).filter(|&&command| opcode_of(command) == G_SETTILESIZE) else {
        return Piece { commands, ..Piece::REJECTED };
    };
    let key = |tile: u64, size: u64| (split(tile).0 & FORMAT_BITS, size & 0xFF_FFFF);
    let fits =
        |opcode: &u8| matches!(commands_of(*opcode, 0)[..], [_, one, other] if key(one, other) == key(tile, size));
    let opcode = match (FIRST_TILE..FIRST_LOAD).find(fits) {
        Some(FIRST_TILE) if tile.to_be_bytes()[2] == UPPER_HALF => UPPER_TILE,
        opcode => opcode.unwrap_or(FIRST_TILE),
    };
    Piece::tile(Some(opcode), commands, rest)
}

/// All up to the next block, if that is near. The format is that of the last tile in the file, and not the image's.
fn revised_load(rest: &[u64], is_tile_ia: bool) -> Piece {
    const REACH: usize = 13;
    /// The fields of `G_LOADBLOCK`, in its two words.
    const ORIGIN: u32 = 0xFF_FFFF;
    const TILE_AND_SIZE: u32 = 0x07FF_FFFF;
    let Some(last) = rest.iter().take(REACH).position(|&command| opcode_of(command) == G_LOADBLOCK) else {
        return Piece { is_rejected: true, ..Piece::load(Some(FIRST_LOAD), REACH, rest) };
    };
    let (high, low) = split(rest[last]);
    let shape = shape_of_block(low & TILE_AND_SIZE).filter(|_| matches!(high & ORIGIN, 0 | IA_ORIGIN));
    let opcode = FIRST_LOAD + shape.unwrap_or(0) + if is_tile_ia { SHAPES } else { 0 };
    Piece { is_rejected: shape.is_none(), ..Piece::load(Some(opcode), last + 1, rest) }
}

#[cfg(test)]
mod tests {
    use super::LossKind::{Changed, Dropped, Rejected};
    use super::*;

    const END: u64 = 0xB800_0000_0000_0000;
    const TRIANGLE: u64 = 0xBF00_0000_0000_0204;
    const TRANSLUCENT: u64 = 0xB900_031D_0050_49D8;

    fn build(packer: Packer, commands: &[u64]) -> Built {
        packer.build(&commands.iter().flat_map(|command| command.to_be_bytes()).collect::<Vec<_>>())
    }

    #[test]
    fn each_version_keeps_changes_drops_or_rejects_a_command() {
        let cases = [
            (TRIANGLE, None, None),
            (TRANSLUCENT, Some(Dropped), None),
            (0xB500_0000_0602_0400, Some(Rejected), None),
            (0xE700_0000_0000_0000, Some(Rejected), Some(Dropped)),
            (0xFA00_0000_1122_3344, Some(Rejected), Some(Rejected)),
            (0xBB00_0001_8000_8000, Some(Rejected), Some(Changed(0xBB00_0000_0001_0001))),
            (0xB900_031D_0055_2048, Some(Dropped), Some(Changed(0xB900_031D_0044_2D58))),
        ];
        for (command, original, revised) in cases {
            let loss = |packer| build(packer, &[END, command, END]).losses.first().map(|loss| (loss.index, loss.kind));
            let expected = [original, revised].map(|kind| kind.map(|kind| (1, kind)));
            assert_eq!([Packer::Original, Packer::Revised].map(loss), expected, "{command:016X}");
        }
    }

    #[test]
    fn what_the_format_has_no_room_for_is_changed() {
        for (command, into) in [
            (0x0601_0000_0700_0010, 0x0600_0000_0700_0010), // a branch
            (0x0600_0000_0600_0010, 0x0600_0000_0700_0010), // a call in another segment
            (0x0408_0C2F_0400_0020, 0x0400_0C2F_0400_0020), // a first slot
            (0xB700_0000_0002_0000, 0xB700_0000_0000_2000), // lighting
        ] {
            assert_eq!(build(Packer::Original, &[command]).losses, [Loss { index: 0, kind: Changed(into) }]);
        }
    }

    #[test]
    fn a_dropped_command_moves_all_that_follows() {
        let built = build(Packer::Original, &[TRIANGLE, TRANSLUCENT, END]);
        assert_eq!(built.sources, [0, 2]);
        assert_eq!(built.lists[8..], END.to_be_bytes());
    }

    #[test]
    fn a_load_without_its_block_swallows_what_follows_and_leaves_its_arguments() {
        let mut commands = commands_of(FIRST_LOAD, LOAD_ARGUMENTS | 0x2A);
        assert_eq!(build(Packer::Original, &commands).losses, []);
        commands[4] = TRIANGLE;
        let built = build(Packer::Original, &commands);
        assert_eq!(built.losses, [Loss { index: 0, kind: Rejected }]);
        assert_eq!(built.stream, [0x2A, 0x00, 0x70, END_OF_STREAM]);
        assert_eq!(built.lists[..8], END.to_be_bytes());
    }
}
