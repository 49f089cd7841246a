//! The state in which a primitive is drawn, and the commands that set it.

use std::collections::BTreeMap;

use gfxlens::layers::as_text;
use gfxlens::layers::gbi::rdp::{self, Item, TextureRectangle, Tile, TileAxis, TileRegion};
use gfxlens::layers::gbi::{Command, Field, GeometryMode, ModeHalf, other_mode};
use gfxlens::layers::rdp::{Load, LoadKind};
use gfxlens::layers::rsp::{Observer, Origin, State};
use gfxlens::{SegmentedAddr, Site, layers};
use gfxlens_macros::{combiner_text, geometry_mode_text, other_mode_text, render_mode_text, texel_format_text};
use serde::Serialize;

use crate::Inspection;

pub(super) const COPY_CYCLE: u32 = 2;
const TWO_CYCLE: u32 = 1;
const TEXTURE_MEMORY_WORDS: usize = 512;
/// Palettes start here, and each of the sixteen small ones has 16 words.
const PALETTE_WORD: usize = 256;

/// The other modes to report, and whether each matters only to textures.
const OTHER_MODES: [(&str, Field, bool); 8] = [
    ("cycle type", other_mode::CYCLE_TYPE, false),
    ("render mode", other_mode::RENDER_MODE, false),
    ("alpha compare", other_mode::ALPHA_COMPARE_MODE, false),
    ("depth source", other_mode::DEPTH_SOURCE, false),
    ("texture filter", other_mode::TEXTURE_FILTER, true),
    ("perspective", other_mode::TEXTURE_PERSPECTIVE, true),
    ("palette mode", other_mode::TEXTURE_LUT, true),
    ("level of detail", other_mode::TEXTURE_LOD, true),
];

/// A piece of state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Setting {
    /// Such as `render mode`.
    pub name: &'static str,
    /// In the terms of `gbi.h`.
    pub value: String,
    /// The command that last set it. None if none did, and for ready RDP commands.
    pub set_by: Option<Site>,
}

/// The texture that a tile shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Texture {
    /// The tile descriptor.
    pub tile: u8,
    /// Such as `RGBA16`.
    pub format: String,
    /// The tile's width and height.
    pub size: [u16; 2],
    /// `wrap`, `mirror`, `clamp` or `mirror, clamp`, for s and t.
    pub edges: [&'static str; 2],
    /// The image that its first texel was loaded from. None if nothing was loaded there.
    pub image: Option<TextureImage>,
}

/// Where texels come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TextureImage {
    /// As `G_SETTIMG` gives it.
    #[serde(serialize_with = "as_text")]
    pub address: SegmentedAddr,
    /// What the source calls it.
    pub symbol: Option<String>,
}

/// A command that changes what the RSP keeps to itself.
struct RspChange {
    /// The length of the stream at the time.
    item: usize,
    origin: Origin,
    word: u64,
    command: Command,
    mode: GeometryMode,
}

#[derive(Default)]
pub(super) struct RspLog {
    changes: Vec<RspChange>,
    current: Option<(Origin, u64, Command)>,
}

impl Observer for RspLog {
    fn command(&mut self, origin: Origin, word: u64, command: &Command) {
        let matters = matches!(command, Command::GeometryMode { .. } | Command::Texture { .. } | Command::Fog { .. });
        self.current = matters.then_some((origin, word, *command));
    }

    fn after_command(&mut self, state: State<'_>) {
        if let Some((origin, word, command)) = self.current.take() {
            self.changes.push(RspChange { item: state.stream.len(), origin, word, command, mode: state.geometry_mode });
        }
    }
}

/// Follows a frame forwards. Each `usize` in it is the index of the item that last set something.
pub(super) struct Registers<'a> {
    inspection: &'a Inspection,
    next_item: usize,
    changes: &'a [RspChange],
    geometry_mode: GeometryMode,
    /// The change that last set each flag.
    flags: BTreeMap<u32, &'a RspChange>,
    texture_scale: Option<&'a RspChange>,
    fog: Option<&'a RspChange>,
    pub(super) other_mode: u64,
    other_modes: [Option<usize>; OTHER_MODES.len()],
    combiner: Option<(u64, usize)>,
    colours: BTreeMap<&'static str, usize>,
    image: Option<(rdp::Image, usize)>,
    tiles: [Option<(Tile, usize)>; 8],
    regions: [Option<(TileRegion, usize)>; 8],
    /// For each word of texture memory: the load, and its `G_SETTIMG`.
    loads: Vec<Option<(usize, usize)>>,
}

