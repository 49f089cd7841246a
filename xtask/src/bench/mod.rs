//! The benchmark, in parts that can be run alone. It prints Markdown.

mod commands;
mod frames;
mod library;
mod limits;
mod process;
mod subjects;
mod table;

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use self::process::Binary;
pub(crate) use self::process::watch;
use self::subjects::Subjects;

#[derive(Args)]
pub(crate) struct Bench {
    /// The parts to run [default: all]
    parts: Vec<Part>,
    /// Measures this build of the command, such as an older one [default: a release build of this tree]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Only the rows that contain this, in all parts but `frames`
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,
    /// Gives processor time in place of elapsed time for commands, which is steadier on a busy machine
    #[arg(long)]
    cpu: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// A frame on every device
    Frames,
    /// Every command as a process, on small and large inputs
    Commands,
    /// The library's main calls, on the same inputs
    Library,
    /// How soon inputs past each limit are refused; it fails if one takes 2 s or 1 GiB
    Limits,
}

impl Bench {
    pub(crate) fn run(&self) -> anyhow::Result<()> {
        let binary = || Binary::new(self.binary.as_deref(), self.cpu);
        for part in if self.parts.is_empty() { Part::value_variants() } else { &self.parts } {
            match part {
                Part::Frames => frames::run()?,
                Part::Commands => commands::run(&binary()?, &Subjects::new()?, &self.only)?,
                Part::Library => library::run(&Subjects::new()?, &self.only)?,
                Part::Limits => limits::run(&binary()?, &self.only)?,
            }
        }
        Ok(())
    }
}
