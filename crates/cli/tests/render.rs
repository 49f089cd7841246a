//! `render`, `export`, `info` and `views`, from the command line.

mod common;

use common::Sandbox;
use serde_json::Value;

const END: u64 = 0xB800_0000_0000_0000;

/// A memory image whose list at 0 fills 8x8 pixels with red, and then calls a list at 0x100 that calls `inner` at
/// 0x200.
fn image_calling(inner: &[u64]) -> Vec<u8> {
    let mut words = vec![
        0xFF10_0007_0010_0000,
        0xED00_0000_0002_0020,
        0xBA00_1402_0030_0000,
        0xF700_0000_F801_F801,
        0xF601_C01C_0000_0000,
        0x0600_0000_0000_0100,
    ];
    words.resize(0x20, END);
    words.push(0x0600_0000_0000_0200);
    words.resize(0x40, END);
    words.iter().chain(inner).chain(&[END]).flat_map(|word| word.to_be_bytes()).collect()
}

#[test]
fn the_demo_renders_with_every_driver_hidden_and_the_gpu_says_what_to_install() {
    let mut sandbox = Sandbox::new();
    let nowhere = "/nonexistent.json";
    sandbox.environment = vec![("WGPU_BACKEND", "vulkan"), ("VK_DRIVER_FILES", nowhere), ("VK_ICD_FILENAMES", nowhere)];
    let outcome = sandbox.run("render demo", 0);
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("demo.png\n", ""));
    let picture = sandbox.picture("demo.png");
    assert_eq!(picture.dimensions(), (320, 240));
    assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 1000);

    let advice = if cfg!(feature = "gpu") { "mesa-vulkan-drivers" } else { "`gpu` feature" };
    sandbox.run("render demo --device gpu -o gpu.png", 2).says(&[advice]);
    assert_eq!(sandbox.files("."), ["demo.png"]);
}

#[test]
fn all_draws_each_section_and_direction_as_it_would_alone() {
    let sandbox = Sandbox::new();
    let views: Value = serde_json::from_str(&sandbox.run("views demo --json", 0).stdout).unwrap();
    let info: Value = serde_json::from_str(&sandbox.run("info demo --json", 0).stdout).unwrap();
    let sections = info["tracks"][0]["sections"].as_u64().unwrap() as usize;
    assert!(sections >= 12);
    assert_eq!(views.as_array().unwrap().len(), sections * 4 * info["tracks"][0]["tables"].as_array().unwrap().len());

    sandbox.run("render demo --all --size 160x90 -o out", 0);
    assert_eq!(sandbox.files("out/demo").len(), sections * 4);
    sandbox.run("render demo --section 3 --facing w --size 160x90", 0);
    assert_eq!(sandbox.read("demo-03-w.png"), sandbox.read("out/demo/03-w.png"));
    assert_ne!(sandbox.read("demo-03-w.png"), sandbox.read("out/demo/03-e.png"));
    assert_eq!(sandbox.picture("demo-03-w.png").dimensions(), (160, 90));
}

#[test]
fn a_save_state_is_shown_as_its_vi_would_show_it() {
    let sandbox = Sandbox::new();
    sandbox.run("export demo -o frame.rdram", 0);
    sandbox.run("render frame.rdram --entry 0x1000 -o memory.png", 0);
    sandbox.run("render demo -o filtered.png", 0);
    let mut rdram = sandbox.read("frame.rdram");
    gfxlens::WordOrder::Little.convert(&mut rdram);
    let write_state = |vi_control: u32| {
        let mut state = vec![0; 0x81_0000];
        common::put(&mut state, 0, b"M64+SAVE\0\x01\x09\0");
        common::put(&mut state, 0xF8, &vi_control.to_le_bytes());
        common::put(&mut state, 0x1BC, &rdram);
        sandbox.write("game.st0", state);
    };
    let picture = |options: &str| {
        sandbox.run(&format!("render game.st0 --entry 0x1000 -o state.png {options}"), 0);
        sandbox.read("state.png")
    };

    write_state(0x1_3016);
    assert!(picture("") == sandbox.read("filtered.png"));
    assert!(picture("--vi off") == sandbox.read("memory.png"));
    sandbox.run("render game.st0 --entry 0x1000", 0).says(&["gamma dither"]);

    write_state(0x320A);
    assert!(sandbox.run("info game.st0", 0).stdout.contains("the VI's filters: gamma"));
    assert!(picture("") != sandbox.read("filtered.png") && picture("") != sandbox.read("memory.png"));
    assert!(picture("--vi on") == sandbox.read("filtered.png"));
}

#[test]
fn an_exported_frame_replays_to_the_same_picture() {
    let sandbox = Sandbox::new();
    let view = "demo --section 5 --mirror --tick 40";
    sandbox.run(&format!("render {view} -o direct.png"), 0);
    sandbox.run(&format!("export {view} -o frame.rdram"), 0).says(&["0x00001000"]);
    sandbox.run(&format!("export {view} -o frame.RDP"), 0);
    sandbox.run("render frame.rdram --entry 0x1000 --vi on -o list.png", 0);
    sandbox.run("render frame.rdram --rdp frame.RDP --vi on -o commands.png", 0);
    sandbox.run("render frame.rdram --rdp frame.RDP", 0);
    assert_eq!(sandbox.read("direct.png"), sandbox.read("list.png"));
    assert_eq!(sandbox.read("direct.png"), sandbox.read("commands.png"));
    assert_ne!(sandbox.read("direct.png"), sandbox.read("frame-render.png"), "the VI is off for a memory image");

    sandbox.run(&format!("render {view} --size 640x480 -o direct.png"), 0);
    sandbox.run("render frame.rdram --entry 0x1000 --vi on --size 640x480 -o list.png", 0);
    assert_eq!(sandbox.read("direct.png"), sandbox.read("list.png"));
    sandbox.run("render frame.rdram --rdp frame.RDP --size 640x480", 2).says(&["only at their own size"]);
}

