//! What is stored, and that nothing is lost.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use gfxlens::{MemoryImage, Microcode, SegmentedAddr};
use gfxlens_golden::{Cause, Options, Status, Suite, Watch};
use gfxlens_testkit::Trial;

use crate::fixture::{COURSE, EVERY_VIEW, HASHES, MANIFEST, Project, edited, updating, verdicts};

const NORTH: &str = "goldens/block_fort/start-n.png";
const SOUTH: &str = "goldens/block_fort/start-s.png";
const ONLY_EAST: &str = r#"{ track = "block_fort", facing = "e" }"#;

pub(crate) fn trials() -> Vec<Trial> {
    gfxlens_testkit::trials![
        a_missing_golden_fails_and_nothing_is_written,
        an_update_writes_only_what_changed,
        a_saved_again_png_passes_and_stays,
        the_png_outranks_its_hash,
        pruning_removes_only_what_the_suite_wrote,
        a_foreign_png_is_not_replaced,
        a_view_or_track_that_fails_keeps_its_golden,
        an_interrupted_update_can_be_taken_up,
        suites_share_a_folder_without_harm,
        pngs_become_orphans_when_hashes_take_over,
        damaged_and_newer_files_are_refused_and_kept,
        version_1_files_stay_readable,
        scenes_from_code_need_no_file,
    ]
}

fn without_north_wall(project: &Project) {
    project.write_course("course", &edited(&[("gsSPDisplayList(north),", "")]));
}

fn names(project: &Project) -> Vec<String> {
    project.files("goldens").into_iter().map(|(name, _)| name["goldens/".len()..].to_owned()).collect()
}

fn save_again(project: &Project, name: &str) {
    image::open(project.path(name)).unwrap().into_rgba16().save(project.path(name)).unwrap();
}

fn a_missing_golden_fails_and_nothing_is_written() {
    let project = Project::new(EVERY_VIEW);
    assert!(!project.test().is_success() && !project.path("goldens").exists());
    assert_eq!(project.update().count(Status::Created), 4);
    fs::remove_file(project.path(NORTH)).unwrap();
    assert_eq!(verdicts(&project.test()), "n:missing e:passed s:passed w:passed");
}

fn an_update_writes_only_what_changed() {
    let project = Project::accepted(EVERY_VIEW);
    save_again(&project, SOUTH);
    let (before, manifest) = (project.files("goldens/block_fort"), project.text(MANIFEST));
    without_north_wall(&project);
    assert_eq!(verdicts(&project.update()), "n:updated e:updated s:updated w:updated t:updated");
    let changed: Vec<_> =
        project.files("goldens/block_fort").into_iter().filter(|file| !before.contains(file)).collect();
    assert_eq!(changed.iter().map(|(name, _)| name).collect::<Vec<_>>(), [NORTH]);
    // Those of the four views and of the rest, the mesh's, and the master list's.
    assert_eq!(project.text(MANIFEST).lines().filter(|line| !manifest.contains(&format!("{line}\n"))).count(), 7);
    assert!(project.test().is_success());
}

fn a_saved_again_png_passes_and_stays() {
    let project = Project::accepted(EVERY_VIEW);
    save_again(&project, NORTH);
    assert!(project.test().is_success());
    without_north_wall(&project);
    assert_eq!(project.test().findings[0].cause, Cause::CallDropped);
}

fn the_png_outranks_its_hash() {
    let project = Project::accepted(EVERY_VIEW);
    let mut image = image::open(project.path(NORTH)).unwrap().into_rgb8();
    image[(7, 9)].0[2] ^= 1;
    image.save(project.path(NORTH)).unwrap();
    project.write(SOUTH, "not a picture");
    let outcome = project.test();
    assert_eq!(verdicts(&outcome), "n:changed e:passed s:error w:passed");
    assert_eq!(outcome.views[0].difference.unwrap().to_string(), "1 pixel changed, from 7,9 to 7,9");
    assert!(project.update().is_success() && project.test().is_success());
}

