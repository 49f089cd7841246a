//! Programs for the emulated RSP, alone and as a dump's own microcode.

use gfxlens::MemoryImage;
use gfxlens_gbi::memory::{PhysicalAddr, Rdram};
use gfxlens_rsp_emulator::{Binary, MAX_WORK, Task, run};
use gfxlens_testkit::{Toy, ToyDump, assemble};

use crate::{Checked, Property};

/// Instructions that may run past the limit: it is checked between blocks, and one may fill IMEM.
const MAX_OVERRUN: u64 = 1024;
/// The bytes of a task's input that are its list. The rest are its microcode.
const LIST_SIZE: usize = 128;

/// An input is the text. It runs with a `BREAK` after it, on a copy of itself for data and for RDRAM.
pub(crate) const PROGRAM: Property =
    Property { name: "rsp_program", seeds: programs, cases: 300, check: check_program };
/// An input is a list, and then the text of the microcode that its task has.
pub(crate) const TASK: Property = Property { name: "rsp_task", seeds: tasks, cases: 40, check: check_task };

/// Every vector function and transfer, with elements and addresses of all kinds, and each control register.
fn programs() -> Vec<Vec<u8>> {
    let words = |word: fn(u32) -> u32| (0..64).flat_map(|index| word(index).to_be_bytes()).collect();
    let control: String = (0..16).map(|it| format!("lw $2, {}($0); mtc0 $2, {it}; mfc0 $3, {it};", 4 * it)).collect();
    vec![
        words(|index| 0x4A01_1040 | (index % 16) << 21 | index),
        words(|index| 0xC821_0000 | (index % 12) << 11 | (index % 16) << 7 | index),
        words(|index| 0xE821_0000 | (index % 12) << 11 | (index % 16) << 7 | index),
        assemble(0x80, &control.replace("lw", "lbu")).0,
    ]
}

fn check_program(input: &[u8]) -> Checked {
    let program = input.as_chunks::<4>().0.as_flattened();
    let data = &program[..program.len().min(0x1000)];
    let binary = Binary::new([program, &assemble(0, "break").0].concat(), data.to_vec())?;
    let (rdram, task) = (Rdram::from_image(input.to_vec()), Task::of_binary(&binary, PhysicalAddr::new(0)));
    let execution = run(&rdram, &task);
    assert!(execution.instructions <= MAX_WORK + MAX_OVERRUN, "a run keeps to its limit");
    assert_eq!(execution.authors.len(), execution.stream.len());
    let is_command = |&author: &u32| (author as usize) < execution.commands.len();
    assert!(execution.authors.iter().flatten().all(is_command), "an author is a command that was run");
    if let Some(failure) = execution.failure {
        Err(failure)?;
    }
    let again = run(&rdram, &task);
    assert!((again.stream, again.writes) == (execution.stream, execution.writes), "a run gives the same twice");
    Ok(())
}

fn tasks() -> Vec<Vec<u8>> {
    let second = u64::from(ToyDump::LIST) + 0x50;
    let switch = Toy::LOAD | u64::from(ToyDump::GREEN_TEXT);
    let paint = Toy::PAINT | ToyDump::stripe(1);
    let seed = |commands: &[u64]| {
        let dump = ToyDump::new(Toy::RED, commands).with_list(second as u32, &[paint, Toy::END]);
        [&dump.0[ToyDump::LIST as usize..][..LIST_SIZE], &Toy::RED.build().0].concat()
    };
    vec![seed(&[Toy::CALL | second, switch, paint]), seed(&[paint, Toy::WRITE | u64::from(ToyDump::IMAGE)])]
}

fn check_task(input: &[u8]) -> Checked {
    let (list, text) = input.split_at_checked(LIST_SIZE).ok_or("no microcode")?;
    // With this name the interpreter tries the list too.
    let version = ["RSP Gfx ucode F3DEX 1.23", Toy::RED.version][crate::variant_of(input) % 2];
    let mut dump = ToyDump::new(Toy { version, ..Toy::RED }, &[]);
    dump.put(ToyDump::LIST, list);
    dump.put(ToyDump::TEXT, &text[..text.len().min(0x1000)]);
    let scene = MemoryImage::new(dump.0)?.frame()?;
    let recording = scene.record(true)?;
    recording.diagnostics(true)?;
    let run = &recording.run;
    assert!(run.origins.len() == run.stream.len() || run.calls.visits().is_empty(), "all have an origin, or none");
    for &origin in &run.origins {
        assert_eq!(scene.calls(run, origin).len(), usize::from(run.calls[origin.visit].depth));
    }
    recording.replay(|_, _| {});
    Ok(())
}
