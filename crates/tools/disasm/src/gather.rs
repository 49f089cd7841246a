//! Finds the lists to print, and where each ends.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use gfxlens::{Course, Microcode, Scene, Segment, SegmentedAddr, View};
use gfxlens_gbi::{COMMAND_SIZE, Command, rdp};
use gfxlens_mk64::MICROCODE;
use gfxlens_mk64::segments::{GEOMETRY_LISTS, TRACK_DATA};
use gfxlens_scene::Object;

use crate::{Error, List, Listing};

const STEP: u32 = COMMAND_SIZE as u32;

fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.as_chunks().0.iter().map(|&word| u64::from_be_bytes(word))
}

impl Listing {
    /// Big-endian commands from end to end. A new list begins after each end or branch.
    pub fn of_bytes(bytes: &[u8], microcode: Microcode) -> Result<Self, Error> {
        let (commands, excess) = (bytes.len() / COMMAND_SIZE, bytes.len() % COMMAND_SIZE);
        if excess != 0 {
            return Err(Error::PartOfACommand { commands, excess });
        }
        let (mut lists, mut address) = (Vec::new(), SegmentedAddr(0));
        // Only a word with one of two opcodes need be decoded.
        let opcode = |word: u64| word.to_be_bytes()[0];
        let endings = [Command::End, Command::Branch { address }].map(|it| microcode.encode(&it).ok().map(opcode));
        let ends_list = |&word: &u64| endings.contains(&Some(opcode(word))) && microcode.decode(word).ends_list();
        for words in words(bytes).collect::<Vec<_>>().split_inclusive(ends_list) {
            let list = List { address, words: words.to_vec() };
            address = list.address_of(words.len());
            lists.push(list);
        }
        Ok(Self { microcode, lists, source: None })
    }

    /// The frame's own list and every list that it reaches, as they are in its memory: with the game's patches.
    pub fn of_scene(scene: &Scene) -> Result<Self, Error> {
        let (entry, microcode) = scene.entry().ok_or_else(|| scene.lack_of_lists())?;
        let (rdram, run) = (scene.rdram(), scene.run_unculled());
        // The start of each list, in the order of the first visits.
        let mut known = HashSet::new();
        let starts = run.calls.visits().iter().map(|visit| visit.list);
        let starts: Vec<_> = starts.filter(|start| known.insert(start.physical)).collect();
        let read = |start: &gfxlens_rsp::Location| {
            let mut words = Vec::new();
            // A list that runs into another stops there, so that no word is printed twice. Addresses wrap, so the other
            // may be itself.
            let later = (1..).map(|index| start.physical.plus(index * STEP));
            for at in std::iter::once(start.physical).chain(later.take_while(|at| !known.contains(at))) {
                let Ok(word) = rdram.read_array(at).map(u64::from_be_bytes) else { break };
                words.push(word);
                if microcode.decode(word).ends_list() {
                    break;
                }
            }
            List { address: start.segmented, words }
        };
        let lists: Vec<_> = starts.iter().map(read).filter(|list| !list.words.is_empty()).collect();
        if lists.is_empty() {
            return Err(Error::NoList(entry));
        }
        Ok(Self { microcode, lists, source: scene.symbols().cloned() })
    }

    /// One list of a track as it is loaded, and then by address all that it calls.
    pub fn of_list(course: &Course, address: SegmentedAddr) -> Result<Self, Error> {
        let mut gatherer = Gatherer::new(course);
        gatherer.reach([address]);
        let mut listing = gatherer.finish();
        let holds_it = |list: &List| (list.address..list.address_of(list.words.len())).contains(&address);
        let index = listing.lists.iter().position(holds_it).ok_or(Error::NoList(address))?;
        listing.lists[..=index].rotate_right(1);
        Ok(listing)
    }

