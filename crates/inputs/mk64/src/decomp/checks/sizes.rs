//! What the build takes from headers and tables beside a track's own files.

use std::collections::BTreeMap;
use std::sync::Arc;

use gfxlens_c_source::{Code, Program};
use gfxlens_gbi::COMMAND_SIZE;
use gfxlens_gbi::memory::Segment;

use super::super::Checkout;
use super::super::catalogue::Catalogue;
use super::super::compile::track_file;
use super::super::metadata::Metadata;
use super::super::textures::Slot;
use super::code::{self, CodeFile, Reading, text_of};
use super::{line_at, line_of, line_of_texture};
use crate::build_report::{BuildFault, BuildFaultKind, BuildReport, Correction};
use crate::description::whole_number;
use crate::formats::{CourseVertex, PathPoint, ROM_ALIGNMENT, Record, TextureRecord, mio0, read_array};
use crate::segments::{GEOMETRY_LISTS, OFFSETS, STORED_GEOMETRY, TEXTURES};

const VERTEX_COUNTS: &str = "courses/all_course_model.h";
const LIST_HEADER: &str = "course_displaylists.inc.h";
const END_OF_LIST: &[&str] = &["GET_PACKED_END", "("];
/// From the game's `process_path_data`. Its other arrays end at the first of these three numbers.
const END_OF_PATH: &[u8] = &[0x80, 0, 0x80, 0, 0x80, 0];
const MAX_PATH_POINTS: usize = 2000;

/// The headers from which the game's course table has a track's sizes.
pub(super) struct Headers {
    vertex_array: String,
    vertex_counts: Arc<Reading>,
    end_macro: String,
    /// What that macro stands for.
    end: Reading,
}

impl Headers {
    pub(super) fn read(checkout: &Checkout, dir: &str) -> Self {
        let end_macro = format!("d_course_{dir}_packed_end");
        let header = track_file(dir, LIST_HEADER);
        Self {
            vertex_array: format!("d_course_{dir}_vertex"),
            vertex_counts: checkout.code.get(&checkout.tree, VERTEX_COUNTS),
            end: code::read(&checkout.tree, &header, |path, options| Code::expansion_of(&end_macro, path, options)),
            end_macro,
        }
    }

    /// The game expands as many vertices as the header declares, however many there are.
    pub(super) fn loaded_vertices<'a>(&self, program: &'a Program, report: &mut BuildReport) -> &'a [u8] {
        let stored = program.segment(STORED_GEOMETRY);
        let Reading::Read(CodeFile { code, .. }) = &*self.vertex_counts else { return stored };
        let is_length =
            |&index: &usize| code.has_at(index - 2, &[&self.vertex_array, "["]) && code.has_at(index + 1, &["]"]);
        let count = stored.len() / CourseVertex::SIZE;
        if let Some(index) = (2..code.count()).find(is_length)
            && let Some(declared) = code.number(index).filter(|&declared| (declared as usize) < count)
            && let Some(location) = code.locate(index)
        {
            let new = format!("{count:#X}");
            report.faults.push(BuildFault {
                kind: BuildFaultKind::StaleSize,
                message: format!("the game loads only the first {declared} of the {count} vertices; write {new} there"),
                line: line_of(&self.vertex_array, &location),
                correction: Some(Correction { old: Some(text_of(code, index)), new }),
            });
            return &stored[..declared as usize * CourseVertex::SIZE];
        }
        stored
    }

    /// The game unpacks segment 7 just below segment 4, and leaves room up to the end of the list that the header names.
    pub(super) fn check_room_for_lists(&self, program: &Program, report: &mut BuildReport) {
        let Reading::Read(CodeFile { code, .. }) = &self.end else { return };
        let (name, size) = (text_of(code, END_OF_LIST.len()), program.segment(GEOMETRY_LISTS).len());
        let last = program.symbols().filter(|symbol| symbol.address.segment() == GEOMETRY_LISTS).last();
        let (true, Some(last), Some(location)) = (code.has_at(0, END_OF_LIST), last, code.locate(END_OF_LIST.len()))
        else {
            return;
        };
        let trouble = match program.find(&name) {
            Some(named) => {
                let last_command = ((named.address.offset() + named.size) as usize).saturating_sub(COMMAND_SIZE);
                let room = last_command.next_multiple_of(ROM_ALIGNMENT) + COMMAND_SIZE;
                if size <= room {
                    return;
                }
                format!("the game makes room for the lists up to {name}, and unpacks the rest over the first vertices")
            }
            None => format!("the track has no {name}, so the game does not link"),
        };
        let length = last.size as usize / COMMAND_SIZE;
        report.faults.push(BuildFault {
            kind: BuildFaultKind::StaleSize,
            message: format!(
                "{trouble}; write {0} there, and declare it above as `extern Gfx {0}[{length}];`",
                last.name
            ),
            line: line_of(&self.end_macro, &location),
            correction: None,
        });
    }
}

