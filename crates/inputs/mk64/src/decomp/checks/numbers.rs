//! The addresses that a function of the game spells out, and what each is meant to be.

use std::ops::Range;

use gfxlens_c_source::{Code, Program};
use gfxlens_gbi::memory::SegmentedAddr;

use super::code::{Digest, text_of};
use super::known_code::Target;
use super::outline::Fragment;
use crate::build_report::Correction;
use crate::segments::{GEOMETRY_LISTS, TEXTURES, TRACK_DATA};

/// What comes before an offset into segment 5. The two big screens copy the frame there.
const TEXTURE_BASE: &[&str] = &["gSegmentTable", "[", "5", "]", "+"];
/// What casts and brackets around an address are made of. A name needs other ones than a number does.
const CASTS: [&[u8]; 9] = [b"(", b")", b"*", b"&", b"uintptr_t", b"u32", b"s32", b"Gfx", b"void"];

/// A place where the code names a list or a texture.
pub(super) struct Mention {
    /// Its first token, and any that add to it.
    pub(super) tokens: Range<usize>,
    pub(super) notation: Notation,
}

pub(super) enum Notation {
    Number(SegmentedAddr),
    /// The list's own name, which the linker keeps right.
    Name(String),
    /// A symbol of another track.
    Alias(&'static str),
}

/// The hash of an outline without its mentions, and those.
pub(super) fn shape_and_mentions(code: &Code, outline: &[Fragment], targets: &[Target]) -> (u32, Vec<Mention>) {
    let (mut shape, mut mentions) = (Digest::default(), Vec::new());
    for fragment in outline {
        match fragment {
            Fragment::Open => shape.add(b"{"),
            Fragment::Close => shape.add(b"}"),
            Fragment::Tokens(tokens) => {
                let has_mention = tokens.clone().any(|index| mention_at(code, index, targets).is_some());
                let mut index = tokens.start;
                while index < tokens.end {
                    if has_mention && let Some(mention) = mention_at(code, index, targets) {
                        shape.add(b"@");
                        index = mention.tokens.end;
                        mentions.push(mention);
                        continue;
                    }
                    if !(has_mention && CASTS.contains(&code.spelling(index))) {
                        shape.add_token(code, index);
                    }
                    index += 1;
                }
            }
        }
    }
    (shape.finish(), mentions)
}

fn mention_at(code: &Code, index: usize, targets: &[Target]) -> Option<Mention> {
    let Some(mut number) = code.number(index) else {
        let name = code.spelling(index).starts_with(b"d_course_").then(|| text_of(code, index))?;
        let is_own = name.contains("_packed_dl_") || targets.iter().any(|target| target.name == name);
        let alias = targets.iter().filter_map(|target| target.alias).find(|&alias| alias == name);
        let notation = if is_own { Notation::Name(name) } else { Notation::Alias(alias?) };
        return Some(Mention { tokens: index..index + 1, notation });
    };
    if index.checked_sub(TEXTURE_BASE.len()).is_some_and(|start| code.has_at(start, TEXTURE_BASE)) {
        number = number.wrapping_add(TEXTURES.at(0).0);
    } else if ![TRACK_DATA, GEOMETRY_LISTS].iter().any(|segment| segment.at(SegmentedAddr(number).offset()).0 == number)
    {
        return None;
    }
    let mut end = index + 1;
    while let (sign @ (b"+" | b"-"), Some(term)) = (code.spelling(end), code.number(end + 1)) {
        number = if sign == b"+" { number.wrapping_add(term) } else { number.wrapping_sub(term) };
        end += 2;
    }
    Some(Mention { tokens: index..end, notation: Notation::Number(SegmentedAddr(number)) })
}

impl Mention {
    /// What makes it name `address`. Any terms that are added to its number stay.
    pub(super) fn correction(&self, code: &Code, address: SegmentedAddr) -> Correction {
        let number = match (&self.notation, code.number(self.tokens.start)) {
            (Notation::Number(found), Some(first)) => first.wrapping_add(address.0.wrapping_sub(found.0)),
            _ => address.0,
        };
        let new = if address.segment() == TEXTURES { format!("{number:#X}") } else { format!("{number:#010X}") };
        Correction { old: Some(text_of(code, self.tokens.start)), new }
    }
}

/// A target, and where it is now, unless its name is gone.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub(super) target: &'a Target,
    pub(super) address: Option<SegmentedAddr>,
}

/// What an address in the code is taken to mean.
pub(super) enum Meaning<'a> {
    /// The object with this name, which is there.
    Right(&'a str),
    /// This one, which is at another address.
    Moved(&'a Target, SegmentedAddr),
    /// Nothing starts there, and nothing tells what it was.
    Nothing,
}

/// What each of a function's mentions means, by the addresses that they come to.
///
/// The function has no names to go by, and comments are not to be trusted. So while its shape is a known one, its nth
/// number is the nth target. Otherwise only a number that is plainly wrong is a fault.
pub(super) fn meanings<'a>(
    addresses: &[SegmentedAddr],
    targets: &[Placed<'a>],
    has_known_shape: bool,
    program: &'a Program,
) -> Vec<Meaning<'a>> {
    let is_in_step = addresses.len() == targets.len();
    let keeps_order = has_known_shape && !is_reordering(addresses, targets);
    let meaning = |(index, &address): (usize, &SegmentedAddr)| {
        let there = match targets.iter().find(|placed| placed.address == Some(address)) {
            Some(placed) => Some(placed.target.name.as_str()),
            None => name_at(program, address),
        };
        let meant = match targets.get(index).filter(|_| is_in_step) {
            Some(placed) if keeps_order || placed.target.retail == address || there.is_none() => Some(placed),
            _ if targets.iter().any(|placed| placed.address == Some(address)) => None,
            _ => targets.iter().find(|placed| placed.target.retail == address),
        };
        match (meant, there) {
            (Some(&Placed { target, address: Some(now) }), _) if now != address => Meaning::Moved(target, now),
            // A list that has lost its name is taken to be the one that starts there.
            (Some(placed), Some(_)) => Meaning::Right(&placed.target.name),
            (None, Some(name)) => Meaning::Right(name),
            // Textures are not among the program's symbols.
            (None, None) if address.segment() == TEXTURES => Meaning::Right(""),
            (_, None) => Meaning::Nothing,
        }
    };
    addresses.iter().enumerate().map(meaning).collect()
}

/// The name of the object that starts at an address.
pub(super) fn name_at(program: &Program, address: SegmentedAddr) -> Option<&str> {
    program.symbol_at(address).filter(|symbol| symbol.address == address).map(|symbol| symbol.name)
}

/// Whether the code has the right addresses in an order of its own, as when two calls have changed places.
fn is_reordering(addresses: &[SegmentedAddr], targets: &[Placed]) -> bool {
    let mut found: Vec<_> = addresses.iter().copied().map(Some).collect();
    let mut right: Vec<_> = targets.iter().map(|placed| placed.address).collect();
    let is_in_order = found == right;
    found.sort_unstable();
    right.sort_unstable();
    found == right && !is_in_order
}
