//! Writes a manifest, so that an edit to a list changes that list's lines and few others.

use std::collections::HashMap;
use std::fmt::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    BALL, DRAWS, MAGIC, MIRRORED_COPY, Manifest, NO_SELECTION, SETS, STAND_IN, STATE, TEXTURE, name_of_group,
    name_of_topic,
};
use crate::explain::{Ball, Item, List, SpotHashes, Values};
use crate::format::GOLDENS_VERSION;

/// Gives out short labels. One depends on a hash, and on how many have had that hash before it.
#[derive(Default)]
struct Labels {
    by_id: HashMap<u64, String>,
    uses_of_stem: HashMap<u64, usize>,
}

impl Labels {
    fn add(&mut self, id: u64, hash: u64) -> String {
        const DROPPED_BITS: u32 = 44;
        let stem = hash >> DROPPED_BITS;
        let label = match *self.uses_of_stem.entry(stem).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => format!("{stem:05x}"),
            uses => format!("{stem:05x}.{uses}"),
        };
        self.by_id.insert(id, label.clone());
        label
    }
}

#[derive(Default)]
struct Writer {
    list_labels: Labels,
    state_labels: Labels,
    /// Each with the name that it is sorted by.
    lists: Vec<(String, String)>,
    states: Vec<String>,
}

impl Writer {
    fn list_label(&mut self, list: &List) -> String {
        if let Some(label) = self.list_labels.by_id.get(&list.id) {
            return label.clone();
        }
        let label = self.list_labels.add(list.id, xxh3_64(list.name.as_bytes()));
        let line = format!("list {label} {}{}", list.name, self.fields(list));
        self.lists.push((list.name.clone(), line));
        label
    }

    fn state_label(&mut self, state: &Values) -> String {
        if let Some(label) = self.state_labels.by_id.get(&state.id) {
            return label.clone();
        }
        let label = self.state_labels.add(state.id, state.id);
        let mut line = format!("state {label} {}", name_of_group(state.group));
        for (aspect, value) in &state.values {
            let _ = write!(line, " {}={value:x}", aspect.key());
        }
        if let Some(texture) = &state.texture {
            line.extend([" ", if texture.is_stand_in { STAND_IN } else { TEXTURE }, &texture.symbol]);
        }
        self.states.push(line);
        label
    }

    fn fields(&mut self, list: &List) -> String {
        let mut text = String::new();
        if let Some(Ball { center: [x, y, z], radius }) = list.ball {
            let _ = write!(text, " {BALL}{x},{y},{z},{radius}");
        }
        for item in &list.items {
            let _ = match item {
                Item::Sets(aspects) => write!(text, " {SETS}{:x}", aspects.0),
                Item::State(state) => write!(text, " {STATE}{}", self.state_label(state)),
                Item::Draws(primitives) => {
                    let bytes: Vec<_> = primitives.as_flattened().iter().flat_map(|hash| hash.to_be_bytes()).collect();
                    write!(text, " {DRAWS}{}", BASE64_STANDARD.encode(bytes))
                }
                Item::Call(callee) => write!(text, " {}", self.list_label(callee)),
            };
        }
        text
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {GOLDENS_VERSION}")?;
        writeln!(f, "# Hashes of what each view submitted. They explain failures, and never cause one.")?;
        let mut writer = Writer::default();
        for (key, (contents, outline)) in &self.views {
            let selection = if outline.selection.is_empty() { NO_SELECTION } else { &outline.selection };
            let copy = if outline.has_mirrored_copy { MIRRORED_COPY } else { "" };
            writeln!(f, "view {key} {contents:08x} {selection}{copy}{}", writer.fields(&outline.root))?;
            for stretch in outline.spots.chunk_by(|a, b| (a.topic, a.settings) == (b.topic, b.settings)) {
                let SpotHashes { topic, settings, .. } = stretch[0];
                let spots: Vec<_> = stretch.iter().flat_map(|spot| spot.spot).collect();
                let [settings, spots] = [&settings[..], &spots].map(|bytes| BASE64_STANDARD.encode(bytes));
                writeln!(f, "spots {key} {} {settings} {spots}", name_of_topic(topic))?;
            }
        }
        writer.lists.sort_unstable();
        writer.states.sort_unstable();
        for line in writer.lists.iter().map(|(_, line)| line).chain(&writer.states) {
            writeln!(f, "{line}")?;
        }
        self.old.fmt(f)
    }
}
