//! Fast3D, and the first F3DEX family as its differences.

use super::{
    BRANCH_SLOT, FOG_MULTIPLIER, IsColorCopy, LOW_QUARTER, LOWER_SLOTS, OffsetInRecord, Slots, TEXTURE_SCALE,
    UPPER_SLOTS, branch_slot_copy,
};
use crate::field::{Always, Field, LOW_HALF, Linear, OPCODE, WHOLE_WORD, bit, bits};
use crate::{Command, GeometryMode, LookAtAxis, ModeHalf};

/// The parameter of a command that reads memory, and the number of bytes that it reads.
const PARAMETER: Field = bits(48, 8);
const LENGTH: Field = bits(32, 16);
/// The lights have the even `G_MOVEMEM` parameters from 0x86 to 0x94.
const ODD: Field = bit(48);
const PARAMETER_GROUP: Field = bits(52, 4);
/// What a `G_MOVEWORD` writes to, and where in it.
pub(crate) const TARGET: Field = bits(32, 8);
pub(crate) const OFFSET: Field = bits(40, 16);
const OFFSET_IN_PLANE: Field = bits(40, 3);

/// Bytes of RSP memory for a loaded vertex, and for a light.
const VERTEX_SIZE: u32 = 40;
const LIGHT_SIZE: u32 = 32;

const MOVE_16: u64 = LENGTH.put(16);

table! {
    /// Fast3D.
    Base: Command by OPCODE;
    0x00 G_SPNOOP => NoOp {};
    0x01 G_MTX => Matrix { address: LOW_HALF, projection: bit(48), load: bit(49), push: bit(50) } also LENGTH.put(64);
    0x03 [PARAMETER = 0x80] G_MV_VIEWPORT => Viewport { address: LOW_HALF } also MOVE_16;
    0x03 [PARAMETER = 0x82] G_MV_LOOKATY => LookAt { axis: Always(LookAtAxis::Y), address: LOW_HALF } also MOVE_16;
    0x03 [PARAMETER = 0x84] G_MV_LOOKATX => LookAt { axis: Always(LookAtAxis::X), address: LOW_HALF } also MOVE_16;
    0x03 [PARAMETER = 0x9E] G_MV_MATRIX_1 => ForceMatrixQuarter { quarter: Always(0), address: LOW_HALF } also MOVE_16;
    0x03 [PARAMETER = 0x98] G_MV_MATRIX_2 => ForceMatrixQuarter { quarter: Always(1), address: LOW_HALF } also MOVE_16;
    0x03 [PARAMETER = 0x9A] G_MV_MATRIX_3 => ForceMatrixQuarter { quarter: Always(2), address: LOW_HALF } also MOVE_16;
    0x03 [PARAMETER = 0x9C] G_MV_MATRIX_4 => ForceMatrixQuarter { quarter: Always(3), address: LOW_HALF } also MOVE_16;
    0x03 [PARAMETER = 0x96] G_MV_TXTATT => OtherMove { word: WHOLE_WORD };
    0x03 [PARAMETER_GROUP = 8, ODD = 0] G_MV_LIGHT => Light { index: LIGHT_INDEX, address: LOW_HALF } also MOVE_16;
    0x03 [PARAMETER_GROUP = 9, ODD = 0] G_MV_LIGHT => Light { index: LIGHT_INDEX, address: LOW_HALF } also MOVE_16;
    0x03 G_MOVEMEM => OtherMove { word: WHOLE_WORD };
    0x04 G_VTX => Vertices { address: LOW_HALF, first: bits(48, 4), count: bits(52, 4).plus(-1) }
        also LENGTH.put(u32::from(count) * 16);
    0x06 [PARAMETER = 0] G_DL => Call { address: LOW_HALF };
    0x06 G_DL => Branch { address: LOW_HALF } also PARAMETER.put(1);
    0xB3 G_RDPHALF_2 => RdpHalf2 { value: LOW_HALF };
    0xB4 G_RDPHALF_1 => RdpHalf1 { value: LOW_HALF };
    0xB2 G_RDPHALF_CONT => RdpHalf2 { value: LOW_HALF };
    0xB5 G_LINE3D => Line { slots: Slots { shift: 16, times: 10 }, width: bits(0, 8) };
    0xB6 G_CLEARGEOMETRYMODE => GeometryMode { clear: LOW_HALF, set: Always(GeometryMode::NONE) };
    0xB7 G_SETGEOMETRYMODE => GeometryMode { clear: Always(GeometryMode::NONE), set: LOW_HALF };
    0xB8 G_ENDDL => End {};
    0xB9 G_SETOTHERMODE_L
        => OtherMode { half: Always(ModeHalf::Low), shift: bits(40, 8), width: bits(32, 8), data: LOW_HALF };
    0xBA G_SETOTHERMODE_H
        => OtherMode { half: Always(ModeHalf::High), shift: bits(40, 8), width: bits(32, 8), data: LOW_HALF };
    0xBB G_TEXTURE => Texture { scale: TEXTURE_SCALE, level: bits(43, 3), tile: bits(40, 3), on: bit(32) };
    0xBC [TARGET = 0x00] G_MW_MATRIX => InsertMatrix { offset: OFFSET, value: LOW_HALF };
    0xBC [TARGET = 0x02, OFFSET = 0] G_MW_NUMLIGHT => LightCount { count: bits(0, 31).times(32).plus(32) }
        also bit(31).mask();
    0xBC [TARGET = 0x04, OFFSET_IN_PLANE = 4] G_MW_CLIP => ClipRatio { side: bits(43, 5), ratio: LOW_QUARTER };
    0xBC [TARGET = 0x06] G_MW_SEGMENT => SetSegment { segment: OFFSET.times(4), base: LOW_HALF };
    0xBC [TARGET = 0x08, OFFSET = 0] G_MW_FOG => Fog { multiplier: FOG_MULTIPLIER, offset: LOW_QUARTER };
    0xBC [TARGET = 0x0A] G_MW_LIGHTCOL => LightColor {
        index: OFFSET.times(LIGHT_SIZE.into()),
        copy: IsColorCopy(OffsetInRecord { field: OFFSET, size: LIGHT_SIZE }),
        color: LOW_HALF,
    };
    0xBC [TARGET = 0x0C] G_MW_POINTS => ModifyVertex {
        slot: OFFSET.times(VERTEX_SIZE.into()),
        attribute: OffsetInRecord { field: OFFSET, size: VERTEX_SIZE },
        value: LOW_HALF,
    };
    0xBC [TARGET = 0x0E, OFFSET = 0] G_MW_PERSPNORM => PerspectiveNormalize { scale: bits(0, 16) };
    0xBC G_MOVEWORD => OtherMove { word: WHOLE_WORD };
    0xBD G_POPMTX => PopMatrix { count: Always(1) };
    0xBE G_CULLDL => CullList { first: CULL_FIRST, last: CULL_END };
    0xBF G_TRI1 => Triangle { slots: Slots { shift: 16, times: 10 }, flat_corner: bits(24, 8) };
}

