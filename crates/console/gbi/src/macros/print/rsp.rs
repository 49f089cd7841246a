//! Proposes macros for the RSP's commands.

use crate::memory::SegmentedAddr;
use crate::other_mode::BLENDER_BITS;
use crate::{Command, GeometryMode, LookAtAxis, ModeHalf, VertexAttribute};

use super::argument::{Argument, Style, decimal, fixed, named, pointer, word};
use super::modes::whole_half;
use super::{Pointee, Printed, Search};
use crate::macros::commands::*;
use crate::macros::constants::{self, MATRIX_LOAD_FLAG, other_mode_opcode};
use crate::macros::list::{AMBIENT_SIZE, Family, dma};
use crate::macros::{CommandMacro, gsSPSetLights8, gsSPSetLights9};

const SET_LIGHTS: [&CommandMacro; 10] = [
    gsSPSetLights0,
    gsSPSetLights1,
    gsSPSetLights2,
    gsSPSetLights3,
    gsSPSetLights4,
    gsSPSetLights5,
    gsSPSetLights6,
    gsSPSetLights7,
    gsSPSetLights8,
    gsSPSetLights9,
];

const ONE_FIELD_SETTERS: [&CommandMacro; 13] = [
    gsDPSetCycleType,
    gsDPSetTextureLUT,
    gsDPSetAlphaCompare,
    gsDPSetTexturePersp,
    gsDPSetTextureFilter,
    gsDPSetTextureLOD,
    gsDPSetTextureDetail,
    gsDPSetTextureConvert,
    gsDPSetCombineKey,
    gsDPSetColorDither,
    gsDPSetAlphaDither,
    gsDPSetDepthSource,
    gsDPPipelineMode,
];

fn other(address: SegmentedAddr) -> Argument {
    pointer(address, Pointee::Other)
}

impl Search<'_, '_> {
    pub(super) fn rsp(&mut self, command: Command) -> Printed {
        self.named_command(command).or_else(|| self.move_word())
    }

