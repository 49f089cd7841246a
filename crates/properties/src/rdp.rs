//! RDP commands, through to pixels. They are their own memory too, so texture loads find noise to read.

use gfxlens::MemoryImage;
use gfxlens_gbi::rdp::{Item, decode_stream, encode_stream};

use crate::{Checked, Property, pixels, variant_of};

/// The conformance cases keep their textures below this.
const MEMORY_SIZE: usize = 0x8000;

pub(crate) const COMMANDS: Property = Property { name: "rdp_commands", seeds, cases: 100, check };

fn seeds() -> Vec<Vec<u8>> {
    let cases = ["rdp", "quirks"].into_iter().flat_map(|set| pixels::small_cases(set, 12 << 10));
    cases.map(|case| case.read("rdp")).filter(|stream| pixels::is_light(&decode_stream(stream).unwrap(), 1)).collect()
}

fn check(input: &[u8]) -> Checked {
    let stream: Vec<Item> = decode_stream(input)?;
    assert!(encode_stream(&stream) == input, "a stream keeps every bit");
    if !pixels::is_light(&stream, 1) {
        Err("too heavy for a case")?;
    }
    let memory = MemoryImage::new(input.iter().copied().cycle().take(MEMORY_SIZE).collect())?;
    pixels::check(&memory.commands(input)?, variant_of(input)).map(drop)
}
