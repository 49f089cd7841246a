//! Inputs past each limit, and a large one below them all. `cargo xtask bench limits` times the refusals.

mod common;

use common::Sandbox;
use gfxlens_testkit::{BAD_INPUTS, BadInput, write_ring_road};

#[test]
fn inputs_past_a_limit_are_refused_and_leave_no_result() {
    for input in BAD_INPUTS.iter().filter(|input| input.is_quick) {
        let sandbox = Sandbox::new();
        (input.write)(&sandbox.path("")).unwrap();
        let before = sandbox.files("");
        for command in input.commands {
            let outcome = sandbox.run(command, BadInput::status_of(command));
            assert!(
                (outcome.stdout + &outcome.stderr).contains(input.says),
                "{}: {command}: {}",
                input.name,
                outcome.stderr
            );
            // An update notes which goldens it means to write before it draws.
            let is_new = |name: &String| !before.contains(name) && name != "goldens";
            assert_eq!(sandbox.files("").into_iter().find(is_new), None, "{}: {command}", input.name);
        }
    }
}

#[test]
fn a_generated_course_has_its_triangles_and_no_fault() {
    let sandbox = Sandbox::new();
    write_ring_road(&sandbox.path("ring"), 4000).unwrap();
    let info: serde_json::Value = serde_json::from_str(&sandbox.run("info ring --json", 0).stdout).unwrap();
    assert_eq!([&info["tracks"][0]["surface_triangles"], &info["tracks"][0]["sections"]], [4000, 20]);
    sandbox.run("lint ring", 0);
}

#[test]
fn a_very_long_symbol_fits_a_table() {
    let (sandbox, name) = (Sandbox::new(), "a".repeat(70_000));
    sandbox
        .write("a.c", format!("Gfx {name}[] = {{ gsSPEndDisplayList() }}; Gfx top[] = {{ gsSPBranchList({name}) }};"));
    sandbox.write("course.toml", "sources = ['a.c']\nopaque = [{ call = 'top' }]");
    assert!(sandbox.run("tree course.toml", 0).stdout.contains(&name));
}

#[test]
fn lint_refuses_options_that_would_do_nothing() {
    let sandbox = Sandbox::new();
    write_ring_road(&sandbox.path("ring"), 0).unwrap();
    sandbox.run("lint ring --section 1 --allow state-leak@lane_0_0,state-leak@0x07000000", 0);
    let refused = [
        ("ring --allow state-leak@lane_0_9", "`lane_0_9`"),
        ("ring --section 1 --allow state-leak@lane_0_9", "`lane_0_9`"),
        ("demo --allow state-leak@lane_0_0", "`lane_0_0`"),
        ("demo --allow section-without-row@0x07000000", "has no place"),
        ("demo --allow runaway-list", "cannot be allowed"),
        ("demo --verbose --json", "cannot be used with"),
        ("demo --camera chase --rotate 30", "--rotate turns a map"),
        ("--list-lints --rom mk64.z64", "cannot be used with"),
        ("--list-lints --skip-unknown", "cannot be used with"),
    ];
    for (options, complaint) in refused {
        sandbox.run(&format!("lint {options}"), 2).says(&[complaint]);
    }
}
