//! A dump of RDRAM, and the two ways to draw from it.

use std::path::Path;

use gfxlens_gbi::Microcode;
use gfxlens_gbi::rdp::decode_stream;
use gfxlens_memory::{RDRAM_SIZE, Rdram, SegmentedAddr};
use gfxlens_rsp::Task;

use crate::input::read_file;
use crate::scene::Program;
use crate::{Error, Scene};

/// Big-endian RDRAM from address 0. Everything past its end is zero.
#[derive(Clone, Debug)]
pub struct MemoryImage {
    rdram: Rdram,
    pub(crate) len: usize,
}

impl MemoryImage {
    /// Takes up to 8 MiB.
    pub fn new(bytes: Vec<u8>) -> Result<Self, Error> {
        match bytes.len() {
            len if len > RDRAM_SIZE => Err(Error::MemoryImageTooLarge(len)),
            len => Ok(Self { rdram: Rdram::from_image(bytes), len }),
        }
    }

    /// The frame that a complete display list draws. All segments start at zero, so `entry` is a physical address.
    pub fn list(&self, entry: SegmentedAddr, microcode: Microcode) -> Result<Scene, Error> {
        // Zeroes do nothing, so such a list would run on round the address space and into whichever list comes first.
        if entry.offset() as usize >= self.len {
            return Err(Error::EntryPastEnd { entry, len: self.len });
        }
        Ok(Scene::of_memory(self.rdram.clone(), Program::List(Task { microcode, ..Task::new(entry) })))
    }

    /// The frame that RDP commands draw. They are big-endian 64-bit words.
    pub fn commands(&self, commands: &[u8]) -> Result<Scene, Error> {
        Ok(Scene::of_memory(self.rdram.clone(), Program::Commands(decode_stream(commands)?.into())))
    }

    /// Like [`commands`](Self::commands), from a file.
    pub fn commands_in(&self, path: &Path) -> Result<Scene, Error> {
        self.commands(&read_file(path)?)
    }
}
