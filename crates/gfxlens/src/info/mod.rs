//! What an input is and holds, as [`Input::info`] tells it.

mod dump;
mod model;

use std::fmt;

use serde::Serialize;

pub use self::dump::{DumpInfo, ImageInfo, TaskInfo};
pub use self::model::{ModelInfo, PartInfo};
use crate::script::TraceStep;
use crate::{Course, Error, Input, Loaded};

/// The kinds of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InputKind {
    /// The built-in course.
    Demo,
    /// A ROM of Mario Kart 64.
    Rom,
    /// A checkout of its decompilation.
    Checkout,
    /// A `course.toml` with its sources.
    Custom,
    /// An image whose courses only level scripts can find, such as one that was [packed](crate::script::pack).
    Packed,
    /// A dump of RDRAM.
    MemoryImage,
    /// An emulator's save state.
    SaveState,
    /// Display lists in C files.
    Model,
}

impl fmt::Display for InputKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Demo => "the built-in demo course",
            Self::Rom => "a Mario Kart 64 ROM",
            Self::Checkout => "a checkout of the Mario Kart 64 decompilation",
            Self::Custom => "a course in C source",
            Self::Packed => "an image of courses with level scripts",
            Self::MemoryImage => "a memory image",
            Self::SaveState => "a save state",
            Self::Model => "a model in C source",
        })
    }
}

/// A summary of an input.
#[derive(Clone, Debug, Serialize)]
pub struct Info {
    /// What it is.
    pub kind: InputKind,
    /// Its length in bytes, unless it is source; for a save state, that of its RDRAM.
    pub size: Option<usize>,
    /// For a ROM, its header and layout.
    pub rom: Option<RomInfo>,
    /// The tracks.
    pub tracks: Vec<TrackInfo>,
    /// For a memory image or a save state, its tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dump: Option<DumpInfo>,
    /// For a model, its parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<ModelInfo>,
    /// See [`notices`](crate::notices).
    pub notices: Vec<String>,
    /// Why each track that is missing above does not load.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
}

/// A ROM's header, and where its data was found.
#[derive(Clone, Debug, Serialize)]
pub struct RomInfo {
    /// The name in the header.
    pub name: String,
    /// Such as `NKTE`.
    pub game_code: String,
    /// 0 for version 1.0.
    pub revision: u8,
    /// The file's byte order.
    pub byte_order: String,
    /// The offset of the course table.
    pub course_table: u32,
    /// The offset of the texture bank.
    pub texture_bank: u32,
    /// For a ROM of OverKart64, how many appended tracks its table lists. They are not read.
    pub appended_tracks: Option<usize>,
}

/// A summary of a track.
#[derive(Clone, Debug, Serialize)]
pub struct TrackInfo {
    /// Its id.
    pub id: u8,
    /// Its name.
    pub name: String,
    /// 0 for an arena.
    pub sections: u8,
    /// The addresses of its section tables.
    pub tables: Vec<String>,
    /// Points in each driving line.
    pub path_points: Vec<usize>,
    /// Triangles in the surface mesh.
    pub surface_triangles: usize,
    /// Static actors that can be drawn.
    pub actors: usize,
    /// The segments that it loads.
    pub segments: Vec<SegmentInfo>,
    /// How it was loaded, if that was [asked for](Input::info_with_trace).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Trace>,
}

/// The run of a level script.
#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    /// Each command, and what it did.
    pub steps: Vec<TraceStep>,
    /// Where the result lies in RDRAM, in ascending order.
    pub memory: Vec<MemoryRange>,
}

/// A loaded part of RDRAM.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MemoryRange {
    /// 0 for a load to an absolute address.
    pub segment: u8,
    /// Its physical address.
    pub start: u32,
    /// Its length in bytes.
    pub size: usize,
}

/// A loaded segment.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SegmentInfo {
    /// Its number.
    pub segment: u8,
    /// Its length in bytes.
    pub size: usize,
}

impl Input {
    /// Describes the input with one of its tracks or, by default, all of them.
    pub fn info(&self, track: Option<&str>) -> Result<Info, Error> {
        self.describe(track, false)
    }

    /// The same, with each step of each track's level script.
    pub fn info_with_trace(&self, track: Option<&str>) -> Result<Info, Error> {
        self.describe(track, true)
    }

    fn describe(&self, track: Option<&str>, with_trace: bool) -> Result<Info, Error> {
        let (tracks, notices, errors) = Default::default();
        let blank =
            Info { kind: InputKind::Model, size: None, rom: None, tracks, dump: None, model: None, notices, errors };
        match (self, track, with_trace) {
            (Self::Memory(memory), None, false) => {
                let is_raw = memory.dump.format == gfxlens_dump::Format::Raw;
                let kind = if is_raw { InputKind::MemoryImage } else { InputKind::SaveState };
                let (dump, advice) = memory.info();
                let (size, notices) = (Some(memory.dump.len), advice.into_iter().collect());
                return Ok(Info { kind, size, dump: Some(dump), notices, ..blank });
            }
            (Self::Model(model), None, false) => {
                let (model, advice) = model.info();
                return Ok(Info { model: Some(model), notices: advice.into_iter().collect(), ..blank });
            }
            _ => {}
        }
        let game = self.game()?;
        let Loaded { courses, errors } = game.courses_that_load(track, false)?;
        let rom = game.inner.rom().filter(|_| game.kind == InputKind::Rom).map(|rom| {
            let (header, layout) = (rom.header(), rom.layout());
            RomInfo {
                name: header.name,
                game_code: header.game_code,
                revision: header.revision,
                byte_order: rom.byte_order().to_string(),
                course_table: layout.table,
                texture_bank: layout.bank,
                appended_tracks: rom.overkart_tracks(),
            }
        });
        let size = game.inner.rom().map(|rom| rom.size());
        Ok(Info {
            kind: game.kind,
            size,
            rom,
            tracks: courses.iter().map(|course| track_info(course, with_trace)).collect(),
            notices: crate::notices(&courses),
            errors,
            ..blank
        })
    }
}

fn trace(Course(course): &Course) -> Trace {
    let (_, bases) = course.unpatched_memory();
    let segments =
        course.segments().map(|(segment, bytes)| (segment.number(), bases.resolve(segment.at(0)).get(), bytes));
    let loads = segments.chain(course.absolute_loads().map(|(start, bytes)| (0, start, bytes)));
    let mut memory: Vec<_> =
        loads.map(|(segment, start, bytes)| MemoryRange { segment, start, size: bytes.len() }).collect();
    memory.sort_by_key(|range| range.start);
    Trace { steps: course.trace().to_vec(), memory }
}

fn track_info(course: &Course, with_trace: bool) -> TrackInfo {
    let facts = course.0.facts();
    let segments =
        course.0.segments().map(|(segment, bytes)| SegmentInfo { segment: segment.number(), size: bytes.len() });
    TrackInfo {
        id: course.id(),
        name: course.name().to_owned(),
        sections: facts.sections,
        tables: facts.tables.iter().map(ToString::to_string).collect(),
        path_points: facts.path_points,
        surface_triangles: facts.surface_triangles,
        actors: facts.actors,
        segments: segments.collect(),
        trace: with_trace.then(|| trace(course)),
    }
}
