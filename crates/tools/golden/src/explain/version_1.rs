//! Names causes from version 1 of a manifest, which has hashes of each list's own commands and loads.

use std::collections::{HashMap, HashSet};

use gfxlens::{Recording, Scene, SegmentedAddr};
use gfxlens_gbi::Command;
use gfxlens_scene::recording::Event;
use indexmap::IndexMap;
use xxhash_rust::xxh3::xxh3_64;

use super::builder::name_of_list;
use super::clue::{Clue, Rank};
use super::payload::{Payload, is_stand_in};
use crate::inventory::hash_of;
use crate::{Cause, Excerpt, Place, Side};

/// Every command that holds an address has it in its low half.
const ALL_BUT_ADDRESS: u64 = !0xFFFF_FFFF;
/// Its hashes are the top 24 bits of an XXH3-64.
const DROPPED_BITS: u32 = 40;

/// What a line of that manifest says of a list.
#[derive(Clone, Default)]
pub(crate) struct ListHashes {
    /// Of its words other than calls, with their addresses as zero.
    pub(crate) commands: u32,
    pub(crate) loads: HashSet<u32>,
    /// Their names.
    pub(crate) callees: Vec<String>,
}

/// The lists that a view ran.
pub(crate) type ListsByName<'a> = HashMap<&'a str, ListHashes>;

/// One visit of the present frame.
#[derive(Default)]
struct Visit {
    start: SegmentedAddr,
    words: Vec<u64>,
    loads: Vec<(Cause, Payload)>,
    callees: Vec<SegmentedAddr>,
}

fn visits_of(recording: &Recording) -> Vec<Visit> {
    let (mut visits, mut current) = (IndexMap::<_, Visit>::new(), 0);
    recording.replay(|event, state| match event {
        Event::Command(step, command) => {
            let entry = visits.entry(step.origin.visit);
            current = entry.index();
            let visit = entry.or_default();
            visit.start = recording.run.list_of(step.origin);
            // The command before such a branch holds its target.
            if let Some(held) = visit.words.last_mut().filter(|_| command.branches_by_depth()) {
                *held &= ALL_BUT_ADDRESS;
            }
            let has_address = command.address().is_some() || matches!(command, Command::SetSegment { .. });
            if !matches!(command, Command::Call { .. }) {
                visit.words.push(if has_address { step.word & ALL_BUT_ADDRESS } else { step.word });
            }
            let cause = if let Command::Vertices { .. } = command { Cause::Vertices } else { Cause::Data };
            visit.loads.extend(Payload::of_command(command, state).map(|payload| (cause, payload)));
        }
        Event::Rdp(_, _, Some(load)) if !visits.is_empty() => {
            visits[current].loads.push((Cause::Texels, Payload::of_texels(load)));
        }
        _ => {}
    });
    for callee in recording.run.calls.visits() {
        if let Some(caller) = callee.caller.and_then(|call| visits.get_mut(&call.visit)) {
            caller.callees.push(callee.list.segmented);
        }
    }
    visits.into_values().collect()
}

/// Lists are paired by name alone.
pub(super) fn differences(old_lists: &ListsByName, scene: &Scene) -> Vec<Clue> {
    let (recording, mut clues) = (scene.record_unculled(), Vec::new());
    let place = |address| Place { address, source: scene.source_line(address) };
    for visit in visits_of(&recording).into_iter().skip(scene.is_built().into()) {
        let Some(old) = old_lists.get(name_of_list(&recording, visit.start).as_str()) else { continue };
        let list = place(visit.start);
        let subject = list.as_a_list();
        let blame = |cause, summary: String| Clue {
            tag: summary.clone(),
            list: Some(list.clone()),
            ..Clue::new(cause, summary)
        };
        if (hash_of(visit.words) >> DROPPED_BITS) as u32 != old.commands {
            clues.push(blame(Cause::Commands, format!("the commands of {subject} changed")));
        }
        for (cause, payload) in visit.loads {
            if old.loads.contains(&((xxh3_64(&payload.bytes(&recording)) >> DROPPED_BITS) as u32)) {
                continue;
            }
            let what = match cause {
                Cause::Vertices => "vertices",
                Cause::Texels => "texels",
                _ => "a matrix, light or viewport",
            };
            let mut clue = blame(cause, format!("{what} of {subject} changed"));
            if is_stand_in(scene, payload.address) {
                clue.rank = Rank::SideEffect;
            }
            let text = "among the bytes from here".to_owned();
            clue.excerpts.push(Excerpt { side: Side::Actual, place: place(payload.address), text });
            clues.push(clue);
        }
        let callees: Vec<_> = visit.callees.iter().map(|&callee| name_of_list(&recording, callee)).collect();
        for name in old.callees.iter().filter(|name| !callees.contains(name)) {
            clues.push(blame(Cause::CallDropped, format!("{subject} no longer calls {name}")));
        }
        for name in callees.iter().filter(|name| !old.callees.contains(name)) {
            clues.push(blame(Cause::CallAdded, format!("{subject} now calls {name}")));
        }
    }
    if clues.is_empty() {
        clues.push(Clue::unknown(
            "a manifest of version 1 cannot tell the cause; `gfxlens diff` with the old input can",
        ));
    }
    clues
}
