//! `gfxlens render`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use gfxlens::{
    Camera, Course, Diagnostic, Direction, Error, Input, Loaded, Model, ModelView, RenderOptions, Renderer, RgbaImage,
    Scene, Severity, Size, Video, View,
};
use gfxlens_inspect::{Inspection, Show};

use super::map_options::MapOptions;
use crate::options::{DeviceOptions, InputOptions, ViewOptions, ensure_extension};
use crate::{Status, print};

const EXAMPLES: &str = "\
Examples:
  gfxlens render demo
  gfxlens render mk64.z64 --track royal-raceway --section 7 --facing n -o castle.png
  gfxlens render path/to/mk64 --all -o views
  gfxlens render demo --camera isometric --overlay line,sections --background transparent
  gfxlens render demo --camera top --show surfaces
  gfxlens render model.inc.c --list ship_mesh --orbit 120,15 --size 1280x960
  gfxlens render game.st0
  gfxlens render dump.rdram --entry 0x1000 --ucode f3dex2";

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
    /// The video interface's anti-aliasing and dither filter [default: on for a track or a model, off for a memory image]
    #[arg(long, value_enum)]
    vi: Option<Switch>,
    /// What the pixels show; all but `color` get a legend to the right of the picture
    #[arg(long, value_enum, default_value_t = Layer::Color)]
    show: Layer,
    /// Skips faulty commands and writes the picture anyway, and with --all skips tracks that do not load; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    view: ViewOptions,
    #[command(flatten)]
    map: MapOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Layer {
    /// The picture
    Color,
    /// The depth buffer
    Depth,
    /// The list that wrote each pixel
    Lists,
    /// How many triangles cover each pixel
    Overdraw,
    /// The visible edges of triangles
    Wireframe,
    /// The section that the ground belongs to
    Sections,
    /// Its surface type
    Surfaces,
}

