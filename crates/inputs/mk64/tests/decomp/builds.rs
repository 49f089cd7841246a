//! Whether an edited checkout would build and run.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_mk64::build_report::BuildFaultKind::{MovedList, MovedVertices, StaleSize, UnlistedTexture, Unpackable};
use gfxlens_mk64::build_report::{BuildFaultKind, BuildReport};
use gfxlens_mk64::decomp::{Checkout, Tables};
use gfxlens_mk64::description::{built_in, built_in_folders};
use gfxlens_mk64::{Course, Track};
use gfxlens_testkit::{MadeUpGame as Game, Trial, trials, write_number};

use crate::segment;

const TRIANGLE: &str = "gsSP1Triangle(0, 1, 2, 0),";
const VERTEX: &str = "{ { 1, 2, 3 } },\n";
const TREE_CODE: &str = "src/trees.c";
const OFFSETS: &str = "courses/big_donut/course_offsets.c";
const LENDER: &str = "courses/block_fort/course_data.c";
/// The hash of each function goes in place of its 0.
const CODE_TABLE: &str = "
[big_donut]
case COURSE_BIG_DONUT
file src/racing/render_courses.c
described render_big_donut 0 DE8 450 AC0 D20 230
described course_generate_collision_mesh 0 1018 450 AC0 B58 230
file src/trees.c
described draw_tree 0 d_course_big_donut_tree@06000038=d_course_block_fort_colours
described clouds 0
numbered show_screen 0 gTextureRoad@05000000

[block_fort]
lends-to big_donut
";

pub(crate) fn trials() -> Vec<Trial> {
    trials![
        the_unedited_game_has_nothing_to_report,
        a_moved_list_gives_its_lines_and_numbers_until_they_are_corrected,
        a_number_that_now_belongs_to_another_list_is_still_wrong,
        a_number_may_be_changed_to_that_of_another_list,
        a_name_or_a_macro_may_stand_for_a_number,
        numbers_are_checked_in_an_edited_function_too,
        a_list_that_is_called_through_another_tracks_symbol_moves_with_either,
        a_texture_that_the_code_writes_to_must_not_move,
        a_moved_list_needs_its_code_in_a_sparse_checkout,
        layout_comments_and_other_tracks_are_no_change_of_code,
        each_edit_of_a_function_is_a_change_of_its_own,
        a_table_of_the_code_counts_as_a_function,
        inserted_vertices_give_each_later_load_its_address,
        vertices_may_be_edited_added_and_loaded_anew,
        two_like_things_may_change_places,
        the_lists_are_what_the_packer_leaves,
        an_edited_packer_is_not_guessed_at,
        sizes_and_tables_beside_the_track_must_follow_it,
        the_metadata_gives_the_sky_and_the_room_for_each_path,
        the_builds_script_must_find_the_rows_that_the_compiler_does,
        a_repainted_texture_must_fit_its_stored_size,
        code_that_is_cut_off_or_nested_deeply_is_survived,
    ]
}

fn track(dir: &str) -> &'static Track {
    built_in(built_in_folders().position(|it| it == dir).unwrap() as u8).unwrap()
}

/// The made-up game, with tables that know it as those of gfxlens know the real one.
struct Known {
    game: Game,
    tables: Tables,
}

impl Known {
    fn new() -> Self {
        let game = Game::new();
        game.replace(Game::DATA, "Gfx tree", "Gfx d_course_big_donut_tree");
        game.write(
            TREE_CODE,
            "void draw_tree(void) {\n call(d_course_block_fort_colours);\n}\n\
             void show_screen(void) {\n copy(gSegmentTable[5] + 0x0);\n}\nCloud clouds[] = { { 1, 2 }, { 3, 4 } };",
        );
        game.write(LENDER, "u8 first[0x38] = { 1 };\nu8 d_course_block_fort_colours[8] = { 1 };");
        let mut known = Self { game, tables: Tables { code: CODE_TABLE, vertices: "" } };
        let [hashes, vertices] = known.checkout().record(track(Game::TRACK)).unwrap();
        let mut code = CODE_TABLE.to_owned();
        for (name, hash) in hashes.lines().filter_map(|line| line.split_once(' ')) {
            code = code.replace(&format!("{name} 0"), &format!("{name} {hash}"));
        }
        known.tables = Tables { code: code.leak(), vertices: format!("\n{vertices}").leak() };
        known
    }

