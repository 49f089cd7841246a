//! `tree`, `pick`, `visibility`, `explore` and `render --show`, as a user runs them.

mod common;

use common::Sandbox;
use serde_json::Value;

fn json(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(arguments, 0).stdout).unwrap()
}

#[test]
fn tree_pick_and_callers_tell_of_the_same_list() {
    let sandbox = Sandbox::new();
    let pick = json(&sandbox, "pick demo 160,220 --section 2 --facing n --json");
    let author = pick["touches"].as_array().unwrap().iter().rfind(|it| it["section"].is_u64()).unwrap();
    let list = author["calls"][0]["list"].as_str().unwrap();

    let tree = sandbox.run("tree demo --section 2 --facing n", 0).stdout;
    assert!(tree.contains(list) && tree.contains("master list of the opaque pass for section 2 facing N"), "{tree}");
    assert!(!sandbox.run("tree demo --section 2 --facing n --depth 1", 0).stdout.contains(list));
    assert!(sandbox.run("tree demo --format dot", 0).stdout.starts_with("digraph"));
    assert!(sandbox.run("pick demo 160,220 --section 2 --facing n", 0).stdout.contains("(the last to write it)"));

    let callers = json(&sandbox, &format!("tree demo --callers {list} --json"));
    assert!(callers["views"].as_array().unwrap().contains(&serde_json::json!({ "section": 2, "direction": "N" })));
    let alone = json(&sandbox, &format!("tree demo --list {list} --json"));
    assert_eq!(alone["children"][0]["address"], list);
    let triangles = |options| json(&sandbox, &format!("tree demo --json {options}"))["triangles"].as_u64();
    assert!(triangles("--whole") > triangles(""));
}

#[test]
fn every_layer_has_its_own_file_and_a_legend_at_any_size() {
    let sandbox = Sandbox::new();
    for layer in ["depth", "lists", "overdraw", "wireframe", "sections", "surfaces"] {
        for (width, height) in [(1, 1), (200, 300)] {
            sandbox.run(&format!("render demo --show {layer} --size {width}x{height}"), 0);
            let picture = sandbox.picture(&format!("demo-{layer}.png"));
            assert!(picture.width() > width + 50 && picture.height() == height.max(240), "{layer}");
        }
    }
    sandbox.run("render demo --all --show overdraw --size 16x12 -o all", 0);
    assert_eq!(sandbox.picture("all/demo/02-e.png").height(), 240);
}

#[test]
fn visibility_sets_the_status_by_its_findings() {
    let sandbox = Sandbox::new();
    let found = json(&sandbox, "visibility demo --step 100 --min-pixels 76801 --json -o worst.png");
    assert!(found["stops"].as_u64() > Some(1) && found["pop_in"] == serde_json::json!([]));
    assert!(sandbox.files(".").is_empty());
}

#[test]
fn questions_without_an_answer_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("pick demo 320,0", 2).says(&["outside the picture", "319,239"]);
    sandbox.run("pick demo 3", 2).says(&["160,120"]);
    sandbox.run("tree demo --callers road", 2).says(&["no symbols", "`road`"]);
    sandbox.run("render demo --list 0A000000", 2).says(&["cannot frame", "0x0A000000"]);

    let commands: [u64; 5] = [
        0xFF10_0007_0010_0000,
        0xED00_0000_0002_0020,
        0xEF30_0000_0000_0000,
        0xF700_0000_F801_F801,
        0xF601_C01C_0000_0000,
    ];
    sandbox.write("fill.rdp", commands.map(u64::to_be_bytes).as_flattened());
    sandbox.write("empty.rdram", [0; 8]);
    assert!(sandbox.run("pick empty.rdram 1,1 --rdp fill.rdp", 0).stdout.contains("#FF0000"));
    sandbox.run("tree empty.rdram --rdp fill.rdp", 2).says(&["--entry"]);
    sandbox.run("render empty.rdram --rdp fill.rdp --show sections", 2).says(&["only a track"]);
    sandbox.run("explore empty.rdram", 2).says(&["no tracks"]);
}
