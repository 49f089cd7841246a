//! A frame's calls as a tree, with what each costs and shows.

use std::collections::HashMap;
use std::fmt::Write;

use gfxlens::{Recording, SegmentedAddr};
use gfxlens_rsp::{Fate, Origin};
use gfxlens_scene::recording::{Cause, Event, Position, Shape, indices};
use serde::Serialize;

use crate::inspection::pixels_by_item;
use crate::{Error, Inspection, ListName};

/// A few lists that call each other can make millions of nodes.
const MAX_NODES: usize = 100_000;

/// A list, for all the times that one parent calls it for one reason.
#[derive(Clone, Debug, Serialize)]
pub struct Node {
    /// The list.
    #[serde(flatten)]
    pub list: ListName,
    /// For a call from the frame's own list: why the game makes it.
    pub reason: Option<String>,
    /// Whether it is reached by a branch, from the list before it, and not by a call.
    pub is_branch: bool,
    /// How many visits are folded into it.
    pub visits: u32,
    /// Of those visits, with all that they call.
    #[serde(flatten)]
    pub totals: Totals,
    /// In the order of their first calls.
    pub children: Vec<Node>,
    /// Its number when a tree is walked parents first.
    #[serde(skip)]
    pub(crate) id: usize,
}

/// What some commands cost and show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Totals {
    /// Commands run.
    pub commands: u32,
    /// Triangles submitted. Of a microcode that is not interpreted, those that it sent to the RDP.
    pub triangles: u32,
    /// Of those, the ones that the RSP dropped.
    pub culled: Culled,
    /// And the ones that it sent to the RDP.
    pub drawn: u32,
    /// Bytes of texels and palettes loaded.
    pub texture_bytes: u64,
    /// Pixels that they were the last to write.
    pub pixels: u32,
}

/// Dropped triangles, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Culled {
    /// Outside the view.
    pub out_of_view: u32,
    /// Showing the culled side.
    pub facing_away: u32,
    /// With no area on the screen.
    pub no_area: u32,
    /// For their corners' alphas, by F3DEX3.
    pub by_alpha: u32,
}

impl Totals {
    fn count(&mut self, fate: Fate) {
        self.triangles += 1;
        match fate {
            Fate::OutOfView => self.culled.out_of_view += 1,
            Fate::AlphaCulled => self.culled.by_alpha += 1,
            Fate::FaceCulled => self.culled.facing_away += 1,
            Fate::NoArea => self.culled.no_area += 1,
            Fate::Sent => self.drawn += 1,
        }
    }

    fn add(&mut self, other: &Self) {
        self.commands += other.commands;
        self.triangles += other.triangles;
        self.culled.out_of_view += other.culled.out_of_view;
        self.culled.facing_away += other.culled.facing_away;
        self.culled.no_area += other.culled.no_area;
        self.culled.by_alpha += other.culled.by_alpha;
        self.drawn += other.drawn;
        self.texture_bytes += other.texture_bytes;
        self.pixels += other.pixels;
    }
}

/// A node before its children are nested in it. Its totals are its own.
#[derive(Default)]
struct Entry {
    list: SegmentedAddr,
    reason: Option<String>,
    is_branch: bool,
    visits: u32,
    totals: Totals,
    children: Vec<usize>,
    /// That of its node, once it is nested.
    id: usize,
}

/// The entries of a run, the first for the frame's own list, and the entry of each visit. A branch becomes a sibling,
/// which keeps the tree as shallow as the call stack.
fn entries(Recording { scene, run, .. }: &Recording) -> Result<(Vec<Entry>, Vec<usize>), Error> {
    let (mut entries, mut entry_of_visit, mut by_call) = (Vec::<Entry>::new(), Vec::new(), HashMap::new());
    for visit in run.calls.visits() {
        let (list, next) = (visit.list.segmented, entries.len());
        let parent =
            if next == 0 { None } else { Some(visit.caller.map_or(0, |call| entry_of_visit[call.visit.index()])) };
        let reason = visit.caller.and_then(|call| scene.label(call)).map(ToString::to_string);
        let entry = *by_call.entry((parent, list, reason.clone())).or_insert(next);
        if entry == MAX_NODES {
            return Err(Error::TooMany { what: "nodes in the call tree", limit: MAX_NODES });
        }
        if entry == next {
            entries.push(Entry { list, reason, is_branch: visit.is_branch, ..Entry::default() });
            if let Some(parent) = parent {
                entries[parent].children.push(entry);
            }
        }
        entries[entry].visits += 1;
        entry_of_visit.push(entry);
    }
    Ok((entries, entry_of_visit))
}

