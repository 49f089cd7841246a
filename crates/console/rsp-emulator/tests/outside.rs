//! Holds the RSP to data that is not ours to ship: results recorded on a console, and real microcodes.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use gfxlens_gbi::memory::{PhysicalAddr, Rdram, SegmentedAddr};
use gfxlens_gbi::microcode::Version;
use gfxlens_gbi::rdp::{Item, encode_stream};
use gfxlens_rsp_emulator::{Binary, Execution, Processor, Task, is_same_to_rdp, run};
use gfxlens_testkit::{Case, Failed, Trial, cases_in, folder_from, microcodes, testdata};

const LIST: PhysicalAddr = PhysicalAddr::new(0x1000);
/// Where r64emu's programs leave their results.
const RESULTS: usize = 0x800;

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// The vectors of one file were recorded one after the other, with no reset between them.
fn recorded_vectors(description: &Path) -> Result<(), Failed> {
    let suite: toml::Table = std::fs::read_to_string(description)?.parse()?;
    let [program, results] = ["rsp", "golden"].map(|it| std::fs::read(description.with_extension(it)).unwrap());
    let vectors = suite["test"].as_array().unwrap();
    let rdram = Rdram::new();
    let mut processor = Processor::new(&rdram);
    for (vector, expected) in vectors.iter().zip(results.chunks(results.len() / vectors.len())) {
        for (place, word) in processor.dmem().chunks_mut(4).zip(vector["input"].as_array().unwrap()) {
            place.copy_from_slice(&(word.as_integer().unwrap() as u32).to_be_bytes());
        }
        processor.run_program(&program)?;
        for (row, (found, expected)) in processor.dmem()[RESULTS..].chunks(4).zip(expected.chunks(4)).enumerate() {
            if found != expected {
                return Err(format!("{}, word {row}: {found:02X?} for {expected:02X?}", vector["name"]).into());
            }
        }
    }
    println!("{} vectors", vectors.len());
    Ok(())
}

fn binary(folder: &Path, name: &str) -> Binary {
    let [text, data] = ["text", "data"].map(|part| std::fs::read(folder.join(format!("{name}.{part}"))).unwrap());
    Binary::new(text, data).unwrap()
}

fn check_case(binary: &Binary, case: &Case) -> Result<(), Failed> {
    let rdram = Rdram::from_image(case.read("rdram"));
    let execution = run(&rdram, &Task::of_binary(binary, LIST));
    if let Some(failure) = execution.failure {
        return Err(failure.into());
    }
    let (found, expected) = (encode_stream(&execution.stream), case.read("rdp"));
    if found != expected {
        let first = found.iter().zip(&expected).position(|(found, expected)| found != expected);
        return Err(format!("{} bytes for {}, which differ at {first:X?}", found.len(), expected.len()).into());
    }
    assert_eq!(execution.commands.first(), Some(&LIST));
    assert!(execution.authors.iter().all(Option::is_some) && execution.authors.is_sorted());
    check_authors(binary, &rdram, &execution);
    Ok(())
}

/// Where the interpreter gives the same stream, the two agree on the commands, and on which of them makes what.
fn check_authors(binary: &Binary, rdram: &Rdram, execution: &Execution) {
    let Some(microcode) = Version::find(binary.data()).and_then(|version| version.microcode) else { return };
    let task = gfxlens_rsp::Task { microcode, ..gfxlens_rsp::Task::new(SegmentedAddr(LIST.get())) };
    let (run, log) = gfxlens_rsp::run_logged(rdram, &task);
    let is_same = |(one, other)| is_same_to_rdp(one, other);
    if run.stream.len() != execution.stream.len() || !run.stream.iter().zip(&execution.stream).all(is_same) {
        return;
    }
    let steps: Vec<_> = log.steps.iter().map(|step| step.origin.at.physical).collect();
    assert_eq!(execution.commands, steps);
    for (index, (author, origin)) in execution.authors.iter().zip(&run.origins).enumerate() {
        assert_eq!(steps[author.unwrap() as usize], origin.at.physical, "the author of item {index}");
    }
}

