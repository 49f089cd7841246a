//! Pairs the primitives of two outlines, whatever lists they are in.

use std::collections::HashSet;

use super::calls::Calls;
use super::flat::Flat;
use super::hunks::{Deadline, Hunks, PARTNERS_TRIED, is_reordering};

/// The numbers are primitives, old and new.
#[derive(Default)]
pub(super) struct Alignment {
    /// In the new order. The corners of a pair may differ.
    pub(super) pairs: Vec<(usize, usize)>,
    /// The pairs that have changed their place among the others.
    pub(super) moved: Vec<(usize, usize)>,
    /// Each with the new primitive that now comes in its place, which may be one past the last.
    pub(super) removed: Vec<(usize, usize)>,
    pub(super) added: Vec<usize>,
}

impl Alignment {
    pub(super) fn between(old: &Flat, new: &Flat, calls: &Calls, deadline: Deadline) -> Self {
        // This is the usual edit, and it may change so many corners that some come to equal others by chance.
        let has_kept_its_shape = |(then, partner): (usize, &Option<usize>)| {
            partner.is_some_and(|now| now == then && old.visits[then].primitives == new.visits[now].primitives)
        };
        if old.visits.len() == new.visits.len()
            && calls.partners.iter().enumerate().all(has_kept_its_shape)
            && !is_reordering(&old.primitives, &new.primitives)
        {
            return Self { pairs: (0..new.primitives.len()).map(|index| (index, index)).collect(), ..Self::default() };
        }

        let taking = || calls.changes.iter().filter(|change| change.takes_primitives);
        let olds = primitives_outside(old, taking().flat_map(|change| &change.old));
        let news = primitives_outside(new, taking().flat_map(|change| &change.new));
        let [old_corners, new_corners] = [(old, &olds), (new, &news)]
            .map(|(flat, indices)| indices.iter().map(|&index| flat.primitives[index]).collect::<Vec<_>>());
        let hunks = Hunks::between(&old_corners, &new_corners, deadline);
        let pairs = hunks.common.iter().map(|&(then, now)| (olds[then], news[now])).collect();
        let mut alignment = Self { pairs, ..Self::default() };

        let moved = hunks.moved(&old_corners, &new_corners);
        alignment.moved.extend(moved.into_iter().map(|(then, now)| (olds[then], news[now])));
        let (left, arrived): (HashSet<_>, HashSet<_>) = alignment.moved.iter().copied().unzip();
        alignment.pairs.extend(&alignment.moved);

        for (then, now) in hunks.differing {
            let next = news.get(now.start).copied().unwrap_or(new.primitives.len());
            let gone: Vec<_> = olds[then].iter().copied().filter(|index| !left.contains(index)).collect();
            let come: Vec<_> = news[now].iter().copied().filter(|index| !arrived.contains(index)).collect();
            if gone.len() == come.len() {
                alignment.pairs.extend(gone.into_iter().zip(come));
            } else {
                alignment.pair_the_alike((old, &gone), (new, &come), next);
            }
        }
        alignment.pairs.sort_unstable_by_key(|&(_, now)| now);
        alignment
    }

    /// Takes two primitives for versions of one if they share two corners.
    fn pair_the_alike(&mut self, (old, gone): (&Flat, &[usize]), (new, mut come): (&Flat, &[usize]), next: usize) {
        for &then in gone {
            let is_alike = |&now: &usize| {
                old.primitives[then].iter().zip(new.primitives[now]).filter(|&(&then, now)| then == now).count() >= 2
            };
            match come.iter().take(PARTNERS_TRIED).position(is_alike) {
                Some(index) => {
                    self.added.extend(&come[..index]);
                    self.pairs.push((then, come[index]));
                    come = &come[index + 1..];
                }
                None => self.removed.push((then, next)),
            }
        }
        self.added.extend(come);
    }
}

fn primitives_outside<'a>(flat: &Flat, visits: impl Iterator<Item = &'a usize>) -> Vec<usize> {
    let mut is_outside = vec![true; flat.primitives.len()];
    for &visit in visits {
        is_outside[flat.visits[visit].primitives.clone()].fill(false);
    }
    (0..is_outside.len()).filter(|&index| is_outside[index]).collect()
}
