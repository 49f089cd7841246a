//! Times the library's main calls, within a running process.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use gfxlens::{Content, Course, Input, RenderOptions, Renderer, Scene, View, encode_png};
use gfxlens_disasm::{Listing, Style};
use gfxlens_export::Model;
use gfxlens_inspect::Inspection;
use gfxlens_lint::Linter;

use super::subjects::Subjects;
use super::table;

/// What the calls start from: a loaded track, and the view from its start.
struct Ready<'a> {
    path: &'a Path,
    renderer: Renderer,
    course: Course,
    scene: Scene,
    inspection: Inspection,
}

type Call = fn(&Ready) -> anyhow::Result<()>;

const CALLS: &[(&str, Call)] = &[
    ("`Input::open` and `Game::course`", |it| keep(load(it.path)?)),
    ("`Course::scene`", |it| keep(it.course.scene(&View::default())?)),
    ("`Course::scene`, the whole track", |it| {
        keep(it.course.scene(&View { content: Content::Whole, ..View::default() })?)
    }),
    ("`Course::master_lists`", |it| keep(it.course.master_lists()?)),
    ("`Scene::commands`", |it| keep(it.scene.commands(false)?)),
    ("`Renderer::render`", |it| keep(it.renderer.render(&it.scene, RenderOptions::default())?)),
    ("`encode_png`", |it| keep(encode_png(&it.inspection.rendering().image))),
    ("`Inspection::new`", |it| keep(Inspection::new(&it.renderer, &it.scene, RenderOptions::default())?)),
    ("`Inspection::tree`", |it| keep(it.inspection.tree()?)),
    ("`Inspection::pick`", |it| keep(it.inspection.pick(160, 200)?)),
    ("`Listing::of_scene` and `to_c`", |it| keep(Listing::of_scene(&it.scene)?.to_c(Style::default()))),
    ("`Linter::scene`", |it| keep(Linter::new(Vec::new()).scene(&it.scene)?)),
    ("`Model::of`", |it| keep(Model::of(&it.scene, &it.renderer, false)?)),
];

fn keep<T>(result: T) -> anyhow::Result<()> {
    black_box(result);
    Ok(())
}

fn load(path: &Path) -> Result<Course, gfxlens::Error> {
    Input::open(path)?.game()?.course(None, false)
}

impl<'a> Ready<'a> {
    fn new(path: &'a Path) -> Result<Self, gfxlens::Error> {
        let (renderer, course) = (Renderer::cpu(), load(path)?);
        let scene = course.scene(&View::default())?;
        let inspection = Inspection::new(&renderer, &scene, RenderOptions::default())?;
        Ok(Self { path, renderer, course, scene, inspection })
    }
}

pub(super) fn run(subjects: &Subjects, only: &str) -> anyhow::Result<()> {
    let ready = subjects.all.iter().map(|subject| Ready::new(&subject.path)).collect::<Result<Vec<_>, _>>()?;
    table::header("Elapsed time of library calls. The view is that from the start.", &subjects.columns("Call"));
    for (name, call) in CALLS.iter().filter(|(name, _)| name.contains(only)) {
        let time = |ready| {
            let start = Instant::now();
            call(ready).map(|()| (start.elapsed(), ()))
        };
        let times = ready.iter().map(|ready| Ok(table::best_of(|| time(ready))?.0));
        let times = times.collect::<anyhow::Result<Vec<_>>>()?;
        let mut cells = vec![name.to_string()];
        cells.extend(times.iter().copied().map(table::time));
        cells.extend(times.last_chunk().map(|[small, large]| format!("{:.1}x", large.div_duration_f64(*small))));
        table::row(&cells);
    }
    Ok(())
}
