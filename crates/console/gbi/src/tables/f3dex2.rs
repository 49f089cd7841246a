//! F3DEX2, which renumbers every command, and F3DZEX as its differences.

use super::{
    BRANCH_SLOT, FOG_MULTIPLIER, IsColorCopy, LOW_QUARTER, LOWER_SLOTS, OffsetInRecord, TEXTURE_SCALE, UPPER_SLOTS,
    branch_slot_copy,
};
use crate::field::{Always, Field, LOW_HALF, Linear, OPCODE, Operand, WHOLE_WORD, bit, bits};
use crate::{Command, GeometryMode, LookAtAxis, ModeHalf, rdp};

/// What a `G_MOVEMEM` writes to, and where in it, in units of eight bytes.
pub(super) const BLOCK: Field = bits(32, 8);
pub(super) const BLOCK_OFFSET: Field = bits(40, 8);
/// How much it writes, in the same units, less one.
pub(super) const LENGTH: Field = bits(51, 5);
/// What a `G_MOVEWORD` writes to, and where in it.
pub(crate) const TARGET: Field = bits(48, 8);
pub(crate) const OFFSET: Field = bits(32, 16);
const OFFSET_IN_PLANE: Field = bits(32, 3);
const NO_PUSH: Field = bits(48, 8);
const VERTEX_COUNT: Field = bits(44, 8);
const MODE_WIDTH: Linear = bits(32, 8).plus(-1);

/// Bytes of RSP memory for a light.
const LIGHT_SIZE: u32 = 24;

pub(super) const fn length(bytes: u32) -> u64 {
    LENGTH.put((bytes - 1) / 8)
}

table! {
    /// F3DEX2.
    Base: Command by OPCODE;
    0x01 G_VTX => Vertices { address: LOW_HALF, count: VERTEX_COUNT, first: FirstSlot };
    0x02 G_MODIFYVTX => ModifyVertex { slot: OFFSET.times(2), attribute: TARGET, value: LOW_HALF };
    0x03 G_CULLDL => CullList { first: bits(32, 16).times(2), last: bits(0, 16).times(2) };
    0x04 G_BRANCH_Z => BranchIfDepth { slot: BRANCH_SLOT, depth: LOW_HALF } also branch_slot_copy(slot);
    0x05 G_TRI1 => Triangle { slots: UPPER_SLOTS, flat_corner: Always(0) };
    0x06 G_TRI2 => TrianglePair { first: UPPER_SLOTS, second: LOWER_SLOTS };
    0x07 G_QUAD => TrianglePair { first: UPPER_SLOTS, second: LOWER_SLOTS };
    0x08 G_LINE3D => Line { slots: UPPER_SLOTS, width: bits(32, 8) };
    0xD3 G_SPECIAL_3 => Ignored { word: WHOLE_WORD };
    0xD4 G_SPECIAL_2 => Ignored { word: WHOLE_WORD };
    0xD5 G_SPECIAL_1 => Ignored { word: WHOLE_WORD };
    0xD6 G_DMA_IO => OtherMove { word: WHOLE_WORD };
    0xD7 G_TEXTURE => Texture { scale: TEXTURE_SCALE, level: bits(43, 3), tile: bits(40, 3), on: bit(33) };
    0xD8 G_POPMTX => PopMatrix { count: LOW_HALF.times(64) } also length(64) | BLOCK.put(2);
    0xD9 G_GEOMETRYMODE => GeometryMode { clear: Flags::CLEARED, set: Flags::SET };
    0xDA G_MTX => Matrix { address: LOW_HALF, projection: bit(34), load: bit(33), push: bit(32).times(-1).plus(1) }
        also length(64);
    0xDB [TARGET = 0x00] G_MW_MATRIX => InsertMatrix { offset: OFFSET, value: LOW_HALF };
    0xDB [TARGET = 0x02, OFFSET = 0] G_MW_NUMLIGHT => LightCount { count: LOW_HALF.times(LIGHT_SIZE.into()) };
    0xDB [TARGET = 0x04, OFFSET_IN_PLANE = 4] G_MW_CLIP => ClipRatio { side: bits(35, 5), ratio: LOW_QUARTER };
    0xDB [TARGET = 0x06] G_MW_SEGMENT => SetSegment { segment: OFFSET.times(4), base: LOW_HALF };
    0xDB [TARGET = 0x08, OFFSET = 0] G_MW_FOG => Fog { multiplier: FOG_MULTIPLIER, offset: LOW_QUARTER };
    0xDB [TARGET = 0x0A] G_MW_LIGHTCOL => LightColor {
        index: OFFSET.times(LIGHT_SIZE.into()),
        copy: IsColorCopy(OffsetInRecord { field: OFFSET, size: LIGHT_SIZE }),
        color: LOW_HALF,
    };
    0xDB [TARGET = 0x0C, OFFSET = 0] G_MW_FORCEMTX => KeepCombinedMatrix { keep: bits(16, 8) };
    0xDB [TARGET = 0x0E, OFFSET = 0] G_MW_PERSPNORM => PerspectiveNormalize { scale: bits(0, 16) };
    0xDB G_MOVEWORD => OtherMove { word: WHOLE_WORD };
    0xDC [BLOCK = 8, BLOCK_OFFSET = 0] G_MV_VIEWPORT => Viewport { address: LOW_HALF } also length(16);
    0xDC [BLOCK = 10, BLOCK_OFFSET = 0] G_MVO_LOOKATX => LookAt { axis: Always(LookAtAxis::X), address: LOW_HALF }
        also length(16);
    0xDC [BLOCK = 10, BLOCK_OFFSET = 3] G_MVO_LOOKATY => LookAt { axis: Always(LookAtAxis::Y), address: LOW_HALF }
        also length(16);
    0xDC [BLOCK = 10] G_MV_LIGHT => Light { index: BLOCK_OFFSET.times(3).plus(6), address: LOW_HALF } also length(16);
    0xDC [BLOCK = 14, BLOCK_OFFSET = 0] G_MV_MATRIX => ForceMatrix { address: LOW_HALF } also length(64);
    0xDC G_MOVEMEM => OtherMove { word: WHOLE_WORD };
    0xDD G_LOAD_UCODE => LoadMicrocode { text: LOW_HALF, data_size: bits(32, 16).plus(-1) };
    0xDE [NO_PUSH = 0] G_DL => Call { address: LOW_HALF };
    0xDE G_DL => Branch { address: LOW_HALF } also NO_PUSH.put(1);
    0xDF G_ENDDL => End {};
    0xE0 G_SPNOOP => NoOp {};
    0xE1 G_RDPHALF_1 => RdpHalf1 { value: LOW_HALF };
    0xE2 G_SETOTHERMODE_L => OtherMode { half: Always(ModeHalf::Low), width: MODE_WIDTH, shift: ModeShift, data: LOW_HALF };
    0xE3 G_SETOTHERMODE_H => OtherMode { half: Always(ModeHalf::High), width: MODE_WIDTH, shift: ModeShift, data: LOW_HALF };
    0xF1 G_RDPHALF_2 => RdpHalf2 { value: LOW_HALF };
}

