//! The options of `render` that only a map has.

use std::sync::Arc;

use anyhow::ensure;
use clap::Args;
use gfxlens::{Camera, Diagnostic, Level, RenderOptions, Renderer, RgbaImage, ViewSpec};
use gfxlens_map::{Map, Overlay};
use gfxlens_scene::view::Color;

use super::Render;
use crate::options::{Job, Keyword, Keywords};

#[derive(Args)]
#[command(next_help_heading = "Maps")]
pub(super) struct MapOptions {
    /// What lies behind a map [default: 485060]
    #[arg(long, value_name = "transparent|RRGGBB", value_parser = background, conflicts_with = "model.backdrop")]
    background: Option<Background>,
    /// Marks on top of a track's map; give several with commas between
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    overlay: Vec<Keyword<Overlay>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Background {
    Transparent,
    Color([u8; 3]),
}

fn background(text: &str) -> Result<Background, &'static str> {
    match text.parse() {
        Ok(Color(color)) => Ok(Background::Color(color)),
        _ if text.eq_ignore_ascii_case("transparent") => Ok(Background::Transparent),
        _ => Err("write `transparent`, or a colour in six hexadecimal digits such as FFFFFF"),
    }
}

impl Keywords for Overlay {
    const ALL: &[Keyword<Self>] = &[
        Keyword { name: "sections", value: Self::Sections, help: "Each section's number" },
        Keyword { name: "line", value: Self::Line, help: "The driving lines" },
        Keyword { name: "objects", value: Self::Objects, help: "Trees, item boxes and the other static actors" },
    ];
}

impl MapOptions {
    /// Refuses these options for a view that is no map, and marks for one that is not of a track.
    pub(super) fn check(&self, job: &Job) -> anyhow::Result<()> {
        let is_unused = self.background.is_none() && self.overlay.is_empty();
        ensure!(
            is_unused || matches!(job.views.common.camera, Camera::Map(_)),
            "--background and --overlay are for maps, such as --camera top; a model takes --backdrop"
        );
        ensure!(
            self.overlay.is_empty() || job.input.game().is_ok(),
            "--overlay marks a track, and this input has none"
        );
        Ok(())
    }

    pub(super) fn map(&self, level: Arc<dyn Level>, mut view: ViewSpec) -> Result<Map, gfxlens_map::Error> {
        if let (Camera::Map(camera), Some(Background::Color(color))) = (&mut view.camera, self.background) {
            camera.background = color;
        }
        Map::of_level(level, view)
    }

    fn overlays(&self) -> Vec<Overlay> {
        self.overlay.iter().map(|overlay| overlay.value).collect()
    }
}

impl Render {
    pub(super) fn picture_of_map(
        &self,
        renderer: &Renderer,
        map: &Map,
        options: RenderOptions,
    ) -> anyhow::Result<(RgbaImage, Vec<Diagnostic>)> {
        let is_transparent = self.map.background == Some(Background::Transparent);
        let transparent = is_transparent.then(|| map.render_transparent(renderer, options)).transpose()?;
        let (mut image, diagnostics) = match transparent {
            Some(transparent) if self.show.false_colors().is_none() => (transparent.image, transparent.diagnostics),
            Some(transparent) => {
                let (mut image, diagnostics) = self.picture(renderer, map.scene(), options)?;
                gfxlens_map::copy_alpha(&transparent.image, &mut image);
                (image, diagnostics)
            }
            None => self.picture(renderer, map.scene(), options)?,
        };
        map.overlay(&mut image, &self.map.overlays());
        Ok((image, diagnostics))
    }
}