fn pruning_removes_only_what_the_suite_wrote() {
    let project = Project::accepted(&format!(r#"{EVERY_VIEW}, {{ name = "deep/down/view", track = 15 }}"#));
    project.write("goldens/block_fort/mine.png", fs::read(project.path(NORTH)).unwrap());
    project.write(SOUTH, "painted over");
    save_again(&project, NORTH);
    project.write_suite(ONLY_EAST);

    let before = project.files("goldens");
    let outcome = project.update();
    assert!(outcome.is_success() && outcome.orphans.len() == 4 && project.files("goldens") == before);
    assert!(project.run("", &["start"], Options { prune: true, ..updating() }).is_err());
    assert!(project.run("", &["start"], updating()).unwrap().orphans.is_empty());

    assert_eq!(project.prune().orphans.iter().filter(|orphan| orphan.removed).count(), 3);
    let kept =
        ["block_fort/mine.png", "block_fort/start-e.png", "block_fort/start-s.png", "gfxlens.hashes", "gfxlens.lists"];
    assert_eq!(names(&project), kept);
    assert!(!project.path("goldens/deep").exists() && !project.text(MANIFEST).contains("start-n"));
}

fn a_foreign_png_is_not_replaced() {
    let project = Project::new(EVERY_VIEW);
    project.write(NORTH, "someone's file");
    image::RgbaImage::new(2, 2).save(project.path(SOUTH)).unwrap();
    let before = project.files("goldens");
    for _ in 0..2 {
        assert_eq!(project.update().count(Status::Error), 2);
    }
    project.write_suite(ONLY_EAST);
    project.prune();
    assert!(before.iter().all(|file| project.files("goldens").contains(file)));
}

fn a_view_or_track_that_fails_keeps_its_golden() {
    let project = Project::accepted(EVERY_VIEW);
    let before = project.files("goldens");
    let broken = [edited(&[("gsSPDisplayList(west)", "gsSPDisplayList(0x06100000)")]), "not C".to_owned()];
    for (course, errors) in broken.iter().zip([4, 1]) {
        project.write_course("course", course);
        let outcome = project.run("", &[], Options { prune: true, ..updating() }).unwrap();
        assert_eq!((outcome.count(Status::Error), outcome.orphans.len()), (errors, 0), "{outcome}");
        assert!(project.files("goldens") == before);
    }
}

fn an_interrupted_update_can_be_taken_up() {
    let project = Project::new(EVERY_VIEW);
    let interrupt = |after: usize| {
        let done = AtomicUsize::new(1);
        let stop = || {
            if done.fetch_add(1, Ordering::Relaxed) >= after {
                std::panic::resume_unwind(Box::new(()));
            }
        };
        let options = Options { watch: Watch { progress: Some(&stop), ..Watch::default() }, ..updating() };
        assert!(catch_unwind(AssertUnwindSafe(|| project.run("", &[], options))).is_err());
    };
    interrupt(1);
    assert!(!project.files("goldens/block_fort").is_empty());
    // Every view changes, so the PNGs of the first attempt must be known as the suite's own.
    project.write_course("course", &edited(&[("G_CC_MODULATERGBA, G_CC_MODULATERGBA", "G_CC_SHADE, G_CC_SHADE")]));
    assert!(project.update().is_success());

    project.write_course("course", COURSE);
    interrupt(2);
    // Each PNG is whole. The hash file still has the old contents, so no view passes for accepted.
    let outcome = project.test();
    assert!(outcome.count(Status::Unseen) >= 2 && outcome.count(Status::Unseen) + outcome.count(Status::Changed) == 4);
    assert!(project.update().is_success() && project.test().is_success());
}

fn suites_share_a_folder_without_harm() {
    let project = Project::accepted(EVERY_VIEW);
    let before = project.files("goldens");
    project.write_course("other", &edited(&[("gsSPDisplayList(north),", "")]));
    project
        .write("second.toml", "input = 'other'\nviews = [{ track = 15, facing = 'n' }, { track = 15, name = 'own' }]");
    let outcome = project.run("second.toml", &[], Options { prune: true, ..updating() }).unwrap();
    assert_eq!((verdicts(&outcome), outcome.orphans.len()), ("n:error n:created".to_owned(), 0));
    assert!(project.prune().orphans.is_empty() && project.path("goldens/own.png").exists());

    // The same file name would mean the same hash file.
    project.write(".git/HEAD", "");
    project.write("sub/gfxlens.toml", "input = '../other'\ngoldens = '../goldens'\nviews = [{ track = 15 }]");
    assert!(project.run("sub", &[], updating()).unwrap_err().to_string().contains("belongs to the suite"));
    assert!(project.run("sub", &[], Options::default()).is_ok());
    assert!(before.iter().all(|file| project.files("goldens").contains(file)));

    // A suite that has moved finds its goldens again.
    fs::remove_file(project.path("gfxlens.toml")).unwrap();
    assert_eq!(project.run("sub", &[], updating()).unwrap().orphans.len(), 4);
}

fn pngs_become_orphans_when_hashes_take_over() {
    let project = Project::accepted(ONLY_EAST);
    project.write_suite(&ONLY_EAST.replace('}', ", store = 'hashes' }"));
    let outcome = project.prune();
    assert!(outcome.is_success() && outcome.orphans[0].removed);
    assert_eq!(names(&project), ["gfxlens.hashes", "gfxlens.lists"]);
    assert!(project.test().is_success());
}

fn damaged_and_newer_files_are_refused_and_kept() {
    let project = Project::accepted(EVERY_VIEW);
    let (hashes, manifest) = (project.text(HASHES), project.text(MANIFEST));
    let zeros = "0".repeat(32);
    let cases = [
        (HASHES, hashes.replace("hashes 2", "hashes 3"), "has format version 3"),
        (HASHES, format!("{hashes}<<<<<<< HEAD\n"), "hashes:9: a merge conflict"),
        (HASHES, hashes[..hashes.len() - 5].to_owned(), "hashes:8: expected a name"),
        (HASHES, format!("{hashes}../../x {zeros} png:-\n"), "hashes:9: expected a name"),
        (HASHES, format!("{hashes}block_fort/start-n {zeros}\n"), "another hash above"),
        (HASHES, "someone's file".to_owned(), "hashes:1: expected `gfxlens-hashes 2`"),
        (MANIFEST, manifest.replace("lists 2", "lists 7"), "has format version 7"),
    ];
    for (file, text, expected) in cases {
        project.write(HASHES, &hashes);
        project.write(file, &text);
        let refusal = project.refusal(updating());
        assert!(refusal.contains(expected) && project.text(file) == text, "{refusal}");
    }
}

/// Version 1 files, which must never be regenerated: every later release has to read them and find the same hashes.
fn version_1_files_stay_readable() {
    let files = [
        ("gfxlens.toml", include_str!("version_1/gfxlens.toml")),
        (HASHES, include_str!("version_1/gfxlens.hashes")),
        (MANIFEST, include_str!("version_1/gfxlens.lists")),
    ];
    let project = Project::new("");
    for line_end in ["\n", "\r\n"] {
        files.iter().for_each(|(name, text)| project.write(name, format!("\u{FEFF}{}", text.replace('\n', line_end))));
        project.write("goldens/picture.png", include_bytes!("version_1/picture.png"));
        project.write("fill.rdram", filling(0xF801));
        let outcome = project.test();
        assert!(outcome.count(Status::Passed) == 2 && outcome.orphans.is_empty(), "{outcome}");

        // Any other hash that came out differently now would be a finding too.
        project.write("fill.rdram", filling(0x07C1));
        let outcome = project.test();
        let findings: Vec<_> = outcome.findings.iter().map(|it| (&*it.summary, it.views.len())).collect();
        assert_eq!(findings, [("the commands of the list at 0x00000060 changed", 2)]);
    }
}

/// Memory with a list at 0 that loads one of each kind of thing, and fills 8x8 pixels.
fn filling(color: u64) -> Vec<u8> {
    const END: u64 = 0xB800_0000_0000_0000;
    let words = [
        0xFF10_0007_0010_0000, // colour image
        0xED00_0000_0002_0020, // scissor
        0xBA00_1402_0030_0000, // fill mode
        0x0400_040F_0000_0070, // a vertex
        0x0380_0010_0000_0078, // a viewport
        0xFD10_0000_0000_0080, // texture image
        0xF510_0000_0700_0000, // tile
        0xF300_0000_0700_3000, // four texels
        0x0600_0000_0000_0060, // call
        0xF601_C01C_0000_0000, // rectangle
        END,
        0,
        0xF700_0000_0000_0000 | color << 16 | color,
        END,
        0x0001_0002_0003_0000,
        0x0004_0005_0607_0809,
        0x0A0B_0C0D_0E0F_1011,
    ];
    words.map(u64::to_be_bytes).concat()
}

fn scenes_from_code_need_no_file() {
    let project = Project::new("");
    let suite = |color| {
        let scene = MemoryImage::new(filling(color)).unwrap().list(SegmentedAddr(0), Microcode::F3dex095).unwrap();
        Suite::new("menus", project.path("goldens")).with_scene("Title screen", scene)
    };
    suite(0xF801).plan(&[]).unwrap().run(&gfxlens::Renderer::cpu(), updating()).unwrap();
    assert_eq!(names(&project), ["menus.hashes", "menus.lists", "title%20screen.png"]);
    suite(0xF801).assert();
    let panic = catch_unwind(AssertUnwindSafe(|| suite(0x07C1).assert())).unwrap_err();
    assert!(panic.downcast_ref::<String>().unwrap().contains("changed Title screen: 64 pixels changed"));
}
