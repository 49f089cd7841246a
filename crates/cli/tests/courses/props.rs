//! Things that move, the sky's sprites, and stand-ins for the game's shared models.

use image::RgbaImage;

use super::{Sandbox, count, picture, with_example, with_example_and};

const BALLS: &str = r#"
[[props]]
name = "balls"
parts = [{ pose = { scale = 0.25 }, calls = ["pyramid"] }]
timelines.bounce = [{ ticks = 20, by = [0, 30, 0] }, { ticks = 20, by = [0, -30, 0] }]
copies = [{ pos = [-20, 0, -150], plays = ["bounce"], wait = 4 }]
"#;

/// An armature of two bones, of which the second is 80 above the first. It turns that about y in the second frame.
const DATA: &str = "
s32 bones[] = { 0, 7, 0, 0, 0, 0, 0,  1, 2,  0, 7, 0, (s32) pyramid, 0, 80, 0,  3, 2 };
s16 values[] = { 0, 0x4000 };
u16 channels[][2] = { {1,0}, {1,0}, {1,0},  {1,0}, {1,0}, {1,0},  {1,0}, {2,0}, {1,0} };
struct { s32 spare[2]; s16 frames, more; s16 *values; u16 (*channels)[2]; } clip = { { 0 }, 2, 0, values, channels };
void *clips[] = { &clip };
u64 white[32] = { -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1 };
u16 colours[256] = { 0xF801, [255] = 0x07C1 };
";

const STARS: &str = r#"
[sky_sprites]
texture = { at = "white", format = "i4", size = [16, 16], stride = 128 }
sprites = [[0x8000, 60, 100, 0], [0x8400, 60, 100, 1], [0x4000, 60, 100, 0]]
"#;

fn with_tables(tables: &str) -> Sandbox {
    let sandbox = with_example_and("", tables);
    sandbox.write("causeway/track.c", sandbox.text("causeway/track.c") + DATA);
    sandbox
}

/// The example with one more small pyramid that stands still.
fn with_object(keys: &str, view: &str) -> RgbaImage {
    let sandbox = with_example();
    let object = format!("objects = [\n{{ list = 'pyramid', scale = 0.25, {keys} }},");
    sandbox.edit("causeway/course.toml", "objects = [", &object);
    picture(&sandbox, &format!("causeway {view}"))
}

fn is_white(pixel: [u8; 4]) -> bool {
    pixel[..3].iter().all(|&channel| channel > 240)
}

#[test]
fn a_copy_is_where_its_timeline_has_it() {
    let sandbox = with_tables(BALLS);
    assert!(picture(&sandbox, "causeway") != picture(&with_example(), "causeway"));
    for (tick, height) in [(0, 0), (4, 0), (14, 15), (24, 30), (34, 15), (4014, 15)] {
        let expected = with_object(&format!("pos = [-20, {height}, -150]"), "");
        assert!(picture(&sandbox, &format!("causeway --tick {tick}")) == expected, "at tick {tick}");
    }
}

#[test]
fn a_copy_is_left_out_past_its_range_and_its_conditions() {
    let without = picture(&with_example(), "causeway");
    for (old, new) in [
        ("name = \"balls\"", "name = \"balls\"\nrange = 100"),
        ("wait = 4", "when.views = '2:N'"),
        ("wait = 4", "when.players = '2-4'"),
        ("calls = [", "when.beyond = 900, calls = ["),
        ("calls = [", "when.ids = 1, calls = ["),
        ("by = [0, 30, 0]", "frames = 'off'"),
    ] {
        assert!(picture(&with_tables(&BALLS.replace(old, new)), "causeway") == without, "{new}");
    }
}

#[test]
fn a_skeleton_turns_its_bones_by_the_frame() {
    let jointed = BALLS.replace("calls = [\"pyramid\"]", "skeleton = { bones = 'bones', clips = 'clips' }");
    let sandbox = with_tables(&jointed.replace("by = [0, 30, 0]", "frames = '0-1'"));
    assert!(picture(&sandbox, "causeway --tick 4") == with_object("pos = [-20, 20, -150]", ""));
    let turned = with_object("pos = [-20, 20, -150], rotation = [0, 0x4000, 0]", "");
    assert!(picture(&sandbox, "causeway --tick 5") == turned);
}

#[test]
fn a_sprite_keeps_its_bearing_and_has_the_shape_of_its_picture() {
    let sandbox = with_tables(STARS);
    let (north, east) = (picture(&sandbox, "causeway"), picture(&sandbox, "causeway --facing w"));
    // The second picture is clear, and a sprite spans the middles of its outer texels.
    for view in [&north, &east] {
        let columns: Vec<_> = view.enumerate_pixels().filter(|it| is_white(it.2.0)).map(|it| it.0).collect();
        assert!(columns.len() == 15 * 15 && columns.iter().all(|x| (152..168).contains(x)), "{columns:?}");
    }
    assert_eq!(count(&picture(&sandbox, "causeway --facing s"), is_white), 0);
    assert_eq!(count(&picture(&sandbox, "causeway --players 3"), is_white), 0);
}

