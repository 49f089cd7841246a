//! The right list comes first, with symbols and without, though every edit here moves all addresses too.

use std::path::Path;

use gfxlens_golden::{Cause, Finding, Outcome, Side, Status};
use gfxlens_testkit::{Trial, copy_track, decomp};

use crate::fixture::{COURSE, EVERY_VIEW, MANIFEST, Project, edited, line_of, updating, verdicts};

const MASTER: &str = "d_course_block_fort_packed_dl_15C0";
const MOVE_ALL: (&str, &str) = ("padding[] = {", "padding[] = { gsDPPipeSync(), gsDPPipeSync(), gsDPPipeSync(),");
const DARK_CORNER: (&str, &str) = ("2048, 2048, 220", "2048, 2048, 20");
const NO_NORTH_WALL: (&str, &str) = ("gsSPDisplayList(north),", "");

/// The text replaced, its replacement, and the finding's cause and list.
type Edit = ((&'static str, &'static str), Cause, &'static str);

const EDITS: [(&str, Edit); 6] = [
    ("vertex", (DARK_CORNER, Cause::Vertices, "floor")),
    ("dropped_call", (NO_NORTH_WALL, Cause::CallDropped, MASTER)),
    (
        "render_mode",
        (
            ("G_RM_AA_ZB_OPA_SURF, G_RM_AA_ZB_OPA_SURF2", "G_RM_ZB_XLU_SURF, G_RM_ZB_XLU_SURF2"),
            Cause::Commands,
            "modes",
        ),
    ),
    ("texel", (("0xFFC1", "0x003F"), Cause::Texels, "north")),
    ("dropped_load", (("north[] = { USE(bricks),", "north[] = {"), Cause::Commands, "north")),
    (
        "order",
        (
            (
                "gsSPDisplayList(modes),\n    gsSPDisplayList(floor),",
                "gsSPDisplayList(floor),\n    gsSPDisplayList(modes),",
            ),
            Cause::CallsReordered,
            MASTER,
        ),
    ),
];

pub(crate) fn trials() -> Vec<Trial> {
    let mut trials = gfxlens_testkit::trials![
        comments_and_layout_change_nothing,
        an_added_call_is_named,
        a_shared_texture_is_one_finding,
        an_edit_that_moved_no_pixel_ranks_behind,
        a_dropped_call_beside_an_edited_list_is_told_apart,
        hashes_name_the_list_too,
        one_list_or_the_whole_track_can_be_a_view,
        a_filtered_update_keeps_the_past_of_other_views,
        the_manifest_never_fails_a_run,
        rdp_commands_are_compared_word_by_word,
    ];
    for (name, edit) in EDITS {
        trials.push(gfxlens_testkit::trial(format!("causes::source::{name}"), move || in_source(edit)));
        trials.push(gfxlens_testkit::trial(format!("causes::without_symbols::{name}"), move || without_symbols(edit)));
    }
    trials.push(decomp().trial("causes::decomp", |root| {
        in_the_decompilation(&root);
        Ok(())
    }));
    trials
}

const SELECTION: &[(&str, &str)] = &[("track", "block fort")];

fn list_of(finding: &Finding) -> &str {
    &finding.lists[0].source.as_ref().unwrap().symbol
}

fn causes(outcome: &Outcome) -> Vec<(Cause, &str)> {
    outcome.findings.iter().map(|finding| (finding.cause, list_of(finding))).collect()
}

/// The first line of the earlier input that a finding quotes.
fn quoted_line(finding: &Finding) -> Option<u32> {
    let excerpt = finding.excerpts.iter().find(|excerpt| excerpt.side == Side::Expected)?;
    Some(excerpt.place.source.as_ref()?.line)
}

fn in_source((edit, cause, list): Edit) {
    let project = Project::accepted(r#"{ track = "block_fort", facing = ["n", "s"] }"#);
    let text = edited(&[MOVE_ALL, edit]);
    project.write_course("original", COURSE);
    project.write_course("course", &text);

    let tested = project.test();
    assert_eq!((tested.views[0].status, causes(&tested)), (Status::Changed, vec![(cause, list)]), "{tested}");
    assert!(tested.views[0].difference.is_some_and(|difference| difference.pixels > 0));
    let source = tested.findings[0].lists[0].source.as_ref().unwrap();
    assert!(
        source.file.ends_with("course_data.c") && source.line.abs_diff(line_of(&text, &format!("Gfx {list}["))) <= 1
    );

    let compared = project.diff("original", "course", SELECTION);
    assert_eq!(compared.findings.iter().map(|it| it.cause).collect::<Vec<_>>(), [cause], "{compared}");
    if cause != Cause::CallsReordered {
        assert_eq!(quoted_line(&compared.findings[0]), Some(line_of(COURSE, edit.0)), "{compared}");
    }
}

fn without_symbols((edit, cause, list): Edit) {
    let text = edited(&[MOVE_ALL, edit]);
    // Source input, which has been checked above, gives the address to expect.
    let named = Project::accepted(r#"{ track = "block_fort" }"#);
    named.write_course("course", &text);
    let named = named.test();
    assert_eq!(list_of(&named.findings[0]), list);

    let project = Project::new(r#"{ input = "new.rdram", entry = 0x1000 }"#);
    ["old.rdram", "new.rdram"].iter().for_each(|name| project.write_image(name, COURSE));
    project.update();
    project.write_image("new.rdram", &text);
    let program = [("entry", "0x1000"), ("ucode", "f3dex-0.95")];
    for outcome in [project.test(), project.diff("old.rdram", "new.rdram", &program)] {
        let found: Vec<_> =
            outcome.findings.iter().map(|it| (it.cause, it.lists[0].address, &it.lists[0].source)).collect();
        assert_eq!(found, [(cause, named.findings[0].lists[0].address, &None)], "{outcome}");
    }
}

fn comments_and_layout_change_nothing() {
    let project = Project::accepted(EVERY_VIEW);
    let before = project.files("goldens");
    project.write_course(
        "course",
        &format!("/* A note. */\n\n{}", edited(&[MOVE_ALL]).replace(", gs", ",\n\tgs"))
            .replace("),\n\tgsSP2", "), gsSP2"),
    );
    assert_eq!(project.update().count(Status::Passed), 4);
    assert!(project.files("goldens") == before);
}

fn an_added_call_is_named() {
    let project = Project::new(EVERY_VIEW);
    project.write_course("course", &edited(&[NO_NORTH_WALL]));
    project.update();
    project.write_course("course", COURSE);
    let outcome = project.test();
    assert_eq!(causes(&outcome), [(Cause::CallAdded, MASTER)]);
    assert!(outcome.findings[0].summary.ends_with("now calls north"));
    assert_eq!(outcome.findings[0].excerpts[0].place.source.as_ref().unwrap().line, line_of(COURSE, NO_NORTH_WALL.0));
}

fn a_shared_texture_is_one_finding() {
    let project = Project::accepted(&format!("{EVERY_VIEW}, {{ track = 15, mirror = true }}"));
    project.write_course("course", &edited(&[("0xFFC1", "0x003F")]));
    let outcome = project.test();
    assert_eq!(verdicts(&outcome), "n:changed e:changed s:unseen w:unseen r:changed");
    let [finding] = &outcome.findings[..] else { panic!("{outcome}") };
    assert!(finding.summary.ends_with("the texture bricks"), "{outcome}");
    assert_eq!((finding.lists.len(), finding.views.len()), (2, 5));
}

fn an_edit_that_moved_no_pixel_ranks_behind() {
    // It changes no opaque pixel, yet reaches every pixel that the other edit changes.
    let hidden = ("floor[] = { USE", "floor[] = { gsDPSetAlphaDither(G_AD_PATTERN), USE");
    for (edit, expected) in
        [(NO_NORTH_WALL, (Cause::CallDropped, MASTER)), (("50, 0, 255", "50, 0, 99"), (Cause::Vertices, "north"))]
    {
        let project = Project::accepted(EVERY_VIEW);
        project.write_course("course", &edited(&[hidden, edit]));
        assert_eq!(causes(&project.test()), [expected, (Cause::Commands, "floor")]);
    }
}

fn a_dropped_call_beside_an_edited_list_is_told_apart() {
    let project = Project::new(r#"{ input = "frame.rdram", entry = 0x1000 }"#);
    project.write_image("frame.rdram", COURSE);
    project.update();
    project.write_image("frame.rdram", &edited(&[MOVE_ALL, NO_NORTH_WALL, DARK_CORNER]));
    let mut found: Vec<_> = project.test().findings.iter().map(|finding| finding.cause).collect();
    found.sort();
    assert_eq!(found, [Cause::CallDropped, Cause::Vertices]);
}

fn one_list_or_the_whole_track_can_be_a_view() {
    let project = Project::accepted(
        "{ track = 15, list = 'floor' }, { track = 15, list = 'east' }, { track = 15, whole = true }",
    );
    project.write_course("course", &edited(&[MOVE_ALL, DARK_CORNER]));
    let outcome = project.test();
    assert_eq!(outcome.views[0].name, "block_fort/start+floor");
    assert_eq!(verdicts(&outcome), "r:changed t:passed e:changed");
    assert_eq!(causes(&outcome), [(Cause::Vertices, "floor")]);
    project.write_suite("{ track = 15, list = 'ceiling' }");
    assert!(project.test().to_string().contains("has no such symbol"));
}

fn hashes_name_the_list_too() {
    let project = Project::accepted(r#"{ track = "block_fort", facing = "all", store = "hashes" }"#);
    assert_eq!(project.files("goldens").len(), 2);
    project.write_course("course", &edited(&[NO_NORTH_WALL]));
    let outcome = project.test();
    assert_eq!(verdicts(&outcome), "n:changed e:unseen s:unseen w:unseen t:unseen");
    assert_eq!((outcome.views[0].difference, causes(&outcome)), (None, vec![(Cause::CallDropped, MASTER)]));
}

fn a_filtered_update_keeps_the_past_of_other_views() {
    let project = Project::accepted(EVERY_VIEW);
    project.write_course("course", &edited(&[DARK_CORNER]));
    assert_eq!(verdicts(&project.run("", &["start-n"], updating()).unwrap()), "n:updated");
    let outcome = project.test();
    assert!(verdicts(&outcome).starts_with("n:passed e:changed"));
    assert_eq!(causes(&outcome), [(Cause::Vertices, "floor")]);
}

fn the_manifest_never_fails_a_run() {
    let project = Project::accepted(EVERY_VIEW);
    let good = project.text(MANIFEST);
    let cycle = "gfxlens-lists 2\nview a 00000000 - x\nlist x x x\n";
    for damaged in ["", "gfxlens-lists 3\n", cycle, &good[..good.len() / 2]] {
        project.write(MANIFEST, damaged);
        project.write_course("course", COURSE);
        assert!(project.test().is_success());
        project.write_course("course", &edited(&[NO_NORTH_WALL]));
        let outcome = project.test();
        assert_eq!((outcome.count(Status::Changed), outcome.count(Status::Unseen)), (1, 4));
        assert_eq!(outcome.findings[0].cause, Cause::Unknown);
        assert!(outcome.notes.iter().any(|note| note.contains("gfxlens.lists")));
    }
    project.write_course("course", COURSE);
    project.update();
    assert_eq!(project.text(MANIFEST), good);
}

fn rdp_commands_are_compared_word_by_word() {
    let project = Project::new(r#"{ input = "empty.rdram", rdp = "fill.rdp" }"#);
    let fill = |color: u64| {
        [0xFF10_0007_0010_0000, 0xED00_0000_0002_0020, 0xEF30_0000_0000_0000, color, 0xF601_C01C_0000_0000]
            .map(u64::to_be_bytes)
    };
    project.write("empty.rdram", [0; 8]);
    project.write("fill.rdp", fill(0xF700_0000_F801_F801).as_flattened());
    project.update();
    project.write("fill.rdp", fill(0xF700_0000_F801_003F).as_flattened());
    let outcome = project.test();
    assert_eq!(outcome.views[0].difference.unwrap().to_string(), "32 pixels changed, from 1,0 to 7,7");
    assert_eq!(outcome.findings[0].summary, "the RDP stream sets another fill colour");
}

fn in_the_decompilation(root: &Path) {
    const TRACK: &str = "toads_turnpike";
    let project = Project::new(&format!(r#"{{ input = "mk64", track = "{TRACK}", section = "1-4", facing = "all" }}"#));
    copy_track(root, TRACK, &project.path("mk64"));
    let accepted = project.update();
    assert!(accepted.is_success(), "{accepted}");
    let edits = [
        (
            "course_vertices.inc.c",
            3331,
            ("MACRO_COLOR_FLAG(", "MACRO_COLOR_FLAG(0 * "),
            Cause::Vertices,
            "packed_dl_32A0",
        ),
        ("course_data.c", 45, ("gsSPDisplayList", "// "), Cause::CallDropped, "dl_80"),
        (
            "course_data.c",
            15,
            ("gsDPSetRenderMode(", "gsDPSetRenderMode(G_RM_OPA_SURF, G_RM_OPA_SURF2), //"),
            Cause::Commands,
            "dl_0",
        ),
    ];
    for (file, line, (old, new), cause, list) in edits {
        let file = format!("mk64/courses/{TRACK}/{file}");
        let original = project.text(&file);
        let edit = |(number, text): (u32, &str)| if number == line { text.replace(old, new) } else { text.to_owned() };
        project.write(&file, (1..).zip(original.lines()).map(edit).collect::<Vec<_>>().join("\n"));
        let tested = project.test();
        let compared = project.diff(root.to_str().unwrap(), "mk64", &[("track", TRACK)]);
        for finding in [&tested.findings[0], &compared.findings[0]] {
            assert_eq!((finding.cause, list_of(finding)), (cause, &*format!("d_course_{TRACK}_{list}")));
        }
        assert_eq!(quoted_line(&compared.findings[0]), Some(line));
        project.write(&file, original);
    }
}
