//! `gfxlens render`

mod all;
mod map;

use std::path::{Path, PathBuf};

use clap::Args;
use gfxlens::{Course, Diagnostic, Input, RenderOptions, Renderer, RgbaImage, Scene, Size, View};
use gfxlens_inspect::Inspection;

use self::map::MapOptions;
use crate::options::{
    DeviceOptions, InputOptions, ShowOptions, VideoOptions, ViewOptions, ensure_extension, file_or_default,
    names_a_folder,
};
use crate::{Status, print};

const EXAMPLES: &str = "\
Examples:
  gfxlens render demo
  gfxlens render demo --camera isometric --size 720x480 --overlay line,sections --background transparent
  gfxlens render demo --section 3 --show overdraw
  gfxlens render model.c --orbit 120,15 --size 640x480
  gfxlens render game.st0
  gfxlens render frame.rdram --entry 0x1000 --ucode f3dex-0.95
  gfxlens render mk64.z64 --track royal-raceway --section 7 --facing n -o castle.png
  gfxlens render path/to/mk64 --track 8 --all -o views";

/// Draws one view, or all of them, as PNG
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Render {
    #[command(flatten)]
    input: InputOptions,
    /// The PNG to write, or a folder for it; with --all, the folder [default: a name from the view]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Draws every section and direction of --track, or of every track, as TRACK/SECTION-DIRECTION.png; or each track's
    /// map; or a model's four sides
    #[arg(long, requires = "output", conflicts_with_all = ["section", "facing", "orbit", "eye", "look_at", "entry", "rdp"])]
    all: bool,
    /// Up to 4096x4096 [default: the frame's own size, at which the pixels are the console's; for a map, its own
    /// shape with 2048 on the longer side]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    #[command(flatten)]
    video: VideoOptions,
    #[command(flatten)]
    show: ShowOptions,
    /// Skips faulty commands and tracks that do not load, and draws the rest; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    map: MapOptions,
}

impl Render {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        match &self.output {
            Some(folder) if self.all => match self.input.open()? {
                Input::Model(model) => self.render_sides(&model, folder),
                input => self.render_all(&input, folder),
            },
            _ => self.render_one(),
        }
    }

    fn options(&self) -> RenderOptions {
        RenderOptions { video: self.video.video(), keep_going: self.keep_going, authors: false }
    }

    fn picture(&self, renderer: &Renderer, scene: &Scene) -> anyhow::Result<(RgbaImage, Vec<Diagnostic>)> {
        if let Some(show) = self.show.false_colours() {
            let inspection = Inspection::new(renderer, scene, self.options())?;
            return Ok((inspection.show(show)?, inspection.rendering().diagnostics.clone()));
        }
        let rendering = renderer.render(scene, self.options())?;
        Ok((rendering.image, rendering.diagnostics))
    }

    fn draw(&self, renderer: &Renderer, scene: &Scene, path: &Path) -> anyhow::Result<Vec<Diagnostic>> {
        let (image, diagnostics) = self.picture(renderer, scene)?;
        gfxlens::write_png(path, &image)?;
        Ok(diagnostics)
    }

    fn draw_map(
        &self,
        renderer: &Renderer,
        course: &Course,
        view: View,
        path: &Path,
    ) -> anyhow::Result<Vec<Diagnostic>> {
        let map = self.map.map(course, view)?;
        let transparent = self.map.is_transparent().then(|| map.render_transparent(renderer, self.options()));
        let (mut image, diagnostics) = match (transparent.transpose()?, self.show.false_colours()) {
            (Some(transparent), None) => (transparent.image, transparent.diagnostics),
            (transparent, _) => {
                let (mut image, diagnostics) = self.picture(renderer, map.scene())?;
                transparent.inspect(|transparent| gfxlens_map::copy_alpha(&transparent.image, &mut image));
                (image, diagnostics)
            }
        };
        map.overlay(&mut image, &self.map.overlays());
        gfxlens::write_png(path, &image)?;
        Ok(diagnostics)
    }

    fn render_one(&self) -> anyhow::Result<Status> {
        if let Some(path) = self.output.as_ref().filter(|path| !names_a_folder(path)) {
            ensure_extension(path, &["png"])?;
            self.input.ensure_spared(&self.view, path)?;
        }
        let input = self.input.open()?;
        let path_for = |course: Option<&Course>| file_or_default(self.output.as_deref(), &self.default_name(course));
        let (diagnostics, path) = if self.map.apply_to(self.view.camera())? {
            let course = self.view.course(&input)?;
            let (view, path) = (self.view.view(&course, self.size)?, path_for(Some(&course)));
            print::notices(std::slice::from_ref(&course));
            (self.draw_map(&self.device.renderer(view.size.pixels())?, &course, view, &path)?, path)
        } else {
            let chosen = self.view.choose(&input, self.size)?;
            let renderer = self.device.renderer(self.size.unwrap_or(Size::CONSOLE).pixels())?;
            let path = path_for(chosen.course.as_ref());
            (self.draw(&renderer, &chosen.scene, &path)?, path)
        };
        let status = print::diagnostics(&diagnostics);
        print::written(&path);
        Ok(status)
    }

    fn default_name(&self, course: Option<&Course>) -> String {
        let view = View { camera: self.view.camera(), ..View::default() };
        let suffix = self.view.name_suffix() + &self.show.name_suffix();
        match course {
            Some(course) if view.camera == View::default().camera => format!("{}{suffix}.png", course.file_name()),
            Some(course) => format!("{}-{}{suffix}.png", course.file_name(), view.name()),
            // A memory image often has its expected picture beside it, and a model a texture, under its own name.
            None if view.camera == View::default().camera => format!("{}-render{suffix}.png", self.stem()),
            None => format!("{}-render-{}{suffix}.png", self.stem(), view.name().trim_start_matches("start-")),
        }
    }

    /// The input's name without `.c`, `.inc.c` or any other extension.
    fn stem(&self) -> String {
        let stem = self.input.input.file_stem().unwrap_or_default().to_string_lossy();
        stem.strip_suffix(".inc").unwrap_or(&stem).to_owned()
    }
}
