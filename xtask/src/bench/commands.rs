//! Times every command as a process, from its start to its end.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::ensure;

use super::process::{Binary, Usage};
use super::subjects::Subjects;
use super::table;

/// `INPUT` stands for the subject. Commands before a `;` prepare for the last, which is timed.
const COMMANDS: &[&str] = &[
    "render INPUT -o view.png",
    "render INPUT --whole -o view.png",
    "render INPUT --camera isometric --size 4096x4096 -o map.png",
    "render INPUT --camera top --show surfaces -o map.png",
    "render INPUT --all -o views",
    "info INPUT",
    "views INPUT",
    "tree INPUT",
    "tree INPUT --whole",
    "tree INPUT --callers 07000000",
    "pick INPUT 160,200",
    "disasm INPUT",
    "disasm INPUT --json",
    "lint INPUT",
    "visibility INPUT",
    "explore INPUT -o track.html",
    "diff INPUT INPUT",
    "test --init INPUT; test --update",
    "test --init INPUT --update; test",
    "lap INPUT -o lap.png",
    "lap INPUT --frames 120 --colors 64 -o lap.png",
    "export INPUT -o frame.rdram",
    "export INPUT -o frame.rdp",
    "export INPUT --whole -o track.glb",
    "export INPUT --segment 7 -o lists.bin",
    "export INPUT --textures textures",
    "project INPUT 0,0,0 --camera isometric",
    "script disasm INPUT",
    "script disasm INPUT -o script.txt; script asm script.txt -o script.bin",
    "pack INPUT -o packed.z64",
    "pack INPUT -o packed.z64; render packed.z64 -o view.png",
];

pub(super) fn run(binary: &Binary, subjects: &Subjects, only: &str) -> anyhow::Result<()> {
    let threads = rayon::current_num_threads();
    let caption = format!(
        "{} and peak memory of each command, with {threads} threads. Growth is from 10,000 to 100,000 triangles.",
        binary.clock()
    );
    table::header(&caption, &subjects.columns("Command"));
    for commands in COMMANDS.iter().filter(|commands| commands.contains(only)) {
        let measured = subjects.all.iter().map(|subject| table::best_of(|| measure(binary, commands, &subject.path)));
        let measured = measured.collect::<Result<Vec<_>, _>>()?;
        let mut cells = vec![format!("`{}`", commands.rsplit("; ").next().unwrap_or_default().replace(" INPUT", ""))];
        cells.extend(measured.iter().map(|(time, usage)| format!("{}, {}", table::time(*time), usage.memory())));
        if let [.., (small_time, small), (large_time, large)] = &measured[..] {
            let memory = large.peak_bytes as f64 / small.peak_bytes as f64;
            cells.push(format!("{:.1}x, {memory:.1}x", large_time.div_duration_f64(*small_time)));
        }
        table::row(&cells);
    }
    Ok(())
}

fn measure(binary: &Binary, commands: &str, input: &Path) -> anyhow::Result<(Duration, Usage)> {
    let folder = tempfile::tempdir()?;
    let run = |command: &str| {
        let argument = |word: &str| if word == "INPUT" { input.into() } else { OsString::from(word) };
        let (time, usage) = binary.run(folder.path(), &[], command.split_whitespace().map(argument))?;
        let may_find = command.starts_with("lint") || command.starts_with("visibility");
        let is_done = usage.status == Some(0) || may_find && usage.status == Some(1);
        ensure!(is_done, "`{command}` fails on {}: {}", input.display(), usage.stderr);
        Ok((time, usage))
    };
    let (preparation, timed) = commands.rsplit_once("; ").unwrap_or(("", commands));
    preparation.split_terminator("; ").try_for_each(|command| run(command).map(drop))?;
    run(timed)
}
