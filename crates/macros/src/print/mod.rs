//! From words to macros, spelled as libgfxd spells them.

mod argument;
mod modes;
mod rdp;
mod rsp;
mod textures;

use gfxlens_gbi::{Command, Microcode};
use gfxlens_memory::SegmentedAddr;

use crate::{CommandMacro, List, MOST_ARGUMENTS};
use argument::{Argument, Style, Text};
pub use modes::{combiner_text, geometry_mode_text, other_mode_text, render_mode_text, texel_format_text};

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
        Self { microcode, list: List::new(microcode), name_of: None }
    }

    /// Prints addresses by name.
    pub fn with_names(self, name_of: NameOf<'a>) -> Self {
        Self { name_of: Some(name_of), ..self }
    }

    /// Appends the longest macro that `words` begin with, and returns how many of them it stands for. A word that no
    /// macro makes is printed as its two halves in braces, which initialise a `Gfx` too.
    pub fn print(&mut self, words: &[u64], text: &mut String) -> usize {
        let Some(&word) = words.first() else { return 0 };
        let microcode = self.microcode;
        let mut search = Search { printer: self, words, text };
        let printed = match microcode.decode(word) {
            Command::Rdp(command) => search.rdp(command),
            command => search.rsp(command),
        };
        printed.unwrap_or_else(|| {
            for (before, half) in [("{{", word >> 32), (", ", word)] {
                text.push_str(before);
                text.hexadecimal(half as u32, 8);
            }
            text.push_str("}}");
            text.extend(microcode.mnemonic(word).into_iter().flat_map(|name| [" /* ", name, " */"]));
            1
        })
    }
}

/// How many words the printed macro stands for, or `None` if nothing was printed.
type Printed = Option<usize>;

/// The search for the macro that some words begin with.
struct Search<'s, 'a> {
    printer: &'s mut Printer<'a>,
    words: &'s [u64],
    text: &'s mut String,
}

impl Search<'_, '_> {
    /// The command `index` words on.
    fn ahead(&self, index: usize) -> Option<Command> {
        self.words.get(index).map(|&word| self.printer.microcode.decode(word))
    }

    /// How many words a macro makes, if they are the next ones.
    fn expands(&mut self, command: &CommandMacro, arguments: &[Argument]) -> Printed {
        debug_assert_eq!(arguments.len(), command.arity, "{}", command.name);
        let mut values = [0; MOST_ARGUMENTS];
        values.iter_mut().zip(arguments).for_each(|(value, argument)| *value = argument.value.into());
        self.printer.list.expand(command, &values).ok()?;
        let made = self.printer.list.commands();
        let same = made.iter().map(|made| made.word).eq(self.words.get(..made.len())?.iter().copied());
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
