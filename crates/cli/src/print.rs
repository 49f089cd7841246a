//! Writing to the terminal. Unlike `println!`, none of this panics on a closed pipe.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;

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

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn remark(label: impl Display, text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{label}: {text}");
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
    gfxlens::notices(courses).iter().for_each(|notice| remark("note", notice));
}

/// Reports diagnostics, and tells whether they make the input bad.
pub(crate) fn diagnostics(diagnostics: &[Diagnostic]) -> Status {
    diagnostics.iter().for_each(|diagnostic| remark(diagnostic.severity, diagnostic));
    let has_errors = diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
    if has_errors { Status::BadInput } else { Status::Success }
}

/// A bar that shows only on a terminal.
pub(crate) fn progress_bar(len: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} ({eta} left)").expect("the template is valid");
    ProgressBar::new(len as u64).with_style(style)
}
