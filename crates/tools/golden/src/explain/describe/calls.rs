//! Calls that were dropped, added, replaced or reordered, and the entries of tables.

use gfxlens_scene::text::some_of;

use super::Sides;
use crate::explain::calls::{CallChange, CallEdit, SourceLookup};
use crate::explain::clue::{Clue, MAX_EXCERPTS, Rank};
use crate::explain::flat::{Flat, ROOT};
use crate::explain::live::Live;
use crate::explain::states::StateChange;
use crate::{Cause, Excerpt};

/// The size of a pointer in a table.
const ENTRY_SIZE: u32 = 4;

fn primitives_of(flat: &Flat, visits: &[usize]) -> Vec<usize> {
    visits.iter().flat_map(|&visit| flat.visits[visit].primitives.clone()).collect()
}

fn names_of(flat: &Flat, visits: &[usize]) -> String {
    some_of(&visits.iter().map(|&visit| flat.name(visit)).collect::<Vec<_>>(), MAX_EXCERPTS)
}

/// The call of a visit, or the entry of a table that names its list.
fn quote_call(live: &Live, flat: &Flat, visit: usize) -> Option<Excerpt> {
    let name = flat.name(visit);
    Some(match live.own_call(visit).and_then(|call| call.table_entry) {
        Some(entry) => live.excerpt(live.place(entry), name),
        None => {
            live.excerpt(live.place_of_command(live.sources.visits[visit].called_by?), format!("the call to {name}"))
        }
    })
}

