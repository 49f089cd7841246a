//! One frame, whatever input it came from: memory, and what to run in it.

mod emulated;
mod locate;
mod picture;

use std::fmt;
use std::sync::Arc;

use gfxlens_gbi::memory::{PhysicalAddr, Rdram, SegmentedAddr};
use gfxlens_gbi::rdp::{Item, Scale, encode_stream};
use gfxlens_gbi::{Microcode, VideoFilters};
use gfxlens_rsp::{Run, Task};

pub use self::picture::{Target, targets};
use crate::{Diagnostic, Emulation, Error, Lens, Notes, Size, Surfaces, Symbols};

/// A frame to draw. It cannot say what made it.
#[derive(Clone)]
pub struct Scene {
    rdram: Rdram,
    program: Program,
    /// What a real microcode made of the program, if that draws the picture.
    emulation: Option<Arc<Emulation>>,
    name: Option<String>,
    size: Option<Size>,
    /// The colour image to show, if not the last that the frame draws to.
    shown_image: Option<PhysicalAddr>,
    video_filters: Option<VideoFilters>,
    /// The camera, if gfxlens built the frame's own list.
    lens: Option<Lens>,
    labels: Option<Arc<dyn Labels>>,
    symbols: Option<Arc<dyn Symbols>>,
    surfaces: Option<Arc<dyn Surfaces>>,
    notes: Notes,
}

#[derive(Clone, Debug)]
enum Program {
    List(Task),
    Commands(Arc<[Item]>),
    /// Lists that only their own microcode can read.
    Opaque,
}

/// Says why a frame's own list makes each of its calls.
pub trait Labels: Send + Sync {
    /// A phrase such as `banner` for the call at an address. Its alternate form, `{:#}`, leaves out whatever names the
    /// view, so that the calls of many views can be told together.
    fn label(&self, call: PhysicalAddr) -> Option<&dyn fmt::Display>;
}

/// A frame's RDP commands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Commands {
    /// Big-endian 64-bit words.
    pub bytes: Vec<u8>,
    /// Warnings; with `keep_going`, errors too.
    pub diagnostics: Vec<Diagnostic>,
}

impl Scene {
    fn new(rdram: Rdram, program: Program) -> Self {
        Self {
            rdram,
            program,
            emulation: None,
            name: None,
            size: None,
            shown_image: None,
            video_filters: None,
            lens: None,
            labels: None,
            symbols: None,
            surfaces: None,
            notes: Notes::default(),
        }
    }

    /// The frame that a complete display list draws.
    pub fn of_list(rdram: Rdram, task: Task) -> Self {
        Self::new(rdram, Program::List(task))
    }

    /// The frame that ready RDP commands draw.
    pub fn of_commands(rdram: Rdram, items: Vec<Item>) -> Self {
        Self::new(rdram, Program::Commands(items.into()))
    }

