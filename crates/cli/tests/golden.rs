//! `gfxlens test` and `gfxlens diff`, as a user meets them.

mod common;

use common::Sandbox;
use serde_json::{Value, json};

/// Memory with a list at 0 that fills an 8x8 picture.
fn filling(color: u64) -> Vec<u8> {
    let set_up = [0xFF10_0007_0010_0000, 0xED00_0000_0002_0020, 0xBA00_1402_0030_0000];
    let fill = [0xF700_0000_0000_0000 | color, 0xF601_C01C_0000_0000, 0xB800_0000_0000_0000];
    [set_up, fill].as_flattened().iter().flat_map(|word| word.to_be_bytes()).collect()
}

#[test]
fn a_suite_goes_from_init_to_a_failure_and_back() {
    let sandbox = Sandbox::new();
    sandbox.write("frame.rdram", filling(0xF801_F801));
    sandbox.run("test", 2).says(&["--init"]);
    sandbox.run("test --init frame.rdram", 2).says(&["--entry"]);
    sandbox.run("test ci/pictures.toml --init frame.rdram --entry 0", 0);
    sandbox.run("test ci/pictures.toml --init demo", 2).says(&["exists already"]);
    assert!(String::from_utf8(sandbox.read("ci/pictures.toml")).unwrap().contains(r#"input = "../frame.rdram""#));

    assert!(sandbox.run("test ci/pictures.toml", 1).stdout.contains("missing frame: it has no golden"));
    assert_eq!(sandbox.run("test ci/pictures.toml --update", 0).stdout, "1 view: 1 created\n");
    assert_eq!(sandbox.files("ci/goldens"), ["frame.png", "pictures.hashes", "pictures.lists"]);
    assert_eq!(sandbox.run("test ci/pictures.toml", 0).stdout, "1 view: 1 passed\n");

    sandbox.write("frame.rdram", filling(0xF801_07C1));
    let expected = "changed frame: 32 pixels changed, from 1,0 to 7,7\n\n\
        cause 1: the list at 0x00000000 sets another fill colour\n  \
         + 0x00000018: gsDPSetFillColor(0xF80107C1), in place of gsDPSetFillColor(0xF801F801)\n  in 1 view: frame\n\n1 view: 1 changed\n";
    assert_eq!(sandbox.run("test ci/pictures.toml --report out --junit out/junit.xml", 1).stdout, expected);
    assert_eq!(sandbox.files("out"), ["gfxlens-pictures", "index.html", "junit.xml"]);
    let outcome: Value = serde_json::from_str(&sandbox.run("test ci/pictures.toml --json", 1).stdout).unwrap();
    assert_eq!(outcome["views"][0]["difference"]["bounds"], json!({ "left": 1, "top": 0, "right": 7, "bottom": 7 }));
    assert_eq!(outcome["findings"][0]["cause"], "commands");

    sandbox.write("frame.rdram", 0xB800_0000_0000_0000_u64.to_be_bytes());
    assert!(sandbox.run("test ci/pictures.toml --update", 2).stdout.contains("there is no picture"));
    sandbox.write("frame.rdram", filling(0xF801_F801));
    sandbox.run("test ci/pictures.toml", 0);
}

#[test]
fn init_covers_every_view_and_filters_choose_among_them() {
    let sandbox = Sandbox::new();
    sandbox.run("test --init demo --hashes --update -f /01", 0);
    let views: Value = serde_json::from_str(&sandbox.run("views demo --json", 0).stdout).unwrap();
    assert_eq!(sandbox.run("test --list-views", 0).stdout.lines().count(), views.as_array().unwrap().len());
    assert_eq!(sandbox.files("goldens"), ["gfxlens.hashes", "gfxlens.lists"]);
    assert_eq!(sandbox.run("test . -f 01-n -f 01-e", 0).stdout, "2 views: 2 passed\n");
    sandbox.run("test -f 02-n", 1);
    sandbox.run("test -f nothing", 2).says(&["no view's name contains `nothing`"]);
    sandbox.run("test -f 01 --prune", 2);
}

#[test]
fn diff_names_the_command_and_stores_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a", filling(0xF801_F801));
    sandbox.write("b", filling(0x07C1_07C1));
    sandbox.run("diff a a --entry 0", 0);
    sandbox.run("diff demo demo --section 1 --facing n", 0);
    sandbox.run("diff a b", 2).says(&["--entry"]);
    let text = sandbox.run("diff a b --entry 0", 1).stdout;
    assert!(text.contains("- 0x00000018: gsDPSetFillColor(0xF801F801)\n  + 0x00000018: gsDPSetFillColor(0x07C107C1)"));
    assert_eq!(sandbox.files(""), ["a", "b"]);
}

#[test]
fn diff_compares_pngs_by_pixel() {
    let sandbox = Sandbox::new();
    let mut grey = image::GrayImage::from_fn(5, 4, |x, y| image::Luma([(10 * x + y) as u8]));
    grey.save(sandbox.path("grey.png")).unwrap();
    sandbox.picture("grey.png").save(sandbox.path("rgba.png")).unwrap();
    grey[(3, 2)].0[0] += 1;
    grey.save(sandbox.path("edited.png")).unwrap();
    image::GrayImage::new(4, 5).save(sandbox.path("tall.png")).unwrap();
    sandbox.write("cut.png", &sandbox.read("grey.png")[..40]);

    sandbox.run("diff grey.png rgba.png", 0);
    assert!(
        sandbox.run("diff rgba.png edited.png --report out", 1).stdout.contains("1 pixel changed, from 3,2 to 3,2")
    );
    assert_eq!(sandbox.files("out/gfxlens-pictures").len(), 3);
    assert!(sandbox.run("diff grey.png tall.png", 1).stdout.contains("the size was 5x4 and is 4x5"));
    sandbox.run("diff grey.png rgba.png --section 3", 2).says(&["compared as they are"]);
    sandbox.run("diff grey.png cut.png", 2).says(&["cut.png is not a readable PNG"]);
    sandbox.run("diff grey.png nowhere.png", 2).says(&["cannot read nowhere.png"]);
}
