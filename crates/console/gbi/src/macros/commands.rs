//! The static display-list macros: one row each.

use crate::memory::{SEGMENT_COUNT, Segment};
use crate::microcode::Dialect;
use crate::rdp::{self, Rectangle, TextureRectangle};
use crate::{Combiner, Command, Field, LookAtAxis, Microcode, OtherMode, other_mode as mode};

use super::combiner::COMBINER_INPUTS;
use super::dialects;
use super::list::{Family, List, at};
use super::textures::{BITS_4, PALETTES, TileSetup, region};

/// The most arguments of any macro.
pub const MAX_ARGUMENTS: usize = 18;
/// The bytes of a microcode's data that `gsSPLoadUcode` loads.
const MICROCODE_DATA_SIZE: i64 = 0x800;

/// `gsSPMatrix` writes eight bits of flags, of which the microcode reads three.
pub(super) const UNREAD_MATRIX_FLAGS: u32 = 0xF8;
/// `gsDPSetPrimColor` writes eight bits of the least level, of which the RDP reads five.
pub(crate) const WRITTEN_MIN_LEVEL: Field = Field { shift: 40, width: 8 };

/// A macro that initialises one `Gfx` or several. [`List::expand`] gives its commands.
pub struct CommandMacro {
    /// Its name.
    pub name: &'static str,
    /// How many arguments it takes.
    pub arity: usize,
    /// The names of the parameters. One called `address` may be given a symbol; one called `object` is given an object,
    /// whose address is meant; `inputs` are the names of the combiner's inputs.
    pub parameters: &'static [&'static str],
    /// The one dialect that has it, unless all do.
    pub(crate) dialect: Option<Dialect>,
    pub(crate) encode: fn(&mut List, &mut std::slice::Iter<'_, i64>),
}

impl CommandMacro {
    /// Its words for some arguments, or why the microcode has none.
    pub fn words(&self, microcode: Microcode, arguments: &[i64]) -> Result<Vec<u64>, String> {
        let mut list = List::new(microcode);
        list.expand(self, arguments)?;
        Ok(list.commands().iter().map(|command| command.word).collect())
    }

    /// Whether the `gbi.h` of the decompilations defines it in a build for this microcode.
    pub fn is_in_sdk(&self, microcode: Microcode) -> bool {
        match self.name {
            "gsSPBranchLessZraw" | "gsSPLoadUcode" | "gsSPLoadUcodeEx" => Family::of(microcode) != Family::Fast3d,
            "gsSPDmaRead" | "gsSPDmaWrite" | "gsSPLoadGeometryMode" | "gsSPPopMatrixN" => {
                Family::of(microcode) == Family::F3dex2
            }
            _ => self.dialect.is_none_or(|dialect| dialect == microcode.row().dialect),
        }
    }

    /// Whether the SDK's macro casts each argument to an integer before it calculates with it. Only then does a
    /// floating-point argument give the same words as its whole part.
    pub fn truncates_arguments(&self) -> bool {
        const NAMES: &str = "gsDPFillRectangle gsDPLoadBlock gsDPLoadTile gsDPSetBlendColor gsDPSetConvert \
            gsDPSetEnvColor gsDPSetFillColor gsDPSetFogColor gsDPSetKeyGB gsDPSetKeyR gsDPSetPrimColor \
            gsDPSetPrimDepth gsDPSetScissorFrac gsDPSetTile gsDPSetTileSize gsSPFogFactor gsSPPerspNormalize \
            gsSPTexture gsSPTextureRectangle gsSPTextureRectangleFlip";
        NAMES.split(' ').any(|name| name == self.name)
    }
}

