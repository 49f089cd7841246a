//! Reads the lines of a manifest, which anyone may have edited.

use std::collections::{BTreeMap, HashMap};
use std::str::SplitWhitespace;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use gfxlens_scene::contents::Topic;

use super::{BALL, DRAWS, MIRRORED_COPY, NO_SELECTION, SETS, STAND_IN, STATE, TEXTURE, name_of_group, name_of_topic};
use crate::explain::{Ball, Corners, Item, List, Outline, SpotHashes, TextureName, Values};
use crate::inventory::{Aspect, AspectSet, Group};
use crate::store::hex;
use crate::stored_name::StoredName;

/// Deeper than any microcode nests calls, with a branch after each. It ends the cycles of a damaged file too.
const MAX_DEPTH: usize = 64;
/// More items and primitives than a run can have.
const MAX_SIZE: usize = 4 * gfxlens_rsp::MAX_WORK as usize;

#[derive(Default)]
pub(super) struct Reader<'a> {
    /// Each with the number of its line.
    views: Vec<(usize, StoredName, SplitWhitespace<'a>)>,
    spots: HashMap<StoredName, Vec<SpotHashes>>,
    states: HashMap<&'a str, Arc<Values>>,
    lines_of_lists: HashMap<&'a str, SplitWhitespace<'a>>,
    /// Each with how deep its calls nest.
    lists: HashMap<&'a str, (Arc<List>, usize)>,
}

/// Base64 of whole records of `N` bytes.
fn records<const N: usize>(text: &str) -> Option<Vec<[u8; N]>> {
    let bytes = BASE64_STANDARD.decode(text).ok()?;
    let (records, rest) = bytes.as_chunks();
    (rest.is_empty() && !records.is_empty()).then(|| records.to_vec())
}

fn values(mut words: SplitWhitespace) -> Option<Values> {
    let name = words.next()?;
    let group = Group::ALL.into_iter().find(|&group| name_of_group(group) == name)?;
    let (mut values, mut texture) = (Vec::new(), None);
    for word in words {
        let stand_in = word.strip_prefix(STAND_IN);
        if let Some(symbol) = word.strip_prefix(TEXTURE).or(stand_in) {
            texture = Some(TextureName { symbol: symbol.to_owned(), is_stand_in: stand_in.is_some() });
            continue;
        }
        let (key, digits) = word.split_once('=')?;
        values.push((*Aspect::ALL.iter().find(|aspect| aspect.key() == key)?, u64::from_str_radix(digits, 16).ok()?));
    }
    (values.len() <= Aspect::COUNT).then(|| Values::new(group, values, texture))
}

fn ball(text: &str) -> Option<Ball> {
    let numbers: Vec<i32> = text.split(',').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [x, y, z, radius] = numbers.try_into().ok()?;
    Some(Ball { center: [x, y, z], radius })
}

impl<'a> Reader<'a> {
    /// `None` if the line is damaged.
    pub(super) fn add(&mut self, number: usize, line: &'a str) -> Option<()> {
        let mut words = line.split_whitespace();
        match (words.next()?, words.next()?) {
            ("view", key) => self.views.push((number, StoredName::parse(key)?, words)),
            ("list", label) => {
                self.lines_of_lists.insert(label, words);
            }
            ("state", label) => {
                self.states.insert(label, Arc::new(values(words)?));
            }
            ("spots", key) => {
                let name = words.next()?;
                let topic = Topic::ALL.into_iter().find(|&topic| name_of_topic(topic) == name)?;
                let (settings, spots) = (records(words.next()?)?[0], records(words.next()?)?);
                let spots = spots.into_iter().map(|spot| SpotHashes { topic, settings, spot });
                self.spots.entry(StoredName::parse(key)?).or_default().extend(spots);
            }
            _ => return None,
        }
        Some(())
    }

    /// It fails with the number of a line.
    pub(super) fn views(mut self) -> Result<BTreeMap<StoredName, (u32, Outline)>, usize> {
        let mut views = BTreeMap::new();
        for (number, key, words) in std::mem::take(&mut self.views) {
            let view = self.view(&key, words).ok_or(number)?;
            views.insert(key, view);
        }
        Ok(views)
    }

    fn view(&mut self, key: &StoredName, mut words: SplitWhitespace<'a>) -> Option<(u32, Outline)> {
        let contents = hex(words.next()?, 8)?;
        let word = words.next()?;
        let (selection, has_mirrored_copy) = (word.trim_end_matches(MIRRORED_COPY), word.ends_with(MIRRORED_COPY));
        let selection = if selection == NO_SELECTION { String::new() } else { selection.to_owned() };
        let (root, _) = self.list("", words, 0)?;
        Some((
            contents,
            Outline { selection, has_mirrored_copy, root, spots: self.spots.remove(key).unwrap_or_default() },
        ))
    }

    fn list(&mut self, name: &str, words: SplitWhitespace<'a>, depth: usize) -> Option<(Arc<List>, usize)> {
        let (mut items, mut own_ball, mut height) = (Vec::new(), None, 0);
        for word in words {
            if let Some(numbers) = word.strip_prefix(BALL) {
                own_ball = Some(ball(numbers)?);
            } else if let Some(digits) = word.strip_prefix(SETS) {
                items.push(Item::Sets(AspectSet(u64::from_str_radix(digits, 16).ok()?)));
            } else if let Some(label) = word.strip_prefix(STATE) {
                items.push(Item::State(self.states.get(label)?.clone()));
            } else if let Some(text) = word.strip_prefix(DRAWS) {
                let corners =
                    |bytes: [u8; 6]| -> Corners { [0, 1, 2].map(|it| u16::from_be_bytes(bytes.as_chunks().0[it])) };
                items.push(Item::Draws(records(text)?.into_iter().map(corners).collect()));
            } else {
                let (callee, below) = self.callee(word, depth)?;
                height = height.max(below + 1);
                items.push(Item::Call(callee));
            }
        }
        let list = List::new(name.to_owned(), own_ball, items);
        (height <= MAX_DEPTH && list.size <= MAX_SIZE).then(|| (Arc::new(list), height))
    }

    fn callee(&mut self, label: &'a str, depth: usize) -> Option<(Arc<List>, usize)> {
        if !self.lists.contains_key(label) {
            let mut words = self.lines_of_lists.get(label).filter(|_| depth < MAX_DEPTH)?.clone();
            let list = self.list(words.next()?, words, depth + 1)?;
            self.lists.insert(label, list);
        }
        self.lists.get(label).cloned()
    }
}
