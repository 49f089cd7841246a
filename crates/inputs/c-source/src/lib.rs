//! A C front end for data: it turns display lists, vertices and tables in C source into the bytes that the console
//! would hold, and remembers the symbol and the line behind each address.
//!
//! [`compile`] makes a [`Unit`] of one file and what it includes. [`link`] puts units into segments and fills in the
//! addresses that they refer to. [`build`] does both. An include such as `fur.rgba16.inc.c` stands for the texels of
//! `fur.rgba16.png`.
//!
//! The types, constants and static macros of the graphics binary interface are built in,
//! so no SDK header is read. Functions are skipped, and with [`Scope::Graphics`] so is all else that only a game's
//! headers could explain. This crate knows no game.

mod build;
mod builtin;
mod code;
mod error;
mod lexer;
mod limits;
mod link;
mod names;
mod notes;
mod options;
mod parse;
mod picture;
mod preprocess;
mod symbols;
pub mod texels;
mod text;
mod texture_name;
mod unit;

use std::path::Path;

pub use build::build;
pub use code::Code;
pub use error::{Error, Problem};
pub use limits::Limit;
pub use link::{PngTexture, Program, Reference, Symbol, link, link_at};
pub use options::{IncludeHook, Options, Scope, Substitute};
pub use picture::{MAX_TEXTURE_BYTES, Picture};
pub use text::Location;
pub use unit::{Contents, Unit};

/// Compiles one C file, with the files and the PNGs that it includes.
pub fn compile(path: &Path, options: &Options<'_>) -> Result<Unit, Error> {
    let mut tokens = preprocess::Preprocessor::open(path, options).map_err(|problem| Error::new(problem, None))?;
    let (mut data, share) = parse::translation_unit(&mut tokens).map_err(|fault| fault.located(&tokens.text))?;
    let share_of_limits = share.max(tokens.share_of_limits());
    let (text, names, textures) = (tokens.text, tokens.names, tokens.includes.textures);
    for (range, name) in &data.reserved {
        if let Some(texture) = textures.get(name) {
            for (place, &byte) in data.bytes[range.start as usize..range.end as usize].iter_mut().zip(&texture.bytes) {
                *place = byte;
            }
        }
    }
    Ok(Unit { data, text, names, textures, absent_headers: tokens.includes.absent_headers, share_of_limits })
}
