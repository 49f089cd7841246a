//! A model's names and lines, and why some of its addresses lead nowhere.

use gfxlens_gbi::memory::SegmentedAddr;
use gfxlens_gbi::{Command, rdp};
use gfxlens_scene::{Object, SourceLine, Symbols};

use crate::Source;
use crate::keys::{BIND, Binding};

impl Symbols for Source {
    fn find(&self, name: &str) -> Option<Object> {
        Symbols::find(&self.program, name)
    }

    fn names(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        self.program.names()
    }

    fn locate(&self, address: SegmentedAddr) -> Option<SourceLine> {
        self.program.locate(address)
    }

    /// Why the command at `at` points at nothing and what to do about it, if it names an undefined symbol, an unset
    /// segment or an address in the game's memory.
    fn explain_missing(&self, at: SegmentedAddr) -> Option<String> {
        let operand = at.plus(size_of::<u32>() as u32);
        if let Some(reference) = self.program.references().find(|reference| reference.from == operand) {
            let name = reference.name;
            return (!reference.is_defined).then(|| {
                let error = reference.undefined();
                match (error.problem(), error.location()) {
                    (gfxlens_c_source::Problem::Undefined(_), _) | (_, None) => {
                        format!("no file defines `{name}`; give the one that does as a further input")
                    }
                    (problem, Some(place)) => format!("`{name}` could not be compiled: {place}: {problem}"),
                }
            });
        }
        let (address, example) = match self.command_at(at)? {
            Command::Call { address } | Command::Branch { address } => (address, Some("empty")),
            Command::Matrix { address, .. } => (address, Some("identity")),
            Command::Vertices { address, .. } | Command::Light { address, .. } | Command::Lights { address, .. } => {
                (address, None)
            }
            Command::Rdp(rdp::Command::SetTextureImage { image }) => (image.address, None),
            _ => return None,
        };
        let segment = address.segment();
        if segment.number() == 0 {
            return Some(format!("{address} is an address in the game's memory; write a symbol in its place"));
        }
        let example = example.map(|example| format!(" or --bind {segment}={example}")).unwrap_or_default();
        let is_unset = self.options.all::<Binding>(&BIND).iter().all(|binding| binding.segment != segment);
        is_unset.then(|| {
            format!(
                "{address} is in segment {segment}, which the game would set; set it with --bind {segment}=SYMBOL{example}"
            )
        })
    }
}
