//! The false colours.

use image::{Rgba, RgbaImage};

pub(crate) type Rgb = [u8; 3];

/// `color` is given a pixel's place and its true colour.
pub(crate) fn repaint(image: &RgbaImage, mut color: impl FnMut(usize, usize, Rgb) -> Rgb) -> RgbaImage {
    let mut image = image.clone();
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        let [old @ .., _] = pixel.0;
        let [red, green, blue] = color(x as usize, y as usize, old);
        *pixel = Rgba([red, green, blue, u8::MAX]);
    }
    image
}

/// A bright colour. Those of neighbouring numbers differ most.
pub(crate) fn distinct(number: u32) -> Rgb {
    /// 2^32 over the golden ratio.
    const STEP: u32 = 0x9E37_79B9;
    let hue = (number.wrapping_mul(STEP) >> 8) as f32 / (1 << 24) as f32 * 6.0;
    let (floor, range) =
        [(50.0, 200.0), (120.0, 130.0), (20.0, 140.0), (175.0, 80.0), (75.0, 95.0)][number as usize % 5];
    [5.0, 3.0, 1.0].map(|offset| {
        let turn = (hue + offset) % 6.0;
        (floor + range * (1.0 - turn.min(4.0 - turn).clamp(0.0, 1.0))) as u8
    })
}

/// From dark blue at 0 to pale yellow at 1, growing lighter all the way.
pub(crate) fn heat(share: f32) -> Rgb {
    const STOPS: [Rgb; 5] = [[24, 24, 88], [112, 40, 140], [204, 68, 100], [250, 150, 50], [252, 250, 180]];
    let position = share.clamp(0.0, 1.0) * (STOPS.len() - 1) as f32;
    let below = (position as usize).min(STOPS.len() - 2);
    mix(STOPS[below], STOPS[below + 1], position - below as f32)
}

pub(crate) fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|it| (f32::from(from[it]) + (f32::from(to[it]) - f32::from(from[it])) * share) as u8)
}

pub(crate) fn grey([red, green, blue]: Rgb) -> Rgb {
    [((u16::from(red) * 5 + u16::from(green) * 9 + u16::from(blue) * 2) / 16) as u8; 3]
}
