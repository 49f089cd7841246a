//! The names and the source lines behind addresses.

use gfxlens_gbi::memory::SegmentedAddr;

use crate::text::did_you_mean;
use crate::{Error, SourceLine};

/// Leads from names to addresses and back, for an input that is source.
pub trait Symbols: Send + Sync {
    /// The object with this name.
    fn find(&self, name: &str) -> Option<Object>;

    /// Every name that [`find`](Self::find) knows, in any order.
    fn names(&self) -> Box<dyn Iterator<Item = &str> + '_>;

    /// Where the byte at `address` was written.
    fn locate(&self, address: SegmentedAddr) -> Option<SourceLine>;

    /// The textures and palettes that come from outside the C source.
    fn textures(&self) -> &[TextureAsset] {
        &[]
    }

    /// The one that holds the byte at `address`.
    fn texture_at(&self, address: SegmentedAddr) -> Option<&TextureAsset> {
        self.textures().iter().find(|texture| address.0.wrapping_sub(texture.place.address.0) < texture.place.size)
    }

    /// Why the command at an address points at nothing and what to do about it, if the source knows.
    fn explain_missing(&self, _command: SegmentedAddr) -> Option<String> {
        None
    }
}

/// A named array or structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object {
    /// Its first byte.
    pub address: SegmentedAddr,
    /// Its length in bytes.
    pub size: u32,
}

/// A texture that the source refers to, and does not spell out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextureAsset {
    /// Its symbol; empty if the source does not list it.
    pub name: String,
    /// Where it is loaded.
    pub place: Object,
    /// Whether its texels are made up, from its name and from how it is used.
    pub is_stand_in: bool,
    /// For a stand-in: the bits that were flipped in its plain pattern, so that no other name gives the same texels.
    pub mark: Vec<u8>,
}

impl TextureAsset {
    /// Puts its [mark](Self::mark) on its texels, or takes it off.
    pub fn flip_mark(&self, texels: &mut [u8]) {
        for (byte, flips) in texels.iter_mut().zip(&self.mark) {
            *byte ^= flips;
        }
    }
}

/// The address of a symbol in the first table that has it, or else the address that the text spells: `07003508`.
/// `owner` names the level that the tables are of, if it has a name.
pub fn address_of(place: &str, tables: &[&dyn Symbols], owner: Option<&str>) -> Result<SegmentedAddr, Error> {
    if let Some(object) = tables.iter().find_map(|symbols| symbols.find(place)) {
        return Ok(object.address);
    }
    place.parse().map_err(|not_an_address| {
        let owner = owner.unwrap_or("this input").to_owned();
        match did_you_mean(place, tables.iter().flat_map(|symbols| symbols.names())) {
            Some(hint) => Error::MistypedSymbol { owner, name: place.to_owned(), hint },
            None if tables.is_empty() => Error::NoSymbols(not_an_address),
            None => Error::NoSuchSymbol { owner, not_an_address },
        }
    })
}