impl<'a> Registers<'a> {
    pub(super) fn new(inspection: &'a Inspection, log: &'a RspLog) -> Self {
        Self {
            inspection,
            next_item: 0,
            changes: &log.changes,
            geometry_mode: GeometryMode::NONE,
            flags: BTreeMap::new(),
            texture_scale: None,
            fog: None,
            other_mode: 0,
            other_modes: Default::default(),
            combiner: None,
            colours: BTreeMap::new(),
            image: None,
            tiles: Default::default(),
            regions: Default::default(),
            loads: vec![None; TEXTURE_MEMORY_WORDS],
        }
    }

    pub(super) fn advance_to(&mut self, item: usize) {
        let (past, future) = self.changes.split_at(self.changes.partition_point(|change| change.item <= item));
        self.changes = future;
        for change in past {
            self.geometry_mode = change.mode;
            match change.command {
                Command::GeometryMode { set, .. } => {
                    let flags = (0..u32::BITS).map(|bit| 1 << bit).filter(|flag| set.0 & flag != 0);
                    self.flags.extend(flags.map(|flag| (flag, change)));
                }
                Command::Texture { .. } => self.texture_scale = Some(change),
                _ => self.fog = Some(change),
            }
        }
        for index in std::mem::replace(&mut self.next_item, item)..item {
            if let Item::Word(word) = self.inspection.items()[index] {
                self.set(index, rdp::Command::decode(word));
            }
        }
    }

    fn set(&mut self, item: usize, command: rdp::Command) {
        use rdp::Command::*;
        match command {
            SetOtherMode { mode } => {
                // The RSP sends the whole word for a change of any field, so see which one the list names.
                let named = match self.source(item) {
                    Some(Command::OtherMode { half, shift, width, .. }) => {
                        let field = ((1_u64 << width.min(32)) - 1) << (shift % 32);
                        if half == ModeHalf::High { field << 32 } else { field }
                    }
                    _ => u64::MAX,
                };
                let written = named | (std::mem::replace(&mut self.other_mode, mode) ^ mode);
                for (setter, (_, field, _)) in self.other_modes.iter_mut().zip(OTHER_MODES) {
                    *setter = if written & field.mask() == 0 { *setter } else { Some(item) };
                }
            }
            SetCombine { mode } => self.combiner = Some((mode, item)),
            SetPrimitiveColor { .. } => drop(self.colours.insert("primitive colour", item)),
            SetEnvironmentColor { .. } => drop(self.colours.insert("environment colour", item)),
            SetFogColor { .. } => drop(self.colours.insert("fog colour", item)),
            SetBlendColor { .. } => drop(self.colours.insert("blend colour", item)),
            SetFillColor { .. } => drop(self.colours.insert("fill colour", item)),
            SetTextureImage { image } => self.image = Some((image, item)),
            SetTile { index, tile } => self.tiles[usize::from(index)] = Some((tile, item)),
            SetTileSize { region } => self.regions[usize::from(region.tile)] = Some((region, item)),
            command => {
                let Some(((kind, region), (image, set_image))) = LoadKind::of(command).zip(self.image) else { return };
                self.regions[usize::from(region.tile)] = Some((region, item));
                let (tile, _) = self.tiles[usize::from(region.tile)].unwrap_or_default();
                let words = Load::new(kind, region, image, tile).map(|load| load.destination()).unwrap_or_default();
                for word in words.take(TEXTURE_MEMORY_WORDS) {
                    self.loads[word as usize % TEXTURE_MEMORY_WORDS] = Some((item, set_image));
                }
            }
        }
    }

    fn source(&self, item: usize) -> Option<Command> {
        Some(self.inspection.task?.microcode.decode(self.inspection.source_word(item)?))
    }

    fn tile_of(&self, item: usize) -> Option<(u8, Tile)> {
        let number = match self.inspection.items()[item] {
            Item::Triangle(triangle) => triangle.has_texture.then_some(triangle.tile)?,
            Item::TextureRectangle(words) => TextureRectangle::decode(words).tile,
            Item::Word(_) => return None,
        };
        Some((number, self.tiles[usize::from(number)].unwrap_or_default().0))
    }

