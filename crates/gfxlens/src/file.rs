//! Reads the files that a user names, up to a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use gfxlens_mk64::rom::{ByteOrder, RomSource};

use crate::Error;

/// Twice the largest cartridge.
const MAX_FILE_MIB: u64 = 128;
const MAX_FILE_BYTES: u64 = MAX_FILE_MIB << 20;
/// The bytes that tell a ROM.
const MAGIC_BYTES: u64 = 4;
/// Little of a large ROM is needed, so its file stays open. A suite may name more small images than files can be open.
const LARGEST_HELD_ROM: u64 = 1 << 20;

pub(crate) enum Opened {
    Rom(RomSource),
    Other(Vec<u8>),
}

pub(crate) fn open_file(path: &Path) -> Result<Opened, Error> {
    let ((file, len), mut start) = (open_within_limit(path)?, Vec::new());
    (&file).take(MAGIC_BYTES).read_to_end(&mut start).map_err(unreadable(path))?;
    match ByteOrder::of(&start) {
        Some(_) if len > LARGEST_HELD_ROM => Ok(Opened::Rom(file.into())),
        Some(_) => Ok(Opened::Rom(read_within_limit(path, start.chain(file), len)?.into())),
        None => read_within_limit(path, start.chain(file), len).map(Opened::Other),
    }
}

/// Reads a whole file, and refuses one past the limit, even if it grows meanwhile.
pub fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let (file, len) = open_within_limit(path)?;
    read_within_limit(path, file, len)
}

/// With its length.
fn open_within_limit(path: &Path) -> Result<(File, u64), Error> {
    // Opening a pipe would wait for its other end.
    let metadata = path.metadata().map_err(unreadable(path))?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Err(Error::NotAFile(path.to_owned()));
    }
    let file = File::open(path).map_err(unreadable(path))?;
    if metadata.len() > MAX_FILE_BYTES { Err(too_large(path)) } else { Ok((file, metadata.len())) }
}

fn read_within_limit(path: &Path, file: impl Read, len: u64) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::with_capacity(len as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable(path))?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large(path)) } else { Ok(bytes) }
}

fn too_large(path: &Path) -> Error {
    Error::FileTooLarge { path: path.to_owned(), limit_mib: MAX_FILE_MIB }
}

fn unreadable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |cause| Error::Read { path: path.to_owned(), cause }
}
