//! The text of every file in a unit, end to end, so that one number names a place in any of them.

use std::fmt;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::limits::SOURCE_BYTES;
use crate::{Error, Limit, Problem};

const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// An index into [`Text`].
pub(crate) type Position = u32;

/// A place in a source file. It prints as `path:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub path: Arc<Path>,
    /// The line, from 1.
    pub line: u32,
    /// The character in that line, from 1.
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path.display(), self.line)
    }
}

/// Each piece of text is followed by a zero byte, at which the lexer stops.
#[derive(Default)]
pub(crate) struct Text {
    bytes: Vec<u8>,
    files: Vec<File>,
}

struct File {
    path: Arc<Path>,
    range: Range<Position>,
    /// Found on first use: most runs never ask for a line.
    line_starts: OnceLock<Vec<Position>>,
}

impl Text {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Appends a file from disk.
    pub(crate) fn read(&mut self, path: &Path) -> Result<Range<Position>, Problem> {
        let unreadable = |cause| Problem::Unreadable { path: path.to_owned(), cause: Arc::new(cause) };
        let file = std::fs::File::open(path).map_err(unreadable)?;
        let (size, start) = (file.metadata().map_err(unreadable)?.len(), self.bytes.len());
        let room = SOURCE_BYTES.saturating_sub(start) as u64;
        if size >= room {
            return Err(Limit::Source.into());
        }
        self.bytes.reserve(size as usize + 1);
        file.take(room).read_to_end(&mut self.bytes).map_err(unreadable)?;
        if self.bytes[start..].contains(&0) {
            return Err(Problem::NotText(path.to_owned()));
        }
        let mark = if self.bytes[start..].starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        self.close(Some(path), start + mark)
    }

    /// Appends text that is not on disk. With a name, messages can point into it.
    pub(crate) fn append(&mut self, name: Option<&Path>, text: &[u8]) -> Result<Range<Position>, Problem> {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(text);
        self.close(name, start)
    }

    fn close(&mut self, path: Option<&Path>, start: usize) -> Result<Range<Position>, Problem> {
        if self.bytes.len() >= SOURCE_BYTES {
            return Err(Limit::Source.into());
        }
        let range = start as Position..self.bytes.len() as Position;
        self.bytes.push(0);
        if let Some(path) = path {
            self.files.push(File { path: path.into(), range: range.clone(), line_starts: OnceLock::new() });
        }
        Ok(range)
    }

    fn file_at(&self, at: Position) -> &File {
        &self.files[self.files.partition_point(|file| file.range.start <= at).saturating_sub(1)]
    }

    pub(crate) fn path_at(&self, at: Position) -> &Path {
        &self.file_at(at).path
    }

    pub(crate) fn locate(&self, at: Position) -> Location {
        self.locate_with_line(at).0
    }

    fn locate_with_line(&self, at: Position) -> (Location, &[u8]) {
        let file = self.file_at(at);
        let starts = file.line_starts.get_or_init(|| {
            let ends_line = |at: usize| match self.bytes[at] {
                b'\r' => self.bytes[at + 1] != b'\n',
                byte => byte == b'\n',
            };
            let later = file.range.clone().filter(|&at| ends_line(at as usize)).map(|at| at + 1);
            std::iter::once(file.range.start).chain(later).collect()
        });
        let line = starts.partition_point(|&start| start <= at);
        let (start, end) = (starts[line - 1] as usize, *starts.get(line).unwrap_or(&file.range.end) as usize);
        let column = String::from_utf8_lossy(&self.bytes[start..at as usize]).chars().count() + 1;
        (Location { path: file.path.clone(), line: line as u32, column: column as u32 }, &self.bytes[start..end])
    }

    #[cold]
    pub(crate) fn error(&self, at: Position, problem: impl Into<Problem>) -> Error {
        let (location, line) = self.locate_with_line(at);
        Error::new(problem.into(), Some((location, String::from_utf8_lossy(line).into_owned())))
    }
}
