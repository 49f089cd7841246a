//! The tiles, and which load each word of texture memory comes from.

use std::ops::Range;
use std::rc::Rc;

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::rdp::{Command, Image, ImageFormat, TexelSize, Tile, TileAxis, TileRegion};
use gfxlens_rdp::{Load, LoadKind};

use super::{Axis, Cause, Sampled, Set};

/// The 64-bit words of texture memory.
pub const TEXTURE_MEMORY_WORDS: u32 = 512;
/// The first word of the upper half, where each colour of a palette takes a word.
pub const PALETTE_START: u32 = TEXTURE_MEMORY_WORDS / 2;

/// A load of texels or of a palette.
#[derive(Clone, Debug)]
pub struct TextureLoad {
    /// The command.
    pub command: Set<Command>,
    /// Larger for a later load.
    pub order: u32,
    /// Which of the three it is.
    pub kind: LoadKind,
    /// What it reads, with a physical address.
    pub image: Set<Image>,
    /// The tile that it loads through.
    pub tile: Set<Tile>,
    /// That tile's number.
    pub tile_index: u8,
    /// What it moves where. Two loads that do the same are equal in this.
    pub load: Load,
}

/// Whether half of each texel is in the lower half of texture memory and the rest in the upper one.
pub(super) fn is_split(tile: &Tile) -> bool {
    matches!((tile.format, tile.size), (ImageFormat::Yuv, _) | (ImageFormat::Rgba, TexelSize::Bits32))
}

impl TextureLoad {
    /// Its image's address as the list has it, before the RSP resolves the segment.
    pub fn address(&self) -> SegmentedAddr {
        SegmentedAddr(self.image.by.word as u32)
    }

    /// How many bytes it reads.
    pub fn bytes(&self) -> u64 {
        self.load.rows().map(|row| row.len() as u64).sum()
    }

    /// The word at which its [destination](Load::destination) wraps round.
    pub fn room(&self) -> u32 {
        if is_split(&self.tile.value) { PALETTE_START } else { TEXTURE_MEMORY_WORDS }
    }

    /// The stretches of texture memory that it writes.
    fn words(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (room, destination) = (self.room() as usize, self.load.destination());
        let start = destination.start as usize % room;
        let end = start + destination.len().min(room);
        let halves = (0..TEXTURE_MEMORY_WORDS as usize).step_by(room);
        halves.flat_map(move |half| [half + start..half + end.min(room), half..half + end.saturating_sub(room)])
    }
}

/// The texture image, the tiles and texture memory.
#[derive(Debug)]
pub struct TextureUnit {
    /// The image that the next load reads.
    pub image: Option<Set<Image>>,
    /// The tile descriptors.
    pub tiles: [Option<Set<Tile>>; Self::TILES],
    /// Their sizes. A load sets that of its tile too.
    pub sizes: [Option<Set<TileRegion>>; Self::TILES],
    owners: Vec<Option<Rc<TextureLoad>>>,
    /// The `order` of the latest load.
    last_order: u32,
}

impl Default for TextureUnit {
    fn default() -> Self {
        let owners = vec![None; TEXTURE_MEMORY_WORDS as usize];
        Self { image: None, tiles: [None; Self::TILES], sizes: [None; Self::TILES], owners, last_order: 0 }
    }
}

impl TextureUnit {
    /// How many tile descriptors there are.
    pub(super) const TILES: usize = 8;

    /// What a command would load. `None` if it is no load, lacks its image or its tile, or hangs the RDP.
    pub(super) fn load_by(&self, by: Cause, command: Command, order: u32) -> Option<TextureLoad> {
        let (kind, region) = LoadKind::of(command)?;
        let (image, tile) = (self.image?, self.tiles[usize::from(region.tile)]?);
        let layout = Tile { palette: 0, s: TileAxis::default(), t: TileAxis::default(), ..tile.value };
        let load = Load::new(kind, region, image.value, layout).ok()?;
        Some(TextureLoad {
            command: Set { value: command, by },
            order,
            kind,
            image,
            tile,
            tile_index: region.tile,
            load,
        })
    }

    pub(super) fn set(&mut self, by: Cause, command: Command, load: Option<TextureLoad>) {
        match command {
            Command::SetTextureImage { image } => self.image = Some(Set { value: image, by }),
            Command::SetTile { index, tile } => self.tiles[usize::from(index)] = Some(Set { value: tile, by }),
            Command::SetTileSize { region } => self.sizes[usize::from(region.tile)] = Some(Set { value: region, by }),
            _ if let Some((_, region)) = LoadKind::of(command) => self.set(by, Command::SetTileSize { region }, None),
            _ => {}
        }
        if let Some(load) = load.map(Rc::new) {
            self.last_order = load.order;
            for words in load.words() {
                self.owners[words].fill(Some(load.clone()));
            }
        }
    }

    /// The load that last wrote a word of texture memory.
    pub fn owner(&self, word: u32) -> Option<&TextureLoad> {
        self.owners[(word % TEXTURE_MEMORY_WORDS) as usize].as_deref()
    }

    /// The load that last wrote a tile's first texel.
    pub fn texels_of(&self, sampled: &Sampled) -> Option<&TextureLoad> {
        self.owner(sampled.tile.value.address.into())
    }

    /// A later load of another kind of image that has replaced some of what a tile samples of `load`.
    pub fn overwriter_of(&self, load: &TextureLoad, sampled: &Sampled) -> Option<&TextureLoad> {
        let [_, height] = sampled.size.filter(|_| load.order < self.last_order)?;
        let (room, start) = (load.room() as usize, usize::from(sampled.tile.value.address));
        let rows = start..start + usize::from(sampled.tile.value.line) * height as usize;
        let words = load.words().flatten().filter(|word| rows.contains(&(word % room)));
        let mut owners = words.filter_map(|word| self.owners[word].as_deref());
        owners.find(|owner| {
            owner.kind == LoadKind::Palette
                || owner.image.value.format != load.image.value.format
                || owner.room() != load.room()
        })
    }

    /// The earlier load that put in place all that this one would.
    pub fn already_holds(&self, load: &TextureLoad) -> Option<&TextureLoad> {
        let mut owners = load.words().flat_map(|words| &self.owners[words]).map(Option::as_ref);
        let first = owners.next()?.filter(|first| first.load == load.load)?;
        owners.all(|owner| owner.is_some_and(|owner| Rc::ptr_eq(owner, first))).then_some(first)
    }

    /// A tile, if it has been set.
    pub fn sampled(&self, index: u8) -> Option<Sampled> {
        let [width, height] = self.axes(index).map(Axis::reach);
        Some(Sampled { tile: self.tiles[usize::from(index)]?, size: width.zip(height).map(Into::into) })
    }

    /// A tile along s and along t. One that has not been set is all zeroes.
    pub fn axes(&self, index: u8) -> [Axis; 2] {
        let tile = self.tiles[usize::from(index)].map(|set| set.value).unwrap_or_default();
        let region = self.sizes[usize::from(index)].map(|set| set.value);
        [
            Axis { wrapping: tile.s, bounds: region.map(|region| [region.s_low, region.s_high]) },
            Axis { wrapping: tile.t, bounds: region.map(|region| [region.t_low, region.t_high]) },
        ]
    }
}
