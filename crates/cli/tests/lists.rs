//! `disasm`, `lint` and `export --textures`.

mod common;

use common::Sandbox;
use serde_json::Value;

fn write_words(sandbox: &Sandbox, name: &str, words: &[u64]) {
    sandbox.write(name, words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>());
}

fn json(sandbox: &Sandbox, arguments: &str, status: i32) -> Vec<Value> {
    serde_json::from_str(&sandbox.run(arguments, status).stdout).unwrap()
}

#[test]
fn bare_commands_are_printed_for_the_chosen_microcode() {
    let sandbox = Sandbox::new();
    write_words(&sandbox, "list.bin", &[0x0500_0204_0000_0000, 0xDF00_0000_0000_0000]);
    let text = sandbox.run("disasm list.bin --ucode f3dex2", 0).stdout;
    assert!(text.ends_with("[] = {\n    gsSP1Triangle(0, 1, 2, 0),\n    gsSPEndDisplayList(),\n};\n"), "{text}");
    assert!(sandbox.run("disasm list.bin", 0).stdout.contains("    {{0x05000204, 0x00000000}},\n"));
    let lists = json(&sandbox, "disasm list.bin --ucode f3dex2 --entry 8 --json", 0);
    assert_eq!(lists[0]["macros"][0]["address"], "0x00000008");
    assert_eq!(lists[0]["macros"][0]["words"][0], "DF00000000000000");

    sandbox.write("odd.bin", [0; 13]);
    sandbox.run("disasm odd.bin", 2).says(&["after 1 of them 5 are left"]);
    sandbox.run("disasm demo --ucode f3dex2", 2).says(&["--ucode does not apply to the built-in demo course"]);
}

#[test]
fn a_track_has_more_lists_than_a_view_and_a_view_more_than_one_list() {
    let sandbox = Sandbox::new();
    let view = json(&sandbox, "disasm demo --section 1 --json", 0);
    let start = json(&sandbox, "disasm demo --section start --json", 0);
    assert_eq!(start[0]["address"], view[0]["address"], "both start with the frame's own list");
    let address = view[1]["address"].as_str().unwrap();
    let one = json(&sandbox, &format!("disasm demo --list {address} --json"), 0);
    assert_eq!(one[0]["address"], address);
    assert!(one.len() < view.len() && view.len() < json(&sandbox, "disasm demo --json", 0).len());
    sandbox.run("disasm demo --list 07F00000", 2).says(&["no command is at 0x07F00000"]);
}

#[test]
fn findings_give_status_1_until_they_are_allowed() {
    let sandbox = Sandbox::new();
    let pop = 0xBD00_0000_0000_0000;
    write_words(&sandbox, "frame.rdram", &[pop, pop, pop, pop, pop, 0xB800_0000_0000_0000]);
    let text = sandbox.run("lint frame.rdram --entry 0", 1).stdout;
    assert_eq!(text.matches("| gsSPPopMatrix(G_MTX_MODELVIEW)").count(), 3);
    assert!(text.contains("2 more; --verbose") && text.ends_with("0 errors, 5 warnings, 0 cases of waste\n"), "{text}");
    assert_eq!(sandbox.run("lint frame.rdram --entry 0 --verbose", 1).stdout.matches("gsSPPopMatrix").count(), 5);

    let findings = json(&sandbox, "lint frame.rdram --entry 0 --allow matrix-stack@8 --json", 1);
    assert_eq!((findings.len(), &findings[1]["lint"]), (4, &Value::from("matrix-stack")));
    assert_eq!(findings[1]["command"]["calls"][0]["address"], "0x00000010");
    sandbox.run("lint frame.rdram --entry 0 --allow call-depth,matrix-stack", 0);
    sandbox.run("lint frame.rdram --entry 0 --allow matrices", 2).says(&["no lint called `matrices`"]);
    sandbox.run("lint frame.rdram", 2).says(&["--entry"]);
    sandbox.run("lint demo --section 1", 0);
}

