//! The linker's symbols and lines, at the addresses that the game uses.

use gfxlens_c_source::{Program, Symbol};
use gfxlens_gbi::COMMAND_SIZE;
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::{Object, SourceLine, Symbols, TextureAsset};

use crate::formats::CourseVertex;
use crate::segments::{GEOMETRY_LISTS, STORED_GEOMETRY, VERTICES};

const STORED: u32 = CourseVertex::SIZE as u32;
const EXPANDED: u32 = CourseVertex::EXPANDED_SIZE as u32;

/// The source has the vertices as stored, in segment 0xF. Lists load them from segment 4, where each is larger.
pub(super) struct SourceMap {
    program: Program,
    /// Where packing has moved commands of segment 7: the index in the source of each one that the game has.
    list_sources: Vec<usize>,
    pub(super) textures: Vec<TextureAsset>,
}

fn as_loaded(Symbol { address, size, .. }: Symbol) -> Object {
    if address.segment() != STORED_GEOMETRY {
        return Object { address, size };
    }
    Object { address: VERTICES.at(address.offset() / STORED * EXPANDED), size: size / STORED * EXPANDED }
}

/// Where the vertex that holds a byte of segment 4 is stored. Other addresses stay as they are.
pub(super) fn as_stored(address: SegmentedAddr) -> SegmentedAddr {
    if address.segment() == VERTICES { STORED_GEOMETRY.at(address.offset() / EXPANDED * STORED) } else { address }
}

impl SourceMap {
    pub(super) fn new(program: Program, list_sources: Vec<usize>) -> Self {
        Self { program, list_sources, textures: Vec::new() }
    }

    pub(super) fn program(&self) -> &Program {
        &self.program
    }

    /// Where the source has the command that the game has at an address.
    fn as_written(&self, address: SegmentedAddr) -> Option<SegmentedAddr> {
        if address.segment() != GEOMETRY_LISTS || self.list_sources.is_empty() {
            return Some(address);
        }
        let offset = address.offset() as usize;
        let written = self.list_sources.get(offset / COMMAND_SIZE)? * COMMAND_SIZE + offset % COMMAND_SIZE;
        Some(GEOMETRY_LISTS.at(written as u32))
    }
}

impl Symbols for SourceMap {
    fn find(&self, name: &str) -> Option<Object> {
        self.program.find(name).map(as_loaded)
    }

    fn textures(&self) -> &[TextureAsset] {
        &self.textures
    }

    fn names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        self.program.names()
    }

    fn locate(&self, address: SegmentedAddr) -> Option<SourceLine> {
        let address = self.as_written(address)?;
        let stored = as_stored(address);
        let offset = address.offset().checked_sub(as_loaded(self.program.symbol_at(stored)?).address.offset())?;
        Some(SourceLine { offset, ..self.program.locate(stored)? })
    }
}
