//! IMEM in decoded form, cut into blocks that run straight through.

use crate::decode::{Flow, Instruction, decode};
use crate::imem::{INSTRUCTIONS, Imem};

pub(crate) struct Program {
    instructions: [Instruction; INSTRUCTIONS],
    flows: [Flow; INSTRUCTIONS],
    /// The block that starts at each instruction.
    blocks: [Block; INSTRUCTIONS],
}

/// The instructions up to the next branch and its delay slot, a stop, or the end of IMEM.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Block {
    /// The index after its last instruction.
    pub(crate) end: u16,
    /// Whether it ends on a branch, because the delay slot is another branch or lies round the end of IMEM.
    pub(crate) lacks_delay_slot: bool,
}

impl Program {
    /// It must be [updated](Self::update) before it is run.
    pub(crate) fn new() -> Self {
        let (nop, flow) = decode(0, 0);
        Self { instructions: [nop; _], flows: [flow; _], blocks: [Block::default(); _] }
    }

    pub(crate) fn instructions(&self) -> &[Instruction; INSTRUCTIONS] {
        &self.instructions
    }

    pub(crate) fn block(&self, start: usize) -> Block {
        self.blocks[start]
    }

    /// Decodes what DMA has changed.
    pub(crate) fn update(&mut self, imem: &mut Imem) {
        let Some(changed) = imem.changed.take() else { return };
        for index in changed.clone() {
            (self.instructions[index], self.flows[index]) = decode(imem.instruction(index), index);
        }
        for index in (0..changed.end).rev() {
            let ending = |len, lacks_delay_slot| Block { end: (index + len) as u16, lacks_delay_slot };
            let block = match (self.flows[index], self.flows.get(index + 1)) {
                (Flow::Branches, Some(Flow::Branches) | None) => ending(1, true),
                (Flow::Branches, _) => ending(2, false),
                (Flow::MayStop, _) | (_, None) => ending(1, false),
                (Flow::GoesOn, _) => self.blocks[index + 1],
            };
            if std::mem::replace(&mut self.blocks[index], block) == block && index < changed.start {
                break;
            }
        }
    }
}
