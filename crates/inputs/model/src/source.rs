//! Compiles a model's files, and puts them into memory.

use std::path::Path;

use gfxlens_c_source::{self as source, Contents, Problem, Program, Scope};
use gfxlens_files::Files;
use gfxlens_gbi::memory::{PhysicalAddr, RDRAM_SIZE, Rdram, Segment, SegmentedAddr};
use gfxlens_gbi::{COMMAND_SIZE, Command, GeometryMode, Microcode};
use gfxlens_scene::stage::{DATA_START, NOWHERE};
use gfxlens_scene::text::did_you_mean;
use gfxlens_scene::{Options, UCODE};

use crate::Error;
use crate::keys::{DEFINE, Define, INCLUDE, WITH};

/// The model lies in segment 0, because a symbol's address must be physical to
/// serve as a segment's base, and because the other segments are the game's to set.
const BASE: u32 = DATA_START.get();
const MAX_DATA: usize = RDRAM_SIZE - BASE as usize;
/// Texture loads often read a little more than they use.
const ROOM_FOR_LONG_LOADS: usize = 0x1000;
/// In the order in which they are tried. F3DEX2 has all that the next four have, but for a few macros.
const CANDIDATES: [Microcode; 7] = [
    Microcode::F3dex2,
    Microcode::F3dex,
    Microcode::Fast3d,
    Microcode::F3dex095,
    Microcode::F3dzex,
    Microcode::F3dex3,
    Microcode::S2dex2,
];
/// Takes the place of the first for lists that set `G_LIGHTING_POSITIONAL`.
const WITH_POINT_LIGHTS: Microcode = Microcode::F3dzex208;

/// Linked C files.
#[derive(Debug)]
pub struct Source {
    pub(crate) program: Program,
    pub(crate) rdram: Rdram,
    pub(crate) options: Options,
    pub(crate) microcode: Microcode,
    pub(crate) lists: Vec<List>,
}

/// An array of `Gfx`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    /// Its symbol.
    pub name: String,
    /// Its first command.
    pub address: SegmentedAddr,
    /// How many commands it has.
    pub commands: usize,
    /// Whether another list refers to it.
    pub is_called: bool,
}

impl Source {
    /// Compiles `path` and the options' further sources. Unless the microcode is given, it is the first in
    /// which every macro can be encoded and every list written as numbers makes sense.
    pub(crate) fn compile(path: &Path, options: &Options, files: &Files) -> Result<Self, Error> {
        let defines: Vec<Define> = options.all(&DEFINE);
        let by_macro = Microcode::for_build(|name| defines.iter().any(|define| define.name == name));
        if let Some(microcode) = options.get(&UCODE).or(by_macro) {
            return Self::compile_for(path, options, microcode, files);
        }
        let suits = |outcome: &Result<Self, Error>| match outcome {
            Ok(model) => model.makes_sense(),
            Err(Error::Source(error)) => !matches!(
                error.problem(),
                Problem::Unencodable { .. }
                    | Problem::UnknownMacro(_)
                    | Problem::NotConstant(_)
                    | Problem::ErrorDirective(_)
            ),
            Err(_) => true,
        };
        let [first, others @ ..] = CANDIDATES;
        let first = Self::compile_for(path, options, first, files);
        if first.as_ref().is_ok_and(Self::asks_for_point_lights)
            && let Ok(model) = Self::compile_for(path, options, WITH_POINT_LIGHTS, files)
        {
            return Ok(model);
        }
        if suits(&first) {
            return first;
        }
        let mut others = others.into_iter().map(|microcode| Self::compile_for(path, options, microcode, files));
        others.find(|outcome| outcome.is_ok() && suits(outcome)).unwrap_or(first)
    }

    fn compile_for(path: &Path, options: &Options, microcode: Microcode, files: &Files) -> Result<Self, Error> {
        let sources = || std::iter::once(path.to_owned()).chain(options.paths(&WITH));
        let compiling = source::Options {
            scope: Scope::Graphics,
            include_folders: options.paths(&INCLUDE),
            source_folders: sources().map(|source| source.with_file_name("")).collect(),
            defines: options.all(&DEFINE).into_iter().map(|Define { name, value }| (name, value)).collect(),
            files: files.clone(),
            ..source::Options::new(microcode)
        };
        let placed = sources().map(|source| (SegmentedAddr(BASE), source));
        let program = source::build(placed, &compiling, MAX_DATA >> 20, |_| Some(SegmentedAddr(NOWHERE)))?;

        let mut bytes = program.segment(Segment::new(0)).get(BASE as usize..).unwrap_or_default().to_vec();
        bytes.resize((bytes.len() + ROOM_FOR_LONG_LOADS).min(MAX_DATA), 0);
        let mut rdram = Rdram::new();
        rdram.write(PhysicalAddr::new(BASE), &bytes);

        let lists = crate::lists::of(&program, &rdram);
        if lists.is_empty() {
            return Err(Error::NoLists);
        }
        Ok(Self { program, rdram, options: options.clone(), microcode, lists })
    }

    fn asks_for_point_lights(&self) -> bool {
        let asks = |command| matches!(command, Command::GeometryMode { set, .. } if set.contains(GeometryMode::LIGHTING_POSITIONAL));
        self.makes_sense() && self.lists.iter().flat_map(|list| self.commands_of(list)).any(asks)
    }

    fn makes_sense(&self) -> bool {
        let mut commands = self.lists.iter().flat_map(|list| self.commands_of(list));
        let is_senseless = |command| match command {
            Command::Vertices { first, count, .. } => {
                usize::from(first) + usize::from(count) > self.microcode.row().vertex_slots
            }
            _ => matches!(command, Command::Unknown { .. } | Command::Ignored { .. }),
        };
        !commands.any(is_senseless)
            && self.lists.iter().flat_map(|list| self.commands_of(list).last()).any(|last| last == Command::End)
    }

    pub(crate) fn commands_of(&self, list: &List) -> impl Iterator<Item = Command> {
        let start = list.address;
        (0..list.commands).filter_map(move |index| self.command_at(start.plus((index * COMMAND_SIZE) as u32)))
    }

    pub(crate) fn command_at(&self, address: SegmentedAddr) -> Option<Command> {
        let word = self.rdram.read_array(PhysicalAddr::new(address.0)).ok()?;
        Some(self.microcode.decode(u64::from_be_bytes(word)))
    }

    /// What the lists are compiled for.
    pub fn microcode(&self) -> Microcode {
        self.microcode
    }

    /// Every list, in source order.
    pub fn lists(&self) -> &[List] {
        &self.lists
    }

    /// The error for a name that is none of the symbols that hold `contents`, or of any symbols.
    pub(crate) fn no_such(&self, name: &str, contents: Option<Contents>) -> Error {
        let symbols = self.program.symbols().filter(|symbol| contents.is_none_or(|it| it == symbol.contents));
        let hint = did_you_mean(name, symbols.map(|symbol| symbol.name));
        let hint = hint.unwrap_or_else(|| "`gfxlens info` shows the lists that are drawn".to_owned());
        let kind = if contents.is_some() { "display list" } else { "symbol" };
        Error::NoSuchSymbol { kind, name: name.to_owned(), hint }
    }
}