impl Sides<'_> {
    /// Whether some state differs because of a change of calls.
    pub(super) fn accounts_for(&self, call: &CallChange, change: &StateChange) -> bool {
        let old_set = change.setters.0.map(|set| &self.old.sets[set]);
        let was_set_there = old_set.is_some_and(|set| self.old.is_within(set.visit, &call.old));
        let is_set_there = change.setters.1.is_some_and(|set| self.new.is_within(self.new.sets[set].visit, &call.new));
        match call.edit {
            CallEdit::Dropped => {
                // Whoever deletes some calls may delete the commands between them too.
                let [first, last] =
                    [call.old[0], call.old[call.old.len() - 1]].map(|it| &self.old.visits[it].primitives);
                let was_among_them = old_set.is_some_and(|set| {
                    set.visit == call.callers.0 && (first.start..=last.end).contains(&set.primitives_before)
                });
                was_set_there || was_among_them && change.is_dropped
            }
            CallEdit::Added => is_set_there,
            CallEdit::Replaced | CallEdit::Orphaned => was_set_there || is_set_there,
            // Each part starts afresh.
            CallEdit::Reordered if self.reorders_loose_parts(call) => false,
            CallEdit::Reordered => {
                let has_moved = self.new.is_within(self.new.visit_of(change.pairs[0].1), &call.new);
                let has_same_setter = old_set.zip(change.setters.1).is_some_and(|(old_set, new_set)| {
                    self.calls.partners[old_set.visit] == Some(self.new.sets[new_set].visit)
                });
                (was_set_there || is_set_there || has_moved) && !has_same_setter
            }
        }
    }

    fn reorders_loose_parts(&self, call: &CallChange) -> bool {
        call.edit == CallEdit::Reordered && call.callers.1 == ROOT && self.present.has_loose_parts()
    }

    /// `None` if nothing differs by it. `moved` are the primitives that it has put in another order.
    pub(super) fn call_change(
        &self,
        call: &CallChange,
        effects: &[StateChange],
        moved: &[(usize, usize)],
    ) -> Option<Clue> {
        let (mut old, mut new) = moved.iter().copied().unzip();
        if call.takes_primitives {
            (old, new) = (primitives_of(&self.old, &call.old), primitives_of(&self.new, &call.new));
        }
        let only_sets_state = old.is_empty() && new.is_empty();
        if only_sets_state {
            (old, new) = effects.first()?.pairs.iter().copied().unzip();
        }
        let caller = call.callers.1;
        if self.reorders_loose_parts(call) {
            let summary = "the lists that nothing calls are in another order, in which they are drawn";
            return Some(Clue { rank: Rank::SideEffect, ..Clue::new(Cause::CallsReordered, summary) });
        }

        if let Some(clue) = self.emptied_part(call) {
            return Some(self.showing(clue, call.new[0], &old, &new));
        }
        let mut clue = self.table_change(call).unwrap_or_else(|| self.change_in_list(call));
        if let Some(past) = self.past {
            clue.excerpts.extend(call.old.iter().take(MAX_EXCERPTS).filter_map(|&it| quote_call(past, &self.old, it)));
        } else if call.edit == CallEdit::Dropped {
            clue.excerpts.extend(self.place_of_dropped(call));
        }
        let added = call.new.iter().take(MAX_EXCERPTS);
        clue.excerpts.extend(added.filter_map(|&visit| quote_call(self.present, &self.new, visit)));
        if only_sets_state {
            clue.excerpts.push(self.consequence(&effects[0]));
        }
        let near = call.new.first().copied().unwrap_or(caller);
        // What a call draws, or hides, has no one author.
        let mut clue = Clue { traced: None, ..self.showing(clue, near, &old, &new) };
        if self.past.is_none() && new.is_empty() {
            clue.focus.dropped_lists = call.old.iter().map(|&visit| self.old.name(visit).to_owned()).collect();
        }
        Some(clue)
    }

    /// A model's list that has lost its only drawing call is no part any more, and the list that it called is one.
    fn emptied_part(&self, call: &CallChange) -> Option<Clue> {
        if call.edit != CallEdit::Replaced || call.callers.1 != ROOT || !self.present.has_loose_parts() {
            return None;
        }
        let (caller, callee) = (call.old[0], self.new.name(call.new[0]));
        self.old.visits[caller].callees.iter().find(|&&visit| self.old.name(visit) == callee)?;
        let list = self.present.place(self.present.recording().scene.symbols()?.find(self.old.name(caller))?.address);
        let summary = format!("{list} no longer calls {callee}");
        let excerpts = vec![self.present.excerpt(list.clone(), "this list now draws nothing")];
        Some(Clue { tag: summary.clone(), list: Some(list), excerpts, ..Clue::new(Cause::CallDropped, summary) })
    }

    fn table_change(&self, call: &CallChange) -> Option<Clue> {
        let entry =
            self.present.own_call(*call.new.first()?)?.table_entry.filter(|_| call.edit == CallEdit::Replaced)?;
        let (table, new, old) =
            (self.present.place(entry), names_of(&self.new, &call.new), names_of(&self.old, &call.old));
        let selection = &self.present.outline.selection;
        let summary = format!("the entry for {selection} in {table} names {new} in place of {old}");
        let span = entry.0..entry.0.saturating_add(ENTRY_SIZE);
        Some(Clue { span, list: Some(table), rank: Rank::Edit, ..Clue::new(Cause::TableEntry, summary) })
    }

    fn change_in_list(&self, call: &CallChange) -> Clue {
        let (old, new) = (names_of(&self.old, &call.old), names_of(&self.new, &call.new));
        let (cause, deed) = match call.edit {
            CallEdit::Dropped => (Cause::CallDropped, format!("no longer calls {old}")),
            CallEdit::Added => (Cause::CallAdded, format!("now calls {new}")),
            CallEdit::Replaced => (Cause::CallReplaced, format!("calls {new} in place of {old}")),
            CallEdit::Reordered => (Cause::CallsReordered, "makes its calls in another order".to_owned()),
            CallEdit::Orphaned => {
                let summary = format!("nothing calls {new} any more, so it is drawn on its own");
                return Clue { rank: Rank::SideEffect, ..self.blaming(call.new[0], Cause::CallAdded, summary) };
            }
        };
        let summary = format!("{} {deed}", self.subject(call.callers.1));
        let mut clue = Clue { tag: deed, ..self.blaming_geometry(call.callers.1, cause, summary) };
        // Which lists make the rest of a model follows from the others.
        if call.callers.1 == ROOT && self.present.has_loose_parts() && self.present.inventory.contents.is_outside_frame
        {
            clue.rank = Rank::SideEffect;
        }
        clue
    }

    fn place_of_dropped(&self, call: &CallChange) -> Option<Excerpt> {
        let visits = &self.present.sources.visits;
        let next = call.next.and_then(|next| visits[next].called_by).or(visits[call.callers.1].end)?;
        let text = format!("the call to {} came before this", self.old.name(call.old[0]));
        Some(self.present.excerpt(self.present.place_of_command(next), text))
    }
}
