//! F3DEX3, as its differences from F3DEX2.
//!
//! Source: the `gbi.h` of HackerN64/F3DEX3.

use super::f3dex2::{BLOCK, BLOCK_OFFSET, LENGTH, OFFSET, TARGET, length};
use super::{IsColorCopy, OffsetInRecord};
use crate::field::{Field, LOW_HALF, Linear, OPCODE, Signed, WHOLE_WORD, bit, bits};
use crate::{Command, Light};

const LIGHT_SIZE: u32 = Light::SIZE as u32;
/// `ENABLE_POINT_LIGHTS`, in a light count.
const POINT_LIGHTS: Field = bit(15);
/// Lights follow the camera's position and the look-at directions, and begin at multiples of 16 bytes.
const LIGHT_INDEX: Linear = BLOCK_OFFSET.times(2).plus(2);
const WITHIN_LIGHT: Field = bit(40);
/// Clear for a length that is a multiple of 16 bytes, and 8 more: some lights and then the ambient one.
const WHOLE_LIGHTS: Field = bit(51);

table! {
    /// In `G_MOVEWORD`, an offset with its top bit set writes 16 bits.
    Changes: Command by OPCODE;
    0x08 G_TRISNAKE => Extension { word: WHOLE_WORD };
    0x0A G_LIGHTTORDP => Extension { word: WHOLE_WORD };
    0x0B G_RELSEGMENT => SetRelativeSegment { segment: OFFSET.times(4), base: LOW_HALF } also TARGET.put(0x06);
    0xD4 G_FLUSH => Hint { word: WHOLE_WORD };
    0xD5 G_MEMSET => Extension { word: WHOLE_WORD };
    0xD8 [BLOCK = 0] G_POPMTX => PopMatrix { count: LOW_HALF.times(64) } also length(64);
    0xD8 G_POPMTX => OtherMove { word: WHOLE_WORD };
    0xDA G_MTX => Matrix {
        address: LOW_HALF,
        projection: bit(34),
        load: bit(33).times(-1).plus(1),
        push: bit(32).times(-1).plus(1),
    } also length(64);
    0xDB [TARGET = 0x00, OFFSET = 0x8006] G_MWO_PERSPNORM => PerspectiveNormalize { scale: bits(0, 16) };
    0xDB [TARGET = 0x00, OFFSET = 0x8014] G_MWO_ALPHA_COMPARE_CULL
        => CullByAlpha { mode: Signed(bits(8, 8)), threshold: bits(0, 8) };
    0xDB [TARGET = 0x00, OFFSET = 0x16] G_MWO_LAST_MAT_DL_ADDR => ForgetMaterial { word: WHOLE_WORD };
    0xDB [TARGET = 0x00] G_MW_FX => Extension { word: WHOLE_WORD };
    0xDB [TARGET = 0x02, OFFSET = 0, POINT_LIGHTS = 0] G_MW_NUMLIGHT
        => LightCount { count: LOW_HALF.times(LIGHT_SIZE.into()) };
    0xDB [TARGET = 0x02] G_MW_NUMLIGHT => Extension { word: WHOLE_WORD };
    0xDB [TARGET = 0x0A] G_MW_LIGHTCOL => LightColor {
        index: OFFSET.times(LIGHT_SIZE.into()),
        copy: IsColorCopy(OffsetInRecord { field: OFFSET, size: LIGHT_SIZE }),
        color: LOW_HALF,
    };
    0xDB [TARGET = 0x04] G_MOVEWORD => OtherMove { word: WHOLE_WORD };
    0xDB [TARGET = 0x0C] G_MOVEWORD => OtherMove { word: WHOLE_WORD };
    0xDB [TARGET = 0x0E] G_MOVEWORD => OtherMove { word: WHOLE_WORD };
    0xDC [BLOCK = 10, BLOCK_OFFSET = 0] G_MV_LIGHT => Extension { word: WHOLE_WORD };
    0xDC [BLOCK = 10, BLOCK_OFFSET = 1, LENGTH = 0] G_MV_LIGHT => LookAtPair { address: LOW_HALF };
    0xDC [BLOCK = 10, WITHIN_LIGHT = 0, LENGTH = 1] G_MV_LIGHT => Light { index: LIGHT_INDEX, address: LOW_HALF };
    0xDC [BLOCK = 10, WITHIN_LIGHT = 0, WHOLE_LIGHTS = 0] G_MV_LIGHT
        => Lights { first: LIGHT_INDEX, count: LENGTH.times(2), address: LOW_HALF };
    0xDC [BLOCK = 10] G_MV_LIGHT => Extension { word: WHOLE_WORD };
    0xDC [BLOCK = 14] G_MOVEMEM => OtherMove { word: WHOLE_WORD };
}
