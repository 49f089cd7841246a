//! The hash file: a line for each golden that a suite wrote.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::{MAX_MIB, body, hex};
use crate::Error;
use crate::format::{GOLDENS_VERSION, read_text};
use crate::inventory::Fingerprint;
use crate::pixels::PixelHash;
use crate::stored_name::StoredName;

pub(super) const EXTENSION: &str = "hashes";
const MAGIC: &str = "gfxlens-hashes";
/// No key has a colon.
const OWNER: &str = "suite:";
const FINGERPRINT: &str = "all:";
const NOT_YET: &str = "-";

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Hashes {
    /// The suite file, from the golden folder.
    pub(super) owner: Option<String>,
    pub(super) records: BTreeMap<StoredName, Record>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    /// `None` while the first update of this view is under way, if that was cut off, or once its loss is accepted.
    /// The rest of a level never has any.
    pub(crate) pixels: Option<PixelHash>,
    /// Version 1 has none.
    pub(crate) fingerprint: Option<Fingerprint>,
    pub(super) png: Png,
}

impl Record {
    pub(crate) fn is_of_version_1(&self) -> bool {
        self.pixels.is_some() && self.fingerprint.is_none()
    }

    pub(super) fn is_of_a_rest(&self) -> bool {
        self.pixels.is_none() && self.fingerprint.is_some()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Png {
    /// The suite has written none.
    #[default]
    Absent,
    /// The suite is about to write one, where there was no file.
    Reserved,
    /// The suite's own, with the XXH3-64 of the file. While that matches, the file need not be decoded.
    Written(u64),
}

impl Hashes {
    /// A file that is not there is an empty one.
    pub(super) fn load(path: &Path) -> Result<Self, Error> {
        let mut hashes = Self::default();
        let Some(text) = read_text(path, MAX_MIB)? else { return Ok(hashes) };
        for (number, line) in body(path, &text, MAGIC)?.1 {
            if let Some(owner) = line.strip_prefix(OWNER) {
                hashes.owner = Some(owner.trim().to_owned());
                continue;
            }
            let (key, record) = parse_line(line).ok_or_else(|| Error::in_file(path, number, complaint(line)))?;
            if hashes.records.insert(key.clone(), record).is_some_and(|earlier| earlier != record) {
                let problem = format!("`{key}` has another hash above; keep one of the two");
                return Err(Error::in_file(path, number, problem));
            }
        }
        Ok(hashes)
    }

    /// The views whose PNGs the suite has written, or is about to.
    pub(super) fn pngs(&self) -> impl Iterator<Item = &StoredName> {
        self.records.iter().filter(|(_, record)| record.png != Png::Absent).map(|(key, _)| key)
    }
}

fn complaint(line: &str) -> &'static str {
    if line.starts_with("<<<<<<<") {
        return "a merge conflict starts here; keep either side, and then run with --update";
    }
    "expected a name and 32 hexadecimal digits; restore the line, or delete it and run with --update"
}

fn parse_line(line: &str) -> Option<(StoredName, Record)> {
    let mut words = line.split_whitespace().peekable();
    let key = StoredName::parse(words.next()?)?;
    let pixels = match words.next()? {
        NOT_YET => None,
        digits => Some(PixelHash(hex(digits, 32)?)),
    };
    let fingerprint = match words.next_if(|word| word.starts_with(FINGERPRINT)) {
        Some(word) => Some(Fingerprint(hex(&word[FINGERPRINT.len()..], 16)?)),
        None => None,
    };
    let png = match words.next().map(|word| word.strip_prefix("png:")) {
        None => Png::Absent,
        Some(Some(NOT_YET)) => Png::Reserved,
        Some(digits) => Png::Written(hex(digits?, 16)?),
    };
    words.next().is_none().then_some((key, Record { pixels, fingerprint, png }))
}

impl fmt::Display for Hashes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {GOLDENS_VERSION}")?;
        writeln!(
            f,
            "# Each view's name, and hashes of its pixels and of all that it submits. `gfxlens test --update` writes this file."
        )?;
        if let Some(owner) = &self.owner {
            writeln!(f, "{OWNER} {owner}")?;
        }
        for (key, record) in &self.records {
            match record.pixels {
                Some(PixelHash(hash)) => write!(f, "{key} {hash:032x}")?,
                None => write!(f, "{key} {NOT_YET}")?,
            }
            if let Some(fingerprint) = record.fingerprint {
                write!(f, " {FINGERPRINT}{fingerprint}")?;
            }
            match record.png {
                Png::Absent => writeln!(f)?,
                Png::Reserved => writeln!(f, " png:{NOT_YET}")?,
                Png::Written(hash) => writeln!(f, " png:{hash:016x}")?,
            }
        }
        Ok(())
    }
}
