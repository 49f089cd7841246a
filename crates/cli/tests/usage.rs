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
    sandbox.run("info list.bin --trace", 2).says(&["no tracks"]);
    sandbox.run("info list.bin --skip-unknown", 2).says(&["no tracks"]);
    for arguments in [
        "disasm demo --list 07000000 --section 2",
        "tree demo --callers 07000000 --size 10x10",
        "export demo --segment 7 --whole -o out.bin",
        "lint --list-lints --track 0",
    ] {
        sandbox.run(arguments, 2).says(&["cannot be used with"]);
    }
}

#[test]
fn different_views_get_different_default_names() {
    let sandbox = Sandbox::new();
    for view in ["", "--mirror", "--whole --tick 30", "--list 07:000000"] {
        sandbox.run(&format!("render demo --size 8x8 {view}"), 0);
    }
    assert_eq!(sandbox.files("."), ["demo-07_000000.png", "demo-mirror.png", "demo-whole-tick30.png", "demo.png"]);
}

#[test]
fn an_output_has_the_format_that_its_name_says() {
    let sandbox = Sandbox::new();
    sandbox.run("visibility demo -o worst.jpg", 2).says(&["should end in .png"]);
    sandbox.run("explore demo -o demo.png", 2).says(&["should end in .html"]);
    assert!(sandbox.files(".").is_empty());
}
