//! Whole tasks, on a microcode of our own.

use gfxlens_gbi::memory::{PhysicalAddr, Rdram};
use gfxlens_gbi::rdp::Item;
use gfxlens_rsp_emulator::{Binary, BinaryError, Execution, Task, run};
use gfxlens_testkit::{Toy, ToyDump, assemble};

fn execute(toy: Toy, dump: ToyDump) -> Execution {
    let (text, data) = toy.build();
    let binary = Binary::new(text, data).unwrap();
    let execution = run(&Rdram::from_image(dump.0), &Task::of_binary(&binary, PhysicalAddr::new(ToyDump::LIST)));
    assert_eq!(execution.failure, None);
    execution
}

/// The colour of each `G_SETFILLCOLOR`, and the address of its author.
fn colors(execution: &Execution) -> Vec<(u16, u32)> {
    let color = |(item, author): (&Item, &Option<u32>)| match *item {
        Item::Word(word) if word >> 56 == 0xF7 => Some((word as u16, execution.commands[(*author)? as usize].get())),
        _ => None,
    };
    execution.stream.iter().zip(&execution.authors).filter_map(color).collect()
}

#[test]
fn each_rdp_command_has_its_author_by_fifo_and_by_xbus() {
    for toy in [Toy::RED, Toy::GREEN] {
        let dump = ToyDump::new(toy, &[Toy::CALL | 0x2000, Toy::PAINT]).with_list(0x2000, &[0, Toy::PAINT, Toy::END]);
        let execution = execute(toy, dump);
        assert_eq!(colors(&execution), [(toy.color, 0x2008), (toy.color, 0x1020)]);
        assert_eq!((execution.commands.len(), execution.stream.len()), (10, 8));
        assert_eq!(execution.writes, [], "the FIFO is the task's own");
    }
}

#[test]
fn a_task_switches_microcode_and_back() {
    let [to_green, to_red] = [ToyDump::GREEN_TEXT, ToyDump::TEXT].map(|text| Toy::LOAD | u64::from(text));
    let toy = Toy::RED;
    let execution = execute(toy, ToyDump::new(toy, &[Toy::PAINT, to_green, Toy::PAINT, to_red, Toy::PAINT]));
    assert_eq!(colors(&execution), [(toy.color, 0x1018), (Toy::GREEN.color, 0x1028), (toy.color, 0x1038)]);
}

#[test]
fn boot_code_that_is_not_the_sdks_is_run_as_it_is() {
    let (mut memory, (boot, _)) = (vec![0; 0x1000], assemble(0, "word 0xFFFFFFFF"));
    memory.extend(boot);
    let failure = |boot_size| {
        let header = [1, 0, 0x8000_1000, boot_size, 0x8000_0F00, 0, 0x8000_0100, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        run(&Rdram::from_image(memory.clone()), &Task::of_header(header)).failure.unwrap().to_string()
    };
    assert!(failure(0x1000).contains("IMEM 0x000"));
    assert!(failure(0xD0).contains("IMEM 0x180"));
}

#[test]
fn files_that_are_no_microcode_are_refused() {
    assert_eq!(Binary::new(b"\x7FELF".to_vec(), Vec::new()), Err(BinaryError::Elf));
    for len in [0, 6, Binary::MAX_TEXT + 4] {
        assert_eq!(Binary::new(vec![0; len], Vec::new()), Err(BinaryError::TextSize(len)));
    }
    assert_eq!(Binary::new(vec![0; 4], vec![0; 0x1001]), Err(BinaryError::DataSize(0x1001)));
}
