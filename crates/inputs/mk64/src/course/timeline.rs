//! What a timeline does to a copy of a prop at any tick.

use glam::Vec3;

use crate::angle::Angle;
use crate::description::Move;

/// Moves, each with where those before it have left the copy.
pub(crate) struct Timeline {
    stretches: Vec<Stretch>,
    /// After all of them.
    end: Progress,
    /// After those that are played once.
    opening: Progress,
}

struct Stretch {
    before: Progress,
    what: Move,
    frames: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    tick: u64,
    offset: Vec3,
    turn: u16,
}

/// The effect of a timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    pub(crate) offset: Vec3,
    pub(crate) turn: Angle,
    /// The clip and its frame, if the move has frames.
    pub(crate) frame: Option<(u8, u8)>,
}

impl Timeline {
    pub(super) fn new(moves: &[Move]) -> Self {
        let (mut stretches, mut end) = (Vec::new(), Progress::default());
        for what in moves {
            stretches.push(Stretch { before: end, what: what.clone(), frames: what.frames.iter().collect() });
            end = Progress {
                tick: end.tick + u64::from(what.ticks),
                offset: end.offset + Vec3::from(what.by),
                turn: end.turn.wrapping_add(what.turn as u16),
            };
        }
        let opening = stretches.iter().find(|stretch| !stretch.what.once).map_or(end, |stretch| stretch.before);
        Self { stretches, end, opening }
    }

    /// Each clip and frame that it shows, with repeats.
    pub(super) fn frames(&self) -> impl Iterator<Item = (u8, u8)> {
        self.stretches.iter().flat_map(|stretch| stretch.frames.iter().map(|&frame| (stretch.what.clip, frame)))
    }

    /// Each round starts from the same place and turn.
    pub(crate) fn at(&self, tick: u64) -> Moment {
        let tick = match tick.checked_sub(self.opening.tick) {
            Some(since) => self.opening.tick + since.checked_rem(self.end.tick - self.opening.tick).unwrap_or(0),
            None => tick,
        };
        let begun = self.stretches.partition_point(|stretch| stretch.before.tick <= tick);
        let Some(Stretch { before, what, frames }) = self.stretches[..begun].last().filter(|_| tick < self.end.tick)
        else {
            return Moment { offset: self.end.offset, turn: Angle(self.end.turn), frame: None };
        };
        let (passed, length) = ((tick - before.tick) as i64, i64::from(what.ticks));
        let shown = (passed as usize / usize::from(what.hold.max(1))).checked_rem(frames.len());
        Moment {
            offset: before.offset + Vec3::from(what.by) * (passed as f32 / length as f32),
            turn: Angle(before.turn.wrapping_add((i64::from(what.turn) * passed / length) as u16)),
            frame: shown.map(|index| (what.clip, frames[index])),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timeline(moves: &str) -> Timeline {
        let table: std::collections::BTreeMap<String, Vec<Move>> =
            toml::from_str(&format!("moves = [{moves}]")).unwrap();
        Timeline::new(&table["moves"])
    }

    #[test]
    fn the_opening_is_played_once_and_the_rest_again_and_again() {
        let timeline = timeline(
            "{ ticks = 0, by = [0, 5, 0], once = true }, { ticks = 10, by = [0, 10, 0], once = true },
             { ticks = 4, by = [0, -8, 0], turn = 0x18000 }, { ticks = 8, by = [0, 8, 0], frames = '1-3', hold = 2, clip = 7 }",
        );
        let ticks = [0, 5, 10, 12, 14, 17, 20, 22, 12 * 1_000_000_000_000 + 12];
        assert_eq!(ticks.map(|tick| timeline.at(tick).offset.y), [5., 10., 15., 11., 7., 10., 13., 15., 11.]);
        assert_eq!([12, 14].map(|tick| timeline.at(tick).turn), [Angle(0xC000), Angle(0x8000)]);
        assert_eq!(
            [13, 14, 17, 19, 20].map(|tick| timeline.at(tick).frame),
            [None, Some((7, 1)), Some((7, 2)), Some((7, 3)), Some((7, 1))]
        );
    }

    #[test]
    fn a_timeline_with_nothing_to_repeat_stays_at_its_end() {
        assert_eq!(timeline("{ ticks = 2, by = [4, 0, 0], once = true }").at(99).offset.x, 4.0);
        assert_eq!(timeline("").at(99), Moment { offset: Vec3::ZERO, turn: Angle(0), frame: None });
    }
}
