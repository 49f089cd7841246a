//! The ROM that a checkout holds for its own build.

use std::path::{Path, PathBuf};

use gfxlens_files::paths::{is_in_tree, resolve};
use gfxlens_files::{Files, MAX_FILE_MIB};

use crate::decomp::Checkout;
use crate::rom::Rom;

/// As the decompilation's Makefile names them. The source is compiled as the US version, so that comes first.
const NAMES: [&str; 3] = ["baserom.us.z64", "baserom.eu.v11.z64", "baserom.eu.v10.z64"];

/// What a search for a checkout's base ROM has found.
#[derive(Default)]
pub(crate) struct BaseRom {
    /// The first that opens, and its path.
    pub(crate) found: Option<(Rom, PathBuf)>,
    /// That it is used, and why any before it is not.
    pub(crate) notes: Vec<String>,
}

impl BaseRom {
    /// The user has not asked for it, so one that does not open is no error.
    pub(crate) fn of(checkout: &Checkout, files: &Files) -> Self {
        let mut notes = Vec::new();
        for path in NAMES.map(|name| checkout.root().join(name)).into_iter().filter(|path| path.is_file()) {
            let opened = if is_in_tree(&resolve(&path), &resolve(checkout.root())) {
                let file = files.open(&path, MAX_FILE_MIB).map_err(|error| error.to_string());
                file.and_then(|(file, _)| Rom::open(file).map_err(|error| error.to_string()))
            } else {
                Err("it leads outside the checkout; name it with --rom FILE".to_owned())
            };
            match opened {
                Ok(rom) => {
                    notes.push(base_rom_note(&path));
                    return Self { found: Some((rom, path)), notes };
                }
                Err(cause) => notes.push(format!("{} is not used: {cause}.", path.display())),
            }
        }
        Self { found: None, notes }
    }
}

/// The base ROM of the checkout that a path lies in, if it has one that opens.
pub fn base_rom_of(path: &Path) -> Option<PathBuf> {
    let files = Files::default();
    Some(BaseRom::of(&Checkout::containing(path, &files)?, &files).found?.1)
}

/// Tells the user that a base ROM is used.
pub fn base_rom_note(path: &Path) -> String {
    format!("Textures and models that the source lacks come from {}.", path.display())
}
