//! How a picture is drawn.

use clap::{Args, ValueEnum};
use gfxlens::Renderer;
use gfxlens_inspect::Show;

use super::{Keyword, Keywords};

#[derive(Clone, Copy, ValueEnum)]
enum Device {
    /// Whichever is faster for the job
    Auto,
    /// wgpu, on a graphics card or a software driver
    Gpu,
    /// SIMD lanes; needs no driver
    Cpu,
}

#[derive(Args)]
pub(crate) struct DeviceOptions {
    /// What draws the pixels; all give the same bytes
    #[arg(long, value_enum, ignore_case = true, default_value_t = Device::Auto)]
    device: Device,
}

impl DeviceOptions {
    /// Starts the device for a job of this many pixels in all.
    pub(crate) fn renderer(&self, pixels: u64) -> Result<Renderer, gfxlens::Error> {
        match self.device {
            Device::Auto => Ok(Renderer::for_job(pixels)),
            Device::Gpu => Renderer::gpu(),
            Device::Cpu => Ok(Renderer::cpu()),
        }
    }
}

impl Keywords for Option<Show> {
    const ALL: &[Keyword<Self>] = &[
        Keyword { name: "color", value: None, help: "The picture" },
        Keyword { name: "depth", value: Some(Show::Depth), help: "The depth buffer" },
        Keyword { name: "lists", value: Some(Show::Lists), help: "The list that wrote each pixel" },
        Keyword { name: "overdraw", value: Some(Show::Overdraw), help: "How many triangles cover each pixel" },
        Keyword { name: "wireframe", value: Some(Show::Wireframe), help: "The visible edges of triangles" },
        Keyword { name: "sections", value: Some(Show::Sections), help: "The section that the ground belongs to" },
        Keyword { name: "surfaces", value: Some(Show::Surfaces), help: "Its surface type" },
    ];
}

#[derive(Args)]
pub(crate) struct ShowOptions {
    /// What the pixels show; all but `color` get a legend to the right of the picture
    #[arg(long, value_enum, ignore_case = true, default_value = "color")]
    show: Keyword<Option<Show>>,
}

impl ShowOptions {
    pub(crate) fn false_colors(&self) -> Option<Show> {
        self.show.value
    }

    /// For a file's name: `-depth`, or nothing for the picture itself.
    pub(crate) fn name_suffix(&self) -> String {
        if self.show.value.is_some() { format!("-{}", self.show.name) } else { String::new() }
    }
}
