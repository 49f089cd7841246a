//! Patterns that cover a whole surface, and what all patterns are made with.

use gfxlens_c_source::texels::Pixel;

use super::mix;
use super::noise::{hash, noise};

/// Few tones keep a stand-in calm, and let it compress into the original's place in a ROM.
const TONES: usize = 8;
/// Filtering blends a hole into its edges, so it has a colour too.
const HOLE_TONE: usize = 3;
const WHITE: u32 = 0xF0F0F0;
const RAINBOW: [u32; 8] = [0xF84848, 0xF89838, 0xF8E848, 0x58E058, 0x48D8E0, 0x4880F8, 0x9858F0, 0xF060C8];

/// A place in a texture: `u` runs from 0 to 1 across it, and `v` from its top to its bottom.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) u: f32,
    pub(super) v: f32,
}

impl Point {
    pub(super) fn grain(self) -> f32 {
        noise(self.u, self.v)
    }

    /// How far the point is from the centre of an ellipse, as the square of a fraction of the radius.
    pub(super) fn within(self, [u, v]: [f32; 2], [wide, high]: [f32; 2]) -> f32 {
        let (across, down) = ((self.u - u) / wide, (self.v - v) / high);
        across * across + down * down
    }

    /// The distance from the upright centre line.
    pub(super) fn off_centre(self) -> f32 {
        (self.u - 0.5).abs()
    }

    /// Splits the texture into a grid: the point's column and row, and its place within that cell.
    pub(super) fn cell(self, columns: u8, rows: u8) -> ([u32; 2], Self) {
        let (u, v) = (self.u * f32::from(columns), self.v * f32::from(rows));
        ([u as u32 % u32::from(columns), v as u32 % u32::from(rows)], Self { u: fraction(u), v: fraction(v) })
    }

    fn turned(self) -> Self {
        Self { u: self.v, v: self.u }
    }
}

/// The part after the point, of a number that is not negative.
pub(super) fn fraction(value: f32) -> f32 {
    value - value as u32 as f32
}

/// What a pattern puts at a point.
#[derive(Clone, Copy)]
pub(super) enum Ink {
    /// From 0 for the look's first colour to 1 for its second.
    Tone(f32),
    /// A colour of the pattern's own.
    Own(u32),
    /// The second colour, with this opacity.
    Veil(f32),
    Hole,
    /// A black hole, for a texture whose colour is read as opacity.
    Nothing,
}
use Ink::{Own, Tone, Veil};

/// The steps from a look's first colour to its second.
type Tones = [Pixel; TONES + 1];

pub(super) fn tones([first, second]: [u32; 2]) -> Tones {
    std::array::from_fn(|step| mix(first, second, (step * 256 / TONES) as u32))
}

impl Ink {
    #[inline]
    pub(super) fn pixel(self, tones: &Tones) -> Pixel {
        let with_alpha = |[red, green, blue, _]: Pixel, alpha| [red, green, blue, alpha];
        match self {
            Tone(tone) => tones[(tone.clamp(0.0, 1.0) * TONES as f32 + 0.5) as usize],
            Own(color) => mix(color, color, 0),
            Veil(opacity) => with_alpha(tones[TONES], (opacity * 255.0) as u8),
            Self::Nothing => [0; 4],
            Self::Hole => with_alpha(tones[HOLE_TONE], 0),
        }
    }
}

pub(super) type Pattern = fn(Point) -> Ink;

fn either(is_second: bool) -> Ink {
    Tone(f32::from(u8::from(is_second)))
}

pub(super) fn plain(_: Point) -> Ink {
    Tone(0.0)
}

pub(super) fn mottled(point: Point) -> Ink {
    Tone(point.grain() * 1.6 - 0.3)
}

/// Layers of rock.
pub(super) fn strata(point: Point) -> Ink {
    Tone(noise(0.0, point.v + 0.12 * point.grain()) * 1.3 + point.grain() * 0.6 - 0.45)
}

pub(super) fn ripples(point: Point) -> Ink {
    let wave = (fraction(2.0 * point.v + 0.8 * point.grain()) - 0.5).abs();
    Tone(0.1 + 3.0 * wave * wave)
}

/// Blocks with joints of the first colour.
fn masonry(point: Point, columns: u8, rows: u8, stagger: f32) -> Ink {
    let shift = stagger * (point.cell(columns, rows).0[1] % 2) as f32 / f32::from(columns);
    let ([column, row], within) = Point { u: point.u + shift, ..point }.cell(columns, rows);
    let is_joint = within.u * 32.0 < f32::from(columns) || within.v * 32.0 < f32::from(rows);
    Tone(if is_joint { 0.0 } else { 0.45 + 0.3 * hash(column, row) + 0.3 * point.grain() })
}

