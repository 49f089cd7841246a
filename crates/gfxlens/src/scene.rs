//! One frame, whatever input it came from: memory, and what to run in it.

use std::sync::Arc;

use gfxlens_gbi::Microcode;
use gfxlens_gbi::rdp::{Item, Scale, encode_stream};
use gfxlens_memory::{Rdram, SegmentedAddr};
use gfxlens_mk64::{Frame, MICROCODE, Root, Viewpoint};
use gfxlens_render::Video;
use gfxlens_rsp::{Run, Task};

use crate::diagnostic::{Locator, first_error};
use crate::{Course, Diagnostic, Error, Size};

#[derive(Clone, Debug)]
pub(crate) enum Program {
    List(Task),
    Commands(Arc<[Item]>),
}

/// A frame to draw. [`Course::scene`] and [`MemoryImage`](crate::MemoryImage) make one.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) rdram: Rdram,
    program: Program,
    size: Option<Size>,
    game: Option<GameFrame>,
}

/// What the game layer knows of a frame.
#[derive(Clone, Debug)]
struct GameFrame {
    course: Course,
    viewpoint: Viewpoint,
    roots: Vec<Root>,
}

/// A frame's RDP commands.
#[derive(Clone, Debug)]
pub struct Commands {
    /// Big-endian 64-bit words.
    pub bytes: Vec<u8>,
    /// Warnings; with `keep_going`, errors too.
    pub diagnostics: Vec<Diagnostic>,
}

/// The RDP's input, and where it came from.
pub(crate) enum Stream {
    Interpreted(Run),
    Given(Arc<[Item]>),
}

impl Stream {
    pub(crate) fn items(&self) -> &[Item] {
        match self {
            Self::Interpreted(run) => &run.stream,
            Self::Given(items) => items,
        }
    }
}

impl Scene {
    pub(crate) fn of_memory(rdram: Rdram, program: Program) -> Self {
        Self { rdram, program, size: None, game: None }
    }

    pub(crate) fn of_course(course: Course, Frame { rdram, viewpoint, roots }: Frame) -> Self {
        let program = Program::List(Task { microcode: MICROCODE, ..Task::new(SegmentedAddr(Frame::ENTRY.get())) });
        Self { rdram, program, size: None, game: Some(GameFrame { course, viewpoint, roots }) }
    }

    /// The same frame, stretched to another size. A course's [`View`](crate::View) widens the lens as well.
    pub fn with_size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// For a course: where the camera is, and which section and direction that picked.
    pub fn viewpoint(&self) -> Option<&Viewpoint> {
        self.game.as_ref().map(|game| &game.viewpoint)
    }

    /// The frame's first command and its microcode, unless it is given as RDP commands.
    pub fn entry(&self) -> Option<(SegmentedAddr, Microcode)> {
        self.task().map(|task| (task.entry, task.microcode))
    }

    /// RDRAM before the frame runs, big-endian from address 0, for other tools to replay.
    pub fn memory_image(&self) -> Vec<u8> {
        self.rdram.to_image()
    }

    /// The commands that the RSP sends to the RDP, at the frame's own size.
    pub fn commands(&self, keep_going: bool) -> Result<Commands, Error> {
        let stream = self.stream(None, keep_going);
        let diagnostics = self.locator().of_stream(&stream);
        first_error(&diagnostics, keep_going)?;
        Ok(Commands { bytes: encode_stream(stream.items()), diagnostics })
    }

    /// The VI is part of a game's picture. A bare memory image shows what memory holds.
    pub(crate) fn default_video(&self) -> Video {
        if self.game.is_some() { Video::On } else { Video::Off }
    }

    pub(crate) fn locator(&self) -> Locator<'_> {
        self.game
            .as_ref()
            .map_or_else(Locator::default, |game| Locator { course: Some(&game.course), roots: &game.roots })
    }

    /// `None` at the frame's own size, but for a map.
    pub(crate) fn scale(&self) -> Result<Option<Scale>, Error> {
        let Some(size) = self.size else { return Ok(None) };
        let own_size = match self.game {
            Some(_) => Some(Frame::SIZE),
            None => gfxlens_rdp::native_size(self.stream(None, true).items()),
        };
        // No console drew a map, and it needs the wider arithmetic at every size.
        let is_map = self.viewpoint().is_some_and(|viewpoint| viewpoint.map.is_some());
        let scale = own_size.map(|from| Scale { from, to: size.dimensions() });
        let scale = scale.filter(|scale| scale.from != scale.to || is_map);
        match self.program {
            Program::Commands(_) if scale.is_some() => Err(Error::CannotScale),
            _ => Ok(scale),
        }
    }

    pub(crate) fn task(&self) -> Option<Task> {
        match self.program {
            Program::List(task) => Some(task),
            Program::Commands(_) => None,
        }
    }

    pub(crate) fn stream(&self, scale: Option<Scale>, keep_going: bool) -> Stream {
        match &self.program {
            Program::List(task) => {
                Stream::Interpreted(gfxlens_rsp::run(&self.rdram, &Task { scale, keep_going, ..*task }))
            }
            Program::Commands(items) => Stream::Given(items.clone()),
        }
    }
}
