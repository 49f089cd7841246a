//! The manifest: each view's [outline](Outline) as it was when its golden was accepted.
//!
//! Views share their lists. A list has several lines when views disagree about it: when they draw it in another state,
//! mirrored and not, or after a filtered update.

mod reader;
mod version_1;
mod writer;

use std::collections::BTreeMap;
use std::path::Path;

use gfxlens_scene::contents::Topic;

use self::version_1::OldManifest;
use super::{MAX_MIB, Record, body};
use crate::Error;
use crate::explain::{ListsByName, Outline};
use crate::format::read_text;
use crate::inventory::{Fingerprint, Group};
use crate::pixels::PixelHash;
use crate::stored_name::StoredName;

pub(super) const EXTENSION: &str = "lists";
const MAGIC: &str = "gfxlens-lists";
/// Stands for a view's selection if it has none.
const NO_SELECTION: &str = "-";
/// Follows the selection of a view that has a mirrored copy.
const MIRRORED_COPY: &str = "+mirror";
/// What an item or a list's ball begins with. A call has no such sign.
const SETS: char = '=';
const STATE: char = '$';
const DRAWS: char = ':';
const BALL: char = '@';
const TEXTURE: &str = "texture:";
const STAND_IN: &str = "stand-in:";

fn name_of_group(group: Group) -> &'static str {
    match group {
        Group::Modes => "modes",
        Group::Texture => "texture",
        Group::Placement => "placement",
    }
}

fn name_of_topic(topic: Topic) -> &'static str {
    match topic {
        Topic::Surface => "surface",
        Topic::Path => "path",
        Topic::Spawn => "spawn",
        Topic::Start => "start",
        Topic::Setting => "setting",
        Topic::Code => "code",
    }
}

#[derive(Clone, Default)]
pub(crate) struct Manifest {
    /// With the top of the fingerprint of the inventory that each outlines.
    views: BTreeMap<StoredName, (u32, Outline)>,
    /// For the views that have not been updated since version 1.
    old: OldManifest,
}

fn top(Fingerprint(fingerprint): Fingerprint) -> u32 {
    (fingerprint >> u32::BITS) as u32
}

impl Manifest {
    /// The outline of a view, if it is that of this fingerprint.
    pub(crate) fn outline(&self, key: &StoredName, fingerprint: Fingerprint) -> Option<&Outline> {
        self.views.get(key).filter(|(known, _)| *known == top(fingerprint)).map(|(_, outline)| outline)
    }

    /// What version 1 said of a view, if that drew these pixels.
    pub(crate) fn old_lists(&self, key: &StoredName, pixels: PixelHash) -> Option<ListsByName<'_>> {
        self.old.lists_of(key, pixels)
    }

    pub(crate) fn set(&mut self, key: StoredName, fingerprint: Fingerprint, outline: Outline) {
        self.views.insert(key, (top(fingerprint), outline));
    }

    /// Keeps what is about the goldens that there are.
    pub(super) fn retain(&mut self, record_of: impl Fn(&StoredName) -> Option<Record>) {
        self.views.retain(|key, _| record_of(key).is_some());
        self.old.retain(|key| record_of(key).is_some_and(|record| record.is_of_version_1()));
    }

    /// A file that is not there is an empty one.
    pub(super) fn load(path: &Path) -> Result<Self, Error> {
        let Some(text) = read_text(path, MAX_MIB)? else { return Ok(Self::default()) };
        let damaged = |line| Error::in_file(path, line, "this line is damaged, or one that it refers to");
        let (version, lines) = body(path, &text, MAGIC)?;
        let (mut old, mut reader) = (OldManifest::default(), reader::Reader::default());
        for (number, line) in lines {
            let old_line = if version == 1 { Some(line) } else { line.strip_prefix(version_1::PREFIX) };
            let taken = match old_line {
                Some(line) => old.add(line),
                None => reader.add(number, line),
            };
            taken.ok_or_else(|| damaged(number))?;
        }
        Ok(Self { views: reader.views().map_err(damaged)?, old })
    }
}