    pub(super) fn texture(&self, item: usize) -> Option<Texture> {
        let (number, tile) = self.tile_of(item)?;
        let (region, _) = self.regions[usize::from(number)].unwrap_or_default();
        let side = |low: u16, high: u16| ((high >> 2).wrapping_sub(low >> 2) & 0x3FF) + 1;
        let edge = |axis: TileAxis| match (axis.mirror && axis.mask > 0, axis.clamp || axis.mask == 0) {
            (false, false) => "wrap",
            (true, false) => "mirror",
            (false, true) => "clamp",
            (true, true) => "mirror, clamp",
        };
        let image = self.loads[usize::from(tile.address)].and_then(|(_, set_image)| {
            let Item::Word(sent) = self.inspection.items()[set_image] else { return None };
            let address = SegmentedAddr(self.inspection.source_word(set_image).unwrap_or(sent) as u32);
            let course = layers::course_of(&self.inspection.scene);
            let asset = course.and_then(|course| layers::course(course).texture_at(address));
            let symbol = asset.map(|asset| asset.name.clone()).filter(|name| !name.is_empty());
            Some(TextureImage {
                address,
                symbol: symbol.or_else(|| Some(layers::source_line(&self.inspection.scene, address)?.symbol)),
            })
        });
        Some(Texture {
            tile: number,
            format: texel_format_text(tile.format, tile.size),
            size: [side(region.s_low, region.s_high), side(region.t_low, region.t_high)],
            edges: [edge(tile.s), edge(tile.t)],
            image,
        })
    }

    pub(super) fn settings(&self, item: usize) -> Vec<Setting> {
        let inspection = self.inspection;
        let site = |item: usize| inspection.site(inspection.origin(item)?);
        let as_command = |name, item: usize| Setting { name, value: inspection.command_text(item), set_by: site(item) };
        let (tile, cycle_type) = (self.tile_of(item), other_mode::CYCLE_TYPE.get(self.other_mode));

        let mut settings = Vec::new();
        for ((name, field, is_for_textures), setter) in OTHER_MODES.into_iter().zip(self.other_modes) {
            let value = match field {
                other_mode::RENDER_MODE => render_mode_text(self.other_mode),
                _ => other_mode_text(self.other_mode, field),
            };
            settings.extend((tile.is_some() || !is_for_textures).then(|| Setting {
                name,
                value,
                set_by: setter.and_then(site),
            }));
        }
        if let Some((mode, setter)) = self.combiner.filter(|_| cycle_type < COPY_CYCLE) {
            // One cycle runs the second set of inputs.
            let cycles = (usize::from(cycle_type != TWO_CYCLE)..2).map(|cycle| combiner_text(mode, cycle));
            settings.push(Setting {
                name: "combiner",
                value: cycles.collect::<Vec<_>>().join("; "),
                set_by: site(setter),
            });
        }
        let is_read = |name: &str| (name == "fill colour") == (cycle_type > COPY_CYCLE);
        settings
            .extend(self.colours.iter().filter(|(name, _)| is_read(name)).map(|(&name, &item)| as_command(name, item)));
        if let Some((number, tile)) = tile {
            let load = |word: usize| self.loads[word].map(|(load, _)| load);
            let is_small = tile.size == rdp::TexelSize::Bits4;
            let palette = load(PALETTE_WORD + if is_small { usize::from(tile.palette) * 16 } else { 0 });
            let setters = [
                ("tile", self.tiles[usize::from(number)].map(|(_, item)| item)),
                ("tile size", self.regions[usize::from(number)].map(|(_, item)| item)),
                ("texels", load(tile.address.into())),
                ("palette", palette.filter(|_| other_mode::PALETTE.is_set(self.other_mode))),
            ];
            settings.extend(setters.into_iter().filter_map(|(name, item)| Some(as_command(name, item?))));
        }
        if let (Item::Triangle(_), Some(task)) = (inspection.items()[item], inspection.task) {
            let has_fog = self.geometry_mode.contains(GeometryMode::FOG);
            for (name, change) in [("texture scale", self.texture_scale), ("fog range", self.fog.filter(|_| has_fog))] {
                let value = |change: &RspChange| gfxlens_macros::command_text(task.microcode, change.word);
                settings.extend(change.map(|it| Setting {
                    name,
                    value: value(it),
                    set_by: inspection.site(it.origin),
                }));
            }
            settings.extend(self.geometry_flags());
        }
        settings
    }

    /// The flags that are on, grouped by the command that set them.
    fn geometry_flags(&self) -> impl Iterator<Item = Setting> {
        let mut groups: Vec<(Origin, u32)> = Vec::new();
        for (&flag, change) in self.flags.iter().filter(|(flag, _)| self.geometry_mode.0 & **flag != 0) {
            match groups.iter_mut().find(|(origin, _)| *origin == change.origin) {
                Some((_, flags)) => *flags |= flag,
                None => groups.push((change.origin, flag)),
            }
        }
        groups.into_iter().map(|(origin, flags)| Setting {
            name: "geometry mode",
            value: geometry_mode_text(GeometryMode(flags)),
            set_by: self.inspection.site(origin),
        })
    }
}
