//! Where two sequences differ.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// Two huge sequences with nothing in common take quadratic time to align. After this long, a coarser answer will do.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// How many of the unmatched items nearby are tried as the edited form of one.
pub(super) const PARTNERS_TRIED: usize = 32;

#[derive(Default)]
pub(super) struct Hunks {
    /// The index of each common item in the old sequence, and in the new one.
    pub(super) common: Vec<(usize, usize)>,
    /// The stretches between those. One of each pair may be empty.
    pub(super) differing: Vec<(Range<usize>, Range<usize>)>,
}

/// When the aligning for one view must be done.
#[derive(Clone, Copy)]
pub(super) struct Deadline(Instant);

impl Deadline {
    pub(super) fn from_now() -> Self {
        Self(Instant::now() + TIME_LIMIT)
    }
}

impl Hunks {
    pub(super) fn between<T: Hash + Eq>(old: &[T], new: &[T], Deadline(deadline): Deadline) -> Self {
        let (mut hunks, mut next) = (Self::default(), (0, 0));
        let operations = capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
        let equal = operations.iter().map(|operation| operation.as_tag_tuple()).filter(|it| it.0 == DiffTag::Equal);
        for (_, then, now) in equal.chain([(DiffTag::Equal, old.len()..old.len(), new.len()..new.len())]) {
            if (then.start, now.start) != next {
                hunks.differing.push((next.0..then.start, next.1..now.start));
            }
            next = (then.end, now.end);
            hunks.common.extend(then.zip(now));
        }
        hunks
    }

    /// The old and the new index of each item that went from one place and came in another.
    pub(super) fn moved<T: Hash + Eq>(&self, old: &[T], new: &[T]) -> Vec<(usize, usize)> {
        let mut arrivals: HashMap<&T, Vec<usize>> = HashMap::new();
        for now in self.differing.iter().flat_map(|(_, now)| now.clone()).rev() {
            arrivals.entry(&new[now]).or_default().push(now);
        }
        let departures = self.differing.iter().flat_map(|(then, _)| then.clone());
        departures.filter_map(|then| Some((then, arrivals.get_mut(&old[then])?.pop()?))).collect()
    }
}

/// Whether two sequences have the same items in another order.
pub(super) fn is_reordering<T: Ord + Clone>(old: &[T], new: &[T]) -> bool {
    let sorted = |items: &[T]| {
        let mut items = items.to_vec();
        items.sort_unstable();
        items
    };
    old != new && sorted(old) == sorted(new)
}
