//! Inputs past the product's limits. Tests check what the command says of each, and the benchmark how soon.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::{Toy, ToyDump, write_ring_road};

/// Files that commands must refuse.
pub struct BadInput {
    /// What is wrong with them.
    pub name: &'static str,
    /// Writes them into an empty folder.
    pub write: fn(&Path) -> io::Result<()>,
    /// The arguments of each command, to be split at spaces and run in that folder.
    pub commands: &'static [&'static str],
    /// A part of what each then prints.
    pub says: &'static str,
    /// Whether an unoptimised build refuses them soon enough for a test.
    pub is_quick: bool,
}

impl BadInput {
    /// The exit status of one of the commands. To `lint`, a list that never ends is a finding.
    pub fn status_of(command: &str) -> i32 {
        if command.starts_with("lint") { 1 } else { 2 }
    }
}

const fn quick(
    name: &'static str,
    write: fn(&Path) -> io::Result<()>,
    commands: &'static [&'static str],
    says: &'static str,
) -> BadInput {
    BadInput { name, write, commands, says, is_quick: true }
}

const fn slow(input: BadInput) -> BadInput {
    BadInput { is_quick: false, ..input }
}

const ON_A_COURSE: &[&str] = &[
    "render course",
    "render course --all -o views",
    "views course",
    "tree course",
    "tree course --callers bad",
    "pick course 1,1",
    "lint course",
    "visibility course",
    "explore course",
    "lap course",
    "diff course course",
    "test --update",
    "export course -o frame.rdp",
    "export course -o frame.glb",
    "export course --textures textures",
];
const ON_A_FRAME: &[&str] = &[
    "render frame --entry 0",
    "render frame --entry 0 --keep-going",
    "pick frame 1,1 --entry 0",
    "lint frame --entry 0",
];
const PAST_A_RUN: &str = "the limit of a run";
const INFO: &[&str] = &["info course"];
const TEST: &[&str] = &["test"];

/// All of them.
pub const BAD_INPUTS: &[BadInput] = &[
    quick(
        "A list that sends RDP commands in a loop",
        |at| looping(at, &"gsDPPipeSync(), ".repeat(99)),
        ON_A_COURSE,
        PAST_A_RUN,
    ),
    slow(quick("A list that branches to itself", |at| looping(at, ""), ON_A_COURSE, PAST_A_RUN)),
    slow(quick(
        "A list that draws in a loop",
        |at| looping(at, "gsSPDisplayList(lane_0_2), "),
        ON_A_COURSE,
        PAST_A_RUN,
    )),
    slow(quick("Calls that fan out to 8^8 lists", |at| course_calling(at, &fan(8, 8, false)), ON_A_COURSE, PAST_A_RUN)),
    slow(quick(
        "The same, taken apart",
        |at| course_calling(at, &fan(8, 8, false)),
        &["render course --camera top", "render course --whole", "export course --whole -o track.glb"],
        "too often",
    )),
    quick(
        "Calls that fan out to 100,000 routes",
        |at| course_calling(at, &fan(5, 10, true)),
        &["tree course --json", "tree course --callers leaf", "explore course"],
        "the limit is",
    ),
    slow(quick(
        "Calls that fan out to 30,000 routes in each view",
        |at| course_calling(at, &fan(5, 8, true)),
        &["explore course"],
        "the limit is",
    )),
    quick("100,000 full screens", |at| repeated(at, &[FULL_SCREEN]), ON_A_FRAME, PAST_A_RUN),
    slow(quick("100,000 loads of 2 MiB", |at| repeated(at, &[LARGEST_LOAD]), ON_A_FRAME, PAST_A_RUN)),
    slow(quick("100,000 switches of image", |at| repeated(at, &SWITCHES), ON_A_FRAME, PAST_A_RUN)),
    slow(quick(
        "A microcode that hangs",
        |at| fs::write(at.join("dump"), ToyDump::new(Toy::RED, &[Toy::HANG]).0),
        &["render dump", "render dump --keep-going", "tree dump", "diff dump dump"],
        PAST_A_RUN,
    )),
    quick("Sizes and counts", |_| Ok(()), &["render demo --size 4097x1", "lap demo --size 1x99999999999"], "4096"),
    quick("Too many frames", |_| Ok(()), &["lap demo --frames 4294967295", "lap demo --speed 1e-30"], "100000"),
    quick(
        "A file of 129 MiB",
        |at| zeros(at, "big", 129 << 20),
        &["info big", "diff big big", "script asm big -o out"],
        "128 MiB",
    ),
    quick(
        "A memory image of 9 MiB",
        |at| zeros(at, "big", 9 << 20),
        &["render big --entry 0", "disasm big"],
        "memory image",
    ),
    quick("A description of 2 MiB", |at| described(at, &"# padding\n".repeat(200_000)), INFO, "1 MiB"),
    quick("A file that includes itself", |at| compiled(at, "#include \"bad.c\"\n"), INFO, "includes"),
    quick("Brackets 100,000 deep", |at| compiled(at, &format!("int a = {};", "(".repeat(100_000))), INFO, "nested"),
    slow(quick("A macro that doubles 40 times", |at| compiled(at, &macro_bomb()), INFO, "macros expand")),
    quick("An array of 4 GiB", |at| compiled(at, "u32 a[0x40000000] = { 1 };"), INFO, "MiB"),
    quick("A PNG bomb as a texture", texture_bomb, INFO, "2 MiB"),
    quick("A script of 400,000 commands", long_script, &["script asm long.txt -o long.bin"], "256 KiB"),
    quick("A PNG bomb to compare", |at| fs::write(at.join("a.png"), PNG_BOMB), &["diff a.png a.png"], "11000x11000"),
    quick("A PNG bomb as a golden", |at| golden_file(at, "demo/start.png", PNG_BOMB), TEST, "11000x11000"),
    quick("A suite of 2 MiB", |at| suite(at, &"{},\n".repeat(500_000)), TEST, "1 MiB"),
    quick("A suite of 200,000 views", many_views, TEST, "50000 views"),
    quick("A suite that loads 2,000 tracks", many_tracks, TEST, "1024 tracks"),
    quick("A suite with 5 GiB of inputs", many_inputs, TEST, "4096 MiB"),
    quick("A hash file of 65 MiB", |at| golden_file(at, "gfxlens.hashes", &vec![b'#'; 65 << 20]), TEST, "64 MiB"),
    slow(quick("A hash file of 3,000,000 lines", many_hashes, TEST, "500000 lines")),
];

