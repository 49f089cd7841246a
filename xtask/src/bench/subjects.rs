//! The inputs that commands and library calls are timed on.

use std::path::PathBuf;

use anyhow::Context;
use gfxlens_testkit::write_ring_road;
use tempfile::TempDir;

/// The retail track with the most lists in its views.
const RETAIL_TRACK: &str = "royal_raceway";

pub(super) struct Subject {
    pub(super) name: &'static str,
    pub(super) path: PathBuf,
}

/// The last two are the generated courses, of which the second has ten times the triangles.
pub(super) struct Subjects {
    pub(super) all: Vec<Subject>,
    _folder: TempDir,
}

impl Subjects {
    pub(super) fn new() -> anyhow::Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut all = vec![Subject { name: "Demo", path: "demo".into() }];
        if let Some(checkout) = std::env::var_os("MK64_DECOMP") {
            let path = PathBuf::from(checkout).join("courses").join(RETAIL_TRACK).canonicalize();
            all.push(Subject { name: "Royal Raceway", path: path.context("MK64_DECOMP is no checkout")? });
        }
        for (name, triangles) in [("10,000 triangles", 10_000), ("100,000 triangles", 100_000)] {
            let path = folder.path().join(triangles.to_string());
            write_ring_road(&path, triangles)?;
            all.push(Subject { name, path });
        }
        Ok(Self { all, _folder: folder })
    }

    /// The heads of a table with a column for each, and one for the growth between the last two.
    pub(super) fn columns(&self, first: &str) -> Vec<String> {
        let names = self.all.iter().map(|subject| subject.name);
        std::iter::once(first).chain(names).chain(["Growth"]).map(str::to_owned).collect()
    }
}
