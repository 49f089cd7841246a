//! Stand-ins for textures that neither a ROM nor the checkout supplies: calm patterns in fitting colours.
//!
//! A texture's name picks its look from a table. For a name that is not there, the triangles that use it decide.
//! Only exact arithmetic is used, so a stand-in has the same bytes everywhere.

mod looks;
mod mark;
mod noise;
mod patterns;
mod shapes;
mod survey;

use std::cell::OnceCell;

use gfxlens_c_source::texels::{FOUR_BIT_STEP, Format, Pixel, THREE_BIT_STEP};
use gfxlens_gbi::memory::SegmentedAddr;

use self::looks::Look;
pub(super) use self::mark::mark;
use self::patterns::Point;
use self::survey::Survey;
use super::symbols::SourceMap;
use crate::description::Track;

/// The stand-in for every palette runs between these pairs of colours. The shortest palette has 116 entries.
const RAMPS: [[u32; 2]; 8] = [
    [0x103818, 0x60B840],
    [0x284828, 0x88B060],
    [0x301C10, 0xB08850],
    [0x101010, 0xFFFFFF],
    [0x184838, 0xF0F8FF],
    [0x701010, 0xF84838],
    [0x906810, 0xF8E050],
    [0x182868, 0x80A8F8],
];
const RAMP_STEPS: u32 = 13;

/// The colour that is `part` 256ths of the way from `from` to `to`.
fn mix(from: u32, to: u32, part: u32) -> Pixel {
    let channel = |shift: u32| (((from >> shift & 0xFF) * (256 - part) + (to >> shift & 0xFF) * part) >> 8) as u8;
    [channel(16), channel(8), channel(0), u8::MAX]
}

/// The stand-in for a palette. Each ramp has a hole in its own colour, since filtering blends holes into edges.
pub(super) fn palette() -> Vec<Pixel> {
    let ramp = |[from, to]: [u32; 2]| {
        let [red, green, blue, _] = mix(from, to, 96);
        (0..RAMP_STEPS).map(move |step| mix(from, to, step * 256 / (RAMP_STEPS - 1))).chain([[red, green, blue, 0]])
    };
    RAMPS.into_iter().flat_map(ramp).collect()
}

/// Encodes a stand-in. Its intensity and alpha are cut to their top bits, whereas a PNG's round as its game's build
/// does. Golden images depend on these bytes.
pub(super) fn encode(mut pixels: Vec<Pixel>, format: Format, palette: &[u8]) -> Vec<u8> {
    let (shift, step) = match format {
        Format::Ia16 | Format::I8 => (0, 1),
        Format::Ia8 | Format::I4 => (4, FOUR_BIT_STEP),
        Format::Ia4 => (5, THREE_BIT_STEP),
        _ => return format.encode(&pixels, palette),
    };
    for pixel in &mut pixels {
        let mean = pixel[..3].iter().copied().map(u16::from).sum::<u16>() / 3;
        pixel[..3].fill((mean as u8 >> shift) * step);
        if format == Format::Ia8 {
            pixel[3] = (pixel[3] >> shift) * step;
        }
    }
    format.encode(&pixels, palette)
}

/// Paints the stand-ins of one track.
pub(super) struct Painter<'a> {
    track: &'a Track,
    source: &'a SourceMap,
    survey: OnceCell<Survey>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(track: &'a Track, source: &'a SourceMap) -> Self {
        Self { track, source, survey: OnceCell::new() }
    }

    pub(super) fn paint(&self, name: &str, address: SegmentedAddr, [width, height]: [u32; 2]) -> Vec<Pixel> {
        let usage = self.survey.get_or_init(|| Survey::of(self.track, self.source)).usage(address);
        let look = Look::named(name).unwrap_or_else(|| Look::for_usage(&usage));
        let (turned, flipped) = usage.orientation();
        // A picture that is split in two has a texture for each half.
        let (left, span) = match name {
            _ if name.ends_with("Left") || (name.contains("Sign") && name.ends_with('0')) => (0.0, 0.5),
            _ if name.ends_with("Right") || (name.contains("Sign") && name.ends_with('1')) => (0.5, 0.5),
            _ => (0.0, 1.0),
        };
        let tones = patterns::tones(look.colors);
        let mut pixels = Vec::with_capacity((width * height) as usize);
        for y in 0..height {
            let t = (y as f32 + 0.5) / height as f32;
            pixels.extend((0..width).map(|x| {
                let s = (x as f32 + 0.5) / width as f32;
                let (across, down) = if turned { (t, s) } else { (s, t) };
                let point = Point { u: left + span * across, v: if flipped { 1.0 - down } else { down } };
                (look.pattern)(point).pixel(&tones)
            }));
        }
        pixels
    }
}
