//! What a frame needs around its geometry, whatever that comes from: a list of its own, two images and a camera.
//!
//! A game that knows its own camera and modes uses a [`ListBuilder`]. A [`Stage`] works both out from the lists.

mod list;
mod optics;
mod start;
mod survey;

use std::fmt;
use std::sync::Arc;

use gfxlens_gbi::memory::{PhysicalAddr, RDRAM_SIZE, Rdram, SEGMENT_COUNT, Segment, SegmentTable, SegmentedAddr};
use gfxlens_gbi::{Command, Matrix, Microcode};
use gfxlens_rsp::{MAX_WORK, Task};
use glam::Mat4;

pub use self::list::{FILL_SCREEN, ListBuilder, Overflow, SCISSOR_TO_SCREEN, draw_to};
use self::optics::Optics;
pub use self::start::{Overrides, StartingState};
pub use self::survey::Part;
use crate::view::BACKDROP;
use crate::{Camera, Error, Labels, Scene, ViewSpec};

/// The frame's first command.
pub const ENTRY: PhysicalAddr = PhysicalAddr::new(0x1000);
/// The picture, in RGBA16.
pub const COLOR_IMAGE: PhysicalAddr = PhysicalAddr::new(0x10_0000);
/// The depth buffer.
pub const DEPTH_IMAGE: PhysicalAddr = PhysicalAddr::new(0x18_0000);
/// From here on, memory is free for what is drawn.
pub const DATA_START: PhysicalAddr = PhysicalAddr::new(0x20_0000);
/// The address of undefined symbols and the base of unset segments. Nothing is supplied from there on, so a list that
/// uses one fails, and the others do not.
pub const NOWHERE: u32 = RDRAM_SIZE as u32;
/// Two pixels of the greatest depth, as a fill colour.
pub const FARTHEST: u32 = 0xFFFC_FFFC;
/// Each part has its own starting state, and the frame's list has room for this many.
pub const MAX_PARTS: usize = 1500;
/// As the RDP wants of an image.
const SEGMENT_ALIGNMENT: u32 = 64;

/// Why a stage gives no scene.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum StageError {
    #[error("with segment {0}, there is more data than fits in RDRAM beside a frame")]
    TooMuchData(Segment),
    #[error("the model has more than {MAX_PARTS} lists that nothing calls; choose some with --list")]
    TooManyParts,
    #[error(
        "the lists together take more than {MAX_WORK} commands, vertices and triangles, the limit of a frame; choose \
         some with --list"
    )]
    TooMuchWork,
    #[error("the camera's eye and the point that it looks at must be finite, and apart")]
    NoLineOfSight,
    #[error("these lists have no sections; place the camera with --facing, --orbit or --eye")]
    NoSections,
}

impl From<StageError> for Error {
    fn from(error: StageError) -> Self {
        Self::input(error)
    }
}

/// Makes scenes of display lists in segments of memory.
///
/// Most lists count on their caller for a camera, lights and modes. A stage runs them once to see where their triangles
/// are and what they leave unset, and then calls them from a list that sets it.
#[derive(Clone, Debug)]
pub struct Stage {
    /// What the lists are written for.
    pub microcode: Microcode,
    /// The lists, and all that they read.
    pub rdram: Rdram,
    /// The segments' bases. All but segment 0 lead [`NOWHERE`] at first.
    pub segments: SegmentTable,
    /// Lists that run after the starting state and before each part, to change that state.
    pub setup: Vec<SegmentedAddr>,
    /// What is not to be inferred.
    pub overrides: Overrides,
    /// Where the next segment goes.
    free: PhysicalAddr,
    /// What the surveys have taken so far, within one budget for all.
    work: usize,
}

impl Stage {
    /// A stage with nothing in memory.
    pub fn new(microcode: Microcode) -> Self {
        let mut segments = SegmentTable::default();
        for segment in (1..SEGMENT_COUNT as u8).map(Segment::new) {
            segments.set(segment, NOWHERE);
        }
        let (rdram, setup, overrides) = (Rdram::new(), Vec::new(), Overrides::default());
        Self { microcode, rdram, segments, setup, overrides, free: DATA_START, work: 0 }
    }