    fn checkout(&self) -> Checkout {
        Checkout::containing(self.game.root(), &Default::default()).unwrap().with_tables(self.tables)
    }

    fn course(&self) -> Course {
        let assets = self.checkout().load(track(Game::TRACK), None).unwrap().assets;
        Course::from_assets(&assets, track(Game::TRACK), false).unwrap()
    }

    fn report(&self) -> BuildReport {
        self.course().build_report().clone()
    }

    /// The line of each fault, which must all be of one kind, and what to write there.
    #[track_caller]
    fn faults(&self, kind: BuildFaultKind) -> Vec<(u32, String)> {
        let faults = self.report().faults;
        assert!(faults.iter().all(|fault| fault.kind == kind), "{faults:#?}");
        faults.into_iter().map(|it| (it.line.line, it.correction.map(|it| it.new).unwrap_or_default())).collect()
    }

    fn correct(&self) {
        for fault in self.report().faults {
            write_number(&fault.line.file, fault.line.line, &fault.correction.unwrap().new);
        }
    }

    #[track_caller]
    fn assert_clean(&self) {
        let report = self.report();
        assert_eq!((report.faults, report.changed_code), (vec![], vec![]));
    }

    fn changed(&self) -> Vec<String> {
        self.report().changed_code.into_iter().map(|code| code.line.symbol).collect()
    }

    /// Puts vertices before the one with this number, and makes room for them.
    fn insert_vertices(&self, before: usize, count: usize) {
        let text = self.game.text(Game::VERTICES);
        let line = text.lines().find(|line| line.contains(&format!("}}, {{ {},", 1000 + before))).unwrap();
        self.game.replace(Game::VERTICES, line, &(VERTEX.repeat(count) + line));
        write_number(&self.game.path(Game::COUNTS), 1, "0x100");
    }
}

fn lines(expected: &[(u32, &str)]) -> Vec<(u32, String)> {
    expected.iter().map(|&(line, text)| (line, text.to_owned())).collect()
}

fn the_unedited_game_has_nothing_to_report() {
    let known = Known::new();
    known.assert_clean();
    assert!(!known.course().notes().sentences().concat().contains("built game"));
}

fn a_moved_list_gives_its_lines_and_numbers_until_they_are_corrected() {
    let known = Known::new();
    known.game.insert("B58", TRIANGLE);
    assert_eq!(known.faults(MovedList), lines(&[(6, "0x07000DF0"), (11, "0x07000D28"), (21, "0x07001020")]));
    let notes = known.course().notes();
    assert!(notes.sentences().iter().any(|it| notes.is_warning(it) && it.contains("render_courses.c:6: ")));
    assert_eq!(known.changed(), [""; 0]);
    known.correct();
    known.assert_clean();

    known.game.replace(Game::LISTS, TRIANGLE, "");
    assert_eq!(known.faults(MovedList), lines(&[(6, "0x07000DE8"), (11, "0x07000D20"), (21, "0x07001018")]));
}

fn a_number_that_now_belongs_to_another_list_is_still_wrong() {
    let known = Known::new();
    known.game.insert("B58", &TRIANGLE.repeat((0xDE8 - 0xD20) / 8));
    assert_eq!(known.faults(MovedList)[0], (6, "0x07000EB0".to_owned()));
}

fn a_number_may_be_changed_to_that_of_another_list() {
    let known = Known::new();
    known.game.replace(Game::CODE, "0x07000DE8", "0x07000B58");
    assert_eq!((known.report().faults, known.changed()), (vec![], vec!["render_big_donut".to_owned()]));
}

