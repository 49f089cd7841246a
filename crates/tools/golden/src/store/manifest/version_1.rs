//! The lines of version 1 of a manifest. A filtered update keeps them, behind a prefix, for the views that it left alone.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use crate::explain::{ListHashes, ListsByName};
use crate::pixels::PixelHash;
use crate::store::hex;
use crate::stored_name::StoredName;

pub(super) const PREFIX: &str = "v1 ";
const DIGITS: usize = 6;

/// What follows the first two words of each line.
#[derive(Clone, Default)]
pub(super) struct OldManifest {
    views: BTreeMap<StoredName, String>,
    lists: BTreeMap<String, String>,
}

/// The first word, the hashes, and the labels of the callees.
fn parse(fields: &str) -> Option<(&str, ListHashes, Vec<&str>)> {
    let mut words = fields.split_whitespace();
    let first = words.next()?;
    let (mut hashes, mut labels) =
        (ListHashes { commands: hex(words.next()?, DIGITS)?, ..ListHashes::default() }, Vec::new());
    for word in words {
        match word.split_once(':') {
            Some((_, digits)) => {
                hashes.loads.insert(hex(digits, DIGITS)?);
            }
            None => labels.push(word),
        }
    }
    Some((first, hashes, labels))
}

impl OldManifest {
    /// `None` if the line is damaged.
    pub(super) fn add(&mut self, line: &str) -> Option<()> {
        let (kind, rest) = line.split_once(char::is_whitespace)?;
        let (name, fields) = rest.trim_start().split_once(char::is_whitespace)?;
        parse(fields)?;
        match kind {
            "view" => self.views.insert(StoredName::parse(name)?, fields.to_owned()),
            "list" => self.lists.insert(name.to_owned(), fields.to_owned()),
            _ => return None,
        };
        Some(())
    }

    pub(super) fn lists_of(&self, key: &StoredName, PixelHash(pixels): PixelHash) -> Option<ListsByName<'_>> {
        let (top_of_pixels, _, mut pending) = parse(self.views.get(key)?)?;
        if u128::from(hex::<u32>(top_of_pixels, 8)?) != pixels >> (u128::BITS - u32::BITS) {
            return None;
        }
        let (mut lists, mut seen) = (ListsByName::new(), HashSet::new());
        while let Some(label) = pending.pop() {
            if seen.insert(label) {
                let (name, mut hashes, labels) = parse(self.lists.get(label)?)?;
                for label in &labels {
                    hashes.callees.push(self.lists.get(*label)?.split_whitespace().next()?.to_owned());
                }
                // A list that inherits its texture image loads other texels on each visit.
                hashes.loads.extend(lists.remove(name).map(|earlier| earlier.loads).unwrap_or_default());
                lists.insert(name, hashes);
                pending.extend(labels);
            }
        }
        Some(lists)
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&StoredName) -> bool) {
        self.views.retain(|key, _| keep(key));
        if self.views.is_empty() {
            self.lists.clear();
        }
    }
}

impl fmt::Display for OldManifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (key, fields) in &self.views {
            writeln!(f, "{PREFIX}view {key} {fields}")?;
        }
        for (label, fields) in &self.lists {
            writeln!(f, "{PREFIX}list {label} {fields}")?;
        }
        Ok(())
    }
}
