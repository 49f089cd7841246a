//! Counts a view's changed pixels by the commands that drew them.

use std::collections::HashMap;
use std::iter::Sum;

use gfxlens::{Authors, SegmentedAddr};

use super::Pictures;
use crate::pixels::differs_at;

#[derive(Default)]
pub(super) struct Trace {
    pub(super) changed: u64,
    by_command: HashMap<SegmentedAddr, Drawn>,
}

/// How many pixels something drew.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Drawn {
    pub(super) changed: u64,
    pub(super) unchanged: u64,
}

impl Sum for Drawn {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let add = |a: Self, b: Self| Self { changed: a.changed + b.changed, unchanged: a.unchanged + b.unchanged };
        parts.fold(Self::default(), add)
    }
}

impl Trace {
    pub(super) fn of(Authors { recording, picture, .. }: &Authors, pictures: Pictures) -> Self {
        let run = &recording.run;
        let (mut trace, mut by_item) = (Self::default(), vec![Drawn::default(); run.stream.len()]);
        for (x, y) in picture.positions() {
            let differs = pictures.is_none_or(|(expected, actual)| differs_at(expected, actual, x as u32, y as u32));
            trace.changed += u64::from(differs);
            match picture.author(x, y) {
                Some(item) if differs => by_item[item].changed += 1,
                Some(item) => by_item[item].unchanged += 1,
                None => {}
            }
        }
        for (origin, drawn) in run.origins.iter().zip(by_item).filter(|&(_, drawn)| drawn != Drawn::default()) {
            let total = trace.by_command.entry(origin.at.segmented).or_default();
            *total = [*total, drawn].into_iter().sum();
        }
        trace
    }

    pub(super) fn of_command(&self, at: SegmentedAddr) -> Drawn {
        self.by_command.get(&at).copied().unwrap_or_default()
    }
}
