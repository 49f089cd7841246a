//! Suites and comparisons, on a small course whose every line is known.

mod causes;
mod fixture;
mod report;
mod storage;
mod suite_file;

use std::process::ExitCode;

use gfxlens_testkit::Trial;

fn trial(name: &str, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name.trim_start_matches("suites::"), || {
        test();
        Ok(())
    })
}

macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(crate::trial(concat!(module_path!(), "::", stringify!($test)), $test)),*]
    };
}
use trials;

fn main() -> ExitCode {
    let trials = [causes::trials(), report::trials(), storage::trials(), suite_file::trials()];
    gfxlens_testkit::run(trials.into_iter().flatten().collect())
}