    fn named_command(&mut self, command: Command) -> Printed {
        let family = self.printer.list.family();
        match command {
            Command::NoOp => self.offer(gsSPNoOp, &[]),
            Command::Call { address } => self.offer(gsSPDisplayList, &[pointer(address, Pointee::List)]),
            Command::Branch { address } => self.offer(gsSPBranchList, &[pointer(address, Pointee::List)]),
            Command::End => self.offer(gsSPEndDisplayList, &[]),
            Command::CullList { first, last } => {
                // The early macro stores the slot after the last in four bits, so 15 comes back as -1.
                self.offer(gsSPCullDisplayList, &[first, if last == u16::MAX { 15 } else { last }].map(decimal))
            }
            Command::SetSegment { segment, base } => {
                self.offer(gsSPSegment, &[Style::Hexadecimal(2).of(segment.number()), word(base)])
            }
            Command::RdpHalf1 { value } => self.with_held_half(value),
            Command::OtherMove { word } if word >> 56 == dma::OPCODE => {
                let [dmem, size] = [dma::DMEM.get(word) * dma::DMEM_UNIT, dma::SIZE_LESS_ONE.get(word) + 1]
                    .map(|bytes| Style::Hexadecimal(4).of(bytes));
                let command = if dma::WRITES.is_set(word) { gsSPDmaWrite } else { gsSPDmaRead };
                self.offer(command, &[dmem, other(SegmentedAddr(word as u32)), size])
            }

            Command::Matrix { address, projection, load, push } => {
                let flags =
                    [(projection, family.projection_flag()), (load, MATRIX_LOAD_FLAG), (push, family.push_flag())];
                let flags: u32 = flags.iter().map(|&(is_set, flag)| u32::from(is_set) * flag).sum();
                let unread = family.matrix_flags().get(self.words[0]) & UNREAD_MATRIX_FLAGS;
                self.offer(gsSPMatrix, &[other(address), Style::MatrixFlags.of(flags | unread)])
            }
            Command::PopMatrix { count } => {
                let (flag, names) = constants::matrix_flags(family)[2];
                let [modelview, projection] = [Style::Spelled(names[0]).of(0), Style::Spelled(names[1]).of(flag)];
                (self.offer(gsSPPopMatrix, &[modelview]))
                    .or_else(|| self.offer(gsSPPopMatrix, &[projection]))
                    .or_else(|| self.offer(gsSPPopMatrixN, &[modelview, decimal(count)]))
            }
            Command::ForceMatrix { address } | Command::ForceMatrixQuarter { address, .. } => {
                self.offer(gsSPForceMatrix, &[other(address)])
            }
            // F3DEX2's header has dropped this macro.
            Command::InsertMatrix { offset, value } if family != Family::F3dex2 => {
                self.offer(gsSPInsertMatrix, &[Style::MatrixOffset.of(offset), word(value)])
            }
            Command::Viewport { address } => self.offer(gsSPViewport, &[other(address)]),
            Command::PerspectiveNormalize { scale } => self.offer(gsSPPerspNormalize, &[fixed(scale)]),
            Command::ClipRatio { ratio, .. } => {
                self.offer(gsSPClipRatio, &[Style::Numbered("FRUSTRATIO_", 6).of(ratio.cast_unsigned())])
            }

            Command::Light { index, address } => {
                self.offer(gsSPLight, &[other(address), decimal(i32::from(index) + 1)])
            }
            Command::LookAt { axis: LookAtAxis::X, address } => {
                self.offer(gsSPLookAt, &[other(address)]).or_else(|| self.offer(gsSPLookAtX, &[other(address)]))
            }
            Command::LookAt { axis: LookAtAxis::Y, address } => self.offer(gsSPLookAtY, &[other(address)]),
            Command::LookAtPair { address } => self.offer(gsSPLookAt, &[other(address)]),
            Command::LightCount { count } => {
                self.lights(count).or_else(|| self.offer(gsSPNumLights, &[decimal(count)]))
            }
            Command::LightColor { index, color, .. } if usize::from(index) <= self.printer.microcode.row().lights => {
                let light = Style::Numbered("LIGHT_", u8::MAX).of(index + 1);
                self.offer(gsSPLightColor, &[light, word(u32::from_be_bytes(color))])
            }
            Command::Fog { multiplier, offset } => (self.fog_position(multiplier.into(), offset.into()))
                .or_else(|| self.offer(gsSPFogFactor, &[multiplier, offset].map(decimal))),
            Command::Texture { scale: [s, t], level, tile, .. } => {
                let on = family.texture_switch().get(self.words[0]);
                let (tile, on) = (named(constants::TILES, tile), named(constants::SWITCHES, on));
                self.offer(gsSPTexture, &[fixed(s), fixed(t), decimal(level), tile, on])
            }
            Command::GeometryMode { clear, set } => self.geometry_mode(clear, set),
            Command::OtherMode { half, shift, width, data } => self.other_mode(half, shift, width, data),

            Command::Vertices { address, first, count } => {
                self.offer(gsSPVertex, &[pointer(address, Pointee::Vertices), decimal(count), decimal(first)])
            }
            Command::ModifyVertex { slot, attribute, value } => {
                let part = named(VertexAttribute::NAMES, attribute as u8);
                self.offer(gsSPModifyVertex, &[decimal(slot), part, word(value)])
            }
            Command::Triangle { slots: [a, b, c], flat_corner } => {
                self.offer(gsSP1Triangle, &[a, b, c, flat_corner].map(decimal))
            }
            Command::TrianglePair { first: [a, b, c], second: [d, e, f] } => {
                let is_fan = [a, c] == [d, e] && !self.printer.list.has_true_quads();
                if is_fan && let Some(count) = self.offer(gsSP1Quadrangle, &[a, b, c, f, 0].map(decimal)) {
                    return Some(count);
                }
                self.offer(gsSP2Triangles, &[a, b, c, 0, d, e, f, 0].map(decimal))
            }
            Command::Quad { slots: [a, b, c, d] } => self.offer(gsSP1Quadrangle, &[a, b, c, d, 0].map(decimal)),
            Command::Line { slots: [a, b], width } => {
                let flat = if family == Family::Fast3d { (self.words[0] >> 24) as u8 } else { 0 };
                (self.offer(gsSPLine3D, &[a, b, flat].map(decimal)))
                    .or_else(|| self.offer(gsSPLineW3D, &[a, b, width, flat].map(decimal)))
            }
            _ => None,
        }
    }

