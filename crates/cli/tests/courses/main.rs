//! Courses of one's own, level scripts and packed images, on the example course.

#[path = "../common/mod.rs"]
mod common;
mod props;
mod split_screen;

use common::Sandbox;

/// A sandbox with the example in `causeway/`.
fn with_example() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy_example("causeway", "causeway");
    sandbox
}

/// The same, with keys before those of its description and tables after them.
fn with_example_and(keys: &str, tables: &str) -> Sandbox {
    let sandbox = with_example();
    sandbox.write("causeway/course.toml", format!("{keys}\n{}\n{tables}", sandbox.text("causeway/course.toml")));
    sandbox
}

fn picture(sandbox: &Sandbox, arguments: &str) -> image::RgbaImage {
    let outcome = sandbox.run(&format!("render {arguments} --vi off -o out.png"), 0);
    assert_eq!(outcome.stderr, "");
    sandbox.picture("out.png")
}

fn count(picture: &image::RgbaImage, is_wanted: fn([u8; 4]) -> bool) -> usize {
    picture.pixels().filter(|pixel| is_wanted(pixel.0)).count()
}

fn is_tree([red, green, blue, _]: [u8; 4]) -> bool {
    green > red.saturating_add(40) && green > blue.saturating_add(40)
}

fn is_road([red, green, blue, _]: [u8; 4]) -> bool {
    [red, green, blue].iter().all(|channel| (72..=112).contains(channel))
}

fn is_pyramid([red, green, blue, _]: [u8; 4]) -> bool {
    red > green && (80..170).contains(&blue) && red > blue + 60
}

#[test]
fn the_example_renders_under_any_name_and_in_mirror_mode() {
    let sandbox = with_example();
    let start = picture(&sandbox, "causeway/course.toml");
    assert!(count(&start, is_road) > 15_000 && count(&start, is_tree) > 500 && count(&start, is_pyramid) > 2000);
    sandbox.write("causeway/notes.txt", sandbox.read("causeway/course.toml"));
    assert!(picture(&sandbox, "causeway") == start && picture(&sandbox, "causeway/notes.txt") == start);

    let mirrored = image::imageops::flip_horizontal(&picture(&sandbox, "causeway --mirror"));
    let agree =
        |is: fn([u8; 4]) -> bool| start.pixels().zip(mirrored.pixels()).filter(|(a, b)| is(a.0) && is(b.0)).count();
    for is_wanted in [is_road, is_tree, is_pyramid] {
        assert!(agree(is_wanted) * 10 > count(&start, is_wanted) * 8);
    }
    let views: Vec<serde_json::Value> = serde_json::from_str(&sandbox.run("views causeway --json", 0).stdout).unwrap();
    assert_eq!(views.len(), 2 * 4);
    sandbox.run("render causeway --all -o views", 0);
}

#[test]
fn the_whole_course_has_every_object() {
    let sandbox = with_example();
    assert_eq!(
        count(&picture(&sandbox, "causeway --whole"), is_pyramid),
        count(&picture(&sandbox, "causeway"), is_pyramid)
    );
}

#[test]
fn only_sources_and_what_to_draw_are_required() {
    let sandbox = with_example();
    sandbox.write("causeway/course.toml", "\u{FEFF}sources = ['.\\track.c']\r\nopaque = [{ call = 'see_both' }]\r\n");
    assert!(count(&picture(&sandbox, "causeway"), is_road) > 15_000);
    assert!(sandbox.run("info causeway/course.toml", 0).stdout.contains("0  causeway"));
}

#[test]
fn a_faulty_description_is_explained() {
    let sandbox = with_example();
    sandbox.write("outside.c", "int sea[] = { 0 };");
    sandbox.write("causeway/includes.c", "#include \"../outside.c\"");
    sandbox.write("causeway/table.c", "extern Gfx sea[]; Gfx *table[] = { sea, sea, sea, sea, sea };");
    sandbox.write("causeway/large.c", "static char large[5000000] = { 1 };");
    for (description, message) in [
        ("sources = ['large.c', 'large.c']\nopaque = []", "more data than the 8 MiB"),
        ("sources = ['track.c', 'table.c']\nopaque = [{ master = 'table' }]", "has 5 entries"),
        ("sources = ['track.c']\nopaque = []\nobjects = [{ list = 'sea', pos = [40000, 0, 0] }]", "within 32767"),
        ("sources = ['track.c']", "missing field `opaque`"),
        ("opaque = []", "`sources` must name"),
        ("sources = ['track.c']\nopaque = [", "line 2"),
        ("sources = ['track.c']\nopaque = [{ call = 'see' }]", "does not define `see`"),
        ("sources = ['trak.c']\nopaque = []", "trak.c"),
        ("sources = { 16 = ['track.c'] }\nopaque = []", "`16` is not a segment"),
        ("sources = ['../outside.c']\nopaque = []", "leads out of the course's folder"),
        ("sources = ['includes.c']\nopaque = []", "includes.c:1"),
    ] {
        sandbox.write("causeway/course.toml", description);
        sandbox.run("info causeway", 2).says(&[message]);
    }
}

