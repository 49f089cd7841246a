//! Each lint on a frame that trips it and on one that does not, and then on whole tracks.

mod builds;
mod cases;
mod tracks;

use std::process::ExitCode;

use gfxlens::{Input, MemoryImage, Microcode, ModelView, Segment};
use gfxlens_c_source::{Options, compile, link};
use gfxlens_lint::{Finding, Lint, Linter};
use gfxlens_testkit::{Failed, Trial};

use cases::{CASES, Case};

/// A frame without a finding. A case goes in place of `CASE`, and may end the list and start others with `LIST`.
const FRAME: &str = include_str!("frame.c");

fn main() -> ExitCode {
    let mut trials = tracks::trials();
    trials.extend(builds::trials());
    for (index, &Case { lint, microcode, bad, good }) in CASES.iter().enumerate() {
        let name = format!("{lint}::{}", CASES[..index].iter().filter(|case| case.lint == lint).count());
        trials.push(Trial::test(format!("{name}::trips"), move || expect(bad, microcode, &[lint])));
        trials.push(Trial::test(format!("{name}::passes"), move || expect(good, microcode, &[])));
    }
    trials.push(Trial::test("every_lint_has_a_case_and_a_row_in_the_manual", every_lint));
    trials.push(Trial::test("a_finding_names_the_command_and_what_set_its_state", commands));
    trials.push(Trial::test("ready_rdp_commands_are_checked_too", ready_commands));
    trials.push(Trial::test("bad-address::says_what_a_model_lacks", missing_in_a_model));
    trials.push(Trial::test("noise_is_survived", noise));
    gfxlens_testkit::run(trials)
}

fn findings(case: &str, microcode: Microcode) -> Result<Vec<Finding>, Failed> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("frame.c");
    // `-NAME` takes a line out of the frame's preparations.
    let (case, dropped) = case.split_once(" -").unwrap_or((case, "\0"));
    let lines: Vec<_> = FRAME.lines().filter(|line| !line.trim().starts_with(dropped)).collect();
    std::fs::write(&path, lines.join("\n").replace("CASE", case))?;
    let program = link([(Segment::new(0), compile(&path, &Options::new(microcode))?)], |_| None)?;
    let entry = program.symbols().find(|symbol| symbol.name == "frame").ok_or("no frame")?.address;
    let memory = MemoryImage::new(program.segment(Segment::new(0)).to_vec())?;
    Ok(Linter::new(Vec::new()).scene(&memory.list(entry, microcode)?)?)
}

fn expect(case: &str, microcode: Microcode, expected: &[Lint]) -> Result<(), Failed> {
    let findings = findings(case, microcode)?;
    let mut lints: Vec<_> = findings.iter().map(|finding| finding.lint).collect();
    lints.dedup();
    let text: Vec<_> = findings.iter().map(Finding::to_string).collect();
    if lints == expected { Ok(()) } else { Err(format!("{case} gives:\n{}", text.join("\n")).into()) }
}

fn every_lint() -> Result<(), Failed> {
    let manual = std::fs::read_to_string(gfxlens_testkit::testdata().join("../docs/lints.md"))?;
    for &lint in Lint::ALL {
        // Those about a track or its symbols are tested with the tracks.
        assert!(
            lint.is_about_a_track() || lint == Lint::LoadPastArray || CASES.iter().any(|case| case.lint == lint),
            "{lint}"
        );
        assert!(manual.contains(&format!("| `{lint}` | {} |", lint.severity())), "{lint}");
    }
    Ok(())
}

fn commands() -> Result<(), Failed> {
    let found = findings("gsDPSetCombineMode(G_CC_SHADE, G_CC_PASS2), DRAW, gsDPNoOp(), DRAW", Microcode::F3dex)?;
    let [Finding { command: Some(command), related, .. }] = &found[..] else { return Err(format!("{found:?}").into()) };
    assert_eq!(command.text, "gsSP1Triangle(0, 1, 2, 0)");
    let related: Vec<_> = related.iter().map(|related| (related.role, related.command.text.as_str())).collect();
    let combiner = ("combiner set", "gsDPSetCombineMode(G_CC_SHADE, G_CC_PASS2)");
    assert_eq!(related, [combiner, ("cycle type set", "gsDPSetCycleType(G_CYC_1CYCLE)")]);
    Ok(())
}

fn missing_in_a_model() -> Result<(), Failed> {
    let wall = "Vtx corners[] = { {{{0, 0, 0}}}, {{{90, 0, 0}}}, {{{0, 90, 0}}} };
        Gfx wall[] = { gsDPLoadTextureBlock(TEXELS, G_IM_FMT_RGBA, G_IM_SIZ_16b, 8, 8, 0, 0, 0, 0, 0, 0, 0),
            gsSPVertex(corners, 3, 0), gsSP1Triangle(0, 1, 2, 0), gsSPEndDisplayList() };";
    let cases = [
        ("u8 bricks[] = {\n#include \"bricks.inc.c\"\n};", "bricks", "cannot find `bricks.inc.c`"),
        ("", "bricks", "no file defines `bricks`"),
        ("", "0x09000000", "--bind 9=SYMBOL"),
    ];
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("wall.c");
    for (before, texels, explanation) in cases {
        std::fs::write(&path, format!("{before}\n{}", wall.replace("TEXELS", texels)))?;
        let mut found = Linter::new(Vec::new()).scene(&Input::open(&path)?.model()?.scene(&ModelView::default())?)?;
        found.retain(|finding| finding.lint == Lint::BadAddress);
        assert!(matches!(&found[..], [finding] if finding.message.contains(explanation)), "{found:#?}");
    }
    Ok(())
}

fn ready_commands() -> Result<(), Failed> {
    let words: [u64; 6] = [
        0xFF10_0007_0010_0000, // a colour image
        0xED00_0000_0002_0020, // a scissor
        0xEF30_0000_0000_0000, // fill mode
        0xF700_0000_F801_F801, // red
        0xF601_C01C_0000_0000, // a rectangle
        0xF700_0000_0001_0001, // black
    ];
    let scene = MemoryImage::new(Vec::new())?.commands(words.map(u64::to_be_bytes).as_flattened())?;
    let found = Linter::new(Vec::new()).scene(&scene)?;
    let found: Vec<_> =
        found.iter().map(|found| (found.lint, found.command.as_ref().and_then(|at| at.index))).collect();
    assert_eq!(found, [(Lint::MissingPipeSync, Some(5))]);
    Ok(())
}

fn noise() -> Result<(), Failed> {
    let mut state = 1_u64;
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        state ^ state >> 29
    };
    for microcode in Microcode::ALL.into_iter().cycle().take(28) {
        use gfxlens_gbi::Command::{self, Branch, BranchIfDepth, BranchIfW, Call, End, Unknown};
        // Commands that steer would end the run after a few words.
        let goes_on = |word: &u64| {
            !matches!(
                microcode.decode(*word),
                Call { .. } | Branch { .. } | BranchIfDepth { .. } | BranchIfW { .. } | End | Unknown { .. }
            )
        };
        let words = std::iter::repeat_with(|| next() & (next() | 0xFF << 56)).filter(goes_on).take(1500);
        let bytes = words.chain([microcode.encode(&Command::End)?]).flat_map(u64::to_be_bytes).collect();
        let scene = MemoryImage::new(bytes)?.list(gfxlens::SegmentedAddr(0), microcode)?;
        assert!(Linter::new(Vec::new()).scene(&scene)?.len() > 10);
    }
    Ok(())
}
