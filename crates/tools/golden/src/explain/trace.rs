//! Counts a view's changed pixels by the commands that drew them.

use std::collections::HashMap;

use gfxlens::{Authors, SegmentedAddr};

use super::Pictures;
use crate::pixels::differs_at;

#[derive(Default)]
pub(super) struct Trace {
    pub(super) changed: u64,
    by_command: HashMap<SegmentedAddr, u64>,
}

impl Trace {
    pub(super) fn of(Authors { recording, picture, .. }: &Authors, pictures: Pictures) -> Self {
        let run = &recording.run;
        let (mut trace, mut by_item) = (Self::default(), vec![0; run.stream.len()]);
        for (x, y) in picture.positions() {
            if pictures.is_none_or(|(expected, actual)| differs_at(expected, actual, x as u32, y as u32)) {
                trace.changed += 1;
                if let Some(item) = picture.author(x, y) {
                    by_item[item] += 1;
                }
            }
        }
        for (origin, pixels) in run.origins.iter().zip(by_item).filter(|&(_, pixels)| pixels > 0) {
            *trace.by_command.entry(origin.at.segmented).or_default() += pixels;
        }
        trace
    }

    pub(super) fn of_command(&self, at: SegmentedAddr) -> u64 {
        self.by_command.get(&at).copied().unwrap_or(0)
    }
}
