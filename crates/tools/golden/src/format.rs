//! What the suite file and the files in a golden folder have in common.

use std::path::Path;

use gfxlens::Files;
use gfxlens_files::paths::resolve;

use crate::Error;

/// Of the suite file.
pub(crate) const SUITE_VERSION: u64 = 1;
/// Of the hash file and the manifest.
pub(crate) const GOLDENS_VERSION: u64 = 2;

/// `None` for a file that is not there. These are read to be replaced, and so count among no job's inputs.
fn if_present<T>(read: Result<T, gfxlens_files::Error>) -> Result<Option<T>, Error> {
    match read {
        Err(error) if error.is_not_found() => Ok(None),
        content => Ok(Some(content?)),
    }
}

pub(crate) fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    if_present(Files::default().read(path))
}

pub(crate) fn read_text(path: &Path, max_mib: u64) -> Result<Option<String>, Error> {
    if_present(Files::default().read_text(path, max_mib))
}

pub(crate) fn check_version(path: &Path, line: usize, found: u64, newest: u64) -> Result<(), Error> {
    match found {
        0 => Err(Error::in_file(path, line, "format versions start at 1")),
        _ if found <= newest => Ok(()),
        _ => Err(Error::NewerFormat { path: path.to_owned(), found, newest }),
    }
}

/// The way from a folder to a file, with forward slashes.
pub(crate) fn relative_path(target: &Path, folder: &Path) -> String {
    // Only the folders are resolved: a link's own name is what its owner wants to see.
    let target = match (target.parent(), target.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => resolve(target),
    };
    let relative = pathdiff::diff_paths(&target, resolve(folder)).unwrap_or(target);
    let text = relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if text.is_empty() { ".".to_owned() } else { text }
}
