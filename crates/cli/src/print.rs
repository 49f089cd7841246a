//! Writing to the terminal. Unlike `println!`, none of this panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

use clap::builder::styling::AnsiColor;
pub(crate) use gfxlens::layers::counted;
use gfxlens::{Course, Diagnostic, Severity};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::Status;

/// Writes a result, and a line break after it. A reader such as `head` may close the pipe once it has all that it
/// wants. The command then carries on, so that its exit status still tells of findings and errors.
fn result(write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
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
fn remark(colour: AnsiColor, label: impl Display, text: impl Display) {
    let style = colour.on_default().bold();
    let _ = writeln!(anstream::stderr().lock(), "{style}{label}:{style:#} {text}");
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

fn error(text: impl Display) {
    remark(AnsiColor::Red, Severity::Error, text);
}

/// Reports errors, and tells whether there are any.
pub(crate) fn errors(errors: &[impl Display]) -> Status {
    errors.iter().for_each(error);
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

pub(crate) fn notices(courses: &[Course]) {
    gfxlens::notices(courses).iter().for_each(note);
}

/// Reports diagnostics, and tells whether they make the input bad.
pub(crate) fn diagnostics(diagnostics: &[Diagnostic]) -> Status {
    let mut status = Status::Success;
    for diagnostic in diagnostics {
        match diagnostic.severity {
            Severity::Warning => warning(diagnostic),
            Severity::Error => status = errors(&[diagnostic]),
        }
    }
    status
}

/// A bar that shows only on a terminal.
pub(crate) fn progress_bar(len: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} ({eta} left)").expect("the template is valid");
    ProgressBar::new(len as u64).with_style(style)
}
