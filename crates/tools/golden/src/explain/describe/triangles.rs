//! Primitives that a list has lost, gained, moved or made of other vertices.

use gfxlens_scene::text::counted;
use indexmap::IndexMap;

use super::Sides;
use crate::Cause;
use crate::explain::alignment::Alignment;
use crate::explain::clue::{Clue, MAX_EXCERPTS, among};
use crate::explain::flat::ROOT;
use crate::inventory::Aspect;

/// So many lost triangles most likely lay between their neighbours.
const FEW: usize = 4;

/// Old primitives and new ones.
type Stretch = (Vec<usize>, Vec<usize>);

impl Sides<'_> {
    pub(super) fn triangle_changes(&self, alignment: &Alignment) -> Vec<Clue> {
        let mut by_visit: IndexMap<usize, (Stretch, Option<usize>)> = IndexMap::new();
        for &(then, next) in &alignment.removed {
            let next = Some(next).filter(|&next| next < self.new.primitives.len());
            let partner = self.calls.partners[self.old.visit_of(then)];
            let visit = partner.or_else(|| self.visit_after_removal(then, next)).unwrap_or(ROOT);
            let ((old, _), first_next) = by_visit.entry(visit).or_default();
            if old.is_empty() {
                *first_next = next;
            }
            old.push(then);
        }
        for &now in &alignment.added {
            by_visit.entry(self.new.visit_of(now)).or_default().0.1.push(now);
        }

        let mut clues = Vec::new();
        for (visit, ((old, new), next)) in by_visit {
            let shape = new.first().map_or_else(|| self.old.run_of(old[0]), |&first| self.new.run_of(first));
            let noun = if shape.value(Aspect::Culling).is_some() { "triangle" } else { "primitive" };
            let deed = match (old.len(), new.len()) {
                (lost, 0) => format!("has lost {}", counted(lost, noun)),
                (0, gained) => format!("has gained {}", counted(gained, noun)),
                (lost, gained) => format!("draws {} in place of {lost}", counted(gained, noun)),
            };
            let mut clue = self.change_of_commands(visit, &deed, &old, &new);
            if self.past.is_none() && new.is_empty() {
                let position = next.unwrap_or(self.new.primitives.len());
                let neighbours = position.saturating_sub(1)..self.new.primitives.len().min(position + 1);
                if old.len() <= FEW
                    && let Some(ball) =
                        among(self.present.marks(neighbours.filter(|&it| self.new.visit_of(it) == visit)))
                {
                    clue.focus.marks = vec![ball];
                }
                let next = next.filter(|&next| self.new.visit_of(next) == visit);
                let next = next.and_then(|next| self.present.sources.primitives[next].cause.origin());
                let place = next.or(self.present.sources.visits[visit].end).map(|it| self.present.place_of_command(it));
                clue.excerpts.extend(place.map(|place| self.present.excerpt(place, "what is lost came before this")));
            }
            clues.push(clue);
        }
        clues.extend(self.by_list(&alignment.moved, "draws its triangles in another order"));
        clues
    }

    /// For a lost primitive whose list is gone too: the new visit that has taken over its neighbours.
    fn visit_after_removal(&self, then: usize, next: Option<usize>) -> Option<usize> {
        let was_last = then + 1 == self.old.visits[self.old.visit_of(then)].primitives.end;
        let next = next.unwrap_or(self.new.primitives.len());
        let neighbour = if was_last { next.checked_sub(1)? } else { next };
        (neighbour < self.new.primitives.len()).then(|| self.new.visit_of(neighbour))
    }

    /// A clue for each list that draws some of these pairs.
    pub(super) fn by_list(&self, pairs: &[(usize, usize)], deed: &str) -> Vec<Clue> {
        let mut by_visit: IndexMap<usize, Stretch> = IndexMap::new();
        for &(then, now) in pairs {
            by_visit.entry(self.new.visit_of(now)).or_default().extend([(then, now)]);
        }
        by_visit.into_iter().map(|(visit, (old, new))| self.change_of_commands(visit, deed, &old, &new)).collect()
    }

    fn change_of_commands(&self, visit: usize, deed: &str, old: &[usize], new: &[usize]) -> Clue {
        let mut clue = self.blaming_geometry(visit, Cause::Commands, format!("{} {deed}", self.subject(visit)));
        for (live, primitives) in [(self.past, old), (Some(self.present), new)] {
            let Some(live) = live else { continue };
            clue.excerpts
                .extend(primitives.iter().take(MAX_EXCERPTS).map(|&primitive| live.quote_primitive(primitive)));
        }
        // One command draws two triangles.
        clue.excerpts.dedup();
        self.showing(clue, visit, old, new)
    }
}
