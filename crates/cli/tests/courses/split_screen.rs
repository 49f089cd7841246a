//! `--players`

use image::RgbaImage;
use image::imageops::crop_imm;

use super::{Sandbox, count, is_road, is_tree, picture, with_example, with_example_and};

/// The inside of a quarter of the screen, clear of the dividing lines.
fn quarter(screen: &RgbaImage, column: u32, row: u32) -> RgbaImage {
    crop_imm(screen, 160 * column + 4, 120 * row + 4, 150, 112).to_image()
}

fn is_black(pixel: [u8; 4]) -> bool {
    pixel[..3] == [0; 3]
}

/// Of the first view's whole frame.
fn triangles(sandbox: &Sandbox, players: u8) -> u64 {
    let output = sandbox.run(&format!("views causeway --players {players} --json"), 0).stdout;
    serde_json::from_str::<serde_json::Value>(&output).unwrap()[0]["triangles"].as_u64().unwrap()
}

#[test]
fn each_player_has_a_pane_with_the_same_view() {
    let sandbox = with_example();
    let [two, three, four] = [2, 3, 4].map(|players| picture(&sandbox, &format!("causeway --players {players}")));
    let road = |screen, column, row| count(&quarter(screen, column, row), is_road);
    let first = road(&four, 0, 0);
    assert!(first > 3000);
    for (column, row) in [(1, 0), (0, 1), (1, 1)] {
        assert!(road(&four, column, row).abs_diff(first) < first / 20);
    }
    assert!(quarter(&three, 0, 1) == quarter(&four, 0, 1));
    assert_eq!(count(&quarter(&three, 1, 1), is_black), 150 * 112);
    assert_eq!((count(&two, is_black), count(&four, is_black)), (3 * 320, 3 * 320 + 3 * 237));
    assert!(picture(&sandbox, "causeway --players 1") == picture(&sandbox, "causeway"));
}

#[test]
fn its_frame_is_drawn_by_f3dlx() {
    let sandbox = with_example();
    let expected = picture(&sandbox, "causeway --players 2");
    sandbox.run("export causeway --players 2 -o frame.rdram", 0);
    let replayed = |microcode| picture(&sandbox, &format!("frame.rdram --entry 1000 --ucode {microcode}"));
    assert!(replayed("f3dlx-0.95") == expected && replayed("f3dex-0.95") != expected);
}

#[test]
fn steps_and_actors_go_by_the_players_and_so_do_the_costs() {
    let (usual, sandbox) = (with_example(), with_example_and("", "players = '1-2'"));
    sandbox.edit("causeway/course.toml", "call = \"sea\"", "call = \"sea\", players = '1-3'");
    assert!(count(&picture(&sandbox, "causeway --players 2"), is_tree) > 100);
    assert_eq!(count(&picture(&sandbox, "causeway --players 3"), is_tree), 0);

    let pane = triangles(&usual, 1);
    assert_eq!([2, 3, 4].map(|players| triangles(&usual, players)), [2 * pane, 3 * pane, 4 * pane]);
    // The sea has two triangles, and this view has one tree ahead.
    assert_eq!([2, 3, 4].map(|players| triangles(&sandbox, players)), [2 * pane, 3 * (pane - 1), 4 * (pane - 3)]);
}

#[test]
fn lint_checks_every_view_for_so_many() {
    let sandbox = with_example();
    let step = "{ cmd = 'BD000000 00000000', views = '2:S', players = 4 }, { call = \"sea\"";
    sandbox.edit("causeway/course.toml", "{ call = \"sea\"", step);
    sandbox.run("lint causeway --players 2", 0);
    assert!(sandbox.run("lint causeway --players 4", 1).stdout.contains("view 02-s"));
}

#[test]
fn a_suite_takes_it_and_a_map_does_not() {
    let sandbox = with_example();
    sandbox.write("gfxlens.toml", "version = 1\ninput = 'causeway'\nviews = [{ players = 4 }, {}]");
    sandbox.run("test --update", 0);
    sandbox.run("render causeway --players 4 -o four.png", 0);
    assert!(sandbox.picture("goldens/causeway/start+players4.png") == sandbox.picture("four.png"));
    sandbox.run("render causeway --players 2 --camera top", 2).says(&["a map has no split screen"]);
    sandbox.run("render causeway --players 5", 2);
}