    /// Puts bytes into memory, as one of the segments 1 to 15.
    pub fn with_segment(mut self, segment: Segment, bytes: &[u8]) -> Result<Self, Error> {
        if self.free.get() as usize + bytes.len() > RDRAM_SIZE {
            return Err(StageError::TooMuchData(segment).into());
        }
        self.rdram.write(self.free, bytes);
        self.segments.set(segment, self.free.get());
        self.free = self.free.plus((bytes.len() as u32).next_multiple_of(SEGMENT_ALIGNMENT));
        Ok(self)
    }

    /// The frame of a complete list, which sets its own images, camera and modes.
    pub fn run(self, list: SegmentedAddr) -> Scene {
        Scene::of_list(self.rdram, Task { microcode: self.microcode, segments: self.segments, ..Task::new(list) })
    }

    /// A frame that shows lists from a view's camera. Each runs in the state that the one before left.
    pub fn frame(mut self, lists: &[SegmentedAddr], view: &ViewSpec) -> Result<Scene, Error> {
        let part = self.survey(lists.to_vec())?;
        self.frame_of_parts(&[part], view)
    }

    /// Runs lists to learn what they draw, and what state they need.
    pub fn survey(&mut self, lists: Vec<SegmentedAddr>) -> Result<Part, Error> {
        if self.work > MAX_WORK as usize {
            return Err(StageError::TooMuchWork.into());
        }
        // No projection is loaded, so that every triangle is dropped before the costly steps.
        let mut list = ListBuilder::new(self.microcode);
        let address = list.store(&Matrix::IDENTITY.encode());
        list.push(Command::Matrix { address, projection: false, load: true, push: false });
        // F3DEX2 loads no lit vertex until it has a count of lights.
        list.push(Command::LightCount { count: 1 });
        list.extend(self.setup.iter().chain(&lists).map(|&address| Command::Call { address }));
        let mut stage = self.clone();
        list.write(&mut stage.rdram).map_err(|_| StageError::TooManyParts)?;

        let recording = stage.run(SegmentedAddr(ENTRY.get())).record_unculled();
        let log = &recording.log;
        self.work += log.steps.len() + log.vertices.len() + log.triangles.len();
        if recording.run.is_runaway() {
            self.work += MAX_WORK as usize;
        }
        Ok(Part::of(lists, &recording, &self.overrides))
    }

    /// A frame that shows parts in order, each from its own starting state.
    pub fn frame_of_parts(self, parts: &[Part], view: &ViewSpec) -> Result<Scene, Error> {
        self.frame_around(parts, parts, view)
    }

    /// The same from a camera that is fitted to `subject`.
    pub fn frame_around(self, subject: &[Part], parts: &[Part], view: &ViewSpec) -> Result<Scene, Error> {
        let triangles: Vec<_> = subject.iter().flat_map(Part::outline).collect();
        let optics = Optics::new(&triangles, view, self.overrides.clip)?;
        let backdrop = match view.camera {
            Camera::Map(map) if map.background != BACKDROP => map.background,
            _ => self.overrides.backdrop.map_or(BACKDROP, |color| color.0),
        };
        let (mut list, mut calls) = (ListBuilder::new(self.microcode), Vec::new());
        list.set_segments(&self.segments);
        list.clear_images(optics.viewport, backdrop);
        for part in parts {
            list.push(Command::PerspectiveNormalize { scale: optics.w_scale });
            list.projection(&[optics.projection]);
            list.model_view(Mat4::IDENTITY);
            part.state.write(&mut list, optics.axes);
            calls.extend(self.setup.iter().chain(&part.lists).map(|&address| list.call(address)));
        }
        let scene = list.finish(self.rdram, optics.lens).map_err(|_| StageError::TooManyParts)?;
        Ok(scene.with_size(optics.size).with_labels(Arc::new(ChosenLists(calls))))
    }
}

/// The calls of a stage's frame, in ascending order.
struct ChosenLists(Vec<PhysicalAddr>);

impl Labels for ChosenLists {
    fn label(&self, call: PhysicalAddr) -> Option<&dyn fmt::Display> {
        self.0.binary_search(&call).is_ok().then_some(&"chosen list")
    }
}
