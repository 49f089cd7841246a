//! What holds for every command: exit statuses, messages, and that no option is passed over in silence.

mod common;

use common::Sandbox;

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    let sandbox = Sandbox::new();
    let pop_then_end = [0xBD00_0000_0000_0000_u64, 0xB800_0000_0000_0000];
    sandbox.write("frame.rdram", pop_then_end.map(u64::to_be_bytes).concat());
    for (arguments, status) in [("lint frame.rdram --entry 0", 1), ("disasm frame.rdram", 0)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(status), &[][..]), "{arguments}");
    }
}

#[test]
fn a_cause_is_told_once() {
    let outcome = Sandbox::new().run("render demo --list 0", 2);
    assert_eq!(outcome.stderr.matches("not loaded").count(), 1, "{outcome:?}");
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("list.bin", 0xB800_0000_0000_0000_u64.to_be_bytes());
    sandbox.run("disasm list.bin --track 3", 2).says(&["no tracks"]);
    sandbox.run("disasm list.bin --list 0", 2).says(&["no tracks"]);
    for arguments in [
        "disasm demo --list 07000000 --section 2",
        "tree demo --callers 07000000 --size 10x10",
        "lint --list-lints --track 0",
    ] {
        sandbox.run(arguments, 2).says(&["cannot be used with"]);
    }
}
