//! Looking inside a frame.

mod explore;
mod pick;
mod tree;
mod visibility;

use clap::{Args, Subcommand};
use gfxlens::{Input, RenderOptions, Size, Video};
use gfxlens_inspect::Inspection;

use crate::options::{DeviceOptions, ViewOptions};
use crate::{Status, print};

#[derive(Subcommand)]
pub(crate) enum Command {
    Tree(tree::Tree),
    Pick(pick::Pick),
    Visibility(visibility::Visibility),
    Explore(explore::Explore),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Tree(command) => command.run(),
            Self::Pick(command) => command.run(),
            Self::Visibility(command) => command.run(),
            Self::Explore(command) => command.run(),
        }
    }
}

/// What chooses and draws the one frame that a command looks into.
#[derive(Args)]
struct FrameOptions {
    /// The picture's size, as for `render` [default: the frame's own]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// Skips faulty commands and reports on the rest; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    view: ViewOptions,
}

impl FrameOptions {
    fn inspect(&self, input: &Input, video: Option<Video>) -> anyhow::Result<(Inspection, Status)> {
        let scene = self.view.choose(input, self.size)?.scene;
        let renderer = self.device.renderer(self.size.unwrap_or(Size::CONSOLE).pixels())?;
        let options = RenderOptions { video, keep_going: self.keep_going, ..RenderOptions::default() };
        let inspection = Inspection::new(&renderer, &scene, options)?;
        let status = print::diagnostics(&inspection.rendering().diagnostics);
        Ok((inspection, status))
    }
}
