//! From words to macros, spelled as libgfxd spells them.

mod argument;
mod dialects;
mod modes;
mod rdp;
mod rsp;
mod textures;

use std::cell::Cell;
use std::ops::Range;

use crate::memory::SegmentedAddr;
use crate::{Command, Microcode};
use foldhash::HashMap;

use crate::macros::{CommandMacro, List, MAX_ARGUMENTS};
use argument::{Argument, Style, Text};
pub use modes::{combiner_text, geometry_mode_text, other_mode_text, render_mode_text, texel_format_text};

/// How many words a printer remembers before it starts afresh. So few stay in the processor's cache.
const MAX_KNOWN: usize = 3500;

/// What an address in a command points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointee {
    /// Commands.
    List,
    /// Vertices.
    Vertices,
    /// A `LightsN` with this many directional lights. The macro takes the object itself, and not its address.
    Lights(u8),
    /// Texels, a matrix or anything else.
    Other,
}

/// Gives the C expression to print for an address. Without one, the number is printed.
pub type NameOf<'a> = &'a mut dyn FnMut(SegmentedAddr, Pointee) -> Option<String>;

/// Prints words as the macros that make them.
pub struct Printer<'a> {
    microcode: Microcode,
    list: List,
    name_of: Option<NameOf<'a>>,
    /// Most words of real lists are repeats. These print alike wherever they stand, as a range of `known_text`.
    known: HashMap<u64, Range<u32>>,
    known_text: String,
}

/// One word as a macro, such as `gsSPVertex(0x04000120, 8, 0)`.
pub fn command_text(microcode: Microcode, word: u64) -> String {
    let mut text = String::new();
    Printer::new(microcode).print(&[word], &mut text);
    text
}

impl<'a> Printer<'a> {
    /// A printer of the macros that `microcode` has.
    pub fn new(microcode: Microcode) -> Self {
        Self {
            microcode,
            list: List::new(microcode),
            name_of: None,
            known: HashMap::default(),
            known_text: String::new(),
        }
    }

    /// Prints addresses by name.
    pub fn with_names(self, name_of: NameOf<'a>) -> Self {
        Self { name_of: Some(name_of), ..Self::new(self.microcode) }
    }

    /// Appends the longest macro that `words` begin with, and returns how many of them it stands for. A word that no
    /// macro makes is printed as its two halves in braces, which initialise a `Gfx` too.
    pub fn print(&mut self, words: &[u64], text: &mut String) -> usize {
        let Some(&word) = words.first() else { return 0 };
        if let Some(range) = self.known.get(&word) {
            text.push_str(&self.known_text[range.start as usize..range.end as usize]);
            return 1;
        }
        let start = text.len();
        let mut search = Search { printer: self, words, text, is_context_dependent: Cell::new(false) };
        let count = search.any();
        if !search.is_context_dependent.get() && words.len() > 1 {
            self.remember(word, &text[start..]);
        }
        count
    }

    fn remember(&mut self, word: u64, text: &str) {
        if self.known.len() == MAX_KNOWN {
            self.known.clear();
            self.known_text.clear();
        }
        let start = self.known_text.len() as u32;
        self.known_text.push_str(text);
        self.known.insert(word, start..self.known_text.len() as u32);
    }
}

/// How many words the printed macro stands for, or `None` if nothing was printed.
type Printed = Option<usize>;

/// The search for the macro that some words begin with.
struct Search<'s, 'a> {
    printer: &'s mut Printer<'a>,
    /// Look at any but the first only through [`first_words`](Self::first_words).
    words: &'s [u64],
    text: &'s mut String,
    /// Whether it has looked past the first word, or has printed an address, which seldom recurs and may have a name.
    is_context_dependent: Cell<bool>,
}

impl Search<'_, '_> {
    fn any(&mut self) -> usize {
        let (microcode, word) = (self.printer.microcode, self.words[0]);
        let command = microcode.decode(word);
        let printed = self.of_dialect(command).or_else(|| match command {
            Command::Rdp(command) => self.rdp(command),
            command => self.rsp(command),
        });
        printed.unwrap_or_else(|| {
            for (before, half) in [("{{", word >> 32), (", ", word)] {
                self.text.push_str(before);
                self.text.hexadecimal(half as u32, 8);
            }
            self.text.push_str("}}");
            if let Some(name) = microcode.mnemonic(word) {
                self.text.extend([" /* ", name, " */"]);
            }
            1
        })
    }

    /// The command `index` words on.
    fn ahead(&self, index: usize) -> Option<Command> {
        self.first_words(index + 1).map(|words| self.printer.microcode.decode(words[index]))
    }

    fn first_words(&self, count: usize) -> Option<&[u64]> {
        self.is_context_dependent.update(|before| before || count > 1);
        self.words.get(..count)
    }

    /// How many words a macro makes, if they are the next ones.
    fn expands(&mut self, command: &CommandMacro, arguments: &[Argument]) -> Printed {
        debug_assert_eq!(arguments.len(), command.arity, "{}", command.name);
        let mut values = [0; MAX_ARGUMENTS];
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = argument.value.into();
        }
        self.printer.list.expand(command, &values).ok()?;
        let made = self.printer.list.commands();
        let same = made.iter().map(|made| made.word).eq(self.first_words(made.len())?.iter().copied());
        same.then_some(made.len())
    }

    /// Prints a macro if it makes the next words.
    fn offer(&mut self, command: &CommandMacro, arguments: &[Argument]) -> Printed {
        let count = self.expands(command, arguments)?;
        self.text.push_str(command.name);
        self.text.push('(');
        for (index, argument) in arguments.iter().enumerate() {
            if index > 0 {
                self.text.push_str(", ");
            }
            *self.is_context_dependent.get_mut() |= matches!(argument.style, Style::Address(_));
            let name = match (argument.style, &mut self.printer.name_of) {
                (Style::Address(pointee), Some(name_of)) => name_of(SegmentedAddr(argument.value as u32), pointee),
                _ => None,
            };
            match name {
                Some(name) => self.text.push_str(&name),
                None => argument.write(self.printer.microcode, self.text),
            }
        }
        self.text.push(')');
        Some(count)
    }
}
