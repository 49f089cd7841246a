//! Pairs the visits of two outlines, and finds the calls that may account for a difference.
//!
//! A list that is renamed, inlined or split changes the calls too. So a change of calls counts only if some primitive
//! or state differs by it.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::xxh3_64;

use super::flat::{Flat, ROOT};
use super::hunks::{Deadline, Hunks, PARTNERS_TRIED};
use super::outline::{Corners, as_number};
use crate::Side;
use crate::inventory::hash_of;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CallEdit {
    Dropped,
    Added,
    Replaced,
    Reordered,
    /// The frame of a model draws a list on its own, because nothing calls that any more.
    Orphaned,
}

/// The numbers are visits.
pub(super) struct CallChange {
    pub(super) edit: CallEdit,
    /// In the old outline, and in the new one.
    pub(super) callers: (usize, usize),
    pub(super) old: Vec<usize>,
    pub(super) new: Vec<usize>,
    /// For dropped calls, the one that now comes in their place.
    pub(super) next: Option<usize>,
    /// Whether it accounts for all that its lists draw, so that their primitives are compared no further.
    pub(super) takes_primitives: bool,
}

pub(super) struct Calls {
    /// For each old visit, the new one of the same list.
    pub(super) partners: Vec<Option<usize>>,
    pub(super) changes: Vec<CallChange>,
}

/// What the present input says of the lists.
pub(super) trait SourceLookup {
    /// Whether it has a list of this name.
    fn defines(&self, symbol: &str) -> bool;
    /// Whether a table picks the list of a visit.
    fn is_from_table(&self, visit: usize) -> bool;
    /// Whether the frame draws each list that nothing calls.
    fn has_loose_parts(&self) -> bool;
}

struct Matcher<'a> {
    old: &'a Flat<'a>,
    new: &'a Flat<'a>,
    input: &'a dyn SourceLookup,
    deadline: Deadline,
    partners: Vec<Option<usize>>,
    candidates: Vec<CallChange>,
    /// How many more times each primitive is in the old outline than in the new one.
    surplus: HashMap<Corners, i32>,
}

impl Calls {
    pub(super) fn between(old: &Flat, new: &Flat, input: &dyn SourceLookup, deadline: Deadline) -> Self {
        let partners = vec![None; old.visits.len()];
        let mut matcher =
            Matcher { old, new, input, deadline, partners, candidates: Vec::new(), surplus: HashMap::new() };
        let mut pending = vec![(ROOT, ROOT)];
        while let Some((then, now)) = pending.pop() {
            matcher.partners[then] = Some(now);
            pending.extend(matcher.match_callees((then, now)));
        }

        matcher.count(&old.primitives, 1);
        matcher.count(&new.primitives, -1);
        let mut changes = if input.has_loose_parts() { matcher.take_orphans() } else { Vec::new() };
        let mut candidates = std::mem::take(&mut matcher.candidates);
        candidates.sort_by_key(|change| (change.edit != CallEdit::Replaced, change.callers));
        for candidate in candidates {
            matcher.confirm(candidate, &mut changes);
        }
        Self { partners: matcher.partners, changes }
    }
}

/// What a list goes by: its symbol, or for lack of one what it draws, since an edit moves every address behind it.
fn key(flat: &Flat, visit: usize, by_symbol: bool) -> u64 {
    if by_symbol && flat.visits[visit].list.has_symbol() {
        xxh3_64(flat.name(visit).as_bytes())
    } else {
        hash_of(flat.drawn_by(visit).iter().map(|&corners| as_number(corners)))
    }
}