#[test]
fn a_prop_with_every_key_is_the_same_from_its_script_and_its_packed_image() {
    let all = r#"
[[props]]
name = "all"
range = 2000
split_range = 900
split_bearing = 0x3000
radius = 10
slow_with = 4
route = { path = "driving_line", smooth = true, way = "backward_in_mirror", head_start = 2, facing = 9, turn = 99, tilts = true, drift = 1, helm = { sight = 2, sharp = 900, sharp_turn = 200, braking = 0.5, slowest = 1, gain = 0.5, fastest = 3 } }
timelines.hop = [{ ticks = 3, once = true }, { ticks = 9, by = [3, 9, 0], turn = 700, frames = "0-1*2 off", hold = 2 }]
parts = [
  { lights = { ambient = "102030", colour = "FFFFFF", direction = [0, 99, 0], spin = [5, 6] } },
  { pose = { scale = 0.25, spin = [0, 99, 0] }, skeleton = { bones = "bones", clips = "clips" }, when.within = 900 },
  { cmds = ["B6000000 00002000"], palette.at = "colours", texture = { at = "white", format = "ci8", size = [8, 8], stride = 64, mirrored = true } },
  { pose = { on = "sight", pos = [0, 9, 0] }, quad = { from = [-8, -8], to = [7, 7], z = 1 }, when = { ids = "0-1", beyond = 1 } },
]
copies = [
  { drive = { speed = 2, share = [1, 90], point = 1, lanes = [[0, 9]], lane = 2, weave = 3 }, plays = ["hop"] },
  { id = 1, frame = 1, pos = [9, 0, -120], yaw = 9, mirror_yaw = 900, handed = true, circle = { radius = 9, step = 99 }, plays = ["hop"], wait = 2, when = { views = "1:N", players = "1-4" } },
]
"#;
    let sandbox = with_tables(&format!("{all}{STARS}all_round = true\ntwinkle = [[99, 255]]\nsplit_drop = 9"));
    sandbox.write("text", sandbox.run("script disasm causeway", 0).stdout);
    sandbox.run("pack causeway -o image", 0);
    for view in ["--tick 7", "--tick 200 --mirror", "--tick 30 --players 2", "--tick 30 --players 4"] {
        let expected = picture(&sandbox, &format!("causeway {view}"));
        assert!(expected != picture(&with_example(), &format!("causeway {view}")));
        assert!(picture(&sandbox, &format!("causeway --script text {view}")) == expected, "{view}");
        assert!(picture(&sandbox, &format!("image {view}")) == expected, "{view}");
    }
}

#[test]
fn a_golden_test_fails_on_a_motion_that_no_picture_shows_and_not_on_a_name() {
    let sandbox = with_tables(BALLS);
    sandbox.run("test --init causeway --update", 0);
    sandbox.edit("causeway/course.toml", "\"balls\"", "\"bouncers\"");
    sandbox.edit("causeway/course.toml", "timelines.bounce", "timelines.hop");
    sandbox.edit("causeway/course.toml", "[\"bounce\"]", "[\"hop\"]");
    sandbox.run("test", 0);
    sandbox.edit("causeway/course.toml", "[0, -30, 0]", "[0, -29, 0]");
    assert!(sandbox.run("test", 1).stdout.contains("where the bouncers are and how they move"));
}

#[test]
fn a_golden_test_fails_on_a_list_that_has_moved_to_another_part() {
    let parts = "calls = ['pyramid', 'tree'], when.within = 9 }, { calls = ['sea'], when.beyond = 9000";
    let sandbox = with_tables(&BALLS.replace("calls = [\"pyramid\"]", parts));
    sandbox.run("test --init causeway --update", 0);
    sandbox.edit("causeway/course.toml", "'pyramid', 'tree'", "'pyramid'");
    sandbox.edit("causeway/course.toml", "['sea']", "['tree', 'sea']");
    sandbox.run("test", 1);
}

#[test]
fn a_faulty_prop_is_explained() {
    for (old, new, status, message) in [
        ("[\"bounce\"]", "['hop']", 2, "no timeline \"hop\""),
        ("by = [0, -30, 0]", "once = true", 2, "only the first moves"),
        ("wait = 4", "drive.speed = 1", 2, "route"),
        ("calls = [", "texture = { at = 'white', format = 'i4', size = [3, 3] }, calls = [", 2, "multiple of 8 bytes"),
        ("calls = [\"pyramid\"]", "skeleton = { bones = 'white', clips = 'clips' }", 0, "is no armature"),
    ] {
        with_tables(&BALLS.replace(old, new)).run("render causeway", status).says(&[message]);
    }
}

#[test]
fn a_stand_in_among_the_frames_calls_does_not_hide_the_cause() {
    let sandbox = with_example_and("banner.pos = [0, -70, -300]", BALLS);
    sandbox.run("test --init causeway --update", 0);
    sandbox.edit("causeway/track.c", "gsSP2Triangles(0, 1, 2, 0,", "gsSP2Triangles(0, 2, 1, 0,");
    let report = sandbox.run("test", 1).stdout;
    assert!(report.contains("track.c:") && !report.contains(" calls "), "{report}");
}

#[test]
fn without_a_rom_the_banner_and_item_boxes_have_stand_ins() {
    let boxes = "[[spawns]]\nkind = 'item_box'\nat = 'tree_spawns'";
    for (keys, tables, label) in [("banner.pos = [0, -70, -300]", "", "banner"), ("", boxes, "item boxes")] {
        let sandbox = with_example_and(keys, tables);
        sandbox.run("render causeway --vi off -o out.png", 0).says(&["are drawn as stand-ins"]);
        assert!(sandbox.picture("out.png") != picture(&with_example(), "causeway"));
        assert!(sandbox.run("tree causeway --depth 1", 0).stdout.contains(label));
    }
}