/// Defines a constant for each macro, and a table of them all. A row is `name(parameters) => commands;`. A last
/// parameter such as `; rest 7` is an array of that many arguments. The heading names the one dialect that has them, if any.
macro_rules! macros {
    (
        $table:ident, $list:ident, $dialect:expr;
        $($name:ident($($parameter:ident),* $(; $rest:ident $count:expr)?) => $body:expr;)*
    ) => {
        pub(super) const $table: &[&CommandMacro] = &[$($name),*];
        $(
            /// The SDK's macro of this name.
            #[allow(non_upper_case_globals, reason = "the SDK's spelling")]
            pub const $name: &CommandMacro = &CommandMacro {
                name: stringify!($name),
                arity: <[&str]>::len(&[$(stringify!($parameter)),*]) $(+ $count)?,
                parameters: &[$(stringify!($parameter),)* $(stringify!($rest))?],
                dialect: $dialect,
                encode: |$list, _arguments| {
                    let mut _next = || _arguments.next().copied().unwrap_or_default();
                    $(let $parameter = _next();)*
                    $(let $rest: [i64; $count] = std::array::from_fn(|_| _next());)?
                    $body
                },
            };
        )*
    };
}
pub(super) use macros;

/// Every macro that makes commands.
pub fn command_macros() -> impl Iterator<Item = &'static CommandMacro> {
    [SIGNAL_PROCESSOR, MODES, DISPLAY_PROCESSOR, TEXTURE_LOADS, dialects::F3DEX3, dialects::SPRITES]
        .into_iter()
        .flatten()
        .copied()
}

macros! { SIGNAL_PROCESSOR, list, None;
    gsSPNoOp() => list.put(Command::NoOp);
    gsSPDisplayList(address) => list.refer(Command::Call { address: at(address) });
    gsSPBranchList(address) => list.refer(Command::Branch { address: at(address) });
    gsSPEndDisplayList() => list.put(Command::End);
    gsSPCullDisplayList(first, last) => list.cull(first, last);
    gsSPBranchLessZraw(address, slot, depth) => list.branch_if_near(address, slot, depth);
    gsSPSegment(number, address) => {
        if !(0..SEGMENT_COUNT as i64).contains(&number) {
            return list.fail("segments run from 0 to 15");
        }
        list.segment(Segment::new(number as u8), address as u32);
    };
    gsSPLoadUcode(address, data) => list.load_microcode(address, data, MICROCODE_DATA_SIZE);
    gsSPLoadUcodeEx(address, data, data_size) => list.load_microcode(address, data, data_size);
    gsSPDmaRead(dmem, address, size) => list.dma(false, dmem, address, size);
    gsSPDmaWrite(dmem, address, size) => list.dma(true, dmem, address, size);
    gsMoveWd(target, offset, value) => list.move_word(target, offset, value);
    gsDPWord(high, low) => {
        list.put(Command::RdpHalf1 { value: high as u32 });
        list.put(Command::RdpHalf2 { value: low as u32 });
    };

    gsSPMatrix(address, flags) => {
        list.matrix(address, flags);
        list.also(list.family().matrix_flags().put(flags as u32 & UNREAD_MATRIX_FLAGS));
    };
    gsSPPopMatrix(stack) => list.pop_matrix(stack);
    gsSPPopMatrixN(_stack, count) => list.put(Command::PopMatrix { count: count as u32 });
    gsSPForceMatrix(address) => list.force_matrix(address);
    gsSPInsertMatrix(offset, value) => list.put(Command::InsertMatrix { offset: offset as u16, value: value as u32 });
    gsSPViewport(address) => list.refer(Command::Viewport { address: at(address) });
    gsSPPerspNormalize(scale) => {
        list.put(Command::PerspectiveNormalize { scale: scale as u16 });
        list.also((scale as u32).into());
    };
    gsSPClipRatio(ratio) => list.clip_ratio(ratio);

    gsSPVertex(address, count, first) => match (u8::try_from(first), u8::try_from(count)) {
        (Ok(first), Ok(count)) => list.refer(Command::Vertices { address: at(address), first, count }),
        _ => list.fail("no microcode has these vertex slots"),
    };
    gsSPModifyVertex(slot, offset, value) => list.modify_vertex(slot, offset, value);
    gsSP1Triangle(a, b, c, flat) => list.triangle([a, b, c], flat);
    gsSP2Triangles(a, b, c, flat, d, e, f, second_flat)
        => list.triangles([([a, b, c], flat), ([d, e, f], second_flat)]);
    gsSP1Quadrangle(a, b, c, d, flat) => list.quadrangle([a, b, c, d], flat);
    gsSPLine3D(a, b, flat) => list.line([a, b], 0, flat);
    gsSPLineW3D(a, b, width, flat) => list.line([a, b], width, flat);

    gsSPNumLights(count) => list.light_count(count);
    gsSPLight(address, number) => list.light(address, number);
    gsSPLightColor(number, color) => list.light_color(number, color);
    gsSPSetLights0(object) => list.lights(object, if list.is_f3dex3() { 0 } else { 1 });
    gsSPSetLights1(object) => list.lights(object, 1);
    gsSPSetLights2(object) => list.lights(object, 2);
    gsSPSetLights3(object) => list.lights(object, 3);
    gsSPSetLights4(object) => list.lights(object, 4);
    gsSPSetLights5(object) => list.lights(object, 5);
    gsSPSetLights6(object) => list.lights(object, 6);
    gsSPSetLights7(object) => list.lights(object, 7);
    gsSPLookAt(address) => list.look_at(address, &[LookAtAxis::X, LookAtAxis::Y]);
    gsSPLookAtX(address) => list.look_at(address, &[LookAtAxis::X]);
    gsSPLookAtY(address) => list.look_at(address, &[LookAtAxis::Y]);
    gsSPFogFactor(multiplier, offset)
        => list.put(Command::Fog { multiplier: multiplier as i16, offset: offset as i16 });
    gsSPFogPosition(near, far) => {
        if i16::try_from(near).is_err() {
            return list.fail("fog starts at a depth from 0 to 1000");
        }
        list.fog_position(near, far);
    };
    gsSPTexture(s, t, level, tile, on) => {
        let scale = [s as u16, t as u16];
        list.put(Command::Texture { scale, level: level as u8, tile: tile as u8, on: on & 1 != 0 });
        list.also(list.family().texture_switch().put(on as u32));
    };
    gsSPTextureRectangle(; operands 9) => texture_rectangle(list, operands, false);
    gsSPTextureRectangleFlip(; operands 9) => texture_rectangle(list, operands, true);
}