    /// The same frame, stretched to another size. A view's size widens the lens as well.
    #[must_use]
    pub fn with_size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }.with_emulation_notes()
    }

    /// The same frame, with another of the colour images that it draws to for its picture.
    #[must_use]
    pub fn showing(self, image: PhysicalAddr) -> Self {
        Self { shown_image: Some(image), ..self }
    }

    /// Adds the filters that the console's VI was set to.
    #[must_use]
    pub fn with_video_filters(self, filters: VideoFilters) -> Self {
        Self { video_filters: Some(filters), ..self }
    }

    /// The same frame, in other memory.
    #[must_use]
    pub fn with_rdram(self, rdram: Rdram) -> Self {
        let scene = Self { rdram, ..self };
        match scene.emulation.clone() {
            Some(emulation) => scene.emulate(&emulation.executable, emulation.list),
            None => scene,
        }
    }

    pub(crate) fn with_lens(self, lens: Lens) -> Self {
        Self { lens: Some(lens), ..self }
    }

    /// Adds what messages and exported files call its subject.
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// Adds the reasons for the calls of the frame's own list.
    #[must_use]
    pub fn with_labels(self, labels: Arc<dyn Labels>) -> Self {
        Self { labels: Some(labels), ..self }
    }

    /// Adds the names and lines behind its addresses.
    #[must_use]
    pub fn with_symbols(self, symbols: Option<Arc<dyn Symbols>>) -> Self {
        Self { symbols, ..self }
    }

    /// Adds what its ground is to the game.
    #[must_use]
    pub fn with_surfaces(self, surfaces: Arc<dyn Surfaces>) -> Self {
        Self { surfaces: Some(surfaces), ..self }
    }

    /// Adds what the user should hear about it.
    #[must_use]
    pub fn with_notes(self, notes: Notes) -> Self {
        Self { notes, ..self }.with_emulation_notes()
    }

    /// What its subject is called, if that has a name.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What was chosen for the user, made up or left out.
    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    /// Memory before the RDP runs. A real microcode may have written to it.
    pub fn rdram(&self) -> &Rdram {
        &self.rdram
    }

    /// The same, big-endian from address 0, for other tools to replay.
    pub fn memory_image(&self) -> Vec<u8> {
        self.rdram.to_image()
    }

    /// The picture's size, unless it is whatever the commands draw.
    pub fn size(&self) -> Option<Size> {
        self.size
    }

    /// The filters that the console's VI was set to, if the input says.
    pub fn video_filters(&self) -> Option<VideoFilters> {
        self.video_filters
    }

    /// The camera, if gfxlens placed it.
    pub fn lens(&self) -> Option<&Lens> {
        self.lens.as_ref()
    }

    /// Whether gfxlens built the frame's own list. That one clears the images, draws any sky and calls the input's
    /// lists, and is no part of the input.
    pub fn is_built(&self) -> bool {
        self.lens.is_some()
    }

    fn is_map(&self) -> bool {
        self.lens.is_some_and(|lens| lens.window.is_some())
    }

    /// The names and lines behind its addresses, if the input is source.
    pub fn symbols(&self) -> Option<&Arc<dyn Symbols>> {
        self.symbols.as_ref()
    }

    /// What its ground is to the game, if the input says.
    pub fn surfaces(&self) -> Option<&dyn Surfaces> {
        self.surfaces.as_deref()
    }

    /// The frame's first command and its microcode, unless the interpreter has no lists to run.
    pub fn entry(&self) -> Option<(SegmentedAddr, Microcode)> {
        self.task().map(|task| (task.entry, task.microcode))
    }

    /// What the interpreter is given at the frame's own size, unless it has no lists to run.
    pub fn task(&self) -> Option<Task> {
        match self.program {
            Program::List(task) => Some(task),
            Program::Commands(_) | Program::Opaque => None,
        }
    }

    /// From the frame's own size to the picture's. `None` if the console's arithmetic will do.
    pub fn scale(&self) -> Result<Option<Scale>, Error> {
        let Some(size) = self.size else { return Ok(None) };
        let own_size = match self.lens {
            Some(_) => Some(Size::CONSOLE.dimensions()),
            None => gfxlens_rdp::native_size(&self.run(None, true).stream),
        };
        // No console drew a map, and it needs the wider arithmetic at every size.
        let scale = own_size.map(|from| Scale { from, to: size.dimensions() });
        let scale = scale.filter(|scale| scale.from != scale.to || self.is_map());
        match self.program {
            Program::Commands(_) if scale.is_some() => Err(Error::CannotScale),
            _ if scale.is_some() && self.emulation().is_some_and(|it| !it.has_interpreter()) => {
                Err(Error::NotInterpreted("a picture of another size"))
            }
            _ => Ok(scale),
        }
    }

    /// Runs the frame as far as the RDP's commands, and records nothing. Ready commands have no origins.
    pub fn run(&self, scale: Option<Scale>, keep_going: bool) -> Run {
        let task = self.task().map(|task| Task { scale, keep_going, ..task });
        self.run_by(task, |task| gfxlens_rsp::run(&self.rdram, &task))
    }

    /// `task` is the frame's own, adjusted. `interpret` is called only if the interpreter is to run it.
    pub(crate) fn run_by(&self, task: Option<Task>, interpret: impl FnOnce(Task) -> Run) -> Run {
        let mut run = match (self.emulation_for(task), task, &self.program) {
            (Some(emulation), ..) => emulation.run.clone(),
            (None, Some(task), _) => interpret(task),
            (None, None, Program::Commands(items)) => Run::of_stream(items.to_vec()),
            (None, None, _) => Run::default(),
        };
        if let Some(image) = self.shown_image {
            picture::end_on(image, &mut run);
        }
        run
    }

    /// The commands that the RSP sends to the RDP at the frame's own size, and all that drawing them would report.
    pub fn commands(&self, keep_going: bool) -> Result<Commands, Error> {
        let run = self.run(None, keep_going);
        let diagnostics = self.check_run(&run, keep_going)?;
        Ok(Commands { bytes: encode_stream(&run.stream), diagnostics })
    }

    /// All that drawing the frame at its own size would report. It draws no pixel.
    pub fn check(&self, keep_going: bool) -> Result<Vec<Diagnostic>, Error> {
        self.check_run(&self.run(None, keep_going), keep_going)
    }

    fn check_run(&self, run: &Run, keep_going: bool) -> Result<Vec<Diagnostic>, Error> {
        let mut diagnostics = self.diagnostics(run, keep_going)?;
        diagnostics.extend(self.faults(run).into_iter().map(|fault| self.diagnostic_of_fault(run, fault)));
        Diagnostic::check(&diagnostics, keep_going)?;
        Ok(diagnostics)
    }

    /// What the RDP finds wrong with the commands of a run at the frame's own size.
    pub fn faults(&self, run: &Run) -> Vec<gfxlens_rdp::Fault> {
        let options = gfxlens_rdp::Options { keep_going: true, ..gfxlens_rdp::Options::default() };
        gfxlens_rdp::run(&run.stream, &self.rdram, options, &gfxlens_rdp::BufferPool::default(), &mut |_, _| {}).faults
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("entry", &self.entry()).field("size", &self.size).finish_non_exhaustive()
    }
}
