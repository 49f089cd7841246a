//! Frames that a real microcode draws: a dump's own, or one that the user gives.

mod common;

use std::time::{Duration, Instant};

use common::Sandbox;
use gfxlens_testkit::{Toy, ToyDump};
use serde_json::Value;

const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLACK: [u8; 3] = [0; 3];
const CALLED: u32 = 0x2000;
/// A build that passes for a microcode which is interpreted.
const IMPOSTOR: Toy = Toy { version: "RSP Gfx ucode F3DEX 1.23", ..Toy::RED };
const FILL_WHITE: [u64; 2] = [0xF700_0000_FFFF_FFFF, 0xF600_C01C_0000_0000];

fn paint(stripe: u64) -> u64 {
    Toy::PAINT | ToyDump::stripe(stripe)
}

/// Paints stripe 0, and calls a list that paints another.
fn two_stripes(other: u64) -> ToyDump {
    ToyDump::new(Toy::RED, &[paint(0), Toy::CALL | u64::from(CALLED)]).with_list(CALLED, &[paint(other), Toy::END])
}

fn with_dump(dump: ToyDump) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("dump.bin", dump.0);
    sandbox
}

/// Gives the options that name it.
fn write_binary(sandbox: &Sandbox, toy: Toy) -> &'static str {
    let (text, data) = toy.build();
    sandbox.write("toy.text", text);
    sandbox.write("toy.data", data);
    "--ucode-text toy.text --ucode-data toy.data"
}

fn stripes(sandbox: &Sandbox) -> [[u8; 3]; 4] {
    let picture = sandbox.picture("out.png");
    [0, 4, 8, 12].map(|x| picture.get_pixel(x + 1, 4).0[..3].try_into().unwrap())
}

fn json(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(arguments, 0).stdout).unwrap()
}

#[test]
fn a_dump_is_drawn_by_its_own_microcode_which_may_switch_and_back() {
    let [to_green, to_red] = [ToyDump::GREEN_TEXT, ToyDump::TEXT].map(|text| Toy::LOAD | u64::from(text));
    let sandbox = with_dump(ToyDump::new(Toy::RED, &[paint(0), to_green, paint(1), to_red, paint(2)]));
    for way in ["", "--entry 1000"] {
        sandbox.run(&format!("render dump.bin -o out.png {way}"), 0).says(&["no vertices"]);
        assert_eq!(stripes(&sandbox), [RED, GREEN, RED, BLACK]);
    }
    assert_eq!(json(&sandbox, "info dump.bin --json")["dump"]["tasks"][0]["condition"], "complete");
    sandbox.run("render dump.bin --size 32x16", 2).says(&["another size needs the interpreter"]);
    sandbox.run("export dump.bin -o out.glb", 2).says(&["needs the interpreter"]);
}

#[test]
fn the_version_string_does_not_decide_but_the_user_does() {
    let sandbox = with_dump(ToyDump::new(IMPOSTOR, &[FILL_WHITE[0], FILL_WHITE[1], paint(1)]));
    sandbox.run("render dump.bin -o out.png", 0).says(&["on its own microcode", "the interpreter stops at"]);
    assert_eq!(stripes(&sandbox)[1], RED);
    sandbox.run("render dump.bin --ucode f3dex", 2).says(&["is no command of"]);
    sandbox.run(&format!("render dump.bin -o out.png {}", write_binary(&sandbox, Toy::GREEN)), 0);
    assert_eq!(stripes(&sandbox)[1], GREEN);
}

#[test]
fn tools_lose_nothing_where_the_interpreter_follows_the_microcode() {
    // The interpreter sends the RDP a G_SETOTHERMODE for this, and the microcode does not.
    let set_dither = 0xBA00_0602_0000_0000;
    let sandbox = with_dump(ToyDump::new(IMPOSTOR, &[set_dither, FILL_WHITE[0], FILL_WHITE[1]]));
    let pick = sandbox.run("pick dump.bin 1,1", 0);
    assert!(pick.stdout.contains("gsDPFillRectangle") && !pick.stderr.contains("no vertices"), "{pick:?}");
    sandbox.run("export dump.bin -o own.rdp", 0);
    sandbox.run("export dump.bin -o interpreted.rdp --ucode f3dex", 0);
    assert_eq!(sandbox.read("own.rdp").len() + 8, sandbox.read("interpreted.rdp").len());
    sandbox.run("render dump.bin --size 32x16", 0).says(&["the interpreter draws this picture"]);
    let binary = write_binary(&sandbox, IMPOSTOR);
    sandbox.run(&format!("render dump.bin {binary}"), 0).says(&["calls itself F3DEX 1.23"]);
}

