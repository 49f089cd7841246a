//! Findings in tracks: merged across views, located in the source, and allowed.

use std::collections::BTreeMap;
use std::path::PathBuf;

use gfxlens::{Course, Files, Input};
use gfxlens_lint::{Finding, Lint, Linter, Severity};
use gfxlens_mk64::Track;
use gfxlens_mk64::decomp::Checkout;
use gfxlens_testkit::{Failed, Trial, decomp};

pub(crate) fn trials() -> Vec<Trial> {
    vec![
        Trial::test("the_demo_has_no_finding", demo),
        decomp().trial("the_retail_tracks_have_no_error_and_few_warnings", retail),
        Trial::test("a_finding_is_merged_across_views_and_shows_its_line", merged),
        Trial::test("a_finding_is_allowed_by_comment_symbol_or_address", allowed),
        Trial::test("a_load_is_redundant_only_if_it_is_so_in_every_view", redundant),
        Trial::test("bad-address::past_the_end_of_a_segment", past_a_segment),
        Trial::test("load-past-array::trips", || {
            expect(&[("texels[8] = { 1 }", "texels[7] = { 1 }")], &[], &[Lint::LoadPastArray])
        }),
        Trial::test("section-without-row::trips", || expect(&[("FLOOR", "2")], &[], &[Lint::SectionWithoutRow])),
        Trial::test("section-without-row::passes", || expect(&[], &[], &[])),
    ]
}

fn demo() -> Result<(), Failed> {
    let findings = Linter::new(Vec::new()).level(&Input::demo()?.game()?.course(None, false)?)?;
    assert_eq!(findings.iter().map(Finding::to_string).collect::<Vec<_>>(), [""; 0]);
    Ok(())
}

fn retail(path: PathBuf) -> Result<(), Failed> {
    let (linter, mut counts) = (Linter::new(Vec::new()), BTreeMap::new());
    for course in Input::open(path)?.game()?.courses(None, false)? {
        for finding in linter.level(&course)?.iter().filter(|it| it.severity != Severity::Waste) {
            *counts.entry(finding.lint).or_insert(0) += 1;
        }
    }
    let expected = [
        (Lint::LoadPastArray, 4),
        (Lint::LoadStride, 2),
        (Lint::PaletteMismatch, 1),
        (Lint::MissingAttribute, 51),
        (Lint::UnsetState, 1),
        (Lint::StateLeak, 2),
    ];
    assert_eq!(counts, BTreeMap::from(expected));
    Ok(())
}

const DESCRIPTION: &str = r#"
name = "Made up"
dir = "mario_raceway"
surface_map = "surfaces"
near = 1
far = 100
sky = ["000000", "000000", "000000", "000000"]
start = { pos = [0, 0, 0], yaw = 0 }
opaque = [{ master = "table" }]
"#;

/// One section, whose view to the north has a master list of its own.
const FILES: [(&str, &str); 4] = [
    (
        "course_vertices.inc.c",
        "struct { s16 position[3], st[2]; u8 colour[4]; } corners[] =
            { {{ 0, 0, 0 }}, {{ 0, 0, 90 }}, {{ 90, 0, 0 }} };",
    ),
    (
        "course_displaylists.inc.c",
        "Gfx floor[] = {\r\n\tgsSPClearGeometryMode(G_LIGHTING),\r\nBEFORE\r\n\tgsSPVertex(0x04000000, 3, 0),\r\n\
         gsSP1Triangle(0, 1, 2, 0), gsSPEndDisplayList() };",
    ),
    (
        "course_data.c",
        "u64 texels[8] = { 1 };
        #define LOAD gsDPLoadTextureBlock(texels, G_IM_FMT_I, G_IM_SIZ_8b, 8, 8, 0, 0, 0, 0, 0, 0, 0)
        Gfx shared[] = { LOAD, gsSPDisplayList(floor), gsSPEndDisplayList() };
        Gfx north[] = { NORTH gsSPDisplayList(shared), gsSPEndDisplayList() };
        Gfx others[] = { OTHERS gsSPDisplayList(shared), gsSPEndDisplayList() };
        struct { Gfx *list; u8 type, section; u16 flags; } surfaces[] =
            { { floor, 1, 1 }, { floor, 1, FLOOR }, { 0 } };",
    ),
    (
        "course_offsets.c",
        "struct { u8 *block; u32 stored, decoded, unused; } list[] = { { 0 } };
        Gfx *table[] = { north, others, others, others };",
    ),
];

