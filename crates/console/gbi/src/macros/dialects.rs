//! The macros and the constants that only F3DEX3 or the sprite microcodes have.

use crate::field::{Field, Names, OPCODE, bits};
use crate::microcode::Dialect;
use crate::{Command, Light, Microcode};

use super::CommandMacro;
use super::commands::macros;
use super::list::{List, at};

/// Where the macros that read memory put a parameter, and the 16 bits below it.
pub(super) const PARAMETER: Field = bits(48, 8);
pub(super) const OPERAND: Field = bits(32, 16);
/// Both of them.
pub(super) const ALL_OPERANDS: Field = bits(32, 24);

/// F3DEX3 reads this many commands at a time. A hint says how many bytes of the first batch it may skip.
pub(super) const BATCH: i64 = 21;
/// `G_MW_HALFWORD_FLAG`.
const HALF: i64 = 0x8000;
/// `G_MW_GENSTAT`.
const STATUS_TARGET: i64 = 8;

/// Marks the last slot of a snake.
pub(super) const SNAKE_LAST: i32 = 0x40;
pub(super) const SNAKE_TURNS: Names = &[("G_SNAKE_RIGHT", 0), ("G_SNAKE_LEFT", 1)];
pub(super) const ALPHA_CULLING: Names =
    &[("G_ALPHA_COMPARE_CULL_DISABLE", 0), ("G_ALPHA_COMPARE_CULL_BELOW", 1), ("G_ALPHA_COMPARE_CULL_ABOVE", u32::MAX)];
pub(super) const OBJECT_RENDER_MODES: Names = &[
    ("G_OBJRM_NOTXCLAMP", 0x01),
    ("G_OBJRM_XLU", 0x02),
    ("G_OBJRM_ANTIALIAS", 0x04),
    ("G_OBJRM_BILERP", 0x08),
    ("G_OBJRM_SHRINKSIZE_1", 0x10),
    ("G_OBJRM_SHRINKSIZE_2", 0x20),
    ("G_OBJRM_WIDEN", 0x40),
];
/// F3DEX3's own geometry-mode flags after `G_`, in its own numbers.
pub(super) const F3DEX3_MODES: Names = &[
    ("ATTROFFSET_ST_ENABLE", 0x80),
    ("AMBOCCLUSION", 0x100),
    ("PACKED_NORMALS", 0x800),
    ("LIGHTTOALPHA", 0x1000),
    ("LIGHTING_SPECULAR", 0x2000),
    ("FRESNEL_COLOR", 0x4000),
    ("FRESNEL_ALPHA", 0x8000),
];

const IN_F3DEX3: &[Names] = &[
    SNAKE_TURNS,
    ALPHA_CULLING,
    &[
        ("F3DEX_GBI_3", 1),
        ("F3DEX_GBI_PL", 1),
        ("G_SNAKE_LAST", SNAKE_LAST as u32),
        ("G_CULL_NEITHER", 0),
        ("G_BRANCH_WZ", 4),
    ],
    &[("G_MAX_VERTS", 56), ("G_MAX_LIGHTS", 9), ("G_INPUT_BUFFER_CMDS", BATCH as u32), ("G_NEW_MAXZ", 0x7FFF)],
    &[("G_MTX_MODEL", 0), ("G_MTX_VIEWPROJECTION", 4), ("G_MV_MMTX", 0), ("G_MV_VPMTX", 4), ("G_MV_PMTX", 4)],
    &[("NUMLIGHTS_0", 0), ("ENABLE_POINT_LIGHTS", 0x800), ("LIGHT_TYPE_DIR", 0)],
    &[("G_MW_FX", 0), ("G_MW_HALFWORD_FLAG", HALF as u32), ("G_MWO_PERSPNORM", 0x06)],
    &[("G_MWO_AO_AMBIENT", 0x00), ("G_MWO_AO_DIRECTIONAL", 0x02), ("G_MWO_AO_POINT", 0x04)],
    &[("G_MWO_FRESNEL_SCALE", 0x0C), ("G_MWO_FRESNEL_OFFSET", 0x0E), ("G_MWO_ALPHA_COMPARE_CULL", 0x14)],
    &[("G_MWO_ATTR_OFFSET_S", 0x10), ("G_MWO_ATTR_OFFSET_T", 0x12), ("G_MWO_LAST_MAT_DL_ADDR", 0x16)],
];
const IN_S2DEX: &[Names] = &[
    OBJECT_RENDER_MODES,
    &[("G_RDPHALF_0", 0xE4), ("G_MW_GENSTAT", STATUS_TARGET as u32)],
    &[("G_BGLT_LOADBLOCK", 0x0033), ("G_BGLT_LOADTILE", 0xFFF4), ("G_BG_FLAG_FLIPS", 0x01), ("G_BG_FLAG_FLIPT", 0x10)],
    &[("G_OBJ_FLAG_FLIPS", 0x01), ("G_OBJ_FLAG_FLIPT", 0x10)],
    &[("G_OBJLT_TXTRBLOCK", 0x1033), ("G_OBJLT_TXTRTILE", 0xFC_1034), ("G_OBJLT_TLUT", 0x30)],
];