macros! { MODES, list, None;
    gsSPSetGeometryMode(set) => list.geometry_mode(None, Some(set));
    gsSPClearGeometryMode(clear) => list.geometry_mode(Some(clear), None);
    gsSPGeometryMode(clear, set) => list.geometry_mode(Some(clear), Some(set));
    gsSPLoadGeometryMode(set) => list.geometry_mode(Some(-1), Some(set));
    gsSPSetOtherMode(opcode, shift, width, data) => list.mode_by_opcode(opcode, shift, width, data);
    gsDPPipelineMode(data) => list.mode(mode::ATOMIC_PRIMITIVE, data);
    gsDPSetCycleType(data) => list.mode(mode::CYCLE_TYPE, data);
    gsDPSetTexturePersp(data) => list.mode(mode::TEXTURE_PERSPECTIVE, data);
    gsDPSetTextureDetail(data) => list.mode(mode::TEXTURE_DETAIL, data);
    gsDPSetTextureLOD(data) => list.mode(mode::TEXTURE_LOD, data);
    gsDPSetTextureLUT(data) => list.mode(mode::TEXTURE_LUT, data);
    gsDPSetTextureFilter(data) => list.mode(mode::TEXTURE_FILTER, data);
    gsDPSetTextureConvert(data) => list.mode(mode::TEXTURE_CONVERT, data);
    gsDPSetCombineKey(data) => list.mode(mode::CHROMA_KEY, data);
    gsDPSetColorDither(data) => list.mode(mode::RGB_DITHER, data);
    gsDPSetAlphaDither(data) => list.mode(mode::ALPHA_DITHER, data);
    gsDPSetAlphaCompare(data) => list.mode(mode::ALPHA_COMPARE_MODE, data);
    gsDPSetDepthSource(data) => list.mode(mode::DEPTH_SOURCE, data);
    gsDPSetRenderMode(first, second) => list.mode(mode::RENDER_MODE, first | second);
    gsDPSetOtherMode(high, low) => list.put(rdp::Command::SetOtherMode { mode: OtherMode(join(high, low)) });
    gsDPSetCombine(high, low) => list.put(Combiner(join(high, low)));
    gsDPSetCombineLERP(; inputs COMBINER_INPUTS) => {
        let cycles = [0, 8].map(|first| std::array::from_fn(|index| inputs[first + index] as u8));
        list.put(Combiner::from_selectors(cycles));
    };
}