/// The start of a PNG of 11000x11000 pixels in RGBA, which come to 484 MB.
const PNG_BOMB: &[u8] = b"\x89PNG\x0D\x0A\x1A\x0A\0\0\0\x0DIHDR\
    \0\0\x2A\xF8\0\0\x2A\xF8\x08\x06\0\0\0\xCE\x2F\x9A\x8A\0\0\0\0IDAT\x35\xAF\x06\x1E";

/// `G_FILLRECT` of 1023x1023 pixels, and `G_LOADTILE` of as many texels.
const FULL_SCREEN: u64 = 0xF6FF_CFFC_0000_0000;
const LARGEST_LOAD: u64 = 0xF400_0000_00FF_CFFC;
/// A pixel at the bottom of each of two colour images that overlap.
const SWITCHES: [u64; 4] = [0xFF10_03FF_0020_0000, 0xF600_4FFC_0000_0FF8, 0xFF10_03FF_0020_0008, 0xF600_4FFC_0000_0FF8];

/// A memory image whose list sets up the largest images, and then has 100,000 of these commands.
fn repeated(folder: &Path, commands: &[u64]) -> io::Result<()> {
    const SET_UP: [u64; 4] =
        [0xFF10_03FF_0020_0000, 0xED00_0000_00FF_CFFC, 0xFD10_03FF_0050_0000, 0xF510_0000_0000_0000];
    const END: u64 = 0xB800_0000_0000_0000;
    let list = SET_UP.iter().chain(commands.iter().cycle().take(100_000)).chain([&END]);
    fs::write(folder.join("frame"), list.flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>())
}

fn zeros(folder: &Path, name: &str, len: u64) -> io::Result<()> {
    File::create(folder.join(name))?.set_len(len)
}

fn edit(path: &Path, change: impl FnOnce(String) -> String) -> io::Result<()> {
    fs::write(path, change(fs::read_to_string(path)?))
}

