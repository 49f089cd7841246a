//! Finds where paired primitives are drawn with other state, and makes one change of all that one command causes.

use std::collections::HashMap;

use super::calls::Calls;
use super::flat::{Flat, ROOT, Run};
use crate::inventory::{Aspect, AspectSet};

pub(super) struct StateChange {
    /// Those that begin to differ at its first pair. There is at least one.
    pub(super) aspects: AspectSet,
    /// The first of them, which is taken for the cause.
    pub(super) aspect: Aspect,
    /// The old and new primitives that it reaches.
    pub(super) pairs: Vec<(usize, usize)>,
    /// The sets that give the aspect in the old outline, and in the new one.
    pub(super) setters: (Option<usize>, Option<usize>),
    /// Whether the old command is gone, so that the new value is only what was there before it.
    pub(super) is_dropped: bool,
}

struct Finder<'a> {
    old: &'a Flat<'a>,
    new: &'a Flat<'a>,
    calls: &'a Calls,
    changes: Vec<StateChange>,
    /// The change for each aspect with its old and new set.
    known: HashMap<(Aspect, Option<usize>, Option<usize>), usize>,
    /// For each new set, the aspects in which it has given some primitive its old value.
    agreed: Vec<AspectSet>,
}

pub(super) fn between(old: &Flat, new: &Flat, calls: &Calls, pairs: &[(usize, usize)]) -> Vec<StateChange> {
    let agreed = vec![AspectSet::default(); new.sets.len()];
    let mut finder = Finder { old, new, calls, changes: Vec::new(), known: HashMap::new(), agreed };
    let runs = |&(then, now): &(usize, usize)| (old.run_index(then), new.run_index(now));
    for stretch in pairs.chunk_by(|a, b| runs(a) == runs(b)) {
        finder.compare(stretch);
    }
    finder.changes
}

impl Finder<'_> {
    /// `pairs` have one state on each side.
    fn compare(&mut self, pairs: &[(usize, usize)]) {
        let (then, now) = (self.old.run_of(pairs[0].0), self.new.run_of(pairs[0].1));
        let key = |aspect| (aspect, then.setter(aspect), now.setter(aspect));
        let (mut fresh, mut reached) = (AspectSet::default(), Vec::new());
        for aspect in self.differing(then, now).iter() {
            match self.known.get(&key(aspect)) {
                Some(&change) => reached.push(change),
                None => fresh.insert(aspect),
            }
        }
        if let Some(aspect) = fresh.iter().next() {
            let setters = (then.setter(aspect), now.setter(aspect));
            let is_dropped = self.is_dropped(aspect, setters);
            reached.push(self.changes.len());
            self.known.extend(fresh.iter().map(|aspect| (key(aspect), self.changes.len())));
            self.changes.push(StateChange { aspects: fresh, aspect, pairs: Vec::new(), setters, is_dropped });
        }
        reached.sort_unstable();
        reached.dedup();
        for change in reached {
            self.changes[change].pairs.extend(pairs);
        }
    }

    /// An aspect that counts on one side alone does so because of another, and is left out.
    fn differing(&mut self, then: &Run, now: &Run) -> AspectSet {
        let (mut differing, is_textured) = (AspectSet::default(), |run: &Run| run.value(Aspect::TileSize).is_some());
        for &aspect in Aspect::ALL {
            match (then.value(aspect), now.value(aspect), now.setter(aspect)) {
                // The lights' directions are in model space, and so follow the matrix.
                _ if aspect == Aspect::Lights && differing.contains(Aspect::Matrix) => {}
                // A texture's scroll counts only along with the texture.
                _ if aspect == Aspect::Motion && is_textured(then) != is_textured(now) => {}
                (Some(old), Some(new), _) if old != new => differing.insert(aspect),
                (Some(_), Some(_), Some(set)) => self.agreed[set].insert(aspect),
                _ => {}
            }
        }
        // A render mode cuts holes in a stand-in texture.
        let is_same_stand_in = then.texture() == now.texture() && now.texture().is_some_and(|it| it.is_stand_in);
        if is_same_stand_in && differing.contains(Aspect::RenderMode) {
            differing.remove(Aspect::Texels);
            differing.remove(Aspect::Palette);
        }
        differing
    }

    fn is_dropped(&self, aspect: Aspect, setters: (Option<usize>, Option<usize>)) -> bool {
        let (old_set, new_set) = match setters {
            (Some(old_set), Some(new_set)) => (old_set, new_set),
            (old_set, _) => return old_set.is_some(),
        };
        let old_visit = self.old.sets[old_set].visit;
        let comes_before = |partner: usize| new_set < self.new.visits[partner].sets.start;
        self.agreed[new_set].contains(aspect)
            || old_visit != ROOT && self.new.sets[new_set].visit == ROOT
            || self.calls.partners[old_visit].is_some_and(comes_before)
    }
}
