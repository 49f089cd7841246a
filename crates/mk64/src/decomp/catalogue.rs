//! What a checkout says about the textures that it does not hold: their names, formats, sizes and places in the ROM.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use gfxlens_memory::SegmentedAddr;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny, MapAccess, Visitor};

use super::DecompError;
use crate::description::built_in_folders;
use crate::formats::BankOffset;
use crate::rom::Layout;
use crate::segments::SHARED;
use gfxlens_source::texels::Format;

/// Lists the PNGs that are not in any group, by path.
const STANDALONE_LIST: &str = "assets.json";
/// Gives each texture of the bank a symbol and a file.
const BANK_SOURCE: &str = "data/other_textures.s";
const SHARED_SYMBOLS: &str = "yamls/us/common_data.yml";
/// The groups, besides the tracks' own, that have textures in segment 3.
const ACTOR_GROUPS: [&str; 4] = ["trees", "finish_line_banner", "greenshell", "blueshell"];
/// The largest of these files is about a hundredth of this.
const LARGEST_LIST: u64 = 16 << 20;
/// A texture that someone has added has no place in the ROM, but its record needs an offset. This is past any ROM's.
const ADDED_TEXTURES: u32 = 0xC0_0000;

/// Where a texture is in the game's ROM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Bank(BankOffset),
    /// At this offset in a track's segment 6.
    TrackData {
        track: u8,
        offset: u32,
    },
    /// At this offset in segment 0xD.
    Shared(u32),
    /// Not in the ROM, or not known to be.
    Elsewhere,
}

/// A texture or a palette.
#[derive(Clone, Debug)]
pub(super) struct Texture {
    /// Its symbol, or failing that its file's name.
    pub(super) name: String,
    /// Where the decompilation extracts it to.
    pub(super) png: PathBuf,
    pub(super) format: Format,
    /// Width and height, if a list gives them.
    pub(super) dimensions: Option<[u32; 2]>,
    pub(super) origin: Origin,
    /// The name of its palette.
    pub(super) palette: Option<String>,
}

impl Texture {
    /// One that no list describes. `stem` is its path without the last extension, as in `textures/wall.ia16`.
    fn unlisted(root: &Path, name: &str, stem: &str) -> Self {
        let format = stem.rsplit_once('.').and_then(|(_, ending)| Format::named(ending)).unwrap_or(Format::Rgba16);
        let png = root.join(format!("{stem}.png"));
        Self { name: name.to_owned(), png, format, dimensions: None, origin: Origin::Elsewhere, palette: None }
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.dimensions.map(|dimensions| self.format.size(dimensions))
    }
}

pub(super) struct Catalogue {
    root: PathBuf,
    by_name: BTreeMap<String, Texture>,
}

#[derive(Deserialize)]
struct GroupEntry {
    output_dir: String,
    rom_offset: Option<String>,
    block_offset: Option<String>,
    width: Option<u32>,
    height: Option<u32>,
    #[serde(rename = "type")]
    format: String,
    tlut: Option<String>,
}

#[derive(Deserialize)]
struct StandaloneEntry {
    #[serde(default)]
    meta: Meta,
    #[serde(default)]
    offsets: Offsets,
}

/// Reads the entries for PNGs. The others, such as comments and sounds, have other forms.
struct Pngs;

impl<'a> Visitor<'a> for Pngs {
    type Value = HashMap<String, StandaloneEntry>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("assets by path")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = HashMap::new();
        while let Some(mut path) = map.next_key::<String>()? {
            if let Some(stem) = path.strip_suffix(".png") {
                path.truncate(stem.len());
                entries.insert(path, map.next_value()?);
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(entries)
    }
}

/// By path, less the `.png`.
struct Standalone(HashMap<String, StandaloneEntry>);

impl<'a> Deserialize<'a> for Standalone {
    fn deserialize<D: serde::Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Pngs).map(Self)
    }
}

#[derive(Default, Deserialize)]
struct Meta {
    dims: Option<[u32; 2]>,
}

#[derive(Default, Deserialize)]
struct Offsets {
    #[serde(default)]
    us: Vec<String>,
}

/// Opens a file that a checkout need not have.
pub(super) fn open_optional(path: &Path) -> Result<Option<File>, DecompError> {
    path.is_file().then(|| File::open(path).map_err(DecompError::unreadable(path))).transpose()
}

fn read_optional(path: &Path) -> Result<Option<String>, DecompError> {
    let Some(file) = open_optional(path)? else { return Ok(None) };
    let mut bytes = Vec::new();
    file.take(LARGEST_LIST).read_to_end(&mut bytes).map_err(DecompError::unreadable(path))?;
    Ok(Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{FEFF}').to_owned()))
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, DecompError> {
    let parsed = serde_json::from_str(read_optional(path)?.as_deref().unwrap_or("{}"));
    parsed.map_err(|cause| DecompError::AssetList { path: path.to_owned(), cause })
}

fn hexadecimal(text: &str) -> Option<u32> {
    text.parse().ok().map(|SegmentedAddr(number)| number)
}

fn in_bank(rom_offset: Option<&str>) -> Origin {
    let offset = rom_offset.and_then(hexadecimal).and_then(|offset| offset.checked_sub(Layout::US.bank));
    offset.map_or(Origin::Elsewhere, |offset| Origin::Bank(BankOffset(offset)))
}

/// Whether a path that a file of the checkout gives stays within the checkout.
fn stays_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, std::path::Component::Normal(_) | std::path::Component::CurDir))
}