const LIGHT_INDEX: Linear = PARAMETER.times(2).plus(0x86);
/// The early `G_CULLDL` holds the offsets of its first vertex and of the one after its last.
const CULL_FIRST: Linear = bits(32, 16).times(VERTEX_SIZE as i64);
const CULL_END: Linear = bits(0, 16).times(VERTEX_SIZE as i64).plus(VERTEX_SIZE as i64);

table! {
    /// `F3D_OLD`: perspective normalisation has an opcode, which moves the two halves down by one.
    OldChanges: Command by OPCODE;
    0xB2 G_RDPHALF_2 => RdpHalf2 { value: LOW_HALF };
    0xB3 G_RDPHALF_1 => RdpHalf1 { value: LOW_HALF };
    0xB4 G_PERSPNORMALIZE => PerspectiveNormalize { scale: bits(0, 16) };
    0xBC [TARGET = 0x0E] G_MW_PERSPNORM => Ignored { word: WHOLE_WORD };
}

table! {
    /// F3DEX 1.x and F3DLX: 32 slots, stored times two.
    F3dexChanges: Command by OPCODE;
    0x04 G_VTX => Vertices { address: LOW_HALF, first: PARAMETER.times(2), count: bits(42, 6) }
        also bits(32, 10).put((u32::from(count) * 16).wrapping_sub(1));
    0xAF G_LOAD_UCODE => LoadMicrocode { text: LOW_HALF, data_size: LENGTH.plus(-1) };
    0xB0 G_BRANCH_Z => BranchIfDepth { slot: BRANCH_SLOT, depth: LOW_HALF } also branch_slot_copy(slot);
    0xB1 G_TRI2 => TrianglePair { first: UPPER_SLOTS, second: LOWER_SLOTS };
    0xB2 G_MODIFYVTX => ModifyVertex { slot: bits(32, 16).times(2), attribute: PARAMETER, value: LOW_HALF };
    0xB5 G_LINE3D => Line { slots: LOWER_SLOTS, width: bits(0, 8) };
    0xBE G_CULLDL => CullList { first: bits(32, 16).times(2), last: bits(0, 16).times(2) };
    0xBF G_TRI1 => Triangle { slots: LOWER_SLOTS, flat_corner: Always(0) };
}

table! {
    /// F3DEX 0.95, on top of [`OldChanges`] and [`F3dexChanges`].
    F3dex095Changes: Command by OPCODE;
    0xAF G_LOAD_UCODE => Ignored { word: WHOLE_WORD };
    0xB0 G_BRANCH_Z => Ignored { word: WHOLE_WORD };
    0xB5 G_QUAD => Quad { slots: [16, 8, 0, 24].map(|shift| bits(shift, 8).times(2)) };
    0xBE G_CULLDL => CullList { first: CULL_FIRST, last: CULL_END };
}
