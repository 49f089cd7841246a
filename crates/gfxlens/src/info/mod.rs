//! What an input is and holds, as [`Input::info`] tells it.

mod dump;
mod model;

use gfxlens_mk64::input::ROM_IMAGE;
use gfxlens_mk64::rom::Rom;
use serde::Serialize;

pub use self::dump::{DumpInfo, ImageInfo, TaskInfo};
pub use self::model::{ModelInfo, PartInfo};
use crate::script::TraceStep;
use crate::{Course, Error, Input, LoadedLevels, ViewSet};

/// A summary of an input.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Info {
    /// What it is: `demo`, `rom`, `packed`, `checkout`, `custom`, `memory-image`, `save-state` or `model`.
    pub kind: &'static str,
    /// The same in words.
    #[serde(skip)]
    pub description: &'static str,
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
    /// What the user should hear about it.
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
    /// How it was loaded, if that was asked for.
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
    /// Describes the input with the tracks that `views` name or, by default, all of them. `with_trace` adds each step of
    /// each track's level script.
    pub fn info(&self, views: &ViewSet, with_trace: bool) -> Result<Info, Error> {
        if with_trace {
            self.game()?;
        }
        let LoadedLevels { levels, notes, errors } = self.levels(&views.clone().or_all_tracks(), true)?;
        let courses = levels.iter().filter_map(|level| level.downcast());
        let mut info = Info {
            kind: self.kind().id,
            description: self.kind().description,
            size: None,
            rom: None,
            tracks: courses.map(|course| track_info(course, with_trace)).collect(),
            dump: None,
            model: None,
            notices: notes.sentences(),
            errors,
        };
        if let Ok(memory) = self.memory() {
            (info.size, info.dump) = (Some(memory.dump().len), Some(DumpInfo::of(memory, &mut info.notices)));
        }
        if let Ok(model) = self.model() {
            info.model = Some(ModelInfo::of(model, &mut info.notices));
        }
        if let Ok(game) = self.game()
            && let Some(rom) = game.rom()
        {
            info.size = Some(rom.size());
            if game.has_scripts_only() {
                (info.kind, info.description) = ("packed", "an image of courses with level scripts");
            } else if info.kind == ROM_IMAGE.id {
                info.rom = Some(rom_info(rom));
            }
        }
        Ok(info)
    }
}

fn rom_info(rom: &Rom) -> RomInfo {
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
}

fn trace(course: &Course) -> Trace {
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
    let facts = course.facts();
    let segments =
        course.segments().map(|(segment, bytes)| SegmentInfo { segment: segment.number(), size: bytes.len() });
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
