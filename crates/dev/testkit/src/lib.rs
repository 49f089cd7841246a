//! What the workspace's tests share.
//!
//! Rust's own harness decides at compile time what to ignore. Tests that depend on the machine use this one, with
//! `harness = false`, so that they show as ignored, with the reason, where they cannot run.

mod arena;
mod assembler;
mod bad_inputs;
mod browser;
mod conformance;
mod game;
mod ring_road;
mod toy;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

pub use arena::{ARENA, ARENA_TRACK, write_arena};
pub use assembler::assemble;
pub use bad_inputs::{BAD_INPUTS, BadInput};
pub use browser::{Browser, browser};
pub use conformance::{Case, cases_in, list_sets};
pub use game::{MadeUpGame, write_number};
pub use libtest_mimic::{Failed, Trial};
pub use ring_road::write_ring_road;
pub use toy::{Toy, ToyDump};

/// The example of a new kind of input compiles.
#[cfg(doctest)]
#[doc = include_str!("../../../../docs/extending.md")]
struct ExtendingPage;

/// Names a checkout of the Mario Kart 64 decompilation.
const DECOMP_VARIABLE: &str = "MK64_DECOMP";
/// When set, a missing wgpu adapter or browser fails the tests that need one.
const REQUIRE_VARIABLE: &str = "GFXLENS_REQUIRE_TOOLS";

/// Runs tests with the command line that `cargo test` passes.
pub fn run(trials: Vec<Trial>) -> ExitCode {
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit_code()
}

/// A test that needs nothing, and fails by panicking.
pub fn trial(name: impl Into<String>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

/// A [`trial`] for each of these functions, named by its module and itself as Rust's own harness does.
#[macro_export]
macro_rules! trials {
    ($($test:path),* $(,)?) => {
        vec![$({
            let path = concat!(module_path!(), "::", stringify!($test));
            $crate::trial(path.split_once("::").map_or(path, |(_, in_crate)| in_crate), $test)
        }),*]
    };
}

/// The repository's `testdata` folder.
pub fn testdata() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../testdata")
}

/// Writes a file, and makes the folders above it.
#[track_caller]
pub fn write_file(path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    let path = path.as_ref();
    std::fs::create_dir_all(path.parent().expect("a file has a folder")).expect("the folder can be made");
    std::fs::write(path, bytes).expect("the file can be written");
}

/// Something that a test needs from the machine, or the reason why it is missing.
#[derive(Clone, Debug)]
pub struct Need<T> {
    found: Result<T, String>,
    required: bool,
}

impl<T: Clone + Send + 'static> Need<T> {
    /// Something that no machine must have.
    pub fn optional(found: Result<T, String>) -> Self {
        Self { found, required: false }
    }

    /// Something that CI must have: a wgpu adapter or a browser.
    pub fn tool(found: Result<T, String>) -> Self {
        Self { found, required: std::env::var_os(REQUIRE_VARIABLE).is_some() }
    }

    /// Tests that can only be listed with the thing. Without it, one ignored test stands for them.
    pub fn trials(&self, name: &str, list: impl FnOnce(&T) -> Vec<Trial>) -> Vec<Trial> {
        self.found.as_ref().map_or_else(|reason| vec![self.without(name.to_owned(), reason.clone())], list)
    }

    fn without(&self, name: String, reason: String) -> Trial {
        if self.required {
            Trial::test(name, move || Err(reason.into()))
        } else {
            Trial::ignorable_test(name, move || Ok(libtest_mimic::Completion::ignored_with(reason)))
        }
    }

    /// A test that receives the thing, and is ignored without it.
    pub fn trial(&self, name: impl Into<String>, test: impl FnOnce(T) -> Result<(), Failed> + Send + 'static) -> Trial {
        match self.found.clone() {
            Ok(thing) => Trial::test(name, move || test(thing)),
            Err(reason) => self.without(name.into(), reason),
        }
    }
}

/// The folder that an environment variable names; `what` says what it should hold.
pub fn folder_from(variable: &str, what: &str) -> Need<PathBuf> {
    let folder = std::env::var_os(variable).map(PathBuf::from);
    Need::optional(folder.ok_or_else(|| format!("set {variable} to {what}")))
}

/// The checkout of the Mario Kart 64 decompilation.
pub fn decomp() -> Need<PathBuf> {
    folder_from(DECOMP_VARIABLE, "a checkout of n64decomp/mk64")
}

/// A folder of real microcodes, as `NAME.text` and `NAME.data`.
pub fn microcodes() -> Need<PathBuf> {
    folder_from("GFXLENS_MICROCODES", "a folder of microcodes, as NAME.text and NAME.data")
}

/// Copies what the track in one folder needs of a checkout of the decompilation.
pub fn copy_track(from: &Path, track: &str, to: &Path) {
    for entry in std::fs::read_dir(from).expect("the checkout can be read") {
        let path = entry.expect("the checkout can be read").path();
        let target = to.join(path.file_name().expect("an entry has a name"));
        let is_shared =
            path.extension().is_some_and(|it| ["h", "json", "yml", "s", "inc"].iter().any(|wanted| it == *wanted));
        if path.is_dir() && !path.ends_with(".git") && !path.ends_with("tools") {
            copy_track(&path, track, &target);
        } else if path.is_file() && (is_shared || from.ends_with(Path::new("courses").join(track))) {
            write_file(target, std::fs::read(path).expect("the checkout can be read"));
        }
    }
}
