//! Reading and checking commands.

use clap::Subcommand;

use crate::Status;

#[derive(Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        match self {}
    }
}
