//! What a passing test means: an edit fails it whether or not a picture shows that, and a rewrite does not.

use std::fs;

use gfxlens::{InputSpec, Renderer, ViewSet};
use gfxlens_golden::{Cause, Compare, Comparison, Options, Outcome, Status, Store, Suite, Watch};
use gfxlens_testkit::{Trial, testdata, trial};

use crate::fixture::Project;

const MODEL: &str = "model.c";
const TRACK: &str = "track.c";
const DESCRIPTION: &str = "course.toml";

/// In a file, a text and what replaces it.
type Edit = (&'static str, &'static str, &'static str);

const WITH_ITEM_BOX: Edit =
    (DESCRIPTION, "objects = [", "fixed = [{ kind = 'item_box', pos = [0, 0, -99] }]\nobjects = [");
const WITH_START: Edit = (DESCRIPTION, "objects = [", "start = { pos = [0, 0, 0], yaw = 0x8000 }\nobjects = [");
const WITH_SCROLL: Edit = (DESCRIPTION, "objects = [", "scrolls = [{ list = 'road_material', step = 4 }]\nobjects = [");
const WITH_CAVE: [Edit; 2] = [
    (
        TRACK,
        "// A billboard",
        "Gfx cave[] = { gsSPVertex(sea_vertices, 3, 0), gsSP1Triangle(0, 1, 2, 0), gsSPEndDisplayList() };\n//",
    ),
    (DESCRIPTION, r#"{ call = "sea" }"#, r#"{ call = "cave", camera_below = -500 }, { call = "sea" }"#),
];
const INLINED: Edit = (
    MODEL,
    "gsSPDisplayList(red), gsSPDisplayList(front),\n    gsSPDisplayList(blue), gsSPDisplayList(back),",
    "COLOR(255, 0, 0), QUAD(front_corners),\n    COLOR(0, 0, 255), QUAD(back_corners),",
);
/// Or else they would be drawn, as nothing calls them.
const WITHOUT_THE_INLINED: [Edit; 4] = [
    (MODEL, "Gfx red[]", "//"),
    (MODEL, "Gfx blue[]", "//"),
    (MODEL, "Gfx front[]", "//"),
    (MODEL, "Gfx back[]", "//"),
];

/// A name, what is done before the goldens are stored and after, and the one cause with something that it says.
type Case = (&'static str, Vec<Edit>, Vec<Edit>, Option<(Cause, &'static str)>);

fn edits_of_a_track() -> Vec<Case> {
    let one = |name, edit, cause, text| (name, vec![], vec![edit], Some((cause, text)));
    vec![
        one(
            "asphalt_to_grass",
            (TRACK, "{ road_2, 1,", "{ road_2, 8,"),
            Cause::Surface,
            "track.c:44: grass in section 2",
        ),
        one("surface_dropped", (TRACK, "{ road_1, 1, 1, 0 },", ""), Cause::Surface, "2 triangles lost"),
        one("path_point", (TRACK, "0, -500, 1", "0, -510, 1"), Cause::Path, "track.c:50: [0.0, 0.0, -510.0]"),
        one("tree_dropped", (TRACK, "{ -45, 0, -400, 0 },", ""), Cause::Spawn, "track.c:54"),
        one("table_entry", (TRACK, "see_first, see_both,\n", "see_both, see_both,\n"), Cause::TableEntry, "track.c:37"),
        one("floor_raised", (TRACK, "ACROSS(0, -800,", "ACROSS(9, -800,"), Cause::Vertices, "the surface mesh changed"),
        one(
            "material_dropped",
            (TRACK, "{ gsSPDisplayList(road_material), gsSPB", "{ gsSPB"),
            Cause::CallDropped,
            "road_material",
        ),
        one("object_moved", (DESCRIPTION, "-260,", "-261,"), Cause::Frame, "matrix"),
        one(
            "far_plane",
            (DESCRIPTION, "objects = [", "far = 9000\nobjects = ["),
            Cause::Frame,
            "course.toml:10: the far plane",
        ),
        one("new_scroll", WITH_SCROLL, Cause::Animation, "scrolls by 4"),
        (
            "faster_scroll",
            vec![WITH_SCROLL],
            vec![(DESCRIPTION, "step = 4", "step = 5")],
            Some((Cause::Animation, "course.toml:10")),
        ),
        (
            "item_box_raised",
            vec![WITH_ITEM_BOX],
            vec![(DESCRIPTION, "[0, 0, -99]", "[0, 50, -99]")],
            Some((Cause::Spawn, "item boxes")),
        ),
        (
            "start_in_the_sea",
            vec![WITH_START],
            vec![(DESCRIPTION, "[0, 0, 0]", "[900, 0, 0]")],
            Some((Cause::Start, "course.toml:10")),
        ),
        (
            "seen_only_from_below",
            WITH_CAVE.into(),
            vec![(TRACK, "(0, 1, 2, 0), gsSPE", "(0, 2, 1, 0), gsSPE")],
            Some((Cause::Commands, "cave")),
        ),
        (
            "only_in_mirror_mode",
            vec![(DESCRIPTION, r#"{ call = "sea" }"#, r#"{ call = "sea", mirror_views = "1-2:NESW" }"#)],
            vec![(DESCRIPTION, "1-2:NESW", "1-2:NES")],
            Some((Cause::Mirror, "course.toml:6")),
        ),
    ]
}

/// Of steps that ask where the camera or the kart is, and of the actors' models.
fn edits_of_conditions() -> Vec<Case> {
    const SEA: &str = r#"{ call = "sea" }"#;
    const MORE: Edit = (
        TRACK,
        "// A billboard",
        "Gfx cave[] = { gsSPVertex(sea_vertices, 3, 0), gsSP1Triangle(0, 1, 2, 0), gsSPEndDisplayList() };
        Gfx vault[] = { gsSPVertex(sea_vertices, 3, 0), gsSP1Triangle(0, 2, 1, 0), gsSPEndDisplayList() };
        Gfx *low[] = { cave, cave, cave, cave, cave, cave, cave, cave };
        Mtx lift = { { { 0x10000, 0, 1, 0 }, { 0, 0x10000, 9, 1 }, { 0, 0, 0, 0 }, { 0, 0, 0, 0 } } };
        Gfx lifted[] = { gsSPMatrix(&lift, G_MTX_MODELVIEW | G_MTX_MUL | G_MTX_PUSH), gsSPDisplayList(cave),
            gsSPPopMatrix(G_MTX_MODELVIEW), gsSPEndDisplayList() };
        s16 far_spawns[][4] = { { 9000, 0, 9000, 1 }, { 9100, 0, 9000, 2 }, { 9200, 0, 9000, 3 }, { -32768 } };\n//",
    );
    let with =
        |name, steps, edit, cause, text| (name, vec![MORE, (DESCRIPTION, SEA, steps)], vec![edit], Some((cause, text)));
    let by_id = r#"[[spawns]]
        kind = "billboard"
        at = "far_spawns"
        lists = { 1 = ["cave"], 2 = ["cave"], 3 = ["vault"] }
        [[spawns]]"#;
    vec![
        with(
            "a_later_entry_from_below",
            r#"{ master = "low", camera_below = -500 }"#,
            (TRACK, "cave, cave };", "vault, cave };"),
            Cause::CallAdded,
            "vault",
        ),
        with(
            "fewer_views_from_below",
            r#"{ call = "cave", camera_below = -500, views = "1-2:NESW" }"#,
            (DESCRIPTION, "1-2:NESW", "1:N"),
            Cause::Frame,
            "a condition in the",
        ),
        with(
            "condition_moved",
            r#"{ call = "cave", kart_above = -500 }, { call = "vault" }"#,
            (DESCRIPTION, r#", kart_above = -500 }, { call = "vault""#, r#" }, { call = "vault", kart_above = -500"#),
            Cause::CallReplaced,
            "cave",
        ),
        with(
            "tide_under_another_matrix",
            r#"{ matrix = { tide = -20 }, call = "lifted" }, { matrix = "identity" }"#,
            (DESCRIPTION, "tide = -20", "tide = -90"),
            Cause::Animation,
            "ebbs to -90",
        ),
        (
            "a_mode_that_the_next_actor_meets",
            vec![MORE, (DESCRIPTION, "[[spawns]]", by_id)],
            vec![(TRACK, "(0, 2, 1, 0), gsSPE", "(0, 2, 1, 0), gsDPSetColorDither(G_CD_NOISE), gsSPE")],
            Some((Cause::Commands, "colour dither")),
        ),
        (
            "an_id_gets_its_neighbours_model",
            vec![MORE, (DESCRIPTION, "[[spawns]]", by_id)],
            vec![(DESCRIPTION, r#"2 = ["cave"]"#, r#"2 = ["vault"]"#)],
            Some((Cause::Frame, "share a model")),
        ),
    ]
}

fn edits_of_a_model() -> Vec<Case> {
    let one = |name, old, new, cause, text| (name, vec![], vec![(MODEL, old, new)], Some((cause, text)));
    let lost_color = [&[INLINED, (MODEL, "COLOR(0, 0, 255), QUAD", "QUAD")], &WITHOUT_THE_INLINED[..]].concat();
    vec![
        one("no_underside", "    QUAD(base_corners),\n", "QUAD(far_corners),\n", Cause::Vertices, "base"),
        one("other_material", "COLOR(0, 99, 0)", "COLOR(0, 98, 0)", Cause::Commands, "base_mat_override_wet"),
        one("material_swapped", "List(blue)", "List(red)", Cause::CallReplaced, "calls red in place of blue"),
        one("volume_too_small", "P(50, 60, 50),\n};", "P(50, 59, 50),\n};", Cause::Commands, "model.c:29"),
        one("beyond_a_branch", "P(9, 30, 0)", "P(9, 31, 0)", Cause::Vertices, "model.c:13"),
        one("branch_depth", "0x7FFFFFFF", "0x7FFFFFF0", Cause::Commands, "depth branch"),
        one("outer_matrix", "lift = RAISED(0)", "lift = RAISED(1 << 16)", Cause::Data, "model.c:21"),
        one("light", "200, 200, 200, 0", "200, 100, 200, 0", Cause::Data, "model.c:20"),
        one("palette_entry", "0x003F", "0x003D", Cause::Texels, "colors"),
        one("a_mode_that_would_be_guessed", " gsSPTexture(0xFFFF, 0xFFFF, 0, 0, G_ON),", "", Cause::Commands, "whatever G_TEXTURE"),
        one("only_call_dropped", " gsSPDisplayList(back),", "", Cause::CallDropped, "no longer calls back"),
        one("only_call_of_a_material_dropped", "gsSPDisplayList(blue), ", "", Cause::CallDropped, "no longer calls blue"),
        one(
            "triangles_swapped",
            "{ QUAD(back_corners),",
            "{ gsSPVertex(back_corners, 4, 0), gsSP2Triangles(0, 2, 3, 0, 0, 1, 2, 0),",
            Cause::Commands,
            "in another order",
        ),
        (
            "alpha_that_the_games_render_mode_may_read",
            vec![(MODEL, "COLOR(0, 255, 0),", "gsDPSetCombineLERP(0, 0, 0, SHADE, 0, 0, 0, ENVIRONMENT, 0, 0, 0, SHADE, 0, 0, 0, ENVIRONMENT), gsDPSetEnvColor(1, 1, 1, 255),")],
            vec![(MODEL, " gsDPSetEnvColor(1, 1, 1, 255),", "")],
            Some((Cause::Commands, "no longer sets the environment colour")),
        ),
        (
            "a_part_loses_its_only_call",
            vec![(MODEL, "Gfx lid[]", "Gfx wrap[] = { gsSPClearGeometryMode(G_CULL_BOTH), gsSPDisplayList(base), gsSPEndDisplayList() };\nGfx lid[]")],
            vec![(MODEL, " gsSPDisplayList(base),", "")],
            Some((Cause::CallDropped, "no longer calls base")),
        ),
        (
            "a_part_that_sets_no_state_loses_its_only_call",
            vec![(MODEL, "Gfx lid[]", "Gfx wrap[] = { gsSPDisplayList(base), gsSPEndDisplayList() };\nGfx lid[]")],
            vec![(MODEL, " gsSPDisplayList(base),", "")],
            Some((Cause::Frame, "lists that nothing calls")),
        ),
        one("pop_dropped", "gsSPPopMatrix(G_MTX_MODELVIEW),", "", Cause::Commands, "leaves a matrix on the stack"),
        (
            "state_that_only_the_far_way_keeps",
            vec![(MODEL, "near[] = {", "near[] = { COLOR(1, 2, 3),")],
            vec![(MODEL, "COLOR(9, 9, 9)", "COLOR(9, 9, 8)")],
            Some((Cause::Commands, "model.c:38")),
        ),
        (
            "a_load_that_a_volume_may_skip",
            vec![(MODEL, "Gfx base[] = {\n", "Gfx load[] = { gsSPVertex(lid_corners, 4, 0), gsSPVertex(far_corners, 4, 0), gsSPEndDisplayList() };
                Gfx base[] = { COLOR(7, 7, 7), gsSPVertex(base_corners, 4, 0), gsSPDisplayList(load), gsSP1Triangle(0, 1, 2, 0),\n")],
            vec![(MODEL, "gsSPVertex(lid_corners, 4, 0),", "gsSPVertex(lid_corners, 4, 0), gsSPCullDisplayList(0, 3),")],
            Some((Cause::Commands, "G_CULLDL")),
        ),
        (
            "a_material_that_no_mesh_follows",
            vec![(MODEL, "Gfx near[]", "Gfx wet[] = { COLOR(4, 5, 6), gsSPEndDisplayList() };
                Gfx dry[] = { COLOR(6, 5, 4), gsSPEndDisplayList() };
                Gfx bare[] = { QUAD(far_corners), gsSPEndDisplayList() };\nGfx near[]")],
            vec![(MODEL, "COLOR(4, 5, 6)", "COLOR(4, 5, 7)")],
            Some((Cause::Commands, "wet")),
        ),
        ("inlined_without_a_color", vec![], lost_color, Some((Cause::Commands, "primitive colour"))),
    ]
}

fn rewrites() -> Vec<Case> {
    let one = |name, old, new| (name, vec![], vec![(MODEL, old, new)], None);
    let base_first = vec![
        (MODEL, "Gfx base[] = {\n    COLOR(0, 255, 0),\n    QUAD(base_corners),\n    gsSPEndDisplayList(),\n};", ""),
        (MODEL, "Gfx red[]", "Gfx base[] = { COLOR(0, 255, 0), QUAD(base_corners), gsSPEndDisplayList() };\nGfx red[]"),
    ];
    vec![
        ("inlined", vec![], [&[INLINED], &WITHOUT_THE_INLINED[..]].concat(), None),
        ("part_moved", vec![], base_first, None),
        one("part_wrapped", "Gfx lid[]", "Gfx wrap[] = { gsSPDisplayList(walls), gsSPEndDisplayList() };\nGfx lid[]"),
        (
            "unused_lights_before_a_lit_part",
            vec![(MODEL, " gsSPSetLights1(sun),", "")],
            vec![(MODEL, "COLOR(0, 255, 0),", "COLOR(0, 255, 0), gsSPSetLights1(sun),")],
            None,
        ),
        one("volume_dropped", "gsSPVertex(bounds, 8, 0), gsSPCullDisplayList(0, 7),", ""),
        one("unpicked_palette_entry", "0xFFFF };", "0xFFFD };"),
        one("unread_color", "COLOR(9, 9, 9),", "COLOR(9, 9, 9), gsDPSetEnvColor(1, 2, 3, 4),"),
        one(
            "other_slots",
            "{ QUAD(back_corners),",
            "{ gsSPVertex(back_corners, 4, 9), gsSP2Triangles(9, 10, 11, 0, 9, 11, 12, 0),",
        ),
        (
            "branch_made_a_call",
            vec![],
            vec![(TRACK, "gsSPBranchList(road_1)", "gsSPDisplayList(road_1), gsSPEndDisplayList()")],
            None,
        ),
    ]
}

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = gfxlens_testkit::trials![
        pixels_alone_can_be_asked_for,
        a_larger_model_fails_and_is_seen_from_the_same_camera,
        a_model_is_seen_from_below,
        a_line_without_sections_has_views_along_it,
        a_change_out_of_sight_has_a_close_up,
        a_png_without_its_line_does_not_pass,
        an_orphan_of_version_1_does_not_excuse_the_rest,
        a_second_pass_over_a_triangle_counts_in_a_whole_track,
        a_filtered_update_leaves_a_damaged_manifest_alone,
        a_dropped_call_has_its_triangles_marked,
    ];
    for case in [edits_of_a_track(), edits_of_conditions(), edits_of_a_model(), rewrites()].into_iter().flatten() {
        trials.push(trial(format!("contents::{}", case.0), || check(case)));
    }
    trials
}

/// The example course and the model, in `old` and in `new`, with a suite of one of them in `new`.
struct Twins {
    project: Project,
    input: &'static str,
}

impl Twins {
    fn new(input: &'static str, edits: &[Edit]) -> Self {
        let twins = Self { project: Project::new(""), input };
        for side in ["old", "new"] {
            for file in [DESCRIPTION, TRACK, "road.rgba16.png"] {
                twins.project.write(
                    &format!("{side}/{file}"),
                    fs::read(testdata().join("../examples/causeway").join(file)).unwrap(),
                );
            }
            twins.project.write(&format!("{side}/{MODEL}"), include_str!("model.c"));
            twins.edit(side, edits);
        }
        fs::remove_file(twins.project.path("gfxlens.toml")).unwrap();
        Suite::init(&twins.project.path(""), &twins.spec("new"), &ViewSet::default(), Store::Png).unwrap();
        assert!(twins.project.update().is_success());
        twins
    }

    fn spec(&self, side: &str) -> InputSpec {
        InputSpec::new(self.project.path(side).join(self.input))
    }

    fn edit(&self, side: &str, edits: &[Edit]) {
        for (file, old, new) in edits {
            let (file, text) = (format!("{side}/{file}"), self.project.text(&format!("{side}/{file}")));
            assert_eq!(text.matches(old).count(), 1, "{old}");
            self.project.write(&file, text.replace(old, new));
        }
    }

    /// Of `test` and of `diff`.
    fn outcomes(&self, compare: Compare) -> [Outcome; 2] {
        let [of_test, of_diff] = ["test", "diff"].map(|folder| self.project.path(folder));
        let watch = |report| Watch { report: Some(report), ..Watch::default() };
        let suite = Suite::load(self.project.path("")).unwrap().comparing(compare);
        let comparison = Comparison::new(&self.spec("old"), &self.spec("new"), &ViewSet::default()).unwrap();
        [
            suite
                .plan(&[])
                .unwrap()
                .run(&Renderer::cpu(), Options { watch: watch(&of_test), ..Options::default() })
                .unwrap(),
            comparison.comparing(compare).run(&Renderer::cpu(), watch(&of_diff)).unwrap(),
        ]
    }
}

fn check((_, before, edits, expected): Case) {
    let twins = Twins::new(if edits[0].0 == MODEL { MODEL } else { DESCRIPTION }, &before);
    twins.edit("new", &edits);
    for outcome in twins.outcomes(Compare::All) {
        let causes: Vec<_> = outcome.findings.iter().map(|finding| finding.cause).collect();
        assert_eq!(causes, Vec::from_iter(expected.map(|(cause, _)| cause)), "{outcome}");
        assert_eq!(outcome.is_success(), expected.is_none(), "{outcome}");
        assert!(expected.is_none_or(|(_, text)| outcome.to_string().contains(text)), "{outcome}");
    }
    assert!(twins.project.update().is_success() && twins.project.test().is_success());
}

const HIDDEN: Edit = (MODEL, "P(9, 30, 0)", "P(9, 31, 0)");

fn pixels_alone_can_be_asked_for() {
    let twins = Twins::new(MODEL, &[]);
    twins.edit("new", &[HIDDEN]);
    assert!(twins.outcomes(Compare::All).iter().all(|outcome| outcome.count(Status::Unseen) == 1));
    assert!(twins.outcomes(Compare::Pixels).iter().all(Outcome::is_success));
    twins.project.write("gfxlens.toml", format!("compare = 'pixels'\n{}", twins.project.text("gfxlens.toml")));
    assert!(twins.project.test().is_success());
    twins.edit("new", &[(MODEL, "COLOR(255, 0, 0)", "COLOR(99, 0, 0)")]);
    assert!(twins.project.test().findings[0].summary.contains("sets another primitive colour"));
}

fn a_larger_model_fails_and_is_seen_from_the_same_camera() {
    let twins = Twins::new(MODEL, &[]);
    twins.edit("new", &[(MODEL, "SCALE 1", "SCALE 10")]);
    let [tested, compared] = twins.outcomes(Compare::All);
    assert_eq!((tested.count(Status::Passed), tested.findings[0].cause), (0, Cause::Vertices), "{tested}");
    // Each in its own frame, they would differ in a few pixels at most.
    let differences = compared.views.iter().filter_map(|view| view.difference);
    assert_eq!(differences.filter(|difference| difference.pixels > 10_000).count(), 5, "{compared}");
}

fn a_model_is_seen_from_below() {
    let twins = Twins::new(MODEL, &[]);
    twins.edit("new", &[(MODEL, "COLOR(0, 255, 0)", "COLOR(0, 200, 0)")]);
    for outcome in twins.outcomes(Compare::Pixels) {
        let changed: Vec<_> =
            outcome.views.iter().filter(|it| it.status == Status::Changed).map(|it| &it.name).collect();
        assert_eq!(changed, ["model/below"]);
    }
}

fn a_line_without_sections_has_views_along_it() {
    let twins = Twins::new(DESCRIPTION, &[(DESCRIPTION, r#"{ master = "sections" }"#, r#"{ call = "see_both" }"#)]);
    for outcome in twins.outcomes(Compare::All) {
        assert_eq!((outcome.count(Status::Passed), &*outcome.views[11].name), (4 + 8, "causeway/line-8"));
    }
    let pictures = twins.project.files("goldens/causeway");
    assert!(pictures.windows(2).all(|pair| pair[0].1 != pair[1].1));
}

fn a_change_out_of_sight_has_a_close_up() {
    for (input, edit) in [(MODEL, HIDDEN), (DESCRIPTION, (TRACK, "{ road_2, 1,", "{ road_2, 8,"))] {
        let twins = Twins::new(input, &[]);
        twins.edit("new", &[edit]);
        for (outcome, folder) in twins.outcomes(Compare::All).iter().zip(["test", "diff"]) {
            let path = twins.project.path(folder).join(outcome.findings[0].close_up.as_ref().unwrap());
            let picture = image::open(path).unwrap().into_rgb8();
            let is_mark = |pixel: &image::Rgb<u8>| pixel.0 == [255, 0, 144];
            let marked: Vec<_> = picture.enumerate_pixels().filter(|it| is_mark(it.2)).map(|(x, ..)| x).collect();
            assert!(marked.iter().any(|&x| x < 310) && marked.iter().any(|&x| x > 330), "it is not in the middle");
        }
    }
}

fn a_png_without_its_line_does_not_pass() {
    let project = Twins::new(MODEL, &[]).project;
    let hashes = project.text(crate::fixture::HASHES);
    project.write(crate::fixture::HASHES, hashes.replace("model/n ", "# "));
    assert_eq!(project.test().count(Status::Missing), 1);
    assert!(project.update().is_success() && project.text(crate::fixture::HASHES) == hashes);
}

fn an_orphan_of_version_1_does_not_excuse_the_rest() {
    let project = Twins::new(DESCRIPTION, &[]).project;
    let hashes = project.text(crate::fixture::HASHES).replace("causeway/the-rest", "# ");
    project.write(crate::fixture::HASHES, format!("{hashes}gone {:032x}\n", 1));
    assert_eq!(project.test().count(Status::Missing), 1);
}

fn a_second_pass_over_a_triangle_counts_in_a_whole_track() {
    let twice = "Gfx twice[] = { gsSPVertex(sea_vertices, 3, 0), gsSP1Triangle(0, 2, 1, 0), gsDPPipeSync(),
        gsDPSetCombineMode(G_CC_PRIMITIVE, G_CC_PRIMITIVE), gsDPSetPrimColor(0, 0, 1, 2, 3, 0), gsSP1Triangle(0, 2, 1, 0),
        gsSPEndDisplayList() };\n//";
    let called = (DESCRIPTION, r#"{ call = "sea" }"#, r#"{ call = "sea" }, { call = "twice" }"#);
    let twins = Twins::new(DESCRIPTION, &[(TRACK, "// A billboard", twice), called]);
    twins.project.write("gfxlens.toml", "input = 'new/course.toml'\nviews = [{ whole = true }]");
    assert!(twins.project.update().is_success());
    twins.edit("new", &[(TRACK, "1, 2, 3, 0)", "1, 2, 4, 0)")]);
    assert!(twins.project.test().to_string().contains("sets another primitive colour"));
}

fn a_filtered_update_leaves_a_damaged_manifest_alone() {
    let project = Twins::new(MODEL, &[]).project;
    let damaged = project.text(crate::fixture::MANIFEST) + "<<<<<<< ours\n";
    project.write(crate::fixture::MANIFEST, &damaged);
    assert!(project.run("", &["model/n"], Options { update: true, ..Options::default() }).unwrap().is_success());
    assert_eq!(project.text(crate::fixture::MANIFEST), damaged);
}

/// A manifest knows only a ball around them, so `test` must find them in the list that is no longer called.
fn a_dropped_call_has_its_triangles_marked() {
    let twins = Twins::new(DESCRIPTION, &[]);
    twins.edit("new", &[(DESCRIPTION, r#"{ call = "sea" },"#, "")]);
    let outcomes = twins.outcomes(Compare::All);
    let close_up = |side: usize, folder| {
        image::open(twins.project.path(folder).join(outcomes[side].findings[0].close_up.as_ref().unwrap())).unwrap()
    };
    assert!(close_up(0, "test") == close_up(1, "diff"));
}