#[test]
fn lint_fails_on_what_is_new_and_grave_enough() {
    const LOAD: &str = "gsDPLoadTextureBlock(texels, G_IM_FMT_I, G_IM_SIZ_8b, 8, 8, 0, 0, 0, 0, 0, 0, 0),";
    const POP: &str = "gsSPPopMatrix(G_MTX_MODELVIEW),\n";
    let sandbox = Sandbox::new();
    let write = |commands: &str| {
        let data = "u64 texels[8] = { 1 };\nVtx corners[] = { {{{0, 0, 0}}}, {{{9, 0, 0}}}, {{{0, 9, 0}}} };";
        let end = "gsSPVertex(corners, 3, 0), gsSP1Triangle(0, 1, 2, 0), gsSPEndDisplayList() };";
        sandbox.write("wall.c", format!("{data}\nGfx wall[] = {{ {LOAD}\n{commands}\n{end}"));
    };
    write(LOAD);
    assert!(sandbox.run("lint wall.c", 0).stdout.contains("redundant-load"));
    sandbox.run("lint wall.c --fail-on waste", 1);
    write(POP);
    sandbox.run("lint wall.c", 1);
    sandbox.run("lint wall.c --fail-on error", 0);

    sandbox.run("lint wall.c --write-baseline old.json", 0);
    write(&format!("gsDPPipeSync(),\r\n\t{}", POP.replace('(', "( ")));
    sandbox.run("lint wall.c --baseline old.json", 0).says(&["accepts 1 finding"]);
    write(&POP.repeat(2));
    assert_eq!(json(&sandbox, "lint wall.c --baseline old.json --json", 1).len(), 1);

    sandbox.edit("old.json", "\"version\": 1", "\"version\": 2");
    sandbox.run("lint wall.c --baseline old.json", 2).says(&["old.json", "version 2"]);
    sandbox.run("lint wall.c --baseline wall.c", 2).says(&["it is no baseline"]);
    sandbox.run("lint wall.c --write-baseline wall.c", 2);
}

#[test]
fn the_lints_are_listed_without_an_input() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("lint --list-lints", 0).stdout.contains("\nfog-mode "));
    assert!(json(&sandbox, "lint --list-lints --json", 0).iter().any(|lint| lint["severity"] == "waste"));
    sandbox.run("lint", 2);
}

#[test]
fn textures_are_written_as_they_are_listed() {
    let sandbox = Sandbox::new();
    let listed = json(&sandbox, "export demo --section 1 --textures view --json", 0);
    assert!(!listed.is_empty() && listed.len() == sandbox.files("view").len());
    for texture in &listed {
        let picture = sandbox.picture(&format!("view/{}", texture["file"].as_str().unwrap()));
        assert!(texture["width"] == picture.width() && texture["height"] == picture.height());
    }
    sandbox.run("export demo --textures track", 0);
    assert!(sandbox.files("view").iter().all(|file| sandbox.files("track").contains(file)));
    sandbox.run("export demo --textures track -o frame.rdp", 2);
}

#[test]
fn textures_can_be_exported_again_but_an_edited_one_stays() {
    let (sandbox, export) = (Sandbox::new(), "export demo --section 1 --textures out");
    assert_eq!(sandbox.run(export, 0).stdout, sandbox.run(export, 0).stdout);
    let files: Vec<_> = sandbox.files("out").iter().map(|name| format!("out/{name}")).collect();
    sandbox.write(&files[0], "edited");
    files[1..].iter().for_each(|file| std::fs::remove_file(sandbox.path(file)).unwrap());
    sandbox.run(export, 2).says(&["is a source file"]);
    assert_eq!((sandbox.read(&files[0]), sandbox.files("out").len()), (b"edited".to_vec(), 1));
}

#[test]
fn a_faulty_list_is_reported_with_the_textures() {
    let sandbox = Sandbox::new();
    write_words(&sandbox, "frame.rdram", &[0x4200_0000_0000_0000, 0xB800_0000_0000_0000]);
    sandbox.run("export frame.rdram --entry 0 --textures out", 2).says(&["opcode 0x42"]);
}