macros! { DISPLAY_PROCESSOR, list, None;
    gsDPNoOp() => list.put(rdp::Command::NoOp);
    gsDPNoOpTag(tag) => {
        list.put(rdp::Command::NoOp);
        list.also((tag as u32).into());
    };
    gsDPFullSync() => list.put(rdp::Command::SyncFull);
    gsDPPipeSync() => list.put(rdp::Command::SyncPipe);
    gsDPTileSync() => list.put(rdp::Command::SyncTile);
    gsDPLoadSync() => list.put(rdp::Command::SyncLoad);

    gsDPSetColorImage(format, size, width, address)
        => list.set_image(|image| rdp::Command::SetColorImage { image }, [format, size, width, address]);
    gsDPSetDepthImage(address) => list.refer(rdp::Command::SetDepthImage { address: at(address) });
    gsDPSetScissor(field; bounds 4) => list.put(scissor(field, bounds.map(|bound| bound << 2)));
    gsDPSetScissorFrac(field; bounds 4) => list.put(scissor(field, bounds));
    gsDPFillRectangle(; bounds 4)
        => list.put(rdp::Command::FillRectangle { bounds: rectangle(bounds.map(|bound| bound << 2)) });

    gsDPSetFillColor(value) => list.put(rdp::Command::SetFillColor { value: value as u32 });
    gsDPSetEnvColor(; color 4) => list.put(rdp::Command::SetEnvironmentColor { color: bytes(color) });
    gsDPSetBlendColor(; color 4) => list.put(rdp::Command::SetBlendColor { color: bytes(color) });
    gsDPSetFogColor(; color 4) => list.put(rdp::Command::SetFogColor { color: bytes(color) });
    gsDPSetPrimColor(level, fraction; color 4) => {
        list.put(rdp::Command::SetPrimitiveColor { min_level: 0, lod_fraction: fraction as u8, color: bytes(color) });
        list.also(WRITTEN_MIN_LEVEL.put(level as u32));
    };
    gsDPSetPrimDepth(z, delta) => list.put(rdp::Command::SetPrimitiveDepth { z: z as u16, delta_z: delta as u16 });
    gsDPSetConvert(; k 6) => list.put(rdp::Command::SetConvert { k: k.map(|factor| factor as i16) });
    gsDPSetKeyR(center, scale, width)
        => list.put(rdp::Command::SetKeyRed { width: width as u16, center: center as u8, scale: scale as u8 });
    gsDPSetKeyGB(center_g, scale_g, width_g, center_b, scale_b, width_b) => list.put(rdp::Command::SetKeyGreenBlue {
        width: [width_g as u16, width_b as u16],
        center: bytes([center_g, center_b]),
        scale: bytes([scale_g, scale_b]),
    });
}

