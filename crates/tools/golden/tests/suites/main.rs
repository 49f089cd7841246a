//! Suites and comparisons, on a small course whose every line is known.

mod builds;
mod causes;
mod contents;
mod fixture;
mod report;
mod storage;
mod suite_file;
mod textures;

use std::process::ExitCode;

fn main() -> ExitCode {
    let trials = [
        builds::trials(),
        causes::trials(),
        contents::trials(),
        report::trials(),
        storage::trials(),
        suite_file::trials(),
        textures::trials(),
    ];
    gfxlens_testkit::run(trials.into_iter().flatten().collect())
}