/// The game copies each driving line into as much memory as the metadata gives it, however long it is.
pub(super) fn check_room_for_paths(metadata: &Metadata, program: &Program, report: &mut BuildReport) {
    let (Some(names), Some(sizes)) = (metadata.array("path_table"), metadata.array("path_sizes")) else { return };
    for (name, size) in names.items.iter().zip(sizes.items) {
        let (Some(path), Some(room)) = (program.find(name), whole_number::<usize>(size)) else { continue };
        // The game does not load a line that has room for only one point.
        if room <= 1 {
            continue;
        }
        let bytes = program.segment(path.address.segment()).get(path.address.offset() as usize..).unwrap_or_default();
        let Ok(points) = read_array::<PathPoint>(bytes) else { continue };
        let (count, end) = (points.len(), points.len() * PathPoint::SIZE);
        let trouble = if count > MAX_PATH_POINTS {
            Some(format!("the game reads only {MAX_PATH_POINTS} of the {count} points of {name}; thin them out"))
        } else if !bytes[end..].starts_with(END_OF_PATH) {
            Some(format!("the game reads past the end of {name}; end it with {{ -32768, -32768, -32768, 0 }}"))
        } else {
            None
        };
        if let (Some(message), Some(line)) = (trouble, line_at(program, path.address.plus(end as u32))) {
            report.faults.push(BuildFault { kind: BuildFaultKind::StaleSize, message, line, correction: None });
        } else if count > room {
            let new = format!("{count:#06X}");
            report.faults.push(BuildFault {
                kind: BuildFaultKind::StaleSize,
                message: format!("the game makes room for {room} of the {count} points of {name}; write {new} there"),
                line: sizes.line.clone(),
                correction: Some(Correction { old: Some(size.to_owned()), new }),
            });
        }
    }
}

/// The game fetches as much of a compressed texture as its record says, and a repainted one may be longer.
pub(in crate::decomp) fn check_stored_sizes(
    program: &Program,
    catalogue: &Catalogue,
    textures: &[Slot],
    segments: &BTreeMap<Segment, Vec<u8>>,
    report: &mut BuildReport,
) {
    let records = program.segment(OFFSETS).chunks_exact(TextureRecord::SIZE).map(TextureRecord::read);
    for (index, (slot, record)) in textures.iter().zip(records).enumerate() {
        if let Ok(Some(_)) = catalogue.png(&slot.texture)
            && let Ok(block) = mio0::encode(&segments[&TEXTURES][slot.range()])
            && block.len() > record.fetched_size() as usize
            && let Some(line) = line_of_texture(program, index)
        {
            let (name, stated, new) = (&slot.texture.name, record.stored_size, format!("{:#06X}", block.len()));
            report.faults.push(BuildFault {
                kind: BuildFaultKind::StaleSize,
                message: format!(
                    "{name} compresses to {new} bytes, and the game fetches {stated:#06X}; write {new} there"
                ),
                line,
                correction: Some(Correction { old: None, new }),
            });
        }
    }
}
