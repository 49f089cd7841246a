//! Writing to the terminal. Unlike `println!`, none of this panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

use clap::builder::styling::AnsiColor;
use gfxlens::{Diagnostic, Notes, Severity};
pub(crate) use gfxlens_scene::text::counted;
use gfxlens_scene::text::printable;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::Status;

/// Standard output, on which no name from an input can steer the terminal. It is given only whole characters.
struct Printable(StdoutLock<'static>);

impl Write for Printable {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        let whole = str::from_utf8(text).map_err(io::Error::other)?;
        self.0.write_all(printable(whole).as_bytes()).map(|()| text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes a result, and a line break after it. A reader such as `head` may close the pipe once it has all that it
/// wants. The command then carries on, so that its exit status still tells of findings and errors.
fn result(write: impl FnOnce(&mut BufWriter<Printable>) -> io::Result<()>) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(1 << 16, Printable(io::stdout().lock()));
    match write(&mut output).and_then(|()| writeln!(output)).and_then(|()| output.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(io::Error::new(error.kind(), format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn line(text: impl Display) -> io::Result<()> {
    result(|output| write!(output, "{text}"))
}

pub(crate) fn json(value: &impl Serialize) -> anyhow::Result<()> {
    Ok(result(|output| Ok(serde_json::to_writer_pretty(output, value)?))?)
}

/// Two hexadecimal digits for each byte.
pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect()
}

/// Writes rows in columns, which `left_aligned` picks by index. The others suit numbers.
pub(crate) fn table<const N: usize>(header: [&str; N], rows: &[[String; N]], left_aligned: &[usize]) -> io::Result<()> {
    let header = header.map(str::to_owned);
    let rows = || std::iter::once(&header).chain(rows);
    let widths: [usize; N] =
        std::array::from_fn(|column| rows().map(|row| row[column].chars().count()).max().unwrap_or(0));
    let pad = |(column, cell): (usize, &String)| {
        let padding = || " ".repeat(widths[column] - cell.chars().count());
        match left_aligned.contains(&column) {
            true if column + 1 == N => cell.clone(),
            true => cell.clone() + &padding(),
            false => padding() + cell,
        }
    };
    let lines = rows().map(|row| row.iter().enumerate().map(pad).collect::<Vec<_>>().join("  ").trim_end().to_owned());
    line(lines.collect::<Vec<_>>().join("\n"))
}

/// Writes to standard error, in colour if that is a terminal and `NO_COLOR` is not set. If writing fails, there is
/// nowhere left to say so.
fn remark(color: AnsiColor, label: impl Display, text: impl Display) {
    let style = color.on_default().bold();
    let _ = writeln!(anstream::stderr().lock(), "{style}{label}:{style:#} {}", printable(&text.to_string()));
}

/// Tells what the user could not know.
pub(crate) fn note(text: impl Display) {
    aside("note", text);
}

/// A remark that is no fault, under a label of its own.
pub(crate) fn aside(label: &str, text: impl Display) {
    remark(AnsiColor::Cyan, label, text);
}

pub(crate) fn warning(text: impl Display) {
    remark(AnsiColor::Yellow, Severity::Warning, text);
}

/// Reports errors, and tells whether there are any.
pub(crate) fn errors(errors: &[impl Display]) -> Status {
    for text in errors {
        remark(AnsiColor::Red, Severity::Error, text);
    }
    if errors.is_empty() { Status::Success } else { Status::BadInput }
}

/// Names a file that was written. The work is done by now, so a failure to say so changes nothing.
pub(crate) fn written(path: &Path) {
    let _ = line(path.display());
}

/// Like [`written`], for a folder of pictures.
pub(crate) fn written_many(written: usize, wanted: usize, folder: &Path) {
    let share = if written == wanted { String::new() } else { format!("{written} of ") };
    let _ = line(format_args!("{share}{} in {}", counted(wanted, "picture"), folder.display()));
}

pub(crate) fn notes(notes: &Notes) {
    for sentence in notes.sentences() {
        if notes.is_warning(&sentence) { warning(sentence) } else { note(sentence) }
    }
}

/// Reports a warning or an error, and tells whether it makes the input bad.
pub(crate) fn problem(severity: Severity, text: impl Display) -> Status {
    if severity == Severity::Error {
        return errors(&[text]);
    }
    warning(text);
    Status::Success
}

/// The same for diagnostics.
pub(crate) fn diagnostics(diagnostics: &[Diagnostic]) -> Status {
    diagnostics.iter().map(|diagnostic| problem(diagnostic.severity, diagnostic)).max().unwrap_or(Status::Success)
}

/// A bar that shows only on a terminal.
pub(crate) fn progress_bar(len: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} ({eta} left)").expect("the template is valid");
    ProgressBar::new(len as u64).with_style(style)
}
