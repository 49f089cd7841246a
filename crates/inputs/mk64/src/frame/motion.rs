//! What moves with the ticks, in closed form. Where the game draws random numbers, we hash, so that frames repeat.

use crate::angle::Angle;
use crate::description::{Circle, Scroll};
use crate::hashing::scatter;

const SET_TILE_SIZE: u32 = 0xF200_0000;
/// A scrolling origin runs from 0 to this, in quarter texels.
const LAST_ORIGIN: u64 = 255;
const TIDE_TICKS_PER_UNIT: f32 = 10.0;

/// The first word of a scrolling `G_SETTILESIZE`.
pub(super) fn tile_origin(scroll: &Scroll, tick: u64) -> u32 {
    if scroll.jitter {
        let [s, t, ..] = scatter(tick).to_be_bytes().map(|byte| u32::from(byte % 8));
        let s = if tick.is_multiple_of(2) { s } else { s.wrapping_neg() & 0xFFF };
        return SET_TILE_SIZE | s << 12 | t;
    }
    // The counter does not wrap: past one end it restarts at the other.
    let stride = u64::from(scroll.step.unsigned_abs());
    let travelled = |ticks: u64| LAST_ORIGIN.checked_div(stride).map_or(0, |steps| ticks % (steps + 1) * stride);
    let origin = if scroll.step < 0 && tick > 0 { LAST_ORIGIN - travelled(tick - 1) } else { travelled(tick) };
    SET_TILE_SIZE | origin as u32
}

/// The height of water that goes from 0 to `lowest` and back.
/// Quirk, from `course_update_water`: it turns only once it is past 0.
pub(super) fn tide(lowest: f32, tick: u64) -> f32 {
    let one_way = ebb_ticks(lowest);
    let period = 2 * (one_way + 1);
    let from_the_bottom = ((tick % period + 1) % period).abs_diff(one_way + 1);
    lowest * (one_way as f32 - from_the_bottom as f32) / one_way as f32
}

/// The same, but turning at 0.
pub(super) fn even_tide(lowest: f32, tick: u64) -> f32 {
    tide(lowest, tick % (2 * ebb_ticks(lowest)))
}

fn ebb_ticks(lowest: f32) -> u64 {
    ((lowest.abs() * TIDE_TICKS_PER_UNIT) as u32).max(1).into()
}

/// Where on a circle something is, as a yaw from its centre.
pub(super) fn angle_on(circle: Circle, tick: u64) -> Angle {
    const TURN: f64 = 65536.0;
    // A tick beyond what a float holds would lose the whole steps, which wrap exactly.
    let (whole, fraction) = (libm::truncf(circle.step), f64::from(circle.step % 1.0));
    let rest = (fraction * tick as f64).rem_euclid(TURN) as u16;
    Angle(circle.phase.wrapping_add(rest)).turned(whole as i64 as i16, tick)
}

/// The frame that a piranha plant near the camera shows. Its timer counts to 60, then again from 6.
pub(super) fn piranha_frame(tick: u64) -> u32 {
    let timer = if tick < 6 { tick } else { 6 + (tick - 6) % 55 };
    (timer as u32 / 6).min(crate::course::scenery::PIRANHA_FRAMES - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::description::Place;

    #[test]
    fn a_scroll_equals_a_counter_that_runs_tick_by_tick() {
        for step in [0, 1, 2, 9, -20, 300, i16::MIN] {
            let scroll = Scroll { list: Place { address: None, symbol: None }, step, jitter: false };
            let mut counter = 0;
            for tick in 0..600 {
                assert_eq!(tile_origin(&scroll, tick), SET_TILE_SIZE | counter as u32, "step {step}, tick {tick}");
                counter = match counter + i32::from(step) {
                    256.. => 0,
                    ..0 => 255,
                    within => within,
                };
            }
        }
    }

    #[test]
    fn the_tide_goes_out_and_comes_back() {
        assert_eq!(
            [0, 50, 200, 300, 400, 401, 402, 602, 402_000_000_050].map(|tick| tide(-20.0, tick)),
            [0., -5., -20., -10., 0., 0.1, 0., -20., -5.]
        );
    }
}