#[test]
fn elsewhere_tools_work_by_commands() {
    let sandbox = with_dump(two_stripes(2));
    let touch = &json(&sandbox, "pick dump.bin 9,1 --json")["touches"][0];
    assert_eq!(touch["command"], format!("the command {:016X}", paint(2)));
    assert_eq!([0, 1].map(|call| touch["calls"][call]["address"].clone()), ["0x00002000", "0x00001020"]);
    let tree = json(&sandbox, "tree dump.bin --json");
    assert_eq!([&tree["commands"], &tree["pixels"]], [9, 64]);
    assert_eq!([&tree["children"][0]["commands"], &tree["children"][0]["pixels"]], [2, 32]);
    sandbox.run("render dump.bin --show lists", 0);
    sandbox.run("lint dump.bin", 0);

    sandbox.write("moved.bin", two_stripes(3).0);
    let diff = sandbox.run("diff dump.bin moved.bin", 1);
    assert!(diff.stdout.contains("00002000"), "{diff:?}");
}

#[test]
fn a_scissor_that_a_microcode_sends_as_it_ends_is_no_finding() {
    const FULL_SYNC: u64 = 0xE900_0000_0000_0000;
    const SCISSOR: u64 = 0xED << 56;
    const BOUNDS: u64 = 0x0004_0020;
    let ending_with = |last| with_dump(ToyDump::new(Toy::RED, &[paint(0), FULL_SYNC, last, Toy::END]));
    ending_with(Toy::CLIP | BOUNDS).run("lint dump.bin", 0);
    assert!(ending_with(SCISSOR | BOUNDS).run("lint dump.bin", 1).stdout.contains("after-full-sync"));
}

#[test]
fn a_suite_has_the_same_keys() {
    let sandbox = with_dump(two_stripes(2));
    write_binary(&sandbox, Toy::GREEN);
    sandbox.write("gfxlens.toml", "input = 'dump.bin'\nucode_text = 'toy.text'\nucode_data = 'toy.data'\n[[views]]\n");
    sandbox.run("test --update", 0);
    sandbox.run("test", 0);
    write_binary(&sandbox, Toy::RED);
    sandbox.run("test", 1);
}

#[test]
fn tracks_and_models_take_a_binary() {
    let sandbox = Sandbox::new();
    let binary = write_binary(&sandbox, Toy { version: "RSP Gfx ucode F3DEX fifo 2.08", ..Toy::RED });
    sandbox.run(&format!("render demo {binary}"), 2).says(&["whose commands are not those of"]);
    sandbox.run(&format!("render demo --camera top {binary}"), 0).says(&["the interpreter draws it"]);

    // It cannot follow a segmented address, so it runs into zeroes for good.
    write_binary(&sandbox, Toy::RED);
    sandbox.run(&format!("render demo {binary}"), 2).says(&["the microcode hangs"]);
    assert!(sandbox.run(&format!("lint demo --section 1 {binary}"), 1).stdout.contains("the microcode hangs"));
    let corners = "{{{0, 0, 0}, 0, {0, 0}, {9, 9, 9, 9}}}, {{{9, 0, 0}, 0, {0, 0}, {9, 9, 9, 9}}}, {{{0, 9, 0}}}";
    let list = "gsSPVertex(corners, 3, 0), gsSP1Triangle(0, 1, 2, 0), gsSPEndDisplayList()";
    sandbox.write("model.c", format!("Vtx corners[] = {{{corners}}};\nGfx model[] = {{{list}}};\n"));
    sandbox.run(&format!("render model.c {binary}"), 2).says(&["the microcode hangs"]);

    // With F3DEX's commands it reaches the frame's end, but it has no triangles.
    sandbox.run(&format!("render model.c --ucode f3dex {binary}"), 2).says(&["does not read these lists"]);
    write_binary(&sandbox, Toy { version: "F3DEX3_BrZ", ..Toy::RED });
    sandbox.run(&format!("render model.c --ucode f3dex2 {binary}"), 2).says(&["whose commands are not those of"]);
    write_binary(&sandbox, IMPOSTOR);
    sandbox.run(&format!("render demo {binary}"), 2).says(&["whose commands are not those of"]);
}