/// They come after the others, and replace those of the same name.
pub(super) fn constants(microcode: Microcode) -> &'static [Names] {
    match microcode.row().dialect {
        Dialect::F3dex3 => IN_F3DEX3,
        Dialect::Sprites => IN_S2DEX,
        Dialect::Plain | Dialect::Lines => &[],
    }
}

macros! { F3DEX3, list, Some(Dialect::F3dex3);
    gsSPDisplayListHint(address, count) => list.hinted(Command::Call { address: at(address) }, count);
    gsSPBranchListHint(address, count) => list.hinted(Command::Branch { address: at(address) }, count);
    gsSPEndDisplayListHint(count) => list.hinted(Command::End, count);
    gsSPFlush() => list.by_name("G_FLUSH", 0, 0);
    gsSPDontSkipTexLoadsAcross() => list.effect(0x16, -1);
    gsSPMemset(address, value, size) => {
        list.put(Command::RdpHalf1 { value: value as u32 & 0xFFFF });
        list.by_name_at("G_MEMSET", size & 0xFF_FFF0, address);
    };

    gsSPTriSnake(first, second, third; steps 8) => {
        let start = [second * 2, first * 2, third * 2 + 1];
        let steps = steps.as_chunks().0.iter().map(|[slot, turn]| (slot * 2) | turn);
        list.by_name("G_TRISNAKE", joined_bytes(start), joined_bytes(steps));
    };
    gsSPAlphaCompareCull(mode, threshold)
        => list.put(Command::CullByAlpha { mode: (mode as i8).into(), threshold: threshold as u8 });

    gsSPSetLights8(object) => list.lights(object, 8);
    gsSPSetLights9(object) => list.lights(object, 9);
    gsSPAmbient(address, number)
        => list.refer(Command::Lights { first: (number - 1) as u8, count: 0, address: at(address) });
    gsSPCameraWorld(address) => list.among_lights(0, 8, address);
    gsSPOcclusionPlane(address) => list.among_lights(0xA8, 24, address);
    gsSPLightToRDP(light, alpha, command)
        => list.by_name("G_LIGHTTORDP", joined_bytes([light * Light::SIZE as i64, alpha]), command);

    gsSPAmbOcclusionAmb(share) => list.effect(HALF, share);
    gsSPAmbOcclusionDir(share) => list.effect(HALF | 0x02, share);
    gsSPAmbOcclusionPoint(share) => list.effect(HALF | 0x04, share);
    gsSPAmbOcclusionAmbDir(ambient, directional) => list.effect(0x00, joined_halves(ambient, directional));
    gsSPAmbOcclusionDirPoint(directional, point) => list.effect(0x02, joined_halves(directional, point));
    gsSPFresnelScale(scale) => list.effect(HALF | 0x0C, scale);
    gsSPFresnelOffset(offset) => list.effect(HALF | 0x0E, offset);
    gsSPFresnel(scale, offset) => list.effect(0x0C, joined_halves(scale, offset));
    gsSPAttrOffsetST(s, t) => list.effect(0x10, joined_halves(s, t));
}

