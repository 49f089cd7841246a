//! Choosing among tracks: a mistyped name, and one broken track beside a sound one.

mod common;

use common::Sandbox;
use gfxlens::{Input, script};
use serde_json::Value;

/// `two.z64` has the example course as tracks 0 and 1, and the second does not load.
fn with_a_broken_track() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_example("causeway", ".");
    let description = String::from_utf8(sandbox.read("course.toml")).unwrap();
    sandbox.write("broken.toml", description.replace(r#"name = "Causeway""#, "name = 'Broken'\nid = 1"));
    let load = |file| Input::open(sandbox.path(file)).unwrap().game().unwrap().course(None, false).unwrap();
    let mut image = script::pack(&["course.toml", "broken.toml"].map(load)).unwrap().bytes;
    let last_block = image.windows(4).rposition(|magic| magic == b"MIO0").unwrap();
    image[last_block] = 0;
    sandbox.write("two.z64", image);
    sandbox
}

#[test]
fn render_all_goes_past_a_broken_track_only_with_keep_going() {
    let sandbox = with_a_broken_track();
    sandbox.run("render two.z64 --all --size 8x8 -o out", 2).says(&["MIO0"]);
    assert!(!sandbox.path("out").exists());
    sandbox.run("render two.z64 --all --size 8x8 -o out --keep-going", 2).says(&["Broken does not load", "MIO0"]);
    assert_eq!((sandbox.files("out"), sandbox.files("out/causeway").len()), (vec!["causeway".to_owned()], 8));
}

#[test]
fn views_and_lint_go_past_a_broken_track_only_with_keep_going() {
    let sandbox = with_a_broken_track();
    for command in ["views two.z64 --json", "lint two.z64"] {
        assert_eq!(sandbox.run(command, 2).stdout, "");
        let outcome = sandbox.run(&format!("{command} --keep-going"), 2);
        outcome.says(&["Broken does not load"]);
        assert_eq!(outcome.stdout, sandbox.run(&format!("{command} --track causeway"), 0).stdout);
    }
    let lists: Vec<Value> = serde_json::from_str(&sandbox.run("views two.z64 --json --keep-going", 2).stdout).unwrap();
    assert_eq!(lists.len(), 8);
}

#[test]
fn views_goes_past_a_faulty_list_only_with_keep_going() {
    let sandbox = Sandbox::new();
    sandbox.copy_example("causeway", ".");
    let source = String::from_utf8(sandbox.read("track.c")).unwrap();
    sandbox.write("track.c", source.replace("see_first[] = {", "see_first[] = { {{0x42000000, 0}},"));
    assert_eq!(sandbox.run("views course.toml --json", 2).stdout, "");
    let outcome = sandbox.run("views course.toml --json --keep-going", 2);
    outcome.says(&["in Causeway: ", "opcode 0x42"]);
    assert_eq!(outcome.stdout, "[]\n");
}

#[test]
fn every_command_offers_the_track_or_the_sections_that_may_be_meant() {
    let sandbox = Sandbox::new();
    sandbox.copy_example("causeway", ".");
    sandbox.run("pack course.toml -o packed.z64", 0);
    let with_a_view = [
        "render IN",
        "export IN -o out.glb",
        "tree IN",
        "pick IN 1,1",
        "disasm IN",
        "lint IN",
        "project IN 0,0,0 --camera top",
        "diff IN IN",
    ];
    let others = ["info IN", "views IN", "lap IN", "visibility IN", "explore IN", "pack IN -o a", "script disasm IN"];
    for input in ["course.toml", "packed.z64"] {
        let said = |command: &str, option: &str| {
            let outcome = sandbox.run(&format!("{} {option}", command.replace("IN", input)), 2);
            format!("{command}: {}{}", outcome.stdout, outcome.stderr)
        };
        for said in with_a_view.iter().chain(&others).map(|command| said(command, "--track cosway")) {
            assert!(said.contains("did you mean Causeway (0)?"), "{said}");
        }
        for said in with_a_view.map(|command| said(command, "--section 3")) {
            assert!(said.contains("its sections are 1 to 2"), "{said}");
        }
    }
}
