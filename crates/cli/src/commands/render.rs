//! `gfxlens render`

use std::path::{Path, PathBuf};

use anyhow::ensure;
use clap::{Args, ValueEnum};
use gfxlens::{Course, Diagnostic, Error, Input, RenderOptions, Renderer, Scene, Severity, Size, Video, View};
use gfxlens_inspect::{Inspection, Show};

use crate::options::{CAMERA_OPTIONS, DeviceOptions, InputOptions, ViewOptions};
use crate::{Status, print};

const EXAMPLES: &str = "\
Examples:
  gfxlens render demo
  gfxlens render mk64.z64 --track royal-raceway --section 7 --facing n -o castle.png
  gfxlens render path/to/mk64 --all -o views
  gfxlens render demo --whole --show sections --eye 0,2500,1500 --look-at 0,0,0
  gfxlens render dump.rdram --entry 0x1000 --ucode f3dex2";

/// Draws one view, or all of them, as PNG
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Render {
    #[command(flatten)]
    input: InputOptions,
    /// The PNG to write; with --all, the folder [default: a name from the view]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Draws every section and direction of --track, or of every track, as TRACK/SECTION-DIRECTION.png
    #[arg(long, requires = "output", conflicts_with_all = CAMERA_OPTIONS, conflicts_with_all = ["entry", "rdp"])]
    all: bool,
    /// Up to 4096x4096 [default: the frame's own size, at which the pixels are the console's]
    #[arg(long, value_name = "WxH")]
    size: Option<Size>,
    /// The video interface's anti-aliasing and dither filter [default: on for a track, off for a memory image]
    #[arg(long, value_enum)]
    vi: Option<Switch>,
    /// What the pixels show; all but `color` get a legend to the right of the picture
    #[arg(long, value_enum, default_value_t = Layer::Color)]
    show: Layer,
    /// Skips faulty commands and writes the picture anyway; the exit status is still 2
    #[arg(long)]
    keep_going: bool,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    view: ViewOptions,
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
            Some(folder) if self.all => self.render_all(&self.input.open()?, folder),
            _ => self.render_one(),
        }
    }

    fn draw(&self, renderer: &Renderer, scene: &Scene, path: &Path) -> anyhow::Result<Vec<Diagnostic>> {
        let video = self.vi.map(|switch| if switch == Switch::On { Video::On } else { Video::Off });
        let options = RenderOptions { video, keep_going: self.keep_going, authors: false };
        if let Some(show) = self.show.false_colours() {
            let inspection = Inspection::new(renderer, scene, options)?;
            gfxlens::write_png(path, &inspection.show(show)?)?;
            return Ok(inspection.rendering().diagnostics.clone());
        }
        let rendering = renderer.render(scene, options)?;
        gfxlens::write_png(path, &rendering.image)?;
        Ok(rendering.diagnostics)
    }

    fn render_one(&self) -> anyhow::Result<Status> {
        if let Some(path) = &self.output {
            let is_png = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
            ensure!(is_png, "the picture is a PNG, so {} should end in .png", path.display());
            self.input.ensure_spared(&self.view, path)?;
        }
        let chosen = self.view.choose(&self.input.open()?, self.size)?;
        let path = self.output.clone().unwrap_or_else(|| self.default_name(chosen.course.as_ref()).into());
        let renderer = self.device.renderer(self.size.unwrap_or(Size::CONSOLE).pixels())?;
        let status = print::diagnostics(&self.draw(&renderer, &chosen.scene, &path)?);
        print::written(&path);
        Ok(status)
    }

    fn default_name(&self, course: Option<&Course>) -> String {
        let view = View { camera: self.view.camera(), ..View::default() };
        let layer = self.show.false_colours().and(self.show.to_possible_value());
        let layer = layer.map(|layer| format!("-{}", layer.get_name())).unwrap_or_default();
        match course {
            Some(course) if view.camera == View::default().camera => format!("{}{layer}.png", course.file_name()),
            Some(course) => format!("{}-{}{layer}.png", course.file_name(), view.name()),
            // A memory image often has its expected picture beside it, under its own name.
            None => format!("{}-render{layer}.png", self.input.input.file_stem().unwrap_or_default().display()),
        }
    }

    fn render_all(&self, input: &Input, folder: &Path) -> anyhow::Result<Status> {
        let courses = input.game()?.courses(self.view.track.as_deref(), self.view.mirror)?;
        print::notices(&courses);
        let mut jobs = Vec::new();
        for course in &courses {
            let common = self.view.view(course, self.size)?;
            jobs.extend(course.every_camera().into_iter().map(|camera| (course, View { camera, ..common })));
        }
        let size = self.size.unwrap_or(Size::CONSOLE);

        let renderer = self.device.renderer(jobs.len() as u64 * size.pixels())?;
        let progress = print::progress_bar(jobs.len());
        let outcomes = renderer.map(&jobs, size, |renderer, (course, view)| {
            let path = folder.join(course.file_name()).join(view.name() + ".png");
            let outcome = course.scene(view).map_err(Into::into).and_then(|scene| self.draw(renderer, &scene, &path));
            progress.inc(1);
            outcome
        });
        progress.finish_and_clear();

        let written = outcomes.iter().filter(|outcome| outcome.is_ok()).count();
        let names = jobs.iter().map(|(course, view)| format!("{}/{}", course.file_name(), view.name()));
        let status = report(names.zip(outcomes));
        print::written_many(written, jobs.len(), folder);
        Ok(status)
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