/// A course of 64 views whose master lists all call the `bad` of this source, and a suite of it.
fn course_calling(folder: &Path, source: &str) -> io::Result<()> {
    write_ring_road(&folder.join("course"), 0)?;
    edit(&folder.join("course/data.c"), |text| {
        let calling = |line: &str| {
            if line.starts_with("Gfx master_") {
                format!("{line} gsSPDisplayList(bad),\n")
            } else {
                format!("{line}\n")
            }
        };
        format!("extern Gfx bad[];\n{}{source}", text.lines().map(calling).collect::<String>())
    })?;
    fs::write(folder.join("gfxlens.toml"), "input = 'course'\nviews = [{ section = 'all', facing = 'all' }]")
}

fn looping(folder: &Path, commands: &str) -> io::Result<()> {
    course_calling(folder, &format!("Gfx bad[] = {{ {commands}gsSPBranchList(bad) }};"))
}

/// Lists in levels down to `leaf`, each with `width` calls: to one list of the next level, or to as many.
fn fan(levels: usize, width: usize, are_distinct: bool) -> String {
    let name = |level, index| match level {
        0 => "bad".to_owned(),
        _ => format!("fan_{level}_{}", if are_distinct { index } else { 0 }),
    };
    let mut source = "Gfx leaf[] = { gsSPEndDisplayList() };\n".to_owned();
    for level in (0..=levels).rev() {
        let calls = (0..width).map(|index| format!("gsSPDisplayList({}), ", name(level + 1, index)));
        let body = match level == levels {
            true => "gsSPBranchList(leaf)".to_owned(),
            false => calls.collect::<String>() + "gsSPEndDisplayList()",
        };
        for index in 0..if are_distinct && level > 0 { width } else { 1 } {
            source += &format!("Gfx {}[] = {{ {body} }};\n", name(level, index));
        }
    }
    source
}

fn described(folder: &Path, more: &str) -> io::Result<()> {
    fs::create_dir(folder.join("course"))?;
    fs::write(folder.join("course/course.toml"), format!("sources = ['bad.c']\nopaque = [{{ call = 'a' }}]\n{more}"))
}

fn compiled(folder: &Path, source: &str) -> io::Result<()> {
    described(folder, "")?;
    fs::write(folder.join("course/bad.c"), source)
}

fn macro_bomb() -> String {
    let doubling: String = (1..=40).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1)).collect();
    format!("#define M0 1,\n{doubling}u8 a[] = {{ M40 }};")
}

fn texture_bomb(folder: &Path) -> io::Result<()> {
    compiled(folder, "u8 a[] = {\n#include \"bomb.rgba16.inc.c\"\n};")?;
    fs::write(folder.join("course/bomb.rgba16.png"), PNG_BOMB)
}

fn long_script(folder: &Path) -> io::Result<()> {
    fs::write(folder.join("long.txt"), "clip 10, 600\n".repeat(400_000))
}

fn suite(folder: &Path, views: &str) -> io::Result<()> {
    fs::write(folder.join("gfxlens.toml"), format!("input = 'demo'\nviews = [\n{views}]"))
}

fn golden_file(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    suite(folder, "{}")?;
    fs::create_dir_all(folder.join("goldens/demo"))?;
    fs::write(folder.join("goldens").join(name), bytes)
}

fn many_views(folder: &Path) -> io::Result<()> {
    let line = |tick| format!("{{ section = '1-254', facing = 'all', tick = {tick} }},\n");
    suite(folder, &(0..200).map(line).collect::<String>())
}

/// With each script, the demo is another track.
fn many_tracks(folder: &Path) -> io::Result<()> {
    let line = |index| {
        fs::write(folder.join(format!("{index}.txt")), "clip 10, 600\n")?;
        Ok(format!("{{ name = '{index}', script = '{index}.txt' }},\n"))
    };
    suite(folder, &(0..2000).map(line).collect::<io::Result<String>>()?)
}

fn many_inputs(folder: &Path) -> io::Result<()> {
    zeros(folder, "frame.rdram", 8 << 20)?;
    let line = |table| format!("{{ input = 'frame.rdram', entry = 0, item_table = {table} }},\n");
    suite(folder, &(0..640).map(line).collect::<String>())
}

fn many_hashes(folder: &Path) -> io::Result<()> {
    let lines: String = (0..3_000_000).map(|index| format!("{index} -\n")).collect();
    golden_file(folder, "gfxlens.hashes", format!("gfxlens-hashes 1\n{lines}").as_bytes())
}
