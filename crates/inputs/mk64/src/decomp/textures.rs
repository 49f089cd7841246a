//! Fills the places that textures have in segments 3, 5, 6 and 0xD.

use std::collections::BTreeMap;
use std::ops::Range;

use gfxlens_c_source::texels::{self, Pixel};
use gfxlens_c_source::{MAX_TEXTURE_BYTES, Picture, Program};
use gfxlens_gbi::memory::{RDRAM_SIZE, Segment, SegmentedAddr};
use gfxlens_scene::{Object, TextureAsset};

use super::catalogue::{Catalogue, ListedTexture, RomPlace};
use super::rom_textures::RomTextures;
use super::stand_in::{self, Painter};
use super::{DecompError, TextureCounts};
use crate::description::Track;
use crate::rom::Rom;
use crate::segments::{ACTOR_TEXTURES, SHARED};

/// Textures and bytes in segment 5.
pub(super) const MAX_TEXTURES: usize = 4096;
pub(super) const MAX_BYTES: u32 = RDRAM_SIZE as u32 / 2;
/// The size of nearly every block of segment 3, and the width of most textures.
const USUAL_SIZE: u32 = 0x800;
const USUAL_WIDTH: u32 = 32;

type Segments = BTreeMap<Segment, Vec<u8>>;

/// A texture and its place.
#[derive(Clone)]
pub(super) struct Slot {
    pub(super) texture: ListedTexture,
    pub(super) address: SegmentedAddr,
    size: u32,
}

impl Slot {
    /// A texture that the checkout does not describe can still come from a ROM, by its origin.
    pub(super) fn new(known: Option<&ListedTexture>, origin: RomPlace, address: SegmentedAddr, size: u32) -> Self {
        let unknown = || ListedTexture::unlisted("", None, origin);
        Self { texture: known.cloned().unwrap_or_else(unknown), address, size }
    }

    /// What tells its texture from every other.
    fn identity(&self) -> String {
        match self.texture.origin {
            RomPlace::Bank(offset) if self.texture.name.is_empty() => offset.0.to_string(),
            _ => self.texture.name.clone(),
        }
    }

    /// Its bytes in its segment.
    pub(super) fn range(&self) -> Range<usize> {
        let start = self.address.offset() as usize;
        start..start + self.size as usize
    }

    fn bytes_in<'a>(&self, segments: &'a mut Segments) -> &'a mut [u8] {
        let bytes = segments.entry(self.address.segment()).or_default();
        bytes.resize(bytes.len().max(self.range().end), 0);
        &mut bytes[self.range()]
    }

    /// The listed width and height if they fill the slot, and otherwise ones that do.
    fn dimensions(&self) -> [u32; 2] {
        let listed = self.texture.dimensions.filter(|_| self.size > 0 && self.texture.size() == Some(self.size.into()));
        listed.unwrap_or([USUAL_WIDTH, (self.size * 8).div_ceil(USUAL_WIDTH * self.texture.format.bits())])
    }

    fn read_png(&self, catalogue: &Catalogue) -> Result<Option<Vec<Pixel>>, DecompError> {
        let Some(path) = catalogue.png(&self.texture)? else { return Ok(None) };
        let picture = Picture::read(&path, self.texture.format, &catalogue.tree.files).map_err(DecompError::Png)?;
        let found = self.texture.format.size(picture.dimensions);
        if found != u64::from(self.size) {
            let [width, height] = picture.dimensions;
            return Err(DecompError::PngSize { path, width, height, found, expected: self.size });
        }
        Ok(Some(picture.pixels))
    }
}

/// Where a slot's bytes come from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    Png,
    Rom,
    StandIn,
    None,
}

/// Every texture that a track has in memory.
pub(super) struct Plan<'a> {
    catalogue: &'a Catalogue,
    track: &'a Track,
    program: &'a Program,
    /// Indexed textures come last, after their palettes.
    slots: Vec<Slot>,
}

impl<'a> Plan<'a> {
    /// `slots` are those of segment 5. `shared_size` is how much of segment 0xD a ROM has supplied.
    pub(super) fn new(
        catalogue: &'a Catalogue,
        track: &'a Track,
        mut slots: Vec<Slot>,
        program: &'a Program,
        shared_size: usize,
    ) -> Self {
        let slot_at = |origin, address| {
            let texture = catalogue.at(origin);
            let size = texture.and_then(ListedTexture::size).filter(|&size| size <= MAX_TEXTURE_BYTES.into());
            Slot::new(texture, origin, address, size.map_or(USUAL_SIZE, |size| size as u32))
        };
        let mut next = ACTOR_TEXTURES.at(0);
        for block in track.actor_textures() {
            let slot = slot_at(RomPlace::Bank(block), next);
            next = next.plus(slot.size);
            slots.push(slot);
        }
        slots.extend(program.reserved().map(|reserved| {
            Slot::new(
                catalogue.included_as(reserved.name).as_ref(),
                RomPlace::Elsewhere,
                reserved.address,
                reserved.size,
            )
        }));
        let tree_palette = track.models.palette.as_ref().and_then(|place| place.address);
        let tree_palette = tree_palette.map(|address| slot_at(RomPlace::Shared(address.offset()), address));
        if let Some(slot) = tree_palette
            && slot.texture.dimensions.is_some()
        {
            slots.push(slot);
        }
        let mut plan = Self { catalogue, track, program, slots };
        // The other palettes of segment 0xD matter only along with its models.
        for index in 0..plan.slots.len() {
            let texture = &plan.slots[index].texture;
            if let Some(origin @ RomPlace::Shared(offset)) = plan.listed_palette(texture).map(|palette| palette.origin)
                && plan.palette_of(texture).is_none()
                && let palette = slot_at(origin, SHARED.at(offset))
                && offset as usize + palette.size as usize <= shared_size
            {
                plan.slots.push(palette);
            }
        }
        plan.slots.sort_by_key(|slot| slot.texture.format.has_palette());
        plan
    }

