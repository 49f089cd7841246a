//! The kinds of input that hold tracks, and their options.

use std::path::{Path, PathBuf};

use gfxlens_files::paths::resolve;
use gfxlens_files::{Files, MAX_FILE_MIB, decode_text, text_of};
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_scene::view::{CAMERA, EYE, FACING, LIST, LOOK_AT, MIRROR, PLAYERS, ROTATE, SECTION, TICK, TRACK, WHOLE};
use gfxlens_scene::{BINARY_KEYS, Candidate, Error, Executable, Foreign, Form, Key, Kind, Opened, Options};

use crate::custom::CustomCourse;
use crate::decomp::{Checkout, DecompError, Part};
use crate::game::{BaseRom, Game, LoadError, ScriptOptions};
pub use crate::game::{base_rom_note, base_rom_of};
use crate::rom::{ByteOrder, Rom, RomError, RomSource};
use crate::script::Script;

/// A folder that has this file stands for it.
const COURSE_FILE: &str = "course.toml";
/// Little of a large ROM is needed, so its file stays open. A suite may name more small images than files can be open.
const MAX_HELD_ROM: u64 = 1 << 20;

/// A ROM of any version or hack, or a packed image.
pub static ROM_IMAGE: Kind = Kind {
    id: "rom",
    description: "a ROM",
    keys: &[VIEWS, BINARY_KEYS, &[&SCRIPT, &SCRIPT_TABLE, &ITEM_TABLE, &SKIP_UNKNOWN]],
    recognises: |candidate| Ok(is_rom(candidate.path, candidate.files)),
    open: |candidate, options| {
        let source = rom_source(candidate.path, candidate.files)?;
        opened(&candidate, options, |scripts| Game::from_rom_with(source, scripts))
    },
};

/// A `course.toml`, or its folder.
pub static COURSE: Kind =
    Kind { id: "custom", description: "a course.toml", keys: SOURCE_KEYS, recognises: is_course, open: open_course };

/// A checkout of the decompilation, or a track in one.
pub static CHECKOUT: Kind = Kind {
    id: "checkout",
    description: "a checkout of the decompilation",
    keys: &[VIEWS, BINARY_KEYS, &[&ROM, &NO_BASE_ROM, &SCRIPT, &SKIP_UNKNOWN]],
    recognises: |candidate| Ok(checkout_at(candidate)?.is_some()),
    open: open_checkout,
};

static VIEWS: &[&Key] =
    &[&TRACK, &CAMERA, &ROTATE, &SECTION, &FACING, &EYE, &LOOK_AT, &WHOLE, &LIST, &MIRROR, &PLAYERS, &TICK];
static SOURCE_KEYS: &[&[&Key]] = &[VIEWS, BINARY_KEYS, &[&ROM, &SCRIPT, &SKIP_UNKNOWN]];

/// The ROM that supplies what source lacks.
pub static ROM: Key = Key::path("rom", "FILE", "Takes the textures and shared models that source lacks from this ROM");
/// Keeps a checkout from taking its base ROM for that.
pub static NO_BASE_ROM: Key =
    Key::flag("no_base_rom", "Takes nothing from a checkout's baserom.us.z64, as a suite does");
static SCRIPT: Key = Key::path("script", "FILE", "Loads the track by this level script, in text or binary");
static SCRIPT_TABLE: Key = Key {
    conflicts: &["script"],
    ..rom_offset("script_table", "Loads the courses of the script table at this ROM offset")
};
static ITEM_TABLE: Key = rom_offset("item_table", "Takes the scripts' item ids from the table at this ROM offset");
static SKIP_UNKNOWN: Key = Key::flag("skip_unknown", "Skips a script's unknown routines and item ids, with a note");

const fn rom_offset(name: &'static str, help: &'static str) -> Key {
    let check = |text: &str| match text.trim().parse::<SegmentedAddr>() {
        Ok(_) => Ok(()),
        Err(_) => Err("write the offset in hexadecimal, as 0xC00000 or C00000".to_owned()),
    };
    Key { form: Form::Address, check, ..Key::new::<SegmentedAddr>(name, "OFFSET", help) }
}

