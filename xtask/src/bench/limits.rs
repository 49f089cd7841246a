//! Checks that inputs past each limit are refused soon, and in little memory.

use std::time::Duration;

use anyhow::ensure;
use gfxlens_testkit::{BAD_INPUTS, BadInput};

use super::process::Binary;
use super::table;

const LONGEST: Duration = Duration::from_secs(2);
/// Caps the address space at 1 GiB, and ends a command that would hang. Its results join its remarks.
const CAPPED: [&str; 4] = ["sh", "-c", r#"ulimit -v 1048576 && ulimit -t 20 && exec "$@" >&2"#, "sh"];

pub(super) fn run(binary: &Binary, only: &str) -> anyhow::Result<()> {
    if !cfg!(target_os = "linux") {
        println!("\nRefusals are measured on Linux alone, where a shell can cap memory.");
        return Ok(());
    }
    let threads = rayon::current_num_threads();
    let caption = format!("{} until a refusal, with {threads} threads and `ulimit -v 1048576`.", binary.clock());
    table::header(&caption, &["Input", "Commands", "Slowest", "Time", "Most memory"].map(str::to_owned));
    let mut faults = Vec::new();
    for input in BAD_INPUTS.iter().filter(|input| input.name.contains(only)) {
        table::row(&check(binary, input, &mut faults)?);
    }
    ensure!(faults.is_empty(), "not all were refused within {LONGEST:?}:\n{}", faults.join("\n"));
    Ok(())
}

fn check(binary: &Binary, input: &BadInput, faults: &mut Vec<String>) -> anyhow::Result<[String; 5]> {
    let folder = tempfile::tempdir()?;
    (input.write)(folder.path())?;
    let mut runs = Vec::new();
    for command in input.commands {
        let (time, usage) = binary.run(folder.path(), &CAPPED, command.split_whitespace().map(Into::into))?;
        if time > LONGEST || usage.status != Some(BadInput::status_of(command)) || !usage.stderr.contains(input.says) {
            let (name, status, said) = (input.name, usage.status, usage.stderr.lines().next().unwrap_or_default());
            faults.push(format!("{name}: `{command}` took {}, with status {status:?}: {said}", table::time(time)));
        }
        runs.push((command, time, usage));
    }
    let (slowest, time, _) = runs.iter().max_by_key(|run| run.1).expect("each input has a command");
    let (.., largest) = runs.iter().max_by_key(|run| run.2.peak_bytes).expect("each input has a command");
    Ok([input.name.to_owned(), runs.len().to_string(), format!("`{slowest}`"), table::time(*time), largest.memory()])
}