impl Inspection {
    /// The frame's own list, and all that it calls.
    pub fn tree(&self) -> Result<Node, Error> {
        Ok(self.tree_with_owners()?.0)
    }

    /// Also gives, for each item of the stream, the id of the node whose own command made it.
    pub(crate) fn tree_with_owners(&self) -> Result<(Node, Vec<usize>), Error> {
        let (recording, run) = (self.recording(), self.run());
        recording.ensure_lists()?;
        let (mut entries, entry_of_visit) = entries(recording)?;
        let entry_of = |origin: Origin| entry_of_visit[origin.visit.index()];
        if let Some(emulation) = recording.scene.emulation().filter(|_| !recording.is_interpreted()) {
            for &command in &emulation.commands {
                entries[entry_of(command)].totals.commands += 1;
            }
        }
        let mut current = 0;
        recording.replay(|event, _| match event {
            Event::Command(step, _) => {
                current = entry_of(step.origin);
                entries[current].totals.commands += 1;
                for triangle in &recording.log.triangles[indices(&step.triangles)] {
                    entries[current].totals.count(triangle.fate);
                }
            }
            Event::Rdp(cause, _, Some(load)) => {
                entries[cause.origin().map_or(current, entry_of)].totals.texture_bytes += load.bytes();
            }
            // Of a microcode that is not interpreted, only the triangles that reach the RDP are known.
            Event::Draw(Cause { position: Position::Emitted(_, origin), .. }, primitive, _)
                if primitive.shape == Shape::ReadyTriangle =>
            {
                entries[entry_of(origin)].totals.count(Fate::Sent);
            }
            _ => {}
        });
        let owners = || run.origins.iter().copied().map(entry_of);
        for (owner, pixels) in owners().zip(pixels_by_item(self.picture(), run.stream.len())) {
            entries[owner].totals.pixels += pixels;
        }
        let tree = self.nest(&mut entries, 0, &mut 0);
        Ok((tree, owners().map(|entry| entries[entry].id).collect()))
    }

    fn nest(&self, entries: &mut [Entry], index: usize, next_id: &mut usize) -> Node {
        let Entry { list, reason, is_branch, visits, mut totals, children, .. } = std::mem::take(&mut entries[index]);
        let id = *next_id;
        entries[index].id = id;
        *next_id += 1;
        let children: Vec<Node> = children.into_iter().map(|child| self.nest(entries, child, next_id)).collect();
        for child in &children {
            totals.add(&child.totals);
        }
        Node { list: self.name_of(list), reason, is_branch, visits, totals, children, id }
    }
}

impl Node {
    /// Drops the nodes more than `depth` calls below this one. Their totals stay in those above.
    pub fn prune(&mut self, depth: usize) {
        if depth == 0 {
            self.children.clear();
        }
        for child in &mut self.children {
            child.prune(depth - 1);
        }
    }

    /// This node and all below it, parents first, each with its depth below this one.
    pub fn walk(&self) -> impl Iterator<Item = (usize, &Self)> {
        let mut stack = vec![(0, self)];
        std::iter::from_fn(move || {
            let (depth, node) = stack.pop()?;
            stack.extend(node.children.iter().rev().map(|child| (depth + 1, child)));
            Some((depth, node))
        })
    }

    /// The tree for Graphviz. Lists that show no pixel are grey.
    pub fn to_dot(&self) -> String {
        let quoted =
            |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"));
        let mut dot = String::from("digraph calls {\n  rankdir=LR;\n  node [shape=box, fontname=monospace];\n");
        for (_, Node { list, totals, children, id, .. }) in self.walk() {
            let Totals { commands, triangles, drawn, texture_bytes, pixels, .. } = totals;
            let costs = format!("{commands} commands, {drawn} of {triangles} triangles drawn");
            let label = quoted(&format!("{list}\n{costs}\n{texture_bytes} texture bytes, {pixels} pixels"));
            let style = if *pixels == 0 { ", color=gray60, fontcolor=gray40" } else { "" };
            let _ = writeln!(dot, "  n{id} [label={label}{style}];");
            for child in children {
                let mut label = child.reason.clone().unwrap_or_default();
                if child.visits > 1 {
                    label += &format!(" ×{}", child.visits);
                }
                let label = quoted(label.trim_start());
                let style = if child.is_branch { ", style=dashed" } else { "" };
                let _ = writeln!(dot, "  n{id} -> n{} [label={label}{style}];", child.id);
            }
        }
        dot + "}"
    }
}