fn a_name_or_a_macro_may_stand_for_a_number() {
    let known = Known::new();
    known.game.insert("B58", TRIANGLE);
    known.game.replace(Game::CODE, "(Gfx *) 0x07000DE8", "d_course_big_donut_packed_dl_DE8");
    known.game.replace(Game::CODE, "0x07000D20", "0x07000D20U + 8");
    known.game.replace(Game::CODE, "0x07001018", "LAST");
    known.game.replace(Game::CODE, "#include \"absent.h\"", "#define LAST 0x07001018");
    assert_eq!(known.faults(MovedList), lines(&[(2, "0x07001020")]));
    known.correct();
    known.assert_clean();

    known.game.replace(Game::CODE, "packed_dl_DE8", "packed_dl_DE9");
    assert_eq!(known.faults(MovedList), lines(&[(6, "")]));
}

fn numbers_are_checked_in_an_edited_function_too() {
    let known = Known::new();
    known.game.replace(Game::CODE, "set_fog(990);", "call(head++, 0x07000B58);");
    assert_eq!((known.report().faults, known.changed()), (vec![], vec!["render_big_donut".to_owned()]));
    known.game.insert("B58", TRIANGLE);
    assert_eq!(known.faults(MovedList), lines(&[(6, "0x07000DF0"), (11, "0x07000D28"), (21, "0x07001020")]));
    known.correct();
    known.game.replace(Game::CODE, "0x07000B58", "0x07000B60");
    assert_eq!(known.faults(MovedList), lines(&[(10, "")]));
}

fn a_list_that_is_called_through_another_tracks_symbol_moves_with_either() {
    let known = Known::new();
    known.game.replace(Game::DATA, "corners[3]", "corners[4]");
    assert_eq!(known.faults(MovedList), lines(&[(2, "0x06000048")]));
    known.game.replace(LENDER, "0x38", "0x48");
    known.assert_clean();

    known.game.replace(Game::DATA, "corners[4]", "corners[3]");
    assert_eq!(known.faults(MovedList), lines(&[(2, "0x06000038")]));
    for file in ["course_vertices.inc.c", "course_displaylists.inc.c", "course_offsets.c"] {
        known.game.write(&format!("courses/block_fort/{file}"), "");
    }
    let lender = || known.checkout().load(track("block_fort"), None).unwrap().assets.build.faults;
    assert_eq!(lender(), known.report().faults);

    known.game.replace(TREE_CODE, "d_course_block_fort_colours", "0x06000038");
    known.assert_clean();
    assert_eq!(lender(), []);
}

fn a_texture_that_the_code_writes_to_must_not_move() {
    let known = Known::new();
    known.game.replace(OFFSETS, "{ gTex", "{ 0x0F000100, 0, 0x1000 }, { gTex");
    assert_eq!(known.faults(MovedList), lines(&[(5, "0x1000")]));
    known.correct();
    known.assert_clean();
}

fn a_moved_list_needs_its_code_in_a_sparse_checkout() {
    let known = Known::new();
    std::fs::remove_dir_all(known.game.path("src")).unwrap();
    known.assert_clean();
    known.game.insert("DE8", TRIANGLE);
    let [fault] = &known.report().faults[..] else { panic!("one list has moved") };
    assert!(fault.message.contains("restore src/racing/render_courses.c"), "{fault}");
}

fn layout_comments_and_other_tracks_are_no_change_of_code() {
    for (old, new) in [
        ("set_fog(990);", "set_fog ( /* 0x07000008 */ 0x3DE ) ;; // call(0x07000010);"),
        ("set_fog(990);", "\n#ifdef VERSION_EU\nset_fog(1);\n#else\n{ set_fog(990); }\n#endif\n"),
        ("{\n        call(head++, (Gfx *) 0x07000DE8);\n    }", "call(head++, ((uintptr_t) 0x7000de8));"),
        ("add_floor(0x070015C0, 1);", "if (hard) { add_floor(0x07000010, 1); break; }"),
        ("case COURSE_BIG_DONUT:", "case COURSE_SKYSCRAPER: { more(); break; } case COURSE_BIG_DONUT: case NEW:"),
        ("void render_big_donut(", "void other(void) { call(0x07000010); }\nvoid render_doughnut("),
    ] {
        let known = Known::new();
        known.game.replace(Game::CODE, old, new);
        known.game.write(Game::CODE, &format!("\u{FEFF}{}", known.game.text(Game::CODE).replace('\n', "\r\n")));
        known.assert_clean();
    }
}

