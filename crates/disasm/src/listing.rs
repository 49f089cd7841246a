//! Lists as C, and as data for scripts.

use std::collections::HashSet;
use std::fmt::Write;

use gfxlens::layers::gbi::COMMAND_SIZE;
use gfxlens::layers::mk64::assets::Symbols;
use gfxlens::{Course, Microcode, SegmentedAddr, SourceLine, layers};
use gfxlens_macros::Printer;
use serde::{Serialize, Serializer};

use crate::names::Names;

/// Room for the text of a usual command, so that the whole is seldom moved.
const USUAL_LINE: usize = 48;

/// Lists to print.
#[derive(Clone, Debug)]
pub struct Listing {
    /// What they are written for.
    pub microcode: Microcode,
    /// The lists. No word is in two of them.
    pub lists: Vec<List>,
    pub(crate) course: Option<Course>,
    pub(crate) model: Option<gfxlens::Model>,
}

/// Consecutive commands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    /// Where the first is.
    pub address: SegmentedAddr,
    /// The commands.
    pub words: Vec<u64>,
}

/// How to print.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Prints addresses as numbers even where the source has names for them.
    pub numbers: bool,
    /// Puts each macro's address and first word in a comment before it.
    pub words: bool,
}

/// A list as macros.
#[derive(Clone, Debug, Serialize)]
pub struct PrintedList<'a> {
    /// Its array's name.
    pub name: String,
    /// Its address.
    pub address: String,
    /// Where it is written, if the input is source.
    pub source: Option<SourceLine>,
    /// Its commands.
    pub macros: Vec<PrintedMacro<'a>>,
}

/// One macro.
#[derive(Clone, Debug, Serialize)]
pub struct PrintedMacro<'a> {
    /// The address of its first command.
    #[serde(serialize_with = "layers::as_text")]
    pub address: SegmentedAddr,
    /// The commands that it makes. They serialise in hexadecimal.
    #[serde(serialize_with = "in_hexadecimal")]
    pub words: &'a [u64],
    /// The macro with its arguments.
    pub text: String,
}

fn in_hexadecimal<S: Serializer>(words: &[u64], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(words.iter().map(|word| format!("{word:016X}")))
}

fn address_of(list: &List, index: usize) -> SegmentedAddr {
    SegmentedAddr(list.address.0.wrapping_add((index * COMMAND_SIZE) as u32))
}

impl Listing {
    /// Only the lists that the source defines, without the one that gfxlens built to call them.
    #[must_use]
    pub fn without_frame(self) -> Self {
        let lists = self.lists.iter().filter(|list| self.source_of(list).is_some()).cloned().collect();
        Self { lists, ..self }
    }

    fn source(&self) -> Option<&dyn Symbols> {
        self.model
            .as_ref()
            .map(|model| model as &dyn Symbols)
            .or_else(|| layers::course(self.course.as_ref()?).symbols())
    }

    /// Each list's symbol, if the source has one that starts there.
    fn symbols(&self) -> impl Iterator<Item = Option<String>> {
        self.lists.iter().map(|list| {
            let place = self.source()?.locate(list.address)?;
            (place.offset == 0).then_some(place.symbol)
        })
    }

    /// A name for each list. Where a frame moves a segment, two can have the same address.
    fn names(&self) -> Vec<String> {
        let mut addresses = HashSet::new();
        let name = |(index, (list, symbol)): (usize, (&List, Option<String>))| match addresses.insert(list.address) {
            true => symbol.unwrap_or_else(|| format!("list_{:08X}", list.address.0)),
            false => format!("list_{:08X}_{index}", list.address.0),
        };
        self.lists.iter().zip(self.symbols()).enumerate().map(name).collect()
    }

    fn source_of(&self, list: &List) -> Option<SourceLine> {
        SourceLine::of(self.source()?, list.address)
    }

    /// Calls `print` with a printer, and gives the declarations of the symbols that it named.
    fn with_printer(&self, style: Style, print: impl FnOnce(&mut Printer)) -> String {
        let Some(symbols) = self.source().filter(|_| !style.numbers) else {
            print(&mut Printer::new(self.microcode));
            return String::new();
        };
        let mut names = Names::new(symbols, self.symbols().flatten());
        print(&mut Printer::new(self.microcode).with_names(&mut |address, pointee| names.expression(address, pointee)));
        names.declarations().collect()
    }

    /// A C file with an array for each list.
    pub fn to_c(&self, style: Style) -> String {
        let mut text = format!("/* Display lists for {}. */\n", self.microcode);
        let header_end = text.len();
        text.reserve(self.lists.iter().map(|list| list.words.len() * USUAL_LINE).sum());
        let declarations = self.with_printer(style, |printer| {
            for (list, name) in self.lists.iter().zip(self.names()) {
                text.push('\n');
                if let Some(SourceLine { file, line, .. }) = self.source_of(list) {
                    let file = file.display().to_string().replace("*/", "* /");
                    text += &format!("/* {} {file}:{line} */\n", list.address);
                }
                text.extend(["Gfx ", &name, "[] = {\n"]);
                let mut index = 0;
                while let Some(word) = list.words.get(index) {
                    text.push_str("    ");
                    if style.words {
                        write!(text, "/* {} {word:016X} */ ", address_of(list, index))
                            .expect("a string takes any text");
                    }
                    index += printer.print(&list.words[index..], &mut text);
                    text.push_str(",\n");
                }
                text.push_str("};\n");
            }
        });
        if !declarations.is_empty() {
            text.insert_str(header_end, &format!("\n{declarations}"));
        }
        text
    }

    /// Each macro with its address and its words.
    pub fn to_macros(&self, style: Style) -> Vec<PrintedList<'_>> {
        let mut printed = Vec::new();
        self.with_printer(style, |printer| {
            for (list, name) in self.lists.iter().zip(self.names()) {
                let (mut macros, mut index) = (Vec::new(), 0);
                while index < list.words.len() {
                    let mut text = String::new();
                    let count = printer.print(&list.words[index..], &mut text);
                    let words = &list.words[index..index + count];
                    macros.push(PrintedMacro { address: address_of(list, index), words, text });
                    index += count;
                }
                macros.shrink_to_fit();
                printed.push(PrintedList {
                    name,
                    address: list.address.to_string(),
                    source: self.source_of(list),
                    macros,
                });
            }
        });
        printed
    }
}
