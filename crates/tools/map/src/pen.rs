//! Smooth strokes and lettering on a picture.

use gfxlens::RgbaImage;
use glam::{DVec2, IVec2};

use crate::font::Font;

pub(crate) type Rgb = [u8; 3];

/// A picture whose longer side is this long gets the large letters, and each further such length adds their
/// size again.
const LARGE: u32 = 1400;

/// Draws on a picture.
pub struct Pen<'a> {
    image: &'a mut RgbaImage,
    size: IVec2,
    font: Font,
    zoom: i32,
}

impl<'a> Pen<'a> {
    /// It keeps within a size, and so spares a legend beside a map's own pixels.
    pub fn new(image: &'a mut RgbaImage, (width, height): (u32, u32)) -> Self {
        let size = IVec2::new(width.min(image.width()) as i32, height.min(image.height()) as i32);
        let steps = width.max(height) / LARGE;
        Self { image, size, font: if steps == 0 { Font::SMALL } else { Font::LARGE }, zoom: steps.max(1) as i32 }
    }

    /// The height of a letter, which all marks are in proportion to.
    pub(crate) fn em(&self) -> f64 {
        self.text_size("").y
    }

    pub(crate) fn text_size(&self, text: &str) -> DVec2 {
        DVec2::from(self.font.size_of(text).map(f64::from)) * f64::from(self.zoom)
    }

    fn paint(&mut self, at: IVec2, color: Rgb, cover: f64) {
        if cover <= 0.0 || at.min_element() < 0 || at.cmpge(self.size).any() {
            return;
        }
        let pixel = self.image.get_pixel_mut(at.x as u32, at.y as u32);
        let below = f64::from(pixel[3]) / 255.0 * (1.0 - cover);
        for (old, new) in pixel.0.iter_mut().zip(color) {
            *old = ((f64::from(new) * cover + f64::from(*old) * below) / (cover + below)).round() as u8;
        }
        pixel[3] = ((cover + below) * 255.0).round() as u8;
    }

    /// A line with round ends; between equal points, a disc.
    pub fn stroke(&mut self, [from, to]: [DVec2; 2], radius: f64, color: Rgb) {
        let (along, reach) = (to - from, radius + 1.0);
        let within =
            |low: f64, high: f64, size: i32| ((low - reach) as i32).max(0)..=((high + reach) as i32).min(size - 1);
        for y in within(from.y.min(to.y), from.y.max(to.y), self.size.y) {
            // Only the part of the line that is near this row, so that a long diagonal costs no more than its length.
            let [one, other] = [(-reach, 0.0), (reach, 1.0)].map(|(offset, end)| {
                let share = if along.y == 0.0 { end } else { (f64::from(y) + offset - from.y) / along.y };
                from.x + along.x * share.clamp(0.0, 1.0)
            });
            for x in within(one.min(other), one.max(other), self.size.x) {
                let offset = IVec2::new(x, y).as_dvec2() - from;
                let share = (offset.dot(along) / along.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
                self.paint(IVec2::new(x, y), color, (radius + 0.5 - offset.distance(along * share)).min(1.0));
            }
        }
    }

    /// ASCII text around a point.
    pub(crate) fn text(&mut self, text: &str, middle: DVec2, color: Rgb) {
        let (corner, zoom) = ((middle - self.text_size(text) / 2.0 + 0.5).round().as_ivec2(), self.zoom);
        self.font.draw(text, |x, y| {
            for part in 0..zoom * zoom {
                let offset = IVec2::new(x as i32, y as i32) * zoom + IVec2::new(part % zoom, part / zoom);
                self.paint(corner.saturating_add(offset), color, 1.0);
            }
        });
    }
}
