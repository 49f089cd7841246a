//! The operands of commands: each type's bytes and text.

use std::fmt;

use gfxlens_gbi::memory::{Segment, SegmentedAddr};
use gfxlens_scene::Direction;

use crate::description::{
    ActorKind, Anchor, Color, Directions, Pass, TexelFormat, Way, loadable_segment, whole_number,
};

/// A command's length is a byte, and a multiple of 4. Its first word holds no text.
pub(super) const MAX_TEXT_SIZE: usize = 248;

/// What follows a command's name on its line.
pub(super) type Tokens<'a> = std::slice::Iter<'a, &'a str>;

/// A failure says what was expected.
pub(super) trait Operand: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(bytes: &mut &[u8]) -> Result<Self, String>;
    fn print(&self) -> String;
    fn parse(tokens: &mut Tokens) -> Result<Self, String>;
}

/// Bytes past the end read as zero, so that a short command is reported for its length.
fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    std::array::from_fn(|_| bytes.split_off_first().copied().unwrap_or_default())
}

fn next<T>(tokens: &mut Tokens, expected: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, String> {
    let token = tokens.next().ok_or_else(|| format!("{expected} is missing"))?;
    parse(token).ok_or_else(|| format!("`{token}` is not {expected}"))
}

/// Digits with a leading zero are refused, because in a ROM's notes they are hexadecimal.
fn integer<T: TryFrom<i64>>(text: &str) -> Option<T> {
    let is_padded = text.len() > 2 && text.starts_with('0') && !text[1..].starts_with(['x', 'X']);
    if is_padded { None } else { whole_number(text) }
}

macro_rules! integers {
    ($($integer:ty => $format:literal),*) => {$(
        impl Operand for $integer {
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_be_bytes());
            }

            fn read(bytes: &mut &[u8]) -> Result<Self, String> {
                Ok(Self::from_be_bytes(take(bytes)))
            }

            fn print(&self) -> String {
                format!($format, self)
            }

            fn parse(tokens: &mut Tokens) -> Result<Self, String> {
                let expected = format!("a number from {} to {} (hexadecimal needs 0x)", Self::MIN, Self::MAX);
                next(tokens, &expected, integer)
            }
        }
    )*};
}

integers!(u8 => "{}", i8 => "{}", i16 => "{}", i32 => "{}", u16 => "{:#06X}", u32 => "{:#010X}");

/// A word that counts things, and so is printed in decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count(pub u32);

/// An operand that is stored as a number, of which only some values are valid.
macro_rules! stored_as {
    ($type:ty, $stored:ty, $expected:literal, $store:expr, $load:expr, $print:expr, $parse:expr) => {
        impl Operand for $type {
            fn write(&self, out: &mut Vec<u8>) {
                let store: fn(Self) -> $stored = $store;
                store(*self).write(out);
            }

            fn read(bytes: &mut &[u8]) -> Result<Self, String> {
                let stored = <$stored>::read(bytes)?;
                let load: fn($stored) -> Option<Self> = $load;
                load(stored).ok_or_else(|| format!("{} is not {}", stored.print(), $expected))
            }

            fn print(&self) -> String {
                let print: fn(Self) -> String = $print;
                print(*self)
            }

            fn parse(tokens: &mut Tokens) -> Result<Self, String> {
                next(tokens, $expected, $parse)
            }
        }
    };
}

fn finite(number: f32) -> Option<f32> {
    number.is_finite().then_some(number)
}

stored_as!(Count, u32, "a count", |it| it.0, |it| Some(Count(it)), |it| it.0.to_string(), |it| integer(it).map(Count));
stored_as!(bool, u8, "true or false", u8::from, |it| (it < 2).then_some(it == 1), |it| it.to_string(), |it| it
    .to_lowercase()
    .parse()
    .ok());
stored_as!(Segment, u8, "a segment from 1 to 15", Segment::number, loadable_segment, |it| it.to_string(), |it| {
    integer(it).and_then(loadable_segment)
});
stored_as!(
    SegmentedAddr,
    u32,
    "an address such as 0x06001230",
    |it| it.0,
    |it| Some(SegmentedAddr(it)),
    |it| it.to_string(),
    |it| it.parse().ok()
);
stored_as!(f32, u32, "a finite number", f32::to_bits, |it| finite(f32::from_bits(it)), |it| it.to_string(), |it| {
    it.parse().ok().and_then(finite)
});
stored_as!(Color, [u8; 3], "a colour written RRGGBB", |it| it.0, |it| Some(Color(it)), |it| it.to_string(), |it| it
    .parse()
    .ok());
