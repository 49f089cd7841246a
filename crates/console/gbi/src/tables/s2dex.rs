//! The sprite microcodes, as their differences from the F3DEX of their time.
//!
//! Source: the SDK's `gs2dex.h`.

use super::{f3dex2, fast3d};
use crate::Command;
use crate::field::{Field, OPCODE, WHOLE_WORD};

const TARGET: Field = fast3d::TARGET;
const TARGET_2: Field = f3dex2::TARGET;

table! {
    /// S2DEX 1.x.
    Changes: Command by OPCODE;
    0x01 G_BG_1CYC => Extension { word: WHOLE_WORD };
    0x02 G_BG_COPY => Extension { word: WHOLE_WORD };
    0x03 G_OBJ_RECTANGLE => Extension { word: WHOLE_WORD };
    0x04 G_OBJ_SPRITE => Extension { word: WHOLE_WORD };
    0x05 G_OBJ_MOVEMEM => Extension { word: WHOLE_WORD };
    0xB0 G_SELECT_DL => Extension { word: WHOLE_WORD };
    0xB1 G_OBJ_RENDERMODE => Extension { word: WHOLE_WORD };
    0xB2 G_OBJ_RECTANGLE_R => Extension { word: WHOLE_WORD };
    0xBC [TARGET = 0x08] G_MW_GENSTAT => Extension { word: WHOLE_WORD };
    0xC1 G_OBJ_LOADTXTR => Extension { word: WHOLE_WORD };
    0xC2 G_OBJ_LDTX_SPRITE => Extension { word: WHOLE_WORD };
    0xC3 G_OBJ_LDTX_RECT => Extension { word: WHOLE_WORD };
    0xC4 G_OBJ_LDTX_RECT_R => Extension { word: WHOLE_WORD };
}

table! {
    /// S2DEX2.
    Changes2: Command by OPCODE;
    0x01 G_OBJ_RECTANGLE => Extension { word: WHOLE_WORD };
    0x02 G_OBJ_SPRITE => Extension { word: WHOLE_WORD };
    0x04 G_SELECT_DL => Extension { word: WHOLE_WORD };
    0x05 G_OBJ_LOADTXTR => Extension { word: WHOLE_WORD };
    0x06 G_OBJ_LDTX_SPRITE => Extension { word: WHOLE_WORD };
    0x07 G_OBJ_LDTX_RECT => Extension { word: WHOLE_WORD };
    0x08 G_OBJ_LDTX_RECT_R => Extension { word: WHOLE_WORD };
    0x09 G_BG_1CYC => Extension { word: WHOLE_WORD };
    0x0A G_BG_COPY => Extension { word: WHOLE_WORD };
    0x0B G_OBJ_RENDERMODE => Extension { word: WHOLE_WORD };
    0xDA G_OBJ_RECTANGLE_R => Extension { word: WHOLE_WORD };
    0xDB [TARGET_2 = 0x08] G_MW_GENSTAT => Extension { word: WHOLE_WORD };
    0xDC G_OBJ_MOVEMEM => Extension { word: WHOLE_WORD };
}
