//! RDP streams against what the reference emulators drew, on every device and with no tolerance.
//!
//! `GFXLENS_EXTRA_CASES` may name one more folder of cases.

mod common;

use std::path::Path;
use std::process::ExitCode;

use common::Devices;
use gfxlens_gbi::VideoFilters;
use gfxlens_gbi::memory::{PhysicalAddr, Rdram};
use gfxlens_gbi::rdp::decode_stream;
use gfxlens_rdp::{Options, Picture};
use gfxlens_render::{Device, Video};
use gfxlens_shaders::rdp::PIXEL_RGBA32;
use gfxlens_testkit::{Case, Failed, Trial, cases_in, folder_from, list_sets, testdata};
use sha2::{Digest, Sha256};

const COLOR_IMAGE: PhysicalAddr = PhysicalAddr::new(0x10_0000);
const DEPTH_IMAGE: PhysicalAddr = PhysicalAddr::new(0x18_0000);

fn main() -> ExitCode {
    let devices = Devices::find();
    let trials_in = |set: &str, folder: &Path| -> Vec<Trial> {
        let trials_of = |case: Case| {
            devices.trials(&format!("{set}::{}", case.name), move |device| check(&case, device)).collect::<Vec<_>>()
        };
        cases_in(folder).into_iter().flat_map(trials_of).collect()
    };
    let mut trials = Vec::from(["rdp", "quirks"].map(|set| trials_in(set, &testdata().join("conformance").join(set))));
    trials.extend(list_sets().iter().map(|(set, _, folder)| trials_in(set, folder)));
    let extra = folder_from("GFXLENS_EXTRA_CASES", "a folder of further conformance cases");
    trials.push(extra.trials("extra", |folder| trials_in("extra", folder)));
    gfxlens_testkit::run(trials.into_iter().flatten().collect())
}

fn check(case: &Case, device: &dyn Device) -> Result<(), Failed> {
    let items = decode_stream(&case.read("rdp"))?;
    let options = Options { authors: true, ..Options::default() };
    let mut drawn = device.draw(&items, &Rdram::from_image(case.read("rdram")), options)?;
    if let Some(fault) = drawn.faults.first() {
        return Err(format!("command {}: {}", fault.item, fault.kind).into());
    }
    let rdram = drawn.rdram().clone();
    let picture = drawn.into_picture().ok_or("it drew no picture")?;
    compare(device, &picture, Video::Off, &case.path("png"))?;

    let pixels = picture.width() * picture.height;
    let color_bytes = pixels * if picture.format == PIXEL_RGBA32 { 4 } else { 2 };
    for (name, expected, at, len) in [
        ("colour", &case.color_sha256, COLOR_IMAGE, color_bytes),
        ("depth", &case.depth_sha256, DEPTH_IMAGE, pixels * 2),
    ] {
        let found = format!("{:x}", Sha256::digest(rdram.read(at, len)?));
        if expected.as_ref().is_some_and(|expected| *expected != found) {
            return Err(format!("the {name} image's bytes differ").into());
        }
    }
    if case.path("vi.png").exists() {
        compare(device, &picture, Video::On, &case.path("vi.png"))?;
    }
    if case.path("vi.tsv").exists() {
        compare_filters(device, &picture, &String::from_utf8(case.read("vi.tsv"))?)?;
    }
    Ok(())
}

/// Each row has a value of `VI_CONTROL` and the hash of the picture that it gives.
fn compare_filters(device: &dyn Device, picture: &Picture, table: &str) -> Result<(), Failed> {
    for row in table.lines().skip(1) {
        let (control, expected) = row.split_once('\t').ok_or("a row has two cells")?;
        let filters = VideoFilters::of_control(u32::from_str_radix(control, 16)?);
        let image = device.scan_out(picture, Video::With(filters))?;
        if format!("{:x}", Sha256::digest(image.as_raw())) != expected {
            return Err(format!("the picture differs with {filters:?}").into());
        }
    }
    Ok(())
}

fn compare(device: &dyn Device, picture: &Picture, video: Video, expected: &Path) -> Result<(), Failed> {
    let (found, expected) = (device.scan_out(picture, video)?, image::open(expected)?.into_rgba8());
    if found.dimensions() != expected.dimensions() {
        return Err(format!("the picture is {:?}, not {:?}", found.dimensions(), expected.dimensions()).into());
    }
    let mut wrong = found.enumerate_pixels().filter(|&(x, y, pixel)| pixel != expected.get_pixel(x, y));
    let Some((x, y, pixel)) = wrong.next() else { return Ok(()) };
    let (count, author, wanted) = (wrong.count() + 1, picture.author(x as usize, y as usize), expected.get_pixel(x, y));
    Err(format!("VI {video:?}: {count} pixels differ; ({x}, {y}), by command {author:?}, is {pixel:?}, not {wanted:?}")
        .into())
}
