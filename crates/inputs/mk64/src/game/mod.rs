//! The way in: an input with its tracks.

mod base_rom;
mod rom_track;
mod tracks;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use gfxlens_scene::Executable;
use rayon::prelude::*;

pub(crate) use self::base_rom::BaseRom;
pub use self::base_rom::{base_rom_note, base_rom_of};
use self::rom_track::RomTrack;
pub use self::rom_track::RomTrackError;
use crate::assets::Assets;
use crate::course::{Course, MAX_WEIGHT, TooHeavy};
use crate::custom::{CustomCourse, CustomError};
use crate::decomp::{Checkout, DecompError};
use crate::description::{self, DescriptionError, Track};
use crate::rom::{Directory, Layout, Rom, RomError, RomSource, TRACK_COUNT};
use crate::script::{
    self, Command, DeriveError, Derived, ItemTable, Origin, Routines, Script, ScriptError, Setting, TableError,
};

/// An input that holds tracks.
pub struct Game {
    input: Input,
    /// `None` stands for the retail tracks.
    own_tracks: Option<Vec<Track>>,
    /// Where the image holds the scripts of its tracks, by id.
    stored_scripts: BTreeMap<u8, Range<u32>>,
    items: ItemTable,
    options: ScriptOptions,
    /// The track whose folder was opened.
    pub(crate) implied_track: Option<u8>,
    /// What draws its tracks in place of the interpreter.
    pub(crate) executable: Option<Executable>,
    /// What the user should hear of how a checkout was opened.
    pub(crate) notes: Vec<String>,
}

enum Input {
    Image(Rom),
    /// With a ROM to take textures from.
    Checkout(Box<Checkout>, Option<Rom>),
    /// With a ROM to take the shared models from.
    Custom(Box<CustomCourse>, Option<Rom>),
}

/// Which level scripts an input's tracks are loaded by, and how.
#[derive(Clone, Debug, Default)]
pub struct ScriptOptions {
    /// Runs in place of the script of whichever track is loaded.
    pub script: Option<Script>,
    /// The ROM offset of a script table, whose courses replace the input's tracks.
    pub script_table: Option<u32>,
    /// The ROM offset of the item table for those scripts.
    pub item_table: Option<u32>,
    /// Goes on past an unknown routine or item id, with a note.
    pub skip_unknown: bool,
    /// The routines that scripts can reach.
    pub routines: Routines,
}

