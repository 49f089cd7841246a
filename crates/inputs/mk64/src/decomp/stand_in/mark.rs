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
    let (count, mut marked) = (texels.len() / bytes_per_texel, 0);
    for attempt in 0..MAX_TRIES {
        if count == 0 || marked == MARKED_TEXELS {
            break;
        }
        let at = (scatter(seed.wrapping_add(attempt)) >> 32) as usize % count * bytes_per_texel;
        let (flips, step) = (&mut mark[at..][..bytes_per_texel], one_step(format, texels[at]));
        if *flips != *step {
            flips.copy_from_slice(&step);
            marked += 1;
        }
    }
    mark
}

/// The least change that a picture of 5 bits to a channel can show. It leaves alpha alone, and in a byte of two texels
/// it takes the second.
fn one_step(format: Format, first_byte: u8) -> Vec<u8> {
    match format {
        Format::Rgba32 => vec![0x08, 0x08, 0x08, 0],
        Format::Rgba16 => vec![0x08, 0x42],
        Format::Ia16 => vec![0x08, 0],
        Format::Ia8 => vec![0x10],
        Format::Ia4 => vec![0x02],
        Format::I8 => vec![0x08],
        Format::I4 => vec![0x01],
        Format::Ci8 => vec![to_neighbour(first_byte)],
        Format::Ci4 => vec![to_neighbour(first_byte & 0xF)],
    }
}

/// The bits that turn an index of the stand-in palette into that of the next colour in its ramp. A ramp ends with a hole,
/// which stays one.
fn to_neighbour(index: u8) -> u8 {
    match u32::from(index) % (RAMP_STEPS + 1) {
        RAMP_STEPS => 0,
        0 => 1,
        _ => index ^ (index - 1),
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
