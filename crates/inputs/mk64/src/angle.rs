//! The game's angles.

use std::f32::consts::TAU;

use gfxlens_scene::Direction;
use glam::Vec3;

const UNITS_PER_RADIAN: f32 = 65536.0 / TAU;

/// An angle with 0x10000 to a turn. As a yaw, 0 looks along +z and a quarter turn along +x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Angle(pub(crate) u16);

impl std::ops::Add for Angle {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

impl Angle {
    pub(crate) const QUARTER_TURN: Self = Self(0x4000);
    pub(crate) const HALF_TURN: Self = Self(0x8000);

    pub(crate) fn from_radians(radians: f32) -> Self {
        Self(libm::roundf(radians * UNITS_PER_RADIAN) as i32 as u16)
    }

    pub(crate) fn radians(self) -> f32 {
        f32::from(self.0) / UNITS_PER_RADIAN
    }

    /// The yaw that looks along `vector`.
    pub(crate) fn yaw_of(vector: Vec3) -> Self {
        Self::from_radians(libm::atan2f(vector.x, vector.z))
    }

    /// The level unit vector that this yaw looks along.
    pub(crate) fn heading(self) -> Vec3 {
        Vec3::new(libm::sinf(self.radians()), 0.0, libm::cosf(self.radians()))
    }

    /// This angle after `ticks` turns by `step`.
    pub(crate) fn turned(self, step: i16, ticks: u64) -> Self {
        Self(self.0.wrapping_add(step.cast_unsigned().wrapping_mul(ticks as u16)))
    }

    /// The shorter way round between two angles.
    pub(crate) fn distance(self, other: Self) -> u16 {
        self.0.wrapping_sub(other.0).cast_signed().unsigned_abs()
    }

    /// This angle, turned the shorter way to `target` by no more than `limit`.
    pub(crate) fn towards(self, target: Self, limit: u16) -> Self {
        let (gap, limit) = (i32::from(target.0.wrapping_sub(self.0).cast_signed()), i32::from(limit));
        self + Self(gap.clamp(-limit, limit) as u16)
    }

    /// The columns of a section table by quarter turns of yaw.
    fn columns(mirror: bool) -> [Direction; 4] {
        use Direction::{East, North, South, West};
        if mirror { [South, West, North, East] } else { [South, East, North, West] }
    }

    /// The column of a section table that this yaw picks.
    pub(crate) fn direction(self, mirror: bool) -> Direction {
        let quarter = Self::QUARTER_TURN.0;
        Self::columns(mirror)[usize::from(self.0.wrapping_add(quarter / 2) / quarter)]
    }

    /// The yaw in the middle of those that pick this column.
    pub(crate) fn facing(direction: Direction, mirror: bool) -> Self {
        let quarters = Self::columns(mirror).into_iter().take_while(|&column| column != direction).count();
        Self(quarters as u16 * Self::QUARTER_TURN.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaw_picks_the_games_columns() {
        let initials = |mirror| {
            [0xE000, 0x1FFF, 0x2000, 0x5FFF, 0x6000, 0x9FFF, 0xA000, 0xDFFF]
                .map(|yaw| Angle(yaw).direction(mirror).to_string())
        };
        assert_eq!(initials(false).concat(), "SSEENNWW");
        assert_eq!(initials(true).concat(), "SSWWNNEE");
        assert_eq!(Angle::yaw_of(Vec3::NEG_X), Angle::facing(Direction::East, true));
    }
}