stored_as!(
    Directions,
    u8,
    "a set of directions such as NE",
    |it| it.0,
    |it| (1..16).contains(&it).then_some(Directions(it)),
    |it| Direction::ALL.iter().filter(|&&direction| it.contains(direction)).map(Direction::to_string).collect(),
    Directions::parse
);

impl<T: Operand, const N: usize> Operand for [T; N] {
    fn write(&self, out: &mut Vec<u8>) {
        for item in self {
            item.write(out);
        }
    }

    fn read(bytes: &mut &[u8]) -> Result<Self, String> {
        several(|| T::read(bytes))
    }

    fn print(&self) -> String {
        self.each_ref().map(T::print).join(", ")
    }

    fn parse(tokens: &mut Tokens) -> Result<Self, String> {
        several(|| T::parse(tokens))
    }
}

fn several<T, const N: usize>(mut one: impl FnMut() -> Result<T, String>) -> Result<[T; N], String> {
    let mut items = (0..N).map(|_| one()).collect::<Result<Vec<_>, _>>()?.into_iter();
    Ok(std::array::from_fn(|_| items.next().expect("there are N")))
}

/// UTF-8 that fits a command, without control characters. It fills the rest of its command, padded with zeroes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text(String);

impl Text {
    /// `None` if the text is too long or has control characters.
    pub fn new(text: &str) -> Option<Self> {
        (text.len() <= MAX_TEXT_SIZE && !text.contains(char::is_control)).then(|| Self(text.to_owned()))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Operand for Text {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.0.bytes());
    }

    fn read(bytes: &mut &[u8]) -> Result<Self, String> {
        let text = str::from_utf8(std::mem::take(bytes)).ok().and_then(|text| Self::new(text.trim_end_matches('\0')));
        text.ok_or_else(|| "the text is not UTF-8 without control characters".to_owned())
    }

    fn print(&self) -> String {
        serde_json::Value::from(&*self.0).to_string()
    }

    fn parse(tokens: &mut Tokens) -> Result<Self, String> {
        let expected = format!("a text of up to {MAX_TEXT_SIZE} bytes in double quotes");
        next(tokens, &expected, |token| Self::new(&serde_json::from_str::<String>(token).ok()?))
    }
}

/// Which of a track's shared models a command names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are the fields of `description::Models`")]
pub enum Role {
    Palette,
    Shadow,
    ItemBox,
    QuestionMark,
    ItemBoxShadow,
}

/// The kinds of [`ModelView`](crate::description::ModelView) that take at most a height.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are variants of `description::ModelView`")]
pub enum MatrixKind {
    Identity,
    Tide,
    UnderCamera,
}

/// An operand that is a byte in a script and a name in its text. The numbers are stored, so they never change.
macro_rules! named {
    ($type:ty: $($number:literal $name:literal $variant:ident),*) => {
        impl Operand for $type {
            fn write(&self, out: &mut Vec<u8>) {
                out.push(match self { $(Self::$variant => $number),* });
            }

            fn read(bytes: &mut &[u8]) -> Result<Self, String> {
                match u8::read(bytes)? {
                    $($number => Ok(Self::$variant),)*
                    other => Err(format!("{other} is not one of {:?}", [$($number),*])),
                }
            }

            fn print(&self) -> String {
                match self { $(Self::$variant => $name),* }.to_owned()
            }

            fn parse(tokens: &mut Tokens) -> Result<Self, String> {
                next(tokens, &format!("one of {}", [$($name),*].join(", ")), |token| match &*token.to_lowercase() {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                })
            }
        }
    };
}

named!(Pass: 0 "opaque" Opaque, 1 "translucent" Translucent);
named!(MatrixKind: 0 "identity" Identity, 1 "tide" Tide, 2 "under_camera" UnderCamera);
named!(TexelFormat: 0 "rgba16" Rgba16, 1 "ci8" Ci8, 2 "i4" I4);
named!(Anchor: 0 "body" Body, 1 "ground" Ground, 2 "sight" Sight);
named!(Way: 0 "forward" Forward, 1 "backward" Backward, 2 "backward_in_mirror" BackwardInMirror);
named!(Role: 0 "palette" Palette, 1 "shadow" Shadow, 2 "item_box" ItemBox, 3 "question_mark" QuestionMark,
    4 "item_box_shadow" ItemBoxShadow);
named!(ActorKind: 0 "billboard" Billboard, 1 "cow" Cow, 2 "jungle" Jungle, 3 "palm" Palm, 4 "piranha" Piranha,
    5 "sign" Sign, 6 "crossing" Crossing, 7 "rock" Rock, 8 "egg" Egg, 9 "item_box" ItemBox,
    10 "floating_item_box" FloatingItemBox);
