//! A checkout's base ROM and its extracted textures, which Git ignores.

use std::fs;

use gfxlens::InputSpec;
use gfxlens_mk64::rom::us;
use gfxlens_rom_writer::Build;
use gfxlens_testkit::{ARENA_TRACK, Trial};

use crate::fixture::{EVERY_VIEW, Project, edited};

const BASE_ROM: &str = "course/baserom.us.z64";
const NAMES: [&str; 2] = ["bricks", "grass"];

pub(crate) fn trials() -> Vec<Trial> {
    gfxlens_testkit::trials![
        a_checkout_uses_its_base_rom_and_says_so_once,
        a_base_rom_that_cannot_be_used_is_passed_over,
        a_suite_passes_with_and_without_a_base_rom,
        both_sides_of_a_comparison_take_one_sides_base_rom,
        absent_textures_are_one_finding_and_so_is_the_reverse,
    ]
}

/// Writes an arena whose two textures are included from files that it lacks. They lie at the start of the ROM's bank.
fn write_checkout(project: &Project, folder: &str) {
    let included =
        |name| format!("u8 {name}[] = {{\n#include \"assets/courses/block_fort/{name}.inc.c\"\n}};\nu16 _{name}[]");
    project
        .write_course(folder, &edited(&[("u16 bricks[]", &included("bricks")), ("u16 grass[]", &included("grass"))]));
    let entries = NAMES.iter().zip(&us::BANK[2..]).map(|(name, block)| {
        let rom_offset = gfxlens_mk64::rom::Layout::US.bank + block.offset.0;
        let form = r#""output_dir": "block_fort", "width": 32, "height": 32, "type": "rgba16""#;
        format!(r#""{name}": {{ "rom_offset": "{rom_offset:#x}", {form} }}"#)
    });
    let list = format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "));
    project.write(&format!("{folder}/assets/courses/block_fort.json"), list);
}

fn project() -> Project {
    let project = Project::new(EVERY_VIEW);
    write_checkout(&project, "course");
    project
}

fn rom() -> Vec<u8> {
    Build::of_skeletons().image().unwrap()
}

/// The notes of the arena, and whether its bricks are a stand-in.
fn open(project: &Project, options: &[(&str, &str)]) -> (Vec<String>, bool) {
    let options = gfxlens::options(options.iter().copied()).unwrap();
    let input = InputSpec::new(project.path("course")).with_options(&options).open(&Default::default()).unwrap();
    let course = input.course(ARENA_TRACK).unwrap();
    let bricks = course.source().unwrap().textures().iter().find(|texture| texture.name == "bricks").unwrap();
    (course.notes().sentences(), bricks.is_stand_in)
}

fn count(notes: &[String], part: &str) -> usize {
    notes.iter().filter(|note| note.contains(part)).count()
}

fn a_checkout_uses_its_base_rom_and_says_so_once() {
    let project = project();
    let without = open(&project, &[]);
    assert!(without.1);
    project.write(BASE_ROM, rom());
    let (notes, is_stand_in) = open(&project, &[]);
    assert_eq!((count(&notes, "baserom.us.z64"), is_stand_in), (1, false), "{notes:?}");
    assert_eq!(open(&project, &[("no_base_rom", "true")]), without);

    project.write("other.z64", rom());
    let (notes, is_stand_in) = open(&project, &[("rom", project.path("other.z64").to_str().unwrap())]);
    assert_eq!((count(&notes, "baserom"), is_stand_in), (0, false));
}

fn a_base_rom_that_cannot_be_used_is_passed_over() {
    let project = project();
    project.write(BASE_ROM, "");
    let (notes, is_stand_in) = open(&project, &[]);
    assert_eq!((count(&notes, "baserom.us.z64 is not used: this is not an N64 ROM"), is_stand_in), (1, true));
    #[cfg(unix)]
    {
        project.write("outside.z64", rom());
        fs::remove_file(project.path(BASE_ROM)).unwrap();
        std::os::unix::fs::symlink(project.path("outside.z64"), project.path(BASE_ROM)).unwrap();
        let (notes, is_stand_in) = open(&project, &[]);
        assert_eq!((count(&notes, "leads outside the checkout"), is_stand_in), (1, true));
    }
    project.write("course/baserom.eu.v11.z64", rom());
    assert!(!open(&project, &[]).1);
}

fn a_suite_passes_with_and_without_a_base_rom() {
    let project = project();
    project.write(BASE_ROM, rom());
    assert_eq!(count(&project.update().notes, "A suite does not use"), 1);
    assert!(project.test().is_success());
    fs::remove_file(project.path(BASE_ROM)).unwrap();
    let outcome = project.test();
    assert!(outcome.is_success() && count(&outcome.notes, "baserom") == 0);
}

fn both_sides_of_a_comparison_take_one_sides_base_rom() {
    let project = project();
    write_checkout(&project, "fresh");
    project.write(BASE_ROM, rom());
    for [old, new] in [["course", "fresh"], ["fresh", "course"]] {
        let outcome = project.diff(old, new, &[("track", ARENA_TRACK)]);
        assert!(outcome.is_success());
        assert_eq!(count(&outcome.notes, "baserom.us.z64"), 1, "{:?}", outcome.notes);
    }
}

fn absent_textures_are_one_finding_and_so_is_the_reverse() {
    let project = project();
    let pngs = NAMES.map(|name| project.path(&format!("course/assets/courses/block_fort/{name}.png")));
    let extract = || {
        fs::create_dir_all(pngs[0].parent().unwrap()).unwrap();
        for png in &pngs {
            image::RgbaImage::from_pixel(32, 32, image::Rgba([0, 0, 255, 255])).save(png).unwrap();
        }
    };
    let check = |finding: &str, note: &str| {
        let outcome = project.test();
        let summaries: Vec<_> = outcome.findings.iter().map(|finding| finding.summary.clone()).collect();
        assert!(!outcome.is_success());
        assert_eq!((summaries.len(), count(&summaries, finding)), (1, 1), "{summaries:?}");
        assert_eq!((count(&outcome.notes, "goldens were stored"), count(&outcome.notes, note)), (1, 1));
    };
    project.update();
    extract();
    check("were stand-ins, and are now present", "stored with stand-ins for textures that are present here");
    project.update();
    for png in &pngs {
        fs::remove_file(png).unwrap();
    }
    check("are absent, and stand-ins take their place", "stored with textures that are absent here");
}
