//! The files in a golden folder. `docs/formats.md` defines their formats, which every later release must read.

mod folder;
mod hashes;
mod manifest;
mod pool;

use std::path::Path;

use gfxlens::Files;

pub(crate) use folder::{Expected, Goldens};
pub(crate) use hashes::Record;
pub(crate) use pool::Pool;

use crate::Error;
use crate::format::{GOLDENS_VERSION, check_version, read_text};

/// Of a hash file or a manifest. A view takes about 75 bytes of the one, and 1,000 of the other.
const MAX_MIB: u64 = 64;
const MAX_LINES: usize = 500_000;

/// Leaves a file alone that says the same already, whatever line ends git gave it.
fn write_text(files: &Files, path: &Path, text: &str) -> Result<(), Error> {
    if read_text(path, MAX_MIB).ok().flatten().is_none_or(|old| !old.lines().eq(text.lines())) {
        files.write(path, text.as_bytes())?;
    }
    Ok(())
}

/// Checks the first line, `MAGIC VERSION`, and gives the version, and the other lines with their numbers, less blanks and comments.
fn body<'a>(
    path: &Path,
    text: &'a str,
    magic: &str,
) -> Result<(u64, impl Iterator<Item = (usize, &'a str)> + use<'a>), Error> {
    if text.lines().nth(MAX_LINES).is_some() {
        return Err(Error::TooLarge { path: path.to_owned(), limit: MAX_LINES as u64, unit: "lines" });
    }
    let mut lines =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let (number, first) = lines.next().unwrap_or((1, ""));
    let version = first.strip_prefix(magic).and_then(|version| version.trim().parse().ok());
    let foreign =
        || Error::in_file(path, number, format!("expected `{magic} {GOLDENS_VERSION}`, as gfxlens writes it"));
    let version = version.ok_or_else(foreign)?;
    check_version(path, number, version, GOLDENS_VERSION)?;
    Ok((version, lines))
}

/// A number of exactly this many hexadecimal digits, so that a line that was cut short is noticed.
fn hex<T: TryFrom<u128>>(text: &str, digits: usize) -> Option<T> {
    let is_whole = text.len() == digits && !text.starts_with('+');
    u128::from_str_radix(text, 16).ok().filter(|_| is_whole)?.try_into().ok()
}
