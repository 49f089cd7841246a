//! Bits that a microcode acts on, and that the decoded command does not hold.

use super::Family;
use crate::field::{Field, LOW_HALF, bits};
use crate::{Command, Microcode};

/// The further operand of `gsSPTextureL`, a least slope of depth for the first hardware. Only Fast3D reads it.
const LEAST_DEPTH_SLOPE: Field = bits(48, 8);
/// Fast3D writes a slot times ten.
const FAST3D_SLOT_STEP: u8 = 10;
/// The others write it times two. These are the lowest bits of three slots in either half of a word.
const ODD_LOWER_SLOTS: u64 = 0x0001_0101;
const ODD_UPPER_SLOTS: u64 = ODD_LOWER_SLOTS << 32;
const ODD_QUAD_SLOTS: u64 = 0x0101_0101;

impl Microcode {
    /// Whether a word has an operand that no usual macro makes, so that the microcode does something other than
    /// `command`, which is the word's nearest meaning.
    #[inline]
    pub fn has_stray_operand(self, word: u64, command: &Command) -> bool {
        let family = self.row().family;
        match command {
            Command::Triangle { .. } => match family {
                Family::Fast3d => word.to_be_bytes()[5..].iter().any(|slot| slot % FAST3D_SLOT_STEP != 0),
                Family::F3dex => word & ODD_LOWER_SLOTS != 0,
                Family::F3dex2 => word & ODD_UPPER_SLOTS != 0,
            },
            Command::TrianglePair { .. } => word & (ODD_UPPER_SLOTS | ODD_LOWER_SLOTS) != 0,
            Command::Quad { .. } => word & ODD_QUAD_SLOTS != 0,
            Command::CullList { .. }
            | Command::ModifyVertex { .. }
            | Command::BranchIfDepth { .. }
            | Command::BranchIfW { .. } => self.encode(command).is_ok_and(|usual| usual != word),
            Command::Texture { .. } => family == Family::Fast3d && LEAST_DEPTH_SLOPE.get(word) != 0,
            // These say how much to copy apart from what it is, and the microcode copies that much.
            Command::Vertices { .. }
            | Command::Matrix { .. }
            | Command::Viewport { .. }
            | Command::Light { .. }
            | Command::LookAt { .. } => self.encode(command).is_ok_and(|usual| (usual ^ word) & !LOW_HALF.mask() != 0),
            _ => false,
        }
    }
}