impl Layer {
    pub(super) fn false_colours(self) -> Option<Show> {
        match self {
            Self::Color => None,
            Self::Depth => Some(Show::Depth),
            Self::Lists => Some(Show::Lists),
            Self::Overdraw => Some(Show::Overdraw),
            Self::Wireframe => Some(Show::Wireframe),
            Self::Sections => Some(Show::Sections),
            Self::Surfaces => Some(Show::Surfaces),
        }
    }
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
        let video = self.vi.map(|switch| if switch == Switch::On { Video::On } else { Video::Off });
        RenderOptions { video, keep_going: self.keep_going, authors: false }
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
        let (mut image, diagnostics) = match (transparent.transpose()?, self.show) {
            (Some(transparent), Layer::Color) => (transparent.image, transparent.diagnostics),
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
        let is_folder = |path: &&PathBuf| path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let folder = self.output.as_ref().filter(is_folder);
        let file = self.output.as_ref().filter(|_| folder.is_none());
        if let Some(path) = file {
            ensure_extension(path, &["png"])?;
            self.input.ensure_spared(&self.view, path)?;
        }
        let input = self.input.open()?;
        let path_for = |course: Option<&Course>| {
            file.cloned().unwrap_or_else(|| folder.cloned().unwrap_or_default().join(self.default_name(course)))
        };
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
        let layer = self.show.false_colours().and(self.show.to_possible_value());
        let suffix = self.view.name_suffix() + &layer.map(|layer| format!("-{}", layer.get_name())).unwrap_or_default();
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

    fn render_sides(&self, model: &Model, folder: &Path) -> anyhow::Result<Status> {
        self.map.apply_to(self.view.camera())?;
        let common = self.view.model_view(self.size)?;
        let renderer = self.device.renderer(Direction::ALL.len() as u64 * common.size.pixels())?;
        let mut outcomes = Vec::new();
        for facing in Direction::ALL {
            let camera = ModelView::camera_for(Camera::Start { facing: Some(facing) })?;
            let scene = model.scene(&ModelView { camera, ..common.clone() })?;
            let name = format!("{}/{}", self.stem(), facing.to_string().to_lowercase());
            outcomes.push((name.clone(), self.draw(&renderer, &scene, &folder.join(name + ".png"))));
        }
        let written = outcomes.iter().filter(|(_, outcome)| outcome.is_ok()).count();
        let status = report(outcomes.into_iter());
        print::written_many(written, Direction::ALL.len(), folder);
        Ok(status)
    }

    fn render_all(&self, input: &Input, folder: &Path) -> anyhow::Result<Status> {
        let (game, track) = (input.game()?, self.view.track.as_deref());
        let Loaded { courses, errors } = match self.keep_going {
            true => game.courses_that_load(track, self.view.mirror)?,
            false => Loaded { courses: game.courses(track, self.view.mirror)?, errors: Vec::new() },
        };
        errors.iter().for_each(|error| print::remark("error", error));
        print::notices(&courses);
        let (mut jobs, is_map) = (Vec::new(), self.map.apply_to(self.view.camera())?);
        for course in &courses {
            let common = self.view.view(course, self.size)?;
            let cameras = if is_map { vec![common.camera] } else { course.every_camera() };
            jobs.extend(cameras.into_iter().map(|camera| (course, View { camera, ..common })));
        }
        let size = jobs.iter().map(|(_, view)| view.size).max_by_key(|size| size.pixels()).unwrap_or(Size::CONSOLE);

        let renderer = self.device.renderer(jobs.len() as u64 * size.pixels())?;
        let progress = print::progress_bar(jobs.len());
        let outcomes = renderer.try_map(&jobs, size, |renderer, (course, view)| {
            let path = folder.join(course.file_name()).join(view.name() + ".png");
            let outcome = if is_map {
                self.draw_map(renderer, course, *view, &path)
            } else {
                course.scene(view).map_err(Into::into).and_then(|scene| self.draw(renderer, &scene, &path))
            };
            progress.inc(1);
            if !outcome.as_ref().is_ok_and(|diagnostics| diagnostics.iter().all(|it| it.severity != Severity::Error)) {
                course.scene(view).map_or(Ok(()), |scene| scene.ensure_it_ends(self.keep_going))?;
            }
            Ok::<_, Error>(outcome)
        });
        progress.finish_and_clear();
        let outcomes = outcomes?;

        let written = outcomes.iter().filter(|outcome| outcome.is_ok()).count();
        let names = jobs.iter().map(|(course, view)| format!("{}/{}", course.file_name(), view.name()));
        let status = report(names.zip(outcomes));
        print::written_many(written, jobs.len(), folder);
        Ok(if errors.is_empty() { status } else { Status::BadInput })
    }
}

/// One broken list spoils many views, so each cause is told once, with the views that have it.
fn report(outcomes: impl Iterator<Item = (String, anyhow::Result<Vec<Diagnostic>>)>) -> Status {
    let mut causes: Vec<(Diagnostic, String, usize)> = Vec::new();
    for (view, outcome) in outcomes {
        let of_view = |message| vec![Diagnostic { severity: Severity::Error, message, calls: Vec::new() }];
        let diagnostics = outcome.unwrap_or_else(|error| match error.downcast_ref() {
            Some(Error::Command(diagnostic)) => vec![Diagnostic::clone(diagnostic)],
            Some(Error::Write { cause, .. }) => of_view(format!("cannot write the picture: {cause}")),
            _ => of_view(error.to_string()),
        });
        for diagnostic in diagnostics {
            match causes.iter_mut().find(|(known, ..)| known.message == diagnostic.message) {
                Some((.., others)) => *others += 1,
                None => causes.push((diagnostic, view.clone(), 0)),
            }
        }
    }
    let summarise = |(diagnostic, view, others): (Diagnostic, String, usize)| {
        let others = if others == 0 { String::new() } else { format!(" and {}", print::counted(others, "other view")) };
        Diagnostic { message: format!("in {view}{others}: {}", diagnostic.message), ..diagnostic }
    };
    print::diagnostics(&causes.into_iter().map(summarise).collect::<Vec<_>>())
}
