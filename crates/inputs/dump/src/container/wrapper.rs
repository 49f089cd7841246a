//! Finds an emulator's state in a file: bare, in gzip or zip, or among a front end's other data.

use std::io::{self, Cursor, Read};

use flate2::read::GzDecoder;
use zip::ZipArchive;

use super::layout::{Layout, PREFIX_LEN};
use super::{Format, Unsupported, read_array, retroarch, zstd_decoder};
use crate::Error;

/// BizHawk's archives are the largest, with 16 MiB of state and a screenshot that may both be stored as they are. The
/// directory of a larger archive is not read.
const MAX_ZIP_BYTES: usize = 32 << 20;
/// Project64 packs a state with one more small file. An archive with more is a collection of something.
const MAX_ZIP_ENTRIES: usize = 4;

/// Entries that only BizHawk's archives have.
const BIZHAWK_MARKS: [&str; 2] = ["BizState 1.0", "BizVersion.txt"];
/// The names that its core's state has had.
const BIZHAWK_CORES: [&str; 3] = ["Core.bin.zst", "Core.bin", "Core"];
const ZSTD_MAGIC: [u8; 4] = 0xFD2F_B528_u32.to_le_bytes();
/// Entries that all of gopher64's states have.
const GOPHER64_ENTRIES: [&str; 2] = ["device", "saves"];

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;
/// What to do with a state, which is given from its first byte.
type Work<'a, T> = &'a dyn Fn(Layout, &mut dyn Read) -> Result<T, Error>;

/// Calls `work` with the save state that a file is or wraps. `None` if it is no state.
pub(super) fn with_state<T>(file: &[u8], work: Work<T>) -> Option<Result<T, Error>> {
    if file.starts_with(b"PK") && file.len() <= MAX_ZIP_BYTES {
        return in_archive(ZipArchive::new(Cursor::new(file)).ok()?, work);
    }
    if file.starts_with(retroarch::RZIP_MAGIC) {
        return Some(retroarch::Rzip::new(file).and_then(|mut stream| in_retroarch(&mut stream, work)));
    }
    in_stream(&mut Cursor::new(file), work).or_else(|| in_stream(&mut GzDecoder::new(file), work))
}

/// A stream's first bytes, or all of a shorter one.
fn read_prefix(stream: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut prefix = Vec::new();
    stream.take(PREFIX_LEN).read_to_end(&mut prefix)?;
    Ok(prefix)
}

fn in_stream<T>(stream: &mut dyn Read, work: Work<T>) -> Option<Result<T, Error>> {
    let prefix = read_prefix(stream).ok()?;
    let stream = &mut prefix.chain(stream);
    if prefix.starts_with(retroarch::STATE_MAGIC) {
        return Some(in_retroarch(stream, work));
    }
    Some(Layout::of(&prefix)?.map_err(Error::from).and_then(|layout| work(layout, stream)))
}

fn in_retroarch<T>(stream: &mut dyn Read, work: Work<T>) -> Result<T, Error> {
    let mut core = retroarch::core_state(stream)?;
    let prefix = read_prefix(&mut core).map_err(|cause| Format::RetroArch.damaged(cause))?;
    work(Layout::in_retroarch(&prefix)?, &mut prefix.chain(core))
}

fn in_archive<T>(mut archive: Archive, work: Work<T>) -> Option<Result<T, Error>> {
    let has = |name: &str| archive.index_for_name(name).is_some();
    if BIZHAWK_MARKS.into_iter().any(has) {
        return Some(in_bizhawk(archive, work));
    }
    if GOPHER64_ENTRIES.into_iter().all(has) {
        return Some(Err(Unsupported::Gopher64.into()));
    }
    if archive.len() > MAX_ZIP_ENTRIES {
        return None;
    }
    (0..archive.len()).find_map(|index| in_stream(&mut archive.by_index(index).ok()?, work))
}

fn in_bizhawk<T>(mut archive: Archive, work: Work<T>) -> Result<T, Error> {
    let damaged = |cause| Format::BizHawk.damaged(cause);
    let index = BIZHAWK_CORES.iter().find_map(|name| archive.index_for_name(name)).ok_or(Unsupported::BizHawkCore)?;
    let mut entry = archive.by_index(index).map_err(|cause| damaged(cause.into()))?;
    // Some versions compress the entry with zstd and keep its plain name.
    let start = read_array(&mut entry).map_err(damaged)?;
    // Empty blocks of zstd give no bytes, so a limit on what they unpack to would not end them.
    let entry = start.chain(entry).take(MAX_ZIP_BYTES as u64);
    let mut core: Box<dyn Read> =
        if start == ZSTD_MAGIC { Box::new(zstd_decoder(entry).map_err(damaged)?) } else { Box::new(entry) };
    let prefix = read_prefix(&mut core).map_err(damaged)?;
    work(Layout::of_bizhawk(&prefix).ok_or(Unsupported::BizHawkCore)?, &mut prefix.chain(core))
}
