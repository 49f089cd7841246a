//! Headless Chromium, for the pages that we write. Tests are scripts for Node.js that drive it through `browser.js`.

use std::env::consts::EXE_SUFFIX;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Failed, Need};

const CHROMIUM_NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const PLAYWRIGHT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../node_modules/playwright-core");

/// A Chromium on the `PATH`, and what drives it.
#[derive(Clone, Debug)]
pub struct Browser {
    chromium: PathBuf,
    node: PathBuf,
}

/// Finds the browser.
pub fn browser() -> Need<Browser> {
    Need::tool(find_browser().map_err(str::to_owned))
}

fn find_browser() -> Result<Browser, &'static str> {
    let chromium = CHROMIUM_NAMES.into_iter().find_map(find_program).ok_or("install Chromium")?;
    let node = find_program("node").ok_or("install Node.js")?;
    if !Path::new(PLAYWRIGHT).is_dir() {
        return Err("run `npm ci` in the repository");
    }
    Ok(Browser { chromium, node })
}

fn find_program(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(format!("{name}{EXE_SUFFIX}"))).find(|it| it.is_file())
}

impl Browser {
    /// Runs the tests of a script on a page on disk. `script` starts at the crate's folder, and `expected` is JSON that
    /// the script can import.
    pub fn check(&self, script: &str, page: &Path, expected: impl Display) -> Result<(), Failed> {
        let output = Command::new(&self.node)
            .args(["--test-reporter=spec", script])
            .env("GFXLENS_CHROMIUM", &self.chromium)
            .env("GFXLENS_PAGE", page)
            .env("GFXLENS_EXPECTED", expected.to_string())
            .output()?;
        if output.status.success() {
            return Ok(());
        }
        Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
    }
}
