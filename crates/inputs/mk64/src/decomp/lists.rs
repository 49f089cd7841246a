//! The forms of the files in which a checkout lists its assets.

use std::collections::HashMap;

use gfxlens_gbi::memory::SegmentedAddr;
use serde::Deserialize;
use serde::de::{IgnoredAny, MapAccess, Visitor};

/// The one version of the game that is read, as the source names it.
pub(super) const VERSION: &str = "VERSION_US";

/// A texture in a group's list, which is a map by name.
#[derive(Deserialize)]
pub(super) struct GroupEntry {
    pub(super) output_dir: String,
    pub(super) rom_offset: Option<String>,
    pub(super) block_offset: Option<String>,
    pub(super) width: Option<u32>,
    pub(super) height: Option<u32>,
    #[serde(rename = "type")]
    pub(super) format: String,
    pub(super) tlut: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct StandaloneEntry {
    #[serde(default)]
    pub(super) meta: Meta,
    #[serde(default)]
    pub(super) offsets: Offsets,
}

/// Reads the entries for PNGs. The others, such as comments and sounds, have other forms.
struct Pngs;

impl<'a> Visitor<'a> for Pngs {
    type Value = HashMap<String, StandaloneEntry>;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("assets by path")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut entries = HashMap::new();
        while let Some(mut path) = map.next_key::<String>()? {
            if let Some(stem) = path.strip_suffix(".png") {
                path.truncate(stem.len());
                entries.insert(path, map.next_value()?);
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(entries)
    }
}

/// The PNGs that are in no group, by path less the `.png`.
#[derive(Default)]
pub(super) struct Standalone(pub(super) HashMap<String, StandaloneEntry>);

impl<'a> Deserialize<'a> for Standalone {
    fn deserialize<D: serde::Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Pngs).map(Self)
    }
}

#[derive(Default, Deserialize)]
pub(super) struct Meta {
    pub(super) dims: Option<[u32; 2]>,
}

#[derive(Default, Deserialize)]
pub(super) struct Offsets {
    #[serde(default)]
    pub(super) us: Vec<String>,
}

pub(super) fn hexadecimal(text: &str) -> Option<u32> {
    text.parse().ok().map(|SegmentedAddr(number)| number)
}

/// Each `glabel` in assembly source, and the file of the `.incbin` that follows it in [`VERSION`].
pub(super) fn labelled_files(source: &str) -> Vec<(&str, &str)> {
    let (mut found, mut label) = (Vec::new(), None);
    // For each open conditional: whether its surroundings are assembled, and whether one of its branches has been.
    let (mut open, mut is_assembled) = (Vec::<(bool, bool)>::new(), true);
    for line in source.lines() {
        let mut words = line.split_ascii_whitespace();
        match (words.next().unwrap_or_default(), words.next()) {
            (word, operand) if word.starts_with(".if") => {
                let holds = !matches!(word, ".ifdef" | ".ifndef") || (operand == Some(VERSION)) == (word == ".ifdef");
                open.push((is_assembled, holds));
                is_assembled &= holds;
            }
            (".else" | ".elseif", _) => {
                if let Some((outer, is_taken)) = open.last_mut() {
                    is_assembled = *outer && !std::mem::replace(is_taken, true);
                }
            }
            (".endif", _) => is_assembled = open.pop().is_none_or(|(outer, _)| outer),
            ("glabel", name) if is_assembled => label = name,
            (".incbin", _) if is_assembled => {
                if let Some(label) = label.take()
                    && let Some(file) = line.split('"').nth(1)
                {
                    found.push((label, file));
                }
            }
            _ => {}
        }
    }
    found
}

/// The `offset` of each entry at the top of a YAML file.
pub(super) fn offsets(yaml: &str) -> impl Iterator<Item = (&str, u32)> {
    let mut name = "";
    yaml.lines().filter_map(move |line| {
        let (key, value) = line.split('#').next()?.split_once(':')?;
        if !key.starts_with([' ', '\t']) {
            name = key;
        }
        (key.trim() == "offset").then(|| hexadecimal(value))?.map(|offset| (name, offset))
    })
}
