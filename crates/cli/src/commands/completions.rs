//! `gfxlens completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::{Arguments, Status, print};

const EXAMPLES: &str = "\
Save the script where your shell looks for completions, or load it from the shell's start-up file.

Examples:
  gfxlens completions bash > gfxlens.bash
  gfxlens completions zsh > _gfxlens";

/// Prints a script that makes a shell complete commands and options
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell that is to read it
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        // The generator panics if it cannot write, so it is not given standard output.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), env!("CARGO_BIN_NAME"), &mut script);
        print::line(String::from_utf8(script)?.trim_end())?;
        Ok(Status::Success)
    }
}
