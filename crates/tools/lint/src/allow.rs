//! The ways to allow a finding: by an option, or by a comment at its command.

use std::str::FromStr;

use gfxlens::SegmentedAddr;

use crate::Lint;

const MARKER: &str = "gfxlens: allow(";

/// A lint to pass over: `NAME` everywhere, `NAME@ADDRESS` at a command or in the list that starts there, or
/// `NAME@SYMBOL` in a list of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    lint: Lint,
    place: Option<String>,
}

/// Text that is no [`Allowance`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseAllowanceError {
    /// No lint has the name.
    #[error("there is no lint called `{0}`; `gfxlens lint --list-lints` shows them all")]
    UnknownLint(String),
    /// Nothing follows the `@`.
    #[error("an address or a symbol must follow the `@`")]
    NoPlace,
    /// The lint is about no command.
    #[error("`{0}` is about a track's data, and has no place; allow it with no `@`")]
    NeedlessPlace(Lint),
    /// The lint ends the check.
    #[error("`{0}` cannot be allowed: nothing after such a list can be checked")]
    Fatal(Lint),
}

impl FromStr for Allowance {
    type Err = ParseAllowanceError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, place) = text.split_once('@').map_or((text, None), |(name, place)| (name, Some(place.to_owned())));
        let lint = Lint::named(name).ok_or_else(|| ParseAllowanceError::UnknownLint(name.to_owned()))?;
        match (lint, place.as_deref()) {
            (_, Some("")) => Err(ParseAllowanceError::NoPlace),
            (Lint::RunawayList, _) => Err(ParseAllowanceError::Fatal(lint)),
            (_, Some(_)) if lint.is_about_a_track() => Err(ParseAllowanceError::NeedlessPlace(lint)),
            _ => Ok(Self { lint, place }),
        }
    }
}

impl Allowance {
    /// The address or symbol after the `@`. One that the input does not have allows nothing.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    pub(crate) fn covers_all(&self, lint: Lint) -> bool {
        self.lint == lint && self.place.is_none()
    }

    /// `addresses` are those of a command and of its list.
    pub(crate) fn covers(&self, lint: Lint, addresses: [SegmentedAddr; 2], symbol: Option<&str>) -> bool {
        let names_it = |place: &str| Some(place) == symbol || place.parse().is_ok_and(|at| addresses.contains(&at));
        self.lint == lint && self.place.as_deref().is_some_and(names_it)
    }
}

/// Whether a command's line, or a comment that has the line above to itself, allows a lint.
pub(crate) fn comment_allows(lint: Lint, line: &str, line_above: &str) -> bool {
    let allows = |line: &str| {
        let lists = line.split(MARKER).skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        lists.flat_map(|names| names.split(',')).any(|name| name.trim() == lint.name())
    };
    let above = line_above.trim();
    let is_comment =
        above.starts_with("//") || above.starts_with("/*") && above.ends_with("*/") && !above.contains("*/ ");
    allows(line) || is_comment && allows(above)
}