/// Opens a game with the scripts that the options and the candidate's hooks give.
pub fn opened(
    candidate: &Candidate,
    options: &Options,
    open: impl FnOnce(ScriptOptions) -> Result<Game, LoadError>,
) -> Result<Opened, Error> {
    let mut scripts = candidate.hooks.downcast_ref::<ScriptOptions>().cloned().unwrap_or_default();
    if let Some(path) = options.path(&SCRIPT) {
        scripts.script = Some(read_script(&path, candidate.files)?);
    }
    let offset = |key| options.get(key).map(|SegmentedAddr(offset)| offset);
    scripts.script_table = offset(&SCRIPT_TABLE).or(scripts.script_table);
    scripts.item_table = offset(&ITEM_TABLE).or(scripts.item_table);
    scripts.skip_unknown |= options.is_on(&SKIP_UNKNOWN);
    let mut game = open(scripts).map_err(|cause| Error::opening(candidate.path, cause))?;
    game.executable = Executable::from_options(options, candidate.files)?;
    Ok(Opened::Many(Box::new(game)))
}

/// Reads a script from a file in either form.
pub fn read_script(path: &Path, files: &Files) -> Result<Script, Error> {
    Script::parse(&files.read(path)?).map_err(|cause| Error::opening(path, cause))
}

/// The `course.toml` that a folder stands for.
pub fn description_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(COURSE_FILE)).filter(|description| description.is_file())
}

/// Whether a path, with its links followed, can be nothing but a ROM, a checkout or a course.
pub fn is_plainly_tracks(path: &Path) -> bool {
    let real = resolve(description_in(path).as_deref().unwrap_or(path));
    real.is_dir() || real.ends_with(COURSE_FILE) || is_rom(&real, &Files::default())
}

fn is_rom(path: &Path, files: &Files) -> bool {
    files.read_start::<4>(path).is_some_and(|magic| ByteOrder::of(&magic).is_some())
}

fn rom_source(path: &Path, files: &Files) -> Result<RomSource, Error> {
    let (file, len) = files.open(path, MAX_FILE_MIB)?;
    Ok(if len > MAX_HELD_ROM { file.into() } else { files.read(path)?.into() })
}

fn supplying_rom(options: &Options, files: &Files) -> Result<Option<Rom>, Error> {
    let Some(path) = options.path(&ROM) else { return Ok(None) };
    if !is_rom(&path, files) {
        return Err(match Foreign::of(&files.read(&path)?) {
            None | Some(Foreign::Text) => Error::opening(&path, RomError::NotARom),
            Some(what) => Error::Foreign { path, what },
        });
    }
    Rom::open(rom_source(&path, files)?).map(Some).map_err(|cause| Error::opening(&path, cause))
}

fn is_course(candidate: &Candidate) -> Result<bool, Error> {
    if description_in(candidate.path).is_some() {
        return Ok(true);
    }
    let bytes = candidate.bytes()?;
    // One that has the name and lacks the keys is broken, and its parser will say where.
    let has_the_name = candidate.path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(COURSE_FILE));
    Ok(has_the_name && Foreign::of(bytes) == Some(Foreign::Text)
        || text_of(bytes).is_some_and(|text| CustomCourse::is_description(&text)))
}

fn open_course(candidate: Candidate, options: &Options) -> Result<Opened, Error> {
    let path = description_in(candidate.path).unwrap_or_else(|| candidate.path.to_owned());
    let course = CustomCourse::open(&path, &decode_text(&candidate.files.read(&path)?), candidate.files);
    let course = course.map_err(|cause| Error::opening(&path, cause))?;
    let rom = supplying_rom(options, candidate.files)?;
    opened(&candidate, options, |scripts| Game::from_custom(course, rom).with_scripts(scripts))
}

/// Any other file in a checkout is left to the other kinds, which draw that very file.
fn checkout_at(candidate: &Candidate) -> Result<Option<(Checkout, Part)>, Error> {
    let Candidate { path, files, .. } = *candidate;
    let Some(checkout) = Checkout::containing(path, files) else { return Ok(None) };
    match checkout.part_at(path) {
        None if path.is_dir() => {
            Err(Error::input(DecompError::OtherFolder { path: path.to_owned(), root: resolve(checkout.root()) }))
        }
        part => Ok(part.map(|part| (checkout, part))),
    }
}

fn open_checkout(candidate: Candidate, options: &Options) -> Result<Opened, Error> {
    let gone = || Error::Foreign { path: candidate.path.to_owned(), what: Foreign::Folder };
    let (checkout, part) = checkout_at(&candidate)?.ok_or_else(gone)?;
    let seeks_base_rom = !options.has(&ROM) && !options.is_on(&NO_BASE_ROM);
    let base = if seeks_base_rom { BaseRom::of(&checkout, candidate.files) } else { BaseRom::default() };
    let rom = supplying_rom(options, candidate.files)?.or(base.found.map(|(rom, _)| rom));
    let mut game = Game::from_checkout(checkout, rom);
    game.notes = base.notes;
    if let Part::Track(id) = part {
        game.implied_track = Some(id);
    }
    opened(&candidate, options, |scripts| game.with_scripts(scripts))
}