#[test]
fn a_free_camera_says_which_section_it_picked() {
    let sandbox = Sandbox::new();
    sandbox.run("render demo --eye -100,300,50 --look-at 400,0,50", 0).says(&["section", "facing E"]);
    sandbox.run("render demo --eye -100,300,50 --look-at -100,0,-400 --section 2", 0).says(&["section 2, facing N"]);
}

#[test]
fn a_faulty_command_names_its_address_calls_and_cause_and_leaves_no_picture() {
    let load_from_4_bit_image = [0xFD80_0000_0000_0000, 0xF300_0000_0000_0000];
    let faults: [(&[u64], &str); 2] = [
        (&[0x4200_0000_0000_0000], "0x00000200: opcode 0x42"),
        (&load_from_4_bit_image, "0x00000208: a load from a 4-bit texture image"),
    ];
    for (inner, cause) in faults {
        let sandbox = Sandbox::new();
        sandbox.write("bad.bin", image_calling(inner));
        let outcome = sandbox.run("render bad.bin --entry 0 -o out.png", 2);
        outcome.says(&["error: ", cause, "called from 0x00000100", "called from 0x00000028"]);
        assert_eq!(sandbox.files("."), ["bad.bin"]);

        sandbox.run("render bad.bin --entry 0 -o out.png --keep-going", 2).says(&[cause]);
        assert!(sandbox.picture("out.png").pixels().all(|pixel| pixel.0 == [255, 0, 0, 255]));
    }
}

/// To draw all the commands that it made before it reached the limit could take minutes.
#[test]
fn a_list_that_never_ends_is_refused_even_with_keep_going() {
    let sandbox = Sandbox::new();
    let branch_to_itself = 0x0601_0000_0000_0200;
    sandbox.write("loop.bin", image_calling(&[branch_to_itself]));
    for option in ["", "--keep-going"] {
        let outcome = sandbox.run(&format!("render loop.bin --entry 0 -o out.png {option}"), 2);
        outcome.says(&["error: 0x00000200", "called from 0x00000100", "called from 0x00000028"]);
        assert_eq!(sandbox.files("."), ["loop.bin"]);
    }
}

#[test]
fn what_the_microcode_survives_is_only_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("deep.bin", image_calling(&[0x0600_0000_0000_0200]));
    sandbox.run("render deep.bin --entry 0 -o out.png", 0).says(&["warning: 0x00000200"]);
}

#[test]
fn bad_usage_is_explained_and_replaces_nothing() {
    let sandbox = Sandbox::new();
    let memory = image_calling(&[]);
    sandbox.write("memory", &memory);
    sandbox.write("short.rdp", [0xC8, 0, 0, 0, 0, 0, 0, 0]);
    sandbox.write("empty.rdp", []);
    for (arguments, cause) in [
        ("render demo --section 99", "no section 99"),
        ("render demo --track rainbow", "no track `rainbow`"),
        ("render demo --size 4097x10", "1 to 4096"),
        ("render demo -o out.jpg", "should end in .png"),
        ("render demo -o -", "standard output"),
        ("render demo --entry 0", "it is for a save state or a memory image"),
        ("render missing.z64", "cannot read missing.z64"),
        ("render .", "no checkout"),
        ("render memory", "--entry"),
        ("render memory --entry 900000", "past the end of this memory image"),
        ("render memory --entry 0 -o memory", "is an input"),
        ("render memory --rdp short.rdp", "takes 32 bytes"),
        ("render memory --rdp empty.rdp", "G_SETCIMG"),
        ("export memory --rdp short.rdp -o short.rdp", "is an input"),
        ("export demo -o out.obj", ".rdram, .rdp or .glb"),
        ("export demo --segment 8 -o out.bin", "no segment 8"),
        ("views memory", "no tracks"),
    ] {
        sandbox.run(arguments, 2).says(&[cause]);
    }
    assert_eq!(sandbox.files("."), ["empty.rdp", "memory", "short.rdp"]);
    assert_eq!(sandbox.read("memory"), memory);
}

#[test]
fn an_exported_segment_has_the_size_that_info_gives() {
    let sandbox = Sandbox::new();
    let info: Value = serde_json::from_str(&sandbox.run("info demo --json", 0).stdout).unwrap();
    let segments = info["tracks"][0]["segments"].as_array().unwrap();
    assert!(segments.len() >= 5);
    for segment in segments {
        sandbox.run(&format!("export demo --segment {} -o deep/er/segment.bin", segment["segment"]), 0);
        assert_eq!(segment["size"], sandbox.read("deep/er/segment.bin").len());
    }
    sandbox.run("export demo --segment 7 -o lists.bin", 0);
    assert!(sandbox.read("lists.bin").ends_with(&END.to_be_bytes()));
}

#[cfg(unix)]
#[test]
fn an_output_that_is_a_link_stays_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("real.png", "old");
    std::os::unix::fs::symlink("real.png", sandbox.path("link.png")).unwrap();
    sandbox.run("render demo -o link.png", 0);
    assert!(sandbox.path("link.png").is_symlink());
    assert_eq!(sandbox.picture("real.png").width(), 320);
}

#[test]
fn a_picture_does_not_replace_a_texture() {
    let sandbox = Sandbox::new();
    sandbox.write("road.rgba16.png", "the texture");
    sandbox.run("render demo -o road.rgba16.png", 2).says(&["is a source file"]);
    assert_eq!(sandbox.read("road.rgba16.png"), b"the texture");
}