/// Runs a case, switches to S2DEX for one `G_OBJ_RECTANGLE`, switches back and runs the case again.
fn switches_and_back(binaries: &Path, case: &Path, names: [&str; 2], opcodes: [u64; 5]) -> Result<(), Failed> {
    const OWN_LIST: PhysicalAddr = PhysicalAddr::new(0x40_0000);
    const SPRITE: u64 = 0x40_1000;
    let [call, half_1, load, rectangle, end] = opcodes.map(|opcode| opcode << 56);
    let mut rdram = Rdram::from_image(std::fs::read(case)?);
    let mut place = |at: u64, name: &str| {
        for (offset, part) in [(0, "text"), (0x4000, "data")] {
            let bytes = std::fs::read(binaries.join(format!("{name}.{part}"))).unwrap();
            rdram.write(PhysicalAddr::new((at + offset) as u32), &bytes);
        }
        [half_1 | (at + 0x4000), load | 0x7FF << 32 | at]
    };
    let (back, to_sprites) = (place(0x50_0000, names[0]), place(0x51_0000, names[1]));
    let run_case = [call | u64::from(LIST.get())];
    let list = [&run_case[..], &to_sprites, &[rectangle | SPRITE], &back, &run_case, &[end]].concat();
    rdram.write(OWN_LIST, &list.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<_>>());
    // In x and in y: at 10 pixels, unscaled, and 8 texels long.
    rdram.write(PhysicalAddr::new(SPRITE as u32), &[0, 40, 4, 0, 1, 0, 0, 0].repeat(2));

    let execution = run(&rdram, &Task::of_binary(&binary(binaries, names[0]), OWN_LIST));
    assert_eq!(execution.failure, None);
    let own_commands = execution.commands.iter().filter(|&&at| at >= OWN_LIST).copied();
    assert!(own_commands.eq((0..list.len() as u32).map(|index| OWN_LIST.plus(8 * index))), "{:?}", execution.commands);
    let drawn = execution.stream.iter().zip(&execution.authors).filter(|(item, _)| !matches!(item, Item::Word(_)));
    let drawn: Vec<_> = drawn.map(|(item, author)| (item, execution.commands[author.unwrap() as usize])).collect();
    let (before, [(sprite, author), after @ ..]) = drawn.split_at(drawn.len() / 2) else { panic!("nothing is drawn") };
    assert!(matches!(sprite, Item::TextureRectangle(_)) && *author == OWN_LIST.plus(24));
    assert!(!before.is_empty() && before == after);
    Ok(())
}

fn switch_trials(binaries: &Path, cases: &Path) -> [Trial; 2] {
    let generations = [
        (["f3dex-1.23", "s2dex-1.07"], [0x06, 0xB4, 0xAF, 0x03, 0xB8]),
        (["f3dex2-2.08", "s2dex2-2.08"], [0xDE, 0xE1, 0xDD, 0x01, 0xDF]),
    ];
    generations.map(|(names, opcodes)| {
        let (binaries, case) = (binaries.to_owned(), cases.join(names[0]).join("matrix_load.rdram"));
        Trial::test(format!("{}::to_sprites_and_back", names[0]), move || {
            switches_and_back(&binaries, &case, names, opcodes)
        })
    })
}

fn case_trials(binaries: &Path, name: &str, cases: &Path) -> Vec<Trial> {
    let binary = binary(binaries, name);
    let trial = |case: Case| {
        let binary = binary.clone();
        Trial::test(format!("{name}::{}", case.name), move || check_case(&binary, &case))
    };
    cases_in(cases).into_iter().map(trial).collect()
}

fn main() -> ExitCode {
    let mut trials = folder_from("R64EMU", "a checkout of rasky/r64emu").trials("r64emu", |checkout| {
        let files = sorted_entries(&checkout.join("tests/gengolden")).into_iter();
        let results = files.filter(|path| path.extension().is_some_and(|it| it == "golden"));
        let trial = |path: PathBuf| {
            Trial::test(format!("r64emu::{}", stem(&path)), move || recorded_vectors(&path.with_extension("toml")))
        };
        results.map(trial).collect()
    });
    trials.extend(microcodes().trials("microcodes", |binaries| {
        let mut trials = case_trials(binaries, "f3dex-0.95", &testdata().join("conformance/rsp"));
        let cases = folder_from("GFXLENS_MICROCODE_CASES", "a folder with a folder of cases for each microcode");
        trials.extend(cases.trials("microcode_cases", |cases| {
            let folders = sorted_entries(cases).into_iter().filter(|path| path.is_dir());
            let trials = folders.flat_map(|it| case_trials(binaries, it.file_name().unwrap().to_str().unwrap(), &it));
            trials.chain(switch_trials(binaries, cases)).collect()
        }));
        trials
    }));
    gfxlens_testkit::run(trials)
}
