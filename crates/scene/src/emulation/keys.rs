//! The options that name a microcode's binary.

use std::sync::Arc;

use gfxlens_files::Files;
use gfxlens_gbi::Microcode;
use gfxlens_gbi::microcode::Version;
use gfxlens_rsp_emulator::{Binary, BinaryError};

use super::Executable;
use crate::{Error, Key, Options};

/// Both options, for a [kind](crate::Kind) of input that passes its scenes to [`Scene::run_on`](crate::Scene::run_on).
pub static BINARY_KEYS: &[&Key] = &[&UCODE_TEXT, &UCODE_DATA];

static UCODE_TEXT: Key = Key {
    requires: &["ucode_data"],
    ..Key::path(
        "ucode_text",
        "FILE",
        "Runs the lists on this microcode, on an emulated RSP: its code, with any overlays",
    )
};
static UCODE_DATA: Key =
    Key { requires: &["ucode_text"], ..Key::path("ucode_data", "FILE", "The data of the microcode of --ucode-text") };

impl Executable {
    /// The binary that the options name, if they do.
    pub fn from_options(options: &Options, files: &Files) -> Result<Option<Self>, Error> {
        let Some((text, data)) = options.path(&UCODE_TEXT).zip(options.path(&UCODE_DATA)) else { return Ok(None) };
        let (text_bytes, data_bytes) = (files.read(&text)?, files.read(&data)?);
        if data_bytes.is_empty() {
            return Err(Error::opening(&data, "the data is empty; give the bytes of the microcode's .data section"));
        }
        match Binary::new(text_bytes, data_bytes) {
            Ok(binary) => Ok(Some(Self::Binary(Arc::new(binary)))),
            Err(cause @ BinaryError::DataSize(_)) => Err(Error::opening(&data, cause)),
            Err(cause) => Err(Error::opening(&text, cause)),
        }
    }

    /// What a binary says of itself.
    pub fn version(&self) -> Option<Version> {
        match self {
            Self::Binary(binary) => Version::find(binary.data()),
            Self::InMemory(_) => None,
        }
    }

    /// The microcode that a binary calls itself, if gfxlens knows that.
    pub fn named_microcode(&self) -> Option<Microcode> {
        self.version()?.microcode
    }
}
