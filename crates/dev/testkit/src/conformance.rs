//! Reads a folder of conformance cases, in the format that `testdata/conformance/README.md` describes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// One scene and what the reference emulators made of it.
#[derive(Clone, Debug)]
pub struct Case {
    /// The stem of its files.
    pub name: String,
    /// SHA-256 of the colour image's bytes, where the set records one.
    pub color_sha256: Option<String>,
    /// SHA-256 of the depth image's bytes, where the set records one.
    pub depth_sha256: Option<String>,
    folder: PathBuf,
}

impl Case {
    /// The path of the case's file with this ending, such as `rdram` or `vi.png`.
    pub fn path(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{}.{ending}", self.name))
    }

    /// The bytes of the case's file with this ending.
    pub fn read(&self, ending: &str) -> Vec<u8> {
        read(&self.path(ending))
    }
}

fn read(path: &Path) -> Vec<u8> {
    std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The sets of display lists: each one's name, the name of its microcode, and its folder.
pub fn list_sets() -> Vec<(String, String, PathBuf)> {
    let root = crate::testdata().join("conformance");
    let mut sets = vec![("rsp".to_owned(), "f3dex-0.95".to_owned(), root.join("rsp"))];
    for entry in std::fs::read_dir(root.join("microcodes")).expect("the cases are there").flatten() {
        let microcode = entry.file_name().to_string_lossy().into_owned();
        sets.push((microcode.clone(), microcode, entry.path()));
    }
    sets.sort();
    sets
}

/// Every case that the folder's `cases.tsv` lists.
pub fn cases_in(folder: &Path) -> Vec<Case> {
    let table = read(&folder.join("cases.tsv"));
    let table = String::from_utf8_lossy(&table);
    let mut rows = table.lines().map(|line| line.split('\t'));
    let header: Vec<&str> = rows.next().expect("cases.tsv has a header").collect();
    let cases: Vec<Case> = rows
        .map(|row| {
            let cells: HashMap<&str, &str> = header.iter().copied().zip(row).collect();
            let hash = |column| cells.get(column).filter(|&&hash| hash != "-").map(|&hash| hash.to_owned());
            Case {
                name: cells["name"].to_owned(),
                color_sha256: hash("color_sha256"),
                depth_sha256: hash("depth_sha256"),
                folder: folder.to_owned(),
            }
        })
        .collect();
    assert!(!cases.is_empty(), "{} lists no case", folder.display());
    cases
}
