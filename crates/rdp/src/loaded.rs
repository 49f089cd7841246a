//! Which bytes a texture load takes, for tools that follow texels without drawing.

use std::ops::Range;

use gfxlens_gbi::rdp::{Command, Image, Tile, TileRegion};

use crate::texture_memory::{Load, LoadKind};

/// The RDRAM addresses of each row of texels that a command takes from the texture image, whose address is physical.
/// `None` unless the command is a load that the RDP carries out.
pub fn loaded_rows(command: Command, image: Image) -> Option<impl Iterator<Item = Range<u32>> + Clone + use<>> {
    let (kind, region) = match command {
        Command::LoadTile { region } => (LoadKind::Tile, region),
        Command::LoadPalette { region } => (LoadKind::Palette, region),
        Command::LoadBlock { tile, s_low, t_low, s_high, dxt } => {
            (LoadKind::Block, TileRegion { tile, s_low, t_low, s_high, t_high: dxt })
        }
        _ => return None,
    };
    Some(Load::new(kind, region, image, Tile::default()).ok()?.rows())
}