pub(super) fn bricks(point: Point) -> Ink {
    masonry(point, 2, 4, 0.5)
}

pub(super) fn tiles(point: Point) -> Ink {
    masonry(point, 2, 2, 0.0)
}

pub(super) fn planks(point: Point) -> Ink {
    let ([_, row], within) = point.cell(1, 4);
    Tone(if within.v < 0.125 { 0.0 } else { 0.35 + 0.3 * hash(7, row) + 0.4 * noise(point.u, 4.0 * point.v) })
}

pub(super) fn boards(point: Point) -> Ink {
    planks(point.turned())
}

pub(super) fn checks(point: Point) -> Ink {
    let ([column, row], _) = point.cell(2, 2);
    either(column != row)
}

pub(super) fn finish_line(point: Point) -> Ink {
    let ([column, row], _) = point.cell(8, 4);
    either((column + row) % 2 == 0)
}

pub(super) fn stripes(point: Point) -> Ink {
    either(point.v < 0.5)
}

pub(super) fn bars(point: Point) -> Ink {
    stripes(point.turned())
}

/// Asphalt with a line along each edge.
pub(super) fn road(point: Point) -> Ink {
    if (0.45..0.47).contains(&point.off_centre()) { Own(WHITE) } else { mottled(point) }
}

/// The same with a broken line down the middle.
pub(super) fn highway(point: Point) -> Ink {
    if point.off_centre() < 0.01 && point.v < 0.5 { Own(WHITE) } else { road(point) }
}

/// Earth or snow with the marks of wheels.
pub(super) fn ruts(point: Point) -> Ink {
    Tone(noise(2.0 * point.u, 0.3) * 0.9 + point.grain() * 0.7 - 0.3)
}

pub(super) fn railway(point: Point) -> Ink {
    match point.off_centre() {
        0.2..0.24 => Own(0xB0B0B8),
        ..0.34 if fraction(2.0 * point.v) < 0.4 => Own(0x583820),
        _ => mottled(point),
    }
}

pub(super) fn rainbow(point: Point) -> Ink {
    Own(RAINBOW[point.cell(8, 1).0[0] as usize])
}

pub(super) fn chevrons(point: Point) -> Ink {
    either(fraction(2.0 * point.v + 2.0 * point.off_centre()) < 0.5)
}

/// Rows of spectators.
pub(super) fn crowd(point: Point) -> Ink {
    let ([column, row], within) = point.cell(16, 8);
    let shirt = RAINBOW.get((hash(column, row) * 14.0) as usize).filter(|_| within.v > 0.25 && within.u > 0.25);
    shirt.map_or(Tone(within.v), |&color| Own((color >> 1 & 0x7F7F7F) + 0x404040))
}

/// Windows of the second colour, most of them lit.
pub(super) fn windows(point: Point) -> Ink {
    let ([column, row], within) = point.cell(4, 4);
    let is_glass = within.off_centre() < 0.3 && (0.25..0.75).contains(&within.v);
    Tone(if is_glass { (hash(column, row) * 2.0).max(0.2) } else { 0.0 })
}

/// A distant city at night.
pub(super) fn lights(point: Point) -> Ink {
    let ([column, row], _) = point.cell(32, 16);
    Tone((hash(column, row) - 0.88) * 6.0)
}

pub(super) fn spots(point: Point) -> Ink {
    either(point.within([0.5, 0.5], [0.3, 0.3]) < 1.0)
}

/// A board of the first colour, with a frame and blocks for lettering in the second.
pub(super) fn sign(point: Point) -> Ink {
    let edge = (point.v - 0.5).abs();
    let is_frame = point.off_centre() > 0.47 || edge > 0.43;
    let is_letter = point.off_centre() < 0.35 && edge < 0.17 && fraction(point.u * 8.0 + 0.6) > 0.25;
    either(is_frame || is_letter)
}

/// An arrow of the second colour that points along `u`.
pub(super) fn arrow(point: Point) -> Ink {
    either(is_on_arrow(point))
}

pub(super) fn is_on_arrow(point: Point) -> bool {
    let edge = (point.v - 0.5).abs();
    if point.u < 0.55 { point.u > 0.12 && edge < 0.13 } else { edge < 0.92 - point.u }
}

/// A soft patch of light or spray.
pub(super) fn glow(point: Point) -> Ink {
    Veil(1.0 - point.within([0.5, 0.5], [0.5, 0.5]))
}

/// Thin, streaked water.
pub(super) fn spray(point: Point) -> Ink {
    Veil(0.2 + noise(2.0 * point.u, point.v))
}
