//! Tiles that a primitive samples, against what has been loaded for them.

use gfxlens_gbi::macros::texel_format_text;
use gfxlens_gbi::other_mode::PALETTE;
use gfxlens_gbi::rdp::{Command, ImageFormat, TexelSize, Tile};
use gfxlens_rdp::LoadKind;
use gfxlens_scene::recording::{Cause, PALETTE_START, Primitive, Sampled, State, TextureLoad};

use crate::Lint;
use crate::found::Found;

pub(super) fn check(at: Cause, primitive: Primitive, state: &State, found: &mut Found) {
    for index in state.tiles_sampled(primitive) {
        let Some(sampled) = state.textures.sampled(index) else {
            found.state(Lint::UnsetState, at, &[], format!("this samples tile {index}, which no gsDPSetTile has set"));
            continue;
        };
        let (tile, tile_set) = (sampled.tile.value, ("tile set", Some(sampled.tile.by)));
        if sampled.size.is_none() {
            let message = format!("this samples tile {index}, which clamps to a size that no gsDPSetTileSize has set");
            found.state(Lint::UnsetState, at, &[tile_set], message);
        }
        match state.textures.texels_of(&sampled) {
            Some(load) if load.kind == LoadKind::Palette && load.tile.by == sampled.tile.by => {
                let message = format!(
                    "this samples tile {index} as a palette's load has left it; load the palette through \
                     G_TX_LOADTILE, or set the tile again after it"
                );
                found.state(Lint::PaletteMismatch, at, &[tile_set, ("loaded", Some(load.command.by))], message);
                continue;
            }
            Some(load) => {
                check_stride(at, &sampled, load, found);
                check_intact(at, &sampled, load, state, found);
            }
            None => {
                let message =
                    format!("this samples word {:#X} of texture memory, where nothing is loaded", tile.address);
                found.state(Lint::UnsetState, at, &[tile_set], message);
            }
        }
        check_palette(at, &sampled, state, found);
    }
}

/// A like texture may be patched in on purpose, so only a load of another kind counts.
fn check_intact(at: Cause, sampled: &Sampled, load: &TextureLoad, state: &State, found: &mut Found) {
    // A palette that lies on its own indices has another finding.
    let is_own_palette = |later: &TextureLoad| later.kind == LoadKind::Palette && state.has(PALETTE);
    if load.kind != LoadKind::Palette
        && let Some(later) = state.textures.overwriter_of(load, sampled)
        && !is_own_palette(later)
    {
        let reason =
            if sampled.is_split() { ", which fills the same words of both halves of texture memory" } else { "" };
        let message = format!(
            "a later load has overwritten a part of this {} texture{reason}; give that load another address",
            texel_format_text(sampled.tile.value.format, sampled.tile.value.size)
        );
        let related = [("loaded", Some(load.command.by)), ("overwritten", Some(later.command.by))];
        found.state(Lint::OverwrittenTexels, at, &related, message);
    }
}

/// A block is one long row, and only its `dxt` tells the RDP which rows are odd and have their words exchanged.
fn check_stride(at: Cause, sampled: &Sampled, load: &TextureLoad, found: &mut Found) {
    let (tile, destination) = (sampled.tile.value, load.load.destination());
    // With no `dxt`, the texels are taken to be exchanged already.
    let Command::LoadBlock { dxt: dxt @ 1.., .. } = load.command.value else { return };
    let Some([_, height]) = sampled.size.filter(|_| load.tile.value.line == 0 && tile.line != 0) else { return };
    if destination.start != u32::from(tile.address) {
        return;
    }
    let (line, reads_per_word) = (u32::from(tile.line), if load.room() == PALETTE_START { 2 } else { 1 });
    let is_misplaced = |&row: &u32| {
        let ends = [row * line * reads_per_word, (row + 1) * line * reads_per_word - 1];
        ends.iter().any(|&read| load.load.rows_before(read) % 2 != row % 2)
    };
    if let Some(row) = (0..height.min(destination.len() as u32 / line)).find(is_misplaced) {
        let message = format!(
            "from row {row} on, texels are exchanged in pairs: a dxt of {dxt} does not keep step with rows of {} \
             bytes; correct it, or load this width with gsDPLoadTextureTile",
            line * reads_per_word * 8
        );
        let related = [("loaded", Some(load.command.by)), ("tile set", Some(sampled.tile.by))];
        found.state(Lint::LoadStride, at, &related, message);
    }
}

fn check_palette(at: Cause, sampled: &Sampled, state: &State, found: &mut Found) {
    let Tile { format, size, address, line, .. } = sampled.tile.value;
    let (tile_set, name) = (("tile set", Some(sampled.tile.by)), || texel_format_text(format, size));
    let mode_set = ("palette mode set", state.mode_setter(PALETTE));
    match (format == ImageFormat::ColorIndex, state.has(PALETTE)) {
        (false, false) => return,
        (true, false) => {
            let message =
                format!("the indices of this {} texture are drawn as grey; set G_TT_RGBA16 or G_TT_IA16", name());
            return found.state(Lint::PaletteMismatch, at, &[tile_set, mode_set], message);
        }
        (false, true) => {
            let message = format!("the texels of this {} texture are taken as palette indices; set G_TT_NONE", name());
            return found.state(Lint::PaletteMismatch, at, &[tile_set, mode_set], message);
        }
        (true, true) => {}
    }
    if matches!(size, TexelSize::Bits16 | TexelSize::Bits32) {
        let message = format!("indices have 4 or 8 bits, and this texture is {}", name());
        found.state(Lint::PaletteMismatch, at, &[tile_set], message);
    }
    let first = sampled.palette().start;
    match state.textures.owner(first) {
        Some(load) if load.kind == LoadKind::Palette => {}
        other => {
            let fate = if other.is_some() { "texels have been loaded" } else { "none is loaded" };
            let message =
                format!("this {} texture's palette is at word {first:#X} of texture memory, where {fate}", name());
            let related = [tile_set, ("loaded", other.map(|load| load.command.by))];
            return found.state(Lint::PaletteMismatch, at, &related, message);
        }
    }
    let loaded_end = state.textures.texels_of(sampled).map_or(0, |load| load.load.destination().end);
    let sampled_end = u32::from(address) + u32::from(line) * sampled.size.map_or(0, |[_, height]| height);
    if loaded_end.min(sampled_end) > PALETTE_START {
        let message =
            format!("this {} texture reaches past the lower half of texture memory, which is all it has", name());
        found.state(Lint::TmemOverflow, at, &[tile_set], message);
    }
}
