//! Each list in `testdata` gives the words that the real microcode gave.

use std::process::ExitCode;

use gfxlens_gbi::Microcode;
use gfxlens_gbi::memory::{Rdram, SegmentedAddr};
use gfxlens_gbi::microcode::Family;
use gfxlens_gbi::rdp::{Item, decode_stream, encode_stream};
use gfxlens_rsp::{Task, run};
use gfxlens_testkit::{Case, Failed, Trial, cases_in, list_sets};

const ENTRY: SegmentedAddr = SegmentedAddr(0x1000);
/// The opcodes of the RDP's four syncs.
const SYNCS: std::ops::RangeInclusive<u64> = 0xE6..=0xE9;

/// F3DEX2 writes only the first half of a sync. The second is what its buffer held, and the RDP ignores it.
fn without_left_overs(commands: &[u8]) -> Result<Vec<u8>, Failed> {
    let mut stream = decode_stream(commands)?;
    for item in &mut stream {
        if let Item::Word(word) = item
            && SYNCS.contains(&(*word >> 56))
        {
            *word &= !u64::from(u32::MAX);
        }
    }
    Ok(encode_stream(&stream))
}

fn check(case: &Case, microcode: Microcode) -> Result<(), Failed> {
    let run = run(&Rdram::from_image(case.read("rdram")), &Task { microcode, ..Task::new(ENTRY) });
    if let Some(error) = run.error() {
        return Err(error.into());
    }
    let mut expected_bytes = case.read("rdp");
    if microcode.row().family == Family::F3dex2 {
        expected_bytes = without_left_overs(&expected_bytes)?;
    }
    let expected = decode_stream(&expected_bytes)?;
    if let Some(index) = run.stream.iter().zip(&expected).position(|(found, expected)| found != expected) {
        let (at, found, expected) = (run.origins[index].at, run.stream[index], expected[index]);
        return Err(format!("item {index}, from {at}:\n   found {found:X?}\nexpected {expected:X?}").into());
    }
    assert_eq!(run.stream.len(), expected.len(), "number of RDP commands");
    assert!(encode_stream(&run.stream) == expected_bytes, "equal commands are encoded differently");
    Ok(())
}

fn main() -> ExitCode {
    let mut trials = Vec::new();
    for (set, microcode, folder) in list_sets() {
        let microcode: Microcode = microcode.parse().expect("a folder is named for its microcode");
        for case in cases_in(&folder) {
            trials.push(Trial::test(format!("{set}::{}", case.name), move || check(&case, microcode)));
        }
    }
    gfxlens_testkit::run(trials)
}
