//! The values of a description that have a notation of their own.

use std::collections::BTreeMap;
use std::ops::{BitOr, RangeInclusive};
use std::str::FromStr;

use gfxlens_gbi::memory::{SEGMENT_COUNT, Segment, SegmentedAddr};
pub use gfxlens_scene::view::Color;
use gfxlens_scene::{Direction, Object, Symbols};
use serde::Deserialize;

use crate::segments::TRACK_DATA;

/// A number in decimal, or in hexadecimal after `0x`.
pub(crate) fn whole_number<T: TryFrom<i64>>(text: &str) -> Option<T> {
    let value = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => i64::from_str_radix(digits, 16),
        None => text.parse(),
    };
    value.ok()?.try_into().ok()
}

/// Segment 0 is the window on physical memory, so nothing is loaded into it.
pub(crate) fn loadable_segment(number: u8) -> Option<Segment> {
    (1..SEGMENT_COUNT as u8).contains(&number).then_some(Segment::new(number))
}

/// Where something lies: by address, by symbol, or both, as in `"dl_tree+0x10 @ 0x06006A78"`.
///
/// Source input goes by the symbol, because edits move things. An image goes by the address.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "PlaceNotation")]
pub struct Place {
    /// Its address in an image.
    pub address: Option<SegmentedAddr>,
    /// Its name in the source.
    pub symbol: Option<Symbol>,
}

/// A name in the source, and a distance from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// The object's name.
    pub name: String,
    /// Bytes from its start.
    pub offset: u32,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "an address, or a string such as \"symbol\" or \"symbol+0x10 @ 0x06000010\"")]
enum PlaceNotation {
    Address(u32),
    Text(String),
}

impl TryFrom<PlaceNotation> for Place {
    type Error = String;

    fn try_from(notation: PlaceNotation) -> Result<Self, String> {
        let text = match notation {
            PlaceNotation::Address(address) => return Ok(SegmentedAddr(address).into()),
            PlaceNotation::Text(text) => text,
        };
        let (symbol, address) = match text.split_once('@') {
            Some((symbol, address)) => (Some(symbol), Some(address)),
            None if text.starts_with(|first: char| first.is_ascii_digit()) => (None, Some(&*text)),
            None => (Some(&*text), None),
        };
        let address = address.map(|address| address.parse().map_err(|error| format!("{error}"))).transpose()?;
        Ok(Self { address, symbol: symbol.map(str::parse).transpose()? })
    }
}

impl Place {
    /// The rest of its symbol's object, if it names one that the source has.
    pub(crate) fn object_in(&self, symbols: &dyn Symbols) -> Option<Object> {
        let Symbol { name, offset } = self.symbol.as_ref()?;
        let Object { address, size } = symbols.find(name)?;
        Some(Object { address: address.plus(*offset), size: size.saturating_sub(*offset) })
    }
}

impl From<SegmentedAddr> for Place {
    fn from(address: SegmentedAddr) -> Self {
        Self { address: Some(address), symbol: None }
    }
}

impl FromStr for Symbol {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, offset) = text.split_once('+').unwrap_or((text, "0"));
        let offset = whole_number(offset.trim());
        let offset = offset.ok_or_else(|| format!("`{text}` is not a symbol with an offset, such as `name+0x10`"))?;
        Ok(Self { name: name.trim().to_owned(), offset })
    }
}

/// C files with their segments, in the order of linking: a list for segment 6, or a table of lists by segment.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "SourcesNotation")]
pub struct Sources(pub Vec<(Segment, String)>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of C files, or a table of such lists by segment, as in { 6 = [\"track.c\"] }")]
enum SourcesNotation {
    List(Vec<String>),
    BySegment(BTreeMap<String, Vec<String>>),
}

impl TryFrom<SourcesNotation> for Sources {
    type Error = String;

    fn try_from(notation: SourcesNotation) -> Result<Self, String> {
        let by_segment = match notation {
            SourcesNotation::List(files) => [(TRACK_DATA.to_string(), files)].into(),
            SourcesNotation::BySegment(table) => table,
        };
        let mut sources = Vec::new();
        for (key, files) in by_segment {
            let segment = key.parse().ok().and_then(loadable_segment);
            let segment = segment.ok_or_else(|| format!("`{key}` is not a segment from 1 to 15"))?;
            sources.extend(files.into_iter().map(|file| (segment, file)));
        }
        Ok(Self(sources))
    }
}

/// Factors along x, y and z, written as three numbers or as one for all.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "ScaleNotation")]
pub struct Scale(pub [f32; 3]);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, or three for x, y and z")]
enum ScaleNotation {
    Even(f32),
    ByAxis([f32; 3]),
}

impl From<ScaleNotation> for Scale {
    fn from(notation: ScaleNotation) -> Self {
        match notation {
            ScaleNotation::Even(factor) => Self([factor; 3]),
            ScaleNotation::ByAxis(factors) => Self(factors),
        }
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self([1.0; 3])
    }
}

/// One command, written as two hexadecimal words: `"B6000000 00020000"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Words(pub u64);

impl TryFrom<String> for Words {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.replace(' ', "");
        let value = u64::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 16 && !digits.starts_with('+'));
        value.map(Self).ok_or_else(|| format!("`{text}` is not a command; write two words, as in B6000000 00020000"))
    }
}