    /// Every list of a track as it is loaded, by address: those that its views call, and those that nothing calls.
    pub fn of_course(course: &Course) -> Result<Self, Error> {
        let mut gatherer = Gatherer::new(course);
        for camera in course.every_camera() {
            let frame = course.frame_to_read(&View { camera, ..View::default() }).map_err(gfxlens::Error::from)?;
            gatherer.reach(frame.roots.0.iter().map(|root| root.list));
        }
        let segments = course.segments().filter(|(it, _)| [TRACK_DATA, GEOMETRY_LISTS].contains(it));
        for (segment, bytes) in segments {
            gatherer.sweep(segment, bytes);
        }
        Ok(gatherer.finish())
    }
}

/// Whether a word is a command as a macro would write it, and not one that other data often looks like.
fn is_plain(word: u64, command: Command) -> bool {
    use Command::*;
    !matches!(command, NoOp | Unknown { .. } | Ignored { .. } | OtherMove { .. } | Rdp(rdp::Command::Other { .. }))
        && MICROCODE.encode(&command) == Ok(word)
}

/// Collects the commands of a track's lists, each once.
struct Gatherer<'a> {
    course: &'a Course,
    words: BTreeMap<u32, u64>,
    starts: BTreeSet<u32>,
}

impl<'a> Gatherer<'a> {
    fn new(course: &'a Course) -> Self {
        Self { course, words: BTreeMap::new(), starts: BTreeSet::new() }
    }

    /// The source's array that holds an address.
    fn object_at(&self, address: SegmentedAddr) -> Option<Object> {
        let symbols = self.course.source()?;
        symbols.find(&symbols.locate(address)?.symbol)
    }

    /// Adds lists and all that they call. In source, a list is its whole array.
    fn reach(&mut self, lists: impl IntoIterator<Item = SegmentedAddr>) {
        let mut pending: Vec<_> = lists.into_iter().collect();
        while let Some(called) = pending.pop() {
            if self.starts.contains(&called.0) || !called.0.is_multiple_of(STEP) {
                continue;
            }
            let object = self.object_at(called).filter(|it| (it.address.0 | it.size).is_multiple_of(STEP));
            let (start, count) = object.map_or((called, usize::MAX), |it| (it.address, (it.size / STEP) as usize));
            let segment = self.course.segment(start.segment()).unwrap_or_default();
            let bytes = segment.get(start.offset() as usize..).unwrap_or_default();
            self.starts.insert(start.0);
            for (index, word) in (0..).zip(words(bytes)).take(count) {
                if self.words.insert(start.plus(index * STEP).0, word).is_some() {
                    break;
                }
                let command = MICROCODE.decode(word);
                pending.extend(command.target());
                if object.is_none() && command.ends_list() {
                    break;
                }
            }
        }
    }

    /// Adds the lists of a segment. Other data may lie between them, so a list is a run of plain commands with an end.
    fn sweep(&mut self, segment: Segment, bytes: &[u8]) {
        let (has_only_lists, mut start) = (segment == GEOMETRY_LISTS, 0);
        for (index, word) in (0..).zip(words(bytes)) {
            let command = MICROCODE.decode(word);
            if command == Command::End || has_only_lists && command.ends_list() {
                // The run may begin in the last words of an array of something else.
                let starts_list = |&(at, is_first): &(SegmentedAddr, bool)| match self.object_at(at) {
                    Some(object) => object.address == at || at.offset() == index * STEP,
                    None => is_first,
                };
                let run = (start..=index).map(|at| (segment.at(at * STEP), at == start));
                self.reach(run.filter(starts_list).map(|(at, _)| at).collect::<Vec<_>>());
            }
            if command.ends_list() || !has_only_lists && !is_plain(word, command) {
                start = index + 1;
            }
        }
    }

    fn finish(self) -> Listing {
        let mut lists: Vec<List> = Vec::new();
        for (at, word) in self.words {
            match lists.last_mut() {
                Some(list) if !self.starts.contains(&at) => list.words.push(word),
                _ => lists.push(List { address: SegmentedAddr(at), words: vec![word] }),
            }
        }
        Listing { microcode: MICROCODE, lists, source: self.course.source().cloned() }
    }
}
