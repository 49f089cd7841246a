//! Whether a track would build and run: what the decompilation's build and the game's code ask of its source.

mod code;
mod functions;
mod known_code;
mod numbers;
mod outline;
mod packing;
mod sizes;
mod texture_script;
mod vertices;

use std::collections::BTreeSet;

use gfxlens_c_source::{Location, Program};
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::{SourceLine, Symbols};

pub(super) use self::code::CodeFiles;
use self::code::Digest;
use self::functions::Functions;
use self::packing::PackerSource;
use self::sizes::Headers;
pub(super) use self::sizes::check_stored_sizes;
use super::Checkout;
use super::metadata::{Array, Metadata};
use super::textures::Slot;
use crate::build_report::{BuildReport, ChangedCode};
use crate::description::Track;
use crate::formats::{Record, TextureRecord};
use crate::segments::OFFSETS;

/// Garbage has a fault in every command. Past this many of one kind, the rest are dropped.
const MAX_FAULTS: usize = 1000;

/// What is known of the unedited game. Tests give those of a made-up one.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Tables {
    pub code: &'static str,
    pub vertices: &'static str,
}

impl Tables {
    pub(super) const RETAIL: Self =
        Self { code: include_str!("../../../data/code.txt"), vertices: include_str!("../../../data/vertices.txt") };
}

/// What the rest of a checkout says about one track. It can be read while the track is compiled.
pub(super) struct BuildChecks<'a> {
    checkout: &'a Checkout,
    track: &'a Track,
    functions: Functions<'a>,
    packer: PackerSource,
    headers: Headers,
    pub(super) metadata: Metadata,
}

/// A track as the build leaves it.
pub(super) struct BuiltTrack {
    /// The vertices that the game expands, as stored.
    pub(super) stored_vertices: Vec<u8>,
    /// Segment 7, as the game unpacks it.
    pub(super) lists: Vec<u8>,
    /// For each of its commands, the index of the source's that it comes from. Empty if those are the same.
    pub(super) list_sources: Vec<usize>,
    pub(super) report: BuildReport,
}

impl<'a> BuildChecks<'a> {
    pub(super) fn read(checkout: &'a Checkout, track: &'a Track) -> Self {
        let dir = &track.dir;
        let (functions, packer) = (Functions::read(checkout, dir), PackerSource::read(checkout));
        Self {
            checkout,
            track,
            functions,
            packer,
            headers: Headers::read(checkout, dir),
            metadata: Metadata::read(&checkout.tree, dir),
        }
    }

    /// The hashes of the track's functions and of the packer, and its part of `data/vertices.txt`.
    pub(super) fn record(&self, program: &Program) -> [String; 2] {
        [self.functions.record() + &self.packer.record(), vertices::record(&self.track.dir, program)]
    }

    /// `textures` are those of segment 5.
    pub(super) fn build(&self, program: &Program, textures: &[Slot]) -> BuiltTrack {
        let mut report = BuildReport { is_of_a_checkout: true, ..BuildReport::default() };
        let (lists, list_sources) = self.packer.pack(&self.track.dir, program, &mut report);
        packing::check_alphas(program, &mut report);
        self.functions.check(program, textures, &mut report);
        report.other_lists = self.other_lists(program);
        vertices::check(self.checkout.tables.vertices, &self.track.dir, program, &mut report);
        let stored_vertices = self.headers.loaded_vertices(program, &mut report).to_vec();
        self.headers.check_room_for_lists(program, &mut report);
        self.report_departures(&mut report);
        sizes::check_room_for_paths(&self.metadata, program, &mut report);
        texture_script::check(self.checkout, &self.track.dir, program, textures, &mut report);
        BuiltTrack { stored_vertices, lists, list_sources, report }
    }

    fn report_departures(&self, report: &mut BuildReport) {
        for (Array { items, line }, message) in self.metadata.departures(self.track) {
            let [id, hash] = [&line.symbol, &items.join(" ")].map(|text| Digest::of(text).finish());
            report.changed_code.push(ChangedCode { message, line, id, hash });
        }
    }

    fn other_lists(&self, program: &Program) -> Vec<String> {
        let described = self.track.steps().filter_map(|step| Some(&step.call.as_ref()?.symbol.as_ref()?.name));
        let names: BTreeSet<_> = described.chain(self.functions.other_lists()).collect();
        names.into_iter().filter(|name| program.find(name).is_some()).cloned().collect()
    }
}

/// What the decompilation calls the list that has this offset in the game's segment 7.
fn packed_list_name(dir: &str, offset: &str) -> String {
    format!("d_course_{dir}_packed_dl_{offset}")
}

fn line_of(symbol: &str, location: &Location) -> SourceLine {
    SourceLine { symbol: symbol.to_owned(), offset: 0, file: location.path.to_path_buf(), line: location.line }
}

/// The line of a record in the list of textures.
fn line_of_texture(program: &Program, index: usize) -> Option<SourceLine> {
    line_at(program, OFFSETS.at((index * TextureRecord::SIZE) as u32))
}

/// The line of a track's source that gives a byte. Padding has none.
fn line_at(program: &Program, address: SegmentedAddr) -> Option<SourceLine> {
    Symbols::locate(program, address)
}
