//! Level scripts: the bytecode through which every course is loaded.
//!
//! A script says everything about its course. A track that has none gets one derived from its description.

mod command;
mod derive;
pub(crate) mod describe;
mod error;
mod operand;
mod routines;
mod run;
mod tables;
mod text;

use std::fmt;

pub use command::Command;
pub(crate) use derive::{Derived, LeftOut, fails_in_loading, for_image, for_source};
pub use error::{DeriveError, Fault, ParseError, ScriptError};
pub use operand::{Count, MatrixKind, Role, Text};
pub use routines::Routines;
pub(crate) use run::{Loaded, Mirrored, Origin, Placement, SectionTable, SectionTables, Setting, run};
pub use run::{Machine, MasterList, TraceStep};
pub use tables::{ItemTable, TableError};
pub(crate) use tables::{read_scripts, write_script_table};
pub use text::SyntaxError;

/// The longest retail track needs less than 8 KiB.
const MAX_SCRIPT_SIZE: usize = 256 << 10;
/// Room for the longest script with a comment on each line.
const MAX_TEXT_FORM_SIZE: usize = 8 << 20;

/// A level script. Its `Display` is the text form.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    commands: Vec<Command>,
    /// The line of each command, if it was read from text.
    lines: Vec<usize>,
}

impl Script {
    /// Reads a file in either form. Text has no control characters but for tabs and line ends, and commands do.
    pub fn parse(file: &[u8]) -> Result<Self, ParseError> {
        match gfxlens_files::text_of(file) {
            Some(text) => Self::from_text(&text),
            None => Ok(Self::from_bytes(file)?),
        }
    }

    /// Reads the text form.
    pub fn from_text(text: &str) -> Result<Self, ParseError> {
        if text.len() > MAX_TEXT_FORM_SIZE {
            return Err(ParseError::TextTooLong);
        }
        let (mut script, mut offset) = (Self::default(), 0);
        for parsed in text::parse(text) {
            let (line, command) = parsed?;
            let end = offset + command.encode().len();
            if end > MAX_SCRIPT_SIZE {
                return Err(ScriptError { offset, line: Some(line), command: None, fault: Fault::TooLong }.into());
            }
            offset = end;
            script.commands.push(command);
            script.lines.push(line);
        }
        Ok(script)
    }

    /// Reads the binary form.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ScriptError> {
        let (mut script, mut offset) = (Self::default(), 0);
        while offset < bytes.len() {
            let error = |fault| ScriptError { offset, line: None, command: None, fault };
            let (command, length) = Command::decode(&bytes[offset..]).map_err(error)?;
            if offset + length > MAX_SCRIPT_SIZE {
                return Err(error(Fault::TooLong));
            }
            script.commands.push(command);
            offset += length;
        }
        Ok(script)
    }

    /// The binary form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.commands.iter().flat_map(Command::encode).collect()
    }

    /// The commands, in order.
    pub fn commands(&self) -> &[Command] {
        &self.commands
    }
}

impl FromIterator<Command> for Script {
    fn from_iter<I: IntoIterator<Item = Command>>(commands: I) -> Self {
        Self { commands: commands.into_iter().collect(), lines: Vec::new() }
    }
}

impl fmt::Display for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for command in &self.commands {
            let indent = "  ".repeat(command.depth());
            match command {
                Command::Place { item, .. } if let Some(name) = routines::usual_item_name(*item) => {
                    writeln!(f, "{command}  # {name}")?;
                }
                Command::Pass { .. } | Command::Actor { .. } | Command::Prop { .. } => writeln!(f, "\n{command}")?,
                _ => writeln!(f, "{indent}{command}")?,
            }
        }
        Ok(())
    }
}