/// Why an input cannot be opened, or a track cannot be found or loaded.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LoadError {
    #[error("there is no track `{name}`; {hint}")]
    NoSuchTrack { name: String, hint: String },
    #[error("a script table or an item table lies in a ROM, and this input is source")]
    TableWithoutRom,
    #[error("an item table is for scripts of one's own; give a script or a script table with it")]
    NeedlessItemTable,
    #[error(transparent)]
    TooHeavy(#[from] TooHeavy),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Custom(#[from] CustomError),
    #[error(transparent)]
    Derive(#[from] DeriveError),
    #[error(transparent)]
    Description(#[from] DescriptionError),
    #[error(transparent)]
    Rom(#[from] RomError),
    #[error(transparent)]
    RomTrack(#[from] RomTrackError),
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error(transparent)]
    Decomp(#[from] DecompError),
}

impl From<LoadError> for gfxlens_scene::Error {
    fn from(error: LoadError) -> Self {
        Self::input(error)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").finish_non_exhaustive()
    }
}

impl Game {
    fn new(input: Input, own_tracks: Option<Vec<Track>>) -> Self {
        let (stored_scripts, items, options, notes) = Default::default();
        Self { input, own_tracks, stored_scripts, items, options, implied_track: None, executable: None, notes }
    }

    /// A ROM of any version or hack, or a [packed](crate::pack) image, in any byte order.
    pub fn from_rom(source: impl Into<RomSource>) -> Result<Self, LoadError> {
        Self::from_rom_with(source, ScriptOptions::default())
    }

    /// The same [with scripts](Self::with_scripts). Given one, the ROM need not have the game's course table.
    pub fn from_rom_with(source: impl Into<RomSource>, mut options: ScriptOptions) -> Result<Self, LoadError> {
        let mut rom = Rom::with_layout(source.into(), Layout::NONE)?;
        let is_retail = match Directory::read(&rom)? {
            Some(directory) => {
                options.script_table.get_or_insert(directory.script_table);
                options.item_table.get_or_insert(directory.item_table);
                Ok(false)
            }
            None if options.script.is_some() || options.script_table.is_some() => Ok(rom.find_layout().is_ok()),
            None => rom.find_layout().map(|()| true),
        };
        let is_retail = rom.check_reads().and(is_retail)?;
        Self::new(Input::Image(rom), (!is_retail).then(|| vec![unnamed(0)])).with_scripts(options)
    }

    /// A checkout of the decompilation. `textures` supplies the texels and shared models that the source lacks.
    pub fn from_checkout(checkout: Checkout, textures: Option<Rom>) -> Self {
        Self::new(Input::Checkout(Box::new(checkout), textures), None)
    }

    /// A course of one's own. `shared` supplies the game's item boxes, banner and shadows.
    pub fn from_custom(course: CustomCourse, shared: Option<Rom>) -> Self {
        let track = course.track().clone();
        Self::new(Input::Custom(Box::new(course), shared), Some(vec![track]))
    }

    /// An image in the game's formats with one track, and that track's description in TOML.
    pub fn from_image(image: impl Into<Cow<'static, [u8]>>, description: &str) -> Result<Self, LoadError> {
        let track = Track::parse(description)?;
        let layout = track.image.ok_or(DescriptionError::Rule("`image` must say where the course table is"))?;
        Ok(Self::new(Input::Image(Rom::with_layout(RomSource::Bytes(image.into()), layout)?), Some(vec![track])))
    }

    /// Changes how the tracks are loaded.
    pub fn with_scripts(mut self, options: ScriptOptions) -> Result<Self, LoadError> {
        if let Some(offset) = options.script_table {
            let rom = self.rom().ok_or(LoadError::TableWithoutRom)?;
            let scripts = script::read_scripts(rom, offset)?;
            self.own_tracks = Some(scripts.iter().map(|(id, range)| self.slot_for(*id, range)).collect());
            self.stored_scripts = scripts.into_iter().collect();
        }
        if let Some(offset) = options.item_table {
            if options.script.is_none() && self.stored_scripts.is_empty() {
                return Err(LoadError::NeedlessItemTable);
            }
            self.items = ItemTable::read(self.rom().ok_or(LoadError::TableWithoutRom)?, offset)?;
        }
        Ok(Self { options, ..self })
    }

    /// The track that has this id so far, under the names that a stored script gives. Loading reports a broken script.
    fn slot_for(&self, id: u8, script: &Range<u32>) -> Track {
        let mut track = self.tracks().find(|track| track.id == id).cloned().unwrap_or_else(|| unnamed(id));
        for command in self.stored_script(script).unwrap_or_default().commands() {
            match command {
                Command::Name { text } => track.name = text.to_string(),
                Command::FileName { text } => track.dir = text.to_string(),
                _ => {}
            }
        }
        track
    }

    fn stored_script(&self, range: &Range<u32>) -> Result<Script, LoadError> {
        Ok(Script::from_bytes(&self.rom().ok_or(LoadError::TableWithoutRom)?.range(range.start, range.end)?)?)
    }

    /// The image that tracks are read from, unless they come from source.
    pub fn rom(&self) -> Option<&Rom> {
        if let Input::Image(rom) = &self.input { Some(rom) } else { None }
    }

    /// Whether the input is an image without the game's course table, such as a packed one.
    pub fn has_scripts_only(&self) -> bool {
        self.rom().is_some_and(|rom| rom.layout() == Layout::NONE)
    }

    /// The tracks by id. Each description is parsed as the iterator reaches it.
    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        let retail = if self.own_tracks.is_some() { 0 } else { TRACK_COUNT as u8 };
        self.own_tracks
            .iter()
            .flatten()
            .chain((0..retail).filter_map(|id| -> Option<&Track> { description::built_in(id) }))
    }

    /// Loads one of the [tracks](Self::tracks).
    pub fn load(&self, track: &Track, mirror: bool) -> Result<Course, LoadError> {
        self.with_origin(track, |origin| {
            let ScriptOptions { skip_unknown, ref routines, .. } = self.options;
            let is_derived = self.options.script.is_none() && !self.stored_scripts.contains_key(&track.id);
            let setting =
                Setting { origin, slot: track, is_derived, items: &self.items, routines, skip_unknown, mirror };
            let mut course = match self.rom_track(track)? {
                Some(in_rom) => in_rom.load(setting)?,
                None => run(self.script_from(origin, track)?, setting)?,
            };
            course.executable = self.executable.clone();
            Ok(course)
        })
    }

    /// Loads tracks on rayon's threads, a few at a time and only as the iterator advances. A small image can describe
    /// many large courses, so it ends with an error once they are too much to hold.
    pub fn load_all<'a>(
        &'a self,
        tracks: &'a [&Track],
        mirror: bool,
    ) -> impl Iterator<Item = Result<Course, LoadError>> + 'a {
        let load = move |tracks: &[&Track]| tracks.par_iter().map(|track| self.load(track, mirror)).collect::<Vec<_>>();
        let loaded = tracks.chunks(rayon::current_num_threads()).flat_map(load);
        loaded.scan(Some(0), |total, course| {
            // The course that passes the limit is kept, so that any one can be loaded.
            let before = total.take()?;
            if before > MAX_WEIGHT {
                return Some(Err(TooHeavy::Together.into()));
            }
            *total = Some(before + course.as_ref().map_or(0, |course| course.weight));
            Some(course)
        })
    }

    /// The script that loads one of the [tracks](Self::tracks).
    pub fn script_of(&self, track: &Track) -> Result<Script, LoadError> {
        self.with_origin(track, |origin| match self.rom_track(track)? {
            Some(in_rom) => Ok(in_rom.script()?.script),
            None => Ok(self.script_from(origin, track)?.script),
        })
    }

    /// `None` unless the input is a ROM of the game, and the track is loaded as the game would.
    fn rom_track(&self, track: &Track) -> Result<Option<RomTrack<'_>>, LoadError> {
        let is_the_games_own = self.own_tracks.is_none() && self.options.script.is_none();
        self.rom().filter(|_| is_the_games_own).map(|rom| RomTrack::new(rom, track)).transpose()
    }

    fn script_from(&self, origin: Origin, track: &Track) -> Result<Derived, LoadError> {
        let script = match (&self.options.script, self.stored_scripts.get(&track.id), origin) {
            (Some(script), ..) => script.clone(),
            (None, Some(range), _) => self.stored_script(range)?,
            (None, None, Origin::Image(rom)) => return Ok(script::for_image(rom, track)?),
            (None, None, Origin::Source(assets)) => return Ok(script::for_source(assets, track)?),
        };
        Ok(Derived { script, left_out: Vec::new() })
    }

    fn with_origin<T>(&self, track: &Track, work: impl FnOnce(Origin) -> Result<T, LoadError>) -> Result<T, LoadError> {
        let (rom, result) = match &self.input {
            Input::Image(rom) => (Some(rom), work(Origin::Image(rom))),
            Input::Checkout(checkout, rom) => {
                let mut assets = checkout.load(track, rom.as_ref())?.assets;
                assets.notes.splice(..0, self.notes.iter().cloned());
                (rom.as_ref(), work(Origin::Source(&assets)))
            }
            Input::Custom(course, rom) => (rom.as_ref(), work(Origin::Source(&course.link(rom.as_ref())?))),
        };
        rom.map_or(Ok(()), Rom::check_reads)?;
        result
    }
}

impl Course {
    /// Loads a track that has been linked from source.
    pub fn from_assets(assets: &Assets, track: &Track, mirror: bool) -> Result<Self, LoadError> {
        let (items, routines) = (&ItemTable::default(), &Routines::default());
        let origin = Origin::Source(assets);
        let setting = Setting { origin, slot: track, is_derived: true, items, routines, skip_unknown: false, mirror };
        run(script::for_source(assets, track)?, setting)
    }
}

fn run(Derived { script, left_out }: Derived, setting: Setting) -> Result<Course, LoadError> {
    Ok(Course::new(script::run(&script, setting)?, left_out, setting)?)
}

fn unnamed(id: u8) -> Track {
    Track::blank(id, &format!("Course {id}"), &format!("course_{id}"))
}
