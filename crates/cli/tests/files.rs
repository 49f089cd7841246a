//! Files as people have them: dumps, ROMs that were padded or trimmed, and files that are no input at all.

mod common;

use common::{Sandbox, add_task, put};
use gfxlens::WordOrder;
use gfxlens_mk64::rom::ByteOrder;
use serde_json::Value;

/// The demo's frame in 4 MiB of RDRAM, without a task, and its picture as `expected.png`.
fn demo_memory(sandbox: &Sandbox) -> Vec<u8> {
    sandbox.run("render demo --vi off -o expected.png", 0);
    sandbox.run("export demo -o frame.rdram", 0);
    let mut memory = sandbox.read("frame.rdram");
    memory.resize(4 << 20, 0);
    memory
}

#[test]
fn a_dump_needs_no_options_in_either_word_order() {
    let sandbox = Sandbox::new();
    let mut memory = demo_memory(&sandbox);
    let mut reversed = memory.clone();
    WordOrder::Little.convert(&mut reversed);
    sandbox.write("no-task.bin", reversed);
    sandbox.run("render no-task.bin --entry 0x1000 -o out.png", 0);
    assert_eq!(sandbox.read("out.png"), sandbox.read("expected.png"));

    add_task(&mut memory, 0xC_4000, 0x1000, "RSP Gfx ucode F3DEX         0.95");
    for order in [WordOrder::Big, WordOrder::Little] {
        order.convert(&mut memory);
        sandbox.write(&format!("{order}.bin"), &memory);
        sandbox.run(&format!("render {order}.bin -o out.png"), 0).says(&["0x001000 as f3dex-0.95"]);
        assert_eq!(sandbox.read("out.png"), sandbox.read("expected.png"));
    }
    let info: Value = serde_json::from_str(&sandbox.run("info little.bin --json", 0).stdout).unwrap();
    assert_eq!((&info["dump"]["word_order"], &info["dump"]["tasks"][0]["is_chosen"]), (&"little".into(), &true.into()));
    assert_eq!(sandbox.run("disasm little.bin", 0).stdout, sandbox.run("disasm frame.rdram --entry 1000", 0).stdout);
    sandbox.run("diff big.bin little.bin", 0);
    sandbox.run("test --init little.bin --update", 0);
    assert!(sandbox.run("test", 0).stdout.contains("1 passed"));
}

#[test]
fn a_tasks_picture_is_its_main_image_and_a_second_task_must_be_told_apart() {
    let sandbox = Sandbox::new();
    let mut memory = demo_memory(&sandbox);
    let frame_then_small_image: [u64; 8] = [
        0x0600_0000_0000_1000,
        0xFF10_0007_000E_0000,
        0xED00_0000_0002_0020,
        0xB900_031D_0000_0000,
        0xBA00_1402_0030_0000,
        0xF700_0000_F801_F801,
        0xF601_C01C_0000_0000,
        0xB800_0000_0000_0000,
    ];
    put(&mut memory, 0xD_0000, frame_then_small_image.map(u64::to_be_bytes).as_flattened());
    add_task(&mut memory, 0xC_4000, 0xD_0000, "RSP Gfx ucode F3DEX         0.95");
    sandbox.write("dump.bin", &memory);
    sandbox.run("render dump.bin -o out.png", 0);
    assert_eq!(sandbox.read("out.png"), sandbox.read("expected.png"));
    sandbox.run("pick dump.bin 160,200", 0);
    sandbox.run("render dump.bin --image E0000 -o out.png", 0);
    assert_eq!(sandbox.picture("out.png").dimensions(), (8, 8));
    sandbox.run("render dump.bin --image F0000", 2).says(&["it draws to", "0x0E0000"]);

    add_task(&mut memory, 0xC_4040, 0x1000, "RSP Gfx ucode F3DEX         0.95");
    sandbox.write("dump.bin", &memory);
    sandbox.run("render dump.bin", 2).says(&["--task", "0x0C4000", "0x0C4040"]);
    sandbox.run("tree dump.bin --task 800C4040", 0);
    add_task(&mut memory, 0xC_4040, 0x1000, "RSP Gfx ucode ZSortp        0.33");
    sandbox.write("dump.bin", &memory);
    sandbox.run("render dump.bin", 2).says(&["ZSortp 0.33", "--ucode"]);
}

#[test]
fn a_file_that_is_no_input_is_named_with_what_to_do() {
    let sandbox = Sandbox::new();
    let padded = |start: &[u8]| [start, &[0; 600]].concat();
    let rom = padded(&[&b"\x80\x37\x12\x40"[..], &[0; 28], b"SOME OTHER GAME"].concat());
    for (bytes, says) in [
        (padded(b"PK\x03\x04"), "a zip archive; unpack"),
        (padded(b"7z\xBC\xAF\x27\x1C"), "a 7z archive"),
        (padded(b"Rar!\x1A\x07\x01\x00"), "a rar archive"),
        (padded(b"\x1F\x8B\x08"), "a gzip archive"),
        (padded(b"\xFD7zXZ\0"), "archive"),
        (padded(&[&[0; 257][..], b"ustar"].concat()), "a tar archive"),
        (padded(b"BPS1"), "a BPS patch; apply"),
        (padded(b"PATCH"), "an IPS patch"),
        (padded(b"UPS1"), "a UPS patch"),
        (padded(b"APS10"), "an APS patch"),
        (padded(b"\xD6\xC3\xC4\0"), "an xdelta patch"),
        (padded(b"\x89PNG\r\n\x1A\n"), "a PNG picture"),
        (padded(b"\xAC\x3F\xEF\x25"), "a Project64 save state"),
        (padded(b"M64+SAVE\0\x01\0\0"), "cut short"),
        (Vec::new(), "is empty"),
        (b"Dear reader,\r\n".to_vec(), "plain text"),
        (rom, "another game (\"SOME OTHER GAME\""),
    ] {
        sandbox.write("game.z64", bytes);
        sandbox.run("info game.z64", 2).says(&["game.z64", says]);
    }
    #[cfg(unix)]
    sandbox.run("info /dev/zero", 2).says(&["a pipe, a device"]);
}

#[test]
fn a_padded_or_trimmed_image_under_any_name_draws_as_the_clean_one() {
    let sandbox = Sandbox::new();
    sandbox.run("pack demo -o clean.z64", 0);
    sandbox.run("render clean.z64 -o expected.png", 0);
    let clean = sandbox.read("clean.z64");
    for (order, padding) in ByteOrder::ALL.into_iter().zip([0xFF_u8, 0, 0xFF]) {
        let mut padded = clean.clone();
        padded.resize(clean.len().next_multiple_of(1 << 20), padding);
        order.convert(&mut padded);
        for len in [padded.len(), clean.len().next_multiple_of(4) + 1] {
            let name = "мои игры/カート 64.N64";
            sandbox.write(name, &padded[..len]);
            assert!(sandbox.command("render -o out.png").arg(name).output().unwrap().status.success());
            assert_eq!(sandbox.read("out.png"), sandbox.read("expected.png"), "{order}, {len} bytes");
        }
    }
}

#[test]
fn an_output_that_is_a_folder_gets_the_default_name() {
    let sandbox = Sandbox::new();
    sandbox.run("render demo --size 8x8 -o new/", 0);
    sandbox.run("render demo --size 8x8 --mirror -o new", 0);
    assert_eq!(sandbox.files("new"), ["demo-mirror.png", "demo.png"]);
}