impl Matcher<'_> {
    fn keys(&self, then: usize, now: usize) -> [Vec<u64>; 2] {
        let sides = [(self.old, then), (self.new, now)].map(|(flat, visit)| (flat, &flat.visits[visit].callees));
        // Source calls lists without a symbol too, such as the game's shared models.
        let by_symbol = sides.iter().all(|(flat, callees)| callees.iter().any(|&it| flat.visits[it].list.has_symbol()));
        sides.map(|(flat, callees)| callees.iter().map(|&callee| key(flat, callee, by_symbol)).collect())
    }

    fn propose(
        &mut self,
        edit: CallEdit,
        callers: (usize, usize),
        old: Vec<usize>,
        new: Vec<usize>,
        next: Option<usize>,
    ) {
        if !old.is_empty() || !new.is_empty() {
            self.candidates.push(CallChange { edit, callers, old, new, next, takes_primitives: false });
        }
    }

    /// The callees of two partners that are partners too.
    fn match_callees(&mut self, callers: (usize, usize)) -> Vec<(usize, usize)> {
        let (old, new) = (&self.old.visits[callers.0].callees, &self.new.visits[callers.1].callees);
        let [old_keys, new_keys] = self.keys(callers.0, callers.1);
        let hunks = Hunks::between(&old_keys, &new_keys, self.deadline);
        let mut partners: Vec<_> = hunks.common.iter().map(|&(then, now)| (old[then], new[now])).collect();

        let moved: Vec<_> =
            hunks.moved(&old_keys, &new_keys).into_iter().map(|(then, now)| (old[then], new[now])).collect();
        let (left, arrived): (HashSet<_>, HashSet<_>) = moved.iter().copied().unzip();
        let (moved_then, moved_now) = moved.iter().copied().unzip();
        self.propose(CallEdit::Reordered, callers, moved_then, moved_now, None);
        partners.extend(moved);

        for (then, now) in hunks.differing {
            let next = new.get(now.end).copied();
            let mut gone: Vec<_> = old[then].iter().copied().filter(|visit| !left.contains(visit)).collect();
            let mut come: Vec<_> = new[now].iter().copied().filter(|visit| !arrived.contains(visit)).collect();
            for (then, now) in self.successors(&mut gone, &mut come) {
                if self.is_replaced(then, now) {
                    self.propose(CallEdit::Replaced, callers, vec![then], vec![now], None);
                } else {
                    partners.push((then, now));
                }
            }
            self.propose(CallEdit::Dropped, callers, gone, Vec::new(), next);
            self.propose(CallEdit::Added, callers, Vec::new(), come, None);
        }
        partners
    }

    /// Takes out of one stretch of calls the pairs of which one has taken the other's place.
    fn successors(&self, gone: &mut Vec<usize>, come: &mut Vec<usize>) -> Vec<(usize, usize)> {
        if gone.len() == come.len() {
            return gone.drain(..).zip(come.drain(..)).collect();
        }
        let mut pairs = Vec::new();
        gone.retain(|&then| {
            let corners: HashSet<_> = self.old.drawn_by(then).as_flattened().iter().collect();
            let is_alike = |&now: &usize| {
                let others: HashSet<_> = self.new.drawn_by(now).as_flattened().iter().collect();
                2 * corners.intersection(&others).count() > corners.len().max(others.len())
            };
            let found = come.iter().take(PARTNERS_TRIED).position(is_alike);
            pairs.extend(found.map(|index| (then, come.remove(index))));
            found.is_none()
        });
        pairs
    }

    /// Whether a call now leads to another list, and not to the same one under another name or at another address.
    fn is_replaced(&self, then: usize, now: usize) -> bool {
        let (old, new) = (self.old.visits[then].list, self.new.visits[now].list);
        if old.name == new.name || old.has_symbol() != new.has_symbol() {
            return false;
        }
        if old.has_symbol() {
            return self.input.defines(&old.name);
        }
        // With addresses alone, a table's entry is taken to have changed if one edit to the list would not explain it.
        let [old_keys, new_keys] = self.keys(then, now);
        let differing = Hunks::between(&old_keys, &new_keys, self.deadline).differing;
        let edits: usize = differing.iter().map(|(then, now)| then.len().max(now.len())).sum();
        self.input.is_from_table(now) && edits > 1
    }

    /// Takes the lists that have lost their last call out of the frame's new calls, and out of the surplus, so that what
    /// they draw counts as gone.
    fn take_orphans(&mut self) -> Vec<CallChange> {
        let (old, new) = (self.old, self.new);
        let in_lists = self.candidates.iter().filter(|it| it.callers.0 != ROOT && it.edit != CallEdit::Reordered);
        let uncalled: HashSet<_> = in_lists.flat_map(|it| &it.old).map(|&visit| old.name(visit)).collect();
        let mut orphans = Vec::new();
        for candidate in self.candidates.iter_mut().filter(|it| it.callers.0 == ROOT && it.edit != CallEdit::Reordered)
        {
            let found: Vec<_> = candidate.new.extract_if(.., |visit| uncalled.contains(new.name(*visit))).collect();
            if found.is_empty() {
                continue;
            }
            // An orphan that is a material displaces another.
            let displaced = candidate.old.extract_if(.., |visit| old.drawn_by(*visit).is_empty()).collect();
            if candidate.edit == CallEdit::Replaced {
                candidate.edit = CallEdit::Dropped;
            }
            let (edit, callers) = (CallEdit::Orphaned, candidate.callers);
            orphans.push(CallChange { edit, callers, old: displaced, new: found, next: None, takes_primitives: true });
        }
        for &visit in orphans.iter().flat_map(|orphan| &orphan.new) {
            self.count(new.drawn_by(visit), 1);
        }
        orphans
    }

    fn count(&mut self, primitives: &[Corners], by: i32) {
        for &corners in primitives {
            *self.surplus.entry(corners).or_default() += by;
        }
    }

    /// Takes some primitives off the surplus of one side, if all of them are in it.
    fn take(&mut self, primitives: &[Corners], side: Side) -> bool {
        let sign = if side == Side::Expected { 1 } else { -1 };
        self.count(primitives, -sign);
        let were_there = primitives.iter().all(|corners| self.surplus[corners] * sign >= 0);
        if !were_there {
            self.count(primitives, sign);
        }
        were_there
    }

    /// Keeps of a candidate what inlining and splitting cannot explain.
    fn confirm(&mut self, mut change: CallChange, changes: &mut Vec<CallChange>) {
        let (old, new) = (self.old, self.new);
        match change.edit {
            CallEdit::Reordered | CallEdit::Orphaned => {}
            CallEdit::Replaced => {
                let (then, now) = (old.drawn_by(change.old[0]), new.drawn_by(change.new[0]));
                change.takes_primitives = then != now;
                if change.takes_primitives {
                    self.count(then, -1);
                    self.count(now, 1);
                }
            }
            CallEdit::Dropped => {
                change.old = self.wholly_on_one_side(old, &change.old, Side::Expected);
                // A list that only set state, and is gone from the source, may have been inlined.
                let was_inlined = |&it: &usize| {
                    old.drawn_by(it).is_empty() && old.visits[it].list.has_symbol() && !self.input.defines(old.name(it))
                };
                change.old.retain(|visit| !was_inlined(visit));
                change.takes_primitives = true;
            }
            CallEdit::Added => {
                change.new = self.wholly_on_one_side(new, &change.new, Side::Actual);
                change.takes_primitives = true;
            }
        }
        if !change.old.is_empty() || !change.new.is_empty() {
            changes.push(change);
        }
    }

    /// The outermost visits among or below some, of which the other side draws nothing. One that only sets state counts
    /// unless the primitives of a neighbour live on.
    fn wholly_on_one_side(&mut self, flat: &Flat, visits: &[usize], side: Side) -> Vec<usize> {
        let (mut found, mut some_live_on) = (Vec::new(), false);
        let mut pending: Vec<_> = visits.iter().rev().copied().collect();
        while let Some(visit) = pending.pop() {
            if self.take(flat.drawn_by(visit), side) {
                found.push(visit);
            } else {
                some_live_on = true;
                pending.extend(flat.visits[visit].callees.iter().rev());
            }
        }
        found.retain(|&visit| !some_live_on || !flat.drawn_by(visit).is_empty());
        found
    }
}