fn each_edit_of_a_function_is_a_change_of_its_own() {
    let mut hashes = std::collections::HashSet::new();
    for edits in [
        &[("990", "991")][..],
        &[("990", "992")],
        &[("set_fog(990);", "")],
        &[("set_fog(990);", "\n#if 0\nset_fog(990); \n#endif\nset_fog(1);")],
        &[("    }\n    call(head++, (Gfx *) 0x07000450);", "call(head++, (Gfx *) 0x07000450); }")],
        &[("0x07000AC0", "0x07000d20"), ("0x07000D20", "0x07000AC0")],
        &[("(Gfx *) 0x07000AC0", "d_course_big_donut_packed_dl_B58")],
        &[("add_floor(0x07000230, 6);", "add_floor(0x07000230, 7);")],
        &[("add_floor(0x07000230, 6);\n            break;", "add_floor(0x07000230, 6);"), ("0x07000008", "0")],
        &[("render_big_donut(View *view) {", "render_doughnut(View *view) { more();")],
    ] {
        let known = Known::new();
        for (old, new) in edits {
            known.game.replace(Game::CODE, old, new);
        }
        let report = known.report();
        let [change] = &report.changed_code[..] else { panic!("{edits:?} gives {report:#?}") };
        assert!(report.faults.is_empty() && hashes.insert(change.hash), "{edits:?} gives {report:#?}");

        known.game.insert("DE8", TRIANGLE);
        known.correct();
        assert_eq!(known.report().changed_code, report.changed_code);
    }
}

fn a_table_of_the_code_counts_as_a_function() {
    let known = Known::new();
    known.game.replace(TREE_CODE, "{ 3, 4 }", "{ 3, 5 }");
    assert_eq!(known.changed(), ["clouds"]);
}

fn inserted_vertices_give_each_later_load_its_address() {
    let loads = |known: &Known| known.game.text(Game::LISTS).matches("gsSPVertex").count();
    for count in [1, 4, 8, 9] {
        for before in [0, 4, 8, 22, 60] {
            let known = Known::new();
            known.insert_vertices(before, count);
            let moved = (before.div_ceil(4)..loads(&known)).map(|load| 0x0400_0000 + 16 * (4 * load + count));
            let numbers: Vec<_> = known.faults(MovedVertices).into_iter().map(|(_, number)| number).collect();
            assert_eq!(numbers, moved.map(|it| format!("{it:#010X}")).collect::<Vec<_>>(), "{count} at {before}");
            known.correct();
            known.assert_clean();

            known.insert_vertices(40, 3);
            assert_eq!(known.faults(MovedVertices).len(), 6, "{count} at {before}");
            known.correct();
            known.assert_clean();
        }
    }
}

fn vertices_may_be_edited_added_and_loaded_anew() {
    let known = Known::new();
    let text = known.game.text(Game::VERTICES);
    let copy: String = text.lines().skip(1 + 16).take(4).flat_map(|line| [line, "\n"]).collect();
    known.game.replace(Game::VERTICES, "\n};", &format!("\n{copy}{}}};", VERTEX.repeat(8)));
    write_number(&known.game.path(Game::COUNTS), 1, "0x4C");
    // The copy gets a load of its own, and the original is edited.
    known.game.replace(
        Game::LISTS,
        "spare_0[] = { gsSPEndDisplayList(),",
        "spare_0[] = { gsSPVertex(0x04000400, 4, 0),",
    );
    known.game.replace(Game::VERTICES, "190, 400 }, { 1016", "195, 400 }, { 1016");
    // One list takes new vertices, and another those of a third.
    for (old, new) in [("0x04000200", "0x04000440"), ("0x04000240", "0x04000480"), ("0x04000300", "0x04000000")] {
        known.game.replace(Game::LISTS, old, new);
    }
    known.assert_clean();
}

fn two_like_things_may_change_places() {
    let known = Known::new();
    let text = known.game.text(Game::VERTICES);
    let mut lines: Vec<_> = text.lines().collect();
    lines[1 + 16..][..8].rotate_left(4);
    known.game.write(Game::VERTICES, &lines.join("\n"));
    known.assert_clean();
}

