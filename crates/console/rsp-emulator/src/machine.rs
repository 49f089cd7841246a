//! All that instructions read and change.

use gfxlens_gbi::memory::{PhysicalAddr, Rdram};

use crate::dma::{Memories, Shape};
use crate::dmem::Dmem;
use crate::execution::Failure;
use crate::imem::Imem;
use crate::instruction::Operands;
use crate::provenance::Author;
use crate::rdp_port::RdpPort;
use crate::rdram::RdramCopy;
use crate::scalar::ScalarUnit;
use crate::vector::VectorUnit;

pub(crate) struct Machine<'a> {
    pub(crate) scalar: ScalarUnit,
    pub(crate) vector: VectorUnit,
    pub(crate) memories: Memories<'a>,
    pub(crate) rdp: RdpPort,
    /// The flags of `SP_STATUS`.
    pub(crate) status: u32,
    pub(crate) semaphore: bool,
    pub(crate) last_transfer: Shape,
    pub(crate) is_halted: bool,
    pub(crate) failure: Option<Failure>,
    pub(crate) instructions: u64,
    /// The words that DMA and the RDP have moved, and the cost of the writes that are kept.
    pub(crate) transfer_work: u64,
    /// The display-list commands so far.
    pub(crate) commands: Vec<PhysicalAddr>,
}

impl<'a> Machine<'a> {
    /// Every register and both memories start at zero.
    pub(crate) fn new(rdram: &'a Rdram) -> Self {
        Self {
            scalar: ScalarUnit::new(),
            vector: VectorUnit::default(),
            memories: Memories {
                dmem: Dmem::new(),
                imem: Imem::new(),
                rdram: RdramCopy::new(rdram),
                local_address: 0,
                rdram_address: PhysicalAddr::new(0),
                scratch: Vec::new(),
                writes: Vec::new(),
            },
            rdp: RdpPort::new(),
            status: 0,
            semaphore: false,
            last_transfer: Shape::default(),
            is_halted: false,
            failure: None,
            instructions: 0,
            transfer_work: 0,
            commands: Vec::new(),
        }
    }

    /// What counts towards [`MAX_WORK`](crate::MAX_WORK).
    pub(crate) fn work(&self) -> u64 {
        self.instructions + self.transfer_work
    }

    pub(crate) fn fail(&mut self, failure: Failure) {
        self.failure.get_or_insert(failure);
        self.is_halted = true;
    }

    /// `JR` and `JALR`, which is how a microcode starts a command.
    #[inline(always)]
    pub(crate) fn jump_to_register(&mut self, operands: &Operands) {
        // A command may go through several tables.
        if let Some(command) = self.scalar.jump_to_register(operands).command()
            && self.commands.last() != Some(&command)
        {
            self.commands.push(command);
            self.memories.dmem.author = Author::last_of(&self.commands);
        }
    }
}