/// F3DEX2 gives the RDP's no-op the opcode 0x00.
pub(crate) struct RdpNoOp;

impl crate::table::Table<Command> for RdpNoOp {
    #[inline(always)]
    fn decode(word: u64, command: &mut Command) -> Option<&'static str> {
        if OPCODE.get(word) != 0 {
            return None;
        }
        *command = Command::Rdp(rdp::Command::NoOp);
        Some("G_NOOP")
    }

    fn encode(_: &Command, accept: &impl Fn(u64) -> bool) -> Option<u64> {
        accept(0).then_some(0)
    }
}

table! {
    /// F3DZEX.
    F3dzexChanges: Command by OPCODE;
    0x04 G_BRANCH_W => BranchIfW { slot: BRANCH_SLOT, w: LOW_HALF } also branch_slot_copy(slot);
}

/// `G_VTX` holds the slot after its last.
struct FirstSlot;

impl FirstSlot {
    fn given_count(word: u64) -> Linear {
        bits(33, 7).plus(VERTEX_COUNT.get(word).into())
    }
}

impl Operand<u8> for FirstSlot {
    #[inline]
    fn read(&self, word: u64) -> u8 {
        Self::given_count(word).read(word)
    }
    fn write(&self, first: u8, word: u64) -> u64 {
        Self::given_count(word).write(first, word)
    }
}

/// `G_SETOTHERMODE` holds the number of bits above its field.
struct ModeShift;

impl ModeShift {
    fn given_width(word: u64) -> Linear {
        let width: u8 = MODE_WIDTH.read(word);
        bits(40, 8).times(-1).plus(32 - i64::from(width))
    }
}

impl Operand<u8> for ModeShift {
    #[inline]
    fn read(&self, word: u64) -> u8 {
        Self::given_width(word).read(word)
    }
    fn write(&self, shift: u8, word: u64) -> u64 {
        Self::given_width(word).write(shift, word)
    }
}

/// Geometry-mode flags in F3DEX2's positions.
struct Flags(Linear);

impl Flags {
    const SET: Self = Self(LOW_HALF.times(1));
    /// The word holds the flags to keep.
    const CLEARED: Self = Self(bits(32, 24).times(-1).plus(0xFF_FFFF));
}

impl Operand<GeometryMode> for Flags {
    #[inline]
    fn read(&self, word: u64) -> GeometryMode {
        GeometryMode::from_f3dex2(self.0.read(word))
    }
    fn write(&self, flags: GeometryMode, word: u64) -> u64 {
        self.0.write(flags.to_f3dex2(), word)
    }
}
