//! Mistyped tracks, sections and symbols, and one broken track beside a sound one.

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

#[test]
fn every_option_that_takes_a_symbol_offers_the_near_ones() {
    let sandbox = Sandbox::new();
    sandbox.copy_example("causeway", ".");
    sandbox.copy_example("lighthouse", ".");
    let on_both = [
        "render IN --list NAME",
        "export IN --list NAME -o out.glb",
        "tree IN --list NAME",
        "tree IN --callers NAME",
        "pick IN 1,1 --list NAME",
        "disasm IN --list NAME",
        "lint IN --list NAME",
        "lint IN --allow state-leak@NAME",
        "lint IN --facing n --allow state-leak@NAME",
        "diff IN IN --list NAME",
    ];
    let on_a_model = ["render IN --setup NAME", "render IN --bind 8=NAME"];
    let inputs = [("course.toml", "Piramid", "pyramid", &[][..]), ("model.c", "sea_mush", "sea_mesh", &on_a_model)];
    for (input, typed, meant, others) in inputs {
        for command in on_both.iter().chain(others).map(|command| command.replace("IN", input)) {
            let outcome = sandbox.run(&command.replace("NAME", typed), 2);
            let said = outcome.stdout + &outcome.stderr;
            assert!(said.contains(&format!("did you mean `{meant}`")), "{command}: {said}");
        }
        sandbox.run(&format!("lint {input} --allow state-leak@{meant}"), 0);
    }
    sandbox.run("render course.toml --list road", 2).says(&["did you mean `road_1` or `road_2` or `"]);
    sandbox.run("render course.toml --list volcano", 2).says(&["Causeway has no such symbol"]);
    sandbox.run("render demo --list pyramid", 2).says(&["has no symbols"]);
}