    pub(super) fn fill(
        &self,
        segments: &mut Segments,
        rom: Option<&Rom>,
        painter: &Painter,
    ) -> Result<(TextureCounts, Vec<TextureAsset>), DecompError> {
        let mut rom = rom.map(|rom| RomTextures::new(rom, self.catalogue, self.program));
        let mut counts = TextureCounts::default();
        let mut placed = Vec::new();
        for slot in &self.slots {
            let (source, bytes) = self.texels(slot, segments, rom.as_mut(), painter)?;
            match source {
                Source::Png => counts.png += 1,
                Source::Rom => counts.rom += 1,
                Source::StandIn => counts.stand_in += 1,
                Source::None => {}
            }
            for (place, byte) in slot.bytes_in(segments).iter_mut().zip(bytes) {
                *place = byte;
            }
            let (name, is_stand_in) = (slot.texture.name.clone(), source == Source::StandIn);
            let place = Object { address: slot.address, size: slot.size };
            placed.push(TextureAsset { name, place, is_stand_in, mark: Vec::new() });
        }
        // This comes last, so that a palette's mark does not change the indices that are chosen from it.
        for (slot, asset) in self.slots.iter().zip(&mut placed).filter(|(_, asset)| asset.is_stand_in) {
            let texels = slot.bytes_in(segments);
            asset.mark = stand_in::mark(&slot.identity(), slot.texture.format, texels);
            asset.flip_mark(texels);
        }
        // The compiler has converted those that no list describes.
        for texture in self.program.textures() {
            counts.png += 1;
            let name = texture.png.file_prefix().unwrap_or_default().to_string_lossy().into_owned();
            let place = Object { address: texture.place.address, size: texture.place.size };
            placed.push(TextureAsset { name, place, is_stand_in: false, mark: Vec::new() });
        }
        Ok((counts, placed))
    }

    fn texels(
        &self,
        slot: &Slot,
        segments: &mut Segments,
        mut rom: Option<&mut RomTextures>,
        painter: &Painter,
    ) -> Result<(Source, Vec<u8>), DecompError> {
        let texture = &slot.texture;
        let in_rom = rom.as_mut().and_then(|rom| rom.read(texture, slot.size));
        let palette: &[u8] = match self.palette_of(texture) {
            Some(palette) => palette.bytes_in(segments),
            None if !texture.format.has_palette() => &[],
            // Its palette is among the models of segment 0xD, and so is whatever would draw it.
            None => return Ok(in_rom.map_or((Source::None, Vec::new()), |bytes| (Source::Rom, bytes))),
        };
        let png = slot.read_png(self.catalogue)?;
        let is_as_extracted = match (&png, &in_rom, rom) {
            (Some(pixels), Some(indices), Some(rom)) => self.is_as_extracted(texture, pixels, indices, rom),
            _ => false,
        };
        Ok(match (png, in_rom) {
            (Some(pixels), _) if !is_as_extracted => (Source::Png, texture.format.encode(&pixels, palette)),
            (_, Some(bytes)) => (Source::Rom, bytes),
            _ if texture.name.contains("TLUT") => {
                (Source::StandIn, stand_in::encode(stand_in::palette(), texture.format, palette))
            }
            _ => {
                let pixels = painter.paint(&texture.name, slot.address, slot.dimensions());
                (Source::StandIn, stand_in::encode(pixels, texture.format, palette))
            }
        })
    }

    /// Whether an indexed texture's PNG shows what the ROM's indices do. Those are then better, since colours cannot
    /// tell equal entries of a palette apart, nor follow an edit of the palette.
    fn is_as_extracted(
        &self,
        texture: &ListedTexture,
        pixels: &[Pixel],
        indices: &[u8],
        rom: &mut RomTextures,
    ) -> bool {
        let palette = self.listed_palette(texture).filter(|_| texture.format.has_palette());
        let Some(palette) = palette.and_then(|palette| rom.read(palette, palette.size()?.try_into().ok()?)) else {
            return false;
        };
        let color = |index: u8| palette.as_chunks().0.get(usize::from(index)).copied().map(u16::from_be_bytes);
        let indices = texels::unpack(indices, texture.format.bits());
        indices.zip(pixels).all(|(index, &pixel)| color(index) == Some(texels::rgba16(pixel)))
    }

    fn listed_palette(&self, texture: &ListedTexture) -> Option<&'a ListedTexture> {
        self.catalogue.named(texture.palette.as_deref()?)
    }

    /// The slot of a texture's palette. The decompilation lists some palettes twice, at two lengths.
    fn palette_of(&self, texture: &ListedTexture) -> Option<&Slot> {
        let listed = texture.palette.as_deref()?;
        // Royal Raceway draws Mario Raceway's piranha plants with its own copy of their palette.
        let own_copy = listed.replace("MarioRaceway", &self.track.name.replace(' ', ""));
        let palette = self.catalogue.named(&own_copy).or_else(|| self.catalogue.named(listed))?;
        self.slots.iter().find(|slot| match palette.origin {
            RomPlace::Elsewhere => slot.texture.name == palette.name,
            origin => slot.texture.origin == origin,
        })
    }
}
