//! Level scripts and packed courses.

mod pack;
mod script;

use clap::Subcommand;

use crate::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Converts level scripts between text and binary, or prints a track's
    #[command(subcommand, after_help = "Example:\n  gfxlens script disasm demo")]
    Script(script::Script),
    Pack(Box<pack::Pack>),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Script(command) => command.run(),
            Self::Pack(command) => command.run(),
        }
    }
}
