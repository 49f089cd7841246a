//! Puts the differences of two outlines into words, as exactly as the two sides allow.

mod calls;
mod facts;
mod state;
mod triangles;
mod vertices;

use glam::{IVec3, Vec3};

use super::alignment::Alignment;
use super::calls::{CallEdit, Calls, SourceLookup};
use super::clue::{Clue, Focus, MAX_MARKS, Mark, Rank};
use super::flat::{Flat, ROOT};
use super::hunks::Deadline;
use super::live::Live;
use super::outline::Outline;
use super::states;
use crate::{Cause, Place, Side};

/// Of the changes of calls in one view, and of those of state. Nobody reads more, and each is set against the others.
const MAX_CHANGES: usize = 1000;

/// The two sides of one view.
struct Sides<'a> {
    old: Flat<'a>,
    new: Flat<'a>,
    /// Unless a manifest is all there is.
    past: Option<&'a Live>,
    present: &'a Live,
    calls: Calls,
}

/// `past` is the input of the `old` outline, if that is at hand.
pub(super) fn differences(old: &Outline, past: Option<&Live>, present: &Live) -> Vec<Clue> {
    let new = &present.outline;
    if old.selection != new.selection {
        let summary = format!("the camera now picks the lists of {}, and not of {}", new.selection, old.selection);
        return vec![Clue { rank: Rank::SideEffect, ..Clue::new(Cause::Frame, summary) }];
    }
    if old.has_mirrored_copy != new.has_mirrored_copy {
        return vec![other_steps_in_mirror_mode(present)];
    }
    if old.dwarfs(new) {
        return vec![Clue::unknown("most of what the view submitted is gone")];
    }
    let deadline = Deadline::from_now();
    let mut clues = facts::differences(old, past, present, deadline);
    if old.root.id != new.root.id {
        let (old, new) = (Flat::of(&old.root), Flat::of(&new.root));
        let calls = Calls::between(&old, &new, present, deadline);
        clues.extend(Sides { old, new, past, present, calls }.clues(deadline));
    }
    clues
}

fn other_steps_in_mirror_mode(present: &Live) -> Clue {
    let summary = match present.outline.has_mirrored_copy {
        true => "mirror mode now takes other steps than the normal mode does; look to `mirror_views`",
        false => "mirror mode now takes the same steps as the normal mode; look to `mirror_views`",
    };
    let line = present.inventory.contents.described.iter().find_map(|(_, line)| line.as_deref());
    let list = line.map(|line| Place { address: Default::default(), source: Some(line.clone()) });
    let excerpts = list.iter().map(|place| present.excerpt(place.clone(), "among the steps from here on")).collect();
    Clue { tag: summary.to_owned(), list, excerpts, ..Clue::new(Cause::Mirror, summary) }
}

impl Sides<'_> {
    fn clues(&self, deadline: Deadline) -> Vec<Clue> {
        let mut alignment = Alignment::between(&self.old, &self.new, &self.calls, deadline);
        let mut changes = states::between(&self.old, &self.new, &self.calls, &alignment.pairs);
        changes.truncate(MAX_CHANGES);
        let mut clues = Vec::new();
        for call in self.calls.changes.iter().take(MAX_CHANGES) {
            let effects: Vec<_> = changes.extract_if(.., |change| self.accounts_for(call, change)).collect();
            let is_below = |&mut (_, now): &mut (usize, usize)| {
                call.edit == CallEdit::Reordered && self.new.visits[call.callers.1].primitives.contains(&now)
            };
            let moved: Vec<_> = alignment.moved.extract_if(.., is_below).collect();
            clues.extend(self.call_change(call, &effects, &moved));
        }
        clues.extend(self.corner_changes(&alignment.pairs));
        clues.extend(self.triangle_changes(&alignment));
        clues.extend(self.state_changes(changes));
        clues
    }

    /// What a sentence calls a new visit.
    fn subject(&self, visit: usize) -> String {
        match self.list(visit) {
            Some(list) => list.as_a_list(),
            None if !self.present.recording().is_interpreted() => "the RDP stream".to_owned(),
            None => "the frame".to_owned(),
        }
    }

    fn list(&self, visit: usize) -> Option<Place> {
        (visit != ROOT).then(|| self.present.place(self.present.sources.visits[visit].start))
    }

    /// A clue that blames a new visit, and is known by that list.
    fn blaming(&self, visit: usize, cause: Cause, summary: String) -> Clue {
        let is_ours = visit == ROOT && self.present.recording().scene.is_built();
        let rank = if is_ours { Rank::Frame } else { Rank::Edit };
        Clue { list: self.list(visit), rank, ..Clue::new(cause, summary) }.at(self.present.sources.visits[visit].start)
    }

    /// The same for an edit to what is drawn, and not to how.
    fn blaming_geometry(&self, visit: usize, cause: Cause, summary: String) -> Clue {
        let clue = self.blaming(visit, cause, summary);
        Clue { rank: if clue.rank == Rank::Edit { Rank::Geometry } else { clue.rank }, ..clue }
    }

    /// Gives a clue the old and the new primitives that it is about. `near` is a new visit in that part of the frame.
    fn showing(&self, clue: Clue, near: usize, old: &[usize], new: &[usize]) -> Clue {
        let mut marks = self.present.marks(new.iter().copied());
        let mut traced = self.present.traced(new.iter().copied());
        if let Some(past) = self.past {
            let is_new = |mark: &Mark| marks.iter().all(|other| other.corners != mark.corners);
            let former: Vec<_> = past.marks(old.iter().copied()).into_iter().filter(is_new).collect();
            marks.extend(former);
            traced = traced.max(past.traced(old.iter().copied()));
        } else if new.is_empty() {
            marks = self.stored_marks(old);
        }
        let traced = (self.past.is_some() || !new.is_empty()).then_some(traced);
        Clue { traced, focus: Focus { marks, list: self.list_to_show(near), dropped_lists: Vec::new() }, ..clue }
    }

    /// A manifest knows only roughly where each list was.
    fn stored_marks(&self, old: &[usize]) -> Vec<Mark> {
        let mut visits: Vec<_> = old.iter().map(|&primitive| self.old.visit_of(primitive)).collect();
        visits.dedup();
        let balls = visits.into_iter().filter_map(|visit| self.old.visits[visit].list.ball).take(MAX_MARKS);
        let mark = |center: Vec3, radius: i32| Mark {
            side: Side::Expected,
            corners: [center; 3],
            radius: radius.max(1) as f32,
        };
        balls.map(|ball| mark(IVec3::from(ball.center).as_vec3(), ball.radius)).collect()
    }

    fn list_to_show(&self, mut visit: usize) -> Option<gfxlens::SegmentedAddr> {
        while self.new.visits[visit].caller != ROOT {
            visit = self.new.visits[visit].caller;
        }
        // The parts of an actor lie in a heap, and hide each other.
        let is_shown_alone = self.present.inventory.contents.is_outside_frame
            || self.present.has_loose_parts()
            || self.present.own_call(visit).is_some_and(|it| it.is_sample);
        (is_shown_alone && visit != ROOT).then(|| self.present.sources.visits[visit].start)
    }
}
