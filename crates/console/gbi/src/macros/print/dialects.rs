//! Proposes the macros that only F3DEX3 or the sprite microcodes have.

use crate::memory::SegmentedAddr;
use crate::microcode::Dialect;
use crate::{COMMAND_SIZE, Command, Light};

use super::argument::{Argument, Style, decimal, fixed, named, pointer, word};
use super::{Pointee, Printed, Search};
use crate::macros::CommandMacro;
use crate::macros::commands::gsSPSegment;
use crate::macros::dialects::*;

/// Those whose one argument is the address in the low half.
const OF_AN_ADDRESS: [&CommandMacro; 13] = [
    gsSPObjRectangle,
    gsSPObjRectangleR,
    gsSPObjSprite,
    gsSPObjMatrix,
    gsSPObjSubMatrix,
    gsSPObjLoadTxtr,
    gsSPObjLoadTxSprite,
    gsSPObjLoadTxRect,
    gsSPObjLoadTxRectR,
    gsSPBgRectCopy,
    gsSPBgRect1Cyc,
    gsSPCameraWorld,
    gsSPOcclusionPlane,
];
/// Those whose one argument is the low half, and those that have an argument for each 16 bits of it.
const OF_ONE_NUMBER: [&CommandMacro; 5] =
    [gsSPAmbOcclusionAmb, gsSPAmbOcclusionDir, gsSPAmbOcclusionPoint, gsSPFresnelScale, gsSPFresnelOffset];
const OF_TWO_NUMBERS: [&CommandMacro; 4] =
    [gsSPAmbOcclusionAmbDir, gsSPAmbOcclusionDirPoint, gsSPFresnel, gsSPAttrOffsetST];

impl Search<'_, '_> {
    pub(super) fn of_dialect(&mut self, command: Command) -> Printed {
        if self.printer.microcode.row().dialect == Dialect::Plain {
            return None;
        }
        let count = decimal(BATCH - i64::from(OPERAND.get(self.words[0])) / COMMAND_SIZE as i64);
        let is_hinted = OPERAND.is_set(self.words[0]);
        match command {
            Command::Call { address } if is_hinted => {
                self.offer(gsSPDisplayListHint, &[pointer(address, Pointee::List), count])
            }
            Command::Branch { address } if is_hinted => {
                self.offer(gsSPBranchListHint, &[pointer(address, Pointee::List), count])
            }
            Command::End if is_hinted => self.offer(gsSPEndDisplayListHint, &[count]),
            Command::SetRelativeSegment { segment, base } => {
                self.offer(gsSPSegment, &[Style::Hexadecimal(2).of(segment.number()), word(base)])
            }
            Command::Lights { first, address, .. } => {
                self.offer(gsSPAmbient, &[pointer(address, Pointee::Other), decimal(i32::from(first) + 1)])
            }
            Command::CullByAlpha { mode, threshold } => {
                self.offer(gsSPAlphaCompareCull, &[named(ALPHA_CULLING, mode), decimal(threshold)])
            }
            Command::Hint { .. } => self.offer(gsSPFlush, &[]),
            Command::ForgetMaterial { .. } => self.offer(gsSPDontSkipTexLoadsAcross, &[]),
            Command::Extension { word } => self.extension(word),
            Command::RdpHalf1 { value } => {
                let next = self.first_words(2)?[1];
                let address = pointer(SegmentedAddr(next as u32), Pointee::Other);
                self.offer(gsSPMemset, &[address, fixed(value), fixed(ALL_OPERANDS.get(next))])
            }
            Command::Rdp(_) if self.printer.microcode.mnemonic(self.words[0]) == Some("G_TEXRECT") => self.selection(),
            _ => None,
        }
    }

    fn offer_any(&mut self, commands: &[&CommandMacro], arguments: &[Argument]) -> Printed {
        commands.iter().find_map(|command| self.offer(command, arguments))
    }

    fn extension(&mut self, whole: u64) -> Printed {
        let ([_, first, second, third, steps @ ..], low) = (whole.to_be_bytes(), whole as u32);
        match self.printer.microcode.mnemonic(whole)? {
            "G_TRISNAKE" => {
                let slot = |byte: u8| Style::SnakeSlot.of(byte / 2);
                let steps = steps.into_iter().flat_map(|byte| [slot(byte), named(SNAKE_TURNS, byte % 2)]);
                self.offer(gsSPTriSnake, &[second, first, third].map(slot).into_iter().chain(steps).collect::<Vec<_>>())
            }
            "G_LIGHTTORDP" => {
                self.offer(gsSPLightToRDP, &[decimal(second / Light::SIZE as u8), decimal(third), word(low)])
            }
            "G_MW_FX" => (self.offer_any(&OF_ONE_NUMBER, &[fixed(low)]))
                .or_else(|| self.offer_any(&OF_TWO_NUMBERS, &[low >> 16, low & 0xFFFF].map(fixed))),
            "G_OBJ_RENDERMODE" => self.offer(gsSPObjRenderMode, &[Style::Flags(OBJECT_RENDER_MODES).of(low)]),
            "G_MW_GENSTAT" => {
                let status = self.printer.list.family().move_word_offset().get(whole);
                self.offer(gsSPSetStatus, &[decimal(status), word(low)])
            }
            _ => self.offer_any(&OF_AN_ADDRESS, &[pointer(SegmentedAddr(low), Pointee::Other)]),
        }
    }

    fn selection(&mut self) -> Printed {
        let &[first, second] = self.first_words(2)? else { return None };
        let target = word(OPERAND.get(second) << 16 | OPERAND.get(first));
        let arguments = [target, decimal(PARAMETER.get(first)), word(first as u32), word(second as u32)];
        self.offer_any(&[gsSPSelectDL, gsSPSelectBranchDL], &arguments)
    }
}
