//! The tiles, and which load each word of texture memory comes from.

use std::ops::Range;
use std::rc::Rc;

use gfxlens::layers::gbi::rdp::{Command, Image, ImageFormat, TexelSize, Tile, TileAxis, TileRegion};
use gfxlens::layers::rdp::{Load, LoadKind};

use crate::{Cause, Set};

/// The 64-bit words of texture memory.
pub const TEXTURE_MEMORY_WORDS: u32 = 512;
/// The first word of the upper half, where each colour of a palette takes a word.
pub const PALETTE_START: u32 = TEXTURE_MEMORY_WORDS / 2;

/// A load of texels or of a palette.
#[derive(Clone, Debug)]
pub struct Loaded {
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
fn is_split(tile: &Tile) -> bool {
    matches!((tile.format, tile.size), (ImageFormat::Yuv, _) | (ImageFormat::Rgba, TexelSize::Bits32))
}

impl Loaded {
    /// The word at which its [destination](Load::destination) wraps round.
    pub fn room(&self) -> u32 {
        if is_split(&self.tile.value) { PALETTE_START } else { TEXTURE_MEMORY_WORDS }
    }

    fn words(&self) -> impl Iterator<Item = usize> + use<> {
        let (room, destination) = (self.room(), self.load.destination());
        let halves = (0..TEXTURE_MEMORY_WORDS).step_by(room as usize);
        halves.flat_map(move |half| {
            destination.clone().take(room as usize).map(move |word| (half + word % room) as usize)
        })
    }
}

/// A tile, as far as sampling reaches into it.
#[derive(Clone, Copy, Debug)]
pub struct Sampled {
    /// Its descriptor.
    pub tile: Set<Tile>,
    /// Its width and height in texels, before any repeat. `None` if that takes a tile size, and none was set.
    pub size: Option<[u32; 2]>,
}

impl Sampled {
    /// The words of texture memory that hold its palette, if the other modes turn that on.
    pub fn palette(&self) -> Range<u32> {
        let Tile { size, palette, .. } = self.tile.value;
        let (first, count) = if size == TexelSize::Bits4 { (16 * u32::from(palette), 16) } else { (0, 256) };
        PALETTE_START + first..PALETTE_START + first + count
    }

    /// Texels in a word of its rows.
    pub fn texels_per_word(&self) -> u32 {
        let Tile { format, size, .. } = self.tile.value;
        if format == ImageFormat::Yuv { 8 } else { 16 >> (size as u32).min(TexelSize::Bits16 as u32) }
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
    owners: Vec<Option<Rc<Loaded>>>,
}

impl Default for TextureUnit {
    fn default() -> Self {
        let owners = vec![None; TEXTURE_MEMORY_WORDS as usize];
        Self { image: None, tiles: [None; Self::TILES], sizes: [None; Self::TILES], owners }
    }
}

impl TextureUnit {
    /// How many tile descriptors there are.
    pub const TILES: usize = 8;

    /// What a command would load. `None` if it is no load, lacks its image or its tile, or hangs the RDP.
    pub(crate) fn load_by(&self, by: Cause, command: Command, order: u32) -> Option<Loaded> {
        let (kind, region) = LoadKind::of(command)?;
        let (image, tile) = (self.image?, self.tiles[usize::from(region.tile)]?);
        let layout = Tile { palette: 0, s: TileAxis::default(), t: TileAxis::default(), ..tile.value };
        let load = Load::new(kind, region, image.value, layout).ok()?;
        Some(Loaded { command: Set { value: command, by }, order, kind, image, tile, tile_index: region.tile, load })
    }

    pub(crate) fn set(&mut self, by: Cause, command: Command, load: Option<Loaded>) {
        let region = match command {
            Command::SetTextureImage { image } => return self.image = Some(Set { value: image, by }),
            Command::SetTile { index, tile } => return self.tiles[usize::from(index)] = Some(Set { value: tile, by }),
            Command::SetTileSize { region } => region,
            _ if let Some((_, region)) = LoadKind::of(command) => region,
            _ => return,
        };
        self.sizes[usize::from(region.tile)] = Some(Set { value: region, by });
        if let Some(load) = load.map(Rc::new) {
            load.words().for_each(|word| self.owners[word] = Some(load.clone()));
        }
    }

    /// The load that last wrote a word of texture memory.
    pub fn owner(&self, word: u32) -> Option<&Loaded> {
        self.owners[(word % TEXTURE_MEMORY_WORDS) as usize].as_deref()
    }

    /// The earlier load that put in place all that this one would.
    pub fn already_holds(&self, load: &Loaded) -> Option<&Loaded> {
        let mut owners = load.words().map(|word| self.owners[word].as_ref());
        let first = owners.next()?.filter(|first| first.load == load.load)?;
        owners.all(|owner| owner.is_some_and(|owner| Rc::ptr_eq(owner, first))).then_some(first)
    }

    /// A tile, if it has been set.
    pub fn sampled(&self, index: u8) -> Option<Sampled> {
        let (tile, region) = (self.tiles[usize::from(index)]?, self.sizes[usize::from(index)].map(|set| set.value));
        let reach = |axis: TileAxis, bounds: Option<(u16, u16)>| {
            let period = (axis.mask != 0).then(|| 1 << axis.mask.min(10));
            if period.is_some() && !axis.clamp {
                return period;
            }
            let clamped = bounds.map(|(low, high)| u32::from((high >> 2).wrapping_sub(low >> 2) & 0x3FF) + 1)?;
            Some(period.map_or(clamped, |period| clamped.min(period)))
        };
        let width = reach(tile.value.s, region.map(|region| (region.s_low, region.s_high)));
        let height = reach(tile.value.t, region.map(|region| (region.t_low, region.t_high)));
        Some(Sampled { tile, size: width.zip(height).map(Into::into) })
    }
}
