//! The options of `render` that only a map has.

use anyhow::ensure;
use clap::{Args, ValueEnum};
use gfxlens::model_options::Colour;
use gfxlens::{Camera, Course, View};
use gfxlens_map::{Map, Overlay};

#[derive(Args)]
#[command(next_help_heading = "Maps")]
pub(super) struct MapOptions {
    /// What lies behind a map [default: 485060]
    #[arg(long, value_name = "transparent|RRGGBB", value_parser = background)]
    background: Option<Background>,
    /// Marks on top of a map; give several with commas between
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    overlay: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq)]
enum Background {
    Transparent,
    Colour([u8; 3]),
}

fn background(text: &str) -> Result<Background, &'static str> {
    match text.parse() {
        Ok(Colour(colour)) => Ok(Background::Colour(colour)),
        _ if text.eq_ignore_ascii_case("transparent") => Ok(Background::Transparent),
        _ => Err("write `transparent`, or a colour in six hexadecimal digits such as FFFFFF"),
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Mark {
    /// Each section's number
    Sections,
    /// The driving lines
    Line,
    /// Trees, item boxes and the other static actors
    Objects,
}

impl MapOptions {
    /// Whether a camera gives a map. If not, these options are refused.
    pub(super) fn apply_to(&self, camera: Camera) -> anyhow::Result<bool> {
        let is_map = matches!(camera, Camera::Map(_));
        let is_unused = self.background.is_none() && self.overlay.is_empty();
        ensure!(
            is_map || is_unused,
            "--background and --overlay are for maps, such as --camera top; a model takes --backdrop"
        );
        Ok(is_map)
    }

    pub(super) fn map(&self, course: &Course, mut view: View) -> Result<Map, gfxlens_map::Error> {
        if let (Camera::Map(camera), Some(Background::Colour(colour))) = (&mut view.camera, self.background) {
            camera.background = colour;
        }
        Map::new(course, &view)
    }

    pub(super) fn is_transparent(&self) -> bool {
        self.background == Some(Background::Transparent)
    }

    pub(super) fn overlays(&self) -> Vec<Overlay> {
        let overlay = |mark: &Mark| match mark {
            Mark::Sections => Overlay::Sections,
            Mark::Line => Overlay::Line,
            Mark::Objects => Overlay::Objects,
        };
        self.overlay.iter().map(overlay).collect()
    }
}
