//! The commands, one to a file.

mod export;
mod info;
mod render;
mod views;

use clap::Subcommand;

use crate::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    Render(render::Render),
    Info(info::Info),
    Views(views::Views),
    Export(export::Export),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Render(command) => command.run(),
            Self::Info(command) => command.run(),
            Self::Views(command) => command.run(),
            Self::Export(command) => command.run(),
        }
    }
}
