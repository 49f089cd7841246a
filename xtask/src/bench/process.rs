//! Runs the command as a process, and measures its time and its peak memory.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

use crate::cargo;

pub(super) struct Binary {
    path: PathBuf,
    counts_cpu: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Usage {
    elapsed: Duration,
    cpu: Duration,
    pub(super) peak_bytes: u64,
    /// None if a signal ended it.
    pub(super) status: Option<i32>,
    #[serde(skip)]
    pub(super) stderr: String,
}

impl Usage {
    pub(super) fn memory(&self) -> String {
        format!("{} MiB", self.peak_bytes.div_ceil(1 << 20))
    }
}

impl Binary {
    /// Without a path, it builds the command.
    pub(super) fn new(path: Option<&Path>, counts_cpu: bool) -> anyhow::Result<Self> {
        let path = path.map_or_else(build, |path| path.canonicalize().context("cannot find the binary"))?;
        Ok(Self { path, counts_cpu })
    }

    /// What the times are.
    pub(super) fn clock(&self) -> &'static str {
        if self.counts_cpu { "Processor time" } else { "Elapsed time" }
    }

    /// Runs it in a folder. `launcher` is a command that runs the rest of its arguments, or nothing.
    pub(super) fn run(
        &self,
        folder: &Path,
        launcher: &[&str],
        arguments: impl IntoIterator<Item = OsString>,
    ) -> anyhow::Result<(Duration, Usage)> {
        // A process inherits the peak memory of the one that starts it, so a fresh, small one does that.
        let mut watcher = Command::new(std::env::current_exe()?);
        let output = watcher.args(["watch", "--"]).args(launcher).arg(&self.path).args(arguments);
        let output = output.current_dir(folder).output()?;
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        ensure!(output.status.success(), "{stderr}");
        let usage = Usage { stderr, ..serde_json::from_slice(&output.stdout)? };
        Ok((if self.counts_cpu { usage.cpu } else { usage.elapsed }, usage))
    }
}

fn build() -> anyhow::Result<PathBuf> {
    let mut cargo = cargo();
    cargo.args(["build", "--release", "--package", "gfxlens-cli", "--message-format", "json-render-diagnostics"]);
    let output = cargo.stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the command does not build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let executables = messages.flatten().filter_map(|message| message["executable"].as_str().map(PathBuf::from));
    executables.last().context("cargo names no executable")
}

/// Runs a command with its standard output thrown away, and prints its [`Usage`] as JSON.
pub(crate) fn watch(program: &Path, arguments: &[OsString]) -> anyhow::Result<()> {
    let start = Instant::now();
    let ended = Command::new(program).args(arguments).stdout(Stdio::null()).spawn()?.wait4()?;
    let (elapsed, cpu) = (start.elapsed(), ended.rusage.utime + ended.rusage.stime);
    let usage =
        Usage { elapsed, cpu, peak_bytes: ended.rusage.maxrss, status: ended.status.code(), stderr: String::new() };
    Ok(serde_json::to_writer(std::io::stdout(), &usage)?)
}
