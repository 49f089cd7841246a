//! Commands that the game issues in every frame.

use gfxlens_gbi::combiner::Cycle;
use gfxlens_gbi::macros::{gsDPLoadTLUT_pal256, gsDPLoadTextureBlock, gsDPLoadTextureBlock_4b};
use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::other_mode::{self as mode, AlphaCompare, RenderMode, TextureFilter, TextureLut};
use gfxlens_gbi::rdp::{ImageFormat, TexelSize};
use gfxlens_gbi::{Combiner, Command};
use gfxlens_scene::stage::SCISSOR_TO_SCREEN;

use crate::description::{TexelFormat, Texture};
use crate::lists::MICROCODE;

pub(super) const DEPTH_PER_PIXEL: Command = Command::other_mode(mode::DEPTH_SOURCE, 0);

/// `G_TX_MIRROR` and `G_TX_CLAMP`.
const MIRROR: i64 = 1;
const CLAMP: i64 = 2;

/// Before the sky and before each pass.
pub(super) fn reset() -> [Command; 17] {
    [
        Command::other_mode(mode::ATOMIC_PRIMITIVE, 1),
        SCISSOR_TO_SCREEN.into(),
        Combiner::new([Cycle::SHADE; 2]).into(),
        Command::other_mode(mode::TEXTURE_LOD, 0),
        TextureLut::None.into(),
        Command::other_mode(mode::TEXTURE_DETAIL, 0),
        Command::other_mode(mode::TEXTURE_PERSPECTIVE, 1),
        TextureFilter::Bilinear.into(),
        Command::other_mode(mode::TEXTURE_CONVERT, mode::FILTER_ONLY),
        Command::other_mode(mode::CHROMA_KEY, 0),
        AlphaCompare::None.into(),
        RenderMode::OPA_SURF.into(),
        Command::other_mode(mode::RGB_DITHER, mode::NO_DITHER),
        Command::ClipRatio { side: 0, ratio: 1 },
        Command::ClipRatio { side: 1, ratio: 1 },
        Command::ClipRatio { side: 2, ratio: -1 },
        Command::ClipRatio { side: 3, ratio: -1 },
    ]
}

pub(super) fn load_palette(address: SegmentedAddr) -> Vec<u64> {
    gsDPLoadTLUT_pal256.words(MICROCODE, &[address.0.into()]).expect("every microcode loads palettes")
}

/// CI8 texels, 32 by 64, mirrored in s and clamped in t.
pub(super) fn load_piranha_frame(address: SegmentedAddr) -> Vec<u64> {
    load_block(address, TexelFormat::Ci8, [32, 64], MIRROR, 0)
}

/// One frame of a texture, which is at `address`.
pub(super) fn load_texture(texture: &Texture, address: SegmentedAddr) -> Vec<u64> {
    let (across, mask) = if texture.mirrored { (MIRROR, texture.size[0].ilog2().into()) } else { (CLAMP, 0) };
    load_block(address, texture.format, texture.size, across, mask)
}

/// `across` and `mask` are for s. It is clamped in t.
fn load_block(address: SegmentedAddr, format: TexelFormat, size: [u8; 2], across: i64, mask: i64) -> Vec<u64> {
    let (load, format): (_, &[i64]) = match format {
        TexelFormat::Rgba16 => (&gsDPLoadTextureBlock, &[ImageFormat::Rgba as i64, TexelSize::Bits16 as i64]),
        TexelFormat::Ci8 => (&gsDPLoadTextureBlock, &[ImageFormat::ColorIndex as i64, TexelSize::Bits8 as i64]),
        TexelFormat::I4 => (&gsDPLoadTextureBlock_4b, &[ImageFormat::Intensity as i64]),
    };
    let arguments = [&[address.0.into()], format, &size.map(i64::from), &[0, across, CLAMP, mask, 0, 0, 0]].concat();
    load.words(MICROCODE, &arguments).expect("every microcode loads textures")
}

#[cfg(test)]
mod tests {
    use gfxlens_gbi::memory::PhysicalAddr;
    use gfxlens_scene::stage::{FILL_SCREEN, draw_to};

    use super::*;
    use crate::lists::TEXTURE_ON;

    fn check(commands: impl IntoIterator<Item = impl Into<Command>>, expected: &str) {
        let words = commands.into_iter().map(|command| format!("{:016X}", MICROCODE.encode(&command.into()).unwrap()));
        assert_eq!(words.collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn the_words_are_the_games() {
        check(
            reset(),
            "BA00170100800000 ED000000005003C0 FCFFFFFFFFFE793C BA00100100000000 BA000E0200000000 BA00110200000000 \
             BA00130100080000 BA000C0200002000 BA00090300000C00 BA00080100000000 B900000200000000 B900031D0F0A4000 \
             BA000602000000C0 BC00040400000001 BC000C0400000001 BC0014040000FFFF BC001C040000FFFF",
        );
        check([TEXTURE_ON, DEPTH_PER_PIXEL], "BB000001FFFFFFFF B900020100000000");
        check([draw_to(PhysicalAddr::new(8)), FILL_SCREEN], "FF10013F00000008 F64FC3BC00000000");
        let decoded = |words: Vec<u64>| words.into_iter().map(|word| MICROCODE.decode(word));
        check(
            decoded(load_palette(SegmentedAddr(8))),
            "FD10000000000008 E800000000000000 F500010007000000 E600000000000000 F0000000073FC000 E700000000000000",
        );
        check(
            decoded(load_piranha_frame(SegmentedAddr(8))),
            "FD50000000000008 F550000007080100 E600000000000000 F3000000073FF200 E700000000000000 F548080000080100 \
             F20000000007C0FC",
        );
    }
}
