//! Checks both ways in which users get the command: from Git, and from the crates that a registry would hold.
//!
//! It checks the working tree, committed or not. To stay quick, both builds share their dependencies with each other,
//! and are not optimised: the pixels are the same.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use flate2::read::GzDecoder;
use serde::Deserialize;

use crate::{cargo, in_repository};

const COMMAND_CRATE: &str = "gfxlens-cli";
const EXPECTED_PICTURE: &str = "testdata/golden/demo/start.png";
const COMMON_FILES: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "README.md"];
/// Several times the largest, which holds the demo. More means that test data or pictures have slipped in.
const MAX_CRATE_BYTES: u64 = 500_000;

/// What `cargo metadata` tells.
#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
    target_directory: PathBuf,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    description: Option<String>,
    license: Option<String>,
    keywords: Vec<String>,
    /// The registries that it may go to; `None` for any.
    publish: Option<Vec<String>>,
}

pub(crate) fn check() -> anyhow::Result<()> {
    let metadata = run(cargo().args(["metadata", "--no-deps", "--format-version", "1"]))?;
    let mut workspace: Workspace = serde_json::from_slice(&metadata)?;
    workspace.packages.retain(|package| package.publish.is_none());
    // Outside the repository, so that no crate can reach a file of it.
    let scratch = tempfile::tempdir()?;

    let unpacked = scratch.path().join("crates");
    workspace.pack(&unpacked)?;
    draws_the_demo(&workspace.install_from_git(scratch.path())?).context("after `cargo install --git`")?;
    draws_the_demo(&workspace.build_unpacked(&unpacked)?).context("after a build of the packaged crates")?;
    println!("An install from Git and the {} packaged crates both draw the demo.", workspace.packages.len());
    Ok(())
}

impl Workspace {
    /// Apart from the workspace's own, whose binary it would replace.
    fn target(&self) -> PathBuf {
        self.target_directory.join("package-check")
    }

    /// Packages every published crate, and unpacks it into `folder`.
    fn pack(&self, folder: &Path) -> anyhow::Result<()> {
        let mut command = cargo();
        // Cargo's own verification builds each crate apart, and so the pixel code many times.
        command.args(["package", "--quiet", "--no-verify", "--allow-dirty", "--target-dir"]).arg(self.target());
        run(command.args(self.packages.iter().flat_map(|package| ["--package", &package.name])))?;
        for package in &self.packages {
            let archive = self.target().join("package").join(package.folder() + ".crate");
            package.unpack(&archive, folder).with_context(|| format!("in the crate {}", package.name))?;
        }
        Ok(())
    }

    fn install_from_git(&self, scratch: &Path) -> anyhow::Result<PathBuf> {
        // Cargo keeps a clone for each URL, so this one stays the same from run to run.
        let repository = self.target().join("repository.git");
        let git = |arguments: &[&str]| {
            let mut command = Command::new("git");
            command.args(["-c", "user.name=xtask", "-c", "user.email=", "-c", "commit.gpgsign=false"]);
            command.arg("--git-dir").arg(&repository).args(["--work-tree", "."]);
            run(command.args(arguments).current_dir(in_repository("")))
        };
        git(&["init", "--quiet"])?;
        git(&["add", "--all"])?;
        git(&["commit", "--quiet", "--allow-empty", "--no-verify", "--message", "The working tree"])?;

        let url = format!("file:///{}", forward_slashes(&repository).trim_start_matches('/'));
        let mut command = self.building("install");
        run(command.args(["--git", &url, COMMAND_CRATE, "--locked", "--debug", "--root"]).arg(scratch))?;
        Ok(binary_in(&scratch.join("bin")))
    }

    /// Builds the command with the unpacked crates in the registry's place, and the locked versions of all others.
    fn build_unpacked(&self, folder: &Path) -> anyhow::Result<PathBuf> {
        let mut manifest = "[workspace]\nresolver = \"3\"\nmembers = [\"gfxlens*\"]\n\n[patch.crates-io]\n".to_owned();
        for package in self.packages.iter().filter(|package| package.name != COMMAND_CRATE) {
            manifest += &format!("{} = {{ path = \"{}\" }}\n", package.name, package.folder());
        }
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::copy(in_repository("Cargo.lock"), folder.join("Cargo.lock"))?;

        // The install has left its binary in the same place.
        let binary = binary_in(&self.target().join("debug"));
        if binary.exists() {
            fs::remove_file(&binary)?;
        }
        run(self.building("build").args(["--package", COMMAND_CRATE]).current_dir(folder))?;
        Ok(binary)
    }

    fn building(&self, subcommand: &str) -> Command {
        let mut command = cargo();
        command.arg(subcommand).arg("--target-dir").arg(self.target());
        command.env("CARGO_INCREMENTAL", "0").env("CARGO_PROFILE_DEV_DEBUG", "false");
        for Package { name, .. } in &self.packages {
            command.arg("--config").arg(format!("profile.dev.package.{name}.opt-level=0"));
        }
        command
    }
}

impl Package {
    fn folder(&self) -> String {
        format!("{}-{}", self.name, self.version)
    }

    fn unpack(&self, archive: &Path, parent: &Path) -> anyhow::Result<()> {
        let is_described = self.description.is_some() && self.license.is_some() && !self.keywords.is_empty();
        ensure!(is_described, "the manifest needs a description, a licence and keywords, or else `publish = false`");
        let size = archive.metadata()?.len();
        ensure!(size <= MAX_CRATE_BYTES, "it has {size} bytes; exclude what the build does not need");

        tar::Archive::new(GzDecoder::new(File::open(archive)?)).unpack(parent)?;
        for name in COMMON_FILES {
            let packed = fs::read(parent.join(self.folder()).join(name)).ok();
            ensure!(packed == Some(fs::read(in_repository(name))?), "{name} is missing, or is not the repository's");
        }
        Ok(())
    }
}

fn draws_the_demo(binary: &Path) -> anyhow::Result<()> {
    let folder = tempfile::tempdir()?;
    run(Command::new(binary).args(["render", "demo"]).current_dir(&folder))?;
    let pixels = |path: PathBuf| image::open(path).map(|picture| picture.into_rgba8());
    let is_right = pixels(folder.path().join("demo.png"))? == pixels(in_repository(EXPECTED_PICTURE))?;
    ensure!(is_right, "the demo's picture differs from {EXPECTED_PICTURE}");
    Ok(())
}

fn binary_in(folder: &Path) -> PathBuf {
    folder.join(format!("gfxlens{EXE_SUFFIX}"))
}

fn forward_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Gives the standard output of a command that must succeed.
fn run(command: &mut Command) -> anyhow::Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} ended with {}", output.status);
    Ok(output.stdout)
}