/// Checks the track with text in place of some of its words in capitals.
fn findings(edits: &[(&str, &str)], allowances: &[&str]) -> Result<Vec<Finding>, Failed> {
    let allowances = allowances.iter().chain(&["changed-code"]).map(|text| text.parse());
    let linter = Linter::new(allowances.collect::<Result<_, _>>()?);
    with_course(edits, |course| Ok(linter.level(course)?))
}

fn with_course<T>(edits: &[(&str, &str)], check: impl Fn(&Course) -> Result<T, Failed>) -> Result<T, Failed> {
    let tree = tempfile::tempdir()?;
    let edits = edits.iter().chain(&[("BEFORE", ""), ("NORTH", ""), ("OTHERS", ""), ("FLOOR", "1")]);
    for (file, text) in FILES {
        let mut text = text.to_owned();
        for (old, new) in edits.clone() {
            text = text.replace(old, new);
        }
        Files::default().write(&tree.path().join("courses/mario_raceway").join(file), text.as_bytes())?;
    }
    Files::default().write(&tree.path().join("assets.json"), b"{}")?;
    // With a packer of its own, segment 7 may hold any command.
    Files::default().write(&tree.path().join("tools/displaylist_packer.c"), b"void pack(void) {}")?;
    let track = Track::parse(DESCRIPTION)?;
    let linked = Checkout::containing(tree.path(), &Default::default()).ok_or("no checkout")?.load(&track, None)?;
    check(&Course::from_assets(&linked.assets, &track, false)?)
}

fn expect(edits: &[(&str, &str)], allowances: &[&str], lints: &[Lint]) -> Result<(), Failed> {
    let found: Vec<_> = findings(edits, allowances)?.iter().map(|finding| finding.lint).collect();
    assert_eq!(found, lints, "{edits:?} {allowances:?}");
    Ok(())
}

const POP: &str = "gsSPPopMatrix(G_MTX_MODELVIEW),";

fn merged() -> Result<(), Failed> {
    let [finding] = &findings(&[("BEFORE", &format!("\t{POP} // why"))], &[])?[..] else {
        return Err("not one".into());
    };
    assert_eq!(finding.views, ["01-n", "01-e", "01-s", "01-w"]);
    let text = finding.to_string();
    assert!(text.contains("course_displaylists.inc.c:3)\n    | gsSPPopMatrix(G_MTX_MODELVIEW), // why\n"), "{text}");
    assert!(text.contains("in shared (") && text.ends_with("in Made up, view 01-n and 3 more"), "{text}");
    Ok(())
}

fn allowed() -> Result<(), Failed> {
    let comment = "// gfxlens: allow(call-depth, matrix-stack)";
    let cases = [
        (format!("{POP} {comment}"), "", 0),
        (format!("{comment}\n{POP}"), "", 0),
        (format!("/* gfxlens: allow(matrix-stack) */\n{POP}"), "", 0),
        (format!("{POP} {comment}\n{POP}"), "", 1),
        (format!("{POP} // gfxlens: allow(call-depth)"), "", 1),
        (POP.repeat(2), "call-depth", 2),
        (POP.repeat(2), "matrix-stack", 0),
        (POP.repeat(2), "matrix-stack@floor", 0),
        (POP.repeat(2), "matrix-stack@north", 2),
        (POP.repeat(2), "matrix-stack@07000000", 0),
        (POP.repeat(2), "matrix-stack@0x07000010", 1),
    ];
    for (commands, allowance, count) in &cases {
        let allowances: Vec<_> = allowance.split_whitespace().collect();
        expect(&[("BEFORE", commands)], &allowances, &vec![Lint::MatrixStack; *count])?;
    }
    Ok(())
}

fn past_a_segment() -> Result<(), Failed> {
    let texture = "gsDPLoadTextureBlock(0x06001000, G_IM_FMT_I, G_IM_SIZ_8b, 8, 8, 0, 0, 0, 0, 0, 0, 0),";
    let commands = ["gsSPDisplayList(0x07001000),", "gsSPVertex(0x04000000, 4, 0),", "gsSPVertex(0x08000000, 1, 0),"];
    for command in commands {
        expect(&[("BEFORE", command)], &[], &[Lint::BadAddress])?;
    }
    expect(&[("NORTH", texture)], &["unused-load"], &[Lint::BadAddress])
}

fn redundant() -> Result<(), Failed> {
    expect(&[("NORTH", "LOAD,")], &[], &[])?;
    let north = |course: &Course| Ok(Linter::new(Vec::new()).views(course, &course.every_camera()[..1])?);
    assert!(with_course(&[("NORTH", "LOAD,")], north)?.iter().all(|finding| finding.lint == Lint::ChangedCode));
    expect(&[("NORTH", "LOAD,"), ("OTHERS", "LOAD,")], &[], &[Lint::RedundantLoad])
}
