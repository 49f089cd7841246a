//! The conditions under which a primitive is drawn at all: `G_CULLDL`, and the branches by depth.
//!
//! A cull volume that holds what it guards only saves time, and does not count. Any other may hide something.

use std::collections::HashMap;

use gfxlens_gbi::Command;
use gfxlens_rsp::Log;
use gfxlens_scene::recording::Position;
use gfxlens_scene::view::{bounds, corners};
use glam::DVec3;

use super::loading::{Slot, VertexBuffer};
use super::{Aspect, Material, hash_of};

type Point = [i16; 3];

struct Guard {
    /// Its command.
    at: Position,
    /// How deep the list is whose end it lasts until.
    depth: usize,
    hash: u64,
    kind: Kind,
}

enum Kind {
    /// With the matrix of its points, and their box if they are its corners.
    Volume {
        points: Vec<Point>,
        matrix: u64,
        bounds: Option<[Point; 2]>,
    },
    BranchTaken,
    BranchNotTaken,
}

#[derive(Default)]
pub(super) struct Guards {
    depth: usize,
    /// The outermost first.
    active: Vec<Guard>,
    /// For each command that a volume may skip, the command and the hash of the innermost.
    skippable: HashMap<Position, (Position, u64)>,
    pub(super) first_branch: Option<Position>,
    /// The most branches that have been active at once.
    pub(super) most_branches: u32,
}

impl Guards {
    pub(super) fn enter(&mut self) {
        self.depth += 1;
    }

    pub(super) fn leave(&mut self) {
        self.depth = self.depth.saturating_sub(1);
        while let Some(guard) = self.active.pop_if(|guard| guard.depth > self.depth) {
            if let Kind::BranchTaken = guard.kind {
                self.active.push(Guard { depth: self.depth, hash: !guard.hash, kind: Kind::BranchNotTaken, ..guard });
            }
        }
    }

    pub(super) fn follow(&mut self, at: Position, command: Command, buffer: &VertexBuffer) {
        if let Some(guard) = self.active.iter().rfind(|guard| matches!(guard.kind, Kind::Volume { .. })) {
            self.skippable.insert(at, (guard.at, guard.hash));
        }
        let (first, last, threshold) = match command {
            Command::CullList { first, last } => (first, last, None),
            Command::BranchIfDepth { slot, depth: limit } | Command::BranchIfW { slot, w: limit } => {
                (slot, slot, Some(limit))
            }
            _ => return,
        };
        let slots = buffer.slots.get(first.into()..=last.into()).unwrap_or_default();
        let points: Vec<_> = slots.iter().map(|slot| slot.corner.position()).collect();
        let matrix = slots.first().map_or(0, |slot| matrix_of(slot, buffer));
        let numbers = points.as_flattened().iter().map(|&coordinate| coordinate as u64);
        let hash = hash_of(numbers.chain([matrix]).chain(threshold.map(u64::from)));
        let (depth, kind) = match threshold {
            Some(_) => (self.depth + 1, Kind::BranchTaken),
            None => (self.depth, Kind::Volume { bounds: box_of(&points), points, matrix }),
        };
        // A list may have any number, and each triangle asks them all.
        const MAX_ACTIVE: usize = 64;
        if self.active.len() == MAX_ACTIVE
            && let Some(earlier) = self.active.pop()
        {
            let (hash, kind) = (hash_of([earlier.hash, hash]), Kind::BranchNotTaken);
            return self.active.push(Guard { at, depth: earlier.depth, hash, kind });
        }
        self.active.push(Guard { at, depth, hash, kind });
        if threshold.is_some() {
            let branches = self.active.iter().filter(|guard| !matches!(guard.kind, Kind::Volume { .. }));
            self.most_branches = self.most_branches.max(branches.count() as u32);
            self.first_branch.get_or_insert(at);
        }
    }

    /// A bit for each guard that may skip a primitive which is in view. A rectangle has no `corners`.
    pub(super) fn hiding(&self, corners: Option<[&Slot; 3]>, buffer: &VertexBuffer) -> u64 {
        let mut bits = 0;
        for (index, guard) in self.active.iter().enumerate() {
            let is_within = |corners: [&Slot; 3]| corners.iter().all(|slot| guard.holds(slot, buffer));
            bits |= u64::from(!corners.is_some_and(is_within)) << index;
        }
        bits
    }

    /// Changes whenever a guard starts or ends.
    pub(super) fn innermost(&self) -> Option<(Position, u64)> {
        self.active.last().map(|guard| (guard.at, guard.hash))
    }

    /// The volume that has ended but may have skipped a command.
    fn ended_over(&self, command: Position) -> Option<(Position, u64)> {
        self.skippable.get(&command).copied().filter(|(at, _)| self.active.iter().all(|active| active.at != *at))
    }

    /// The first volume that has ended but may have skipped the load of a corner, with a hash of all such.
    pub(super) fn ended_over_loads(&self, corners: [&Slot; 3], log: &Log) -> Option<(Position, u64)> {
        if self.skippable.is_empty() {
            return None;
        }
        let vertices = corners.into_iter().filter_map(|slot| Some(&log.vertices[slot.corner.vertex? as usize]));
        let loads = vertices.map(|vertex| Position::List(log.steps[vertex.step as usize].origin));
        loads.filter_map(|load| self.ended_over(load)).reduce(|(at, a), (_, b)| (at, hash_of([a, b])))
    }

    /// Gives a material the guards that are [hiding](Self::hiding) its primitive, and those that have ended but may have
    /// skipped a command which it relies on.
    pub(super) fn add_to(&self, material: &mut Material, hiding: u64, over_loads: Option<(Position, u64)>) {
        let mut guards: Vec<_> = (self.active.iter().enumerate())
            .filter(|(index, _)| hiding >> index & 1 == 1)
            .map(|(_, guard)| (guard.at, guard.hash))
            .collect();
        guards.extend(over_loads);
        if !self.skippable.is_empty() {
            for guard in material.setters.iter().flatten().filter_map(|&setter| self.ended_over(setter)) {
                if !guards.contains(&guard) {
                    guards.push(guard);
                }
            }
        }
        for (at, hash) in guards.into_iter().rev() {
            material.add(Aspect::Guard, hash, Some(at));
        }
    }
}

impl Guard {
    fn holds(&self, slot: &Slot, buffer: &VertexBuffer) -> bool {
        let Kind::Volume { points, matrix, bounds } = &self.kind else { return false };
        let point = slot.corner.position();
        let is_in = |[low, high]: [Point; 2]| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&point[axis]));
        *matrix == matrix_of(slot, buffer) && (bounds.is_some_and(is_in) || points.contains(&point))
    }
}

fn matrix_of(slot: &Slot, buffer: &VertexBuffer) -> u64 {
    buffer.loadings[slot.loading].get(Aspect::Matrix).0
}

/// The least and the greatest coordinates, if every corner of that box is among the points.
fn box_of(points: &[Point]) -> Option<[Point; 2]> {
    let points: Vec<_> = points.iter().map(|&point| DVec3::from(point.map(f64::from))).collect();
    let bounds = bounds(points.iter().copied());
    let is_box = corners(bounds).iter().all(|corner| points.contains(corner));
    is_box.then(|| bounds.map(|corner| corner.to_array().map(|coordinate| coordinate as i16)))
}