fn the_lists_are_what_the_packer_leaves() {
    let known = Known::new();
    let original = segment(&known.course(), 7).to_vec();
    known.game.replace(Game::LISTS, "0, 0, 0x7C", "4, 0, 0x7C");
    known.game.replace(Game::LISTS, "0x04000040, 4, 0", "0x04000040, 4, 2");
    assert_eq!(known.faults(Unpackable), lines(&[(5, ""), (13, "")]));
    assert!(known.report().faults[1].message.contains("into gsSPVertex(0x04000040, 4, 0)"));
    assert!(segment(&known.course(), 7) == original && !known.report().has_shifted_lists);

    known.game.replace(Game::LISTS, "G_CC_MODULATEIA, G_CC_MODULATEIA", "G_CC_DECALRGBA, G_CC_DECALRGBA");
    let course = known.course();
    assert!(segment(&course, 7) == [&original[8..], &[0; 8]].concat() && course.build_report().has_shifted_lists);
    assert_eq!(course.source_line(SegmentedAddr(0x0700_0000)).unwrap().line, 3);

    let known = Known::new();
    known.game.replace(Game::VERTICES, "200, 0 }", "200, 255 }");
    known.game.replace(Game::VERTICES, "200, 0 }", "200, 128 }");
    assert_eq!(known.faults(Unpackable), lines(&[(3, "")]));
}

fn an_edited_packer_is_not_guessed_at() {
    let known = Known::new();
    known.game.replace(Game::LISTS, "gsDPSetCombineMode(G_CC_MODULATEIA, G_CC_MODULATEIA)", "gsDPPipeSync()");
    known.game.write("tools/displaylist_packer.c", "void pack(void) { keep_everything(); }");
    assert_eq!((known.report().faults, known.changed()), (vec![], vec!["pack".to_owned()]));
    assert_eq!(segment(&known.course(), 7)[0], 0xE7);
}

fn sizes_and_tables_beside_the_track_must_follow_it() {
    let known = Known::new();
    known.game.replace(Game::VERTICES, "\n};", &format!("\n{VERTEX}}};"));
    assert_eq!(known.faults(StaleSize), lines(&[(1, "0x41")]));
    assert_eq!(segment(&known.course(), 4).len(), 0x40 * 16);
    known.correct();
    known.assert_clean();

    known.game.write(
        Game::LISTS,
        &format!("{}Gfx added[] = {{ {TRIANGLE} gsSPEndDisplayList() }};", known.game.text(Game::LISTS)),
    );
    assert_eq!(known.faults(StaleSize), lines(&[(1, "")]));
    assert!(known.report().faults[0].message.ends_with("`extern Gfx added[2];`"));
    known.game.replace(Game::END, "(d_course_big_donut_packed_dl_1018)", "(added)");
    known.assert_clean();

    known.game.write("tools/linkonly_generator.py", "texture_map = { \"gTextureRoads\": 1 }");
    assert_eq!(known.faults(UnlistedTexture), lines(&[(1, "")]));
    known.game.replace("tools/linkonly_generator.py", "Roads", "Road");
    known.assert_clean();

    known.game.replace("data/other_textures.s", "textures/", "textures/standalone/");
    known.game.write("assets/include/other_textures.mk", "ALL := \\\n$(DIR)/old_road.rgba16.inc.c \\\n");
    assert_eq!(known.faults(UnlistedTexture), lines(&[(1, "")]));
    known.game.replace("assets/include/other_textures.mk", "old_", "");
    known.assert_clean();

    known.game.insert("1018", &TRIANGLE.repeat(17_000));
    assert!(known.faults(Unpackable).len() == 1 && known.report().faults[0].message.contains("overflows the 50000"));
}