// The numbers are the sizes of the structures, less one.
macros! { SPRITES, list, Some(Dialect::Sprites);
    gsSPBgRectCopy(address) => list.by_name_at("G_BG_COPY", 0, address);
    gsSPBgRect1Cyc(address) => list.by_name_at("G_BG_1CYC", 0, address);
    gsSPObjSprite(address) => list.by_name_at("G_OBJ_SPRITE", 0, address);
    gsSPObjRectangle(address) => list.by_name_at("G_OBJ_RECTANGLE", 0, address);
    gsSPObjRectangleR(address) => list.by_name_at("G_OBJ_RECTANGLE_R", 0, address);
    gsSPObjMatrix(address) => list.by_name_at("G_OBJ_MOVEMEM", joined_halves(23, 0), address);
    gsSPObjSubMatrix(address) => list.by_name_at("G_OBJ_MOVEMEM", joined_halves(7, 2), address);
    gsSPObjLoadTxtr(address) => list.by_name_at("G_OBJ_LOADTXTR", 23, address);
    gsSPObjLoadTxSprite(address) => list.by_name_at("G_OBJ_LDTX_SPRITE", 47, address);
    gsSPObjLoadTxRect(address) => list.by_name_at("G_OBJ_LDTX_RECT", 47, address);
    gsSPObjLoadTxRectR(address) => list.by_name_at("G_OBJ_LDTX_RECT_R", 47, address);
    gsSPObjRenderMode(mode) => list.by_name("G_OBJ_RENDERMODE", 0, mode);
    gsSPSetStatus(status, value) => list.move_word(STATUS_TARGET, status, value);
    gsSPSelectDL(target, status, flag, mask) => list.select(target, [status, flag, mask], false);
    gsSPSelectBranchDL(target, status, flag, mask) => list.select(target, [status, flag, mask], true);
}

fn joined_bytes(bytes: impl IntoIterator<Item = i64>) -> i64 {
    bytes.into_iter().fold(0, |joined, byte| joined << 8 | byte & 0xFF)
}

fn joined_halves(upper: i64, lower: i64) -> i64 {
    (upper & 0xFFFF) << 16 | lower & 0xFFFF
}

impl List {
    /// The word whose opcode has this name in the microcode's tables.
    fn word_named(&mut self, name: &str, operands: i64, low: i64) -> u64 {
        let mut opcodes = (0..=u8::MAX).map(|opcode| OPCODE.put(opcode.into()));
        let opcode = opcodes.find(|&word| self.microcode().mnemonic(word) == Some(name));
        if opcode.is_none() {
            self.fail(format!("{} has no {name}", self.microcode()));
        }
        opcode.unwrap_or_default() | ALL_OPERANDS.put(operands as u32) | u64::from(low as u32)
    }

    fn by_name(&mut self, name: &str, operands: i64, low: i64) {
        let word = self.word_named(name, operands, low);
        self.put_word(word, false);
    }

    fn by_name_at(&mut self, name: &str, operands: i64, address: i64) {
        let word = self.word_named(name, operands, address);
        self.put_word(word, true);
    }

    fn hinted(&mut self, command: Command, count: i64) {
        if command.address().is_some() {
            self.refer(command);
        } else {
            self.put(command);
        }
        if count > 0 {
            self.also(OPERAND.put((-count).rem_euclid(BATCH) as u32 * crate::COMMAND_SIZE as u32));
        }
    }

    /// Writes to `G_MW_FX`.
    fn effect(&mut self, offset: i64, value: i64) {
        self.put_word(self.family().move_word(0, offset as u32, value as u32), false);
    }

    /// Loads `size` bytes at an offset in `G_MV_LIGHT`.
    fn among_lights(&mut self, offset: i64, size: i64, address: i64) {
        const G_MV_LIGHT: i64 = 10;
        self.by_name_at("G_MOVEMEM", joined_bytes([(size - 1) / 8 * 8, offset / 8, G_MV_LIGHT]), address);
    }

    /// The target's address is split between two commands, so it cannot be a symbol's. The first has the opcode of a
    /// texture rectangle.
    fn select(&mut self, target: i64, [status, flag, mask]: [i64; 3], branches: bool) {
        self.by_name("G_TEXRECT", joined_halves(status, target), flag);
        self.by_name("G_SELECT_DL", joined_halves(branches.into(), target >> 16), mask);
    }
}
