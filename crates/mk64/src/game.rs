//! The way in: an input with its tracks.

use std::borrow::Cow;

use gfxlens_memory::SegmentedAddr;

use crate::course::{Course, ListError};
use crate::decomp::{Checkout, DecompError};
use crate::description::{self, DescriptionError, Track};
use crate::rom::{Rom, RomError, TRACK_COUNT};
use crate::script::{Origin, ScriptError};

/// A name at least this similar to a track's is offered as a near match.
const NEAR_MATCH: f64 = 0.6;

/// An input that holds tracks.
pub struct Game(Input);

enum Input {
    Rom(Rom),
    Described(Rom, Box<Track>),
    /// With a ROM to take textures from.
    Checkout(Box<Checkout>, Option<Rom>),
}

/// Why an input cannot be opened, or a track cannot be found or loaded.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LoadError {
    #[error("there is no track `{name}`; {hint}")]
    NoSuchTrack { name: String, hint: String },
    #[error("the source does not define `{0}`, which the game's code uses; if you renamed it, restore the name")]
    MissingSymbol(String),
    #[error("the section table at {at} has {sections} sections, but it needs 1 to 254; check its size, or `sections`")]
    SectionCount { at: SegmentedAddr, sections: usize },
    #[error("{0}, where the game's code expects one; this version or hack has rearranged the track")]
    Mismatch(ListError),
    #[error("the track description is not valid: {0}")]
    Description(&'static str),
    #[error(transparent)]
    Toml(#[from] DescriptionError),
    #[error(transparent)]
    Rom(#[from] RomError),
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error(transparent)]
    Decomp(#[from] DecompError),
}

impl Game {
    /// A ROM of any version or hack, in any byte order.
    pub fn from_rom(bytes: Vec<u8>) -> Result<Self, LoadError> {
        Ok(Self(Input::Rom(Rom::open(bytes)?)))
    }

    /// A checkout of the decompilation. `textures` supplies the texels and shared models that the source lacks.
    pub fn from_checkout(checkout: Checkout, textures: Option<Rom>) -> Self {
        Self(Input::Checkout(Box::new(checkout), textures))
    }

    /// An image in the game's formats with one track, and that track's description in TOML.
    pub fn from_image(image: impl Into<Cow<'static, [u8]>>, description: &str) -> Result<Self, LoadError> {
        let track = Track::parse(description)?;
        let layout = track.image.ok_or(LoadError::Description("`image` must say where the course table is"))?;
        Ok(Self(Input::Described(Rom::with_layout(image.into(), layout)?, Box::new(track))))
    }

    /// The image that tracks are read from, unless they come from source.
    pub fn rom(&self) -> Option<&Rom> {
        match &self.0 {
            Input::Rom(rom) | Input::Described(rom, _) => Some(rom),
            Input::Checkout(..) => None,
        }
    }

    fn own_track(&self) -> Option<&Track> {
        match &self.0 {
            Input::Described(_, track) => Some(track),
            _ => None,
        }
    }

    /// The tracks by id. Each description is parsed as the iterator reaches it.
    pub fn tracks(&self) -> impl Iterator<Item = &Track> {
        let retail = if self.own_track().is_some() { 0 } else { TRACK_COUNT as u8 };
        self.own_track().into_iter().chain((0..retail).filter_map(|id| -> Option<&Track> { description::built_in(id) }))
    }

    /// Finds a track by its id, in decimal or with `0x`, or by its name in any case and punctuation.
    pub fn find_track(&self, name: &str) -> Result<&Track, LoadError> {
        let wanted = letters_and_digits(name);
        let id = match name.trim().to_ascii_lowercase().strip_prefix("0x") {
            Some(digits) => u8::from_str_radix(digits, 16).ok(),
            None => name.trim().parse().ok(),
        };
        let is_named = |name: &str| letters_and_digits(name) == wanted;
        let found = match self.own_track() {
            Some(track) => (id == Some(track.id) || is_named(&track.name) || is_named(&track.dir)).then_some(track),
            // A retail track's folder is its name without the punctuation, so no other description need be parsed.
            None => id
                .or_else(|| description::built_in_folders().position(is_named).map(|id| id as u8))
                .and_then(description::built_in),
        };
        found.ok_or_else(|| LoadError::NoSuchTrack { name: name.to_owned(), hint: self.hint(&wanted) })
    }

    fn hint(&self, wanted: &str) -> String {
        let is_near = |track: &&Track| {
            let name = letters_and_digits(&track.name);
            wanted.len() > 2 && name.contains(wanted) || strsim::normalized_levenshtein(&name, wanted) >= NEAR_MATCH
        };
        let label = |track: &Track| format!("{} ({})", track.name, track.id);
        match self.tracks().filter(is_near).map(label).collect::<Vec<_>>() {
            near if near.is_empty() => {
                format!("choose from {}", self.tracks().map(label).collect::<Vec<_>>().join(", "))
            }
            near => format!("did you mean {}?", near.join(" or ")),
        }
    }

    /// Loads one of the [tracks](Self::tracks).
    pub fn load(&self, track: &Track, mirror: bool) -> Result<Course, LoadError> {
        match &self.0 {
            Input::Rom(rom) | Input::Described(rom, _) => Course::load(Origin::Image(rom), track, mirror),
            Input::Checkout(checkout, rom) => {
                Course::from_assets(&checkout.load(track, rom.as_ref())?.assets, track, mirror)
            }
        }
    }
}

fn letters_and_digits(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