fn the_metadata_gives_the_sky_and_the_room_for_each_path() {
    const METADATA: &str = "yamls/courses/big_donut_metadata.yml";
    let known = Known::new();
    let path = "s16 line[][4] = { { 1 }, { 2 }, { 3 }, { -32768, -32768, -32768, 0 } };";
    known.game.write(Game::DATA, &(known.game.text(Game::DATA) + path));
    known.game.write(
        METADATA,
        "course:\r\n  # path_sizes: [0]\r\n  path_sizes: [0x0002, 0x0001]\r\n  path_table:\r\n    [line, \"&nullPath\"]\r\n  \
         sky_colors: [1, 2, 0x103, 4, 5, 6]\r\n  sky_colors2: [7, 8, 9, 10, 11, 12,]",
    );
    assert_eq!(known.course().track().sky.map(|color| color.0), [[1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 11, 12]]);
    assert_eq!(known.faults(StaleSize), lines(&[(3, "0x0003")]));
    known.game.replace(METADATA, "0x0002", "3");
    // The arena's description has no driving line.
    assert_eq!((known.report().faults, known.changed()), (vec![], vec!["path_table".to_owned()]));
    known.game.replace(Game::DATA, "-32768, -32768, -32768", "-32768, 0, 0");
    assert!(known.report().faults[0].message.contains("reads past the end of line"));

    known.game.replace(METADATA, "[line,", "[");
    known.game.replace(METADATA, "[1, 2, 0x103, 4, 5, 6]", "\n  - 9\n  - 2 # green\n\n  - 3\n  - 4\n  - 5\n  - 6");
    known.assert_clean();
    assert_eq!(known.course().track().sky[0].0, [9, 2, 3]);
    known.game.replace(METADATA, "12,", "");
    assert_eq!(known.changed(), ["sky_colors2"]);
}

fn the_builds_script_must_find_the_rows_that_the_compiler_does() {
    let known = Known::new();
    known.game.write("tools/linkonly_generator.py", "texture_regex = ...");
    known.game.replace(OFFSETS, "{ gTextureRoad, 0, 0x800 }", "\n\n{gTextureRoad,0,0x800,0}");
    assert_eq!(known.faults(UnlistedTexture), lines(&[(3, "")]));
    known.game.replace(OFFSETS, ",0,0x800,0}", ", 0,\n 0x800, 0}");
    assert_eq!(known.faults(UnlistedTexture), lines(&[(3, "")]));
    known.game.replace(OFFSETS, "{gTexture", "{ gTexture");
    known.assert_clean();
    known.game.replace(OFFSETS, "{ 0 }", "\n// { gTextureLast, 0, 0x800, 0 },\n{ 0 }");
    assert_eq!(known.faults(UnlistedTexture), lines(&[(5, "")]));
    known.game.replace(OFFSETS, "\n\n", "\n// { gTextureOld, 0, 0x800, 0 },\n");
    assert_eq!(known.faults(UnlistedTexture), lines(&[(2, "")]));
}

fn a_repainted_texture_must_fit_its_stored_size() {
    let known = Known::new();
    let noise =
        |x: u32, y: u32| image::Rgba((x * 977 + y * y * 131).wrapping_pow(3).wrapping_mul(0x9E37_79B9).to_be_bytes());
    std::fs::create_dir_all(known.game.path("textures")).unwrap();
    image::RgbaImage::from_fn(32, 32, noise).save(known.game.path("textures/road.rgba16.png")).unwrap();
    let [fault] = &known.report().faults[..] else { panic!("the picture is noise") };
    assert_eq!(fault.kind, StaleSize);
    known.game.replace(OFFSETS, "Road, 0,", &format!("Road, {},", fault.correction.as_ref().unwrap().new));
    known.assert_clean();
}

fn code_that_is_cut_off_or_nested_deeply_is_survived() {
    let known = Known::new();
    let code = known.game.text(Game::CODE);
    let end = code.rfind("add_floor(0x07000230").unwrap();
    for length in (0..end).step_by(7) {
        known.game.write(Game::CODE, &code[..length]);
        assert!(!known.changed().is_empty(), "{length}");
    }
    for opening in ["{", "if (a) ", "switch (gCurrentCourseId) {", "(", ")", "/*", "case ", "do "] {
        known.game.write(Game::CODE, &code.replace("set_fog", &opening.repeat(20_000)));
        assert!(!known.changed().is_empty(), "{opening}");
    }
}
