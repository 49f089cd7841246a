//! Starts the processor and runs it, a block at a time.

use gfxlens_gbi::memory::Rdram;

use crate::dma::Shape;
use crate::dmem::MEMORY_SIZE;
use crate::execution::{Execution, Failure, MAX_WORK};
use crate::imem::{INSTRUCTION_SIZE, INSTRUCTIONS};
use crate::machine::Machine;
use crate::os_task;
use crate::program::Program;
use crate::task::{Task, Transfer};

/// `$1`, in which the SDK's boot code leaves the address of the task's header.
const HEADER_REGISTER: u8 = 1;
/// No index of an instruction, so that it shows whether a branch was taken.
const NOT_TAKEN: usize = usize::MAX;

/// An RSP, for running bare programs. For a task, [`run`](crate::run) is all that is needed.
pub struct Processor<'a> {
    machine: Box<Machine<'a>>,
    program: Box<Program>,
}

impl<'a> Processor<'a> {
    /// Every register and both memories start at zero.
    pub fn new(rdram: &'a Rdram) -> Self {
        Self { machine: Box::new(Machine::new(rdram)), program: Box::new(Program::new()) }
    }

    /// The data memory.
    pub fn dmem(&mut self) -> &mut [u8; MEMORY_SIZE] {
        &mut self.machine.memories.dmem.bytes
    }

    /// Puts as much of a program as fits at the start of IMEM, and runs it until it halts. Registers keep their values
    /// from one program to the next.
    pub fn run_program(&mut self, text: &[u8]) -> Result<(), Failure> {
        self.machine.memories.imem.write(0, &text[..text.len().min(MEMORY_SIZE)]);
        self.run_from(0);
        self.machine.failure.map_or(Ok(()), Err)
    }

    /// Does what `osSpTaskLoad` and the boot code do, and runs the microcode.
    pub(crate) fn run_task(&mut self, task: &Task) {
        let memories = &mut self.machine.memories;
        for (at, bytes) in task.binary_parts() {
            memories.rdram.place(at, bytes);
        }
        memories.scratch = task.scratch();
        memories.dmem.bytes[usize::from(os_task::IN_DMEM)..].copy_from_slice(&task.header_bytes());
        let (text, data) = task.first_transfers();
        for Transfer { from, to, len } in data.into_iter().chain([text]) {
            (memories.local_address, memories.rdram_address) = (to, from);
            memories.read_rdram(Shape::of_bytes(len));
        }
        // A microcode's own data holds no commands.
        memories.dmem.forget_sources();
        self.machine.scalar.set(HEADER_REGISTER, os_task::IN_DMEM.into());
        self.run_from(text.to as usize / INSTRUCTION_SIZE);
    }

    /// What has been done so far.
    pub fn finish(self) -> Execution {
        let work = self.machine.work();
        let Machine { rdp, commands, memories, instructions, failure, .. } = *self.machine;
        let failure = failure.or(rdp.is_mid_command().then_some(Failure::UnfinishedRdpCommand));
        Execution {
            stream: rdp.stream,
            commands,
            authors: rdp.authors,
            writes: memories.writes,
            instructions,
            work,
            failure,
        }
    }

    fn run_from(&mut self, start: usize) {
        let (machine, program) = (&mut *self.machine, &mut *self.program);
        machine.is_halted = false;
        machine.scalar.next = start;
        while !machine.is_halted {
            // DMA takes time on a console too, so it does no harm that the block which starts it runs to its end.
            if let Some(changed) = &machine.memories.imem.changed {
                // A few bytes that wrap around IMEM have all of it decoded again.
                machine.transfer_work += changed.len() as u64;
                program.update(&mut machine.memories.imem);
            }
            let start = machine.scalar.next % INSTRUCTIONS;
            if machine.work() > MAX_WORK {
                return machine.fail(Failure::Hang { pc: (start * INSTRUCTION_SIZE) as u16 });
            }
            let block = program.block(start);
            let end = usize::from(block.end);
            machine.scalar.next = if block.lacks_delay_slot { NOT_TAKEN } else { end };
            run_straight(machine, program, start, end);
            if block.lacks_delay_slot {
                run_delay_slots(machine, program, end);
            }
        }
    }
}

#[inline(always)]
fn run_straight(machine: &mut Machine, program: &Program, start: usize, end: usize) {
    let instructions = &program.instructions()[start..end];
    machine.instructions += instructions.len() as u64;
    if let [first, rest @ ..] = instructions {
        (first.handler)(machine, first, rest);
    }
}

/// Runs the delay slot at `slot`, when the block before it has ended on its branch. A branch in that slot has the first
/// one's target for its own delay slot, and so on.
#[cold]
fn run_delay_slots(machine: &mut Machine, program: &Program, mut slot: usize) {
    let mut after = if machine.scalar.next == NOT_TAKEN { slot + 1 } else { machine.scalar.next };
    loop {
        slot %= INSTRUCTIONS;
        machine.scalar.next = NOT_TAKEN;
        run_straight(machine, program, slot, slot + 1);
        if machine.scalar.next == NOT_TAKEN || machine.work() > MAX_WORK {
            break;
        }
        slot = std::mem::replace(&mut after, machine.scalar.next);
    }
    machine.scalar.next = after;
}