macros! { TEXTURE_LOADS, list, None;
    gsDPSetTextureImage(format, size, width, address)
        => list.set_image(|image| rdp::Command::SetTextureImage { image }, [format, size, width, address]);
    gsDPSetTile(format, size, line, tmem, tile, palette, wrap_t, mask_t, shift_t, wrap_s, mask_s, shift_s) => {
        let sampling = [palette, wrap_s, wrap_t, mask_s, mask_t, shift_s, shift_t];
        list.put(TileSetup::new([tmem, tile, format, size], sampling).set_tile(line));
    };
    gsDPSetTileSize(tile; bounds 4) => list.put(rdp::Command::SetTileSize { region: region(tile, bounds) });
    gsDPLoadTile(tile; bounds 4) => list.put(rdp::Command::LoadTile { region: region(tile, bounds) });
    gsDPLoadBlock(tile; operands 4) => list.load_block(tile, operands);
    gsDPLoadTLUTCmd(tile, last) => list.load_palette(tile, last);

    gsDPLoadTLUT(count, tmem, address) => list.palette(address, tmem, count);
    gsDPLoadTLUT_pal16(number, address) => list.palette(address, PALETTES + 16 * (number & 15), 16);
    gsDPLoadTLUT_pal256(address) => list.palette(address, PALETTES, 256);

    gsDPLoadTextureBlock(address, format, size, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([0, 0, format, size], sampling), [width, height], false);
    gsDPLoadTextureBlockS(address, format, size, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([0, 0, format, size], sampling), [width, height], true);
    gsDPLoadTextureBlock_4b(address, format, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([0, 0, format, BITS_4], sampling), [width, height], false);
    gsDPLoadTextureBlock_4bS(address, format, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([0, 0, format, BITS_4], sampling), [width, height], true);
    _gsDPLoadTextureBlock(address, tmem, format, size, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([tmem, 0, format, size], sampling), [width, height], false);
    _gsDPLoadTextureBlock_4b(address, tmem, format, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([tmem, 0, format, BITS_4], sampling), [width, height], false);
    gsDPLoadMultiBlock(address, tmem, tile, format, size, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([tmem, tile, format, size], sampling), [width, height], false);
    gsDPLoadMultiBlockS(address, tmem, tile, format, size, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([tmem, tile, format, size], sampling), [width, height], true);
    gsDPLoadMultiBlock_4b(address, tmem, tile, format, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([tmem, tile, format, BITS_4], sampling), [width, height], false);
    gsDPLoadMultiBlock_4bS(address, tmem, tile, format, width, height; sampling 7)
        => list.texture_block(address, TileSetup::new([tmem, tile, format, BITS_4], sampling), [width, height], true);

    gsDPLoadTextureTile(address, format, size, width, _height, left, top, right, bottom; sampling 7)
        => list.texture_tile(address, TileSetup::new([0, 0, format, size], sampling), width, [left, top, right, bottom]);
    gsDPLoadTextureTile_4b(address, format, width, _height, left, top, right, bottom; sampling 7) => {
        let texture = TileSetup::new([0, 0, format, BITS_4], sampling);
        list.texture_tile(address, texture, width, [left, top, right, bottom]);
    };
    gsDPLoadMultiTile(address, tmem, tile, format, size, width, _height, left, top, right, bottom; sampling 7) => {
        let texture = TileSetup::new([tmem, tile, format, size], sampling);
        list.texture_tile(address, texture, width, [left, top, right, bottom]);
    };
    gsDPLoadMultiTile_4b(address, tmem, tile, format, width, _height, left, top, right, bottom; sampling 7) => {
        let texture = TileSetup::new([tmem, tile, format, BITS_4], sampling);
        list.texture_tile(address, texture, width, [left, top, right, bottom]);
    };
}

fn join(high: i64, low: i64) -> u64 {
    u64::from(high as u32) << 32 | u64::from(low as u32)
}

fn bytes<const N: usize>(values: [i64; N]) -> [u8; N] {
    values.map(|value| value as u8)
}

fn rectangle(bounds: [i64; 4]) -> Rectangle {
    let [left, top, right, bottom] = bounds.map(|bound| bound as u16);
    Rectangle { left, top, right, bottom }
}

fn scissor(field: i64, bounds: [i64; 4]) -> rdp::Command {
    rdp::Command::SetScissor { bounds: rectangle(bounds), field: field & 2 != 0, odd: field & 1 != 0 }
}

fn texture_rectangle(list: &mut List, operands: [i64; 9], flip: bool) {
    let [left, top, right, bottom, tile, ..] = operands;
    let [.., s, t, step_s, step_t] = operands.map(|operand| operand as i16);
    let bounds = rectangle([left, top, right, bottom]);
    let commands = TextureRectangle { flip, tile: tile as u8, bounds, st: [s, t], step: [step_s, step_t] }.to_list();
    for command in commands {
        list.put(command);
    }
}
