//! Tells stand-ins apart. Many names share a look, so each name moves its own few texels by one step of colour.

use gfxlens_c_source::texels::Format;

use super::RAMP_STEPS;
use crate::hashing::scatter;

/// Enough to tell any two names apart, and so few that a stand-in still compresses well.
const MARKED_TEXELS: usize = 12;
/// Some texels cannot be marked.
const MAX_TRIES: u64 = 256;

/// The bits to flip in the encoded stand-in for a name.
pub(in crate::decomp) fn mark(name: &str, format: Format, texels: &[u8]) -> Vec<u8> {
    let seed = name.bytes().fold(1, |seed, byte| scatter(seed ^ u64::from(byte)));
    let bytes_per_texel = format.bits().div_ceil(8) as usize;
    let mut mark = vec![0; texels.len()];
    let count = (texels.len() / bytes_per_texel) as u64;
    let picks = (0..MAX_TRIES).filter_map(|attempt| (scatter(seed.wrapping_add(attempt)) >> 32).checked_rem(count));
    let steps = picks.map(|index| index as usize * bytes_per_texel).map(|at| (at, one_step(format, texels[at])));
    for (at, flips) in steps.filter(|(_, flips)| *flips != [0]).take(MARKED_TEXELS) {
        mark[at..][..bytes_per_texel].copy_from_slice(flips);
    }
    mark
}

/// The least change that a picture of 5 bits to a channel can show. It leaves alpha alone, and in a byte of two texels
/// it takes the second.
fn one_step(format: Format, first_byte: u8) -> &'static [u8] {
    // A ramp of the stand-in palette ends with a colour and a hole, which must not change places.
    let ends_ramp = |index: u8| u32::from(index) % (RAMP_STEPS + 1) >= RAMP_STEPS - 1;
    match format {
        Format::Rgba32 => &[0x08, 0x08, 0x08, 0],
        Format::Rgba16 => &[0x08, 0x42],
        Format::Ia16 => &[0x08, 0],
        Format::Ia8 => &[0x10],
        Format::Ia4 => &[0x02],
        Format::I8 => &[0x08],
        Format::Ci8 if ends_ramp(first_byte) => &[0],
        Format::Ci4 if ends_ramp(first_byte & 0xF) => &[0],
        Format::I4 | Format::Ci8 | Format::Ci4 => &[0x01],
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn names_that_differ_in_one_letter_mark_a_small_texture_differently() {
        for format in ["rgba32", "rgba16", "ia16", "ia8", "ia4", "i8", "i4", "ci8", "ci4"].map(Format::named) {
            let format = format.unwrap();
            let texels = vec![0; format.size([16, 16]) as usize];
            let marks: HashSet<_> = (0..2000).map(|it| mark(&format!("gTextureSign{it}"), format, &texels)).collect();
            assert_eq!(marks.len(), 2000, "{format:?}");
        }
    }
}
