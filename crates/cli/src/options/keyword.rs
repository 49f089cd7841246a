//! Lets an option take a value of one of the library's types, which know no command line.

use clap::ValueEnum;
use clap::builder::PossibleValue;

/// A word that an option takes.
#[derive(Clone, Copy)]
pub(crate) struct Keyword<T> {
    pub(crate) name: &'static str,
    pub(crate) value: T,
    pub(crate) help: &'static str,
}

/// A type with a word for each value.
pub(crate) trait Keywords: Copy + 'static {
    /// In the order of the help.
    const ALL: &[Keyword<Self>];
}

impl<T: Keywords> ValueEnum for Keyword<T> {
    fn value_variants<'a>() -> &'a [Self] {
        T::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name).help(self.help))
    }
}