#[test]
fn a_packed_course_opens_with_no_options_and_packs_to_itself() {
    let sandbox = with_example();
    for input in ["causeway", "demo"] {
        sandbox.run(&format!("pack {input} -o packed"), 0);
        for view in ["", "--section 2 --mirror --tick 9"] {
            assert!(picture(&sandbox, &format!("packed {view}")) == picture(&sandbox, &format!("{input} {view}")));
        }
        let report: serde_json::Value =
            serde_json::from_str(&sandbox.run("pack packed -o again --json", 0).stdout).unwrap();
        let table = report["script_table"].as_u64().unwrap();
        assert!(picture(&sandbox, &format!("again --script-table {table:#X}")) == picture(&sandbox, input));
    }
    sandbox.run("pack packed -o packed", 2).says(&["is an input"]);
}

#[test]
fn a_printed_script_can_be_assembled_edited_and_traced() {
    let sandbox = with_example();
    sandbox.run("pack causeway -o image", 0);
    for input in ["causeway", "image"] {
        let text = sandbox.run(&format!("script disasm {input}"), 0).stdout;
        sandbox.write("text", &text);
        sandbox.run("script asm text -o binary", 0);
        assert_eq!(sandbox.run("script disasm binary", 0).stdout, text);
        assert!(picture(&sandbox, &format!("{input} --script binary")) == picture(&sandbox, input));

        sandbox.write("text", text.replace("place 1,", "# place 1,"));
        assert_eq!(count(&picture(&sandbox, &format!("{input} --script text")), is_tree), 0);
    }
    let trace = sandbox.run("info image --trace", 0).stdout;
    assert!(trace.contains("trees: 3") && trace.contains("0x1C0000"), "{trace}");

    sandbox.write("text", "# one\nclip 1, 2\ncall 0x80123456\n");
    sandbox.run("info image --script text", 2).says(&["offset 0xC (line 3), `call 0x80123456`", "--skip-unknown"]);
    sandbox.run("info image --script text --skip-unknown", 0).says(&["Skipped the unknown routine 0x80123456"]);
    sandbox.run("script disasm text", 0);
    sandbox.run("script disasm text text", 2);
    sandbox.write("text", "clip 1, 2\nclip 1\n");
    sandbox.run("script asm text -o binary", 2).says(&["text: line 2", " 2 | clip 1"]);
}

#[test]
fn no_output_replaces_a_file_of_the_course() {
    let sandbox = with_example();
    for file in ["causeway/course.toml", "causeway/track.c"] {
        let before = sandbox.read(file);
        for command in ["pack causeway -o", "script disasm causeway -o", "diff causeway causeway --junit"] {
            sandbox.run(&format!("{command} {file}"), 2).says(&["is an input"]);
        }
        assert_eq!(sandbox.read(file), before);
    }
}

#[test]
fn a_course_toml_with_neither_required_key_is_still_a_description() {
    let sandbox = with_example();
    sandbox.write("causeway/course.toml", "source = [\"track.c\"]\n");
    sandbox.run("render causeway", 2).says(&["unknown field `source`"]);
}

#[test]
fn suites_and_comparisons_load_by_a_script() {
    let sandbox = with_example();
    let script = sandbox.run("script disasm causeway", 0).stdout;
    sandbox.write("level.txt", &script);
    sandbox.run("test ci/suite.toml --init causeway --script level.txt --hashes --update", 0);
    sandbox.run("test ci/suite.toml", 0);
    sandbox.run("test ci/suite.toml --script level.txt", 2).says(&["--script goes with --init"]);
    sandbox.write("level.txt", script.clone() + "clip 10, 300\n");
    sandbox.run("test ci/suite.toml", 1);

    sandbox.write("level.txt", script + "call 0x80400000\n");
    assert!(sandbox.run("diff causeway causeway --script level.txt", 2).stdout.contains("0x80400000"));
    sandbox.run("diff causeway causeway --script level.txt --skip-unknown", 0);
}

#[test]
fn diff_takes_one_list_or_the_whole_course_and_gives_a_rom_to_a_description() {
    let sandbox = with_example();
    sandbox.run("pack causeway -o before.z64", 0);
    let source = String::from_utf8(sandbox.read("causeway/track.c")).unwrap();
    sandbox.write("causeway/track.c", source.replace("248, 224, 168", "0, 0, 0"));
    assert!(sandbox.run("diff before.z64 causeway --whole --section 1", 1).stdout.contains("pyramid"));
    sandbox.run("diff causeway causeway --list pyramid", 0);
    sandbox.run("diff before.z64 causeway/course.toml --rom absent.z64", 2).says(&["cannot read absent.z64"]);
}
