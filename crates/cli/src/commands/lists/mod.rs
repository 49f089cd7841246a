//! Reading and checking commands.

mod disasm;
mod lint;

use clap::Subcommand;

use crate::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    Disasm(disasm::Disasm),
    Lint(lint::Lint),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Disasm(command) => command.run(),
            Self::Lint(command) => command.run(),
        }
    }
}
