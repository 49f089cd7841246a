//! What must hold for any bytes that reach each parser, and the interpreter through to pixels.
//!
//! A [`Property`] is written once. `tests/seeded.rs` gives it fixed mutations of its seeds, and the fuzzers in `fuzz/`
//! give it whatever they find.

mod course;
mod description;
mod formats;
mod mutate;
mod rom;
mod sample;
mod script;
mod text;

use std::fmt::Display;

pub use mutate::mutate;

/// Whether the product took an input. Both are fine; a broken property panics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It got as far as the checks on the result.
    Accepted,
    /// With this message.
    Refused(String),
}

/// A check returns early with `?` on the product's own errors.
type Checked = Result<(), Refusal>;

#[derive(Debug)]
struct Refusal(String);

impl<E: Display> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// One kind of input, and what must hold for it.
pub struct Property {
    /// The name of its test.
    pub name: &'static str,
    /// Inputs that the product accepts.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// How many mutations its test tries: about a second's worth in a debug build.
    pub cases: u32,
    check: fn(&[u8]) -> Checked,
}

impl Property {
    /// Gives the input to the product, and panics if the property does not hold.
    pub fn check(&self, input: &[u8]) -> Verdict {
        (self.check)(input).map_or_else(|Refusal(message)| Verdict::Refused(message), |()| Verdict::Accepted)
    }
}

/// The properties that share a fuzzer. The first byte of its input picks one.
pub struct Target {
    /// The name for `cargo fuzz run`.
    pub name: &'static str,
    /// In the order of that byte.
    pub properties: &'static [Property],
}

impl Target {
    /// Checks an input of the fuzzer.
    pub fn check(&self, input: &[u8]) -> Option<Verdict> {
        let (&choice, input) = input.split_first()?;
        Some(self.properties.get(usize::from(choice))?.check(input))
    }

    /// The seeds of all its properties, as inputs of the fuzzer.
    pub fn seeds(&self) -> Vec<Vec<u8>> {
        let seeds_of = |(choice, property): (u8, &Property)| {
            (property.seeds)().into_iter().map(move |seed| [&[choice], &*seed].concat())
        };
        (0..).zip(self.properties).flat_map(seeds_of).collect()
    }
}

/// The game's storage formats, ROMs and packed images.
pub const ROM: Target =
    Target { name: "rom", properties: &[formats::MIO0, formats::PACKED_LISTS, formats::RECORDS, rom::IMAGE] };
/// Level scripts in both forms, and `course.toml`.
pub const COURSE: Target = Target { name: "course", properties: &[script::SCRIPT, description::DESCRIPTION] };

/// Every fuzzer.
pub const TARGETS: &[Target] = &[ROM, COURSE];
