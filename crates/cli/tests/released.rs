//! What release 0.1.0 wrote opens whole. Nothing in `testdata/released` is ever written again.

mod common;

use common::{Sandbox, in_repository};

fn as_released() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&in_repository("testdata/released/0.1.0"), ".");
    sandbox
}

/// That release drew every microcode in F3DEX's arithmetic, so naming F3DEX keeps a model's pictures.
fn released() -> Sandbox {
    let sandbox = as_released();
    let suite = sandbox.text("gfxlens.toml").replace(", ucode = \"f3dex\"", "");
    sandbox.write("gfxlens.toml", suite.replace("\"lighthouse.c\",", "\"lighthouse.c\", ucode = \"f3dex\","));
    sandbox
}

#[test]
fn only_its_models_in_f3dex2_have_other_pixels() {
    let sandbox = as_released();
    let text = sandbox.run("test", 1).stdout;
    let mut changed = text.lines().filter_map(|line| line.strip_prefix("changed ")?.split([':', '/']).next());
    assert!(changed.all(|view| ["lighthouse", "files", "state", "stage"].contains(&view)), "{text}");
    assert!(text.ends_with("36 views: 27 passed, 9 changed\n"), "{text}");
    sandbox.run("test --update --prune", 0);
    sandbox.run("test", 0);
}

#[test]
fn its_suite_passes_and_an_update_keeps_its_pictures() {
    let sandbox = released();
    let (hashes, png) = (sandbox.text("goldens/gfxlens.hashes"), sandbox.read("goldens/small%20one.png"));
    let before = sandbox.run("test", 0);
    assert!(before.stdout == "36 views: 36 passed\n" && before.stderr.contains("only their pixels"));
    // The model gains its view from below.
    assert_eq!(sandbox.run("test --update --prune", 0).stdout, "37 views: 36 passed, 1 created\n");
    let after = sandbox.run("test", 0);
    assert!(after.stdout == "37 views: 37 passed\n" && !after.stderr.contains("only their pixels"));

    let updated = sandbox.text("goldens/gfxlens.hashes");
    for line in hashes.lines().skip(2) {
        assert!(updated.contains(line.split(" png:").next().unwrap()), "{line}");
    }
    assert!(updated.starts_with("gfxlens-hashes 2") && sandbox.read("goldens/small%20one.png") == png);
}

#[test]
fn a_filtered_update_leaves_the_other_views_their_causes() {
    let sandbox = released();
    sandbox.run("test --update -f lighthouse", 0);
    sandbox.run("test", 0);
    sandbox.edit("causeway/track.c", "248, 224, 168", "248, 24, 168");
    assert!(sandbox.run("test", 1).stdout.contains("cause 1: vertices of pyramid"));
}

#[test]
fn its_manifest_names_the_one_cause_of_a_change() {
    for (file, old, new, cause) in [
        ("causeway/track.c", "248, 224, 168", "248, 24, 168", "vertices of pyramid"),
        (
            "lighthouse.c",
            "{{{-170, 12, 170}, 0, {0, 0}, {40,",
            "{{{-170, 12, 170}, 0, {0, 0}, {240,",
            "vertices of sea",
        ),
    ] {
        let sandbox = released();
        sandbox.edit(file, old, new);
        let text = sandbox.run("test", 1).stdout;
        assert!(text.contains(&format!("cause 1: {cause}")) && !text.contains("the frame changed"), "{text}");
    }
}

#[test]
fn its_scripts_and_its_packed_image_are_what_this_release_writes() {
    let sandbox = released();
    assert_eq!(sandbox.run("script disasm script.bin", 0).stdout, sandbox.text("script.txt"));
    sandbox.run("script asm script.txt -o new.bin", 0);
    assert_eq!(sandbox.read("new.bin"), sandbox.read("script.bin"));
    sandbox.run("pack causeway -o new.z64", 0);
    assert_eq!(sandbox.read("new.z64"), sandbox.read("causeway.z64"));
}
