//! A model in C, as Fast64 and splat write it, drawn without the game that it was made for.
//!
//! This crate compiles the files and picks the lists that make the model. A [`Stage`](gfxlens_scene::Stage) gives them
//! the camera, lights and modes for which they count on their caller.

mod error;
pub mod keys;
mod lists;
mod model;
mod source;
mod symbols;

use std::sync::Arc;

use gfxlens_scene::view::{FRAMING, LIST};
use gfxlens_scene::{BINARY_KEYS, Executable, Kind, Opened, UCODE};

pub use error::Error;
pub use model::Model;
pub use source::{List, Source};

/// C files with display lists.
pub static MODEL: Kind = Kind {
    id: "model",
    description: "a model in C",
    keys: &[&[&UCODE, &LIST], BINARY_KEYS, keys::ALL, FRAMING],
    recognises: |candidate| Ok(is_source(candidate.bytes()?)),
    open: |candidate, options| {
        let executable = Executable::from_options(options, candidate.files)?;
        let mut options = options.clone();
        if let Some(microcode) = executable.as_ref().and_then(Executable::named_microcode)
            && !options.has(&UCODE)
        {
            options.add(&UCODE, microcode.name())?;
        }
        let source = Source::compile(candidate.path, &options, candidate.files)?;
        Ok(Opened::One(Arc::new(Model::new(source, executable))))
    },
};

/// C source that has to do with graphics has one of these words.
const SOURCE_WORDS: [&str; 4] = ["Gfx", "Vtx", "#include", "#define"];

fn is_source(file: &[u8]) -> bool {
    let has_words = |text: &str| SOURCE_WORDS.iter().any(|word| text.contains(word));
    match gfxlens_files::text_of(file) {
        Some(text) => has_words(&text),
        // Old source has form feeds and the like, but never a zero.
        None => !file.contains(&0) && has_words(&String::from_utf8_lossy(file)),
    }
}