impl Catalogue {
    pub(super) fn read(root: &Path) -> Result<Self, DecompError> {
        let mut catalogue = Self { root: root.to_owned(), by_name: BTreeMap::new() };
        for group in ACTOR_GROUPS {
            catalogue.read_group("assets", group, None)?;
        }
        for (id, dir) in (0..).zip(built_in_folders()) {
            catalogue.read_group("assets/courses", dir, Some(id))?;
        }
        catalogue.read_bank()?;
        Ok(catalogue)
    }

    fn read_group(&mut self, folder: &str, group: &str, track: Option<u8>) -> Result<(), DecompError> {
        let path = self.root.join(folder).join(format!("{group}.json"));
        for (name, entry) in read_json::<BTreeMap<String, GroupEntry>>(&path)? {
            let png = format!("{folder}/{}/{name}.png", entry.output_dir);
            let Some(format) = Format::named(&entry.format).filter(|_| stays_inside(&png)) else { continue };
            let origin = match (entry.block_offset.as_deref().and_then(hexadecimal), track) {
                (None, _) => in_bank(entry.rom_offset.as_deref()),
                (Some(offset), Some(track)) => Origin::TrackData { track, offset },
                (Some(offset), None) => Origin::Shared(offset),
            };
            let dimensions = entry.width.zip(entry.height).map(<[u32; 2]>::from);
            let (png, palette) = (self.root.join(png), entry.tlut);
            self.by_name.insert(name.clone(), Texture { name, png, format, dimensions, origin, palette });
        }
        Ok(())
    }

    fn read_bank(&mut self) -> Result<(), DecompError> {
        let Standalone(standalone) = read_json(&self.root.join(STANDALONE_LIST))?;
        let source = read_optional(&self.root.join(BANK_SOURCE))?.unwrap_or_default();
        let (mut label, mut added) = (None, (ADDED_TEXTURES..).step_by(4));
        for line in source.lines() {
            let mut words = line.split_ascii_whitespace();
            match (words.next(), words.next()) {
                (Some("glabel"), name) => label = name.filter(|&name| !self.by_name.contains_key(name)),
                (Some(".incbin"), Some(file)) => {
                    let stem = file.trim_matches('"').rsplit_once('.').map(|(stem, _)| stem);
                    let Some((name, stem)) = label.take().zip(stem.filter(|stem| stays_inside(stem))) else { continue };
                    let mut texture = Texture::unlisted(&self.root, name, stem);
                    if let Some(entry) = standalone.get(stem) {
                        texture.dimensions = entry.meta.dims;
                        texture.origin = in_bank(entry.offsets.us.first().map(String::as_str));
                    }
                    if let (Origin::Elsewhere, Some(offset)) = (texture.origin, added.next()) {
                        texture.origin = Origin::Bank(BankOffset(offset));
                    }
                    self.by_name.insert(name.to_owned(), texture);
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn named(&self, name: &str) -> Option<&Texture> {
        self.by_name.get(name)
    }

    /// The texture with this origin. Of two that overlap, it is the larger.
    pub(super) fn at(&self, origin: Origin) -> Option<&Texture> {
        self.by_name.values().filter(|texture| texture.origin == origin).max_by_key(|texture| texture.size())
    }

    /// The texture that a build would turn into this included file.
    pub(super) fn included_as(&self, include: &str) -> Option<Texture> {
        let stem = include.strip_suffix(".inc.c").filter(|stem| stays_inside(stem))?;
        let name = stem.rsplit('/').next()?.split('.').next()?;
        self.named(name).cloned().or_else(|| {
            let texture = Texture::unlisted(&self.root, name, stem);
            // Any size will do for a broken PNG, which is reported when its pixels are read.
            let dimensions = texture.png.is_file().then(|| image::image_dimensions(&texture.png).unwrap_or((1, 1)))?;
            Some(Texture { dimensions: Some(dimensions.into()), ..texture })
        })
    }

    /// The address of each object in segment 0xD, which the checkout describes but does not hold.
    pub(super) fn shared_symbols(&self) -> HashMap<String, SegmentedAddr> {
        let yaml = read_optional(&self.root.join(SHARED_SYMBOLS)).ok().flatten().unwrap_or_default();
        let (mut symbols, mut name) = (HashMap::new(), "");
        for (key, value) in yaml.lines().filter_map(|line| line.split_once(':')) {
            if !key.starts_with([' ', '\t']) {
                name = key;
            } else if let ("offset", Some(offset)) = (key.trim(), hexadecimal(value)) {
                symbols.insert(name.to_owned(), SHARED.at(offset));
            }
        }
        symbols
    }
}