/// One value for every spawn record, or a table of them by the record's id.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "one value, or a table of values by spawn id such as { 5 = ..., 6 = ... }")]
pub enum ById<T> {
    /// The same for all.
    Any(T),
    /// Records with another id are skipped.
    Each(BTreeMap<String, T>),
}

impl<T> ById<T> {
    /// The value for a record.
    pub fn get(&self, id: i16) -> Option<&T> {
        match self {
            Self::Any(value) => Some(value),
            Self::Each(values) => values.get(&id.to_string()),
        }
    }
}

impl<T: Default> Default for ById<T> {
    fn default() -> Self {
        Self::Any(T::default())
    }
}

/// Whole numbers from one to another: `2`, or `"2-4"`. A script may hold an empty one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "SpanNotation")]
pub struct Span {
    /// The least.
    pub first: u8,
    /// The greatest.
    pub last: u8,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number up to 255, or a range such as \"2-4\"")]
enum SpanNotation {
    One(u8),
    Text(String),
}

/// Reads `7` or `3-9`.
pub(super) fn ends_of(text: &str) -> Option<(u8, u8)> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    first.trim().parse().ok().zip(last.trim().parse().ok())
}

impl TryFrom<SpanNotation> for Span {
    type Error = String;

    fn try_from(notation: SpanNotation) -> Result<Self, String> {
        match notation {
            SpanNotation::One(only) => Ok(Self { first: only, last: only }),
            SpanNotation::Text(text) => match ends_of(&text) {
                Some((first, last)) if first <= last => Ok(Self { first, last }),
                _ => Err(format!("`{text}` is not a rising range, such as 2-4")),
            },
        }
    }
}

impl Span {
    /// Whether a condition holds for a number. One that is not given always does.
    pub(crate) fn admits(condition: Option<Self>, number: u8) -> bool {
        condition.is_none_or(|span| span.contains(number))
    }

    pub(crate) fn contains(self, number: u8) -> bool {
        (self.first..=self.last).contains(&number)
    }
}

/// A set of directions: bit 0 is north, then east, south and west.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Directions(pub(crate) u8);

impl Directions {
    /// The set of these.
    pub fn of(directions: impl IntoIterator<Item = Direction>) -> Self {
        Self(directions.into_iter().map(|direction| 1 << direction as u8).fold(0, BitOr::bitor))
    }

    /// Reads initials, such as `NE`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        text.matches(|_| true).map(|initial| initial.parse().ok()).collect::<Option<Vec<_>>>().map(Self::of)
    }

    pub(crate) fn contains(self, direction: Direction) -> bool {
        self.0 >> direction as u8 & 1 == 1
    }
}

/// A set of sections and directions: `"1-2:ES 7:N"` is sections 1 to 2 facing east or south, and 7 facing north.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Views(pub(crate) Vec<(RangeInclusive<u8>, Directions)>);

impl Views {
    /// Whether this view is one of them.
    pub fn contains(&self, section: u8, direction: Direction) -> bool {
        self.0.iter().any(|(sections, directions)| sections.contains(&section) && directions.contains(direction))
    }
}

impl TryFrom<String> for Views {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let group = |group: &str| {
            let (sections, directions) = group.split_once(':')?;
            let (first, last) = ends_of(sections)?;
            Some((first..=last, Directions::parse(directions)?))
        };
        let groups = text.split_whitespace().map(group).collect::<Option<_>>();
        groups.map(Self).ok_or_else(|| format!("`{text}` is not a set of views; write it as in `1-2:ES 7:N`"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_has_an_address_a_symbol_or_both() {
        let place = |text: &str| Place::try_from(PlaceNotation::Text(text.to_owned()));
        let address = Some(SegmentedAddr(0x0600_0010));
        let symbol = |offset| Some(Symbol { name: "face".to_owned(), offset });
        assert_eq!(place("face+0x10 @ 0x06000010"), Ok(Place { address, symbol: symbol(16) }));
        assert_eq!(place("face"), Ok(Place { address: None, symbol: symbol(0) }));
        assert_eq!(place("06:000010"), Ok(Place { address, symbol: None }));
        assert!(place("face+x").is_err() && place("face @ here").is_err());
    }

    #[test]
    fn views_are_ranges_of_sections_with_directions() {
        let views = Views::try_from("1-2:ES 7:N".to_owned()).unwrap();
        assert!(views.contains(2, Direction::South) && views.contains(7, Direction::North));
        assert!(!views.contains(2, Direction::North) && !views.contains(3, Direction::East));
        assert!(Views::try_from("1:Q".to_owned()).is_err());
    }
}