    /// The macros that begin with `G_RDPHALF_1`.
    fn with_held_half(&mut self, held: u32) -> Printed {
        match self.ahead(1)? {
            Command::BranchIfDepth { slot, depth: limit } | Command::BranchIfW { slot, w: limit } => {
                let list = pointer(SegmentedAddr(held), Pointee::List);
                self.offer(gsSPBranchLessZraw, &[list, decimal(slot), Style::Fixed(8).of(limit)])
            }
            Command::LoadMicrocode { text, data_size } => {
                self.offer(gsSPLoadUcode, &[word(text), word(held)]).or_else(|| {
                    self.offer(gsSPLoadUcodeEx, &[word(text), word(held), Style::Hexadecimal(4).of(data_size)])
                })
            }
            Command::RdpHalf2 { value } => self.offer(gsDPWord, &[word(held), word(value)]),
            _ => None,
        }
    }

    fn lights(&mut self, count: u32) -> Printed {
        let command = SET_LIGHTS.get(count as usize)?;
        let object = match self.ahead(1)? {
            Command::Light { address, .. } => SegmentedAddr(address.0.wrapping_sub(AMBIENT_SIZE as u32)),
            Command::Lights { address, .. } => address,
            _ => return None,
        };
        self.offer(command, &[pointer(object, Pointee::Lights(count as u8))])
    }

    /// Undoes the macro's two divisions, which round towards zero.
    fn fog_position(&mut self, multiplier: i32, offset: i32) -> Printed {
        let span = (500 * 256_i32).checked_div(multiplier)?;
        let scaled = i64::from(offset) * i64::from(span);
        let near = 500 - scaled.signum() * scaled.unsigned_abs().div_ceil(256) as i64;
        let ends = [near, near + i64::from(span)];
        let is_in_range = ends.iter().all(|end| (0..=1000).contains(end));
        if is_in_range { self.offer(gsSPFogPosition, &ends.map(decimal)) } else { None }
    }

    fn geometry_mode(&mut self, clear: GeometryMode, set: GeometryMode) -> Printed {
        let [clear, set] =
            [clear, set].map(|flags| Style::GeometryMode.of(self.printer.microcode.geometry_bits(flags)));
        let does_both = self.printer.list.family() == Family::F3dex2;
        if does_both && let Some(count) = self.offer(gsSPLoadGeometryMode, &[set]) {
            return Some(count);
        }
        self.offer(gsSPSetGeometryMode, &[set])
            .or_else(|| self.offer(gsSPClearGeometryMode, &[clear]))
            .or_else(|| self.offer(gsSPGeometryMode, &[clear, set]))
    }

    fn other_mode(&mut self, half: ModeHalf, shift: u8, width: u8, data: u32) -> Printed {
        let field = ModeHalf::Low.mask(shift, width) as u32;
        let setting = Style::Modes(half, field).of(data);
        let opcode = Style::Spelled(if half == ModeHalf::High { "G_SETOTHERMODE_H" } else { "G_SETOTHERMODE_L" });
        (self.offer(gsDPSetRenderMode, &BLENDER_BITS.map(|cycle| Style::Modes(half, cycle).of(data))))
            .or_else(|| ONE_FIELD_SETTERS.iter().find_map(|command| self.offer(command, &[setting])))
            .or_else(|| {
                let opcode = opcode.of(other_mode_opcode(self.printer.microcode, half));
                self.offer(
                    gsSPSetOtherMode,
                    &[opcode, Style::ModeShift(half).of(shift), decimal(width), whole_half(half, data)],
                )
            })
    }

    /// Any `G_MOVEWORD` that no other macro makes.
    fn move_word(&mut self) -> Printed {
        let (target, offset, value) = constants::moved_word(self.printer.microcode, self.words[0])?;
        let offset_style = match self.ahead(0)? {
            Command::InsertMatrix { .. } => Style::MatrixOffset,
            Command::LightColor { .. } => Style::LightColorOffset,
            Command::ClipRatio { side: 0..4, .. } => Style::Named(constants::CLIP_SIDES),
            _ => Style::Hexadecimal(4),
        };
        let target_style = match constants::own_move_target(self.printer.list.family()) {
            _ if target == 0 && self.printer.list.is_f3dex3() => Style::Spelled("G_MW_FX"),
            (name, own) if own == target => Style::Spelled(name),
            _ => Style::Named(constants::MOVE_TARGETS),
        };
        self.offer(gsMoveWd, &[target_style.of(target), offset_style.of(offset), word(value)])
    }
}
