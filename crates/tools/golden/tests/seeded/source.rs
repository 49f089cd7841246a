//! C files as lines, and changes to them that can be undone.

use std::fmt;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use gfxlens::SourceLine;

/// A line of an array.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub(crate) file: PathBuf,
    /// From 1.
    pub(crate) number: u32,
    pub(crate) array: String,
}

impl From<SourceLine> for Line {
    fn from(source: SourceLine) -> Self {
        Self { file: source.file, number: source.line, array: source.symbol }
    }
}

pub(crate) fn lines_of(file: &Path) -> Vec<String> {
    fs::read_to_string(file).unwrap().lines().map(str::to_owned).collect()
}

impl Line {
    pub(crate) fn index(&self) -> usize {
        self.number as usize - 1
    }

    pub(crate) fn text(&self) -> String {
        lines_of(&self.file).swap_remove(self.index())
    }

    /// The indices of the lines of its array, from the declaration to the closing brace.
    pub(crate) fn array_lines(&self) -> Range<usize> {
        let lines = lines_of(&self.file);
        let start =
            lines[..=self.index()].iter().rposition(|line| line.contains(&format!("{}[]", self.array))).unwrap();
        start..start + lines[start..].iter().position(|line| line.starts_with("};")).unwrap() + 1
    }

    /// Puts other lines in its place.
    pub(crate) fn replaced_by(&self, others: impl IntoIterator<Item = String>) -> Change {
        let (mut lines, others) = (lines_of(&self.file), Vec::from_iter(others));
        let what = format!("{}:{}: {} -> {others:?}", self.file.display(), self.number, lines[self.index()].trim());
        lines.splice(self.index()..=self.index(), others);
        Change { what, files: vec![(self.file.clone(), lines)] }
    }
}

pub(crate) struct Change {
    pub(crate) what: String,
    /// Each with all its new lines.
    pub(crate) files: Vec<(PathBuf, Vec<String>)>,
}

impl Change {
    pub(crate) fn while_applied<T>(&self, work: impl FnOnce() -> T) -> T {
        let originals: Vec<_> = self.files.iter().map(|(path, _)| (path, fs::read(path).unwrap())).collect();
        for (path, lines) in &self.files {
            fs::write(path, lines.join("\n") + "\n").unwrap();
        }
        let result = work();
        for (path, bytes) in originals {
            fs::write(path, bytes).unwrap();
        }
        result
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.what)
    }
}
