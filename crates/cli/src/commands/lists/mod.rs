//! Reading and checking commands.

mod disasm;
mod lint;
pub(super) mod textures;

use clap::Subcommand;
use gfxlens::Input;

use crate::Status;
use crate::options::ViewOptions;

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

/// Whether the options pick one frame. Where they pick none, these commands take whole tracks.
fn picks_a_frame(view: &ViewOptions, input: &Input) -> anyhow::Result<bool> {
    view.checked_camera()?;
    Ok(!matches!(input, Input::Game(_)) || !view.names_only_a_track())
}
