//! What must hold for any bytes that reach each parser, and the interpreter through to pixels.
//!
//! A [`Property`] is written once. `tests/seeded.rs` gives it fixed mutations of its seeds, and the fuzzers in `crates/dev/fuzz/`
//! give it whatever they find.

mod c_source;
mod checkout;
mod course;
mod description;
mod disassembly;
mod dump;
mod files;
mod formats;
mod list;
mod microcode;
mod model;
mod mutate;
mod pixels;
mod rdp;
mod rom;
mod sample;
mod script;
mod suite;
mod values;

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
type Checked<T = ()> = Result<T, Refusal>;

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
/// C, models in it, a checkout's lists of assets, and the disassembler, whose output is C.
pub const SOURCE: Target = Target {
    name: "source",
    properties: &[c_source::C_SOURCE, checkout::CHECKOUT, disassembly::DISASSEMBLY, model::MODEL],
};
/// The files of golden tests, and the values of options.
pub const SUITE: Target =
    Target { name: "suite", properties: &[suite::SUITE_FILE, suite::HASH_FILE, suite::MANIFEST, values::VALUES] };
/// Memory dumps, save states, and telling what a file is.
pub const DUMP: Target = Target { name: "dump", properties: &[dump::DUMP, dump::ANY_FILE] };
/// Display lists of each microcode, through to pixels.
pub const LIST: Target = Target { name: "list", properties: &[list::LIST] };
/// RDP commands, through to pixels.
pub const RDP: Target = Target { name: "rdp", properties: &[rdp::COMMANDS] };
/// Programs for the RSP, and dumps that hold a microcode.
pub const RSP: Target = Target { name: "rsp", properties: &[microcode::PROGRAM, microcode::TASK] };

/// Every fuzzer.
pub const TARGETS: &[Target] = &[ROM, COURSE, SOURCE, SUITE, DUMP, LIST, RDP, RSP];

/// A number that any edit of the input is likely to change. It chooses among checks, so that a case stays quick.
fn variant_of(input: &[u8]) -> usize {
    input.iter().map(|&byte| usize::from(byte)).sum()
}