#[test]
fn what_a_microcode_writes_to_memory_is_drawn() {
    let write = Toy::WRITE | 7 << 32 | u64::from(ToyDump::IMAGE + 4 * 32 + 24);
    let sandbox = with_dump(ToyDump::new(Toy::RED, &[write, paint(0)]));
    assert!(!sandbox.run("render dump.bin -o out.png", 0).stderr.contains("while the RDP draws"));
    assert_ne!(stripes(&sandbox)[3], BLACK);
    sandbox.write("late.bin", ToyDump::new(Toy::RED, &[paint(0), write]).0);
    sandbox.run("render late.bin", 0).says(&["while the RDP draws"]);
}

#[test]
fn a_hang_is_refused_quickly_at_its_command() {
    let (sandbox, start) = (with_dump(ToyDump::new(Toy::RED, &[paint(0), Toy::HANG])), Instant::now());
    sandbox.run("render dump.bin --keep-going", 2).says(&["0x00001020: the microcode hangs"]);
    assert!(start.elapsed() < Duration::from_secs(20), "even unoptimised, on a busy machine");
}

#[test]
fn without_a_working_microcode_the_interpreter_draws() {
    for (filler, note) in [(0, "as f3dex"), (0xFF, "no working microcode")] {
        let mut dump = ToyDump::new(IMPOSTOR, &FILL_WHITE);
        dump.put(ToyDump::TEXT, &[filler; 0x1000]);
        let sandbox = with_dump(dump);
        sandbox.run("render dump.bin -o out.png", 0).says(&[note]);
        assert_eq!(stripes(&sandbox)[0], [255; 3]);

        let mut unknown = two_stripes(1);
        unknown.put(ToyDump::TEXT, &[filler; 0x1000]);
        with_dump(unknown).run("render dump.bin", 2).says(&["--ucode-text"]);
    }
}

#[test]
fn files_that_are_no_microcode_are_named() {
    let sandbox = with_dump(two_stripes(1));
    let binary = write_binary(&sandbox, Toy::RED);
    sandbox.run("render dump.bin --ucode-text toy.text", 2).says(&["--ucode-data"]);
    sandbox.run(&format!("render dump.bin --rdp toy.text {binary}"), 2).says(&["cannot be used with"]);
    sandbox.write("toy.data", b"");
    sandbox.run(&format!("render dump.bin {binary}"), 2).says(&["toy.data: the data is empty"]);
    write_binary(&sandbox, Toy::RED);
    sandbox.write("toy.text", b"\x7FELF");
    sandbox.run(&format!("render dump.bin {binary}"), 2).says(&["toy.text: the text is an ELF file"]);
}

#[test]
fn a_near_release_is_not_drawn_in_silence() {
    for (version, is_exact) in [("RSP Gfx ucode F3DEX 1.23", true), ("RSP Gfx ucode F3DEX 1.21", false)] {
        let mut dump = ToyDump::new(Toy { version, ..Toy::RED }, &FILL_WHITE);
        dump.put(ToyDump::TEXT, &[0; 0x1000]);
        let sandbox = with_dump(dump);
        for way in ["", "--entry 1000"] {
            let said = sandbox.run(&format!("render dump.bin {way}"), 0).stderr;
            assert_eq!(said.contains("is not the release that gfxlens interprets"), !is_exact, "{said}");
        }
    }
}

#[test]
fn a_list_that_only_the_microcode_gets_through_ranks_lower() {
    const SECOND_LIST: u32 = 0x3000;
    let damaged = ToyDump::new(IMPOSTOR, &[FILL_WHITE[0], FILL_WHITE[1], paint(1)]);
    let sound = ToyDump::new(IMPOSTOR, &[FILL_WHITE[0], FILL_WHITE[1], FILL_WHITE[0]]);
    let sandbox = with_dump(damaged.with_task_of(&sound, SECOND_LIST));
    sandbox.run("render dump.bin", 0).says(&["the list at 0x003000", "the most complete task"]);
}
