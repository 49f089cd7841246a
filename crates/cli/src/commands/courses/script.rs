//! `gfxlens script asm` and `gfxlens script disasm`

use std::path::PathBuf;

use anyhow::ensure;
use clap::{Args, Subcommand};
use gfxlens::{Input, script, write_atomically};

use crate::options::{InputOptions, ensure_spared};
use crate::{Status, print};

const ASM_EXAMPLES: &str = "\
Examples:
  gfxlens script disasm demo -o demo.txt
  gfxlens script asm demo.txt -o demo.bin
  gfxlens script disasm demo.bin";
const DISASM_EXAMPLES: &str = "\
Examples:
  gfxlens script disasm course.toml
  gfxlens script disasm mk64.z64 --track mario-raceway -o raceway.txt";

#[derive(Subcommand)]
pub(crate) enum Script {
    Asm(Asm),
    Disasm(Box<Disasm>),
}

impl Script {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::Asm(command) => command.run(),
            Self::Disasm(command) => command.run(),
        }
        .map(|()| Status::Success)
    }
}

/// Turns a script's text into its binary form
#[derive(Args)]
#[command(after_help = ASM_EXAMPLES)]
pub(crate) struct Asm {
    /// The text
    #[arg(value_name = "SCRIPT")]
    input: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Asm {
    fn run(self) -> anyhow::Result<()> {
        ensure_spared([&self.input], &self.output)?;
        write_atomically(&self.output, &script::read(&self.input)?.to_bytes())?;
        print::written(&self.output);
        Ok(())
    }
}

/// Prints a binary script as text, or the script that loads a track
#[derive(Args)]
#[command(after_help = DISASM_EXAMPLES, mut_arg("input", |input| input.help("A script, or any input that has tracks")))]
pub(crate) struct Disasm {
    #[command(flatten)]
    input: InputOptions,
    /// By id or name: 10, 0x0A, toads-turnpike [default: the first]
    #[arg(long)]
    track: Option<String>,
    /// Writes the text to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Prints JSON: each command's offset, bytes and text
    #[arg(long, conflicts_with = "output")]
    json: bool,
}

impl Disasm {
    fn run(self) -> anyhow::Result<()> {
        let script = match self.input.open() {
            Ok(Input::Memory(_)) | Err(gfxlens::Error::Foreign { what: gfxlens::Foreign::Text, .. }) => {
                ensure!(self.track.is_none(), "{} has no tracks; leave --track out", self.input.input.display());
                script::read(&self.input.input)?
            }
            input => input?.game()?.script(self.track.as_deref())?,
        };
        match &self.output {
            Some(output) => {
                self.input.ensure_spared_with(None, output)?;
                write_atomically(output, script.to_string().as_bytes())?;
                print::written(output);
            }
            None if self.json => print::json(&listing(&script))?,
            None => print::line(script.to_string().trim_end())?,
        }
        Ok(())
    }
}

fn listing(script: &script::Script) -> Vec<serde_json::Value> {
    let rows = script.commands().iter().scan(0, |end, command| {
        let bytes = command.encode();
        let offset = std::mem::replace(end, *end + bytes.len());
        let bytes: String = bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        Some(serde_json::json!({ "offset": offset, "bytes": bytes, "command": command.to_string() }))
    });
    rows.collect()
}
